//! Routes that would run for hours or fill memory, and damaged ones.

use proptest::prelude::*;
use proptest::sample::{Index, select};
use proptest::test_runner::RngSeed;

use crate::route_support::*;

#[track_caller]
fn assert_refused(text: &str, others: &[(&str, &str)], why: &str) {
    let files = [&[("Route/r.csv", text)], others].concat();
    let refusal = try_route(&files).map(drop).unwrap_err().to_string();
    assert!(refusal.contains(why), "{refusal}");
}

#[test]
fn text_that_grows_without_end_is_refused() {
    let cycle = [("Route/p", "$Include(r.csv), $Include(r.csv)")];
    assert_refused("$Include(p)", &cycle, "includes itself");
    let doubling: Vec<_> = (0..40)
        .map(|n| (format!("Route/{n}"), format!("$Include({})\n", n + 1).repeat(2)))
        .collect();
    let mut files: Vec<_> = doubling.iter().map(|(name, text)| (&**name, &**text)).collect();
    let leaf = "0,".repeat(1000);
    files.push(("Route/40", &leaf));
    assert_refused("$Include(0)", &files, "expressions after expansion");
    let subs = format!("$Sub(0) = x\n{}", "$Sub(0) = $Sub(0)$Sub(0)\n".repeat(60));
    assert_refused(&subs, &[], "bytes in an expression");
    assert_refused(&"$Chr(65)".repeat(100_000), &[], "bytes read and expanded");
}

#[test]
fn a_track_that_is_too_large_is_refused() {
    assert_refused("0, Track.Pitch 0\n1e12, Track.Pitch 0", &[], "r.csv:2: over the limit");
    for length in ["1e-9", "0", "-25", "1e7"] {
        assert_refused(
            &format!("Options.BlockLength {length}, 0, Track.Pitch 0"),
            &[],
            "a block's length",
        );
    }
    assert_refused(
        "Options.BlockLength 0.1, 0, Track.Pitch 0, 1e6, Track.Pitch 0",
        &[],
        "2000000 blocks",
    );
    assert_refused("0, Track.Rail 2147483647", &[], "a rail's index");
    let rails: String = (1..1000).map(|rail| format!(".Rail {rail},")).collect();
    assert_refused(&format!("With Track, 0, {rails} 1e6, .Pitch 0"), &[], "blocks over all rails");
    assert_refused("Route.Comment Nothing, 100", &[], "no command at any track position");
}

#[test]
fn too_many_objects_are_refused_before_they_are_made() {
    let parts = format!("[Include]\n{}", "a.csv\n".repeat(5000));
    let text = "Structure.Ground(0) g.animated, 0, Track.Pitch 0, 1e5, Track.Pitch 0";
    assert_refused(text, &[("Object/g.animated", &parts)], "placed objects");

    let deck =
        "AddVertex,1,0,0\nAddVertex,1,0,9\nAddVertex,2,0,9\nAddVertex,2,0,0\nCylinder,4096,1,1";
    let gaps: String =
        (0..1000).map(|n| format!("{}, .Rail 1;{}, .Crack 0;1;0\n", 25 * n, n + 4)).collect();
    let text = format!("Structure.CrackL(0) d.csv, Structure.CrackR(0) d.csv, With Track\n{gaps}");
    assert_refused(&text, &[("Object/d.csv", deck)], "in stretched, mirrored and signal meshes");
}

#[test]
fn a_long_line_of_short_blocks_loads() {
    let route = track(
        "Options.BlockLength 2.5, Structure.Rail(0) a.csv\n0, .Rail 999999;4\n500000, .FreeObj 999999;1",
    );
    assert_eq!(route.placements.len(), 2 * 200_242 + 1);
    assert_eq!(of_kind(&route, railod_models::route::Kind::FreeObj)[0].position.z, 5e5);
}

const SOUND_ROUTES: [(&str, &str); 2] = [
    ("Route/r.csv", include_str!("../cases/route-features/Railway/Route/features.csv")),
    ("Route/r.rw", include_str!("../cases/route-features/Railway/Route/features.rw")),
];
const DAMAGE: &[&str] =
    &["", "-", "1e-300", "e300", "\n", "(", ")", ",", ";", "@", "=", "é", "$", ".", ":", "0", " "];

proptest! {
    #![proptest_config(ProptestConfig { rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..ProptestConfig::default() })]

    #[test]
    fn a_damaged_route_gives_finite_placements_or_an_error(
        (name, text) in select(&SOUND_ROUTES[..]),
        edits in prop::collection::vec((any::<Index>(), select(DAMAGE)), 1..20),
    ) {
        // Every object becomes one that is there.
        let mut bytes = text.replace("f\\", "a.csv ?? ").into_bytes();
        for (at, text) in edits {
            let at = at.index(bytes.len());
            bytes.splice(at..=at, text.bytes());
        }
        let Ok((route, _)) = try_route(&[(name, bytes)]) else { return Ok(()) };
        for placed in &route.placements {
            prop_assert!(placed.position.is_finite() && placed.rotation.is_normalized());
            prop_assert!((route.track.start() - 0.1..route.track.built_end()).contains(&placed.at));
            prop_assert!(route.track.point(placed.at).rotation().is_normalized());
            prop_assert!(!route.spelling(placed.origin).1.text.is_empty());
        }
    }
}
