//! The commands that make an atmosphere.

use std::path::PathBuf;
use std::sync::Arc;

use hashbrown::HashMap;

use super::{Atmosphere, Background, CLEAR, Light, RouteFog, Timed};
use crate::reader::Mention;
use crate::route::command::{LightPart, SkyCommand};
use crate::route::folders::Folders;
use crate::route::has_extension;
use crate::route::settings::Settings;
use crate::route::text::Arguments;
use crate::route::xml::{self, Backdrop, DEFAULT_REPEATS, NO_BACKGROUND, NO_LIGHT};
use crate::{Diagnostic, Loader, Role, limits};

/// What the commands for one background's index have said.
struct Slot {
    file: Option<Mention>,
    repeats: f32,
    keeps_aspect: bool,
}

pub(crate) struct Sky<'a> {
    loader: &'a Loader,
    folders: &'a Folders,
    slots: HashMap<i32, Slot>,
    first_slot: Option<i32>,
    backdrop_files: HashMap<PathBuf, Vec<Backdrop>>,
    light_files: HashMap<PathBuf, Option<Timed<Light>>>,
    light_sets: HashMap<i32, Timed<Light>>,
    /// As the plain commands have left it.
    light: Light,
    /// The route's own lighting file, which silences the plain commands.
    dynamic: Option<Timed<Light>>,
    commands: usize,
    skies: Vec<(f64, i32)>,
    lights: Vec<(f64, Timed<Light>)>,
    fogs: Vec<(f64, RouteFog)>,
    brightness: Vec<(f64, f32)>,
}

impl<'a> Sky<'a> {
    pub(crate) fn new(loader: &'a Loader, folders: &'a Folders) -> Self {
        Self {
            loader,
            folders,
            slots: HashMap::new(),
            first_slot: None,
            backdrop_files: HashMap::new(),
            light_files: HashMap::new(),
            light_sets: HashMap::new(),
            light: Light::default(),
            dynamic: None,
            commands: 0,
            skies: Vec::new(),
            lights: vec![(0.0, Arc::new([(0.0, Light::default())]))],
            fogs: Vec::new(),
            brightness: Vec::new(),
        }
    }

    pub(crate) fn define(
        &mut self,
        command: SkyCommand,
        index: i32,
        arguments: &Arguments,
    ) -> Result<(), Diagnostic> {
        self.commands += 1;
        arguments.within(self.commands, limits::DEFINITIONS, "definitions")?;
        match command {
            SkyCommand::Background => {
                let is_xml = has_extension(arguments.text(0).as_ref(), "xml");
                let role = if is_xml { Role::Settings } else { Role::Texture };
                let file = arguments.file(0, &self.folders.objects, role, NO_BACKGROUND);
                if let Some(file) = file.as_ref().filter(|_| is_xml) {
                    let read = || xml::backdrops(self.loader, file);
                    self.backdrop_files.entry(file.path().into()).or_insert_with(read);
                }
                let slot = self.slot(index);
                slot.file = file.or(slot.file.take());
            }
            SkyCommand::Repeats => match arguments.integer(0) {
                0 => arguments.skip("a background cannot repeat 0 times"),
                repeats => self.slot(index).repeats = repeats as f32,
            },
            SkyCommand::Aspect => self.slot(index).keeps_aspect = arguments.integer(0) == 1,
            SkyCommand::Light(part) => self.change_light(0.0, part, arguments),
            SkyCommand::LightFile => {
                self.dynamic = self.light_file(arguments).or(self.dynamic.take());
                self.lights.extend(self.dynamic.clone().map(|lights| (0.0, lights)));
            }
            SkyCommand::LightSet => {
                let lights = self.light_file(arguments);
                self.light_sets.extend(lights.map(|lights| (index, lights)));
            }
        }
        Ok(())
    }

    fn slot(&mut self, index: i32) -> &mut Slot {
        self.first_slot.get_or_insert(index);
        let empty = Slot { file: None, repeats: DEFAULT_REPEATS, keeps_aspect: false };
        self.slots.entry(index).or_insert(empty)
    }

    fn light_file(&mut self, arguments: &Arguments) -> Option<Timed<Light>> {
        let Folders { route, root, .. } = self.folders;
        let holds_it = |folder: &&PathBuf| self.loader.resolve(folder, arguments.text(0)).is_some();
        let folder = [route, root].into_iter().find(holds_it).unwrap_or(route);
        let file = arguments.file(0, folder, Role::Settings, NO_LIGHT)?;
        let read = || xml::lights(self.loader, &file).map(Arc::from);
        self.light_files.entry(file.path().into()).or_insert_with(read).clone()
    }

    pub(crate) fn change_light(&mut self, from: f64, part: LightPart, arguments: &Arguments) {
        if self.dynamic.is_some() {
            return;
        }
        match part {
            LightPart::Ambient => self.light.ambient = arguments.color(0, 255),
            LightPart::Directional => self.light.directional = arguments.color(0, 255),
            LightPart::Direction => {
                let angle = |at| arguments.given_number(at).unwrap_or(Light::DEFAULT_ANGLES[at]);
                self.light.toward = Light::toward([angle(0), angle(1)]);
            }
        }
        change(&mut self.lights, from, Arc::new([(0.0, self.light)]));
    }

    pub(crate) fn change_light_set(&mut self, from: f64, arguments: &Arguments) {
        let index = arguments.integer(0);
        match self.light_sets.get(&index) {
            Some(lights) => change(&mut self.lights, from, Arc::clone(lights)),
            None => arguments.skip(format_args!("`DynamicLight({index})` is not defined")),
        }
    }

    pub(crate) fn change_background(&mut self, from: f64, arguments: &Arguments) {
        let index = arguments.integer(0);
        match self.slots.get(&index).and_then(|slot| slot.file.as_ref()) {
            Some(_) => change(&mut self.skies, from, index),
            None => arguments.skip(format_args!("`Background({index})` is not defined")),
        }
    }

    pub(crate) fn change_fog(&mut self, from: f64, arguments: &Arguments) {
        let [start, end] = [0, 1].map(|index| arguments.number(index) as f32);
        let color = arguments.color(2, CLEAR.color[0]);
        let fog =
            if start < end { RouteFog { start, end, color } } else { RouteFog { color, ..CLEAR } };
        change(&mut self.fogs, from, fog);
    }

    pub(crate) fn change_brightness(&mut self, at: f64, arguments: &Arguments) {
        let share = arguments.given_number(0).map_or(1.0, |value| (value / 255.0).clamp(0.0, 1.0));
        self.brightness.push((at, share as f32));
    }

    /// Loads the backgrounds that show.
    pub(crate) fn finish(self, settings: &Settings, start: f64, start_time: f64) -> Atmosphere {
        let first = if self.slots.contains_key(&0) { Some(0) } else { self.first_slot };
        let is_replaced = self.skies.first().is_some_and(|&(from, _)| from <= start);
        let first = first.filter(|_| !is_replaced).map(|index| (0.0, index));
        let (mut backgrounds, mut loaded) = (Vec::new(), HashMap::new());
        let skies = first.iter().chain(&self.skies).map(|&(from, index)| {
            let slot = &self.slots[&index];
            let key = slot.file.as_ref().map(Mention::path).filter(|it| has_extension(it, "xml"));
            let timed: &Timed<usize> = loaded.entry(key.ok_or(index)).or_insert_with(|| {
                let shown = self.load(slot).into_iter().map(|(time, background)| {
                    backgrounds.push(background);
                    (time, backgrounds.len() - 1)
                });
                shown.collect()
            });
            (from, Arc::clone(timed))
        });
        let skies = skies.collect();
        let fogs = fog_points(&self.fogs, settings);
        drop(loaded);
        let Self { lights, brightness, .. } = self;
        Atmosphere { start, start_time, backgrounds, skies, lights, fogs, brightness }
    }

    fn load(&self, &Slot { ref file, repeats, keeps_aspect }: &Slot) -> Vec<(f64, Background)> {
        let Some(file) = file else { return Vec::new() };
        let plain = [Backdrop { time: 0.0, file: file.clone(), repeats, is_object: false }];
        let listed = self.backdrop_files.get(file.path());
        let keeps_aspect = keeps_aspect && listed.is_none();
        let load = |&Backdrop { time, ref file, repeats, is_object }: &Backdrop| {
            let image = |texture| Background::Image { texture, repeats, keeps_aspect };
            let loaded = match is_object {
                true => self.loader.model(file.path()).map(|model| Background::Object { model }),
                false => self.loader.texture(file.path()).map(image),
            };
            let loaded =
                loaded.map_err(|cause| self.loader.report(file.failed(cause, NO_BACKGROUND)));
            Some((time, loaded.ok()?))
        };
        listed.map_or(&plain[..], Vec::as_slice).iter().filter_map(load).collect()
    }
}

/// The last change in a block is the one that counts.
fn change<T>(steps: &mut Vec<(f64, T)>, from: f64, value: T) {
    steps.pop_if(|(earlier, _)| *earlier == from);
    steps.push((from, value));
}

/// The positions between which fog changes linearly.
fn fog_points(commands: &[(f64, RouteFog)], settings: &Settings) -> Vec<(f64, RouteFog)> {
    let (mut points, mut earlier) = (vec![(-settings.block_length, CLEAR)], CLEAR);
    for &(at, fog) in commands {
        if settings.fog_is_gradual || at == 0.0 {
            points.push((at, fog));
        } else {
            points.extend([(at, earlier), (at + settings.block_length, fog)]);
        }
        earlier = fog;
    }
    points
}
