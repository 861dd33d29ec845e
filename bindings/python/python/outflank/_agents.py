"""A Python function as a player: rating it among the levels, and serving it over GTP."""

from __future__ import annotations

import math
import operator
import signal
import sys
import threading
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager, redirect_stdout
from dataclasses import dataclass, field
from typing import Any, TypeAlias

from outflank import _checks, _native
from outflank._checks import Move
from outflank._game import Game

# A function of one game, or a batched one of observations and legal actions.
Agent: TypeAlias = Callable[[Game], Move] | Callable[[Any, Any], Any]

MAX_U32 = 2**32 - 1


@dataclass(slots=True)
class LevelResult:
    """An agent's results against one level."""

    level: float
    wins: int
    draws: int
    losses: int
    games: list[Game] = field(repr=False)
    """Two for each opening. The agent has Black in the first of them."""


@dataclass(slots=True)
class Rating:
    """An agent's place on the ladder of levels, on which level 1 has 0 Elo."""

    elo: float
    """Infinite if the agent won every game or lost every game."""
    low: float
    high: float
    """The ends of the 95% interval, with the levels held at their published ratings."""
    level: float | None
    """The level that has this Elo, or `None` below level 1 and above level 10."""
    results: list[LevelResult]
    """From the lowest level up."""
    seed: int

    @property
    def error(self) -> float:
        """Half the width of the interval."""
        return (self.high - self.low) / 2

    def __str__(self) -> str:
        if self.elo == math.inf:
            return f"above {self.low:.0f} Elo: it won every game"
        if self.elo == -math.inf:
            return f"below {self.high:.0f} Elo: it lost every game"
        place = "above level 10" if self.elo > 0 else "below level 1"
        if self.level is not None:
            place = f"about level {self.level:.1f}"
        return f"{self.elo:.0f} ± {self.error:.0f} Elo, {place}"


def rate(
    agent: Agent,
    levels: Iterable[float] | float | None = None,
    games: int = 100,
    seed: int | None = None,
    *,
    batched: bool = False,
) -> Rating:
    """Plays `games` against each of `levels` from balanced openings, and gives the agent's Elo.

    `agent(game)` gets its own copy of a `Game`, and returns the name or the number of a move. With
    `batched`, `agent(observations, legal)` gets planes of shape (N, 2, 8, 8) and masks of shape
    (N, 65), and returns N numbers. It is never asked to pass. All games run side by side, so one
    call need not continue the game of the call before.

    Without `levels`, a few short matches find three levels around the agent. `seed` decides
    the openings and the levels' choices. An illegal move is a `ValueError`.
    """
    if levels is None:
        names = []
    else:
        names = [_checks.level(it) for it in (levels if isinstance(levels, Iterable) else [levels])]
        if not names:
            raise ValueError("levels: expected at least one, or None")
    # The library refuses both of these ends, and says what it takes.
    games, seed = min(max(operator.index(games), 0), MAX_U32), _checks.seed(seed)
    placed, matches = _native.rate(_mover(agent, batched), names, games, seed, _checks.new_call())
    results = []
    for level, (wins, draws, losses), played in matches:
        records, players = [Game._of(it) for it in played], ("agent", f"level {level:g}")
        for index, game in enumerate(records):
            game.black, game.white = players[index % 2], players[1 - index % 2]
        results.append(LevelResult(level, wins, draws, losses, records))
    return Rating(*placed, results, seed)


def serve_gtp(agent: Agent, *, name: str = "agent", batched: bool = False) -> None:
    """Speaks GTP on stdin and stdout with the moves of `agent`, until `quit` or the input's end.

    `agent` is what `rate` takes. What it prints goes to stderr. If it raises an exception or chooses
    an illegal move, the client is told why, and this function raises that exception or a
    `ValueError`. It is for a program's last line, since it may read on in stdin after it returns.
    """
    mover = _mover(agent, batched)
    sys.stdout.flush()
    with redirect_stdout(sys.stderr), _ctrl_c_ends_the_program():
        _native.serve_gtp(mover, name)


def _mover(agent: Callable[..., Any], batched: bool) -> Callable[[list[_native.Game]], list[Move]]:
    """Either kind of agent as a function from games to their moves."""
    if not callable(agent):
        raise TypeError(f"agent: expected a function, not {type(agent).__name__}")
    if not batched:
        return lambda games: [agent(Game._of(game)) for game in games]
    from outflank import arrays

    def moves(games: list[_native.Game]) -> list[Move]:
        boards = arrays.from_games(map(Game._of, games))
        chosen = agent(arrays.planes(boards), arrays.legal_actions(boards))
        return list(arrays._numbers(chosen, len(games)).tolist())

    return moves


@contextmanager
def _ctrl_c_ends_the_program() -> Iterator[None]:
    """Python's own handler would not run while the library waits for a command."""
    is_main = threading.current_thread() is threading.main_thread()
    if not is_main or signal.getsignal(signal.SIGINT) is not signal.default_int_handler:
        yield
        return
    signal.signal(signal.SIGINT, signal.SIG_DFL)
    try:
        yield
    finally:
        signal.signal(signal.SIGINT, signal.default_int_handler)
