"""Measures how often the survey of links names a planted fault, and how often it names anything else.

The ranks run on simulated nodes, which takes MPICH. docs/mpi-links.md gives the method.
"""

import json
import os
import random
import statistics
import subprocess
import time
from collections.abc import Callable
from pathlib import Path

# The share of runs that may go wrong in each way.
MOST_WRONG = 1 / 20
# Ranks, and the nodes that they are on.
JOBS = [(4, 4), (4, 4), (5, 5), (8, 4), (6, 6)]
PLANTER = "tests/mpi/libslow_mpi.so"

Culprit = tuple[str, int, int]
# From two ranks, the settings of tests/mpi/slow_mpi.cpp and what must be named.
Plant = Callable[[int, int], tuple[dict[str, object], set[Culprit]]]


def link(first: int, second: int) -> set[Culprit]:
    return {("link", min(first, second), max(first, second))}


def rank(number: int) -> set[Culprit]:
    return {("rank", number, number)}


PLANTS: dict[str, Plant] = {
    "links-clean": lambda a, b: ({}, set()),
    "links-pair": lambda a, b: ({"SLOW_LINKS": f"{a}>{b},{b}>{a}", "SLOW_MICROS": 50}, link(a, b)),
    "links-one-way": lambda a, b: ({"SLOW_LINKS": f"{a}>{b}", "SLOW_FACTOR": 2}, link(a, b)),
    "links-rank": lambda a, b: ({"SLOW_LINKS": f"{a}>*", "SLOW_FACTOR": 2}, rank(a)),
    "links-cpu": lambda a, b: ({"SLOW_RANK": a, "SLOW_FACTOR": 2}, rank(a)),
}


def named_in_survey(
    build: Path, out: Path, job: tuple[int, int], settings: dict[str, object]
) -> set[Culprit]:
    """One launch, so that each run is one decision."""
    ranks, nodes = job
    words = ["env", f"LD_PRELOAD={build / PLANTER}"]
    words += [f"{key}={value}" for key, value in settings.items()]
    command = [build / "bin/wavebench", "run", "--filter", "^mpi/links/ranks", "--launches", "1"]
    command += ["--binary", build / "bin/bench_mpi", "--ranks", str(ranks), "--out", out]
    command += [f"--launcher-arg={word}" for word in ["-n", "{ranks}", *words]]
    done = subprocess.run(
        list(map(str, command)),
        env=os.environ | {"MPIR_CVAR_NUM_CLIQUES": str(nodes)},
        capture_output=True,
        text=True,
        check=False,
    )
    if done.returncode != 0:
        raise SystemExit(f"calibrate: the survey failed: {done.stderr}")
    (survey,) = json.loads(out.read_text())["surveys"]
    if len(survey["hosts"]) != nodes:
        raise SystemExit("calibrate: this MPI library does not simulate nodes: the links parts need MPICH")
    return {(item["scope"], item["rank"], item.get("peer", item["rank"])) for item in survey["outliers"]}


def calibrate_links(name: str, build: Path, folder: Path, runs: int) -> bool:
    """Prints a line. True if the part met its target."""
    if not (build / PLANTER).exists():
        print(f"{name}: skipped, since this build has no MPI.")
        return True
    missed = alarms = 0
    seconds = []
    for number in range(runs):
        job = JOBS[number % len(JOBS)]
        settings, planted = PLANTS[name](*random.sample(range(job[0]), 2))
        start = time.monotonic()
        named = named_in_survey(build, folder / f"{name}-{number}.json", job, settings)
        seconds.append(time.monotonic() - start)
        missed += bool(planted - named)
        alarms += bool(named - planted)
    on_target = max(missed, alarms) <= MOST_WRONG * runs
    print(
        f"{name}: {f'{runs - missed} of {runs} runs named the fault, and ' if planted else ''}"
        f"{alarms} of {runs} named something that was not planted"
        f"{'' if on_target else ', which MISSES the target'}. Median {statistics.median(seconds):.1f} s.",
        flush=True,
    )
    return on_target
