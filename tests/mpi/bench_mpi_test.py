"""bench_mpi, by itself and through `wavebench run`. Nothing here depends on a speed."""

import os
import re
import unittest

from job_case import BENCH_MPI, LAUNCHER, WAVEBENCH, JobCase, by_name, faulty, launcher_flags

# Each kind of case at its smallest. The transform and the large arrays take too long under sanitizers.
SMALL = r"(bytes:8|allocate.*bytes:4096)$|/(barrier|counter|lock|spawn|load|store)/"


class BenchMpi(JobCase):
    def setUp(self):
        super().setUp()
        self.out = self.folder / "out.json"

    def run_command(self, pattern, *flags):
        brief = ["--launches", "1", "--min-time", "0.0001"]
        return [WAVEBENCH, "run", "--filter", pattern, *brief, "--out", self.out, *flags]

    def results(self, pattern, *flags, status=0):
        self.call(*self.run_command(pattern, *flags), status=status)
        self.assertEqual(list(self.folder.iterdir()), [self.out])
        return self.read(self.out, "schema.json")

    def test_lists_every_family_without_a_launcher(self):
        names = self.call(WAVEBENCH, "run", "--list", "--ranks", "64").stdout.split()
        families = {name.split("/")[1] for name in names if name.startswith("mpi/")}
        wanted = {
            "barrier",
            "broadcast",
            "ping-pong",
            "overhead",
            "spawn",
            "shared",
            "counter",
            "lock",
            "transform",
        }
        self.assertLessEqual(wanted, families)
        self.assertIn("mpi/allreduce/sum/ranks:64/bytes:8", names)
        self.assertNotIn("mpi/", self.call(WAVEBENCH, "run", "--list", "--taps", "8").stdout)
        self.assertIn(
            "mpi/", self.call(WAVEBENCH, "run", "--list", "--max-gmac", "10", "--threads", "1").stdout
        )

    def test_times_and_checks_each_kind_of_case(self):
        results = self.results(SMALL, *launcher_flags())
        self.assertEqual((results["failed"], results["context"]["ranks"]), ([], 2))
        skipped = {name for name in by_name(results["skipped"]) if "/gpu/" not in name}
        self.assertLessEqual(skipped, {"mpi/spawn/ranks:2"})
        self.assertEqual(bool(skipped), "mpi/no-spawn" in by_name(results["findings"]))
        entries = by_name(results["benchmarks"])
        self.assertGreaterEqual(len(entries), 67)
        for name, entry in entries.items():
            self.assertRegex(name, r"^mpi(/[a-z-]+)+/ranks:2(/bytes:\d+)?$")
            self.assertLessEqual(entry["min_seconds"], entry["mean_seconds"] * (1 + 1e-9), name)
            self.assertLessEqual(entry["mean_seconds"], entry["real_time"] * 1e-9 * (1 + 1e-9), name)
            self.assertEqual("fairness" in entry, bool(re.search("lock|contended", name)), name)
        self.assertGreater(entries["mpi/overhead/allreduce/sum/ranks:2/bytes:8"]["raw_ratio"], 0)

    @unittest.skipIf(os.environ["SANITIZED"] == "ON", "the full-size cases take minutes under sanitizers")
    def test_checks_the_transform_and_measures_the_memory_saved(self):
        results = self.results("strong/dynamic/ranks:2|shared/read/node", *launcher_flags())
        entries = by_name(results["benchmarks"])
        transform = entries["mpi/transform/strong/dynamic/ranks:2"]
        self.assertTrue(0 < transform["error_ratio"] <= 1 and transform["speedup"] > 0, transform)
        size = 64 << 20
        read = entries[f"mpi/shared/read/node/ranks:2/bytes:{size}"]
        self.assertAlmostEqual(read["saved_bytes"] / size, 1, delta=0.2)

    def test_marks_more_ranks_than_processors(self):
        one_cpu = ["taskset", "--cpu-list", str(min(os.sched_getaffinity(0)))]
        results = self.results("mpi/gatherv/.*bytes:8$", "--ranks", "3", *launcher_flags(*one_cpu))
        self.assertEqual([entry["labels"]["oversubscribed"] for entry in results["benchmarks"]], ["true"] * 2)

    def test_wrong_data_gives_no_time(self):
        wrong = [
            "mpi/scatter/ranks:2/bytes:8",
            "mpi/counter/atomic/contended/ranks:2",
            "mpi/lock/mcs/ranks:2",
        ]
        right = "mpi/gather/ranks:2/bytes:8"
        pattern = "(" + "|".join([*wrong, right]) + ")$"
        results = self.results(pattern, *launcher_flags(*faulty("wrong")), status=1)
        self.assertEqual(list(by_name(results["failed"])), wrong)
        self.assertEqual(list(by_name(results["benchmarks"])), [right])

    @unittest.skipIf(len(os.sched_getaffinity(0)) < 2, "on one core the nonblocking calls are used")
    def test_one_wrong_call_in_fifty_gives_no_time(self):
        wrong = [
            f"mpi/{name}/ranks:2/bytes:8" for name in ("allreduce/sum", "scatter", "overhead/allreduce/sum")
        ]
        right = "mpi/gather/ranks:2/bytes:8"
        flags = [f"--case={name}" for name in [*wrong, right]]
        flags += ["--no-probes", "--benchmark_min_time=70x", f"--benchmark_out={self.out}"]
        self.call(*LAUNCHER, 2, *faulty("rare"), BENCH_MPI, *flags, status=1)
        results = self.read(self.out, "schema.json")
        self.assertEqual(list(by_name(results["failed"])), wrong)
        for failure in results["failed"]:
            self.assertRegex(
                failure["reason"], r"wrong data: value 0 .*\(call \d+ with WAVEBENCH_SEED=.*rank 1"
            )
        self.assertEqual(list(by_name(results["benchmarks"])), [right])
        self.assertRegex(results["benchmarks"][0]["labels"]["seed"], r"^\d+$")

    @unittest.skipIf(len(os.sched_getaffinity(0)) < 2, "on one core the nonblocking calls are used")
    def test_a_rare_open_barrier_or_modified_input_gives_no_time(self):
        for fault, name, reason in (
            ("rare-barrier", "mpi/barrier/ranks:2", "left a barrier .* before another had entered"),
            ("rare-barrier", "mpi/barrier/inter/ranks:2", "left a barrier .* before another had entered"),
            ("rare-scribble", "mpi/gather/ranks:2/bytes:8", "the input was modified: the send buffer"),
        ):
            flags = [
                f"--case={name}",
                "--no-probes",
                "--benchmark_min_time=5000x",
                f"--benchmark_out={self.out}",
            ]
            self.call(*LAUNCHER, 2, *faulty(fault), BENCH_MPI, *flags, status=1)
            (failure,) = self.read(self.out, "schema.json")["failed"]
            self.assertRegex(failure["reason"], reason)

    def test_an_error_on_one_rank_fails_that_case_alone(self):
        pattern = "allocate/node.*bytes:4096$|lock/mcs"
        results = self.results(pattern, *launcher_flags(*faulty("call-fails")), status=1)
        (failure,) = results["failed"]
        self.assertIn("MPI_Win_sync failed on rank 1", failure["reason"])
        self.assertEqual(list(by_name(results["benchmarks"])), ["mpi/lock/mcs/ranks:2"])

    def test_refuses_separate_jobs_and_what_would_hang(self):
        job = [*LAUNCHER, 2, BENCH_MPI, "--benchmark_filter=barrier"]
        for command, cause in [
            (self.run_command("barrier", "--launcher", "env RANKS={ranks}"), "separate one-rank job"),
            (self.run_command("barrier", "--launcher", "no-such-launcher"), "there is no MPI launcher"),
            ([*job, "--benchmark_out=/no/such/folder/out.json"], "there is no folder"),
            ([*job, "--benchmark_enable_random_interleaving=true"], "each process another order"),
        ]:
            self.assert_refused(command, cause)
        self.assertFalse(self.out.exists())


if __name__ == "__main__":
    unittest.main()
