//! Moves and games.

use std::ffi::{CString, c_char};
use std::ptr;
use std::sync::{LazyLock, Mutex, MutexGuard, PoisonError};

use outflank::notation::{Format, Record};
use outflank::{Game, Move, Side, batch, request};

use crate::outflank_status::{self, *};
use crate::{
    Failure, Growing, Out, Outcome, bad_argument, borrow, free, guard, guard_with_warning, is_null,
    write_struct,
};

/// A square from 0 to 63, OUTFLANK_PASS, or in a result OUTFLANK_NO_MOVE.
pub type outflank_move = i32;

/// The move of a side that cannot place a disc while the other can.
pub const OUTFLANK_PASS: i32 = 64;
/// Stands where there is no move, as when the game is over.
pub const OUTFLANK_NO_MOVE: i32 = -1;
/// No position has more legal moves than this.
pub const OUTFLANK_MAX_MOVES: usize = 64;
/// The side that is X in text.
pub const OUTFLANK_BLACK: i32 = 0;
/// The side that is O in text.
pub const OUTFLANK_WHITE: i32 = 1;

pub(crate) fn number_of(turn: Move) -> outflank_move {
    batch::number_of(turn).into()
}

fn move_of(number: outflank_move) -> Option<Move> {
    batch::move_of(number.into()).ok()
}

pub(crate) fn side_number(side: Side) -> i32 {
    if side == Side::Black { OUTFLANK_BLACK } else { OUTFLANK_WHITE }
}

/// Reads a move such as "f5", "F5" or "pass" into `*out`.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn outflank_move_parse(
    text: *const c_char,
    out: *mut outflank_move,
) -> outflank_status {
    guard(|| {
        // SAFETY: the contract.
        let (out, text) =
            unsafe { (Out::new(out, "out", OUTFLANK_NO_MOVE)?, crate::text(text, "text")?) };
        out.set(number_of(text.parse().map_err(unreadable)?));
        Ok(())
    })
}

/// A move's name, such as "f5" or "pass", or "" for any other number. The string is static.
#[unsafe(no_mangle)]
pub extern "C" fn outflank_move_name(number: outflank_move) -> *const c_char {
    static NAMES: LazyLock<Vec<CString>> = LazyLock::new(|| {
        (0..).map_while(move_of).flat_map(|turn| CString::new(turn.to_string())).collect()
    });
    let name = usize::try_from(number).ok().and_then(|index| NAMES.get(index));
    name.map_or(c"".as_ptr(), |name| name.as_ptr())
}

fn unreadable(cause: impl ToString) -> Failure {
    Failure(OUTFLANK_ERROR_PARSE, cause.to_string())
}

/// A start position and the moves played from it, with any names and comments that were read with
/// them. It needs no engine.
pub struct outflank_game(Mutex<Played>);

#[derive(Clone)]
pub(crate) struct Played {
    game: Game,
    /// The record as it was read.
    origin: Record,
}

impl Played {
    pub fn record(&self) -> Record {
        self.origin.with_game(&self.game)
    }
}

impl From<Record> for outflank_game {
    fn from(origin: Record) -> outflank_game {
        outflank_game(Mutex::new(Played { game: origin.game.clone(), origin }))
    }
}

/// The game behind a handle, for which the contract must hold.
pub(crate) unsafe fn lock<'a>(game: *const outflank_game) -> Outcome<MutexGuard<'a, Played>> {
    // SAFETY: the contract.
    let game = unsafe { borrow(game, "game") }?;
    Ok(game.0.lock().unwrap_or_else(PoisonError::into_inner))
}

/// Where a game stands. Set `size` before you ask for it.
#[repr(C)]
#[derive(Clone, Copy)]
pub struct outflank_state {
    /// sizeof(outflank_state).
    pub size: u32,
    /// The side to move: OUTFLANK_BLACK or OUTFLANK_WHITE.
    pub side: i32,
    /// The bitboard of Black's discs.
    pub black: u64,
    /// The bitboard of White's discs.
    pub white: u64,
    /// The bitboard of the squares on which the side to move may play. It is 0 if that side must
    /// pass, or the game is over.
    pub legal: u64,
    /// The number of Black's discs.
    pub black_discs: i32,
    /// The number of White's discs.
    pub white_discs: i32,
    /// The moves and passes that have been played.
    pub move_count: i32,
    /// The last of them, or OUTFLANK_NO_MOVE.
    pub last_move: outflank_move,
    /// 1 if neither side can move, and otherwise 0.
    pub is_over: i32,
    /// Black's margin if the game is over, and otherwise 0.
    pub result: i32,
}

// SAFETY: it begins with its size, and has only integers, which leave no gaps in this order.
unsafe impl Growing for outflank_state {}

/// Makes a game at the usual start. You own `*out`, and free it with outflank_game_free.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn outflank_game_new(out: *mut *mut outflank_game) -> outflank_status {
    // SAFETY: the contract.
    unsafe { outflank_game_parse(c"".as_ptr(), out) }
}

/// Reads one game or board in any notation: a transcript such as "f5d6", 64 squares and the side to
/// move, a diagram, GGF, PGN, SGF or JSON. A blank text is the usual start. If a part of the text
/// had to be left out, such as a variation with an illegal move, outflank_last_message says so.
/// You own `*out`, and free it with outflank_game_free.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn outflank_game_parse(
    text: *const c_char,
    out: *mut *mut outflank_game,
) -> outflank_status {
    guard_with_warning(|| {
        // SAFETY: the contract.
        let (out, text) =
            unsafe { (Out::new(out, "out", ptr::null_mut())?, crate::text(text, "text")?) };
        let (record, warnings) = request::read(text).map_err(unreadable)?;
        out.give(record.into());
        Ok(warnings.iter().map(ToString::to_string).reduce(|all, next| all + "\n" + &next))
    })
}

/// Makes an independent copy of a game. You own `*out`, and free it with outflank_game_free.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn outflank_game_copy(
    game: *const outflank_game,
    out: *mut *mut outflank_game,
) -> outflank_status {
    guard(|| {
        // SAFETY: the contract.
        let (out, played) = unsafe { (Out::new(out, "out", ptr::null_mut())?, lock(game)?) };
        out.give(outflank_game(Mutex::new(played.clone())));
        Ok(())
    })
}

/// Frees a game. NULL is allowed.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn outflank_game_free(game: *mut outflank_game) {
    // SAFETY: by the contract it came from `Out::give`.
    unsafe { free(game) }
}

/// Fills in your `*state`, whose `size` you have set.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn outflank_game_state(
    game: *const outflank_game,
    state: *mut outflank_state,
) -> outflank_status {
    guard(|| {
        // SAFETY: the contract.
        let game = &unsafe { lock(game) }?.game;
        let (position, result) = (game.position(), game.result());
        let bit = |turn| 1_u64.checked_shl(number_of(turn) as u32).unwrap_or(0);
        let own = outflank_state {
            size: 0,
            side: side_number(position.side_to_move()),
            black: position.discs(Side::Black),
            white: position.discs(Side::White),
            legal: position.legal_moves().map(bit).sum(),
            black_discs: position.disc_count(Side::Black) as i32,
            white_discs: position.disc_count(Side::White) as i32,
            move_count: game.moves().len() as i32,
            last_move: game.moves().last().copied().map_or(OUTFLANK_NO_MOVE, number_of),
            is_over: result.is_some().into(),
            result: result.unwrap_or(0),
        };
        // SAFETY: the contract.
        unsafe { write_struct(state, "state", own) }
    })
}

/// Writes the legal moves into your array `moves`, which has room for `capacity`, and their number
/// into `*count`. OUTFLANK_MAX_MOVES is always enough room, and too little is an error. A side that
/// must pass has the one move OUTFLANK_PASS, and a finished game has none.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn outflank_game_legal_moves(
    game: *const outflank_game,
    moves: *mut outflank_move,
    capacity: usize,
    count: *mut usize,
) -> outflank_status {
    guard(|| {
        // SAFETY: the contract.
        let (count, position) =
            unsafe { (Out::new(count, "count", 0)?, lock(game)?.game.position()) };
        if moves.is_null() {
            return Err(is_null("moves"));
        }
        let (mut legal, mut found) = ([0; OUTFLANK_MAX_MOVES], 0);
        for (slot, turn) in legal.iter_mut().zip(position.legal_moves()) {
            (*slot, found) = (number_of(turn), found + 1);
        }
        if found > capacity {
            return Err(bad_argument(format!(
                "capacity is {capacity}, but {found} moves are legal"
            )));
        }
        // SAFETY: by the contract `moves` has room for `capacity`, which is enough.
        unsafe { ptr::copy_nonoverlapping(legal.as_ptr(), moves, found) };
        count.set(found);
        Ok(())
    })
}

/// Plays a move for the side to move. If that side must pass, you may play OUTFLANK_PASS, or at once
/// the other side's move; the pass is then recorded before it.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn outflank_game_play(
    game: *mut outflank_game,
    number: outflank_move,
) -> outflank_status {
    guard(|| {
        // SAFETY: the contract.
        let game = &mut unsafe { lock(game) }?.game;
        let turn = move_of(number).ok_or_else(|| {
            bad_argument(format!("expected a square from 0 to 63 or OUTFLANK_PASS, found {number}"))
        })?;
        let illegal =
            |why| Failure(OUTFLANK_ERROR_ILLEGAL_MOVE, format!("illegal move {turn}: {why}"));
        game.play_after_forced_pass(turn).map_err(illegal)
    })
}

/// Takes back the last move or pass.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn outflank_game_undo(game: *mut outflank_game) -> outflank_status {
    guard(|| {
        // SAFETY: the contract.
        let undone = unsafe { lock(game) }?.game.undo();
        let message = "cannot undo: no move has been played";
        undone.map(drop).ok_or_else(|| Failure(OUTFLANK_ERROR_ILLEGAL_MOVE, message.into()))
    })
}

/// Writes a game in a notation: "transcript", "board", "diagram", "obf", "ggf", "pgn" or "sgf". If
/// that cannot hold something that was read with the game, outflank_last_message says so.
/// You own `*out`, and free it with outflank_string_free.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn outflank_game_write(
    game: *const outflank_game,
    notation: *const c_char,
    out: *mut *mut c_char,
) -> outflank_status {
    guard_with_warning(|| {
        // SAFETY: the contract.
        let (out, record, name) = unsafe {
            let out = Out::new(out, "out", ptr::null_mut())?;
            (out, lock(game)?.record(), crate::text(notation, "notation")?)
        };
        let format: Format =
            name.parse().map_err(|why| bad_argument(format!("notation: {why}")))?;
        out.give_text(format.write(&record))?;
        Ok(format.left_out(&record).warning(format))
    })
}
