#!/usr/bin/env python3
"""Times outflank against Edax on a file of problems: one thread each, by turns, by CPU time.

    scripts/compare_edax.py path/to/edax problems.obf --first 10
    scripts/compare_edax.py path/to/edax problems.obf --depth 18

Edax runs in its own directory, where it finds its weights. Both keep their default table size
unless --hash-bits is given. A wrong exact score from either program is an error.
"""

import argparse
import os
import re
import resource
import statistics
import subprocess
import sys
import tempfile
from pathlib import Path

# Edax keeps 2^bits entries of 24 bytes, and an eighth as much again in two smaller tables.
EDAX_BYTES_PER_ENTRY = 27


def cpu_seconds():
    usage = resource.getrusage(resource.RUSAGE_CHILDREN)
    return usage.ru_utime + usage.ru_stime


def run(command, directory=None):
    """Returns the CPU seconds that a command takes, and all that it prints."""
    before = cpu_seconds()
    done = subprocess.run(command, cwd=directory, stdin=subprocess.DEVNULL, text=True,
                          stdout=subprocess.PIPE, stderr=subprocess.STDOUT)
    if done.returncode != 0:
        sys.exit(f"{command[0]} failed:\n{done.stdout}")
    return cpu_seconds() - before, done.stdout


def run_outflank(options, problems):
    job = ["analyze", "--depth", str(options.depth)] if options.depth else ["solve"]
    table = ["--hash", str((EDAX_BYTES_PER_ENTRY << options.hash_bits) >> 20)] if options.hash_bits else []
    seconds, output = run([options.outflank, *job, *table, "--threads", "1", "--check", problems])
    return seconds, int(re.search(r"failed, (\d+) nodes", output)[1])


def run_edax(options, problems):
    edax = options.edax.resolve()
    depth = ["-depth", str(options.depth), "-selectivity", "0"] if options.depth else ["-l", "60"]
    table = ["-h", str(options.hash_bits)] if options.hash_bits else []
    seconds, output = run([edax, "-n", "1", "-book-usage", "off", *depth, *table, "-solve", problems], edax.parent)
    scores = [int(score) for score in re.findall(r"^ *\d+\| *\d+ +([-+]\d+) ", output, re.MULTILINE)]
    expected = [max(map(int, re.findall(r":([-+]?\d+)", line))) for line in problems.read_text().splitlines()]
    if not options.depth and scores != expected:
        sys.exit(f"Edax did not solve every problem:\n{output}")
    return seconds, int(re.search(r"(\d+) nodes in", output)[1])


def main():
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("edax", type=Path, help="the Edax program")
    parser.add_argument("problems", type=Path, help="an OBF file with exact scores")
    parser.add_argument("--outflank", default=os.environ.get("OUTFLANK", "target/release/outflank"))
    parser.add_argument("--first", type=int, metavar="N", help="only the first N problems")
    parser.add_argument("--runs", type=int, default=3, help="the median of so many runs counts")
    parser.add_argument("--depth", type=int, help="search to this depth, and do not solve")
    parser.add_argument("--hash-bits", type=int, help="give both the memory of Edax's -h with this number")
    options = parser.parse_args()

    programs = {"outflank": run_outflank, "Edax": run_edax}
    results = {name: [] for name in programs}
    with tempfile.TemporaryDirectory() as scratch:
        problems = Path(scratch, "problems.obf")
        problems.write_text("".join(options.problems.read_text().splitlines(True)[: options.first]))
        for _ in range(options.runs):
            for name, program in programs.items():
                results[name].append(program(options, problems))
                print(f"{name:9}{results[name][-1][0]:9.2f} s", file=sys.stderr)

    medians = {name: statistics.median_low(runs) for name, runs in results.items()}
    for name, (seconds, nodes) in medians.items():
        print(f"{name:9}{seconds:9.2f} s {nodes:16,} nodes {nodes / seconds / 1e6:6.1f} million a second")
    print(f"ratio    {medians['outflank'][0] / medians['Edax'][0]:9.2f}")


if __name__ == "__main__":
    main()
