"""One hard position, solved by all the workers of a Dask cluster.

This is the loop of `docs/long-solves.md`, with Dask as the scheduler. The workers need outflank
installed, but no shared file system.
"""

from __future__ import annotations

import tempfile
import time
from concurrent.futures import Executor, as_completed
from dataclasses import replace
from pathlib import Path
from typing import Any, Protocol

from outflank import _checks, _files
from outflank._engine import Engine
from outflank._game import Game
from outflank._results import Analysis, Job

__all__ = ["solve"]


class Client(Protocol):
    """What is needed of a `distributed.Client`."""

    def get_executor(self, **kwargs: Any) -> Executor: ...


def solve(
    client: Client,
    game: Game | str,
    *,
    checkpoint: _files.Path | None = None,
    jobs: int = 64,
    wld: bool = False,
    window: tuple[int, int] | None = None,
    moves: _checks.Moves = None,
    threads: int = 1,
) -> Analysis:
    """Like `Engine.solve`, in rounds of up to `jobs` jobs that `client` runs.

    With a `checkpoint` file, the same call goes on after a crash, and loses only the jobs that were
    under way. A job that fails is asked for again in the next round. `threads` plan each round in
    this process. The result's `nodes` are those of all jobs and of the planning.
    """
    started, engine = time.monotonic(), Engine(threads=threads, book=False)
    moves = None if moves is None else _checks.move_names(moves)
    with tempfile.TemporaryDirectory() as folder, client.get_executor(pure=False) as executor:
        path, nodes = Path(checkpoint or Path(folder, "all.proof")), 0
        request: dict[str, Any] = {"checkpoint": path, "wld": wld, "window": window, "moves": moves}
        while True:
            planned = engine.split(game, jobs, **request)
            nodes += planned.nodes
            if not planned.jobs:
                break
            nodes += _run_round(executor, planned.jobs, path)
        result = engine.solve(game, **request)
    return replace(result, nodes=nodes + result.nodes, seconds=time.monotonic() - started)


def _run_round(executor: Executor, jobs: list[Job], checkpoint: Path) -> int:
    """Appends the facts of each job as it ends, and returns their nodes.

    If every job fails, another round would fare no better, so the last error is raised.
    """
    futures = [executor.submit(_solve_job, job) for job in jobs]
    nodes, errors = 0, []
    try:
        for future in as_completed(futures):
            if error := future.exception():
                errors.append(error)
                continue
            facts, job_nodes = future.result()
            with checkpoint.open("ab") as file:
                file.write(facts)
            nodes += job_nodes
    finally:
        for future in futures:
            future.cancel()
    if len(errors) == len(jobs):
        raise errors[-1]
    if errors:
        _checks.warn(
            f"{len(errors)} of {len(jobs)} jobs failed, and are planned again: {errors[0]}"
        )
    return nodes


def _solve_job(job: Job) -> tuple[bytes, int]:
    """Runs on a worker, and returns the lines of its checkpoint and its nodes."""
    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder, "job.proof")
        result = Engine(book=False).solve(
            f"{job.board} {job.side}", window=job.window, moves=job.moves_to_search, checkpoint=path
        )
        return path.read_bytes(), result.nodes
