#!/usr/bin/env python3
"""Times the Python package. Run it with the package installed.

    scripts/python_speed.py                     beside OpenSpiel and pgx, which it needs
    scripts/python_speed.py OUTFLANK POSITIONS  beside the native command

POSITIONS is a file of some tens of thousands. Each figure is the median of turns that alternate.
The first form runs on one core and counts CPU time, so other programs disturb it little.
"""

import os
import random
import signal
import statistics
import subprocess
import sys
import threading
import time
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from functools import partial
from itertools import islice
from typing import Any

import outflank

TURNS = 5
# Searches of a few milliseconds each, for the threads.
THREAD_POSITIONS, THREAD_DEPTH = 1500, 8
INTERRUPTS = 20
ENV_GAMES, ENV_STEPS, LARGE_BATCH, SMALL_BATCH = 4096, 64, 1 << 20, 8
# Short work gets many short turns, so that the contenders meet the same load on the machine.
SHORT_TURNS = 101

Work = Callable[[], object]


def seconds(work: Callable[[], object]) -> float:
    started = time.perf_counter()
    work()
    return time.perf_counter() - started


def speed_ratio(ours: Callable[[], object], other: Callable[[], object]) -> float:
    return statistics.median(seconds(other) / seconds(ours) for _ in range(TURNS))


def batch(path: str, jobs: int) -> None:
    for _ in outflank.Engine().analyze_many(outflank.read(path), depth=4, jobs=jobs):
        pass


def one_by_one(games: list[outflank.Game], threads: int) -> None:
    def work(share: int) -> None:
        engine = outflank.Engine()
        for game in games[share::threads]:
            engine.analyze(game, depth=THREAD_DEPTH)

    with ThreadPoolExecutor(threads) as pool:
        list(pool.map(work, range(threads)))


def interrupt_delay(engine: outflank.Engine, after: float) -> float:
    sent: list[float] = []

    def send() -> None:
        sent.append(time.perf_counter())
        signal.raise_signal(signal.SIGINT)

    threading.Timer(after, send).start()
    try:
        engine.solve("f5")
    except KeyboardInterrupt:
        return time.perf_counter() - sent[0]
    raise AssertionError("the opening has been solved")


def cpu_seconds(contenders: dict[str, Work], repeats: int = 1) -> dict[str, float]:
    """The median time of one call of each. A first call, in which JAX compiles, does not count."""
    times: dict[str, list[float]] = {name: [] for name in contenders}
    for _ in range(1 + (TURNS if repeats == 1 else SHORT_TURNS)):
        for name, work in contenders.items():
            started = time.process_time()
            for _ in range(repeats):
                work()
            times[name].append((time.process_time() - started) / repeats)
    return {name: statistics.median(turns[1:]) for name, turns in times.items()}


def report(title: str, unit: str, scale: float, seconds: dict[str, float]) -> None:
    print(title)
    first = next(iter(seconds.values()))
    for name, it in seconds.items():
        print(f"  {name:32}{it * scale:10.4g} {unit}   the first takes {first / it:.3f} of this")


def random_games(othello: Any) -> None:
    def ours() -> None:
        game = outflank.Game()
        while not game.is_over():
            game.play(random.choice(game.legal_moves()))

    def openspiel() -> None:
        state = othello.new_initial_state()
        while not state.is_terminal():
            state.apply_action(random.choice(state.legal_actions()))

    seconds = cpu_seconds({"outflank": ours, "OpenSpiel": openspiel}, 50)
    report("A random game", "µs", 1e6, seconds)
    texts = {"3 moves": "f5d6c3", "a board": outflank.Game("f5").to("board")}
    seconds = cpu_seconds({it: partial(outflank.Game, texts[it]) for it in texts}, 500)
    report("Game(text)", "µs", 1e6, seconds)


def environments(othello: Any) -> None:
    """All three replay the same actions, so choosing them costs nothing. All make observations."""
    import jax
    import pgx

    from outflank.env import VectorEnv

    env, actions = VectorEnv(ENV_GAMES, seed=1), []
    env.reset()
    for _ in range(ENV_STEPS):
        actions.append(env.random_actions())
        env.step(actions[-1])

    def ours() -> None:
        env.reset()
        for row in actions:
            env.step(row)

    # This spares pgx the resets, which it has only as an experimental wrapper.
    peer = pgx.make("othello")
    begin, advance = jax.jit(jax.vmap(peer.init)), jax.jit(jax.vmap(peer.step))
    keys = jax.random.split(jax.random.PRNGKey(1), ENV_GAMES)
    jax_actions = [jax.numpy.asarray(row, "int32") for row in actions]

    def with_pgx() -> None:
        state = begin(keys)
        for row in jax_actions:
            state = advance(state, row)
        jax.block_until_ready(state)

    # OpenSpiel steps one game at a time, so a part of the games tells its rate.
    part = 64
    lines = list(zip(*(row[: ENV_GAMES // part].tolist() for row in actions), strict=True))

    def openspiel() -> None:
        for line in lines:
            state = othello.new_initial_state()
            for action in line:
                state.apply_action(action)
                if state.is_terminal():
                    state = othello.new_initial_state()
                state.observation_tensor(), state.legal_actions_mask()

    seconds = cpu_seconds({"outflank": ours, "pgx": with_pgx, "OpenSpiel": openspiel})
    seconds["OpenSpiel"] *= part
    report(f"A step of one of {ENV_GAMES} games", "ns", 1e9 / ENV_GAMES / ENV_STEPS, seconds)


def batches() -> None:
    import numpy as np

    from outflank import arrays
    from outflank.env import VectorEnv

    env, engine = VectorEnv(LARGE_BATCH // ENV_STEPS, seed=1), outflank.Engine()
    step, played = env.reset(), []
    for _ in range(ENV_STEPS):
        played.append((step.boards, env.random_actions()))
        step = env.step(played[-1][1])
    order = np.random.default_rng(1).permutation(LARGE_BATCH)
    boards, moves = (np.concatenate(it)[order] for it in zip(*played, strict=True))
    large: dict[str, Work] = {
        "arrays.play": partial(arrays.play, boards, moves),
        "arrays.legal_actions": partial(arrays.legal_actions, boards),
        "arrays.symmetries": partial(arrays.symmetries, boards),
        "arrays.canonical": partial(arrays.canonical, boards),
        "arrays.evaluate": partial(arrays.evaluate, engine, boards),
    }
    report(f"One of {LARGE_BATCH} boards", "ns", 1e9 / LARGE_BATCH, cpu_seconds(large))

    boards, moves = (it[:SMALL_BATCH] for it in played[ENV_STEPS // 3])
    games, numbers = list(arrays.to_games(boards)), moves.tolist()

    def play_each() -> None:
        for game, number in zip(games, numbers, strict=True):
            game.play(number)
            _ = game.bitboards, game.undo()

    small: dict[str, Work] = {"arrays.play": partial(arrays.play, boards, moves), "loop": play_each}
    report(f"Playing {SMALL_BATCH} moves", "µs", 1e6, cpu_seconds(small, 500))
    for depth in 1, 4:
        report(
            f"Analysing {SMALL_BATCH} positions to depth {depth}",
            "µs",
            1e6,
            cpu_seconds(analyses(engine, games, depth), 5),
        )


def analyses(engine: outflank.Engine, games: list[outflank.Game], depth: int) -> dict[str, Work]:
    from outflank import arrays

    boards = arrays.from_games(games)
    return {
        "loop": lambda: [engine.analyze(game, depth=depth) for game in games],
        "analyze_many": lambda: list(engine.analyze_many(games, depth=depth)),
        "analyze_many, 2 jobs": lambda: list(engine.analyze_many(games, depth=depth, jobs=2)),
        "arrays.analyze": partial(arrays.analyze, engine, boards, depth=depth),
        "loop over to_games": lambda: [
            engine.analyze(it, depth=depth) for it in arrays.to_games(boards)
        ],
    }


def beside_peers() -> None:
    # JAX sizes its pool of threads when it is imported.
    if hasattr(os, "sched_setaffinity"):
        os.sched_setaffinity(0, [min(os.sched_getaffinity(0))])
    os.environ["JAX_PLATFORMS"] = "cpu"
    import pyspiel

    othello = pyspiel.load_game("othello")
    random_games(othello)
    environments(othello)
    batches()


def beside_the_command(program: str, path: str) -> None:
    for jobs in 1, 2:
        words = [program, "analyze", path, "--depth=4", f"--jobs={jobs}", "--format=jsonl"]
        command = partial(subprocess.run, words, stdout=subprocess.DEVNULL, check=True)
        ratio = speed_ratio(partial(batch, path, jobs), command)
        print(f"analyze_many, {jobs} at once: {ratio:.2f} of the command's rate")
    games = list(islice(outflank.read(path), THREAD_POSITIONS))
    ratio = speed_ratio(partial(one_by_one, games, 2), partial(one_by_one, games, 1))
    print(f"two threads: {ratio:.2f} times one")
    engines = [outflank.Engine(threads=threads) for threads in (1, 2)]
    delays = [interrupt_delay(it, 0.2 + n / 70) for it in engines for n in range(INTERRUPTS)]
    print(f"Ctrl-C: {max(delays):.3f} s at worst")


if __name__ == "__main__":
    match sys.argv[1:]:
        case []:
            beside_peers()
        case [program, path]:
            beside_the_command(program, path)
        case _:
            sys.exit(__doc__)
