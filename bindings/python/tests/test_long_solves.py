import os
import random
import signal
import threading
import time

import pytest
from distributed import Client, LocalCluster

import outflank
import outflank.distributed


def endgame(seed, empties):
    choose, game = random.Random(seed).choice, outflank.Game()
    while game.empties > empties:
        game.play(choose(game.legal_moves()))
    return game


def test_windows_moves_and_selectivity_narrow_the_question():
    engine, game = outflank.Engine(), endgame(1, 14)
    scores = {line.move: line.score for line in engine.solve(game, multipv="all").moves}
    best, worst = max(scores.values()), min(scores, key=scores.get)

    above = engine.solve(game, window=(best - 4, best - 2))
    assert above.bounds[0] >= best - 2 and above.certainty in ("lower bound", "exact")
    assert engine.solve(game, window=(best - 1, best + 1)).exact
    assert engine.solve(game, moves=[worst]).score == scores[worst]
    assert engine.analyze(game, moves=[worst], depth=2).move == worst
    assert [it.move for it in engine.solve_many([game] * 2, moves=[worst])] == [worst] * 2
    assert engine.solve(game, selectivity=90).certainty == "selective 90%"


@pytest.mark.parametrize(
    "arguments",
    [{"window": (2, 2)}, {"moves": []}, {"moves": ["d4"]}, {"selectivity": 100}]
    + [{"wld": True, "window": (0, 2)}],
)
def test_a_bad_request_is_a_value_error(arguments):
    with pytest.raises(ValueError):
        outflank.Engine().solve(endgame(1, 8), **arguments)


def test_a_checkpoint_spares_the_second_solve_and_a_damaged_line_is_a_warning(tmp_path):
    engine, game, path = outflank.Engine(), endgame(2, 20), tmp_path / "game.proof"
    first = engine.solve(game, checkpoint=path)
    assert engine.estimate(game).expected_nodes == first.nodes
    assert engine.split(game, 8, checkpoint=path).jobs == []
    path.write_text("outflank-fact 1 torn\n" + path.read_text())
    with pytest.warns(UserWarning, match="line 1"):
        second = engine.solve(game, checkpoint=path)
    assert second.score == first.score and second.nodes < first.nodes


def test_a_cluster_solves_a_position_although_a_worker_is_killed(tmp_path):
    game, path = endgame(3, 24), tmp_path / "game.proof"
    options = {"threads_per_worker": 1, "dashboard_address": None, "host": "127.0.0.1"}
    with LocalCluster(n_workers=2, **options) as cluster, Client(cluster) as client:
        victim = next(iter(client.run(os.getpid).values()))

        def kill_after_the_first_fact():
            while not path.exists() or "outflank-fact" not in path.read_text():
                time.sleep(0.002)
            os.kill(victim, signal.SIGKILL)

        killer = threading.Thread(target=kill_after_the_first_fact, daemon=True)
        killer.start()
        result = outflank.distributed.solve(client, game, checkpoint=path, jobs=16)
        assert not killer.is_alive()
    assert result.exact and result.score == outflank.Engine().solve(game).score
