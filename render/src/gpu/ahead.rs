//! Work on other threads that stays a bounded way ahead of this one.

use std::panic::{AssertUnwindSafe, catch_unwind, resume_unwind};
use std::sync::mpsc::channel;

/// Hands `take` what `make` makes of each item, as each is ready. Those that are begun and not yet
/// taken have sizes of at most `most` together, or are one alone.
pub(super) fn make_ahead<T: Send, M: Send, E>(
    items: Vec<T>,
    (size, most): (impl Fn(&T) -> u64, u64),
    make: impl Fn(T) -> M + Sync,
    mut take: impl FnMut(M) -> Result<(), E>,
) -> Result<(), E> {
    let ((sender, receiver), make) = (channel(), &make);
    let (mut items, mut begun, mut held) = (items.into_iter().peekable(), 0, 0);
    rayon::in_place_scope(|scope| {
        loop {
            while let Some(item) = items.next_if(|item| begun == 0 || held + size(item) <= most) {
                let (sender, own) = (sender.clone(), size(&item));
                (begun, held) = (begun + 1, held + own);
                // A panic is passed on, or this thread would wait for ever.
                let work = move || catch_unwind(AssertUnwindSafe(|| make(item)));
                scope.spawn(move |_| _ = sender.send((own, work())));
            }
            if begun == 0 {
                return Ok(());
            }
            // This may be the pool's only thread.
            while rayon::yield_now() == Some(rayon::Yield::Executed) {}
            if let Ok((own, made)) = receiver.recv() {
                take(made.unwrap_or_else(|panic| resume_unwind(panic)))?;
                (begun, held) = (begun - 1, held - own);
            }
        }
    })
}

#[cfg(test)]
mod tests {
    use std::sync::atomic::AtomicU64;
    use std::sync::atomic::Ordering::SeqCst;

    use super::*;

    #[test]
    fn all_is_taken_within_the_bound_even_from_the_only_thread_of_a_pool() {
        let run = || {
            let (held, mut taken) = (AtomicU64::new(0), Vec::new());
            let make = |size| (size, held.fetch_add(size, SeqCst) + size);
            let take = |(size, with_others): (u64, u64)| {
                assert!(with_others <= size.max(10));
                held.fetch_sub(size, SeqCst);
                taken.push(size);
                Ok::<_, ()>(())
            };
            make_ahead(vec![4, 0, 5, 30, 3, 9, 1, 2], (|it: &u64| *it, 10), make, take).unwrap();
            taken.sort_unstable();
            assert_eq!(taken, [0, 1, 2, 3, 4, 5, 9, 30]);
        };
        run();
        rayon::ThreadPoolBuilder::new().num_threads(1).build().unwrap().install(run);
    }
}
