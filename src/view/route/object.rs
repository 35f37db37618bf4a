//! What the panel says of an object that was clicked.

use egui::{RichText, Ui};
use railod_models::mesh::TimeOfDay;
use railod_models::openbve::draws;
use railod_models::route::{Kind, Origin, Route};
use railod_render::World;

use super::Drive;
use super::signals::aspect_buttons;
use crate::check::{object_name, texture_bytes};
use crate::console::{plain, shown};
use crate::table::{counted, grouped, megabytes};
use crate::view::messages::file_name;

/// Characters of a command that are shown.
const LONGEST_COMMAND: usize = 120;

/// Worked out once, as counting its copies reads the whole route.
pub(in crate::view) struct PickedObject {
    name: String,
    commands: Vec<Command>,
    cost: String,
    /// For a signal.
    section: Option<usize>,
}

struct Command {
    heading: String,
    path: String,
    text: String,
}

impl Command {
    fn new(verb: &str, route: &Route, origin: Origin) -> Self {
        let ((path, line), (_, spelling)) = (route.locate(origin), route.spelling(origin));
        Self {
            heading: format!("{verb} {}:{line}", file_name(path)),
            path: shown(path),
            text: plain(spelling.text.chars().take(LONGEST_COMMAND).collect::<String>()),
        }
    }
}

impl PickedObject {
    pub(in crate::view) fn new(route: &Route, placement: usize) -> Self {
        let placed = &route.placements[placement];
        let object = &route.objects[placed.object as usize];
        let part = &object.model.parts[0];
        let meshes = || part.states.iter().flatten().map(|state| &*state.mesh);
        let draws = meshes().map(|mesh| draws(mesh, TimeOfDay::Day)).max().unwrap_or(0);
        let triangles = meshes().map(|mesh| mesh.triangles()).max().unwrap_or(0);
        let is_same: Vec<_> = route.objects.iter().map(|other| other.path == object.path).collect();
        let copies = route.placements.iter().filter(|it| is_same[it.object as usize]).count();

        let definition = placed.definition.map(|index| route.definitions[index as usize].origin);
        let definition = definition.map(|origin| Command::new("Defined in", route, origin));
        let verb = format!("Placed at {} m by", grouped(placed.at.round() as u64));
        Self {
            name: plain(object_name(route, object)),
            commands: [Command::new(&verb, route, placed.origin)]
                .into_iter()
                .chain(definition)
                .collect(),
            cost: format!(
                "{} in OpenBVE, {} and {} of textures. It is placed {}.",
                counted(draws, "draw"),
                counted(triangles, "triangle"),
                megabytes(texture_bytes(meshes())),
                if copies == 1 { "once".into() } else { counted(copies, "time") }
            ),
            section: placed
                .section
                .filter(|_| placed.kind == Kind::Signal)
                .map(|index| index as usize),
        }
    }

    pub(in crate::view) fn show(&self, ui: &mut Ui, drive: &mut Drive, world: &mut World) {
        ui.strong(&self.name);
        ui.label(&self.cost);
        for Command { heading, path, text } in &self.commands {
            ui.label(heading).on_hover_text(path);
            ui.label(RichText::new(text).monospace());
        }
        if let Some(section) = self.section {
            aspect_buttons(ui, drive, world, section);
        }
    }
}
