#!/usr/bin/env python3
"""Plays many games in one engine process over GTP, and fails if its memory grows. Linux only.

Usage: scripts/soak.py GAMES ENGINE [ARGUMENT...]
"""

import os
import subprocess
import sys

REPORTS = 10
# After the first report, which leaves time for the tables to fill.
MAX_GROWTH_KILOBYTES = 1024


def ask(engine, commands):
    """Sends the commands at once, and returns the text of the last reply."""
    engine.stdin.write("".join(command + "\n" for command in commands))
    engine.stdin.flush()
    for command in commands:
        reply, _blank = engine.stdout.readline(), engine.stdout.readline()
        if not reply.startswith("="):
            sys.exit(f"{command}: {reply or 'the engine has ended'}")
    return reply[2:].strip()


def play(engine):
    # A side without a move passes, so 60 rounds finish any game; final_score refuses any other.
    ask(engine, ["clear_board", *["genmove b", "genmove w"] * 60, "final_score"])
    return ask(engine, ["outflank-position"])


def usage(engine):
    """Resident kilobytes, threads and open files."""
    with open(f"/proc/{engine.pid}/status") as status:
        fields = dict(line.split(":", 1) for line in status)
    files = len(os.listdir(f"/proc/{engine.pid}/fd"))
    return int(fields["VmRSS"].split()[0]), int(fields["Threads"]), files


def main():
    if len(sys.argv) < 3 or not sys.argv[1].isdigit() or int(sys.argv[1]) < REPORTS:
        sys.exit(__doc__)
    games, endings, sizes = int(sys.argv[1]), set(), []
    pipes = dict(stdin=subprocess.PIPE, stdout=subprocess.PIPE, text=True)
    with subprocess.Popen(sys.argv[2:], **pipes) as engine:
        print("games\tendings\tresident_kB\tthreads\tfiles")
        for number in range(1, games + 1):
            endings.add(play(engine))
            if number % (games // REPORTS) == 0:
                figures = usage(engine)
                sizes.append(figures[0])
                print(number, len(endings), *figures, sep="\t", flush=True)
    if max(sizes) - sizes[0] > MAX_GROWTH_KILOBYTES:
        sys.exit(f"memory grew by {max(sizes) - sizes[0]} kB")


if __name__ == "__main__":
    main()
