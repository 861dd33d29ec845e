#!/usr/bin/env python3
"""Drives outflank through a pipe: it plays a game against itself, a line in and a line out.

Usage: scripts/pipe_example.py [OUTFLANK]
"""

import json
import subprocess
import sys


def ask(engine, game):
    """The analysis of a game's last position. Any one-line notation will do."""
    print(game, file=engine.stdin, flush=True)
    line = engine.stdout.readline()
    if not line:
        sys.exit("the engine has ended")
    answer = json.loads(line)
    if "error" in answer:
        sys.exit(answer["error"])
    return answer


def main():
    program = sys.argv[1] if len(sys.argv) > 1 else "outflank"
    command = [program, "analyze", "--depth", "6", "--threads", "1", "--format", "jsonl"]
    pipe = subprocess.PIPE
    with subprocess.Popen(command, stdin=pipe, stdout=pipe, text=True) as engine:
        moves = ["f5"]
        # A forced pass comes as the move "pass", and a finished game has no move.
        while (answer := ask(engine, " ".join(moves)))["move"] is not None:
            proof = " exact" if answer["exact"] else ""
            print(f"{answer['side']} {answer['move']:4} {answer['score']:+6.2f}{proof}")
            moves.append(answer["move"])
    black, white = (answer["board"].count(disc) for disc in "XO")
    print(f"Black {black}, White {white}")


if __name__ == "__main__":
    main()
