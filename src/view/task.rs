//! Work that must not hold up a frame.

use std::thread::{self, JoinHandle};

/// If it is dropped, the work goes on and its result is lost.
pub(super) struct Task<T>(JoinHandle<T>);

impl<T: Send + 'static> Task<T> {
    pub(super) fn start(work: impl FnOnce() -> T + Send + 'static) -> Self {
        Self(thread::spawn(work))
    }

    /// Takes the task out of its place once it is done.
    pub(super) fn collect(place: &mut Option<Self>) -> Option<T> {
        place.take_if(|task| task.is_done()).map(Self::wait)
    }

    pub(super) fn is_done(&self) -> bool {
        self.0.is_finished()
    }

    pub(super) fn wait(self) -> T {
        self.0.join().unwrap_or_else(|panic| std::panic::resume_unwind(panic))
    }
}
