"""Checks of arguments, whose ranges are those of the command's options, and warnings about them."""

import inspect
import operator
import os
import threading
import warnings
from collections.abc import Iterable, Sequence
from typing import Literal, SupportsIndex

from outflank import _native

MAX_THREADS = 256
MAX_HASH_MB = 65536
MAX_JOBS = 100_000
MAX_U64 = 2**64 - 1
MAX_I32 = 2**31 - 1
# More than any position has.
ALL_MOVES = 64

MultiPv = int | Literal["all"] | None
Window = Sequence[int] | None
Move = str | SupportsIndex
Moves = Iterable[Move] | None


def warn(message: str, category: type[Warning] = UserWarning) -> None:
    """Warns at the nearest line of the user's own code, however deep in the package the call is."""
    frame, level = inspect.currentframe(), 1
    while frame is not None and frame.f_globals.get("__package__") == __package__:
        frame, level = frame.f_back, level + 1
    warnings.warn(message, category, stacklevel=level)


def whole(name: str, value: int, low: int, high: int) -> int:
    number = operator.index(value)
    if not low <= number <= high:
        raise ValueError(f"{name}: expected a whole number from {low} to {high}")
    return number


def integer(value: int) -> int:
    """A whole number whose range the library checks. A huge one is cut to what Rust can take."""
    return max(-MAX_I32, min(operator.index(value), MAX_I32))


def seed(value: int | None) -> int:
    """The seed that was given, or else a new one."""
    if value is None:
        return int.from_bytes(os.urandom(8), "little")
    return whole("seed", value, 0, MAX_U64)


def level(value: float) -> str:
    """A level as the library reads it. The rounding errors of a sum or a `float32` are dropped."""
    if isinstance(value, str | bytes) or not hasattr(value, "__float__"):
        raise TypeError(f"level: expected a number, not {type(value).__name__}")
    return f"{float(min(max(value, -MAX_U64), MAX_U64)):.6g}"


def new_call() -> _native.Call:
    """What lets a long call into the library hear Ctrl-C."""
    return _native.Call(threading.current_thread() is threading.main_thread())


def move_count(multipv: MultiPv) -> int | None:
    if isinstance(multipv, str) and multipv != "all":
        raise ValueError("multipv: expected a whole number from 1, or `all`")
    return None if multipv is None else ALL_MOVES if multipv == "all" else integer(multipv)


def score_pair(window: Sequence[int]) -> tuple[int, int]:
    if len(window) != 2:
        raise ValueError("window: expected a low and a high score")
    return integer(window[0]), integer(window[1])


def move_names(moves: Iterable[Move]) -> list[Move]:
    if isinstance(moves, str):
        raise TypeError("moves: expected several names of moves, not one string")
    return list(moves)


def limits(
    depth: int | None = None,
    time: float | None = None,
    nodes: int | None = None,
    multipv: MultiPv = None,
    clock: tuple[float | None, float | None] | None = None,
    *,
    wld: bool | None = None,
    window: Window = None,
    selectivity: int | None = None,
    moves: Moves = None,
) -> _native.Limits:
    """`wld` is `None` unless a proof is wanted."""
    return _native.Limits(
        None if depth is None else integer(depth),
        time,
        None if nodes is None else whole("nodes", nodes, 1, MAX_U64),
        move_count(multipv),
        clock,
        wld,
        None if window is None else score_pair(window),
        None if selectivity is None else integer(selectivity),
        None if moves is None else move_names(moves),
    )
