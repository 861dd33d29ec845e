//! One iteration over the moves of the position that was asked about.

use super::SearchKernel;
use super::clock::Focus;
use super::draft::Draft;
use super::window::{INFINITY, Window, nearest_score, step};
use super::worker::{Aborted, Worker};
use crate::board::kernel::{Kernel, Portable};
use crate::board::{Board, Square, count, squares};
use crate::eval::MAX_SCORE;

/// From this many empties, a proof walks from its guess one score at a time.
const MIN_WALKING_EMPTIES: i32 = 14;

/// A move at the root, with the latest that is known of it.
#[derive(Clone, Copy, Debug)]
pub(super) struct RootMove {
    pub square: Square,
    pub child: Board,
    /// Only a key to sort by, unless the move is among [`Root::scored_moves`].
    pub score: i32,
}

pub(super) struct Root {
    /// Best first; never empty.
    pub moves: Vec<RootMove>,
    /// How many of the best moves need a score of their own.
    pub wanted: usize,
    /// The highest score that an exact search has shown the mover to reach.
    pub proven: i32,
    pub focus: Focus,
}

impl Root {
    /// The root of a board on which the mover has a move.
    pub fn new(board: Board, wanted: usize) -> Root {
        let root_move = |square| RootMove { square, child: Portable.play(board, square), score: 0 };
        let mut moves: Vec<RootMove> = squares(Portable.moves(board)).map(root_move).collect();
        moves.sort_by_cached_key(|root_move| count(Portable.moves(root_move.child)));
        Root { wanted: wanted.min(moves.len()), moves, proven: -MAX_SCORE, focus: Focus::USUAL }
    }

    /// The moves that have a score of their own, best first.
    pub fn scored_moves(&self) -> &[RootMove] {
        &self.moves[..self.wanted]
    }

    /// Gives a move its new score and its place among the moves searched before it.
    fn update(&mut self, index: usize, score: i32) -> usize {
        self.moves[index].score = score;
        let place = self.moves[..index].partition_point(|earlier| earlier.score >= score);
        self.moves[place..=index].rotate_right(1);
        place
    }
}

impl<K: SearchKernel> Worker<'_, K> {
    /// Finds the best `root.wanted` moves and their scores, as far as they lie within `range`.
    /// If it is aborted, the first move is still the best one known.
    pub fn search_root(
        &mut self,
        root: &mut Root,
        draft: Draft,
        range: Window,
        mut on_proof: impl FnMut(&Self, &Root),
    ) -> Result<(), Aborted> {
        let draft = draft.less(1);
        let (nodes_before, mut first_move_nodes) = (self.team_nodes(), None);
        for mut index in 0..root.moves.len() {
            let RootMove { child, score: mut guess, .. } = root.moves[index];
            let (mut range, mut floor) = (range, -INFINITY);

            // Once the list is full, a move must first show that it beats the last one on it.
            if index >= root.wanted {
                let to_beat = root.moves[root.wanted - 1].score.max(range.alpha);
                let is_unbeatable = to_beat >= range.beta.min(MAX_SCORE);
                guess = if is_unbeatable {
                    -MAX_SCORE
                } else {
                    -self.search(child, draft, Window::above(to_beat, draft).flipped())?
                };
                if guess <= root.moves[root.wanted - 1].score {
                    // Bounds say little about the order, so the move keeps its place.
                    root.moves[index].score = guess.min(root.moves[index - 1].score);
                    continue;
                }
                index = root.update(index, guess);
                if guess <= range.alpha {
                    continue;
                }
                floor = guess;
                range.alpha = guess.min(range.beta) - step(draft);
            }

            let score = self.aspirate(child, draft, guess, range)?.max(floor);
            root.update(index, score);
            first_move_nodes.get_or_insert(self.team_nodes() - nodes_before);
            if draft == Draft::Exact && score > range.alpha.max(root.proven) {
                root.proven = score;
                on_proof(self, root);
            }
        }
        root.focus.record(first_move_nodes.unwrap_or(0), self.team_nodes() - nodes_before);
        Ok(())
    }

    /// A move's score, found with narrow windows around a guess that widen until it fits. In the
    /// midgame, scores drift too much between iterations for that to pay.
    fn aspirate(
        &mut self,
        child: Board,
        draft: Draft,
        guess: i32,
        range: Window,
    ) -> Result<i32, Aborted> {
        if !draft.reaches_the_end() {
            return Ok(-self.search(child, draft, range.flipped())?);
        }
        let mut reach = step(draft);
        let guess = nearest_score(guess, draft).clamp(range.alpha, range.beta);
        let (mut alpha, mut beta) = (guess - reach, guess + reach);
        loop {
            let window = Window { alpha: alpha.max(range.alpha), beta: beta.min(range.beta) };
            let score = -self.search(child, draft, window.flipped())?;
            if score <= window.alpha && score > range.alpha {
                alpha = score - reach;
                beta = if draft == Draft::Exact { score + step(draft) } else { beta };
            } else if score >= window.beta && score < range.beta {
                beta = score + reach;
                alpha = if draft == Draft::Exact { score - step(draft) } else { alpha };
            } else {
                return Ok(score);
            }
            if draft != Draft::Exact || child.empties() < MIN_WALKING_EMPTIES {
                reach *= 2;
            }
        }
    }
}
