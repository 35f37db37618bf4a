//! Where a picture is taken from.

use core::f32::consts::FRAC_PI_4;

use glam::{DVec3, Mat3, UVec2, Vec2, Vec3};

use crate::bounds::Bounds;

/// How view space becomes pixels.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Lens {
    /// The picture's height spans this angle, in radians.
    Perspective(f32),
    /// A metre covers this many pixels. What lies behind the camera is drawn too.
    Orthographic(f32),
}

/// A camera, and the pixels that it draws. View space is left-handed: +X right, +Y up, +Z forward.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Camera {
    /// In metres.
    pub position: DVec3,
    /// A rotation, whose columns are right, up and forward.
    pub axes: Mat3,
    /// Its projection.
    pub lens: Lens,
    /// The picture's width and height.
    pub size: UVec2,
    /// From the middle of the picture to the pixel that lies straight ahead, rightward and down.
    /// It is zero except in a crop, or for one screen of several.
    pub shift: Vec2,
}

impl Default for Camera {
    /// At the origin, facing +Z, with 45 degrees over 1280 x 720 pixels.
    fn default() -> Self {
        Self::looking_at(DVec3::ZERO, DVec3::Z, FRAC_PI_4, [1280, 720])
    }
}

impl Camera {
    /// An upright camera that looks along `forward`, or along +Z if that is zero.
    pub fn new(
        position: impl Into<Vec3>,
        forward: impl Into<Vec3>,
        lens: Lens,
        size: [usize; 2],
    ) -> Self {
        let forward = forward.into().normalize_or(Vec3::Z);
        let right = Vec3::Y.cross(forward).normalize_or(Vec3::X);
        Self {
            position: position.into().as_dvec3(),
            axes: Mat3::from_cols(right, forward.cross(right), forward),
            lens,
            size: UVec2::from_array(size.map(|side| side as u32)),
            shift: Vec2::ZERO,
        }
    }

    /// An upright camera with a vertical field of view of `fov` radians.
    pub fn looking_at(
        position: impl Into<DVec3>,
        target: impl Into<DVec3>,
        fov: f32,
        size: impl Into<UVec2>,
    ) -> Self {
        let position = position.into();
        let forward = (target.into() - position).normalize_or(DVec3::Z).as_vec3();
        let upright = Self::new(Vec3::ZERO, forward, Lens::Perspective(fov), [0; 2]);
        Self { position, size: size.into(), ..upright }
    }

    /// The direction from a target to a camera that orbits it. Azimuth 0 is +Z, and a quarter turn is +X.
    pub fn orbit(azimuth: f32, elevation: f32) -> Vec3 {
        let level = libm::cosf(elevation);
        Vec3::new(libm::sinf(azimuth) * level, libm::sinf(elevation), libm::cosf(azimuth) * level)
    }

    /// The vertical field of view. An orthographic camera counts as an ordinary one of 45 degrees.
    pub fn fov(&self) -> f32 {
        match self.lens {
            Lens::Perspective(fov) => fov,
            Lens::Orthographic(_) => FRAC_PI_4,
        }
    }

    /// Whether things shrink with distance.
    #[inline]
    pub fn is_perspective(&self) -> bool {
        matches!(self.lens, Lens::Perspective(_))
    }

    /// How many pixels a metre covers, one metre from the camera.
    pub fn focal_length(&self) -> f32 {
        match self.lens {
            Lens::Perspective(fov) => self.size.y.max(1) as f32 / 2.0 / libm::tanf(fov / 2.0),
            Lens::Orthographic(scale) => scale,
        }
    }

    /// The pixel that lies straight ahead, from the top left. It may be outside the picture.
    #[inline]
    pub fn centre(&self) -> Vec2 {
        self.size.as_vec2() / 2.0 + self.shift
    }

    /// A position, relative to the camera and on the world's axes.
    #[inline]
    pub fn relative(&self, position: DVec3) -> Vec3 {
        (position - self.position).as_vec3()
    }

    /// The ray through a pixel, counted from the top left: its start, relative to the camera, and
    /// its unit direction.
    pub fn ray(&self, pixel: Vec2) -> (Vec3, Vec3) {
        let aside = (pixel - self.centre()) * Vec2::new(1.0, -1.0) / self.focal_length();
        match self.lens {
            Lens::Perspective(_) => (Vec3::ZERO, (self.axes * aside.extend(1.0)).normalize()),
            Lens::Orthographic(_) => (self.axes * aside.extend(0.0), self.axes.z_axis),
        }
    }

    /// A function from a point to its place in the picture, and its depth along the line of sight.
    pub fn projector(&self) -> impl Fn(Vec3) -> Vec3 + use<> {
        let (camera, to_view) = (*self, self.axes.transpose());
        let (focal_length, centre) = (self.focal_length(), self.centre());
        move |point| {
            let view = to_view * camera.relative(point.as_dvec3());
            let scale = if camera.is_perspective() { focal_length / view.z } else { focal_length };
            (centre + Vec2::new(view.x, -view.y) * scale).extend(view.z)
        }
    }

    /// The index of the pixel at a place in the picture, if it has one.
    #[inline]
    pub fn pixel(&self, at: Vec2) -> Option<usize> {
        let pixel = at.as_uvec2();
        (at.cmpge(Vec2::ZERO) & pixel.cmplt(self.size))
            .all()
            .then(|| pixel.y as usize * self.size.x as usize + pixel.x as usize)
    }

    /// The whole pixels of this picture that show a box, with `margin` more all round.
    pub fn cropped(self, bounds: Bounds, margin: usize) -> Self {
        let corners = bounds.corners().map(self.projector());
        let behind = corners.iter().filter(|corner| corner.z <= 0.0).count();
        if self.is_perspective() && behind > 0 {
            return if behind < corners.len() { self } else { Self { size: UVec2::ZERO, ..self } };
        }
        let whole = self.size.as_vec2();
        let (from, to) = corners.iter().fold((whole, Vec2::ZERO), |(from, to), at| {
            (from.min(at.truncate()), to.max(at.truncate()))
        });
        let from = (from.floor() - margin as f32).max(Vec2::ZERO);
        let size = ((to.ceil() + margin as f32).min(whole) - from).as_uvec2();
        let lens = match self.lens {
            Lens::Perspective(_) => {
                Lens::Perspective(2.0 * libm::atanf(size.y as f32 / 2.0 / self.focal_length()))
            }
            flat => flat,
        };
        Self { lens, size, shift: self.centre() - from - size.as_vec2() / 2.0, ..self }
    }

    /// The same view with `factor` times the pixels each way.
    pub fn enlarged(self, factor: usize) -> Self {
        let lens = match self.lens {
            Lens::Orthographic(scale) => Lens::Orthographic(scale * factor as f32),
            angle => angle,
        };
        Self { lens, size: self.size * factor as u32, shift: self.shift * factor as f32, ..self }
    }
}
