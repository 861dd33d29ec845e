"""What benchmark.py times, and the inputs that it generates for that."""

import json
import struct
import subprocess
from collections.abc import Iterator
from dataclasses import dataclass, replace
from itertools import cycle, islice
from pathlib import Path

DISTINCT_GAMES = 1000
START = "-" * 27 + "OX------XO" + "-" * 27 + " X"
WRITTEN = ("transcript", "ggf", "pgn", "sgf", "board", "obf", "diagram")
# Each notation has a factor for its size, since a one-line board is read sooner than a game.
READ = dict.fromkeys((*WRITTEN, "csv", "json", "wthor"), 1) | {"board": 5, "obf": 5, "fen": 5}


@dataclass(frozen=True)
class Row:
    feature: str
    interface: str
    # The arguments of the interface's program, in which {n} is the size, {file} the input, and
    # {outflank} the command. The input is also on stdin.
    arguments: str
    # The small size. Most are chosen so that ten times as much takes about a third of a second.
    # A row without one is a fixed piece of work.
    size: int = 0
    # A notation, `N empties` for such positions, or another kind that `Inputs.make` knows.
    kind: str = ""
    # A pattern that matches each result in the output, or whose group is the number of results.
    result: str = r"(?m)^(\d+)$"
    # The fewest results for each unit of the size.
    share: float = 1
    # The file that holds the results. The log is stdout and stderr.
    output: str = "log"
    # The least size that makes sense, or that of a fixed piece of work.
    least: int = 1
    # Whether the inputs are all copies of one batch of records, since searches vary much in cost.
    repeats: bool = False
    # For a protocol: the lines that are sent for each record, which stands in the place of {}.
    dialogue: str = ""
    # The arguments of a command that makes the row's own files beforehand, and is not timed.
    setup: str = ""

    @property
    def base(self) -> int:
        """A size below the small one, whose time tells how much of the other two is start-up."""
        return max(self.least, self.size // 3 if self.repeats else 0)


LINE, GAMES = r"(?m)^.+$", r"(?m)^\(;GM"
ONE_CORE = "--jobs 1 --threads 1"
# A review by depth goes deeper where it is in doubt, which 79f1694 did not. One by nodes does not.
REVIEW_NODES = 2000
REVIEW = f"--nodes {REVIEW_NODES} --solve-from 12"
# Most games hold no puzzle.
PUZZLE_SHARE = 0.02


def command_rows() -> Iterator[Row]:
    def row(feature: str, arguments: str, size: int = 0, kind: str = "", result: str = LINE) -> Row:
        return Row(feature, "command", arguments, size, kind, result)

    def search(feature: str, arguments: str, size: int, kind: str) -> Row:
        arguments = f"{arguments} {ONE_CORE} --format jsonl"
        return replace(row(feature, arguments, size, kind, r"(?m)^\{"), repeats=True)

    def contest(feature: str, arguments: str, size: int) -> Row:
        return replace(row(feature, arguments, size, "", GAMES), output="out", least=2)

    yield row("start-up", "--version")
    yield search("start-up and a search", "analyze f5 --depth 1", 0, "")
    yield search("start-up and the book", "analyze f5", 0, "")
    for notation, factor in READ.items():
        yield row(f"read {notation}", "convert --to board {file}", 1000 * factor, notation)
    yield row("read variations", "convert --to sgf {file}", 1000, "variations", r"B\[")
    marks = {"pgn": r"(?m)^1\. ", "diagram": "(?m)^8 ", "svg": "<svg"}
    for notation in (*WRITTEN, "svg"):
        size = 150 if notation == "svg" else 1000
        yield row(
            f"write {notation}", f"convert --to {notation}", size, "csv", marks.get(notation, LINE)
        )
    yield row("write every position", "convert --to board --every-position", 300, "transcript")

    yield search("analyze, depth 1", "analyze --no-book --depth 1", 3000, "40 empties")
    yield search("analyze, depth 10", "analyze --no-book --depth 10", 30, "40 empties")
    yield search("analyze, 10,000 nodes", "analyze --nodes 10000", 30, "40 empties")
    yield search("analyze all moves", "analyze --no-book --depth 6 --multipv all", 30, "40 empties")
    yield search("solve, 12 empties", "solve", 150, "12 empties")
    yield search("solve, 16 empties", "solve", 18, "16 empties")
    for feature, arguments, kind in (
        ("analyze, depth 14", "analyze --no-book --depth 14", "40 empties"),
        ("solve, 20 empties", "solve", "20 empties"),
    ):
        yield replace(search(feature, arguments, 0, kind), least=10)
    yield search("solve with --checkpoint", "solve --checkpoint proof", 150, "12 empties")
    batch = search("analyze with --out", "analyze --depth 1 --out out {file}", 3000, "40 empties")
    yield replace(batch, output="out")
    yield search("review", f"review {REVIEW}", 3, "transcript")
    yield search("review by depth", "review --depth 4 --solve-from 12", 3, "transcript")

    yield row("explore", "explore --games --format jsonl --after f5", 1500, "csv")
    report = "report --player 'Player A' --no-review --format jsonl"
    yield row("report", report, 1500, "csv", r'^\{"player":"Player A","games":(\d+)')
    puzzles = row("puzzles", "puzzles --jobs 1 --empties 13-16 --format jsonl", 20, "csv")
    yield replace(puzzles, share=PUZZLE_SHARE)

    positions, build = r"(\d+) position", f"book build book --depth 2 {ONE_CORE} --positions {{n}}"
    yield row("book build", build, 600, "", positions)
    add = f"book add book --depth 2 --plies 20 {ONE_CORE} {{file}}"
    yield row("book add", add, 50, "transcript", positions)
    for feature, arguments in (
        ("book show", "book show book"),
        ("book merge", "book merge merged book"),
        ("book deepen", f"book deepen book --depth 3 {ONE_CORE}"),
    ):
        yield replace(row(feature, arguments, 600, "", positions), setup=build)
    yield row("book sample", "book sample --seed 1 --count {n}", 10)

    games = "--games {n} --seed 1 --jobs 1 --out out"
    engines = " ".join(f"'{{outflank}} --level {it} --seed 1 --no-book --threads 1'" for it in "23")
    match = contest("match", f"match {engines} {games}", 12)
    yield match
    nboard = f"{match.arguments} --protocol nboard"
    yield replace(match, feature="match in NBoard", arguments=nboard)
    tournament = contest("tournament", f"tournament --levels 1-3 {games}", 4)
    yield replace(tournament, share=3)
    for name, played in (("match", r"Games +(\d+)"), ("tournament", r"(\d+) games")):
        again = row(f"{name} --report", f"{name} --report out", 60, "", played)
        yield replace(again, least=2, setup=match.arguments)
    selfplay = f"selfplay --depth 1 --solve-from 12 {games}"
    yield row("selfplay", selfplay, 50, "", r"(\d+) game")
    yield replace(
        row("read self-play games", "convert --to pgn out", 150, "", marks["pgn"]), setup=selfplay
    )
    yield row("perft", "perft 11")
    yield row("scaling", "scaling --cores 4 --depth 14 f5d6c3")
    yield row("bench", "bench --quick")


def protocol_rows() -> Iterator[Row]:
    def rows(interface: str, *table: tuple[str, str, int, str, str, str]) -> Iterator[Row]:
        for feature, options, size, kind, dialogue, result in table:
            arguments = f"{interface} --threads 1 --seed 1 {options}"
            row = Row(feature, interface, arguments, size, kind, result)
            yield replace(row, dialogue=dialogue, repeats=True)

    at, line, move = "outflank-set_position {}\noutflank-", "= move ", "(?m)^= (?:[a-h][1-8]|pass)$"
    genmove = "outflank-set_position {}\ngenmove black"
    yield from rows(
        "gtp",
        ("start-up and a search", "--no-book --depth 1", 0, "60 empties", genmove, move),
        ("read transcript", "", 1200, "transcript", at + "position", "= [XO-]{64}"),
        ("read ggf", "", 1200, "ggf", at + "position", "= [XO-]{64}"),
        ("load and save sgf", "", 60, "sgf", at + "save a.sgf\nloadsgf a.sgf", "(?m)^= ?$"),
        ("analyze, depth 10", "--no-book --depth 10", 30, "40 empties", at + "analyze", line),
        ("solve, 16 empties", "", 18, "16 empties", at + "solve", line),
        ("move at level 5", "--no-book --level 5", 600, "40 empties", genmove, move),
        ("move from the book", "--depth 1", 90, "58 empties", genmove, move),
    )
    hint, go = "set game {}\nhint 1", "set game {}\ngo"
    yield from rows(
        "nboard",
        ("start-up and a search", "--no-book --depth 1", 0, "60 empties", go, "==="),
        ("read ggf", "", 1200, "ggf", "set game {}\nping 1", "pong"),
        ("analyze, depth 10", "--no-book --depth 10", 30, "40 empties", hint, "nodestats"),
        ("solve, 16 empties", "--depth 60", 18, "16 empties", hint, "nodestats"),
        (
            "review",
            f"--no-book --nodes {REVIEW_NODES}",
            3,
            "ggf",
            "set game {}\nanalyze",
            "analysis 0 ",
        ),
        ("move at level 5", "--no-book --level 5", 600, "40 empties", go, "==="),
        ("hint from the book", "--depth 1", 90, "58 empties", hint, "nodestats"),
    )


def driver_rows() -> Iterator[Row]:
    """The arguments are those of the drivers bindings/speed/features.*."""

    def rows(interface: str, *table: tuple[str, str, int, str]) -> Iterator[Row]:
        for feature, call, size, kind in table:
            work, _, argument = call.partition(" ")
            arguments = f"{work} {{file}} {argument}"
            repeats = "empties" in kind or "review" in work
            share = PUZZLE_SHARE if work == "puzzles" else 1
            yield Row(feature, interface, arguments, size, kind, share=share, repeats=repeats)

    for interface in ("library", "python"):
        yield from rows(
            interface,
            ("start-up and a search", "start", 0, ""),
            *((f"read {it}", "read", 1000 * factor, it) for it, factor in READ.items()),
            *((f"write {it}", f"write {it}", 700, "csv") for it in WRITTEN),
            ("play through games", "replay", 200, "transcript"),
            ("analyze, depth 1", "analyze 1", 1500, "40 empties"),
            ("analyze, depth 10", "analyze 10", 30, "40 empties"),
            ("solve, 16 empties", "solve", 18, "16 empties"),
            ("review", f"review {REVIEW_NODES}", 3, "transcript"),
            ("move at level 5", "choose 5", 600, "40 empties"),
            ("move from the book", "book", 90, "58 empties"),
            ("explore", "explore", 1000, "csv"),
            ("report", "report 'Player A'", 1000, "csv"),
            ("puzzles", "puzzles", 20, "csv"),
        )
        yield Row("environment", interface, "environment - {n}", 500)
    yield from rows(
        "python",
        ("analyze_many, depth 1", "analyze-many", 1500, "40 empties"),
        ("arrays: labels", "labels", 600, "40 empties"),
        ("arrays: play and evaluate", "batch", 1500, "40 empties"),
    )
    yield Row("rate", "python", "rate - {n}", 20, least=2)
    yield from rows(
        "wasm",
        ("board: start-up and a move", "board-start", 0, ""),
        *((f"board: read {it}", "board-read", 300, it) for it in ("ggf", "pgn", "sgf", "wthor")),
        *((f"board: write {it}", f"board-write {it}", 100, "csv") for it in ("ggf", "pgn", "sgf")),
        ("board: play through games", "board-replay", 3, "transcript"),
        ("board: analyze all moves", "board-analyze", 24, "14 empties"),
        ("board: solve, 16 empties", "board-solve", 18, "16 empties"),
        ("board: review of endings", "board-review", 6, "endings"),
        ("board: move at level 5", "board-choose 5", 900, "40 empties"),
        ("board: explore", "board-explore", 1500, "csv"),
        ("package: read and write pgn", "write pgn", 150, "sgf"),
        ("package: analyze, depth 10", "analyze 10", 30, "40 empties"),
        ("package: solve, 16 empties", "solve", 18, "16 empties"),
        ("package: review", f"review {REVIEW_NODES}", 3, "transcript"),
    )


ROWS = [*command_rows(), *protocol_rows(), *driver_rows()]


class Inputs:
    """Files that all come from one seeded run of `selfplay`."""

    def __init__(self, outflank: str, folder: Path) -> None:
        self.outflank, self.folder = outflank, folder
        self.files: dict[tuple[str, int, int, str], Path] = {}
        played = folder / "played.games"
        options = f"--games {DISTINCT_GAMES} --depth 1 --solve-from 12 --seed 1 --jobs 1".split()
        command = [outflank, "selfplay", *options, "--out", str(played)]
        subprocess.run(command, capture_output=True, check=True)
        command = [outflank, "convert", "--to", "transcript", str(played)]
        games = subprocess.run(command, capture_output=True, text=True, check=True).stdout.split()
        # A full board makes each game's last moves an ending of known size.
        self.games = [it for it in games if len(it) == 120]

    def convert(self, notation: str, records: list[str]) -> str:
        command = [self.outflank, "convert", "--to", notation]
        done = subprocess.run(
            command, input=lines(records), capture_output=True, text=True, check=True
        )
        return done.stdout

    def file(self, row: Row, size: int) -> Path:
        """The input of a row at one size."""
        key = (row.kind, size, row.base if row.repeats else size, row.dialogue)
        if key not in self.files:
            contents = self.make(*key[:3]) if row.kind else ""
            if row.dialogue and isinstance(contents, str):
                if row.interface == "nboard":
                    contents = self.convert("ggf", [contents])
                contents = "".join(row.dialogue.format(it) + "\n" for it in contents.splitlines())
            path = self.files[key] = self.folder / f"input-{len(self.files)}"
            path.write_bytes(contents.encode() if isinstance(contents, str) else contents)
        return self.files[key]

    def make(self, kind: str, size: int, distinct: int) -> str | bytes:
        def repeated(records: list[str]) -> list[str]:
            return list(islice(cycle(records[:distinct]), size))

        games = repeated(self.games)
        match kind.split():
            case [empties, "empties"]:
                return lines(repeated(self.positions(int(empties))))
            case ["endings"]:
                boards = self.convert("board", [it[:-32] for it in games]).splitlines()
                return lines([f"{a} {b[-32:]}" for a, b in zip(boards, games, strict=True)])
            case ["variations"]:
                return f"(;GM[2]{''.join(branch(it) for it in games)})\n"
            case ["wthor"]:
                header = struct.pack("<4BIHH4B", 20, 20, 1, 1, size, 0, 2020, 8, 0, 22, 0)
                return header + b"".join(wthor_game(it) for it in games)
            case ["json"]:
                return lines([json.dumps(it) for it in named(games)])
            case ["csv"]:
                return lines(table(games))
            case ["fen"]:
                return lines([fen(it) for it in repeated(self.positions(40))])
            case ["board" | "obf" | "diagram"]:
                return self.convert(kind, repeated(self.positions(40)))
            case _:
                return self.convert(kind, table(games))

    def positions(self, empties: int) -> list[str]:
        """Black is to move in all of them, so that one `genmove` fits all."""
        starts = [it[: 2 * (60 - empties)] or START for it in self.games]
        return [it for it in self.convert("board", starts).splitlines() if it.endswith("X")]


def lines(records: list[str]) -> str:
    return "".join(f"{it}\n" for it in records)


def named(games: list[str]) -> list[dict[str, str]]:
    """One player has all the games, against ever new opponents."""
    return [
        {
            "black": "Player A",
            "white": f"Guest {number}",
            "event": "Open",
            "date": "2020",
            "moves": it,
        }
        for number, it in enumerate(games)
    ]


def table(games: list[str]) -> list[str]:
    rows = named(games)
    return [",".join(rows[0]), *(",".join(it.values()) for it in rows)]


def squares(game: str) -> list[str]:
    return [game[at : at + 2] for at in range(0, len(game), 2)]


def branch(game: str) -> str:
    """The first twelve moves as a branch of SGF. Sound play has no pass so early."""
    return "(" + "".join(f";{a}[{b}]" for a, b in zip("BW" * 6, squares(game), strict=False)) + ")"


def wthor_game(game: str) -> bytes:
    moves = bytes(
        10 * int(row) + "abcdefgh".index(column) + 1 for column, row in map(tuple, squares(game))
    )
    return struct.pack("<3H2B", 0, 0, 0, 32, 32) + moves


def fen(board: str) -> str:
    text = (
        "/".join(board[at : at + 8] for at in range(0, 64, 8)).replace("X", "b").replace("O", "w")
    )
    for run in range(8, 0, -1):
        text = text.replace("-" * run, str(run))
    return f"{text} b"
