//! How the iterations of a solve take up the work of earlier runs, and leave their own for later
//! ones. Below the root, `pvs` consults the notebook by itself.

use super::deepening::Request;
use super::draft::Draft;
use super::expectation::Expectation;
use super::node::nearest_score;
use super::notebook::{Bounds, Note};
use super::root::Root;
use super::worker::{Aborted, Worker};
use super::{Goal, SearchKernel};
use crate::eval::{MAX_SCORE, Score};

impl<K: SearchKernel> Worker<'_, K> {
    /// The first iteration that the notebook does not make needless.
    pub fn first_needed(&self, request: &Request) -> Draft {
        let last = *request.iterations.last().expect("every request has an iteration");
        let is_plain = request.wanted() == 1 && request.excluded == 0 && last.reaches_the_end();
        let Some(notebook) = self.shared.notebook.filter(|_| is_plain) else {
            return Draft::Plies(0);
        };
        match notebook.guess(request.board) {
            _ if notebook.fact(request.board).settles(request.range()).is_some() => last,
            Some((level, _)) => last.min(Draft::Selective(level)),
            None => Draft::Plies(0),
        }
    }

    /// Brings the notebook's knowledge into the root, before the first search to the end.
    pub fn resume(&self, request: &Request, root: &mut Root) -> Result<(), Aborted> {
        let Some(notebook) = self.shared.notebook else { return Ok(()) };
        for root_move in &mut root.moves {
            root_move.reply.exchange_with(notebook).map_err(|found| self.give_up(found))?;
        }
        let fact =
            Some(notebook.fact(request.board)).filter(|it| it.settles(request.range()).is_some());
        let known = fact.or(notebook.guess(request.board).map(|(_, guess)| guess));
        let guess = known.and_then(|known| Some((known.best_move?, known.lower)));
        root.resume_from(guess.filter(|_| request.wanted() == 1 && request.excluded == 0));
        Ok(())
    }

    /// Notes what an iteration has found out about the root and its moves, however quick it was. A
    /// contradiction stays in the notebook for its owner to see.
    pub fn take_notes(&self, request: &Request, root: &Root, draft: Draft) {
        let Some(notebook) = self.shared.notebook else { return };
        for root_move in &root.moves {
            let (lower, upper) = root_move.reply.bounds();
            let _ = notebook.write_range(root_move.reply.board(), lower, upper);
        }
        let (board, best, nodes) = (request.board, &root.moves[0], self.team_nodes());
        let (lower, upper) = root.bounds();
        let upper = if request.excluded == 0 { upper } else { MAX_SCORE };
        let best_move =
            Some(best.square).filter(|_| lower > -MAX_SCORE && -best.reply.bounds().1 == lower);
        let bounds = Bounds { lower, upper, best_move, nodes };
        let _ = notebook.write(Note { board, bounds, selectivity: None });
        if let (Draft::Selective(level), 0) = (draft, request.excluded) {
            let score = nearest_score(best.score, draft);
            let bounds = Bounds::of_search(request.range(), score, best.square, nodes);
            let _ = notebook.write(Note { board, bounds, selectivity: Some(level) });
        }
    }

    /// What is known of a solve's size after the iteration `finished` has given `score`.
    pub fn expectation(
        &self,
        request: &Request,
        finished: Draft,
        score: Score,
    ) -> Option<Expectation> {
        let (board, nodes) = (request.board, self.team_nodes());
        let is_a_solve =
            request.limits.goal != Goal::BestMove && request.iterations.contains(&Draft::Exact);
        let is_next = |&draft: &Draft| draft > finished && !request.can_spare(draft, score);
        let running = request.iterations.iter().copied().find(is_next).filter(|_| is_a_solve)?;
        let (guess, proven) = (self.shared.notebook)
            .map_or((None, 0), |notebook| (notebook.guess(board), notebook.work_done(board)));
        let guess = guess.filter(|&(level, _)| Draft::Selective(level) == finished);
        let preparation = guess.map_or(nodes, |(_, guess)| guess.nodes.max(nodes));
        let spared = proven.saturating_add(preparation - nodes);
        Some(Expectation { empties: board.empties(), finished, running, preparation, spared })
    }
}
