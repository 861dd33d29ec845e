//! The last three empties in AVX-512: all six orders of play at once, one in each lane.
//!
//! That is more work than a search with cut-offs does, but has few branches and short waits. The
//! cut-offs are applied afterwards, so that results and node counts are those of `last`.

use std::hint::{black_box, select_unpredictable};

use super::last::Two;
use super::{NO_MOVE, SearchKernel};
use crate::board::Square;
use crate::board::kernel::{Avx512, Lanes, Loaded, Mask, SquareLanes};

/// Each first move has a pair of lanes for the two squares that it leaves: 1 and 2, 0 and 2, 0
/// and 1. The fourth pair is spare. These masks mark the lanes that hold squares 1 and 2.
const LANES_OF_SQUARES: [Mask; 2] = [0b1010_0001, 0b0000_1010];
/// For each lane, the number of a lane that holds the square of its pair's first move.
const FIRST_MOVE_LANES: [u64; 8] = [2, 2, 0, 0, 1, 1, 1, 1];

impl SearchKernel for Avx512 {
    #[inline(always)]
    fn try_three(
        self,
        board: Loaded<Self>,
        first: Square,
        (second, third): Two,
        threshold: i32,
    ) -> Option<(i32, u64)> {
        let board = board.board();
        let squares = SquareLanes::new(self, [first, second, third], LANES_OF_SQUARES);
        let (mover, opponent) = (self.lanes([board.mover; 8]), self.lanes([board.opponent; 8]));
        let first_moves = self.lanes(FIRST_MOVE_LANES);
        let flips = first_moves.pick_from(squares.flips(mover, opponent));
        let legal = flips.nonzero();
        if legal == 0 {
            return None;
        }
        let played = (mover | first_moves.pick_from(squares.bits)) ^ flips;
        let scores = scores_after(&squares, legal, played, opponent ^ flips, threshold);

        // `black_box` sends the lanes through memory, or the compiler would extract them singly.
        let [_, first, _, second, _, third, ..] = black_box(scores.to_array());
        let (first, second, third) = (first as i32, second as i32, third as i32);
        let uncut = (first.max(second).max(third), 0b1_0101);
        let later = select_unpredictable(second > threshold, (second, 0b101), uncut);
        let (best, tried) = select_unpredictable(first > threshold, (first, 0b1), later);
        Some((best, (legal & tried).count_ones().into()))
    }
}

/// Scores the first moves. Each pair of lanes holds the board after one of them. The score ends up
/// in the pair's upper lane, and is [`NO_MOVE`] if the pair is not in `legal`.
#[inline(always)]
fn scores_after(
    squares: &SquareLanes,
    legal: Mask,
    own: Lanes,
    theirs: Lanes,
    threshold: i32,
) -> Lanes {
    // A second move's flips go to the other lane of the pair, which has the square that is left.
    let replies = squares.flips(theirs, own);
    let mut flips = replies.swap_pairs();
    let mut last_mover = own ^ flips;
    let no_move = own.all(NO_MOVE.into());
    let mut unplayed = (-no_move).replace(legal, no_move);

    let passing = legal & !(replies | flips).nonzero();
    if passing != 0 {
        let own_moves = squares.flips(own, theirs);
        flips = flips.replace(passing, own_moves.swap_pairs());
        last_mover = last_mover.replace(passing, theirs ^ flips);
        let lead = own.count_ones() - theirs.count_ones();
        let final_margin = lead + lead.max(own.all(-2)).min(own.all(2));
        unplayed = unplayed.replace(passing & !(own_moves | flips).nonzero(), final_margin);
    }

    // Scores are now the second mover's, who tries the upper lane first.
    let scores = score_last_move(squares, legal & flips.nonzero(), last_mover, unplayed);
    let thresholds = own.all((-threshold).into()).replace(passing, own.all(threshold.into()));
    let best = scores.replace(scores.at_most(thresholds), scores.max(scores.swap_pairs()));
    best.replace(!passing, -best)
}

/// Plays the last square in the lanes of `played`, and scores them for `mover`'s opponent. The
/// other lanes keep their `scores`.
#[inline(always)]
fn score_last_move(squares: &SquareLanes, played: Mask, mover: Lanes, scores: Lanes) -> Lanes {
    let opponent = !(mover | squares.bits);
    let (flips, their_flips) =
        (squares.last_flips(mover, opponent), squares.last_flips(opponent, mover));
    let (discs, won, lost) = (mover.count_ones(), flips.count_ones(), their_flips.count_ones());
    let margin = mover.all(64) - (discs + discs);

    // If neither side can move, a mover with 32 discs or more gets the square.
    let lost = lost - discs.shift_right(mover.all(5)).saturating_sub(lost);
    scores
        .replace(played, margin + (lost + lost))
        .replace(played & flips.nonzero(), margin - mover.all(2) - (won + won))
}
