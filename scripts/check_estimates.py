#!/usr/bin/env python3
"""Measures how far outflank's estimates can be trusted, and fails if one is out of bounds.

    scripts/check_estimates.py OUTFLANK wipe-outs wipe-outs.tsv
    scripts/check_estimates.py OUTFLANK bias problems.obf
    scripts/check_estimates.py OUTFLANK multipv games.wtb

wipe-outs  a table with the columns moves, plies and score: is each result found, and exact?
bias       problems with exact scores: the mean signed error at each depth
multipv    games: how often a short list of moves leaves out a much better one
"""

import argparse
import csv
import json
import random
import re
import statistics
import subprocess
import sys
from pathlib import Path
from typing import Any

# A limit, with the longest forced line that it must find.
WIPE_OUT_LIMITS = [("--depth=8", 5), ("--depth=16", 7), ("--nodes=1000000", 7)]

BIAS_DEPTHS = range(3, 15)
MAX_BIAS_DISCS = 0.6

MULTIPV_DEPTHS = [4, 8, 12]
MULTIPV_POSITIONS = 500
MIDGAME_EMPTIES = range(24, 45)
MUCH_BETTER_DISCS = 2
MAX_OMISSIONS = 5


def run(command: list[str], lines: list[str]) -> list[str]:
    text = "".join(f"{line}\n" for line in lines)
    done = subprocess.run(command, input=text, stdout=subprocess.PIPE, text=True, check=True)
    return done.stdout.splitlines()


def analyze(outflank: str, records: list[str], *options: str) -> list[dict[str, Any]]:
    command = [outflank, "analyze", "--format=jsonl", *options]
    return [json.loads(line) for line in run(command, records)]


def check_wipe_outs(outflank: str, path: Path) -> bool:
    with path.open(encoding="utf-8-sig", newline="") as file:
        table = list(csv.DictReader(file, delimiter="\t"))
    passed = True
    for limit, plies in WIPE_OUT_LIMITS:
        rows = [row for row in table if int(row["plies"]) <= plies]
        found = analyze(outflank, [row["moves"] for row in rows], limit)
        played = [f"{it['board']} {it['side']} {it['move']}" for it in found]
        replies = analyze(outflank, played, "--depth=16")
        right = sum(
            it["exact"] and reply["exact"] and it["score"] == int(row["score"]) == -reply["score"]
            for row, it, reply in zip(rows, found, replies, strict=True)
        )
        print(f"{limit}: {right} of the {len(rows)} within {plies} plies")
        passed &= 0 < right == len(rows)
    return passed


def check_bias(outflank: str, path: Path) -> bool:
    problems = [line for line in path.read_text(encoding="utf-8-sig").splitlines() if ":" in line]
    exact = [max(map(int, re.findall(r":([+-]?\d+)", line))) for line in problems]
    passed = True
    for depth in BIAS_DEPTHS:
        found = analyze(outflank, problems, f"--depth={depth}")
        bias = statistics.mean(it["score"] - score for it, score in zip(found, exact, strict=True))
        print(f"depth {depth}: {bias:+.2f} discs")
        passed &= abs(bias) <= MAX_BIAS_DISCS
    return passed


def omits_a_better_move(few: dict[str, Any], whole: dict[str, Any]) -> bool:
    scores = {line["move"]: line["score"] for line in whole["moves"]}
    worst_listed = min(scores.pop(line["move"]) for line in few["moves"])
    return any(score > worst_listed + MUCH_BETTER_DISCS for score in scores.values())


def check_multipv(outflank: str, path: Path) -> bool:
    boards = run([outflank, "convert", "--to=board", "--every-position", str(path)], [])
    midgames = sorted({board for board in boards if board.count("-") in MIDGAME_EMPTIES})
    positions = random.Random(0).sample(midgames, min(MULTIPV_POSITIONS, len(midgames)))
    passed = bool(positions)
    for depth in MULTIPV_DEPTHS:
        whole = analyze(outflank, positions, f"--depth={depth}", "--multipv=all")
        for wanted in [1, 3]:
            few = analyze(outflank, positions, f"--depth={depth}", f"--multipv={wanted}")
            omissions = sum(map(omits_a_better_move, few, whole))
            print(f"depth {depth}, --multipv {wanted}: {omissions} in {len(positions)}")
            passed &= omissions <= MAX_OMISSIONS
    return passed


def main() -> int:
    checks = {"wipe-outs": check_wipe_outs, "bias": check_bias, "multipv": check_multipv}
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter
    )
    parser.add_argument("outflank")
    parser.add_argument("check", choices=checks)
    parser.add_argument("file", type=Path)
    arguments = parser.parse_args()
    try:
        return 0 if checks[arguments.check](arguments.outflank, arguments.file) else 1
    except (OSError, ValueError, KeyError, subprocess.CalledProcessError) as error:
        sys.exit(f"{arguments.file}: cannot be checked: {type(error).__name__}: {error}")


if __name__ == "__main__":
    sys.exit(main())
