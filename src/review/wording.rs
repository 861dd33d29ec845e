//! The findings of a review in words.

use std::cmp::Ordering;

use super::{Review, ReviewedMove, Standing, TurningPoint};
use crate::eval::Score;
use crate::notation::colour;

/// A sentence on the move that changed the result.
pub(crate) fn verdict(review: &Review) -> String {
    let Some(TurningPoint { mistake, from, to }) = review.turning_point() else {
        return "No single move changed the result.".into();
    };
    let (ahead, even, basis) = match mistake.is_exact() {
        true => ("a win", "a draw", "proven"),
        false => ("a lead", "an even game", "estimate"),
    };
    let [from, to] = [from, to].map(|standing| match standing {
        Standing::BlackAhead => format!("{ahead} for Black"),
        Standing::Even => even.into(),
        Standing::WhiteAhead => format!("{ahead} for White"),
    });
    let (side, turn) = (colour(mistake.side()), numbered(mistake));
    format!("{side}'s {turn} turned {from} into {to} ({basis}).")
}

/// A final margin as both sides' discs, as in `40-24`. The empty squares go to the winner.
pub(crate) fn final_score(margin: i32) -> String {
    const SQUARES: i32 = 64;
    format!("{}-{}", (SQUARES + margin) / 2, (SQUARES - margin) / 2)
}

/// The played move after its number, as in `23. c4`.
pub(crate) fn numbered(turn: &ReviewedMove) -> String {
    format!("{}. {}", turn.ply.unwrap_or_default(), turn.played.first_move)
}

/// What a score's sign means for the mover.
pub(crate) fn win_loss_draw(score: Score) -> &'static str {
    match score.hundredths().cmp(&0) {
        Ordering::Greater => "win",
        Ordering::Equal => "draw",
        Ordering::Less => "loss",
    }
}
