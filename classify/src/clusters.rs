//! Triangles that are joined by their corners.

use alloc::vec::Vec;

use railod_mesh::{Blend, Triangle};

/// Corners within about 2 mm are one.
const STEPS_A_METRE: f32 = 500.0;

/// The indices of the sound, lit triangles, grouped by shared corners. Glows and lenses are kept apart.
pub(crate) fn lit_clusters(triangles: &[Triangle]) -> Vec<Vec<usize>> {
    let lit =
        || triangles.iter().zip(0..).filter(|(triangle, _)| triangle.lit && triangle.is_sound());
    let keys = |(triangle, index): (&Triangle, usize)| {
        triangle.corners.map(|corner| {
            let place = (corner * STEPS_A_METRE).round().to_array().map(|step| step as i32);
            ((place, triangle.blend == Blend::Additive), index)
        })
    };
    let mut corners: Vec<_> = lit().flat_map(keys).collect();
    corners.sort_unstable();

    let mut leaders: Vec<usize> = (0..triangles.len()).collect();
    for pair in corners.windows(2).filter(|pair| pair[0].0 == pair[1].0) {
        let (a, b) = (leader(&mut leaders, pair[0].1), leader(&mut leaders, pair[1].1));
        leaders[a.max(b)] = a.min(b);
    }
    let mut members: Vec<(usize, usize)> =
        lit().map(|(_, index)| (leader(&mut leaders, index), index)).collect();
    members.sort_unstable();
    let clusters = members.chunk_by(|a, b| a.0 == b.0);
    clusters.map(|cluster| cluster.iter().map(|member| member.1).collect()).collect()
}

/// Union-find with path halving.
fn leader(leaders: &mut [usize], mut index: usize) -> usize {
    while leaders[index] != index {
        leaders[index] = leaders[leaders[index]];
        index = leaders[index];
    }
    index
}
