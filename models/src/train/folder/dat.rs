//! `train.dat`: how many cars there are, and their size.

use glam::Vec3;

use super::{CarPlan, size};
use crate::reader::Reader;
use crate::text::{is_blank, lenient_number, lines, trim, uncommented};
use crate::{Diagnostic, limits};

const VERSIONS: [&str; 5] = ["BVE1200000", "BVE1210000", "BVE1220000", "BVE2000000", "BVE2060000"];
/// The values of `#CAR` after these say nothing about the exterior.
const USED: usize = 8;

pub(super) fn read(reader: &Reader) -> Result<Vec<CarPlan>, Diagnostic> {
    let clean = |line| uncommented(line, b';').trim_end_matches(|c| c == ',' || is_blank(c));
    let rows = || lines(reader.text()).map(clean);
    for row in reader.check_decoding(rows()) {
        if row.to_ascii_lowercase().contains("#car") {
            reader.lose(row);
        }
    }
    check_header(reader, rows().find(|row| !row.is_empty()).unwrap_or(""))?;

    let (mut motors, mut trailers, mut car) = (1, 0, Vec3::new(2.6, 3.6, 20.0));
    let (mut position, mut blank, mut header) = (None, None, None);
    for row in rows() {
        if let Some(name) = row.strip_prefix('#') {
            position = trim(name).eq_ignore_ascii_case("car").then_some(0);
            header = position.map(|_| row).or(header);
            blank = None;
            continue;
        }
        let Some(place) = position.filter(|&place| place < USED) else { continue };
        position = Some(place + 1);
        if row.is_empty() {
            blank = blank.or(Some(row));
            continue;
        }
        if let Some(blank) = blank.take() {
            reader.warn(blank, "values go by position, so this empty line takes the place of one");
        }
        match place {
            1 => motors = count(reader, row, 1).unwrap_or(motors),
            3 => trailers = count(reader, row, 0).unwrap_or(trailers),
            4 => car.z = size(reader, row, row).unwrap_or(car.z),
            6 => car.x = size(reader, row, row).unwrap_or(car.x),
            7 => car.y = size(reader, row, row).unwrap_or(car.y),
            _ => {}
        }
    }
    if header.is_none() {
        reader.warn("", "there is no #CAR section, so the train has one car");
    }
    let cars = motors.saturating_add(trailers);
    reader.within(header.unwrap_or(""), cars, limits::CARS, "cars")?;
    Ok(vec![CarPlan::new(car); cars])
}

fn check_header(reader: &Reader, header: &str) -> Result<(), Diagnostic> {
    let upper = header.to_ascii_uppercase();
    if upper.starts_with("OPENBVE") || VERSIONS.contains(&upper.as_str()) {
        return Ok(());
    } else if upper.starts_with("BVE") || upper.starts_with('#') {
        reader.warn(header, "the file does not start with a known version, such as OPENBVE");
        return Ok(());
    }
    Err(reader.error(header, "not a train.dat: the first line must be OPENBVE or a BVE version"))
}

fn count(reader: &Reader, row: &str, least: usize) -> Option<usize> {
    let count =
        lenient_number(row).map(f64::round_ties_even).filter(|&count| count >= least as f64);
    if count.is_none() {
        reader.warn(
            row,
            format_args!("`{row}` is not a number of cars from {least} up, and is ignored"),
        );
    }
    count.map(|count| count as usize)
}
