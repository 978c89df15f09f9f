"""Times the cases behind the speed targets of docs/performance.md in interleaved rounds.

Every time is of output that was checked: by the benchmark binary, or by `wavebench validate --against`.
"""

import argparse
import json
import statistics
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable
from dataclasses import dataclass
from functools import cache
from pathlib import Path

import numpy as np

SECONDS = {"ns": 1e-9, "us": 1e-6, "ms": 1e-3, "s": 1.0}
SMOOTH = ("--masks", "exact", "--wavelet", "cmor1.5-1.0", "--scales", "log:4:4096:64")
THREADS = ("--threads", "2")
# Does the work once, and gives its seconds.
Timer = Callable[[], float]


@dataclass(frozen=True)
class Target:
    label: str
    rival: str
    least: float | None
    ours: Timer
    theirs: Timer


def call(*command: str | Path) -> str:
    done = subprocess.run(command, capture_output=True, text=True, check=False)
    if done.returncode != 0:
        sys.exit(f"{' '.join(map(str, command))} failed:\n{done.stdout}{done.stderr}")
    return done.stdout


class Timers:
    """Equal arguments give the same timer, which then runs once in a round."""

    def __init__(self, new: Path, folder: Path) -> None:
        self.new, self.folder = new, folder
        self.case = cache(self._case)
        np.save(folder / "signal.npy", np.random.default_rng(0).standard_normal(2**20, np.float32))

    def _case(self, program: Path, name: str, *flags: str) -> Timer:
        out = self.folder / "case.json"
        chosen = f"--benchmark_filter=^conv/{name}/threads:2(/variant:avx2)?$"

        def seconds() -> float:
            call(program, *THREADS, *flags, chosen, "--benchmark_min_time=0.4", f"--benchmark_out={out}")
            (entry,) = json.loads(out.read_text())["benchmarks"]
            return float(entry["real_time"] * SECONDS[entry["time_unit"]])

        return seconds

    def transform(self, program: Path) -> Timer:
        signal, out = self.folder / "signal.npy", self.folder / "out.npy"

        def seconds() -> float:
            out.unlink(missing_ok=True)
            start = time.perf_counter()
            call(program, "transform", signal, *SMOOTH, *THREADS, "--hop=16", "--precision=f32", "--out", out)
            elapsed = time.perf_counter() - start
            call(self.new / "wavebench", "validate", "--against", out, signal, *SMOOTH, "--hop=16", "--noise")
            return elapsed

        return seconds

    def mne(self) -> float:
        return float(call(sys.executable, Path(__file__).with_name("mne_batch.py"), self.new / "wavebench"))


def list_targets(timers: Timers, new: Path, old: Path) -> list[Target]:
    def ours(shape: str) -> Timer:
        return timers.case(new / "bench_conv", f"cpu/{shape}")

    def over_release(shape: str, least: float, *flags: str) -> Target:
        both = (timers.case(folder / "bench_conv", f"cpu/{shape}", *flags) for folder in (new, old))
        return Target(f"`{' '.join((shape, *flags))}`", "0.1.0", least, next(both), next(both))

    def over_peer(engine: str, least: float | None) -> Target:
        peer = timers.case(new / "bench_intel", f"{engine}/morlet/f32")
        return Target("`morlet/f32`", f"`{engine}`", least, ours("morlet/f32"), peer)

    old_smooth = timers.case(old / "bench_conv", "cpu/custom-[0-9a-f]+/f32", *SMOOTH)
    commands = timers.transform(new / "wavebench"), timers.transform(old / "wavebench")
    batch = "batch/f64/hop:4/output:power"
    return [
        over_release("morlet/f32", 1.2),
        over_peer("ipp-fft", 2),
        over_peer("ipp-fir", 5),
        over_peer("mkl-conv", None),
        over_release("morlet/f64", 1.2),
        over_release("complex/f32", 1.3),
        Target("`smooth/f32`", "0.1.0", 1.7, ours("smooth/f32"), old_smooth),
        Target("`smooth/f32/hop:16`", "0.1.0 without a hop", 4, ours("smooth/f32/hop:16"), old_smooth),
        Target("the whole `transform` command for that", "0.1.0", 2.5, *commands),
        Target(f"`{batch}`", "MNE", 20, ours(batch), timers.mne),
        *(over_release(f"{name}/f32", 1) for name in ("short", "long", "random", "tiny")),
        *(
            over_release(f"{name}/f32", 1, "--variant=avx2")
            for name in ("morlet", "complex", "short", "long")
        ),
    ]


def table_row(target: Target, times: dict[Timer, list[float]]) -> str:
    """A ratio is taken within each round, where the two ran close together."""
    ratios = [theirs / ours for ours, theirs in zip(times[target.ours], times[target.theirs], strict=True)]
    median = statistics.median(ratios)
    verdict = (
        "| |" if target.least is None else f"| {target.least:g} | {'yes' if median >= target.least else 'no'}"
    )
    return (
        f"| {target.label} | {statistics.median(times[target.ours]) * 1e3:.3g} ms | {target.rival} "
        f"| {median:.2f} ({min(ratios):.2f} to {max(ratios):.2f}) {verdict} |"
    )


def main() -> None:
    parser = argparse.ArgumentParser(prog="scripts/speed-targets", description=__doc__)
    parser.add_argument("new", type=Path, help="the folder of this version's programs, with bench_intel")
    parser.add_argument("old", type=Path, help="that of version 0.1.0")
    parser.add_argument("--launches", type=int, default=7, help="the rounds (default: %(default)s)")
    parser.add_argument(
        "--only", default="", metavar="TEXT", help="the rows whose case or rival has this text"
    )
    options = parser.parse_args()
    with tempfile.TemporaryDirectory() as folder:
        targets = list_targets(Timers(options.new, Path(folder)), options.new, options.old)
        targets = [target for target in targets if options.only in f"{target.label} {target.rival}"]
        if not targets or options.launches < 1:
            parser.error("there is nothing to time: check --only and --launches")
        times: dict[Timer, list[float]] = {timer: [] for row in targets for timer in (row.theirs, row.ours)}
        for number in range(options.launches):
            print(f"round {number + 1} of {options.launches}", file=sys.stderr)
            # The order alternates, so that a drift in the machine's speed favours nobody.
            for timer in reversed(times) if number % 2 else times:
                times[timer].append(timer())
    print("| case | time | rival | speed over it: median (range) | target | met |\n|---|---|---|---|---|---|")
    for target in targets:
        print(table_row(target, times))


if __name__ == "__main__":
    main()
