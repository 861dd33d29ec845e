//! A review for people: a table of the moves, the graph and the verdict.

use super::graph;
use crate::board::Side;
use crate::notation::{colour, spaced};
use crate::review::wording::{numbered, verdict};
use crate::review::{Heading, Loss, Review, ReviewedMove};
use crate::util::text::{counted, printable};

/// This many moves of a line fit in 80 columns.
const MOVES_OF_A_LINE: usize = 5;

pub(super) fn render(number: u64, heading: &Heading, review: &Review) -> String {
    let Heading { black, white, result, explanation, occasion } = heading;
    let mut lines =
        vec![printable(&format!("Game {number}: {black} (X) against {white} (O), {result}"))];
    lines.extend([occasion, explanation].into_iter().flatten().map(|line| printable(line)));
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
    lines.extend(graph::draw(&review.moves));
    lines.push(String::new());
    lines.extend([Side::Black, Side::White].map(|side| losses(review, side)));
    lines.push(verdict(review));
    if !review.is_complete {
        lines.push("The review was interrupted, and covers only the last moves.".into());
    }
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

fn losses(review: &Review, side: Side) -> String {
    let (all, exact) = (counted(review.loss(side), "disc"), review.exact_loss(side));
    let mut text = format!("{} lost {all}, {exact} of them proven.", colour(side));
    let describe = |turn: &ReviewedMove| format!("{} ({})", numbered(turn), turn.loss());
    let worst: Vec<_> = review.worst_moves(side).into_iter().map(describe).collect();
    if !worst.is_empty() {
        text += &format!(" Worst: {}.", worst.join(", "));
    }
    text
}
