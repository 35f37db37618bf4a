//! Lights, and their photometry.

use railod_world::glam::{Vec2, Vec3, Vec4};
use railod_world::lights::{Cone, Light, LightKind, PreparedLight, Shape, Source, blackbody};

use crate::boundary::{Enum, Failure, In, Mirror, Out, Outcome, guard};
use crate::status::RailodStatus;
use crate::vectors::{RailodVec2, RailodVec3, RailodVec4};

/// The shape of an emitter.
#[repr(u32)]
pub enum RailodLightKind {
    Point,
    Spot,
    Line,
    Area,
    Circle,
    Projected,
}

impl Mirror for RailodLightKind {
    type Rust = LightKind;
    const VALUES: &[LightKind] = &LightKind::ALL;
}

/// A kind of lamp, which fixes how many lumens a watt gives.
#[repr(u32)]
pub enum RailodSource {
    Edison,
    Fluorescent,
    Halogen,
    Led,
    MercuryVapor,
    MetalHalide,
    SodiumHigh,
    SodiumLow,
}

impl Mirror for RailodSource {
    type Rust = Source;
    const VALUES: &[Source] = &Source::ALL;
}

/// One light.
#[repr(C)]
pub struct RailodLight {
    pub kind: Enum<RailodLightKind>,
    /// The emitter's centre.
    pub position: RailodVec3,
    /// A quaternion. Unturned, the light shines up.
    pub orientation: RailodVec4,
    /// A line's length or a circle's radius in `x`; an area's or a projected light's two sides.
    pub size: RailodVec2,
    /// How far it reaches from the emitter.
    pub radius: f32,
    /// Nothing nearer is lit.
    pub inner_radius: f32,
    /// The half-angle inside which it is whole.
    pub inner_angle: f32,
    /// The half-angle outside which it gives nothing.
    pub outer_angle: f32,
    pub lumens: f32,
    /// Linear, with its largest channel 1.
    pub color: RailodVec3,
    /// A light that is off takes no place in a selector. In a world it keeps its place, and is dark.
    pub is_off: bool,
}

/// A light as plain numbers, with which one shader function serves all six shapes.
#[repr(C)]
pub struct RailodPreparedLight {
    pub position: RailodVec3,
    pub radius: f32,
    pub direction: RailodVec3,
    pub inner_radius: f32,
    pub x_axis: RailodVec3,
    /// The cosine of the outer angle, or -2 for a light that shines all round.
    pub cos_outer: f32,
    pub z_axis: RailodVec3,
    /// One over the difference between the cosines of the two angles.
    pub cone_scale: f32,
    pub color: RailodVec3,
    /// Its brightness at the emitter, fades included, where 1 is the sun.
    pub peak: f32,
    pub half_size: RailodVec2,
    pub disc_radius: f32,
    /// The tangent of a projected light's outer angle.
    pub spread: f32,
}

/// The orientation for a light. Yaw 0 is forward and a quarter turn is right. Pitch 0 is up and a
/// half turn is down. `rotation` turns the emitter about the beam.
#[unsafe(no_mangle)]
pub extern "C" fn railod_light_aim(yaw: f32, pitch: f32, rotation: f32) -> RailodVec4 {
    Vec4::from(
        Light::new(Shape::Spot, Vec3::ZERO, 1.0, 1.0).aimed(yaw, pitch, rotation).orientation,
    )
    .into()
}

/// The linear colour of a black body.
#[unsafe(no_mangle)]
pub extern "C" fn railod_light_color(kelvin: f32) -> RailodVec3 {
    blackbody(kelvin).into()
}

/// The lumens that a lamp gives for its watts.
#[unsafe(no_mangle)]
pub extern "C" fn railod_light_lumens(
    source: Enum<RailodSource>,
    watts: f32,
    result: Out<f32>,
) -> RailodStatus {
    guard(|| result.set(|| Ok(source.get()?.flux(watts))))
}

/// Fails, and says why, if a light is not valid. Where it is not checked, such a light lights nothing.
#[unsafe(no_mangle)]
pub extern "C" fn railod_light_check(light: In<RailodLight>) -> RailodStatus {
    guard(|| light.get()?.valid().map(drop))
}

/// A light's brightness at a point, where 1 is the sun.
#[unsafe(no_mangle)]
pub extern "C" fn railod_light_brightness(
    light: In<RailodLight>,
    point: RailodVec3,
    result: Out<f32>,
) -> RailodStatus {
    guard(|| result.set(|| Ok(light.get()?.valid()?.prepared().brightness(point.into()))))
}

impl RailodLight {
    pub(crate) fn get(&self) -> Outcome<Light> {
        let size = Vec2::from(self.size);
        let shape = match self.kind.get()? {
            LightKind::Point => Shape::Point,
            LightKind::Spot => Shape::Spot,
            LightKind::Line => Shape::Line { length: size.x },
            LightKind::Area => Shape::Area { size },
            LightKind::Circle => Shape::Circle { radius: size.x },
            LightKind::Projected => Shape::Projected { size },
        };
        Ok(Light {
            orientation: self.orientation.rotation(),
            inner_radius: self.inner_radius,
            cone: Cone { inner: self.inner_angle, outer: self.outer_angle },
            color: self.color.into(),
            ..Light::new(
                shape,
                self.position,
                self.radius,
                if self.is_off { 0.0 } else { self.lumens },
            )
        })
    }

    pub(crate) fn valid(&self) -> Outcome<Light> {
        let light = self.get()?;
        light.validate().map(|()| light).map_err(Failure::invalid)
    }
}

impl From<&PreparedLight> for RailodPreparedLight {
    fn from(light: &PreparedLight) -> Self {
        Self {
            position: light.position.into(),
            radius: light.radius,
            direction: light.direction.into(),
            inner_radius: light.inner_radius,
            x_axis: light.x_axis.into(),
            cos_outer: light.cos_outer,
            z_axis: light.z_axis.into(),
            cone_scale: light.cone_scale,
            color: light.color.into(),
            peak: light.peak,
            half_size: light.half_size.into(),
            disc_radius: light.disc_radius,
            spread: light.spread,
        }
    }
}
