"""The engine."""

from __future__ import annotations

import itertools
import json
import operator
import os
import threading
from collections.abc import Generator, Iterable, Iterator
from contextlib import contextmanager
from typing import Any

from outflank import _checks, _native
from outflank._checks import Moves, MultiPv, Window
from outflank._files import Path, absolute, existing
from outflank._game import Game, native_of
from outflank._results import Analysis, Estimate, Job, Review, Round, analysis_of, review_of

# The time of a move without a limit, as in the protocols.
DEFAULT_SECONDS = 1.0
# How many games a batch reads ahead for each job: at first, and at most.
FIRST_AHEAD, MOST_AHEAD = 2, 256

# Engines of the parent process, which could wait for their threads if they were freed.
_LEFT_BY_FORK: list[_native.Engine] = []

Results = Generator[Analysis, None, None]


class Engine:
    """Searches positions. Each method takes a `Game`, or any text that makes one.

    `threads` work on one search, with a table of `hash_mb` megabytes. `level` (1 to 10, such as 3 or
    8.5) or a classic `player` such as `"greedy"` weakens `choose` and `analyze`, with random choices
    that follow from `seed`.

    `book` is `True` for the built-in one, a file, or `False`. `choose` plays from it, and
    `analyze` and `review` use it when they have no limit. `weights` is a file to use in place of the
    built-in network, or of a classic player's built-in weights.

    The first of `depth`, `time` (in seconds) and `nodes` that is reached ends a search. Searches
    release the GIL. One engine answers one call at a time, so give each thread its own.
    """

    def __init__(
        self,
        *,
        threads: int = 1,
        level: float | None = None,
        player: str | None = None,
        seed: int | None = None,
        book: bool | Path | None = True,
        weights: Path | None = None,
        hash_mb: int = 64,
    ) -> None:
        if level is not None and player is not None:
            raise ValueError("level is for the engine, not a classic player")
        # A pickle holds these names, and may be loaded in another folder.
        weights_file = None if weights is None else absolute(existing(weights))
        book_file = None if book is None or isinstance(book, bool) else absolute(existing(book))
        self._settings: dict[str, Any] = {
            "threads": threads,
            "level": level,
            "player": player,
            "seed": seed,
            "book": book_file or book,
            "weights": weights_file,
            "hash_mb": hash_mb,
        }
        self._needs_a_limit = level is None and player is None
        self._setup = _native.Setup(
            _checks.whole("threads", threads, 1, _checks.MAX_THREADS),
            _checks.whole("hash_mb", hash_mb, 1, _checks.MAX_HASH_MB),
            weights_file,
            None if level is None else _checks.level(level),
            player,
            book_file,
            bool(book),
        )
        self._start()
        name = player or f"level {level}"
        if weights_file and not self._setup.uses_weights():
            _checks.warn(f"weights: {name} evaluates no positions, so its moves do not change")
        if book_file and not self._setup.uses_book():
            _checks.warn(f"book: {name} never plays from a book")

    def _start(self) -> None:
        """Begins with new threads and a new table. Without a seed, it draws a new one."""
        self._native = _native.Engine(self._setup, _checks.seed(self._settings["seed"]))
        self._lock, self._process = threading.RLock(), os.getpid()
        self._call: _native.Call | None = None

    def analyze(
        self,
        game: Game | str,
        *,
        depth: int | None = None,
        time: float | None = None,
        nodes: int | None = None,
        multipv: MultiPv = None,
        moves: Moves = None,
        selectivity: int | None = None,
    ) -> Analysis:
        """The best move, as `outflank analyze` gives it.

        With no limit the depth is 16, and the book gives the scores that it knows better.
        `multipv`, a number or `"all"`, also scores that many of the best moves. Only `moves` are
        searched, if given. `selectivity`, from 50 to 99, searches to the end at that confidence.
        """
        limits = _checks.limits(depth, time, nodes, multipv, moves=moves, selectivity=selectivity)
        return self._search(game, limits)

    def solve(
        self,
        game: Game | str,
        *,
        wld: bool = False,
        time: float | None = None,
        nodes: int | None = None,
        multipv: MultiPv = None,
        moves: Moves = None,
        window: Window = None,
        selectivity: int | None = None,
        checkpoint: Path | None = None,
    ) -> Analysis:
        """Proves the score, or with `wld` only who wins. Under a limit, look at `certainty`.

        A `window` of two scores proves only a bound if the score does not lie between them. A
        `checkpoint` is a file of proven bounds, which the solve starts from and appends to.
        """
        limits = _checks.limits(
            None,
            time,
            nodes,
            multipv,
            wld=bool(wld),
            window=window,
            selectivity=selectivity,
            moves=moves,
        )
        if checkpoint is None:
            return self._search(game, limits)
        with self._turn() as call:
            found = self._native.solve_with(native_of(game), limits, os.fspath(checkpoint), call)
        return analysis_of(_from_checkpoint(checkpoint, *found))

    def estimate(
        self, game: Game | str, *, wld: bool = False, moves: Moves = None, window: Window = None
    ) -> Estimate:
        """What `solve` is expected to cost. This takes a few seconds at most."""
        limits = _checks.limits(wld=bool(wld), window=window, moves=moves)
        with self._turn() as call:
            keys = json.loads(self._native.estimate(native_of(game), limits, call))
        if keys is None:
            raise InterruptedError("stopped before there was an estimate")
        return Estimate(**keys)

    def split(
        self,
        game: Game | str,
        count: int,
        *,
        checkpoint: Path | None = None,
        wld: bool = False,
        moves: Moves = None,
        window: Window = None,
    ) -> Round:
        """Up to `count` jobs that would complete `solve`, and none once `checkpoint` has the proof."""
        limits = _checks.limits(wld=bool(wld), window=window, moves=moves)
        count = _checks.whole("count", count, 1, _checks.MAX_JOBS)
        path = None if checkpoint is None else os.fspath(checkpoint)
        with self._turn() as call:
            found = self._native.split(native_of(game), limits, count, path, call)
        jobs, nodes = _from_checkpoint(checkpoint, *found)
        if jobs is None:
            raise InterruptedError("stopped before the jobs were known")
        return Round([Job(**job) for job in jobs], nodes)

    def choose(
        self,
        game: Game | str,
        *,
        depth: int | None = None,
        time: float | None = None,
        nodes: int | None = None,
        clock: float | None = None,
        increment: float = 0.0,
    ) -> str:
        """The move to play, from the book if it has one. It is not played.

        `clock` is the seconds that the mover has left, and `increment` is added to it after each
        move. With no limit, clock or level, a search takes one second.
        """
        if self._needs_a_limit and all(it is None for it in (depth, time, nodes, clock)):
            time = DEFAULT_SECONDS
        limits = _checks.limits(depth, time, nodes, None, (clock, increment or None))
        with self._turn() as call:
            return self._native.choose(native_of(game), limits, call)

    def review(
        self,
        game: Game | str,
        *,
        depth: int | None = None,
        time: float | None = None,
        nodes: int | None = None,
        solve_from: int | None = None,
    ) -> Review:
        """Every move beside the best one, as `outflank review` gives it.

        The limits are for each move. With none the depth is 12, and the book gives the scores that
        it knows better. From `solve_from` empties on, 20 by default, moves are solved.
        """
        game, limits = native_of(game), _checks.limits(depth, time, nodes)
        if not game.moves:
            raise ValueError("there are no moves to review; `analyze` takes a position")
        if solve_from is not None:
            solve_from = _checks.whole("solve_from", solve_from, 0, 64)
        with self._turn() as call:
            text = self._native.review(game, limits, solve_from, call)
        return review_of(json.loads(text))

    def analyze_many(
        self,
        games: Iterable[Game | str],
        *,
        depth: int | None = None,
        time: float | None = None,
        nodes: int | None = None,
        multipv: MultiPv = None,
        moves: Moves = None,
        selectivity: int | None = None,
        jobs: int = 1,
    ) -> Results:
        """`analyze` for each game, `jobs` at once, lazily and in order.

        A small batch is searched by this engine itself. In a larger one, each job has a table and
        threads like this engine's. A `ValueError` of a game comes after the results before it.
        """
        limits = _checks.limits(depth, time, nodes, multipv, moves=moves, selectivity=selectivity)
        return self._search_many(games, limits, jobs)

    def solve_many(
        self,
        games: Iterable[Game | str],
        *,
        wld: bool = False,
        time: float | None = None,
        nodes: int | None = None,
        multipv: MultiPv = None,
        moves: Moves = None,
        window: Window = None,
        selectivity: int | None = None,
        jobs: int = 1,
    ) -> Results:
        """`solve` for each game, in the way of `analyze_many`."""
        limits = _checks.limits(
            None,
            time,
            nodes,
            multipv,
            wld=bool(wld),
            window=window,
            selectivity=selectivity,
            moves=moves,
        )
        return self._search_many(games, limits, jobs)

    def stop(self) -> None:
        """From another thread: makes the search under way return what it has. A batch has `close`."""
        if call := self._call:
            call.stop()

    @contextmanager
    def _turn(self) -> Iterator[_native.Call]:
        # Neither the engine's threads nor one that held the lock have come through a fork.
        if self._process != os.getpid():
            _LEFT_BY_FORK.append(self._native)
            self._start()
        with self._lock:
            self._call = _checks.new_call()
            yield self._call

    def _search(self, game: Game | str, limits: _native.Limits) -> Analysis:
        with self._turn() as call:
            text = self._native.analyze(native_of(game), limits, call)
        return analysis_of(json.loads(text))

    def _search_many(
        self, games: Iterable[Game | str], limits: _native.Limits, jobs: int
    ) -> Results:
        if isinstance(games, str):
            raise TypeError("expected several games, not one string")
        jobs = _checks.whole("jobs", jobs, 1, _checks.MAX_THREADS)
        with self._turn():
            return self._results(self._native.batch(limits, jobs), iter(games), jobs, self._process)

    def _results(
        self, batch: _native.Batch, games: Iterator[Game | str], jobs: int, process: int
    ) -> Results:
        """Searches with this engine while the batch is small, and hands the rest to the jobs."""
        call = _checks.new_call()
        for game in map(native_of, games):
            _refuse_fork(process)
            text = None
            # If another thread is using this engine, the jobs need not wait for it.
            if self._lock.acquire(blocking=False):
                try:
                    later = operator.length_hint(games, -1)
                    text = batch.search_here(
                        self._native, game, later if later >= 0 else None, call
                    )
                finally:
                    self._lock.release()
            if text is None:
                yield from _results_of_jobs(batch, itertools.chain([game], games), jobs, process)
                return
            yield analysis_of(json.loads(text))

    def __copy__(self) -> Engine:
        """A new engine with the same settings, weights and book. No file is read again."""
        engine = object.__new__(type(self))
        vars(engine).update(vars(self))
        engine._start()
        return engine

    def __deepcopy__(self, memo: dict[int, Any]) -> Engine:
        return self.__copy__()

    def __getstate__(self) -> dict[str, Any]:
        """A pickle holds only the settings, from which a new engine is made."""
        return self._settings

    def __setstate__(self, settings: dict[str, Any]) -> None:
        Engine.__init__(self, **settings)

    def __repr__(self) -> str:
        given = (f"{key}={value!r}" for key, value in self._settings.items() if value is not None)
        return f"Engine({', '.join(given)})"


def _from_checkpoint(checkpoint: Path | None, text: str, damaged_lines: list[int]) -> Any:
    """The result in `text`, after a warning of any lines that were skipped."""
    if damaged_lines:
        _checks.warn(f"{checkpoint}: line {damaged_lines[0]}: damaged, and so skipped")
    return json.loads(text)


def _refuse_fork(process: int) -> None:
    if process != os.getpid():
        raise RuntimeError("the jobs of this batch are in the parent process")


def _results_of_jobs(
    batch: _native.Batch, games: Iterator[Game | str], jobs: int, process: int
) -> Results:
    """Keeps the jobs fed. It reads further ahead as more results are asked for."""
    submitted = taken = 0
    has_more, fault = True, None
    try:
        while has_more or taken < submitted:
            _refuse_fork(process)
            ahead = min(FIRST_AHEAD * jobs + taken, MOST_AHEAD * jobs)
            try:
                while has_more and submitted < taken + ahead:
                    batch.submit(native_of(next(games)))
                    submitted += 1
            except StopIteration:
                has_more = False
            except ValueError as error:
                has_more, fault = False, error
            ready = json.loads(batch.take())
            taken += len(ready)
            # A caller such as `zip` takes the last result and never asks again.
            if not has_more and taken == submitted:
                batch.close()
            for keys in ready:
                yield analysis_of(keys)
    finally:
        batch.close()
    if fault is not None:
        raise fault
