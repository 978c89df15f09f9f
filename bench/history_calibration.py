"""The parts of scripts/calibrate that measure `wavebench history`. docs/history.md gives the method.

Run as a program, by a Python that has Apache Otava, it scores that on the same seeded series.
"""

import importlib
import json
import math
import random
import shutil
import subprocess
import sys
import time
from collections.abc import Callable, Iterable
from dataclasses import dataclass
from pathlib import Path
from typing import Any

COMMITS = 100
CASES = 100
STEPPED_CASES = 10
STEP = 1.1
LEAST_PLACED = 0.95
MOST_ALARMS = 0.05

OTAVA_PYTHON = Path(__file__).resolve().parents[1] / "build/otava/bin/python"
# Its defaults, and then from a search on other seeds: the setting that placed the most steps, the one that
# did with a p-value that is still a test, and a strict one.
OTAVA_SETTINGS: list[dict[str, float]] = [
    {"window_len": 50, "max_pvalue": 1e-3, "min_magnitude": 0},
    {"window_len": 40, "max_pvalue": 0.4, "min_magnitude": 0.05},
    {"window_len": 30, "max_pvalue": 0.05, "min_magnitude": 0.05},
    {"window_len": 100, "max_pvalue": 1e-8, "min_magnitude": 0.05},
]

SPEED_FILES = 1000
SPEED_CASES = 200
MOST_SECONDS = 10
MOST_GROWTH = 15  # In time, for ten times the files.

Series = list[float]


@dataclass(frozen=True)
class Noise:
    """Student's t with a scale of 2%, and outliers of 1.2 to 3 times."""

    freedom: int
    outliers: float
    repeats: float = 0  # The chance that an outlier is followed by another.

    def __str__(self) -> str:
        runs = f", {self.repeats:.0%} of them followed by another" if self.repeats else ""
        return f"t({self.freedom}) noise and {self.outliers:.0%} outliers{runs}"

    def series(self, draw: random.Random, count: int, step: int | None = None) -> Series:
        level = 10 ** draw.uniform(2, 7)
        values = []
        is_outlier = False
        for commit in range(count):
            t = draw.gauss(0, 1) / math.sqrt(draw.gammavariate(self.freedom / 2, 2) / self.freedom)
            is_outlier = draw.random() < (max(self.repeats, self.outliers) if is_outlier else self.outliers)
            factor = math.exp(0.02 * t) * (draw.uniform(1.2, 3) if is_outlier else 1)
            values.append(level * factor * (STEP if step is not None and commit >= step else 1))
        return values


# The targets hold for the first. The others show how the method bears worse.
NOISES = [Noise(3, 0.02), Noise(3, 0.03, repeats=0.3), Noise(2, 0.05)]


def seeded_history(noise: Noise, run: int, stepped: int) -> tuple[list[Series], list[int]]:
    """Each case's times, and the commits at which the first `stepped` cases step."""
    draw = random.Random(f"{noise} {run} {stepped}")
    steps = [draw.randint(10, COMMITS - 10) for _ in range(stepped)]
    return [noise.series(draw, COMMITS, steps[k] if k < stepped else None) for k in range(CASES)], steps


@dataclass
class Score:
    runs: int = 0
    placed: int = 0
    alarms: int = 0

    def add(self, steps: list[int], found: Iterable[list[int]], has_alarm: bool) -> None:
        """`found` has the places that were reported for each case with a step."""
        self.runs += 1
        for step, places in zip(steps, found, strict=True):
            self.placed += any(abs(place - step) <= 1 for place in places)
        self.alarms += has_alarm

    def __str__(self) -> str:
        return (
            f"placed {self.placed} of {self.runs * STEPPED_CASES} steps within one commit, "
            f"and reported a change in {self.alarms} of {self.runs} flat histories"
        )


def write_history(folder: Path, cases: list[Series], samples: int = 1) -> list[str]:
    """A Google Benchmark file for each commit. Returns their names."""
    folder.mkdir(exist_ok=True)
    for commit, times in enumerate(zip(*cases, strict=True)):
        entries = [
            f'{{"name": "BM_case/{case}", "run_name": "BM_case/{case}", "run_type": "iteration", '
            f'"repetitions": {samples}, "repetition_index": {k}, "threads": 1, "iterations": 1000, '
            f'"real_time": {value * (1 + k / 1000):.9g}, "cpu_time": {value:.9g}, "time_unit": "ns"}}'
            for case, value in enumerate(times)
            for k in range(samples)
        ]
        text = f'{{"context": {{"commit": "c{commit}"}}, "benchmarks": [{", ".join(entries)}]}}'
        (folder / f"{commit}.json").write_text(text)
    return [f"{commit}.json" for commit in range(len(cases[0]))]


def analyse(wavebench: Path, folder: Path, files: list[str]) -> dict[str, Any]:
    command = [str(wavebench.resolve()), "history", *files, "--format", "json"]
    done = subprocess.run(command, cwd=folder, capture_output=True, text=True, check=False)
    if done.returncode not in (0, 1):
        sys.exit(f"calibrate: {done.stderr.strip()}")
    history: dict[str, Any] = json.loads(done.stdout)
    return history


def places_of(history: dict[str, Any]) -> list[list[int]]:
    places: list[list[int]] = [[] for _ in range(CASES)]
    for change in history["changes"]:
        places[int(change["name"].split("/")[1])].append(change["index"])
    return places


def score_otava(runs: int, settings: dict[str, float]) -> Score:
    detect: Callable[..., Any] = importlib.import_module("otava.analysis").compute_change_points

    def places(series: Series) -> list[int]:
        return [point.index for point in detect(series, **settings)[0]]

    score = Score()
    for run in range(runs):
        cases, steps = seeded_history(NOISES[0], run, STEPPED_CASES)
        flat, _ = seeded_history(NOISES[0], run, 0)
        score.add(steps, map(places, cases[:STEPPED_CASES]), any(map(places, flat)))
    return score


def beats_otava(ours: Score) -> bool:
    """Whether no setting places more steps, or as many with fewer alarms, on the same histories."""
    if not OTAVA_PYTHON.exists():
        print(
            "history: SKIPPED Otava, which is not installed. To score it, run: "
            "python3 -m venv build/otava && build/otava/bin/pip install apache-otava"
        )
        return True
    command = [str(OTAVA_PYTHON), "-B", __file__, str(ours.runs)]
    lines = subprocess.run(command, stdout=subprocess.PIPE, text=True, check=True).stdout.splitlines()
    scores = [Score(**json.loads(line)) for line in lines]
    for settings, score in zip(OTAVA_SETTINGS, scores, strict=True):
        print(f"Otava with {', '.join(f'{key} {value:g}' for key, value in settings.items())}: {score}")
    return all((score.placed, -score.alarms) <= (ours.placed, -ours.alarms) for score in scores)


def measure_accuracy(wavebench: Path, scratch: Path, runs: int) -> bool:
    """A run is one history with steps and one without, for each kind of noise."""
    folder = scratch / "history"
    met = True
    for noise in NOISES:
        score, failures = Score(), 0
        for run in range(runs):
            cases, steps = seeded_history(noise, run, STEPPED_CASES)
            found = places_of(analyse(wavebench, folder, write_history(folder, cases)))[:STEPPED_CASES]
            flat = analyse(wavebench, folder, write_history(folder, seeded_history(noise, run, 0)[0]))
            failures += flat["outcome"] == "failed"
            score.add(steps, found, bool(flat["changes"]))
        print(f"history, with {noise}: {score}. Exit status 1 in {failures} of those", flush=True)
        if noise == NOISES[0]:
            met = score.placed >= LEAST_PLACED * runs * STEPPED_CASES and score.alarms <= MOST_ALARMS * runs
            met &= beats_otava(score)
    if not met:
        print("history MISSES the target")
    return met


def measure_speed(wavebench: Path, scratch: Path, runs: int) -> bool:
    """The slowest run must meet the limit. The growth is that of the fastest, which noise spoils least."""
    draw = random.Random(1)
    folder = scratch / "history-speed"
    met = True
    for count, samples in [(10 * SPEED_FILES, 1), (SPEED_FILES, 5)]:
        cases = [NOISES[0].series(draw, count, draw.randrange(count)) for _ in range(SPEED_CASES)]
        files = write_history(folder, cases, samples)
        seconds: dict[int, list[float]] = {count // 10: [], count: []}
        for _ in range(runs):
            for size, times in seconds.items():
                start = time.monotonic()
                analyse(wavebench, folder, files[:size])
                times.append(time.monotonic() - start)
        shutil.rmtree(folder)
        growth = min(seconds[count]) / min(seconds[count // 10])
        on_target = max(seconds[SPEED_FILES]) < MOST_SECONDS and growth <= MOST_GROWTH
        met &= on_target
        spans = ", ".join(f"{size} files in {min(t):.2f} to {max(t):.2f} s" for size, t in seconds.items())
        print(
            f"history-speed, {SPEED_CASES} cases with {samples} a file: {spans}, "
            f"or {growth:.1f} times as long{'' if on_target else ', which MISSES the target'}"
        )
    return met


# Each with its usual number of runs.
HISTORY_PARTS = {"history": (measure_accuracy, 100), "history-speed": (measure_speed, 3)}

if __name__ == "__main__":
    for setting in OTAVA_SETTINGS:
        print(json.dumps(vars(score_otava(int(sys.argv[1]), setting))))
