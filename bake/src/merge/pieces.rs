//! A route's objects, cut up by the texture that each triangle shows.

use std::collections::HashMap;
use std::sync::Arc;

use glam::{Affine3A, Vec3, Vec4};
use railod_mesh::{Alpha, Bounds, Material, Mesh, Texture, Vertex};
use railod_models::openbve::draws;
use railod_models::{Inputs, Model, Motion, TrainState};
use railod_tiers::Settings;
use railod_world::{LoadedRoute, Placed, RouteLight};

use super::Tie;
use super::shade::{Finish, Lighting};
use crate::atlas::Paint;

/// The format that can say what a material does. `.x` loads eight times as fast.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub(super) enum Dialect {
    X,
    B3d,
}

/// A texture as some faces use it.
pub(super) struct Coat {
    pub(super) paint: Paint,
    pub(super) dialect: Dialect,
    /// Whether it must keep a texture to itself.
    pub(super) is_apart: bool,
}

impl Coat {
    pub(super) fn is_see_through(&self) -> bool {
        let mut textures = self.paint.textures.iter().flatten();
        self.paint.tint.w < 1.0 || textures.any(|texture| texture.alpha != Alpha::Opaque)
    }
}

/// A coat's textures by address, where they repeat, its alpha's bits, and the rest of it.
type CoatKey = ([usize; 2], [bool; 2], u32, Dialect, bool);

/// Every distinct coat of the routes that are baked together.
pub(super) struct Paints {
    pub(super) coats: Vec<Coat>,
    known: HashMap<CoatKey, usize>,
    settings: Option<Settings>,
    capped: HashMap<usize, Arc<Texture>>,
}

impl Paints {
    pub(super) fn new(settings: Option<Settings>) -> Self {
        Self { coats: Vec::new(), known: HashMap::new(), settings, capped: HashMap::new() }
    }

    fn add(&mut self, mut coat: Coat) -> usize {
        let Paint { textures, repeat, tint } = &mut coat.paint;
        let address =
            |it: &Option<Arc<Texture>>| it.as_ref().map_or(0, |it| Arc::as_ptr(it).addr());
        let key = (
            textures.each_ref().map(address),
            *repeat,
            tint.w.to_bits(),
            coat.dialect,
            coat.is_apart,
        );
        if let Some(&index) = self.known.get(&key) {
            return index;
        }
        textures.iter_mut().flatten().for_each(|texture| *texture = self.within_cap(texture));
        self.known.insert(key, self.coats.len());
        self.coats.push(coat);
        self.coats.len() - 1
    }

    fn within_cap(&mut self, texture: &Arc<Texture>) -> Arc<Texture> {
        let halvings =
            self.settings.map_or(0, |it| it.texture_halvings(texture.width, texture.height));
        let smaller =
            (halvings as usize).checked_sub(1).and_then(|level| texture.mips().get(level));
        smaller.map_or_else(
            || Arc::clone(texture),
            |mip| {
                let make = || Arc::new(Texture::new(mip.width, mip.height, mip.pixels.to_vec()));
                Arc::clone(self.capped.entry(Arc::as_ptr(texture).addr()).or_insert_with(make))
            },
        )
    }
}

/// Triangles of one material.
pub(super) struct Piece {
    pub(super) coat: usize,
    pub(super) material: Material,
    /// The material's own, and the one that it is drawn with.
    pub(super) finishes: [Finish; 2],
    pub(super) triangles: Vec<[Vertex; 3]>,
    /// The stored colours of their corners, if they have any.
    pub(super) colors: Vec<[Vec3; 3]>,
}

impl Piece {
    /// A `.x` file needs a back for each two-sided one.
    pub(super) fn written_triangles(&self) -> usize {
        self.triangles.len() << usize::from(self.material.two_sided)
    }
}

/// One object.
pub(super) struct Pieces {
    pub(super) joined: Vec<Piece>,
    /// A glow fades by the distance to the first corner of its draw, so these stay in a file of their own.
    pub(super) glows: Vec<Piece>,
    pub(super) bounds: Bounds,
    /// What OpenBVE spends on all but its glows.
    pub(super) draws: usize,
    /// For one that OpenBVE draws as an animated part, though it never moves.
    pub(super) animated_radius: Option<f32>,
}

/// Adds what shows of an object once its formulas have settled.
pub(crate) fn add_settled(mesh: &mut Mesh, model: &Model, transform: Affine3A) {
    let idle = TrainState::default();
    let settle = |part| {
        let mut motion = Motion::new(part, false, 0);
        motion.settle(part, &Inputs { car: None, cars: 0, ..Inputs::new(&idle) });
        motion.pose()
    };
    let poses: Vec<_> = model.parts.iter().map(settle).collect();
    Placed { model, poses: &poses, transform }.add_to(mesh, |_| true);
}

/// The pieces of each object that has a free placement, and can be joined.
pub(super) fn of_route(
    loaded: &LoadedRoute,
    ties: &[Option<Tie>],
    lighting: &Lighting,
    paints: &mut Paints,
) -> Vec<Option<Pieces>> {
    let route = &loaded.route;
    let mut is_wanted = vec![false; route.objects.len()];
    let free = route.placements.iter().zip(ties).filter(|(_, tie)| tie.is_some());
    free.for_each(|(placed, _)| is_wanted[placed.object as usize] = true);
    let time = RouteLight::new(&route.atmosphere.at(route.track.start(), None)).openbve_time();
    let objects = route.objects.iter().zip(is_wanted).map(|(object, is_wanted)| {
        let (mesh, part) = (&mut Mesh::default(), object.model.parts.first()?);
        (is_wanted && object.is_still())
            .then(|| add_settled(mesh, &object.model, Affine3A::IDENTITY))?;
        let corners = part.states.iter().flatten().flat_map(|state| &state.mesh.vertices);
        let radius = || corners.map(|it| it.position.length()).fold(0.0, f32::max);
        let animated_radius = object.is_animated.then(radius);
        let (glows, joined): (Vec<_>, Vec<_>) =
            cut_up(mesh, lighting, paints)?.into_iter().partition(|it| it.material.glow.is_some());
        let mut glowing: Vec<_> = glows.iter().map(|piece| piece.material.key()).collect();
        glowing.dedup();
        let draws = draws(mesh, time).saturating_sub(glowing.len());
        let can_join = !joined.is_empty() && (glows.is_empty() || !object.is_animated);
        can_join.then_some(Pieces { joined, glows, bounds: mesh.bounds()?, draws, animated_radius })
    });
    objects.collect()
}

/// `None` if it clamps a texture where a copy would repeat it.
fn cut_up(mesh: &Mesh, lighting: &Lighting, paints: &mut Paints) -> Option<Vec<Piece>> {
    let (mut pieces, mut places) = (Vec::<Piece>::new(), HashMap::new());
    for surface in &mesh.surfaces {
        let material = &surface.material;
        let place = *places.entry(material.key()).or_insert(pieces.len());
        if place == pieces.len() {
            let (material, finishes) = (material.clone(), [Finish::of(material); 2]);
            pieces.push(Piece {
                coat: 0,
                material,
                finishes,
                triangles: Vec::new(),
                colors: Vec::new(),
            });
        }
        for face in mesh.faces_of(surface).filter(|face| face.area_vector() != Vec3::ZERO) {
            pieces[place].triangles.push(face.corners());
            let stored = |corner| railod_mesh::srgb::encode(mesh.color(corner).color);
            pieces[place]
                .colors
                .extend((!mesh.colors.is_empty()).then(|| face.indices().map(stored)));
        }
    }
    pieces.retain(|piece| !piece.triangles.is_empty());
    for piece in &mut pieces {
        let Material { day, night, color, additive, glow, repeat, .. } = &piece.material;
        let leaves = |axis: usize| {
            piece.triangles.as_flattened().iter().any(|it| !(0.0..=1.0).contains(&it.uv[axis]))
        };
        // As in OpenBVE, a material repeats only where its own faces leave the texture.
        let leaves = [0, 1].map(|axis| piece.material.textures().next().is_some() && leaves(axis));
        if (0..2).any(|axis| leaves[axis] && !repeat[axis]) {
            return None;
        }
        let is_day = |night| day.as_ref().is_some_and(|day| Arc::ptr_eq(day, night));
        let has_night = night.as_ref().is_some_and(|night| !is_day(night) || color.w < 1.0);
        let (dialect, night, alpha) = match *additive || glow.is_some() || has_night {
            true => (Dialect::B3d, night.clone(), 1.0),
            false => (Dialect::X, None, color.w),
        };
        if dialect == Dialect::X {
            piece.finishes[1] = lighting.finish(&piece.material);
        }
        let paint =
            Paint { textures: [day.clone(), night], repeat: leaves, tint: Vec4::ONE.with_w(alpha) };
        piece.coat = paints.add(Coat { paint, dialect, is_apart: glow.is_some() });
    }
    Some(pieces)
}
