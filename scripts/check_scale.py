#!/usr/bin/env python3
"""Measures whether outflank's estimates understate or overstate a lead.

Nobody can solve openings in bulk, but the results of well-played games scatter around the truth.
So weak levels play some uneven openings, and a strong search plays them out. For each number of
empties, the script prints the factor that takes that search's scores nearest to the results. It
should be 1.
"""

import argparse
import json
import math
from dataclasses import dataclass, field
from typing import Any

from check_estimates import run

OPENING_LEVEL = 5
OPENING_EMPTIES = 48
NODES = 32_000
SOLVED_EMPTIES = 20
# Nearer to a wipe-out, an error can go only one way.
MAX_LEAD_DISCS = 16
PRINTED_EMPTIES = range(OPENING_EMPTIES, SOLVED_EMPTIES, -6)


@dataclass
class Game:
    moves: str
    # Black's scores by the number of empties. The last one is exact.
    scores: dict[int, float] = field(default_factory=dict)


def ask(command: list[str], games: list[Game]) -> list[tuple[Game, dict[str, Any]]]:
    """Each game with the answer for its position. Games that have no move to make are left out."""
    lines = run([*command, "--format=jsonl", "--hash=16"], [game.moves for game in games])
    answers = zip(games, map(json.loads, lines), strict=True)
    return [(game, answer) for game, answer in answers if answer["move"] not in (None, "pass")]


def play(command: list[str], games: list[Game]) -> list[Game]:
    """Scores the position of each game, and makes the move."""
    answers = ask(command, games)
    for game, answer in answers:
        sign = 1 if answer["side"] == "X" else -1
        game.scores[answer["board"].count("-")] = sign * answer["score"]
        game.moves += answer["move"]
    return [game for game, _ in answers]


def factor(pairs: list[tuple[float, float]]) -> tuple[float, float]:
    """The slope of results on scores by least squares, and half its 95% interval."""
    squares = sum(score * score for score, _ in pairs)
    slope = sum(score * result for score, result in pairs) / squares
    variance = sum((result - slope * score) ** 2 for score, result in pairs) / len(pairs)
    return slope, 1.96 * math.sqrt(variance / squares)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("outflank")
    parser.add_argument("--weights", help="a network in place of the built-in one")
    parser.add_argument("--games", type=int, default=1200)
    arguments = parser.parse_args()
    weights = ["--weights", arguments.weights] if arguments.weights else []
    analyze = [arguments.outflank, "analyze", *weights]

    games = [Game("f5") for _ in range(arguments.games)]
    for empties in range(59, OPENING_EMPTIES, -1):
        games = play([*analyze, f"--level={OPENING_LEVEL}", f"--seed={empties}"], games)
    games = [Game(moves) for moves in sorted({game.moves for game in games})]
    for _ in range(OPENING_EMPTIES - SOLVED_EMPTIES):
        games = play([*analyze, f"--nodes={NODES}"], games)
    games = play([arguments.outflank, "solve", *weights], games)

    for empties in PRINTED_EMPTIES:
        pairs = [(game.scores[empties], game.scores[SOLVED_EMPTIES]) for game in games]
        slope, margin = factor([pair for pair in pairs if abs(pair[0]) < MAX_LEAD_DISCS])
        print(f"{empties} empties: {slope:.2f} ± {margin:.2f}")


if __name__ == "__main__":
    main()
