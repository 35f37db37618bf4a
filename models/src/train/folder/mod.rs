//! Train folders: `train.dat` gives the cars, and `train.xml` or `extensions.cfg` their exteriors.

mod dat;
mod extensions;
mod extras;
mod xml;

use std::path::Path;
use std::sync::Arc;

use glam::Vec3;
use hashbrown::HashMap;

use crate::files::normalize;
use crate::reader::{Mention, Reader};
use crate::{
    Bogie, Car, Coupler, Diagnostic, Loader, Material, Mesh, Model, Role, Severity, Train, limits,
};

const BOXES: &str = "the car is drawn as plain boxes";
const LEFT_OUT: &str = "it is left out";

/// What a train's files say, before any model is loaded.
pub(crate) struct Plan {
    cars: Vec<CarPlan>,
}

#[derive(Clone)]
struct CarPlan {
    exterior: Placed,
    /// Width, height and length.
    size: Vec3,
    axles: [f32; 2],
    bogies: [Placed; 2],
    gap: f32,
    coupler: Option<Mention>,
}

#[derive(Clone, Default)]
struct Placed {
    file: Option<Mention>,
    /// Whether a file was named, found or not.
    named: bool,
    reversed: bool,
}

impl Loader {
    /// Loads a train folder, or a model file as a train of one car.
    ///
    /// The path of a folder's `train.dat`, `train.xml` or `extensions.cfg` stands for the folder.
    pub fn train(&self, path: &Path) -> Result<Train, Diagnostic> {
        let mut folder = normalize(path);
        let is_named =
            |name: &&str| folder.file_name().is_some_and(|file| file.eq_ignore_ascii_case(name));
        if ["train.dat", "train.xml", "extensions.cfg"].iter().any(is_named) {
            folder.pop();
        } else if !self.is_folder(&folder) {
            return self.model(path).map(Train::of_model);
        }
        let plan = self.trains.get_or_make(&folder, || plan(self, &folder).map(Arc::new))?;
        self.preload(plan.cars.iter().flat_map(CarPlan::files).map(Mention::path));
        let mut boxes = HashMap::new();
        let cars = plan.cars.iter().map(|car| car.load(self, &folder, &mut boxes)).collect();
        Ok(Train { folder, cars, lone: false })
    }
}

fn plan(loader: &Loader, folder: &Path) -> Result<Plan, Diagnostic> {
    let dat = loader.resolve(folder, "train.dat").ok_or_else(|| {
        let shown = if folder.as_os_str().is_empty() { Path::new(".") } else { folder };
        Diagnostic::error(shown, "not a train: there is no train.dat here")
            .with_help("name the folder that holds train.dat, or a model file".to_owned())
    })?;
    let mut cars = dat::read(&Reader::new(loader, &loader.settings(&dat)?))?;
    let demote = |error: Diagnostic, outcome: &str| {
        let message = format!("{}; {outcome}", error.message);
        loader.report(Diagnostic { severity: Severity::Warning, message, ..error });
    };
    if let Some(path) = loader.resolve(folder, "train.xml") {
        match xml::read(loader, &path, &mut cars) {
            Ok(()) => return Ok(Plan { cars }),
            Err(error) => demote(error, "extensions.cfg is used instead"),
        }
    }
    match loader.resolve(folder, "extensions.cfg").map(|path| loader.settings(&path)) {
        Some(Ok(source)) => extensions::read(&Reader::new(loader, &source), &mut cars),
        Some(Err(error)) => demote(error, "the cars are drawn as plain boxes"),
        None => loader.report(Diagnostic::note(
            dat,
            "no file gives the cars an exterior, so they are plain boxes",
        )),
    }
    Ok(Plan { cars })
}

fn find_object(
    reader: &Reader,
    folder: &Path,
    at: &str,
    name: &str,
    role: Role,
) -> Option<Mention> {
    reader.file_from(folder, at, name, role, if role == Role::Exterior { BOXES } else { LEFT_OUT })
}

/// A length above 0, or `None` with a warning.
fn size(reader: &Reader, at: &str, text: &str) -> Option<f32> {
    let value = crate::text::lenient_number(text).map(|value| value as f32);
    let value = value.filter(|&value| value > 0.0 && value <= limits::COORDINATE);
    if value.is_none() {
        reader.warn(at, format_args!("`{text}` is not a length above 0, and is ignored"));
    } else if let (Some(value), true) = (value, text.contains(',')) {
        reader.warn(
            at,
            format_args!("`{text}` is read as {value}; decimals are written with a point"),
        );
    }
    value
}

impl CarPlan {
    fn new(size: Vec3) -> Self {
        Self {
            exterior: Placed::default(),
            size,
            axles: super::default_axles(size.z),
            bogies: Default::default(),
            gap: super::DEFAULT_GAP,
            coupler: None,
        }
    }

    fn files(&self) -> impl Iterator<Item = &Mention> {
        [&self.exterior.file, &self.bogies[0].file, &self.bogies[1].file, &self.coupler]
            .into_iter()
            .flatten()
    }

    fn load(
        &self,
        loader: &Loader,
        folder: &Path,
        boxes: &mut HashMap<[u32; 3], Arc<Model>>,
    ) -> Car {
        let model = |file: &Option<Mention>, fallback| {
            let file = file.as_ref()?;
            loader.model(file.path()).map_err(|cause| file.left_out(loader, cause, fallback)).ok()
        };
        let exterior = model(&self.exterior.file, BOXES);
        Car {
            reversed: self.exterior.reversed && exterior.is_some(),
            exterior: exterior.unwrap_or_else(|| {
                let make = || {
                    Arc::new(Model::from_mesh(folder.join("(no exterior)"), plain_boxes(self.size)))
                };
                Arc::clone(boxes.entry(self.size.to_array().map(f32::to_bits)).or_insert_with(make))
            }),
            length: self.size.z,
            width: self.size.x,
            height: self.size.y,
            axles: self.axles,
            bogies: self.bogies.each_ref().map(|bogie| {
                model(&bogie.file, LEFT_OUT).map(|model| Bogie { model, reversed: bogie.reversed })
            }),
            coupler: Coupler { gap: self.gap, model: model(&self.coupler, LEFT_OUT) },
        }
    }
}

/// The underframe and body of a car with no exterior.
fn plain_boxes(size: Vec3) -> Mesh {
    let mut mesh = Mesh::default();
    for (centre_y, half, grey) in
        [(0.15, Vec3::new(0.4, 0.15, 0.45), 64), (0.65, Vec3::new(0.5, 0.35, 0.5), 192)]
    {
        let [min, max] = [-half, half].map(|corner| (corner + Vec3::Y * centre_y) * size);
        mesh.add_box(Material::from_srgb([grey, grey, grey, 255]), min, max);
    }
    mesh
}
