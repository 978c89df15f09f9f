"""What the tests of how commands end share."""

import os
import signal
import subprocess
import tempfile
import unittest
from pathlib import Path

from written_json import parse_written

WAVEBENCH = os.environ["WAVEBENCH"]
BENCH_CONV = os.environ["BENCH_CONV"]
BENCH_FAULTY = os.environ["BENCH_FAULTY"]
SIGNAL = "examples/nino3.csv"
TINY = "conv/direct/tiny/f32"


def names(items):
    return [item["name"] for item in items]


def take_signals():
    """A test that runs in the background, or under nohup, inherits these as ignored."""
    for number in (signal.SIGINT, signal.SIGHUP):
        signal.signal(number, signal.SIG_DFL)


class CommandCase(unittest.TestCase):
    """Outputs and scratch files go to `folder`, which starts with an older `out`. Inputs go to `tools`."""

    def setUp(self):
        root = tempfile.TemporaryDirectory()
        self.addCleanup(root.cleanup)
        self.folder, self.tools = Path(root.name, "out"), Path(root.name, "tools")
        self.folder.mkdir()
        self.tools.mkdir()
        self.out, self.partial = self.folder / "r.json", self.folder / "r.partial.json"
        self.out.write_text("old")
        # Spinning threads would make these tests crawl on a loaded machine.
        self.env = os.environ | {"TMPDIR": str(self.folder), "OMP_WAIT_POLICY": "passive"}

    def call(self, *command, status=0, **options):
        options = {"stdout": subprocess.PIPE, "stderr": subprocess.PIPE, "preexec_fn": take_signals} | options
        done = subprocess.run(list(map(str, command)), text=True, env=self.env, check=False, **options)
        self.assertEqual(done.returncode, status, f"{done.stdout}\n{done.stderr}")
        return done

    def run_command(self, pattern, *flags):
        brief = ["--min-time=0", "--launches=1"]
        return [WAVEBENCH, "run", *brief, "--filter", pattern, "--out", self.out, *flags]

    def script(self, name, text):
        path = self.tools / name
        path.write_text(f"#!/bin/sh\n{text}\n")
        path.chmod(0o755)
        return path

    def plain_binary(self, name, *cases):
        """Another project's benchmark, whose cases each take a second by their own word."""
        path = self.tools / name
        path.symlink_to(os.environ["PLAIN_BENCHMARKS"])
        Path(f"{path}.txt").write_text("".join(f"1 {case}\n" for case in cases))
        return path

    def read(self, path, schema="schema.json"):
        return parse_written(path.read_text(), schema)

    def assert_only_the_older_file(self, *and_these):
        self.assertEqual(self.out.read_text(), "old")
        self.assertEqual(set(self.folder.iterdir()), {self.out, *and_these})
