//! What `match` and `tournament` share: playing a schedule or the rest of one, reading the results
//! of earlier runs, and printing around a progress bar.

pub(super) mod arguments;

use std::io::{self, Write};
use std::num::NonZeroUsize;
use std::path::{Path, PathBuf};
use std::process::ExitCode;
use std::sync::Arc;
use std::time::Duration;

use anyhow::{anyhow, ensure};
use indicatif::{ProgressBar, ProgressStyle};
use serde::Serialize;
use serde_json::{Value, json};

use super::cells;
use super::console::{complain, is_broken_pipe, say, unfinished};
use super::interrupt::{self, Repeated, stop_on_ctrl_c};
use super::options::{OutputFormat, usage_error};
use crate::app::arena::{
    Archive, Builds, Ending, Event, Launcher, Log, Match, Played, ResultFile, Runner, Schedule,
    Settings, processor_time,
};
use crate::notation::transcript;
use crate::util::storage::is_same_file;
use crate::util::text::counted;
pub(super) use arguments::{ContestArguments, engine};

/// How long the engines and the summary may take after Ctrl-C.
const GRACE: Duration = Duration::from_secs(10);

/// How a match or a tournament shows its games and its results.
pub(super) trait Reporter: Send + Sync {
    /// What is being played, as in `the match`.
    const CONTEST: &str;
    /// The TSV columns and the JSON keys of a game.
    const COLUMNS: &[&str];

    fn console(&self) -> &Console;

    /// Announces the run, and puts up its progress bar.
    fn begin(&mut self, matches: &[Match], scheduled: u64);

    /// Shows the state of play on the progress bar.
    fn progress(&mut self, matches: &[Match]);

    /// What a note on stderr calls a game.
    fn name_of_game(settings: &Settings, number: u32) -> String;

    /// A value for each of the [`Reporter::COLUMNS`].
    fn row(settings: &Settings, played: &Played) -> Vec<Value>;

    /// Prints a game, and a note if it was forfeited.
    fn game(&self, settings: &Settings, played: &Played) -> io::Result<()> {
        if let Ending::Forfeited { loser, fault, reason } = &played.ending {
            let game = Self::name_of_game(settings, played.slot.number());
            let loser = &settings.engine(*loser).name;
            self.console().note(&format!("{game}: {loser} forfeits ({fault}): it {reason}"));
        }
        self.console().row(Self::COLUMNS, || Self::row(settings, played))
    }

    /// `overhead` is the runner's own processor time for each game that it has just played.
    fn summary(
        &self,
        matches: &[Match],
        scheduled: u64,
        status: Status,
        overhead: Option<Duration>,
    ) -> anyhow::Result<()>;
}

/// The last three values of a game's row: a word for its ending, a forfeit's reason, and the moves.
pub(super) fn ending_and_moves(played: &Played) -> [Value; 3] {
    let [ending, reason] = match &played.ending {
        Ending::Finished => [json!("finished"), Value::Null],
        Ending::Resigned { .. } => [json!("resigned"), Value::Null],
        Ending::Forfeited { fault, reason, .. } => [json!(fault), json!(reason)],
    };
    [ending, reason, json!(transcript(&played.game))]
}

/// A match or a tournament that is ready to be played.
pub(super) struct Contest {
    pub schedule: Schedule,
    /// The matches of the schedule, and then any others that the resumed file holds.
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
                    let game = R::name_of_game(settings, slot.number());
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
pub(super) fn read_results<R: Reporter>(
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

/// Why there are no more games.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[serde(rename_all = "lowercase")]
pub(super) enum Status {
    Verdict,
    Complete,
    /// The SPRT has given up. To a script this is one more way to end without a verdict.
    #[serde(rename = "complete")]
    Exhausted,
    Interrupted,
    /// An engine could not be restarted, or a result could not be written.
    Failed,
    /// The files of a report lack some games.
    Partial,
}

impl Status {
    /// The status of matches that have reached their end, given the number of games `scheduled`.
    pub fn of(matches: &[Match], scheduled: u64) -> Option<Status> {
        match matches {
            [only] if only.tally.has_verdict() => Some(Status::Verdict),
            _ if games_in(matches) == scheduled => Some(Status::Complete),
            [only] if only.tally.is_exhausted() => Some(Status::Exhausted),
            _ => None,
        }
    }

    /// `contest` is `match` or `tournament`.
    pub fn explanation(self, contest: &str) -> String {
        match self {
            Status::Verdict => "the test has its verdict".into(),
            Status::Complete => "all were played".into(),
            Status::Exhausted => "more would only repeat them".into(),
            Status::Interrupted => format!("the {contest} was interrupted"),
            Status::Failed => format!("an error ended the {contest}"),
            Status::Partial => "the others are not in these files".into(),
        }
    }
}

fn games_in(matches: &[Match]) -> u64 {
    matches.iter().map(|it| u64::from(it.tally.games())).sum()
}

pub(super) struct Console {
    pub format: OutputFormat,
    /// Hidden unless games are being played and stderr is a terminal.
    pub bar: ProgressBar,
}

impl Console {
    pub fn new(format: OutputFormat) -> Console {
        Console { format, bar: ProgressBar::hidden() }
    }

    /// A line on stderr. The games go on even if nobody reads that.
    pub fn note(&self, line: &str) {
        self.bar.suspend(|| complain(line));
    }

    pub fn header(&self, columns: &[&str]) -> io::Result<()> {
        if self.format == OutputFormat::Tsv { self.print(&columns.join("\t")) } else { Ok(()) }
    }

    /// Prints a game as a line of TSV or of JSON, with a value for each column. In text, a game has
    /// no line.
    pub fn row(&self, columns: &[&str], values: impl FnOnce() -> Vec<Value>) -> io::Result<()> {
        let tsv = |(&column, value): (&&str, Value)| match value {
            Value::Null => String::new(),
            Value::Number(seconds) if seconds.is_f64() => {
                format!("{:.6}", seconds.as_f64().unwrap_or_default())
            }
            // Moves from a set-up position begin with its board, which must stay as it is.
            Value::String(moves) if column == "moves" => moves,
            Value::String(text) => cells::text(&text),
            number => number.to_string(),
        };
        let json =
            |(column, value): (&&str, Value)| format!("\"{column}\":{}", cells::json(&value));
        let line = match self.format {
            OutputFormat::Text => return Ok(()),
            OutputFormat::Tsv => {
                columns.iter().zip(values()).map(tsv).collect::<Vec<_>>().join("\t")
            }
            OutputFormat::Jsonl => {
                let fields: Vec<_> = columns.iter().zip(values()).map(json).collect();
                format!("{{{}}}", fields.join(","))
            }
        };
        self.print(&line)
    }

    /// The last lines, or the last object.
    pub fn summary(
        &self,
        lines: impl FnOnce() -> Vec<String>,
        json: impl FnOnce() -> String,
    ) -> io::Result<()> {
        self.bar.finish_and_clear();
        match self.format {
            OutputFormat::Text => lines().iter().try_for_each(|line| say(line)),
            OutputFormat::Jsonl => self.print(&json()),
            // The summary would not fit the columns.
            OutputFormat::Tsv => {
                lines().iter().for_each(|line| complain(line));
                Ok(())
            }
        }
    }

    fn print(&self, line: &str) -> io::Result<()> {
        self.bar.suspend(|| writeln!(io::stdout(), "{line}"))
    }
}

pub(super) fn progress_bar(length: u64) -> ProgressBar {
    let style = ProgressStyle::with_template("{pos}/{len} {bar:12} {eta:>3}  {wide_msg}");
    ProgressBar::new(length).with_style(style.expect("the template is valid"))
}
