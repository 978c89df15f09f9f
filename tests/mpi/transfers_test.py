"""bench_mpi's standard measurements, and the lists that --bytes and --ranks take."""

import os
import unittest
from pathlib import Path

from job_case import BENCH_MPI, LAUNCHER, WAVEBENCH, JobCase, by_name, faulty, launcher_flags

SIZE = 5000  # The one that faulty_transfers.cpp spoils.
STREAMS = ["bandwidth", "bandwidth/two-way", "message-rate"]
SUMS = ["allreduce/float", "allreduce/double", "reduce", "reduce-scatter", "overlap/allreduce"]
WRITES = ["put", "put/stream", "accumulate"]
READS = ["get", "get/stream"]
NEEDS_CORES = unittest.skipIf(len(os.sched_getaffinity(0)) < 2, "on one core each call takes a time slice")


def planted(fault):
    return ["env", f"LD_PRELOAD={os.environ['FAULTY_TRANSFERS_LIBRARY']}", f"FAULTY_TRANSFERS={fault}"]


def named(operation, ranks=2, size=SIZE):
    return f"mpi/{operation}/ranks:{ranks}" + ("" if operation.startswith("shared") else f"/bytes:{size}")


class Transfers(JobCase):
    def bench(self, operations, *flags, before=(), calls=70, ranks=2, size=SIZE, status=0):
        out = self.folder / "out.json"
        flags += (
            "--no-probes",
            f"--bytes={size}",
            f"--benchmark_min_time={calls}x",
            f"--benchmark_out={out}",
        )
        cases = [f"--case={named(operation, ranks, size)}" for operation in operations]
        self.call(*LAUNCHER, ranks, *before, BENCH_MPI, *cases, *flags, status=status)
        return self.read(out, "schema.json")

    def assert_fail(self, faults, reasons, *flags):
        """Each operation must fail for its reason, and a sound one after them must get its time."""
        sound = "overlap/broadcast"
        results = self.bench([*reasons, sound], *flags, before=planted(faults), status=1)
        failed = by_name(results["failed"])
        self.assertCountEqual(failed, map(named, reasons), faults)
        self.assertEqual(list(by_name(results["benchmarks"])), [named(sound)])
        for operation, reason in reasons.items():
            self.assertRegex(failed[named(operation)]["reason"], reason)

    @NEEDS_CORES
    def test_one_spoiled_call_in_seven_fails_each_family(self):
        sends = ["latency", *STREAMS, *SUMS, "alltoall", *WRITES]
        reason = r"wrong data: byte \d+ of the receive buffer, (from rank \d|in the sum), .*WAVEBENCH_SEED="
        self.assert_fail("corrupt", dict.fromkeys(sends + READS, reason))
        self.assert_fail("drop", dict.fromkeys(sends + READS, reason))
        self.assert_fail("stale", dict.fromkeys(sends, reason))

    @NEEDS_CORES
    def test_the_faults_of_one_operation(self):
        reasons = {
            "allreduce/float": "in the sum, is 0 instead",
            "alltoall": "from rank 0",
            "latency": f"byte {SIZE} of the receive buffer, past the end",
            "accumulate": "wrong data",
            "shared/load": "loads from the shared window",
            "shared/store": "a store to the shared window",
        }
        self.assert_fail("zero-sums,swap,overrun,replace,unshared", reasons)
        reasons = {
            "allreduce/double": "in the sum",
            "alltoall": "filled after the call had completed",
            "reduce": "the input was modified",
            "accumulate": "wrong data",
        }
        self.assert_fail("single-precision,late,scribble,repeat", reasons)

    @NEEDS_CORES
    def test_a_rare_stall_shows_in_the_tail(self):
        (entry,) = self.bench(["latency"], before=planted("stall"), calls=40)["benchmarks"]
        self.assertLess(entry["call_median_seconds"], 0.015)
        self.assertGreaterEqual(entry["call_max_seconds"], 0.015)
        self.assertAlmostEqual(entry["call_p99_seconds"] / entry["call_max_seconds"], 1, delta=0.004)

    def test_rates_follow_their_definitions_on_an_odd_number_of_ranks(self):
        size = 1000
        # The bytes that count in one call, and the factor for the bus.
        expected = {
            "latency": (size, None),
            "bandwidth": (64 * size, None),
            "bandwidth/two-way": (128 * size, None),
            "message-rate": (64 * size, None),
            "allreduce/float": (size, 4 / 3),
            "reduce": (size, 1),
            "reduce-scatter": (size, 2 / 3),
            "alltoall": (3 * size, 2 / 3),
            "overlap/alltoall": (3 * size, 2 / 3),
            "accumulate": (size, None),
        }
        entries = by_name(self.bench([*expected, "shared/store"], calls=2, ranks=3, size=size)["benchmarks"])
        for operation, (moved, factor) in expected.items():
            entry = entries[named(operation, 3, size)]
            self.assertAlmostEqual(
                entry["bytes_per_second"] * entry["real_time"] * 1e-9, moved, msg=operation
            )
            bus = entry.get("bus_bytes_per_second", 0)
            self.assertAlmostEqual(bus / entry["bytes_per_second"], factor or 0, msg=operation)
            self.assertTrue(
                0 < entry["call_median_seconds"] <= entry["call_p99_seconds"] <= entry["call_max_seconds"]
            )
        rate = entries[named("message-rate", 3, size)]
        self.assertAlmostEqual(rate["bytes_per_second"] / rate["items_per_second"], size)
        self.assertTrue(0 <= entries[named("overlap/alltoall", 3, size)]["overlap"] <= 1)

    def test_gpu_buffers_are_checked_on_the_host_layer_and_never_timed_there(self):
        cases = [
            "latency/gpu",
            "bandwidth/gpu",
            "bandwidth/two-way/gpu",
            "allreduce/float/gpu",
            "alltoall/gpu",
        ]
        for flags, fault, reason in [
            (["--device=host"], "none", "right on the host layer"),
            ([], "none", "the MPI library takes no GPU buffers"),
            ([], "claims-gpu", "no GPU"),
        ]:
            results = self.bench(cases, *flags, before=[*planted(fault), "CUDA_VISIBLE_DEVICES="], calls=2)
            self.assertEqual(
                [item["reason"][: len(reason)] for item in results["skipped"]], [reason] * len(cases)
            )
        self.assert_fail("drop", dict.fromkeys(cases, "wrong data"), "--device=host")

    def test_sizes_that_do_not_fit_are_skipped_with_the_reason(self):
        (skip,) = self.bench(["put"], before=faulty("shm-full"))["skipped"]
        self.assertIn("/dev/shm has no room", skip["reason"])
        results = self.bench(["latency", "reduce", "gather"], size=3, calls=2)
        self.assertEqual(list(by_name(results["benchmarks"])), [named("latency", size=3)])
        self.assertRegex(" ".join(item["reason"] for item in results["skipped"]), "of 4 bytes.*of 8 bytes")

    def test_sizes_beyond_memory_are_skipped_before_they_are_allocated(self):
        if int(Path("/proc/meminfo").read_text().split()[1]) > 90 << 20:
            self.skipTest("this machine may have the 100 GB that 5 ranks need")
        (skip,) = self.bench(["alltoall"], ranks=5, size=1 << 30)["skipped"]
        self.assertRegex(skip["reason"], "needs 107 GB of memory.*use smaller --bytes")

    def test_run_starts_a_job_for_each_number_of_ranks(self):
        out = self.folder / "out.json"
        flags = [
            "--filter=^mpi/alltoall/ranks",
            "--launches=1",
            "--min-time=0",
            "--ranks=1:2",
            "--bytes=1k,24",
        ]
        self.call(WAVEBENCH, "run", *flags, "--out", out, *launcher_flags())
        wanted = [named("alltoall", ranks, size) for ranks in (1, 2) for size in (24, 1024)]
        self.assertEqual(list(by_name(self.read(out, "schema.json")["benchmarks"])), wanted)

    def test_the_quick_suite_keeps_its_operations_at_chosen_sizes(self):
        names = self.call(WAVEBENCH, "run", "--list", "--ranks=2:6", "--bytes=48").stdout.split()
        self.assertEqual(
            [name for name in names if "/latency/r" in name], [named("latency", n, 48) for n in (2, 4, 6)]
        )
        self.assertIn(named("broadcast", 6, 48), names)
        self.assertNotIn(named("scatter", 6, 48), names)
        self.assertEqual(len(names), len(set(names)))

    def test_lists_are_refused_where_they_do_not_apply(self):
        self.assert_refused([WAVEBENCH, "validate", "--ranks=2,4"], "--ranks takes one number here")
        self.assert_refused([WAVEBENCH, "run", "--list", "--ranks=4:2"], "from small to large")
        self.assert_refused([WAVEBENCH, "compare", "a.json", "b.json", "--bytes=8"], "--bytes")
        self.assert_refused([BENCH_MPI, "--names-only", "--bytes=0"], "--bytes must be at least 1")


if __name__ == "__main__":
    unittest.main()
