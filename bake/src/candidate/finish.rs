//! Moves colours into textures, so that few materials are left.

use glam::Vec3;
use railod_mesh::{Glow, Material, srgb};

/// The light on a surface at night, in shade, and in the sun.
const LIGHTS: [f32; 3] = [0.012, 0.45, 0.9];
/// A difference in stored values that cannot be seen however large the surface.
const UNSEEN: f32 = 0.015;
/// A greater one passes on a surface so small that it comes to this many wholly wrong pixels.
const MOST_WRONG_PIXELS: f32 = 1.0;

/// What a material does that a texture cannot hold.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) struct Finish {
    color: Vec3,
    emissive: Vec3,
    additive: bool,
    glow: Option<Glow>,
}

impl Finish {
    fn of(material: &Material) -> Self {
        let Material { color, emissive, additive, glow, unlit, .. } = *material;
        // B3D has no word for unlit, but emission looks the same.
        let (color, emissive) = match unlit {
            true => (Vec3::ZERO, emissive + color.truncate()),
            false => (color.truncate(), emissive),
        };
        Self { color, emissive: emissive.min(Vec3::ONE), additive, glow }
    }

    /// The same look from a texture as bright as it can be, and what that texture is multiplied by.
    fn brightest(self) -> (Self, Vec3) {
        let tint = (self.color + self.emissive).min(Vec3::ONE);
        let is_black = tint.cmple(Vec3::ZERO);
        let is_full = (self.emissive / tint).cmpge(Vec3::ONE);
        let color = Vec3::select(is_black | is_full, Vec3::ONE, self.color / tint);
        let emissive = Vec3::select(is_black, Vec3::ZERO, self.emissive / tint);
        // As a file will hold them.
        let [color, emissive] =
            [color, emissive].map(|linear| linear.map(|it| srgb::to_linear(srgb::to_byte(it))));
        (Self { color, emissive, ..self }, tint)
    }

    fn stored(self, tint: Vec3) -> [Vec3; 3] {
        LIGHTS.map(|light| srgb::encode(tint * (self.color * light + self.emissive).min(Vec3::ONE)))
    }

    /// The tint under which it looks most like another, and the largest difference that is left.
    fn imitating(self, other: Self) -> (Vec3, f32) {
        let (own, wanted) = (self.stored(Vec3::ONE), other.stored(Vec3::ONE));
        let dot = |a: [Vec3; 3], b: [Vec3; 3]| a[0] * b[0] + a[1] * b[1] + a[2] * b[2];
        let best = (dot(own, wanted) / dot(own, own).max(Vec3::splat(1e-9))).min(Vec3::ONE);
        let (exact, tint) = other.brightest();
        let tint = if exact == self { tint } else { srgb::decode(best) };
        let differences = self.stored(tint).into_iter().zip(wanted).map(|(a, b)| (a - b).abs());
        (tint, differences.map(Vec3::max_element).fold(0.0, f32::max))
    }

    pub(super) fn material(self) -> Material {
        let Self { color, emissive, additive, glow } = self;
        Material { emissive, additive, glow, ..Material::plain(color.extend(1.0)) }
    }
}

/// A finish and a tint for each of some materials, each of which covers so many pixels.
pub(super) fn shared_finishes(materials: &[(&Material, f32)]) -> Vec<(Finish, Vec3)> {
    let mut distinct: Vec<(Finish, f32)> = Vec::new();
    for &(material, pixels) in materials {
        let own = Finish::of(material).brightest().0;
        match distinct.iter_mut().find(|(known, _)| *known == own) {
            Some((_, sum)) => *sum += pixels,
            None => distinct.push((own, pixels)),
        }
    }
    distinct.sort_by(|a, b| b.1.total_cmp(&a.1));

    let (mut palette, mut chosen) = (Vec::<Finish>::new(), Vec::new());
    for (own, pixels) in distinct {
        let alike = palette.iter().filter(|it| (it.additive, it.glow) == (own.additive, own.glow));
        let nearest = alike.map(|&it| (it, it.imitating(own).1)).min_by(|a, b| a.1.total_cmp(&b.1));
        let passes =
            |&(_, wrong): &(_, f32)| wrong < UNSEEN || wrong * wrong * pixels < MOST_WRONG_PIXELS;
        let finish = nearest.filter(passes).map_or(own, |(finish, _)| finish);
        palette.extend((finish == own).then_some(own));
        chosen.push((own, finish));
    }
    let fitted = |&(material, _): &(&Material, f32)| {
        let own = Finish::of(material);
        let brightest = own.brightest().0;
        let finish = chosen.iter().find(|it| it.0 == brightest).map_or(brightest, |it| it.1);
        (finish, finish.imitating(own).0)
    };
    materials.iter().map(fitted).collect()
}
