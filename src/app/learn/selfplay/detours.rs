//! The moves by which a self-play game leaves the best line. A search scores many positions that
//! follow a mistake, and most of all those in which one side's mistake has undone the other's.

use rand::Rng;
use rand::seq::IteratorRandom;

use crate::board::kernel::{Kernel, Portable};
use crate::board::{Bitboard, Board, Square, squares};
use crate::eval::DISC;
use crate::search::{SearchKernel, Teacher};
use crate::util::random::Random;

/// This share of the moves after the opening is random, in every game.
const RANDOM_SHARE: f64 = 0.025;
/// A generous side plays `GENEROUS_SHARE` of its moves at random while it leads by more than
/// `GENEROUS_LEAD`.
const GENEROUS_LEAD: i32 = 8 * DISC;
const GENEROUS_SHARE: f64 = 0.25;
/// The share of plausible moves grows with the mover's lead, from `LEAST_PLAUSIBLE_SHARE` in an
/// even game to `MOST_PLAUSIBLE_SHARE` at a lead of `DECISIVE_LEAD`.
const LEAST_PLAUSIBLE_SHARE: f64 = 0.05;
const MOST_PLAUSIBLE_SHARE: f64 = 0.5;
const DECISIVE_LEAD: i32 = 12 * DISC;
/// A plausible move is chosen by static scores with up to this much noise added.
const PLAUSIBLE_NOISE: i32 = 4 * DISC;
/// All moves that keep at least this lead are equally plausible, which draws a game back to even.
const AMPLE_LEAD: i32 = DISC;

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Detours {
    /// Only the random moves that every game has.
    Random,
    /// More random moves by a side that leads.
    Generous,
    /// Plausible moves, above all by a side that leads.
    Plausible,
}

impl Detours {
    /// The move to play in place of the best one, whose score is `lead`, if this turn has one.
    pub fn take<K: SearchKernel>(
        self,
        teacher: &mut Teacher<K>,
        (board, moves): (Board, Bitboard),
        lead: i32,
        random: &mut Random,
    ) -> Option<Square> {
        let is_generous = self == Detours::Generous && lead > GENEROUS_LEAD;
        if random.random_bool(if is_generous { GENEROUS_SHARE } else { RANDOM_SHARE }) {
            return Some(random_square(moves, random));
        }
        let decisiveness = f64::from(lead.clamp(0, DECISIVE_LEAD)) / f64::from(DECISIVE_LEAD);
        let share =
            LEAST_PLAUSIBLE_SHARE + (MOST_PLAUSIBLE_SHARE - LEAST_PLAUSIBLE_SHARE) * decisiveness;
        (self == Detours::Plausible && random.random_bool(share))
            .then(|| plausible_square(teacher, board, moves, random))
    }
}

/// A move that a good player who wants an even game might choose at a glance.
pub(super) fn plausible_square<K: SearchKernel>(
    teacher: &mut Teacher<K>,
    board: Board,
    moves: Bitboard,
    random: &mut Random,
) -> Square {
    let appeal = |&square: &Square| {
        let score = -teacher.static_score(Portable.play(board, square));
        score.min(AMPLE_LEAD) + random.random_range(0..PLAUSIBLE_NOISE)
    };
    squares(moves).max_by_key(appeal).expect("there is a move")
}

pub(super) fn random_square(moves: Bitboard, random: &mut Random) -> Square {
    squares(moves).choose(random).expect("there is a move")
}
