//! From grouped triangles to models with few materials, whose textures the whole train shares.

use std::collections::HashMap;
use std::sync::Arc;

use railod_mesh::{Blend, Material, Mesh, Texture, Vertex};
use railod_models::{Animation, Model, Part, State};

use super::finish::{Finish, shared_finishes};
use super::group::{Batch, Group, NEARLY_SOLID};
use crate::atlas::{Paint, Painted, page, texture_span};

/// What is inside is seen dimly, through glass.
const DENSITY_INSIDE: f32 = 0.6;
/// OpenBVE joins no faces in a file of 10,000 or more, and draws each alone.
const MOST_IN_FILE: usize = 9_900;
/// Two-sided triangles get a back each and join the others' draw, unless there are more than this.
const MOST_DOUBLED: usize = 300;

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
struct Page {
    is_see_through: bool,
    /// A night texture costs a draw, so those without one lie apart.
    has_night: bool,
}

/// Triangles that lie on one page.
struct Run {
    page: Page,
    finish: Finish,
    paint: Paint,
    triangles: Vec<[Vertex; 3]>,
    source: Material,
    is_inside: bool,
}

/// One model for each car. `None` if their textures do not fit.
pub(super) fn packed(cars: &[Vec<Group>], texels_a_metre: f32) -> Option<Vec<Model>> {
    let groups = || cars.iter().flatten().filter(|group| !group.shifts_texture());
    let states = groups().flat_map(|group| group.states.iter().map(|it| (it, group.moves())));
    let mut runs: Vec<Vec<Run>> =
        states.map(|(state, moves)| runs(state, moves, texels_a_metre)).collect();
    let mut pages = Vec::new();
    for which in [false, true].into_iter().flat_map(|is_see_through| {
        [false, true].map(|has_night| Page { is_see_through, has_night })
    }) {
        let on_page = runs.iter_mut().flatten().filter(|run| run.page == which);
        let painted = on_page.map(|run| Painted {
            paint: run.paint.clone(),
            triangles: &mut run.triangles,
            texels_a_metre: texels_a_metre * if run.is_inside { DENSITY_INSIDE } else { 1.0 },
        });
        let mut painted: Vec<_> = painted.collect();
        if !painted.is_empty() {
            pages.push((which, page(&mut painted, !which.is_see_through)?));
        }
    }

    let (mut runs, mut shrunk) = (runs.into_iter(), HashMap::new());
    let mut part = |group: &Group| {
        let mut state = |batches: &Vec<Batch>| {
            let mesh = match group.shifts_texture() {
                true => with_own_textures(batches, texels_a_metre, &mut shrunk),
                false => joined(runs.next()?, &pages),
            };
            (!mesh.triangles.is_empty())
                .then(|| State { path: Default::default(), mesh: mesh.into() })
        };
        let states: Vec<_> = group.states.iter().map(&mut state).collect();
        let animation =
            (group.animation != Animation::default()).then(|| group.animation.clone().into());
        let is_empty = states.iter().all(Option::is_none);
        (!is_empty).then_some(Part {
            states,
            position: group.position,
            included_by: Vec::new(),
            animation,
        })
    };
    Some(
        cars.iter().map(|groups| model_of(groups.iter().filter_map(&mut part).collect())).collect(),
    )
}

/// A part that is too large for a file becomes several.
pub(super) fn model_of(parts: Vec<Part>) -> Model {
    let pieces = parts.iter().flat_map(|part| {
        let most = part.states.iter().flatten().map(|state| state.mesh.triangles()).max();
        (0..most.unwrap_or(0)).step_by(MOST_IN_FILE).map(move |first| {
            let piece = |state: &Option<State>| {
                let mesh =
                    state.as_ref()?.mesh.only(|at| (first..first + MOST_IN_FILE).contains(&at));
                (mesh.triangles() > 0)
                    .then(|| State { path: Default::default(), mesh: mesh.into() })
            };
            Part { states: part.states.iter().map(piece).collect(), ..part.clone() }
        })
    });
    Model { parts: pieces.collect(), ..Model::default() }
}

fn runs(batches: &[Batch], moves: bool, texels_a_metre: f32) -> Vec<Run> {
    let pixels = |batch: &Batch| batch.seen * texels_a_metre * texels_a_metre;
    let materials: Vec<_> = batches.iter().map(|batch| (&batch.material, pixels(batch))).collect();
    let mut runs: Vec<Run> = Vec::new();
    for (batch, (finish, tint)) in batches.iter().zip(shared_finishes(&materials)) {
        let material = &batch.material;
        let is_clear = material.color.w < 1.0 || material.additive || material.glow.is_some();
        let (see_through, solid) = batch.triangles.iter().partition::<Vec<_>, _>(|corners| {
            is_clear || material.textures().any(|it| it.has_holes_under(corners.map(|at| at.uv)))
        });
        let is_own =
            |night: &Arc<Texture>| material.day.as_ref().is_none_or(|day| !Arc::ptr_eq(day, night));
        let night = material.night.clone().filter(is_own);
        let paint = Paint {
            textures: [material.day.clone(), night],
            repeat: material.repeat,
            tint: tint.extend(material.color.w),
        };
        for (is_see_through, triangles) in [(false, solid), (true, see_through)] {
            let page = Page { is_see_through, has_night: paint.textures[1].is_some() };
            let (paint, source, is_inside) = (paint.clone(), material.clone(), batch.is_inside);
            runs.extend((!triangles.is_empty()).then_some(Run {
                page,
                finish,
                paint,
                triangles,
                source,
                is_inside,
            }));
        }
    }
    // Solid parts of a door, or of a texture with holes, are not worth a draw of their own.
    for index in 0..runs.len() {
        let Run { page, finish, .. } = runs[index];
        let alike =
            || runs.iter().filter(|it| (it.page.has_night, it.finish) == (page.has_night, finish));
        if (moves || alike().all(|it| it.source.blend() != Blend::Opaque))
            && alike().any(|it| it.page.is_see_through && it.source.color.w >= 1.0)
        {
            runs[index].page.is_see_through = true;
        }
    }
    // A decal with holes was drawn after the wall that it lies on, and still must be.
    runs.sort_by_key(|run| (run.page, run.source.blend()));
    runs
}

fn joined(runs: Vec<Run>, pages: &[(Page, [Option<Arc<Texture>>; 2])]) -> Mesh {
    let mut draws: Vec<Vec<Run>> = Vec::new();
    for run in runs {
        match draws.iter_mut().find(|it| (it[0].page, it[0].finish) == (run.page, run.finish)) {
            Some(draw) => draw.push(run),
            None => draws.push(vec![run]),
        }
    }
    let mut mesh = Mesh::default();
    for draw in draws {
        let Some((_, [day, night])) = pages.iter().find(|it| it.0 == draw[0].page).cloned() else {
            continue;
        };
        let mut material = Material { day, night, ..draw[0].finish.material() };
        if !material.additive
            && material.glow.is_none()
            && draw.iter().all(|run| run.source.color.w < 1.0)
        {
            material.color.w = NEARLY_SOLID;
        }
        let sided = |both: bool| draw.iter().filter(move |run| run.source.two_sided == both);
        let two_sided: usize = sided(true).map(|run| run.triangles.len()).sum();
        if two_sided > MOST_DOUBLED || sided(false).next().is_none() {
            for two_sided in [false, true] {
                let triangles = sided(two_sided).flat_map(|run| run.triangles.iter().copied());
                mesh.add(Material { two_sided, ..material.clone() }, triangles);
            }
        } else {
            let with_backs = draw.iter().flat_map(|run| {
                let backs = run.triangles.iter().filter(|_| run.source.two_sided);
                run.triangles.iter().copied().chain(backs.map(|&[a, b, c]| [a, c, b]))
            });
            mesh.add(material, with_backs);
        }
    }
    mesh
}

/// A texture that slides cannot share a page. It is only halved to suit.
fn with_own_textures(
    batches: &[Batch],
    texels_a_metre: f32,
    shrunk: &mut HashMap<(usize, usize), Arc<Texture>>,
) -> Mesh {
    let mut mesh = Mesh::default();
    for Batch { material, triangles, .. } in batches {
        let mut halved = |texture: &Arc<Texture>| {
            let wanted = [0, 1].map(|axis| {
                let spans = triangles.iter().filter_map(|corners| texture_span(corners, axis));
                spans.map(|(span, _)| span * texels_a_metre).fold(0.0, f32::max)
            });
            let is_enough = |mip: &&railod_mesh::Mip| {
                mip.width as f32 >= wanted[0] && mip.height as f32 >= wanted[1]
            };
            let Some((level, mip)) = texture.mips().iter().take_while(is_enough).enumerate().last()
            else {
                return Arc::clone(texture);
            };
            let make = || Arc::new(Texture::new(mip.width, mip.height, mip.pixels.to_vec()));
            Arc::clone(shrunk.entry((Arc::as_ptr(texture).addr(), level)).or_insert_with(make))
        };
        let [day, night] = [&material.day, &material.night].map(|it| it.as_ref().map(&mut halved));
        mesh.add(Material { day, night, ..material.clone() }, triangles.iter().copied());
    }
    mesh.joined()
}
