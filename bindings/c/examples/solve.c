// Solves each line of a problem file, and then stops an endless search from another thread.
//
//   cc solve.c $(pkg-config --cflags --libs outflank) -pthread -o solve
//   ./solve < fforum-1-19.obf

#define _POSIX_C_SOURCE 200809L

#include <inttypes.h>
#include <outflank.h>
#include <pthread.h>
#include <stdio.h>
#include <stdlib.h>
#include <time.h>

static void check(outflank_status status) {
  if (status == OUTFLANK_OK) return;
  fprintf(stderr, "%s\n", outflank_last_message());
  exit(EXIT_FAILURE);
}

static void solve(outflank_engine *engine, const char *problem) {
  outflank_game *game;
  outflank_analysis *result;
  check(outflank_game_parse(problem, &game));
  check(outflank_solve(engine, game, NULL, &result));
  printf("%s %.0f %" PRIu64 "\n", outflank_move_name(result->move), result->score, result->nodes);
  outflank_analysis_free(result);
  outflank_game_free(game);
}

static void *stop_soon(void *stop) {
  const struct timespec pause = {.tv_nsec = 100 * 1000 * 1000};
  nanosleep(&pause, NULL);
  check(outflank_stop_raise(stop));
  return NULL;
}

// Solving the start of the game would take for ever.
static void stop_a_search(outflank_engine *engine) {
  outflank_game *game;
  outflank_stop *stop;
  outflank_analysis *result;
  pthread_t thread;
  check(outflank_game_new(&game));
  check(outflank_stop_new(&stop));
  if (pthread_create(&thread, NULL, stop_soon, stop) != 0) exit(EXIT_FAILURE);

  const outflank_request request = {.size = sizeof request, .stop = stop};
  check(outflank_solve(engine, game, &request, &result));
  pthread_join(thread, NULL);
  if (result->is_stopped) {
    fprintf(stderr, "stopped at depth %d with %s\n", result->depth, outflank_move_name(result->move));
  }
  outflank_analysis_free(result);
  outflank_stop_free(stop);
  outflank_game_free(game);
}

int main(void) {
  outflank_engine *engine;
  char line[1024];
  check(outflank_engine_new(NULL, &engine));
  while (fgets(line, sizeof line, stdin)) {
    if (line[0] != '\n' && line[0] != '\r') solve(engine, line);
  }
  stop_a_search(engine);
  outflank_engine_free(engine);
  return EXIT_SUCCESS;
}
