import json
import math
import pickle
import shlex
import signal
import subprocess
import sys
from pathlib import Path

import pytest

import outflank
from outflank import Game, rate

PIPES = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE, "stderr": subprocess.PIPE}


def first_move(game):
    return game.legal_moves()[0]


def server(agent, options=""):
    return [sys.executable, "-c", f"import outflank; outflank.serve_gtp({agent}, {options})"]


def talk(agent, commands, options=""):
    words = server(agent, options)
    return subprocess.run(words, input=commands, text=True, capture_output=True, check=False)


def test_names_numbers_and_batches_get_the_same_rating():
    def meddler(game):
        move = game.legal_numbers()[0]
        game.undo()
        return move

    rating = rate(first_move, levels=[1.5, 1], games=20, seed=1)
    assert rate(meddler, [1, 1.5], 20, 1) == rating == pickle.loads(pickle.dumps(rating))
    assert rate(lambda _, legal: legal.argmax(1), [1, 1.5], 20, 1, batched=True) == rating
    assert rate(first_move, [1, 1.5], 20, 2).results != rating.results
    assert rating.low < rating.elo < rating.high
    for result, level in zip(rating.results, [1, 1.5], strict=True):
        margins = [it.result() if it.black == "agent" else -it.result() for it in result.games]
        assert (result.level, result.wins) == (level, sum(margin > 0 for margin in margins))
        assert result.wins + result.draws + result.losses == 20


def test_a_tournament_of_the_served_agent_has_the_same_games_and_rating(installed, tmp_path):
    agent = shlex.join(server("lambda game: game.legal_moves()[0]"))
    options = "--gauntlet --levels 1,1.5 --games 20 --seed 1 --set 1:name=agent --format jsonl"
    words = [installed, "tournament", agent, *options.split(), "--out", tmp_path / "games.ggf"]
    lines = subprocess.run(words, text=True, capture_output=True, check=True).stdout.splitlines()
    [row] = [it for it in json.loads(lines[-1])["standings"] if it["name"] == "agent"]
    rating = rate(first_move, [1, 1.5], 20, 1)
    assert [row["ladder_elo"], row["ladder_elo_error"]] == pytest.approx(
        [rating.elo, rating.error], abs=0.1
    )
    ours = [str(game) for result in rating.results for game in result.games]
    assert sorted(map(str, outflank.read(tmp_path / "games.ggf"))) == sorted(ours)


def test_without_levels_the_agent_meets_those_near_it():
    rating = rate(outflank.Engine(level=3.5, seed=1).choose, games=30, seed=1)
    assert rating.level == pytest.approx(3.5, abs=0.5)
    assert [it.level for it in rating.results] == pytest.approx([3, 3.5, 4], abs=0.8)
    assert "Elo, about level 3." in str(rating)


def test_a_sweep_gives_a_bound():
    rating = rate(first_move, 6, 10, 1)
    assert (rating.elo, rating.level, math.isfinite(rating.high)) == (-math.inf, None, True)
    assert str(rating).endswith("it lost every game")


@pytest.mark.parametrize(
    ("agent", "settings", "kind", "message"),
    [
        (lambda game: 1 / 0, {}, ZeroDivisionError, "zero"),
        (lambda game: "d4", {}, ValueError, "the agent chose d4 after f5"),
        (lambda game: "z9", {}, ValueError, "z9"),
        (lambda game: None, {}, TypeError, "not NoneType"),
        (lambda _, legal: legal, {"batched": True}, ValueError, "the shape"),
        (lambda _, legal: legal.argmax(1) / 1, {"batched": True}, ValueError, "integers"),
        (first_move, {"games": 3}, ValueError, "an even number"),
        (first_move, {"levels": []}, ValueError, "at least one"),
        (first_move, {"levels": [0.5]}, ValueError, "from 1 to 10"),
        (first_move, {"levels": "1-3"}, TypeError, "a number"),
        ("greedy", {}, TypeError, "a function"),
    ],
)
def test_faults_reach_the_caller(agent, settings, kind, message):
    with pytest.raises(kind, match=message):
        rate(agent, **settings)


def test_a_served_agent_sees_the_game_and_cannot_disturb_the_protocol():
    moves = zip("bwbwbwbw", Game("d3c3b3b2f5a3a1c1").moves, strict=True)
    plays = "".join(f"play {colour} {move}\n" for colour, move in moves)
    asked = "name\nreg_genmove w\ngenmove w\noutflank-set_level 3\nundo\ngenmove b\nquit\nname\n"
    agent = "lambda game: print(game.moves[-2:]) or game.legal_numbers()[0]"
    run = talk(agent, plays + asked, "name='my\\nnet'")
    replies = ["= my\\nnet", "= e3", "= e3", "? an agent has no levels", "= ", "= pass", "= ", ""]
    assert (run.stdout.split("\n\n")[8:], run.returncode) == (replies, 0)
    assert run.stderr == "['c1', 'pass']\n" * 2
    batched = talk("lambda _, legal: legal.argmax(1)", "genmove b\n", "batched=True")
    assert batched.stdout == "= d3\n\n"


@pytest.mark.parametrize(
    ("agent", "reply", "raised"),
    [
        ("lambda game: 1 / 0", "? the agent failed: ZeroDivisionError", "ZeroDivisionError"),
        ("lambda game: 'a1'", "? the agent chose a1 after f5: it flips no disc", "ValueError"),
    ],
)
def test_a_served_agents_fault_is_told_to_the_client_and_raised(agent, reply, raised):
    run = talk(agent, "play b f5\ngenmove w\nname\n")
    _, refusal, rest = run.stdout.split("\n\n")
    assert refusal.startswith(reply) and (rest, run.returncode) == ("", 1)
    assert run.stderr.splitlines()[-1].startswith(raised)


@pytest.mark.skipif(sys.platform == "win32", reason="signals are Unix's")
def test_ctrl_c_ends_a_server_that_waits():
    with subprocess.Popen(server("print"), bufsize=0, **PIPES) as process:
        process.stdin.write(b"name\n")
        process.stdout.readline()
        process.send_signal(signal.SIGINT)
        assert process.wait() == -signal.SIGINT


def test_the_example_learns_to_beat_level_1():
    example = Path(__file__).parents[3] / "examples" / "train_policy.py"
    run = subprocess.run(
        [sys.executable, example, "--quick"], text=True, capture_output=True, check=True
    )
    assert int(run.stdout.splitlines()[-1].split()[0]) > 200
