use crate::Settings;

/// Objects dissolve over this last share of a capped draw distance.
const DISSOLVE_SHARE: f32 = 0.1;

/// Linear fog.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Fog {
    /// Where it begins.
    pub start: f32,
    /// Where it hides everything.
    pub end: f32,
}

/// How far to draw, and how to hide the edge.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct DrawDistance {
    /// Nothing beyond this is drawn.
    pub far: f32,
    /// The fog to draw.
    pub fog: Option<Fog>,
    /// Where objects start to dissolve, if there is a cap and no fog to hide it.
    pub dissolve_from: Option<f32>,
}

impl DrawDistance {
    /// A route's own draw distance and fog, under a preset's cap if it has a nearer one.
    pub fn new(settings: Option<&Settings>, route: f32, fog: Option<Fog>) -> Self {
        let Some(cap) = settings.and_then(|s| s.draw_distance_cap).filter(|&cap| cap < route)
        else {
            return Self { far: route, fog, dissolve_from: None };
        };
        let pull_in = |fog: Fog| match fog.end > cap {
            true => Fog { start: fog.start * (cap / fog.end), end: cap },
            false => fog,
        };
        let dissolve_from = fog.is_none().then_some(cap * (1.0 - DISSOLVE_SHARE));
        Self { far: cap, fog: fog.map(pull_in), dissolve_from }
    }

    /// The share of an object's pixels to draw at this distance, from 1 down to 0.
    #[inline]
    pub fn coverage(&self, distance: f32) -> f32 {
        match self.dissolve_from {
            _ if distance >= self.far => 0.0,
            Some(from) if distance > from => (self.far - distance) / (self.far - from),
            _ => 1.0,
        }
    }
}
