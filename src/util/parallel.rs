//! The same work for many items, on several cores.

use std::num::NonZeroUsize;
use std::sync::atomic::{AtomicUsize, Ordering};
use std::{io, panic, thread};

/// The results of `work` for each of `0..count`, in that order whatever the number of `jobs`.
/// It fails only if a thread cannot be started.
pub(crate) fn map<T: Send>(
    count: usize,
    jobs: NonZeroUsize,
    work: impl Fn(usize) -> T + Sync,
) -> io::Result<Vec<T>> {
    map_with(count, &mut vec![(); jobs.get()], |(), index| work(index))
}

/// Like [`map`], with a job for each of `tools`, which it uses for all of its items.
pub(crate) fn map_with<Tool: Send, T: Send>(
    count: usize,
    tools: &mut [Tool],
    work: impl Fn(&mut Tool, usize) -> T + Sync,
) -> io::Result<Vec<T>> {
    let next = AtomicUsize::new(0);
    let take = || Some(next.fetch_add(1, Ordering::Relaxed)).filter(|&index| index < count);
    let job = |tool: &mut Tool| -> Vec<(usize, T)> {
        std::iter::from_fn(take).map(|index| (index, work(tool, index))).collect()
    };
    let mut results = Vec::with_capacity(count);
    thread::scope(|scope| {
        let start = |tool| thread::Builder::new().spawn_scoped(scope, || job(tool));
        for thread in tools.iter_mut().take(count).map(start).collect::<io::Result<Vec<_>>>()? {
            results.extend(thread.join().unwrap_or_else(|cause| panic::resume_unwind(cause)));
        }
        io::Result::Ok(())
    })?;
    results.sort_unstable_by_key(|&(index, _)| index);
    Ok(results.into_iter().map(|(_, result)| result).collect())
}
