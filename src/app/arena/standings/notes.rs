//! The sentences below the table.

use std::collections::{BTreeSet, HashMap};

use super::engines::Engines;
use super::row::Row;
use crate::app::arena::build::Build;
use crate::app::arena::ladder;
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

/// Which games were pooled although their engines differ, and how many pairs were repeats.
pub(super) fn on_pooling(engines: &Engines, matches: &[Match], repeated: u64) -> Vec<String> {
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
    let (mut builds, mut rebuilt) = (HashMap::<_, Build>::new(), BTreeSet::new());
    for Match { settings, builds: played, .. } in matches {
        for (engine, played) in [&settings.first, &settings.second].into_iter().zip(played) {
            let earlier = builds.entry((&engine.name, &engine.command)).or_default();
            if earlier.merge(played).is_err() || played.is_mixed() {
                rebuilt.insert(&engine.name);
            }
        }
    }
    let several = |name| format!("{name} has played in several builds, whose games are pooled.");
    notes.extend(rebuilt.into_iter().map(several));
    if repeated > 0 {
        notes.push(format!(
            "{} repeated others move for move. The ratings count each pair once.",
            counted(repeated, "whole pair")
        ));
    }
    notes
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
