"""`wavebench validate` as a user runs it, in a build that also has the engines of faulty_command.cpp."""

import json
import os
import subprocess
import tempfile
import unittest
from pathlib import Path

from written_json import parse_written

QUICK = ["--case", "samples:33/"]


def validate(*arguments):
    command = [os.environ["FAULTY_WAVEBENCH"], "validate", *map(str, arguments)]
    return subprocess.run(command, capture_output=True, text=True, check=False)


def repeat(text):
    return subprocess.run(["sh", "-c", text], capture_output=True, text=True, check=False)


def parse(text):
    return parse_written(text, "validation.schema.json")


class ValidateCommand(unittest.TestCase):
    def setUp(self):
        folder = tempfile.TemporaryDirectory()
        self.addCleanup(folder.cleanup)
        self.out = Path(folder.name) / "validation.json"

    def test_sound_engines_pass_and_a_skip_is_shown(self):
        engines = ["--engine", "direct", "--engine", "absent", "--engine", "direct"]
        done = validate(*engines, *QUICK, "--out", self.out)
        self.assertEqual(done.returncode, 0, done.stderr)
        self.assertIn("absent/f32 skipped: no such device", done.stdout)
        document = parse(self.out.read_text())
        self.assertEqual(document["verdict"], "passed")
        self.assertEqual(
            [(entry["name"], entry["verdict"], entry["passed"]) for entry in document["engines"]],
            [
                ("direct/f32", "passed", 2),
                ("direct/f64", "passed", 2),
                ("absent/f32", "skipped", 0),
                ("absent/f64", "skipped", 0),
            ],
        )

    def test_every_engine_is_checked_and_a_wrong_one_gives_status_1(self):
        done = validate(*QUICK, "--out", self.out)
        self.assertEqual(done.returncode, 1, done.stderr)
        document = parse(self.out.read_text())
        self.assertEqual(document["verdict"], "failed")
        entries = {entry["name"]: entry for entry in document["engines"]}
        self.assertEqual(entries["fftw/f64"]["verdict"], "passed")
        self.assertIsNone(entries["faulty/f64"]["error_ratio"])
        self.assertIn("got nan", entries["faulty/f64"]["failed"][0]["reason"])

    def test_the_printed_command_repeats_the_failure(self):
        lines = validate("--engine", "faulty", "--seed", 7, *QUICK).stdout.splitlines()
        failure = next(line for line in lines if "expected" in line)
        command = next(line for line in lines if "To repeat" in line).split(": ", 1)[1]
        again = repeat(command)
        self.assertEqual(again.returncode, 1)
        self.assertIn(failure, again.stdout.splitlines())

    def test_failures_that_show_a_period_are_printed_before_those_of_a_single_tile(self):
        done = validate("--engine", "tiled", "--case", "samples:")
        failures = [line for line in done.stdout.splitlines() if "expected" in line]
        self.assertEqual(len(failures), 6, done.stdout)
        for failure in failures:
            self.assertIn("wrong with a period of 32 samples, only in the last 1 of each tile", failure)

    def test_a_crash_is_a_failure_and_the_other_results_are_kept(self):
        engines = ["--engine", "crash", "--engine", "fftw", "--engine", "quit"]
        done = validate(*engines, "--case", "samples:3", "--out", self.out)
        self.assertEqual(done.returncode, 1, done.stderr)
        entries = {entry["name"]: entry for entry in parse(self.out.read_text())["engines"]}
        self.assertEqual([entry["passed"] for entry in entries.values()], [8, 3, 8, 8, 0, 0])
        crash = {"name": "samples:33/real", "reason": "crashed with signal 9 (Killed)"}
        self.assertEqual(entries["crash/f64"]["failed"], [crash])
        self.assertEqual(len(entries["crash/f64"]["skipped"]), 4)
        self.assertIn("exit status 0", entries["quit/f32"]["failed"][0]["reason"])

    def test_a_hang_is_a_failure_and_the_other_results_are_kept(self):
        done = validate(
            "--engine", "hang", "--engine", "fftw", "--case", "samples:31/", "--timeout", 3, "--out", "-"
        )
        self.assertEqual(done.returncode, 1, done.stderr)
        entries = {entry["name"]: entry for entry in parse(done.stdout)["engines"]}
        self.assertEqual([entry["passed"] for entry in entries.values()], [2, 0, 2, 2])
        (failure,) = entries["hang/f64"]["failed"]
        self.assertEqual(failure["name"], "samples:31/real")
        self.assertIn("hung: killed after 3 s", failure["reason"])

    def test_an_engine_is_not_blamed_for_a_device_that_another_ruined(self):
        engines = ["--engine", "ruin", "--engine", "bystander"]
        done = validate(*engines, "--device", "gpu", *QUICK, "--out", "-")
        self.assertEqual(done.returncode, 1, done.stderr)
        self.assertEqual(
            [entry["verdict"] for entry in parse(done.stdout)["engines"]], 2 * ["failed"] + 2 * ["passed"]
        )

    def test_a_crash_outside_any_case(self):
        done = validate("--engine", "unlisted", "--engine", "fftw", "--threads", 5, *QUICK, "--out", "-")
        self.assertEqual(
            [entry["verdict"] for entry in parse(done.stdout)["engines"]], 2 * ["failed"] + 2 * ["passed"]
        )

    def test_machine_trouble_after_another_engines_crash_stops_the_run(self):
        done = validate("--engine", "quit", "--engine", "starved", "--threads", 7, *QUICK)
        self.assertEqual(done.returncode, 2, done.stdout)
        self.assertIn("while trying starved, the program cannot start its threads", done.stderr)

    def test_an_engine_that_lacks_the_variant_is_left_out_after_a_crash(self):
        engines = ["--engine", "unlisted", "--engine", "fftw"]
        done = validate(*engines, "--variant", "own", "--threads", 5, *QUICK, "--out", "-")
        self.assertEqual(done.returncode, 1, done.stderr)
        self.assertEqual([entry["engine"] for entry in parse(done.stdout)["engines"]], 2 * ["unlisted"])

    def test_a_case_that_is_too_slow_is_a_visible_skip(self):
        done = validate("--engine", "direct", "--engine", "fftw", "--case", "output/real", "--out", self.out)
        self.assertIn("direct/f32 skipped large-output/real: too slow", done.stdout)
        self.assertEqual(parse(self.out.read_text())["engines"][0]["skipped"][0]["name"], "large-output/real")

    def test_a_failed_benchmark_gives_a_command_that_repeats_it(self):
        signal = self.out.with_name("it's a.csv")
        signal.write_text("".join(f"{n * n % 17}\n" for n in range(99)))
        bench, shape = os.environ["BENCH_FAULTY"], ["--input", signal, "--scales", "2"]
        for command in (
            [bench, *shape, "--benchmark_filter=conv/wrong/.*f32", f"--benchmark_out={self.out}"],
            [
                os.environ["FAULTY_WAVEBENCH"],
                "run",
                "--binary",
                bench,
                *shape,
                "--filter=conv/wrong/.*f32",
                "--out",
                self.out,
            ],
        ):
            subprocess.run(command, capture_output=True, check=False)
            failure = json.loads(self.out.read_text())["failed"][0]
            again = repeat(failure["reason"].split("; to repeat: ")[1])
            self.assertEqual(again.returncode, 1, again.stderr)
            self.assertEqual(again.stderr.count("failed: wrong output"), 1)
            self.assertRegex(again.stderr, failure["name"] + r" failed: .* mask \d+, sample \d+: expected")

    def test_standard_output_can_take_the_json_alone(self):
        done = validate("--engine", "fftw", *QUICK, "--out", "-")
        self.assertEqual(parse(done.stdout)["verdict"], "passed")

    def test_bad_usage_gives_one_line_and_keeps_the_old_file(self):
        self.out.write_text("old")
        for arguments, cause in [
            (["--engine", "nope"], "unknown engine 'nope'"),
            (["--case", "nope"], "no conformance case"),
            (["--variant", "nope"], "variant 'nope'"),
            (["--threads", "-1"], "threads"),
            (["--case", "nope", "--soak", "1h"], "no conformance case"),
            (["--variant", "nope", "--soak", "1h"], "variant 'nope'"),
            (["--engine", "absent", *QUICK], "nothing was validated"),
            (["--timeout", "0"], "--timeout must be above 0"),
            (["--out", self.out.with_suffix(".html")], "writes JSON, not .html"),
            (["--out", self.out / "below"], "below"),
        ]:
            with self.subTest(arguments=arguments):
                done = validate("--out", self.out, *arguments)
                self.assertEqual(done.returncode, 2)
                self.assertEqual(len(done.stderr.splitlines()), 1, done.stderr)
                self.assertIn(cause, done.stderr)
                self.assertEqual(self.out.read_text(), "old")


if __name__ == "__main__":
    unittest.main()
