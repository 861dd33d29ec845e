//! The table of a tournament and the notes below it. It pools any number of matches by the names
//! of their engines.

use std::cmp::Ordering;
use std::collections::{BTreeMap, BTreeSet, HashMap, HashSet};

use super::build::Build;
use super::played::Fault;
use super::schedule::MAX_ENGINES;
use super::settings::{Contestant, EngineSettings, Settings};
use super::tally::{Digest, Match, half_points_of};
use crate::board::Side;
use crate::player::Level;
use crate::rating::ladder::{place_on_ladder, rating_of_level};
use crate::rating::statistics::ratings::{Encounter, Rating, Ratings, rate};
use crate::util::text::counted;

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

        let level_rating = |variants: &Vec<&EngineSettings>| variants[0].level.map(rating_of_level);
        let levels: Vec<_> = engines.0.iter().map(level_rating).collect();
        if levels.iter().any(Option::is_some) {
            let placed = rate(&encounters, &levels).ratings.into_iter().zip(&levels);
            for (row, (rating, level)) in rows.iter_mut().zip(placed) {
                row.on_ladder = rating.filter(|_| level.is_none());
            }
        }
        let mut notes = notes_on_ratings(&engines, &rows, &ratings, &fixed);
        let others = rows.iter().zip(&levels).filter(|(_, level)| level.is_none());
        notes.extend(others.filter_map(|(row, _)| note_on_the_ladder(&engines, row)));
        let played = matches.iter().map(|it| it.tally.pairs.count() + it.tally.repeated_pairs);
        let counted = encounters.iter().map(|it| it.pairs.count());
        let repeated_pairs =
            played.map(u64::from).sum::<u64>() - counted.map(u64::from).sum::<u64>();
        notes.extend(notes_on_pooling(&engines, matches, repeated_pairs));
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

/// Results as one engine sees them.
#[derive(Clone, Copy, Default)]
pub(crate) struct Results {
    pub wins: u64,
    pub draws: u64,
    pub losses: u64,
}

impl Results {
    pub fn games(self) -> u64 {
        self.wins + self.draws + self.losses
    }

    pub fn points(self) -> f64 {
        self.wins as f64 + self.draws as f64 / 2.0
    }

    /// The share of the points, unless there is no game.
    pub fn share(self) -> Option<f64> {
        (self.games() > 0).then(|| self.points() / self.games() as f64)
    }

    fn add(&mut self, [wins, draws, losses]: [u32; 3]) {
        self.wins += u64::from(wins);
        self.draws += u64::from(draws);
        self.losses += u64::from(losses);
    }
}

#[derive(Default)]
pub(crate) struct Row {
    pub name: String,
    pub results: Results,
    /// This engine's row of the cross table, with an entry for each row of the standings.
    pub against: Vec<Results>,
    /// In the order of [`Fault::ALL`].
    pub forfeits: [u64; Fault::ALL.len()],
    pub seconds: f64,
    pub rating: Option<Rating>,
    /// The rating if our levels are held at their published ones; `None` for a level itself.
    pub on_ladder: Option<Rating>,
}

/// An engine whose rating is given, by its name or its command.
#[derive(Clone, Debug)]
pub(crate) struct Anchor {
    pub engine: String,
    pub elo: f64,
}

#[derive(Debug, thiserror::Error)]
pub(crate) enum StandingsError {
    #[error("more than the limit of {MAX_ENGINES} engines")]
    TooMany,
    #[error("a match of {0} against an engine of the same name cannot be pooled")]
    SameName(String),
    #[error("--anchor: no engine is named {0}; the names are: {1}")]
    UnknownAnchor(String, String),
    #[error("--anchor: {0} is given twice")]
    RepeatedAnchor(String),
}

/// The engines in the order of their names. Each entry lists all settings that have played under
/// its name.
struct Engines<'a>(pub Vec<Vec<&'a EngineSettings>>);

impl<'a> Engines<'a> {
    pub fn of(matches: &'a [Match]) -> Result<Engines<'a>, StandingsError> {
        let mut by_name = BTreeMap::<&str, Vec<_>>::new();
        for Match { settings, .. } in matches {
            if settings.first.name == settings.second.name {
                return Err(StandingsError::SameName(settings.first.name.clone()));
            }
            for engine in [&settings.first, &settings.second] {
                let variants = by_name.entry(&engine.name).or_default();
                variants.extend((!variants.contains(&engine)).then_some(engine));
            }
        }
        let engines = Engines(by_name.into_values().collect());
        if engines.0.len() > MAX_ENGINES { Err(StandingsError::TooMany) } else { Ok(engines) }
    }

    pub fn name(&self, number: usize) -> &'a str {
        &self.0[number][0].name
    }

    pub fn number(&self, name: &str) -> Option<usize> {
        self.0.binary_search_by_key(&name, |variants| &variants[0].name).ok()
    }

    /// The numbers of the first and the second engine of one of the matches.
    pub fn numbers_in(&self, settings: &Settings) -> [usize; 2] {
        [&settings.first, &settings.second].map(|it| self.number(&it.name).expect("all are listed"))
    }

    pub fn list(&self, numbers: impl IntoIterator<Item = usize>) -> String {
        numbers.into_iter().map(|number| self.name(number)).collect::<Vec<_>>().join(", ")
    }

    /// The fixed rating of each engine, if it has one.
    pub fn anchored(&self, anchors: &[Anchor]) -> Result<Vec<Option<f64>>, StandingsError> {
        let mut fixed = vec![None; self.0.len()];
        for Anchor { engine, elo } in anchors {
            let by_command =
                || self.0.iter().position(|it| it.iter().any(|it| it.command == *engine));
            let unknown =
                || StandingsError::UnknownAnchor(engine.clone(), self.list(0..self.0.len()));
            let number = self.number(engine).or_else(by_command).ok_or_else(unknown)?;
            if fixed[number].replace(*elo).is_some() {
                return Err(StandingsError::RepeatedAnchor(engine.clone()));
            }
        }
        Ok(fixed)
    }
}

/// What the ratings are measured from, and why any is missing.
fn notes_on_ratings(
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
    let mut unrated = Vec::new();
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
            Some(_) => unrated.extend((!is_split).then_some(number)),
        }
    }
    if !unrated.is_empty() {
        notes.push(format!(
            "No finite rating for {}: between them and the others, all points went one way.",
            engines.list(unrated)
        ));
    }
    notes
}

/// Which games were pooled although their engines differ, and how many pairs were repeats.
fn notes_on_pooling(engines: &Engines, matches: &[Match], repeated: u64) -> Vec<String> {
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
fn note_on_the_ladder(engines: &Engines, row: &Row) -> Option<String> {
    let name = &row.name;
    if let Some(Rating { elo, error }) = row.on_ladder {
        let place = place_on_ladder(elo);
        return Some(format!(
            "On the ladder of levels, {name} is at {elo:.0} ± {error:.0}: {place}."
        ));
    }
    let met = engines
        .0
        .iter()
        .zip(&row.against)
        .filter_map(|(it, results)| it[0].level.zip(results.share()));
    let (levels, shares): (Vec<Level>, Vec<f64>) = met.unzip();
    let place = match shares.iter().sum::<f64>() / shares.len() as f64 {
        1.0 => format!("above level {}", levels.iter().max()?),
        0.0 => format!("below level {}", levels.iter().min()?),
        _ => return None,
    };
    Some(format!(
        "On the ladder of levels, {name} is {place}, by more than these games can measure."
    ))
}
