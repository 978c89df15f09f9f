"""What results record of a real job, and `compare --ab` with a launcher for each side."""

import json
import os
import socket
import unittest

from job_case import BENCH_MPI, LAUNCHER, WAVEBENCH, JobCase, faulty, launcher_flags

CASE = "mpi/scatter/ranks:2/bytes:8"
CPUS = sorted(os.sched_getaffinity(0))
# Goes before each rank. It binds them in reverse, and tunes only rank 1.
PER_RANK = f"""
if [ "${{PMI_RANK:-$OMPI_COMM_WORLD_RANK}}" = 0 ]; then exec taskset -c {CPUS[-1]} "$@"; fi
MV2_ODD=1 exec taskset -c {CPUS[0]} "$@"
"""


class Record(JobCase):
    def record(self, name, *words, **variables):
        out = self.folder / name
        flags = ["--filter", f"{CASE}$", "--launches=1", "--min-time=0", *launcher_flags(*words)]
        self.call(WAVEBENCH, "run", "--binary", BENCH_MPI, *flags, "--out", out, env=os.environ | variables)
        return out

    def test_has_what_the_ranks_got_and_nothing_else_and_compare_shows_a_change(self):
        private = {"MY_SETTING": "hush-1", "MV2_AUTH_TOKEN": "hush-2", "MV2_PEER": "tcp://hush"}
        base = self.record("base.json", "sh", "-c", PER_RANK, "sh", MV2_BOTH="a", **private)
        self.assertNotIn("hush", base.read_text())
        context = self.read(base, "schema.json")["context"]
        self.assertEqual(context["mpi_hosts"], socket.gethostname())
        self.assertEqual(context["mpi_binding"], f"every host: {CPUS[-1]} | {CPUS[0]}")
        self.assertEqual(context["mpi_tuning/MV2_BOTH"], "a")
        self.assertEqual(context["mpi_tuning/MV2_ODD"], "unset on rank 0; 1 on rank 1")
        report = self.call(WAVEBENCH, "report", base, "--out", "-").stdout.replace("\\", "")
        self.assertIn("| MV2_BOTH | a |", report)

        new = self.record("new.json", MV2_BOTH="b", MV2_NEW="c")
        lines = self.call(WAVEBENCH, "compare", base, new, status=None).stdout.splitlines()
        # Nothing that a launcher sets anew for each job is among them.
        self.assertEqual(
            [line.strip().removeprefix("mpi_tuning/") for line in lines if "mpi_tuning/" in line],
            [
                "MV2_BOTH: a in base, b in new",
                "MV2_NEW: unset in base, c in new",
                "MV2_ODD: unset on rank 0; 1 on rank 1 in base, unset in new",
            ],
        )

        # A file from before the record says nothing of its tuning.
        old = json.loads(base.read_text())
        old["context"] = {key: value for key, value in context.items() if not key.startswith("mpi_")}
        base.write_text(json.dumps(old))
        self.assertNotIn("mpi_tuning", self.call(WAVEBENCH, "compare", base, new, status=None).stdout)


class TwoLaunchers(JobCase):
    def compare(self, *flags):
        return [WAVEBENCH, "compare", "--ab", BENCH_MPI, BENCH_MPI, "--filter", f"{CASE}$", *flags]

    def test_each_side_has_its_own_launcher_tuning_and_findings(self):
        out = self.folder / "ab.json"
        flags = [*launcher_flags(), *(f"--base-launcher-arg={word}" for word in faulty("padded-windows"))]
        flags += ["--new-launcher", " ".join(["env", "MV2_SIDE=new", *LAUNCHER, "{ranks}"])]
        flags += [f"--new-launcher-arg={word}" for word in faulty("misplaced-window")]
        done = self.call(*self.compare(*flags, "--budget=0.1", "--out", out), status=2)
        self.assertIn("mpi_tuning/MV2_SIDE: unset in base, new in new", done.stdout)
        self.assertIn("new finding mpi/small-window", done.stdout)
        fields = [item["field"] for item in self.read(out, "comparison.schema.json")["differences"]]
        self.assertEqual(fields, ["mpi_launcher", "mpi_tuning/MV2_SIDE"])

    def test_a_bad_launcher_of_either_side_is_named(self):
        for flag in ("--base-launcher", "--new-launcher"):
            self.assert_refused(self.compare(*launcher_flags(), flag, "absent-launcher"), "'absent-launcher'")
            self.assert_refused([WAVEBENCH, "compare", "a", "b", flag, "x"], f"{flag} applies only with --ab")


if __name__ == "__main__":
    unittest.main()
