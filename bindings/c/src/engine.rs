//! Engines, their tasks, and stopping them.

use std::ffi::{c_char, c_void};
use std::ptr;
use std::sync::{Arc, Mutex, TryLockError};

use outflank::request::{self, Answer, Progress, Request, Task};
use outflank::{Engine, Move, Square, Stop};

use crate::game::{self, outflank_game};
use crate::outflank_status::{self, *};
use crate::results::{OwnedAnalysis, OwnedReview, json, outflank_analysis, outflank_game_review};
use crate::{Failure, Growing, Out, Outcome, bad_argument, borrow, free, guard, read_struct, text};

/// A `multipv` that gives every legal move a score.
pub const OUTFLANK_ALL_MOVES: i32 = 64;
/// A flag for outflank_solve: prove only who wins, which is faster than by how much.
pub const OUTFLANK_WLD: u32 = 1;
/// A flag for any task: do not use the opening book.
pub const OUTFLANK_NO_BOOK: u32 = 2;

/// An engine, with its table and its threads. All engines share one copy of the weights.
// A task holds a reference of its own, because a garbage collector may free the handle meanwhile.
pub struct outflank_engine(Arc<Mutex<Engine>>);

/// A flag that ends the tasks that were given it. Once raised it stays so, and so it is never missed,
/// even by a task that has not yet begun. Make a new one for the next task.
pub struct outflank_stop(Stop);

/// How an engine is built.
#[repr(C)]
#[derive(Clone, Copy)]
pub struct outflank_options {
    /// sizeof(outflank_options).
    pub size: u32,
    /// Threads in one search, up to 256. The default is 1, with which results repeat exactly.
    pub threads: i32,
    /// Megabytes for the transposition table, up to 65536. The default is 64.
    pub hash_mb: i32,
}

// SAFETY: it begins with its size, and has only integers of one width.
unsafe impl Growing for outflank_options {}

/// How far a task has come. It and all that it points to last only until the callback returns.
#[repr(C)]
pub struct outflank_progress {
    /// The result so far of a search, or NULL in a review.
    pub analysis: *const outflank_analysis,
    /// In a review, the moves and passes that are judged.
    pub done: i32,
    /// In a review, those that the game has.
    pub total: i32,
}

/// Hears of a task's progress, on the thread that asked for the task, which waits for it. It returns
/// 0 to go on, and anything else to stop the task. It must not throw or jump out.
pub type outflank_callback =
    Option<unsafe extern "C" fn(progress: *const outflank_progress, user_data: *mut c_void) -> i32>;

/// What is asked of a task. The first limit that is reached ends a search. A field that the task has
/// no use for must be 0.
#[repr(C)]
#[derive(Clone, Copy)]
pub struct outflank_request {
    /// sizeof(outflank_request).
    pub size: u32,
    /// OUTFLANK_WLD and OUTFLANK_NO_BOOK, joined by |.
    pub flags: u32,
    /// A limit in plies, up to 60. It is not for outflank_solve.
    pub depth: i32,
    /// For outflank_analyze and outflank_solve: how many of the best moves get a score and a line.
    pub multipv: i32,
    /// A limit in seconds.
    pub time: f64,
    /// A limit in positions searched.
    pub nodes: u64,
    /// For outflank_choose and outflank_analyze: an opponent's strength, from 1 for a beginner to 10,
    /// with up to two decimals. It is no depth. The default is the full engine.
    pub level: f64,
    /// Fixes the random choices of a level and of the book. By default they vary from call to call.
    pub seed: u64,
    /// For outflank_choose: the seconds that the mover has left. Since 0 is no clock, give a clock
    /// that has run out as a tiny time.
    pub clock: f64,
    /// The seconds that are added to that clock after each move.
    pub increment: f64,
    /// For outflank_analyze and outflank_solve: a bitboard of the only moves to search.
    pub moves: u64,
    /// For outflank_solve: the score is proven if it lies between this and `window_high`, and
    /// otherwise only a bound is. There is no window if both are 0.
    pub window_low: i32,
    /// The upper end of that window.
    pub window_high: i32,
    /// For outflank_analyze and outflank_solve: search to the end at this confidence, from 50 to 99
    /// percent, and prove nothing.
    pub selectivity: i32,
    /// For outflank_review: moves are solved from this many empty squares on. The default is 20.
    pub solve_from: i32,
    /// A stop that another thread may raise, or NULL.
    pub stop: *const outflank_stop,
    /// A function that hears of the progress, or NULL.
    pub on_progress: outflank_callback,
    /// Passed on to that function.
    pub user_data: *mut c_void,
    /// Must be NULL. It keeps the struct free of padding on 32-bit systems.
    pub reserved: *const c_void,
}

// SAFETY: it begins with its size, and has only numbers and nullable pointers, which leave no gaps in
// this order.
unsafe impl Growing for outflank_request {}

/// A field, unless it is zero and so left out.
fn given<T: Default + PartialEq + Into<U>, U>(field: T) -> Option<U> {
    (field != T::default()).then(|| field.into())
}

impl outflank_request {
    fn options(&self) -> Outcome<Request> {
        if self.flags & !(OUTFLANK_WLD | OUTFLANK_NO_BOOK) != 0 || !self.reserved.is_null() {
            return Err(bad_argument("request sets a flag or a field of a later release"));
        }
        let squares = |bitboard: u64| {
            let is_set = move |square: &Square| bitboard >> square.index() & 1 == 1;
            Square::all().filter(is_set).map(Move::Place).collect()
        };
        let mut request = Request::default();
        request.wld = self.flags & OUTFLANK_WLD != 0;
        request.book = Some(self.flags & OUTFLANK_NO_BOOK == 0);
        request.depth = given(self.depth);
        request.multipv = given(self.multipv);
        request.time = given(self.time);
        request.nodes = given(self.nodes);
        request.level = given(self.level);
        request.seed = given(self.seed);
        request.clock = given(self.clock);
        request.increment = given(self.increment);
        request.moves = given(self.moves).map(squares);
        request.window = given((self.window_low, self.window_high));
        request.selectivity = given(self.selectivity);
        request.solve_from = given(self.solve_from);
        Ok(request)
    }
}

/// Makes an engine. `options` may be NULL. The first engine also unpacks the weights, which stay in
/// memory. You own `*out`, and free it with outflank_engine_free.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn outflank_engine_new(
    options: *const outflank_options,
    out: *mut *mut outflank_engine,
) -> outflank_status {
    guard(|| {
        // SAFETY: the contract.
        let (out, own) =
            unsafe { (Out::new(out, "out", ptr::null_mut())?, read_struct(options, "options")?) };
        let options = request::options(given(own.threads), given(own.hash_mb));
        let engine = Engine::new(options.map_err(bad_argument)?)
            .map_err(|cause| Failure(OUTFLANK_ERROR_RESOURCES, cause.to_string()))?;
        out.give(outflank_engine(Arc::new(Mutex::new(engine))));
        Ok(())
    })
}

/// Frees an engine. NULL is allowed. A task that is under way goes on, and the engine ends with it.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn outflank_engine_free(engine: *mut outflank_engine) {
    // SAFETY: by the contract it came from `Out::give`.
    unsafe { free(engine) }
}

/// Does a task, and tells whether it was stopped. Of `hooks`, only the stop and the callback count.
/// The contract must hold for all pointers.
unsafe fn run(
    engine: *mut outflank_engine,
    game: *const outflank_game,
    (task, request): (Task, &Request),
    hooks: &outflank_request,
) -> Outcome<(Answer, bool)> {
    // SAFETY: the contract. All three are copied, so no handle is used once the task has begun.
    let (engine, record, shared_stop) = unsafe {
        let engine = Arc::clone(&borrow(engine, "engine")?.0);
        let record = game::lock(game)?.record();
        (engine, record, hooks.stop.as_ref().map(|stop| stop.0.clone()))
    };
    let mut engine = match engine.try_lock() {
        Ok(engine) => engine,
        // An engine can be used again after a panic.
        Err(TryLockError::Poisoned(poisoned)) => poisoned.into_inner(),
        Err(TryLockError::WouldBlock) => {
            let message = "the engine is at work on another task; give each thread its own";
            return Err(Failure(OUTFLANK_ERROR_BUSY, message.into()));
        }
    };
    // The callback stops this task alone, and not the others that share its stop.
    let stop = match shared_stop {
        Some(shared) if hooks.on_progress.is_some() && !shared.is_raised() => {
            Stop::when(move || shared.is_raised())
        }
        shared => shared.unwrap_or_default(),
    };
    let report = |callback: unsafe extern "C" fn(_, _) -> i32, progress| {
        let (step, done, total) = match progress {
            Progress::Searched(step) => (Some(OwnedAnalysis::new(&step, false)), 0, 0),
            Progress::Review { done, total } => (None, done as i32, total as i32),
        };
        let analysis = step.as_ref().map_or(ptr::null(), |step| &raw const step.view);
        let progress = outflank_progress { analysis, done, total };
        // SAFETY: by the contract the callback is a function of this type.
        if unsafe { callback(&raw const progress, hooks.user_data) } != 0 {
            stop.raise();
        }
    };
    let mut report = hooks.on_progress.map(|callback| move |progress| report(callback, progress));
    let report = report.as_mut().map(|report| report as _);
    let answer = engine.answer(task, &record, request, &stop, report).map_err(bad_argument)?;
    Ok((answer, stop.is_raised()))
}

/// Does a task, and hands out its result as the struct that begins it. `T` must be the struct of that
/// task, and the contract must hold for all pointers.
unsafe fn hand_out<T>(
    task: Task,
    engine: *mut outflank_engine,
    game: *const outflank_game,
    request: *const outflank_request,
    out: *mut *mut T,
) -> outflank_status {
    guard(|| {
        // SAFETY: the contract.
        let (out, outcome) = unsafe {
            let (out, own) =
                (Out::new(out, "out", ptr::null_mut())?, read_struct(request, "request")?);
            (out, run(engine, game, (task, &own.options()?), &own)?)
        };
        out.set(match outcome {
            (Answer::Searched(searched), is_stopped) => {
                Box::into_raw(Box::new(OwnedAnalysis::new(&searched, is_stopped))).cast()
            }
            (Answer::Review(review), _) => {
                Box::into_raw(Box::new(OwnedReview::new(&review))).cast()
            }
        });
        Ok(())
    })
}

/// Finds the best move of a game's last position, as `outflank analyze` does. `request` may be NULL.
/// With no limit the depth is 16, and the book gives the scores that it knows better.
/// You own `*out`, and free it with outflank_analysis_free.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn outflank_analyze(
    engine: *mut outflank_engine,
    game: *const outflank_game,
    request: *const outflank_request,
    out: *mut *mut outflank_analysis,
) -> outflank_status {
    // SAFETY: the contract, and this task gives an analysis.
    unsafe { hand_out(Task::Analyze, engine, game, request, out) }
}

/// Proves the score of a game's last position, as `outflank solve` does. `request` may be NULL. With
/// no limit it takes as long as it must, which early in a game is for ever.
/// You own `*out`, and free it with outflank_analysis_free.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn outflank_solve(
    engine: *mut outflank_engine,
    game: *const outflank_game,
    request: *const outflank_request,
    out: *mut *mut outflank_analysis,
) -> outflank_status {
    // SAFETY: the contract, and this task gives an analysis.
    unsafe { hand_out(Task::Solve, engine, game, request, out) }
}

/// Chooses the move to play, from the book if it has one, but does not play it. `request` may be NULL.
/// With no limit, clock or level, a search takes a second. A finished game is an error.
/// You own `*out`, and free it with outflank_analysis_free.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn outflank_choose(
    engine: *mut outflank_engine,
    game: *const outflank_game,
    request: *const outflank_request,
    out: *mut *mut outflank_analysis,
) -> outflank_status {
    // SAFETY: the contract, and this task gives an analysis.
    unsafe { hand_out(Task::Choose, engine, game, request, out) }
}

/// Judges every move of a game, as `outflank review` does. `request` may be NULL. Its limits are for
/// each move; with none the depth is 12, and the book gives the scores that it knows better.
/// You own `*out`, and free it with outflank_review_free.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn outflank_review(
    engine: *mut outflank_engine,
    game: *const outflank_game,
    request: *const outflank_request,
    out: *mut *mut outflank_game_review,
) -> outflank_status {
    // SAFETY: the contract, and this task gives a review.
    unsafe { hand_out(Task::Review, engine, game, request, out) }
}

/// Any of the four tasks with no struct, for a language in which JSON is easier. `task` is "analyze",
/// "solve", "choose" or "review". `options` is an object such as {"depth": 12, "multipv": "all"},
/// or NULL. `stop` may be NULL. `*out` becomes the result's JSON.
/// You own `*out`, and free it with outflank_string_free.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn outflank_ask(
    engine: *mut outflank_engine,
    game: *const outflank_game,
    task: *const c_char,
    options: *const c_char,
    stop: *const outflank_stop,
    out: *mut *mut c_char,
) -> outflank_status {
    // SAFETY: the contract.
    guard(|| unsafe {
        let out = Out::new(out, "out", ptr::null_mut())?;
        let task = text(task, "task")?.parse().map_err(bad_argument)?;
        let options = if options.is_null() { "{}" } else { text(options, "options")? };
        let request = Request::from_json(options).map_err(bad_argument)?;
        let hooks = outflank_request { stop, ..read_struct(ptr::null(), "")? };
        out.give_text(json(&run(engine, game, (task, &request), &hooks)?.0))
    })
}

/// Makes a stop that is not raised. You own `*out`, and free it with outflank_stop_free.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn outflank_stop_new(out: *mut *mut outflank_stop) -> outflank_status {
    guard(|| {
        // SAFETY: the contract.
        unsafe { Out::new(out, "out", ptr::null_mut()) }?.give(outflank_stop(Stop::default()));
        Ok(())
    })
}

/// Makes every task that has this stop return OUTFLANK_OK with its result so far. It does not wait for
/// them. A stopped search still has a move.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn outflank_stop_raise(stop: *mut outflank_stop) -> outflank_status {
    // SAFETY: the contract.
    guard(|| unsafe { borrow(stop, "stop") }.map(|stop| stop.0.raise()))
}

/// Frees a stop. NULL is allowed. A task that is under way with it goes on.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn outflank_stop_free(stop: *mut outflank_stop) {
    // SAFETY: by the contract it came from `Out::give`.
    unsafe { free(stop) }
}
