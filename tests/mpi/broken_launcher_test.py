"""How `run` and `validate` treat a launcher that forms no job."""

import os
import shlex
import unittest
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

from job_case import BENCH_MPI, by_name
from launcher_case import ENGINE_CASE, LauncherCase

RULE = "-" * 74

# Each is a launcher's script, and the cause that must be reported.
BROKEN = {
    "separate": (
        'shift 2; for rank in 0 1; do PMI_RANK=$rank PMI_SIZE=2 "$@" || exit; done',
        "separate one-rank job",
    ),
    "failing": ("echo 'no route to the daemon' >&2; exit 3", "exit status 3: no route to the daemon"),
    "silent": ("exit 0", "exit status 0"),
    "refusing": (f"printf '%s\\n' {RULE} 'not enough slots' {RULE} >&2; exit 1", "not enough slots"),
    "wordy": (f"printf '%s\\n' 'not as root' '' 'at your own risk' {RULE} >&2; exit 1", "1: not as root"),
    "crashing": ("kill -KILL $$", "signal 9"),
}


class BrokenLauncher(LauncherCase):
    def assert_run_skips(self, launcher, cause, *flags):
        results = self.results(*self.run_command(launcher, *flags))
        self.assertEqual((list(by_name(results["benchmarks"])), results["failed"]), ([ENGINE_CASE], []))
        self.assertIn(cause, by_name(results["skipped"])["mpi"]["reason"])
        self.assertNotIn("mpi_launcher", results["context"])

    def assert_validate_skips(self, launcher, cause, *flags):
        document = self.validation(*self.validate_command(launcher, *flags))
        self.assertEqual((document["verdict"], document["mpi"]["verdict"]), ("passed", "skipped"))
        self.assertIn(cause, by_name(document["mpi"]["skipped"])["mpi"]["reason"])

    def test_the_default_one_skips_mpi_and_the_rest_runs(self):
        launchers = [(self.mock(name, text), cause) for name, (text, cause) in BROKEN.items()]
        for launcher, cause in [*launchers, ("no-such-launcher", "there is no MPI launcher")]:
            with self.subTest(cause):
                self.assert_run_skips(launcher, cause)
                self.assert_validate_skips(launcher, cause)

    def test_a_rank_count_or_another_builds_binary_is_skipped_too(self):
        text, cause = BROKEN["refusing"]
        launcher = self.mock("refusing", text)
        self.assert_run_skips(launcher, cause, "--ranks", "8")
        self.assert_validate_skips(launcher, cause, "--ranks", "8")
        other = self.script("bench_mpi_other", f'exec {shlex.quote(BENCH_MPI)} "$@"')
        self.assert_run_skips(launcher, cause, "--binary", "bench_conv", "--binary", other)

    def test_one_that_hangs_is_given_up(self):
        launcher = self.mock("hanging", "exec sleep 600")
        with ThreadPoolExecutor() as pool:
            checks = [
                pool.submit(check, launcher, "it hung", "--timeout", "10")
                for check in (self.assert_run_skips, self.assert_validate_skips)
            ]
        for check in checks:
            check.result()

    def test_is_an_error_if_it_was_named_or_only_mpi_was_asked_for(self):
        for name in ["separate", "failing"]:
            text, cause = BROKEN[name]
            launcher = self.mock(name, text)
            for command in [
                self.run_command("", "--launcher", launcher),
                self.run_command(launcher, pattern="^mpi/"),
                self.validate_command("", "--launcher", launcher),
                self.validate_command(launcher, mpi="only"),
                self.validate_command(launcher, "--strict"),
            ]:
                with self.subTest(command):
                    self.assert_refused(command, cause)
                    self.assertEqual(list(self.folder.glob("*.json")), [])

    def test_is_not_started_unless_an_mpi_case_will_run(self):
        mark = self.folder / "started"
        launcher = self.script("marking", f"touch {shlex.quote(str(mark))}")
        self.assertIn("mpi/scatter/", self.call(*self.run_command(launcher, "--list")).stdout)
        self.assertEqual(self.results(*self.run_command(launcher, pattern=ENGINE_CASE))["skipped"], [])
        self.assertNotIn("mpi", self.validation(*self.validate_command(launcher, mpi="off")))
        self.assertFalse(mark.exists())
        self.call(*self.run_command(launcher))
        self.assertTrue(mark.exists())

    def test_stops_the_tests_that_need_it(self):
        check = Path(__file__).with_name("launcher_works.cmake")
        for script in ["echo this job has 1 ranks", "exit 0", "echo this job has 2 ranks; exit 1"]:
            command = [os.environ["CMAKE"], f"-DCOMMAND={self.script('broken', script)}", "-P", check]
            self.assertIn("cannot form a job", self.call(*command, status=1).stderr)


if __name__ == "__main__":
    unittest.main()
