//! Playing the games of a schedule, several at once. Each job has two engine processes.

use std::num::NonZeroUsize;
use std::ops::ControlFlow::{Break, Continue};
use std::sync::Mutex;
use std::thread;

use super::driver::{Driver, Launcher, StartError};
use super::played::{Ending, Played, Slot};
use super::process::GameLabel;
use super::referee::{self, Abandoned, Rules};
use super::schedule::{Assignment, Schedule};
use super::settings::{Contestant, EngineSettings, Settings};
use super::tally::Match;
use crate::game::Game;
use crate::search::Stop;
use crate::util::parallel;
use crate::util::threads::lock;

/// How often one game is begun again after a suspension. Without a limit, a runner that a scheduler
/// suspends every few seconds would never finish a game.
const MAX_REPLAYS: u32 = 3;

/// What has become of a game.
pub(crate) enum Event<'a> {
    Played(&'a Played),
    /// The runner was suspended during the game, which now begins again.
    Replayed(Slot),
}

/// What the jobs share: it hands out the games, and takes in their results.
struct Dispatcher<'a, Assignments, Report> {
    assignments: Assignments,
    matches: &'a mut [Match],
    report: Report,
}

/// Engines that have started and wait for their games. Dropping the runner kills them.
///
/// The `matches` that it is given begin with those of the schedule, in its order.
pub(crate) struct Runner<'a> {
    schedule: &'a Schedule,
    launcher: Launcher,
    pairs: Vec<EnginePair>,
}

impl<'a> Runner<'a> {
    /// Starts every engine that has a game left, so that one that cannot start costs no game.
    pub fn start(
        schedule: &'a Schedule,
        matches: &[Match],
        jobs: NonZeroUsize,
        launcher: Launcher,
    ) -> Result<Runner<'a>, StartError> {
        let unplayed = schedule.assignments().filter_map(|it| unplayed(it, matches));
        let mut jobs: Vec<_> =
            unplayed.take(jobs.get()).map(|first| (EnginePair::default(), first)).collect();

        let games_each = schedule.games() / schedule.matches.len() as u64;
        let unfinished = schedule
            .matches
            .iter()
            .zip(matches)
            .filter(|(_, it)| u64::from(it.tally.games()) < games_each);
        let mut later: Vec<_> = unfinished.flat_map(|(it, _)| [&it.first, &it.second]).collect();
        later.sort_by_key(|engine| &engine.name);
        later.dedup();
        for settings in jobs.iter().map(|(_, first)| &schedule.matches[first.index]) {
            later.retain(|&engine| ![&settings.first, &settings.second].contains(&engine));
        }

        let later = Mutex::new(later);
        run_jobs(&mut jobs, |(pair, first)| {
            while let Some(engine) = { lock(&later).pop() } {
                pair.prepare(&[engine], "trial start".into(), &launcher)?;
            }
            pair.prepare_game(&schedule.matches[first.index], first.slots[0], &launcher)
        })?;
        Ok(Runner { schedule, launcher, pairs: jobs.into_iter().map(|(pair, _)| pair).collect() })
    }

    /// Plays the games that `matches` lack, until the schedule ends, a verdict is reached, the stop
    /// is raised or something fails. Each game is counted and then reported with the place of its
    /// match, one at a time.
    pub fn run<E: From<StartError> + Send>(
        &mut self,
        matches: &mut [Match],
        report: impl FnMut(usize, Event<'_>, &[Match]) -> Result<(), E> + Send,
    ) -> Result<(), E> {
        let Runner { schedule, ref launcher, ref mut pairs } = *self;
        let mut dispatcher = Dispatcher { assignments: schedule.assignments(), matches, report };
        // Each job begins with the game that its engines were started for.
        let mut jobs: Vec<_> = pairs.iter_mut().map(|pair| (pair, dispatcher.next())).collect();
        let dispatcher = Mutex::new(dispatcher);
        let play_all = |(pair, first): &mut (&mut EnginePair, Option<Assignment>)| {
            while let Some(Assignment { index, slots }) =
                first.take().or_else(|| lock(&dispatcher).next())
            {
                let record =
                    |event: Event<'_>| lock(&dispatcher).record(index, event, &launcher.stop);
                for slot in slots {
                    let (settings, opening) = (&schedule.matches[index], schedule.opening(slot));
                    for replays in 0.. {
                        match pair.play(settings, replays < MAX_REPLAYS, slot, opening, launcher)? {
                            Ok(played) => {
                                record(Event::Played(&played))?;
                                break;
                            }
                            Err(Abandoned::Suspended) => record(Event::Replayed(slot))?,
                            Err(Abandoned::Stopped) => return Ok(()),
                        }
                    }
                }
            }
            Ok(())
        };
        run_jobs(&mut jobs, |job| play_all(job).inspect_err(|_| launcher.stop.raise()))
    }

    /// Asks all engines to quit.
    pub fn finish(self) {
        thread::scope(|scope| {
            for driver in self.pairs.into_iter().flat_map(EnginePair::into_drivers) {
                // An engine that gets no thread is dropped, which kills it.
                let _ = thread::Builder::new().spawn_scoped(scope, || driver.quit());
            }
        });
    }
}

/// What is left to play of an assignment, if anything.
fn unplayed(mut assignment: Assignment, matches: &[Match]) -> Option<Assignment> {
    let tally = &matches[assignment.index].tally;
    assignment.slots.retain(|&slot| !tally.contains(slot) && !tally.is_decided());
    (!assignment.slots.is_empty()).then_some(assignment)
}

impl<Assignments: Iterator<Item = Assignment>, Report> Dispatcher<'_, Assignments, Report> {
    fn next(&mut self) -> Option<Assignment> {
        self.assignments.find_map(|assignment| unplayed(assignment, self.matches))
    }

    fn record<E>(&mut self, index: usize, event: Event<'_>, stop: &Stop) -> Result<(), E>
    where
        Report: FnMut(usize, Event<'_>, &[Match]) -> Result<(), E>,
    {
        // Nothing may follow a failed write, which can have left part of a game in the file.
        if stop.is_raised() {
            return Ok(());
        }
        if let Event::Played(played) = event {
            self.matches[index].tally.add(played);
        }
        let reported = (self.report)(index, event, self.matches);
        if reported.is_err() || self.matches[index].tally.is_decided() {
            stop.raise();
        }
        reported
    }
}

/// Does the work of each job on a thread of its own, and returns the first error.
fn run_jobs<Job: Send, E: From<StartError> + Send>(
    jobs: &mut [Job],
    work: impl Fn(&mut Job) -> Result<(), E> + Sync,
) -> Result<(), E> {
    let threads = &mut vec![(); jobs.len()];
    let until_an_error = |done: Result<(), E>| done.map_or_else(Break, Continue);
    let error = parallel::stream(jobs.iter_mut(), threads, |(), job| work(job), until_an_error);
    error.map_err(StartError::Job)?.map_or(Ok(()), Err)
}

/// Engines stay running from game to game, unless they forfeit or the next pairing has no use for
/// them. So a job never has more than two. Dropping the pair kills them.
#[derive(Default)]
struct EnginePair {
    running: Vec<Running>,
    label: GameLabel,
}

struct Running {
    engine: EngineSettings,
    driver: Box<dyn Driver>,
}

impl EnginePair {
    /// Starts those of `engines` that are not running, ends all others, and keeps them in this
    /// order. A level that is no longer wanted hands its process to one that is, because a start
    /// costs more than a game between quick levels.
    pub fn prepare(
        &mut self,
        engines: &[&EngineSettings],
        label: String,
        launcher: &Launcher,
    ) -> Result<(), StartError> {
        let (mut kept, unwanted): (Vec<_>, Vec<_>) =
            self.running.drain(..).partition(|it| engines.contains(&&it.engine));
        for Running { engine: former, mut driver } in unwanted {
            let can_take_over = |engine: &&EngineSettings| {
                former.level.is_some()
                    && engine.level.is_some()
                    && kept.iter().all(|it| it.engine != **engine)
            };
            match engines.iter().copied().find(can_take_over) {
                Some(engine) => {
                    driver.process().rename(&engine.name);
                    kept.push(Running { engine: engine.clone(), driver });
                }
                None => driver.quit(),
            }
        }
        self.label.set(label);
        for &engine in engines {
            self.running.push(match kept.iter().position(|it| it.engine == *engine) {
                Some(index) => kept.swap_remove(index),
                None => {
                    Running { engine: engine.clone(), driver: launcher.start(engine, &self.label)? }
                }
            });
        }
        Ok(())
    }

    pub fn prepare_game(
        &mut self,
        settings: &Settings,
        slot: Slot,
        launcher: &Launcher,
    ) -> Result<(), StartError> {
        let engines = Contestant::BOTH.map(|it| settings.engine(it));
        self.prepare(&engines, settings.name_of_game(slot.number()), launcher)
    }

    /// Plays one game, or says why it has no result.
    pub fn play(
        &mut self,
        settings: &Settings,
        may_replay: bool,
        slot: Slot,
        opening: &Game,
        launcher: &Launcher,
    ) -> Result<Result<Played, Abandoned>, StartError> {
        let prepared = self.prepare_game(settings, slot, launcher);
        if launcher.stop.is_raised() {
            return Ok(Err(Abandoned::Stopped));
        }
        prepared?;
        let [first, second] = &mut self.running[..] else { unreachable!("both were prepared") };
        let drivers = [&mut *first.driver as &mut dyn Driver, &mut *second.driver];
        let rules = Rules { limits_thinking: launcher.limits_thinking, may_replay };
        let played = referee::play(settings, rules, drivers, slot, opening);
        match played {
            Ok(Played { ending: Ending::Forfeited { loser, .. }, .. }) => {
                drop(self.running.remove(loser.index()))
            }
            Ok(_) => {}
            // An engine in the middle of a search may not listen to `quit`.
            Err(_) => self.running.clear(),
        }
        Ok(played)
    }

    pub fn into_drivers(self) -> impl Iterator<Item = Box<dyn Driver>> {
        self.running.into_iter().map(|it| it.driver)
    }
}
