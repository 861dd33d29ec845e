//! The explorer's panel: many games, and what they played in the position on the board.
//!
//! A whole archive is too much to send with each step. So the games that the page has sent stay
//! here under a fingerprint. That is only a cache: a page whose games are gone sends them again.

use std::collections::VecDeque;
use std::sync::{Arc, Mutex};

use serde::{Deserialize, Serialize};

use super::opening::{Attached, Notices, Refusal, readers};
use super::question::{PuzzleSearch, Question};
use super::saved;
use super::state::{Study, Text, json};
use super::stored::Fingerprint;
use crate::board::{Move, Side};
use crate::collection::{Collection, CollectionError, Continuation, Filter, Sighting, Tally};
use crate::game::Game;
use crate::notation::{Format, Hints};
use crate::util::threads::lock;

/// The most games in one collection. They take about 150 MB.
const MAX_GAMES: usize = 500_000;
/// So many collections are kept, for tabs that explore different games.
const MAX_KEPT: usize = 3;
/// The most games that the panel lists.
const MAX_LISTED: usize = 1000;
/// A search for puzzles gets this much SGF, which is about 800 games and half of what a question
/// may hold.
const PUZZLE_SEARCH_BYTES: usize = 500_000;

/// The one that was used last comes first.
static KEPT: Mutex<VecDeque<Arc<Games>>> = Mutex::new(VecDeque::new());

struct Games {
    id: Fingerprint,
    collection: Collection,
    /// A collection has only main lines, so a game that is opened is read again from here.
    source: Source,
    /// For each game of the collection: its file, and its place among that file's records.
    places: Vec<(usize, usize)>,
}

enum Source {
    Files(Vec<Attached>, Vec<u8>),
    /// The games of a file that the board has opened, as the page keeps them.
    Saved(Vec<String>),
}

#[derive(Serialize)]
pub(crate) struct Collected {
    id: Fingerprint,
    games: usize,
    notices: Vec<String>,
}

/// Reads the games of the attached files, or else those of `saved`, and keeps them.
pub(super) fn collect(
    files: Vec<Attached>,
    attachment: &[u8],
    saved: Vec<String>,
) -> Result<Collected, String> {
    let (mut collection, mut places) = (Collection::default(), Vec::new());
    let mut notices = Notices::default();
    let mut add = |record: &_, place| {
        if collection.len() == MAX_GAMES {
            return Err(Refusal::All(format!("it has more than the limit of {MAX_GAMES} games")));
        }
        collection.add(record).map_err(|why| Refusal::Record(why.to_string()))?;
        places.resize(collection.len(), place);
        Ok(())
    };
    let (id, source) = if files.is_empty() {
        for (index, text) in saved.iter().enumerate() {
            let added = add(&saved::load(text)?.record(), (0, index));
            added.map_err(|(Refusal::All(why) | Refusal::Record(why))| why)?;
        }
        (Fingerprint::of(saved.concat()), Source::Saved(saved))
    } else {
        for (file, (origin, reader)) in readers(&files, attachment, Hints::default())?.enumerate() {
            let mut count = 0;
            notices.read(reader, &origin, |record| {
                count += 1;
                add(&record, (file, count - 1))
            })?;
        }
        let id = Fingerprint::of(json(&(&files, Fingerprint::of(attachment))));
        (id, Source::Files(files, attachment.to_vec()))
    };
    let collected = Collected { id, games: collection.len(), notices: notices.for_the_page() };
    let mut kept = lock(&KEPT);
    kept.retain(|games| games.id != id);
    kept.push_front(Arc::new(Games { id, collection, source, places }));
    kept.truncate(MAX_KEPT);
    Ok(collected)
}

/// What the page wants to know of a collection.
#[derive(Deserialize)]
#[serde(tag = "type", rename_all = "snake_case")]
pub(super) enum Query {
    /// What was played after a line, with so many of the latest games.
    Position { line: Text<Game>, filter: Wanted, listed: usize },
    /// One of those games, whole.
    Game { index: usize },
    /// The question by which the engine finds puzzles in a sample of the games.
    Puzzles { filter: Wanted, empties: (u32, u32), count: usize, seed: u64 },
}

#[derive(Deserialize)]
pub(super) struct Wanted {
    player: Option<String>,
    side: Option<Text<Side>>,
    since: Option<u16>,
}

impl From<Wanted> for Filter {
    fn from(Wanted { player, side, since }: Wanted) -> Filter {
        Filter { player, side: side.map(|it| it.0), since, until: None }
    }
}

#[derive(Serialize)]
#[serde(tag = "type", rename_all = "snake_case")]
pub(crate) enum Answer {
    /// The games are no longer kept.
    Forgotten,
    UnknownPlayer {
        matches: usize,
        candidates: Vec<(String, usize)>,
    },
    Position {
        player: Option<String>,
        tally: Tally,
        moves: Vec<Continuation>,
        games: Vec<ListedGame>,
    },
    /// `place` is its place among the records of its file.
    Game {
        saved: String,
        place: usize,
    },
    Puzzles {
        question: serde_json::Value,
    },
}

#[derive(Serialize)]
pub(crate) struct ListedGame {
    index: usize,
    r#move: Option<Move>,
    players: String,
    result: Option<String>,
    occasion: String,
}

impl From<Sighting> for ListedGame {
    fn from(Sighting { turn, game }: Sighting) -> ListedGame {
        // The date comes first, since the panel may have no room for the event.
        let occasion =
            Vec::from_iter([&game.date, &game.event].into_iter().flatten().cloned()).join(", ");
        let players = game.players();
        ListedGame { index: game.index, r#move: turn, players, result: game.result, occasion }
    }
}

pub(super) fn consult(id: Fingerprint, query: Query) -> Result<Answer, String> {
    let Some(games) = kept(id) else { return Ok(Answer::Forgotten) };
    let answer = match query {
        Query::Position { line, filter, listed } => games.explore(&line.0, &filter.into(), listed),
        Query::Game { index } => return games.game(index).ok_or("There is no such game.".into()),
        Query::Puzzles { filter, empties, count, seed } => {
            games.sample(filter.into(), seed).map(|(sgf, Filter { player, side, .. })| {
                let search = PuzzleSearch { sgf, player, side: side.map(Text), empties, count };
                Answer::Puzzles { question: serde_json::json!(Question::FindPuzzles(search)) }
            })
        }
    };
    answer.or_else(|error| match error {
        CollectionError::Player(it) => {
            Ok(Answer::UnknownPlayer { matches: it.matches, candidates: it.candidates })
        }
        other => Err(other.to_string()),
    })
}

fn kept(id: Fingerprint) -> Option<Arc<Games>> {
    let mut kept = lock(&KEPT);
    let place = kept.iter().position(|games| games.id == id)?;
    kept.make_contiguous()[..=place].rotate_right(1);
    kept.front().cloned()
}

impl Games {
    fn explore(
        &self,
        line: &Game,
        filter: &Filter,
        listed: usize,
    ) -> Result<Answer, CollectionError> {
        let found = self.collection.explore(line, filter)?;
        let games =
            found.latest_games(listed.min(MAX_LISTED)).into_iter().map(Into::into).collect();
        let player = found.player.map(str::to_owned);
        Ok(Answer::Position { player, tally: found.tally, moves: found.moves, games })
    }

    fn game(&self, index: usize) -> Option<Answer> {
        let &(file, place) = self.places.get(index)?;
        let saved = match &self.source {
            Source::Saved(all) => all[place].clone(),
            Source::Files(files, bytes) => {
                let (_, reader) = readers(files, bytes, Hints::default()).ok()?.nth(file)?;
                saved::save(&Study::of(reader.flatten().nth(place)?))
            }
        };
        Some(Answer::Game { saved, place })
    }

    /// Random games of a filter as SGF, and the filter that finds its player among them.
    fn sample(&self, filter: Filter, seed: u64) -> Result<(String, Filter), CollectionError> {
        let player = filter.player.as_deref().map(|name| self.collection.player(name));
        let player = player.transpose()?.map(str::to_owned);
        let records = self.collection.drawn(&filter, Some(seed))?.into_iter();
        let mut sgf = String::new();
        for text in records.filter_map(|it| Some(Format::Sgf.write(&self.collection.record(it)?))) {
            if sgf.len() + text.len() > PUZZLE_SEARCH_BYTES {
                break;
            }
            sgf += &text;
        }
        Ok((sgf, Filter { player, ..filter }))
    }
}
