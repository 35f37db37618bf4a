use glam::Vec3;

use crate::clocks::time_step;
use crate::{DWELL, HYSTERESIS, Settings};

/// An object starts to fade in this much before the never-hidden distance, so that it does not pop
/// there.
const LEAD_IN: f32 = 1.03;

/// What can exempt a scenery object from being hidden for its size.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct SceneryTraits {
    /// It has emissive, glowing or additive faces.
    pub lit: bool,
    /// It is a signal.
    pub signal: bool,
    /// It moves or changes state.
    pub animated: bool,
}

impl SceneryTraits {
    /// Whether the object is always drawn. Such an object needs no [`SceneryLod`].
    pub fn is_exempt(self) -> bool {
        self.lit || self.signal || self.animated
    }
}

/// The scenery rules for one frame, worked out once for all objects.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct SceneryView {
    /// An object is too small beyond this many of its own radii.
    radii: f32,
    never_hidden: f32,
    fade_time: f32,
    dt: f32,
}

impl SceneryView {
    /// For a viewport `height` pixels high, `dt` real seconds after the last frame.
    pub fn new(settings: &Settings, vertical_fov: f32, height: u32, dt: f32) -> Self {
        let focal_length = height as f32 / 2.0 / libm::tanf(vertical_fov / 2.0);
        let radii = focal_length / settings.scenery_min_radius;
        Self {
            radii: if radii > 0.0 { radii } else { f32::INFINITY },
            never_hidden: settings.scenery_never_hidden,
            fade_time: settings.fade_time.clamp(f32::MIN_POSITIVE, DWELL),
            dt: time_step(dt),
        }
    }

    /// The same rules, `dt` seconds after an object was last updated.
    #[must_use]
    pub fn after(self, dt: f32) -> Self {
        Self { dt: time_step(dt), ..self }
    }

    /// The distance from which an object with this bounding radius is hidden at first sight.
    #[inline]
    pub fn hidden_from(&self, radius: f32) -> f32 {
        (radius * self.radii).max(self.never_hidden * LEAD_IN)
    }

    /// The distance beyond which even an object that is shown fades out.
    #[inline]
    pub fn gone_from(&self, radius: f32) -> f32 {
        self.shown_within(radius) * (1.0 / HYSTERESIS)
    }

    /// The distance inside which a hidden object comes back.
    #[inline]
    fn shown_within(&self, radius: f32) -> f32 {
        (radius * self.radii * HYSTERESIS).max(self.never_hidden * LEAD_IN)
    }
}

/// Whether one static object is large enough on screen to draw. It takes four bytes.
///
/// The default has not been seen yet, and appears or not with no fade.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct SceneryLod {
    showing: Showing,
    /// What is left of the dwell, in `TICKS`.
    wait: u16,
}

#[derive(Clone, Copy, Debug, Default, PartialEq)]
enum Showing {
    #[default]
    Unseen,
    Shown,
    /// Shown with no fade, inside the never-hidden distance.
    Solid,
    Hidden,
}

/// Units of `wait` in a second.
const TICKS: f32 = 100_000.0;
const DWELL_TICKS: u16 = (DWELL * TICKS) as u16;

impl SceneryLod {
    /// As a number, for a host that keeps it in its own memory. The default is 0.
    #[inline]
    pub fn to_bits(self) -> u32 {
        (self.showing as u32) << 16 | u32::from(self.wait)
    }

    /// From [`to_bits`](Self::to_bits). Any number gives a sound state.
    #[inline]
    pub fn from_bits(bits: u32) -> Self {
        use Showing::*;
        let showing = [Unseen, Shown, Solid, Hidden][(bits >> 16) as usize % 4];
        Self { showing, wait: (bits as u16).min(DWELL_TICKS) }
    }

    /// Returns the share of the object's pixels to draw: 0 when hidden, 1 when solid.
    ///
    /// `offset` runs from the camera to the centre of its bounding sphere.
    #[inline(always)]
    pub fn update(&mut self, view: &SceneryView, offset: impl Into<Vec3>, radius: f32) -> f32 {
        let squared = offset.into().length_squared();
        let back = view.shown_within(radius);
        let away = back * (1.0 / HYSTERESIS);
        let (near, far) = (squared < back * back, squared >= away * away);
        match (self.wait, self.showing) {
            (0, Showing::Shown | Showing::Solid) if !far => 1.0,
            (0, Showing::Hidden) if !near => 0.0,
            _ => self.decide(view, squared, radius, near, far),
        }
    }

    #[cold]
    fn decide(
        &mut self,
        view: &SceneryView,
        squared: f32,
        radius: f32,
        near: bool,
        far: bool,
    ) -> f32 {
        self.wait = self.wait.saturating_sub((view.dt * TICKS + 0.5) as u16);
        let inside = squared < view.never_hidden * view.never_hidden;
        let hidden_from = view.hidden_from(radius);
        (self.showing, self.wait) = match (self.showing, self.wait) {
            (Showing::Unseen, _) if squared >= hidden_from * hidden_from => (Showing::Hidden, 0),
            (Showing::Unseen, _) => (Showing::Solid, 0),
            (Showing::Hidden, _) if inside => (Showing::Solid, DWELL_TICKS),
            (Showing::Shown, wait) if inside => (Showing::Solid, wait),
            (Showing::Hidden, 0) if near => (Showing::Shown, DWELL_TICKS),
            (Showing::Shown | Showing::Solid, 0) if far => (Showing::Hidden, DWELL_TICKS),
            unchanged => unchanged,
        };
        let fade = (f32::from(DWELL_TICKS - self.wait) / TICKS / view.fade_time).min(1.0);
        match self.showing {
            Showing::Unseen | Showing::Solid => 1.0,
            Showing::Shown => fade,
            Showing::Hidden => 1.0 - fade,
        }
    }
}
