//! Names for what a world holds. Once its thing is removed, an id never names another.

slotmap::new_key_type! {
    /// Names a train. It goes stale when the train is removed, or coupled behind another.
    pub struct TrainId;
    /// Names a scenery object.
    pub struct ObjectId;
    /// Names a light.
    pub struct LightId;
    /// Names a view.
    pub struct ViewId;
    /// Names a train or a prop that is kept in the [library](crate::Library) whether or not it is in use.
    pub struct AssetId;
    /// Names a shape in a [`Library`](crate::Library).
    pub struct ShapeId;
    /// Names a texture in a [`Library`](crate::Library).
    pub struct TextureId;
}
