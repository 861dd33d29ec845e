//! One iteration over the moves of the position that was asked about.

use super::SearchKernel;
use super::clock::Focus;
use super::draft::Draft;
use super::estimate::short_of_a_wipe_out;
use super::window::{INFINITY, Window, nearest_score, step};
use super::wipe_out::{self, Reach};
use super::worker::{Aborted, Worker};
use crate::board::kernel::{Kernel, Portable};
use crate::board::{Board, Square, count, squares};
use crate::eval::{DISC, MAX_SCORE};

/// From this draft, the first window reaches so far to either side of the last iteration's score.
const MIN_ASPIRING_DRAFT: Draft = Draft::Plies(5);
const MIDGAME_ASPIRATION: i32 = 2 * DISC;
/// From this many empties, a proof walks from its guess one score at a time.
const MIN_WALKING_EMPTIES: i32 = 14;
/// How far the positions after the root's moves are scanned for wipe-outs, by the depth that is
/// left there. With the move itself that makes 5 plies at depth 5, and 7 from depth 9.
const SCANNED_PLIES: [i32; 9] = [0, 1, 2, 3, 4, 4, 5, 5, 6];

/// A move at the root, with the latest that is known of it.
#[derive(Clone, Copy, Debug)]
pub(super) struct RootMove {
    pub square: Square,
    pub child: Board,
    /// Only a key to sort by, unless the move is among [`Root::scored_moves`].
    pub score: i32,
    /// Whether one side is proven to lose every disc, so that the score is final.
    pub is_wipe_out: bool,
}

pub(super) struct Root {
    /// Best first; never empty.
    pub moves: Vec<RootMove>,
    /// How many of the best moves need a score of their own.
    pub wanted: usize,
    /// The highest score that the mover is proven to reach.
    pub proven: i32,
    pub focus: Focus,
    /// Whether moves try for the list under an open window. ProbCut prunes only under a null one,
    /// so their main lines are then searched like those of the listed moves, and the list does not
    /// depend on its length.
    pub has_open_challenges: bool,
    /// How far the positions after the moves have been scanned for wipe-outs.
    scanned_plies: i32,
}

impl Root {
    /// The root of a board on which the mover has a move.
    pub fn new(board: Board, wanted: usize) -> Root {
        let root_move = |square| RootMove {
            square,
            child: Portable.play(board, square),
            score: 0,
            is_wipe_out: false,
        };
        let mut moves: Vec<RootMove> = squares(Portable.moves(board)).map(root_move).collect();
        moves.sort_by_cached_key(|root_move| count(Portable.moves(root_move.child)));
        Root {
            wanted: wanted.min(moves.len()),
            moves,
            proven: -MAX_SCORE,
            focus: Focus::USUAL,
            has_open_challenges: false,
            scanned_plies: 0,
        }
    }

    /// The moves that have a score of their own, best first.
    pub fn scored_moves(&self) -> &[RootMove] {
        &self.moves[..self.wanted]
    }

    /// The move to play if the iteration is broken off. One that has just been shown to lose every
    /// disc gives way to the next, although that has not had its turn.
    pub fn best_so_far(&self) -> RootMove {
        let is_playable = |it: &&RootMove| !it.is_wipe_out || it.score > 0;
        let best = *self.moves.iter().find(is_playable).unwrap_or(&self.moves[0]);
        let score = if best.is_wipe_out { best.score } else { short_of_a_wipe_out(best.score) };
        RootMove { score: score.max(self.proven), ..best }
    }

    /// The window in which a move that is searched to `draft` shows whether it beats `to_beat`.
    fn challenge(&self, to_beat: i32, draft: Draft) -> Window {
        if self.has_open_challenges && !draft.reaches_the_end() {
            Window { alpha: to_beat, beta: INFINITY }
        } else {
            Window::above(to_beat, draft)
        }
    }

    /// Leaves a move off the list. Its bound says little about the order, so it keeps its place,
    /// but for going ahead of the moves that lose every disc.
    fn pass_over(&mut self, index: usize, bound: i32) {
        let place = self.moves[..index].partition_point(|earlier| earlier.score > -MAX_SCORE);
        self.moves[index].score = bound.min(self.moves[place.max(1) - 1].score);
        self.moves[place..=index].rotate_right(1);
    }

    fn set_score(&mut self, index: usize, score: i32) {
        self.moves[index].score = score;
        self.moves[index].is_wipe_out = score.abs() == MAX_SCORE;
        if score == MAX_SCORE {
            self.proven = score;
        }
    }

    /// Gives a move its new score and its place among the moves searched before it.
    fn update(&mut self, index: usize, score: i32) -> usize {
        self.set_score(index, score);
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
        mut on_proof: impl FnMut(&mut Self, &Root),
    ) -> Result<(), Aborted> {
        let draft = draft.less(1);
        self.scan_root_moves(root, draft);
        let (nodes_before, mut first_move_nodes) = (self.team_nodes(), None);
        for turn in 0..root.moves.len() {
            let mut index = turn;
            let RootMove { child, score: mut guess, is_wipe_out, .. } = root.moves[index];
            if is_wipe_out {
                root.update(index, guess);
                continue;
            }
            let (mut range, mut floor) = (range, -INFINITY);

            // Once the list is full, a move must first show that it beats the last one on it.
            if index >= root.wanted {
                let last_listed = root.moves[root.wanted - 1].score;
                let to_beat = last_listed.max(range.alpha);
                if to_beat >= range.beta.min(MAX_SCORE) {
                    root.pass_over(index, last_listed);
                    continue;
                }
                let window = root.challenge(to_beat, draft);
                guess = -self.search(child, draft, window.flipped())?;
                if guess <= last_listed && guess > -MAX_SCORE {
                    root.pass_over(index, guess);
                    continue;
                }
                index = root.update(index, guess);
                if guess < window.beta || guess <= range.alpha || guess == MAX_SCORE {
                    continue;
                }
                floor = guess;
                range.alpha = guess.min(range.beta) - step(draft);
            }

            let mut score = self.aspirate(child, draft, guess, range)?;
            if score == -MAX_SCORE {
                // A proof outweighs the challenge that the move has won, and it goes back down.
                root.set_score(index, score);
                root.moves[..=turn].sort_by_key(|root_move| -root_move.score);
            } else {
                score = score.max(floor);
                root.update(index, score);
            }
            first_move_nodes.get_or_insert(self.team_nodes() - nodes_before);
            if draft == Draft::Exact && score > range.alpha.max(root.proven) {
                root.proven = score;
                on_proof(self, root);
            }
        }
        root.focus.record(first_move_nodes.unwrap_or(0), self.team_nodes() - nodes_before);
        Ok(())
    }

    /// Scans for wipe-outs after every move. The scans inside the tree give up on a side with many
    /// discs; these do not, so that no short wipe-out is ever missed at the root.
    fn scan_root_moves(&self, root: &mut Root, draft: Draft) {
        let Draft::Plies(depth) = draft else { return };
        let plies = SCANNED_PLIES[usize::from(depth).min(SCANNED_PLIES.len() - 1)];
        if plies <= root.scanned_plies {
            return;
        }
        root.scanned_plies = plies;
        for index in 0..root.moves.len() {
            let child = root.moves[index].child;
            if let Some(reply) = wipe_out::scan(self.kernel, child, Reach::complete(plies)) {
                root.set_score(index, -reply);
            }
        }
        root.moves.sort_by_key(|root_move| -root_move.score);
    }

    /// A move's score by aspiration windows: narrow ones around a guess, which widen until it fits.
    fn aspirate(
        &mut self,
        child: Board,
        draft: Draft,
        guess: i32,
        range: Window,
    ) -> Result<i32, Aborted> {
        if draft < MIN_ASPIRING_DRAFT {
            return Ok(-self.search(child, draft, range.flipped())?);
        }
        let mut reach = if draft.reaches_the_end() { step(draft) } else { MIDGAME_ASPIRATION };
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
