//! The commands that a copy adds to a route, in its own dialect.

use std::fmt::Write;
use std::path::Path;

use glam::{Quat, Vec3};
use railod_models::route::{Blueprint, Spot};

pub(super) struct Syntax {
    is_rw: bool,
    has_sections: bool,
    unit: f64,
}

impl Syntax {
    pub(super) fn of(file: &Path, blueprint: &Blueprint) -> Self {
        let is_rw = file.extension().is_some_and(|it| it.eq_ignore_ascii_case("rw"));
        Self { is_rw, has_sections: blueprint.has_sections, unit: blueprint.unit }
    }

    /// They go before the route's first expression. OpenBVE loads an object the faster, the fewer
    /// textures it knows already.
    pub(super) fn definitions<'a>(&self, names: impl Iterator<Item = (u32, &'a str)>) -> String {
        let mut text = "; Added by railod bake: the joined scenery.\n".to_owned();
        // The default parser, since the other that a player can choose drops vertex colours.
        text += if self.is_rw { "[Options]\nXParser=1\n[Object]\n" } else { "Options.XParser 1\n" };
        for (index, name) in names {
            _ = match self.is_rw {
                true => writeln!(text, "FreeObj({index})={name}"),
                false => writeln!(text, "Structure.FreeObj({index}) {name}"),
            };
        }
        text + "\n"
    }

    /// They go after its last.
    pub(super) fn placements(&self, all: &[(f64, u32, Spot)]) -> String {
        let mut text = "\n\n; Added by railod bake: where the joined scenery stands.\n".to_owned();
        text += if self.is_rw { "[Railway]\n" } else { "" };
        for &(at, index, Spot { rail, offset, degrees }) in all {
            let [x, y] = (offset / self.unit).to_array().map(|it| it.to_string());
            let [yaw, pitch, roll] = degrees.to_array().map(|it| it.to_string());
            let mut arguments = vec![rail.to_string(), index.to_string(), x, y, yaw, pitch, roll];
            while arguments.len() > 2 && arguments.last().is_some_and(|it| it == "0") {
                arguments.pop();
            }
            let at = self.position(at);
            _ = match (self.is_rw, self.has_sections) {
                (true, _) => writeln!(text, "{at} @FreeObj({})", arguments.join(",")),
                (false, true) => writeln!(text, "{at}, .FreeObj {}", arguments.join(";")),
                (false, false) => writeln!(text, "{at}, Track.FreeObj {}", arguments.join(";")),
            };
        }
        text
    }

    /// A number that reads as a position, or as the least after it.
    fn position(&self, metres: f64) -> f64 {
        let written = metres / self.unit;
        if written * self.unit < metres { written.next_up() } else { written }
    }
}

/// Yaw, pitch and roll.
pub(super) fn degrees(rotation: Quat) -> Vec3 {
    let (right, ahead) = (rotation * Vec3::X, rotation * Vec3::Z);
    let (yaw, pitch) = (ahead.x.atan2(ahead.z), ahead.y.atan2(ahead.x.hypot(ahead.z)));
    let level = Vec3::new(yaw.cos(), 0.0, -yaw.sin());
    let roll = (-right.dot(ahead.cross(level))).atan2(right.dot(level));
    // Adding zero turns -0 into 0.
    Vec3::new(yaw, pitch, roll).map(|it| (it.to_degrees() * 1e5).round() / 1e5 + 0.0)
}
