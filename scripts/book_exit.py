#!/usr/bin/env python3
"""Measures what the opening book gives up against a deep search.

    scripts/book_exit.py target/release/outflank --games 100 --depth 22

The book plays Black and White by turns, so that an advantage of either colour cancels out. Its
opponent searches to --depth, and the same search scores the position in which the book runs out.
"""

import argparse
import functools
import json
import re
import statistics
import subprocess


def main():
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("outflank")
    parser.add_argument("--games", type=int, default=100)
    parser.add_argument("--depth", type=int, default=22)
    options = parser.parse_args()

    def run(*arguments, text=""):
        command = [options.outflank, *map(str, arguments)]
        return subprocess.run(command, input=text, text=True, stdout=subprocess.PIPE, check=True).stdout

    @functools.cache
    def search(moves):
        return json.loads(run("analyze", "--depth", options.depth, "--threads", 1, "--format", "jsonl", text=moves))

    @functools.cache
    def is_in_book(moves):
        return re.search(r"^[a-h][1-8] ", run("book", "show", "--after", moves), re.MULTILINE)

    def book_move(moves, colour, seed):
        commands = f"outflank-set_position {moves}\ngenmove {colour}\n"
        return run("gtp", "--threads", 1, "--hash", 1, "--seed", seed, text=commands).split()[-1].lower()

    scores, lengths = [], []
    for game in range(options.games):
        colour = "bw"[game % 2]
        # All first moves are alike, and no opening has a pass.
        moves = "f5" if colour == "w" else "f5" + search("f5")["move"]
        while is_in_book(moves):
            moves += book_move(moves, colour, seed=100 * game + len(moves) // 2)
            moves += search(moves)["move"]
        scores.append(search(moves)["score"])
        lengths.append(len(moves) // 2)

    mean, error = statistics.mean(scores), 2 * statistics.stdev(scores) / len(scores) ** 0.5
    print(f"the book gives up {-mean:.2f} ± {error:.2f} discs in {statistics.mean(lengths):.1f} plies")


if __name__ == "__main__":
    main()
