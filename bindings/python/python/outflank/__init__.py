"""A fast Othello engine and exact solver.

>>> import outflank
>>> game = outflank.Game("f5d6c3")
>>> result = outflank.Engine().analyze(game, depth=8)
>>> game.play(result.move)

Moves are names such as `"f5"` or `"pass"`, and sides are `"X"` (Black) and `"O"` (White). A score
is the final margin in discs for the side to move. `outflank.arrays` has batches for NumPy,
`outflank.env` has environments for reinforcement learning, and `outflank.distributed` solves
one position on a Dask cluster.
"""

import importlib as _importlib
import typing as _typing

from outflank import _native
from outflank._engine import Engine
from outflank._files import MissingFileError, Reader, parse, read
from outflank._game import SQUARES, Game, Node, ReadWarning, WriteWarning
from outflank._results import (
    Analysis,
    Estimate,
    Job,
    Line,
    Mistake,
    Review,
    ReviewedMove,
    Round,
    Totals,
    TurningPoint,
)

if _typing.TYPE_CHECKING:
    from outflank._agents import LevelResult, Rating, rate, serve_gtp
    from outflank._collection import (
        Collection,
        Continuation,
        GameSummary,
        Group,
        Habit,
        Phase,
        Puzzle,
        Report,
        Slip,
        Tally,
        ThrownWin,
    )

__version__ = _native.version()

__all__ = [
    "SQUARES",
    "Analysis",
    "Collection",
    "Continuation",
    "Engine",
    "Estimate",
    "Game",
    "GameSummary",
    "Group",
    "Habit",
    "Job",
    "LevelResult",
    "Line",
    "MissingFileError",
    "Mistake",
    "Node",
    "Phase",
    "Puzzle",
    "Rating",
    "ReadWarning",
    "Reader",
    "Report",
    "Review",
    "ReviewedMove",
    "Round",
    "Slip",
    "Tally",
    "ThrownWin",
    "Totals",
    "TurningPoint",
    "WriteWarning",
    "parse",
    "rate",
    "read",
    "serve_gtp",
]


def _publish(names: dict[str, _typing.Any]) -> None:
    """Makes those of `names` that are in `__all__` this module's own.

    A pickle names a class by its module, and must still load when the private ones have changed.
    """
    for name in names.keys() & __all__[1:]:
        globals()[name] = names[name]
        names[name].__module__ = __name__


def __dir__() -> list[str]:
    return sorted({*globals(), *__all__})


if not _typing.TYPE_CHECKING:

    def __getattr__(name: str) -> object:
        """Loads ratings and collections at their first use, which spares other programs a sixth of
        the time of the import."""
        if name not in __all__:
            raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
        for module in "_agents", "_collection":
            _publish(vars(_importlib.import_module(f"{__name__}.{module}")))
        return globals()[name]


_publish(globals())
