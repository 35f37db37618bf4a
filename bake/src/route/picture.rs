//! A driver's view, shaded as OpenBVE shades it, with no graphics adapter.

use std::f32::consts::FRAC_PI_4;

use glam::{Affine3A, DVec3, Vec3};
use railod_mesh::{
    Blend, Camera, Fragment, Mesh, Picture, RenderOptions, TimeOfDay, render_with, srgb,
};
use railod_world::{LoadedRoute, RouteLight, Sky, VIEWING_DISTANCE};

use crate::merge::add_settled;

const SIZE: [u32; 2] = [960, 540];

/// It has no background and no fog, which would only hide differences.
pub(super) fn picture(loaded: &LoadedRoute, at: f64) -> Picture {
    let (route, camera) = (&loaded.route, loaded.camera(at, FRAC_PI_4, SIZE));
    let (mut shown, mut mesh) = (Vec::new(), Mesh::default());
    loaded.openbve_counter()(at, &mut |index, _| shown.push(index));
    shown.sort_unstable();
    for placed in shown.into_iter().map(|index| &route.placements[index]) {
        let transform =
            Affine3A::from_rotation_translation(placed.rotation, camera.relative(placed.position));
        add_settled(&mut mesh, &route.objects[placed.object as usize].model, transform);
    }

    let weather = route.atmosphere.at(at, None);
    let light = RouteLight::new(&weather);
    let (time, sky) =
        if light.is_night() { (TimeOfDay::Night, Sky::NIGHT) } else { (TimeOfDay::Day, Sky::DAY) };
    // OpenBVE blends the edges of a cut-out too.
    let blend = |it: &railod_mesh::Material| {
        Some(if it.blend() == Blend::CutOut { Blend::Glass } else { it.blend() })
    };
    let shade = |&Fragment { material, texel, color, normal, .. }: &Fragment| {
        let own = material.color.truncate();
        let tint = srgb::encode(color / own.max(Vec3::splat(1e-6)));
        let falling = light.ambient + light.sun * normal.dot(weather.toward_light).max(0.0);
        let lit = srgb::encode(own) * if material.unlit { Vec3::ONE } else { falling };
        let is_dimmed = !material.is_lit() && !material.additive && !material.unlit;
        let shown = (lit + srgb::encode(material.emissive)).min(Vec3::ONE);
        srgb::encode(texel) * tint * shown * if is_dimmed { light.dimming } else { 1.0 }
    };
    let camera = Camera { position: DVec3::ZERO, ..camera };
    let mut frame = render_with(&mesh, &camera, RenderOptions { time, blend }, shade);
    for pixel in (0..frame.depth.len()).filter(|&it| frame.depth[it] > VIEWING_DISTANCE) {
        (frame.values[pixel], frame.coverage[pixel]) = (Vec3::ZERO, 0.0);
    }
    frame.over(srgb::encode(sky.horizon))
}
