"""Runs the peers benchmark on small shapes, with honest peers and with planted faults. Asserts no speed."""

import contextlib
import importlib.util
import io
import re
import subprocess
import sys
import tempfile
import unittest
from pathlib import Path
from unittest import mock

import numpy as np
import pywt
from written_json import parse_written

import wavebench
from peers import command, convolvers, lineup, pywavelets, spectral, table
from peers.contest import Contender, Contest

SMALL = "--engine fftw --samples 300 --rounds 2 --threads 2"
MORLET = "--masks exact --wavelet cmor2.0-1.0 --scales log:2:32:65"


def setUpModule():
    lineup.SECONDS_A_ROUND = 1e-9


def run(arguments):
    out, err = io.StringIO(), io.StringIO()
    with contextlib.redirect_stdout(out), contextlib.redirect_stderr(err):
        return command.main(arguments.split()), out.getvalue(), err.getvalue()


def contest_of(recipe, wavelet, scales, samples, precision="f64"):
    return Contest(
        wavebench.Workload(wavebench.masks(scales, wavelet, recipe=recipe), samples), precision, "fftw", 2
    )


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
                    for form, kernel in peer.forms.items():
                        with self.subTest(wavelet=wavelet, peer=peer.name, form=form):
                            options = {
                                "precisions": precision,
                                "engines": [],
                                "launches": 1,
                                "min_time": 1e-9,
                            }
                            results = wavebench.benchmark({"peer": kernel}, contest.workload, **options)
                            self.assertEqual((results.failed, len(results.seconds)), ({}, 2))

    def test_a_peer_that_does_not_apply_is_skipped_with_a_reason(self):
        status, out, _ = run(f"{SMALL} --workload random --precision f32 --peers numpy,pywt,fcwt")
        self.assertEqual(status, 0, out)
        self.assertIn("pywt is skipped: it takes a wavelet", out)
        self.assertIn("fcwt is skipped: it matches only exact cmor masks", out)

    def test_tiny_is_planned_in_every_call(self):
        tiny = "--engine direct --workload tiny --samples 64 --precision f32 --peers numpy --rounds 1"
        self.assertIn("planned every time", run(tiny)[1])
        self.assertIn("planned once", run(f"{tiny} --no-planning")[1])

    def test_the_module_writes_one_result_file_with_every_contest(self):
        with tempfile.TemporaryDirectory() as folder:
            path = Path(folder, "peers.json")
            arguments = f"{SMALL} --workload short,tiny --peers numpy --peer-threads 1 --out {path}".split()
            subprocess.run([sys.executable, "-B", "-m", "peers", *arguments], cwd="bench", check=True)
            entries = parse_written(path.read_text())["benchmarks"]
        self.assertEqual(
            {entry["run_name"] for entry in entries if "peer" in entry["labels"]},
            {
                f"conv/numpy-1-thread/{shape}/{p}/samples:300"
                for shape in ("short", "tiny")
                for p in ("f32", "f64")
            },
        )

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
        self.assertEqual([row[1] for row in rows_of(out, name)], ["FAILED"] * 2)
        self.assertNotIn("FAILED", [row[1] for row in rows_of(out, other)])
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

    def test_a_wrong_engine_gives_no_ratios(self):
        with mock.patch.object(wavebench.FilterBank, "__call__", lambda self, signal, out: out * 0):
            status, out, _ = run(
                f"{SMALL} --scales 2 --precision f32 --peers numpy --peer-threads 1 --planning"
            )
        self.assertEqual(status, 1)
        self.assertEqual(rows_of(out, "fftw")[0][1], "FAILED")
        self.assertEqual(rows_of(out, "NumPy")[0][3], "a mask a call")  # A time, and then no ratio.


class SpectralCheck(unittest.TestCase):
    """Uses the optional peers' definition, written out in NumPy, in their place."""

    def setUp(self):
        contest = contest_of("exact", "cmor1.5-1.25", "log:2.5:32:9", 2048)
        self.morlet = spectral.Morlet(contest)
        self.signal = np.random.default_rng(0).standard_normal(2048)
        frequencies = np.fft.fftfreq(2048)
        offsets = 2 * np.pi * self.morlet.width * (np.outer(self.morlet.periods, frequencies) - 1)
        self.rows = np.fft.ifft(np.fft.fft(self.signal) * np.exp(-(offsets**2) / 2) * (frequencies > 0))

    def test_the_definitions_agree_inside(self):
        self.assertIn(
            "2 rows by power only", self.morlet.check(self.signal, self.rows, 1, spectral.AGREEMENT)
        )

    def test_faults_are_found_in_any_row(self):
        faults = [(8, np.conj), (4, lambda y: np.roll(y, 1)), (4, lambda y: y * 1.001), (0, np.zeros_like)]
        for row, fault in [*faults, (0, lambda y: y * np.nan)]:
            rows = self.rows.copy()
            rows[row] = fault(rows[row])
            with self.subTest(row), self.assertRaisesRegex(AssertionError, f"row {row} "):
                self.morlet.check(self.signal, rows, 1, spectral.AGREEMENT)

    def test_banks_that_cannot_be_compared_are_refused(self):
        for wavelet, scales in [("cmor0.5-1.0", "16"), ("cmor2.0-1.0", "2,3"), ("cmor2.0-1.0", "100")]:
            with self.subTest(scales), self.assertRaises(wavebench.Unavailable):
                spectral.Morlet(contest_of("exact", wavelet, scales, 2048))


class Method(unittest.TestCase):
    def test_the_fastest_form_is_chosen_unless_one_fails(self):
        def benchmark(kernels, **_):
            seconds = {"conv/peer/tiny/f32": kernels["peer"]} if kernels["peer"] else {}
            return mock.Mock(
                seconds=seconds,
                launches=seconds,
                failed={} if seconds else {"conv/peer/tiny/f32": ""},
                skipped={},
            )

        forms = {"slow": 9, "fast": 5, "middling": 7}
        self.assertEqual(lineup._fastest_form(Contender("peer", "", 1, forms), benchmark), "fast")
        self.assertEqual(
            lineup._fastest_form(Contender("peer", "", 1, forms | {"wrong": None}), benchmark), "wrong"
        )

    def test_ratios_are_taken_within_each_round(self):
        self.assertEqual(table.ratio([30, 20, 100], [1, 2, 4]), "25.0 (10.0 to 30.0)")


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
            "--samples 60000000000": "memory",
            "--out /no/such/folder/peers.json": "cannot write",
            "--threads -1": "not a whole number from 1",
            "--precision f16": "none of f32, f64",
            "--peers matlab": "none of numpy",
            "--workload random --peers pywt": "nothing was compared",
        }.items():
            with self.subTest(arguments):
                status, _, err = run(f"{SMALL} {arguments}")
                (message,) = [line for line in err.splitlines() if line.startswith("peers: ")]
                self.assertEqual(status, 2)
                self.assertIn(words, message)
