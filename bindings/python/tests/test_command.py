import json
import signal
import subprocess
import sys

import pytest

import outflank

PIPES = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE, "stderr": subprocess.PIPE}


def run(program, arguments, text="", **options):
    words = [*program, *arguments.split()]
    return subprocess.run(words, input=text, text=True, capture_output=True, check=False, **options)


def test_it_speaks_gtp_and_has_the_commands_statuses(installed):
    for program in [installed], [sys.executable, "-m", "outflank"]:
        assert run(program, "", "version\n").stdout == f"= {outflank.__version__}\n\n"
    assert run([installed], "analyze f5f5").returncode == 1
    assert run([installed], "analyze --no-such-option").returncode == 2


def test_a_tournament_starts_its_levels_whatever_the_folder_holds(installed, tmp_path):
    (tmp_path / "outflank.py").write_text("raise SystemExit(3)")
    played = run([installed], "tournament --levels 1-2 --games 2 --format jsonl", cwd=tmp_path)
    assert json.loads(played.stdout.splitlines()[-1])["status"] == "complete"


@pytest.mark.skipif(sys.platform == "win32", reason="signals are Unix's")
@pytest.mark.parametrize(
    ("arguments", "request_", "status"),
    [("gtp", b"name\n", -signal.SIGINT), ("solve --format jsonl", b"e6f4e3f6g5d6e7f5c5\n", 130)],
)
def test_ctrl_c_does_what_it_does_to_the_native_program(installed, arguments, request_, status):
    with subprocess.Popen([installed, *arguments.split()], bufsize=0, **PIPES) as process:
        process.stdin.write(request_)
        process.stdout.readline()
        process.send_signal(signal.SIGINT)
        assert (process.wait(), process.stderr.read()) == (status, b"")


def test_a_closed_output_ends_it_quietly(installed):
    with subprocess.Popen([installed, "book", "sample", "--count", "999999"], **PIPES) as process:
        process.stdout.readline()
        process.stdout.close()
        assert (process.wait(), process.stderr.read()) == (0, b"")


@pytest.mark.skipif(sys.platform == "win32", reason="it needs a Unix shell")
def test_a_file_does_not_take_the_place_of_a_closed_stream(installed, tmp_path):
    script = '"$0" tournament --levels 1-2 --games 2 --out games <&- >&- 2>&-'
    subprocess.run(["/bin/sh", "-c", script, installed], cwd=tmp_path, check=True)
    assert len(list(outflank.read(tmp_path / "games"))) == 2
    assert run([installed], "tournament --report games", cwd=tmp_path).returncode == 0
