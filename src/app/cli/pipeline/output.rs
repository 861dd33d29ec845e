//! Writing the answers, and counting them.

use std::io::{self, IsTerminal, Write};
use std::mem;
use std::ops::AddAssign;
use std::sync::{Arc, Mutex};

use super::progress::Progress;
use super::task::Answer;
use crate::app::cli::console::complain;
use crate::util::threads::lock;

/// Stdout, which the jobs write to until the main thread closes it.
pub(super) struct Output<Totals> {
    written: Mutex<Written<Totals>>,
    progress: Arc<Progress>,
    is_terminal: bool,
}

#[derive(Default)]
struct Written<Totals> {
    /// Goes out with the first result.
    heading: String,
    records: u64,
    failures: u64,
    totals: Totals,
    is_closed: bool,
}

impl<Totals: Default + AddAssign> Output<Totals> {
    pub fn new(heading: String, progress: &Arc<Progress>) -> Output<Totals> {
        Output {
            written: Mutex::new(Written { heading, ..Written::default() }),
            progress: Arc::clone(progress),
            is_terminal: io::stdout().is_terminal(),
        }
    }

    /// Writes the next answer, and its failure to stderr.
    pub fn write(&self, answer: Answer<Totals>) -> io::Result<()> {
        let written = &mut *lock(&self.written);
        if written.is_closed {
            return Ok(());
        }
        written.records += 1;
        written.totals += answer.totals;
        if !answer.text.is_empty() {
            self.print(&(mem::take(&mut written.heading) + &answer.text))?;
        }
        if let Some(failure) = answer.failure {
            written.failures += 1;
            self.progress.suspend(|| complain(&failure));
        }
        self.progress.set_done(written.records);
        Ok(())
    }

    fn print(&self, text: &str) -> io::Result<()> {
        let write = || {
            let mut stdout = io::stdout().lock();
            stdout.write_all(text.as_bytes())?;
            stdout.flush()
        };
        if self.is_terminal { self.progress.suspend(write) } else { write() }
    }

    /// Ends all writing. Returns the number of records and of failures, and the totals.
    pub fn close(&self) -> (u64, u64, Totals) {
        let mut written = lock(&self.written);
        written.is_closed = true;
        (written.records, written.failures, mem::take(&mut written.totals))
    }
}
