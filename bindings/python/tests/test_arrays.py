import subprocess
import sys
from pathlib import Path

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


@pytest.fixture
def games(random_game):
    return [*(random_game(seed, seed) for seed in range(60)), Game("d3c3b3b2f5a3a1c1")]


def first_moves(games):
    return np.array([(game.legal_numbers() or [arrays.GAME_OVER])[0] for game in games], np.int8)


def test_a_batch_is_played_as_its_games_are(games):
    boards, moves = arrays.from_games(games), first_moves(games)
    assert {arrays.PASS, arrays.GAME_OVER} < set(moves)
    legal = [np.flatnonzero(mask).tolist() for mask in arrays.legal_actions(boards)]
    assert legal == [game.legal_numbers() for game in games]
    signs = {"X": 1, "O": -1}
    results = [it.result() * signs[it.side] if it.is_over() else np.nan for it in games]
    assert np.array_equal(arrays.final_scores(boards), results, equal_nan=True)
    for game, move in zip(games, moves, strict=True):
        if move != arrays.GAME_OVER:
            game.play(move)
    after = arrays.from_games(games)
    unaligned = np.frombuffer(b"." + boards.tobytes(), np.uint64, offset=1).reshape(-1, 2)
    for same in boards, np.asfortranarray(boards), boards.astype(">u8"), unaligned:
        assert np.array_equal(arrays.play(same, moves.tolist()), after)
    assert np.array_equal(arrays.play(boards[::-2], moves[::-2]), after[::-2])
    assert np.array_equal(arrays.play(arrays.planes(boards), moves), arrays.planes(after))


@pytest.mark.parametrize(
    ("moves", "message"),
    [
        ([37, 0], r"position 1: illegal move a1 \(0\): it flips no disc"),
        ([64, 37], "position 0: illegal move pass"),
        ([37, -1], "position 1: expected a square"),
        (np.array([37, 2**64 - 1], np.uint64), "position 1: expected a square"),
        ([37], r"the shape \(2,\)"),
        ([[37], [37]], r"the shape \(2,\)"),
        ([37.0, 37.0], "integers, not float64"),
        (["f5", "f5"], "integers"),
    ],
)
def test_a_bad_move_is_named(moves, message):
    with pytest.raises(ValueError, match=message):
        arrays.play(arrays.from_games(["", ""]), moves)


def test_symmetries_are_those_of_numpy_and_take_moves_and_policies_along(games):
    boards, moves = arrays.from_games(games), first_moves(games)
    planes, after = arrays.planes(boards), arrays.symmetries(arrays.play(boards, moves))
    images, turned_moves = arrays.symmetries(planes), arrays.move_symmetries(moves)
    masks = [
        arrays.policy_symmetries(it(boards)) for it in (arrays.legal_moves, arrays.legal_actions)
    ]
    least = arrays.canonical(boards)
    for k, image in enumerate(images):
        mirrored = planes.swapaxes(2, 3) if k >= 4 else planes
        assert np.array_equal(image, np.rot90(mirrored, -k, (2, 3)))
        assert np.array_equal(arrays.play(arrays.bitboards(image), turned_moves[k]), after[k])
        assert np.array_equal(arrays.legal_moves(image), masks[0][k])
        assert np.array_equal(arrays.legal_actions(image), masks[1][k])
        assert arrays.POLICY_MAPS[k, arrays.MOVE_MAPS[k]].tolist() == list(range(65))
        assert np.array_equal(arrays.canonical(image), arrays.planes(least))
    _, by = arrays.canonical(boards, return_symmetry=True)
    assert np.array_equal(arrays.symmetries(boards)[by, range(len(by))], least)
    with pytest.raises(ValueError, match="position 1"):
        arrays.move_symmetries([0, -2])
    with pytest.raises(ValueError, match="shape"):
        arrays.policy_symmetries(np.zeros(64))


def test_static_scores_follow_the_engines_weights_and_its_search(games):
    boards = arrays.from_games(games)
    scores = arrays.evaluate(Engine(), boards)
    assert np.abs(scores - arrays.analyze(Engine(), boards, depth=2).scores).mean() < 4
    assert np.array_equal(scores[:5], arrays.solve(Engine(), boards[:5]).scores)
    classic = Engine(weights=Path(__file__).parents[3] / "assets" / "classic.toml")
    assert not np.array_equal(arrays.evaluate(classic, boards), scores)


@pytest.mark.parametrize("shape", [(0, 2), (0, 2, 8, 8)])
def test_an_empty_batch_keeps_its_shape(shape):
    boards = np.zeros(shape, np.uint64)
    assert arrays.play(boards, []).shape == arrays.canonical(boards).shape == shape
    assert arrays.symmetries(boards).shape == (8, *shape)


@pytest.mark.parametrize(
    "function",
    [
        arrays.legal_moves,
        arrays.final_scores,
        arrays.symmetries,
        arrays.canonical,
        lambda boards: arrays.play(boards, [0]),
        lambda boards: arrays.evaluate(Engine(), boards),
        lambda boards: arrays.analyze(Engine(), boards),
    ],
)
@pytest.mark.parametrize(
    "boards",
    [np.zeros((3, 8, 8)), np.zeros((3, 2)), np.full((1, 2, 8, 8), 2), np.ones((1, 2), "u8"), 7],
)
def test_a_batch_that_could_be_misread_is_refused(function, boards):
    with pytest.raises(ValueError):
        function(boards)


def test_labels_are_equal_if_their_arrays_are():
    def labels(*games, all_moves=True):
        return arrays.analyze(Engine(), arrays.from_games(games), depth=1, all_moves=all_moves)

    assert labels("", "f5") == labels("", "f5") != labels("", "c4")
    assert labels("", all_moves=False) == labels("", all_moves=False) != labels("")
    assert labels("", "") not in (labels(""), None)


def test_nothing_else_needs_numpy():
    code = "import sys; sys.modules['numpy'] = None; import outflank; "
    code += "outflank.rate(outflank.Engine(level=1).choose, 1, 2)"
    subprocess.run([sys.executable, "-c", code], check=True)
