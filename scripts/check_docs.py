#!/usr/bin/env python3
"""Runs the shell blocks of the docs, and fails if a command in one of them does.

    OUTFLANK=target/release/outflank scripts/check_docs.py [PAGE...]

The pages are README.md, CONTRIBUTING.md and all of docs/, unless some are named. Each page gets a
scratch folder with a few sample inputs, in which its blocks run in order. Of a `console` block,
only the lines that begin with `$ ` run. Output is not compared with the page.

A block that opens with `sh no-run` is skipped, but the program must still accept the arguments of
each `outflank` command in it. The tours may have no such block.
"""

import os
import re
import shlex
import shutil
import struct
import subprocess
import sys
import tempfile
import time
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path

ROOT = Path(__file__).resolve().parent.parent
FENCE = re.compile(r"^( *)```([^\n]*)\n(.*?)^\1```", re.MULTILINE | re.DOTALL)
# A block in any other language, or in none, is run. So a slip in a fence cannot hide a block.
OTHER_LANGUAGES = {"c", "js", "json", "python", "rust", "text", "toml"}
SKIP_MARK = "no-run"
# This only keeps a block that hangs from hanging the check.
TIMEOUT_SECONDS = 120

# What the shell or GNU parallel would fill in. In the docs, that is always a number.
PLACEHOLDER = re.compile(r"\$\w+|\$\{\w+\}|\{\}")
SHELL_OPERATORS = "\n|&;()<>"

# The inputs that the pages take for granted.
SAMPLES = r"""
outflank match "outflank --level 5 --seed 1" "outflank --level 4 --seed 2" \
  --games 2 --seed 1 --out games.ggf
outflank convert --to transcript games.ggf > games.txt
head -n 1 games.txt | outflank convert --to pgn > game.pgn
outflank convert --to board --every-position games.ggf | awk 'gsub("-", "-") == 14' |
  outflank solve --multipv all --format jsonl | outflank convert --to obf > problems.obf
"""


class Failure(Exception):
    """A command of the docs does not work."""


@dataclass
class Block:
    line: int
    script: str
    is_skipped: bool


def shell_blocks(page: Path) -> Iterator[Block]:
    text = page.read_text(encoding="utf-8")
    for fence in FENCE.finditer(text):
        labels, script = fence[2].split(), fence[3]
        if "console" in labels:
            script = "\n".join(re.findall(r"^ *\$ ((?:.*[\\|]\n)*.*)", script, re.MULTILINE))
        if not OTHER_LANGUAGES.intersection(labels):
            yield Block(text.count("\n", 0, fence.start()) + 1, script, SKIP_MARK in labels)


def simple_commands(script: str) -> Iterator[list[str]]:
    """The words between a script's operators, without running any of it."""
    script = re.sub(r"(^|\s)#.*", "", script).replace("\\\n", " ")
    script = re.sub(r" \d>", " >", PLACEHOLDER.sub("1", script))
    lexer = shlex.shlex(script + "\n", posix=True, punctuation_chars=SHELL_OPERATORS)
    lexer.whitespace, lexer.whitespace_split, lexer.commenters = " \t", True, ""
    words: list[str] = []
    for token in lexer:
        if token.strip(SHELL_OPERATORS):
            words.append(token)
        elif words:
            yield words
            words = []


def outflank_arguments(script: str) -> Iterator[list[str]]:
    """The arguments of each `outflank` command, also behind `time` or inside quotes."""
    for words in simple_commands(script):
        # The project's scripts take the program as an argument, and then arguments of their own.
        if "outflank" in words and not words[0].startswith("scripts/"):
            yield words[words.index("outflank") + 1 :]
        for word in words:
            if word.startswith("outflank "):
                yield from outflank_arguments(word)


def run(command: list[str], folder: Path, **variables: str) -> subprocess.CompletedProcess[str]:
    """Runs a command that has `folder` as its home, and finds `outflank` beside that folder."""
    programs = folder.parent / "bin"
    path = f"{programs}{os.pathsep}{os.environ['PATH']}"
    own = {"PATH": path, "HOME": str(folder), "OUTFLANK": str(programs / "outflank")}
    # Unlike Python's own timeout, this one also ends the programs that the command has started.
    return subprocess.run(
        ["timeout", "--verbose", str(TIMEOUT_SECONDS), *command],
        cwd=folder,
        env=os.environ | own | variables,
        stdin=subprocess.DEVNULL,
        capture_output=True,
        text=True,
        errors="replace",
        check=False,
    )


def run_script(script: str, folder: Path) -> None:
    done = run(["bash", "-euo", "pipefail", "-c", script], folder)
    if done.returncode != 0:
        raise Failure(f"status {done.returncode}\n{script.strip()}\n{done.stderr}")


def refusal(arguments: list[str], folder: Path) -> str | None:
    """Why the program's parser refuses these arguments, if it does.

    The program parses its arguments, then checks the choice of kernel, and only then begins its
    work. So a kernel that does not exist makes it stop just after a successful parse.
    """
    done = run(["outflank", *arguments], folder, OUTFLANK_KERNEL="none")
    printed_help = done.returncode == 0
    return None if printed_help or "OUTFLANK_KERNEL is" in done.stderr else done.stderr


def check_arguments(script: str, folder: Path) -> int:
    """Has the program parse each of its commands in a script, and returns their number."""
    commands = list(outflank_arguments(script))
    for arguments in commands:
        if (reason := refusal(arguments, folder)) is not None:
            raise Failure(f"outflank {shlex.join(arguments)}\n{reason}")
    return len(commands)


def wthor(transcripts: list[str]) -> bytes:
    """A WTHOR file of these games, with made-up players and results."""
    data = struct.pack("<4BIHH4B", 20, 24, 1, 1, len(transcripts), 0, 2024, 8, 0, 22, 0)
    for transcript in transcripts:
        squares = re.findall(r"([a-h])([1-8])", transcript)
        moves = bytes(10 * int(row) + "abcdefgh".index(column) + 1 for column, row in squares)
        data += struct.pack("<3H2B60s", 0, 0, 1, 32, 32, moves)
    return data


def prepare(scratch: Path, program: Path) -> Path:
    """Makes the folder of which each page gets a copy."""
    (scratch / "bin").mkdir()
    (scratch / "bin" / "outflank").symlink_to(program)
    samples = scratch / "samples"
    # These are copies and not links, because some examples write to `assets`.
    for name in ("assets", "scripts"):
        shutil.copytree(ROOT / name, samples / name)
    run_script(SAMPLES, samples)
    (samples / "WTH_2024.wtb").write_bytes(wthor((samples / "games.txt").read_text().split()))

    does_no_work = not run(["outflank", "perft", "1"], samples, OUTFLANK_KERNEL="none").stdout
    if not does_no_work or refusal(["perft", "--no-such-option"], samples) is None:
        sys.exit("the program no longer stops between parsing and working: see `refusal`")
    return samples


def main() -> int:
    program = Path(os.environ.get("OUTFLANK", "target/release/outflank")).resolve(strict=True)
    everything = [ROOT / "README.md", ROOT / "CONTRIBUTING.md", *sorted(ROOT.glob("docs/*.md"))]
    ran = skipped = parsed = failed = 0
    with tempfile.TemporaryDirectory() as scratch:
        samples = prepare(Path(scratch), program)
        for page in [Path(name) for name in sys.argv[1:]] or everything:
            folder = shutil.copytree(samples, samples.with_name("page"))
            for block in shell_blocks(page):
                place, start = f"{os.path.relpath(page)}:{block.line}", time.monotonic()
                try:
                    if not block.is_skipped:
                        run_script(block.script, folder)
                        print(f"{place}: ran in {time.monotonic() - start:.1f} s", flush=True)
                        ran += 1
                    elif page.name.startswith("tour-"):
                        raise Failure("every block of a tour must run")
                    else:
                        parsed += check_arguments(block.script, folder)
                        skipped += 1
                except Failure as failure:
                    print(f"{place}: FAILED: {failure}", flush=True)
                    failed += 1
            shutil.rmtree(folder)
    print(
        f"{ran} blocks ran, {failed} failed, and {skipped} were skipped as {SKIP_MARK}; "
        f"the program accepts the {parsed} outflank commands in those"
    )
    return 1 if failed else 0


if __name__ == "__main__":
    sys.exit(main())
