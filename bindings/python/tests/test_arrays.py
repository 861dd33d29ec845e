import subprocess
import sys

import numpy as np
import pytest

from outflank import SQUARES, Engine, Game, arrays


def test_planes_and_bitboards_are_the_same_positions(random_game):
    games = [random_game(seed, seed) for seed in range(60)]
    boards = arrays.from_games(games)
    planes = arrays.planes(boards)
    for game, (mover, _), legal in zip(games, planes, arrays.legal_moves(planes), strict=True):
        assert mover.ravel().tolist() == [disc == game.side for disc in game.board]
        squares = [SQUARES[number] for number in np.flatnonzero(legal)]
        assert squares == [move for move in game.legal_moves() if move != "pass"]
    for same in planes, planes.astype("f4", order="F"), boards.view("i8"), boards.astype(">u8"):
        assert np.array_equal(arrays.bitboards(same), boards)
    assert np.array_equal(arrays.bitboards([game.bitboards for game in games]), boards)
    assert [game.bitboards for game in arrays.to_games(boards)] == [it.bitboards for it in games]


def test_labels_are_the_analyses(random_game):
    games = [random_game(1, 10), Game("d3c3b3b2f5a3a1c1"), Game("e6f4e3f6g5d6e7f5c5")]
    engine = Engine()
    labels = arrays.analyze(engine, arrays.from_games(games), depth=3, all_moves=True, jobs=2)
    results = [engine.analyze(game, depth=3, multipv="all") for game in games]
    assert labels.scores.tolist() == pytest.approx([result.score for result in results])
    assert labels.moves.tolist() == [SQUARES.index(results[0].move), arrays.PASS, arrays.GAME_OVER]
    assert labels.exact.tolist() == [True, False, True]
    assert np.array_equal(~np.isnan(labels.move_scores), labels.legal)
    for line in results[0].moves:
        assert labels.move_scores[0, SQUARES.index(line.move)] == line.score
    assert arrays.solve(engine, arrays.from_games(games[:1])).scores == labels.scores[:1]
    assert arrays.solve(engine, arrays.from_games([])).legal.shape == (0, 64)


@pytest.mark.parametrize(
    "boards",
    [np.zeros((3, 8, 8)), np.zeros((3, 2)), np.full((1, 2, 8, 8), 2), np.ones((1, 2), "u8"), 7],
)
def test_a_batch_that_could_be_misread_is_refused(boards):
    with pytest.raises(ValueError):
        arrays.legal_moves(boards)


def test_labels_are_equal_if_their_arrays_are():
    def labels(*games, all_moves=True):
        return arrays.analyze(Engine(), arrays.from_games(games), depth=1, all_moves=all_moves)

    assert labels("", "f5") == labels("", "f5") != labels("", "c4")
    assert labels("", all_moves=False) == labels("", all_moves=False) != labels("")
    assert labels("", "") not in (labels(""), None)


def test_nothing_else_needs_numpy():
    code = "import sys; sys.modules['numpy'] = None; import outflank; outflank.Engine(level=1)"
    subprocess.run([sys.executable, "-c", code], check=True)
