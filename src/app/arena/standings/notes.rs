//! The sentences below the table.

use std::collections::HashSet;

use super::engines::Engines;
use super::row::Row;
use crate::app::arena::ladder;
use crate::app::arena::settings::Contestant;
use crate::app::arena::statistics::ratings::{Rating, Ratings};
use crate::app::arena::tally::Match;
use crate::util::text::counted;

/// What the ratings are measured from, and why any is missing.
pub(super) fn on_ratings(
    engines: &Engines,
    rows: &[Row],
    ratings: &Ratings,
    fixed: &[Option<f64>],
) -> Vec<String> {
    let mut notes = Vec::new();
    let anchors = engines.list((0..rows.len()).filter(|&it| fixed[it].is_some()));
    if rows.iter().any(|row| row.rating.is_some()) {
        let origin = if anchors.is_empty() { "the mean of the rated engines" } else { &anchors };
        notes.push(format!("Ratings and their 95% intervals are measured from {origin}."));
    }
    let is_split = ratings.parts.len() > 1;
    if is_split {
        let parts: Vec<_> =
            ratings.parts.iter().map(|part| format!("({})", engines.list(part.clone()))).collect();
        notes.push(format!(
            "The field falls into unconnected parts, with no game between them: {}. Only a part that holds an --anchor is rated.",
            parts.join(" and ")
        ));
    }
    let mut beyond_compare = Vec::new();
    for (number, Row { name, results, .. }) in
        rows.iter().enumerate().filter(|(_, it)| it.rating.is_none())
    {
        match results.share() {
            None => notes.push(format!("{name} has played no game.")),
            Some(1.0) => notes.push(format!(
                "{name} has a perfect score: it won every game, and so has no finite rating."
            )),
            Some(0.0) => {
                notes.push(format!("{name} lost every game, and so has no finite rating."))
            }
            Some(_) => beyond_compare.extend((!is_split).then_some(number)),
        }
    }
    if !beyond_compare.is_empty() {
        notes.push(format!(
            "No finite rating for {}: between them and the others, all points went one way.",
            engines.list(beyond_compare)
        ));
    }
    notes
}

/// Reasons to distrust the table.
pub(super) fn doubts(engines: &Engines, matches: &[Match]) -> Vec<String> {
    let mixed = engines.0.iter().filter(|variants| variants.len() > 1);
    let mut notes: Vec<_> = mixed
        .map(|it| {
            format!(
                "{} is the name of {} different settings, whose games are pooled.",
                it[0].name,
                it.len()
            )
        })
        .collect();
    let repeated = repeated_pairs(matches);
    if repeated > 0 {
        notes.push(format!(
            "With {} repeated, the intervals may be too narrow.",
            counted(repeated, "whole pair")
        ));
    }
    notes
}

/// Two matches of the same engines repeat each other too, if they have one seed.
fn repeated_pairs(matches: &[Match]) -> usize {
    let mut distinct = HashSet::new();
    for Match { settings, tally } in matches {
        let mut contestants = Contestant::BOTH;
        contestants.sort_by_key(|&it| &settings.engine(it).name);
        let names = contestants.map(|it| &settings.engine(it).name);
        distinct.extend(tally.distinct_pairs(contestants[0]).map(|pair| (names, pair)));
    }
    matches.iter().map(|it| it.tally.pairs.count() as usize).sum::<usize>() - distinct.len()
}

/// Where an engine stands among the levels, if it has met any.
pub(super) fn on_the_ladder(engines: &Engines, row: &Row) -> Option<String> {
    let name = &row.name;
    if let Some(Rating { elo, error }) = row.on_ladder {
        let place = ladder::place_of(elo);
        return Some(format!(
            "On the ladder of levels, {name} is at {elo:.0} ± {error:.0}: {place}."
        ));
    }
    let met = engines
        .0
        .iter()
        .zip(&row.against)
        .filter_map(|(it, results)| it[0].level.zip(results.share()));
    let (levels, shares): (Vec<u8>, Vec<f64>) = met.unzip();
    let place = match shares.iter().sum::<f64>() / shares.len() as f64 {
        1.0 => format!("above level {}", levels.iter().max()?),
        0.0 => format!("below level {}", levels.iter().min()?),
        _ => return None,
    };
    Some(format!(
        "On the ladder of levels, {name} is {place}, by more than these games can measure."
    ))
}
