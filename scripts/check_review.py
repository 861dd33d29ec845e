#!/usr/bin/env python3
"""Holds `outflank review` against the perfect-play scores in a WTHOR file.

For each game, the result corrected by what both sides lost from the file's number of empties on
(24 in the published files) must be the file's theoretical score. The scores are read here, apart
from the engine's own reader.
"""

import argparse
import json
import struct
import subprocess
import sys
import tempfile
from pathlib import Path

HEADER_BYTES = 16
GAME_BYTES = 68
GAME_COUNT_OFFSET = 4
EMPTIES_OFFSET = 14
THEORETICAL_SCORE_OFFSET = 7


def excerpt(wthor, first, count):
    """The header and the games of a file that holds only `count` games, from game `first`."""
    starts = range(HEADER_BYTES, len(wthor), GAME_BYTES)[first - 1 :][:count]
    games = [wthor[start : start + GAME_BYTES] for start in starts]
    header = bytearray(wthor[:HEADER_BYTES])
    struct.pack_into("<I", header, GAME_COUNT_OFFSET, len(games))
    return header, games


def corrected_result(review, empties):
    """Black's margin had neither side lost anything from `empties` on; None if it is not proven."""
    moves = [move for move in review.get("moves", []) if move["empties"] <= empties]
    if not moves or not all(move["exact"] for move in moves):
        return None

    def for_black(move, key):
        return move[key] if move["side"] == "X" else -move[key]

    # A record that stops early has no result, and ends on the proven score of its last move.
    result = for_black(moves[-1], "score") if review["result"] is None else review["result"]
    return result + sum(for_black(move, "loss") for move in moves)


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("outflank", help="the program")
    parser.add_argument("wthor", type=Path, help="a .wtb file")
    parser.add_argument("--first", type=int, default=1, help="the first game to check, from 1")
    parser.add_argument("--games", type=int, default=50, help="how many games to check")
    arguments = parser.parse_args()
    if arguments.first < 1 or arguments.games < 1:
        parser.error("--first and --games count from 1")

    header, games = excerpt(arguments.wthor.read_bytes(), arguments.first, arguments.games)
    empties = header[EMPTIES_OFFSET]
    agreed = 0
    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder, "excerpt.wtb")
        path.write_bytes(header + b"".join(games))
        options = ["--depth", "1", "--solve-from", str(empties), "--format", "jsonl"]
        command = [arguments.outflank, "review", *options, path]
        with subprocess.Popen(command, stdout=subprocess.PIPE) as engine:
            for number, (game, line) in enumerate(zip(games, engine.stdout), arguments.first):
                expected = 2 * game[THEORETICAL_SCORE_OFFSET] - 64
                found = corrected_result(json.loads(line), empties)
                agreed += found == expected
                verdict = "agrees" if found == expected else "DIFFERS"
                print(f"game {number}: file {expected}, review {found}: {verdict}", flush=True)
    print(f"{agreed} of {len(games)} games agree from {empties} empties")
    return 0 if games and agreed == len(games) and engine.returncode == 0 else 1


if __name__ == "__main__":
    sys.exit(main())
