#!/usr/bin/env python3
"""Times a call of each kind through the C library and the npm package, beside the Rust library.

    scripts/binding_speed.py C_FOLDER NPM_TARBALL PROBLEMS.obf [--instructions]

The first two are what build-c.sh and build-npm.sh have made. Each of the programs in bindings/speed
reads lines of `KIND NUMBER REPEATS GAME`, makes those calls, and answers with their nodes, which
must be the same in all three. They take turns, and the figure is the median CPU time of a call, so
other work on the machine matters little. It needs Linux.

With --instructions, valgrind also counts the instructions of the searches in Rust and in C.
"""

import argparse
import re
import shutil
import statistics
import subprocess
import tempfile
from pathlib import Path
from time import sleep

ROOT = Path(__file__).resolve().parent.parent
ROUNDS = 45
GAME = (
    "f5d6c3d3c4f4f6g5e6f7c6c5g3f3e3b4g6e2h4g4f2h3c2f1d2b3h2e1d1h6"
    "f8d7e8e7c7b6a6c1d8b7b5b8g2h7a3c8a8a4h5g8g1h1g7a7h8a5b2a1b1a2"
)
MIDGAME = GAME[:48]


def workloads(problems: Path) -> dict[str, list[str]]:
    """The lines of one round, for each row of the table."""
    boards = [line[:66] for line in problems.read_text(encoding="utf-8").splitlines() if line]
    return {
        "parse a whole game": [f"parse 0 1000 {GAME}"],
        "legal moves": [f"legal 0 20000 {MIDGAME}"],
        "play and undo": [f"play 0 20000 {MIDGAME}"],
        "analyze, depth 1": [f"analyze 1 300 {MIDGAME}"],
        "analyze, depth 8": [f"analyze 8 20 {MIDGAME}"],
        "analyze, depth 14": [f"analyze 14 1 {MIDGAME}"],
        "choose, level 5": [f"choose 5 200 {MIDGAME}"],
        "choose, level 9": [f"choose 9 5 {MIDGAME}"],
        f"solve, {len(boards)} problems": [f"solve 0 1 {board}" for board in boards],
        "review, depth 4": [f"review 4 1 {GAME}"],
    }


def build(c_folder: Path, tarball: Path, scratch: Path) -> dict[str, list[str]]:
    """The command of each program."""
    speed, lib = ROOT / "bindings/speed", c_folder / "lib"
    link = [f"-I{c_folder}/include", f"-L{lib}", f"-Wl,-rpath,{lib}", "-loutflank"]
    cargo = "cargo build --quiet --release --manifest-path bindings/c/Cargo.toml --example calls"
    shutil.copy(speed / "calls.js", scratch / "calls.mjs")
    for command in (
        [*cargo.split(), "--target-dir", "target"],
        ["cc", "-O2", str(speed / "calls.c"), *link, "-o", str(scratch / "calls")],
        ["npm", "install", "--silent", "--no-audit", "--prefix", str(scratch), str(tarball)],
    ):
        subprocess.run(command, cwd=ROOT, check=True)
    return {
        "Rust": [str(ROOT / "target/release/examples/calls")],
        "C": [str(scratch / "calls")],
        "Node": ["node", str(scratch / "calls.mjs")],
    }


def cpu_nanoseconds(pid: int) -> int:
    """Of all the threads of a process."""
    return sum(
        int(it.read_text().split()[0]) for it in Path(f"/proc/{pid}/task").glob("*/schedstat")
    )


def one_round(program: subprocess.Popen[str], lines: list[str]) -> tuple[float, list[str]]:
    """The microseconds of one call, and the answers."""
    assert program.stdin and program.stdout
    before = cpu_nanoseconds(program.pid)
    print(*lines, sep="\n", file=program.stdin, flush=True)
    answers = [program.stdout.readline() for _ in lines]
    # The kernel adds up a thread's time when it goes to sleep.
    while " R " in Path(f"/proc/{program.pid}/stat").read_text():
        sleep(0.001)
    calls = sum(int(line.split()[2]) for line in lines)
    return (cpu_nanoseconds(program.pid) - before) / calls / 1000, answers


def instructions(command: list[str], lines: list[str]) -> int:
    """Those of one round. Taking the first from two rounds leaves out the start of the program."""

    def count(rounds: int) -> int:
        tool = [
            "valgrind",
            "--tool=cachegrind",
            "--cache-sim=no",
            "--cachegrind-out-file=/dev/null",
        ]
        text = "\n".join(lines * rounds) + "\n"
        done = subprocess.run(
            tool + command, input=text, capture_output=True, text=True, check=True
        )
        return int(re.findall(r"I +refs: +([\d,]+)", done.stderr)[0].replace(",", ""))

    return count(2) - count(1)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    for name in ("c_folder", "tarball", "problems"):
        parser.add_argument(name, type=lambda path: Path(path).resolve(strict=True))
    parser.add_argument("--instructions", action="store_true")
    arguments = parser.parse_args()
    with tempfile.TemporaryDirectory() as scratch:
        commands = build(arguments.c_folder, arguments.tarball, Path(scratch))
        pipe = subprocess.PIPE
        programs = [
            subprocess.Popen(it, stdin=pipe, stdout=pipe, text=True) for it in commands.values()
        ]
        print(f"{'microseconds a call':24}", *(f"{name:>10}" for name in commands), "C over Rust")
        for name, lines in workloads(arguments.problems).items():
            rounds = [[one_round(it, lines) for it in programs] for _ in range(ROUNDS)]
            if len({tuple(answers) for turns in rounds for _, answers in turns}) != 1:
                raise SystemExit(f"{name}: the node counts differ: {rounds[0]}")
            times = [
                statistics.median(time for time, _ in own) for own in zip(*rounds, strict=True)
            ]
            ratio = statistics.median(c / rust for (rust, _), (c, _), _ in rounds)
            row = (
                f"{name:24} " + " ".join(f"{time:10.3f}" for time in times) + f" {ratio - 1:+11.1%}"
            )
            if arguments.instructions and not name.startswith(("parse", "legal", "play")):
                ratio = instructions(commands["C"], lines) / instructions(commands["Rust"], lines)
                row += f", in instructions {ratio - 1:+.2%}"
            print(row, flush=True)
        for program in programs:
            program.communicate()


if __name__ == "__main__":
    main()
