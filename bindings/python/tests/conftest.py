"""The tests run against an installed wheel, and hold it to the command that came with it."""

import json
import os
import random
import shutil
import signal
import subprocess
import sysconfig

import pytest

import outflank

INSTALLED = shutil.which("outflank", path=sysconfig.get_path("scripts"))

# A shell starts a background job with Ctrl-C ignored, and its children would inherit that.
signal.signal(signal.SIGINT, signal.default_int_handler)


@pytest.fixture
def installed():
    assert INSTALLED, "the wheel has put no command beside this Python"
    return INSTALLED


@pytest.fixture
def command(installed):
    """Gives the JSON lines of the native program if OUTFLANK names it, or else of the wheel's."""

    def run(arguments, games):
        words = [os.environ.get("OUTFLANK", installed), *arguments.split(), "--format", "jsonl"]
        text = "".join(f"{game}\n" for game in games)
        output = subprocess.run(words, input=text, text=True, capture_output=True, check=False)
        return [json.loads(line) for line in output.stdout.splitlines()]

    return run


@pytest.fixture
def random_game():
    def play(seed, empties):
        game, choices = outflank.Game(), random.Random(seed)
        while game.empties > empties and not game.is_over():
            game.play(choices.choice(game.legal_moves()))
        return game

    return play
