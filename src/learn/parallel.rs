//! The same work for many items, on several cores.

use std::num::NonZeroUsize;
use std::{io, panic, thread};

/// The results of `work` for each of `0..count`, in that order whatever the number of `jobs`.
pub(super) fn map<T: Send>(
    count: usize,
    jobs: NonZeroUsize,
    work: impl Fn(usize) -> T + Sync,
) -> io::Result<Vec<T>> {
    let (share, work) = (count.div_ceil(jobs.get()).max(1), &work);
    thread::scope(|scope| {
        let start = |first: usize| {
            let items = first..count.min(first + share);
            thread::Builder::new().spawn_scoped(scope, move || items.map(work).collect::<Vec<T>>())
        };
        let threads = (0..count).step_by(share).map(start).collect::<io::Result<Vec<_>>>()?;
        let results = threads.into_iter().map(|thread| thread.join());
        Ok(results
            .flat_map(|part| part.unwrap_or_else(|cause| panic::resume_unwind(cause)))
            .collect())
    })
}
