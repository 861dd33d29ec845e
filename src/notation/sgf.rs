//! SGF: `(;GM[2]SZ[8];B[f5];W[d6])`, a tree of which the first branch is the game.

use super::names::{capitals, initial};
use super::record::{Ending, Outcome, Record};
use super::replay;
use super::tags::Dialect;
use crate::board::{Move, Position, Side, squares};

/// The record on one line, with squares and passes as Edax spells them.
pub(super) fn write(record: &Record) -> String {
    let mut tags = Dialect::Sgf.tags_to_write(&record.metadata);
    tags.extend(result_text(record).map(|result| ("RE", result)));
    let tags: String = tags.iter().map(|(key, value)| format!("{key}[{value}]")).collect();
    let node = |(side, turn)| match turn {
        Move::Pass => format!(";{}[{}]", initial(side), capitals(turn)),
        Move::Place(square) => format!(";{}[{square}]", initial(side)),
    };
    let moves: String = replay::moves_with_sides(&record.game).map(node).collect();
    format!("(;GM[2]FF[4]CA[UTF-8]SZ[8]{tags}{}{moves})", setup_text(record.game.start()))
}

fn setup_text(start: Position) -> String {
    let list = |side| {
        let values: String = squares(start.discs(side)).map(|at| format!("[{at}]")).collect();
        if values.is_empty() { values } else { format!("A{}{values}", initial(side)) }
    };
    // With no disc to list, only clearing the board keeps the usual start from being assumed.
    let clear = if start.empties() == 64 { "AE[aa:hh]" } else { "" };
    let mover = initial(start.side_to_move());
    format!("{clear}{}{}PL[{mover}]", list(Side::Black), list(Side::White))
}

fn result_text(record: &Record) -> Option<String> {
    let outcome = record.outcome()?;
    let Some(winner) = outcome.winner() else { return Some("0".to_owned()) };
    let manner = match (record.metadata.ending, outcome) {
        (Some(Ending::Resignation), _) => "R".to_owned(),
        (Some(Ending::Timeout), _) => "T".to_owned(),
        (_, Outcome::Margin(margin)) => margin.abs().to_string(),
        (_, Outcome::Win(_)) => String::new(),
    };
    Some(format!("{}+{manner}", initial(winner)))
}
