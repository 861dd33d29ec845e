"""A game: a start position, and the moves played from it."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import dataclass, field
from typing import Any

from outflank import _checks, _native

SQUARES: tuple[str, ...] = tuple(_native.squares())
"""The names of the squares in the order of boards and bits: a1, b1, and so on to h8."""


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


class Game:
    """A game or a lone position, from any notation: `Game("f5d6c3")`, or `Game()` for the start.

    `side` is the side to move on a board that states none. A pass is a move, and legal only when it
    is forced. Games are equal if their starts and moves are.

    The attributes below hold what else its text or its file said.
    """

    black: str | None = None
    white: str | None = None
    event: str | None = None
    date: str | None = None
    recorded_result: float | None = None
    """Black's margin as the file has it. Playing or undoing a move clears it and the scores."""
    recorded_winner: str | None = None
    """`"X"` or `"O"`, also where the file has no margin."""
    tags: tuple[tuple[str, str], ...] = ()
    """The file's other tags, as keys and values."""
    score: float | None = None
    """The score that the file gives after a board."""
    scores: tuple[tuple[str, int], ...] = ()
    """The moves that a problem file lists, with their exact scores."""

    def __init__(self, text: str = "", *, side: str | None = None) -> None:
        self._take(_parsed(text, side))

    @classmethod
    def _of(cls, native: _native.Game) -> Game:
        game = cls.__new__(cls)
        game._take(native)
        return game

    def _take(self, native: _native.Game) -> None:
        self._game = native
        if fields := native.fields():
            (self.black, self.white, self.event, self.date), verdicts, tags = fields
            self.recorded_result, self.recorded_winner, self.score, scores = verdicts
            self.scores, self.tags = tuple(scores), tuple(tags)

    @classmethod
    def from_bitboards(cls, mover: int, opponent: int, side: str = "X") -> Game:
        """The position with these discs, where a1 is bit 0 and `side` is the mover's colour."""
        mover = _checks.whole("mover", mover, 0, _checks.MAX_U64)
        opponent = _checks.whole("opponent", opponent, 0, _checks.MAX_U64)
        return cls._of(_native.Game.from_bitboards(mover, opponent, side))

    @property
    def board(self) -> str:
        """64 of `X`, `O` and `-`, from a1 to h8."""
        return self._game.position().split()[0]

    @property
    def side(self) -> str:
        """`"X"` or `"O"`: whose turn it is, even if that side must pass."""
        return self._game.position().split()[1]

    @property
    def bitboards(self) -> tuple[int, int]:
        """The discs of the side to move and of its opponent, where a1 is bit 0."""
        return self._game.bitboards()

    @property
    def empties(self) -> int:
        return self._game.empties()

    @property
    def moves(self) -> list[str]:
        """The moves so far, passes included."""
        return self._game.moves()

    def legal_moves(self) -> list[str]:
        """From a1 to h8: only `"pass"` if that is forced, and none if the game is over."""
        return self._game.legal_moves()

    def play(self, move: str) -> None:
        """Plays a move, after any forced pass that was left out. An illegal one changes nothing."""
        self._game.play(move)
        self._forget_verdicts()

    def undo(self) -> str:
        """Takes back the last move or pass, and returns it."""
        move = self._game.undo()
        self._forget_verdicts()
        return move

    def _forget_verdicts(self) -> None:
        self.recorded_result = self.recorded_winner = self.score = None
        self.scores = ()

    def is_over(self) -> bool:
        return self.result() is not None

    def result(self) -> int | None:
        """Black's margin once the game is over. Empty squares go to the winner."""
        return self._game.result()

    def disc_count(self, side: str) -> int:
        return self._game.disc_count(side)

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
        for number, parent, fields in self._game.nodes():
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

    def _written(self, notation: str) -> tuple[str, str | None]:
        names = (self.black, self.white, self.event, self.date)
        verdicts = (self.recorded_result, self.recorded_winner, self.score, list(self.scores))
        return self._game.write(notation, (names, verdicts, list(self.tags)))

    def copy(self) -> Game:
        game = object.__new__(type(self))
        vars(game).update(vars(self), _game=self._game.copy())
        return game

    def __getstate__(self) -> dict[str, Any]:
        return {**vars(self), "_game": self._game.pickled(), "_tree": self._game.pickled_tree()}

    def __setstate__(self, state: dict[str, Any]) -> None:
        native, _ = _native.Game.parse(state["_game"], None)
        if tree := state.pop("_tree", None):
            native = native.with_tree_of(_native.Game.parse(tree, None)[0])
        vars(self).update(state, _game=native)

    def __eq__(self, other: object) -> bool:
        return self._game.is_same(other._game) if isinstance(other, Game) else NotImplemented

    def __str__(self) -> str:
        return self._written("transcript")[0]

    def __repr__(self) -> str:
        return f"Game({str(self)!r})"

    def _repr_svg_(self) -> str:
        """A notebook draws this."""
        return self._game.svg()


def _parsed(text: str, side: str | None = None) -> _native.Game:
    """Every text that stands for one game is read here."""
    native, concerns = _native.Game.parse(text, side)
    for concern in concerns:
        _checks.warn(concern, ReadWarning)
    return native


def native_of(game: Game | str) -> _native.Game:
    """What an engine takes."""
    if isinstance(game, str):
        return _parsed(game)
    if not isinstance(game, Game):
        raise TypeError(f"expected a Game or a string, not {type(game).__name__}")
    return game._game
