//! One game on the analysis board, with the engine's verdicts in a form that can be sent and saved.

use std::collections::HashMap;
use std::fmt::Display;
use std::str::FromStr;

use serde::de::Error;
use serde::{Deserialize, Deserializer, Serialize, Serializer};
use serde_json::value::RawValue;

use crate::board::{Move, Position, Side, Symmetry};
use crate::eval::Score;
use crate::game::tree::{NodeId, ROOT, Tree};
use crate::game::{Game, IllegalMove};
use crate::notation::{Format, Picture, Record};
use crate::player::Level;
use crate::review::{Heading, Review, ReviewedMove};
use crate::search::{Certainty, Line};

/// The most moves in all the lines of a game.
pub(super) const MAX_MOVES: usize = 5000;

/// What the user is doing.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(tag = "type", rename_all = "snake_case")]
pub(super) enum Mode {
    #[default]
    Analysing,
    /// Analysing, while the engine judges the main line.
    Reviewing,
    Playing {
        person: Text<Side>,
        level: Text<Level>,
        seed: u32,
        /// The person's clock, if the game has one.
        milliseconds_left: Option<u32>,
        hint: Option<Hint>,
    },
    /// Looking for a better move than the one that led to a node.
    Retrying {
        mistake: NodeId,
        #[serde(default)]
        tries: Tries,
    },
}

/// A hint that the person has asked for. It has no move until the engine has found one.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub(super) struct Hint {
    pub position: Text<Position>,
    pub r#move: Option<Text<Move>>,
}

/// How far the user has come with one mistake.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub(super) struct Tries {
    /// The last move that was tried.
    pub attempt: Option<Text<Move>>,
    /// Whether a good move was tried before the answer was shown.
    pub is_found: bool,
    pub is_shown: bool,
    /// For a user who tries all the mistakes in turn: how many earlier ones were found.
    pub found_before: Option<usize>,
}

impl Tries {
    /// `found_before`, with this mistake.
    pub fn found(self) -> Option<usize> {
        self.found_before.map(|count| count.saturating_add(self.is_found.into()))
    }
}

/// A game with its lines, and a place in it. The analysis board and the terminal game both keep
/// one.
#[derive(Clone)]
pub(crate) struct Study {
    /// The game as it was opened. Its result holds for as long as it is the main line.
    pub source: Record,
    pub tree: Tree,
    /// The node on the board.
    pub current: NodeId,
    pub(super) mode: Mode,
    /// By position and move, so that they hold however the lines are rearranged.
    pub(super) judgements: HashMap<(Position, Move), Judgement>,
    /// Whether the user has made the moves after a recorded result a part of the main line.
    pub(super) goes_past_result: bool,
    pub(super) history: History,
    /// How the board is turned on the screen. The game and the squares' names stay as they are.
    pub(super) orientation: Symmetry,
}

/// The edits that can be undone and redone, the next one last. They are parsed only when `history`
/// applies them.
#[derive(Clone, Default, Serialize, Deserialize)]
pub(super) struct History {
    pub undo: Vec<Box<RawValue>>,
    pub redo: Vec<Box<RawValue>>,
}

impl History {
    pub fn is_empty(&self) -> bool {
        self.undo.is_empty() && self.redo.is_empty()
    }
}

/// A game as the text of a notation, with a sentence on what that leaves out.
#[derive(Serialize)]
pub(crate) struct Export {
    pub text: String,
    warning: Option<String>,
}

impl Export {
    fn of(record: &Record, format: Format) -> Result<Export, String> {
        let warning = format.left_out(record).warning(format).map(|it| format!("Note: {it}."));
        Ok(Export { text: unless_damaged(record, format.write(record))?, warning })
    }
}

fn unless_damaged(record: &Record, written: String) -> Result<String, String> {
    let why = "Invalid bytes have damaged its text. Open the file again with its encoding.";
    record.unless_damaged(written).map_err(|_| why.to_owned())
}

impl Default for Study {
    fn default() -> Study {
        Study::of(Record::default())
    }
}

impl Study {
    /// A record's game, at its last position.
    pub fn of(source: Record) -> Study {
        let tree = source.tree().into_owned();
        Study {
            current: tree.end(ROOT),
            tree,
            source,
            mode: Mode::Analysing,
            judgements: HashMap::new(),
            goes_past_result: false,
            history: History::default(),
            orientation: Symmetry::NONE,
        }
    }

    pub fn position(&self) -> Position {
        self.tree[self.current].position
    }

    /// The main line, with the tags that are true of it. [`Study::export`] adds the tree.
    pub fn record(&self) -> Record {
        self.source.with_game(&self.tree.game(self.main_end()))
    }

    /// The node where the game that was opened ends, for as long as that game is on the main line.
    fn source_end(&self) -> Option<NodeId> {
        let end = self.tree.onward(ROOT).nth(self.source.game.moves().len())?;
        (self.tree.game(end) == self.source.game).then_some(end)
    }

    /// The last node of the main line. Moves after a recorded result, such as a resignation, are no
    /// part of the game.
    pub fn main_end(&self) -> NodeId {
        let is_decided = |&end: &NodeId| end != ROOT && self.source.metadata.result.is_some();
        let recorded_end = self.source_end().filter(|_| !self.goes_past_result);
        recorded_end.filter(is_decided).unwrap_or_else(|| self.tree.end(ROOT))
    }

    /// Makes the line on the board the main one, even where it goes on after a recorded result.
    pub fn promote(&mut self) {
        self.tree.promote(self.current);
        if self.current != ROOT && self.main_line().all(|node| node != self.current) {
            self.goes_past_result = true;
        }
    }

    /// Removes a node and all that follows it, and goes to the one before.
    pub(super) fn remove(&mut self, node: NodeId) {
        self.tree.remove(node);
        self.current = self.tree.parent(node);
        self.goes_past_result &= self.source_end() != Some(self.tree.end(ROOT));
    }

    /// Gives a game without moves another start.
    pub(super) fn set_up(&mut self, start: Position) -> Result<(), String> {
        if !self.tree[ROOT].children.is_empty() || !self.source.game.moves().is_empty() {
            return Err("Only a board without moves can be set up.".to_owned());
        }
        let annotation = std::mem::take(self.tree.annotation_mut(ROOT));
        self.source.game = Game::new(start);
        self.tree = Tree::of(&self.source.game);
        *self.tree.annotation_mut(ROOT) = annotation;
        Ok(())
    }

    /// A sentence with the recorded result, while that is not the result of the main line.
    pub(super) fn displaced_result(&self) -> Option<String> {
        self.source.metadata.result.filter(|_| self.source_end() != Some(self.main_end()))?;
        let result = Heading::of(&self.source).result;
        Some(format!("The game as it was played has the recorded result: {result}."))
    }

    /// The whole tree, or for a notation that holds one position, the position on the board.
    pub fn export(&self, format: Format) -> Result<Export, String> {
        let record = if format.is_for_a_position() { self.position().into() } else { self.whole() };
        Export::of(&record, format)
    }

    /// The whole tree, with the notes of `review --annotate` at each mistake.
    pub(super) fn export_with_review(&self, format: Format) -> Result<Export, String> {
        let review =
            self.review().ok_or("The game has no review yet. Choose Review game first.")?;
        Export::of(&review.annotate(&self.whole()), format)
    }

    /// A picture of the moves that lead to the board, turned as the board is.
    pub(super) fn draw(&self, picture: Picture) -> Result<Export, String> {
        let record = self.source.with_game(&self.game());
        let text = unless_damaged(&record, picture.svg_as_seen(&record, self.orientation))?;
        Ok(Export { text, warning: None })
    }

    /// The record with its tree.
    fn whole(&self) -> Record {
        let (mut record, mut tree) = (self.record(), self.tree.clone());
        // No notation has a result for a variation, so it is a comment where that game ends.
        if let Some(result) = self.displaced_result() {
            let follow = |node, &turn| Some(tree.continuations(node).find(|it| it.0 == turn)?.1);
            let end = self.source.game.moves().iter().try_fold(ROOT, follow);
            tree.annotation_mut(end.unwrap_or(ROOT)).add_comment(&result);
        }
        tree.end_main_line_at(self.main_end());
        record.set_tree(tree);
        record
    }

    /// The review of the main line, once each of its moves has a verdict.
    pub(super) fn review(&self) -> Option<Review> {
        let verdicts: Vec<_> = self.main_line().map(|it| self.judged(it)).collect::<Option<_>>()?;
        (!verdicts.is_empty()).then(|| Review::new(&self.record(), verdicts, 0))
    }

    pub(super) fn pass_if_forced(&mut self) {
        self.current = self.tree.play(self.current, Move::Pass).unwrap_or(self.current);
    }

    /// The moves that lead to the board.
    pub fn game(&self) -> Game {
        self.tree.game(self.current)
    }

    /// Plays a move of a game under way, and makes its line the main one.
    pub fn play_as_main_line(&mut self, turn: Move) -> Result<(), IllegalMove> {
        self.current = self.tree.play(self.current, turn)?;
        self.tree.promote(self.current);
        Ok(())
    }

    /// Puts the position after `count` moves of the main line on the board.
    pub fn go_to_move(&mut self, count: usize) {
        self.current = self.tree.onward(ROOT).nth(count).unwrap_or(self.current);
    }

    /// The nodes after the discs that a side has placed on the way to a node, the latest first.
    pub fn discs_of(&self, side: Side, node: NodeId) -> impl Iterator<Item = NodeId> {
        let is_own = move |(before, turn): (Position, Move)| {
            before.side_to_move() == side && turn != Move::Pass
        };
        self.tree.backward(node).filter(move |&node| self.step(node).is_some_and(is_own))
    }

    /// Goes back to before the last disc that a side placed, and says whether there was one.
    /// A pass is skipped, since the side had no choice there.
    pub fn back_to_last_disc_of(&mut self, side: Side) -> bool {
        let last = self.discs_of(side, self.current).next();
        self.current = last.map_or(self.current, |node| self.tree.parent(node));
        last.is_some()
    }

    /// Goes forward to where a side next places a disc, or else to the end of the line, and says
    /// whether that is a step at all.
    pub fn on_to_next_disc_of(&mut self, side: Side) -> bool {
        let places = |&node: &NodeId| {
            let position = self.tree[node].position;
            position.side_to_move() == side && position.can_place(side)
        };
        let next = self.tree.onward(self.current).skip(1).find(places);
        let next = next.unwrap_or_else(|| self.tree.end(self.current));
        std::mem::replace(&mut self.current, next) != next
    }

    /// The move that leads to a node, with the position before it.
    pub fn step(&self, node: NodeId) -> Option<(Position, Move)> {
        self.tree[node].origin.map(|(parent, turn)| (self.tree[parent].position, turn))
    }

    /// The discs placed up to a node. A pass has no number.
    pub fn ply(&self, node: NodeId) -> Option<u32> {
        let placed = self.tree[ROOT].position.empties() - self.tree[node].position.empties();
        self.step(node).filter(|&(_, turn)| turn != Move::Pass).map(|_| placed)
    }

    /// The node of the last move that was a choice: the one before a pass.
    pub fn last_choice(&self, node: NodeId) -> NodeId {
        if self.ply(node).is_some() { node } else { self.tree.parent(node) }
    }

    /// The verdict on the move that leads to a node, as it is saved.
    pub(super) fn judgement(&self, node: NodeId) -> Option<&Judgement> {
        self.judgements.get(&self.step(node)?)
    }

    /// The same verdict as a review gives it.
    pub fn judged(&self, node: NodeId) -> Option<ReviewedMove> {
        Some(self.judgement(node)?.reviewed(self.ply(node)))
    }

    /// The nodes of the main line that a review has yet to judge. A move's score depends on the
    /// moves after it. So this finds the last move whose verdict is missing or was made for another
    /// continuation, and gives that move and all earlier ones.
    pub fn unreviewed(&self) -> Vec<NodeId> {
        let (mut line, mut next) = (self.main_line().collect::<Vec<_>>(), None);
        while let Some(last) = line.last().and_then(|&node| self.judgement(node))
            && next.is_none_or(|next| last.follows_from(next))
        {
            line.pop();
            next = Some(last);
        }
        line
    }

    /// The nodes after the moves of the main line.
    pub fn main_line(&self) -> impl Iterator<Item = NodeId> {
        self.tree.onward(ROOT).skip(1).take(self.tree.backward(self.main_end()).count() - 1)
    }

    /// While the user is retrying: the move that is being tried, with the position before it.
    pub(super) fn attempt(&self) -> Option<(Position, Move)> {
        let Mode::Retrying { tries, .. } = self.mode else { return None };
        Some((self.position(), tries.attempt?.0))
    }

    pub(super) fn is_retrying(&self) -> bool {
        matches!(self.mode, Mode::Retrying { .. })
    }

    /// Whether the user is neither playing nor retrying, and so may see scores and edit the game.
    pub(super) fn is_free(&self) -> bool {
        matches!(self.mode, Mode::Analysing | Mode::Reviewing)
    }
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub(super) struct Judgement {
    pub position: Text<Position>,
    pub played: SavedLine,
    pub best: SavedLine,
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub(super) struct SavedLine {
    first: Text<Move>,
    rest: Vec<Text<Move>>,
    hundredths: i16,
    #[serde(with = "SavedCertainty")]
    certainty: Certainty,
}

#[derive(Serialize, Deserialize)]
#[serde(remote = "Certainty", rename_all = "snake_case")]
enum SavedCertainty {
    Depth(u8),
    Selective(u8),
    Book(u8),
    LowerBound,
    UpperBound,
    WinLossDraw,
    Exact,
}

impl Judgement {
    /// The position and the move that it is about.
    pub fn subject(&self) -> (Position, Move) {
        (self.position.0, self.played.first.0)
    }

    /// Whether this verdict scores its move by `next`, the verdict on the move after it.
    pub fn follows_from(&self, next: &Judgement) -> bool {
        i32::from(self.played.hundredths) == -i32::from(next.best.hundredths)
    }

    pub fn reviewed(&self, ply: Option<u32>) -> ReviewedMove {
        let best =
            if self.best.hundredths >= self.played.hundredths { &self.best } else { &self.played };
        ReviewedMove {
            position: self.position.0,
            ply,
            played: self.played.line(),
            best: best.line(),
        }
    }
}

impl SavedLine {
    pub fn of(line: &Line) -> SavedLine {
        SavedLine {
            first: Text(line.first_move),
            rest: line.moves.iter().skip(1).copied().map(Text).collect(),
            hundredths: line.score.hundredths() as i16,
            certainty: line.certainty,
        }
    }

    pub fn line(&self) -> Line {
        Line {
            first_move: self.first.0,
            score: Score::from_hundredths(self.hundredths.into()),
            certainty: self.certainty,
            moves: [&self.first].into_iter().chain(&self.rest).map(|turn| turn.0).collect(),
        }
    }
}

/// A value that stands in a message as the text that people know it by.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) struct Text<T>(pub T);

impl<T: Display> Serialize for Text<T> {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.collect_str(&self.0)
    }
}

impl<'de, T: FromStr<Err: Display>> Deserialize<'de> for Text<T> {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        String::deserialize(deserializer)?.parse().map(Text).map_err(Error::custom)
    }
}

pub(crate) fn json(message: &impl Serialize) -> String {
    serde_json::to_string(message).expect("our messages have only strings for keys")
}
