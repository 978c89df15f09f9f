"""A report gives no green, no crown and no chart's scale to what was not shown."""

import json
import unittest
from pathlib import Path

import synthetic
from report_test import row, section
from synthetic import ReportCase, case, conv, engines, results, stalled

VALID, FASTEST = "Did everything validate?", "Which engine is fastest?"
REFERENCE = Path(__file__).parents[2] / "results" / "reference.json"


def top(text):
    return text.split("\n## ")[0]


def labelled(entries, **labels):
    return [entry | {"labels": entry["labels"] | labels} for entry in entries]


def validation(**fields):
    file = synthetic.validation()
    file["engines"][0] |= fields
    return file


class Green(ReportCase):
    def test_a_library_that_returns_wrong_data_is_amber(self):
        mpi = {"passed": 32, "failed": [], "skipped": []}
        for name in ["mpi/small-window", "mpi/unsigned-order"]:
            checked = synthetic.validation() | {"mpi": mpi, "findings": [{"name": name, "reason": "?"}]}
            for file in [results(engines(), findings=[(name, "?")]), checked]:
                text = self.report(file)
                self.assertEqual(row(text, VALID)[0], "⚠ MPI returns wrong data")
                self.assertIn(name, top(text))
            self.assertEqual(row(text, "mpi")[0], "⚠ passed (MPI returns wrong data)")
        text = self.report(json.loads(REFERENCE.read_text()))
        self.assertEqual(row(text, VALID)[0], "⚠ MPI returns wrong data")

    def test_a_failure_does_not_hide_the_library(self):
        text = self.report(synthetic.everything())
        self.assertEqual(row(text, VALID)[0], "✗ No: 1 failed")
        self.assertIn("The MPI library returns wrong data", top(text))

    def test_a_limit_of_the_library_is_not_wrong_data(self):
        limits = [("mpi/no-spawn", "it failed: wrong state"), ("mpi/no-passive-progress", "it waited")]
        self.assertEqual(row(self.report(results(engines(), findings=limits)), VALID)[0], "✓ Yes")

    def test_an_engine_that_skipped_most_cases_is_incomplete(self):
        skipped = [{"name": str(number), "reason": "no cuFFT"} for number in range(130)]
        for fields in [{"passed": 14}, {"passed": 14, "verdict": "passed"}, {"verdict": "incomplete"}]:
            text = self.report(validation(skipped=skipped, on_host=False, **fields))
            self.assertEqual(row(text, VALID)[0], "⚠ Incomplete")
            self.assertIn("gpu-tiered/f32 skipped 130 of", top(text))
            self.assertEqual(row(text, "gpu-tiered/f32")[0], "⚠ incomplete")
        self.assertEqual(row(self.report(validation(skipped=skipped[:2])), VALID)[0], "✓ Yes")
        handed_on = validation(passed=2, verdict="incomplete", delegated=skipped[:2])
        self.assertIn("skipped 0 of 2 and left 2 to another engine", top(self.report(handed_on)))
        # An engine for real masks only: two of its skips are the suite's own, as the file's verdict knows.
        real_only = validation(skipped=skipped[:73], passed=71, verdict="passed", delegated=[])
        self.assertEqual(row(self.report(real_only), VALID)[0], "✓ Yes")

    def test_a_library_that_failed_under_strict_has_not_passed(self):
        mpi = {"verdict": "failed", "passed": 32, "failed": [], "skipped": []}
        text = self.report(synthetic.validation() | {"verdict": "failed", "mpi": mpi})
        self.assertEqual(row(text, "mpi")[0], "✗ failed")

    def test_a_partial_run_has_no_green(self):
        whole, partial = results(engines(0.04, 10), partial=False), results(engines(0.02, 10), partial=True)
        for files, options in [([partial], []), ([whole, partial], []), ([whole, partial], ["--merge"])]:
            text = self.report(*files, options=options)
            self.assertEqual(row(text, VALID)[0], "⚠ Partial run")
            self.assertEqual(row(text, "What was not run?")[0], "⚠ Unknown")
            self.assertNotIn("✓", text)
        text = self.report(partial, results(engines(0.02, 10)))
        self.assertEqual(row(text, "Did it get worse since 1.json?")[0], "⚠ Cannot tell")

    def test_seeds_and_counts_of_checks_change_nothing(self):
        file = synthetic.everything()
        seeded = [
            labelled([entry], seed=str(number))[0] | {"checked_calls": number}
            for number, entry in enumerate(file["benchmarks"])
        ]
        self.assertEqual(self.report(file, file | {"benchmarks": seeded}), self.report(file, file))


class Ranking(ReportCase):
    def test_a_time_far_below_the_floor_is_never_crowned(self):
        text = self.report(results(engines() + conv("mine", "morlet/f32", 3e-4)))
        self.assertEqual(row(text, VALID)[0], "⚠ Too fast to believe")
        self.assertIn("conv/mine/morlet/f32 at 0.03×", top(text))
        self.assertEqual((row(text, FASTEST)[0], row(text, "morlet/f32")[0]), ("cpu", "cpu"))
        self.assertEqual(row(text, "How far from the floor?")[0], "2.00×")
        self.assertRegex(row(text, "mine")[1], "^⚠ .*far below the floor")
        self.assertEqual(row(text, "⚠ conv/mine/morlet/f32 (far below the floor)")[0], "300 µs")
        self.assertNotIn("mine", section(text, "Accuracy against throughput"))

    def test_nor_is_it_crowned_alone_or_praised_as_a_gain(self):
        floor = case("limit/write/a/f32", 1, 10)
        before, after = (results(floor + conv("mine", "a/f32", time, launches=10)) for time in (2, 0.1))
        text = self.report(before, after)
        self.assertEqual(row(text, FASTEST)[0], "⚠ Cannot tell")
        self.assertEqual(row(text, "a/f32")[0], "⚠ none ranked (far below the floor)")
        self.assertNotIn("✓", text)

    def test_unequal_threads_are_said_wherever_engines_meet(self):
        def report(cpu_threads):
            entries = []
            for job in ["a/f32/samples:8", "a/f32/samples:64"]:
                entries += conv("cpu", job, 1, threads=cpu_threads) + conv("fftw", job, 4, threads=1)
            return self.report(results(entries))

        text = report(2)
        self.assertIn("2 threads against 1", row(text, FASTEST)[1])
        self.assertEqual(row(text, "a/f32/samples:8")[-1], "4.00× (2 threads against 1)")
        for title in ["Crossover and scaling", "Accuracy against throughput"]:
            self.assertIn("2 threads for cpu; 1 thread for fftw", section(text, title))
        self.assertNotRegex(report(1), "threads? (against|for)")

    def borrowers(self):
        entries = []
        for taps in [8, 32]:
            for engine, seconds in [("gpu-cufft", 1), ("gpu-fft", 1.5)]:
                entries += labelled(conv(engine, f"sweep/f32/taps:{taps}", seconds), ran="gpu-tiered")
        return entries

    def test_one_kernel_under_three_names_is_ranked_once(self):
        own = [entry for taps in [8, 32] for entry in conv("gpu-tiered", f"sweep/f32/taps:{taps}", 2)]
        text = self.report(results(self.borrowers() + own))
        self.assertRegex(
            " ".join(row(text, "Which GPU kernel is fastest?")), "^gpu-tiered .* no other engine"
        )
        self.assertEqual(row(text, "taps in a mask"), ["gpu-tiered"])
        self.assertRegex(row(text, "8")[0], "^2.00 s")
        self.assertIn("gpu-cufft ran gpu-tiered on 8 taps and 32 taps", text)
        self.assertEqual(row(text, "gpu-fft")[-1], "ran gpu-tiered")
        self.assertNotIn("Speed of gpu-fft", text)
        self.assertEqual(row(text, "conv/gpu-fft/sweep/f32/taps:8 (ran gpu-tiered)")[0], "1.50 s")

    def test_the_kernel_that_ran_has_the_credit(self):
        text = self.report(results(self.borrowers()))
        self.assertEqual(row(text, "Which GPU kernel is fastest?")[0], "gpu-tiered")
        winner = row(text, "sweep/f32/taps:8 (GPU kernels)")
        self.assertEqual((winner[0], winner[-2]), ("gpu-cufft (ran gpu-tiered)", ""))

    def test_an_engine_that_borrows_for_some_masks_is_a_rival(self):
        mixed = labelled(conv("gpu-fft", "a/f32", 1), ran="gpu-fft + gpu-tiered")
        winner = row(self.report(results(mixed + conv("gpu-tiered", "a/f32", 2))), "a/f32 (GPU kernels)")
        self.assertRegex(winner[0], r"^gpu-fft \(ran gpu-fft \\?\+ gpu-tiered\)$")
        self.assertEqual(winner[-2:], ["gpu-tiered", "2.00×"])

    def test_a_stalled_launch_is_a_warning(self):
        text = self.report(results(stalled(synthetic.mpi(), "barrier")))
        self.assertRegex(top(text), "1 case had a stalled launch.*mpi/barrier/ranks:2 took 495 ns to 5.05 ms")
        self.assertEqual(row(text, "mpi/barrier/ranks:2")[1], "⚠ 10202× (stalled)")


if __name__ == "__main__":
    unittest.main()
