#!/usr/bin/env python3
"""Holds the marks of a review against a review of the same games that solves more of them.

Both files are the output of `outflank review --format jsonl`. The moves that count are those that
the second review has proven. The exit status is 1 if a goal is missed.
"""

import argparse
import json
import sys
from pathlib import Path
from typing import Any

MIN_MARKED_TURNS = 0.98
MIN_REAL_MARKS = 0.99
MAX_MARKS_PER_GAME = 8

Move = dict[str, Any]


def games_of(path: Path) -> list[list[Move]]:
    return [json.loads(line)["moves"] for line in path.read_text().splitlines()]


def changes_the_result(move: Move) -> bool:
    before, after = ((move[key] > 0) - (move[key] < 0) for key in ("best_score", "score"))
    return bool(before != after)


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("review", type=Path, help="the review to check")
    parser.add_argument("solved", type=Path, help="the same with a higher --solve-from")
    arguments = parser.parse_args()
    games = games_of(arguments.review)
    pairs = [
        (move, truth)
        for game, solved in zip(games, games_of(arguments.solved), strict=True)
        for move, truth in zip(game, solved, strict=True)
    ]
    turns = [move["mistake"] for move, it in pairs if it["exact"] and changes_the_result(it)]
    marks = [it["loss"] > 0 for move, it in pairs if it["exact"] and move["mistake"]]
    marks_per_game = sum(move["mistake"] for move, _ in pairs) / len(games)

    print(f"{sum(turns)} of {len(turns)} moves that change the result are marked")
    print(f"{sum(marks)} of {len(marks)} marked moves lose discs")
    print(f"{marks_per_game:.2f} marks in a game, over {len(games)} games")
    is_met = (
        sum(turns) >= MIN_MARKED_TURNS * len(turns) > 0
        and sum(marks) >= MIN_REAL_MARKS * len(marks)
        and marks_per_game <= MAX_MARKS_PER_GAME
    )
    return 0 if is_met else 1


if __name__ == "__main__":
    sys.exit(main())
