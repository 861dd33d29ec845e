//! `smart`: `frey`, and then the move whose endings are the most often won.
//!
//! This is not minimax. It weighs all lines alike, as if the opponent played at random, so a move
//! with many won endings and one refutation beats a sure win with few.

use std::cmp::Reverse;

use super::budget::{Budget, Stopped};
use super::frey::{Frey, priority};
use super::{Request, Strategy, unscored};
use crate::board::Board;
use crate::search::Line;

/// From this many empties on, every line is walked to its end.
const COUNTING_EMPTIES: i32 = 12;

pub(crate) struct Smart;

impl Strategy for Smart {
    fn rank(&self, board: Board, request: &mut Request<'_>) -> Vec<Line> {
        if board.empties() <= COUNTING_EMPTIES
            && let Ok(lines) = rank_by_endings(board, &mut request.budget)
        {
            return lines;
        }
        Frey.rank(board, request)
    }
}

fn rank_by_endings(board: Board, budget: &mut Budget<'_>) -> Result<Vec<Line>, Stopped> {
    budget.visit()?;
    let mut sums = Vec::new();
    for (turn, next) in board.successors() {
        sums.push((turn, -sum_of_endings(next, budget)?));
    }
    sums.sort_by_key(|&(turn, sum)| (Reverse(sum), priority(turn)));
    Ok(sums.into_iter().map(|(turn, _)| unscored(turn)).collect())
}

/// The lines from here that the mover wins, less those that it loses.
fn sum_of_endings(board: Board, budget: &mut Budget<'_>) -> Result<i64, Stopped> {
    budget.visit()?;
    let mut sum = None;
    for (_, next) in board.successors() {
        *sum.get_or_insert(0) -= sum_of_endings(next, budget)?;
    }
    Ok(sum.unwrap_or_else(|| board.final_margin().signum().into()))
}
