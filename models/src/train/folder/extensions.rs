//! `extensions.cfg`: exteriors, bogies and couplers.

use super::{CarPlan, Placed, find_object, size};
use crate::Role;
use crate::ini::{self, Keys, Section};
use crate::reader::{Mention, Reader};
use crate::text::trim;

const CAR_KEYS: &[&str] =
    &["Object", "Length", "Axles", "Reversed", "VisibleFromInterior", "LoadingSway"];

pub(super) fn read(reader: &Reader, cars: &mut [CarPlan]) {
    let mut described = vec![false; cars.len()];
    for section in ini::sections(reader) {
        let keys = |known| Keys::read(reader, section.lines(), known);
        let count = cars.len();
        let index = |per_car| checked(reader, section.header, section.index, per_car, count);
        match section.name.as_str() {
            "exterior" => exteriors(reader, &section, cars),
            "car" => {
                let Some(index) = index(1) else { continue };
                if std::mem::replace(&mut described[index], true) {
                    reader.warn(
                        section.header,
                        "this car has an earlier section, which this one overrides",
                    );
                }
                car(reader, &keys(CAR_KEYS), &mut cars[index]);
            }
            "coupler" => {
                let Some(index) = index(1) else { continue };
                coupler(reader, &keys(&["Distances", "Object"]), &mut cars[index]);
            }
            "bogie" => {
                let Some(index) = index(2) else { continue };
                let keys = keys(&["Object", "Reversed", "Axles"]);
                place(reader, &keys, &mut cars[index / 2].bogies[index % 2], Role::Model);
            }
            _ => section.unknown(reader, &["Exterior", "Car", "Coupler", "Bogie"]),
        }
    }
    let bare = cars.iter().enumerate().filter(|(_, car)| !car.exterior.named);
    let bare: Vec<_> = bare.map(|(index, _)| index.to_string()).collect();
    if !bare.is_empty() {
        reader.warn(
            "",
            format_args!("cars with no object are drawn as plain boxes: {}", bare.join(", ")),
        );
    }
}

/// An index that the train has, or `None` with a warning.
fn checked(
    reader: &Reader,
    at: &str,
    index: Option<usize>,
    per_car: usize,
    cars: usize,
) -> Option<usize> {
    let last = per_car * cars - 1;
    let index = index.filter(|&index| index <= last);
    if index.is_none() {
        let help = || Some(format!("train.dat fixes the number of cars, at {cars}"));
        reader.advise(
            at,
            format_args!("`{at}` needs a number from 0 to {last}; it is skipped"),
            help,
        );
    }
    index
}

fn exteriors(reader: &Reader, section: &Section, cars: &mut [CarPlan]) {
    for line in section.lines() {
        let Some((key, file)) = line.split_once('=').map(|(key, file)| (trim(key), trim(file)))
        else {
            reader.warn(line, "expected `car number = file`; the line is skipped");
            continue;
        };
        if let Some(index) = checked(reader, key, key.parse().ok(), 1, cars.len()) {
            cars[index].exterior.named = true;
            cars[index].exterior.file =
                find_object(reader, reader.source.folder(), file, file, Role::Exterior);
        }
    }
}

fn object(reader: &Reader, keys: &Keys, role: Role) -> Option<Mention> {
    keys.get("Object")
        .filter(|file| !file.is_empty())
        .and_then(|file| find_object(reader, reader.source.folder(), file, file, role))
}

fn place(reader: &Reader, keys: &Keys, placed: &mut Placed, role: Role) {
    placed.file = object(reader, keys, role).or(placed.file.take());
    placed.named |= keys.get("Object").is_some_and(|file| !file.is_empty());
    placed.reversed = keys.switch(reader, "Reversed");
}

fn car(reader: &Reader, keys: &Keys, car: &mut CarPlan) {
    place(reader, keys, &mut car.exterior, Role::Exterior);
    car.size.z = keys.get("Length").and_then(|text| size(reader, text, text)).unwrap_or(car.size.z);
    match keys.numbers(reader, "Axles").zip(keys.get("Axles")) {
        Some(([rear, front], _)) if rear < front => car.axles = [front as f32, rear as f32],
        Some((_, at)) => {
            reader.warn(at, "the rear axle comes first and must be behind the front one; ignored")
        }
        None => {}
    }
}

fn coupler(reader: &Reader, keys: &Keys, car: &mut CarPlan) {
    car.coupler = object(reader, keys, Role::Model).or(car.coupler.take());
    match keys.numbers(reader, "Distances").zip(keys.get("Distances")) {
        Some(([least, most], _)) if least <= most => car.gap = ((least + most) / 2.0) as f32,
        Some((_, at)) => reader.warn(at, "the least distance comes first; ignored"),
        None => {}
    }
}
