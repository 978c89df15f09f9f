"""Runs the peers benchmark on small shapes, with honest peers and with planted faults. Asserts no speed."""

import contextlib
import dataclasses
import importlib.util
import io
import os
import re
import subprocess
import sys
import unittest
from unittest import mock

import numpy as np
import pywt

from peers import bridge, command, convolvers, pywavelets, rounds, spectral, table
from peers.contest import Contender, Contest
from peers.errors import Failed, Refused

SMALL = "--engine fftw --samples 300 --rounds 2 --threads 2"
MORLET = "--masks exact --wavelet cmor2.0-1.0 --scales log:2:32:65"


def setUpModule():
    rounds.SECONDS_A_ROUND = 1e-9


def run(arguments):
    out, err = io.StringIO(), io.StringIO()
    with contextlib.redirect_stdout(out), contextlib.redirect_stderr(err):
        return command.main(arguments.split()), out.getvalue(), err.getvalue()


def contest_of(recipe, wavelet, scales, samples, precision="f64"):
    shape = bridge.custom_shape(recipe, wavelet, scales)
    return Contest(dataclasses.replace(shape, samples=samples), precision, "fftw", 2, planning=False)


def rows_of(output, name):
    return [re.split(r"  +", line) for line in output.splitlines() if line.startswith(name)]


class HonestPeers(unittest.TestCase):
    def test_each_peer_gets_a_time_and_a_ratio_in_both_precisions_and_thread_counts(self):
        status, out, _ = run(f"{SMALL} --workload short")
        self.assertEqual(status, 0, out)
        self.assertIn("short, f32: 300 samples, 16 masks of 17 to 257 taps", out)
        for name in ["NumPy", "SciPy", "PyWavelets"]:
            self.assertEqual([row[1] for row in rows_of(out, name)], ["1", "2", "1", "2"])
            for row in rows_of(out, name):
                self.assertRegex(" ".join(row[2:4]), r"^([\d.]+ \([\d.]+ to [\d.]+\) ?){2}$")
        self.assertEqual({row[1] for row in rows_of(out, "fftw")}, {"1"})

    def test_every_form_agrees_on_even_complex_and_overlong_masks(self):
        for recipe, wavelet, precision in [("pywt", "cgau2", "f32"), ("exact", "gaus3", "f64")]:
            contest = contest_of(recipe, wavelet, "40,1:9,1.1,0.25,12.5", 100, precision)
            for make in [convolvers.numpy_convolve, convolvers.scipy_oaconvolve, pywavelets.pywt_cwt]:
                for peer in make(contest, [1, 3]):
                    for form, call in peer.forms.items():
                        with self.subTest(wavelet=wavelet, peer=peer.name, form=form):
                            contest.output.fill(np.nan)
                            self.assertRegex(peer.check(call()), "error ratio|differs by")

    def test_a_peer_that_does_not_apply_is_skipped_with_a_reason(self):
        status, out, _ = run(f"{SMALL} --workload random --precision f32 --peers numpy,pywt,fcwt")
        self.assertEqual(status, 0, out)
        self.assertIn("pywt is skipped: it takes a wavelet", out)
        self.assertIn("fcwt is skipped: it matches only exact cmor masks", out)

    def test_tiny_is_planned_in_every_call(self):
        tiny = "--engine direct --workload tiny --samples 64 --precision f32 --peers numpy --rounds 1"
        self.assertIn("planned every time", run(tiny)[1])
        self.assertIn("planned once", run(f"{tiny} --no-planning")[1])

    def test_the_module_runs_and_leaves_other_threads_every_core(self):
        script = (
            "import atexit, os, runpy; atexit.register(lambda: print(sorted(os.sched_getaffinity(0))));"
            "runpy.run_module('peers', run_name='__main__')"
        )
        arguments = f"{SMALL} --scales 2 --precision f32 --peers numpy --peer-threads 1".split()
        out = subprocess.check_output(
            [sys.executable, "-B", "-c", script, *arguments], text=True, stderr=subprocess.STDOUT
        )
        self.assertRegex(out, "NumPy .* error ratio")
        self.assertEqual(out.splitlines()[-1], str(sorted(os.sched_getaffinity(0))))

    def test_optional_peers_agree(self):
        for name in ["fcwt", "ssqueezepy"]:
            with self.subTest(name):
                if not importlib.util.find_spec(name):
                    self.skipTest(f"{name} is not installed")
                status, out, _ = run(f"{SMALL} {MORLET} --samples 4096 --precision f32 --peers {name}")
                self.assertEqual(status, 0, out)
                self.assertIn("wrap the signal round", out)


class PlantedFaults(unittest.TestCase):
    def assert_only_failure(self, name, other):
        status, out, _ = run(f"{SMALL} --scales 2,5 --masks exact --wavelet gaus1 --precision f64")
        self.assertEqual(status, 1, out)
        self.assertEqual([row[2] for row in rows_of(out, name)], ["FAILED"] * 2)
        self.assertNotIn("FAILED", [row[2] for row in rows_of(out, other)])
        return out

    def test_a_wrong_or_broken_convolution_gets_no_time(self):
        same, first = convolvers._numpy_same, {}
        faults = {
            "unflipped": lambda x, h: same(x, h[::-1]),
            "f32": lambda x, h: same(x.astype(np.float32), h.astype(np.float32)),
            "remembered": lambda x, h: first.setdefault(len(h), same(x, h)),
            "raises": lambda x, h: 1 / 0,
        }
        for name, fault in faults.items():
            with self.subTest(name), mock.patch.object(convolvers, "_numpy_same", fault):
                self.assert_only_failure("NumPy", "SciPy")

    def test_a_wrong_cwt_gets_no_time(self):
        cwt = pywt.cwt

        def last_sample_lost(*arguments, **options):
            rows, frequencies = cwt(*arguments, **options)
            rows[-1, -1] = 0
            return rows, frequencies

        with mock.patch.object(pywt, "cwt", last_sample_lost):
            self.assertIn("differs from the engine's", self.assert_only_failure("PyWavelets", "NumPy"))

    def test_an_engine_that_writes_nothing_cannot_pass_on_a_peers_output(self):
        with mock.patch.object(bridge.Engine, "call_for", lambda self, output, *_: lambda: output):
            status, out, _ = run(f"{SMALL} --scales 2 --precision f32 --peers numpy --peer-threads 1")
        self.assertEqual(status, 1)
        self.assertEqual(rows_of(out, "fftw")[0][2], "FAILED")
        self.assertEqual(rows_of(out, "NumPy")[0][3], "a mask a call")  # A time, and then no ratio.


class SpectralCheck(unittest.TestCase):
    """Uses the optional peers' definition, written out in NumPy, in their place."""

    def setUp(self):
        contest = contest_of("exact", "cmor1.5-1.25", "log:2.5:32:9", 2048)
        self.morlet = spectral.Morlet(contest)
        frequencies = np.fft.fftfreq(2048)
        offsets = 2 * np.pi * self.morlet.width * (np.outer(self.morlet.periods, frequencies) - 1)
        self.rows = np.fft.ifft(np.fft.fft(contest.signal) * np.exp(-(offsets**2) / 2) * (frequencies > 0))

    def test_the_definitions_agree_inside(self):
        self.assertIn("2 rows by power only", self.morlet.check(self.rows, 1, spectral.AGREEMENT))

    def test_faults_are_found_in_any_row(self):
        faults = [(8, np.conj), (4, lambda y: np.roll(y, 1)), (4, lambda y: y * 1.001), (0, np.zeros_like)]
        for row, fault in [*faults, (0, lambda y: y * np.nan)]:
            rows = self.rows.copy()
            rows[row] = fault(rows[row])
            with self.subTest(row), self.assertRaisesRegex(Failed, f"row {row} "):
                self.morlet.check(rows, 1, spectral.AGREEMENT)

    def test_banks_that_cannot_be_compared_are_refused(self):
        for wavelet, scales in [("cmor0.5-1.0", "16"), ("cmor2.0-1.0", "2,3"), ("cmor2.0-1.0", "100")]:
            with self.subTest(scales), self.assertRaises(Refused):
                spectral.Morlet(contest_of("exact", wavelet, scales, 2048))


class Method(unittest.TestCase):
    def test_rounds_interleave_the_fastest_forms(self):
        calls, clock = [], [0]

        def form(name, seconds):
            def call():
                calls.append(name)
                clock[0] += seconds

            return call

        ours = Contender("ours", 1, {"only": form("a", 2)}, lambda _: "right")
        theirs = Contender("theirs", 1, {"slow": form("x", 9), "fast": form("b", 5)}, lambda _: "right", ours)
        with mock.patch.object(rounds.time, "perf_counter", lambda: clock[0]):
            rounds.run_rounds(contest_of("table", "morl", "1", 8), [ours, theirs], 3, lambda _: None)
        self.assertEqual("".join(calls), "axb" + "ab" + "ba" + "ab")
        self.assertEqual((ours.seconds, theirs.seconds, theirs.form), ([2] * 3, [5] * 3, "fast"))

    def test_ratios_are_taken_within_each_round(self):
        ours = Contender("ours", 2, {}, str, seconds=[1, 2, 4])
        theirs = Contender("theirs", 1, {}, str, ours, seconds=[30, 20, 100])
        self.assertEqual(rows_of(table.format_table([ours, theirs]), "theirs")[0][3], "25.0 (10.0 to 30.0)")


class BadUsage(unittest.TestCase):
    def test_each_gives_one_line_and_status_2(self):
        for arguments, words in {
            "--workload huge": "unknown workload 'huge'",
            "--workload tiny --scales 1": "has its own bank",
            "--engine quantum": "unknown engine 'quantum'",
            "--wavelet haar": "unknown wavelet 'haar'",
            "--scales 0": "above zero",
            "--scales 1e12": "too large",
            "--samples 0": "not a whole number from 1",
            "--samples 1000000000000": "memory",
            "--threads -1": "not a whole number from 1",
            "--precision f16": "none of f32, f64",
            "--peers matlab": "none of numpy",
            "--workload random --peers pywt": "nothing was compared",
        }.items():
            with self.subTest(arguments):
                status, _, err = run(f"{SMALL} {arguments}")
                self.assertEqual((status, len(err.splitlines())), (2, 1), err)
                self.assertIn(words, err)


if __name__ == "__main__":
    unittest.main()
