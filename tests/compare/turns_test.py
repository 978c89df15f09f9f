"""`wavebench compare --ab` with two live programs that take turns."""

import itertools
import json
import os
import signal
import subprocess
import sys
import time
import unittest
from pathlib import Path

from compare_case import WAVEBENCH, CompareCase

CASE = "conv/restless/tiny/f32/samples:16"
# A budget so small gives one pair.
ONE_PAIR = ("--filter", CASE, "--samples", "16", "--budget", "0.001")
RESTLESS = os.environ["BENCH_RESTLESS"]


def state_of(process):
    """Linux's letter, such as T for paused. A process that has gone counts as a zombie."""
    try:
        return Path(f"/proc/{process}/stat").read_text().rpartition(") ")[2][0]
    except OSError:
        return "Z"


class Turns(CompareCase):
    def setUp(self):
        super().setUp()
        self.log = self.folder / "log"
        (self.folder / "beats").write_bytes(bytes(16))
        # Unpinned, the restless thread has a core to itself.
        self.env.update(
            RESTLESS_FILE=str(self.folder / "beats"), RESTLESS_LOG=str(self.log), OMP_PROC_BIND="false"
        )

    def side(self, letter, fault="", start="exec"):
        settings = f'export RESTLESS_SIDE={letter} RESTLESS_FAULT={fault}; echo $$ >"$0.pid"'
        return self.script(letter, f'{settings}\n{start} "{RESTLESS}" "$@"\nexit $?')

    def turns(self):
        return [len(list(calls)) for _, calls in itertools.groupby(self.log.read_text().lower())]

    def one_pair(self, base, new, *flags, status=2):
        return self.compare("--ab", base, new, *ONE_PAIR, *flags, status=status)

    def wait_until(self, condition):
        deadline = time.monotonic() + 60
        while not condition():
            self.assertLess(time.monotonic(), deadline)
            time.sleep(0.005)

    def test_they_alternate_and_the_threads_of_the_waiting_side_are_paused(self):
        [case] = self.one_pair(self.side("a"), self.side("b"), "--min-time", "0.05")["cases"]
        self.assertEqual((case.get("took_turns"), case["new_samples"]), (True, 1))
        self.assertGreater(len(self.turns()), 6)
        calls = self.log.read_text()
        self.assertLess(sum(map(str.isupper, calls)), len(calls) / 10, calls)

    def test_a_wrapper_that_stays_alive(self):
        [case] = self.one_pair(self.side("a", start=""), self.side("b", start=""))["cases"]
        self.assertTrue(case.get("took_turns"))

    def test_a_turn_of_zero_is_a_whole_launch(self):
        [case] = self.one_pair(self.side("a"), self.side("b"), "--turn", "0")["cases"]
        self.assertFalse(case.get("took_turns"))
        self.assertEqual(len(self.turns()), 2)

    def test_a_program_that_cannot_hear_is_timed_alone(self):
        closing = (
            f'exec "{sys.executable}" -c "import subprocess, sys; sys.exit(subprocess.call(sys.argv[1:]))"'
        )
        for start in ("exec env -u WAVEBENCH_LINE", closing):
            with self.subTest(start):
                [case] = self.one_pair(self.side("a", start=start), self.side("b"))["cases"]
                self.assertFalse(case.get("took_turns"))
                self.assertGreater(min(case["base_seconds"], case["new_seconds"]), 1e-4)

    def test_a_fault_in_a_turn_fails_only_that_side(self):
        for fault, reason in (("wrong", "wrong output"), ("crash", "signal 9"), ("hang", "hung")):
            with self.subTest(fault):
                limit = ("--timeout", "4") if fault == "hang" else ()
                flags = ("--min-time", "0.2", *limit)
                comparison = self.one_pair(self.side("a"), self.side("b", fault), *flags, status=1)
                self.assertEqual((comparison["cases"], comparison["still_failed"]), ([], []))
                self.assertIn(reason, comparison["newly_failed"][0]["reason"])

    def test_no_paused_program_outlives_the_command(self):
        for ending in (signal.SIGINT, signal.SIGKILL):
            with self.subTest(ending):
                self.log.write_text("")
                sides = self.side("a"), self.side("b", "hang")
                command = [WAVEBENCH, "compare", "--ab", *sides, *ONE_PAIR, "--min-time", "100"]
                env = self.env | {"TMPDIR": str(self.folder)}
                with subprocess.Popen(command, env=env, stderr=subprocess.DEVNULL) as gate:
                    self.wait_until(lambda: self.log.read_text().lower().count("b") == 6)
                    ids = [int(Path(f"{side}.pid").read_text()) for side in sides]
                    state = state_of(ids[0])
                    gate.send_signal(ending)
                self.assertEqual((state, gate.returncode), ("T", -ending))
                self.wait_until(lambda ids=ids: {state_of(process) for process in ids} <= {"Z", "X"})

    def test_suspending_the_command_is_no_hang(self):
        self.log.write_text("")
        flags = (*ONE_PAIR, "--min-time", "0.05", "--timeout", "4", "--format", "json")
        command = [WAVEBENCH, "compare", "--ab", self.side("a"), self.side("b"), *flags]
        with subprocess.Popen(
            command, env=self.env, stdout=subprocess.PIPE, stderr=subprocess.DEVNULL
        ) as gate:
            self.wait_until(lambda: self.log.read_text().lower().count("b") > 2)
            gate.send_signal(signal.SIGSTOP)
            time.sleep(4.1)
            gate.send_signal(signal.SIGCONT)
            comparison = json.load(gate.stdout)
        self.assertEqual(len(comparison["cases"]), 1, comparison)

    def test_bad_usage(self):
        self.assert_refused(["--ab", RESTLESS, RESTLESS, "--turn", "-1"], "--turn must be")
        self.assert_refused(["a.json", "b.json", "--turn", "0"], "--turn applies only with --ab")


if __name__ == "__main__":
    unittest.main()
