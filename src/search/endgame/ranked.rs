//! The solver for 6 to 12 empties. It ranks moves by their likely proof cost, and caches results.

use arrayvec::ArrayVec;

use super::ranker::{Candidate, Choice, Tier};
use super::{MAX_LEAF_EMPTIES, MAX_SHALLOW_EMPTIES, NO_MOVE, SearchKernel, stability_cut};
use crate::board::kernel::Kernel;
use crate::board::{Bitboard, Board, count, squares, weighted_count};
use crate::search::worker::{Part, Worker};

/// With at least this many empties, ranking by [`Tier::Full`] saves more than it costs.
const MIN_FULL_EMPTIES: i32 = 9;

impl<K: SearchKernel> Worker<'_, K> {
    /// A bound that shows whether the mover, who has these `moves`, scores above `threshold`. If no
    /// cut is expected, every move will be searched, so less is spent on their order.
    #[inline(always)]
    pub(in crate::search) fn solve_leaf(
        &mut self,
        board: Board,
        moves: Bitboard,
        threshold: i32,
        expects_cut: bool,
    ) -> i32 {
        if board.empties() <= MAX_SHALLOW_EMPTIES {
            self.solve_shallow(board, moves, threshold)
        } else if expects_cut {
            self.solve_ranked::<true>(board, moves, threshold)
        } else {
            self.solve_ranked::<false>(board, moves, threshold)
        }
    }

    /// This is compiled once for each `EXPECTS_CUT`, so that the CPU predicts their branches apart.
    fn solve_ranked<const EXPECTS_CUT: bool>(
        &mut self,
        board: Board,
        moves: Bitboard,
        threshold: i32,
    ) -> i32 {
        let (kernel, ranker) = (self.kernel, self.ranker);
        kernel.enter(
            #[inline(always)]
            move || {
                self.count_nodes(Part::Ranked, 1);
                if moves == 0 {
                    let replies = kernel.moves(board.passed());
                    return if replies == 0 {
                        board.final_margin()
                    } else {
                        -self.solve_leaf(board.passed(), replies, -threshold, !EXPECTS_CUT)
                    };
                }
                let empties = board.empties();
                if let Some(bound) = stability_cut(kernel, board, threshold) {
                    return bound;
                }
                if let Some(bound) = self.caches.leaves.get(board, empties, threshold) {
                    return bound;
                }

                let mut ranking = Ranking::new();
                ranking.play(kernel, board, moves);
                if let Some(bound) = self.known_cut(&ranking, empties - 1, threshold) {
                    return bound;
                }
                ranking.find_replies(kernel);
                if !EXPECTS_CUT {
                    ranking.rank(
                        #[inline(always)]
                        |it| weighted_count(it.replies),
                    );
                } else if empties < MIN_FULL_EMPTIES {
                    let choice = Choice::new(board, threshold, Tier::Light);
                    ranking.rank(
                        #[inline(always)]
                        |it| ranker.cost(kernel, choice, it),
                    );
                } else {
                    let choice = Choice::new(board, threshold, Tier::Full);
                    ranking.rank(
                        #[inline(always)]
                        |it| ranker.cost(kernel, choice, it),
                    );
                }

                let mut best = NO_MOVE;
                for failures in 0..count(moves) {
                    let Candidate { child, replies, .. } = ranking.take_cheapest();
                    // Once the likeliest move has failed, the others are expected to fail too.
                    let reply_cuts = !EXPECTS_CUT || failures > 0;
                    best = best.max(-self.solve_leaf(child, replies, -threshold, reply_cuts));
                    if best > threshold {
                        break;
                    }
                }
                self.caches.leaves.put(board, empties, threshold, best);
                best
            },
        )
    }

    /// The enhanced transposition cut-off: the score of a move that the cache shows to be above
    /// `threshold`. `empties` is the number of empty squares after a move.
    #[inline(always)]
    fn known_cut(&self, ranking: &Ranking, empties: i32, threshold: i32) -> Option<i32> {
        if empties <= MAX_SHALLOW_EMPTIES {
            return None;
        }
        for candidate in ranking.candidates() {
            if let Some(score) = self.caches.leaves.cut_by(candidate.child, empties, threshold) {
                return Some(score);
            }
        }
        None
    }
}

/// The room for moves. It is enough for any leaf, and its 16-bit costs fill one vector register.
const SLOTS: usize = 16;
const _: () = assert!(MAX_LEAF_EMPTIES as usize <= SLOTS);

/// The moves of a small endgame, to be taken cheapest first. The first move usually cuts, so they
/// are not sorted. Each step of ranking them is a short loop of its own, since the CPU overlaps the
/// rounds of short loops far better than those of a long one.
struct Ranking {
    candidates: ArrayVec<Candidate, SLOTS>,
    /// Each cost has its move's index in the low bits, so the cheapest is found without a branch.
    costs: [i16; SLOTS],
    cheapest: i16,
}

impl Ranking {
    #[inline(always)]
    pub fn new() -> Ranking {
        Ranking { candidates: ArrayVec::new(), costs: [i16::MAX; SLOTS], cheapest: i16::MAX }
    }

    #[inline(always)]
    pub fn candidates(&self) -> &[Candidate] {
        &self.candidates
    }

    /// Adds the moves, as yet without their replies.
    #[inline(always)]
    pub fn play(&mut self, kernel: impl Kernel, board: Board, moves: Bitboard) {
        for square in squares(moves) {
            let child = kernel.play(board, square);
            self.candidates.push(Candidate { square, child, replies: 0 });
        }
    }

    #[inline(always)]
    pub fn find_replies(&mut self, kernel: impl Kernel) {
        for candidate in &mut self.candidates {
            candidate.replies = kernel.moves(candidate.child);
        }
    }

    /// Costs must lie within ±2,047, which leaves room for the index.
    #[inline(always)]
    pub fn rank(&mut self, cost_of: impl Fn(Candidate) -> i32) {
        if self.candidates.len() == 1 {
            self.cheapest = 0;
            return;
        }
        let mut cheapest = i16::MAX;
        for (index, (&candidate, cost)) in self.candidates.iter().zip(&mut self.costs).enumerate() {
            *cost = (cost_of(candidate) * SLOTS as i32 + index as i32) as i16;
            cheapest = cheapest.min(*cost);
        }
        self.cheapest = cheapest;
    }

    #[inline(always)]
    pub fn take_cheapest(&mut self) -> Candidate {
        if self.cheapest == i16::MAX {
            self.cheapest = self.costs.into_iter().fold(i16::MAX, i16::min);
        }
        let index = std::mem::replace(&mut self.cheapest, i16::MAX) as usize % SLOTS;
        self.costs[index] = i16::MAX;
        self.candidates[index]
    }
}
