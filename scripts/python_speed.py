#!/usr/bin/env python3
"""Times the Python package beside the native command. Run it with the package installed.

    scripts/python_speed.py OUTFLANK POSITIONS

POSITIONS is a file of some tens of thousands. Each figure is the median of turns that alternate.
"""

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

import outflank

TURNS = 5
# Searches of a few milliseconds each, for the threads.
THREAD_POSITIONS, THREAD_DEPTH = 1500, 8
INTERRUPTS = 20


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


def main() -> None:
    if len(sys.argv) != 3:
        sys.exit(__doc__)
    _, program, path = sys.argv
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
    main()
