//! A loaded car, as `classify` and `standin` take it, and their results as meshes.

mod lamps;
mod parts;
mod scene;
mod texels;

use std::path::Path;

use glam::{Affine3A, Vec3};
use railod_classify::{Bounds, Class, Override, Sorting};
use railod_models::{Mesh, Model, Pose};
use railod_standin::{Car, Material, Scene, box_stand_in};

use self::lamps::Shining;
pub(crate) use self::lamps::{LampSpot, lamp_spots};
pub use self::parts::part_path;

/// How much of the interior's colour the dark box keeps.
const DARKNESS: f32 = 0.12;

/// A model at a pose, placed in a car's unreversed space.
#[derive(Clone, Copy, Debug)]
pub struct Placed<'a> {
    /// The model.
    pub model: &'a Model,
    /// One for each part, settled.
    pub poses: &'a [Pose],
    /// From the model's space to the car's.
    pub transform: Affine3A,
}

impl<'a> Placed<'a> {
    /// Each part that shows: its index, its mesh, and its pose in the car's space.
    fn shown(&self) -> impl Iterator<Item = (usize, &'a Mesh, Pose)> + use<'a> {
        let transform = self.transform;
        self.model.parts.iter().zip(self.poses).enumerate().filter_map(
            move |(index, (part, pose))| {
                let state = part.states.get(pose.state?)?.as_ref()?;
                Some((index, &*state.mesh, Pose { transform: transform * pose.transform, ..*pose }))
            },
        )
    }
}

/// What is worked out once for each kind of car.
#[derive(Clone, Debug)]
pub(crate) struct Study {
    /// The body's box, and each part's class.
    pub(crate) sorting: Sorting,
    /// Drawn behind the windows while the interior is left out.
    pub(crate) dark_box: Option<Mesh>,
    /// The box that replaces the car.
    pub(crate) stand_in: Mesh,
}

/// Sorts a car's parts and makes its boxes. `folder` is the train's, and `overrides` has an entry for each part.
pub(crate) fn study(
    folder: &Path,
    exterior: &Placed,
    bogies: &[Placed],
    overrides: &[Option<Override>],
    small: [f32; 2],
) -> Study {
    let mut parts = parts::of(exterior, parts::faces);
    for (index, (part, source)) in parts.iter_mut().zip(&exterior.model.parts).enumerate() {
        part.path = source
            .states
            .iter()
            .flatten()
            .next()
            .map(|state| part_path(folder, &state.path))
            .unwrap_or_default();
        part.listed = overrides.get(index).copied().flatten();
    }
    let (sorting, shining) =
        rayon::join(|| railod_classify::sort(&parts, small), || Shining::of(exterior));

    let mut scene = Scene::default();
    exterior.add_to(&mut scene, |part| sorting.parts[part].hidden_from().is_some(), |_| None);
    bogies.iter().for_each(|bogie| bogie.add_to(&mut scene, |_| true, |_| None));
    let lamps = shining.points(&sorting);
    let car = Car { scene: &scene, min: sorting.body.min, max: sorting.body.max, lamps: &lamps };
    let (stand_in, dark_box) = rayon::join(
        || scene::untextured_mesh(&box_stand_in(&car)),
        || sorting.dark_box.map(|bounds| dark_box(exterior, &sorting, bounds)),
    );
    Study { sorting, dark_box, stand_in }
}

/// A box in a dim shade of the interior's mean colour, which glows a little if the saloon is lit.
fn dark_box(exterior: &Placed, sorting: &Sorting, bounds: Bounds) -> Mesh {
    let (mut color, mut glow, mut whole) = (Vec3::ZERO, Vec3::ZERO, f32::MIN_POSITIVE);
    for (_, mesh, pose) in exterior
        .shown()
        .filter(|(part, ..)| matches!(sorting.parts[*part].class, Class::Interior(_)))
    {
        for surface in mesh.surfaces.iter().filter(|surface| !surface.material.additive) {
            for triangle in &surface.triangles {
                let corners = triangle.map(|index| mesh.vertices[index as usize]);
                let [a, b, c] = corners.map(|corner| corner.position);
                let texel = texels::under(
                    &surface.material,
                    corners.map(|corner| corner.uv + pose.uv_shift),
                    1,
                )
                .sum::<glam::Vec4>();
                let weight = (b - a).cross(c - a).length() * texel.w * surface.material.color.w;
                color += (texel * surface.material.color).truncate() * weight;
                glow += texel.truncate() * surface.material.emissive * weight;
                whole += weight;
            }
        }
    }
    let dimmed = |sum: Vec3| (sum / whole).max(Vec3::ZERO).min(Vec3::ONE) * DARKNESS;
    let material = Material {
        emissive: dimmed(glow) / 2.0,
        ..Material::plain((dimmed(color) - dimmed(glow.min(color)) / 2.0).extend(1.0))
    };
    let mut scene = Scene::default();
    scene.add_box(material, bounds.min, bounds.max);
    scene::untextured_mesh(&scene)
}
