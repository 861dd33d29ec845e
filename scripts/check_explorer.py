#!/usr/bin/env python3
"""Compares `outflank explore` with a plain replay of WTHOR files.

    scripts/check_explorer.py OUTFLANK FILE.wtb... [--positions N]

The positions are from random games of the files, in random mirror images, and from the first move
to the last. The replay is that of `outflank convert`, and the results are read from the files here.
"""

import argparse
import json
import random
import subprocess
import sys
from collections import Counter
from collections.abc import Iterator
from pathlib import Path

HEADER_BYTES, GAME_BYTES, BLACK_DISCS_AT = 16, 68, 6
START = "-" * 27 + "OX------XO" + "-" * 27 + " X"
PASS = 64

# For each square of an image, the square that it shows.
Symmetry = list[int]
# Games by the move's square and by the sign of the mover's margin.
Counts = Counter[tuple[int, int]]


def symmetries() -> Iterator[Symmetry]:
    order = list(range(64))
    for _ in range(4):
        order = [order[8 * (7 - square % 8) + square // 8] for square in range(64)]
        yield order
        yield [order[square ^ 7] for square in range(64)]


def image(position: str, symmetry: Symmetry) -> str:
    return "".join(position[square] for square in symmetry) + position[64:]


def replayed(outflank: str, files: list[str]) -> Iterator[list[str]]:
    """All the positions of each game."""
    command = [outflank, "convert", "--to", "board", "--every-position", *files]
    with subprocess.Popen(command, stdout=subprocess.PIPE, text=True) as converting:
        game: list[str] = []
        for line in converting.stdout or []:
            if line.startswith(START) and game:
                yield game
                game = []
            game.append(line[:-1])
        yield game


def black_discs(files: list[str]) -> Iterator[int]:
    for file in files:
        yield from Path(file).read_bytes()[HEADER_BYTES + BLACK_DISCS_AT :: GAME_BYTES]


def move_class(asked: str, seen: str, square: int) -> int:
    """The least square on the asker's board that a move in an image of that board can be."""
    ways_back = [it for it in symmetries() if image(asked, it) == seen]
    return PASS if square == PASS else min(it[square] for it in ways_back)


def expected_counts(outflank: str, files: list[str], positions: set[str]) -> dict[str, Counts]:
    images = {image(asked, symmetry) for asked in positions for symmetry in symmetries()}
    steps: Counter[tuple[str, str, int]] = Counter()
    for game, discs in zip(replayed(outflank, files), black_discs(files), strict=True):
        for seen in images.intersection(game[:-1]):
            steps[seen, game[game.index(seen) + 1], (discs > 32) - (discs < 32)] += 1
    counts: dict[str, Counts] = {asked: Counter() for asked in positions}
    for asked in positions:
        own = {image(asked, symmetry) for symmetry in symmetries()}
        for (seen, after, sign), games in steps.items():
            if seen in own:
                square = next((it for it in range(64) if seen[it] == "-" != after[it]), PASS)
                for_mover = sign if seen[-1] == "X" else -sign
                counts[asked][move_class(asked, seen, square), for_mover] += games
    return counts


def explored(outflank: str, files: list[str], asked: str) -> Counts:
    command = [outflank, "explore", *files, f"--after={asked}", "--depth=1", "--format=jsonl"]
    counts: Counts = Counter()
    for row in map(json.loads, subprocess.check_output(command).splitlines()):
        name = row["move"]
        square = PASS if name == "pass" else "abcdefgh".index(name[0]) + 8 * (int(name[1]) - 1)
        if row["games"] != row["wins"] + row["draws"] + row["losses"]:
            sys.exit(f"{asked}: the results of {name} do not add up")
        for key, sign in [("wins", 1), ("draws", 0), ("losses", -1)]:
            counts[move_class(asked, asked, square), sign] += row[key]
    return counts


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("outflank")
    parser.add_argument("files", nargs="+")
    parser.add_argument("--positions", type=int, default=8)
    arguments = parser.parse_args()
    outflank, files, count = arguments.outflank, arguments.files, arguments.positions

    choices = random.Random(1)
    games = choices.choices(list(replayed(outflank, files[-1:])), k=count)
    # Most of the positions are early ones, since those are what many games share.
    places = [
        (len(it) - 2) * number**3 // max(count - 1, 1) ** 3 for number, it in enumerate(games)
    ]
    turned = choices.choices(list(symmetries()), k=count)
    positions = {image(game[at], it) for game, at, it in zip(games, places, turned, strict=True)}
    expected = expected_counts(outflank, files, positions)
    for asked, counts in expected.items():
        if (found := explored(outflank, files, asked)) != counts:
            sys.exit(f"{asked}: explore gives {found}, and the replay {counts}")
    total = sum(counts.total() for counts in expected.values())
    print(f"{len(expected)} positions with {total} moves of games: all counts agree")


if __name__ == "__main__":
    main()
