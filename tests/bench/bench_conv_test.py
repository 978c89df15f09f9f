"""A benchmark binary, run by itself."""

import unittest

from program_case import BENCH_CONV, BENCH_FAULTY, ProgramCase, names

TINY = "conv/direct/tiny/f32"


class BenchConvTest(ProgramCase):
    def bench(self, program, pattern, *flags, status=0):
        command = [program, f"--benchmark_filter={pattern}", f"--benchmark_out={self.out}"]
        self.done = self.call(*command, "--benchmark_min_time=1x", *flags, status=status)
        return self.results()

    def listed(self, *flags, program=BENCH_CONV):
        return self.call(program, "--benchmark_list_tests", *flags).stdout.split()

    def test_every_kind_of_case_is_timed_and_checked(self):
        results = self.bench(BENCH_CONV, "tiny|fma")
        self.assertEqual(names(results["benchmarks"]), self.listed("--benchmark_filter=tiny|fma"))
        entries = {entry["name"]: entry for entry in results["benchmarks"]}
        self.assertEqual({name.split("/")[0] for name in entries}, {"limit", "conv", "plan", "masks"})
        self.assertGreater(entries["plan/fftw/tiny/f64"]["error_ratio"], 0)
        run, floor = entries[TINY], entries[entries[TINY]["labels"]["floor"]]
        self.assertAlmostEqual(run["items_per_second"] * run["real_time"] / 1e9, 32 * 1024)
        self.assertAlmostEqual(floor["bytes_per_second"] * floor["real_time"] / 1e9, 4 * 32 * 1024)
        self.assertTrue(0 < run["rel_l2"] < 1e-5)
        self.assertRegex(results["context"]["commit"], r"^([0-9a-f]{12,}(-dirty)?|unknown)$")

    def test_wrong_engines_get_no_time(self):
        engines = ["wrong", "unwritten", "once", "cached"]
        results = self.bench(BENCH_FAULTY, f"^conv/({'|'.join(engines)}|absent|sound)/tiny/f32$", status=1)
        self.assertEqual(names(results["benchmarks"]), ["conv/sound/tiny/f32"])
        self.assertEqual(names(results["failed"]), [f"conv/{engine}/tiny/f32" for engine in engines])
        self.assertEqual(results["skipped"], [{"name": "conv/absent/tiny/f32", "reason": "no such device"}])
        self.assertNotRegex(self.done.stdout, r"conv/wrong/tiny/f32 +\d")

    def test_a_batch_with_a_hop_is_timed_beside_its_own_floor_and_checked(self):
        self.assertLessEqual(
            {"conv/cpu/smooth/f32/hop:16", "conv/cpu/batch/f64/hop:4/output:power"}, set(self.listed())
        )
        flags = ["--signals=3", "--hop=4", "--output=magnitude,power"]
        results = self.bench(BENCH_FAULTY, "(cpu|write|wrong|once)/tiny/f32", *flags, status=1)
        shape = "tiny/f32/signals:3/hop:4/output:power"
        self.assertEqual(len(results["failed"]), 4)
        entries = {entry["name"]: entry for entry in results["benchmarks"]}
        run, floor = entries[f"conv/cpu/{shape}"], entries[f"limit/write/{shape}"]
        self.assertEqual(run["labels"]["floor"], floor["name"])
        self.assertAlmostEqual(run["items_per_second"] * run["real_time"] / 1e9, 3 * 32 * 256)
        self.assertAlmostEqual(floor["bytes_per_second"] * floor["real_time"] / 1e9, 4 * 3 * 32 * 256)
        self.assertGreater(run["flops_per_second"], 0)

    def test_a_wrong_plan_gets_no_time(self):
        results = self.bench(BENCH_FAULTY, "plan/wrong/tiny/f64", status=1)
        self.assertEqual(results["benchmarks"], [])

    def test_a_failure_in_any_repetition_withdraws_them_all(self):
        for flags in ([], ["--benchmark_min_time=0.002s"]):
            pattern = "conv/(wrong|late|sound)/tiny/f32"
            results = self.bench(BENCH_FAULTY, pattern, "--benchmark_repetitions=3", *flags, status=1)
            self.assertEqual(names(results["benchmarks"]), 3 * ["conv/sound/tiny/f32"])
            self.assertEqual([entry["repetition_index"] for entry in results["benchmarks"]], [0, 1, 2])

    def test_google_benchmark_flags(self):
        for min_time in ("0.01", "0.01s"):
            (entry,) = self.bench(BENCH_CONV, TINY, f"--benchmark_min_time={min_time}")["benchmarks"]
            self.assertGreaterEqual(entry["iterations"] * entry["real_time"], 0.0099e9)
        flags = ["min_time=0.002", "repetitions=2", "report_aggregates_only=true", "context=job=7"]
        flags += ["enable_random_interleaving=true", "min_warmup_time=0.004"]
        results = self.bench(BENCH_CONV, "conv/(direct|fftw)/tiny/f32", *(f"--benchmark_{f}" for f in flags))
        self.assertEqual(len(results["benchmarks"]), 4)
        self.assertEqual(results["context"]["job"], "7")
        self.assertIn(f"{TINY}_median", self.done.stdout)
        self.bench(BENCH_CONV, TINY, "--benchmark_format=json", "--benchmark_min_time=3x")
        self.assertEqual(self.results(self.done.stdout)["benchmarks"][0]["iterations"], 3)

    def test_suites(self):
        quick, full = self.listed("--suite=quick"), self.listed()
        self.assertLess(set(quick), set(full))
        self.assertIn("limit/write/morlet/f32", quick)
        engines = {name.split("/")[1] for name in full if name.startswith("conv/")}
        self.assertLessEqual({f"conv/{e}/morlet/{p}" for e in engines for p in ("f32", "f64")}, set(quick))
        for pattern, flags in (("direct/long/f32", []), ("direct/morlet/f32", ["--suite=quick"])):
            (skip,) = self.bench(BENCH_CONV, "conv/" + pattern, *flags)["skipped"]
            self.assertIn("too slow", skip["reason"])

    def test_threads_and_variants_reach_the_engine_and_the_name(self):
        flags = ["--threads=1,3", "--variant=best,narrow", "--samples=100"]
        results = self.bench(BENCH_FAULTY, "conv/(options|sound)/tiny/f32", *flags, status=1)
        options = "conv/options/tiny/f32/samples:100/threads:"
        self.assertEqual(names(results["benchmarks"]), [options + "1", "conv/sound/tiny/f32/samples:100"])
        self.assertEqual(
            names(results["failed"]), [options + end for end in ("1/variant:narrow", "3", "3/variant:narrow")]
        )

    def test_own_shapes_and_sweeps(self):
        (self.folder / "masks.json").write_text("[[1, 2], [3]]")
        for flags, masks in (
            (["--wavelet=cmor1.5-1.0", "--scales=2,5/2,7"], 3),
            (["--masks=exact", "--wavelet=mexh", "--scales=log:1:9:5"], 5),
            ([f"--mask-file={self.folder / 'masks.json'}"], 2),
            (["--taps=1,2^6", "--mask-count=4"], 4),
        ):
            results = self.bench(BENCH_CONV, "all", "--samples=1,300", "--threads=1", *flags)
            runs = [entry for entry in results["benchmarks"] if entry["name"].startswith("conv/")]
            self.assertEqual({(run["samples"], run["masks"]) for run in runs}, {(1, masks), (300, masks)})
        self.assertIn("conv/fftw/sweep/f32/taps:64/masks:4/samples:300", names(runs))

    def test_threads_are_pinned_unless_the_user_decides(self):
        self.assertEqual(self.bench(BENCH_CONV, TINY)["context"]["thread_binding"], "spread")
        self.env.update(OMP_PROC_BIND="false", OMP_NUM_THREADS="1")
        context = self.bench(BENCH_CONV, TINY)["context"]
        self.assertEqual((context["thread_binding"], context["threads"]), ("none", 1))

    def test_bad_input(self):
        for flag, cause in (
            ("--benchmark_filter=nothing", "no case matches"),
            ("--benchmark_filter=(", "not a regular expression"),
            ("--benchmark_min_time=soon", "give seconds"),
            ("--benchmark_repetitions=0", "whole number"),
            ("--benchmark_typo=1", "unknown flag"),
            ("--benchmark_out=no/such/folder.json", "cannot write"),
            ("--case=conv/none", "no case is named"),
            ("--variant=z80", "no engine has the variant"),
            ("--mask-count=3", "give --taps"),
            ("--oversample=2", "raise --samples"),
        ):
            self.assert_refused([BENCH_CONV, f"--benchmark_out={self.out}", flag], cause)


if __name__ == "__main__":
    unittest.main()
