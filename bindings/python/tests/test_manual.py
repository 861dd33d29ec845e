"""Runs every example of `docs/python.md` and `docs/agents.md`, each as a script of its own."""

import re
import struct
import subprocess
import sys
from pathlib import Path

import pytest

from outflank import SQUARES

PAGES = [Path(__file__).parents[3] / "docs" / name for name in ("python.md", "agents.md")]
MANUAL = "\n".join(page.read_text(encoding="utf-8") for page in PAGES)
EXAMPLES = re.findall(
    r"^#+ ([^\n]+)\n(?:(?!^#).)*?^```python\n(.*?)^```", MANUAL, re.MULTILINE | re.DOTALL
)


def wthor(games):
    data = struct.pack("<4BIHH4B", 20, 26, 1, 1, len(games), 0, 2026, 8, 0, 22, 0)
    for game in games:
        places = [divmod(SQUARES.index(move), 8) for move in game.moves if move != "pass"]
        moves = bytes(10 * row + column + 11 for row, column in places)
        data += struct.pack("<3H2B60s", 0, 1, 2, (64 + game.result()) // 2, 32, moves)
    return data


def test_no_example_is_missed():
    assert len(EXAMPLES) == MANUAL.count("```python") > 0


@pytest.mark.parametrize("code", [it[1] for it in EXAMPLES], ids=[it[0] for it in EXAMPLES])
def test_example(code, tmp_path, random_game):
    (tmp_path / "games.wtb").write_bytes(wthor([random_game(seed, 0) for seed in range(5)]))
    positions = (random_game(seed, 14).to("board") + "\n" for seed in range(600))
    (tmp_path / "positions.txt").write_text("".join(positions))
    (tmp_path / "example.py").write_text(code, encoding="utf-8")
    subprocess.run([sys.executable, "example.py"], cwd=tmp_path, input=b"genmove b\n", check=True)
