//! Textures that are held small, and so are decoded again only when they are needed.

use std::time::{Duration, Instant};

use railod_models::{Loader, MemoryFiles};
use railod_render::{Depot, Options, Placement, Renderer, TrainId, TrainOptions, World};

use crate::fixtures::*;

const SIDE: u32 = 256;
/// With its mip maps.
const TEXTURE_BYTES: u64 = 349_524;
const SIGNS: u8 = 6;

/// A sign that shows the image that a variable picks. Each is striped in another red.
fn files() -> MemoryFiles {
    let states: Vec<_> = (0..SIGNS).map(|sign| format!("{sign}.csv")).collect();
    let text =
        format!("[Object]\nStates = {}\nStateFunction = pluginstate[0]\n", states.join(", "));
    (0..SIGNS).fold(MemoryFiles::new().with("sign.animated", text), |files, sign| {
        let model = panel(0.0, 1.0, &format!("LoadTexture,{sign}.png"));
        files.with(format!("{sign}.csv"), model).with(format!("{sign}.png"), stripes(40 * sign))
    })
}

fn stripes(red: u8) -> Vec<u8> {
    png(SIDE, SIDE, |x, _| [red, 255 * (x / 4 % 2) as u8, 0, 255])
}

fn depot(files: MemoryFiles, side: u32, earlier: Option<&Depot>) -> Depot {
    let loader = Loader::new(files).holding_textures_within(side);
    match earlier {
        Some(earlier) => Depot::reusing(earlier, loader, Options::default()),
        None => Depot::new(loader, Options::default()),
    }
}

struct Sign(World, TrainId);

impl Sign {
    fn new(depot: &mut Depot) -> Self {
        let mut world = void(depot);
        world.environment.sky = STUDIO;
        let stock = depot.train("sign.animated".as_ref(), &TrainOptions::default()).unwrap();
        let middle = f64::from(stock.cars[0].spec.length) / 2.0;
        let train = world.add_train(&stock.cars, Placement::new([0.0, 0.0, middle], 0.0));
        Self(world, train)
    }

    fn picture(&mut self, state: u8, renderer: &mut Renderer) -> Vec<[u8; 3]> {
        self.0.set(self.1, "pluginstate[0]", state.into()).unwrap();
        renderer.picture(self.0.frame(&facing(10.0), FRAME)).unwrap().pixels
    }

    fn assert_looks_as_if_whole(&mut self, files: MemoryFiles, renderer: &mut Renderer) {
        let (mut whole, mut own) =
            (Self::new(&mut depot(files, SIDE, None)), Renderer::headless(&GPU));
        let mut seen = Vec::new();
        for state in 0..SIGNS {
            let expected = whole.picture(state, &mut own);
            assert!(
                !seen.contains(&expected) && self.picture(state, renderer) == expected,
                "{state}"
            );
            seen.push(expected);
        }
    }
}

#[test]
fn a_picture_decodes_only_what_it_shows_and_never_goes_without() {
    let (mut sign, mut renderer) =
        (Sign::new(&mut depot(files(), 8, None)), Renderer::headless(&GPU));
    sign.picture(3, &mut renderer);
    assert_eq!((renderer.uploaded_bytes() / TEXTURE_BYTES, renderer.is_loaded()), (1, false));
    sign.assert_looks_as_if_whole(files(), &mut renderer);
    assert_eq!(
        (renderer.uploaded_bytes() / TEXTURE_BYTES, renderer.is_loaded()),
        (SIGNS.into(), true)
    );
}

#[test]
fn the_rest_arrives_over_later_frames_a_little_at_a_time() {
    let (mut sign, mut renderer) =
        (Sign::new(&mut depot(files(), 8, None)), Renderer::headless(&GPU));
    renderer.upload_cap = 1;
    let target = renderer.target(facing(10.0).size).unwrap().create_view(&Default::default());
    let start = Instant::now();
    renderer.load_for(sign.0.frame(&facing(10.0), FRAME)).unwrap();
    while !renderer.is_loaded() {
        let before = renderer.uploaded_bytes();
        renderer.draw(sign.0.frame(&facing(10.0), FRAME), &target).unwrap();
        GPU.wait().unwrap();
        assert!(renderer.uploaded_bytes() - before < TEXTURE_BYTES);
        assert!(start.elapsed() < Duration::from_secs(300), "some never arrived");
    }
    let all = renderer.uploaded_bytes();
    sign.assert_looks_as_if_whole(files(), &mut renderer);
    assert_eq!(renderer.uploaded_bytes(), all);
}

#[test]
fn a_world_that_is_loaded_again_uploads_only_the_image_that_changed() {
    let (mut earlier, mut renderer) = (depot(files(), 8, None), Renderer::headless(&GPU));
    renderer.load(Sign::new(&mut earlier).0.library()).unwrap();
    let (before, atlas) = (renderer.uploaded_bytes(), renderer.texture_bytes());

    let saved = files().with("2.png", stripes(255));
    let mut sign = Sign::new(&mut depot(saved.clone(), 8, Some(&earlier)));
    renderer.load(sign.0.library()).unwrap();
    assert_eq!(
        ((renderer.uploaded_bytes() - before) / TEXTURE_BYTES, renderer.texture_bytes()),
        (1, atlas)
    );
    sign.assert_looks_as_if_whole(saved, &mut renderer);
}

#[test]
fn what_had_not_arrived_before_a_new_load_still_does() {
    let (mut earlier, mut renderer) = (depot(files(), 8, None), Renderer::headless(&GPU));
    let mut first = Sign::new(&mut earlier);
    (0..SIGNS - 1).for_each(|state| _ = first.picture(state, &mut renderer));
    Sign::new(&mut depot(files(), 8, Some(&earlier)))
        .assert_looks_as_if_whole(files(), &mut renderer);
}
