//! Trains, scenery and lights over time, and the draw list that each frame makes of them.

mod canvas;
mod car;
mod consist;
mod environment;
mod lighting;
mod pick;
mod rig;
mod scenery;

use std::collections::HashMap;
use std::sync::Arc;

use glam::Vec3;
use railod_lights::Budget;
use railod_tiers::{DrawDistance, Fleet, FleetBlock, FleetView, Frame, Ladder, Settings, Zoom};

use self::canvas::Canvas;
use self::car::Car;
use self::consist::Consists;
pub use self::consist::TrainId;
pub use self::environment::Environment;
use self::environment::ground_shape;
use self::lighting::Lights;
pub use self::pick::Hit;
use self::rig::Rig;
pub use self::scenery::Role;
use self::scenery::Scenery;
use crate::{Camera, CarKind, DrawList, Options, Placement};

/// Everything that a simulator draws. The player's train, AI trains and remote ones are all alike.
pub struct World {
    /// Sky, fog and draw distance.
    pub environment: Environment,
    /// How many lights of each kind are drawn at once.
    pub budget: Budget,
    /// Tiles across, tiles down and depth slices for lights. `[1, 1, 1]` shades with every light.
    pub clusters: [u32; 3],
    /// Whether each car is tinted by its level.
    pub tint: bool,
    /// Draws every car at this level, or at its last if it has fewer.
    pub forced_level: Option<usize>,
    /// The clock that formulas read, in seconds.
    pub time: f64,
    settings: Option<Settings>,
    consists: Consists,
    /// `cars`, `fleet` and `offsets` share their numbering.
    cars: Vec<Car>,
    fleet: Fleet<Vec<FleetBlock>>,
    offsets: Vec<Vec3>,
    /// By its address, each kind of car and its place in `ladders`.
    kinds: HashMap<usize, (Arc<CarKind>, u32)>,
    ladders: Vec<Ladder>,
    /// Whether any ladder has a second level. If none has, as with level of detail off, no state machine runs.
    has_levels: bool,
    occupied: Option<usize>,
    scenery: Scenery,
    lights: Lights,
    ground: Rig,
    canvas: Canvas,
    changes: Vec<Change>,
}

/// A car that began to change level in the last frame.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Change {
    /// Its train.
    pub train: TrainId,
    /// Its place in that train.
    pub car: usize,
    /// The level that it left.
    pub from: usize,
    /// Its new level.
    pub to: usize,
}

impl World {
    /// An empty world, for trains that were loaded with the same options.
    pub fn new(options: &Options) -> Self {
        let mut canvas = Canvas::new(options.settings());
        Self {
            environment: Environment::default(),
            budget: Budget::default(),
            clusters: [32, 18, 32],
            tint: options.tint,
            forced_level: None,
            time: 0.0,
            settings: options.settings(),
            consists: Consists::default(),
            cars: Vec::new(),
            fleet: Fleet::default(),
            offsets: Vec::new(),
            kinds: HashMap::new(),
            ladders: Vec::new(),
            has_levels: false,
            occupied: None,
            scenery: Scenery::default(),
            lights: Lights::default(),
            ground: canvas.rig(&ground_shape(), false, 0),
            canvas,
            changes: Vec::new(),
        }
    }

    /// Moves on by `dt` real seconds, and says what to draw. Once its buffers have grown, it allocates nothing.
    ///
    /// The first frame shows the settled state: every car at its right level, with no fade.
    pub fn frame(&mut self, camera: &Camera, dt: f32) -> &DrawList {
        let dt = if dt.is_finite() { dt.max(0.0) } else { 0.0 };
        self.time += f64::from(dt);
        // A view with no route has no draw distance for the preset to cap.
        let range = match self.environment.draw_distance {
            Some(route) => DrawDistance::new(self.settings.as_ref(), route, self.environment.fog),
            None => DrawDistance::new(None, f32::INFINITY, self.environment.fog),
        };
        self.canvas.begin(camera, &self.environment, range);
        if let Some(height) =
            self.environment.ground.filter(|_| self.environment.background.is_none())
        {
            self.canvas
                .draw_ground(&self.ground, &Placement::new(camera.position.with_y(height), 0.0));
        }
        self.run_cars(camera, dt);
        self.run_scenery(camera, dt);
        self.run_lights(camera, dt);
        self.canvas.finish()
    }

    /// What the last [`frame`](Self::frame) returned.
    pub fn list(&self) -> &DrawList {
        &self.canvas.list
    }

    /// The level changes that began in the last frame.
    pub fn changes(&self) -> &[Change] {
        &self.changes
    }

    fn run_cars(&mut self, camera: &Camera, dt: f32) {
        self.offsets.clear();
        self.offsets.extend(self.cars.iter().map(|car| camera.relative(car.centre)));
        if self.has_levels {
            let view = FleetView { zoom: Zoom::from_fov(camera.fov), occupied: self.occupied };
            self.fleet.update(&self.ladders, &self.offsets, view, dt);
        }
        self.consists.advance(dt);
        self.changes.clear();
        for number in 0..self.cars.len() {
            let frame = self.car_frame(number, dt);
            let car = &mut self.cars[number];
            self.changes.extend(frame.changed_from.map(|from| Change {
                train: car.train,
                car: car.place,
                from,
                to: frame.level,
            }));
            let consist = &self.consists[car.train];
            let inputs = consist.inputs(self.time, car.place, self.occupied.is_some());
            car.animate(&frame, consist.lamp_changes, inputs, camera.position);
            car.draw(&mut self.canvas, &frame, self.offsets[number], self.tint);
        }
    }

    fn car_frame(&self, number: usize, dt: f32) -> Frame {
        let at = |level| Frame {
            level,
            fading_from: None,
            fade: 1.0,
            changed_from: None,
            first_sight: false,
            animate: true,
            elapsed: dt,
        };
        match self.forced_level {
            Some(level) => at(level.min(self.cars[number].kind.levels.len() - 1)),
            None if self.has_levels => self.fleet.frame(number),
            None => at(0),
        }
    }
}
