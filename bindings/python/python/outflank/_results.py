"""What an engine answers. The fields are the keys of the command's JSON, in `docs/analysis.md`."""

from __future__ import annotations

from dataclasses import dataclass, fields
from typing import Any

Json = dict[str, Any]


@dataclass(slots=True)
class Extended:
    """A result that has gained fields. A pickle that lacks one gets its default."""

    def __setstate__(self, state: tuple[None, Json]) -> None:
        for field in fields(self):
            setattr(self, field.name, state[1].get(field.name, field.default))


@dataclass(slots=True)
class Line:
    """A move with its score, and the play that is expected to follow."""

    move: str
    score: float
    exact: bool
    certainty: str
    pv: list[str]


@dataclass(slots=True)
class Analysis(Extended):
    """The best move of a position. `move` is `None` once the game is over."""

    board: str
    side: str
    move: str | None
    score: float
    exact: bool
    certainty: str
    pv: list[str]
    bounds: list[float]
    """The lowest and the highest score that are still possible, as far as is proven."""
    depth: int
    nodes: int
    seconds: float
    moves: list[Line]
    """Best first: as many as `multipv` asked for, and without it none."""
    opening: str | None = None
    level: float | None = None
    """The level that chose `move`, which may therefore not be the best."""


@dataclass(slots=True)
class Estimate:
    """What a solve is expected to cost."""

    expected_nodes: int
    expected_seconds: float


@dataclass(slots=True)
class Job:
    """A part of a proof. `moves_to_search` is `None` if it covers all moves."""

    board: str
    side: str
    window: list[int]
    moves_to_search: list[str] | None = None


@dataclass(slots=True)
class Round:
    """The jobs that would complete a proof, largest first, and the nodes that finding them took."""

    jobs: list[Job]
    nodes: int


@dataclass(slots=True)
class Mistake:
    """A move in brief. `ply` counts the discs placed, and is `None` for a pass."""

    ply: int | None
    side: str
    move: str
    best: str
    loss: float
    exact: bool


@dataclass(slots=True)
class TurningPoint(Mistake):
    """The mistake that decided a game. Who was ahead is `"X"`, `"O"` or `"even"`."""

    from_: str
    to: str


@dataclass(slots=True)
class ReviewedMove(Mistake, Extended):
    """Any move of a game beside the best there was. `board` is the one before it."""

    score: float
    best_score: float
    mistake: bool
    certainty: str
    empties: int
    board: str
    pv: list[str]
    grade: str = ""


@dataclass(slots=True)
class Totals:
    """What one side lost in a game, and how much of that is proven."""

    name: str | None
    loss: float
    exact_loss: float
    worst: list[Mistake]


@dataclass(slots=True)
class Review(Extended):
    """Every move of a game. `result` is Black's margin, and `totals` has `"X"` and `"O"`."""

    board: str
    result: int | None
    complete: bool
    nodes: int
    totals: dict[str, Totals]
    turning_point: TurningPoint | None
    moves: list[ReviewedMove]
    verdict: str = ""
    opening: str | None = None
    recorded_result: str | None = None
    event: str | None = None
    date: str | None = None


def analysis_of(keys: Json) -> Analysis:
    keys["moves"] = [Line(**line) for line in keys["moves"]] if "moves" in keys else []
    return Analysis(**keys)


def review_of(keys: Json) -> Review:
    for side, totals in keys["totals"].items():
        totals["worst"] = [Mistake(**move) for move in totals["worst"]]
        keys["totals"][side] = Totals(**totals)
    if point := keys["turning_point"]:
        keys["turning_point"] = TurningPoint(from_=point.pop("from"), **point)
    keys["moves"] = [ReviewedMove(**move) for move in keys["moves"]]
    return Review(**keys)
