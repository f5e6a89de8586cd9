"""Times several ways of doing one job, in turns."""

import gc
import statistics
import time
from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

Job = Callable[[], Any]

# Quick jobs are repeated until a sample takes this long.
SAMPLE_SECONDS = 0.005
# A job is sampled until it has used this much time, within the limits below.
BUDGET_SECONDS = 1.0
MOST_SAMPLES = 11


@dataclass
class Cell:
    """One operation at one size. `check` raises unless our answer and a peer's agree."""

    name: str
    size: int
    target: float
    ours: Job
    peers: dict[str, Job]
    check: Callable[[Any, Any], None]


def timed(job: Job, repeats: int) -> tuple[float, Any]:
    start = time.perf_counter()
    for _ in range(repeats):
        answer = job()
    return (time.perf_counter() - start) / repeats, answer


def race(cell: Cell) -> dict[str, float]:
    """The median seconds of each contender. The first run of a job of seconds is its only one."""
    jobs = {"planetree": cell.ours, **cell.peers}
    gc.disable()
    first = {name: timed(job, 1) for name, job in jobs.items()}
    for name in cell.peers:
        cell.check(first["planetree"][1], first[name][1])

    seconds = {name: time for name, (time, _) in first.items()}
    samples: dict[str, list[float]] = {name: [] for name in jobs}
    for turn in range(1, MOST_SAMPLES + 1):
        for name, job in jobs.items():
            if turn * seconds[name] <= BUDGET_SECONDS:
                seconds[name], _ = timed(job, 1 + int(SAMPLE_SECONDS / seconds[name]))
                samples[name].append(seconds[name])
    gc.enable()
    return {name: statistics.median(samples[name] or [seconds[name]]) for name in jobs}
