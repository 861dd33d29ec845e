//! Where the book knows better than a search would, and an analysis that takes the best of both.
//!
//! A value at the end of a line rests on one search, while one near the start rests on thousands.
//! So the book and a search are compared by their work, counted in depth-first nodes.

use std::collections::HashSet;
use std::num::NonZeroUsize;
use std::time::Duration;

use super::entry::{Contempt, child_of, position_of};
use super::{Book, Found, KnownMove};
use crate::board::Position;
use crate::engine::Engine;
use crate::eval::{DISC, Evaluator, MAX_SCORE, Score};
use crate::search::{
    Analysis, BEST_FIRST_WORTH, Certainty, Goal, Limits, Line, Stop, nodes_for_depth,
};
use crate::util::clock::Instant;

/// With fewer empties a search soon reaches the end of the game, and may prove what the book can
/// only estimate.
const MIN_EMPTIES: u32 = 30;
/// The searches of a move count toward a value if the move is at most this far behind the best.
const RELEVANT_GAP: i32 = 2 * DISC;
/// No more positions than this are counted, which takes a few milliseconds.
const MAX_COUNTED_POSITIONS: usize = 1000;

/// The book's score for one move.
pub(crate) struct Advice {
    /// It holds only that move, until it is [continued](Book::continued).
    pub line: Line,
    /// The work that the score rests on, in nodes. Counting stops once it is enough.
    pub work: f64,
}

impl Book {
    /// Whether its scores can be compared with those of this evaluator's searches.
    pub(crate) fn suits(&self, evaluator: &Evaluator) -> bool {
        self.packed.header.evaluator.is_none_or(|own| own == evaluator.checksum())
    }

    /// The work behind a position's value, in nodes: its own search, and those of the positions
    /// that follow by good moves. Counting stops at `enough`. It is `None` outside the book.
    pub(crate) fn work_behind(&self, position: &Position, enough: f64) -> Option<f64> {
        Some(self.work_from(self.find(position.board().canonical())?, enough))
    }

    /// The same for a position that has been found already.
    fn work_from(&self, first: Found, enough: f64) -> f64 {
        let start = first.canonical;
        let (mut open, mut seen, mut work) = (vec![first], HashSet::from([start]), 0.0);
        let mut counted = 0;
        while let Some(found) = open.pop() {
            let Found { canonical: board, ref entry, .. } = found;
            // A proof settles its own position, but is only one more search for those before it.
            let is_settled = entry.is_solved && board == start;
            work += if is_settled { f64::INFINITY } else { entry.effort.work() };
            counted += 1;
            if work >= enough || counted == MAX_COUNTED_POSITIONS {
                break;
            }
            let moves = self.ranked_moves_of(&position_of(board), &found, Contempt::default());
            let Some(best) = moves.first().map(|known| known.score.hundredths()) else { continue };
            let is_good = |known: &KnownMove| best - known.score.hundredths() <= RELEVANT_GAP;
            let next = moves.into_iter().take_while(is_good).filter_map(|known| known.child);
            open.extend(next.filter(|child| seen.insert(child.canonical)));
        }
        work
    }

    /// The moves whose scores an analysis may take from the book, best first. There are none where
    /// a search would prove the score, since the book never claims a proof.
    pub(crate) fn advice(
        &self,
        position: &Position,
        evaluator: &Evaluator,
        enough: f64,
    ) -> Vec<Advice> {
        if position.empties() < MIN_EMPTIES || !self.suits(evaluator) {
            return Vec::new();
        }
        let found = self.find(position.board().canonical());
        let Some(found) = found.filter(|it| !it.entry.is_solved) else { return Vec::new() };
        let mut moves =
            self.ranked_moves_of(position, &found, Contempt::default()).into_iter().peekable();
        let advise = |known: KnownMove| {
            let (line, own) = (known.short_line(), known.effort.work());
            let later = known.child.filter(|_| own < enough);
            Advice { line, work: own + later.map_or(0.0, |it| self.work_from(it, enough - own)) }
        };
        let is_estimate = |known: &KnownMove| known.score.hundredths().abs() < MAX_SCORE;
        if moves.peek().is_some_and(is_estimate) {
            moves.filter(is_estimate).map(advise).collect()
        } else {
            Vec::new()
        }
    }

    /// Like [`Engine::search_with`], but each move has the book's score for as long as that rests
    /// on more work than the search's. A move that the search could not catch up with is not
    /// searched at all.
    pub(crate) fn analyze(
        &self,
        engine: &mut Engine,
        position: &Position,
        limits: &Limits,
        stop: &Stop,
        mut progress: impl FnMut(&Analysis),
    ) -> Analysis {
        if limits.goal != Goal::BestMove {
            return engine.search_with(position, limits, stop, progress);
        }
        let started = Instant::now();
        let planned = engine.planned_work(position, limits);
        let allowed = limits.moves_in(position);
        let mut advice = self.advice(position, engine.evaluator(), planned);
        advice.retain(|advice| allowed.contains(&advice.line.first_move));
        if advice.is_empty() {
            return engine.search_with(position, limits, stop, progress);
        }
        let (wanted, legal) = listed_and_legal(position, limits);
        let is_settled = |advice: &&Advice| advice.work >= planned;
        let settled = || advice.iter().filter(is_settled).map(|advice| &advice.line);
        let continued = |line| self.continued(position, line, Contempt::default());

        // A move that the book has not scored may be better than those that have sunk below it.
        let ceiling = self.best_unscored(position);
        let leading = advice.iter().take_while(is_settled);
        let placed = leading.filter(|advice| advice.line.score >= ceiling).count();
        if placed >= wanted || settled().count() == legal {
            let lines = settled().take(wanted).cloned().map(continued).collect();
            return Analysis { elapsed: started.elapsed(), ..from_lines(position, lines, limits) };
        }

        let excluded = settled().fold(limits.excluded, |set, line| set | line.first_move.bit());
        let others = Limits { excluded, multipv: NonZeroUsize::new(wanted - placed), ..*limits };
        let advice: Vec<_> =
            advice.into_iter().map(|it| Advice { line: continued(it.line), ..it }).collect();
        let is_best_first = engine.is_best_first(position, &others);
        let merged = |step: &Analysis| merged(&advice, step, limits, planned, is_best_first);
        merged(&engine.search_with(position, &others, stop, |step| progress(&merged(step))))
    }

    /// The highest score that a move can have if the book does not know it. That is the last score of
    /// a move out of the book, since the others may date from an earlier search.
    fn best_unscored(&self, position: &Position) -> Score {
        let board = position.board().canonical();
        let scored = self.find(board).map_or_else(Vec::new, |found| found.entry.scored);
        let leaves = |turn| child_of(board, turn).is_some_and(|child| self.find(child).is_none());
        let last = scored.iter().rfind(|it| leaves(it.0)).or(scored.last());
        last.map_or(Score::UNBOUNDED.1, |it| it.1)
    }
}

/// How many moves an analysis lists, and how many it chooses from.
fn listed_and_legal(position: &Position, limits: &Limits) -> (usize, usize) {
    let legal = limits.moves_in(position).len().max(1);
    (limits.multipv.map_or(1, NonZeroUsize::get).min(legal), legal)
}

/// One step of a search of at most `planned` work, with the book's score for each move that the
/// search has not caught up with.
fn merged(
    advice: &[Advice],
    step: &Analysis,
    limits: &Limits,
    planned: f64,
    is_best_first: bool,
) -> Analysis {
    let Analysis { position, nodes, elapsed, depth, .. } = *step;
    let nodes_for_each = nodes as f64 / step.lines.len().max(1) as f64;
    // The depth of a best-first search is a mean, which says little of its work.
    let reached = planned.min(if is_best_first {
        BEST_FIRST_WORTH * nodes_for_each
    } else {
        nodes_for_depth(depth).max(nodes_for_each)
    });
    let searched = |turn| step.lines.iter().find(|line| line.first_move == turn);
    let is_better = |advice: &&Advice| {
        advice.work >= reached && !searched(advice.line.first_move).is_some_and(Line::is_exact)
    };
    let mut lines = Vec::from_iter(advice.iter().filter(is_better).map(|it| it.line.clone()));
    if lines.is_empty() {
        return Analysis { lists_moves: limits.multipv.is_some(), ..step.clone() };
    }
    let (wanted, legal) = listed_and_legal(&position, limits);
    let is_new = |line: &&Line| lines.iter().all(|it| it.first_move != line.first_move);
    lines.extend(Vec::from_iter(step.lines.iter().filter(is_new).cloned()));
    lines.sort_by_key(|line| -line.score);
    lines.truncate(wanted);
    let mut analysis = Analysis { nodes, elapsed, ..from_lines(&position, lines, limits) };
    if !matches!(analysis.certainty, Certainty::Book(_)) {
        // One proven move does not prove the position, while others are estimates.
        (analysis.certainty, analysis.depth) = (Certainty::Depth(depth), depth);
    }
    if let Some(last) = analysis.lines.last_mut().filter(|it| it.is_exact() && wanted < legal) {
        last.certainty = Certainty::Depth(depth);
    }
    analysis
}

/// The analysis that consists of these lines, of which there is at least one, and took no work.
pub(crate) fn from_lines(position: &Position, lines: Vec<Line>, limits: &Limits) -> Analysis {
    let Line { score, certainty, .. } = lines[0];
    Analysis {
        position: *position,
        score,
        certainty,
        lines,
        bounds: Score::UNBOUNDED,
        depth: if let Certainty::Book(plies) = certainty { plies } else { 0 },
        nodes: 0,
        elapsed: Duration::ZERO,
        lists_moves: limits.multipv.is_some(),
        expectation: None,
    }
}
