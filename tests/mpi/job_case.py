"""What the tests of the commands under MPI share."""

import os
import shlex
import subprocess
import tempfile
import unittest
from pathlib import Path

from written_json import parse_written

WAVEBENCH = os.environ["WAVEBENCH"]
BENCH_MPI = os.environ["BENCH_MPI"]
# Ends with the flag that takes the number of ranks.
LAUNCHER = shlex.split(os.environ["LAUNCHER"])
# The settings that make two nodes of one machine, if the launcher can.
TWO_NODES = os.environ["TWO_NODES"].split()
IS_HYDRA = bool(TWO_NODES)


def planted(*faults):
    return ["env", f"LD_PRELOAD={os.environ['PLANTED_LIBRARY']}", f"PLANTED=,{','.join(faults)},"]


def faulty(fault):
    """Words that go before a program, to give it that fault of faulty_mpi.cpp."""
    return ["env", f"LD_PRELOAD={os.environ['FAULTY_MPI_LIBRARY']}", f"FAULTY_MPI={fault}"]


def watched(setting):
    """Words that go before a program, to load start_watch.cpp into it with that NAME=value."""
    return ["env", f"LD_PRELOAD={os.environ['START_WATCH_LIBRARY']}", setting]


def launcher_flags(*words):
    """The flags for the test's launcher, followed by those words."""
    return [
        "--launcher",
        LAUNCHER[0],
        *(f"--launcher-arg={word}" for word in [*LAUNCHER[1:], "{ranks}", *words]),
    ]


def by_name(items):
    return {item["name"]: item for item in items}


class JobCase(unittest.TestCase):
    def setUp(self):
        folder = tempfile.TemporaryDirectory()
        self.addCleanup(folder.cleanup)
        self.folder = Path(folder.name)

    def call(self, *command, status=0, **options):
        """A status of None stands for any failure. A job that hangs fails the test."""
        done = subprocess.run(
            list(map(str, command)), capture_output=True, text=True, timeout=200, check=False, **options
        )
        if status is None:
            self.assertNotEqual(done.returncode, 0, done.stdout + done.stderr)
        else:
            self.assertEqual(done.returncode, status, done.stdout + done.stderr)
        return done

    def assert_refused(self, command, cause):
        done = self.call(*command, status=2)
        lines = done.stderr.splitlines()
        if not IS_HYDRA:  # Other launchers add their own.
            lines = [line for line in lines if line.startswith(("wavebench: ", "bench_mpi: "))]
        self.assertEqual(len(lines), 1, done.stderr)
        self.assertIn(cause, lines[0])

    def read(self, path, schema):
        return parse_written(path.read_text(), schema)
