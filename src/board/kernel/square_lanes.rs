//! Flips on eight boards at once, each in a lane and with a square of its own.

use super::lines::RAYS;
use super::{Avx512, Lanes, Mask};
use crate::board::{Bitboard, Square};

/// A square in each lane.
pub(crate) struct SquareLanes {
    pub bits: Lanes,
    /// For each line through a square, the rays towards higher bits and towards lower ones.
    rays: [(Lanes, Lanes); 4],
}

impl SquareLanes {
    /// The lanes in `masks` get the second and the third of three squares, and the rest the first.
    #[inline(always)]
    pub fn new(kernel: Avx512, squares: [Square; 3], masks: [Mask; 2]) -> SquareLanes {
        let [first, second, third] = squares;
        let bits = spread(kernel, [first.bit(), second.bit(), third.bit()], masks);
        let (first, second, third) =
            (&RAYS[first.index()], &RAYS[second.index()], &RAYS[third.index()]);
        let mut rays = [(bits, bits); 4];
        for (line, (up, down)) in rays.iter_mut().enumerate() {
            *up = spread(kernel, [first.up[line], second.up[line], third.up[line]], masks);
            *down = spread(kernel, [first.down[line], second.down[line], third.down[line]], masks);
        }
        SquareLanes { bits, rays }
    }

    /// The discs that a move on each lane's square turns over.
    #[inline(always)]
    pub fn flips(&self, mover: Lanes, opponent: Lanes) -> Lanes {
        let (zero, one) = (mover.all(0), mover.all(1));
        let mut runs = [zero; 4];
        for (line, run) in runs.iter_mut().enumerate() {
            let (up, down) = self.rays[line];
            // The first square that is not the opponent's closes a run if it is the mover's.
            let ends = up & !opponent;
            let below_closer = ((ends & mover & -ends) - one).max(zero);
            let from_closer = -(highest_bit(down & !opponent) & mover);
            *run = below_closer & up | from_closer & down;
        }
        union(runs) & opponent
    }

    /// Like [`SquareLanes::flips`] for the last empty square, where any mover's disc closes a run.
    #[inline(always)]
    pub fn last_flips(&self, mover: Lanes, opponent: Lanes) -> Lanes {
        let one = mover.all(1);
        let mut runs = [one; 4];
        for (line, run) in runs.iter_mut().enumerate() {
            let (up, down) = self.rays[line];
            *run = ((up & mover).max_unsigned(one) - one) & up | -highest_bit(down & mover) & down;
        }
        union(runs) & opponent
    }
}

#[inline(always)]
fn spread(kernel: Avx512, [first, second, third]: [Bitboard; 3], masks: [Mask; 2]) -> Lanes {
    let lanes = kernel.lanes([first; 8]).replace(masks[0], kernel.lanes([second; 8]));
    lanes.replace(masks[1], kernel.lanes([third; 8]))
}

/// The highest bit of each lane. An empty lane gives bit 63, which is in no downward ray.
#[inline(always)]
fn highest_bit(set: Lanes) -> Lanes {
    set.all(i64::MIN).rotate_right(set.leading_zeros())
}

#[inline(always)]
fn union([row, column, diagonal, antidiagonal]: [Lanes; 4]) -> Lanes {
    (row | column) | (diagonal | antidiagonal)
}
