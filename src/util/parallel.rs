//! The parallel map: the same work for many items on several cores, with the results in order.
//!
//! Each job takes an item, works on it, and delivers whatever results are then next in order. So no
//! item passes from thread to thread, and nothing depends on the number of jobs.
//!
//! Rayon cannot do this. Its `par_bridge` is its only way to read an iterator of unknown length,
//! and it loses the order; its `collect` keeps the order but delivers nothing until the input has
//! ended. A pipe must answer each line before the next one arrives, and self-play must append each
//! game as its turn comes, both in bounded memory. Rayon's `map_init` also builds its state for
//! each split of the work, whereas a job here keeps one engine, with its table, for all of its
//! items.

use std::collections::BTreeMap;
use std::num::NonZeroUsize;
use std::ops::ControlFlow;
use std::sync::{Condvar, Mutex, PoisonError};
use std::{io, panic, thread};

use super::threads::lock;

/// How many items the jobs may run ahead of a slow one. This is what bounds the memory.
const WINDOW: u64 = 4096;
/// As much as a main thread usually has, since searches recurse deeply.
const STACK_BYTES: usize = 8 << 20;

/// The results of `work` for each of `0..count`. It fails only if a job cannot be started.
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
    let (jobs, mut results) = (count.min(tools.len()), Vec::with_capacity(count));
    let keep = |result| {
        results.push(result);
        ControlFlow::<()>::Continue(())
    };
    stream(0..count, &mut tools[..jobs], |tool, &mut index| work(tool, index), keep)?;
    Ok(results)
}

/// Like [`map_with`] for items without end: it passes each result to `deliver` as soon as its turn
/// has come. If that breaks, no more items are taken, and its value is returned once those under
/// way are done. A job keeps its item until it has handed in the result.
pub(crate) fn stream<Tool: Send, Item, T: Send, B: Send>(
    items: impl Iterator<Item = Item> + Send,
    tools: &mut [Tool],
    work: impl Fn(&mut Tool, &mut Item) -> T + Sync,
    deliver: impl FnMut(T) -> ControlFlow<B> + Send,
) -> io::Result<Option<B>> {
    let input = Mutex::new((items.fuse(), 0));
    let output = Output::new(deliver);
    let take = || {
        let (items, taken) = &mut *lock(&input);
        let item = output.has_room_for(*taken).then(|| items.next())??;
        *taken += 1;
        Some((*taken - 1, item))
    };
    let job = |tool: &mut Tool| {
        let worked = panic::catch_unwind(panic::AssertUnwindSafe(|| {
            while let Some((index, mut item)) = take() {
                output.put(index, work(tool, &mut item));
            }
        }));
        // The other jobs would wait for this one's result for ever.
        worked.inspect_err(|_| output.close())
    };
    thread::scope(|scope| {
        // No job may block on the input before it is known that all can start.
        let gate = lock(&input);
        let builder = || thread::Builder::new().stack_size(STACK_BYTES);
        let start = |tool| builder().spawn_scoped(scope, || job(tool));
        let threads = tools.iter_mut().map(start).collect::<io::Result<Vec<_>>>();
        let threads = threads.inspect_err(|_| output.close());
        drop(gate);
        for thread in
            threads.map_err(|why| io::Error::other(format!("cannot start a job: {why}")))?
        {
            thread.join().flatten().unwrap_or_else(|cause| panic::resume_unwind(cause));
        }
        Ok(lock(&output.queue).broke_with.take())
    })
}

/// Results that are ready before their turn, and where they go when it comes.
struct Output<T, Deliver, B> {
    queue: Mutex<Queue<T, Deliver, B>>,
    room: Condvar,
}

struct Queue<T, Deliver, B> {
    early: BTreeMap<u64, T>,
    delivered: u64,
    deliver: Deliver,
    broke_with: Option<B>,
    is_closed: bool,
    /// Whether a job waits for room. Waking nobody would cost a system call for each item.
    is_full: bool,
}

impl<T, Deliver: FnMut(T) -> ControlFlow<B>, B> Output<T, Deliver, B> {
    fn new(deliver: Deliver) -> Self {
        let queue = Queue {
            early: BTreeMap::new(),
            delivered: 0,
            deliver,
            broke_with: None,
            is_closed: false,
            is_full: false,
        };
        Output { queue: Mutex::new(queue), room: Condvar::new() }
    }

    /// Waits until the item with this index is within the window. False if no more are wanted.
    fn has_room_for(&self, index: u64) -> bool {
        let queue = self.room.wait_while(lock(&self.queue), |queue| {
            queue.is_full = index >= queue.delivered + WINDOW && !queue.is_closed;
            queue.is_full
        });
        !queue.unwrap_or_else(PoisonError::into_inner).is_closed
    }

    fn put(&self, index: u64, result: T) {
        let queue = &mut *lock(&self.queue);
        queue.early.insert(index, result);
        while !queue.is_closed
            && let Some(result) = queue.early.remove(&queue.delivered)
        {
            queue.delivered += 1;
            queue.broke_with = (queue.deliver)(result).break_value();
            queue.is_closed = queue.broke_with.is_some();
        }
        if queue.is_full {
            self.room.notify_all();
        }
    }

    fn close(&self) {
        lock(&self.queue).is_closed = true;
        self.room.notify_all();
    }
}

#[cfg(test)]
mod tests {
    use std::sync::atomic::{AtomicU64, Ordering::SeqCst};

    use super::*;

    #[test]
    fn results_come_in_order_for_any_number_of_jobs() {
        let expected: Vec<usize> = (0..10_000).map(|index| index * index).collect();
        for jobs in [1, 2, 7].map(|jobs| NonZeroUsize::new(jobs).unwrap()) {
            assert_eq!(map(10_000, jobs, |index| index * index).unwrap(), expected);
        }
    }

    #[test]
    fn jobs_run_one_window_ahead_of_a_slow_item_and_end_when_delivery_breaks() {
        let started = AtomicU64::new(0);
        let work = |(): &mut (), &mut item: &mut u64| {
            started.fetch_add(1, SeqCst);
            while item == 0 && started.load(SeqCst) < WINDOW {
                thread::yield_now();
            }
            item
        };
        assert_eq!(stream(0.., &mut [(); 3], work, ControlFlow::Break).unwrap(), Some(0));
        assert_eq!(started.into_inner(), WINDOW);
    }

    #[test]
    #[should_panic(expected = "the first item")]
    fn a_panic_ends_an_endless_stream_and_reaches_the_caller() {
        let work = |(): &mut (), item: &mut u64| assert!(*item > 0, "the first item");
        let _ = stream(0.., &mut [(); 3], work, ControlFlow::<()>::Continue);
    }
}
