#!/usr/bin/env python3
"""Measures what plain `outflank analyze` knows of openings.

With --values it prints the mean error against a table whose columns are `moves` and `value`. With
--games it prints the share of games whose position the book knows after 10 and after 16 plies.
"""

import argparse
import csv
import json
import statistics
import subprocess
from pathlib import Path
from typing import Any

COVERED_PLIES = (10, 16)


def run(command: list[str], text: str = "") -> list[str]:
    finished = subprocess.run(command, input=text, text=True, stdout=subprocess.PIPE, check=True)
    return finished.stdout.splitlines()


def analyses(analyze: list[str], openings: list[str]) -> list[dict[str, Any]]:
    """The analysis of each opening. One that comes several times is searched once."""
    distinct = list(dict.fromkeys(openings))
    results = run([*analyze, "--format", "jsonl"], "\n".join(distinct))
    found = dict(zip(distinct, map(json.loads, results), strict=True))
    return [found[opening] for opening in openings]


def share_from_book(results: list[dict[str, Any]]) -> float:
    return statistics.fmean(result["certainty"] == "book" for result in results)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("outflank")
    parser.add_argument("--values", type=Path, help="a table of openings and their values")
    parser.add_argument("--games", type=Path, help="games in any notation")
    parser.add_argument("--book", help="a book in place of the built-in one")
    arguments = parser.parse_args()
    book = ["--book", arguments.book] if arguments.book else []
    analyze = [arguments.outflank, "analyze", *book]

    if arguments.values:
        rows = list(csv.DictReader(arguments.values.read_text().splitlines(), delimiter="\t"))
        results = analyses(analyze, [row["moves"] for row in rows])
        error = statistics.fmean(
            abs(result["score"] - float(row["value"]))
            for row, result in zip(rows, results, strict=True)
        )
        print(f"mean error {error:.3f} discs, {share_from_book(results):.1%} from the book")
    if arguments.games:
        games = run([arguments.outflank, "convert", "--to", "transcript", str(arguments.games)])
        for plies in COVERED_PLIES:
            results = analyses(analyze, [game[: 2 * plies] for game in games])
            print(f"after {plies} plies the book knows {share_from_book(results):.1%} of the games")


if __name__ == "__main__":
    main()
