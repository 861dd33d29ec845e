//! Iterative deepening: runs the iterations of a search and reports each one's result.

use super::SearchKernel;
use super::draft::Draft;
use super::early_end;
use super::request::Request;
use super::root::{Root, RootMove};
use super::window::Window;
use super::worker::{Aborted, Worker};
use super::{Analysis, Certainty, Goal, Line};
use crate::eval::MAX_SCORE;

impl<K: SearchKernel> Worker<'_, K> {
    /// Searches ever deeper, passing each result to `report`, and returns the last. It ends early
    /// once all that was asked for is proven.
    pub fn deepen(&mut self, request: &Request, report: &mut dyn FnMut(&Analysis)) -> Analysis {
        let mut root = Root::new(request.board, request.wanted());
        let mut latest: Option<Analysis> = None;

        for &draft in &request.iterations {
            let previous_best = root.moves[0].square;
            let on_proof = |worker: &mut Self, root: &Root| {
                if let Some(latest) = &mut latest {
                    worker.salvage(request, root, latest);
                    report(latest);
                }
            };
            let Ok(analysis) = self.iterate(request, &mut root, draft, on_proof) else {
                let latest = latest.as_mut().expect("nothing stops the first iteration");
                self.salvage(request, &root, latest);
                break;
            };
            self.shared.stop_condition.enable();
            report(&analysis);
            let Analysis { elapsed, lines, .. } = latest.insert(analysis);
            let best_move_changed = root.moves[0].square != previous_best;
            if is_proven(&root, lines, root.wanted, draft)
                || !request.budget.allows_another_iteration(*elapsed, best_move_changed, root.focus)
            {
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
        on_proof: impl FnMut(&mut Self, &Root),
    ) -> Result<Analysis, Aborted> {
        self.poll();
        let only_outcome = request.limits.goal == Goal::WinLossDraw && draft.reaches_the_end();
        let range = if only_outcome { Window::AROUND_DRAW } else { Window::FULL };
        // The earlier iterations toward one move only put the moves in order.
        let is_reported = root.wanted > 1 || request.iterations.last() == Some(&draft);
        root.has_open_challenges = request.is_careful() && is_reported;
        self.search_root(root, draft, range, on_proof)?;

        let mut certainty = match draft {
            Draft::Exact if only_outcome => Certainty::WinLossDraw,
            _ => draft.certainty(),
        };
        let depth = draft.depth(request.board.empties());
        let mut lines = Vec::new();
        for root_move in root.scored_moves() {
            lines.push(self.line_of(request, root_move, certainty, depth)?);
        }
        if is_proven(root, &lines, 1, draft) {
            certainty = Certainty::Exact;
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
            position: request.position,
            score: lines[0].score,
            certainty,
            lines,
            bounds: request.bounds(bounds),
            depth: depth as u8,
            nodes: self.shared.stop_condition.nodes(),
            elapsed: request.started.elapsed(),
            lists_moves: request.limits.multipv.is_some(),
        })
    }

    /// A move's line after an iteration of so many plies. It has the iteration's certainty, unless
    /// the game is sure to end early on its score.
    fn line_of(
        &mut self,
        request: &Request,
        root_move: &RootMove,
        certainty: Certainty,
        depth: i32,
    ) -> Result<Line, Aborted> {
        let RootMove { child, score, is_wipe_out, .. } = *root_move;
        let proof = match certainty {
            _ if is_wipe_out || certainty == Certainty::Exact => {
                Some(self.proven_line(child, -score)?)
            }
            Certainty::Depth(_) => early_end::proven_line(child, -score, depth - 1),
            _ => None,
        };
        Ok(match (proof, certainty) {
            (Some(replies), _) => request.line(root_move, replies, Certainty::Exact),
            (None, Certainty::WinLossDraw) => request.line(root_move, Vec::new(), certainty),
            (None, _) => request.line(root_move, self.remembered_line(child, depth - 1), certainty),
        })
    }
}

/// Whether the first `count` lines of a finished iteration are proven, and proven to be the best.
fn is_proven(root: &Root, lines: &[Line], count: usize, draft: Draft) -> bool {
    let to_beat = root.moves[count - 1].score;
    let is_no_better = |other: &RootMove| match draft {
        _ if to_beat.abs() == MAX_SCORE || other.is_wipe_out => true,
        Draft::Plies(plies) => early_end::secures(other.child, -to_beat, i32::from(plies) - 1),
        Draft::Selective(_) => false,
        Draft::Exact => true,
    };
    lines[..count].iter().all(|line| line.certainty == Certainty::Exact)
        && root.moves[count..].iter().all(is_no_better)
}
