//! The table of a tournament: any number of matches, pooled by the names of their engines.

mod engines;
mod notes;
mod row;

use std::cmp::Ordering;
use std::collections::{BTreeMap, HashSet};

use super::ladder;
use super::played::Fault;
use super::settings::{Contestant, EngineSettings};
use super::statistics::ratings::{Encounter, rate};
use super::tally::{Digest, Match, half_points_of};
use crate::board::Side;
use engines::Engines;
pub(crate) use engines::{Anchor, StandingsError};
pub(crate) use row::{Results, Row};

pub(crate) struct Standings {
    /// Best first.
    pub rows: Vec<Row>,
    /// Sentences on what the ratings are measured from, and on why any is missing or doubtful.
    pub notes: Vec<String>,
    /// The pairs that the ratings leave out, because they repeat another move for move.
    pub repeated_pairs: u64,
}

impl Standings {
    pub fn new(matches: &[Match], anchors: &[Anchor]) -> Result<Standings, StandingsError> {
        let engines = Engines::of(matches)?;
        let fixed = engines.anchored(anchors)?;
        let (mut rows, encounters) = (rows(matches, &engines), encounters(matches, &engines));
        let ratings = rate(&encounters, &fixed);
        rows.iter_mut().zip(&ratings.ratings).for_each(|(row, rating)| row.rating = *rating);

        let level_rating = |variants: &Vec<&EngineSettings>| ladder::rating_of(variants[0].level?);
        let levels: Vec<_> = engines.0.iter().map(level_rating).collect();
        if levels.iter().any(Option::is_some) {
            let placed = rate(&encounters, &levels).ratings.into_iter().zip(&levels);
            for (row, (rating, level)) in rows.iter_mut().zip(placed) {
                row.on_ladder = rating.filter(|_| level.is_none());
            }
        }
        let mut notes = notes::on_ratings(&engines, &rows, &ratings, &fixed);
        let others = rows.iter().zip(&levels).filter(|(_, level)| level.is_none());
        notes.extend(others.filter_map(|(row, _)| notes::on_the_ladder(&engines, row)));
        let played = matches.iter().map(|it| it.tally.pairs.count() + it.tally.repeated_pairs);
        let counted = encounters.iter().map(|it| it.pairs.count());
        let repeated_pairs =
            played.map(u64::from).sum::<u64>() - counted.map(u64::from).sum::<u64>();
        notes.extend(notes::on_pooling(&engines, matches, repeated_pairs));
        Ok(Standings { rows: ranked(rows, &ratings.reach), notes, repeated_pairs })
    }

    pub fn games(&self) -> u64 {
        self.rows.iter().map(|row| row.results.games()).sum::<u64>() / 2
    }
}

/// A row for each engine, with all the games that it has played.
fn rows(matches: &[Match], engines: &Engines) -> Vec<Row> {
    let count = engines.0.len();
    let row = |number| Row {
        name: engines.name(number).to_owned(),
        against: vec![Results::default(); count],
        ..Row::default()
    };
    let mut rows: Vec<Row> = (0..count).map(row).collect();
    for Match { settings, tally, .. } in matches {
        let [first, second] = engines.numbers_in(settings);
        for (contestant, own, other, results) in [
            (Contestant::First, first, second, [tally.wins, tally.draws, tally.losses]),
            (Contestant::Second, second, first, [tally.losses, tally.draws, tally.wins]),
        ] {
            let row = &mut rows[own];
            row.results.add(results);
            row.against[other].add(results);
            row.seconds += tally.thinking(contestant).as_secs_f64();
            for (sum, fault) in row.forfeits.iter_mut().zip(Fault::ALL) {
                *sum += u64::from(tally.forfeits(contestant, fault));
            }
        }
    }
    rows
}

/// The evidence for the ratings: an encounter for each two engines that have met. A pair counts
/// once, even if it comes in several matches, as it does when those share a seed. A game without
/// its partner counts unless it repeats a game that is counted.
fn encounters(matches: &[Match], engines: &Engines) -> Vec<Encounter> {
    // Games are seen by the engine with the lower number. A game's flag says whether it had Black.
    let mut evidence = BTreeMap::<_, (HashSet<[Digest; 2]>, HashSet<(bool, Digest)>)>::new();
    for Match { settings, tally, .. } in matches {
        let [first, second] = engines.numbers_in(settings);
        let (pairs, games) = evidence.entry([first.min(second), first.max(second)]).or_default();
        let unpaired = tally
            .unpaired_games()
            .map(|(slot, game)| (slot.side(Contestant::First) == Side::Black, game));
        if first < second {
            pairs.extend(tally.distinct_pairs());
            games.extend(unpaired);
        } else {
            pairs.extend(tally.distinct_pairs().map(|[one, two]| [two, one].map(Digest::reversed)));
            games.extend(unpaired.map(|(has_black, game)| (!has_black, game.reversed())));
        }
    }
    let encounter = |(engines, (pairs, mut games)): (_, (HashSet<[Digest; 2]>, HashSet<_>))| {
        let mut encounter = Encounter { engines, ..Encounter::default() };
        for pair in pairs {
            encounter.pairs.add(half_points_of(pair));
            games.remove(&(true, pair[0]));
            games.remove(&(false, pair[1]));
        }
        games.iter().for_each(|(_, game)| encounter.unpaired[usize::from(game.half_points)] += 1);
        encounter
    };
    evidence.into_iter().map(encounter).collect()
}

/// Puts the rows, and the columns of the cross table, in the order of strength.
fn ranked(rows: Vec<Row>, reach: &[usize]) -> Vec<Row> {
    let mut numbered: Vec<(usize, Row)> = rows.into_iter().enumerate().collect();
    // Equal results must tie, whatever rounding has left in the last digits.
    let elo = |row: &Row| row.rating.map(|it| (it.elo * 100.0).round());
    let key = |(number, row): &(usize, Row)| (reach[*number], elo(row), row.results.share());
    numbered.sort_by(|one, other| key(other).partial_cmp(&key(one)).unwrap_or(Ordering::Equal));
    let order: Vec<usize> = numbered.iter().map(|&(number, _)| number).collect();
    let reorder =
        |row: Row| Row { against: order.iter().map(|&it| row.against[it]).collect(), ..row };
    numbered.into_iter().map(|(_, row)| reorder(row)).collect()
}
