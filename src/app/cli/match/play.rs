//! From the options of `outflank match` to the match, or the rest of one.

use super::Arguments;
use crate::app::arena::{Archive, EngineSettings, MAX_GAMES, Match, Schedule};
use crate::app::cli::contest::{Contest, engine};
use crate::util::random::fresh_seed;

pub(super) fn prepare(arguments: &Arguments) -> anyhow::Result<Contest> {
    let Arguments { play, contest, .. } = arguments;
    let engines = engines(arguments)?;
    let openings = contest.openings(arguments.hints)?;
    let mut archive = Archive::default();
    archive.mixes_builds = arguments.mix_builds;
    let file = contest.resumed_file(&mut archive)?;

    let seed = arguments.seed.or(archive.seed()).unwrap_or_else(fresh_seed);
    let mut settings = contest.settings(engines, seed, &openings.fingerprint());
    settings.sprt = play.sprt;
    if play.sprt.is_some() && contest.games.is_none() {
        // Beyond this the openings repeat, and with engines that always choose alike so do the
        // games.
        settings.games = (2 * openings.count()).min(MAX_GAMES as usize) as u32;
    }
    let resume = |path| archive.resume(path, contest.shard(), |_| Ok(settings.clone()));
    let begun = contest.out.as_deref().map(resume).transpose()?.and_then(|mut it| it.pop());
    let matches = vec![begun.unwrap_or_else(|| Match::new(settings.clone()))];
    Ok(Contest {
        schedule: Schedule::new(vec![settings], contest.shard(), openings),
        matches,
        file,
        mixes_builds: arguments.mix_builds,
    })
}

fn engines(
    Arguments { play, contest, depth, .. }: &Arguments,
) -> anyhow::Result<[EngineSettings; 2]> {
    let engine = |command: &Option<String>, options| {
        engine(command.as_deref().unwrap_or_default(), options, contest, *depth)
    };
    let mut first = engine(&play.first_command, &play.first)?;
    let mut second = engine(&play.second_command, &play.second)?;
    if first.name == second.name {
        first.name += " (first)";
        second.name += " (second)";
    }
    Ok([first, second])
}
