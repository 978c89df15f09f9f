"""`wavebench accept` on real jobs. tests/compare/acceptance_test.cpp has the rules of its verdict."""

import json
import signal
import subprocess
import unittest
from pathlib import Path

from job_case import WAVEBENCH, JobCase, by_name, faulty, launcher_flags, planted

CASE = "mpi/counter/atomic/alone/ranks:2"
FILES = {"report.html", "report.md", "verdict.txt"}


class Accept(JobCase):
    def setUp(self):
        super().setUp()
        self.out = self.folder / "new" / "accepted"

    def command(self, *flags, before=()):
        brief = ["--mpi-case=mpi/counter/atomic", "--filter", f"{CASE}$", "--launches=1", "--min-time=0"]
        return [WAVEBENCH, "accept", "--out", self.out, *brief, *launcher_flags(*before), *flags]

    def assert_verdict(self, done, start):
        """Everywhere, and before all else in the reports. Returns it whole."""
        line = done.stdout.splitlines()[-1]
        self.assertTrue(line.startswith(f"{start}: "), done.stdout)
        self.assertEqual((self.out / "verdict.txt").read_text().splitlines()[-1], line)
        self.assertRegex((self.out / "report.md").read_text(), rf"\A[^|]*\n## . {start}\n")
        page = (self.out / "report.html").read_text()
        self.assertIn(start, page[page.index('id="verdict"') : page.index('id="answers"')])
        return line

    def files(self):
        return {path.name for path in self.out.rglob("*") if path.is_file()}

    def test_a_good_run_passes_and_its_limits_hold_the_next(self):
        # A busy machine can make a rank slow, which then rightly fails it.
        for _ in range(5):
            done = self.call("sh", "-c", '"$@"; echo $? >&2', "sh", *self.command())
            if not self.read(self.out / "results.json", "schema.json")["surveys"][0]["outliers"]:
                break
        else:
            self.skipTest("the machine is too busy to pass")
        self.assertEqual(done.stderr.splitlines()[-1], "0")
        self.assertIn("no limits were applied", self.assert_verdict(done, "Passed, with reservations"))
        self.assertEqual(self.files(), FILES | {"validation.json", "results.json"})
        job = self.read(self.out / "validation.json", "validation.schema.json")["mpi"]["job"]
        context = self.read(self.out / "results.json", "schema.json")["context"]
        for field in ["mpi_launcher", "mpi_hosts", "mpi_mapping", "mpi_binding"]:
            self.assertEqual(job[field], context[field])

        limits = self.out / "limits.json"
        self.call(WAVEBENCH, "check", self.out / "results.json", "--write-limits", limits)
        document = json.loads(limits.read_text())
        document["limits"] = [{"name": CASE, "max": 1, "unit": "ns"}]
        limits.write_text(json.dumps(document))
        done = self.call(*self.command("--limits", limits), status=1)
        self.assertIn("1 limit not met", self.assert_verdict(done, "Failed"))
        self.assertIn(f"\n  {CASE}: real_time is ", done.stdout)
        self.assertEqual(self.read(self.out / "check.json", "check.schema.json")["outcome"], "failed")

        # Nothing of those runs is left to be taken for the next one's.
        for name in ["MPI_Scan-0001-seed-0.c", "MPI_Scan-0001-seed-0-edited.c"]:
            (self.out / "reproducers" / name).touch()
        done = self.call(WAVEBENCH, "accept", "--out", self.out, "--launcher", "false", status=2)
        self.assert_verdict(done, "Undecided")
        self.assertIn("cannot form a job", (self.out / "report.html").read_text())
        self.assertEqual(self.files(), FILES | {"limits.json", "MPI_Scan-0001-seed-0-edited.c"})

    def test_wrong_data_fails_and_is_named(self):
        done = self.call(*self.command(before=faulty("wrong-windows")), status=1)
        self.assertRegex(self.assert_verdict(done, "Failed"), "of the library failed; 1 benchmark failed")
        self.assertIn(f"\n  {CASE}: ", done.stdout)

    def test_a_run_that_is_killed_leaves_a_report_that_is_no_pass(self):
        launcher = self.folder / "launcher"
        launcher.write_text('#!/bin/sh\nkill -KILL "$(cat "$0.pid")"\n')
        launcher.chmod(0o755)
        noting_pid = ["sh", "-c", 'echo $$ >"$0.pid"; exec "$@"', launcher]
        self.call(*noting_pid, WAVEBENCH, "accept", "--out", self.out, "--launcher", launcher, status=-9)
        self.assertRegex((self.out / "verdict.txt").read_text(), "(?s)interrupted.*\nUndecided: ")

    def test_a_soak_that_meets_its_time_limit_keeps_its_failures(self):
        flags = ["--mpi-case=MPI_Allreduce/", "--soak=10m", *launcher_flags(*planted("zero-sums"))]
        command = [WAVEBENCH, "accept", "--out", self.out, *flags]
        with subprocess.Popen(command, stderr=subprocess.PIPE, text=True) as process:
            next(line for line in process.stderr if line.startswith("MPI_Allreduce: wrong data"))
            process.terminate()
            process.communicate()
        self.assertEqual(process.returncode, -signal.SIGTERM)
        self.assertRegex(
            (self.out / "verdict.txt").read_text(), "(?s)reproducers.*MPI_Allreduce: in .*\nFailed: "
        )
        mpi = self.read(self.out / "validation.json", "validation.schema.json")["mpi"]
        self.assertIn("did not finish", by_name(mpi["skipped"])["mpi"]["reason"])
        self.assertIn(Path(mpi["sweep"]["faults"][0]["reproducer"]).name, self.files())

    def test_bad_usage_is_refused_before_the_folder_is_touched(self):
        self.out.mkdir(parents=True)
        limits = self.out / "check.json"
        limits.write_text('{"wavebench_limits_schema": 1, "limits": [{"name": "a", "max": 1, "unit": "s"}]}')
        for flags, cause in [
            (["--ranks=1"], "at least 2"),
            (["--bytes=0"], "--bytes"),
            (["--filter=("], "'('"),
            (["--filter=latancy"], "no MPI case matches the filter 'latancy'"),
            (["--filter=all", "--limits", limits], "1 limit for no case of this run, such as 'a'"),
            (["--launches=0"], "--launches"),
            (["--limits", self.folder / "absent"], "absent"),
            (["--limits", limits], "check.json"),
            (["--out", limits], "takes a folder"),
            (["--launcher=absent-launcher"], "no MPI launcher 'absent-launcher'"),
            (["--soak=soon"], "--soak takes a time"),
            (["--mpi-case=MPI_Nothing"], "in no check's name"),
        ]:
            self.assert_refused(self.command(*flags), cause)
        self.assertEqual(self.files(), {"check.json"})


if __name__ == "__main__":
    unittest.main()
