//! From the walk's sightings to objects and placements.
//!
//! A first walk only counts. So nothing is loaded that is not placed, and too many placements are
//! refused before any memory is spent on them.

mod builtin;
mod reshape;
mod signal;
mod stock;

use std::ops::Range;
use std::path::Path;

use glam::{DQuat, Vec3};
use hashbrown::HashMap;

pub(super) use self::builtin::{Builtin, Head};
pub(super) use self::reshape::Reshape;
pub(super) use self::signal::{AspectImages, aspect_images};
use self::stock::{Piece, Stock};
use super::catalog::Catalog;
use super::layout::Layout;
use super::walk::{Found, Sighting, walk};
use super::{Origin, Placed, PointOfInterest, Posting, RouteObject, Track, Visibility};
use crate::diagnostic::within;
use crate::reader::Reader;
use crate::{Diagnostic, Loader, limits};

/// After this many vertices have been rotated to find exact ranges, boxes stand in for meshes.
const MOST_VERTICES_MEASURED: usize = 500_000_000;
const PLACEMENTS: &str = "placed objects";

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(super) enum Thing {
    Defined(u32),
    Builtin(Builtin),
}

/// A route with all its commands run.
pub(super) struct Site<'a> {
    pub(super) loader: &'a Loader,
    pub(super) path: &'a Path,
    pub(super) readers: &'a [Reader<'a>],
    pub(super) track: &'a Track,
    pub(super) layout: &'a Layout<'a>,
}

impl<'a> Site<'a> {
    fn expression(&self, origin: Origin) -> (&'a Reader<'a>, &'a str) {
        let reader = &self.readers[origin.file as usize];
        (reader, origin.text(reader.source))
    }
}

pub(super) struct Scenery {
    pub(super) objects: Vec<RouteObject>,
    pub(super) placements: Vec<Placed>,
    pub(super) points_of_interest: Vec<PointOfInterest>,
    /// Both are empty unless the loader is recording.
    pub(super) postings: Vec<Posting>,
    pub(super) parts: Vec<u32>,
}

/// A thing, as some sightings have it.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
struct Variant {
    thing: Thing,
    reshape: Reshape,
    is_rotated: bool,
}

impl Variant {
    fn of(&Sighting { thing, reshape, own_rotation, .. }: &Sighting) -> Self {
        Self { thing, reshape, is_rotated: own_rotation.is_some() }
    }
}

pub(super) fn place(
    site: &Site,
    catalog: &Catalog,
    visibility: Visibility,
) -> Result<Scenery, Diagnostic> {
    let Census { indices, variants, points_of_interest } = Census::take(site, catalog)?;
    let mut stock = Stock::new(site, catalog);
    stock.preload(variants.iter().map(|(variant, _)| variant.thing));
    let (mut pieces, mut total) = (Vec::new(), 0usize);
    for &(variant, count) in &variants {
        let own = stock.pieces(variant)?;
        total = total.saturating_add(count.saturating_mul(own.len()));
        within(site.path, total, limits::PLACEMENTS, PLACEMENTS)?;
        pieces.push(own);
    }
    let (objects, mut placements) = (stock.objects, Vec::new());
    placements.try_reserve_exact(total).map_err(|_| {
        Diagnostic::error(site.path, format!("there is not memory enough for {total} {PLACEMENTS}"))
    })?;

    let mut ranges = Ranges { visibility, block_length: site.track.block_length(), measured: 0 };
    let (mut postings, mut parts) = (Vec::new(), Vec::new());
    walk(site.track, site.layout, catalog, &mut |found| {
        let Found::Object(sighting) = found else { return Ok(()) };
        let Sighting { thing, kind, at, frame, section, spot, origin, .. } = sighting;
        let pieces = &pieces[indices[&Variant::of(&sighting)]];
        if site.loader.is_recording() {
            parts.extend(pieces.iter().map(|piece| piece.part));
            if let Thing::Defined(definition) = thing {
                let placements = placements.len()..placements.len() + pieces.len();
                postings.push(Posting {
                    definition,
                    kind,
                    at,
                    origin,
                    placements,
                    spot,
                    is_certain: true,
                });
            }
        }
        placements.extend(pieces.iter().map(|piece| Placed {
            object: piece.object,
            kind,
            at,
            position: frame.position + frame.rotation * piece.offset.as_dvec3(),
            rotation: frame.rotation.as_quat(),
            range: ranges.of(piece, &objects[piece.object as usize], at, sighting.own_rotation),
            section: section.filter(|&section| (section as usize) < site.layout.sections.len()),
            definition: if let Thing::Defined(index) = thing { Some(index) } else { None },
            origin,
        }));
        Ok(())
    })?;
    Ok(Scenery { objects, placements, points_of_interest, postings, parts })
}

#[derive(Default)]
struct Census {
    indices: HashMap<Variant, usize>,
    /// How often each is seen, in the order of first sight.
    variants: Vec<(Variant, usize)>,
    points_of_interest: Vec<PointOfInterest>,
}

impl Census {
    fn take(site: &Site, catalog: &Catalog) -> Result<Self, Diagnostic> {
        let (mut census, mut sightings) = (Self::default(), 0);
        walk(site.track, site.layout, catalog, &mut |found| {
            match found {
                Found::Object(sighting) => {
                    let variant = Variant::of(&sighting);
                    let index = *census.indices.entry(variant).or_insert_with(|| {
                        census.variants.push((variant, 0));
                        census.variants.len() - 1
                    });
                    census.variants[index].1 += 1;
                    sightings += 1;
                }
                Found::View { at, frame, caption } => {
                    let text = site.layout.captions[caption as usize].clone();
                    let (position, rotation) = (frame.position, frame.rotation.as_quat());
                    census.points_of_interest.push(PointOfInterest {
                        text,
                        at,
                        position,
                        rotation,
                    });
                }
                Found::NoRail(origin, rail) => {
                    let (reader, at) = site.expression(origin);
                    reader.warn(
                        at,
                        format_args!(
                            "rail {rail} is not there in this block, so what needs it is left out"
                        ),
                    );
                }
            }
            within(site.path, sightings, limits::PLACEMENTS, PLACEMENTS)
        })?;
        Ok(census)
    }
}

struct Ranges {
    visibility: Visibility,
    block_length: f64,
    measured: usize,
}

impl Ranges {
    fn of(
        &mut self,
        piece: &Piece,
        object: &RouteObject,
        at: f64,
        rotation: Option<DQuat>,
    ) -> Option<Range<f64>> {
        let bounds = piece.bounds.filter(|_| !object.is_animated)?;
        // OpenBVE adds a part's offset without rotating it.
        let range = |(low, high): (f32, f32)| {
            self.visibility.range(
                self.block_length,
                at,
                low + piece.offset.z..high + piece.offset.z,
            )
        };
        let Some(rotation) = rotation.filter(|_| self.visibility == Visibility::Extent) else {
            return range((bounds.min.z, bounds.max.z));
        };
        let forward = rotation.as_quat().inverse() * Vec3::Z;
        let of_box = range(extent(bounds.corners().into_iter(), forward));
        if of_box == self.visibility.range(self.block_length, at, 0.0..0.0)
            || self.measured > MOST_VERTICES_MEASURED
        {
            return of_box;
        }
        let (mesh, _) = object.model.at_rest().next()?;
        let exact = range(extent(mesh.vertices.iter().map(|vertex| vertex.position), forward));
        self.measured += mesh.vertices.len();
        exact
    }
}

fn extent(points: impl Iterator<Item = Vec3>, direction: Vec3) -> (f32, f32) {
    let along = points.map(|point| point.dot(direction));
    along.fold((f32::MAX, f32::MIN), |(low, high), z| (low.min(z), high.max(z)))
}
