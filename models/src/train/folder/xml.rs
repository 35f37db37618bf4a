//! `train.xml` and its child files.

use std::cell::RefCell;
use std::path::{Path, PathBuf};

use hashbrown::HashMap;
use roxmltree::Node;

use super::{BOXES, CarPlan, LEFT_OUT, Placed, find_object, size};
use crate::reader::{Mention, Reader};
use crate::xml::{self, children, place, text};
use crate::{Diagnostic, Loader, Role, did_you_mean, ini, limits};

/// The children of `Car` that shape the exterior.
const CAR_ELEMENTS: [&str; 9] = [
    "Length",
    "Width",
    "Height",
    "FrontAxle",
    "RearAxle",
    "Object",
    "Reversed",
    "FrontBogie",
    "RearBogie",
];

/// Leaves `cars` untouched on an error.
pub(super) fn read(loader: &Loader, path: &Path, cars: &mut [CarPlan]) -> Result<(), Diagnostic> {
    let source = xml::decode(loader, path, &loader.settings_bytes(path)?);
    let reader = Reader::new(loader, &source);
    let document = xml::parse(&reader)?;
    let root = document.root_element();
    let train = children(root, "Train").next();
    let train =
        train.ok_or_else(|| reader.error(place(root), "there is no <Train> inside <openBVE>"))?;

    let files = ChildFiles {
        default: cars[0].clone(),
        folder: source.folder(),
        cars: Memo::default(),
        bogies: Memo::default(),
        couplers: Memo::default(),
    };
    let mut count = 0;
    for node in train.children() {
        if xml::is(node, "Car") && count == cars.len() {
            reader.warn(
                place(node),
                format_args!(
                    "train.dat fixes the number of cars, at {count}; the rest are ignored"
                ),
            );
            break;
        } else if xml::is(node, "Car") {
            if let Some(car) =
                files.cars.follow(&reader, node, |reader, node| files.car(reader, node))
            {
                cars[count] = car;
                count += 1;
            }
        } else if xml::is(node, "Coupler") && count == 0 {
            reader.warn(place(node), "a coupler follows its car; this one is ignored");
        } else if xml::is(node, "Coupler") {
            if let Some(coupler) =
                files.couplers.follow(&reader, node, |reader, node| files.coupler(reader, node))
            {
                (cars[count - 1].gap, cars[count - 1].coupler) = coupler;
            }
        } else {
            misspelt(&reader, node, &["Car", "Coupler"]);
        }
    }
    if count < cars.len() {
        reader.warn(
            place(train),
            format_args!(
                "only {count} of the {} cars are described; the rest are plain boxes",
                cars.len()
            ),
        );
    }
    Ok(())
}

struct ChildFiles<'a> {
    default: CarPlan,
    /// Of `train.xml`.
    folder: &'a Path,
    cars: Memo<CarPlan>,
    bogies: Memo<Placed>,
    couplers: Memo<(f32, Option<Mention>)>,
}

/// What each child file gave for each element name, so that it is read once.
struct Memo<T>(RefCell<HashMap<(PathBuf, String), Outcome<T>>>);

type Outcome<T> = Result<T, Diagnostic>;

impl<T> Default for Memo<T> {
    fn default() -> Self {
        Self(RefCell::default())
    }
}

impl<T: Clone> Memo<T> {
    /// Reads the element, or the one of the same name in the file that its text names.
    fn follow(&self, reader: &Reader, node: Node, read: impl Fn(&Reader, Node) -> T) -> Option<T> {
        if node.children().any(|child| child.is_element()) {
            return Some(read(reader, node));
        }
        let name = node.tag_name().name();
        if text(node).is_empty() {
            if xml::is(node, "Car") {
                reader.warn(place(node), "this car is empty, and takes no place in the train");
            }
            return None;
        }
        let file = reader.file(place(node), text(node), Role::Settings, LEFT_OUT)?;
        let load = || {
            let source = xml::decode(
                reader.loader,
                file.path(),
                &reader.loader.settings_bytes(file.path())?,
            );
            let reader = Reader::new(reader.loader, &source);
            let document = xml::parse(&reader)?;
            let root = document.root_element();
            let node = children(root, name).next();
            let node = node.ok_or_else(|| {
                reader.error(place(root), format_args!("there is no <{name}> inside <openBVE>"))
            })?;
            Ok(read(&reader, node))
        };
        let key = (file.path().to_owned(), name.to_ascii_lowercase());
        let outcome = self.0.borrow_mut().entry(key).or_insert_with(load).clone();
        outcome.map_err(|cause| reader.report(|| file.failed(cause, LEFT_OUT))).ok()
    }
}

impl ChildFiles<'_> {
    fn car(&self, reader: &Reader, node: Node) -> CarPlan {
        let mut car = self.default.clone();
        node.children().for_each(|child| misspelt(reader, child, &CAR_ELEMENTS));
        for (axis, name) in ["Width", "Height", "Length"].into_iter().enumerate() {
            let value = children(node, name)
                .next()
                .and_then(|child| size(reader, place(child), text(child)));
            car.size[axis] = value.unwrap_or(car.size[axis]);
        }
        for (end, (axle, bogie)) in
            [("FrontAxle", "FrontBogie"), ("RearAxle", "RearBogie")].into_iter().enumerate()
        {
            car.axles[end] = number(reader, node, axle).unwrap_or(car.axles[end]);
            let read = |reader: &Reader, node: Node| placed(reader, node, Role::Model);
            let bogie = children(node, bogie)
                .next()
                .and_then(|bogie| self.bogies.follow(reader, bogie, read));
            car.bogies[end] = bogie.unwrap_or_default();
        }
        car.exterior = placed(reader, node, Role::Exterior);
        if !car.exterior.named {
            reader.warn(place(node), format_args!("there is no <Object>; {BOXES}"));
        }
        car
    }

    fn coupler(&self, reader: &Reader, node: Node) -> (f32, Option<Mention>) {
        node.children()
            .for_each(|child| misspelt(reader, child, &["Minimum", "Maximum", "Object"]));
        let least = number(reader, node, "Minimum").unwrap_or(0.0);
        let most = number(reader, node, "Maximum").unwrap_or(0.0).max(least);
        ((least + most) / 2.0, object(reader, self.folder, node, Role::Model))
    }
}

fn number(reader: &Reader, parent: Node, name: &str) -> Option<f32> {
    let node = children(parent, name).next()?;
    let number = crate::text::lenient_number(text(node)).map(|number| number as f32);
    let number = number.filter(|number| number.abs() <= limits::COORDINATE);
    if number.is_none() {
        reader
            .warn(place(node), format_args!("`{}` is not a distance, and is ignored", text(node)));
    }
    number
}

fn object(reader: &Reader, folder: &Path, parent: Node, role: Role) -> Option<Mention> {
    let node = children(parent, "Object").next().filter(|&node| !text(node).is_empty())?;
    find_object(reader, folder, place(node), text(node), role)
}

fn placed(reader: &Reader, node: Node, role: Role) -> Placed {
    let reversed = children(node, "Reversed").next();
    Placed {
        file: object(reader, reader.source.folder(), node, role),
        named: children(node, "Object").any(|object| !text(object).is_empty()),
        reversed: reversed.is_some_and(|child| ini::switch(reader, place(child), text(child))),
    }
}

/// Many elements are about other things than the exterior, so only a near miss is reported.
fn misspelt(reader: &Reader, node: Node, known: &[&str]) {
    let name = node.tag_name().name();
    let is_close =
        |known: &&str| strsim::osa_distance(&name.to_lowercase(), &known.to_lowercase()) == 1;
    if name.len() < 16 && known.iter().any(is_close) {
        let help = || did_you_mean(name, known.iter().copied());
        reader.advise(place(node), format_args!("unknown element <{name}>; it is skipped"), help);
    }
}
