#!/usr/bin/env python3
"""Measures what it costs to solve positions in rounds of jobs, and how well a solve is foreseen.

Each position is solved once in one process, and once by `--split`, with each job in a process of
its own. The speed-ups are simulated: the jobs' nodes are dealt to the workers in the order of the
round, and a round ends with its last job. Planning counts as the work of one worker.
"""

import argparse
import heapq
import json
import subprocess
import tempfile
from dataclasses import dataclass
from pathlib import Path
from typing import Any

WORKERS = (16, 64, 256)
# The estimate is judged when this share of a solve's nodes is done.
JUDGED_AT = 0.1


@dataclass
class Round:
    planning: int
    jobs: list[int]

    def duration(self, workers: int) -> int:
        loads = [0] * workers
        for nodes in self.jobs:
            heapq.heapreplace(loads, loads[0] + nodes)
        return self.planning + max(loads)


def solve(outflank: str, record: str, *options: str) -> subprocess.CompletedProcess[str]:
    command = [outflank, "solve", "--threads", "1", "--format", "jsonl", *options]
    return subprocess.run(command, input=record, text=True, capture_output=True, check=True)


def in_one_process(outflank: str, position: str) -> tuple[dict[str, Any], float]:
    """The result, and the ratio of the early estimate of its nodes to the true number."""
    finished = solve(outflank, position, "--progress", "jsonl")
    result = json.loads(finished.stdout)
    steps = [json.loads(line) for line in finished.stderr.splitlines()]
    early = [step for step in steps if step["nodes"] <= JUDGED_AT * result["nodes"]]
    expected = (early[-1]["expected_nodes"] if early else None) or float("nan")
    return result, expected / result["nodes"]


def in_rounds(outflank: str, position: str, count: int) -> tuple[dict[str, Any], list[Round]]:
    with tempfile.TemporaryDirectory() as folder:
        whole, part, rounds = Path(folder, "all.proof"), Path(folder, "part.proof"), []
        while True:
            planned = solve(outflank, position, "--checkpoint", str(whole), "--split", str(count))
            rounds.append(Round(int(planned.stderr.split()[-2]), []))
            if not planned.stdout:
                break
            for job in planned.stdout.splitlines():
                done = solve(outflank, job, "--checkpoint", str(part))
                rounds[-1].jobs.append(json.loads(done.stdout)["nodes"])
                with whole.open("ab") as file:
                    file.write(part.read_bytes())
                part.unlink()
        result = json.loads(solve(outflank, position, "--checkpoint", str(whole)).stdout)
    return result, [*rounds, Round(result["nodes"], [])]


def row(name: str, alone: int, rounds: list[Round], remark: str) -> str:
    total = sum(it.planning + sum(it.jobs) for it in rounds)
    gains = [alone / sum(it.duration(workers) for it in rounds) for workers in WORKERS]
    cells = "".join(f"{gain:7.1f}" for gain in gains)
    return f"{name:>8} {alone:14} {total / alone:6.2f}{cells}  {remark}"


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("outflank")
    parser.add_argument("positions", type=Path, help="a file with one position on each line")
    parser.add_argument("--split", type=int, default=64, help="the jobs in a round")
    arguments = parser.parse_args()
    print("position          nodes  split" + "".join(f"{it:7}" for it in WORKERS))
    all_nodes = 0
    all_rounds: list[Round] = []
    for number, position in enumerate(arguments.positions.read_text().splitlines(), 1):
        alone, foreseen = in_one_process(arguments.outflank, position)
        together, rounds = in_rounds(arguments.outflank, position, arguments.split)
        if (together["score"], together["exact"]) != (alone["score"], True):
            raise SystemExit(f"position {number}: {together}, but alone {alone}")
        remark = f"{len(rounds) - 2} rounds, estimate {foreseen:.2f} of the nodes"
        print(row(str(number), alone["nodes"], rounds, remark), flush=True)
        all_nodes, all_rounds = all_nodes + alone["nodes"], all_rounds + rounds
    print(row("all", all_nodes, all_rounds, ""))


if __name__ == "__main__":
    main()
