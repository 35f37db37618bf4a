use glam::Vec3;
use railod_classify::{Bounds, Override, Part, Triangle, sort};

use crate::cars::*;

/// Fits a box in a convex shell, and checks that every corner lies behind every face.
fn fitted_in(shell: Vec<Triangle>) -> Bounds {
    // Listed, because where it sticks out of a bent shell it would count as shell itself.
    let saloon = Part { listed: Some(Override::Interior), ..saloon() };
    let dark = sort(&[part("shell.csv", shell.clone()), saloon], BALANCED)
        .dark_box
        .expect("there is room");
    for corner in dark.triangles().iter().flat_map(|triangle| triangle.corners) {
        for Triangle { corners: [a, b, c], .. } in &shell {
            assert!((*b - *a).cross(*c - *a).dot(corner - *a) < 0.0, "{corner} pokes out");
        }
    }
    dark
}

#[test]
fn it_lies_three_tenths_of_a_metre_inside_the_interior() {
    let dark = fitted_in(shell());
    assert!(
        near(dark.min, [-1.15, 1.4, -9.6], 0.05) && near(dark.max, [1.15, 3.5, 9.6], 0.05),
        "{dark:?}"
    );
}

#[test]
fn it_stops_behind_a_sloping_nose_and_no_sooner() {
    let dark =
        fitted_in(bent_shell(|at| if at.y > 3.0 && at.z > 0.0 { at.with_z(7.0) } else { at }));
    assert!(dark.max.z > 7.0 && dark.max.y > 3.0 && dark.min.z < -9.5, "{dark:?}");
}

#[test]
fn it_stops_behind_an_undercut_nose() {
    let dark =
        fitted_in(bent_shell(|at| if at.y < 3.0 && at.z > 0.0 { at.with_z(8.5) } else { at }));
    assert!(dark.max.z > 8.3, "{dark:?}");
}

#[test]
fn it_stays_within_a_tapering_body() {
    assert!(
        fitted_in(bent_shell(|at| if at.z > 0.0 { at * Vec3::new(0.6, 1.0, 1.0) } else { at }))
            .size()
            .z
            > 15.0
    );
    assert!(
        fitted_in(bent_shell(|at| if at.y > 3.0 { at * Vec3::new(0.6, 1.0, 1.0) } else { at }))
            .max
            .y
            > 3.0
    );
}

#[test]
fn low_seats_still_get_a_box_as_high_as_the_windows() {
    let seats = part("Seats/row.csv", cuboid([-1.2, 1.2, -8.0], [1.2, 2.0, 8.0]));
    assert!(
        sort(&[part("shell.csv", shell()), seats], BALANCED)
            .dark_box
            .is_some_and(|dark| dark.max.y > 3.3)
    );
}

#[test]
fn there_is_none_without_an_interior_or_without_a_roof() {
    let horn = part("horn.csv", cuboid([0.4, 3.8, 9.0], [0.5, 3.9, 9.4]));
    assert_eq!(sort(&[part("shell.csv", shell()), horn], BALANCED).dark_box, None);

    let mut open = shell();
    open.retain(|triangle| triangle.corners.iter().any(|corner| corner.y < 3.0));
    let seat = part("Seats/seat.csv", cuboid([0.0, 1.2, 0.0], [0.6, 2.0, 0.9]));
    assert_eq!(sort(&[part("wagon.csv", open), seat], BALANCED).dark_box, None);
}
