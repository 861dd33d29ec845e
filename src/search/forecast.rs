//! Orders the moves of a large endgame by the expected cost of their proofs.
//!
//! Any move above the threshold will do, but their proofs differ greatly in size. The ranker
//! guesses that size from the move alone. Where a proof is long, it pays to sketch it first, by
//! playing every reply and the answers that the solver itself would try. Costs are in the ranker's
//! units, and grow with the logarithm of the size. Random probes of a proof give no smaller tree.
//!
//! To order moves by the size of their proofs is an idea of Michele Borassi's Othello Sensei.

use arrayvec::ArrayVec;

use super::SearchKernel;
use super::draft::Draft;
use super::endgame::ranker::{Candidate, Choice, Tier, UNITS_PER_REPLY};
use super::node::{Child, Children, Node, sort};
use super::worker::{Part, Worker};
use crate::board::{Board, count, squares};
use crate::eval::DISC;

/// A mover who is this many discs below the threshold must search every move, in whatever order.
const HOPELESS_DISCS: i32 = 7;
/// A move that is this many discs above the threshold seldom fails.
const SAFE_DISCS: i32 = 6;
/// A move that leaves over `RANKED_SPREAD` more replies than the fewest is hardly ever cheapest. It
/// is not given to the ranker: it costs `UNRANKED_COST` plus the cost of its replies.
const RANKED_SPREAD: i32 = 3;
const UNRANKED_COST: i32 = 200;
/// Once a move is safe, moves that cost this much more than the cheapest are not evaluated.
const EVALUATED_SPREAD: i32 = 70;

/// These three estimate the logarithm of a proof's size. It grows with each empty square and each
/// reply to the first move, and falls by one for every `DISCS_PER_SIZE` discs above the threshold.
const SIZE_PER_EMPTY: i32 = 4;
const SIZE_PER_REPLY: i32 = 3;
const DISCS_PER_SIZE: i32 = 4;
/// A proof of `MIN_SKETCHED_SIZE` is sketched one round deep, which is a reply and its answer. Each
/// further `SIZE_PER_ROUND` adds a round, up to `MAX_ROUNDS`.
const MIN_SKETCHED_SIZE: i32 = 82;
const SIZE_PER_ROUND: i32 = 28;
const MAX_ROUNDS: i32 = 3;
/// A sketch runs on one thread. A selective search is too small to keep the others busy meanwhile.
const MAX_SHARED_SELECTIVE_ROUNDS: i32 = 1;
/// How many moves are sketched, and how many answers to each reply.
const SKETCHED_MOVES: usize = 5;
const SKETCHED_ANSWERS: usize = 2;
/// In [`add_sizes`], a cost that is this far below the other adds nothing.
const SUM_REACH: i32 = 200;
/// How much of a move's own cost is added to that of its sketch, in percent.
const OWN_COST_PERCENT: i32 = 18;
/// The extra cost of a sketched move for each disc by which its margin is below `SAFE_DISCS`.
const RISK_PER_DISC: i32 = 12;
/// A sketch costs this much more where we must pass, and this much less where the opponent must.
const PASS_COST: i32 = 60;
/// A job's size is judged by a sketch of `JOB_ROUNDS`. The natural logarithm of its nodes grows by
/// these amounts with each empty square and each unit of the sketch's cost. The first is above its
/// fitted 0.6, since a job that is larger than expected holds up a whole round.
const JOB_ROUNDS: i32 = 2;
const LOG_NODES_PER_EMPTY: f64 = 0.8;
const LOG_NODES_PER_COST: f64 = 0.0091;
/// A sketch's cost includes the risk of a small margin, which says nothing of its size. That much
/// comes off the logarithm at a margin of 0, and less by a factor of e for each `RISKY_MARGIN`.
const LOG_OF_RISK: f64 = 1.75;
const RISKY_MARGIN: f64 = 4.0 * DISC as f64;
/// Larger than every cost and margin, yet small enough that sums do not overflow.
const FAR: i32 = 1 << 20;

/// The expected cost and margin of the proof by one move.
#[derive(Clone, Copy)]
struct Forecast {
    cost: i32,
    /// The move's score less the threshold.
    margin: i32,
}

impl<K: SearchKernel> Worker<'_, K> {
    /// Sorts the moves of a node with a null window by the expected cost of a cut-off.
    #[inline(always)]
    pub fn rank_by_proof_cost(&mut self, node: &Node, children: &mut [Child]) {
        let threshold = node.window.middle() / DISC;
        if !node.expects_cut
            && let margin = self.estimate(node.board) - threshold * DISC
            && margin < -HOPELESS_DISCS * DISC
        {
            for child in children.iter_mut() {
                (child.cost, child.margin) = (count(self.kernel.moves(child.board)), margin);
            }
            return sort(children);
        }
        let evaluated = self.appraise(node.board, children, threshold);
        let rounds = self.rounds_worth_sketching(node, &children[0]);
        if rounds > 0 && evaluated > 1 {
            let sketched = &mut children[..evaluated.min(SKETCHED_MOVES)];
            let mut cheapest = FAR;
            for child in sketched.iter_mut() {
                child.cost = self.sketch(child, threshold, rounds, cheapest).cost;
                cheapest = cheapest.min(child.cost);
            }
            sort(sketched);
        }
    }

    /// The expected size of the proof that the mover of `board` is above `threshold`. It is in
    /// proportion to the nodes, and serves only to compare such proofs.
    pub fn size_of_a_cut(&mut self, board: Board, threshold: i32) -> f64 {
        let sketch = self.kernel.enter(
            #[inline(always)]
            || self.cheapest_answer(board, threshold, JOB_ROUNDS),
        );
        let Forecast { cost, margin } = sketch.unwrap_or(Forecast { cost: PASS_COST, margin: 0 });
        let logarithm = LOG_NODES_PER_EMPTY * f64::from(board.empties())
            + LOG_NODES_PER_COST * f64::from(cost)
            - LOG_OF_RISK * (-f64::from(margin.max(0)) / RISKY_MARGIN).exp();
        logarithm.exp()
    }

    /// How deep to sketch. The larger the likeliest move's proof, the more a good choice saves.
    #[inline(always)]
    fn rounds_worth_sketching(&self, node: &Node, likeliest: &Child) -> i32 {
        let size = SIZE_PER_EMPTY * node.depth()
            + SIZE_PER_REPLY * count(self.kernel.moves(likeliest.board))
            - likeliest.margin / (DISCS_PER_SIZE * DISC);
        let keeps_others_waiting = node.draft != Draft::Exact && self.shared.team.has_helpers();
        let most = if keeps_others_waiting { MAX_SHARED_SELECTIVE_ROUNDS } else { MAX_ROUNDS };
        (1 + (size - MIN_SKETCHED_SIZE).div_euclid(SIZE_PER_ROUND)).min(most)
    }

    /// Sorts moves by the ranker's guess and evaluates the first few, and returns their number.
    fn appraise(&mut self, board: Board, children: &mut [Child], threshold: i32) -> usize {
        self.kernel.enter(
            #[inline(always)]
            move || {
                let (mut replies, mut fewest) = (ArrayVec::<_, 64>::new(), FAR);
                for child in children.iter() {
                    self.prefetch_estimate(child.board);
                    let moves = self.kernel.moves(child.board);
                    fewest = fewest.min(count(moves));
                    replies.push(moves);
                }
                let choice = Choice::new(board, threshold, Tier::Evaluated);
                for (child, &replies) in children.iter_mut().zip(&replies) {
                    let candidate = Candidate { square: child.square, child: child.board, replies };
                    child.cost = if count(replies) > fewest + RANKED_SPREAD {
                        UNRANKED_COST + UNITS_PER_REPLY * count(replies)
                    } else {
                        self.ranker.cost(self.kernel, choice, candidate)
                    };
                }
                sort(children);

                let too_costly = children[0].cost + EVALUATED_SPREAD;
                let (mut evaluated, mut has_safe_move) = (0, false);
                for child in children.iter_mut() {
                    if has_safe_move && child.cost > too_costly {
                        break;
                    }
                    self.count_nodes(Part::Evaluated, 1);
                    child.margin = -self.estimate(child.board) - threshold * DISC;
                    child.cost += self.ranker.margin_cost(child.margin);
                    has_safe_move |= child.margin >= SAFE_DISCS * DISC;
                    evaluated += 1;
                }
                sort(&mut children[..evaluated]);
                evaluated
            },
        )
    }

    /// Sketches the proof by an appraised move, `rounds` deep or until its cost passes `limit`.
    fn sketch(&mut self, child: &Child, threshold: i32, rounds: i32, limit: i32) -> Forecast {
        self.kernel.enter(
            #[inline(always)]
            move || {
                let forecast = |replies_cost: i32, margin: i32| {
                    let risk = (SAFE_DISCS * DISC - margin).max(0) * RISK_PER_DISC / DISC;
                    let cost = child.cost * OWN_COST_PERCENT / 100 + replies_cost + risk;
                    Forecast { cost, margin }
                };
                let replies = self.kernel.moves(child.board);
                if replies == 0 {
                    return forecast(child.cost - PASS_COST, child.margin);
                }
                let (mut total, mut margin) = (-FAR, FAR);
                for reply in squares(replies) {
                    let board = self.kernel.play(child.board, reply);
                    let answer = self
                        .cheapest_answer(board, threshold, rounds - 1)
                        .unwrap_or(Forecast { cost: child.cost + PASS_COST, margin: child.margin });
                    (total, margin) = (add_sizes(total, answer.cost), margin.min(answer.margin));
                    if forecast(total, margin).cost > limit {
                        break;
                    }
                }
                forecast(total, margin)
            },
        )
    }

    /// The forecast of the mover's cheapest move; `None` if it must pass or the search is aborted.
    #[inline(always)]
    fn cheapest_answer(&mut self, board: Board, threshold: i32, rounds: i32) -> Option<Forecast> {
        let moves = self.kernel.moves(board);
        if moves == 0 || self.check_abort().is_err() {
            return None;
        }
        let mut answers = Children::new();
        for square in squares(moves) {
            answers.push(Child::new(self.kernel.play(board, square), square));
        }
        let evaluated = self.appraise(board, &mut answers, threshold);
        if rounds == 0 {
            let margin = answers[..evaluated].iter().map(|answer| answer.margin).max()?;
            return Some(Forecast { cost: answers[0].cost, margin });
        }
        let mut cheapest = Forecast { cost: FAR, margin: 0 };
        for answer in &answers[..evaluated.min(SKETCHED_ANSWERS)] {
            let forecast = self.sketch(answer, threshold, rounds, cheapest.cost);
            if forecast.cost < cheapest.cost {
                cheapest = forecast;
            }
        }
        Some(cheapest)
    }
}

/// Approximates the cost of two proofs together. Costs are logarithms, so they do not simply add.
#[inline(always)]
fn add_sizes(left: i32, right: i32) -> i32 {
    let nearness = (SUM_REACH - (left - right).abs()).max(0);
    left.max(right) + nearness * nearness / (4 * SUM_REACH)
}
