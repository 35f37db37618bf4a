//! A bake that is stopped at each of its steps.

use std::sync::atomic::{AtomicUsize, Ordering};

use railod_bake::{BakeOptions, Cancel, Error, Progress, Simulator, bake};

use crate::train::Fixture;

/// Runs `bake` once for each step, cancelling as that step starts.
pub(crate) fn cancel_at_each_step(
    bake: impl Fn(Cancel, &(dyn Fn(Progress) + Sync)) -> Option<Error>,
) {
    let (steps, mut last) = (AtomicUsize::new(1), 0);
    while last < steps.load(Ordering::Relaxed) {
        let cancel = Cancel::default();
        let error = bake(cancel.clone(), &|step| {
            steps.store(step.total, Ordering::Relaxed);
            if step.done == last {
                cancel.cancel();
            }
        });
        assert!(matches!(error, Some(Error::Cancelled)), "step {last}: {error:?}");
        last += 1;
    }
    assert!(last > 4);
}

#[test]
fn a_cancelled_bake_writes_nothing() {
    let fixture = Fixture::new();
    let (train, out) = (fixture.load("train"), fixture.path("out"));
    cancel_at_each_step(|cancel, progress| {
        let (out, simulator) = (Some(out.clone()), Simulator::OpenBve);
        let options =
            BakeOptions { out, simulator, cancel, nearest: Some(350.0), ..BakeOptions::default() };
        bake(&train, &options, progress).err()
    });
    assert!(!out.exists());
}
