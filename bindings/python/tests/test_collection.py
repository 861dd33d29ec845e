"""Many games, held to the command's results."""

import dataclasses
import json
from concurrent.futures import ThreadPoolExecutor, wait

import pytest

import outflank
from outflank import Collection, Engine, Game


@pytest.fixture
def games(random_game):
    """Each game twice, so that every mistake recurs."""
    games = [random_game(seed // 2, 0) for seed in range(40)]
    for number, game in enumerate(games):
        game.black, game.white, game.date = "Ann Lee", "Bo Lee", str(2020 + number % 2)
    return games


def as_json(result):
    """Without the keys that only Python has, or that the command leaves out when they are null."""

    def keys(pairs):
        return {key: it for key, it in pairs if it is not None and key not in ("obf", "sgf")}

    plain = result if isinstance(result, dict) else dataclasses.asdict(result)
    return json.loads(json.dumps(plain), object_pairs_hook=keys)


def test_the_results_are_the_commands(command, games):
    collection, engine, lines = Collection(games), Engine(), [game.to("sgf") for game in games]
    report = collection.report("ann", engine=engine, depth=1, solve_from=8, jobs=2)
    assert report.thrown_wins and report.recurring_mistakes
    assert collection.report("ann") == report
    explored = collection.explore("f5", since=2021, engine=engine, depth=2)
    puzzles = collection.puzzles(player="bo", empties=(4, 9), count=3, seed=1, jobs=2)
    for arguments, results in [
        ("explore --after f5 --since 2021 --depth 2", explored),
        ("report --player ann --depth 1 --solve-from 8", [report]),
        ("puzzles --player bo --empties 4-9 --count 3 --seed 1", puzzles),
    ]:
        assert results and [*map(as_json, results)] == [*map(as_json, command(arguments, lines))]
    assert (
        Game(puzzles[0].sgf).moves
        == Game(puzzles[0].obf[:66] + " ".join(["", *puzzles[0].pv])).moves
    )
    assert dict(Game(puzzles[0].obf).scores)[puzzles[0].move] == puzzles[0].score


def test_files_games_and_saved_reviews_are_sources(command, games, tmp_path):
    reviews = command("review --depth 1 --solve-from 6", [game.to("sgf") for game in games[:2]])
    path = tmp_path / "reviews.jsonl"
    path.write_text("".join(f"{json.dumps(review)}\n" for review in reviews))
    collection = Collection(path, games[2], ["d3c5f6f5e6"])
    report = collection.report("lee ann")
    assert (len(collection), report.games, report.reviewed) == (4, 3, 2)
    [tiger] = collection.games("f5d6c3d3c4")
    assert (str(tiger), tiger.opening) == ("d3c5f6f5e6", "Tiger")
    assert Engine().analyze(tiger, depth=1).opening == "Tiger"
    assert [(it.move, it.score) for it in collection.explore("f5d6c3d3")] == [("c4", None)]


def test_bad_arguments_are_named(games):
    collection = Collection(games)
    with pytest.raises(ValueError, match=r"fits 2 players: Ann Lee \(40 games\); Bo Lee"):
        collection.report("lee")
    for name, value in [("side", "X"), ("empties", (9, 8)), ("empties", (8, 25)), ("count", 0)]:
        with pytest.raises(ValueError, match=name):
            collection.puzzles(**{name: value})
    with pytest.raises(outflank.MissingFileError):
        Collection("no such file")


@pytest.mark.parametrize("jobs", [1, 2])
def test_a_stop_ends_the_reviews(games, jobs):
    engine, collection = Engine(), Collection(games)
    with ThreadPoolExecutor() as pool:
        running = pool.submit(collection.report, "ann", engine=engine, depth=40, jobs=jobs)
        # A stop counts only once the call has begun.
        while wait([running], timeout=0.05).not_done:
            engine.stop()
    report = running.result()
    assert (report.games, report.reviewed) == (40, 0)
