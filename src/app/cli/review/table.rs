//! A review as TSV.

use crate::app::cli::cells::number;
use crate::app::cli::pipeline::tsv_row;
use crate::notation::{board_string, spaced};
use crate::review::{Review, ReviewedMove};

pub(super) const COLUMNS: &[&str] = &[
    "ply",
    "empties",
    "board",
    "side",
    "move",
    "score",
    "best",
    "best_score",
    "loss",
    "exact",
    "certainty",
    "pv",
    "error",
    "grade",
];

/// One line for each move.
pub(super) fn rows(record: u64, review: &Review) -> String {
    let row = |turn: &ReviewedMove| {
        let cells = [
            turn.ply.map(|ply| ply.to_string()).unwrap_or_default(),
            turn.position.empties().to_string(),
            board_string(&turn.position),
            turn.side().to_string(),
            turn.played.first_move.to_string(),
            number(turn.played.score),
            turn.best.first_move.to_string(),
            number(turn.best.score),
            number(turn.loss()),
            turn.is_exact().to_string(),
            turn.certainty().to_string(),
            spaced(&turn.best.moves),
            String::new(),
            turn.grade().to_string(),
        ];
        tsv_row(record, &cells)
    };
    review.moves.iter().map(row).collect()
}
