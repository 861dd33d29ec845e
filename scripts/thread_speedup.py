#!/usr/bin/env python3
"""Times the solver on one thread and on several, by turns, for each problem on standard input.

    sed -n '6p;10p' fforum-40-59.obf | scripts/thread_speedup.py --threads 2 --runs 15

Each run on several threads is compared with the run on one just before it, so that a machine whose
speed drifts affects both alike. A wrong score is an error.
"""

import argparse
import json
import os
import statistics
import subprocess
import sys


def solve(outflank, problem, threads):
    command = [outflank, "solve", "--check", "--jobs", "1", "--threads", str(threads), "--format", "jsonl"]
    done = subprocess.run(command, input=problem, text=True, capture_output=True)
    if done.returncode != 0:
        sys.exit(f"{outflank} failed:\n{done.stderr}")
    return json.loads(done.stdout)


def main():
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("--outflank", default=os.environ.get("OUTFLANK", "target/release/outflank"))
    parser.add_argument("--threads", type=int, default=2)
    parser.add_argument("--runs", type=int, default=3, help="the median of so many runs counts")
    options = parser.parse_args()

    for number, problem in enumerate(filter(str.strip, sys.stdin), 1):
        runs = [(solve(options.outflank, problem, 1), solve(options.outflank, problem, options.threads))
                for _ in range(options.runs)]
        speedups = [alone["seconds"] / together["seconds"] for alone, together in runs]
        extra_nodes = statistics.median(together["nodes"] / alone["nodes"] - 1 for alone, together in runs)
        print(f"problem {number}: {statistics.median(speedups):.2f} times as fast "
              f"({min(speedups):.2f} to {max(speedups):.2f}), {extra_nodes:+.1%} nodes", flush=True)


if __name__ == "__main__":
    main()
