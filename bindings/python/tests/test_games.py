import copy
import gzip
import os
import pickle
import signal
import struct
import sys
import threading
import warnings
from xml.etree import ElementTree

import numpy as np
import pytest

import outflank
from outflank import Engine, Game, arrays

BEFORE_PASS = "d3c3b3b2f5a3a1c1"
WIPE_OUT = "e6f4e3f6g5d6e7f5c5"


def test_the_rules():
    game = Game()
    assert (game.legal_moves(), game.side, game.empties) == (["d3", "c4", "f5", "e6"], "X", 60)
    game.play("F5")
    assert (game.board[32:40], game.disc_count("black")) == ("---XXX--", 4)
    with pytest.raises(ValueError, match="illegal move a1 at ply 2: it flips no disc"):
        game.play("a1")
    assert (game.undo(), game) == ("f5", Game())
    with pytest.raises(ValueError, match="cannot undo"):
        game.undo()
    end = Game(WIPE_OUT)
    assert (end.is_over(), end.result(), end.legal_moves()) == (True, 64, [])


def test_a_pass_is_a_move_that_may_be_left_out():
    game = Game(BEFORE_PASS)
    assert game.legal_moves() == ["pass"]
    game.play("e3")
    assert game.moves[-2:] == ["pass", "e3"]
    assert [len(it.moves) for it in game.positions()] == list(range(11))


def test_moves_are_numbers_where_the_caller_says_so():
    game = Game(BEFORE_PASS + "e3")
    assert game.numbers == [19, 18, 17, 9, 37, 16, 0, 2, 64, 20]
    for numbers in game.numbers, np.array(game.numbers, "i1"), (n for n in game.numbers if n < 64):
        assert Game.from_numbers(numbers) == game
    assert Game.from_numbers([*Game(WIPE_OUT).numbers, -1, -1]) == Game(WIPE_OUT)
    assert (Game().legal_numbers(), Game(BEFORE_PASS).legal_numbers()) == ([19, 26, 37, 44], [64])
    game = Game()
    game.play(move=np.int8(37))
    assert Engine().analyze(game, depth=1, moves=[29]).move == "f4"
    for numbers, fault in ([37, 0], r"numbers\[1\]: illegal move a1"), ([37, -1], "not -1"):
        with pytest.raises(ValueError, match=fault):
            Game.from_numbers(numbers)
    for number in 65, -1, 2**70:
        with pytest.raises(ValueError):
            game.play(number)
        with pytest.raises(ValueError):
            Game.from_numbers([number])
    for mistyped in 29.0, True, None, [29]:
        with pytest.raises(TypeError):
            game.play(mistyped)
    with pytest.raises(TypeError, match="from_numbers"):
        Game([37])
    assert game == Game("f5")


class Noted(Game):
    def __init__(self, note, text):
        super().__init__(text)
        self.note = note


@pytest.mark.parametrize("protocol", range(pickle.HIGHEST_PROTOCOL + 1))
def test_a_subclass_keeps_its_attributes_and_changed_fields(protocol):
    game = Noted("mine", '[Black "Ann"]\n[White "Bo"]\nf5 *')
    game.black, game.white, game.score = "Cy", None, 1.5
    for other in game.copy(), pickle.loads(pickle.dumps(game, protocol)):
        assert (type(other), other, other.note) == (Noted, game, "mine")
        assert (other.black, other.white, other.score) == ("Cy", None, 1.5)


def test_a_pickle_of_79f1694_opens():
    game = pickle.loads(
        b"\x80\x02coutflank\nGame\n)\x81}(X\x05\0\0\0_gameX\x02\0\0\0f5X\x05\0\0\0blackX\x03\0\0\0Annub."
    )
    assert (game, game.black) == (Game("f5"), "Ann")


def test_boards_and_bitboards():
    game = Game("f5")
    for same in Game(game.board, side="white"), Game.from_bitboards(*game.bitboards, side="O"):
        assert (same.board, same.side, same.moves) == (game.board, "O", [])
    assert game.bitboards[0] == 1 << outflank.SQUARES.index("d4")


@pytest.mark.parametrize("text", ["f5f5", "-" * 63 + " X", "hello", "f5\nc4", "\0", "\ud800"])
def test_bad_text_is_a_value_error(text):
    with pytest.raises(ValueError):
        Game(text)


@pytest.mark.parametrize("boards", [(1, 1), (-1, 0), (2**64, 0)])
def test_so_are_bad_bitboards(boards):
    with pytest.raises(ValueError):
        Game.from_bitboards(*boards)


def test_a_game_keeps_its_names_through_copies_and_notations():
    [game] = outflank.parse(f'[Black "Zoë"]\n[Round "2"]\n{BEFORE_PASS} pass 40-24')
    for other in pickle.loads(pickle.dumps(game)), copy.copy(game), game.copy():
        assert (other, other.black, other.recorded_result) == (game, "Zoë", 16)
        other.undo()
        assert (other.recorded_result, game.moves[-1]) == (None, "pass")
    [again] = outflank.parse(game.to("pgn"))
    assert (again, again.black, again.tags) == (game, "Zoë", (("Round", "2"),))
    assert b"outflank._" not in pickle.dumps(game)


def test_a_game_draws_itself():
    picture = ElementTree.fromstring(Game("f5")._repr_svg_())
    fills = [shape.get("fill") for shape in picture if shape.tag.endswith("circle")]
    # Five discs, the last move, and three legal ones.
    assert sorted(map(fills.count, set(fills))) == [1, 1, 3, 4]


def test_a_pickle_keeps_comments_and_damaged_text_is_not_written():
    assert "{Usual.}" in pickle.loads(pickle.dumps(Game("1. f5 {Usual.} *"))).to("pgn")
    with pytest.warns(outflank.ReadWarning, match="not valid UTF-8"):
        [game] = outflank.parse(b'[Black "Zo\xeb"]\nf5 *')
    assert pickle.loads(pickle.dumps(game)) == Game("f5")
    with pytest.raises(ValueError, match="damaged"):
        game.to("pgn")


def test_reading_is_lazy_and_goes_on_after_a_bad_record(tmp_path):
    path = tmp_path / "games.txt"
    path.write_text("f5\nf5f5\nc4\n")
    games = outflank.read(path)
    assert next(games) == Game("f5")
    with pytest.raises(ValueError, match="games.txt: line 2: illegal move f5"):
        next(games)
    assert list(games) == [Game("c4")]
    with pytest.warns(outflank.ReadWarning, match="line 2"):
        assert len(list(outflank.read(path, errors="warn"))) == 2
    for kind in FileNotFoundError, ValueError:
        with pytest.raises(kind, match="missing"):
            outflank.read(tmp_path / "missing")


def test_sides_scores_and_encodings():
    [game] = outflank.parse(f"{Game('f5').board} -2", side="O")
    assert (game.side, game.score) == ("O", -2)
    [problem] = outflank.parse(f"{Game().board} X; F5:+0;")
    assert problem.scores == (("f5", 0),)
    data = '[Black "表"]\nf5 *'.encode("shift_jis")
    assert next(outflank.parse(data, encoding="sjis")).black == "表"


@pytest.mark.parametrize(
    ("notation", "text", "kept"),
    [
        ("pgn", '[Black "Ann"]\nf5 0-1', '[Result "0-1"]'),
        ("ggf", "(;GM[Othello]RE[64:t]TI[5:00]B[F5/1.50/2.000];)", "RE[+64.000:t]TI[5:00]"),
        ("ggf", "(;GM[Othello]B[F5/1.50/2.000];)", "B[F5/1.50/2.000]"),
        ("obf", f"{Game().board} X; F5:+2;", "F5:+2"),
    ],
)
def test_a_game_is_written_with_all_that_was_read(notation, text, kept):
    for game in Game(text), pickle.loads(pickle.dumps(Game(text))):
        assert kept in game.to(notation)


def test_an_open_file_is_read(tmp_path):
    (tmp_path / "games.gz").write_bytes(gzip.compress(b"f5\nc4\n"))
    with gzip.open(tmp_path / "games.gz") as file:
        assert list(outflank.read(file)) == [Game("f5"), Game("c4")]


@pytest.mark.skipif(sys.platform == "win32", reason="signals are Unix's")
def test_ctrl_c_ends_the_wait_for_a_pipe():
    reading, writing = os.pipe()
    os.write(writing, b"f5\n")
    games = outflank.read(f"/dev/fd/{reading}")
    assert next(games) == Game("f5")
    threading.Timer(0.2, signal.pthread_kill, [threading.get_ident(), signal.SIGINT]).start()
    with pytest.raises(KeyboardInterrupt):
        next(games)


@pytest.mark.parametrize(
    "read",
    [
        Game,
        lambda text: list(outflank.parse(text)),
        lambda text: Engine().analyze(text, depth=1),
        lambda text: Engine().choose(text, depth=1),
        lambda text: list(Engine().solve_many([text], nodes=1)),
        lambda text: arrays.from_games([text]),
    ],
)
def test_what_was_assumed_of_a_text_is_a_warning_at_the_callers_line(read):
    with pytest.warns(outflank.ReadWarning, match="0 or 1 after a board") as caught:
        read(f"{Game().board} 0")
    assert [warning.filename for warning in caught] == [__file__]


def test_the_names_of_a_wthor_file_are_found_from_another_folder(tmp_path, monkeypatch):
    def header(games, names):
        return struct.pack("<4BIHH4B", 20, 26, 1, 1, games, names, 2026, 8, 0, 22, 0)

    game = struct.pack("<3H2B60s", 0, 0, 1, 32, 32, bytes([56]))
    (tmp_path / "games.wtb").write_bytes(header(1, 0) + game)
    (tmp_path / "WTHOR.JOU").write_bytes(header(0, 2) + struct.pack("20s20s", b"Ann", b"Bob"))
    (tmp_path / "WTHOR.TRN").write_bytes(header(0, 1) + struct.pack("26s", b"Open"))
    monkeypatch.chdir(tmp_path)
    games = outflank.read("games.wtb")
    monkeypatch.chdir(tmp_path.parent)
    assert [(it.black, it.white, it.event) for it in games] == [("Ann", "Bob", "Open")]


ANNOTATED = "(;GM[2]C[A game.];B[f5]C[Usual.](;W[d6]TE[1];B[c3])(;W[f6]C[Diagonal.]))"


def test_the_tree_survives_writing_copying_and_pickling():
    game = outflank.Game(ANNOTATED)
    (first,) = game.tree().children
    assert (game.tree().comment, first.move, first.comment) == ("A game.", "f5", "Usual.")
    assert [(node.move, node.marks) for node in first.children] == [("d6", [1]), ("f6", [])]
    again = [outflank.Game(game.to(notation)) for notation in ("sgf", "pgn")]
    for other in [*again, game.copy(), pickle.loads(pickle.dumps(game))]:
        assert other.tree() == game.tree()


def test_a_notation_warns_of_what_it_cannot_hold():
    game = outflank.Game(ANNOTATED)
    with pytest.warns(outflank.WriteWarning, match="variations, comments and marks"):
        assert game.to("transcript") == "f5d6c3"
    with warnings.catch_warnings():
        warnings.simplefilter("error")
        assert str(game) == "f5d6c3"
