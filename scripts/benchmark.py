#!/usr/bin/env python3
"""Times each feature through each interface, beside another checkout, and prints a Markdown table.

    git worktree add ../before 79f1694
    scripts/benchmark.py ../before

Each row runs on a small input and on one of ten times the size. The checkouts take turns, and a
figure is the least CPU time of the runs, with that of child processes. Memory is the peak of the
largest process. Growth is the large time over the small one, each without the row's start-up, so
a cost in proportion to the input has 10. It is a lower bound where the start-up hides the small
time. A ratio is this checkout's figure over the other's, or a dash if the other cannot do that
work; stderr then says why.

The other checkout's command generates the inputs, since a newer program reads what an older one
writes. The exit status is 1 if a row fails in this checkout. It needs Linux and GNU time.
"""

import argparse
import os
import re
import shlex
import shutil
import subprocess
import sys
import tempfile
from collections.abc import Callable
from dataclasses import dataclass, field
from pathlib import Path

from benchmark_builds import ROOT, Checkout
from benchmark_rows import ROWS, Inputs, Row

INTERFACES = ("command", "gtp", "nboard", "library", "python", "wasm")
SCALE = 10
MAX_RATIO = 1.1
# Caches and the noise of a small time leave this much room above a growth of ten.
MAX_GROWTH = 13
# A difference in seconds below this is within the noise of starting a process.
NOISE = 0.002
# NumPy's idle threads would count as work.
ENVIRONMENT = os.environ | {"OPENBLAS_NUM_THREADS": "1"}
HEADER = """\
| Feature | Interface | Size | Small, s | Large, s | Growth | Peak, MB | Small ratio | Large ratio \
| Memory ratio |
|---|---|--:|--:|--:|--:|--:|--:|--:|--:|"""


class Failure(Exception):
    """A run has failed, or has not done its work."""


@dataclass
class Side:
    """One checkout's runs of one row, with the best figures so far at each size."""

    row: Row
    program: list[str]
    inputs: Inputs
    folder: Path
    seconds: dict[int, float] = field(default_factory=dict)
    megabytes: dict[int, float] = field(default_factory=dict)

    def command(self, arguments: str, size: int) -> list[str]:
        file, outflank = self.inputs.file(self.row, size), shlex.quote(self.program[0])
        words = [it.format(n=size, file=file, outflank=outflank) for it in shlex.split(arguments)]
        return self.program + words

    def fresh_folder(self, size: int) -> Path:
        """A folder that holds only what the row's setup has made."""
        prepared, fresh = self.folder / str(size), self.folder / "run"
        if not prepared.exists():
            prepared.mkdir(parents=True)
            if self.row.setup:
                command = self.command(self.row.setup, size)
                done = subprocess.run(command, cwd=prepared, capture_output=True, check=False)
                if done.returncode:
                    raise Failure(f"its setup failed: {done.stderr.decode()}")
        shutil.rmtree(fresh, ignore_errors=True)
        return Path(shutil.copytree(prepared, fresh))

    def run(self, size: int) -> None:
        folder = self.fresh_folder(size)
        # The peak of a direct child is at least that of this script, so a small program starts it.
        command = ["time", "-f", "%M", "-o", "peak", *self.command(self.row.arguments, size)]
        with self.inputs.file(self.row, size).open() as stdin, (folder / "log").open("w") as log:
            process = subprocess.Popen(
                command, cwd=folder, env=ENVIRONMENT, stdin=stdin, stdout=log, stderr=log
            )
            _, process.returncode, usage = os.wait4(process.pid, 0)
        self.check(folder, size, process.returncode)
        seconds, peak = usage.ru_utime + usage.ru_stime, int((folder / "peak").read_text()) / 1024
        self.seconds[size] = min(seconds, self.seconds.get(size, seconds))
        self.megabytes[size] = min(peak, self.megabytes.get(size, peak))

    def check(self, folder: Path, size: int, status: int) -> None:
        log = (folder / "log").read_text(errors="replace")
        # A protocol refuses a command without failing.
        refusal = re.search(r"(?m)^(\? |status error).*", log)
        if status or refusal:
            raise Failure(refusal[0] if refusal else log.strip()[-400:])
        output = folder / self.row.output
        found = re.findall(self.row.result, output.read_text() if output.exists() else "")
        results = int(found[-1]) if found and re.compile(self.row.result).groups else len(found)
        if results < int(size * self.row.share):
            raise Failure(f"only {results} results at size {size}: {log.strip()[-400:]}")


@dataclass
class Comparison:
    row: Row
    ours: Side
    theirs: Side | None

    @property
    def sizes(self) -> list[int]:
        return [self.row.size, SCALE * self.row.size] if self.row.size else [self.row.least]

    def measure(self, runs: int) -> None:
        for _ in range(runs):
            if self.row.size:
                self.ours.run(self.row.base)
            for size in self.sizes:
                self.ours.run(size)
                try:
                    if self.theirs:
                        self.theirs.run(size)
                except Failure as failure:
                    cause = " ".join(str(failure).split())[:160]
                    print(f"{title(self.row)}: not compared: {cause}", file=sys.stderr)
                    self.theirs = None

    def growth(self) -> tuple[float, bool]:
        """The growth, and whether it is only a lower bound because the start-up hides the rest."""
        base, (small, large) = self.row.base, self.sizes
        start = self.ours.seconds[base]
        own_small, own_large = (self.ours.seconds[it] - start for it in self.sizes)
        noise = max(NOISE, start / 10)
        each_small, each_large = max(own_small, noise) / (small - base), own_large / (large - base)
        return SCALE * max(each_large, 0) / each_small, own_small < noise

    def findings(self) -> list[str]:
        found = []
        for size, theirs in self.theirs.seconds.items() if self.theirs else ():
            ours = self.ours.seconds[size]
            if ours > max(MAX_RATIO * theirs, theirs + NOISE):
                found.append(f"{ours / theirs - 1:.0%} slower at size {size}")
        if self.row.size and (growth := self.growth()[0]) > MAX_GROWTH:
            found.append(f"its time grows {growth:.1f} times")
        peaks = [self.ours.megabytes[it] for it in self.sizes]
        if peaks[-1] > SCALE * peaks[0]:
            found.append(f"its memory grows {peaks[-1] / peaks[0]:.1f} times")
        return found

    def line(self) -> str:
        ours, theirs, last = self.ours, self.theirs, self.sizes[-1]

        def both_sizes(cell: Callable[[int], str]) -> list[str]:
            return [*map(cell, self.sizes), ""][:2]

        growth, is_bound = self.growth() if self.row.size else (0, False)
        cells = [
            *(self.row.feature, self.row.interface, str(self.row.size or "")),
            *both_sizes(lambda it: f"{ours.seconds[it]:.3f}"),
            f"{'≥ ' * is_bound}{growth:.1f}" if self.row.size else "",
            f"{ours.megabytes[last]:.0f}",
            *both_sizes(
                lambda it: f"{ours.seconds[it] / theirs.seconds[it]:.2f}" if theirs else "-"
            ),
            f"{ours.megabytes[last] / theirs.megabytes[last]:.2f}" if theirs else "-",
        ]
        return f"| {' | '.join(cells)} |"


def title(row: Row) -> str:
    return f"{row.feature} ({row.interface})"


def parse_arguments() -> argparse.Namespace:
    def existing(path: str) -> Path:
        if not Path(path).exists():
            parser.error(f"{path} does not exist")
        return Path(path).resolve()

    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter
    )
    add = parser.add_argument
    add("other", type=existing, help="the checkout to compare with")
    add("--interfaces", default=",".join(INTERFACES), help="some of %(default)s")
    add("--rows", default="", metavar="PATTERN", help="only the features that match this")
    add("--runs", type=int, default=3, help="of each row, or twice as many if it looks slow")
    add("--profile", choices=("release", "quick"), default="release", help="of both builds")
    add("--commands", type=existing, nargs=2, metavar=("THIS", "OTHER"), help="built programs")
    arguments = parser.parse_args()
    arguments.interfaces = arguments.interfaces.split(",")
    if not set(arguments.interfaces) <= set(INTERFACES):
        parser.error(f"the interfaces are {', '.join(INTERFACES)}")
    if arguments.runs < 1:
        parser.error("--runs must be at least 1")
    if not shutil.which("time"):
        parser.error("GNU time is not installed")
    return arguments


def build(checkout: Checkout, command: Path | None, wanted: set[str]) -> dict[str, list[str]]:
    """The command line of each interface."""
    outflank = [str(command)] if command else checkout.command()
    drivers = {"library": checkout.library, "python": checkout.python, "wasm": checkout.wasm}
    built = {name: make() for name, make in drivers.items() if name in wanted}
    return {"command": outflank, "gtp": outflank, "nboard": outflank} | built


def main() -> None:
    arguments = parse_arguments()
    rows = [it for it in ROWS if it.interface in arguments.interfaces]
    rows = [it for it in rows if re.search(arguments.rows, it.feature)]
    if not rows:
        raise SystemExit("no row matches")
    roots = zip((ROOT, arguments.other), arguments.commands or (None, None), strict=True)
    ours, theirs = (
        build(Checkout(root, arguments.profile), command, {it.interface for it in rows})
        for root, command in roots
    )

    findings, has_failed = [], False
    with tempfile.TemporaryDirectory() as scratch:
        inputs = Inputs(theirs["command"][0], Path(scratch))
        print(HEADER, flush=True)
        for row in rows:
            with tempfile.TemporaryDirectory() as folder:
                comparison = Comparison(
                    row,
                    Side(row, ours[row.interface], inputs, Path(folder, "ours")),
                    Side(row, theirs[row.interface], inputs, Path(folder, "theirs")),
                )
                try:
                    comparison.measure(arguments.runs)
                    # Noise only adds time, so a finding that comes from it goes with more runs.
                    if comparison.findings():
                        comparison.measure(arguments.runs)
                except Failure as failure:
                    findings.append(f"- {title(row)} has failed: {failure}")
                    has_failed = True
                    continue
            print(comparison.line(), flush=True)
            if found := comparison.findings():
                findings.append(f"- {title(row)}: {', '.join(found)}")
    fine = f"No row is over {MAX_RATIO - 1:.0%} slower, and none grows faster than its input."
    print("", *findings or [fine], sep="\n")
    sys.exit(has_failed)


if __name__ == "__main__":
    main()
