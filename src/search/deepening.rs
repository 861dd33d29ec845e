//! Iterative deepening: which iterations a request needs, running them, and reporting the result
//! of each one, or of the one that was broken off.

use std::num::NonZeroUsize;

use super::clock::Budget;
use super::draft::{Draft, Selectivity};
use super::node::{FINAL_STEP, Window};
use super::root::Root;
use super::table::Entry;
use super::worker::{Aborted, Worker};
use super::{Analysis, Certainty, Goal, Limits, Line, Pace, SearchKernel};
use crate::board::kernel::{Kernel, Portable};
use crate::board::{Bitboard, Board, Move, Position, Square};
use crate::eval::{DISC, MAX_SCORE, Score};
use crate::util::clock::Instant;

/// A position with at most this many empties is solved at once, whatever the limits.
pub(crate) const ALWAYS_SOLVED_EMPTIES: u32 = 12;
/// A depth limit within this many plies of the game's end costs about as much as a proof.
const SOLVED_BEYOND_DEPTH: i32 = 6;

/// On the way to a proof, the midgame search stops this many plies short of the end.
const PROOF_GAP: i32 = 12;
/// From this score on it goes only half as deep. A side that is about to lose every disc has few
/// moves, so the proof is small, while ProbCut can prune little so close to the highest score.
const NEAR_WIPE_OUT: i32 = 55 * DISC;
/// With more empties, it goes on all the same: it may find a wipe-out long before a proof would.
const MAX_SPARING_EMPTIES: i32 = 26;
/// The selectivity levels that come before a proof, each with the fewest empties that need it.
const SELECTIVITIES_BEFORE_A_PROOF: [(Selectivity, i32); 2] =
    [(Selectivity::ALL[0], 19), (Selectivity::ALL[2], 27)];

/// In play, all selectivity levels are searched before the proof if there are at least this many
/// empties. With fewer, the proof is too quick to need them.
const MIN_SELECTIVE_PASS_EMPTIES: i32 = 18;

/// One search of a position in which the game is not over.
pub(super) struct Request<'a> {
    pub position: Position,
    /// The board whose moves are searched: the one after the pass, if a pass is forced.
    pub board: Board,
    pub after_pass: bool,
    /// The moves of `board` that are not searched. They are never all.
    pub excluded: Bitboard,
    pub limits: &'a Limits,
    pub iterations: Vec<Draft>,
    pub budget: Budget,
    /// About how many nodes the limits allow.
    pub planned_nodes: f64,
    pub started: Instant,
}

impl<'a> Request<'a> {
    pub fn new(position: &Position, limits: &'a Limits, pace: &Pace) -> Request<'a> {
        let (started, board) = (Instant::now(), position.board());
        let moves = Portable.moves(board);
        let budget = Budget::new(limits, board.empties(), moves.count_ones() > 1, pace);
        Request {
            position: *position,
            board: if moves == 0 { board.passed() } else { board },
            after_pass: moves == 0,
            excluded: if moves & !limits.excluded == 0 { 0 } else { moves & limits.excluded },
            limits,
            iterations: iterations(board.empties(), limits),
            budget,
            planned_nodes: budget.planned_nodes(limits, pace),
            started,
        }
    }

    /// The same request without its proof, and the selectivity at which it then ends. That is the
    /// last one that a solve would run, since a wrong guess wastes as much as a wrong window there.
    pub fn guessing(mut self) -> (Request<'a>, Selectivity) {
        let level = selectivities_before_a_proof(self.board.empties()).last();
        let level = level.unwrap_or(Selectivity::ALL[0]);
        self.iterations.retain(|&draft| draft < Draft::Selective(level));
        self.iterations.push(Draft::Selective(level));
        (self, level)
    }

    /// The scores of `board` that the searches to the end must tell apart.
    pub fn range(&self) -> Window {
        let range = match self.limits.goal {
            Goal::WinLossDraw => Window::AROUND_DRAW,
            Goal::Window(window) => {
                let (low, high) = window.discs();
                Window {
                    alpha: low.div_euclid(2) * FINAL_STEP,
                    beta: (high + 1).div_euclid(2) * FINAL_STEP,
                }
            }
            _ => Window::FULL,
        };
        if self.after_pass { range.flipped() } else { range }
    }

    /// Whether an iteration only prepares a proof, and would not pay after one that gave `score`.
    pub fn can_spare(&self, draft: Draft, score: Score) -> bool {
        let Draft::Plies(depth) = draft else { return false };
        let empties = self.board.empties();
        needs_proof(empties, self.limits)
            && empties <= MAX_SPARING_EMPTIES
            && score.hundredths().abs() >= NEAR_WIPE_OUT
            && i32::from(depth) > (empties - PROOF_GAP) / 2
    }

    /// How many moves need a score of their own.
    pub fn wanted(&self) -> usize {
        self.limits.multipv.filter(|_| !self.after_pass).map_or(1, NonZeroUsize::get)
    }

    /// Whether to prune less, so that estimates agree with those of other searches. That matters
    /// when the depth is given, or several moves are compared. A search for one move against time
    /// gains more from extra depth, and so do the iterations that prepare a proof.
    pub fn is_careful(&self) -> bool {
        let Limits { depth, clock, goal, .. } = *self.limits;
        let ends_at_a_depth = self.iterations.last().is_some_and(|last| !last.reaches_the_end());
        let compares_estimates = self.wanted() > 1 && goal == Goal::BestMove && depth.is_none();
        ends_at_a_depth || compares_estimates && clock.is_none()
    }
}

/// The most empties that a search with this depth limit solves.
pub(crate) fn empties_solved_at(depth: u8) -> u32 {
    (u32::from(depth) + SOLVED_BEYOND_DEPTH as u32).max(ALWAYS_SOLVED_EMPTIES)
}

fn needs_proof(empties: i32, limits: &Limits) -> bool {
    limits.goal != Goal::BestMove
        || limits.depth.is_some_and(|depth| empties <= empties_solved_at(depth) as i32)
}

/// The iterations for a position, in order. Each leaves best moves and a score for the next.
fn iterations(empties: i32, limits: &Limits) -> Vec<Draft> {
    if let Goal::Selective(level) = limits.goal {
        let last = Draft::Selective(level);
        toward_a_proof(empties).into_iter().filter(|&draft| draft < last).chain([last]).collect()
    } else if empties <= ALWAYS_SOLVED_EMPTIES as i32 {
        vec![Draft::Exact]
    } else if needs_proof(empties, limits) {
        toward_a_proof(empties)
    } else if let Some(depth) = limits.depth {
        let lists_moves = limits.multipv.is_some_and(|moves| moves.get() > 1);
        toward_a_depth(depth.into(), lists_moves || limits.nodes.is_some())
    } else {
        step_by_step(empties, limits.clock.is_some() && limits.nodes.is_none())
    }
}

/// The iterations up to a depth limit. Steps of two plies order the last one as well as single
/// steps do, for a fifth fewer nodes. The first iteration gives a move to play at once.
///
/// Single steps suit a search that a node limit may end early, and one for several moves, on whose
/// scores the choices of the levels rest.
fn toward_a_depth(limit: i32, in_single_steps: bool) -> Vec<Draft> {
    let is_wanted =
        |&depth: &i32| in_single_steps || depth == limit || depth > 2 && (limit - depth) % 2 == 0;
    [1].into_iter().chain((2..=limit).filter(is_wanted)).map(plies).collect()
}

/// The iterations of a solve: only those that make the proof quicker.
fn toward_a_proof(empties: i32) -> Vec<Draft> {
    let depths = [1].into_iter().chain((2..=empties - PROOF_GAP).step_by(2));
    let levels = selectivities_before_a_proof(empties).map(Draft::Selective);
    depths.map(plies).chain(levels).chain([Draft::Exact]).collect()
}

fn selectivities_before_a_proof(empties: i32) -> impl Iterator<Item = Selectivity> {
    let levels = SELECTIVITIES_BEFORE_A_PROOF.into_iter();
    levels.filter_map(move |(level, from)| (empties >= from).then_some(level))
}

/// The iterations for play. The steps are small, so that there is a good move whenever the search
/// stops. Where only a clock limits it, steps of two plies win more games, since less time goes to
/// repeating the last iteration.
fn step_by_step(empties: i32, skips_odd_depths: bool) -> Vec<Draft> {
    let is_wanted = |depth: &i32| !skips_odd_depths || *depth == 1 || depth % 2 == 0;
    let depths = (1..empties - SOLVED_BEYOND_DEPTH).filter(is_wanted);
    let levels = Selectivity::ALL.into_iter().filter(|_| empties >= MIN_SELECTIVE_PASS_EMPTIES);
    depths.map(plies).chain(levels.map(Draft::Selective)).chain([Draft::Exact]).collect()
}

fn plies(depth: i32) -> Draft {
    Draft::Plies(depth as u8)
}

impl<K: SearchKernel> Worker<'_, K> {
    /// Searches ever deeper, passing each result to `report`, and returns the last. It ends early
    /// once all that was asked for is proven.
    pub fn deepen(&mut self, request: &Request, report: &mut dyn FnMut(&Analysis)) -> Analysis {
        self.deepen_root(request, report).1
    }

    /// Like [`Worker::deepen`], and also returns the root as the last iteration left it.
    pub fn deepen_root(
        &mut self,
        request: &Request,
        report: &mut dyn FnMut(&Analysis),
    ) -> (Root, Analysis) {
        let mut root = Root::new(request.board, request.excluded, request.wanted());
        let mut finished: Option<(Draft, Analysis)> = None;
        let (first_needed, mut has_resumed) = (self.first_needed(request), false);

        for &draft in &request.iterations {
            if let Some((_, last)) = &finished
                && (draft < first_needed || request.can_spare(draft, last.score))
            {
                continue;
            }
            let resumes = finished.is_some() && draft.reaches_the_end() && !has_resumed;
            has_resumed |= resumes;
            let previous_best = root.moves[0].square;
            let on_proof = |worker: &mut Self, root: &Root| {
                if let Some(finished) = &finished {
                    report(&worker.partial_result(request, root, finished));
                }
            };
            let iterated = (if resumes { self.resume(request, &mut root) } else { Ok(()) })
                .and_then(|()| self.iterate(request, &mut root, draft, on_proof));
            if let (Err(Aborted), Some(finished)) = (iterated, &finished) {
                let analysis = self.partial_result(request, &root, finished);
                return (root, analysis);
            }
            self.poll();
            self.take_notes(request, &root, draft);
            let mut analysis = self.analysis(request, &root, draft);
            analysis.expectation = self.expectation(request, draft, analysis.score);
            self.shared.stop_condition.enable();
            report(&analysis);
            let (_, Analysis { elapsed, lines, .. }) = finished.insert((draft, analysis));
            let best_move_changed = root.moves[0].square != previous_best;
            if lines.iter().all(Line::is_exact)
                || !request.budget.allows_another_iteration(*elapsed, best_move_changed, root.focus)
            {
                break;
            }
        }
        (root, finished.expect("every request has an iteration").1)
    }

    /// Scores the root's moves at one draft, and proves the listed moves' scores where it can.
    fn iterate(
        &mut self,
        request: &Request,
        root: &mut Root,
        draft: Draft,
        on_proof: impl FnMut(&mut Self, &Root),
    ) -> Result<(), Aborted> {
        self.poll();
        let only_outcome = request.limits.goal == Goal::WinLossDraw && draft.reaches_the_end();
        let range = if draft.reaches_the_end() { request.range() } else { Window::FULL };
        // When one move is wanted, the iterations before the last only put the moves in order.
        let is_reported = root.wanted > 1 || request.iterations.last() == Some(&draft);
        root.has_open_challenges = request.is_careful() && is_reported;
        self.search_root(root, draft, range, on_proof)?;

        if let Draft::Plies(plies) = draft {
            root.prove_early_ends(plies.into());
        }
        self.find_exact_lines(
            root,
            only_outcome
                || request.iterations.last() < Some(&Draft::Exact) && draft.reaches_the_end(),
        )
    }

    /// Finds perfect play after the listed moves whose scores are exact. That can take a search as
    /// long as the proof's, except after a wipe-out.
    fn find_exact_lines(&mut self, root: &mut Root, only_wipe_outs: bool) -> Result<(), Aborted> {
        let listed = root.moves[..root.wanted].iter_mut();
        listed
            .filter(|listed| !only_wipe_outs || listed.score.abs() == MAX_SCORE)
            .try_for_each(|listed| self.find_perfect_play(&mut listed.reply))
    }

    /// The result in the middle of an iteration: the last finished iteration's result, updated with
    /// what has been found or proven since.
    fn partial_result(
        &mut self,
        request: &Request,
        root: &Root,
        last: &(Draft, Analysis),
    ) -> Analysis {
        let (draft, Analysis { lines, expectation, .. }) = last;
        let mut root = root.interrupted(lines);
        // If the search is stopped before a line is found, its move is not called exact.
        let _ = self.find_exact_lines(&mut root, true);
        Analysis { expectation: *expectation, ..self.analysis(request, &root, *draft) }
    }

    /// Builds the result from the root's listed moves, for the side to move in the request. `draft`
    /// is the draft of the last finished iteration.
    fn analysis(&self, request: &Request, root: &Root, draft: Draft) -> Analysis {
        let depth = draft.depth(request.board.empties());
        let knows_outcome = draft == Draft::Exact && request.limits.goal == Goal::WinLossDraw;
        let knows_bounds = draft == Draft::Exact && matches!(request.limits.goal, Goal::Window(_));
        let is_selective = matches!(request.limits.goal, Goal::Selective(_));
        let line = |index: usize| {
            let listed = &root.moves[index];
            let lead_in = [Move::Pass, Move::Place(listed.square)];
            let lead_in = &lead_in[usize::from(!request.after_pass)..];
            // Proving one move is not enough for the last line: it also claims that no unlisted
            // move is better, and after a forced pass that it has the best of all the replies.
            let holds_its_place = index + 1 < root.wanted || root.is_unbeaten(index);
            let exact =
                listed.reply.exact_line(lead_in).filter(|_| holds_its_place && !is_selective);
            let outcome = || listed.reply.win_loss_draw_line(lead_in).filter(|_| knows_outcome);
            let window = request.range().flipped();
            let bound = || listed.reply.bound_line(lead_in, window).filter(|_| knows_bounds);
            exact.or_else(outcome).or_else(bound).unwrap_or_else(|| {
                let remembered = |board| self.remembered_move(board);
                let (replies, _) = follow(listed.reply.board(), depth - 1, remembered);
                let score = Score::from_hundredths(-listed.score);
                Line::through(lead_in, score, Certainty::of_estimates(draft), &replies)
            })
        };
        let lines: Vec<Line> = (0..root.wanted).map(line).collect();
        let certainty = match lines[0].certainty {
            Certainty::Exact if !root.is_unbeaten(0) && knows_outcome => Certainty::WinLossDraw,
            Certainty::Exact if !root.is_unbeaten(0) && knows_bounds => Certainty::LowerBound,
            Certainty::Exact if !root.is_unbeaten(0) => Certainty::of_estimates(draft),
            of_the_best_move => of_the_best_move,
        };
        let (lower, upper) = root.bounds();
        let (lower, upper) = (Score::from_hundredths(lower), Score::from_hundredths(upper));
        Analysis {
            position: request.position,
            score: lines[0].score,
            certainty,
            lines,
            bounds: if request.after_pass { (-upper, -lower) } else { (lower, upper) },
            depth: depth as u8,
            nodes: self.shared.stop_condition.nodes(),
            elapsed: request.started.elapsed(),
            lists_moves: request.limits.multipv.is_some(),
            expectation: None,
        }
    }

    pub fn remembered_move(&self, board: Board) -> Option<Square> {
        self.shared.table.get(board).and_then(Entry::best_move)
    }
}

/// The line of the moves that `best_move` knows from `board` on, and the board that it ends on. It
/// is at most `plies` long, not counting passes.
pub(super) fn follow(
    mut board: Board,
    plies: i32,
    best_move: impl Fn(Board) -> Option<Square>,
) -> (Vec<Move>, Board) {
    let mut line = Vec::new();
    for _ in 0..plies {
        let must_pass = Portable.moves(board) == 0;
        let turn = if must_pass { board.passed() } else { board };
        let Some(square) = best_move(turn) else { break };
        line.extend(must_pass.then_some(Move::Pass));
        line.push(Move::Place(square));
        board = Portable.play(turn, square);
    }
    (line, board)
}
