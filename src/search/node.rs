//! A node of the search tree: the window of scores that it must tell apart, its moves, and what
//! those have shown so far.

use arrayvec::ArrayVec;

use super::draft::Draft;
use crate::board::{Board, Square};
use crate::eval::{DISC, MAX_SCORE};

/// The question that a search asks of one position.
#[derive(Clone, Copy)]
pub(super) struct Node {
    pub board: Board,
    pub draft: Draft,
    pub window: Window,
    /// Whether ProbCut may cut this node. False where a deep probe starts, so that it tries moves.
    pub allows_probcut: bool,
    /// Whether some move is likely to cut. Only the order of an endgame's moves depends on it.
    pub expects_cut: bool,
}

impl Node {
    #[inline(always)]
    pub fn new(board: Board, draft: Draft, window: Window) -> Node {
        Node { board, draft, window, allows_probcut: true, expects_cut: false }
    }

    #[inline(always)]
    pub fn depth(&self) -> i32 {
        self.draft.depth(self.board.empties())
    }

    #[inline(always)]
    pub fn is_null_window(&self) -> bool {
        self.window.is_null(self.draft)
    }
}

/// How far the search of a node's moves has come.
#[derive(Clone, Copy)]
pub(super) struct NodeState {
    /// The node's window, with `alpha` raised to the best score.
    pub window: Window,
    pub best_score: i32,
    pub best_move: Square,
    /// Moves whose search has begun.
    pub started: usize,
}

impl NodeState {
    #[inline(always)]
    pub fn record(&mut self, square: Square, score: i32) {
        if score > self.best_score {
            (self.best_score, self.best_move) = (score, square);
            self.window.alpha = self.window.alpha.max(score);
        }
    }

    #[inline(always)]
    pub fn is_cut_off(&self) -> bool {
        self.best_score >= self.window.beta.min(MAX_SCORE)
    }
}

/// The smallest difference between two final margins, which are always even.
pub(super) const FINAL_STEP: i32 = 2 * DISC;
/// Beyond every score, and an even number of discs like every final margin.
pub(super) const INFINITY: i32 = MAX_SCORE + FINAL_STEP;

/// A result at or below `alpha` is an upper bound, one at or above `beta` a lower bound, and one
/// in between the score itself. In a search to the end, both are even numbers of discs.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) struct Window {
    pub alpha: i32,
    pub beta: i32,
}

impl Window {
    pub const FULL: Window = Window { alpha: -INFINITY, beta: INFINITY };
    /// Tells only wins, draws and losses apart.
    pub const AROUND_DRAW: Window = Window { alpha: -FINAL_STEP, beta: FINAL_STEP };

    /// The null window that asks whether the score is above `alpha`.
    #[inline(always)]
    pub fn above(alpha: i32, draft: Draft) -> Window {
        Window { alpha, beta: alpha + step(draft) }
    }

    /// The null window that asks whether the score reaches `beta`.
    #[inline(always)]
    pub fn reaching(beta: i32, draft: Draft) -> Window {
        Window { alpha: beta - step(draft), beta }
    }

    /// Whether no score fits inside, so that the answer is only yes or no.
    #[inline(always)]
    pub fn is_null(self, draft: Draft) -> bool {
        self.beta - self.alpha <= step(draft)
    }

    /// The lowest and the highest score that are possible once a search has returned `score`.
    #[inline(always)]
    pub fn bounds_shown_by(self, score: i32) -> (i32, i32) {
        let lower = if score > self.alpha { score } else { -MAX_SCORE };
        (lower, if score < self.beta { score } else { MAX_SCORE })
    }

    /// The score to return, if these bounds make a search with this window needless.
    #[inline(always)]
    pub fn settled_by(self, lower: i32, upper: i32) -> Option<i32> {
        if lower >= self.beta || lower == upper {
            Some(lower)
        } else {
            (upper <= self.alpha).then_some(upper)
        }
    }

    /// The same window as the opponent sees it.
    #[inline(always)]
    pub fn flipped(self) -> Window {
        Window { alpha: -self.beta, beta: -self.alpha }
    }

    #[inline(always)]
    pub fn middle(self) -> i32 {
        (self.alpha + self.beta) / 2
    }
}

/// The smallest difference between two scores.
#[inline(always)]
pub(super) fn step(draft: Draft) -> i32 {
    if draft.reaches_the_end() { FINAL_STEP } else { 1 }
}

/// The nearest score that a search of this draft can return.
pub(super) fn nearest_score(estimate: i32, draft: Draft) -> i32 {
    let step = step(draft);
    (estimate + step / 2).div_euclid(step) * step
}

/// The first window of [`search_around`] reaches this far to either side of the guess. It is an even
/// number of discs.
const ASPIRATION: i32 = 2 * DISC;

/// Runs `search` in a window around a guess, and widens the window until the score lies inside it.
/// Returns that score, and whatever else the last search has found.
pub(super) fn search_around<T, E>(
    guess: i32,
    draft: Draft,
    mut search: impl FnMut(Window) -> Result<(i32, T), E>,
) -> Result<(i32, T), E> {
    let (guess, mut reach) = (nearest_score(guess, draft), ASPIRATION);
    let (mut alpha, mut beta) = (guess - reach, guess + reach);
    loop {
        let window = Window { alpha: alpha.max(-INFINITY), beta: beta.min(INFINITY) };
        let found @ (score, _) = search(window)?;
        reach *= 2;
        if score <= window.alpha {
            alpha = score - reach;
        } else if score >= window.beta {
            beta = score + reach;
        } else {
            return Ok(found);
        }
    }
}

/// A move and the board that it leads to.
#[derive(Clone, Copy)]
pub(super) struct Child {
    pub board: Board,
    pub square: Square,
    /// Lower is searched earlier.
    pub cost: i32,
    /// The evaluator's score for the move less the threshold, once the move has been appraised. The
    /// table's move has cut before, so it gets [`INFINITY`].
    pub margin: i32,
}

impl Child {
    #[inline(always)]
    pub fn new(board: Board, square: Square) -> Child {
        Child { board, square, cost: 0, margin: 0 }
    }
}

/// The moves of a node. There is room for 64, as a set-up position may have more than any game.
pub(super) type Children = ArrayVec<Child, 64>;

/// Sorts by cost, cheapest first; equal costs keep their order. The CPU cannot predict comparisons
/// of costs, so each move's place is found by counting the cheaper moves, which needs no branch.
#[inline(always)]
pub(super) fn sort(children: &mut [Child]) {
    const LANES: usize = 16;
    if children.len() > LANES {
        return children.sort_by_key(|child| child.cost);
    }
    let (mut keys, mut unsorted) = ([0; LANES], ArrayVec::<Child, LANES>::new());
    for (index, (key, child)) in keys.iter_mut().zip(&*children).enumerate() {
        *key = child.cost * LANES as i32 + index as i32;
        unsorted.push(*child);
    }
    let mut places = [0_u32; LANES];
    for &cheaper in &keys[..children.len()] {
        for (place, &key) in places.iter_mut().zip(&keys) {
            *place += u32::from(cheaper < key);
        }
    }
    for (&child, &place) in unsorted.iter().zip(&places) {
        children[place as usize] = child;
    }
}

/// Clamps an estimate to just inside ±64 discs, because those two scores count as proofs.
#[inline(always)]
pub(super) fn clamp_estimate(estimate: i32) -> i32 {
    estimate.clamp(1 - MAX_SCORE, MAX_SCORE - 1)
}

#[cfg(test)]
mod tests {
    use rand::Rng;

    use super::*;
    use crate::board::Position;
    use crate::testing::seeded;

    #[test]
    fn moves_are_sorted_as_by_a_stable_sort() {
        let mut random = seeded(42);
        for length in (0..=20).cycle().take(400) {
            let child = |square| Child {
                cost: random.random_range(-4..4) << random.random_range(0..20),
                ..Child::new(Position::START.board(), square)
            };
            let mut found: Children = Square::all().take(length).map(child).collect();
            let mut expected = found.clone();
            sort(&mut found);
            expected.sort_by_key(|child| child.cost);
            assert!(found.iter().map(|it| it.square).eq(expected.iter().map(|it| it.square)));
        }
    }
}
