//! Iterative deepening: runs the iterations of a search and reports each one's result.

use std::num::NonZeroUsize;
use std::time::Instant;

use super::SearchKernel;
use super::clock::Budget;
use super::draft::Draft;
use super::root::{Root, RootMove};
use super::window::Window;
use super::worker::{Aborted, Worker};
use super::{Analysis, Certainty, Goal, Limits, Line};
use crate::board::{Board, Move};
use crate::eval::{MAX_SCORE, Score};

/// One search of a position in which the game is not over.
pub(super) struct Request<'a> {
    /// After the pass, if one is forced.
    pub board: Board,
    pub after_pass: bool,
    pub limits: &'a Limits,
    pub iterations: Vec<Draft>,
    pub budget: Budget,
    pub started: Instant,
}

impl<K: SearchKernel> Worker<'_, K> {
    /// Searches ever deeper, passing each result to `report`, and returns the last.
    pub fn deepen(&mut self, request: &Request, report: &mut dyn FnMut(&Analysis)) -> Analysis {
        let wanted =
            request.limits.multipv.filter(|_| !request.after_pass).map_or(1, NonZeroUsize::get);
        let mut root = Root::new(request.board, wanted);
        let mut latest: Option<Analysis> = None;

        for &draft in &request.iterations {
            let previous_best = root.moves[0].square;
            let on_proof = |worker: &Self, root: &Root| {
                if let Some(latest) = &mut latest {
                    worker.salvage(request, root, latest);
                    report(latest);
                }
            };
            let Ok(analysis) = self.iterate(request, &mut root, draft, on_proof) else {
                let latest = latest.as_mut().expect("the alarm is off during the first iteration");
                self.salvage(request, &root, latest);
                break;
            };
            self.shared.alarm.arm();
            report(&analysis);
            let elapsed = latest.insert(analysis).elapsed;
            let best_move_changed = root.moves[0].square != previous_best;
            if !request.budget.allows_another_iteration(elapsed, best_move_changed, root.focus) {
                break;
            }
        }
        latest.expect("every schedule has an iteration")
    }

    fn iterate(
        &mut self,
        request: &Request,
        root: &mut Root,
        draft: Draft,
        on_proof: impl FnMut(&Self, &Root),
    ) -> Result<Analysis, Aborted> {
        self.poll();
        let only_outcome = request.limits.goal == Goal::WinLossDraw && draft.reaches_the_end();
        let range = if only_outcome { Window::AROUND_DRAW } else { Window::FULL };
        self.search_root(root, draft, range, on_proof)?;

        let certainty = match draft {
            Draft::Exact if only_outcome => Certainty::WinLossDraw,
            _ => draft.certainty(),
        };
        let depth = draft.depth(request.board.empties());
        let mut lines = Vec::new();
        for root_move in root.scored_moves() {
            let replies = match certainty {
                Certainty::Exact => self.proven_line(root_move.child, -root_move.score)?,
                Certainty::WinLossDraw => Vec::new(),
                _ => self.remembered_line(root_move.child, depth - 1),
            };
            lines.push(request.line(root_move, replies, certainty));
        }

        let best = root.moves[0].score;
        let bounds = match certainty {
            Certainty::WinLossDraw if best > 0 => (best, MAX_SCORE),
            Certainty::WinLossDraw if best < 0 => (-MAX_SCORE, best),
            Certainty::WinLossDraw | Certainty::Exact => (best, best),
            _ => (-MAX_SCORE, MAX_SCORE),
        };
        self.poll();
        Ok(Analysis {
            score: lines[0].score,
            certainty,
            lines,
            bounds: request.bounds(bounds),
            depth: depth as u8,
            nodes: self.shared.alarm.nodes(),
            elapsed: request.started.elapsed(),
        })
    }

    /// Adds what an unfinished iteration has found. It claims no more certainty than the last
    /// whole one. A list of several moves stays as it was, so that its scores compare, unless a
    /// proof has overtaken it.
    fn salvage(&self, request: &Request, root: &Root, latest: &mut Analysis) {
        latest.bounds = request.bounds((root.proven, MAX_SCORE));
        (latest.nodes, latest.elapsed) = (self.shared.alarm.nodes(), request.started.elapsed());
        if root.wanted == 1 || root.proven > latest.score.hundredths() {
            let best = &RootMove { score: root.moves[0].score.max(root.proven), ..root.moves[0] };
            let replies = self.remembered_line(best.child, i32::from(latest.depth) - 1);
            let line = request.line(best, replies, latest.certainty);
            latest.score = line.score;
            latest.lines.retain(|other| other.first_move != line.first_move);
            latest.lines.insert(0, line);
            latest.lines.truncate(root.wanted);
        }
    }
}

impl Request<'_> {
    /// A root move's line as the side that was asked about sees it.
    fn line(&self, root_move: &RootMove, replies: Vec<Move>, certainty: Certainty) -> Line {
        let pass = self.after_pass.then_some(Move::Pass);
        let moves: Vec<Move> =
            pass.into_iter().chain([Move::Place(root_move.square)]).chain(replies).collect();
        let score = Score::from_hundredths(root_move.score);
        Line {
            first_move: moves[0],
            score: if self.after_pass { -score } else { score },
            certainty,
            moves,
        }
    }

    fn bounds(&self, (lower, upper): (i32, i32)) -> (Score, Score) {
        let (lower, upper) = (Score::from_hundredths(lower), Score::from_hundredths(upper));
        if self.after_pass { (-upper, -lower) } else { (lower, upper) }
    }
}
