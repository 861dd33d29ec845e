//! What is proven of a position's score, and the only ways to prove it.
//!
//! A [`Proof`] has private fields, belongs to one board, and grows only through the methods in this
//! file, each of which does the proving itself. The search can call a line exact only by asking a
//! proof for it, so neither an estimate nor a one-sided bound can pass for an exact score.
//!
//! | Way | What it proves |
//! |---|---|
//! | an exact search | the score, or a bound on it if the score lies outside the window |
//! | any search, or a scan, that ends on 64 discs | a wipe-out, since no estimate is that high |
//! | a full-width search of a few plies | that the game ends early with discs on both sides |
//! | the facts of a notebook | what such searches have proven before |
//!
//! Outside [`Kernel::enter`] the portable kernel is the faster one, so cold code like this uses it.

use super::draft::Draft;
use super::endgame::MAX_LEAF_EMPTIES;
use super::node::{FINAL_STEP, Window};
use super::notebook::{Contradiction, Notebook};
use super::wipe_out::{self, Reach};
use super::worker::{Aborted, Worker};
use super::{Certainty, Line, SearchKernel};
use crate::board::kernel::{Kernel, Portable};
use crate::board::{Board, Move, Position, Side, Square, count, squares};
use crate::eval::{DISC, MAX_SCORE, Score};

/// The proof of an early end is given up after this many positions. Games end early where there are
/// few moves, so the proofs that exist are small.
const MAX_EARLY_END_POSITIONS: u32 = 10_000;

/// The proven range of a board's score under perfect play, for the side to move.
#[derive(Clone, Debug)]
pub(super) struct Proof {
    board: Board,
    lower: i32,
    upper: i32,
    /// Perfect play to the end of the game. It is looked for only once the bounds have met.
    perfect_play: Option<Vec<Move>>,
}

impl Proof {
    /// A proof that knows nothing of the board's score yet.
    pub fn empty(board: Board) -> Proof {
        Proof { board, lower: -MAX_SCORE, upper: MAX_SCORE, perfect_play: None }
    }

    pub fn board(&self) -> Board {
        self.board
    }

    /// The lowest and the highest score that are still possible.
    pub fn bounds(&self) -> (i32, i32) {
        (self.lower, self.upper)
    }

    /// The exact score, once the bounds have met.
    pub fn score(&self) -> Option<i32> {
        (self.lower == self.upper).then_some(self.lower)
    }

    /// The exact line that reaches the board by `lead_in` and goes on with perfect play.
    pub fn exact_line(&self, lead_in: &[Move]) -> Option<Line> {
        let (score, rest) = (Score::from_hundredths(self.score()?), self.perfect_play.as_ref()?);
        Some(Line::through(lead_in, score, Certainty::Exact, rest))
    }

    /// Like [`Proof::exact_line`], but scored with the least that the proven winner wins by.
    pub fn win_loss_draw_line(&self, lead_in: &[Move]) -> Option<Line> {
        let nearest_to_a_draw = 0.clamp(self.lower, self.upper);
        let is_decided = nearest_to_a_draw != 0 || self.lower == self.upper;
        let score = Score::from_hundredths(nearest_to_a_draw);
        is_decided.then(|| Line::through(lead_in, score, Certainty::WinLossDraw, &[]))
    }

    /// Like [`Proof::exact_line`], but scored with the bound that puts the board outside `window`.
    pub fn bound_line(&self, lead_in: &[Move], window: Window) -> Option<Line> {
        let (score, certainty) = if self.lower >= window.beta {
            (self.lower, Certainty::LowerBound)
        } else {
            (Some(self.upper).filter(|&upper| upper <= window.alpha)?, Certainty::UpperBound)
        };
        Some(Line::through(lead_in, Score::from_hundredths(score), certainty, &[]))
    }

    /// Tells a notebook what is proven here, and takes over what more it knows.
    pub fn exchange_with(&mut self, notebook: &Notebook) -> Result<(), Contradiction> {
        notebook.write_range(self.board, self.lower, self.upper)?;
        let fact = notebook.fact(self.board);
        (self.lower, self.upper) = (self.lower.max(fact.lower), self.upper.min(fact.upper));
        Ok(())
    }

    /// Looks for a forced wipe-out of either side within `plies`.
    pub fn scan_for_wipe_out(&mut self, kernel: impl Kernel, plies: i32) {
        if let Some(score) = wipe_out::scan(kernel, self.board, Reach::complete(plies)) {
            (self.lower, self.upper) = (score, score);
        }
    }

    /// Tries to prove that the mover can end the game within `plies`, on `score` or more.
    pub fn secures(&mut self, score: i32, plies: i32) -> bool {
        if self.lower < score && score % FINAL_STEP == 0 {
            let position = Position::from_board(self.board, Side::Black);
            if can_end(position, Side::Black, score, plies) {
                self.lower = score;
            }
        }
        self.lower >= score
    }

    /// Tries to prove that the game ends on exactly `score` within `plies`. A search returns such a
    /// final margin just as it does an estimate, so each side must be proven to reach it.
    pub fn try_early_end(&mut self, score: i32, plies: i32) {
        if self.score().is_none()
            && let Some(line) = line_to_an_early_end(self.board, score, plies)
        {
            (self.lower, self.upper, self.perfect_play) = (score, score, Some(line));
        }
    }
}

impl<K: SearchKernel> Worker<'_, K> {
    /// Searches a proof's board, and adds to the proof whatever the result proves. The score that
    /// it returns never contradicts the proof.
    pub fn search_and_prove(
        &mut self,
        proof: &mut Proof,
        draft: Draft,
        window: Window,
    ) -> Result<i32, Aborted> {
        let score = self.search(proof.board, draft, window)?;
        let is_proven = |wipe_out| draft == Draft::Exact || score == wipe_out;
        let lower = if score > window.alpha && is_proven(MAX_SCORE) { score } else { -MAX_SCORE };
        let upper = if score < window.beta && is_proven(-MAX_SCORE) { score } else { MAX_SCORE };
        if let Some(notebook) = self.shared.notebook.filter(|_| draft.reaches_the_end()) {
            notebook.write_range(proof.board, lower, upper).map_err(|found| self.give_up(found))?;
        }
        (proof.lower, proof.upper) = (proof.lower.max(lower), proof.upper.min(upper));
        Ok(score.clamp(proof.lower, proof.upper))
    }

    /// Adds perfect play to a proof whose bounds have met. Every move is proven, so the line is
    /// right whatever the table has lost.
    pub fn find_perfect_play(&mut self, proof: &mut Proof) -> Result<(), Aborted> {
        let (Some(mut score), None) = (proof.score(), &proof.perfect_play) else { return Ok(()) };
        let (mut board, mut line) = (proof.board, Vec::new());
        loop {
            if Portable.moves(board) != 0 {
                let square = self.move_that_reaches(board, score)?;
                line.push(Move::Place(square));
                board = Portable.play(board, square);
            } else if Portable.moves(board.passed()) != 0 {
                line.push(Move::Pass);
                board = board.passed();
            } else {
                proof.perfect_play = Some(line);
                return Ok(());
            }
            score = -score;
        }
    }

    fn move_that_reaches(&mut self, board: Board, score: i32) -> Result<Square, Aborted> {
        let fact = self.shared.notebook.map(|notebook| notebook.fact(board));
        if let Some(square) = fact.filter(|fact| fact.lower >= score).and_then(|it| it.best_move) {
            return Ok(square);
        }
        let guessed = || self.shared.notebook?.guess(board)?.1.best_move;
        let remembered = self.remembered_move(board).or_else(guessed);
        let mut candidates: Vec<Square> = squares(Portable.moves(board)).collect();
        candidates.sort_by_cached_key(|&square| {
            (Some(square) != remembered, count(Portable.moves(Portable.play(board, square))))
        });
        if score == -MAX_SCORE {
            return Ok(candidates[0]);
        }
        if score == MAX_SCORE
            && let Some(square) = self.wipe_out_move(board, &candidates)?
        {
            return Ok(square);
        }
        let window = Window::reaching(score, Draft::Exact).flipped();
        let (&last, others) = candidates.split_last().expect("the mover has a move");
        for &square in others {
            if -self.search(Portable.play(board, square), Draft::Exact, window)? >= score {
                return Ok(square);
            }
        }
        // Some move reaches an exact score, so the last one needs no search.
        Ok(last)
    }

    /// Finds the move of a proven wipe-out again. The board may be too empty to solve, so this
    /// tries the scans, shortest first, then the table, and then deepens as the search did.
    fn wipe_out_move(&mut self, board: Board, moves: &[Square]) -> Result<Option<Square>, Aborted> {
        let mut scans = (1..=wipe_out::MAX_PLIES).step_by(2).map(Reach::complete);
        let known = scans
            .find_map(|reach| wipe_out::winning_attack(self.kernel, board, reach))
            .or_else(|| self.shared.table.get(board)?.wipe_out_move());
        if known.is_some() {
            return Ok(known);
        }
        for depth in 2..board.empties() - MAX_LEAF_EMPTIES {
            for &square in moves {
                let child = Portable.play(board, square);
                if self.search(child, Draft::Plies(depth as u8), Window::FULL)? == -MAX_SCORE {
                    return Ok(Some(square));
                }
            }
        }
        Ok(None)
    }
}

/// Perfect play to the end of the game, if both sides can hold the mover's result to `score` and
/// end the game within `plies`.
fn line_to_an_early_end(board: Board, score: i32, mut plies: i32) -> Option<Vec<Move>> {
    if score % FINAL_STEP != 0 {
        return None;
    }
    let (mut position, mut score) = (Position::from_board(board, Side::Black), score);
    let side = position.side_to_move();
    if !can_end(position, side, score, plies) || !can_end(position, side.opponent(), -score, plies)
    {
        return None;
    }
    // Each side plays a move that keeps its own claim. The other's claim holds after any move.
    let mut line = Vec::new();
    while !position.is_over() {
        let mover = position.side_to_move();
        let (turn, next) = position
            .successors()
            .find(|&(turn, next)| can_end(next, mover, score, plies - cost(turn)))?;
        line.push(turn);
        (position, score, plies) = (next, -score, plies - cost(turn));
    }
    Some(line)
}

fn can_end(position: Position, side: Side, score: i32, plies: i32) -> bool {
    Claim { side, score, positions_left: MAX_EARLY_END_POSITIONS }.holds(position, plies)
}

/// The claim that `side` can end the game on `score` or more. An unfinished game refutes a line.
struct Claim {
    side: Side,
    score: i32,
    positions_left: u32,
}

impl Claim {
    fn holds(&mut self, position: Position, plies: i32) -> bool {
        if let Some(margin) = position.final_margin(self.side) {
            return margin * DISC >= self.score;
        }
        if plies <= 0 || self.positions_left == 0 {
            return false;
        }
        self.positions_left -= 1;
        let has_the_choice = position.side_to_move() == self.side;
        let mut outcomes =
            position.successors().map(|(turn, next)| self.holds(next, plies - cost(turn)));
        if has_the_choice { outcomes.any(|holds| holds) } else { outcomes.all(|holds| holds) }
    }
}

/// The plies that a move uses up. A pass uses none.
fn cost(turn: Move) -> i32 {
    (turn != Move::Pass).into()
}
