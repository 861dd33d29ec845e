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

from outflank import _native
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

# A pickle names a class by its module, and must still load when these private ones have changed.
for _name in __all__[1:]:
    globals()[_name].__module__ = __name__
