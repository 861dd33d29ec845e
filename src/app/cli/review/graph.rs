//! The score graph in characters: a column for each disc placed, Black's lead upward.

use crate::eval::{DISC, MAX_SCORE};
use crate::review::ReviewedMove;

/// Rows above the axis, and as many below it.
const ROWS: i32 = 4;
/// The scores, in discs, that the top row may stand for. Each divides into the rows.
const RANGES: [i32; 6] = [8, 16, 24, 32, 48, 64];
/// The plies that get a number under the graph are multiples of this.
const PLIES_PER_LABEL: u32 = 10;

/// The lines of the graph.
pub(super) fn draw(moves: &[ReviewedMove]) -> Vec<String> {
    let columns: Vec<_> = moves.iter().filter(|turn| turn.ply.is_some()).collect();
    let scores: Vec<_> =
        columns.iter().map(|turn| turn.for_black(turn.played.score).hundredths()).collect();
    let holds_all = |range: &i32| scores.iter().all(|score| score.abs() <= range * DISC);
    let discs_per_row = RANGES.into_iter().find(holds_all).unwrap_or(MAX_SCORE / DISC) / ROWS;

    let line = |row: i32| {
        let cells: String = match row {
            0 => columns.iter().map(|turn| if turn.is_exact() { '═' } else { '─' }).collect(),
            _ => scores.iter().map(|&score| bar_cell(score, row, discs_per_row * DISC)).collect(),
        };
        let leader = if row == ROWS {
            "X"
        } else if row == -ROWS {
            "O"
        } else {
            ""
        };
        format!("{leader:1} {:>+3} {cells}", row * discs_per_row)
    };
    let mut lines: Vec<String> = (-ROWS..=ROWS).rev().map(line).collect();
    let legend = if moves.iter().any(ReviewedMove::is_exact) { "(═ exact)" } else { "" };
    lines.push(format!("{:6}{}  {legend}", "ply", ply_labels(&columns)));
    lines
}

/// The part of a score's bar that lies in a row, to the nearest half.
fn bar_cell(score: i32, row: i32, row_height: i32) -> char {
    let reach = score * row.signum() - (row.abs() - 1) * row_height;
    let quarters = 4 * reach / row_height;
    match quarters {
        ..=0 => ' ',
        1..=2 if row > 0 => '▄',
        1..=2 => '▀',
        3.. => '█',
    }
}

/// Numbers whose last digit stands under their ply.
fn ply_labels(columns: &[&ReviewedMove]) -> String {
    let mut labels = String::new();
    for (index, ply) in columns.iter().filter_map(|turn| turn.ply).enumerate() {
        if ply % PLIES_PER_LABEL == 0 && index > 0 {
            labels += &format!("{ply:>width$}", width = index + 1 - labels.len());
        }
    }
    format!("{labels:width$}", width = columns.len())
}
