//! The text of the replies that describe a position, limits or an analysis.

use super::refusal::Refusal;
use crate::board::{Move, Position, Side};
use crate::notation::{board_string, diagram, grid};
use crate::player::Level;
use crate::search::{Analysis, Certainty, Limits, Line};

pub(super) const fn colour(side: Side) -> &'static str {
    match side {
        Side::Black => "black",
        Side::White => "white",
    }
}

/// Begins with a line end, so that the `=` does not shift the first row.
pub(super) fn board(position: &Position) -> String {
    match final_score(position) {
        Ok(score) => format!("\n{}\nGame over: {score}", grid(position)),
        Err(_) => format!("\n{}", diagram(position)),
    }
}

pub(super) fn final_score(position: &Position) -> Result<String, Refusal> {
    Ok(match position.final_margin(Side::Black).ok_or(Refusal::CannotScore)? {
        0 => "0".to_owned(),
        margin @ 1.. => format!("B+{margin}"),
        margin => format!("W+{}", -margin),
    })
}

/// GoGui draws row 1 at the bottom, and wants the rows in that order.
pub(super) fn gogui_board(position: &Position) -> String {
    let squares: Vec<String> =
        board_string(position).replace('-', ".").chars().map(String::from).collect();
    squares.chunks(8).rev().map(|row| row.join(" ")).collect::<Vec<_>>().join("\n")
}

/// GoGui matches squares in upper case, but a pass in lower case.
pub(super) fn gogui_legal_moves(position: &Position) -> String {
    let name = |turn| match turn {
        Move::Place(square) => square.to_string().to_uppercase(),
        Move::Pass => turn.to_string(),
    };
    position.legal_moves().map(name).collect::<Vec<_>>().join(" ")
}

pub(super) fn gogui_result(position: &Position) -> String {
    let verdict = match position.final_margin(Side::Black) {
        None => "The game is not over".to_owned(),
        Some(0) => "Draw".to_owned(),
        Some(margin @ 1..) => format!("Black wins by {margin}"),
        Some(margin) => format!("White wins by {}", -margin),
    };
    let [black, white] = [Side::Black, Side::White].map(|side| position.disc_count(side));
    format!("{verdict}. Discs: Black {black}, White {white}.")
}

/// In the form that `outflank-set_limits` takes.
pub(super) fn limits(limits: &Limits) -> String {
    let parts = [
        limits.depth.map(|plies| format!("depth {plies}")),
        limits.time.map(|time| format!("time {}", time.as_secs_f64())),
        limits.nodes.map(|nodes| format!("nodes {nodes}")),
    ];
    let parts: Vec<String> = parts.into_iter().flatten().collect();
    if parts.is_empty() { "none".to_owned() } else { parts.join(" ") }
}

pub(super) fn level(level: Option<Level>) -> String {
    level.map_or_else(|| "none".to_owned(), |level| level.to_string())
}

/// A line of keys and values for each move, best first.
pub(super) fn analysis(analysis: &Analysis) -> String {
    let describe = |Line { first_move, score, certainty, moves }: &Line| {
        let (certainty, depth) = match *certainty {
            Certainty::Depth(plies) => ("estimate", plies),
            Certainty::Selective(_) => ("selective", analysis.depth),
            Certainty::WinLossDraw => ("wld", analysis.depth),
            Certainty::Exact => ("exact", analysis.depth),
        };
        let moves = moves.iter().map(Move::to_string).collect::<Vec<_>>().join(" ");
        format!("move {first_move} score {score} certainty {certainty} depth {depth} pv {moves}")
    };
    analysis.lines.iter().map(describe).collect::<Vec<_>>().join("\n")
}
