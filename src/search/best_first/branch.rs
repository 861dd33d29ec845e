//! A branch of the tree: a position with a score for each move, what the position is worth, and
//! which move to look at next.
//!
//! A *visit* adds one position to the tree, or finds it there already. Scores are in hundredths of a
//! disc, and logarithms in parts of [`DOUBLING`]. The numbers were tuned all at once by SPSA (James
//! Spall), first on matches and then on how close a score comes to that of a far larger search.

use bytemuck::{Pod, Zeroable, cast};

use super::logarithm::{DOUBLING, logarithm, power};
use crate::board::{Bitboard, Square};
use crate::search::node::{Child, clamp_estimate};
use crate::search::slots::{Content, Slots};

/// A branch has room for this many moves. Of more, it keeps those with the best static scores.
pub(super) const MAX_MOVES: usize = 16;
/// The score in a place that has no move. No bonus lifts it to a real one.
const NO_MOVE: i16 = -30_000;
/// A move's square lies in these low bits, below its visits.
const SQUARE_BITS: u32 = 6;
/// A branch is never asked for more visits than this, so that they fit beside the square.
pub(super) const MAX_VISITS: u32 = 1 << 25;

/// A move's weight in the value halves with each `SOFTNESS` that it is behind the best move. The
/// softness falls with the visits to the power of `HARDENING_PERCENT`. Small searches gain by a
/// quicker fall, but the scores of large ones then rest on a single long line, and err far more.
const SOFTNESS: i32 = 105;
const HARDENING_PERCENT: i32 = 10;
/// Each doubling of the moves' total weight adds this percentage of the softness to the value.
const CHOICE_PERCENT: i32 = 50;
/// The weight of the best move, as a logarithm.
const FULL_WEIGHT: i32 = 16 * DOUBLING;
/// The best of several noisy scores tends to be the luckiest. So `LUCK` comes off the soft maximum,
/// and `LUCK_PER_MOVE` off the position's own score, whose weight fades as the moves are tested.
const LUCK: i32 = 22;
const LUCK_PER_MOVE: i32 = 7;

/// The logarithm of an unvisited move's bonus in a usual new branch: about 7 discs.
const BONUS: i32 = 2400;
/// The bonus grows with the branch's visits to this power.
const BONUS_GROWTH_PERCENT: i32 = 54;
/// It is divided by the move's own visits plus one, and halves with each `HALVING_GAP` that the move
/// is behind the best.
const HALVING_GAP: i32 = 128;
/// Bonuses and the softness are worked out with this many more bits, since they are small numbers.
const FINE_BITS: i32 = 4;

/// The bonus grows with the evaluator's deviation, over the usual one, to this power. The network
/// errs more as the board fills, and a wide tree copes with that better than a deep one.
const DEVIATION_PERCENT: i32 = 245;
const USUAL_DEVIATION: i32 = 135;
/// It falls with the number of moves, plus one, to this power: each of few moves matters.
const MOVES_PERCENT: i32 = 35;
const USUAL_MOVES: i32 = 9;

/// A move gets this percentage of its visits so far in one batch, plus `FIRST_BATCH_PERCENT` of one
/// visit, rounded down. Without batches, every visit would walk down from the root.
const BATCH_PERCENT: u32 = 16;
const FIRST_BATCH_PERCENT: u32 = 180;

/// When a move must be chosen, each doubling of its visits is worth this much. A score that few
/// visits have tested is more often too high.
const TRUST_PER_DOUBLING: i32 = 48;

pub(in crate::search) type Tree = Slots<Branch, 13>;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Pod, Zeroable)]
#[repr(C)]
pub(in crate::search) struct Branch {
    head: Head,
    scores: [i16; MAX_MOVES],
    /// Each move's visits, above the [`SQUARE_BITS`] of its square.
    moves: [u32; MAX_MOVES],
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Pod, Zeroable)]
#[repr(C)]
struct Head {
    /// The visit that opened the branch, and those of all its moves.
    visits: u32,
    /// The position's static score, less its moves' luck.
    own: i16,
    /// What the logarithm of every bonus gains because the scores here are less certain than usual.
    doubt: i16,
}

/// The place of one of a branch's moves.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(in crate::search) struct Place(usize);

impl Branch {
    /// A new branch with one to [`MAX_MOVES`] children, whose costs are their static scores. Those
    /// are for the opponent. `deviation` is how far static scores err in such a position.
    #[inline(always)]
    pub fn new(own: i32, children: &[Child], deviation: i32) -> Branch {
        let mut branch = Branch { scores: [NO_MOVE; MAX_MOVES], ..Branch::zeroed() };
        for ((score, turn), child) in branch.scores.iter_mut().zip(&mut branch.moves).zip(children)
        {
            (*score, *turn) = (-child.cost as i16, child.square.index() as u32);
        }
        let ratio = |number: i32, usual: i32| logarithm(number) - logarithm(usual);
        let moves = children.len() as i32;
        let doubt = ratio(deviation, USUAL_DEVIATION) * DEVIATION_PERCENT / 100
            - ratio(moves + 1, USUAL_MOVES + 1) * MOVES_PERCENT / 100;
        let own = own - LUCK_PER_MOVE * moves;
        Branch { head: Head { visits: 1, own: own as i16, doubt: doubt as i16 }, ..branch }
    }

    #[inline(always)]
    pub fn visits(&self) -> u32 {
        self.head.visits
    }

    #[inline(always)]
    pub fn square(&self, Place(place): Place) -> Square {
        Square::first_of(1 << (self.moves[place] % (1 << SQUARE_BITS)))
    }

    #[inline(always)]
    pub fn score(&self, Place(place): Place) -> i32 {
        self.scores[place].into()
    }

    #[inline(always)]
    pub fn set_score(&mut self, Place(place): Place, score: i32) {
        self.scores[place] = score as i16;
    }

    #[inline(always)]
    pub fn visits_of(&self, Place(place): Place) -> u32 {
        self.moves[place] >> SQUARE_BITS
    }

    #[inline(always)]
    pub fn best_score(&self) -> i32 {
        let mut best = NO_MOVE;
        for score in self.scores {
            best = best.max(score);
        }
        best.into()
    }

    /// What the position is worth to the mover. It is a soft maximum of the moves' scores: one of
    /// several moves that look equal will turn out better than they look.
    #[inline(always)]
    pub fn value(&self) -> i32 {
        let (best, visits) = (self.best_score(), self.head.visits as i32);
        let softness = logarithm(SOFTNESS) - logarithm(visits) * HARDENING_PERCENT / 100;
        // This is the logarithm that a weight loses over a gap of `DOUBLING`.
        let fall = power(logarithm(DOUBLING * DOUBLING) - softness);
        let mut weight = 0;
        for score in self.scores {
            weight += power(FULL_WEIGHT - (best - i32::from(score)) * fall / DOUBLING);
        }
        let fine_softness = power(softness + FINE_BITS * DOUBLING);
        let choice = (logarithm(weight) - FULL_WEIGHT) * fine_softness * CHOICE_PERCENT;
        let of_moves = best - LUCK + choice / ((100 * DOUBLING) << FINE_BITS);
        // The position's own score counts as one visit, since it has another error than the moves'.
        clamp_estimate(of_moves + (i32::from(self.head.own) - of_moves) / (visits + 1))
    }

    /// The move with the highest sum of its score and a bonus for what is not known of it yet. This
    /// is PUCT (Christopher Rosin, 2011), with a prior that follows from the scores. `breadth` is
    /// added to the logarithm of every bonus.
    #[inline(always)]
    pub fn most_urgent(&self, breadth: i32) -> Place {
        let best = self.best_score();
        let bonus = BONUS
            + FINE_BITS * DOUBLING
            + breadth
            + i32::from(self.head.doubt)
            + logarithm(self.head.visits as i32) * BONUS_GROWTH_PERCENT / 100;
        let mut most = i32::MIN;
        for place in 0..MAX_MOVES {
            let score = i32::from(self.scores[place]);
            let visits = (self.moves[place] >> SQUARE_BITS) as i32;
            let gap = (best - score) * DOUBLING / HALVING_GAP;
            let urgency = (score << FINE_BITS) + power(bonus - gap - logarithm(visits + 1));
            // With the place in the low bits, finding the best needs no branch.
            most = most.max(urgency * MAX_MOVES as i32 + place as i32);
        }
        Place(most as usize % MAX_MOVES)
    }

    /// Counts the next batch of visits to a move, which takes the branch to at most `until` visits.
    /// Counting them before they are made sends other threads to other moves.
    #[inline(always)]
    pub fn count_batch(&mut self, place: Place, until: u32) {
        let wanted = (self.visits_of(place) * BATCH_PERCENT + FIRST_BATCH_PERCENT) / 100;
        let batch = wanted.min(until - self.head.visits);
        self.moves[place.0] += batch << SQUARE_BITS;
        self.head.visits += batch;
    }

    /// A copy that has no move to these squares. Its other moves keep their places.
    #[inline(always)]
    pub fn without(mut self, squares: Bitboard) -> Branch {
        for place in 0..MAX_MOVES {
            if self.square(Place(place)).bit() & squares != 0 {
                self.scores[place] = NO_MOVE;
            }
        }
        self
    }

    /// The places in the order in which their moves would be played. Those without a move are last.
    pub fn ranking(&self) -> [Place; MAX_MOVES] {
        let mut places = std::array::from_fn(Place);
        places.sort_by_key(|&place| -self.merit(place));
        places
    }

    /// The move to play, and by how much it is preferred to the next, in hundredths of a disc.
    pub fn favourite(&self) -> (Place, i32) {
        let [first, second, ..] = self.ranking();
        (first, self.merit(first) - self.merit(second))
    }

    fn merit(&self, place: Place) -> i32 {
        let tested = logarithm(self.visits_of(place) as i32 + 1);
        self.score(place) + tested * TRUST_PER_DOUBLING / DOUBLING
    }
}

impl Content for Branch {
    #[inline(always)]
    fn work(head: u64) -> u32 {
        (cast::<_, Head>(head).visits | 1).ilog2()
    }

    /// A thread may hold an old copy of a branch that others have since grown.
    #[inline(always)]
    fn replacing(self, head: u64) -> Option<Branch> {
        if self.head.visits >= cast::<_, Head>(head).visits { Some(self) } else { None }
    }
}
