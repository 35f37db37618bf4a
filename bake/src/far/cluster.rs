//! Gathering facets into groups that each lie near one plane.
//!
//! Every facet starts alone. The groups that cost least to join are joined, and those that cost less
//! to lose are dropped, until few enough are left. Costs are squared metres of displacement, times
//! the area that shows.

use glam::{DMat3, DVec3, Vec3};
use railod_mesh::Bounds;

use super::facet::Facet;
use super::finish::Finish;

/// Each round removes one group in this many.
const ROUND_SHARE: usize = 10;
/// Each round prices about this many pairs, among neighbours in some order.
const PAIRS_A_ROUND: usize = 120_000;
/// However many groups there are, each is tried with this many others.
const FEWEST_PARTNERS: usize = 6;
/// The cosine beyond which one plane cannot show both groups.
const WIDEST_FOLD: f32 = 0.3;
/// A facet or its shading that turns by a radian counts like one that moves this many metres.
const TURN: f64 = 0.1;
/// Losing a facet counts like moving it this many metres, about a pixel at 200 m.
const LOSS: f64 = 0.14;
/// Beyond this many metres, cost grows with displacement and not with its square, as the strip of
/// wrong pixels does.
const KNEE: f64 = 0.03;
/// What a square metre of card costs, since it takes texels from the others.
const AREA_PRICE: f64 = 1e-5;
/// This share of a facet's area counts as seen when it moves: a hidden ceiling could come through the roof.
const MAY_SHOW: f32 = 0.02;
/// A cost this small is rounding.
const FREE: f64 = 1e-10;

/// Facets that share a card.
pub(super) struct Group {
    pub(super) facets: Vec<usize>,
    pub(super) finish: Finish,
    pub(super) normal: Vec3,
    sums: Sums,
    cost: f64,
}

/// Sums over facets, each by its weight.
#[derive(Clone, Copy)]
struct Sums {
    /// The square metres that they fill in the mean view.
    seen: f64,
    weight: f64,
    position: DVec3,
    squares: DMat3,
    normal: DVec3,
    shading: DVec3,
    bounds: Bounds,
}

impl Sums {
    fn of(facet: &Facet<'_>) -> Self {
        let (weight, [a, b, c]) = (
            f64::from(facet.weight + MAY_SHOW * facet.face.area_vector().length()),
            facet.corners.map(Vec3::as_dvec3),
        );
        let square = |v: DVec3| DMat3::from_cols(v * v.x, v * v.y, v * v.z);
        let [first, second, third] = facet.corners;
        Self {
            seen: facet.weight.into(),
            weight,
            position: (a + b + c) * (weight / 3.0),
            // The second moment of a triangle's whole area.
            squares: (square(a) + square(b) + square(c) + square(a + b + c)) * (weight / 12.0),
            normal: facet.normal.as_dvec3() * weight,
            shading: facet.shading.as_dvec3() * weight,
            bounds: Bounds { min: first.min(second).min(third), max: first.max(second).max(third) },
        }
    }

    #[inline]
    fn and(&self, other: &Self) -> Self {
        Self {
            seen: self.seen + other.seen,
            weight: self.weight + other.weight,
            position: self.position + other.position,
            squares: self.squares + other.squares,
            normal: self.normal + other.normal,
            shading: self.shading + other.shading,
            bounds: self.bounds.union(other.bounds),
        }
    }

    /// Squared distances from the plane through the middle.
    #[inline]
    fn scatter(&self, normal: DVec3) -> f64 {
        (normal.dot(self.squares * normal) - normal.dot(self.position).powi(2) / self.weight)
            .max(0.0)
    }

    #[inline]
    fn cost(&self) -> f64 {
        let length = self.normal.length();
        let (normal, size) = (self.normal / length, self.bounds.size().as_dvec3());
        let area = normal.abs().dot(DVec3::new(size.y * size.z, size.x * size.z, size.x * size.y));
        // Unit vectors that spread by an angle a sum to a²/2 less than their number.
        let turns = 2.0 * (2.0 * self.weight - length - self.shading.length());
        let mean_square = (self.scatter(normal) + TURN * TURN * turns) / self.weight;
        self.weight * 2.0 * KNEE * ((mean_square + KNEE * KNEE).sqrt() - KNEE) + AREA_PRICE * area
    }
}

impl Group {
    /// The middle of what shows of it.
    pub(super) fn centre(&self) -> Vec3 {
        (self.sums.position / self.sums.weight).as_vec3()
    }

    /// The square metres that it fills in the mean view.
    pub(super) fn weight(&self) -> f32 {
        self.sums.seen as f32
    }

    /// The root mean square of its distance from its plane.
    pub(super) fn thickness(&self) -> f32 {
        (self.sums.scatter(self.normal.as_dvec3()) / self.sums.weight).sqrt() as f32
    }

    fn absorb(&mut self, other: Self) {
        self.facets.extend(other.facets);
        self.sums = self.sums.and(&other.sums);
        self.normal = self.sums.normal.as_vec3().normalize_or(self.normal);
        self.cost = self.sums.cost();
    }

    /// Sorts likely partners together: by plane in even rounds, and along the car in odd ones.
    fn place(&self, round: usize) -> (Finish, usize, i64) {
        let axis = self.normal.abs().max_position();
        let side = 2 * axis + usize::from(self.normal[axis] > 0.0);
        let millimetres = |axis: usize| (self.centre()[axis] * 1000.0) as i64;
        match round % 2 {
            0 => (self.finish, side, millimetres(axis)),
            _ => (self.finish, 0, millimetres(2)),
        }
    }
}

/// For each group, the cost of the cheapest way to be rid of it, and the partner in that. A group
/// that is its own partner is dropped.
fn cheapest_moves(groups: &[Group]) -> Vec<(f64, usize, usize)> {
    let loss = |(at, group): (usize, &Group)| (group.sums.seen * LOSS * LOSS - group.cost, at, at);
    let mut moves: Vec<_> = groups.iter().enumerate().map(loss).collect();
    let partners = (PAIRS_A_ROUND / groups.len()).max(FEWEST_PARTNERS);
    for (at, group) in groups.iter().enumerate() {
        for (other_at, other) in groups.iter().enumerate().skip(at + 1).take(partners) {
            if group.finish != other.finish || group.normal.dot(other.normal) < WIDEST_FOLD {
                continue;
            }
            let cost = match group.finish {
                // Blended cards that overlap would need sorting.
                Finish::Shadow => f64::MIN,
                _ => group.sums.and(&other.sums).cost() - group.cost - other.cost,
            };
            for end in [at, other_at] {
                if cost < moves[end].0 {
                    moves[end] = (cost, at, other_at);
                }
            }
        }
    }
    moves
}

/// At most `most` groups, from the facets that show.
pub(super) fn groups(facets: &[Facet<'_>], most: usize) -> Vec<Group> {
    let alone = |(index, facet): (usize, &Facet<'_>)| {
        let sums = Sums::of(facet);
        Group {
            facets: vec![index],
            finish: facet.finish,
            normal: facet.normal,
            cost: sums.cost(),
            sums,
        }
    };
    let shown = facets.iter().enumerate().filter(|(_, facet)| facet.weight > 0.0);
    let mut groups: Vec<Group> = shown.map(alone).collect();
    for round in 0.. {
        if groups.is_empty() {
            break;
        }
        groups.sort_by_cached_key(|group| group.place(round));
        let mut moves = cheapest_moves(&groups);
        moves.sort_by(|a, b| a.0.total_cmp(&b.0));
        // Within the budget, only what costs nothing is done.
        let free = moves.partition_point(|step| step.0 <= FREE);
        let needed = groups.len().saturating_sub(most).min(groups.len().div_ceil(ROUND_SHARE));
        if free.max(needed) == 0 {
            break;
        }
        let mut slots: Vec<Option<Group>> = groups.into_iter().map(Some).collect();
        let mut is_done = vec![false; slots.len()];
        for &(_, first, second) in &moves[..free.max(needed)] {
            if !is_done[first] && !is_done[second] {
                (is_done[first], is_done[second]) = (true, true);
                if let (Some(other), Some(group)) = (slots[second].take(), &mut slots[first]) {
                    group.absorb(other);
                }
            }
        }
        groups = slots.into_iter().flatten().collect();
    }
    groups
}
