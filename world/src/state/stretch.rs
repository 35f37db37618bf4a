//! One cell of a route, while a camera is near it.

use std::ops::Range;
use std::sync::Arc;

use glam::{Affine3A, DVec3, Vec3};
use railod_models::route::Kind;
use railod_tiers::SceneryTraits;

use super::assets::Assets;
use super::cells::Sight;
use super::rig::{Figure, Rig};
use crate::ids::ShapeId;
use crate::list::JointPose;
use crate::route::{LoadedRoute, TrackWindow};
use crate::shape::{DrawShape, Runs};

/// One placed object. Places are relative to its stretch's origin.
pub(crate) struct Member {
    /// An index into the route's placements.
    pub(crate) index: usize,
    range: Range<f64>,
    pub(crate) centre: Vec3,
    pub(crate) radius: f32,
    /// Whether it is never hidden for its size.
    pub(crate) is_exempt: bool,
    is_animated: bool,
    /// Whether its formulas need to run only once.
    pub(crate) is_still: bool,
    /// Whether it has lamps that stay visible from afar.
    pub(crate) has_lamps: bool,
    pub(crate) triangles: u32,
    pub(crate) pose: JointPose,
    /// Its triangles in the stretch's shape. `None` if it is drawn as an instance of its own.
    pub(crate) runs: Option<Runs>,
    /// Its running formulas.
    pub(crate) rig: Option<Box<Rig>>,
}

pub(crate) struct Stretch {
    pub(crate) cell: usize,
    pub(crate) origin: DVec3,
    pub(crate) shape: ShapeId,
    /// Those in its shape come first, in the order of their joints.
    pub(crate) members: Vec<Member>,
    /// By a view's slot.
    pub(crate) sights: Vec<Sight>,
}

impl Stretch {
    /// It holds its shape in the library until it is [released](Self::release).
    pub(crate) fn new(route: &LoadedRoute, cell: usize, assets: &mut Assets) -> Self {
        let origin = route.route.track.point(route.cells.middle(cell)).position;
        let member = |&index: &u32| Member::new(route, index as usize, origin, assets);
        let mut members: Vec<_> = route.cells.members(cell).iter().map(member).collect();
        // Small objects fade first, so with those last a far cell draws only the start of its indices.
        let rank = |member: &Member| (!route.is_gathered(member.index), !member.is_exempt);
        members.sort_by(|a, b| rank(a).cmp(&rank(b)).then(b.radius.total_cmp(&a.radius)));

        let gathered = members.iter().filter(|member| route.is_gathered(member.index));
        let pieces: Vec<_> = gathered.map(|it| &*route.prop(it.index).shape).collect();
        let forward = route.beside(route.cells.middle(cell)).rotation * Vec3::Z;
        let ahead = |place: &usize| members[*place].centre.dot(forward);
        let mut from_afar: Vec<_> = (0..pieces.len()).collect();
        from_afar.sort_by(|a, b| ahead(b).total_cmp(&ahead(a)));
        let (shape, runs) = DrawShape::gathered(&pieces, &from_afar);
        members.iter_mut().zip(runs).for_each(|(member, runs)| member.runs = Some(runs));
        Self {
            cell,
            origin,
            shape: assets.use_shape(&Arc::new(shape)),
            members,
            sights: Vec::new(),
        }
    }

    pub(crate) fn release(&self, assets: &mut Assets) {
        assets.release_shape(self.shape);
        self.members.iter().flat_map(|member| &member.rig).for_each(|rig| rig.release(assets));
    }
}

impl Member {
    #[inline]
    pub(crate) fn shows_in(&self, window: &TrackWindow, route: &LoadedRoute) -> bool {
        match self.is_animated {
            false => window.shows(&self.range),
            true => window.shows_animated(route.route.placements[self.index].at, self.radius),
        }
    }

    /// `id` names its shape if it is still, and is drawn as an instance.
    pub(crate) fn figure<'a>(&'a self, route: &'a LoadedRoute, id: ShapeId) -> Figure<'a> {
        let still = || Figure::still(id, &route.prop(self.index).shape);
        self.rig.as_ref().map_or_else(still, |rig| rig.figure())
    }

    fn new(route: &LoadedRoute, index: usize, origin: DVec3, assets: &mut Assets) -> Self {
        let (placed, prop) = (&route.route.placements[index], route.prop(index));
        let offset = (placed.position - origin).as_vec3();
        let transform = Affine3A::from_rotation_translation(placed.rotation, offset);
        let (centre, radius) = prop.sphere_at_rest();
        let is_signal = placed.kind == Kind::Signal;
        let rig = || Box::new(Rig::new(&prop.shape, assets, false, index as u64));
        Self {
            index,
            range: placed.range.clone().unwrap_or(f64::NEG_INFINITY..f64::INFINITY),
            centre: transform.transform_point3(centre),
            radius,
            is_exempt: SceneryTraits { signal: is_signal, ..prop.traits }.is_exempt(),
            is_animated: prop.traits.animated,
            is_still: route.route.objects[placed.object as usize].is_still(),
            has_lamps: !prop.shape.beacons.is_empty(),
            triangles: prop.shape.fixed.triangles.iter().sum(),
            pose: JointPose::placing(transform),
            runs: None,
            rig: (!prop.shape.joints.is_empty()).then(rig),
        }
    }
}
