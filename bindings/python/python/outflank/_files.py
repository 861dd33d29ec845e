"""Reading games and positions in any notation."""

from __future__ import annotations

import errno
import os
import warnings
from typing import Literal

from outflank import _native
from outflank._game import Game

Path = str | os.PathLike[str]
OnError = Literal["raise", "warn"]


class MissingFileError(FileNotFoundError, ValueError):
    """A file does not exist. Like all bad input, it is also a `ValueError`."""


class ReadWarning(UserWarning):
    """What had to be assumed in reading a file, or a bad record that was passed over."""


def existing(path: Path) -> str:
    name = os.fsdecode(path)
    if not os.path.lexists(name):
        raise MissingFileError(errno.ENOENT, os.strerror(errno.ENOENT), name)
    return name


class Reader:
    """An iterator of games. After the `ValueError` of a bad record, it goes on with the next."""

    def __init__(self, native: _native.Reader, prefix: str, errors: OnError) -> None:
        if errors not in ("raise", "warn"):
            raise ValueError('errors: expected "raise" or "warn"')
        self._native, self._prefix, self._errors = native, prefix, errors

    def __iter__(self) -> Reader:
        return self

    def __next__(self) -> Game:
        while True:
            entry, fault, concerns = self._native.next()
            for concern in concerns:
                warnings.warn(self._prefix + concern, ReadWarning, stacklevel=2)
            if fault is None:
                break
            if self._errors == "raise":
                raise ValueError(self._prefix + fault)
            warnings.warn(self._prefix + fault, ReadWarning, stacklevel=2)
        if entry is None:
            raise StopIteration
        native, names, margin, tags, score, scores = entry
        game = Game._of(native)
        game.black, game.white, game.event, game.date = names
        game.recorded_result, game.tags = margin, tuple(tags)
        game.score, game.scores = score, tuple(scores)
        return game


def read(
    path: Path, *, side: str | None = None, encoding: str | None = None, errors: OnError = "raise"
) -> Reader:
    """The games or positions of a file in any notation, read as they are asked for.

    `side` is for boards that state none, and `encoding` for text that is not Unicode. With
    `errors="warn"` a bad record is a `ReadWarning`, and not a `ValueError`.
    """
    name = existing(path)
    try:
        return Reader(_native.Reader.open(name, side, encoding), f"{name}: ", errors)
    except ValueError as error:
        raise ValueError(f"{name}: {error}") from None


def parse(
    data: str | bytes,
    *,
    side: str | None = None,
    encoding: str | None = None,
    errors: OnError = "raise",
) -> Reader:
    """Like `read`, for the contents of a file."""
    if isinstance(data, str):
        data, encoding = data.encode(), "utf-8"
    return Reader(_native.Reader.from_bytes(data, side, encoding), "", errors)
