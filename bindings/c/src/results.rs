//! What an engine answers, as structs that C can read.
//!
//! Each is the first field of a Rust struct that owns what it points to. Lists of structs are lists of
//! pointers, so that those structs can grow too.

use std::ffi::{CString, c_char};
use std::ptr;

use outflank::request::Searched;
use outflank::review::{Grade, Review, ReviewedMove};
use outflank::{Certainty, Line, Side};
use serde::Serialize;

use crate::free;
use crate::game::{OUTFLANK_NO_MOVE, number_of, outflank_move, side_number};

/// How far a score can be trusted.
#[repr(i32)]
#[derive(Clone, Copy)]
pub enum outflank_certainty {
    /// An estimate from a search that stopped short of the end of the game.
    OUTFLANK_ESTIMATE = 0,
    /// An estimate from the opening book.
    OUTFLANK_BOOK = 1,
    /// An estimate from a search to the end that skipped unlikely lines.
    OUTFLANK_SELECTIVE = 2,
    /// The sign is proven: the mover wins or loses by at least this much, or draws.
    OUTFLANK_WIN_LOSS_DRAW = 3,
    /// It is proven that the score is this or higher.
    OUTFLANK_LOWER_BOUND = 4,
    /// It is proven that the score is this or lower.
    OUTFLANK_UPPER_BOUND = 5,
    /// The proven result of perfect play.
    OUTFLANK_EXACT = 6,
}

impl From<Certainty> for outflank_certainty {
    fn from(certainty: Certainty) -> outflank_certainty {
        match certainty {
            Certainty::Book(_) => Self::OUTFLANK_BOOK,
            Certainty::Selective(_) => Self::OUTFLANK_SELECTIVE,
            Certainty::WinLossDraw => Self::OUTFLANK_WIN_LOSS_DRAW,
            Certainty::LowerBound => Self::OUTFLANK_LOWER_BOUND,
            Certainty::UpperBound => Self::OUTFLANK_UPPER_BOUND,
            Certainty::Exact => Self::OUTFLANK_EXACT,
            _ => Self::OUTFLANK_ESTIMATE,
        }
    }
}

/// A review's verdict on a move. docs/analysis.md defines each.
#[repr(i32)]
#[derive(Clone, Copy)]
pub enum outflank_grade {
    /// It loses nothing.
    OUTFLANK_BEST = 0,
    /// It loses no more than the error of an estimate.
    OUTFLANK_GOOD = 1,
    /// It loses more than that, but is no mistake.
    OUTFLANK_INACCURACY = 2,
    /// It changes who is ahead, or loses much.
    OUTFLANK_MISTAKE = 3,
    /// It hands the lead to the opponent, or loses very much.
    OUTFLANK_BLUNDER = 4,
}

impl From<Grade> for outflank_grade {
    fn from(grade: Grade) -> outflank_grade {
        match grade {
            Grade::Best => Self::OUTFLANK_BEST,
            Grade::Good => Self::OUTFLANK_GOOD,
            Grade::Inaccuracy => Self::OUTFLANK_INACCURACY,
            Grade::Mistake => Self::OUTFLANK_MISTAKE,
            Grade::Blunder => Self::OUTFLANK_BLUNDER,
        }
    }
}

/// A move with its score, and the play that is expected to follow.
#[repr(C)]
pub struct outflank_line {
    /// The move itself.
    pub r#move: outflank_move,
    /// How far the score can be trusted.
    pub certainty: outflank_certainty,
    /// The score for the side that makes the move.
    pub score: f64,
    /// The expected moves and passes, beginning with `move`.
    pub pv: *const outflank_move,
    /// Their number.
    pub pv_length: usize,
}

/// The result of a search. All that it points to lasts as long as it does.
#[repr(C)]
pub struct outflank_analysis {
    /// The best move, or that which a level has chosen. It is OUTFLANK_NO_MOVE once the game is over.
    pub r#move: outflank_move,
    /// How far the score can be trusted. A solve that a limit or a stop has ended is no proof.
    pub certainty: outflank_certainty,
    /// The score for the side to move.
    pub score: f64,
    /// The lowest score that is still possible, as far as is proven.
    pub lower: f64,
    /// The highest such score.
    pub upper: f64,
    /// Positions searched or evaluated.
    pub nodes: u64,
    /// The time that the search took.
    pub seconds: f64,
    /// Plies searched, not counting passes.
    pub depth: i32,
    /// 1 if the stop was raised or the callback asked to stop, and otherwise 0.
    pub is_stopped: i32,
    /// The best moves, best first: one, or as many as `multipv` asked for.
    pub lines: *const *const outflank_line,
    /// Their number, which is 0 once the game is over.
    pub line_count: usize,
    /// The same result as the object that `outflank analyze --format jsonl` prints.
    pub json: *const c_char,
}

/// A move of a game beside the best one.
#[repr(C)]
pub struct outflank_reviewed_move {
    /// OUTFLANK_BLACK or OUTFLANK_WHITE.
    pub side: i32,
    /// The verdict.
    pub grade: outflank_grade,
    /// The discs that the move has cost.
    pub loss: f64,
    /// The move that was played, with its score.
    pub played: *const outflank_line,
    /// The best move, with its score.
    pub best: *const outflank_line,
}

/// The review of a game. All that it points to lasts as long as it does.
#[repr(C)]
pub struct outflank_game_review {
    /// The discs that Black's moves have cost.
    pub black_loss: f64,
    /// The discs that White's moves have cost.
    pub white_loss: f64,
    /// Positions searched or evaluated.
    pub nodes: u64,
    /// 1 if a stop has left only the last moves of the game reviewed, and otherwise 0.
    pub is_stopped: i32,
    /// The index in `moves` of the mistake that decided the game, or -1.
    pub turning_point: i32,
    /// The moves and passes, in the order in which they were played.
    pub moves: *const *const outflank_reviewed_move,
    /// Their number.
    pub move_count: usize,
    /// The same result as the object that `outflank review --format jsonl` prints.
    pub json: *const c_char,
}

pub(crate) fn json(result: &impl Serialize) -> String {
    serde_json::to_string(result).expect("our objects have only strings for keys")
}

fn json_for_c(result: &impl Serialize) -> CString {
    CString::new(json(result)).expect("JSON escapes a zero byte")
}

/// Structs with a list of pointers to them. A vector's elements stay in place when it is moved.
struct Listed<T> {
    _items: Vec<T>,
    pointers: Vec<*const T>,
}

impl<T> FromIterator<T> for Listed<T> {
    fn from_iter<I: IntoIterator<Item = T>>(items: I) -> Listed<T> {
        let items = Vec::from_iter(items);
        Listed { pointers: items.iter().map(ptr::from_ref).collect(), _items: items }
    }
}

/// Lines, with the moves that they point to.
struct Lines {
    listed: Listed<outflank_line>,
    _moves: Vec<Vec<outflank_move>>,
}

impl Lines {
    fn new<'a>(lines: impl Iterator<Item = &'a Line> + Clone) -> Lines {
        let numbers = |line: &Line| line.moves.iter().copied().map(number_of).collect();
        let moves: Vec<Vec<_>> = lines.clone().map(numbers).collect();
        let for_c = |(line, pv): (&Line, &Vec<_>)| outflank_line {
            r#move: number_of(line.first_move),
            certainty: line.certainty.into(),
            score: line.score.discs(),
            pv: pv.as_ptr(),
            pv_length: pv.len(),
        };
        Lines { listed: lines.zip(&moves).map(for_c).collect(), _moves: moves }
    }
}

/// cbindgen:ignore
#[repr(C)]
pub(crate) struct OwnedAnalysis {
    pub view: outflank_analysis,
    _owned: (Lines, CString),
}

impl OwnedAnalysis {
    pub fn new(searched: &Searched, is_stopped: bool) -> OwnedAnalysis {
        let analysis = &searched.analysis;
        let owned = (Lines::new(analysis.lines.iter()), json_for_c(searched));
        let view = outflank_analysis {
            r#move: analysis.best_move().map_or(OUTFLANK_NO_MOVE, number_of),
            certainty: analysis.certainty.into(),
            score: analysis.score.discs(),
            lower: analysis.bounds.0.discs(),
            upper: analysis.bounds.1.discs(),
            nodes: analysis.nodes,
            seconds: analysis.elapsed.as_secs_f64(),
            depth: analysis.depth.into(),
            is_stopped: is_stopped.into(),
            lines: owned.0.listed.pointers.as_ptr(),
            line_count: analysis.lines.len(),
            json: owned.1.as_ptr(),
        };
        OwnedAnalysis { view, _owned: owned }
    }
}

/// cbindgen:ignore
#[repr(C)]
pub(crate) struct OwnedReview {
    view: outflank_game_review,
    _owned: (Lines, Listed<outflank_reviewed_move>, CString),
}

impl OwnedReview {
    pub fn new(review: &Review) -> OwnedReview {
        let lines = Lines::new(review.moves.iter().flat_map(|turn| [&turn.played, &turn.best]));
        let for_c = |(turn, &[played, best]): (&ReviewedMove, &[_; 2])| outflank_reviewed_move {
            side: side_number(turn.side()),
            grade: turn.grade().into(),
            loss: turn.loss().discs(),
            played,
            best,
        };
        let moves = review.moves.iter().zip(lines.listed.pointers.as_chunks().0).map(for_c);
        let moves: Listed<_> = moves.collect();
        let owned = (lines, moves, json_for_c(review));
        let index = |mistake| review.moves.iter().position(|turn| ptr::eq(turn, mistake));
        let turning_point = review.turning_point().and_then(|point| index(point.mistake));
        let view = outflank_game_review {
            black_loss: review.loss(Side::Black).discs(),
            white_loss: review.loss(Side::White).discs(),
            nodes: review.nodes,
            is_stopped: (!review.is_complete).into(),
            turning_point: turning_point.map_or(-1, |index| index as i32),
            moves: owned.1.pointers.as_ptr(),
            move_count: review.moves.len(),
            json: owned.2.as_ptr(),
        };
        OwnedReview { view, _owned: owned }
    }
}

/// Frees an analysis, with all that it points to. NULL is allowed.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn outflank_analysis_free(analysis: *mut outflank_analysis) {
    // SAFETY: by the contract it is the first field of a boxed `OwnedAnalysis`.
    unsafe { free(analysis.cast::<OwnedAnalysis>()) }
}

/// Frees a review, with all that it points to. NULL is allowed.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn outflank_review_free(review: *mut outflank_game_review) {
    // SAFETY: by the contract it is the first field of a boxed `OwnedReview`.
    unsafe { free(review.cast::<OwnedReview>()) }
}
