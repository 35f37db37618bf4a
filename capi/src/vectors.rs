//! Points, rotations and colours.

use railod_world::Placement;
use railod_world::glam::{DVec3, Quat, Vec2, Vec3, Vec4};
use railod_world::mesh::{Material, srgb};

use crate::boundary::{Failure, Outcome};

/// Two numbers.
#[derive(Clone, Copy)]
#[repr(C)]
pub struct RailodVec2 {
    pub x: f32,
    pub y: f32,
}

/// A point, an offset, a direction or a linear colour.
#[derive(Clone, Copy)]
#[repr(C)]
pub struct RailodVec3 {
    pub x: f32,
    pub y: f32,
    pub z: f32,
}

/// A quaternion, or a row of a transform.
#[derive(Clone, Copy)]
#[repr(C)]
pub struct RailodVec4 {
    pub x: f32,
    pub y: f32,
    pub z: f32,
    pub w: f32,
}

/// A position in a world.
#[derive(Clone, Copy)]
#[repr(C)]
pub struct RailodPosition {
    pub x: f64,
    pub y: f64,
    pub z: f64,
}

/// Where a model stands in a world.
#[derive(Clone, Copy)]
#[repr(C)]
pub struct RailodPlacement {
    pub origin: RailodPosition,
    /// A quaternion. All zeros is no rotation.
    pub rotation: RailodVec4,
}

/// A colour as files and screens hold it.
#[derive(Clone, Copy)]
#[repr(C)]
pub struct RailodSrgb {
    pub red: u8,
    pub green: u8,
    pub blue: u8,
    pub alpha: u8,
}

/// The linear colour, with alpha in `w`.
#[unsafe(no_mangle)]
pub extern "C" fn railod_srgb_to_linear(color: RailodSrgb) -> RailodVec4 {
    Material::from_srgb([color.red, color.green, color.blue, color.alpha]).color.into()
}

/// The solid sRGB colour.
#[unsafe(no_mangle)]
pub extern "C" fn railod_linear_to_srgb(color: RailodVec3) -> RailodSrgb {
    let [red, green, blue] = [color.x, color.y, color.z].map(srgb::to_byte);
    RailodSrgb { red, green, blue, alpha: u8::MAX }
}

macro_rules! convert {
    ($ours:ident, $glam:ident, $($field:ident),+) => {
        impl From<$ours> for $glam {
            #[inline]
            fn from(vector: $ours) -> Self {
                Self::new($(vector.$field),+)
            }
        }

        impl From<$glam> for $ours {
            #[inline]
            fn from(vector: $glam) -> Self {
                Self { $($field: vector.$field),+ }
            }
        }
    };
}

convert!(RailodVec2, Vec2, x, y);
convert!(RailodVec3, Vec3, x, y, z);
convert!(RailodVec4, Vec4, x, y, z, w);
convert!(RailodPosition, DVec3, x, y, z);

impl RailodVec4 {
    pub(crate) fn rotation(self) -> Quat {
        Placement::rotated(DVec3::ZERO, Vec4::from(self).into()).rotation
    }
}

impl RailodPosition {
    pub(crate) fn get(self) -> Outcome<DVec3> {
        let position = DVec3::from(self);
        let lost = || Failure::invalid(format!("the position {position} is not finite"));
        position.is_finite().then_some(position).ok_or_else(lost)
    }
}

impl RailodPlacement {
    pub(crate) fn get(&self) -> Outcome<Placement> {
        Ok(Placement { origin: self.origin.get()?, rotation: self.rotation.rotation() })
    }
}
