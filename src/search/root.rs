//! One iteration over the moves of the position that was asked about.

use super::clock::Focus;
use super::draft::Draft;
use super::node::{Child, INFINITY, Node, NodeState, Window, clamp_estimate, nearest_score, step};
use super::proof::Proof;
use super::worker::{Aborted, Worker};
use super::{Line, SearchKernel, split};
use crate::board::kernel::{Kernel, Portable};
use crate::board::{Bitboard, Board, Move, Square, count, squares};
use crate::eval::{DISC, MAX_SCORE};

/// Shallower searches are too small to gain from an aspiration window.
const MIN_ASPIRING_DRAFT: Draft = Draft::Plies(5);
/// The first window of the midgame reaches this far to either side of the last iteration's score.
const MIDGAME_ASPIRATION: i32 = 2 * DISC;
/// With at least this many empties, an exact search that misses its aspiration window moves the
/// window and does not widen it.
const MIN_WALKING_EMPTIES: i32 = 14;
/// A move is spared its open challenge if a null window shows that it is this far, divided by the
/// plies that follow it, below the best move. Pruning misleads a shallow search the most.
const SCOUTING_MARGIN: i32 = 3 * DISC;
/// How far the positions after the root's moves are scanned for wipe-outs, by the depth that is
/// left there. With the move itself that makes 5 plies at depth 5, and 7 from depth 9.
const SCANNED_PLIES: [i32; 9] = [0, 1, 2, 3, 4, 4, 5, 5, 6];

/// A move at the root, with the latest that is known of it.
#[derive(Clone, Debug)]
pub(super) struct RootMove {
    pub square: Square,
    /// What is proven of the board after the move, as the opponent sees it.
    pub reply: Proof,
    /// The move's score if it is listed, and otherwise only a key to sort by.
    pub score: i32,
}

impl RootMove {
    /// The lowest and the highest score that the move can still have.
    fn bounds(&self) -> (i32, i32) {
        let (lower, upper) = self.reply.bounds();
        (-upper, -lower)
    }

    /// The score nearest to `estimate` that the move can still have.
    fn within_bounds(&self, estimate: i32) -> i32 {
        let (lower, upper) = self.bounds();
        clamp_estimate(estimate).clamp(lower, upper)
    }
}

#[derive(Clone)]
pub(super) struct Root {
    board: Board,
    /// Best first; never empty.
    pub moves: Vec<RootMove>,
    /// How many of the best moves are listed, each with a score of its own.
    pub wanted: usize,
    pub focus: Focus,
    /// Whether an unlisted move is searched with an open window to see if it belongs on the list.
    /// ProbCut prunes only under a null window, so the move's main line is then searched like those
    /// of the listed moves, and the best moves hardly depend on how many are asked for.
    pub has_open_challenges: bool,
    /// How far the positions after the moves have been scanned for wipe-outs.
    scanned_plies: i32,
}

impl Root {
    /// The root of a board on which the mover has a move other than `excluded`.
    pub fn new(board: Board, excluded: Bitboard, wanted: usize) -> Root {
        let root_move = |square| RootMove {
            square,
            reply: Proof::empty(Portable.play(board, square)),
            score: 0,
        };
        let allowed = squares(Portable.moves(board) & !excluded);
        let mut moves: Vec<RootMove> = allowed.map(root_move).collect();
        moves.sort_by_cached_key(|root_move| count(Portable.moves(root_move.reply.board())));
        Root {
            board,
            wanted: wanted.min(moves.len()),
            moves,
            focus: Focus::USUAL,
            has_open_challenges: false,
            scanned_plies: 0,
        }
    }

    /// The lowest and the highest score that the best move can still have.
    pub fn bounds(&self) -> (i32, i32) {
        let best = |(lower, upper): (i32, i32), other: (i32, i32)| {
            (lower.max(other.0), upper.max(other.1))
        };
        self.moves.iter().map(RootMove::bounds).fold((-MAX_SCORE, -MAX_SCORE), best)
    }

    /// Takes up an earlier run's work, once the proofs have its facts: its best move goes first
    /// with its score, unless another move has since been proven to be better.
    pub fn resume_from(&mut self, guess: Option<(Square, i32)>) {
        for root_move in &mut self.moves {
            let estimate = match guess {
                Some((square, score)) if square == root_move.square => score,
                Some((_, score)) => root_move.score.min(score - 1),
                None => root_move.score,
            };
            root_move.score = root_move.within_bounds(estimate);
        }
        self.moves.sort_by_key(|root_move| (-root_move.score, -root_move.bounds().0));
    }

    /// Whether it is proven that no later move is better than the one at `index`.
    pub fn is_unbeaten(&self, index: usize) -> bool {
        let (secured, _) = self.moves[index].bounds();
        self.moves[index + 1..].iter().all(|later| later.bounds().1 <= secured)
    }

    /// After an iteration of `plies`, tries to prove each listed score as the result of a game that
    /// ends early, and then that no later move beats the first or the last listed move.
    pub fn prove_early_ends(&mut self, plies: i32) {
        for listed in &mut self.moves[..self.wanted] {
            listed.reply.try_early_end(-listed.score, plies - 1);
        }
        for index in [0, self.wanted - 1] {
            if let Some(reply) = self.moves[index].reply.score() {
                let mut later = self.moves[index + 1..].iter_mut();
                // One failure makes the other proofs useless.
                let _ = later.all(|later| later.reply.secures(reply, plies - 1));
            }
        }
    }

    /// The list to report if the iteration ends here. `finished` has the last iteration's lines.
    ///
    /// A list of several moves keeps those scores, so that they are comparable, except where a
    /// newer proof contradicts them. A list of one move has the best move so far.
    pub fn interrupted(&self, finished: &[Line]) -> Root {
        let (mut root, (secured, _)) = (self.clone(), self.bounds());
        if self.wanted > 1 {
            for root_move in &mut root.moves {
                let line =
                    finished.iter().find(|it| it.first_move == Move::Place(root_move.square));
                let score = line.map(|line| root_move.within_bounds(line.score.hundredths()));
                root_move.score = score.unwrap_or(-INFINITY);
            }
            root.moves.sort_by_key(|it| (-it.score, it.reply.score().is_none()));
        }
        let first_score = root.moves[0].score;
        if self.wanted == 1 || first_score < secured || first_score == -MAX_SCORE {
            // A move that is proven worse than another, or proven to lose every disc, gives way to
            // the next move, even if this iteration has not searched that one yet.
            let is_playable = |it: &&RootMove| it.bounds().1 >= secured.max(1 - MAX_SCORE);
            let best = self.moves.iter().find(is_playable).unwrap_or(&self.moves[0]);
            let score = best.within_bounds(best.score).max(secured);
            root.moves.retain(|other| other.square != best.square);
            root.moves.insert(0, RootMove { score, ..best.clone() });
        }
        root
    }

    /// The window in which a move that is searched to `draft` shows whether it beats `to_beat`.
    fn challenge(&self, to_beat: i32, draft: Draft) -> Window {
        if self.has_open_challenges && !draft.reaches_the_end() {
            Window { alpha: to_beat, beta: INFINITY }
        } else {
            Window::above(to_beat, draft)
        }
    }

    /// The window that an unlisted move must pass first: its challenge, unless that is open.
    /// A longer list has more close rivals to miss, so its open challenges are not scouted.
    fn scout(&self, to_beat: i32, draft: Draft) -> Window {
        match draft {
            Draft::Plies(plies @ 1..) if self.has_open_challenges && self.wanted == 1 => {
                Window::above((to_beat - SCOUTING_MARGIN / i32::from(plies)).max(-MAX_SCORE), draft)
            }
            _ => self.challenge(to_beat, draft),
        }
    }

    /// Leaves a move off the list. Its bound says little about the order, so the move keeps its
    /// place, except that it goes ahead of the moves that lose every disc.
    fn leave_unlisted(&mut self, index: usize, bound: i32) {
        let place = self.moves[..index].partition_point(|earlier| earlier.score > -MAX_SCORE);
        self.moves[index].score = bound.min(self.moves[place.max(1) - 1].score);
        self.moves[place..=index].rotate_right(1);
    }

    /// Sets a move's score, sorts it among the moves searched before it, and returns its index.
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
        mut on_proof: impl FnMut(&mut Self, &Root),
    ) -> Result<(), Aborted> {
        let mut is_shared = self.shared.team.has_helpers() && split::is_large(root.board, draft);
        let (root_draft, draft) = (draft, draft.less(1));
        self.scan_root_moves(root, draft);
        let (nodes_before, mut first_move_nodes) = (self.team_nodes(), None);
        let (mut secured, _) = root.bounds();
        for turn in 0..root.moves.len() {
            let mut index = turn;
            let mut guess = root.moves[index].score;
            if let Some(reply) = root.moves[index].reply.score() {
                root.update(index, -reply);
                continue;
            }
            let (mut range, mut floor) = (range, -INFINITY);

            // Once the list is full, a move must first show that it beats the last one on it.
            if index >= root.wanted {
                let last_listed = root.moves[root.wanted - 1].score;
                let to_beat = last_listed.max(range.alpha);
                if to_beat >= range.beta.min(MAX_SCORE) {
                    root.leave_unlisted(index, last_listed);
                    continue;
                }
                let (scout, window) = (root.scout(to_beat, draft), root.challenge(to_beat, draft));
                if is_shared && scout.is_null(draft) {
                    is_shared = self.find_a_challenger(root, index, root_draft, scout)?;
                }
                guess = self.search_move(&mut root.moves[index], draft, scout)?;
                if scout != window && guess > scout.alpha {
                    guess = self.search_move(&mut root.moves[index], draft, window)?;
                }
                if guess <= last_listed && guess > -MAX_SCORE {
                    root.leave_unlisted(index, guess);
                    continue;
                }
                index = root.update(index, guess);
                if guess < window.beta || guess <= range.alpha || guess == MAX_SCORE {
                    continue;
                }
                floor = guess;
                range.alpha = guess.min(range.beta) - step(draft);
            }

            let mut score = self.aspirate(&mut root.moves[index], draft, guess, range)?;
            if score == -MAX_SCORE {
                // The move is now proven to lose every disc, so it gives up the place that it won.
                root.moves[index].score = score;
                root.moves[..=turn].sort_by_key(|root_move| -root_move.score);
            } else {
                score = root.moves[index].within_bounds(score.max(floor));
                root.update(index, score);
            }
            first_move_nodes.get_or_insert(self.team_nodes() - nodes_before);
            if draft == Draft::Exact && root.bounds().0 > secured {
                (secured, _) = root.bounds();
                on_proof(self, root);
            }
        }
        root.focus.record(first_move_nodes.unwrap_or(0), self.team_nodes() - nodes_before);
        Ok(())
    }

    /// Searches the moves from `first` on side by side, as if the root were any other node. If one
    /// passes the null `window`, it moves up to `first`, and the result is true.
    ///
    /// This only fills the table, from which the search of each move in turn then takes its answer.
    /// One move at a time would leave most threads idle as each begins and ends.
    fn find_a_challenger(
        &mut self,
        root: &mut Root,
        first: usize,
        draft: Draft,
        window: Window,
    ) -> Result<bool, Aborted> {
        let rest = &mut root.moves[first..];
        let is_undecided =
            |it: &&RootMove| it.reply.score().is_none() && it.bounds().1 > window.alpha;
        let child = |RootMove { square, reply, .. }: &RootMove| Child {
            margin: -self.estimate(reply.board()) - window.middle(),
            ..Child::new(reply.board(), *square)
        };
        let children: Vec<Child> = rest.iter().filter(is_undecided).map(child).collect();
        let [Child { square: best_move, .. }, _, ..] = children[..] else { return Ok(false) };
        let state = NodeState { window, best_score: -INFINITY, best_move, started: first };
        let state = self.split(Node::new(root.board, draft, window), state, &children)?;
        let challenger =
            rest.iter().position(|it| state.is_cut_off() && it.square == state.best_move);
        if let Some(index) = challenger {
            rest[..=index].rotate_right(1);
        }
        Ok(challenger.is_some())
    }

    /// Scans for wipe-outs after every move. The scans inside the tree give up on a side with many
    /// discs; these do not, so that no short wipe-out is ever missed at the root.
    pub fn scan_root_moves(&self, root: &mut Root, draft: Draft) {
        let Draft::Plies(depth) = draft else { return };
        let plies = SCANNED_PLIES[usize::from(depth).min(SCANNED_PLIES.len() - 1)];
        if plies <= root.scanned_plies {
            return;
        }
        root.scanned_plies = plies;
        for RootMove { reply, score, .. } in &mut root.moves {
            reply.scan_for_wipe_out(self.kernel, plies);
            *score = reply.score().map_or(*score, |reply| -reply);
        }
        root.moves.sort_by_key(|root_move| -root_move.score);
    }

    /// A move's score by aspiration windows: narrow ones around a guess, which widen until it fits.
    fn aspirate(
        &mut self,
        root_move: &mut RootMove,
        draft: Draft,
        guess: i32,
        range: Window,
    ) -> Result<i32, Aborted> {
        if draft < MIN_ASPIRING_DRAFT {
            return self.search_move(root_move, draft, range);
        }
        let mut reach = if draft.reaches_the_end() { step(draft) } else { MIDGAME_ASPIRATION };
        let guess = nearest_score(guess, draft).clamp(range.alpha, range.beta);
        let (mut alpha, mut beta) = (guess - reach, guess + reach);
        loop {
            let window = Window { alpha: alpha.max(range.alpha), beta: beta.min(range.beta) };
            let score = self.search_move(root_move, draft, window)?;
            if score <= window.alpha && score > range.alpha {
                alpha = score - reach;
                beta = if draft == Draft::Exact { score + step(draft) } else { beta };
            } else if score >= window.beta && score < range.beta {
                beta = score + reach;
                alpha = if draft == Draft::Exact { score - step(draft) } else { alpha };
            } else {
                return Ok(score);
            }
            if draft != Draft::Exact || root_move.reply.board().empties() < MIN_WALKING_EMPTIES {
                reach *= 2;
            }
        }
    }

    fn search_move(
        &mut self,
        root_move: &mut RootMove,
        draft: Draft,
        window: Window,
    ) -> Result<i32, Aborted> {
        Ok(-self.search_and_prove(&mut root_move.reply, draft, window.flipped())?)
    }
}
