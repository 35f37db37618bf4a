//! Trains, scenery and lights over time. Each file here is one side of [`World`].

mod held;
mod lights;
mod objects;
mod openbve;
mod pick;
mod route;
mod trains;
mod views;

use std::sync::Arc;

use railod_lights::Budget;
use railod_mesh::Camera;
use railod_models::Elapsed;
use railod_tiers::{FleetView, Zoom};
use slotmap::{SecondaryMap, SlotMap};

use self::held::Held;
pub use self::pick::{Hit, RouteHit};
use crate::environment::{Environment, ground_shape};
use crate::ids::{AssetId, ShapeId, ViewId};
use crate::library::Library;
use crate::list::DrawList;
use crate::options::Options;
use crate::state::{Assets, Lights, Line, Scenery, Yard};
use crate::view::{Change, Drawing, Levels, Memory, ViewOptions};

/// Everything that a simulator draws. The player's train, AI trains and remote ones are all alike.
///
/// With one camera, call [`frame`](Self::frame). With several, [`look`](Self::look) with each,
/// [`update`](Self::update) once, and [`draw`](Self::draw) each.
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
    options: Options,
    /// All the frames so far. Unlike `time`, it only runs forward.
    now: Elapsed,
    updates: u64,
    assets: Assets,
    held: SlotMap<AssetId, Held>,
    ground: ShapeId,
    yard: Yard,
    scenery: Scenery,
    line: Option<Line>,
    lights: Lights,
    views: SlotMap<ViewId, Memory>,
    drawings: SecondaryMap<ViewId, Drawing>,
    main: ViewId,
    /// For each car, how far its nearest view is, and whether that would animate it now.
    nearest: Vec<(f32, bool)>,
}

impl World {
    /// An empty world. It takes trains that were loaded with any options.
    pub fn new(options: &Options) -> Self {
        let mut assets = Assets::default();
        let mut world = Self {
            environment: Environment::default(),
            budget: Budget::default(),
            clusters: [32, 18, 32],
            tint: options.tint,
            forced_level: None,
            time: 0.0,
            options: options.clone(),
            now: Elapsed::default(),
            updates: 0,
            ground: assets.use_shape(&ground_shape()),
            assets,
            held: SlotMap::default(),
            yard: Yard::default(),
            scenery: Scenery::default(),
            line: None,
            lights: Lights::default(),
            views: SlotMap::default(),
            drawings: SecondaryMap::default(),
            main: ViewId::default(),
            nearest: Vec::new(),
        };
        Arc::make_mut(&mut world.assets.library).settings = options.settings();
        world.main = world.open_view(ViewOptions::default());
        world
    }

    /// The options that it draws with.
    pub fn options(&self) -> &Options {
        &self.options
    }

    /// Changes the quality while running. Every id stays good and every animation carries on; each
    /// car appears at its new level with no fade.
    ///
    /// No model is read again. A train that has only ever been drawn with level of detail off is
    /// sorted now, and its `lod.cfg` is read.
    pub fn set_options(&mut self, options: &Options) {
        let is_same = self.options.detail() == options.detail();
        (self.options, self.tint) = (options.clone(), options.tint);
        if !is_same {
            Arc::make_mut(&mut self.assets.library).settings = options.settings();
            self.rehold();
            self.rekind_cars();
        }
    }

    /// The shapes and textures in use. Upload them at loading time, and no frame has to.
    pub fn library(&self) -> &Arc<Library> {
        &self.assets.library
    }

    /// Moves on by `dt` real seconds, and says what the main view draws from `camera`. Once its
    /// buffers have grown, it allocates only as a route's cells come and go.
    ///
    /// The first frame shows the settled state: every car at its right level, with no fade.
    pub fn frame(&mut self, camera: &Camera, dt: f32) -> &DrawList {
        self.views[self.main].next_camera = Some(*camera);
        self.update(dt);
        self.build_list(self.main, camera);
        self.list()
    }

    /// What the main view last drew.
    pub fn list(&self) -> &DrawList {
        &self.drawings[self.main].batcher.list
    }

    /// The level changes that began in the main view in the last update.
    pub fn changes(&self) -> &[Change] {
        &self.views[self.main].changes
    }

    /// Moves on by `dt` real seconds, and chooses each car's level in every view that has a camera.
    /// A car animates at the rate of its nearest view.
    pub fn update(&mut self, dt: f32) {
        let step = Elapsed::frame(dt.into());
        self.yard.advance(step.seconds, self.time, self.now);
        self.time += step.seconds;
        (self.now, self.updates) = (self.now + step, self.updates + 1);

        let (yard, runs_levels) = (&mut self.yard, self.forced_level.is_none());
        for (id, view) in &mut self.views {
            view.camera = view.next_camera;
            view.changes.clear();
            view.offsets.clear();
            let keeps_levels = self.drawings[id].options.levels_of.is_none();
            let Some(camera) = view.camera.filter(|_| keeps_levels && yard.kinds.has_levels())
            else {
                continue;
            };
            view.offsets.extend(yard.centres.iter().map(|&centre| camera.relative(centre)));
            let sight = FleetView { zoom: Zoom::from_fov(camera.fov()), occupied: yard.occupied };
            view.fleet.update(&yard.kinds.ladders, &view.offsets, sight, step.seconds as f32);
        }
        if runs_levels && self.views.values().any(|view| !view.offsets.is_empty()) {
            self.note_ticks_and_changes();
        } else {
            self.yard.ticks.fill(self.now.frames);
        }
        self.update_route();
        if let Some(camera) = self.views.values().find_map(|view| view.camera) {
            self.yard.camera = camera.position;
            self.yard.settle_new_cars(self.time, self.now);
        }
    }

    fn note_ticks_and_changes(&mut self) {
        let Self { views, yard, nearest, .. } = self;
        let is_choosing = |view: &Memory| !view.offsets.is_empty();
        let is_alone = views.values().filter(|view| is_choosing(view)).count() == 1;
        nearest.clear();
        nearest.resize(if is_alone { 0 } else { yard.cars.len() }, (f32::INFINITY, false));
        let now = self.now.frames;
        for view in views.values_mut().filter(|view| is_choosing(view)) {
            let zoom = view.camera.map_or(1.0, |camera| Zoom::from_fov(camera.fov()).factor());
            for (number, (frame, tick)) in view.fleet.frames().zip(&mut yard.ticks).enumerate() {
                if let Some(nearest) = nearest.get_mut(number) {
                    let distance = view.offsets[number].length_squared() * zoom * zoom;
                    if distance <= nearest.0 {
                        *nearest = (distance, frame.animate);
                    }
                } else if frame.animate {
                    *tick = now;
                }
                if let Some(from) = frame.changed_from {
                    let (train, car) = (yard.cars[number].train, yard.cars[number].place);
                    view.changes.push(Change { train, car, from, to: frame.level });
                }
            }
        }
        for (tick, _) in yard.ticks.iter_mut().zip(&*nearest).filter(|(_, nearest)| nearest.1) {
            *tick = now;
        }
    }

    /// Where a view that keeps its own levels finds them.
    fn levels<'a>(forced: Option<usize>, yard: &Yard, view: &'a Memory) -> Levels<'a> {
        match forced {
            None if yard.kinds.has_levels() => Levels::Chosen(&view.fleet),
            forced => Levels::Forced(forced.unwrap_or(0)),
        }
    }
}
