#!/usr/bin/env python3
"""Holds outflank's joint ratings against a logistic regression by statsmodels, on the same games.

    scripts/check_ratings.py OUTFLANK RESULT_FILE...

It fails if any rating differs by an Elo point, or if no engine has one.
"""

import json
import math
import subprocess
import sys
from collections import Counter

import numpy as np
import statsmodels.api as sm  # type: ignore[import-untyped]

ELO_PER_LOGIT = 400 / math.log(10)
TOLERANCE = 1.0
BLACK_POINTS = {"black": 1.0, "draw": 0.5, "white": 0.0}


def regression(names: list[str], games: list[dict[str, str]]) -> list[float]:
    """The ratings of these engines, with a mean of 0."""
    counts = Counter(
        (game["black"], game["white"], game["winner"])
        for game in games
        if game["black"] in names and game["white"] in names
    )
    # The first engine has no column, since only differences count.
    design = [
        [(name == black) - (name == white) for name in names[1:]] for black, white, _ in counts
    ]
    points = [BLACK_POINTS[winner] for _, _, winner in counts]
    weights = np.array(list(counts.values()))
    model = sm.GLM(np.array(points), np.array(design), sm.families.Binomial(), freq_weights=weights)
    logits = np.append(0.0, model.fit().params)
    return [float(elo) for elo in (logits - logits.mean()) * ELO_PER_LOGIT]


def without_repeats(games: list[dict[str, str]]) -> list[dict[str, str]]:
    """The games of each distinct pair, and any others that repeat none of those."""
    keys = ("black", "white", "moves", "winner")
    waiting: dict[tuple[frozenset[str], int], tuple[str, ...]] = {}
    pairs: set[frozenset[tuple[str, ...]]] = set()
    for game in games:
        place = (frozenset((game["black"], game["white"])), (int(game["game"]) - 1) // 2)
        values = tuple(game[key] for key in keys)
        if place in waiting:
            pairs.add(frozenset((waiting.pop(place), values)))
        else:
            waiting[place] = values
    paired = [values for pair in pairs for values in pair]
    unpaired = set(waiting.values()) - set(paired)
    return [dict(zip(keys, values, strict=True)) for values in [*paired, *unpaired]]


def main() -> None:
    if len(sys.argv) < 3:
        sys.exit(__doc__)
    command = [sys.argv[1], "tournament", "--format", "jsonl", "--report", *sys.argv[2:]]
    output = subprocess.run(command, stdout=subprocess.PIPE, check=True).stdout
    *games, summary = map(json.loads, output.splitlines())
    ours = {row["name"]: row["elo"] for row in summary["standings"] if row["elo"] is not None}
    if not ours:
        sys.exit("no engine has a rating")
    theirs = regression(list(ours), without_repeats(games))
    worst = max(abs(one - other) for one, other in zip(ours.values(), theirs, strict=True))
    print(f"{len(ours)} engines, {len(games)} games: the largest difference is {worst:.6f} Elo")
    sys.exit(0 if worst < TOLERANCE else 1)


if __name__ == "__main__":
    main()
