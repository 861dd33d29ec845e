//! Playing a schedule or the rest of one, and reading the results of earlier runs.

use std::io;
use std::num::NonZeroUsize;
use std::path::{Path, PathBuf};
use std::process::ExitCode;
use std::sync::Arc;
use std::time::Duration;

use anyhow::{anyhow, ensure};

use super::arguments::ContestArguments;
use super::console::Console;
use super::status::{Status, games_in};
use crate::app::arena::{
    Archive, Builds, Event, Launcher, Log, Match, Played, ResultFile, Runner, Schedule, Settings,
    processor_time,
};
use crate::app::cli::console::{is_broken_pipe, unfinished};
use crate::app::cli::interrupt::{self, Repeated, stop_on_ctrl_c};
use crate::app::cli::options::{is_same_file, usage_error};
use crate::util::text::counted;

/// How long the engines and the summary may take after Ctrl-C.
const GRACE: Duration = Duration::from_secs(10);

/// How a match or a tournament shows its games and its results.
pub(in crate::app::cli) trait Reporter: Send + Sync {
    /// What is being played, as in `the match`.
    const CONTEST: &str;
    /// The columns of a game's row in TSV.
    const COLUMNS: &[&str];

    fn console(&self) -> &Console;

    /// Announces the run, and puts up its progress bar.
    fn begin(&mut self, matches: &[Match], scheduled: u64);

    /// Shows the state of play on the progress bar.
    fn progress(&mut self, matches: &[Match]);

    fn game(&self, settings: &Settings, played: &Played) -> io::Result<()>;

    /// `overhead` is the runner's own processor time for each game that it has just played.
    fn summary(
        &self,
        matches: &[Match],
        scheduled: u64,
        status: Status,
        overhead: Option<Duration>,
    ) -> anyhow::Result<()>;
}

/// A match or a tournament that is ready to be played.
pub(in crate::app::cli) struct Contest {
    pub schedule: Schedule,
    /// Those of the schedule, and then any others that the file holds.
    pub matches: Vec<Match>,
    /// The file that is resumed.
    pub file: Option<ResultFile>,
    pub mixes_builds: bool,
}

impl Contest {
    pub fn play<R: Reporter>(
        self,
        arguments: &ContestArguments,
        jobs: Option<NonZeroUsize>,
        mut reporter: R,
    ) -> anyhow::Result<ExitCode> {
        let builds = Arc::new(self.builds(arguments)?);
        self.check(arguments, reporter.console())?;
        let Contest { schedule, mut matches, mut file, .. } = self;
        let scheduled = schedule.games() + games_in(&matches[schedule.matches.len()..]);
        let stop = stop_on_ctrl_c(GRACE, Repeated::IsIgnored)?;
        let log =
            arguments.log.as_ref().map(|path| Log::open(path, &stop)).transpose()?.map(Arc::new);
        let logged = || log.as_deref().map_or(Ok(()), Log::check);
        let jobs = jobs.unwrap_or(NonZeroUsize::MIN);
        let launcher = Launcher {
            timeout: arguments.start_timeout,
            limits_thinking: arguments.stall_timeout.is_some(),
            builds: Arc::clone(&builds),
            has_set_up_positions: schedule.has_set_up_positions(),
            log: log.clone(),
            stop: stop.clone(),
        };
        let runner = Runner::start(&schedule, &matches, jobs, launcher);
        logged()?;
        if stop.is_raised() && runner.is_err() {
            reporter.console().note("interrupted before the first game");
            return Ok(interrupt::exit_code());
        }
        let mut runner = runner?;
        // Only now, so that an engine that cannot start leaves no file behind and destroys none.
        if let (None, Some(path)) = (&file, &arguments.out) {
            file = Some(ResultFile::create(path, arguments.overwrite)?);
        }
        begin(&mut reporter, &matches, scheduled)?;

        let (games_before, time_before) = (games_in(&matches), processor_time());
        let outcome = runner.run(&mut matches, |index, event, matches| {
            let settings = &matches[index].settings;
            let played = match event {
                Event::Played(played) => played,
                Event::Replayed(slot) => {
                    let game = settings.name_of_game(slot.number());
                    let note = format!("{game}: the runner was suspended; playing it again");
                    reporter.console().note(&note);
                    return Ok(());
                }
            };
            let builds = [&settings.first, &settings.second].map(|it| builds.after_game(it));
            if let Some(file) = &mut file {
                file.append(&schedule, index, &builds, played)?;
            }
            reporter.console().bar.inc(1);
            reporter.progress(matches);
            anyhow::Ok(reporter.game(settings, played)?)
        });
        let spent = processor_time().zip(time_before).map(|(after, before)| after - before);
        let played = u32::try_from(games_in(&matches) - games_before).ok();
        let overhead = spent.zip(played).and_then(|(spent, played)| spent.checked_div(played));
        runner.finish();

        let outcome = unless_hung_up(outcome).and_then(|()| Ok(logged()?));
        let cut_short = if outcome.is_ok() { Status::Interrupted } else { Status::Failed };
        let status = Status::of(&matches, scheduled).unwrap_or(cut_short);
        let printed = unless_hung_up(reporter.summary(&matches, scheduled, status, overhead));
        let closed = file.map(ResultFile::close).transpose();
        if status == cut_short && arguments.out.is_some() {
            reporter.console().note("to go on, run the same command with --resume");
        }
        // Once every game is played, it is no fault that nobody reads the rest.
        let is_fault = |error: &anyhow::Error| status == Status::Failed || !is_broken_pipe(error);
        if let Some(error) = [outcome, printed].into_iter().filter_map(Result::err).find(is_fault) {
            return Err(unfinished(error, R::CONTEST));
        }
        closed?;
        Ok(if status == Status::Interrupted { interrupt::exit_code() } else { ExitCode::SUCCESS })
    }

    /// The builds of the engines, which must be those that played the games that are resumed.
    fn builds(
        &self,
        ContestArguments { out, log, .. }: &ContestArguments,
    ) -> anyhow::Result<Builds> {
        let engines = self.schedule.matches.iter().flat_map(|it| [&it.first, &it.second]);
        let is_ours = |path: &Path| out.iter().chain(log).any(|ours| is_same_file(ours, path));
        let builds = Builds::read(engines, self.mixes_builds, is_ours);
        if let Some(path) = out {
            let checked = self
                .matches
                .iter()
                .try_for_each(|it| builds.check_against(&it.settings, &it.builds));
            checked.map_err(|why| anyhow!("{}: cannot resume: {why}", path.display()))?;
        }
        Ok(builds)
    }

    fn check(
        &self,
        ContestArguments { out, log, .. }: &ContestArguments,
        console: &Console,
    ) -> anyhow::Result<()> {
        if self.schedule.games() == 0 {
            let (shard, games) = (self.schedule.shard, self.schedule.matches[0].games);
            return Err(usage_error(format!("shard {shard} gets none of the {games} games")));
        }
        if out.as_ref().zip(log.as_ref()).is_some_and(|(out, log)| is_same_file(out, log)) {
            return Err(usage_error("--out and --log name the same file"));
        }
        if let Some(path) =
            out.as_ref().filter(|_| self.file.as_ref().is_some_and(ResultFile::ends_torn))
        {
            console.note(&format!(
                "{}: the last game is cut short and will be played again",
                path.display()
            ));
        }
        Ok(())
    }
}

/// A write to a terminal that has hung up is an interruption, and no failure.
fn unless_hung_up(outcome: anyhow::Result<()>) -> anyhow::Result<()> {
    outcome.or_else(
        |it| if it.is::<io::Error>() && interrupt::has_hung_up() { Ok(()) } else { Err(it) },
    )
}

fn begin<R: Reporter>(reporter: &mut R, matches: &[Match], scheduled: u64) -> anyhow::Result<()> {
    reporter.begin(matches, scheduled);
    reporter.progress(matches);
    let (console, games) = (reporter.console(), games_in(matches));
    console.bar.set_position(games);
    console.bar.reset_eta();
    if games > 0 {
        console.note(&format!("resuming after {}", counted(games, "game")));
    }
    console.header(R::COLUMNS).map_err(|error| unfinished(error.into(), R::CONTEST))
}

/// Shows the games of result files, and returns them in the archive. There is at least one.
pub(in crate::app::cli) fn read_results<R: Reporter>(
    paths: &[PathBuf],
    mut archive: Archive,
    reporter: &R,
) -> anyhow::Result<Archive> {
    reporter.console().header(R::COLUMNS)?;
    for path in paths {
        if archive.read(path, |settings, played| anyhow::Ok(reporter.game(settings, played)?))? {
            reporter
                .console()
                .note(&format!("{}: ignoring a last game that is cut short", path.display()));
        }
    }
    ensure!(!archive.matches.is_empty(), "the files hold no game");
    Ok(archive)
}
