"""A game: a start position, and the moves played from it."""

from __future__ import annotations

import copyreg
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field
from typing import Any, SupportsIndex

from outflank import _checks, _native

SQUARES: tuple[str, ...] = tuple(_native.squares())
"""The names of the squares in the order of boards and bits: a1, b1, and so on to h8."""

# What a file said of a game, as a pickle holds it.
_FIELDS = (
    "black",
    "white",
    "event",
    "date",
    "tags",
    "recorded_result",
    "recorded_winner",
    "score",
    "scores",
)


class ReadWarning(UserWarning):
    """What had to be assumed in reading a text or a file, or a bad record that was passed over."""


class WriteWarning(UserWarning):
    """What a notation could not hold of a game, such as its comments."""


@dataclass(slots=True)
class Node:
    """A place in a game's tree. The root has no move, and the first child is the main line."""

    move: str | None
    comment: str
    introduction: str
    """The text before the move."""
    marks: list[int]
    """PGN's annotation glyphs: 1 is `!`, 2 is `?`, 3 is `!!`, 4 is `??`, 5 is `!?`, 6 is `?!`."""
    evaluation: float | None
    """The margin that the record expects for the side that made the move."""
    seconds: float | None
    properties: list[tuple[str, str]]
    """SGF properties that have no field here."""
    children: list[Node] = field(default_factory=list)


class Game(_native.Game):
    """A game or a lone position, from any notation: `Game("f5d6c3")`, or `Game()` for the start.

    `side` is the side to move on a board that states none. A pass is a move, and legal only when it
    is forced. Games are equal if their starts and moves are.

    `black`, `white`, `event`, `date`, `recorded_result`, `recorded_winner`, `tags`, `score` and
    `scores` hold what else its text or its file said.
    """

    def __init__(self, text: str = "", *, side: str | None = None) -> None:
        if not isinstance(text, str):
            kind = type(text).__name__
            raise TypeError(f"expected a string, not {kind}; `Game.from_numbers` takes numbers")
        for concern in self._read(text, side):
            _checks.warn(concern, ReadWarning)

    @classmethod
    def _of(cls, native: _native.Game) -> Game:
        game = cls.__new__(cls)
        game._become(native)
        return game

    @classmethod
    def from_bitboards(cls, mover: int, opponent: int, side: str = "X") -> Game:
        """The position with these discs, where a1 is bit 0 and `side` is the mover's colour."""
        mover = _checks.whole("mover", mover, 0, _checks.MAX_U64)
        opponent = _checks.whole("opponent", opponent, 0, _checks.MAX_U64)
        game = cls.__new__(cls)
        game._set_up(mover, opponent, side)
        return game

    @classmethod
    def from_numbers(cls, numbers: Iterable[SupportsIndex]) -> Game:
        """The game with these moves from the start: a1 is 0, b1 is 1, h8 is 63, and a pass is 64.

        Passes may be left out, and a finished game may be padded with -1.
        """
        game = cls.__new__(cls)
        try:
            game._play_numbers(list(numbers))
        except OverflowError as error:
            raise ValueError(f"numbers: {error}") from None
        return game

    def positions(self) -> Iterator[Game]:
        """The game before each of its moves, and then as it is."""
        game = self.copy()
        for move in reversed([game.undo() for _ in self.moves]):
            yield game.copy()
            game.play(move)
        yield self.copy()

    def tree(self) -> Node:
        """A copy of the game's tree, with the variations, comments and marks that were read."""
        nodes: dict[int, Node] = {}
        for number, parent, fields in self._nodes():
            nodes[number] = Node(*fields)
            if parent is not None:
                nodes[parent].children.append(nodes[number])
        return nodes[0]

    def to(self, notation: str) -> str:
        """As `board`, `diagram`, `transcript`, `obf`, `ggf`, `pgn` or `sgf`.

        A `WriteWarning` names what the notation cannot hold. SGF and PGN hold the whole tree.
        """
        text, warning = self._written(notation)
        if warning:
            _checks.warn(warning, WriteWarning)
        return text

    def copy(self) -> Game:
        game = self._of(self)
        vars(game).update(vars(self))
        return game

    def __reduce__(self) -> tuple[Any, ...]:
        """Without this, the oldest protocols of `pickle` would refuse the native base class."""
        return copyreg.__newobj__, (type(self),), self.__getstate__()  # type: ignore[attr-defined]

    def __getstate__(self) -> dict[str, Any]:
        said = {name: it for name in _FIELDS if (it := getattr(self, name)) not in (None, ())}
        return {**vars(self), **said, "_game": self._pickled(), "_tree": self._pickled_tree()}

    def __setstate__(self, state: dict[str, Any]) -> None:
        state = {**dict.fromkeys(_FIELDS), "tags": (), "scores": (), **state}
        self._read(state.pop("_game"), None)
        if tree := state.pop("_tree", None):
            annotated = _native.Game()
            annotated._read(tree, None)
            self._take_tree_of(annotated)
        for name, value in state.items():
            setattr(self, name, value)

    def __eq__(self, other: object) -> bool:
        return self._is_same(other) if isinstance(other, Game) else NotImplemented

    def __str__(self) -> str:
        return self._written("transcript")[0]

    def __repr__(self) -> str:
        return f"Game({str(self)!r})"

    def _repr_svg_(self) -> str:
        """A notebook draws this."""
        return self._svg()


def native_of(game: Game | str) -> Game:
    """What an engine takes."""
    if isinstance(game, Game):
        return game
    if not isinstance(game, str):
        raise TypeError(f"expected a Game or a string, not {type(game).__name__}")
    return Game(game)
