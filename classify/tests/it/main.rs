//! Sorting, on small cars that the tests build.

mod cars;
mod dark_box;
mod doubts;
mod lamp_parts;
mod lamps;
mod properties;
mod rules;

#[test]
fn public_types_are_send_and_sync() {
    use railod_classify::{Inspection, Lamp, Part, Sorting};
    fn shared<T: Send + Sync>() {}
    shared::<(Inspection<'_>, Lamp, Part, Sorting)>();
}
