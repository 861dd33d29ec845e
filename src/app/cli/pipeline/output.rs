//! Writing answers in input order.

use std::collections::BTreeMap;
use std::io::{self, IsTerminal, Write};
use std::mem;
use std::ops::AddAssign;
use std::sync::{Arc, Condvar, Mutex};

use super::progress::Progress;
use super::{Answer, lock};
use crate::app::cli::console::complain;

/// How many records the jobs may run ahead of a slow one. This is what bounds the memory.
const WINDOW: u64 = 4096;

/// Stdout, behind a waiting room for answers that are ready before their turn.
pub(super) struct Output<Totals> {
    queue: Mutex<Queue<Totals>>,
    room: Condvar,
    progress: Arc<Progress>,
    is_terminal: bool,
}

#[derive(Default)]
struct Queue<Totals> {
    /// Goes out with the first result.
    heading: String,
    early: BTreeMap<u64, Answer<Totals>>,
    written: u64,
    failures: u64,
    totals: Totals,
    /// Whether a job waits for room. Waking nobody would cost a system call for each record.
    is_full: bool,
    is_closed: bool,
}

impl<Totals: Default + AddAssign> Output<Totals> {
    pub fn new(heading: String, progress: &Arc<Progress>) -> Output<Totals> {
        Output {
            queue: Mutex::new(Queue { heading, ..Queue::default() }),
            room: Condvar::new(),
            progress: Arc::clone(progress),
            is_terminal: io::stdout().is_terminal(),
        }
    }

    /// Waits until the record with this number is within the window.
    pub fn wait_for_room(&self, number: u64) {
        drop(self.room.wait_while(lock(&self.queue), |queue| {
            queue.is_full = number > queue.written + WINDOW;
            queue.is_full
        }));
    }

    /// Takes an answer, and writes every answer that is now next in order.
    pub fn deliver(&self, number: u64, answer: Answer<Totals>) -> io::Result<()> {
        let queue = &mut *lock(&self.queue);
        queue.early.insert(number, answer);
        while !queue.is_closed
            && let Some(answer) = queue.early.remove(&(queue.written + 1))
        {
            queue.written += 1;
            queue.totals += answer.totals;
            if !answer.text.is_empty() {
                self.write(&(mem::take(&mut queue.heading) + &answer.text))?;
            }
            if let Some(failure) = answer.failure {
                queue.failures += 1;
                self.progress.suspend(|| complain(&failure));
            }
        }
        self.progress.set_done(queue.written);
        if queue.is_full {
            self.room.notify_all();
        }
        Ok(())
    }

    fn write(&self, text: &str) -> io::Result<()> {
        let write = || {
            let mut stdout = io::stdout().lock();
            stdout.write_all(text.as_bytes())?;
            stdout.flush()
        };
        if self.is_terminal { self.progress.suspend(write) } else { write() }
    }

    /// Ends all writing. Returns the number of records and of failures, and the totals.
    pub fn close(&self) -> (u64, u64, Totals) {
        let mut queue = lock(&self.queue);
        queue.is_closed = true;
        (queue.written, queue.failures, mem::take(&mut queue.totals))
    }
}
