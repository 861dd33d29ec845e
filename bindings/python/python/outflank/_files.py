"""Reading games and positions in any notation."""

from __future__ import annotations

import errno
import io
import os
from functools import partial
from typing import BinaryIO, Literal

from outflank import _checks, _native
from outflank._game import Game, ReadWarning

Path = str | os.PathLike[str]
OnError = Literal["raise", "warn"]


class MissingFileError(FileNotFoundError, ValueError):
    """A file does not exist. Like all bad input, it is also a `ValueError`."""


def existing(path: Path) -> str:
    name = os.fsdecode(path)
    if not os.path.lexists(name):
        raise MissingFileError(errno.ENOENT, os.strerror(errno.ENOENT), name)
    return name


def absolute(name: str) -> str:
    """The name from any folder. `os.path.abspath` would misread `..` after a symbolic link."""
    return name if os.path.isabs(name) else os.path.join(os.getcwd(), name)


class Reader:
    """An iterator of games. After the `ValueError` of a bad record, it goes on with the next."""

    def __init__(
        self, source: str | BinaryIO, side: str | None, encoding: str | None, errors: OnError
    ) -> None:
        if errors not in ("raise", "warn"):
            raise ValueError('errors: expected "raise" or "warn"')
        self._errors = errors
        self._prefix = f"{source}: " if isinstance(source, str) else ""
        self._failures: list[BaseException] = []
        try:
            # A WTHOR file has its players' names in files beside it, which are opened later.
            # Anything but a regular file is read through Python, which hears Ctrl-C as it waits.
            if isinstance(source, str) and os.path.isfile(source):
                self._native = _native.Reader.open(absolute(source), side, encoding)
            else:
                stream = io.FileIO(source) if isinstance(source, str) else source
                read = partial(_read_some, stream, self._failures)
                self._native = _native.Reader.from_stream(read, side, encoding)
        except (OSError, ValueError) as error:
            raise ValueError(f"{self._prefix}{error}") from None

    def __iter__(self) -> Reader:
        return self

    def __next__(self) -> Game:
        while True:
            native, fault, concerns = self._native.next()
            if self._failures:
                raise self._failures.pop()
            for concern in concerns:
                _checks.warn(self._prefix + concern, ReadWarning)
            if fault is None:
                break
            if self._errors == "raise":
                raise ValueError(self._prefix + fault)
            _checks.warn(self._prefix + fault, ReadWarning)
        if native is None:
            raise StopIteration
        return Game._of(native)


def _read_some(stream: BinaryIO, failures: list[BaseException], count: int) -> bytes:
    """The reader makes any exception a fault of the input, so `failures` gets the real one."""
    try:
        # Unlike `read`, this does not wait for a pipe to fill the count.
        data: bytes = getattr(stream, "read1", stream.read)(count)
    except BaseException as error:
        failures.append(error)
        raise
    return data


def read(
    path: Path | BinaryIO,
    *,
    side: str | None = None,
    encoding: str | None = None,
    errors: OnError = "raise",
) -> Reader:
    """The games or positions of a path or an open binary file, read as they are asked for.

    `side` is for boards that state none, and `encoding` for text that is not UTF-8. With
    `errors="warn"` a bad record is a `ReadWarning`, and not a `ValueError`.
    """
    source = existing(path) if isinstance(path, str | os.PathLike) else path
    if not isinstance(source, str) and not hasattr(source, "read"):
        raise TypeError(f"expected a path or a binary file, not {type(path).__name__}")
    return Reader(source, side, encoding, errors)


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
    return Reader(io.BytesIO(data), side, encoding, errors)
