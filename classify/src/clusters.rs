//! Triangles that are joined by their corners.

use alloc::vec::Vec;

use glam::Vec3;
use railod_mesh::{Blend, Triangle};

/// Corners within about 2 mm are one.
const STEPS_A_METRE: f32 = 500.0;
/// What a corner's place and kind leave of 128.
const INDEX_BITS: u32 = 31;

/// The indices of the sound, lit triangles, grouped by shared corners. Glows and lenses are kept apart.
pub(crate) fn lit_clusters(triangles: &[Triangle]) -> Vec<Vec<usize>> {
    let lit =
        || triangles.iter().zip(0..).filter(|(triangle, _)| triangle.lit && triangle.is_sound());
    // A corner's place and kind, and then its triangle, as one number, which sorts several times faster.
    let mut corners = Vec::new();
    for (triangle, index) in lit() {
        for corner in triangle.corners {
            let steps = corner * STEPS_A_METRE;
            let steps = (steps + Vec3::splat(0.5).copysign(steps)).to_array();
            let kind = u128::from(triangle.blend == Blend::Additive);
            let place =
                steps.iter().fold(kind, |key, &step| key << 32 | u128::from(step as i32 as u32));
            corners.push(place << INDEX_BITS | index as u128);
        }
    }
    corners.sort_unstable();

    let mut leaders: Vec<usize> = (0..triangles.len()).collect();
    let index = |corner: u128| (corner % (1 << INDEX_BITS)) as usize;
    for pair in corners.windows(2).filter(|pair| pair[0] >> INDEX_BITS == pair[1] >> INDEX_BITS) {
        let (a, b) = (leader(&mut leaders, index(pair[0])), leader(&mut leaders, index(pair[1])));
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
