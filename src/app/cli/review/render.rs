//! A review as TSV, and for people as a table of the moves, a graph in characters and the verdict.

use crate::app::cli::cells::{self, number};
use crate::app::cli::pipeline::tsv_row;
use crate::board::Side;
use crate::eval::{DISC, MAX_SCORE};
use crate::notation::{Record, board_string, spaced};
use crate::review::wording::{losses, numbered, verdict};
use crate::review::{Heading, Loss, Review, ReviewedMove};
use crate::util::text::printable;

/// This many moves of a line fit in 80 columns.
const MOVES_OF_A_LINE: usize = 5;

pub(super) fn text(number: u64, record: &Record, heading: &Heading, review: &Review) -> String {
    let Heading { black, white, result, explanation, occasion } = heading;
    let title = printable(&format!("Game {number}: {black} (X) against {white} (O), {result}"));
    let mut lines = vec![title + &cells::id_remark(record)];
    lines.extend([occasion, explanation].into_iter().flatten().map(|line| printable(line)));
    lines.extend(review.opening.map(|name| format!("Opening: {name}")));
    lines.push(String::new());
    lines.push(row([
        "ply",
        "",
        "move",
        "score",
        "best",
        "score",
        "loss",
        "grade",
        "certainty",
        "best line",
    ]));
    lines.extend(review.moves.iter().map(move_row));
    lines.push(String::new());
    lines.extend(graph(&review.moves));
    lines.push(String::new());
    lines.extend([Side::Black, Side::White].map(|side| losses_and_worst(review, side)));
    lines.push(verdict(review));
    lines.iter().flat_map(|line| [line.trim_end(), "\n"]).chain(["\n"]).collect()
}

fn row(
    [ply, side, turn, score, best, best_score, loss, grade, certainty, line]: [&str; 10],
) -> String {
    format!(
        "{ply:>3} {side:1} {turn:<4} {score:>6}  {best:<4} {best_score:>6} {loss:>6}  {grade:<10}  {certainty:<13} {line}"
    )
}

fn move_row(turn: &ReviewedMove) -> String {
    let if_better = |cell: String| if turn.loss() > Loss::NONE { cell } else { String::new() };
    let line = &turn.best.moves;
    row([
        &turn.ply.map(|ply| ply.to_string()).unwrap_or_default(),
        &turn.side().to_string(),
        &turn.played.first_move.to_string(),
        &turn.played.score.to_string(),
        &if_better(turn.best.first_move.to_string()),
        &if_better(turn.best.score.to_string()),
        &if_better(turn.loss().to_string()),
        &if_better(turn.grade().to_string()),
        &turn.certainty().to_string(),
        &spaced(&line[..line.len().min(MOVES_OF_A_LINE)]),
    ])
}

fn losses_and_worst(review: &Review, side: Side) -> String {
    let mut text = losses(review, side);
    let describe = |turn: &ReviewedMove| format!("{} ({})", numbered(turn), turn.loss());
    let worst: Vec<_> = review.worst_moves(side).into_iter().map(describe).collect();
    if !worst.is_empty() {
        text += &format!(" Worst: {}.", worst.join(", "));
    }
    text
}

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
    "id",
    "opening",
];

/// One line for each move.
pub(super) fn tsv(place: u64, record: &Record, review: &Review) -> String {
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
            cells::id(record),
            review.opening.unwrap_or_default().to_owned(),
        ];
        tsv_row(place, &cells)
    };
    review.moves.iter().map(row).collect()
}

/// Rows above the axis, and as many below it.
const ROWS: i32 = 4;
/// The scores, in discs, that the top row may stand for. Each divides into the rows.
const RANGES: [i32; 6] = [8, 16, 24, 32, 48, 64];
/// The plies that get a number under the graph are multiples of this.
const PLIES_PER_LABEL: u32 = 10;

/// The lines of the graph: a column for each disc placed, with Black's lead upward.
fn graph(moves: &[ReviewedMove]) -> Vec<String> {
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
