"""`wavebench run` on plain Google Benchmark programs, and what the other commands make of its files."""

import os
import subprocess
import unittest

from compare_case import WAVEBENCH, CompareCase, verdicts
from written_json import parse_written


def launches(results):
    return [(entry["name"], entry["launch"], entry["repetition_index"]) for entry in results["benchmarks"]]


class PlainRun(CompareCase):
    def wavebench(self, *arguments, status=0):
        done = subprocess.run(
            [WAVEBENCH, *arguments],
            capture_output=True,
            text=True,
            env=self.env,
            cwd=self.folder,
            check=False,
        )
        self.assertEqual(done.returncode, status, done.stdout + done.stderr)
        return done

    def record(self, *flags, out="r.json", status=0):
        """The result file, which must pass the schema, and the table."""
        table = self.wavebench("run", "--launches=1", "--out", out, *flags, status=status).stdout
        return parse_written((self.folder / out).read_text(), "schema.json"), table

    def test_two_recordings_feed_the_gate(self):
        for name, time in (("old", 1), ("new", 2)):
            program = self.plain_binary(f"{name}/bench", "1 same", f"{time} f<a, b>(c)")
            self.record("--binary", program, "--launches=6", out=f"{name}.json")
        comparison = self.compare(self.folder / "old.json", self.folder / "new.json", status=1)
        self.assertEqual(
            verdicts(comparison), {"same/manual_time": "unchanged", "f<a, b>(c)/manual_time": "slower"}
        )

    def test_every_case_is_accounted_for_and_none_is_called_checked(self):
        program = self.plain_binary("bench", "1 a", "error b", "crash c", "2 a")
        results, table = self.record("--binary", program, "--launches=2", status=1)
        self.assertEqual(
            [(entry["name"], entry["launch"], entry["real_time"]) for entry in results["benchmarks"]],
            [
                (name, launch, time)
                for launch in (0, 1)
                for name, time in (("a/manual_time", 1e9), ("a/manual_time #2", 2e9))
            ],
        )
        self.assertEqual(results["benchmarks"][0]["zero"], 0)
        self.assertEqual(results["benchmarks"][0]["labels"], {"program": "bench", "unchecked": "true"})
        self.assertEqual([case["name"] for case in results["failed"]], ["b/manual_time", "c/manual_time"])
        self.assertRegex(results["failed"][1]["reason"], r"^crashed with signal 9 \(Killed\); to repeat")
        self.assertIn("2 timed but not checked by wavebench, 0 skipped, 2 failed", table)
        self.assertNotIn("and checked", table)

    def test_a_launch_with_repetitions_is_still_one_launch(self):
        flags = ["--binary", self.plain_binary("bench", "1 a"), "--launches=2"]
        name = "a/manual_time"
        self.env["BENCHMARK_REPETITIONS"] = "2"
        self.assertEqual(
            launches(self.record(*flags)[0]), [(name, 0, 0), (name, 0, 1), (name, 1, 0), (name, 1, 1)]
        )
        self.env["BENCHMARK_REPORT_AGGREGATES_ONLY"] = "true"
        self.assertEqual(launches(self.record(*flags)[0]), [(name, 0, 0), (name, 1, 0)])

    def test_only_a_shared_name_gets_its_program(self):
        one = self.plain_binary("one", "1 both", "1 own")
        two = self.plain_binary("two", "2 both")
        flags = ["--binary", one, "--binary", two, "--binary", one]
        self.assertEqual(
            self.wavebench("run", "--list", *flags).stdout.split("\n"),
            ["one/both/manual_time", "own/manual_time", "two/both/manual_time", ""],
        )
        (entry,) = self.record(*flags, "--filter", "^two/")[0]["benchmarks"]
        self.assertEqual((entry["name"], entry["real_time"]), ("two/both/manual_time", 2e9))
        self.plain_binary("old/two", "1 both")
        listed = self.wavebench("run", "--list", "--binary", "old/two", "--binary", "./two").stdout
        self.assertEqual(listed.split(), ["old/two/both/manual_time", "two/both/manual_time"])

    def test_the_context_is_the_projects(self):
        self.env["BENCHMARK_CONTEXT"] = "gitrev=1a2b,partial=true,machine=a"
        results, _ = self.record("--binary", self.plain_binary("bench", "1 a"), "--context", "machine=b=c")
        context = results["context"]
        self.assertEqual(
            (context["gitrev"], context["program_partial"], context["machine"]), ("1a2b", "true", "b=c")
        )
        self.assertIn("cpu", context)
        self.assertFalse({"commit", "compiler", "partial", "wavebench_version"} & set(context))

    def test_beside_our_own_binary_only_its_cases_count_as_checked(self):
        flags = ["--binary", self.plain_binary("bench", "1 a"), "--binary", os.environ["BENCH_FAULTY"]]
        _, table = self.record(
            *flags, "--samples=64", "--min-time=0.001", "--filter", "^a/|conv/sound/tiny/f32"
        )
        self.assertIn("1 timed and checked, 1 timed but not checked by wavebench", table)
        report = self.wavebench("report", "r.json", "--out", "-").stdout
        self.assertRegex(report, "Unknown.*1 case of another tool.*did not check.*1 timed case passed")

    def test_a_stopped_run_resumes(self):
        real = self.plain_binary("real", "1 a", "1 b")
        stop_once = 'case "$*" in *filter=^b*) mkdir stopped 2>/dev/null && kill $PPID && exec sleep 9;; esac'
        flags = ["--binary", self.script("bench", f'{stop_once}\nexec "{real}" "$@"'), "--launches=2"]
        self.wavebench("run", *flags, "--out", "r.json", status=-15)
        partial = parse_written((self.folder / "r.partial.json").read_text(), "schema.json")
        self.assertEqual(launches(partial), [("a/manual_time", 0, 0)])
        results, _ = self.record(*flags, "--resume")
        self.assertEqual(
            [(name[0], launch) for name, launch, _ in launches(results)],
            [("a", 0), ("b", 0), ("a", 1), ("b", 1)],
        )

    def test_flags_that_cannot_apply_are_refused(self):
        run = ["run", "--binary", self.plain_binary("bench", "1 a"), "--out", "r.json"]
        for flag, cause in (
            ("--samples=64", "--samples does not apply"),
            ("--device=host", "needs bench_gpu"),
            ("--filter=banner", "no case matches"),
            ("--context=commit", "KEY=VALUE"),
            ("--context=partial=false", "cannot set 'partial'"),
        ):
            self.assertIn(cause, self.wavebench(*run, flag, status=2).stderr)


if __name__ == "__main__":
    unittest.main()
