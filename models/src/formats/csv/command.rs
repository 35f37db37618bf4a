//! The commands of B3D and CSV, under both their spellings.

use crate::text::look_up;

#[derive(Clone, Copy, PartialEq)]
pub(super) enum Command {
    Builder,
    Vertex,
    Face {
        two_sided: bool,
    },
    Cube,
    Cylinder,
    Coordinates,
    Transform(Move, Scope),
    Color(Scope),
    Emissive(Scope),
    Blend,
    Texture,
    Key,
    Wrap,
    /// Changes the look in OpenBVE, but not here.
    Undrawn,
    NoEffect,
}

#[derive(Clone, Copy, PartialEq)]
pub(super) enum Move {
    Translate,
    Scale,
    Rotate,
    Shear,
    Mirror,
}

#[derive(Clone, Copy, PartialEq)]
pub(super) enum Scope {
    Builder,
    /// The current builder and all earlier ones.
    All,
}

/// The commonest come first.
#[rustfmt::skip]
pub(super) const COMMANDS: &[(&str, Command)] = {
    use {Command::*, Move::*, Scope::{All, Builder as One}};
    &[
        ("AddVertex", Vertex), ("Vertex", Vertex),
        ("SetTextureCoordinates", Coordinates), ("Coordinates", Coordinates),
        ("AddFace", Face { two_sided: false }), ("Face", Face { two_sided: false }),
        ("AddFace2", Face { two_sided: true }), ("Face2", Face { two_sided: true }),
        ("CreateMeshBuilder", Builder), ("[MeshBuilder]", Builder),
        ("LoadTexture", Texture), ("Load", Texture),
        ("SetDecalTransparentColor", Key), ("Transparent", Key),
        ("Cube", Cube), ("Cylinder", Cylinder),
        ("Translate", Transform(Translate, One)), ("TranslateAll", Transform(Translate, All)),
        ("Scale", Transform(Scale, One)), ("ScaleAll", Transform(Scale, All)),
        ("Rotate", Transform(Rotate, One)), ("RotateAll", Transform(Rotate, All)),
        ("Shear", Transform(Shear, One)), ("ShearAll", Transform(Shear, All)),
        ("Mirror", Transform(Mirror, One)), ("MirrorAll", Transform(Mirror, All)),
        ("SetColor", Color(One)), ("Color", Color(One)),
        ("SetColorAll", Color(All)), ("ColorAll", Color(All)),
        ("SetEmissiveColor", Emissive(One)), ("EmissiveColor", Emissive(One)),
        ("SetEmissiveColorAll", Emissive(All)), ("EmissiveColorAll", Emissive(All)),
        ("SetBlendMode", Blend), ("BlendMode", Blend),
        ("SetBlendingMode", Blend), ("BlendingMode", Blend),
        ("SetWrapMode", Wrap), ("WrapMode", Wrap),
        ("LoadLightMap", Undrawn), ("LightMap", Undrawn), ("SetText", Undrawn), ("Text", Undrawn),
        ("GenerateNormals", NoEffect), ("[Texture]", NoEffect),
        ("EnableCrossFading", NoEffect), ("CrossFading", NoEffect),
        ("DisableShadowCasting", NoEffect),
        ("SetTextColor", NoEffect), ("TextColor", NoEffect),
        ("SetBackgroundColor", NoEffect), ("BackgroundColor", NoEffect),
        ("SetTextPadding", NoEffect), ("TextPadding", NoEffect),
        ("SetFont", NoEffect), ("Font", NoEffect),
    ]
};

impl Command {
    pub(super) fn named(name: &str) -> Option<Self> {
        look_up(COMMANDS, name)
    }
}

/// Whether a line starts as only a route's do.
pub(super) fn belongs_to_route(line: &str) -> bool {
    // A spreadsheet may quote every cell, which the route's reader explains.
    let line = line.trim_start_matches('"');
    ["with ", "route.", "track.", "structure.", "options.", "$include"].iter().any(|start| {
        line.get(..start.len()).is_some_and(|written| written.eq_ignore_ascii_case(start))
    })
}
