// Calls to the C library, for scripts/binding_speed.py, which describes the exchange.

#undef NDEBUG
#include <assert.h>
#include <inttypes.h>
#include <outflank.h>
#include <stdio.h>
#include <string.h>

static uint64_t call(outflank_engine *engine, const char *kind, int number, const char *text, outflank_game *game, outflank_move first) {
  outflank_request request = {.size = sizeof request, .seed = 1};
  outflank_analysis *analysis;
  outflank_game_review *review;
  outflank_move moves[OUTFLANK_MAX_MOVES];
  size_t count;
  uint64_t nodes;
  if (!strcmp(kind, "legal")) return !outflank_game_legal_moves(game, moves, OUTFLANK_MAX_MOVES, &count);
  if (!strcmp(kind, "play")) return !outflank_game_play(game, first) && !outflank_game_undo(game);
  if (!strcmp(kind, "parse")) {
    assert(!outflank_game_parse(text, &game));
    outflank_game_free(game);
    return 1;
  }
  if (!strcmp(kind, "review")) {
    request.depth = number, request.solve_from = 14;
    assert(!outflank_review(engine, game, &request, &review));
    nodes = review->nodes;
    outflank_review_free(review);
    return nodes;
  }
  if (!strcmp(kind, "choose")) {
    request.level = number;
    assert(!outflank_choose(engine, game, &request, &analysis));
  } else {
    request.depth = number;
    assert(!(strcmp(kind, "solve") ? outflank_analyze : outflank_solve)(engine, game, &request, &analysis));
  }
  nodes = analysis->nodes;
  outflank_analysis_free(analysis);
  return nodes;
}

int main(void) {
  outflank_engine *engine;
  char kind[16], text[1024];
  int number, repeats;
  assert(!outflank_engine_new(NULL, &engine));
  while (scanf("%15s %d %d %1023[^\n]", kind, &number, &repeats, text) == 4) {
    outflank_game *game;
    outflank_move moves[OUTFLANK_MAX_MOVES] = {OUTFLANK_PASS};
    size_t count;
    uint64_t sum = 0;
    assert(!outflank_game_parse(text, &game) && !outflank_game_legal_moves(game, moves, OUTFLANK_MAX_MOVES, &count));
    while (repeats--) sum += call(engine, kind, number, text, game, moves[0]);
    printf("%" PRIu64 "\n", sum);
    fflush(stdout);
    outflank_game_free(game);
  }
  outflank_engine_free(engine);
  return 0;
}
