import copy
import dataclasses
import gc
import itertools
import multiprocessing
import os
import pickle
import shutil
import signal
import sys
import threading
import time
from pathlib import Path

import pytest

from outflank import Engine, Game

ROOT = Path(__file__).parents[3]
UNTUNED = ROOT / "assets" / "classic-untuned.toml"
BOOK = ROOT / "tests" / "fixtures" / "version1.book"
MIDGAME = "f5d6c3d3c4f4f6f3e6e7"
on_linux = pytest.mark.skipif(sys.platform != "linux", reason="it needs fork or /proc")


def as_json(result):
    keys = dataclasses.asdict(result)
    if point := keys.get("turning_point"):
        point["from"] = point.pop("from_")
    return untimed(keys)


def untimed(keys):
    left_out = ("record", "seconds", *([] if keys.get("level") else ["level"]))
    return {key: it for key, it in keys.items() if key not in left_out and it != []}


@pytest.mark.parametrize(
    ("options", "settings", "limits"),
    [
        ("--depth 6 --multipv 3", {}, {"depth": 6, "multipv": 3}),
        ("--nodes 5000", {}, {"nodes": 5000}),
        ("--level 2 --seed 7", {"level": 2, "seed": 7}, {}),
        ("--level 2.5 --seed 7", {"level": 2.3 + 0.1 + 0.1, "seed": 7}, {}),
        ("--player random --seed 7", {"player": "random", "seed": 7}, {}),
        (f"--player minimax --weights {UNTUNED}", {"player": "minimax", "weights": UNTUNED}, {}),
    ],
)
def test_analysis_is_the_commands_node_for_node(command, random_game, options, settings, limits):
    games = [random_game(seed, 45 - 5 * seed) for seed in range(10)]
    expected = [untimed(line) for line in command(f"analyze --jobs 1 {options}", games)]
    engine = Engine(**settings)
    assert [as_json(it) for it in engine.analyze_many(games, jobs=3, **limits)] == expected
    engine = Engine(**settings)
    assert [as_json(engine.analyze(game, **limits)) for game in games] == expected


def test_so_are_the_default_a_solve_and_a_review(command, random_game):
    engine, game, whole = Engine(), random_game(1, 16), random_game(2, 0)
    for arguments, subject, result in [
        ("analyze", "f5d6c3", engine.analyze("f5d6c3")),
        ("solve --multipv all", game, engine.solve(game, multipv="all")),
        ("solve --wld", game, next(engine.solve_many([game], wld=True))),
        ("review --depth 3 --solve-from 14", whole, engine.review(whole, depth=3, solve_from=14)),
    ]:
        assert [as_json(result)] == list(map(untimed, command(f"{arguments} --jobs 1", [subject])))
        assert pickle.loads(pickle.dumps(result)) == result


def test_a_pickled_result_without_the_newer_fields_is_whole():
    engine = Engine()
    review = engine.review("f5d6", depth=1)
    for result, newer in [
        (engine.analyze("f5d6", depth=1), {"opening": None, "level": None}),
        (review, {"verdict": "", "opening": None, "date": None}),
        (review.moves[0], {"grade": ""}),
    ]:
        older = copy.copy(result)
        for name in newer:
            delattr(older, name)
        assert pickle.loads(pickle.dumps(older)) == dataclasses.replace(result, **newer)


def test_a_seeded_level_plays_the_same_game_again_and_beats_a_lower_one():
    def play(black):
        game, players = Game(), {"X": black, "O": Engine(level=1, seed=2)}
        while not game.is_over():
            game.play(players[game.side].choose(game))
        return game

    engine = Engine(level=7, seed=1)
    game = play(engine)
    assert game.result() > 0
    assert play(pickle.loads(pickle.dumps(engine))) == game
    with pytest.raises(ValueError, match="the game is over"):
        engine.choose(game)


def test_the_book_varies_the_opening_unless_it_is_off():
    def first_moves(book):
        return {Engine(seed=seed, book=book).choose(Game(), depth=1) for seed in range(12)}

    assert len(first_moves(True)) > len(first_moves(False)) == 1
    assert Engine().choose("d3c3b3b2f5a3a1c1", clock=0) == "pass"


def test_a_batch_is_lazy_and_gives_its_results_before_a_fault():
    counter = itertools.count()
    results = Engine().analyze_many(("f5" for _ in counter), depth=1, jobs=2)
    assert next(results).side == "O"
    assert next(counter) < 10

    results = Engine().analyze_many(["f5", "c4", "f5f5", "e6"], depth=1)
    assert [next(results).board for _ in range(2)] == [Game("f5").board, Game("c4").board]
    with pytest.raises(ValueError, match="illegal move"):
        next(results)


@pytest.mark.parametrize(
    "call",
    [
        lambda: Engine(threads=0),
        lambda: Engine(threads=10**30),
        lambda: Engine(hash_mb=-1),
        lambda: Engine(level=11),
        lambda: Engine(level=8.125),
        lambda: Engine(level=float("nan")),
        lambda: Engine(level=10**400),
        lambda: Engine(player="nobody"),
        lambda: Engine(seed=-1),
        lambda: Engine(book=__file__),
        lambda: Engine(weights=__file__),
        lambda: Engine(weights="missing"),
        lambda: Engine().analyze("f5", depth=300),
        lambda: Engine().analyze("f5", time=float("nan")),
        lambda: Engine().analyze("f5", multipv=0),
        lambda: Engine().analyze("f5", multipv="some"),
        lambda: Engine().analyze_many([], jobs=0),
        lambda: Engine().choose("f5", clock=-1),
        lambda: Engine().review(Game()),
        lambda: Engine().choose("f5", increment=1),
        lambda: Engine(player="alphabeta", weights=ROOT / "assets" / "network.weights"),
    ],
)
def test_bad_arguments_are_value_errors(call):
    with pytest.raises(ValueError):
        call()


@pytest.mark.skipif(sys.platform == "win32", reason="a thread cannot send the signal there")
@pytest.mark.parametrize("threads", [1, 2])
@pytest.mark.parametrize(
    "search",
    [
        lambda engine: engine.solve("f5"),
        lambda engine: engine.choose("f5", depth=60),
        lambda engine: engine.review("f5d6", solve_from=60),
        lambda engine: list(engine.solve_many(["f5"] * 3, jobs=2)),
    ],
)
def test_ctrl_c_ends_an_endless_search_and_the_engine_goes_on(threads, search):
    engine = Engine(threads=threads, book=False)
    # The timer runs only because the search has released the GIL.
    threading.Timer(0.2, signal.raise_signal, [signal.SIGINT]).start()
    with pytest.raises(KeyboardInterrupt):
        search(engine)
    assert engine.analyze("f5", depth=2).move in Game("f5").legal_moves()


def test_threads_that_share_an_engine_take_turns():
    engine, results = Engine(), []
    threads = [
        threading.Thread(target=lambda: results.append(engine.analyze("f5", depth=10).nodes))
        for _ in range(4)
    ]
    for thread in threads:
        thread.start()
    for thread in threads:
        thread.join()
    assert results == [results[0]] * 4


def test_another_thread_can_stop_a_search():
    engine, results = Engine(), []
    thread = threading.Thread(target=lambda: results.append(engine.solve("f5")))
    thread.start()
    while thread.is_alive():
        engine.stop()
        thread.join(0.01)
    assert results[0].move in Game("f5").legal_moves() and not results[0].exact


@pytest.mark.skipif(sys.platform != "linux", reason="fork is safe only there")
def test_an_engine_of_several_threads_works_after_a_fork():
    engine = Engine(threads=2)
    engine.analyze("f5d6", depth=14)
    child = multiprocessing.get_context("fork").Process(
        target=lambda: engine.analyze("f5d6", depth=14), daemon=True
    )
    child.start()
    child.join(60)
    assert child.exitcode == 0


def in_fork(work):
    context = multiprocessing.get_context("fork")
    receiving, sending = context.Pipe()
    child = context.Process(target=lambda: sending.send(work()), daemon=True)
    child.start()
    child.join(60)
    assert child.exitcode == 0
    return receiving.recv()


def choices(engine, jobs=1):
    return tuple(it.move for it in engine.analyze_many([MIDGAME] * 30, jobs=jobs))


def test_no_call_replays_the_random_choices_of_another_and_a_seed_repeats_them_all():
    def program(jobs):
        engine = Engine(player="random", seed=1)
        first = choices(engine, jobs)
        # How far an abandoned batch has read ahead depends on its jobs.
        next(engine.analyze_many(itertools.repeat(MIDGAME), jobs=jobs))
        singly = tuple(engine.analyze(MIDGAME).move for _ in first)
        return [first, singly, choices(engine, jobs), choices(engine, jobs)]

    assert len(set(program(1))) == 4
    assert program(1) == program(3)


@on_linux
def test_copies_pickles_and_forks_of_an_unseeded_engine_choose_independently():
    engine = Engine(player="random")
    others = [copy.copy(engine), copy.deepcopy(engine), pickle.loads(pickle.dumps(engine))]
    forked = [in_fork(lambda: choices(engine)) for _ in range(2)]
    assert len({*forked, *map(choices, [engine, engine, *others])}) == 7


@on_linux
def test_a_batch_gives_its_jobs_back_however_it_ends_with_no_collection():
    def threads():
        return set(os.listdir("/proc/self/task"))

    engine, before = Engine(), threads()
    gc.disable()
    try:
        kept = [
            engine.analyze_many(games, depth=1, jobs=2)
            for games in [["f5"] * 3, ["f5", "f5f5"], ["f5", 7], itertools.repeat("f5"), ["f5"]]
        ]
        finished, failed, mistyped, abandoned, _unread = kept
        assert len(list(finished)) == 3
        with pytest.raises(ValueError):
            list(failed)
        with pytest.raises(TypeError):
            list(mistyped)
        # It outgrows the caller's thread, and so has jobs.
        assert len(list(itertools.islice(abandoned, 1100))) == 1100
        next(engine.solve_many(["e6f4e3f6g5d6e7f5c5", "f5"]))
        deadline = time.monotonic() + 60
        while threads() - before and time.monotonic() < deadline:
            time.sleep(0.05)
        assert not threads() - before
        assert [it.side for it in itertools.islice(abandoned, 50)] == ["O"] * 50
    finally:
        gc.enable()


@on_linux
def test_a_small_batch_starts_no_job_and_a_large_one_has_the_same_results():
    def threads():
        return len(os.listdir("/proc/self/task"))

    before = threads()
    seen = [(it.move, threads()) for it in Engine(level=1, seed=1).analyze_many([MIDGAME] * 1100)]
    assert max(count for _, count in seen[:1000]) <= before < seen[1030][1]
    engine = Engine(level=1, seed=1)
    assert [move for move, _ in seen] == [engine.analyze(MIDGAME).move for _ in seen]


@on_linux
def test_jobs_start_for_several_long_searches_but_not_for_a_lone_one():
    def threads():
        return set(os.listdir("/proc/self/task"))

    before, engine = threads(), Engine(book=False)
    for count in 1, 4:
        seen = [threads() - before for _ in engine.analyze_many(["f5"] * count, time=0.2, jobs=2)]
        assert any(seen) == (count > 1)


@on_linux
def test_a_batch_of_the_parent_is_refused_and_dropped_in_a_fork():
    results = Engine().solve_many(["e6f4e3f6g5d6e7f5c5", "f5"])
    next(results)
    assert "parent" in in_fork(lambda: str(pytest.raises(RuntimeError, next, results).value))


@on_linux
def test_relative_paths_hold_in_another_folder(tmp_path, monkeypatch):
    def play(engine):
        return engine.choose("f5", depth=1), engine.analyze(MIDGAME, depth=2).score

    files = [Path(shutil.copy(path, tmp_path)) for path in (BOOK, UNTUNED)]
    monkeypatch.chdir(tmp_path)
    engine = Engine(book=BOOK.name, weights=Path(UNTUNED.name), seed=1)
    expected = play(engine)
    monkeypatch.chdir(ROOT)
    assert play(pickle.loads(pickle.dumps(engine))) == expected
    for file in files:
        file.unlink()
    assert play(copy.copy(engine)) == play(copy.deepcopy(engine)) == expected
    assert in_fork(lambda: play(engine)) == expected


@pytest.mark.parametrize(
    ("settings", "message"),
    [
        ({"player": "greedy", "weights": UNTUNED}, "greedy evaluates no positions"),
        ({"player": "applet", "book": BOOK}, "applet never plays from a book"),
        ({"level": 6, "book": BOOK}, "level 6 never plays from a book"),
    ],
)
def test_a_file_that_the_player_has_no_use_for_is_named(settings, message):
    with pytest.warns(UserWarning, match=message):
        Engine(**settings)


def test_a_text_means_what_it_means_to_game():
    engine = Engine(seed=1)
    start = Game().board
    assert engine.analyze("", depth=1).board == engine.solve("", nodes=1).board == start
    assert next(engine.analyze_many([""], depth=1)).board == start
    assert next(engine.solve_many([""], nodes=1)).board == start
    assert engine.choose("") in Game().legal_moves()
    assert engine.review('[Black "Ann"]\nf5 d6 *', depth=1).totals["X"].name == "Ann"
