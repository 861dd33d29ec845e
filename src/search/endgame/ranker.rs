//! Move ordering for the solver: a learned guess at which move proves a bound most cheaply.
//!
//! It refines the fastest-first rule, which tries the move that leaves the fewest replies.
//! The best move to try is not the best move: any move above the threshold will do, and the one
//! with the smallest proof is wanted. A move's cost is a sum of table entries, one for each feature
//! below, which `outflank calibrate ordering` learns from the solver's own subtree sizes. Larger
//! endgames can afford more features, so there is a set of tables for each [`Tier`].

use super::QUADRANTS;
use crate::board::kernel::Kernel;
use crate::board::{Bitboard, Board, COLUMN_A, CORNERS, Square, count, with_neighbours};
use crate::eval::DISC;
use crate::eval::fitted::{ORDERING_ENTRIES, Ordering};

/// What each reply costs before anything is learned. The tables hold the corrections.
pub(crate) const UNITS_PER_REPLY: i32 = 16;
/// Likewise, what each disc above the threshold saves.
pub(crate) const UNITS_PER_DISC: i32 = 5;

/// How much is spent on ranking.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum Tier {
    /// The replies, and the empties around the move.
    Light,
    /// Also the edges and the mover's next moves.
    Full,
    /// The same features, weighed to go with the cost of a margin.
    Evaluated,
}

impl Tier {
    pub const ALL: [Tier; 3] = [Tier::Light, Tier::Full, Tier::Evaluated];
}

/// Where each feature's entries start in a tier's table.
const REPLIES: usize = 0;
const CORNER_REPLIES: usize = REPLIES + 2 * 32;
const REGION: usize = CORNER_REPLIES + 8;
const EMPTIES_AROUND: usize = REGION + 2 * 16 * 8;
const DISC_LEAD: usize = EMPTIES_AROUND + 64 * 256;
const REPLIES_AROUND: usize = DISC_LEAD + 32;
const FOLLOW_UPS: usize = REPLIES_AROUND + 64 * 256;
const FRONTIER: usize = FOLLOW_UPS + 16 * 16;
const EDGES: usize = FRONTIER + 32;
const MARGIN: usize = EDGES + EDGE_PATTERNS;
pub(crate) const TABLE_SIZE: usize = MARGIN + 2 * MARGIN_REACH as usize + 1;

/// Above 3 to the power 8, and a power of 2, which spares a bounds check.
const EDGE_PATTERNS: usize = 1 << 13;
/// Margins are told apart up to this many discs on either side of the threshold.
const MARGIN_REACH: i32 = 40;

const _: () = assert!(Tier::ALL.len() * TABLE_SIZE == ORDERING_ENTRIES, "weights files hold them");

/// The learned tables, one for each tier.
#[derive(Clone, Copy)]
pub(in crate::search) struct Ranker<'a>(&'a Ordering);

impl<'a> Ranker<'a> {
    pub fn new(tables: &'a Ordering) -> Ranker<'a> {
        Ranker(tables)
    }

    /// Lower is tried earlier.
    #[inline(always)]
    pub fn cost(
        self,
        kernel: impl Kernel,
        candidate: Candidate,
        tier: Tier,
        threshold: i32,
    ) -> i32 {
        let table = self.table(tier);
        let mut cost = UNITS_PER_REPLY * count(candidate.replies);
        candidate.features(
            kernel,
            tier,
            threshold,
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
        tier: Tier,
        threshold: i32,
        mut each: impl FnMut(usize),
    ) {
        let Candidate { square, child, replies } = self;
        let count_below = |set: Bitboard, limit: usize| set.count_ones() as usize % limit;
        let empty = child.empty_squares();
        let parity = count_below(empty, 2);
        let quadrant = QUADRANTS[square.index()];

        each(REPLIES + parity * 32 + count_below(replies, 32));
        each(CORNER_REPLIES + count_below(replies & CORNERS, 8));
        let region = parity * 16 + count_below(empty & quadrant, 16);
        each(REGION + region * 8 + count_below(replies & quadrant, 8));
        each(EMPTIES_AROUND + around(square, empty));
        if tier == Tier::Light {
            return;
        }

        each(DISC_LEAD + ((2 * count(child.opponent) - threshold) / 4).clamp(0, 31) as usize);
        each(REPLIES_AROUND + around(square, replies));
        let follow_ups = kernel.moves(child.passed());
        each(
            FOLLOW_UPS
                + count_below(follow_ups & !replies, 16) * 16
                + count_below(follow_ups & replies, 16),
        );
        each(FRONTIER + count_below(with_neighbours(child.opponent) & empty, 32));
        for (own, theirs) in edges(child.opponent).into_iter().zip(edges(child.mover)) {
            let pattern = BASE_THREE[usize::from(own)] + 2 * BASE_THREE[usize::from(theirs)];
            each(EDGES + usize::from(pattern) % EDGE_PATTERNS);
        }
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
    static NEIGHBOURS: [Bitboard; 64] = {
        let (mut table, mut index) = ([0; 64], 0);
        while index < 64 {
            table[index] = with_neighbours(1 << index) ^ 1 << index;
            index += 1;
        }
        table
    };
    // Rotated so that the neighbours are bits 0-2, 8, 10 and 16-18. The product with this number,
    // found by trial, has another top byte for each set of them.
    const PACKER: u32 = 1 << 29 | 1 << 18 | 1 << 11 | 1 << 7;
    let block =
        (set & NEIGHBOURS[square.index()]).rotate_right((square.index() as u32).wrapping_sub(9));
    square.index() * 256 + ((block as u32).wrapping_mul(PACKER) >> 24) as usize
}

/// The squares of `set` on each edge, in order along the edge.
#[inline(always)]
fn edges(set: Bitboard) -> [u8; 4] {
    let column = |set: Bitboard| ((set & COLUMN_A).wrapping_mul(0x0102_0408_1020_4080) >> 56) as u8;
    [set as u8, (set >> 56) as u8, column(set), column(set >> 7)]
}

/// Each byte's bits, read as digits in base 3.
static BASE_THREE: [u16; 256] = {
    let (mut table, mut byte) = ([0; 256], 1);
    while byte < 256 {
        table[byte] = 3 * table[byte / 2] + byte as u16 % 2;
        byte += 1;
    }
    table
};

#[cfg(test)]
mod tests {
    use std::collections::HashSet;

    use super::*;
    use crate::board::squares;

    #[test]
    fn every_set_of_neighbours_has_a_number_of_its_own() {
        let mut seen = HashSet::new();
        for square in Square::all() {
            let neighbours: Vec<Square> =
                squares(with_neighbours(square.bit()) ^ square.bit()).collect();
            for subset in 0..1_u32 << neighbours.len() {
                let set = squares(subset.into()).map(|place| neighbours[place.index()].bit()).sum();
                assert!(seen.insert(around(square, set)), "{square} {set:x}");
            }
        }
    }
}
