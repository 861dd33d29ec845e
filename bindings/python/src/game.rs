//! A game, and the rules for positions that come as bitboards.

use std::sync::Arc;

use outflank::notation::{Format, Metadata, Outcome, Picture, Reader, Record};
use outflank::tree::{Annotation, NodeId, ROOT};
use outflank::{Move, Position, Side};
use pyo3::prelude::*;

use crate::{parsed, value_error};

#[pyclass(module = "outflank._native")]
pub struct Game {
    pub game: outflank::Game,
    /// As it was read, for the tree and the clocks, which Python has no fields for.
    origin: Arc<Record>,
}

/// Black's name, White's, the event and the date.
type Names = (Option<String>, Option<String>, Option<String>, Option<String>);
/// The recorded margin and winner, the score of the position, and those of its moves.
type Verdicts = (Option<f64>, Option<String>, Option<f64>, Vec<(String, i32)>);
/// The fields of the package's `Game`: its names, its verdicts and its other tags.
type Fields = (Names, Verdicts, Vec<(String, String)>);

/// The fields of the package's `Node`: its move, comment, introduction, marks, evaluation, seconds
/// and properties.
type NodeFields =
    (Option<String>, String, String, Vec<u16>, Option<f64>, Option<f64>, Vec<(String, String)>);

impl From<Record> for Game {
    fn from(record: Record) -> Game {
        Game { game: record.game.clone(), origin: Arc::new(record) }
    }
}

fn names(moves: impl Iterator<Item = Move>) -> Vec<String> {
    moves.map(|turn| turn.to_string()).collect()
}

fn position_of(mover: u64, opponent: u64, side: Side) -> PyResult<Position> {
    let position = Position::from_discs(mover, opponent, side);
    position.ok_or_else(|| value_error("the two bitboards share a square"))
}

#[pymethods]
impl Game {
    /// The one game or board of a text, and the reader's warnings. An empty text is the start.
    #[staticmethod]
    fn parse(text: &str, side: Option<&str>) -> PyResult<(Game, Vec<String>)> {
        let mut reader = Reader::new(text.as_bytes()).with_encoding(parsed("utf-8")?);
        if let Some(side) = side {
            reader = reader.with_side(parsed(side)?);
        }
        if text.is_empty() {
            return Ok((Record::default().into(), Vec::new()));
        }
        let records: Result<Vec<_>, _> = reader.by_ref().take(2).collect();
        let [record] = <[Record; 1]>::try_from(records.map_err(value_error)?)
            .map_err(|_| value_error("expected one game or board"))?;
        Ok((record.into(), reader.take_warnings().iter().map(ToString::to_string).collect()))
    }

    #[staticmethod]
    fn from_bitboards(mover: u64, opponent: u64, side: &str) -> PyResult<Game> {
        Ok(Record::from(position_of(mover, opponent, parsed(side)?)?).into())
    }

    /// What was read with the game, unless that is nothing.
    fn fields(&self) -> Option<Fields> {
        let Record { metadata, score, scores, .. } = &*self.origin;
        if *metadata == Metadata::default() && score.is_none() && scores.is_empty() {
            return None;
        }
        let Metadata { black, white, event, date, result, tags, .. } = metadata.clone();
        let margin = if let Some(Outcome::Margin(margin)) = result { Some(margin) } else { None };
        let winner = result.and_then(Outcome::winner).map(|side| side.to_string());
        let scores = scores.iter().map(|(turn, score)| (turn.to_string(), *score)).collect();
        Some(((black, white, event, date), (margin, winner, *score, scores), tags))
    }

    fn is_same(&self, other: &Game) -> bool {
        self.game == other.game
    }

    fn bitboards(&self) -> (u64, u64) {
        let position = self.game.position();
        let mover = position.side_to_move();
        (position.discs(mover), position.discs(mover.opponent()))
    }

    fn position(&self) -> String {
        self.game.position().to_string()
    }

    fn moves(&self) -> Vec<String> {
        names(self.game.moves().iter().copied())
    }

    fn legal_moves(&self) -> Vec<String> {
        names(self.game.position().legal_moves())
    }

    fn play(&mut self, turn: &str) -> PyResult<()> {
        let turn: Move = parsed(turn)?;
        let ply = self.game.start().empties() - self.game.position().empties() + 1;
        let played = self.game.play_after_forced_pass(turn);
        played.map_err(|why| value_error(format!("illegal move {turn} at ply {ply}: {why}")))
    }

    fn undo(&mut self) -> PyResult<String> {
        let turn =
            self.game.undo().ok_or_else(|| value_error("cannot undo: no move has been played"))?;
        Ok(turn.to_string())
    }

    fn result(&self) -> Option<i32> {
        self.game.result()
    }

    fn disc_count(&self, side: &str) -> PyResult<u32> {
        Ok(self.game.position().disc_count(parsed(side)?))
    }

    fn empties(&self) -> u32 {
        self.game.position().empties()
    }

    /// The game's moves, tags and clocks for a pickle. Scores are left to Python, which has its own
    /// fields for them.
    fn pickled(&self) -> String {
        let mut record = self.origin.with_game(&self.game);
        (record.score, record.scores) = (None, Vec::new());
        let is_bare = Format::Transcript.left_out(&record).is_empty();
        if is_bare { Format::Transcript } else { Format::Ggf }.write(&record)
    }

    fn svg(&self) -> String {
        Picture::Position.svg(&self.game.clone().into())
    }

    fn copy(&self) -> Game {
        Game { game: self.game.clone(), origin: Arc::clone(&self.origin) }
    }

    /// Every node of the tree, each after its parent, with its own number and the parent's.
    fn nodes(&self) -> Vec<(NodeId, Option<NodeId>, NodeFields)> {
        let record = self.origin.with_game(&self.game);
        let tree = record.tree();
        let node = |node: NodeId| {
            let Annotation { comment, introduction, marks, evaluation, time, properties, .. } =
                tree[node].annotation.clone();
            let (parent, turn) = tree[node].origin.map(|(at, turn)| (at, turn.to_string())).unzip();
            let marks = marks.iter().map(|mark| mark.0.into()).collect();
            let seconds = time.map(|time| time.as_secs_f64());
            (node, parent, (turn, comment, introduction, marks, evaluation, seconds, properties))
        };
        tree.in_order().into_iter().map(node).collect()
    }

    /// The same game with the tree of another that has the same moves.
    fn with_tree_of(&self, other: &Game) -> Game {
        let mut record = Record::clone(&self.origin);
        record.set_tree(other.origin.tree().into_owned());
        record.into()
    }

    /// The game as SGF for a pickle, if its tree has more than its moves.
    fn pickled_tree(&self) -> Option<String> {
        let tree = self.origin.tree();
        let has_more = |node| tree[node].children.len() > 1 || !tree[node].annotation.is_empty();
        let is_annotated = tree.onward(ROOT).any(has_more);
        is_annotated.then(|| Format::Sgf.write(&self.origin.with_game(&self.game)))
    }

    /// The game in a notation, and a warning if that cannot hold all of it.
    fn write(&self, format: &str, fields: Fields) -> PyResult<(String, Option<String>)> {
        let (names, (margin, winner, _, scores), tags) = fields;
        let mut record = self.origin.with_game(&self.game);
        let scored = |(turn, score): (String, i32)| Ok((parsed(&turn)?, score));
        record.scores = scores.into_iter().map(scored).collect::<PyResult<_>>()?;
        let metadata = &mut record.metadata;
        (metadata.black, metadata.white, metadata.event, metadata.date) = names;
        let win = winner.as_deref().map(parsed).transpose()?.map(Outcome::Win);
        metadata.result = margin.filter(|margin| margin.is_finite()).map(Outcome::Margin).or(win);
        metadata.tags = tags;
        let format: Format = parsed(format)?;
        let text = record.unless_damaged(format.write(&record)).map_err(value_error)?;
        Ok((text, format.left_out(&record).warning(format)))
    }
}

/// From pairs of bitboards to a bitboard of legal squares for each, all as little-endian bytes.
#[pyfunction]
pub fn legal_moves(boards: &[u8]) -> PyResult<Vec<u8>> {
    let mut legal = Vec::new();
    for &[mover, opponent] in boards.as_chunks().0.as_chunks().0 {
        let position =
            position_of(u64::from_le_bytes(mover), u64::from_le_bytes(opponent), Side::Black)?;
        let bit = |turn| if let Move::Place(square) = turn { 1_u64 << square.index() } else { 0 };
        legal.extend(position.legal_moves().map(bit).sum::<u64>().to_le_bytes());
    }
    Ok(legal)
}
