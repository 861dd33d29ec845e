//! Playing a match, or the rest of one.

use std::num::NonZeroUsize;
use std::process::ExitCode;
use std::time::Duration;

use super::arguments::PlayArguments;
use super::printer::Printer;
use super::summary::{Status, Summary};
use super::{Arguments, engines};
use crate::app::arena::{
    Archive, MAX_GAMES, Openings, ResultFile, Runner, Schedule, Settings, Shard, Tally,
    processor_time,
};
use crate::app::cli::console::{is_broken_pipe, unfinished};
use crate::app::cli::input;
use crate::app::cli::interrupt::{self, Repeated, stop_on_ctrl_c};
use crate::app::cli::options::usage_error;
use crate::util::random::fresh_seed;

/// The length of a match without `--games` or `--sprt`.
const DEFAULT_GAMES: u32 = 100;
/// How long the engines and the summary may take after Ctrl-C.
const GRACE: Duration = Duration::from_secs(10);

pub(super) fn run(arguments: &Arguments) -> anyhow::Result<ExitCode> {
    let play = &arguments.play;
    let mut printer = Printer::new(arguments.format);
    let (schedule, mut tally, mut file) = prepare(arguments, &printer)?;
    let settings = &schedule.settings;
    let scheduled = schedule.slots().count() as u32;
    if scheduled == 0 {
        let (shard, games) = (schedule.shard, settings.games);
        return Err(usage_error(format!("shard {shard} gets none of the {games} games")));
    }

    let stop = stop_on_ctrl_c(GRACE, Repeated::IsIgnored)?;
    let jobs = arguments.jobs.unwrap_or(NonZeroUsize::MIN);
    let mut runner = Runner::start(&schedule, jobs, play.start_timeout, &stop)?;
    // Only now, so that an engine that cannot start leaves no file behind and destroys none.
    if let (None, Some(path)) = (&file, &play.out) {
        file = Some(ResultFile::create(path, play.overwrite)?);
    }

    let unfinished = |error| unfinished(error, "the match");
    printer.begin(settings, &tally, scheduled).map_err(|error| unfinished(error.into()))?;
    let (games_before, time_before) = (tally.games(), processor_time());
    let outcome = runner.run(&mut tally, |played, tally| {
        if let Some(file) = &mut file {
            file.append(&schedule, played)?;
        }
        printer.progress(tally);
        anyhow::Ok(printer.game(settings, played)?)
    });
    let spent = processor_time().zip(time_before).map(|(after, before)| after - before);
    let overhead = spent.and_then(|spent| spent.checked_div(tally.games() - games_before));
    runner.finish();

    let cut_short = if outcome.is_ok() { Status::Interrupted } else { Status::Failed };
    let status = Status::of(&tally, scheduled).unwrap_or(cut_short);
    let printed =
        printer.summary(&Summary { settings, tally: &tally, scheduled, status, overhead });
    let closed = file.map(ResultFile::close).transpose();
    let is_unfinished = matches!(status, Status::Interrupted | Status::Failed);
    if is_unfinished && play.out.is_some() {
        printer.note("to go on, run the same command with --resume");
    }
    // Once every game is played, it is no fault that nobody reads the rest.
    for error in [outcome.err(), printed.err().map(Into::into)].into_iter().flatten() {
        if status == Status::Failed || !is_broken_pipe(&error) {
            return Err(unfinished(error));
        }
    }
    closed?;
    Ok(if status == Status::Interrupted {
        interrupt::EXIT_STATUS.into()
    } else {
        ExitCode::SUCCESS
    })
}

/// The schedule, and with `--resume` the games so far and their file.
fn prepare(
    arguments: &Arguments,
    printer: &Printer,
) -> anyhow::Result<(Schedule, Tally, Option<ResultFile>)> {
    let play = &arguments.play;
    let [first, second] = engines::settings(arguments)?;
    let openings = match &play.openings {
        Some(path) => {
            let (openings, warnings) =
                Openings::read(path, arguments.hints.into(), play.opening_plies)?;
            warnings.iter().for_each(|warning| input::warn(&path.display().to_string(), warning));
            openings
        }
        None => Openings::built_in(play.opening_plies)?,
    };
    let mut archive = Archive::default();
    let resumed = play.out.as_deref().filter(|_| play.resume);
    let file = resumed.map(|path| ResultFile::resume(path, &mut archive)).transpose()?;

    let earlier_seed = archive.settings().map(|settings| settings.seed);
    let settings = Settings {
        first,
        second,
        games: game_count(play, &openings),
        seed: arguments.seed.or(earlier_seed).unwrap_or_else(fresh_seed),
        openings: openings.fingerprint(),
        sprt: play.sprt,
        stall_timeout: play.stall_timeout,
        time_margin: play.time_margin.unwrap_or_default(),
    };
    let schedule = Schedule::new(settings, play.shard.unwrap_or(Shard::WHOLE), openings);
    let (Some(path), Some(resumed_file)) = (resumed, &file) else {
        return Ok((schedule, Tally::new(play.sprt), None));
    };
    let tally = archive.resume(&schedule, path)?;
    if resumed_file.ends_torn() {
        let name = path.display();
        printer.note(&format!("{name}: the last game is cut short and will be played again"));
    }
    Ok((schedule, tally, file))
}

fn game_count(play: &PlayArguments, openings: &Openings) -> u32 {
    // Beyond this the openings repeat, and with engines that always choose alike so do the games.
    let each_opening_twice = (2 * openings.count()).min(MAX_GAMES as usize) as u32;
    play.games.unwrap_or(if play.sprt.is_some() { each_opening_twice } else { DEFAULT_GAMES })
}
