"""The parts of `scripts/calibrate` that try `wavebench compare`."""

import collections
import itertools
import json
import os
import random
import shlex
import shutil
import subprocess
import sys
import time
from collections.abc import Callable
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

# Ten short cases of three engines. Checking 256 samples of each row costs less than starting the process.
CASES = "(conv/(cpu|direct|fftw)|plan/(cpu|fftw))/tiny"
LIMITS = "limit/(fma|write/tiny)"
SHAPE = ("--samples", "256")
FILE_LAUNCHES = 10
PLANTED_PERCENT = 10
MOST_PLANTED_SECONDS = 45
LARGE_FILE_CASES = 10_000
LARGE_FILE_LAUNCHES = 12  # So many cases need 11.
MOST_LARGE_FILE_SECONDS = 5

# Single cases, for small changes. The output of the second is large enough to be shared among threads.
ONE_THREAD = ("--filter", "conv/cpu/tiny/f32", "--threads", "1")
ALL_THREADS = ("--filter", "conv/cpu/short/f32", "--samples", "32768")
MOST_SINGLE_CASE_SECONDS = 10
SINGLE_CASE_BUDGET = 9.5  # The last pair may take longer than those before it.
POWER_PERCENTS = (1.5, 2, 3, 5)
# Each curve's flags, and whether every call is slower.
POWER_CURVES: dict[str, tuple[tuple[str, ...], bool]] = {
    "in turns, every call": ((), True),
    "in turns, rare calls": ((), False),
    "launch by launch, every call": (("--turn", "0"), True),
}


@dataclass
class Run:
    part: str
    bursts: bool
    met: bool
    seconds: float
    verdicts: dict[str, int] = field(default_factory=dict)
    slower: list[str] = field(default_factory=list)
    planted: str = ""
    setting: str = ""  # Runs of a part are summed up by this.


@dataclass
class Bench:
    build: Path
    scratch: Path
    bursts: bool
    budget: float | None

    def wavebench(self, *arguments: str | Path, **environment: str) -> str:
        command = [self.build / "bin/wavebench", *arguments]
        done = subprocess.run(
            command, capture_output=True, text=True, env=os.environ | environment, check=False
        )
        if not done.stdout:
            sys.exit(f"calibrate: {done.stderr.strip()}")
        return done.stdout

    def compare(self, part: str, *arguments: str | Path, **environment: str) -> Run:
        """A run that has met its target if the gate raised no alarm."""
        start = time.monotonic()
        text = self.wavebench("compare", *arguments, "--format", "json", **environment)
        seconds = time.monotonic() - start
        comparison = json.loads(text)
        verdicts = collections.Counter(case["verdict"] for case in comparison["cases"])
        slower = [case["name"] for case in comparison["cases"] if case["verdict"] == "slower"]
        return Run(part, self.bursts, comparison["outcome"] != "failed", seconds, dict(verdicts), slower)

    def interleaved(self, part: str, new: Path, **environment: str) -> Run:
        budget = () if self.budget is None else ("--budget", str(self.budget))
        choice = ("--binary", "bench_conv", "--filter", CASES, *SHAPE, *budget)
        return self.compare(part, "--ab", self.build / "bin", new, *choice, **environment)

    def slowed(self, choice: tuple[str, ...], percent: float, evenly: bool = True) -> Path:
        """A program in which each call of the chosen case takes so much longer, or some are made twice."""
        planted = self.build / "tests/planted/bench_conv"
        name = self.wavebench("run", "--binary", planted, "--list", *choice).strip()
        settings = {"CASE": name, "PERCENT": percent, "EVENLY": "yes" if evenly else ""}
        command = ("env", *(f"PLANTED_{key}={value}" for key, value in settings.items()), str(planted))
        wrapper = self.scratch / f"slowed-{percent}"
        wrapper.write_text(f'#!/bin/sh\nexec {shlex.join(command)} "$@"\n')
        wrapper.chmod(0o755)
        return wrapper

    def single_case(self, part: str, sides: list[Path], *flags: str, threshold: float = 1) -> Run:
        budget = SINGLE_CASE_BUDGET if self.budget is None else self.budget
        return self.compare(part, "--ab", *sides, *flags, f"--threshold={threshold}", f"--budget={budget}")

    def catch(
        self, part: str, choice: tuple[str, ...], percent: float, *flags: str, evenly: bool = True
    ) -> Run:
        """A run that has met its target if the gate found the slowdown in time."""
        run = self.single_case(
            part, [self.slowed(choice, 0), self.slowed(choice, percent, evenly)], *choice, *flags
        )
        run.met = bool(run.slower) and run.seconds <= MOST_SINGLE_CASE_SECONDS
        return run

    def record(self, name: str, *choice: str) -> Path:
        out = self.scratch / name
        binary = self.build / "bin/bench_conv"
        effort = ("--launches", str(FILE_LAUNCHES), "--min-time", "0.01")
        self.wavebench("run", "--binary", binary, *SHAPE, *effort, *choice, "--out", out)
        return out


def one_thread(bench: Bench, _number: int) -> Run:
    return bench.catch("one-thread", ONE_THREAD, 2)


def all_threads(bench: Bench, _number: int) -> Run:
    return bench.catch("all-threads", ALL_THREADS, 5)


def equal_builds(bench: Bench, number: int) -> Run:
    """A fresh copy, since two builds never share the pages of their code."""
    original = bench.build / "bin/bench_conv"
    copy = bench.scratch / "copy"
    copy.unlink(missing_ok=True)
    shutil.copy(original, copy)
    return bench.single_case("equal", [original, copy], *(ALL_THREADS if number % 2 else ONE_THREAD))


def below_threshold(bench: Bench, _number: int) -> Run:
    sides = [bench.slowed(ONE_THREAD, 0), bench.slowed(ONE_THREAD, 3)]
    return bench.single_case("below", sides, *ONE_THREAD, threshold=5)


def power_curve(bench: Bench, number: int) -> Run:
    points = list(itertools.product(POWER_PERCENTS, POWER_CURVES))
    percent, curve = points[number % len(points)]
    flags, evenly = POWER_CURVES[curve]
    run = bench.catch("power", ONE_THREAD, percent, *flags, evenly=evenly)
    run.setting = f", {curve}, {percent}% slower"
    return run


def same_build(bench: Bench, _number: int) -> Run:
    return bench.interleaved("same", bench.build / "bin")


def separate_files(bench: Bench, number: int) -> Run:
    sides = [
        bench.record(f"{number}-{side}.json", "--filter", f"{CASES}|{LIMITS}") for side in ("base", "new")
    ]
    return bench.compare("files", *sides)


def planted_slowdown(bench: Bench, number: int) -> Run:
    """Each case takes its turn, so that the figure is not that of the steadiest one."""
    listing = ("--binary", bench.build / "bin/bench_conv", "--list", "--filter", CASES, *SHAPE)
    names = bench.wavebench("run", *listing).split()
    name = names[number % len(names)]
    planted = bench.build / "tests/planted"
    run = bench.interleaved("planted", planted, PLANTED_CASE=name, PLANTED_PERCENT=str(PLANTED_PERCENT))
    run.planted = name
    run.met = name in run.slower and run.seconds <= MOST_PLANTED_SECONDS
    return run


def large_files(bench: Bench, _number: int) -> Run:
    """A recorded case, with all its fields, stands for each of the many."""
    paths = [bench.scratch / f"large-{side}.json" for side in ("base", "new")]
    if not paths[-1].exists():
        recorded = json.loads(bench.record("one.json", "--filter", "conv/cpu/tiny/f32").read_text())
        noise = random.Random(1)
        for path in paths:
            entries: list[dict[str, Any]] = []
            for launch in range(LARGE_FILE_LAUNCHES):
                entry = recorded["benchmarks"][0] | {"launch": launch}
                for case in range(LARGE_FILE_CASES):
                    name = f"{entry['name']}/copy:{case}"
                    time_ns = 1e4 * noise.lognormvariate(0, 0.02)
                    entries.append(entry | {"name": name, "run_name": name, "real_time": time_ns})
            path.write_text(json.dumps(recorded | {"benchmarks": entries}, indent=1))
    run = bench.compare("large", *paths)
    run.met = run.seconds < MOST_LARGE_FILE_SECONDS and sum(run.verdicts.values()) == LARGE_FILE_CASES
    return run


@dataclass
class Part:
    measure: Callable[[Bench, int], Run]
    runs: int
    least_share: float
    success: str
    needs_bursts: bool = False


CAUGHT = f"caught the slowdown within {MOST_SINGLE_CASE_SECONDS} s"
PARTS = {
    "one-thread": Part(one_thread, 10, 0.9, CAUGHT, needs_bursts=True),
    "all-threads": Part(all_threads, 10, 0.9, CAUGHT, needs_bursts=True),
    "equal": Part(equal_builds, 40, 39 / 40, "raised no false alarm", needs_bursts=True),
    "below": Part(
        below_threshold, 20, 0.95, "did not call 3% slower at a threshold of 5%", needs_bursts=True
    ),
    "power": Part(power_curve, 10 * len(POWER_PERCENTS) * len(POWER_CURVES), 0, CAUGHT, needs_bursts=True),
    "same": Part(same_build, 20, 0.95, "raised no false alarm"),
    "files": Part(separate_files, 20, 0.95, "raised no false alarm"),
    "planted": Part(planted_slowdown, 10, 0.9, f"named the slowed case within {MOST_PLANTED_SECONDS} s"),
    "large": Part(
        large_files, 3, 1, f"compared {LARGE_FILE_CASES} cases in under {MOST_LARGE_FILE_SECONDS} s"
    ),
}
