//! A game with its own meshes and renderer takes level of detail from the small crates alone.
//!
//! Its meshes are indexed and right-handed, it has two cameras, and it streams its scenery. All that
//! it writes for railod lies between the two `GLUE` marks.
//!
//! `cargo run --example host`

use std::collections::BTreeMap;
use std::error::Error;
use std::iter::zip;

// GLUE BEGINS
use railod_classify::{Inspection, Part};
use railod_mesh::{Convention, HostMesh, Material};
use railod_standin::Subject;
use railod_tiers::{CarLod, Ladder, Layer, Piece, SceneryLod, SceneryView, Settings, View};

/// Says when each of a car's nodes is drawn, and adds two more: the stand-in and the dark box.
fn prepare(nodes: &mut Vec<Node>, settings: &Settings) -> Fallible<Vec<(Piece, Layer)>> {
    let mut parts = Vec::new();
    for node in &*nodes {
        let material = Material { emissive: node.glow.into(), ..Material::plain(node.paint()) };
        let mesh = HostMesh::new(&node.positions[..], &node.indices[..], material);
        parts.push(Part::fixed(node.name, Convention::GLTF.import([mesh])?.into()));
    }
    let car = Inspection::new(&parts);
    let sorting = car.sort(settings.small_parts());
    sorting.doubts.iter().for_each(|doubt| eprintln!("warning: {doubt}"));

    let (lamps, replaces) = (&car.lamp_points(&sorting, &car.lamps()), &|at| !sorting.is_lamp(at));
    let car = Subject { survey: car.survey(), body: sorting.body, lamps, replaces };
    let dark_box = sorting.dark_box.map(|room| car.dark_box(room, |at| sorting.is_interior(at)));
    for (name, mesh) in [("stand-in", Some(car.box_stand_in())), ("dark box", dark_box)] {
        let mesh = Convention::GLTF.export(mesh.unwrap_or_default());
        let corners = zip(&mesh.vertices, 0..).map(|(at, n)| (at.position, mesh.color(n).color));
        nodes.push(Node::new(name, corners, &mesh.triangles));
    }
    let layers = sorting.parts.iter().map(|part| Layer::hidden_from(part.hidden_from()));
    let made = [(Piece::StandIn, Layer::Body), (Piece::DarkBox, Layer::Body)];
    Ok(layers.map(|layer| (Piece::Exterior, layer)).chain(made).collect())
}

/// Each camera has its own state for each car and tree, so neither disturbs the other.
fn draw(eye: &mut Eye<CarLod, SceneryLod>, game: &Game<(Piece, Layer)>, ladder: &Ladder) {
    let view = View::from_offset(eye.offset_to(game.car));
    let frame = eye.car.get_or_insert_with(|| CarLod::new(ladder, view)).update(ladder, view, DT);
    for (node, &(piece, layer)) in game.nodes.iter().zip(&game.tags) {
        frame.dither(ladder, piece, layer).inspect(|it| eye.submit(node, it.from..it.to));
    }
    let rules = SceneryView::new(&game.settings, FOV, HEIGHT, DT);
    for (&id, &position) in &game.trees {
        let offset = eye.offset_to(position);
        let share = eye.trees.entry(id).or_default().update(&rules, offset, TREE_RADIUS);
        eye.submit(&game.tree, 0.0..share);
    }
}
// GLUE ENDS

type Fallible<T> = Result<T, Box<dyn Error>>;

const DT: f32 = 1.0 / 60.0;
const FOV: f32 = 0.8;
const HEIGHT: u32 = 720;
const TREE_RADIUS: f32 = 0.6;

/// One of the game's meshes: right-handed and counter-clockwise.
struct Node {
    name: &'static str,
    positions: Vec<[f32; 3]>,
    indices: Vec<u32>,
    colors: Vec<[f32; 3]>,
    glow: [f32; 3],
}

impl Node {
    fn new(
        name: &'static str,
        corners: impl Iterator<Item = (impl Into<[f32; 3]>, impl Into<[f32; 3]>)>,
        triangles: &[[u32; 3]],
    ) -> Self {
        let (positions, colors) = corners.map(|(at, color)| (at.into(), color.into())).unzip();
        Self { name, positions, colors, indices: triangles.concat(), glow: [0.0; 3] }
    }

    /// The colour of a node that has only one, with its alpha.
    fn paint(&self) -> [f32; 4] {
        let [red, green, blue] = self.colors[0];
        [red, green, blue, 1.0]
    }

    fn cuboid(name: &'static str, min: [f32; 3], max: [f32; 3]) -> Self {
        let corner = |bits: usize| [0, 1, 2].map(|axis| [min, max][bits >> axis & 1][axis]);
        let faces =
            [[0, 4, 6, 2], [1, 3, 7, 5], [0, 1, 5, 4], [2, 6, 7, 3], [0, 2, 3, 1], [4, 5, 7, 6]];
        let halves = faces.map(|[a, b, c, d]| [[a, b, c], [a, c, d]]);
        Self::new(name, (0..8).map(|bits| (corner(bits), [0.6, 0.1, 0.1])), halves.as_flattened())
    }
}

/// One car, and the trees that are loaded round it.
struct Game<Tag> {
    settings: Settings,
    nodes: Vec<Node>,
    tags: Vec<Tag>,
    car: [f32; 3],
    tree: Node,
    trees: BTreeMap<i32, [f32; 3]>,
}

/// A camera, with what it remembers and what it drew last.
struct Eye<CarState, TreeState> {
    position: [f32; 3],
    car: Option<CarState>,
    trees: BTreeMap<i32, TreeState>,
    drawn: BTreeMap<&'static str, usize>,
}

impl<CarState, TreeState> Eye<CarState, TreeState> {
    fn at(position: [f32; 3]) -> Self {
        Self { position, car: None, trees: BTreeMap::new(), drawn: BTreeMap::new() }
    }

    fn offset_to(&self, point: [f32; 3]) -> [f32; 3] {
        [0, 1, 2].map(|axis| point[axis] - self.position[axis])
    }

    /// Stands for a draw call whose shader keeps the pixels with a dither threshold in this range.
    fn submit(&mut self, node: &Node, thresholds: std::ops::Range<f32>) {
        if !thresholds.is_empty() {
            *self.drawn.entry(node.name).or_default() += 1;
        }
    }
}

/// Runs a car from one camera to the other, and returns what each drew every ten seconds.
fn run() -> Fallible<Vec<[BTreeMap<&'static str, usize>; 2]>> {
    let mut nodes = vec![
        Node::cuboid("Body", [-1.5, 1.0, -10.0], [1.5, 3.8, 10.0]),
        Node::cuboid("Benches", [-1.2, 1.2, -9.0], [1.2, 2.2, 9.0]),
        Node::cuboid("Coupler_Front", [-0.2, 0.8, 10.0], [0.2, 1.0, 10.6]),
        Node { glow: [1.0; 3], ..Node::cuboid("Headlight", [0.7, 1.5, 10.0], [0.9, 1.7, 10.02]) },
    ];
    let preset = railod_tiers::Preset::Balanced;
    let settings = preset.settings().ok_or("level of detail is off")?;
    let tags = prepare(&mut nodes, &settings)?;
    let tree = Node::cuboid("tree", [-0.3; 3], [0.3; 3]);
    let mut game = Game { settings, nodes, tags, car: [0.0; 3], tree, trees: BTreeMap::new() };
    let mut eyes = [Eye::at([8.0, 2.0, 0.0]), Eye::at([8.0, 2.0, 1000.0])];
    let (ladder, mut pictures) = (Ladder::built_in(preset), Vec::new());

    for frame in 0..=50 * 60 {
        game.car[2] = 20.0 * DT * frame as f32;
        let middle = (game.car[2] / 10.0) as i32;
        game.trees =
            (middle - 60..middle + 60).map(|id| (id, [-6.0, 0.0, id as f32 * 10.0])).collect();
        for eye in &mut eyes {
            eye.drawn.clear();
            eye.trees.retain(|id, _| game.trees.contains_key(id));
            draw(eye, &game, &ladder);
        }
        pictures.extend((frame % 600 == 0).then(|| eyes.each_ref().map(|eye| eye.drawn.clone())));
    }
    Ok(pictures)
}

fn main() -> Fallible<()> {
    for (index, [first, second]) in run()?.iter().enumerate() {
        println!("{} m\n  camera at 0 m: {first:?}\n  camera at 1000 m: {second:?}", index * 200);
    }
    Ok(())
}

#[test]
fn the_glue_is_under_forty_lines() {
    let lines = include_str!("host.rs").lines().map(str::trim);
    let glue = lines
        .skip_while(|line| *line != "// GLUE BEGINS")
        .take_while(|line| *line != "// GLUE ENDS");
    let count = glue.filter(|line| !line.is_empty() && !line.starts_with("//")).count();
    assert!((1..40).contains(&count), "{count} lines");
}

#[test]
fn each_camera_gets_its_own_level() {
    let pictures = run().unwrap();
    let ([near, far], [left, reached]) = (&pictures[0], &pictures[5]);
    let names = |drawn: &BTreeMap<_, _>| {
        Vec::from_iter(drawn.keys().copied().filter(|name: &&str| *name != "tree"))
    };
    assert_eq!(
        [names(near), names(reached)],
        [["Benches", "Body", "Coupler_Front", "Headlight"]; 2]
    );
    assert_eq!([names(far), names(left)], [["Headlight", "stand-in"]; 2]);
    assert_eq!(names(&pictures[1][0]), ["Body", "Coupler_Front", "Headlight", "dark box"]);
    assert!((1..120).contains(&near["tree"]) && far.get("tree") < near.get("tree"));
}
