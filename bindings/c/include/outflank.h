// outflank: an Othello engine and exact solver that needs no data files. MIT licence.
// This file is generated from bindings/c/src by cbindgen. docs/c.md is the manual.
//
// Errors. A function that can fail returns an outflank_status, and outflank_last_message() then says
// why. A pointer that it was to hand out is set to NULL, and nothing else has changed.
//
// Pointers. Each must be NULL or valid. NULL is an error unless the function allows it. Strings are
// UTF-8 and end in a zero byte. Arguments are only borrowed for the call, except by the functions
// that free them.
//
// Structs. One that you fill in or provide begins with `size`. Set all of it to zero, and `size` to
// its sizeof. Zero is the default of every field, and later releases add fields only at the end.
// Structs that the library hands out may grow too, so reach them only through its pointers.
//
// Threads. Any function may be called on any thread, and any handle shared between threads. An
// engine does one task at a time.
//
// Squares. a1 is 0, b1 is 1 and h8 is 63. Bit N of a bitboard is square N.
// Scores are the final margin in discs for the side to move, with empty squares going to the winner.

#ifndef OUTFLANK_H
#define OUTFLANK_H

#include <stddef.h>
#include <stdint.h>

// A `multipv` that gives every legal move a score.
#define OUTFLANK_ALL_MOVES 64

// A flag for outflank_solve: prove only who wins, which is faster than by how much.
#define OUTFLANK_WLD 1

// A flag for any task: do not use the opening book.
#define OUTFLANK_NO_BOOK 2

// The move of a side that cannot place a disc while the other can.
#define OUTFLANK_PASS 64

// Stands where there is no move, as when the game is over.
#define OUTFLANK_NO_MOVE -1

// No position has more legal moves than this.
#define OUTFLANK_MAX_MOVES 64

// The side that is X in text.
#define OUTFLANK_BLACK 0

// The side that is O in text.
#define OUTFLANK_WHITE 1

// How a call ended.
enum outflank_status
#if defined(__cplusplus) || __STDC_VERSION__ >= 202311L
  : int32_t
#endif // defined(__cplusplus) || __STDC_VERSION__ >= 202311L
 {
  // All is well.
  OUTFLANK_OK = 0,
  // An argument is NULL, out of range or not UTF-8, or it makes no sense for this call.
  OUTFLANK_ERROR_ARGUMENT = 1,
  // A text is not the game, board or move that it should be.
  OUTFLANK_ERROR_PARSE = 2,
  // The rules do not allow the move, or there is none to take back.
  OUTFLANK_ERROR_ILLEGAL_MOVE = 3,
  // The engine is at work on another task.
  OUTFLANK_ERROR_BUSY = 4,
  // The system refused the memory or the threads of an engine.
  OUTFLANK_ERROR_RESOURCES = 5,
  // A fault in outflank itself, which is worth a report. All handles can still be used.
  OUTFLANK_ERROR_INTERNAL = 6,
};
#ifndef __cplusplus
#if __STDC_VERSION__ >= 202311L
typedef enum outflank_status outflank_status;
#else
typedef int32_t outflank_status;
#endif // __STDC_VERSION__ >= 202311L
#endif // __cplusplus

// How far a score can be trusted.
enum outflank_certainty
#if defined(__cplusplus) || __STDC_VERSION__ >= 202311L
  : int32_t
#endif // defined(__cplusplus) || __STDC_VERSION__ >= 202311L
 {
  // An estimate from a search that stopped short of the end of the game.
  OUTFLANK_ESTIMATE = 0,
  // An estimate from the opening book.
  OUTFLANK_BOOK = 1,
  // An estimate from a search to the end that skipped unlikely lines.
  OUTFLANK_SELECTIVE = 2,
  // The sign is proven: the mover wins or loses by at least this much, or draws.
  OUTFLANK_WIN_LOSS_DRAW = 3,
  // It is proven that the score is this or higher.
  OUTFLANK_LOWER_BOUND = 4,
  // It is proven that the score is this or lower.
  OUTFLANK_UPPER_BOUND = 5,
  // The proven result of perfect play.
  OUTFLANK_EXACT = 6,
};
#ifndef __cplusplus
#if __STDC_VERSION__ >= 202311L
typedef enum outflank_certainty outflank_certainty;
#else
typedef int32_t outflank_certainty;
#endif // __STDC_VERSION__ >= 202311L
#endif // __cplusplus

// A review's verdict on a move. docs/analysis.md defines each.
enum outflank_grade
#if defined(__cplusplus) || __STDC_VERSION__ >= 202311L
  : int32_t
#endif // defined(__cplusplus) || __STDC_VERSION__ >= 202311L
 {
  // It loses nothing.
  OUTFLANK_BEST = 0,
  // It loses no more than the error of an estimate.
  OUTFLANK_GOOD = 1,
  // It loses more than that, but is no mistake.
  OUTFLANK_INACCURACY = 2,
  // It changes who is ahead, or loses much.
  OUTFLANK_MISTAKE = 3,
  // It hands the lead to the opponent, or loses very much.
  OUTFLANK_BLUNDER = 4,
};
#ifndef __cplusplus
#if __STDC_VERSION__ >= 202311L
typedef enum outflank_grade outflank_grade;
#else
typedef int32_t outflank_grade;
#endif // __STDC_VERSION__ >= 202311L
#endif // __cplusplus

// An engine, with its table and its threads. All engines share one copy of the weights.
typedef struct outflank_engine outflank_engine;

// A start position and the moves played from it, with any names and comments that were read with
// them. It needs no engine.
typedef struct outflank_game outflank_game;

// A flag that ends the tasks that were given it. Once raised it stays so, and so it is never missed,
// even by a task that has not yet begun. Make a new one for the next task.
typedef struct outflank_stop outflank_stop;

// How an engine is built.
typedef struct outflank_options {
  // sizeof(outflank_options).
  uint32_t size;
  // Threads in one search, up to 256. The default is 1, with which results repeat exactly.
  int32_t threads;
  // Megabytes for the transposition table, up to 65536. The default is 64.
  int32_t hash_mb;
} outflank_options;

// A square from 0 to 63, OUTFLANK_PASS, or in a result OUTFLANK_NO_MOVE.
typedef int32_t outflank_move;

// A move with its score, and the play that is expected to follow.
typedef struct outflank_line {
  // The move itself.
  outflank_move move;
  // How far the score can be trusted.
  outflank_certainty certainty;
  // The score for the side that makes the move.
  double score;
  // The expected moves and passes, beginning with `move`.
  const outflank_move *pv;
  // Their number.
  size_t pv_length;
} outflank_line;

// The result of a search. All that it points to lasts as long as it does.
typedef struct outflank_analysis {
  // The best move, or that which a level has chosen. It is OUTFLANK_NO_MOVE once the game is over.
  outflank_move move;
  // How far the score can be trusted. A solve that a limit or a stop has ended is no proof.
  outflank_certainty certainty;
  // The score for the side to move.
  double score;
  // The lowest score that is still possible, as far as is proven.
  double lower;
  // The highest such score.
  double upper;
  // Positions searched or evaluated.
  uint64_t nodes;
  // The time that the search took.
  double seconds;
  // Plies searched, not counting passes.
  int32_t depth;
  // 1 if the stop was raised or the callback asked to stop, and otherwise 0.
  int32_t is_stopped;
  // The best moves, best first: one, or as many as `multipv` asked for.
  const struct outflank_line *const *lines;
  // Their number, which is 0 once the game is over.
  size_t line_count;
  // The same result as the object that `outflank analyze --format jsonl` prints.
  const char *json;
} outflank_analysis;

// How far a task has come. It and all that it points to last only until the callback returns.
typedef struct outflank_progress {
  // The result so far of a search, or NULL in a review.
  const struct outflank_analysis *analysis;
  // In a review, the moves and passes that are judged.
  int32_t done;
  // In a review, those that the game has.
  int32_t total;
} outflank_progress;

// Hears of a task's progress, on the thread that asked for the task, which waits for it. It returns
// 0 to go on, and anything else to stop the task. It must not throw or jump out.
typedef int32_t (*outflank_callback)(const struct outflank_progress *progress, void *user_data);

// What is asked of a task. The first limit that is reached ends a search. A field that the task has
// no use for must be 0.
typedef struct outflank_request {
  // sizeof(outflank_request).
  uint32_t size;
  // OUTFLANK_WLD and OUTFLANK_NO_BOOK, joined by |.
  uint32_t flags;
  // A limit in plies, up to 60. It is not for outflank_solve.
  int32_t depth;
  // For outflank_analyze and outflank_solve: how many of the best moves get a score and a line.
  int32_t multipv;
  // A limit in seconds.
  double time;
  // A limit in positions searched.
  uint64_t nodes;
  // For outflank_choose and outflank_analyze: an opponent's strength, from 1 for a beginner to 10,
  // with up to two decimals. It is no depth. The default is the full engine.
  double level;
  // Fixes the random choices of a level and of the book. By default they vary from call to call.
  uint64_t seed;
  // For outflank_choose: the seconds that the mover has left. Since 0 is no clock, give a clock
  // that has run out as a tiny time.
  double clock;
  // The seconds that are added to that clock after each move.
  double increment;
  // For outflank_analyze and outflank_solve: a bitboard of the only moves to search.
  uint64_t moves;
  // For outflank_solve: the score is proven if it lies between this and `window_high`, and
  // otherwise only a bound is. There is no window if both are 0.
  int32_t window_low;
  // The upper end of that window.
  int32_t window_high;
  // For outflank_analyze and outflank_solve: search to the end at this confidence, from 50 to 99
  // percent, and prove nothing.
  int32_t selectivity;
  // For outflank_review: moves are solved from this many empty squares on. The default is 20.
  int32_t solve_from;
  // A stop that another thread may raise, or NULL.
  const struct outflank_stop *stop;
  // A function that hears of the progress, or NULL.
  outflank_callback on_progress;
  // Passed on to that function.
  void *user_data;
  // Must be NULL. It keeps the struct free of padding on 32-bit systems.
  const void *reserved;
} outflank_request;

// A move of a game beside the best one.
typedef struct outflank_reviewed_move {
  // OUTFLANK_BLACK or OUTFLANK_WHITE.
  int32_t side;
  // The verdict.
  outflank_grade grade;
  // The discs that the move has cost.
  double loss;
  // The move that was played, with its score.
  const struct outflank_line *played;
  // The best move, with its score.
  const struct outflank_line *best;
} outflank_reviewed_move;

// The review of a game. All that it points to lasts as long as it does.
typedef struct outflank_game_review {
  // The discs that Black's moves have cost.
  double black_loss;
  // The discs that White's moves have cost.
  double white_loss;
  // Positions searched or evaluated.
  uint64_t nodes;
  // 1 if a stop has left only the last moves of the game reviewed, and otherwise 0.
  int32_t is_stopped;
  // The index in `moves` of the mistake that decided the game, or -1.
  int32_t turning_point;
  // The moves and passes, in the order in which they were played.
  const struct outflank_reviewed_move *const *moves;
  // Their number.
  size_t move_count;
  // The same result as the object that `outflank review --format jsonl` prints.
  const char *json;
} outflank_game_review;

// Where a game stands. Set `size` before you ask for it.
typedef struct outflank_state {
  // sizeof(outflank_state).
  uint32_t size;
  // The side to move: OUTFLANK_BLACK or OUTFLANK_WHITE.
  int32_t side;
  // The bitboard of Black's discs.
  uint64_t black;
  // The bitboard of White's discs.
  uint64_t white;
  // The bitboard of the squares on which the side to move may play. It is 0 if that side must
  // pass, or the game is over.
  uint64_t legal;
  // The number of Black's discs.
  int32_t black_discs;
  // The number of White's discs.
  int32_t white_discs;
  // The moves and passes that have been played.
  int32_t move_count;
  // The last of them, or OUTFLANK_NO_MOVE.
  outflank_move last_move;
  // 1 if neither side can move, and otherwise 0.
  int32_t is_over;
  // Black's margin if the game is over, and otherwise 0.
  int32_t result;
} outflank_state;

#ifdef __cplusplus
extern "C" {
#endif // __cplusplus

// The library's release, such as "0.1.0". The string is static.
const char *outflank_version(void);

// What this thread's last call that returns a status has to say: why it failed, or after a success a
// warning, or else "". The library owns the string, and the thread's next such call overwrites it.
const char *outflank_last_message(void);

// Frees a string that the library has handed over. NULL is allowed.
void outflank_string_free(char *string);

// Makes an engine. `options` may be NULL. The first engine also unpacks the weights, which stay in
// memory. You own `*out`, and free it with outflank_engine_free.
outflank_status outflank_engine_new(const struct outflank_options *options,
                                    struct outflank_engine **out);

// Frees an engine. NULL is allowed. A task that is under way goes on, and the engine ends with it.
void outflank_engine_free(struct outflank_engine *engine);

// Finds the best move of a game's last position, as `outflank analyze` does. `request` may be NULL.
// With no limit the depth is 16, and the book gives the scores that it knows better.
// You own `*out`, and free it with outflank_analysis_free.
outflank_status outflank_analyze(struct outflank_engine *engine,
                                 const struct outflank_game *game,
                                 const struct outflank_request *request,
                                 struct outflank_analysis **out);

// Proves the score of a game's last position, as `outflank solve` does. `request` may be NULL. With
// no limit it takes as long as it must, which early in a game is for ever.
// You own `*out`, and free it with outflank_analysis_free.
outflank_status outflank_solve(struct outflank_engine *engine,
                               const struct outflank_game *game,
                               const struct outflank_request *request,
                               struct outflank_analysis **out);

// Chooses the move to play, from the book if it has one, but does not play it. `request` may be NULL.
// With no limit, clock or level, a search takes a second. A finished game is an error.
// You own `*out`, and free it with outflank_analysis_free.
outflank_status outflank_choose(struct outflank_engine *engine,
                                const struct outflank_game *game,
                                const struct outflank_request *request,
                                struct outflank_analysis **out);

// Judges every move of a game, as `outflank review` does. `request` may be NULL. Its limits are for
// each move; with none the depth is 12, and the book gives the scores that it knows better.
// You own `*out`, and free it with outflank_review_free.
outflank_status outflank_review(struct outflank_engine *engine,
                                const struct outflank_game *game,
                                const struct outflank_request *request,
                                struct outflank_game_review **out);

// Any of the four tasks with no struct, for a language in which JSON is easier. `task` is "analyze",
// "solve", "choose" or "review". `options` is an object such as {"depth": 12, "multipv": "all"},
// or NULL. `stop` may be NULL. `*out` becomes the result's JSON.
// You own `*out`, and free it with outflank_string_free.
outflank_status outflank_ask(struct outflank_engine *engine,
                             const struct outflank_game *game,
                             const char *task,
                             const char *options,
                             const struct outflank_stop *stop,
                             char **out);

// Makes a stop that is not raised. You own `*out`, and free it with outflank_stop_free.
outflank_status outflank_stop_new(struct outflank_stop **out);

// Makes every task that has this stop return OUTFLANK_OK with its result so far. It does not wait for
// them. A stopped search still has a move.
outflank_status outflank_stop_raise(struct outflank_stop *stop);

// Frees a stop. NULL is allowed. A task that is under way with it goes on.
void outflank_stop_free(struct outflank_stop *stop);

// Reads a move such as "f5", "F5" or "pass" into `*out`.
outflank_status outflank_move_parse(const char *text, outflank_move *out);

// A move's name, such as "f5" or "pass", or "" for any other number. The string is static.
const char *outflank_move_name(outflank_move number);

// Makes a game at the usual start. You own `*out`, and free it with outflank_game_free.
outflank_status outflank_game_new(struct outflank_game **out);

// Reads one game or board in any notation: a transcript such as "f5d6", 64 squares and the side to
// move, a diagram, GGF, PGN, SGF or JSON. A blank text is the usual start. If a part of the text
// had to be left out, such as a variation with an illegal move, outflank_last_message says so.
// You own `*out`, and free it with outflank_game_free.
outflank_status outflank_game_parse(const char *text, struct outflank_game **out);

// Makes an independent copy of a game. You own `*out`, and free it with outflank_game_free.
outflank_status outflank_game_copy(const struct outflank_game *game, struct outflank_game **out);

// Frees a game. NULL is allowed.
void outflank_game_free(struct outflank_game *game);

// Fills in your `*state`, whose `size` you have set.
outflank_status outflank_game_state(const struct outflank_game *game, struct outflank_state *state);

// Writes the legal moves into your array `moves`, which has room for `capacity`, and their number
// into `*count`. OUTFLANK_MAX_MOVES is always enough room, and too little is an error. A side that
// must pass has the one move OUTFLANK_PASS, and a finished game has none.
outflank_status outflank_game_legal_moves(const struct outflank_game *game,
                                          outflank_move *moves,
                                          size_t capacity,
                                          size_t *count);

// Plays a move for the side to move. If that side must pass, you may play OUTFLANK_PASS, or at once
// the other side's move; the pass is then recorded before it.
outflank_status outflank_game_play(struct outflank_game *game, outflank_move number);

// Takes back the last move or pass.
outflank_status outflank_game_undo(struct outflank_game *game);

// Writes a game in a notation: "transcript", "board", "diagram", "obf", "ggf", "pgn" or "sgf". If
// that cannot hold something that was read with the game, outflank_last_message says so.
// You own `*out`, and free it with outflank_string_free.
outflank_status outflank_game_write(const struct outflank_game *game,
                                    const char *notation,
                                    char **out);

// Frees an analysis, with all that it points to. NULL is allowed.
void outflank_analysis_free(struct outflank_analysis *analysis);

// Frees a review, with all that it points to. NULL is allowed.
void outflank_review_free(struct outflank_game_review *review);

#ifdef __cplusplus
}  // extern "C"
#endif  // __cplusplus

#endif  /* OUTFLANK_H */
