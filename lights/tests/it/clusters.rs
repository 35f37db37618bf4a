use glam::{Quat, Vec2, Vec3};
use proptest::prelude::*;
use railod_lights::{ClusterGrid, Cone, Frustum, Light, PreparedLight, Shape};

use crate::{ahead, downlight, lights, seeded, vectors};

/// Each cluster's list, in storage of exactly the size that the overflow asked for.
fn lists(grid: &ClusterGrid, lights: &[PreparedLight]) -> Vec<Vec<u32>> {
    let needed = grid.assign(lights, &mut [], &mut []).unwrap_err();
    let (mut offsets, mut indices) =
        (vec![7; needed.offsets_needed], vec![7; needed.indices_needed]);
    if let Some(short) = indices.get_mut(1..) {
        assert_eq!(grid.assign(lights, &mut offsets, short), Err(needed));
    }
    let used = grid.assign(lights, &mut offsets, &mut indices).unwrap();
    assert_eq!(offsets.last(), Some(&(used as u32)));
    offsets.windows(2).map(|ends| indices[ends[0] as usize..ends[1] as usize].to_vec()).collect()
}

fn clusters_used(light: Light) -> usize {
    lists(&ClusterGrid::new(&ahead(), [32, 32, 32], 4.0), &[light.prepared()]).concat().len()
}

#[test]
fn a_crowded_cluster_keeps_every_light_in_order() {
    let grid = ClusterGrid::new(&ahead(), [16, 9, 24], 4.0);
    let crowd = vec![downlight(Shape::Point, Vec3::Z * 50.0, 1.0).prepared(); 5000];
    assert!(
        lists(&grid, &crowd)[grid.cluster_at(Vec2::splat(0.5), 50.0)].iter().copied().eq(0..5000)
    );
}

#[test]
fn slanting_spots_and_lines_take_far_less_than_their_spheres() {
    let centre = Vec3::Z * 60.0;
    let sphere = clusters_used(Light::new(Shape::Point, centre, 40.0, 1.0));
    let spot = Light::new(Shape::Spot, centre, 40.0, 1.0)
        .aimed(0.8, 1.0, 0.0)
        .with_cone(Cone::from_degrees(5.0, 10.0));
    let line = Light::new(Shape::Line { length: 78.0 }, centre, 1.0, 1.0).aimed(0.8, 1.0, 0.7);
    assert!(clusters_used(spot) * 40 < sphere, "{} of {sphere}", clusters_used(spot));
    assert!(clusters_used(line) * 25 < sphere, "{} of {sphere}", clusters_used(line));
    assert_eq!(clusters_used(Light::new(Shape::Point, -centre, 40.0, 1.0)), 0);
}

proptest! {
    #![proptest_config(seeded(256))]

    #[test]
    fn every_lit_point_finds_its_light(
        lights in prop::collection::vec(lights(), 1..8),
        scale in prop::sample::select(&[0.1f32, 1.0, 12.0][..]),
        turn in vectors(2.0),
        fov in 0.3f32..2.2,
        counts in (1u32..40, 1u32..24, 1u32..40),
    ) {
        let frustum = Frustum::new(Quat::from_scaled_axis(turn), fov, 1.7, 2000.0);
        let grid = ClusterGrid::new(&frustum, counts.into(), 3.0);
        let lights: Vec<_> = lights.iter().map(|light| Light { position: light.position * scale, ..*light }).collect();
        let lists = lists(&grid, &lights.iter().map(Light::prepared).collect::<Vec<_>>());
        for (light, index) in lights.iter().zip(0..) {
            let prepared = light.prepared();
            for sample in 0..1500 {
                // Steps of irrational length fill the cube evenly.
                let unit = (Vec3::new(0.819_172_5, 0.671_043_6, 0.549_700_5) * sample as f32).fract() * 2.0 - 1.0;
                let spread = light.position + unit * light.reach();
                let nearest = prepared.nearest_point(spread);
                let point = nearest + (spread - nearest).clamp_length_max(light.radius * 0.999);
                let Some(screen) = frustum.project(point).filter(|screen| screen.abs().max_element() < 1.0) else { continue };
                if prepared.brightness(point) > 0.0 {
                    let cluster = grid.cluster_at(0.5 + screen * Vec2::new(0.5, -0.5), frustum.view_position(point).z);
                    prop_assert!(lists[cluster].contains(&index), "light {index} at {point}");
                    prop_assert!(frustum.is_reached_by(light));
                }
            }
        }
    }

    #[test]
    fn no_view_makes_it_panic(light in lights(), [fov, aspect, far, near] in prop::array::uniform4(prop::num::f32::ANY)) {
        let grid = ClusterGrid::new(&Frustum::new(Quat::IDENTITY, fov, aspect, far), [4, 0, 999], near);
        prop_assert_eq!(lists(&grid, &[light.prepared()]).len(), 4 * 64);
    }
}
