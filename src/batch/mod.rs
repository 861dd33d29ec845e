//! The rules for many boards at once, as programs that learn to play need them.
//!
//! A board here has no colours. It is two [bitboards](Position::discs): the discs of the side to
//! move, and those of its opponent. A move is a number: a square's index, or [`PASS`]. Each
//! function fills a slice of the caller's, and panics if that is not as long as `boards`.
//!
//! ```
//! use outflank::{Game, Position, batch};
//!
//! let boards = [batch::discs_of(&Position::START); 2];
//! let mut next = [[0; 2]; 2];
//! batch::play(&boards, &[37, 19], &mut next)?;
//! assert_eq!(next[0], batch::discs_of(&"f5".parse::<Game>()?.position()));
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```

mod environment;
#[cfg(test)]
mod tests;

use std::sync::LazyLock;

use crate::board::kernel::{Cpu, Kernel, with_kernel};
use crate::board::{Board, Move, Position, Side, Square, Symmetry};
use crate::eval::{DISC, Evaluator, MIN_LEARNED_EMPTIES};
use crate::game::{Game, IllegalMove};
use crate::search::static_score;
pub use environment::{Ending, Environment, Rules};

/// The number of a pass, after those of the 64 squares.
pub const PASS: u8 = 64;
/// Stands in place of a move where the game is over.
pub const GAME_OVER: i8 = -1;
/// How many moves have a number.
pub const ACTIONS: usize = PASS as usize + 1;
/// The board's symmetries: four quarter turns clockwise, from none up, and then the same after a
/// mirror image along the a1-h8 diagonal.
pub const SYMMETRIES: usize = 8;

/// The discs of the side to move, and those of its opponent.
pub type Discs = [u64; 2];

/// Detecting the kernel takes longer than a small batch.
static CPU: LazyLock<Cpu> = LazyLock::new(Cpu::detect);

/// The first position of a batch that was refused, counted from 0, and why.
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
#[error("position {index}: {cause}")]
#[non_exhaustive]
pub struct BatchError {
    /// Its place in the batch.
    pub index: usize,
    /// What is wrong with it.
    pub cause: Fault,
}

/// What is wrong with a board or with the number of a move.
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum Fault {
    /// The two bitboards overlap.
    #[error("the two sides share a square")]
    Overlap,
    /// This number stands for no move.
    #[error("expected a square from 0 to 63, or 64 for a pass, not {0}")]
    NoMove(i64),
    /// The move cannot be played.
    #[error("illegal move {0} ({number}): {1}", number = number_of(*.0))]
    Illegal(Move, IllegalMove),
}

/// The number of a move.
pub fn number_of(turn: Move) -> u8 {
    if let Move::Place(square) = turn { square.index() as u8 } else { PASS }
}

/// The move with this number.
#[inline]
pub fn move_of(number: i64) -> Result<Move, Fault> {
    let square = usize::try_from(number).ok().and_then(Square::from_index);
    let pass = (number == i64::from(PASS)).then_some(Move::Pass);
    square.map(Move::Place).or(pass).ok_or(Fault::NoMove(number))
}

/// A position as a board of a batch.
pub fn discs_of(position: &Position) -> Discs {
    discs(position.board())
}

fn discs(board: Board) -> Discs {
    [board.mover, board.opponent]
}

/// Fills `results` with what `work` makes of each board and its index.
#[inline(always)]
fn for_each<K: Kernel, T>(
    kernel: K,
    boards: &[Discs],
    results: &mut [T],
    mut work: impl FnMut(Board, usize) -> Result<T, Fault>,
) -> Result<(), BatchError> {
    assert_eq!(boards.len(), results.len(), "there must be one result for each board");
    kernel.enter(
        #[inline(always)]
        || {
            for (index, (&[mover, opponent], result)) in boards.iter().zip(results).enumerate() {
                let made = match mover & opponent {
                    0 => work(Board { mover, opponent }, index),
                    _ => Err(Fault::Overlap),
                };
                *result = made.map_err(|cause| BatchError { index, cause })?;
            }
            Ok(())
        },
    )
}

/// [`for_each`] on this CPU's kernel, with the work compiled for that kernel.
macro_rules! each_board {
    ($boards:expr, $results:expr, |$kernel:ident, $board:ident, $index:pat_param| $work:expr) => {
        with_kernel!(*CPU, |$kernel| {
            for_each(
                $kernel,
                $boards,
                $results,
                #[inline(always)]
                |$board, $index| $work,
            )
        })
    };
}

/// The board after each move, as the other side sees it. That side may have to pass. The move of a
/// finished game is [`GAME_OVER`], which leaves its board as it is.
pub fn play(boards: &[Discs], moves: &[i64], next: &mut [Discs]) -> Result<(), BatchError> {
    assert_eq!(boards.len(), moves.len(), "there must be one move for each board");
    each_board!(boards, next, |kernel, board, index| {
        if let Ok(Move::Place(square)) = move_of(moves[index])
            && board.empty_squares() & square.bit() != 0
            && let flips @ 1.. = kernel.flips(board, square)
        {
            Ok(discs(board.played(square, flips)))
        } else {
            play_any(board, moves[index]).map(discs)
        }
    })
}

/// The plain way to play a number, for passes and for faults.
#[cold]
fn play_any(board: Board, number: i64) -> Result<Board, Fault> {
    if number == i64::from(GAME_OVER) && board.is_over() {
        return Ok(board);
    }
    played(Position::from_board(board, Side::Black), number).map(|next| next.board())
}

fn played(position: Position, number: i64) -> Result<Position, Fault> {
    let turn = move_of(number)?;
    position.play(turn).ok_or_else(|| Fault::Illegal(turn, IllegalMove::of(&position, turn)))
}

/// Which numbers are legal moves on each board. None is if the game is over.
pub fn legal_moves(boards: &[Discs], legal: &mut [[bool; ACTIONS]]) -> Result<(), BatchError> {
    each_board!(boards, legal, |kernel, board, _| {
        let (moves, mut mask) = (kernel.moves(board), [false; ACTIONS]);
        for (square, is_legal) in mask[..PASS.into()].iter_mut().enumerate() {
            *is_legal = moves & 1 << square != 0;
        }
        mask[usize::from(PASS)] = moves == 0 && kernel.moves(board.passed()) != 0;
        Ok(mask)
    })
}

/// The mover's margin where the game is over, and NaN elsewhere.
pub fn final_scores(boards: &[Discs], scores: &mut [f32]) -> Result<(), BatchError> {
    each_board!(boards, scores, |kernel, board, _| {
        let is_over = kernel.moves(board) == 0 && kernel.moves(board.passed()) == 0;
        Ok(if is_over { board.final_margin() as f32 } else { f32::NAN })
    })
}

/// Each board's score in discs for the mover, as a search sees it at its horizon. A network knows
/// nothing of the last four empties, so those boards and finished games get their exact scores.
pub fn evaluate(
    evaluator: &Evaluator,
    boards: &[Discs],
    scores: &mut [f32],
) -> Result<(), BatchError> {
    let weights = evaluator.weights();
    each_board!(boards, scores, |kernel, board, _| {
        Ok(if board.empties() < MIN_LEARNED_EMPTIES {
            exact_score(board) as f32
        } else {
            static_score(kernel, weights, board) as f32 / DISC as f32
        })
    })
}

/// Plain minimax, which for so few empties takes about as long as the network.
fn exact_score(board: Board) -> i32 {
    let scores = board.successors().map(|(_, next)| -exact_score(next));
    scores.max().unwrap_or_else(|| board.final_margin())
}

/// The image of each board under the symmetry with this number, which is below [`SYMMETRIES`].
pub fn images(boards: &[Discs], symmetry: usize, images: &mut [Discs]) -> Result<(), BatchError> {
    let symmetry = symmetry_with(symmetry);
    each_board!(boards, images, |_kernel, board, _| Ok(discs(symmetry.board(board))))
}

/// Where the symmetry with this number takes a move.
pub fn image_of_move(turn: Move, symmetry: usize) -> Move {
    if let Move::Place(square) = turn {
        symmetry_with(symmetry).square(square).into()
    } else {
        turn
    }
}

fn symmetry_with(number: usize) -> Symmetry {
    Symmetry::all().nth(number).expect("there are eight symmetries")
}

/// The least of each board's images, which is the same for all eight, and the number of the first
/// symmetry that gives it.
pub fn canonical(
    boards: &[Discs],
    least: &mut [Discs],
    symmetries: &mut [u8],
) -> Result<(), BatchError> {
    assert_eq!(boards.len(), symmetries.len(), "there must be one symmetry for each board");
    each_board!(boards, least, |_kernel, board, index| {
        let images = Symmetry::all().map(|symmetry| symmetry.board(board));
        let (image, symmetry) = images.zip(0..).fold((board, 0), Ord::min);
        symmetries[index] = symmetry;
        Ok(discs(image))
    })
}

/// Plays moves that are given as numbers. Forced passes may be left out, and [`GAME_OVER`] may pad
/// a finished game. At a fault, whose index is that of the number, the moves before it stay played.
pub fn play_numbers(game: &mut Game, numbers: &[i64]) -> Result<(), BatchError> {
    for (index, &number) in numbers.iter().enumerate() {
        if number != i64::from(GAME_OVER) || !game.position().is_over() {
            let play =
                |turn| game.play_after_forced_pass(turn).map_err(|it| Fault::Illegal(turn, it));
            move_of(number).and_then(play).map_err(|cause| BatchError { index, cause })?;
        }
    }
    Ok(())
}
