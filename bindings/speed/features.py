"""The Python rows of scripts/benchmark.py, which copies this script beside a build of the package.

`features.py KIND FILE [ARGUMENT]` does one kind of work on each record of the file, and prints
how many results it got. The kinds that need NumPy import it themselves, so that no other pays for
that.
"""

import sys
from collections.abc import Callable, Iterator

import outflank

KIND, FILE, ARGUMENT = (*sys.argv[1:], "", "")[:3]
STEPS = 200


def games() -> Iterator[outflank.Game]:
    return outflank.read(FILE)


def engine(level: int | None = None) -> outflank.Engine:
    return outflank.Engine(level=level, book=False, seed=1)


def count(work: Callable[[outflank.Game], object]) -> int:
    """The number of records for which `work` has a result."""
    return sum(1 for game in games() if work(game))


def count_with(own: outflank.Engine, method: str, **options: int) -> int:
    return count(lambda game: getattr(own, method)(game, **options))


def replay(record: outflank.Game) -> bool:
    game = outflank.Game()
    for move in record.moves:
        if move in game.legal_moves() and not game.is_over():
            game.play(move)
    return game.is_over()


def book() -> int:
    own = outflank.Engine(seed=1)
    return count(lambda game: own.choose(game, depth=1))


def labels() -> int:
    from outflank import arrays

    planes = arrays.planes(arrays.from_games(games()))
    return len(arrays.analyze(engine(), planes, depth=1, all_moves=True).scores)


def batch() -> int:
    from outflank import arrays

    boards = arrays.symmetries(arrays.from_games(games())).reshape(-1, 2)
    after = arrays.play(boards, arrays.legal_actions(boards).argmax(1))
    return len(arrays.evaluate(engine(), arrays.canonical(after))) // 8


def environment() -> int:
    from outflank.env import VectorEnv

    env = VectorEnv(int(ARGUMENT), seed=1)
    step = env.reset()
    for _ in range(STEPS):
        step = env.step(env.random_actions())
    return len(step.done)


def rate() -> int:
    rating = outflank.rate(lambda it: it.legal_moves()[0], levels=[1], games=int(ARGUMENT), seed=1)
    return sum(it.wins + it.draws + it.losses for it in rating.results)


KINDS: dict[str, Callable[[], int]] = {
    "start": lambda: int(engine().analyze(outflank.Game(), depth=1).nodes > 0),
    "read": lambda: count(lambda game: game.board),
    "write": lambda: count(lambda game: game.to(ARGUMENT)),
    "replay": lambda: count(replay),
    "analyze": lambda: count_with(engine(), "analyze", depth=int(ARGUMENT)),
    "analyze-many": lambda: sum(1 for _ in engine().analyze_many(games(), depth=1, jobs=1)),
    "solve": lambda: count_with(engine(), "solve"),
    "review": lambda: count_with(engine(), "review", nodes=int(ARGUMENT), solve_from=12),
    "choose": lambda: count_with(engine(int(ARGUMENT)), "choose"),
    "book": book,
    "labels": labels,
    "batch": batch,
    "environment": environment,
    "rate": rate,
    "explore": lambda: sum(it.games for it in outflank.Collection(FILE).explore()),
    "report": lambda: outflank.Collection(FILE).report(ARGUMENT).games,
    "puzzles": lambda: len(outflank.Collection(FILE).puzzles()),
}

print(KINDS[KIND]())
