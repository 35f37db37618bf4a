//! Scenery.

use super::World;
use crate::depot::Prop;
use crate::error::WorldError;
use crate::ids::ObjectId;
use crate::placement::Placement;
use crate::state::Role;

impl World {
    /// Adds a scenery object. With a draw distance, one that is far away costs a frame nothing.
    pub fn add_object(&mut self, prop: &Prop, placement: Placement, role: Role) -> ObjectId {
        self.scenery.add(prop, placement, role, &mut self.assets)
    }

    /// Moves an object. Its animations and fades carry on.
    pub fn move_object(
        &mut self,
        object: ObjectId,
        placement: Placement,
    ) -> Result<(), WorldError> {
        self.scenery.move_to(object, placement, &self.assets)
    }

    /// Removes an object. Shapes and textures that nothing else uses leave the library.
    pub fn remove_object(&mut self, object: ObjectId) -> Result<(), WorldError> {
        self.scenery.remove(object, &mut self.assets)
    }
}
