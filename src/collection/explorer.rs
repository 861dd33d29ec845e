//! What was played in a position, and how those games ended.
//!
//! Every game is looked at, but few are replayed. The number of empties says after which disc a
//! game could have the position. Black's discs at that point rule out most games, and the squares
//! that have been filled rule out most of the rest.

use std::cmp::Reverse;

use serde::{Serialize, Serializer};

use super::games::{Collection, CollectionError, Entry, Filter, Summary, Tally};
use crate::board::{Move, Position, Side, Square, Symmetry};
use crate::book::Book;
use crate::engine::Engine;
use crate::eval::Score;
use crate::game::Game;
use crate::search::{Certainty, Limits, Line, Stop};

/// A slot for each square, and one for a pass.
const MOVE_SLOTS: usize = 65;

/// The games of a collection that reached a position, in any mirror image and by any order of moves.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Exploration<'a> {
    /// The position that was asked for. All moves are named as they lie on its board.
    pub position: Position,
    /// The last opening on the asker's way to it.
    pub opening: Option<&'static str>,
    /// The full name of the filter's player.
    pub player: Option<&'a str>,
    /// All those games, for the side to move. It includes those that went no further.
    pub tally: Tally,
    /// The moves that were played, the most frequent first.
    pub moves: Vec<Continuation>,
    collection: &'a Collection,
    /// Each game's place in the collection, with its next move.
    visits: Vec<(usize, Option<Move>)>,
}

/// A move that was played in a position. It serialises to a line of `outflank explore`.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Continuation {
    /// The move.
    pub turn: Move,
    /// In a symmetric position, the other moves that are the same move. Their games count here.
    pub same: Vec<Move>,
    /// How the games ended for the side that made the move.
    pub tally: Tally,
    /// The last opening on the asker's way, with this move.
    pub opening: Option<&'static str>,
    /// The engine's score and line, after [`Exploration::score`].
    pub line: Option<Line>,
}

/// A game that reached a position. It serialises to a line of `outflank explore --games`.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
#[non_exhaustive]
pub struct Sighting {
    /// The move that followed, on the asker's board, unless the game went no further.
    #[serde(rename = "move")]
    pub turn: Option<Move>,
    /// The game, as it was played.
    #[serde(flatten)]
    pub game: Summary,
}

/// The position that is looked for.
struct Target {
    position: Position,
    empties: u32,
    black_discs: u32,
    must_pass: bool,
    /// Its images, the unturned one first, each with the symmetry that turns it back.
    images: Vec<(Position, Symmetry)>,
    /// For each square, a bit for each of the images that has a disc there.
    filled_in: [u8; 64],
}

impl Target {
    fn new(position: Position) -> Target {
        let images =
            Vec::from_iter(Symmetry::all().map(|it| (it.position(position), it.inverse())));
        let mut filled_in = [0; 64];
        for (bit, (image, _)) in images.iter().enumerate() {
            for square in Square::all().filter(|&square| image.disc(square).is_some()) {
                filled_in[square.index()] |= 1 << bit;
            }
        }
        let (empties, black_discs) = (position.empties(), position.disc_count(Side::Black));
        Target {
            position,
            empties,
            black_discs,
            must_pass: position.must_pass(),
            images,
            filled_in,
        }
    }

    /// `None` unless the game reached the position, and otherwise its next move, if it has one.
    fn next_move_in(&self, entry: &Entry) -> Option<Option<Move>> {
        let placed = entry.start.empties().checked_sub(self.empties)?;
        let (before, after) = entry.steps.split_at_checked(placed as usize)?;
        if before.last().is_some_and(|last| u32::from(last.black_discs) != self.black_discs) {
            return None;
        }
        before.iter().try_fold(u8::MAX, |images, step| {
            Some(images & self.filled_in[step.square.index()]).filter(|&left| left != 0)
        })?;
        let mut reached = before.iter().try_fold(entry.start, |position, step| {
            let turn = Move::Place(step.square);
            position.play(turn).or_else(|| position.play(Move::Pass)?.play(turn))
        })?;
        let goes_on = !after.is_empty() || entry.ends_with_pass;
        if goes_on && reached.side_to_move() != self.position.side_to_move() {
            reached = reached.play(Move::Pass)?;
        }
        let &(_, back) = self.images.iter().find(|(image, _)| *image == reached)?;
        Some(match self.must_pass {
            true => goes_on.then_some(Move::Pass),
            false => after.first().map(|step| Move::Place(back.square(step.square))),
        })
    }

    /// The moves that are this move in the position's own symmetries, from a1 to h8.
    fn twins_of(&self, turn: Move) -> Vec<Move> {
        let own = self.images.iter().filter(|(image, _)| *image == self.position);
        let mut twins = Vec::from_iter(own.map(|(_, symmetry)| symmetry.turn(turn)));
        twins.sort();
        twins.dedup();
        twins
    }
}

fn slot(turn: Move) -> usize {
    if let Move::Place(square) = turn { square.index() } else { MOVE_SLOTS - 1 }
}

impl Collection {
    /// Finds the games that reached the last position of `line`. The time is in proportion to the
    /// number of games.
    pub fn explore(
        &self,
        line: &Game,
        filter: &Filter,
    ) -> Result<Exploration<'_>, CollectionError> {
        let (selection, position) = (self.select(filter)?, line.position());
        let (target, side, opening) =
            (Target::new(position), position.side_to_move(), line.opening());
        let visit = |index: usize| Some((index, target.next_move_in(&self.entries[index])?));
        let mut visits: Vec<_> = self.selected(selection).filter_map(visit).collect();

        // Of several moves that are the same, the one that the games have most often stands for all.
        let mut counts = [0_usize; MOVE_SLOTS];
        visits.iter().filter_map(|visit| visit.1).for_each(|turn| counts[slot(turn)] += 1);
        let (mut moves, mut rows) = (Vec::new(), [0; MOVE_SLOTS]);
        for (turn, next) in position.successors().filter(|&(turn, _)| counts[slot(turn)] > 0) {
            let mut same = target.twins_of(turn);
            if same.iter().min_by_key(|&&twin| Reverse(counts[slot(twin)])) == Some(&turn) {
                same.iter().for_each(|&twin| rows[slot(twin)] = moves.len());
                same.retain(|&twin| twin != turn);
                let (tally, opening) = (Tally::default(), next.opening().or(opening));
                moves.push(Continuation { turn, same, tally, opening, line: None });
            }
        }
        let mut tally = Tally::default();
        for (index, turn) in &mut visits {
            let outcome = self.entries[*index].outcome;
            tally.count(outcome, side);
            if let Some(turn) = turn {
                let row = &mut moves[rows[slot(*turn)]];
                row.tally.count(outcome, side);
                *turn = row.turn;
            }
        }
        moves.sort_by_key(|it| Reverse(it.tally.games));
        let player = selection.player.map(|id| self.players.name(id));
        Ok(Exploration { position, opening, player, tally, moves, collection: self, visits })
    }
}

impl Exploration<'_> {
    /// With this depth, scoring all the moves of a position takes a small part of a second.
    pub const DEFAULT_DEPTH: u8 = 12;

    /// Gives each move the engine's score. A `book` supplies those that it knows better than a
    /// search within the limits would.
    pub fn score(
        &mut self,
        engine: &mut Engine,
        limits: &Limits,
        book: Option<&Book>,
        stop: &Stop,
    ) {
        let played = Vec::from_iter(self.moves.iter().map(|it| it.turn));
        let Ok(limits) = limits.for_all_moves().only_moves(&self.position, &played) else { return };
        let analysis = match book {
            Some(book) => book.analyze(engine, &self.position, &limits, stop, |_| {}),
            None => engine.search_with(&self.position, &limits, stop, |_| {}),
        };
        for row in &mut self.moves {
            row.line = analysis.lines.iter().find(|line| line.first_move == row.turn).cloned();
        }
    }

    /// The games, in the order in which they were added.
    pub fn games(&self) -> impl Iterator<Item = Sighting> {
        self.visits.iter().map(|&visit| self.sighting(visit))
    }

    /// At most `count` of the games: those of the latest year first, and within a year the last added.
    pub fn latest_games(&self, count: usize) -> Vec<Sighting> {
        let age = |&(index, _): &(usize, _)| Reverse((self.collection.entries[index].year, index));
        let mut visits = self.visits.clone();
        if count < visits.len() {
            visits.select_nth_unstable_by_key(count, age);
            visits.truncate(count);
        }
        visits.sort_unstable_by_key(age);
        visits.into_iter().map(|visit| self.sighting(visit)).collect()
    }

    fn sighting(&self, (index, turn): (usize, Option<Move>)) -> Sighting {
        Sighting { turn, game: self.collection.summary(index) }
    }
}

impl Serialize for Continuation {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        #[derive(Serialize)]
        struct Object<'a> {
            r#move: Move,
            #[serde(flatten)]
            tally: Tally,
            score: Option<Score>,
            exact: bool,
            certainty: Option<Certainty>,
            opening: Option<&'a str>,
            same: &'a [Move],
        }
        let line = self.line.as_ref();
        let object = Object {
            r#move: self.turn,
            tally: self.tally,
            score: line.map(|line| line.score),
            exact: line.is_some_and(Line::is_exact),
            certainty: line.map(|line| line.certainty),
            opening: self.opening,
            same: &self.same,
        };
        object.serialize(serializer)
    }
}
