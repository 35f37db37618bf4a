//! Lights a row of 2,000 lamp posts for one frame: chooses, clusters, and shades one point.

use glam::{Quat, Vec2, Vec3};
use railod_lights::{
    Budget, Candidate, ClusterGrid, Cone, Frustum, Light, LightState, Selector, Shape, Source,
};

fn main() -> Result<(), Box<dyn std::error::Error>> {
    let lamp = |post: usize| {
        Light::new(
            Shape::Spot,
            Vec3::new(3.0, 4.0, 5.0 * post as f32 - 500.0),
            15.0,
            Source::SodiumHigh.flux(70.0),
        )
        .aimed(0.0, 180f32.to_radians(), 0.0)
        .with_cone(Cone::from_degrees(30.0, 60.0))
    };
    let candidates: Vec<_> = (0..2000).map(|post| Candidate::new(&lamp(post), true)).collect();
    let mut states = vec![LightState::default(); candidates.len()];
    let frustum = Frustum::new(Quat::IDENTITY, 45f32.to_radians(), 16.0 / 9.0, 2000.0);

    let mut selector = Selector::new();
    let chosen = selector.select(&Budget::MIN, &frustum, &candidates, &mut states, lamp, 0.0);
    let lights: Vec<_> = chosen.iter().map(|light| lamp(light.index).prepared()).collect();

    let grid = ClusterGrid::new(&frustum, [16, 9, 24], 4.0);
    let (mut offsets, mut indices) = (vec![0; grid.cluster_count() + 1], vec![0; 1 << 16]);
    grid.assign(&lights, &mut offsets, &mut indices)?;

    let point = Vec3::new(2.0, -2.0, 30.0);
    let screen = frustum.project(point).ok_or("the point is behind the camera")?;
    let cluster = grid.cluster_at(0.5 + screen * Vec2::new(0.5, -0.5), point.z);
    let nearby = &indices[offsets[cluster] as usize..offsets[cluster + 1] as usize];
    let brightness: f32 =
        nearby.iter().map(|&light| lights[light as usize].brightness(point)).sum();
    println!(
        "{} lights chosen; {} of them give {point} {brightness:.2} suns",
        lights.len(),
        nearby.len()
    );
    Ok(())
}
