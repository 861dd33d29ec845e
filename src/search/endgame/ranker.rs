//! Move ordering for the solver: a learned guess at which move proves a bound most cheaply.
//!
//! It refines the fastest-first rule, which tries the move that leaves the fewest replies.
//! The best move to try is not the best move: any move above the threshold will do, and the one
//! with the smallest proof is wanted. A move's cost is a sum of table entries, one for each feature
//! below, which `outflank calibrate ordering` learns from the solver's own subtree sizes. Larger
//! endgames can afford more features, so there is a set of tables for each [`Tier`].

use super::isolation::{Isolation, neighbours};
use super::rim::{RIM_PATTERNS, Rim};
use crate::board::kernel::Kernel;
use crate::board::{Bitboard, Board, CORNERS, Square, count, with_neighbours};
use crate::eval::DISC;
use crate::eval::fitted::{ORDERING_ENTRIES, Ordering};

/// What each reply costs before anything is learned. The tables hold the corrections.
pub(crate) const UNITS_PER_REPLY: i32 = 16;
/// What each disc above the threshold saves before anything is learned.
pub(crate) const UNITS_PER_DISC: i32 = 5;

/// Which features the ranker looks at. Each tier takes more time than the one before.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum Tier {
    /// The replies, the empties around the move, and the lone squares.
    Light,
    /// The features of `Light`, and the discs on the rim.
    Full,
    /// The features of `Full`, where each side may play next, the frontier and the lead in discs.
    /// These tables are fitted to be added to [`Ranker::margin_cost`].
    Evaluated,
}

impl Tier {
    pub const ALL: [Tier; 3] = [Tier::Light, Tier::Full, Tier::Evaluated];
}

/// Where each feature's entries start in a tier's table.
const REPLIES: usize = 0;
const CORNER_REPLIES: usize = REPLIES + 2 * 32;
const LONE_SQUARES: usize = CORNER_REPLIES + 8;
const EMPTIES_AROUND: usize = LONE_SQUARES + 2 * 8 * 8;
const RIM_DISCS: usize = EMPTIES_AROUND + 64 * 256;
const RIM_REPLIES: usize = RIM_DISCS + RIM_PATTERNS;
const RIM_FOLLOW_UPS: usize = RIM_REPLIES + RIM_PATTERNS;
const FOLLOW_UPS: usize = RIM_FOLLOW_UPS + RIM_PATTERNS;
const LONE_RIGHTS: usize = FOLLOW_UPS + 16 * 16;
const FRONTIER: usize = LONE_RIGHTS + 2 * 4 * 4 * 4;
const DISC_LEAD: usize = FRONTIER + 32;
const MARGIN: usize = DISC_LEAD + 32;
pub(crate) const TABLE_SIZE: usize = MARGIN + 2 * MARGIN_REACH as usize + 1;

/// Each margin up to this many discs above or below the threshold has its own table entry.
const MARGIN_REACH: i32 = 40;

const _: () = assert!(Tier::ALL.len() * TABLE_SIZE == ORDERING_ENTRIES, "weights files hold them");

/// The learned tables, one for each tier.
#[derive(Clone, Copy)]
pub(in crate::search) struct Ranker<'a>(&'a Ordering);

impl<'a> Ranker<'a> {
    pub fn new(tables: &'a Ordering) -> Ranker<'a> {
        Ranker(tables)
    }

    /// The guessed cost of a proof by this move. A move with a lower cost is tried earlier.
    #[inline(always)]
    pub fn cost(self, kernel: impl Kernel, choice: Choice, candidate: Candidate) -> i32 {
        let table = self.table(choice.tier);
        let mut cost = UNITS_PER_REPLY * count(candidate.replies);
        candidate.features(
            kernel,
            choice,
            #[inline(always)]
            |feature| cost += i32::from(table[feature]),
        );
        cost
    }

    /// What is added to a move's cost if the evaluator puts it `margin` above the threshold.
    #[inline(always)]
    pub fn margin_cost(self, margin: i32) -> i32 {
        i32::from(self.table(Tier::Evaluated)[margin_feature(margin)])
            - margin * UNITS_PER_DISC / DISC
    }

    #[inline(always)]
    fn table(self, tier: Tier) -> &'a [i8; TABLE_SIZE] {
        &self.0.as_chunks().0[tier as usize]
    }
}

/// The facts about a position that the features of all its moves need, computed once.
#[derive(Clone, Copy)]
pub(crate) struct Choice {
    tier: Tier,
    threshold: i32,
    /// The parity of the number of empties after a move.
    parity: usize,
    empty: Bitboard,
    isolation: Isolation,
    empty_rim: Rim,
}

impl Choice {
    #[inline(always)]
    pub fn new(board: Board, threshold: i32, tier: Tier) -> Choice {
        let empty = board.empty_squares();
        Choice {
            tier,
            threshold,
            parity: (count(empty) as usize + 1) % 2,
            empty,
            isolation: Isolation::of(empty),
            empty_rim: Rim::of(empty),
        }
    }
}

/// A move to be ranked.
#[derive(Clone, Copy)]
pub(crate) struct Candidate {
    pub square: Square,
    /// The board after the move.
    pub child: Board,
    pub replies: Bitboard,
}

impl Candidate {
    /// Passes the index of each of the move's table entries to `each`.
    #[inline(always)]
    pub fn features(
        self,
        kernel: impl Kernel,
        Choice { tier, threshold, parity, empty, isolation, empty_rim }: Choice,
        mut each: impl FnMut(usize),
    ) {
        let Candidate { square, child, replies } = self;
        let count_below = |set: Bitboard, limit: usize| set.count_ones() as usize % limit;
        let (empty, lone) = (empty ^ square.bit(), isolation.lone_after(square));

        each(REPLIES + parity * 32 + count_below(replies, 32));
        each(CORNER_REPLIES + count_below(replies & CORNERS, 8));
        let lone_replies = parity * 8 + count_below(lone & replies, 8);
        each(LONE_SQUARES + lone_replies * 8 + count_below(lone & !replies, 8));
        each(EMPTIES_AROUND + around(square, empty));
        if tier == Tier::Light {
            return;
        }

        let empty_rim = empty_rim.without(Rim::of_square(square));
        for pattern in Rim::of(child.opponent).patterns(empty_rim) {
            each(RIM_DISCS + pattern);
        }
        if tier == Tier::Full {
            return;
        }

        let follow_ups = kernel.moves(child.passed());
        let (reply_rim, follow_up_rim) = (Rim::of(replies), Rim::of(follow_ups));
        for pattern in reply_rim.patterns(empty_rim.without(reply_rim)) {
            each(RIM_REPLIES + pattern);
        }
        for pattern in follow_up_rim.patterns(empty_rim.without(follow_up_rim)) {
            each(RIM_FOLLOW_UPS + pattern);
        }
        let shared = count_below(follow_ups & replies, 16);
        each(FOLLOW_UPS + count_below(follow_ups & !replies, 16) * 16 + shared);
        let lone_among = |set: Bitboard| count(lone & set).min(3) as usize;
        let rights = 4 * lone_among(replies & !follow_ups) + lone_among(follow_ups & !replies);
        each(LONE_RIGHTS + (16 * parity + rights) * 4 + lone_among(!(replies | follow_ups)));
        each(FRONTIER + count_below(with_neighbours(child.opponent) & empty, 32));
        each(DISC_LEAD + ((2 * count(child.opponent) - threshold) / 4).clamp(0, 31) as usize);
    }
}

/// The index of a margin's table entry.
#[inline(always)]
pub(crate) fn margin_feature(margin: i32) -> usize {
    MARGIN + (margin.div_euclid(DISC).clamp(-MARGIN_REACH, MARGIN_REACH) + MARGIN_REACH) as usize
}

/// A number below 64 x 256 for a square and which of its neighbours are in `set`.
#[inline(always)]
fn around(square: Square, set: Bitboard) -> usize {
    // `block` is rotated so that the neighbours are bits 0-2, 8, 10 and 16-18. Multiplying by this
    // number, which was found by trial, gives each set of them a different top byte.
    const PACKER: u32 = 1 << 29 | 1 << 18 | 1 << 11 | 1 << 7;
    let block = (set & neighbours(square)).rotate_right((square.index() as u32).wrapping_sub(9));
    square.index() * 256 + ((block as u32).wrapping_mul(PACKER) >> 24) as usize
}

#[cfg(test)]
mod tests {
    use std::collections::HashSet;

    use super::*;
    use crate::board::squares;

    #[test]
    fn every_set_of_neighbours_has_a_number_of_its_own() {
        let mut seen = HashSet::new();
        for square in Square::all() {
            let neighbours: Vec<Square> = squares(neighbours(square)).collect();
            for subset in 0..1_u32 << neighbours.len() {
                let set = squares(subset.into()).map(|place| neighbours[place.index()].bit()).sum();
                assert!(seen.insert(around(square, set)), "{square} {set:x}");
            }
        }
    }
}
