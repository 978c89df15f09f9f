"""The checks of our own MPI classes in `wavebench validate`, and its probes."""

import unittest

from job_case import LAUNCHER, WAVEBENCH, JobCase, by_name, faulty, launcher_flags, watched

OWN_CHECKS = ["--mpi-case", "mpi/"]


class ValidateMpi(JobCase):
    def validate(self, *flags, status=0, before=()):
        out = self.folder / "out.json"
        command = [WAVEBENCH, "validate", "--mpi", "only", *OWN_CHECKS, "--out", out, *flags]
        done = self.call(*before, *command, status=status)
        return self.read(out, "validation.schema.json"), done.stdout

    def test_passes_in_a_job_that_the_user_started(self):
        document, text = self.validate(before=[*LAUNCHER, 3])
        self.assertEqual((document["verdict"], document["mpi"]["ranks"]), ("passed", 3))
        self.assertEqual((document["mpi"]["failed"], document["mpi"]["skipped"]), ([], []))
        self.assertEqual(text.count(" passed, 0 failed"), 1)
        if document["mpi"]["library"] == "MPICH 4.0.2":
            findings = by_name(document["findings"])
            self.assertIn("windows of 4, 8, 12, 24 bytes a rank", findings["mpi/small-window"]["reason"])
            self.assertLessEqual({"mpi/no-passive-progress", "mpi/unsigned-order"}, set(findings))

    def test_the_engines_are_not_forked_from_a_process_that_has_started_mpi(self):
        for choice in ["on", "off"]:
            with self.subTest(choice):
                log = self.folder / f"{choice}.log"
                flags = ["--mpi", choice, "--engine", "gpu-naive", "--case", "samples:33/"]
                flags += OWN_CHECKS if choice == "on" else []
                done = self.call(*LAUNCHER, 2, *watched(f"START_WATCH={log}"), WAVEBENCH, "validate", *flags)
                self.assertEqual(done.stdout.count("error ratio"), 1, done.stdout)
                self.assertEqual("ranks: 2" in done.stdout, choice == "on", done.stdout)
                self.assertEqual(set(log.read_text().split()), {"start", "early-fork"})

    def test_a_crash_ends_a_job_that_the_user_started(self):
        done = self.call(*LAUNCHER, 2, *faulty("crash"), WAVEBENCH, "validate", "--mpi", "only", status=None)
        self.assertIn("this rank of the MPI job crashed with signal 9", done.stderr)

    def test_a_finding_comes_from_trying_and_fails_only_a_strict_run(self):
        document, _ = self.validate(*launcher_flags(*faulty("padded-windows")))
        self.assertNotIn("mpi/small-window", by_name(document["findings"]))

        misplaced = launcher_flags(*faulty("misplaced-window"))
        document, text = self.validate(*misplaced)
        self.assertEqual(document["verdict"], "passed")
        self.assertIn(
            "mpi/small-window: MPI_Get returns wrong data from MPI_Win_allocate windows of 16 bytes", text
        )
        document, _ = self.validate(*misplaced, "--strict", status=1)
        self.assertEqual((document["verdict"], document["mpi"]["failed"]), ("failed", []))

    def test_wrong_data_fails_the_checks_that_meet_it(self):
        document, _ = self.validate(*launcher_flags(*faulty("wrong")), status=1)
        failed = by_name(document["mpi"]["failed"])
        self.assertIn("wrong data", failed["mpi/scatter"]["reason"])
        self.assertIn("left a barrier before", failed["mpi/barrier/inter"]["reason"])
        self.assertNotIn("mpi/broadcast", failed)

    def test_wrong_windows_fail_the_counter_and_the_lock(self):
        document, _ = self.validate(*launcher_flags(*faulty("wrong-windows")), status=1)
        failed = by_name(document["mpi"]["failed"])
        self.assertIn("nobody got ticket", failed["mpi/counter/atomic"]["reason"])
        self.assertIn("given out again", failed["mpi/lock/mcs"]["reason"])
        self.assertNotIn("mpi/scatter", failed)

    def test_a_crash_fails_the_check_that_was_running(self):
        document, _ = self.validate(*launcher_flags(*faulty("crash")), status=1)
        self.assertEqual(list(by_name(document["mpi"]["failed"])), ["mpi/scatter"])

    def test_refuses_bad_usage(self):
        for flags, cause in [
            (["--launcher", "no-such-launcher"], "there is no MPI launcher 'no-such-launcher'"),
            (
                ["--launcher", "env RANKS={ranks}"],
                "2 ranks were asked for, and this is a separate one-rank job",
            ),
            (["--ranks", "0"], "--ranks must be at least 1"),
            (["--mpi", "maybe"], "--mpi takes on, off or only"),
        ]:
            self.assert_refused([WAVEBENCH, "validate", *flags], cause)


if __name__ == "__main__":
    unittest.main()
