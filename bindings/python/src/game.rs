//! A game, and the rules for positions that come as bitboards.

use outflank::notation::{Format, Outcome, Reader, Record};
use outflank::{Move, Position, Side};
use pyo3::prelude::*;

use crate::{parsed, value_error};

#[pyclass(eq, module = "outflank._native")]
#[derive(PartialEq)]
pub struct Game(pub outflank::Game);

/// Black's name, White's, the event and the date.
pub type Names = (Option<String>, Option<String>, Option<String>, Option<String>);

fn names(moves: impl Iterator<Item = Move>) -> Vec<String> {
    moves.map(|turn| turn.to_string()).collect()
}

fn position_of(mover: u64, opponent: u64, side: Side) -> PyResult<Position> {
    let position = Position::from_discs(mover, opponent, side);
    position.ok_or_else(|| value_error("the two bitboards share a square"))
}

#[pymethods]
impl Game {
    #[new]
    fn new(text: &str, side: Option<&str>) -> PyResult<Game> {
        let side = side.map(parsed).transpose()?;
        if text.trim().is_empty() {
            return Ok(Game(outflank::Game::default()));
        }
        let Some(side) = side else { return parsed(text).map(Game) };
        let records: Result<Vec<_>, _> = Reader::new(text.as_bytes()).with_side(side).collect();
        match <[Record; 1]>::try_from(records.map_err(value_error)?) {
            Ok([record]) => Ok(Game(record.game)),
            Err(_) => Err(value_error("expected one game or board")),
        }
    }

    #[staticmethod]
    fn from_bitboards(mover: u64, opponent: u64, side: &str) -> PyResult<Game> {
        Ok(Game(outflank::Game::new(position_of(mover, opponent, parsed(side)?)?)))
    }

    fn bitboards(&self) -> (u64, u64) {
        let position = self.0.position();
        let mover = position.side_to_move();
        (position.discs(mover), position.discs(mover.opponent()))
    }

    fn position(&self) -> String {
        self.0.position().to_string()
    }

    fn moves(&self) -> Vec<String> {
        names(self.0.moves().iter().copied())
    }

    fn legal_moves(&self) -> Vec<String> {
        names(self.0.position().legal_moves())
    }

    fn play(&mut self, turn: &str) -> PyResult<()> {
        let turn: Move = parsed(turn)?;
        let ply = self.0.start().empties() - self.0.position().empties() + 1;
        let played = self.0.play_after_forced_pass(turn);
        played.map_err(|why| value_error(format!("illegal move {turn} at ply {ply}: {why}")))
    }

    fn undo(&mut self) -> PyResult<String> {
        let turn =
            self.0.undo().ok_or_else(|| value_error("cannot undo: no move has been played"))?;
        Ok(turn.to_string())
    }

    fn result(&self) -> Option<i32> {
        self.0.result()
    }

    fn disc_count(&self, side: &str) -> PyResult<u32> {
        Ok(self.0.position().disc_count(parsed(side)?))
    }

    fn empties(&self) -> u32 {
        self.0.position().empties()
    }

    fn copy(&self) -> Game {
        Game(self.0.clone())
    }

    fn write(
        &self,
        format: &str,
        names: Names,
        margin: Option<f64>,
        tags: Vec<(String, String)>,
    ) -> PyResult<String> {
        let mut record = Record::from(self.0.clone());
        let metadata = &mut record.metadata;
        (metadata.black, metadata.white, metadata.event, metadata.date) = names;
        metadata.result = margin.filter(|margin| margin.is_finite()).map(Outcome::Margin);
        metadata.tags = tags;
        Ok(parsed::<Format>(format)?.write(&record))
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
