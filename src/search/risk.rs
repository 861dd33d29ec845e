//! The risk that a move cuts, which wastes all work on the moves that are searched beside it.
//!
//! Threads begin a node's moves side by side only as far as that risk is small. Where no move is
//! likely to cut they need not even wait for the first, and where one is they work below it.

use std::ops::{AddAssign, SubAssign};

use super::node::{Child, Node};
use crate::eval::DISC;

/// In an endgame, the log-odds that a move cuts rise by one for each `MARGIN_PER_LOG_ODDS` of its
/// margin. The margin counts for more where a cut is expected, and for less elsewhere and after
/// each of the first few moves. These were fitted to counts of cuts in solves of self-play games.
const MARGIN_PER_LOG_ODDS: i32 = 330;
const EXPECTED_CUT_BONUS: i32 = 100;
const UNEXPECTED_CUT_PENALTY: i32 = 330;
const PENALTY_PER_EARLIER_MOVE: i32 = 330;
const MAX_PENALISED_MOVES: usize = 3;
/// A move with this margin is as sure to cut as any.
const SURE_MARGIN: i32 = 15 * DISC;
/// Moves that are searched side by side cannot use each other's transpositions. Every move of an
/// endgame counts as this much riskier for that, which keeps a split point to three threads.
const LOST_TRANSPOSITIONS: i32 = 17;
/// Where moves have no margins, the move in place `n` has this risk divided by `n`.
const FIRST_MOVE_RISK: i32 = 40;

/// A node splits before its first move if that move's risk is below this.
const NEGLIGIBLE: Risk = Risk(15 + LOST_TRANSPOSITIONS);
/// No further move is begun while those under way have more risk than this.
const ACCEPTABLE: Risk = Risk(50);
/// To a helper, this much risk is as bad as one ply less of depth.
const RISK_PER_PLY: i32 = 5;

/// Minus the natural logarithm of the chance of no cut, in hundredths, so that risks add up.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(super) struct Risk(i32);

impl Risk {
    pub const NONE: Risk = Risk(0);

    /// The risk of a ranked move, of a node that has begun `earlier` moves before it.
    pub fn of(node: &Node, child: &Child, earlier: usize) -> Risk {
        if !node.draft.reaches_the_end() || !node.is_null_window() {
            return Risk(FIRST_MOVE_RISK / (earlier as i32 + 1));
        }
        let margin = child.margin.min(SURE_MARGIN)
            + if node.expects_cut { EXPECTED_CUT_BONUS } else { -UNEXPECTED_CUT_PENALTY }
            - PENALTY_PER_EARLIER_MOVE * earlier.min(MAX_PENALISED_MOVES) as i32;
        let odds = (margin as f32 / MARGIN_PER_LOG_ODDS as f32).exp();
        Risk((100.0 * odds.ln_1p()) as i32 + LOST_TRANSPOSITIONS)
    }

    pub fn is_negligible(self) -> bool {
        self < NEGLIGIBLE
    }

    pub fn allows_another_move(self) -> bool {
        self <= ACCEPTABLE
    }

    /// How much a helper gains by a move of a node with this risk. A deep one keeps it busy for long.
    pub fn priority(self, depth: i32) -> i32 {
        depth * RISK_PER_PLY - self.0
    }
}

impl AddAssign for Risk {
    fn add_assign(&mut self, other: Risk) {
        self.0 += other.0;
    }
}

impl SubAssign for Risk {
    fn sub_assign(&mut self, other: Risk) {
        self.0 -= other.0;
    }
}
