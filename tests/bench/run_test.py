"""wavebench run."""

import csv
import signal
import subprocess
import sys
import time
import unittest
from pathlib import Path

from program_case import BENCH_FAULTY, WAVEBENCH, ProgramCase, names

COMPARE_PY = Path("/usr/share/benchmark/compare.py")


class RunTest(ProgramCase):
    def command(self, *flags):
        return [WAVEBENCH, "run", "--out", str(self.out), "--min-time", "0", *flags]

    def run_cases(self, pattern, *flags, status=0):
        self.done = self.call(*self.command("--filter", pattern, *flags), status=status)
        return self.results()

    def test_launches_are_interleaved_and_shown_against_the_floor(self):
        results = self.run_cases("(write|conv/fftw)/tiny/f64")
        pair = ["limit/write/tiny/f64", "conv/fftw/tiny/f64"]
        self.assertEqual(
            [(entry["launch"], entry["name"]) for entry in results["benchmarks"]],
            [(launch, name) for launch in range(3) for name in pair],
        )
        self.assertRegex(self.done.stdout, r"conv/fftw/tiny/f64 +[\d.]+ .s +\d+% +[\d.]+ +[\d.]+ .?coef/s")
        self.assertEqual(list(self.folder.iterdir()), [self.out])

    def test_a_csv_file_gets_the_result_file_beside_it(self):
        self.out, other = self.folder / "run.csv", self.folder / "run.json"
        other.write_text("kept")
        done = self.call(*self.command("--filter", "conv/direct/tiny/f32"))
        self.assertIn("run.csv.json", done.stderr)
        result_file = self.folder / "run.csv.json"
        times = sorted(entry["real_time"] for entry in self.results(result_file.read_text())["benchmarks"])
        (row,) = csv.DictReader(self.out.read_text().splitlines())
        self.assertEqual((row["name"], row["sample_count"]), ("conv/direct/tiny/f32", "3"))
        self.assertAlmostEqual(float(row["time_seconds"]) * 1e9, times[1], places=3)
        self.assertEqual(other.read_text(), "kept")
        again = self.call(WAVEBENCH, "report", result_file, "--out", "-", "--format", "csv").stdout
        self.assertEqual([*next(csv.DictReader(again.splitlines()))], [*row])

    @unittest.skipUnless(COMPARE_PY.exists(), "Google Benchmark's compare.py is not installed")
    def test_compare_py_reads_the_file(self):
        self.run_cases("conv/direct/(tiny|long)/f32")
        done = self.call(sys.executable, "-B", COMPARE_PY, "--no-color", "benchmarks", self.out, self.out)
        self.assertRegex(done.stdout, r"conv/direct/tiny/f32 +\+0\.0000")

    def test_a_wrong_or_crashing_case_loses_only_itself(self):
        pattern = "conv/(direct|wrong|crash|quit|absent|sound)/tiny/f32"
        results = self.run_cases(pattern, "--binary", BENCH_FAULTY, "--launches", "2", status=1)
        self.assertEqual(names(results["benchmarks"]), 2 * ["conv/direct/tiny/f32", "conv/sound/tiny/f32"])
        self.assertEqual(names(results["failed"]), [f"conv/{e}/tiny/f32" for e in ("wrong", "crash", "quit")])
        self.assertEqual(names(results["skipped"]), ["conv/absent/tiny/f32"])
        self.assertIn("conv/crash/tiny/f32: crashed with signal 9", self.done.stdout)

    def test_a_hanging_case_loses_only_itself(self):
        flags = ["--binary", BENCH_FAULTY, "--timeout", "4", "--samples", "64"]
        results = self.run_cases("conv/(hang|sound)/tiny/f32", *flags, status=1)
        self.assertEqual(len(results["benchmarks"]), 3)
        (failure,) = results["failed"]
        self.assertIn("hung", failure["reason"])

    def test_a_binary_that_cannot_start_loses_only_itself(self):
        broken = self.folder / "broken"
        broken.write_text("#!/bin/sh\necho missing library >&2\nexit 127\n")
        broken.chmod(0o755)
        flags = [
            "--binary",
            str(broken),
            "--binary",
            "bench_conv",
            "--binary",
            BENCH_FAULTY,
            "--launches",
            "1",
        ]
        results = self.run_cases("conv/direct/tiny/f32", *flags, status=1)
        self.assertEqual(names(results["benchmarks"]), ["conv/direct/tiny/f32"])
        self.assertIn("missing library", results["failed"][0]["reason"])

    def test_skips_alone_do_not_fail_a_run(self):
        self.assertEqual(
            names(self.run_cases("conv/direct/(tiny|long)/f32")["skipped"]), ["conv/direct/long/f32"]
        )

    def test_shapes_are_passed_on_and_results_can_be_piped(self):
        flags = ["--filter", "conv/fftw/.*f32", "--scales", "2,3", "--samples", "500", "--launches", "1"]
        done = self.call(*self.command(*flags, "--suite", "quick", "--out", "-"))
        (entry,) = self.results(done.stdout)["benchmarks"]
        self.assertEqual((entry["samples"], entry["masks"]), (500, 2))

    def test_the_users_binding_does_not_confine_the_benchmark_to_one_core(self):
        free = self.run_cases("conv/direct/tiny/f32", "--launches", "1")["context"]
        self.env["OMP_PROC_BIND"] = "close"
        bound = self.run_cases("conv/direct/tiny/f32", "--launches", "1")["context"]
        self.assertEqual((bound["thread_binding"], bound["threads"]), ("close", free["threads"]))

    def test_an_interrupted_run_leaves_the_old_file_and_nothing_else(self):
        self.out.write_text("old")
        command = self.command("--binary", BENCH_FAULTY, "--filter", "conv/hang/tiny/f32")
        with subprocess.Popen(command, env=self.env) as process:
            while process.poll() is None and not list(self.folder.glob(".wavebench-*[0-9]")):
                time.sleep(0.02)
            process.terminate()
        self.assertEqual(process.returncode, -signal.SIGTERM)
        self.assertEqual(self.out.read_text(), "old")
        self.assertEqual(list(self.folder.iterdir()), [self.out])

    def test_bad_input(self):
        for flags, cause in (
            (["--filter", "nothing"], "matches the filter 'nothing'"),
            (["--filter", "["], "not a regular expression"),
            (["--filter", "conv/direct/long"], "nothing could be run"),
            (["--out", "no/such/folder.json"], "cannot write"),
            (["--out", str(self.folder)], "cannot write"),
            (["--suite", "slow"], "unknown suite"),
            (["--launches", "0"], "--launches"),
            (["--timeout", "-1"], "--timeout"),
            (["--samples", "0"], "--samples"),
            (["--threads", "1e9"], "--threads"),
            (["--scales", "0"], "scale"),
            (["--scales", "1e12"], "scale"),
            (["--wavelet", "haar"], "wavelet"),
            (["--binary", "bench_none"], "no benchmark binary"),
            (["--binary", "bench_none"], "no such file"),
            (["--binary", str(self.folder)], "is a folder"),
            (["--binary", str(self.out)], "not executable"),
            (["--binary", WAVEBENCH], "not the wavebench command"),
            (["--binary", "/bin/true"], "no binary listed a case"),
        ):
            self.assert_refused(self.command(*flags), cause)
        self.assert_refused([WAVEBENCH, "run"], "--out is required")


if __name__ == "__main__":
    unittest.main()
