//! The far model, on cars that the tests write.

use std::sync::Arc;

use glam::Vec3;
use railod_bake::Gauge;
use railod_mesh::{Alpha, Blend, Camera, Lens, Mesh, TimeOfDay};
use railod_models::openbve::draws;
use railod_world::{CarKind, Sky, TrainOptions};

use crate::train::{Fixture, cube, load};

/// Bytes by which two colours may differ and still look alike.
const ALIKE: f32 = 12.0;

struct Car {
    kind: Arc<CarKind>,
    full: Mesh,
    far: Mesh,
}

impl Car {
    fn new(b3d: &str) -> Self {
        let fixture = Fixture::new();
        let sheet = |name: &str, texel: fn(u32, u32) -> [u8; 4]| {
            fixture.write(&format!("van/{name}"), "");
            let image = image::RgbaImage::from_fn(32, 32, |x, y| image::Rgba(texel(x, y)));
            image.save(fixture.path(&format!("van/{name}"))).unwrap();
        };
        sheet("day.png", |_, _| [30, 40, 90, 255]);
        sheet("night.png", |_, _| [250, 230, 160, 255]);
        sheet("shadow.png", |x, _| [0, 0, 0, (x.min(31 - x) * 14) as u8]);
        fixture.write("van/van.b3d", b3d);
        let (stock, _) = load(&fixture.path("van/van.b3d"), TrainOptions::default());
        let kind = Arc::clone(&stock.cars[0].kind);
        let gauge = Gauge::new(&kind);
        let (full, far) = (gauge.replaced(), gauge.far_model());
        Self { kind, full, far }
    }

    /// The mean colour and coverage of a square, 0.3 m a side, in the car and in its far model.
    fn looks(&self, sky: Sky, at: [f32; 3], from: Vec3) -> [(Vec3, f32); 2] {
        let camera = Camera::new(at, -from, Lens::Orthographic(40.0), [12, 12]);
        [&self.full, &self.far].map(|mesh| {
            let frame = sky.render(mesh, &camera).shrunk(12);
            (frame.values[0] * 255.0, frame.coverage[0])
        })
    }

    /// The far model's colour there, which must be like the car's.
    fn matching(&self, sky: Sky, at: [f32; 3], from: Vec3) -> Vec3 {
        let [(full, _), (far, _)] = self.looks(sky, at, from);
        assert!(full.abs_diff_eq(far, ALIKE), "at {at:?}: {full} became {far}");
        far
    }
}

/// Wheels, a lower body, a roof and two ends, with a gap for windows from 2 to 3 m.
fn coach(paint: &str) -> String {
    let wheel = |(x, z): (f32, f32)| {
        format!(
            "[MeshBuilder]\nCylinder 24, 0.45, 0.45, 0.12\nRotate 0, 0, 1, 90\n\
             Translate {x}, 0.45, {z}\nColor 50, 40, 30\n"
        )
    };
    let wheels = [(-0.75, -4.0), (0.75, -4.0), (-0.75, 4.0), (0.75, 4.0)].map(wheel);
    let body = [
        cube([1.4, 0.5, 6.0], [0.0, 1.5, 0.0], paint),
        cube([1.4, 0.3, 6.0], [0.0, 3.3, 0.0], paint),
        cube([1.4, 0.5, 0.2], [0.0, 2.5, -5.8], paint),
        cube([1.4, 0.5, 0.2], [0.0, 2.5, 5.8], paint),
    ];
    wheels.concat() + &body.concat()
}

/// A quad with a whole texture on it.
fn sheet(corners: [[f32; 3]; 4], rest: &str) -> String {
    let vertices = corners.map(|[x, y, z]| format!("Vertex {x}, {y}, {z}\n")).concat();
    format!(
        "[MeshBuilder]\n{vertices}Face2 0, 1, 2, 3\n{rest}\nCoordinates 0, 0, 0\n\
         Coordinates 1, 0, 1\nCoordinates 2, 1, 1\nCoordinates 3, 1, 0\n"
    )
}

fn pane(x: f32, rest: &str) -> String {
    sheet([[x, 2.0, -5.6], [x, 2.0, 5.6], [x, 3.0, 5.6], [x, 3.0, -5.6]], rest)
}

const ORANGE: &str = "Color 230, 120, 0";

#[test]
fn windows_show_the_seats_and_the_sky_without_blending() {
    let seat = cube([0.5, 0.3, 0.5], [0.0, 2.3, 2.0], "Color 0, 60, 200");
    let car = Car::new(&(coach(ORANGE) + &seat));
    assert!(car.matching(Sky::DAY, [0.0, 2.3, 2.0], Vec3::X).z > 120.0);
    // The seat moves against the wall as the eye does.
    assert!(car.matching(Sky::DAY, [0.5, 2.3, 2.0], Vec3::new(1.0, 0.0, 1.5)).z > 120.0);
    assert_eq!(car.looks(Sky::DAY, [0.0, 2.5, -2.0], Vec3::X)[1].1, 0.0);
    assert!(car.far.surfaces.iter().all(|surface| surface.material.blend() <= Blend::CutOut));
    let error = Gauge::new(&car.kind).model_error(&car.far, 200.0);
    assert!(error < 0.05, "{error}");
}

#[test]
fn tinted_glass_hides_as_much_as_it_did() {
    let car = Car::new(&(coach(ORANGE) + &pane(1.4, "Color 20, 30, 30, 128")));
    let cover = |step| car.looks(Sky::DAY, [0.0, 2.5, step as f32 / 2.0], Vec3::X)[1].1;
    let mean = (-8..8).map(cover).sum::<f32>() / 16.0;
    assert!((0.4..0.6).contains(&mean), "{mean}");
    assert!(car.far.surfaces.iter().all(|surface| surface.material.blend() <= Blend::CutOut));
}

#[test]
fn each_level_of_emission_survives_in_few_draws() {
    let lit = |z, emission| {
        let paint =
            format!("Color 250, 250, 200\nEmissiveColor {emission}, {emission}, {emission}");
        cube([1.0, 0.5, 1.0], [0.0, 2.5, z], &paint)
    };
    let body = coach(&format!("{ORANGE}\nEmissiveColor 90, 90, 90"));
    let car = Car::new(&[body, lit(-2.0, 255), lit(2.0, 170)].concat());
    let places = [[0.75, 0.45, 4.0], [1.4, 1.5, 0.0], [1.0, 2.5, 2.0], [1.0, 2.5, -2.0]];
    let greens = places.map(|at| {
        car.matching(Sky::DAY, at, Vec3::X);
        car.matching(Sky::NIGHT, at, Vec3::X).y
    });
    assert!(greens.windows(2).all(|pair| pair[0] + 50.0 < pair[1]), "{greens:?}");
    assert!(draws(&car.far, TimeOfDay::Day) <= 6);
}

#[test]
fn a_night_texture_shows_by_night_alone() {
    let windows = pane(1.4, "Load day.png, night.png");
    let car = Car::new(&(coach(ORANGE) + &windows));
    let [day, night] =
        [Sky::DAY, Sky::NIGHT].map(|sky| car.matching(sky, [1.4, 2.5, 0.0], Vec3::X));
    assert!(day.x < 50.0 && night.x > 220.0, "{day} {night}");
}

#[test]
fn a_ground_shadow_stays_soft() {
    let ground = [[-2.0, 0.02, -7.0], [-2.0, 0.02, 7.0], [2.0, 0.02, 7.0], [2.0, 0.02, -7.0]];
    let car = Car::new(&(coach(ORANGE) + &sheet(ground, "Load shadow.png")));
    let covers =
        [1.7, 1.0, 0.3].map(|x| car.looks(Sky::DAY, [x, 0.0, 6.5], Vec3::Y).map(|it| it.1));
    assert!(covers.iter().all(|[full, far]| (full - far).abs() < 0.06), "{covers:?}");
    assert!(covers[0][1] + 0.4 < covers[2][1], "{covers:?}");
    let textures = car.far.surfaces.iter().flat_map(|surface| surface.material.textures());
    assert_eq!(textures.filter(|texture| texture.alpha == Alpha::Partial).count(), 1);
}

#[test]
fn a_tank_wagon_keeps_its_deck_and_a_pantograph_its_base() {
    let tank = |z: i32| {
        format!(
            "[MeshBuilder]\nCylinder 48, 1.2, 1.2, 2\nRotate 1, 0, 0, 90\nTranslate 0, 2.4, {z}\n"
        )
    };
    let deck = cube([1.3, 0.1, 7.0], [0.0, 1.05, 0.0], "Color 40, 40, 40");
    let base = cube([0.5, 0.15, 0.6], [0.0, 3.75, 0.0], "Color 200, 0, 0");
    let arm = cube([0.04, 0.6, 0.04], [0.0, 4.5, 0.0], "Color 200, 0, 0");
    let car = Car::new(&[[-4, -2, 0, 2, 4].map(tank).concat(), deck, base, arm].concat());
    assert!(car.full.triangles.len() > 900 && car.far.triangles.len() <= 540);
    let along_deck = [5.0, 5.6, 6.2, 6.8].map(|z| ([0.0, 1.15, z], Vec3::Y));
    let up_the_arm = [3.75, 4.0, 4.5, 4.9].map(|y| ([0.0, y, 0.0], Vec3::X));
    for (at, from) in along_deck.into_iter().chain(up_the_arm) {
        let [(_, full), (_, far)] = car.looks(Sky::DAY, at, from);
        assert!(full > 0.2 && (full - far).abs() < 0.1, "at {at:?}: {full} became {far}");
    }
    let textures = car.far.surfaces.iter().flat_map(|surface| surface.material.textures());
    assert!(textures.map(|texture| 4 * texture.pixels.len()).sum::<usize>() < 1_200_000);
}

#[test]
fn any_number_of_threads_gives_the_same_model() {
    let car = Car::new(&(coach(ORANGE) + &pane(1.4, "Color 20, 30, 30, 128")));
    for threads in [1, 5] {
        let pool = rayon::ThreadPoolBuilder::new().num_threads(threads).build().unwrap();
        assert!(pool.install(|| Gauge::new(&car.kind).far_model()) == car.far, "{threads}");
    }
}
