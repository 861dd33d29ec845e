"""Environments for reinforcement learning. This module needs NumPy.

`VectorEnv` steps many games at once. `outflank.env.gymnasium` and `outflank.env.pettingzoo` fit the
game to those libraries. Observations and actions are the planes and moves of `outflank.arrays`.
"""

from __future__ import annotations

from dataclasses import dataclass
from typing import Literal

# This comes first, because it says what to do if NumPy is missing.
from outflank import Engine, _checks, _native, arrays

# isort: split
import numpy as np
from numpy.typing import ArrayLike, NDArray

__all__ = ["ACTIONS", "Step", "VectorEnv"]

ACTIONS = arrays.PASS + 1
"""How many actions there are: the 64 squares, and the pass."""

# One step of so many games takes about a gigabyte.
_MAX_GAMES = 2**22


@dataclass(slots=True, eq=False)
class Step:
    """N games after a step. Its arrays are new, so they can be kept without a copy.

    The first four fields are about the next move. Where a game has just ended, that is the first
    move of a new game. The others are about the last move, and are 0 unless it ended its game.
    """

    observations: NDArray[np.uint8]
    """Shape (N, 2, 8, 8): the discs of the side to move, and those of its opponent."""
    boards: NDArray[np.uint64]
    """Shape (N, 2): the same as bitboards."""
    legal: NDArray[np.bool_]
    """Shape (N, 65): the legal actions, of which there is always at least one."""
    players: NDArray[np.int8]
    """Shape (N,): the side to move, which is 0 for Black and 1 for White."""
    done: NDArray[np.bool_]
    """Shape (N,): whether the game has ended."""
    rewards: NDArray[np.float32]
    """Shape (N,): 1, 0 or -1 for the side that took the action."""
    margins: NDArray[np.int8]
    """Shape (N,): that side's margin in discs."""
    forfeits: NDArray[np.bool_]
    """Shape (N,): whether it lost by an illegal action."""
    final_boards: NDArray[np.uint64]
    """Shape (N, 2): its discs and its opponent's as the game ended."""


class VectorEnv:
    """`n` games that each take one action in a step. A game that ends begins anew in the same step.

    Without an `opponent`, the caller moves for both sides, whose colours alternate. An opponent is
    a level or the name of a classic player. It has no book, and answers each action within the step.
    The caller then has `side`, `"X"` or `"O"`, or without that a random side in each game.

    A forced pass is the action 64. With `openings`, each game begins from a random balanced opening.
    An illegal action is a `ValueError` that changes no game, or with `illegal="lose"` it loses its
    game by 64 discs. `seed` decides every random choice.
    """

    def __init__(
        self,
        n: int,
        seed: int | None = None,
        opponent: float | str | None = None,
        *,
        side: str | None = None,
        openings: bool = False,
        illegal: Literal["raise", "lose"] = "raise",
    ) -> None:
        if illegal not in ("raise", "lose"):
            raise ValueError('illegal: expected "raise" or "lose"')
        if side is not None and opponent is None:
            raise ValueError("side: give an opponent too, since in self-play you have both sides")
        self.n = _checks.whole("n", n, 1, _MAX_GAMES)
        setup = None if opponent is None else _setup_of(opponent)
        self._games = _native.Environment(self.n, setup, side, bool(openings), illegal == "lose")
        # The first `reset` uses this up.
        self._seed: int | None = _checks.seed(seed)

    def reset(self, seed: int | None = None) -> Step:
        """Begins all games anew. With a `seed` it does what a new environment with that seed would."""
        self._games.reset(self._seed if seed is None else _checks.seed(seed), _checks.new_call())
        self._seed = None
        done, forfeits = np.zeros((2, self.n), bool)
        return self._step(done, np.zeros(self.n, np.int8), forfeits, np.zeros(2 * self.n, "u8"))

    def step(self, actions: ArrayLike) -> Step:
        """Takes one action in each game. The GIL is released, and Ctrl-C ends a long step."""
        self._require_reset()
        return self._step(*self._games.step(arrays._numbers(actions, self.n), _checks.new_call()))

    def random_actions(self) -> NDArray[np.int64]:
        """A random legal action for each game. Asking for them changes no other random choice."""
        self._require_reset()
        return self._games.random_moves()

    def _require_reset(self) -> None:
        if self._seed is not None:
            raise RuntimeError("call reset() first, which begins the games")

    def _step(
        self,
        done: NDArray[np.bool_],
        margins: NDArray[np.int8],
        forfeits: NDArray[np.bool_],
        final_discs: NDArray[np.uint64],
    ) -> Step:
        discs, players = self._games.positions()
        boards, rewards = discs.reshape(-1, 2), np.sign(margins).astype(np.float32)
        position = arrays._planes(boards), boards, _native.legal_actions(boards), players
        return Step(*position, done, rewards, margins, forfeits, final_discs.reshape(-1, 2))


def _setup_of(opponent: float | str) -> _native.Setup:
    if isinstance(opponent, str):
        return _native.Setup(1, 1, None, None, opponent, None, False)
    if isinstance(opponent, Engine):
        raise TypeError("opponent: expected a level or the name of a classic player, not an Engine")
    return _native.Setup(1, 1, None, _checks.level(opponent), None, None, False)
