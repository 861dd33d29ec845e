"""Many games. The fields of the results are the keys of the JSON in `docs/many-games.md`."""

from __future__ import annotations

import json
import os
from collections.abc import Iterable
from dataclasses import dataclass
from typing import Any

from outflank import _checks, _native
from outflank._engine import Engine
from outflank._files import Path, read
from outflank._game import Game, native_of
from outflank._results import Json, Line

MAX_PUZZLE_EMPTIES = 24
MAX_YEAR = 9999

Source = Path | Game | Iterable[Game | str]


@dataclass(slots=True)
class Tally:
    """How some games ended for one side. `games` is the sum of the other four."""

    games: int
    wins: int
    draws: int
    losses: int
    unfinished: int


@dataclass(slots=True)
class Continuation(Tally):
    """A move that was played in a position, with the results for the side that made it."""

    move: str
    same: list[str]
    """In a symmetric position, the other moves that are the same move."""
    opening: str | None
    score: float | None
    """`None`, like `certainty`, unless an engine was given."""
    exact: bool
    certainty: str | None


@dataclass(slots=True)
class GameSummary:
    """A game of a collection. `Game(summary.moves)` has its moves."""

    black: str | None
    white: str | None
    event: str | None
    date: str | None
    result: str | None
    opening: str | None
    moves: str


@dataclass(slots=True)
class Group(Tally):
    """Some of a player's games. `loss` is the mean discs lost in the `reviewed` ones."""

    reviewed: int
    loss: float | None
    side: str | None = None
    opening: str | None = None
    year: int | None = None


@dataclass(slots=True)
class Phase:
    """The mean discs lost in the opening, the midgame or the endgame, and all its mistakes."""

    phase: str
    games: int
    loss: float
    opponent_loss: float
    mistakes: int
    exact: bool


# Only one of the two bases of a `Habit` can have slots.
@dataclass
class Slip:
    """A move beside a better one. `board` is the one before it."""

    board: str
    side: str
    ply: int
    move: str
    score: float
    best: str
    best_score: float
    exact: bool


@dataclass(slots=True)
class ThrownWin(Slip):
    """The last move that gave away a won position, in a game that the player did not win."""

    game: GameSummary


@dataclass(slots=True)
class Habit(Slip, Tally):
    """The same bad move in several games, with its mean `loss` and the results of those games."""

    after: str
    opening: str | None
    loss: float


@dataclass(slots=True)
class Report(Tally):
    """A player's results and mistakes."""

    player: str
    reviewed: int
    loss: float | None
    colours: list[Group]
    openings: list[Group]
    years: list[Group]
    phases: list[Phase]
    thrown_wins: list[ThrownWin]
    recurring_mistakes: list[Habit]


@dataclass(slots=True)
class Puzzle(Line):
    """A position in which only `move` wins, or saves the draw. `pv` is its solution."""

    board: str
    side: str
    empties: int
    difficulty: float
    played: str
    played_score: float
    game: GameSummary
    moves: list[Line]
    obf: str
    """The position with every move's score, as a line of OBF."""
    sgf: str
    """The position with its solution, as SGF."""


class Collection:
    """The main lines of many games, with their players, dates and results.

    Each source is the path of a file, a `Game`, or several games such as `read` gives. A file may
    also hold the JSON lines of `outflank review`, whose verdicts then serve `report`.

    The methods choose games by `player`, of whose name a part is enough if it fits one player; by
    the `side` that the player had; and by the years `since` and `until`. A name that fits several
    players, or none, is a `ValueError` that lists the candidates.
    """

    def __init__(self, *sources: Source) -> None:
        self._native = _native.Collection()
        for source in sources:
            self.add(source)

    def add(self, source: Source) -> None:
        """Adds games. A bad record is a `ValueError`; pass `read(path, errors="warn")` to go on."""
        if isinstance(source, str | os.PathLike):
            source = read(source)
        for game in [source] if isinstance(source, Game) else source:
            self._native.add(native_of(game))

    def __len__(self) -> int:
        return len(self._native)

    def __repr__(self) -> str:
        return f"<Collection of {len(self)} games>"

    def explore(
        self,
        after: Game | str = "",
        *,
        player: str | None = None,
        side: str | None = None,
        since: int | None = None,
        until: int | None = None,
        engine: Engine | None = None,
        depth: int | None = None,
    ) -> list[Continuation]:
        """The moves that were played in a position or its mirror images, the most frequent first.

        With an `engine` they get scores: to `depth`, or else from its book or to depth 12.
        """
        line, wanted = native_of(after), _filter(player, side, since, until)
        limits = _checks.limits(depth)
        if engine is None:
            text = self._native.explore(line, wanted, None, limits, _checks.new_call())
        else:
            with engine._turn() as call:
                text = self._native.explore(line, wanted, engine._setup, limits, call)
        return [Continuation(**keys) for keys in json.loads(text)]

    def games(
        self,
        after: Game | str = "",
        *,
        player: str | None = None,
        side: str | None = None,
        since: int | None = None,
        until: int | None = None,
    ) -> list[Game]:
        """The games that reached a position or its mirror images, each as it was played."""
        found = self._native.games(native_of(after), _filter(player, side, since, until))
        return [Game._of(game) for game in found]

    def report(
        self,
        player: str,
        *,
        side: str | None = None,
        since: int | None = None,
        until: int | None = None,
        engine: Engine | None = None,
        depth: int | None = None,
        solve_from: int | None = None,
        jobs: int = 1,
    ) -> Report:
        """A player's results, and from the games that have a review, lost discs and mistakes.

        An `engine` first reviews the other games, `jobs` at once, as its `review` would. The
        collection keeps those reviews. Without an engine, nothing is searched.
        """
        wanted = _filter(player, side, since, until)
        if solve_from is not None:
            solve_from = _checks.whole("solve_from", solve_from, 0, 64)
        settings, jobs = (_checks.limits(depth), solve_from), _jobs(jobs)
        if engine is not None:
            with engine._turn() as call:
                self._native.review(wanted, settings, engine._setup, jobs, call)
        return _report_of(json.loads(self._native.report(wanted)))

    def puzzles(
        self,
        *,
        player: str | None = None,
        side: str | None = None,
        since: int | None = None,
        until: int | None = None,
        empties: tuple[int, int] = (8, 16),
        count: int | None = None,
        seed: int | None = None,
        engine: Engine | None = None,
        jobs: int = 1,
    ) -> list[Puzzle]:
        """Proven positions in which a player missed the only good move, the easiest first.

        The search ends after `count` puzzles. With a `seed` it takes the games in a random order.
        """
        fewest, most = empties
        most = _checks.whole("empties", most, 2, MAX_PUZZLE_EMPTIES)
        settings = (
            _checks.whole("empties", fewest, 0, most),
            most,
            None if count is None else _checks.whole("count", count, 1, _checks.MAX_U64),
            None if seed is None else _checks.seed(seed),
        )
        wanted, engine = _filter(player, side, since, until), engine or Engine(book=False)
        with engine._turn() as call:
            found = self._native.puzzles(wanted, settings, engine._setup, _jobs(jobs), call)
        return [_puzzle_of(json.loads(text), obf=obf, sgf=sgf) for text, obf, sgf in found]


def _filter(
    player: str | None, side: str | None, since: int | None, until: int | None
) -> tuple[str | None, str | None, int | None, int | None]:
    if side is not None and player is None:
        raise ValueError("side: give player too")
    first = None if since is None else _checks.whole("since", since, 0, MAX_YEAR)
    last = None if until is None else _checks.whole("until", until, first or 0, MAX_YEAR)
    return player, side, first, last


def _jobs(jobs: int) -> int:
    return _checks.whole("jobs", jobs, 1, _checks.MAX_THREADS)


def _with_game(keys: Json) -> Json:
    return keys | {"game": GameSummary(**keys["game"])}


def _puzzle_of(keys: Json, **texts: Any) -> Puzzle:
    keys["moves"] = [Line(**line) for line in keys["moves"]]
    return Puzzle(**_with_game(keys), **texts)


def _report_of(keys: Json) -> Report:
    for part in ("colours", "openings", "years"):
        keys[part] = [Group(**group) for group in keys[part]]
    keys["phases"] = [Phase(**phase) for phase in keys["phases"]]
    keys["thrown_wins"] = [ThrownWin(**_with_game(win)) for win in keys["thrown_wins"]]
    keys["recurring_mistakes"] = [Habit(**habit) for habit in keys["recurring_mistakes"]]
    return Report(**keys)
