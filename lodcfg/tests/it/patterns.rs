use proptest::prelude::*;
use railod_lodcfg::{Override, Pattern, PatternError};

use crate::{clean, seeded};

#[test]
fn wildcards_case_and_slashes() {
    for (pattern, path, matches) in [
        ("Body/Int/*", "body\\INT\\seat.csv", true),
        ("Body/Int/*", "Body/Int/a/seat.csv", false),
        ("Body/Int/**", "Body/Int/a/seat.csv", true),
        ("Body\\Int\\", "Body/Int/a/seat.csv", true),
        ("Body/Int", "Body/Int/seat.csv", false),
        ("**/seat.csv", "seat.csv", true),
        ("**/seat.csv", "a/jumpseat.csv", false),
        ("a?b", "a/b", false),
        ("CAFÉ/?.csv", "café/é.csv", true),
        ("../Shared/*.b3d", "./Body/../../shared//a.b3d", true),
        ("Shared/*.b3d", "../Shared/a.b3d", false),
    ] {
        assert_eq!(Pattern::new(pattern).unwrap().matches(path), matches, "{pattern} on {path}");
    }
    assert_eq!(Pattern::literal("a*"), Err(PatternError::NotLiteral));
}

#[test]
fn keep_beats_interior_beats_small_on_any_of_a_parts_files() {
    let parts =
        clean("[Parts]\nSmall = *.csv, gone/*\nInterior = in*\nKeep = doors.animated").parts;
    let class = |paths: &[&str]| parts.find(paths).map(|(list, _)| list);
    assert_eq!(class(&["in.csv", "Doors.animated"]), Some(Override::Keep));
    assert_eq!(class(&["in.csv"]), Some(Override::Interior));
    assert_eq!(class(&["a.csv"]), Some(Override::Small));
    assert_eq!(class(&["a.b3d"]), None);
    assert_eq!(parts.unmatched(["in.csv", "doors.animated"]), [&Pattern::new("gone/*").unwrap()]);
}

#[test]
fn patterns_that_defeat_backtracking_still_finish() {
    let path = "a".repeat(100_000);
    assert!(!Pattern::new(&("**a".repeat(60) + "b")).unwrap().matches(&path));
    assert!(Pattern::new(&("**/".repeat(10_000) + &"*".repeat(10_000))).unwrap().matches(&path));
}

/// The rules, by backtracking.
fn slow_match(pattern: &str, path: &str, starts_step: bool) -> bool {
    let rest = pattern.trim_start_matches('*');
    let deep = pattern.len() - rest.len() > 1;
    if rest.len() < pattern.len() {
        let reach = if deep { path.len() } else { path.find('/').unwrap_or(path.len()) };
        let no_folder =
            deep && starts_step && rest.starts_with('/') && slow_match(&rest[1..], path, true);
        return no_folder || (0..=reach).any(|taken| slow_match(rest, &path[taken..], false));
    }
    match (pattern.chars().next(), path.chars().next()) {
        (Some(p), Some(c)) if p == c || (p == '?' && c != '/') => {
            slow_match(&pattern[1..], &path[1..], p == '/')
        }
        (p, c) => p.is_none() && c.is_none(),
    }
}

proptest! {
    #![proptest_config(seeded(4096))]

    #[test]
    fn matching_agrees_with_backtracking(
        pattern in "[ab?*]{1,3}(/(\\*\\*|[ab?*]{1,3})){0,3}",
        path in "[ab]{1,2}(/[ab]{1,2}){0,3}",
    ) {
        prop_assert_eq!(Pattern::new(&pattern).unwrap().matches(&path), slow_match(&pattern, &path, true));
    }

    #[test]
    fn an_index_finds_what_trying_every_pattern_does(
        patterns in prop::collection::vec("(\\*\\*/)?[ab?*]{1,3}(aaaaaaab)?(/(\\*\\*|[ab?*]{1,3})){0,2}/?", 1..8),
        paths in prop::collection::vec("[ab]{1,2}(aaaaaaab)?(/[aB]{1,2}){0,2}", 1..4),
    ) {
        let keep = patterns.iter().map(|pattern| Pattern::new(pattern).unwrap()).collect();
        let parts = railod_lodcfg::Parts { keep, ..Default::default() };
        let index = parts.index();
        prop_assert_eq!(index.find(&paths), parts.find(&paths));
        let unmatched = parts.keep.iter().filter(|it| !paths.iter().any(|path| it.matches(path)));
        prop_assert_eq!(parts.unmatched(&paths), unmatched.collect::<Vec<_>>());
    }
}

#[test]
fn lamp_beats_every_other_list() {
    let parts = clean("[Parts]\nKeep = Ext/*\nlamp = Ext/tail*.csv, Ext/strip.csv\n").parts;
    let list = |path| parts.find([path]).map(|(list, _)| list);
    assert_eq!(
        ["ext/Tail1.csv", "Ext/strip.csv", "Ext/door.csv"].map(list),
        [Override::Lamp, Override::Lamp, Override::Keep].map(Some)
    );
}
