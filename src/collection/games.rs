//! Many games in little memory, and choosing among them.

use std::collections::HashSet;
use std::ops::ControlFlow;
use std::sync::Arc;
use std::{fmt, io};

use serde::Serialize;

use super::players::{PlayerId, Players, UnknownPlayer};
use crate::board::{Move, Position, Side, Square};
use crate::engine::Engine;
use crate::game::Game;
use crate::notation::{Metadata, Outcome, Record, SavedVerdict, colour};
use crate::util::parallel;

/// The main lines of many games, with their players, events, dates and results.
///
/// A game takes about 300 bytes. There is no index, since a look at every game is quick enough.
#[derive(Clone, Default)]
pub struct Collection {
    pub(super) entries: Vec<Entry>,
    pub(super) players: Players,
    /// Events and dates, each of which is stored once.
    texts: HashSet<Arc<str>>,
}

#[derive(Clone)]
pub(super) struct Entry {
    pub start: Position,
    /// A pass is implied by the disc after it, so that the `n`th step is the `n`th disc.
    pub steps: Box<[Step]>,
    pub ends_with_pass: bool,
    /// Black, then White.
    pub players: [Option<PlayerId>; 2],
    event: Option<Arc<str>>,
    date: Option<Arc<str>>,
    pub year: Option<u16>,
    pub outcome: Option<Outcome>,
    /// One for each move and pass, or none if the game has no review.
    pub verdicts: Box<[SavedVerdict]>,
    /// Whether it came with its verdicts, so that it may repeat a game that came without.
    pub is_saved_review: bool,
}

/// A disc that was placed.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(super) struct Step {
    pub square: Square,
    /// Black's discs after it. All images of a position have the same number, so it rules out most
    /// games without a replay.
    pub black_discs: u8,
}

/// Why a collection could not do what was asked.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum CollectionError {
    /// The filter's name fits several players, or none.
    #[error(transparent)]
    Player(#[from] UnknownPlayer),
    /// The record is a saved review that does not cover its whole game.
    #[error("the review was interrupted, or lacks the scores of a move; review the game again")]
    PartialReview,
    /// The system refused a thread.
    #[error(transparent)]
    Jobs(io::Error),
}

/// Which games of a collection count. The default is all of them.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct Filter {
    /// Only this player's games. Case does not matter, and parts of the name are enough if they fit
    /// one player only.
    pub player: Option<String>,
    /// Only the games in which `player` had this colour.
    pub side: Option<Side>,
    /// Only games of this year or later. A game without a year is then left out.
    pub since: Option<u16>,
    /// Only games of this year or earlier. A game without a year is then left out.
    pub until: Option<u16>,
}

impl Filter {
    /// All the games of one player.
    pub fn player(name: &str) -> Filter {
        Filter { player: Some(name.to_owned()), ..Filter::default() }
    }
}

/// A filter whose player has been found.
#[derive(Clone, Copy)]
pub(super) struct Selection<'a> {
    filter: &'a Filter,
    pub player: Option<PlayerId>,
}

impl Selection<'_> {
    /// Whether the moves of this side of a game count.
    pub fn has_side(&self, entry: &Entry, side: Side) -> bool {
        self.player.is_none()
            || entry.players[side as usize] == self.player
                && self.filter.side.is_none_or(|wanted| wanted == side)
    }

    pub fn has(&self, entry: &Entry) -> bool {
        let Filter { since, until, .. } = *self.filter;
        since.is_none_or(|first| entry.year.is_some_and(|year| year >= first))
            && until.is_none_or(|last| entry.year.is_some_and(|year| year <= last))
            && (self.has_side(entry, Side::Black) || self.has_side(entry, Side::White))
    }
}

impl Collection {
    /// Adds the main line of a record, and its verdicts if it was read from the JSON of a review. A
    /// record without moves is no game, and is left out.
    pub fn add(&mut self, record: &Record) -> Result<(), CollectionError> {
        let Record { game, metadata, verdicts, .. } = record;
        if verdicts.as_ref().is_some_and(|all| all.len() != game.moves().len()) {
            return Err(CollectionError::PartialReview);
        } else if game.moves().is_empty() {
            return Ok(());
        }
        let mut steps =
            Vec::with_capacity((game.start().empties() - game.position().empties()) as usize);
        for (&turn, after) in game.moves().iter().zip(&game.positions()[1..]) {
            if let Move::Place(square) = turn {
                steps.push(Step { square, black_discs: after.disc_count(Side::Black) as u8 });
            }
        }
        let entry = Entry {
            start: game.start(),
            steps: steps.into(),
            ends_with_pass: game.moves().last() == Some(&Move::Pass),
            players: [&metadata.black, &metadata.white].map(|it| self.players.enter(it.as_ref()?)),
            event: self.shared(metadata.event.as_deref()),
            date: self.shared(metadata.date.as_deref()),
            year: metadata.date.as_deref().and_then(year_in),
            outcome: record.outcome(),
            verdicts: verdicts.clone().unwrap_or_default(),
            is_saved_review: verdicts.is_some(),
        };
        self.entries.push(entry);
        Ok(())
    }

    fn shared(&mut self, text: Option<&str>) -> Option<Arc<str>> {
        let text = text.map(str::trim).filter(|text| !text.is_empty())?;
        self.texts.get(text).cloned().or_else(|| {
            let new = Arc::from(text);
            self.texts.insert(Arc::clone(&new));
            Some(new)
        })
    }

    /// The number of games.
    pub fn len(&self) -> usize {
        self.entries.len()
    }

    /// Whether it has no game.
    pub fn is_empty(&self) -> bool {
        self.entries.is_empty()
    }

    /// The full name of the player that a [`Filter`] means by this name.
    pub fn player(&self, name: &str) -> Result<&str, UnknownPlayer> {
        self.players.find(name).map(|id| self.players.name(id))
    }

    /// How many games have no year. A saved review beside its game is not another game.
    pub(crate) fn undated(&self) -> usize {
        let is_undated = |index: &usize| self.entries[*index].year.is_none();
        (0..self.len()).filter(is_undated).count()
            - self.saved_reviews().into_values().filter(is_undated).count()
    }

    /// A game with its names and result, by its place among those that were added.
    pub fn record(&self, index: usize) -> Option<Record> {
        self.entries.get(index).map(|entry| self.record_of(entry))
    }

    pub(super) fn record_of(&self, entry: &Entry) -> Record {
        let [black, white] = entry.players.map(|id| Some(self.players.name(id?).to_owned()));
        let [event, date] = [&entry.event, &entry.date].map(|it| it.as_deref().map(str::to_owned));
        let metadata =
            Metadata { black, white, event, date, result: entry.outcome, ..Metadata::default() };
        Record { metadata, ..entry.game().into() }
    }

    pub(super) fn summary(&self, index: usize) -> Summary {
        Summary { index, ..Summary::of(&self.record_of(&self.entries[index])) }
    }

    pub(super) fn select<'a>(&self, filter: &'a Filter) -> Result<Selection<'a>, UnknownPlayer> {
        let player = filter.player.as_deref().map(|name| self.players.find(name)).transpose()?;
        Ok(Selection { filter, player })
    }

    /// The places of the games that are selected.
    pub(super) fn selected(&self, selection: Selection<'_>) -> impl Iterator<Item = usize> {
        (0..self.len()).filter(move |&index| selection.has(&self.entries[index]))
    }
}

impl fmt::Debug for Collection {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.debug_struct("Collection").field("games", &self.len()).finish_non_exhaustive()
    }
}

impl Entry {
    pub fn game(&self) -> Game {
        let mut game = Game::new(self.start);
        let placed = self.steps.iter().map(|step| Move::Place(step.square));
        for turn in placed.chain(self.ends_with_pass.then_some(Move::Pass)) {
            game.play_after_forced_pass(turn).expect("the moves come from a game");
        }
        game
    }
}

/// The year of a date as files spell it: four digits on their own, the start of `20240501`, or
/// seconds since 1970, as in older GGF records.
fn year_in(date: &str) -> Option<u16> {
    const SECONDS_A_YEAR: u64 = 31_556_952;
    let year = |digits: &str| match digits.len() {
        4 | 8 => digits[..4].parse().ok(),
        9 | 10 => Some(1970 + (digits.parse::<u64>().ok()? / SECONDS_A_YEAR) as u16),
        _ => None,
    };
    let mut years = date.split(|it: char| !it.is_ascii_digit()).filter_map(year);
    years.find(|year| (1800..2200).contains(year))
}

/// One game of a collection. It serialises to an object that the reader takes for that game.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
#[non_exhaustive]
pub struct Summary {
    /// Its place for [`Collection::record`].
    #[serde(skip)]
    pub index: usize,
    /// The name of the player with Black.
    pub black: Option<String>,
    /// The name of the player with White.
    pub white: Option<String>,
    /// The tournament or other occasion.
    pub event: Option<String>,
    /// The date, spelled as in the file.
    pub date: Option<String>,
    /// Black's discs and White's, as in `34-30`, or `1-0` and `0-1` for a win without a margin.
    pub result: Option<String>,
    /// The last opening that the game passed through.
    pub opening: Option<&'static str>,
    /// The whole game as a transcript.
    pub moves: String,
}

impl Summary {
    pub(crate) fn of(record: &Record) -> Summary {
        let Metadata { black, white, event, date, .. } = record.metadata.clone();
        let result = record.outcome().map(Outcome::as_typed);
        let (opening, moves) = (record.game.opening(), record.game.to_string());
        Summary { index: 0, black, white, event, date, result, opening, moves }
    }

    /// As in `Ann against Bo`, with the colour for a player who has no name.
    pub(crate) fn players(&self) -> String {
        let [black, white] = [(&self.black, Side::Black), (&self.white, Side::White)]
            .map(|(name, side)| name.as_deref().unwrap_or(colour(side)));
        format!("{black} against {white}")
    }

    /// The event and the date, as far as they are known.
    pub(crate) fn occasion(&self) -> String {
        Vec::from_iter([&self.event, &self.date].into_iter().flatten().cloned()).join(", ")
    }

    /// The players and the occasion. It is empty for a game that names neither.
    pub(crate) fn caption(&self) -> String {
        let players = self.black.as_ref().or(self.white.as_ref()).map(|_| self.players());
        let occasion = Some(self.occasion()).filter(|it| !it.is_empty());
        Vec::from_iter(players.into_iter().chain(occasion)).join(", ")
    }
}

/// How some games ended for one side. The recorded result counts, and without one the last board.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize)]
#[non_exhaustive]
pub struct Tally {
    /// The sum of the other four numbers.
    pub games: u32,
    /// Games won.
    pub wins: u32,
    /// Games drawn.
    pub draws: u32,
    /// Games lost.
    pub losses: u32,
    /// Games that stop before the end and have no recorded result.
    pub unfinished: u32,
}

impl Tally {
    pub(super) fn count(&mut self, outcome: Option<Outcome>, side: Side) {
        self.games += 1;
        *match outcome.map(Outcome::winner) {
            None => &mut self.unfinished,
            Some(None) => &mut self.draws,
            Some(Some(winner)) if winner == side => &mut self.wins,
            Some(Some(_)) => &mut self.losses,
        } += 1;
    }

    /// The share of the points in the games that have a result, from 0 to 1. A draw is half a point.
    pub fn share(&self) -> Option<f64> {
        let decided = self.games - self.unfinished;
        (decided > 0).then(|| f64::from(2 * self.wins + self.draws) / f64::from(2 * decided))
    }
}

/// Has the engines work on games, and delivers the results in order until `deliver` breaks. An
/// engine forgets each game, so that no result depends on their number. One engine starts no
/// thread, since WebAssembly has none.
pub(super) fn on_engines<T: Send>(
    engines: &mut [Engine],
    games: &[usize],
    work: impl Fn(&mut Engine, usize) -> T + Sync,
    mut deliver: impl FnMut(T) -> ControlFlow<()> + Send,
) -> Result<(), CollectionError> {
    let afresh = |engine: &mut Engine, &mut index: &mut usize| {
        engine.clear();
        work(engine, index)
    };
    let mut games = games.iter().copied();
    if let [engine] = engines {
        _ = games.try_for_each(|mut index| deliver(afresh(engine, &mut index)));
        return Ok(());
    }
    parallel::stream(games, engines, afresh, deliver).map(drop).map_err(CollectionError::Jobs)
}
