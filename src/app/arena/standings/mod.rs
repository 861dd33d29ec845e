//! The table of a tournament: any number of matches, pooled by the names of their engines.

mod engines;
mod notes;
mod row;

use std::cmp::Ordering;
use std::collections::BTreeMap;

use super::ladder;
use super::played::Fault;
use super::settings::{Contestant, EngineSettings};
use super::statistics::ratings::{Encounter, rate};
use super::tally::Match;
use engines::Engines;
pub(crate) use engines::{Anchor, StandingsError};
pub(crate) use row::{Results, Row};

pub(crate) struct Standings {
    /// Best first.
    pub rows: Vec<Row>,
    /// Sentences on what the ratings are measured from, and on why any is missing or doubtful.
    pub notes: Vec<String>,
}

impl Standings {
    pub fn new(matches: &[Match], anchors: &[Anchor]) -> Result<Standings, StandingsError> {
        let engines = Engines::of(matches)?;
        let fixed = engines.anchored(anchors)?;
        let (mut rows, encounters) = pool(matches, &engines);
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
        notes.extend(notes::doubts(&engines, matches));
        Ok(Standings { rows: ranked(rows, &ratings.reach), notes })
    }

    pub fn games(&self) -> u64 {
        self.rows.iter().map(|row| row.results.games()).sum::<u64>() / 2
    }
}

/// A row for each engine, and an encounter for each two that have met.
fn pool(matches: &[Match], engines: &Engines) -> (Vec<Row>, Vec<Encounter>) {
    let count = engines.0.len();
    let row = |number| Row {
        name: engines.name(number).to_owned(),
        against: vec![Results::default(); count],
        ..Row::default()
    };
    let mut rows: Vec<Row> = (0..count).map(row).collect();
    let mut encounters = BTreeMap::new();
    for Match { settings, tally } in matches {
        for contestant in Contestant::BOTH {
            let number = |it| engines.number(&settings.engine(it).name).expect("all are listed");
            let (own, other) = (number(contestant), number(contestant.other()));
            let (mut results, mut pairs, mut unpaired) =
                ([tally.wins, tally.draws, tally.losses], tally.pairs.0, tally.unpaired);
            if contestant == Contestant::Second {
                results.reverse();
                pairs.reverse();
                unpaired.reverse();
            }
            let row = &mut rows[own];
            row.results.add(results);
            row.against[other].add(results);
            row.seconds += tally.thinking(contestant).as_secs_f64();
            for (sum, fault) in row.forfeits.iter_mut().zip(Fault::ALL) {
                *sum += u64::from(tally.forfeits(contestant, fault));
            }
            if own < other {
                let engines = [own, other];
                let sums = encounters
                    .entry(engines)
                    .or_insert(Encounter { engines, ..Encounter::default() });
                let sums = sums.pairs.0.iter_mut().chain(&mut sums.unpaired);
                sums.zip(pairs.into_iter().chain(unpaired)).for_each(|(sum, count)| *sum += count);
            }
        }
    }
    (rows, encounters.into_values().collect())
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
