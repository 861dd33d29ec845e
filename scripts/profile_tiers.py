#!/usr/bin/env python3
"""Prints the time and the nodes of each tier of the search, for any outflank command.

    scripts/profile_tiers.py solve --threads 1 problems.obf
    scripts/profile_tiers.py analyze --depth 14 --threads 1 positions.txt

It builds the command with the feature `tally`, which counts the nodes, and samples it with Linux's
`perf`. That needs a vector kernel of x86-64, whose tiers stay functions of their own.
"""

import collections
import os
import re
import subprocess
import sys
import tempfile
from pathlib import Path
from typing import NamedTuple

ROOT = Path(__file__).resolve().parent.parent
BUILD = ROOT / "target" / "tally"


class Tier(NamedTuple):
    title: str
    # The `Part` in src/search/worker.rs, if the tier has nodes of its own.
    part: str | None
    # Its functions, as a regular expression.
    symbols: str


TIERS = [
    Tier("upper nodes", "Upper", r"::search_node|wipe_out::"),
    Tier("forecasts of proofs", None, r"::appraise|::sketch"),
    Tier("network", "Evaluated", r"::evaluate"),
    Tier("6 to 12 empties", "Ranked", r"::solve_ranked"),
    Tier("5 empties", "Five", r"::solve_shallow|::solve_by_parity(::)?<5"),
    Tier("4 and fewer", "LastFour", r"::solve_by_parity(::)?<4|::solve_three"),
    Tier("all else", None, r""),
]


def run(command: list[str | Path], log: str = "off") -> subprocess.CompletedProcess[str]:
    try:
        done = subprocess.run(
            command, env=os.environ | {"RUST_LOG": log}, capture_output=True, text=True, check=False
        )
    except FileNotFoundError:
        sys.exit(f"{command[0]} is not installed")
    if done.returncode != 0:
        sys.exit(f"{command[0]} failed:\n{done.stderr}")
    return done


def seconds_by_tier(samples: Path) -> dict[Tier, float]:
    seconds = dict.fromkeys(TIERS, 0.0)
    for line in run(["perf", "script", "-i", samples, "-F", "period,ip,sym"]).stdout.splitlines():
        tier = next(tier for tier in TIERS if re.search(tier.symbols, line))
        seconds[tier] += int(line.split()[0]) / 1e9
    return seconds


def main() -> None:
    arguments = sys.argv[1:]
    if not arguments or arguments[0] in ("-h", "--help"):
        print(__doc__)
        return
    # Cargo looks for .cargo/config.toml, which makes the symbols readable, from where it starts.
    build = ["cargo", "build", "--release", "--features", "tally", "--target-dir", str(BUILD)]
    if subprocess.run(build, cwd=ROOT, check=False).returncode != 0:
        sys.exit(1)
    with tempfile.TemporaryDirectory() as folder:
        samples, outflank = Path(folder) / "samples", BUILD / "release" / "outflank"
        record: list[str | Path] = ["perf", "record", "-e", "cpu-clock", "-o", samples, outflank]
        log = run([*record, *arguments], log="outflank::search::worker=info").stderr
        seconds = seconds_by_tier(samples)
    nodes: collections.Counter[str | None] = collections.Counter()
    for part, count in re.findall(r"(\w+): (\d+) nodes$", log, re.MULTILINE):
        nodes[part] += int(count)

    total = sum(seconds.values())
    print(f"{'':20}{'seconds':>9}{'share':>7}{'nodes':>15}{'ns a node':>11}")
    for tier in TIERS:
        row = f"{tier.title:20}{seconds[tier]:9.2f}{seconds[tier] / total:7.0%}"
        if nodes[tier.part]:
            row += f"{nodes[tier.part]:15,}{1e9 * seconds[tier] / nodes[tier.part]:11.0f}"
        print(row)


if __name__ == "__main__":
    main()
