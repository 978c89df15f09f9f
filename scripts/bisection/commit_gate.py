"""Builds commits, keeps their programs, and runs `wavebench compare --ab` on two of them."""

import argparse
import contextlib
import hashlib
import json
import os
import re
import shutil
import subprocess
import sys
from collections.abc import Collection, Sequence
from pathlib import Path
from typing import Any

from commit_graph import ROOT, titled

# As results/comparison.schema.json describes it.
Comparison = dict[str, Any]


class Interrupted(BaseException):
    def __init__(self, number: int) -> None:
        self.number = number


class NotComparedError(Exception):
    """A commit does not build, or the gate ended with an error."""


def say(text: str) -> None:
    print("==>", text, file=sys.stderr, flush=True)


def run(*command: str | Path) -> int:
    """Runs a command with its output on standard error. An interruption ends all that it started."""
    with subprocess.Popen(
        command, stdin=subprocess.DEVNULL, stdout=sys.stderr, start_new_session=True
    ) as child:
        try:
            return child.wait()
        except Interrupted as interruption:
            with contextlib.suppress(ProcessLookupError):
                os.killpg(child.pid, interruption.number)
            raise


class CommitGate:
    def __init__(self, options: Sequence[str]) -> None:
        parser = argparse.ArgumentParser(
            "regress", usage=argparse.SUPPRESS, add_help=False, allow_abbrev=False
        )
        parser.add_argument("--filter")
        parser.add_argument("--suite")
        parser.add_argument("--threshold", action="append", default=[])
        parser.add_argument("--counter", action="append", default=[])
        self.chosen, self.options = parser.parse_known_args(options)
        self.unbuildable: set[str] = set()

        # Another compiler, flag or library changes these two files, and the kept programs are then stale.
        build = ROOT / "build/release"
        settings = (build / "CMakeCache.txt").read_bytes() + (build / "bin/wavebench").read_bytes()
        self.folder = ROOT / "build/bisect" / hashlib.sha256(settings).hexdigest()[:16]
        if not self.folder.exists():
            shutil.rmtree(self.folder.parent, ignore_errors=True)
            self.folder.mkdir(parents=True)
        # A copy, so that the user can go on building.
        shutil.copy(build / "bin/wavebench", self.folder)

    def programs(self, commit: str) -> Path:
        kept = self.folder / commit
        if not kept.exists():
            if commit in self.unbuildable or run(ROOT / "scripts/build-revision", commit) != 0:
                self.unbuildable.add(commit)
                raise NotComparedError(f"{titled(commit)} does not build")
            (ROOT / "build/regress/build/release/bin").rename(kept)
        return kept

    def compare(
        self,
        base: str,
        new: str,
        cases: Collection[str] = (),
        threshold: float | None = None,
        counters: bool = False,
    ) -> Comparison:
        """With the user's options, except for `cases` and `threshold`, a fraction, if they are given."""
        folders = [self.programs(base), self.programs(new)]
        options = list(self.options)
        if cases:
            # A filter sees the cases of a plain Google Benchmark program without the program's name.
            programs = {path.name for folder in folders for path in folder.iterdir()}
            names = {*cases, *(name.partition("/")[2] for name in cases if name.split("/")[0] in programs)}
            escaped = (re.sub(r"[][\\^$.|?*+(){}]", r"\\\g<0>", name) for name in sorted(names))
            options += ["--filter", f"^({'|'.join(escaped)})$"]
        elif self.chosen.filter is not None:
            options.append(f"--filter={self.chosen.filter}")
        # A filter alone would change the suite to the full one.
        if self.chosen.suite or (cases and not self.chosen.filter):
            options += ["--suite", self.chosen.suite or "quick"]
        for percent in self.chosen.threshold if threshold is None else [f"{100 * threshold:.4f}"]:
            options += ["--threshold", percent]

        # The gate refuses a counter that none of the cases has.
        if counters or not cases:
            options += [f"--counter={counter}" for counter in self.chosen.counter]

        say(f"Comparing {titled(new)} with {base[:12]}")
        out = self.folder / "comparison.json"
        out.unlink(missing_ok=True)
        status = run(self.folder / "wavebench", "compare", "--ab", *folders, *options, "--out", out)
        if not out.exists():
            raise NotComparedError(f"wavebench compare ended with status {status} and no verdict")
        comparison: Comparison = json.loads(out.read_bytes())
        return comparison
