"""Batches of positions and their labels as NumPy arrays. This module needs NumPy.

A batch of N positions has no colours. It is the discs of the side to move and of its opponent, as
either of these, and every function takes both:

- bitboards: shape (N, 2) of `uint64`, where a1 is bit 0, b1 is bit 1 and h8 is bit 63;
- planes: shape (N, 2, 8, 8) of 0 and 1, by row and then column, with a1 at [0, 0].

A function that returns boards gives them in the kind that it was given. A move is a number: its
square's bit, which is also its place in `outflank.SQUARES`, or `PASS`.
"""

import operator
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, fields
from typing import Any, Literal, overload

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
    "MOVE_MAPS",
    "PASS",
    "POLICY_MAPS",
    "Labels",
    "analyze",
    "bitboards",
    "canonical",
    "evaluate",
    "final_scores",
    "from_games",
    "legal_actions",
    "legal_moves",
    "move_symmetries",
    "planes",
    "play",
    "policy_symmetries",
    "solve",
    "symmetries",
    "to_games",
]

PASS = 64
GAME_OVER = -1

MOVE_MAPS: NDArray[np.int8] = np.array(_native.move_maps(), np.int8)
"""Shape (8, 65): symmetry `k` takes the move `m` to `MOVE_MAPS[k, m]`."""
POLICY_MAPS: NDArray[np.int8] = np.argsort(MOVE_MAPS).astype(np.int8)
"""Shape (8, 65): the way back. So the image of a policy is `policy[POLICY_MAPS[k]]`."""
MOVE_MAPS.flags.writeable = POLICY_MAPS.flags.writeable = False

_NUMBERS: dict[str | None, int] = {
    **{name: number for number, name in enumerate(SQUARES)},
    "pass": PASS,
    None: GAME_OVER,
}
# The order of the bytes is that of the squares on any machine.
_BITBOARD = np.dtype("<u8")
# Rows become Python's numbers this many at a time, which is quick and takes little memory.
_ROWS_AT_ONCE = 1024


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
    discs = (side for game in games for side in native_of(game).bitboards)
    return np.fromiter(discs, _BITBOARD).reshape(-1, 2)


def to_games(boards: ArrayLike, side: str = "X") -> Iterator[Game]:
    """Each position as a game, in which the side to move has this colour."""
    return _games(bitboards(boards), side)


def bitboards(boards: ArrayLike) -> NDArray[np.uint64]:
    """A batch of either kind as bitboards. Signed ones, as from PyTorch, keep their bits."""
    pairs, _ = _pairs(boards)
    if (shared := np.flatnonzero(pairs[:, 0] & pairs[:, 1])).size:
        raise ValueError(f"position {shared[0]}: the two sides share a square")
    return pairs


def planes(boards: ArrayLike) -> NDArray[np.uint8]:
    """A batch of either kind as planes."""
    return _planes(bitboards(boards))


def legal_moves(boards: ArrayLike) -> NDArray[np.bool_]:
    """Shape (N, 64): where the side to move can place a disc. No search is needed."""
    return legal_actions(boards)[:, :PASS].copy()


def legal_actions(boards: ArrayLike) -> NDArray[np.bool_]:
    """Shape (N, 65): `legal_moves`, and then whether a pass is forced. A finished game has none."""
    return _native.legal_actions(_pairs(boards)[0])


def final_scores(boards: ArrayLike) -> NDArray[np.float32]:
    """Shape (N,): the margin of the side to move where the game is over, and NaN elsewhere."""
    return _native.final_scores(_pairs(boards)[0])


def play(boards: ArrayLike, moves: ArrayLike) -> NDArray[Any]:
    """The boards after one move each, as the other side sees them. That side may have to pass.

    The move of a finished game is `GAME_OVER`, which leaves its board as it is. An illegal move is
    a `ValueError` that names its position.
    """
    pairs, are_planes = _pairs(boards)
    after = _native.play(pairs, _numbers(moves, len(pairs)))
    return _planes(after) if are_planes else after


def symmetries(boards: ArrayLike) -> NDArray[Any]:
    """The eight images of a batch, along a new first axis.

    Images 0 to 3 are turned clockwise by that many quarters. Images 4 to 7 are first mirrored along
    the a1-h8 diagonal, and then turned in the same way.
    """
    pairs, are_planes = _pairs(boards)
    images = _native.symmetries(pairs)
    return _planes(images) if are_planes else images


def move_symmetries(moves: ArrayLike) -> NDArray[np.int8]:
    """Shape (8, N): the moves that go with `symmetries`. `PASS` and `GAME_OVER` stay as they are."""
    numbers = _numbers(moves)
    if (bad := np.flatnonzero((numbers < GAME_OVER) | (numbers > PASS))).size:
        raise ValueError(f"position {bad[0]}: expected a move from -1 to 64, not {numbers[bad[0]]}")
    return np.where(numbers == GAME_OVER, np.int8(GAME_OVER), MOVE_MAPS[:, numbers])


def policy_symmetries(policies: ArrayLike) -> NDArray[Any]:
    """The policies, masks or move scores that go with `symmetries`, along a new first axis.

    They have the shape (N, 64), or with the pass (N, 65).
    """
    array = np.asarray(policies)
    if array.shape[1:] not in ((PASS,), (PASS + 1,)):
        raise ValueError(f"policies: expected the shape (N, 64) or (N, 65), not {array.shape}")
    return np.stack([array.take(back[: array.shape[1]], axis=1) for back in POLICY_MAPS])


@overload
def canonical(boards: ArrayLike, *, return_symmetry: Literal[False] = False) -> NDArray[Any]: ...
@overload
def canonical(
    boards: ArrayLike, *, return_symmetry: Literal[True]
) -> tuple[NDArray[Any], NDArray[np.uint8]]: ...
def canonical(
    boards: ArrayLike, *, return_symmetry: bool = False
) -> NDArray[Any] | tuple[NDArray[Any], NDArray[np.uint8]]:
    """The image of each board with the least bitboards, which is the same for all eight images.

    With `return_symmetry`, also the number of the symmetry that gives it, in the shape (N,).
    """
    pairs, are_planes = _pairs(boards)
    least, symmetry = _native.canonical(pairs)
    images = _planes(least) if are_planes else least
    return (images, symmetry) if return_symmetry else images


def evaluate(engine: Engine, boards: ArrayLike) -> NDArray[np.float32]:
    """Shape (N,): the static scores of the engine's network, in discs for the side to move.

    The engine's level and book play no part. A network knows nothing of the last four empties, so
    those boards and finished games get their exact scores.
    """
    if not isinstance(engine, Engine):
        raise TypeError(f"expected an Engine, not {type(engine).__name__}")
    return _native.evaluate(engine._setup, _pairs(boards)[0])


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
    pairs, _ = _pairs(boards)
    results = engine.analyze_many(
        _games(pairs),
        depth=depth,
        time=time,
        nodes=nodes,
        multipv="all" if all_moves else None,
        jobs=jobs,
    )
    return _labels(results, legal_moves(pairs), all_moves)


def solve(engine: Engine, boards: ArrayLike, *, all_moves: bool = False, jobs: int = 1) -> Labels:
    """Labels a batch with exact scores."""
    pairs, _ = _pairs(boards)
    results = engine.solve_many(_games(pairs), multipv="all" if all_moves else None, jobs=jobs)
    return _labels(results, legal_moves(pairs), all_moves)


def _pairs(boards: ArrayLike) -> tuple[NDArray[np.uint64], bool]:
    """A batch as the library takes it, and whether it came as planes. The library finds overlaps."""
    array = np.asarray(boards)
    # NumPy makes floats of a list of integers that do not all fit the signed type.
    if isinstance(boards, list) and array.dtype.kind == "f" and array.ndim == 2:
        array = np.array([[operator.index(it) for it in pair] for pair in boards], _BITBOARD)
    if are_planes := array.shape[1:] == (2, 8, 8):
        bits = array == 1
        if not (bits | (array == 0)).all():
            raise ValueError("planes hold only 0 and 1")
        array = np.packbits(bits.ravel(), bitorder="little").view(_BITBOARD).reshape(-1, 2)
    elif array.shape[1:] != (2,):
        raise ValueError(f"expected the shape (N, 2) or (N, 2, 8, 8), not {array.shape}")
    elif array.dtype.kind not in "iu" or array.dtype.itemsize != _BITBOARD.itemsize:
        raise ValueError(f"bitboards are 64-bit integers, not {array.dtype}; give dtype=np.uint64")
    return _in_one_piece(array, np.uint64), are_planes


def _numbers(moves: ArrayLike, count: int | None = None) -> NDArray[np.int64]:
    """`count` moves, or any number of them, as the library takes them."""
    array = np.asarray(moves)
    if array.ndim != 1 or count not in (None, len(array)):
        shape = f"({'N' if count is None else count},)"
        raise ValueError(f"moves: expected the shape {shape}, not {array.shape}")
    if array.dtype.kind not in "iu" and array.size:
        raise ValueError(f"moves are integers, not {array.dtype}")
    if array.dtype.kind == "u":
        # The largest unsigned number would otherwise turn into `GAME_OVER`.
        array = np.minimum(array, np.uint64(np.iinfo(np.int64).max))
    return _in_one_piece(array, np.int64)


def _in_one_piece(array: NDArray[Any], kind: type[np.generic]) -> NDArray[Any]:
    """Rust reads an array as one aligned slice. Most arrays are that already, and are not copied."""
    array = np.ascontiguousarray(array, kind)
    return array if array.flags.aligned else array.copy()


def _planes(pairs: NDArray[np.uint64]) -> NDArray[np.uint8]:
    bits = np.unpackbits(pairs.astype(_BITBOARD, copy=False).view(np.uint8), bitorder="little")
    return bits.reshape(*pairs.shape, 8, 8)


def _games(pairs: NDArray[np.uint64], side: str = "X") -> Iterator[Game]:
    for start in range(0, len(pairs), _ROWS_AT_ONCE):
        for mover, opponent in pairs[start : start + _ROWS_AT_ONCE].tolist():
            game = Game.__new__(Game)
            game._set_up(mover, opponent, side)
            yield game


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
