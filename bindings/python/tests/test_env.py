import os
import signal
import sys
import threading
import warnings
from pathlib import Path

import gymnasium
import numpy as np
import pyspiel
import pytest
from gymnasium.utils.env_checker import check_env
from pettingzoo.test import api_test, render_test, seed_test

from outflank import Engine, arrays
from outflank.env import VectorEnv, pettingzoo
from outflank.env.gymnasium import ID


def rollout(env, steps, seed=None):
    env.reset(seed)
    return [env.step(env.random_actions()) for _ in range(steps)]


def field(steps, name):
    return np.array([getattr(step, name) for step in steps])


def test_self_play_is_openspiels_othello_step_for_step():
    othello, env = pyspiel.load_game("othello"), VectorEnv(64, seed=1)
    states, step = [othello.new_initial_state() for _ in range(env.n)], env.reset()
    passes, rewards = 0, set()
    for _ in range(250):
        before, actions = step, env.random_actions()
        step = env.step(actions)
        for row, state in enumerate(states):
            player = state.current_player()
            assert before.players[row] == player
            assert np.flatnonzero(before.legal[row]).tolist() == state.legal_actions()
            # OpenSpiel has a plane of the empty squares before our two.
            assert before.observations[row].ravel().tolist() == state.observation_tensor()[64:]
            state.apply_action(actions[row])
            assert (step.done[row], step.rewards[row]) == (
                state.is_terminal(),
                state.returns()[player],
            )
            if state.is_terminal():
                last = arrays.planes(step.final_boards)[row]
                assert last.ravel().tolist() == state.observation_tensor(player)[64:]
                assert step.margins[row] == arrays.final_scores([last])[0]
                states[row] = othello.new_initial_state()
        passes += (actions == arrays.PASS).sum()
        rewards.update(step.rewards[step.done])
    assert passes > 20 and rewards == {-1, 0, 1}


@pytest.mark.parametrize("opponent", [None, 1.5, "greedy"])
def test_a_seed_decides_everything(opponent):
    def boards(first, second=None):
        return field(rollout(VectorEnv(4, first, opponent, openings=True), 40, second), "boards")

    assert np.array_equal(boards(1), boards(1)) and np.array_equal(boards(1), boards(None, 1))
    assert not np.array_equal(boards(1), boards(2))


def test_an_opponent_answers_in_the_same_step_and_the_rewards_are_the_callers():
    for side, players in ("X", {0}), ("O", {1}), (None, {0, 1}):
        steps = rollout(VectorEnv(8, seed=1, opponent=5, side=side), 70)
        assert set(field(steps, "players").ravel()) == players
        assert field(steps, "rewards")[field(steps, "done")].tolist() == [-1] * 16


def test_an_illegal_action_changes_nothing_or_loses():
    env = VectorEnv(2)
    with pytest.raises(RuntimeError, match="reset"):
        env.step([37, 37])
    env.reset()
    for actions in [37, 0], [37, 65], [37], [37.0, 37.0], 37:
        with pytest.raises(ValueError):
            env.step(actions)
    assert np.array_equal(env.step([37, 19]).boards, arrays.from_games(["f5", "d3"]))
    env = VectorEnv(2, illegal="lose")
    env.reset()
    step = env.step([37, 0])
    assert (step.rewards.tolist(), step.forfeits.tolist()) == ([0, -1], [False, True])
    assert np.array_equal(step.boards, arrays.from_games(["f5", ""]))


@pytest.mark.parametrize(
    "settings",
    [
        {"n": 0},
        {"n": 10**12},
        {"seed": -1},
        {"opponent": 11},
        {"opponent": "nobody"},
        {"side": "X"},
        {"opponent": 1, "side": "red"},
        {"illegal": "ignore"},
    ],
)
def test_bad_settings_are_value_errors(settings):
    with pytest.raises(ValueError):
        VectorEnv(**{"n": 1, **settings})


@pytest.mark.skipif(sys.platform == "win32", reason="a thread cannot send the signal there")
def test_ctrl_c_ends_a_long_step():
    env = VectorEnv(100_000, opponent=10, side="X")
    env.reset()
    threading.Timer(0.1, signal.raise_signal, [signal.SIGINT]).start()
    with pytest.raises(KeyboardInterrupt):
        env.step(np.full(env.n, 37))
    assert set(env.random_actions()) == {19, 26, 37, 44}


@pytest.mark.skipif(sys.platform != "linux", reason="it needs /proc")
def test_memory_and_threads_are_flat_over_10000_batches():
    env, engine = VectorEnv(8, seed=1), Engine(hash_mb=1)
    env.reset()

    def run(batches):
        for number in range(batches):
            boards = env.step(env.random_actions()).boards
            arrays.play(boards, arrays.legal_actions(boards).argmax(1))
            arrays.evaluate(engine, arrays.canonical(arrays.symmetries(boards)[3]))
            arrays.analyze(engine, arrays.from_games(["", "f5"]), depth=1, jobs=1 + number % 2)
        pages = int(Path("/proc/self/statm").read_text().split()[1])
        return pages * os.sysconf("SC_PAGE_SIZE"), len(os.listdir("/proc/self/task"))

    (memory, threads), (later_memory, later_threads) = run(500), run(10_000)
    assert later_memory - memory < 1 << 20 and later_threads <= threads


@pytest.mark.parametrize("settings", [{}, {"opponent": 2.5, "side": "O", "openings": True}])
def test_gymnasiums_own_check(settings):
    with warnings.catch_warnings():
        warnings.simplefilter("error")
        check_env(gymnasium.make(ID, render_mode="ansi", **settings).unwrapped)


def test_a_gymnasium_episode_ends_on_its_last_board():
    env = gymnasium.make(ID, opponent=4)
    env.action_space.seed(1)
    (_, info), done = env.reset(seed=1), False
    while not done:
        planes, reward, done, _, info = env.step(env.action_space.sample(info["action_mask"]))
    assert (reward, info["forfeit"], info["action_mask"].any()) == (-1, False, False)
    assert arrays.final_scores([planes]) == info["margin"]
    with pytest.raises(gymnasium.error.ResetNeeded):
        env.step(0)
    env.reset()
    assert env.step(27)[1:3] == (-1, True)


def test_gymnasiums_vector_wrappers_count_whole_episodes():
    envs = gymnasium.wrappers.vector.RecordEpisodeStatistics(gymnasium.make_vec(ID, 8, opponent=5))
    planes, info = envs.reset(seed=1)
    for _ in range(70):
        assert planes in envs.observation_space
        planes, _, done, _, info = envs.step(info["action_mask"].argmax(1))
        if done.any():
            scores = arrays.final_scores(info["final_obs"][done])
            assert scores.tolist() == info["final_info"]["margin"][done].tolist()
    assert list(envs.return_queue) == [-1] * 16


# PettingZoo warns of dictionaries as observations, except in its own board games.
@pytest.mark.filterwarnings("ignore:Observation (is not a NumPy|space for each agent)")
def test_pettingzoos_own_checks():
    api_test(pettingzoo.env(), num_cycles=200)
    api_test(pettingzoo.raw_env(), num_cycles=200)
    seed_test(pettingzoo.env)
    render_test(pettingzoo.env)


def test_pettingzoo_rewards_the_winner_and_wants_its_passes():
    env = pettingzoo.raw_env()
    env.reset()
    for action in [44, 29, 20, 45, 38, 43, 52, 37, 34]:
        env.step(action)
    assert env.rewards == {"player_0": 1, "player_1": -1}
    assert [env.observe(it)["observation"][0].sum() for it in env.agents] == [13, 0]
    env.reset()
    for action in [19, 18, 17, 9, 37, 16, 0, 2]:
        env.step(action)
    with pytest.raises(ValueError, match=r"player_0 has the actions \[64\]"):
        env.step(20)
