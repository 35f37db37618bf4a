//! A route's light, fog and backgrounds.

use railod_models::route::{Background, RouteFog};

use crate::route_support::*;
use crate::support::*;

const HOUR: f64 = 3600.0;

#[test]
fn fog_blends_over_its_block_or_from_the_last_command() {
    let commands = "0, .Fog 0;100;10;20;30\n110, .Fog 100;300;30;40;50\n200, .Fog 0;0";
    let fog = |mode: u8, at| {
        track(&format!("Options.FogBehavior {mode}\n{commands}")).atmosphere.at(at, None).fog
    };
    let midway = Some(RouteFog { start: 50.0, end: 200.0, color: [20, 30, 40] });
    assert_eq!(fog(0, 50.0), Some(RouteFog { start: 0.0, end: 100.0, color: [10, 20, 30] }));
    assert_eq!((fog(0, 112.5), fog(1, 50.0)), (midway, midway));
    assert_eq!((fog(0, 225.0), fog(1, 200.0)), (None, None));
}

#[test]
fn light_changes_by_block_and_brightness_between_commands() {
    let route = track(
        "Route.AmbientLight 10;20\n0, .Brightness 255\n60, .LightDirection 0;90\n100, .Brightness 0",
    );
    let [before, after] = [49.0, 50.0].map(|at| route.atmosphere.at(at, None));
    assert_eq!(
        (after.ambient, after.directional, after.brightness),
        ([10, 20, 255], [178; 3], 0.5)
    );
    assert_near(before.toward_light, [0.22361, 0.86603, -0.44721]);
    assert_near(after.toward_light, [-1.0, 0.0, 0.0]);
    assert_eq!((after.fog, after.background), (None, None));
}

#[test]
fn xml_chooses_light_and_background_by_the_time_of_day() {
    let text = "Route.DynamicLight l.xml, Route.AmbientLight 1;1;1, With Texture, .Background(2) one.png\n\
        .Background(2).X 3, .Background(2).Aspect 1, .Background(4) day.xml, .Background(5) dome.xml, With Track\n\
        0, .Sta A;18.0000\n100, .Back 4\n200, .Back 5";
    let light = "<openBVE><Brightness><Time>12.00</Time><AmbientLight>200,200,200</AmbientLight></Brightness>\
        <Brightness><Time>00:00</Time><AmbientLight>#000028</AmbientLight></Brightness></openBVE>";
    let day = "<openBVE><Background><Time>20.00</Time><Texture>two.png</Texture></Background>\
        <Background><Time>6.00</Time><Texture>one.png</Texture><Repetitions>2</Repetitions></Background></openBVE>";
    let route = clean_route(&[
        ("Route/r.csv", text.into()),
        ("Route/l.xml", light.into()),
        ("Object/day.xml", day.into()),
        (
            "Object/dome.xml",
            "<openBVE><Background><Object>b.csv</Object></Background></openBVE>".into(),
        ),
        ("Object/one.png", png(1, &[[9; 4]])),
        ("Object/two.png", png(2, &[[9; 4]; 2])),
    ]);
    let sky = &route.atmosphere;
    let ambient =
        [None, Some(12.0 * HOUR), Some(24.0 * HOUR)].map(|time| sky.at(0.0, time).ambient);
    assert_eq!(ambient, [[100, 100, 120], [200; 3], [0, 0, 40]]);
    let image = |at, time| match &sky.backgrounds()[sky.at(at, time).background.unwrap()] {
        Background::Image { texture, repeats, keeps_aspect } => {
            Some((texture.width, *repeats, *keeps_aspect))
        }
        Background::Object { .. } => None,
    };
    assert_eq!(
        [image(99.0, None), image(100.0, None)],
        [Some((1, 3.0, true)), Some((1, 2.0, false))]
    );
    assert_eq!(
        [image(100.0, Some(21.0 * HOUR)), image(200.0, None)],
        [Some((2, 6.0, false)), None]
    );
}
