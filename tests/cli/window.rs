//! `view`, in a real window on a virtual X server.

use std::io::{BufRead, BufReader};
use std::process::{Child, Command, Stdio};
use std::time::{Duration, Instant};

use crate::harness::*;

struct Running(Child);

impl Drop for Running {
    fn drop(&mut self) {
        let _ = self.0.kill().and_then(|()| self.0.wait());
    }
}

/// Xvfb keeps its screen in a file, which ends with the pixels as blue, green, red and a spare byte.
fn pixels(desk: &Desk, test: impl Fn([u8; 3]) -> bool) -> usize {
    let screen = std::fs::read(desk.path("screen/Xvfb_screen0")).unwrap();
    screen
        .as_rchunks()
        .1
        .iter()
        .rev()
        .take(640 * 480)
        .filter(|&&[blue, green, red, _]| test([red, green, blue]))
        .count()
}

#[track_caller]
fn wait_until(what: &str, done: impl Fn() -> bool) {
    let start = Instant::now();
    while !done() {
        assert!(start.elapsed() < Duration::from_secs(180), "gave up waiting for {what}");
        std::thread::sleep(Duration::from_millis(100));
    }
}

/// An X server, and the setting that points a program at it.
fn x_server(desk: &Desk) -> (Running, String) {
    std::fs::create_dir(desk.path("screen")).unwrap();
    let mut server = Command::new("Xvfb");
    server
        .args(["-displayfd", "1", "-nolisten", "tcp", "-screen", "0", "640x480x24", "-fbdir"])
        .arg(desk.path("screen"));
    let mut server = Running(
        server
            .stdout(Stdio::piped())
            .spawn()
            .expect("this test needs Xvfb, which scripts/test installs"),
    );
    let display = BufReader::new(server.0.stdout.take().unwrap()).lines().next().unwrap().unwrap();
    (server, format!("WAYLAND_DISPLAY= DISPLAY=:{display}"))
}

#[test]
fn the_window_reloads_on_a_save_and_keeps_the_last_good_model() {
    let desk = Desk::new();
    let (_server, display) = x_server(&desk);
    let paint = |color: &str| _ = desk.write("train/box.csv", format!("{CUBE}SetColor,{color}\n"));
    let red = || pixels(&desk, |[red, green, blue]| red > 120 && green < 10 && blue < 10) > 10_000;
    let blue = || pixels(&desk, |[red, green, blue]| blue > 120 && green < 10 && red < 10) > 10_000;

    // Enough variables to push anything after them off the foot of the panel.
    let formula: Vec<_> = (0..60).map(|index| format!("pluginState[{index}]")).collect();
    let object = format!("[Object]\nStates = box.csv\nRotateXFunction = {}", formula.join(" + "));
    desk.write("train/box.animated", object);

    paint("255,0,0");
    let log = std::fs::File::create(desk.path("screen/log")).unwrap();
    let _window = Running(
        desk.command(&format!("{display} view train/box.animated --size 640x480"))
            .stderr(log)
            .spawn()
            .unwrap(),
    );
    wait_until("the model", red);

    paint("0,0,255\nCub,1");
    wait_until("the diagnostic", || desk.read("screen/log").contains("box.csv:4"));
    let warning_text =
        |[red, green, blue]: [u8; 3]| red > 200 && (110..160).contains(&green) && blue < 40;
    wait_until("the diagnostic in the window", || pixels(&desk, warning_text) > 10);
    assert!(red() && !blue());

    paint("0,0,255");
    wait_until("the mended model", blue);
}

#[test]
fn a_route_reloads_at_the_same_place_when_an_include_or_an_object_is_saved() {
    let desk = Desk::new();
    let (_server, display) = x_server(&desk);
    let fills = |channel: usize| {
        let is_pure = |pixel: [u8; 3]| (0..3).all(|it| (pixel[it] > 60) == (it == channel));
        pixels(&desk, is_pure) > 20_000
    };
    let wall = |name: &str, color: &str| {
        let text = format!("CreateMeshBuilder\nCube,9,9,1\nSetColor,{color}\n");
        desk.write(&format!("Railway/Object/{name}"), text);
    };
    let define =
        |name: &str| desk.write("Railway/Route/part", format!("Structure.FreeObj(0) {name}"));
    wall("a.csv", "255,0,0");
    wall("b.csv", "0,255,0");
    define("a.csv");
    // The wall is out of sight from the start of the line.
    desk.write("Railway/Route/r.csv", "$Include(part)\n0, Track.Pitch 0\n2020, Track.FreeObj 0;0");
    let line = format!("{display} view Railway/Route/r.csv --at 2000 --size 640x480");
    let log = std::fs::File::create(desk.path("screen/log")).unwrap();
    let _window = Running(desk.command(&line).stderr(log).spawn().unwrap());
    wait_until("the wall", || fills(0));
    let route = desk.read("Railway/Route/r.csv");
    desk.write("Railway/Route/r.csv", "");
    wait_until("the refusal", || desk.read("screen/log").contains("no route commands"));
    desk.write("Railway/Route/r.csv", route);
    define("b.csv");
    wait_until("the other wall", || fills(1));
    wall("b.csv", "0,0,255");
    wait_until("its new colour", || fills(2));
}

#[test]
fn with_no_argument_it_opens_the_sample() {
    let desk = Desk::new();
    let (_server, display) = x_server(&desk);
    std::fs::remove_dir_all(desk.path("train")).unwrap();
    let _window =
        Running(desk.command(&format!("{display} view --car 0 --size 640x480")).spawn().unwrap());
    wait_until("orange doors", || {
        pixels(&desk, |[red, green, blue]| red > 180 && (90..140).contains(&green) && blue < 50)
            > 100
    });
}

#[test]
fn a_folder_that_is_dropped_on_the_program_opens_the_train_in_it() {
    let desk = Desk::new();
    let (_server, display) = x_server(&desk);
    std::fs::create_dir_all(desk.path("my download/tram")).unwrap();
    desk.write("my download/tram/train.dat", "OPENBVE\n#CAR\n40\n1\n40\n0\n2\n");
    desk.write("my download/tram/extensions.cfg", "[Car0]\nObject = car.csv\n");
    let car = "CreateMeshBuilder\nCube,1,2,1\nTranslate,0,2,0\nSetColor,255,0,0\n";
    desk.write("my download/tram/car.csv", car);
    // With no window manager, only this scale fits the window on the small screen.
    let line = format!("{display} WINIT_X11_SCALE_FACTOR=0.5 my~download");
    let _window = Running(desk.command(&line).spawn().unwrap());
    wait_until("the tram", || {
        pixels(&desk, |[red, green, blue]| red > 120 && green < 10 && blue < 10) > 500
    });
}

#[test]
fn with_no_desktop_no_arguments_give_help_and_a_wrong_command_is_no_path() {
    let desk = Desk::new();
    let alone = desk.command("WAYLAND_DISPLAY= DISPLAY=").output().unwrap();
    Run::from(alone).assert_fails(2, &["Usage:"]);
    desk.run("chek train").assert_fails(2, &["check"]);
}

#[test]
fn with_no_display_it_says_what_to_do() {
    Desk::new().run("WAYLAND_DISPLAY= DISPLAY= view").assert_fails(1, &["railod render"]);
}
