// The C library as a careless caller meets it. .ci/steps/c.sh runs this under valgrind. Its output is
// JSON lines, which that step compares with the command's.

#define _POSIX_C_SOURCE 200809L
#undef NDEBUG

#include <assert.h>
#include <math.h>
#include <outflank.h>
#include <pthread.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#define OK(call) assert((call) == OUTFLANK_OK)
#define FAILS(call, status, words) \
  assert((call) == OUTFLANK_ERROR_##status && strstr(outflank_last_message(), words))
#define REQUEST(...) (&(outflank_request){.size = sizeof(outflank_request), __VA_ARGS__})

static const char *const ENDING = "--OOOO---XXXXXX-XXXOOXXX-XOXXOXXXXXXXXXOOXOOOXXO-OOOOOXO-OOXOO-O X";
static const char *const WIPE_OUT = "e6f4e3f6g5d6e7f5c5";
static const char *const BEFORE_A_PASS = "d3c3b3b2f5a3a1c1";
enum { A1 = 0, E3 = 20, F4 = 29, F5 = 37, D6 = 43 };
// docs/c.md promises that a task needs no more stack than this.
enum { STACK_BYTES = 256 * 1024 };

static outflank_engine *engine;

static outflank_game *parsed(const char *text) {
  outflank_game *game;
  OK(outflank_game_parse(text, &game));
  return game;
}

static outflank_state state_of(const outflank_game *game) {
  outflank_state state = {.size = sizeof state};
  OK(outflank_game_state(game, &state));
  return state;
}

static void the_rules_hold(void) {
  outflank_game *game = parsed(BEFORE_A_PASS), *copy;
  outflank_move moves[OUTFLANK_MAX_MOVES];
  size_t count;
  OK(outflank_game_legal_moves(game, moves, 1, &count));
  assert(count == 1 && moves[0] == OUTFLANK_PASS && !state_of(game).legal && !state_of(game).is_over);
  OK(outflank_game_copy(game, &copy));
  FAILS(outflank_game_play(game, A1), ILLEGAL_MOVE, "a1: the square is taken");
  assert(state_of(game).move_count == 8);
  OK(outflank_game_play(game, E3));
  OK(outflank_game_undo(game));
  assert(state_of(game).last_move == OUTFLANK_PASS && state_of(game).side == OUTFLANK_WHITE);
  assert(state_of(copy).move_count == 8);
  outflank_game_free(copy);
  outflank_game_free(game);

  OK(outflank_game_new(&game));
  FAILS(outflank_game_undo(game), ILLEGAL_MOVE, "no move");
  FAILS(outflank_game_play(game, 65), ARGUMENT, "65");
  FAILS(outflank_game_play(game, OUTFLANK_NO_MOVE), ARGUMENT, "-1");
  FAILS(outflank_game_legal_moves(game, moves, 3, &count), ARGUMENT, "4 moves");
  assert(state_of(game).black == 0x0000000810000000 && state_of(game).legal == 0x0000102004080000);
  outflank_game_free(game);

  game = parsed(WIPE_OUT);
  assert(state_of(game).is_over && state_of(game).result == 64 && state_of(game).black_discs == 13);
  outflank_game_free(game);

  for (outflank_move move = 0, again; move <= OUTFLANK_PASS; move++) {
    OK(outflank_move_parse(outflank_move_name(move), &again));
    assert(again == move);
  }
  assert(!*outflank_move_name(OUTFLANK_NO_MOVE) && !*outflank_move_name(65));
}

static void texts_are_read_and_written(void) {
  outflank_game *game = parsed("[Black \"Zo\xc3\xab\"]\n1. f5 d6 {Usual.} *");
  outflank_move move;
  char *text;
  OK(outflank_game_write(game, "sgf", &text));
  assert(strstr(text, "PB[Zo\xc3\xab]") && strstr(text, "Usual.") && !*outflank_last_message());
  outflank_string_free(text);
  OK(outflank_game_write(game, "transcript", &text));
  assert(!strcmp(text, "f5d6") && strstr(outflank_last_message(), "comments"));
  outflank_string_free(text);
  FAILS(outflank_game_write(game, "doc", &text), ARGUMENT, "notation");
  assert(!text);
  outflank_game_free(game);

  FAILS(outflank_game_parse("f5f5", &game), PARSE, "f5");
  assert(!game);
  FAILS(outflank_game_parse("f5\xff", &game), ARGUMENT, "utf-8");
  const char *kept = outflank_last_message();
  FAILS(outflank_move_parse("i9", &move), PARSE, "i9");
  assert(strstr(kept, "i9"));
}

static void null_is_an_error(void) {
  outflank_game *game = parsed("f5"), *other;
  outflank_analysis *analysis;
  outflank_state state = {.size = sizeof state};
  outflank_move moves[OUTFLANK_MAX_MOVES];
  size_t count;
  char *text;
  FAILS(outflank_move_parse(NULL, moves), ARGUMENT, "text is NULL");
  FAILS(outflank_move_parse("f5", NULL), ARGUMENT, "out is NULL");
  FAILS(outflank_game_new(NULL), ARGUMENT, "out is NULL");
  FAILS(outflank_game_parse(NULL, &other), ARGUMENT, "text is NULL");
  FAILS(outflank_game_copy(NULL, &other), ARGUMENT, "game is NULL");
  FAILS(outflank_game_state(NULL, &state), ARGUMENT, "game is NULL");
  FAILS(outflank_game_state(game, NULL), ARGUMENT, "state is NULL");
  FAILS(outflank_game_legal_moves(game, NULL, 64, &count), ARGUMENT, "moves is NULL");
  FAILS(outflank_game_legal_moves(game, moves, 64, NULL), ARGUMENT, "count is NULL");
  FAILS(outflank_game_play(NULL, F5), ARGUMENT, "game is NULL");
  FAILS(outflank_game_undo(NULL), ARGUMENT, "game is NULL");
  FAILS(outflank_game_write(game, NULL, &text), ARGUMENT, "notation is NULL");
  FAILS(outflank_engine_new(NULL, NULL), ARGUMENT, "out is NULL");
  FAILS(outflank_analyze(NULL, game, NULL, &analysis), ARGUMENT, "engine is NULL");
  FAILS(outflank_solve(engine, NULL, NULL, &analysis), ARGUMENT, "game is NULL");
  FAILS(outflank_choose(engine, game, NULL, NULL), ARGUMENT, "out is NULL");
  FAILS(outflank_review(engine, game, NULL, NULL), ARGUMENT, "out is NULL");
  FAILS(outflank_ask(engine, game, NULL, NULL, NULL, &text), ARGUMENT, "task is NULL");
  FAILS(outflank_stop_new(NULL), ARGUMENT, "out is NULL");
  FAILS(outflank_stop_raise(NULL), ARGUMENT, "stop is NULL");
  outflank_game_free(NULL);
  outflank_engine_free(NULL);
  outflank_stop_free(NULL);
  outflank_analysis_free(NULL);
  outflank_review_free(NULL);
  outflank_string_free(NULL);
  outflank_game_free(game);
}

static void numbers_out_of_range_are_errors(void) {
  outflank_game *game = parsed("f5");
  outflank_engine *other;
  outflank_analysis *result;
  char *text;
  FAILS(outflank_analyze(engine, game, REQUEST(.depth = -1), &result), ARGUMENT, "depth");
  FAILS(outflank_analyze(engine, game, REQUEST(.depth = 256 + 4), &result), ARGUMENT, "depth");
  FAILS(outflank_analyze(engine, game, REQUEST(.time = NAN), &result), ARGUMENT, "time");
  FAILS(outflank_analyze(engine, game, REQUEST(.time = INFINITY), &result), ARGUMENT, "time");
  FAILS(outflank_analyze(engine, game, REQUEST(.multipv = -1), &result), ARGUMENT, "multipv");
  FAILS(outflank_analyze(engine, game, REQUEST(.moves = 1), &result), ARGUMENT, "a1");
  FAILS(outflank_analyze(engine, game, REQUEST(.flags = 4), &result), ARGUMENT, "flag");
  FAILS(outflank_choose(engine, game, REQUEST(.level = 11), &result), ARGUMENT, "level");
  FAILS(outflank_choose(engine, game, REQUEST(.level = NAN), &result), ARGUMENT, "level");
  FAILS(outflank_solve(engine, game, REQUEST(.level = 3), &result), ARGUMENT, "level");
  FAILS(outflank_solve(engine, game, REQUEST(.window_low = 1), &result), ARGUMENT, "window");
  FAILS(outflank_ask(engine, game, "solve", "{", NULL, &text), ARGUMENT, "options");
  FAILS(outflank_ask(engine, game, "solve", "{\"\\u0000\": 1}", NULL, &text), ARGUMENT, "no such");
  const outflank_options options = {.size = sizeof options, .threads = -1};
  FAILS(outflank_engine_new(&options, &other), ARGUMENT, "threads");
  assert(!result && !text && !other);
  outflank_game_free(game);
}

// Each struct is on the heap with just its size, so that valgrind sees any access beyond it.
static void *sized(size_t size) {
  uint32_t *bytes = calloc(1, size);
  *bytes = (uint32_t)size;
  return bytes;
}

static void structs_may_be_older_or_newer(void) {
  outflank_game *game = parsed("f5");
  outflank_analysis *result;
  const size_t sizes[] = {offsetof(outflank_request, time), sizeof(outflank_request) + 8};
  for (int i = 0; i < 2; i++) {
    char *request = sized(sizes[i]);
    *(int32_t *)(request + offsetof(outflank_request, depth)) = 3;
    OK(outflank_analyze(engine, game, (void *)request, &result));
    assert(result->depth == 3);
    outflank_analysis_free(result);
    if (sizes[i] > sizeof(outflank_request)) {
      request[sizes[i] - 1] = 1;
      FAILS(outflank_analyze(engine, game, (void *)request, &result), ARGUMENT, "later release");
    }
    free(request);
  }
  FAILS(outflank_analyze(engine, game, &(outflank_request){.depth = 3}, &result), ARGUMENT, "size is 0");
  FAILS(outflank_analyze(engine, game, &(outflank_request){.size = 13}, &result), ARGUMENT, "size is 13");
  FAILS(outflank_game_state(game, &(outflank_state){.size = 1 << 30}), ARGUMENT, "size");

  int32_t *older = sized(offsetof(outflank_state, black));
  OK(outflank_game_state(game, (void *)older));
  assert(older[0] == 8 && older[1] == OUTFLANK_WHITE);
  outflank_state *newer = sized(sizeof *newer + 8);
  *(char *)(newer + 1) = 1;
  OK(outflank_game_state(game, newer));
  assert(newer->last_move == F5 && *(char *)(newer + 1) == 0);
  free(older);
  free(newer);
  outflank_game_free(game);
}

static void results_have_their_parts(void) {
  outflank_game *ending = parsed(ENDING), *opening = parsed("f5"), *lost = parsed(WIPE_OUT);
  outflank_analysis *result;
  outflank_game_review *review;
  char *text;
  OK(outflank_solve(engine, ending, REQUEST(.multipv = 3), &result));
  assert(result->certainty == OUTFLANK_EXACT && result->lower == -20 && result->upper == -20);
  assert(result->line_count == 3 && result->lines[2]->score == -24 && !result->is_stopped);
  for (size_t i = 0; i < result->lines[0]->pv_length; i++) OK(outflank_game_play(ending, result->lines[0]->pv[i]));
  assert(state_of(ending).result == -20);
  puts(result->json);
  outflank_analysis_free(result);
  OK(outflank_analyze(engine, ending, NULL, &result));
  assert(result->move == OUTFLANK_NO_MOVE && result->line_count == 0);
  outflank_analysis_free(result);
  FAILS(outflank_choose(engine, ending, NULL, &result), ARGUMENT, "over");

  OK(outflank_analyze(engine, opening, REQUEST(.depth = 6, .moves = 1ull << F4), &result));
  assert(result->move == F4 && result->certainty == OUTFLANK_ESTIMATE);
  puts(result->json);
  outflank_analysis_free(result);
  OK(outflank_ask(engine, opening, "analyze", "{\"level\": 2, \"seed\": 5}", NULL, &text));
  puts(text);
  outflank_string_free(text);
  OK(outflank_choose(engine, opening, REQUEST(.level = 10), &result));
  assert(result->certainty == OUTFLANK_BOOK);
  outflank_analysis_free(result);
  OK(outflank_choose(engine, opening, REQUEST(.nodes = 500, .flags = OUTFLANK_NO_BOOK), &result));
  assert(result->certainty == OUTFLANK_ESTIMATE);
  outflank_analysis_free(result);

  OK(outflank_review(engine, lost, REQUEST(.depth = 4), &review));
  assert(review->move_count == 9 && review->white_loss > review->black_loss && !review->is_stopped);
  const outflank_reviewed_move *slip = review->moves[review->turning_point];
  assert(slip->side == OUTFLANK_WHITE && slip->grade >= OUTFLANK_MISTAKE);
  assert(fabs(slip->best->score - slip->played->score - slip->loss) < 0.001);
  puts(review->json);
  outflank_review_free(review);
  outflank_game_free(ending);
  outflank_game_free(opening);
  outflank_game_free(lost);
}

static void *meet_a_busy_engine(void *game) {
  outflank_analysis *result;
  FAILS(outflank_analyze(engine, game, NULL, &result), BUSY, "another task");
  return NULL;
}

static int32_t meddle_until_depth_4(const outflank_progress *progress, void *game) {
  pthread_t thread;
  meet_a_busy_engine(game);
  assert(!pthread_create(&thread, NULL, meet_a_busy_engine, game) && !pthread_join(thread, NULL));
  OK(outflank_game_play(game, D6));
  OK(outflank_game_undo(game));
  return progress->analysis->depth >= 4;
}

static int32_t stop_after_3_moves(const outflank_progress *progress, void *unused) {
  (void)unused;
  assert(!progress->analysis && progress->total == 9);
  return progress->done == 3;
}

static int32_t raise_the_stop(const outflank_progress *progress, void *stop) {
  (void)progress;
  return outflank_stop_raise(stop);
}

static void tasks_can_be_stopped(void) {
  outflank_game *game = parsed("f5"), *lost = parsed(WIPE_OUT);
  outflank_stop *stop;
  outflank_analysis *result;
  outflank_game_review *review;
  OK(outflank_stop_new(&stop));
  OK(outflank_solve(engine, game, REQUEST(.on_progress = meddle_until_depth_4, .user_data = game, .stop = stop), &result));
  assert(result->is_stopped && result->certainty == OUTFLANK_ESTIMATE && !*outflank_last_message());
  outflank_analysis_free(result);
  // The callback has not raised the shared stop, so this review gets as far as its own callback lets it.
  OK(outflank_review(engine, lost, REQUEST(.depth = 2, .on_progress = stop_after_3_moves, .stop = stop), &review));
  assert(review->is_stopped && review->move_count == 3);
  outflank_review_free(review);
  OK(outflank_solve(engine, game, REQUEST(.on_progress = raise_the_stop, .user_data = stop, .stop = stop), &result));
  assert(result->is_stopped);
  outflank_analysis_free(result);
  // A stop that was raised before the task began is not missed.
  OK(outflank_solve(engine, game, REQUEST(.stop = stop), &result));
  assert(result->is_stopped && result->move != OUTFLANK_NO_MOVE);
  outflank_analysis_free(result);
  OK(outflank_review(engine, lost, REQUEST(.stop = stop), &review));
  assert(review->is_stopped && review->move_count == 0 && review->turning_point == -1);
  outflank_review_free(review);
  outflank_stop_free(stop);
  outflank_game_free(game);
  outflank_game_free(lost);
}

static int32_t free_the_engine(const outflank_progress *progress, void *own) {
  (void)progress;
  outflank_engine_free(*(outflank_engine **)own);
  *(outflank_engine **)own = NULL;
  return 0;
}

static void *search_with_own_engine(void *game) {
  outflank_engine *own;
  outflank_analysis *result;
  OK(outflank_engine_new(&(outflank_options){.size = sizeof(outflank_options), .hash_mb = 1}, &own));
  OK(outflank_analyze(own, game, REQUEST(.depth = 8, .on_progress = free_the_engine, .user_data = &own), &result));
  assert(!own);
  return result;
}

static void threads_share_a_game(void) {
  outflank_game *game = parsed("f5d6c3");
  pthread_t threads[2];
  pthread_attr_t small_stack;
  void *results[2];
  assert(!pthread_attr_init(&small_stack) && !pthread_attr_setstacksize(&small_stack, STACK_BYTES));
  for (int i = 0; i < 2; i++) assert(!pthread_create(&threads[i], &small_stack, search_with_own_engine, game));
  for (int i = 0; i < 2; i++) assert(!pthread_join(threads[i], &results[i]));
  assert(((outflank_analysis *)results[0])->nodes == ((outflank_analysis *)results[1])->nodes);
  for (int i = 0; i < 2; i++) outflank_analysis_free(results[i]);
  outflank_game_free(game);
}

int main(void) {
  // This comes first, so that two threads with small stacks race to unpack the weights.
  threads_share_a_game();
  OK(outflank_engine_new(NULL, &engine));
  the_rules_hold();
  texts_are_read_and_written();
  null_is_an_error();
  numbers_out_of_range_are_errors();
  structs_may_be_older_or_newer();
  results_have_their_parts();
  tasks_can_be_stopped();
  outflank_engine_free(engine);
  return EXIT_SUCCESS;
}
