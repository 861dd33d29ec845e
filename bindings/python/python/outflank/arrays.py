"""Batches of positions and their labels as NumPy arrays. Only this module needs NumPy.

A batch of N positions has no colours. It is the discs of the side to move and of its opponent, as
either of these, and every function takes both:

- bitboards: shape (N, 2) of `uint64`, where a1 is bit 0, b1 is bit 1 and h8 is bit 63;
- planes: shape (N, 2, 8, 8) of 0 and 1, by row and then column, with a1 at [0, 0].

A square's number is its bit, and its place in `outflank.SQUARES`.
"""

import operator
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, fields

from outflank import _native
from outflank._engine import Engine
from outflank._game import SQUARES, Game, native_of
from outflank._results import Analysis

try:
    import numpy as np
    from numpy.typing import ArrayLike, NDArray
except ImportError as error:
    raise ImportError("outflank.arrays needs NumPy: pip install numpy") from error

__all__ = [
    "GAME_OVER",
    "PASS",
    "Labels",
    "analyze",
    "bitboards",
    "from_games",
    "legal_moves",
    "planes",
    "solve",
    "to_games",
]

PASS = 64
GAME_OVER = -1

_NUMBERS: dict[str | None, int] = {
    **{name: number for number, name in enumerate(SQUARES)},
    "pass": PASS,
    None: GAME_OVER,
}
# The order of the bytes is that of the squares on any machine.
_BITBOARD = np.dtype("<u8")


@dataclass(slots=True, eq=False)
class Labels:
    """An engine's verdicts on N positions. Labels are equal if all of their arrays are."""

    scores: NDArray[np.float32]
    """Shape (N,): discs for the side to move."""
    moves: NDArray[np.int8]
    """Shape (N,): the best move's square, `PASS` or `GAME_OVER`."""
    exact: NDArray[np.bool_]
    """Shape (N,): whether the score is proven."""
    legal: NDArray[np.bool_]
    """Shape (N, 64): where the side to move can place a disc."""
    move_scores: NDArray[np.float32] | None
    """Shape (N, 64), with `all_moves`: the score of each legal square, and NaN elsewhere."""

    def __eq__(self, other: object) -> bool:
        if not isinstance(other, Labels):
            return NotImplemented
        pairs = ((getattr(self, it.name), getattr(other, it.name)) for it in fields(self))
        return all(
            ours is theirs
            if ours is None or theirs is None
            else np.array_equal(ours, theirs, equal_nan=True)
            for ours, theirs in pairs
        )


def from_games(games: Iterable[Game | str]) -> NDArray[np.uint64]:
    """The bitboards of each game's last position."""
    discs = (side for game in games for side in native_of(game).bitboards())
    return np.fromiter(discs, _BITBOARD).reshape(-1, 2)


def to_games(boards: ArrayLike, side: str = "X") -> Iterator[Game]:
    """Each position as a game, in which the side to move has this colour."""
    return (Game.from_bitboards(mover, opponent, side) for mover, opponent in bitboards(boards))


def bitboards(boards: ArrayLike) -> NDArray[np.uint64]:
    """A batch of either kind as bitboards. Signed ones, as from PyTorch, keep their bits."""
    array = np.asarray(boards)
    # NumPy makes floats of a list of integers that do not all fit the signed type.
    if isinstance(boards, list) and array.dtype.kind == "f" and array.ndim == 2:
        array = np.array([[operator.index(it) for it in pair] for pair in boards], _BITBOARD)
    if array.shape[1:] == (2, 8, 8):
        if not np.isin(array, (0, 1)).all():
            raise ValueError("planes hold only 0 and 1")
        packed = np.packbits(array.astype(bool).reshape(-1, 128), axis=1, bitorder="little")
        array = np.ascontiguousarray(packed).view(_BITBOARD)
    elif array.shape[1:] != (2,):
        raise ValueError(f"expected the shape (N, 2) or (N, 2, 8, 8), not {array.shape}")
    elif array.dtype.kind not in "iu" or array.dtype.itemsize != _BITBOARD.itemsize:
        raise ValueError(f"bitboards are 64-bit integers, not {array.dtype}; give dtype=np.uint64")
    pairs = np.ascontiguousarray(array.astype(_BITBOARD, copy=False))
    if (shared := np.flatnonzero(pairs[:, 0] & pairs[:, 1])).size:
        raise ValueError(f"position {shared[0]}: the two sides share a square")
    return pairs


def planes(boards: ArrayLike) -> NDArray[np.uint8]:
    """A batch of either kind as planes."""
    return _bits(bitboards(boards).tobytes()).reshape(-1, 2, 8, 8)


def legal_moves(boards: ArrayLike) -> NDArray[np.bool_]:
    """Shape (N, 64): where the side to move can place a disc. No search is needed."""
    return _bits(_native.legal_moves(bitboards(boards).tobytes())).reshape(-1, 64).astype(bool)


def analyze(
    engine: Engine,
    boards: ArrayLike,
    *,
    depth: int | None = None,
    time: float | None = None,
    nodes: int | None = None,
    all_moves: bool = False,
    jobs: int = 1,
) -> Labels:
    """Labels a batch as `Engine.analyze_many` does."""
    results = engine.analyze_many(
        to_games(boards),
        depth=depth,
        time=time,
        nodes=nodes,
        multipv="all" if all_moves else None,
        jobs=jobs,
    )
    return _labels(results, legal_moves(boards), all_moves)


def solve(engine: Engine, boards: ArrayLike, *, all_moves: bool = False, jobs: int = 1) -> Labels:
    """Labels a batch with exact scores."""
    results = engine.solve_many(to_games(boards), multipv="all" if all_moves else None, jobs=jobs)
    return _labels(results, legal_moves(boards), all_moves)


def _bits(data: bytes) -> NDArray[np.uint8]:
    return np.unpackbits(np.frombuffer(data, np.uint8), bitorder="little")


def _labels(results: Iterable[Analysis], legal: NDArray[np.bool_], all_moves: bool) -> Labels:
    count = len(legal)
    by_move = np.full(legal.shape, np.nan, np.float32) if all_moves else None
    labels = Labels(
        np.zeros(count, np.float32), np.zeros(count, np.int8), np.zeros(count, bool), legal, by_move
    )
    for row, result in enumerate(results):
        labels.scores[row], labels.exact[row] = result.score, result.exact
        labels.moves[row] = _NUMBERS[result.move]
        for line in result.moves:
            if by_move is not None and line.move != "pass":
                by_move[row, _NUMBERS[line.move]] = line.score
    return labels
