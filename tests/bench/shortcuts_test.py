"""No time, and no pass, for the engines of shortcut_engines.cpp."""

import json
import os
import re
import resource
import unittest

import numpy as np
from program_case import WAVEBENCH, ProgramCase, names

BENCH = os.environ["BENCH_SHORTCUTS"]
COMMAND = os.environ["WAVEBENCH_SHORTCUTS"]

# What the failure must say. These are wrong in their first few calls, so `validate` meets them too.
ALWAYS_WRONG = {
    "only-over-nan": "the output started as finite junk",
    "clears-nan-and-adds": "the output started as finite junk",
    "clears-by-multiplying": "samples are NaN",
    "keeps-what-looks-done": "error ratio",
    "zeroes-both": "the input was modified: sample",
    "rounds-in-place": "the input was modified: sample",
    "scribbles-on-input": "the input was modified: sample 0 of the signal was .* and is 7",
    "zeroes-masks": "the input was modified: the plan's masks",
    # A busy machine can hold the thread back for longer than the output is watched.
    "late-thread": "work went on after the call returned|error ratio",
    "late-last-row": "work went on after the call returned|error ratio",
    "idles-between": "error ratio",
    "rescales-first-signal": "error ratio",
}
WRONG_AT_TIMES = {
    "skips-50th": r"error ratio .*\(call 50 with",
    "drops-a-row-once": r"at mask 16, .*\(call 30 with",
    "coarse-once": r"error ratio .*\(call 30 with",
    "one-wrong-between": "at mask 0, sample 512",
}


class Shortcuts(ProgramCase):
    def bench(self, pattern, *flags, calls=60, status=0):
        command = [BENCH, f"--benchmark_filter={pattern}", f"--benchmark_out={self.out}"]
        self.call(*command, f"--benchmark_min_time={calls}x", *flags, status=status)
        return self.results()

    def assert_reasons(self, reasons, expected):
        self.assertCountEqual(reasons, expected)
        for engine, reason in reasons.items():
            self.assertRegex(reason, expected[engine], engine)

    def test_only_the_honest_engine_gets_a_time(self):
        expected = ALWAYS_WRONG | WRONG_AT_TIMES
        late = ""
        for precision in ("f32", "f64"):
            results = self.bench(f"^conv/({'|'.join(expected)}|honest)/tiny/{precision}$", status=1)
            self.assertEqual(names(results["benchmarks"]), [f"conv/honest/tiny/{precision}"])
            reasons = {item["name"].split("/")[1]: item["reason"] for item in results["failed"]}
            self.assert_reasons(reasons, expected)
            late += reasons["late-thread"] + reasons["late-last-row"]
        self.assertIn("work went on after the call returned", late)

    def test_the_shortest_round_meets_nan_and_junk(self):
        results = self.bench("^conv/(only-over-nan|clears-.*)/tiny/f32$", calls=1, status=1)
        self.assertEqual((results["benchmarks"], len(results["failed"])), ([], 3))

    def test_a_large_output_starts_as_junk_too(self):
        flags = ["--taps=2", "--mask-count=4", "--samples=2^20"]
        results = self.bench("^conv/(only-over-nan|honest)/.*f32", *flags, calls=3, status=1)
        self.assertRegex(results["failed"][0]["reason"], "started as finite junk")
        self.assertIn("/honest/", results["benchmarks"][0]["name"])

    def test_a_signal_of_ones_own_leaves_no_shortcut(self):
        engines = ["only-over-nan", "clears-nan-and-adds", "zeroes-both", "idles-between", "skips-50th"]
        pattern = f"^conv/({'|'.join(engines)}|honest)/tiny/f32"
        results = self.bench(pattern, self.own_signal(np.ones(1024)), status=1)
        self.assertEqual([name.split("/")[1] for name in names(results["failed"])], engines)
        self.assertEqual(len(results["benchmarks"]), 1)

    def own_signal(self, samples):
        np.save(self.folder / "signal.npy", samples)
        return f"--input={self.folder / 'signal.npy'}"

    def test_half_precision_shows_on_a_signal_that_has_no_rms_limit(self):
        flags = [self.own_signal(np.random.default_rng(1).standard_normal(8192)), "--taps=8192"]
        results = self.bench("^conv/(always-coarse|honest)/.*f32", *flags, calls=2, status=1)
        self.assertIn("(call 1 with", results["failed"][0]["reason"])
        self.assertIn("/honest/", results["benchmarks"][0]["name"])

    def test_a_short_signal_never_comes_twice(self):
        results = self.bench("^conv/would-cache/tiny/f64", self.own_signal([1.0, 2.0]), calls=500)
        self.assertEqual(len(results["benchmarks"]), 1)

    def test_a_signal_that_hides_errors_is_named(self):
        flag = self.own_signal(1e6 + np.random.default_rng(1).standard_normal(2000))
        flags = [flag, "--scales=8:12", "--filter=conv/cpu/", "--launches=1", "--min-time=0"]
        table = self.call(WAVEBENCH, "run", *flags, "--out", self.out).stdout
        self.assertEqual(
            ["proves_little" in entry["labels"] for entry in self.results()["benchmarks"]], [True, False]
        )
        self.assertRegex(table, "/f32/.*the check proves little")
        self.assertIn("Proves little", self.call(WAVEBENCH, "report", self.out, "--out", "-").stdout)

    def test_no_input_comes_twice_in_a_process(self):
        flags = ["--benchmark_repetitions=2", "--benchmark_enable_random_interleaving=true"]
        results = self.bench("^(conv/would-cache|plan/would-cache-plans)/tiny/f..$", *flags, calls=10)
        self.assertEqual(len(results["benchmarks"]), 8)

    def test_each_launch_has_a_seed_that_gives_its_inputs_again(self):
        def launched(count):
            flags = ["--filter", "conv/direct/tiny/f32", "--min-time=0", f"--launches={count}"]
            self.call(WAVEBENCH, "run", *flags, "--out", self.out)
            return [(entry["labels"]["seed"], entry["rel_l2"]) for entry in self.results()["benchmarks"]]

        seeds, errors = zip(*launched(3), strict=True)
        self.assertEqual((len(set(seeds)), len(set(errors))), (3, 3))
        self.env["WAVEBENCH_SEED"] = seeds[1]
        self.assertEqual(launched(1), [(seeds[1], errors[1])])
        self.env["WAVEBENCH_SEED"] = "-1"
        self.assert_refused([WAVEBENCH, "run", "--out", self.out], "WAVEBENCH_SEED takes a whole number")

    def test_a_failure_names_the_seed_that_repeats_it(self):
        reason = self.bench("conv/(only-over-nan|skips-50th)/tiny/f32", status=1)["failed"][1]["reason"]
        self.env["WAVEBENCH_SEED"] = re.search(r"WAVEBENCH_SEED=(\d+)", reason)[1]
        again = self.bench("conv/skips-50th/tiny/f32", status=1)["failed"][0]["reason"]
        self.assertEqual(again.split("to repeat")[0], reason.split("to repeat")[0])

    def test_a_thread_that_cannot_start_is_no_wrong_result(self):
        run = [WAVEBENCH, "run", "--binary", BENCH, "--filter", "conv/no-threads/tiny/f32"]
        for command in (run, [COMMAND, "validate", "--engine", "no-threads"]):
            self.assert_refused([*command, "--out", self.out], "cannot start its threads")

    def test_a_lack_of_memory_is_the_machines_fault_only_under_a_limit(self):
        run = [WAVEBENCH, "run", "--binary", BENCH, "--filter", "conv/no-memory/tiny/f32", "--out", self.out]
        validate = [COMMAND, "validate", "--engine=no-memory", "--case=one-tap/", "--out", self.out]
        before = resource.getrlimit(resource.RLIMIT_AS)
        if before[0] != resource.RLIM_INFINITY:
            self.skipTest("the tests themselves run under a memory limit")
        for command in (run, validate):
            self.assertIn("bad_alloc", self.call(*command, status=1).stdout)
            self.out.unlink()
        self.addCleanup(resource.setrlimit, resource.RLIMIT_AS, before)
        resource.setrlimit(resource.RLIMIT_AS, (2**60, before[1]))  # Room even for AddressSanitizer.
        for command in (run, validate):
            self.assert_refused(command, "out of memory")

    def test_a_miss_of_rounding_size_on_a_flat_signal_is_named(self):
        masks = self.folder / "box.json"
        masks.write_text(json.dumps([[1 / 2000] * 2000]))
        flags = [self.own_signal(np.ones(20000)), f"--mask-file={masks}"]
        (failure,) = self.bench("^conv/direct/.*f32", *flags, calls=10, status=1)["failed"]
        self.assertIn("the miss is of rounding size", failure["reason"])

    def test_validate_fails_them_too(self):
        engines = [f"--engine={engine}" for engine in [*ALWAYS_WRONG, "honest"]]
        self.call(COMMAND, "validate", *engines, "--case", "samples:33/", "--out", self.out, status=1)
        results = json.loads(self.out.read_text())["engines"]
        self.assertEqual({item["engine"] for item in results if item["passed"]}, {"honest"})
        reasons = {item["engine"]: item["failed"][0]["reason"] for item in results if item["failed"]}
        self.assert_reasons(reasons, ALWAYS_WRONG)
        self.assertIn("work went on after the call returned", self.out.read_text())


if __name__ == "__main__":
    unittest.main()
