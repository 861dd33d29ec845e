//! Playing the games of a schedule, several at once.

use std::num::NonZeroUsize;
use std::ops::ControlFlow::{Break, Continue};
use std::sync::Mutex;
use std::thread;
use std::time::Duration;

use super::driver::{Driver, Launcher, StartError};
use super::played::{Ending, Played, Slot};
use super::referee;
use super::schedule::Schedule;
use super::settings::Contestant;
use super::tally::Tally;
use crate::search::Stop;
use crate::util::parallel;
use crate::util::threads::lock;

/// The two engines of one job, which play one game after another. One that forfeits is started
/// afresh.
#[derive(Default)]
struct EnginePair([Option<Box<dyn Driver>>; 2]);

/// What the jobs share: it hands out the games, and takes in their results.
struct Dispatcher<'a, Slots, Report> {
    slots: Slots,
    tally: &'a mut Tally,
    report: Report,
}

/// Engines that have started and wait for their games. Dropping the runner kills them.
pub(crate) struct Runner<'a> {
    schedule: &'a Schedule,
    launcher: Launcher,
    pairs: Vec<EnginePair>,
}

impl<'a> Runner<'a> {
    /// Starts both engines once for each job, so that one that cannot start costs no game.
    pub fn start(
        schedule: &'a Schedule,
        jobs: NonZeroUsize,
        timeout: Duration,
        stop: &Stop,
    ) -> Result<Runner<'a>, StartError> {
        let has_set_up_positions = schedule.has_set_up_positions();
        let launcher = Launcher { timeout, has_set_up_positions, stop: stop.clone() };
        let pairs = schedule.slots().take(jobs.get()).map(|_| EnginePair::default()).collect();
        let mut runner = Runner { schedule, launcher, pairs };
        at_every(&mut runner.pairs, |pair| pair.fill(schedule, &runner.launcher).map(drop))?;
        Ok(runner)
    }

    /// Plays the games that `tally` lacks, until the schedule ends, a verdict is reached, the stop
    /// is raised or something fails. Each game is counted and then reported, one at a time.
    pub fn run<E: From<StartError> + Send>(
        &mut self,
        tally: &mut Tally,
        report: impl FnMut(&Played, &Tally) -> Result<(), E> + Send,
    ) -> Result<(), E> {
        let Runner { schedule, ref launcher, ref mut pairs } = *self;
        let dispatcher = Mutex::new(Dispatcher { slots: schedule.slots(), tally, report });
        let play_all = |pair: &mut EnginePair| {
            while let Some(slot) = { lock(&dispatcher).next_slot() }
                && let Some(played) = pair.play(schedule, launcher, slot)?
            {
                lock(&dispatcher).record(&played, &launcher.stop)?;
            }
            Ok(())
        };
        at_every(pairs, |pair| play_all(pair).inspect_err(|_| launcher.stop.raise()))
    }

    /// Asks all engines to quit.
    pub fn finish(self) {
        thread::scope(|scope| {
            for driver in self.pairs.into_iter().flat_map(|pair| pair.0).flatten() {
                // An engine that gets no thread is dropped, which kills it.
                let _ = thread::Builder::new().spawn_scoped(scope, || driver.quit());
            }
        });
    }
}

impl<Slots: Iterator<Item = Slot>, Report> Dispatcher<'_, Slots, Report> {
    fn next_slot(&mut self) -> Option<Slot> {
        self.slots.find(|&slot| !self.tally.contains(slot)).filter(|_| !self.tally.has_verdict())
    }

    fn record<E>(&mut self, played: &Played, stop: &Stop) -> Result<(), E>
    where
        Report: FnMut(&Played, &Tally) -> Result<(), E>,
    {
        // Nothing may follow a failed write, which can have left part of a game in the file.
        if stop.is_raised() {
            return Ok(());
        }
        self.tally.add(played);
        let reported = (self.report)(played, self.tally);
        if reported.is_err() || self.tally.has_verdict() {
            stop.raise();
        }
        reported
    }
}

impl EnginePair {
    /// Both drivers, after starting any that is missing.
    fn fill(
        &mut self,
        schedule: &Schedule,
        launcher: &Launcher,
    ) -> Result<[&mut dyn Driver; 2], StartError> {
        let mut take = |contestant: Contestant| {
            let running = self.0[contestant.index()].take();
            running.map_or_else(|| launcher.start(schedule.settings.engine(contestant)), Ok)
        };
        let (first, second) = (take(Contestant::First)?, take(Contestant::Second)?);
        let [first_driver, second_driver] = &mut self.0;
        Ok([first_driver.insert(first).as_mut(), second_driver.insert(second).as_mut()])
    }

    /// Plays one game, unless the match is stopped first.
    fn play(
        &mut self,
        schedule: &Schedule,
        launcher: &Launcher,
        slot: Slot,
    ) -> Result<Option<Played>, StartError> {
        let drivers = match self.fill(schedule, launcher) {
            _ if launcher.stop.is_raised() => return Ok(None),
            drivers => drivers?,
        };
        let played = referee::play(&schedule.settings, drivers, slot, schedule.opening(slot));
        match played {
            Some(Played { ending: Ending::Forfeited { loser, .. }, .. }) => {
                self.0[loser.index()] = None;
            }
            Some(_) => {}
            // An engine in the middle of a search may not listen to `quit`.
            None => *self = EnginePair::default(),
        }
        Ok(played)
    }
}

/// Does a job with each pair on a thread of its own, and returns the first error.
fn at_every<E: From<StartError> + Send>(
    pairs: &mut [EnginePair],
    job: impl Fn(&mut EnginePair) -> Result<(), E> + Sync,
) -> Result<(), E> {
    let jobs = &mut vec![(); pairs.len()];
    let until_an_error = |done: Result<(), E>| done.map_or_else(Break, Continue);
    let error = parallel::stream(pairs.iter_mut(), jobs, |(), pair| job(pair), until_an_error);
    error.map_err(StartError::Job)?.map_or(Ok(()), Err)
}
