//! The keywords of MDL.

use crate::text::look_up;

#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) enum Primitive {
    Polygon,
    PolygonMesh,
    Cylinder,
    Extrusion,
    Revolve,
    Skin,
    Sphere,
    Helix,
    Refer,
}

/// The level that a component is defined for. `None` serves both.
pub(super) type Level = Option<usize>;

#[derive(Clone, Copy, PartialEq)]
pub(super) enum Keyword {
    Component(Level),
    EndComponent,
    Root,
    Start(Primitive),
    End(Primitive),
    Transform(Motion),
    TextureTransform(Motion),
    Articulation,
    Parameter(Parameter),
    /// One of a primitive's own, which takes this many numbers.
    Dimension(Dimension, usize),
    Data {
        with_uv: bool,
    },
    Polys,
    Texture,
    TxDef,
    AutoGenTxCoord,
    ModelDesc,
    /// Says nothing about what is drawn.
    Ignored,
}

#[derive(Clone, Copy, PartialEq)]
pub(super) enum Motion {
    Translate,
    Rotate,
    Scale,
    UniformScale,
}

#[derive(Clone, Copy, PartialEq)]
pub(super) enum Parameter {
    Color,
    Emission,
    Unlit,
    Translucency,
    Smooth,
    Cullable,
    CounterClockwise,
    AlphaTest,
}

#[derive(Clone, Copy, Debug, PartialEq)]
#[rustfmt::skip]
pub(super) enum Dimension {
    NumVerts, NumPolys, NumSides, Length,
    Face1Radius, Face2Radius, Face1Normal, Face2Normal, Face1Position, Face2Position,
    IsOpen, SharpEdges, StartAngle, EndAngle, NumRevolve, NumFrames, NumFramePts, OpenFrame,
    Radius, Slices, Stacks, NumCoils, CoilHeight, CoilRadius, WireRadius,
}

#[rustfmt::skip]
pub(super) const KEYWORDS: &[(&str, Keyword)] = {
    use {self::Dimension::*, self::Parameter::*, Keyword::*, Motion::*, Primitive::*};
    &[
        ("Component", Component(None)), ("Component0", Component(Some(0))),
        ("Component1", Component(Some(1))), ("EndComponent", EndComponent),
        ("EndComponent0", EndComponent), ("EndComponent1", EndComponent), ("Root", Root),
        ("Polygon", Start(Polygon)), ("EndPolygon", End(Polygon)),
        ("PolygonMesh", Start(PolygonMesh)), ("EndPolygonMesh", End(PolygonMesh)),
        ("Refer", Start(Refer)), ("EndRefer", End(Refer)),
        ("NumVerts", Dimension(NumVerts, 1)), ("NumPolys", Dimension(NumPolys, 1)),
        ("Data", Data { with_uv: false }), ("DataTx", Data { with_uv: true }), ("Polys", Polys),
        ("Translate", Transform(Translate)), ("Rotate", Transform(Rotate)),
        ("Scale", Transform(Scale)), ("UniformScale", Transform(UniformScale)),
        ("FaceColor", Parameter(Color)), ("FaceEmissionColor", Parameter(Emission)),
        ("NoDiffuseLighting", Parameter(Unlit)), ("Translucency", Parameter(Translucency)),
        ("SmoothShading", Parameter(Smooth)), ("BackfaceCullable", Parameter(Cullable)),
        ("FrontfaceCCW", Parameter(CounterClockwise)), ("AlphaFuncTransparency", Parameter(AlphaTest)),
        ("Cylinder", Start(Cylinder)), ("EndCylinder", End(Cylinder)),
        ("Extrusion", Start(Extrusion)), ("EndExtrusion", End(Extrusion)),
        ("Revolve", Start(Revolve)), ("EndRevolve", End(Revolve)),
        ("Skin", Start(Skin)), ("EndSkin", End(Skin)),
        ("Sphere", Start(Sphere)), ("EndSphere", End(Sphere)),
        ("Helix", Start(Helix)), ("EndHelix", End(Helix)),
        ("NumSides", Dimension(NumSides, 1)), ("Length", Dimension(Length, 1)),
        ("Face1Radius", Dimension(Face1Radius, 1)), ("Face2Radius", Dimension(Face2Radius, 1)),
        ("Face1Normal", Dimension(Face1Normal, 3)), ("Face2Normal", Dimension(Face2Normal, 3)),
        ("Face1Position", Dimension(Face1Position, 3)), ("Face2Position", Dimension(Face2Position, 3)),
        ("IsOpen", Dimension(IsOpen, 0)), ("SharpEdges", Dimension(SharpEdges, 0)),
        ("StartAngle", Dimension(StartAngle, 1)), ("EndAngle", Dimension(EndAngle, 1)),
        ("NumRevolve", Dimension(NumRevolve, 1)), ("NumFrames", Dimension(NumFrames, 1)),
        ("NumFramePts", Dimension(NumFramePts, 1)), ("OpenFrame", Dimension(OpenFrame, 0)),
        ("Radius", Dimension(Radius, 1)), ("Slices", Dimension(Slices, 1)),
        ("Stacks", Dimension(Stacks, 1)), ("NumCoils", Dimension(NumCoils, 1)),
        ("CoilHeight", Dimension(CoilHeight, 1)), ("CoilRadius", Dimension(CoilRadius, 1)),
        ("WireRadius", Dimension(WireRadius, 1)),
        ("Texture", Texture), ("TxDef", TxDef), ("AutoGenTxCoord", AutoGenTxCoord),
        ("TxTranslate", TextureTransform(Translate)), ("TxRotate", TextureTransform(Rotate)),
        ("TxScale", TextureTransform(Scale)), ("TxUniformScale", TextureTransform(UniformScale)),
        ("Articulation", Articulation), ("ModelDesc", ModelDesc),
        ("TxGen", Ignored), ("Specularity", Ignored), ("Shininess", Ignored), ("FaceStyle", Ignored),
        ("EdgeLines", Ignored), ("EdgeLineWidth", Ignored), ("AttachEffect", Ignored),
        ("AttachPoint", Ignored), ("AttachSensor", Ignored), ("Pointing", Ignored),
        ("SolarPanel", Ignored), ("SolarPanelGroup", Ignored), ("BoundRadius", Ignored),
    ]
};

impl Keyword {
    pub(super) fn named(word: &str) -> Option<Self> {
        look_up(KEYWORDS, word)
    }
}
