//! The result of a search that is broken off in the middle of an iteration.

use super::request::Request;
use super::root::{Root, RootMove};
use super::worker::Worker;
use super::{Analysis, Certainty, Line, SearchKernel};
use crate::board::Move;
use crate::eval::MAX_SCORE;

impl<K: SearchKernel> Worker<'_, K> {
    /// Adds what an unfinished iteration has found. Short of a wipe-out, it claims no more
    /// certainty than the last whole one. A list of several moves stays as it was, so that its
    /// scores compare, except where a proof has overtaken it.
    pub fn salvage(&mut self, request: &Request, root: &Root, latest: &mut Analysis) {
        (latest.nodes, latest.elapsed) =
            (self.shared.stop_condition.nodes(), request.started.elapsed());
        if latest.is_exact() {
            return;
        }
        if root.wanted > 1 {
            for line in &mut latest.lines {
                let listed = root.moves.iter().find(|it| Move::Place(it.square) == line.first_move);
                if let Some(proven) = listed.and_then(|it| self.wipe_out_line(request, it)) {
                    *line = proven;
                }
            }
            latest.lines.sort_by_key(|line| -line.score);
        }
        let first_score = latest.lines[0].score.hundredths();
        if root.wanted == 1 || root.proven > first_score || first_score.abs() == MAX_SCORE {
            let best = root.best_so_far();
            let line = self.wipe_out_line(request, &best).unwrap_or_else(|| {
                let replies = self.remembered_line(best.child, i32::from(latest.depth) - 1);
                request.line(&best, replies, latest.certainty)
            });
            latest.certainty = line.certainty;
            latest.lines.retain(|other| other.first_move != line.first_move);
            latest.lines.insert(0, line);
            latest.lines.truncate(root.wanted);
        }
        latest.score = latest.lines[0].score;
        latest.bounds = if latest.is_exact() {
            (latest.score, latest.score)
        } else {
            request.bounds((root.proven, MAX_SCORE))
        };
    }

    /// The line of a move that is proven to end in a wipe-out, unless finding it again takes a
    /// search that is stopped.
    fn wipe_out_line(&mut self, request: &Request, root_move: &RootMove) -> Option<Line> {
        let RootMove { child, score, is_wipe_out, .. } = *root_move;
        let replies = is_wipe_out.then(|| self.proven_line(child, -score))?.ok()?;
        Some(request.line(root_move, replies, Certainty::Exact))
    }
}
