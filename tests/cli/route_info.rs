//! `info` on routes.

use crate::harness::*;

#[test]
fn a_seed_is_refused_for_a_model() {
    Desk::new()
        .run("info scenery/tree.b3d --seed 1")
        .assert_fails(2, &["--seed", "no file is a route"]);
}
