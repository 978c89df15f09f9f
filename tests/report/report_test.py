"""What a report says, read from its Markdown. browser_test.py covers how the page looks and behaves."""

import json
import re
import unittest

import synthetic
from synthetic import MARKUP, ReportCase, case, conv, engines, everything, results


def section(text, title):
    return text.split(f"\n## {title}\n")[1].split("\n## ")[0]


def row(text, first):
    """The other cells of the first table row that starts with that one."""
    line = next(line for line in text.splitlines() if line.startswith(f"| {first} |"))
    return [cell.strip() for cell in re.split(r"(?<!\\)\|", line)[2:-1]]


class Answers(ReportCase):
    def test_the_answers_come_first(self):
        top = self.report(results(engines())).split("\n## ")[0]
        self.assertEqual(
            row(top, "Did everything validate?"),
            ["✓ Yes", "9 timed cases passed. The worst error is 25% of what is allowed."],
        )
        self.assertEqual(
            row(top, "Which engine is fastest?"),
            [
                "cpu",
                "On 2 of 3 workloads, at 3.00× to 30.0× the speed of the runner-up. "
                "Otherwise fftw on tiny/f32.",
            ],
        )
        self.assertEqual(row(top, "How far from the floor?")[0], "2.00×")
        self.assertEqual(row(top, "What was not run?")[0], "No skips")

    def test_each_workload_has_its_winner(self):
        table = section(self.report(results(engines())), "Fastest engines")
        self.assertEqual(
            row(table, "morlet/f32"), ["cpu", "2.00×", "20.0 ms", "2.0%", "5.00 Gcoef/s", "fftw", "30.0×"]
        )
        self.assertEqual(row(table, "tiny/f32")[0], "fftw")

    def test_a_lead_within_the_spread_is_marked(self):
        text = self.report(results(conv("cpu", "a/f32", 1) + conv("fftw", "a/f32", 1.01)))
        self.assertEqual(row(text, "a/f32")[-1], "1.01× (within the spread)")
        self.assertEqual(row(text, "How far from the floor?")[0], "Not measured")

    def test_failures_and_skips_come_with_their_reasons(self):
        text = self.report(everything())
        self.assertEqual(row(text, "Did everything validate?")[0], "✗ No: 1 failed")
        self.assertEqual(row(text, "✗ conv/mine/short/f32"), ["mask 3, sample 7: expected 1, got 2"])
        self.assertEqual(row(text, "mine"), ["", "✗ failed, so it has no time"])
        self.assertEqual(row(text, "What was not run?"), ["2 cases", "Why: too slow (2)."])
        self.assertIn("conv/direct/short/f32: too slow; try short", section(text, "Not run"))

    def test_the_commonest_reason_to_skip_comes_first(self):
        skipped = [("a", "too slow"), ("b", "no GPU: no driver"), ("c", "no GPU: no driver")]
        text = self.report(results(skipped=skipped))
        self.assertEqual(row(text, "What was not run?"), ["3 cases", "Why: no GPU (2) and too slow (1)."])

    def test_a_file_without_times_claims_nothing(self):
        for file, answer in [
            (results(), "⚠ Nothing ran"),
            (results(skipped=[("conv/cpu/a/f32", "")]), "⚠ Nothing ran"),
            (results(failed=[("conv/cpu/a/f32", "crashed")]), "✗ No: 1 failed"),
        ]:
            text = self.report(file)
            self.assertEqual(row(text, "Did everything validate?")[0], answer)
            self.assertNotIn("Which engine", text)

    def test_a_plain_file_is_not_called_validated(self):
        text = self.report(synthetic.plain())
        self.assertEqual(row(text, "Did everything validate?")[0], "⚠ Unknown")
        self.assertEqual(row(text, "64"), ["10.0 µs"])
        self.assertNotIn("Which engine", text)
        self.assertNotIn("wavebench run", text)

    def test_a_validation_file_counts(self):
        text = self.report(results(engines()), synthetic.validation())
        self.assertIn("9 timed cases and 144 conformance cases passed", text)
        self.assertIn("gpu-tiered/f32 (kernels ran on the CPU)", section(text, "Conformance"))
        self.assertIn("1 platform finding.", row(text, "Did everything validate?")[1])
        self.assertIn("spawn is missing", section(text, "Platform findings"))
        self.assertNotIn("Comparison", text)
        text = self.report(synthetic.validation(failed=[("edge", "wrong")]))
        self.assertEqual(row(text, "✗ validate/gpu-tiered/f32/edge"), ["wrong"])
        text = self.report(synthetic.validation() | {"verdict": "failed"})
        self.assertEqual(row(text, "Did everything validate?")[0], "✗ No: 1 failed")

    def test_the_checks_of_the_mpi_library_count(self):
        mpi = {"passed": 32, "failed": [], "skipped": []}
        text = self.report(synthetic.validation() | {"engines": [], "mpi": mpi})
        self.assertIn("32 conformance cases passed", text)
        mpi["failed"] = [{"name": "job", "reason": "it hung"}]
        text = self.report(synthetic.validation(failed=[("edge", "wrong")]) | {"mpi": mpi})
        self.assertEqual(row(text, "✗ validate/mpi/job"), ["it hung"])

    def test_a_signal_of_ones_own_belongs_to_the_workload(self):
        jobs = [f"a/f32/input:{digest}" for digest in ("11", "22")]
        text = self.report(results([e for job in jobs for e in conv("cpu", job, 1) + conv("fftw", job, 4)]))
        for job in jobs:
            self.assertEqual(row(text, job)[0], "cpu")

    def test_a_real_run_is_understood(self):
        shape = ["--taps", "2,8", "--samples", "512", "--filter", "(fftw|direct|/write)/sweep/f32"]
        self.call("run", *shape, "--launches", "1", "--min-time", "0", "--out", "run.json")
        text = self.call("report", "run.json", "--out", "-").stdout
        self.assertEqual(row(text, "Did everything validate?")[0], "✓ Yes")
        self.assertRegex(row(text, "How far from the floor?")[0], r"^[\d.]+×$")
        self.assertCountEqual(row(text, "taps in a mask"), ["direct", "fftw", "floor"])

    def test_misleading_times_carry_a_warning(self):
        erratic = [case("a", 1)[0], case("a", 3)[1]]
        for file, warning in [
            (results(engines(), build_type="Debug"), "debug build"),
            (results(engines(launches=1)), "timed once"),
            (results(erratic), "1 of 1 case varied more than twofold"),
        ]:
            self.assertIn(warning, self.report(file).split("Did everything")[0])
        self.assertNotIn("⚠", self.report(results(engines())))


class Charts(ReportCase):
    def test_times_have_units_and_spread(self):
        chart = section(self.report(everything()), "Engines side by side")
        self.assertEqual(row(chart, "cpu"), ["20.0 ms (19.8 ms to 20.2 ms)", "2.00× floor"])
        self.assertIn("floor: 10.0 ms, 40.0 GB/s", chart)

    def test_accuracy_is_set_against_throughput(self):
        chart = section(self.report(results(engines())), "Accuracy against throughput")
        self.assertEqual(row(chart, "fftw"), ["morlet", "3e-7", "167 M/s (165 M/s to 168 M/s)"])

    def test_the_crossover_is_named(self):
        self.assertIn("fftw overtakes direct between 16 and 64 taps.", self.report(everything()))

    def test_a_sweep_does_not_outvote_the_workloads(self):
        self.assertEqual(row(self.report(everything()), "Which engine is fastest?")[0], "cpu")

    def test_a_default_that_the_name_omits_is_on_the_curve(self):
        file = results(conv("cpu", "a/f32", 1, threads=8) + conv("cpu", "a/f32/threads:1", 4, threads=1))
        self.assertRegex(row(section(self.report(file), "Crossover and scaling"), "8")[0], "^1.00 s")

    def test_an_absent_chart_has_its_command(self):
        self.assertIn("`wavebench run --taps", section(self.report(results(engines())), "Not charted"))
        self.assertNotIn("Not charted", self.report(everything()))

    def test_reads_of_a_shared_array_are_shown_as_a_bandwidth(self):
        reads = case("mpi/shared/read/node/ranks:2/bytes:1024", 1, bytes_per_second=2000)
        self.assertIn("### Reading a shared array", self.report(results(reads)))

    def test_gpu_transfers_are_shown(self):
        chart = section(self.report(everything()), "GPU kernels and transfers")
        self.assertIn("gpu-tiered over gpu-naive: 4.00× in its kernels and 2.00× with transfers", chart)
        self.assertEqual(
            row(chart, "gpu-tiered"),
            [
                "2.00 s (1.98 s to 2.02 s)",
                "6.00 s (5.94 s to 6.06 s)",
                "50% of FMA peak, hot L2 1.00 s, 67% transfers",
            ],
        )

    def test_the_file_says_which_engines_use_a_gpu_whatever_their_names(self):
        file = results(conv("gpu-like", "morlet/f32", 3) + conv("mine", "morlet/f32", 1))
        text = self.report(file | {"gpu_engines": ["mine"]})
        self.assertEqual(row(text, "morlet/f32")[0], "gpu-like")
        self.assertEqual(row(text, "morlet/f32 (GPU kernels)")[0], "mine")

    def test_other_settings_have_a_table_of_their_own_and_change_no_ranking(self):
        tuned = conv("gpu-tiered", "morlet/f32/tile:8", 0.5) + conv("gpu-naive", "morlet/f32/tile:8", 8.05)
        tuned += conv("gpu-tiered", "morlet/f32/chunk-samples:9/timing:end-to-end", 12)
        plain = self.report(results(synthetic.gpu()))
        text = self.report(results(tuned + synthetic.gpu()))
        for title in ("Fastest engines", "Engines side by side", "GPU kernels and transfers"):
            self.assertEqual(section(text, title), section(plain, title))
        self.assertNotIn("## Tuning", plain)
        table = section(text, "Tuning")
        self.assertEqual(row(table, "conv/gpu-tiered/morlet/f32"), ["tile:8", "500 ms", "2.0%", "4.00×"])
        self.assertRegex(table, r"gpu-naive/morlet/f32 \| default (?s:.*) tile:8 .*within the spread")
        self.assertEqual(
            row(table, "conv/gpu-tiered/morlet/f32/timing:end-to-end")[:2], ["default", "6.00 s"]
        )
        self.assertRegex(table, r"chunk-samples:9 .* 0.50+×")

    def test_a_kernel_time_does_not_beat_a_time_that_includes_the_copies(self):
        text = self.report(results(conv("cpu", "morlet/f32", 3) + synthetic.gpu()))
        self.assertEqual(row(text, "Which engine is fastest?")[0], "cpu")
        self.assertEqual(row(text, "morlet/f32")[-2:], ["gpu-tiered/timing:end-to-end", "2.00×"])
        self.assertEqual(row(text, "morlet/f32 (GPU kernels)")[:3], ["gpu-tiered", "4.00×", "2.00 s"])

    def test_mpi_is_charted_by_size_and_by_ranks(self):
        text = self.report(everything())
        self.assertRegex(row(text.split("### broadcast: latency")[1], "8 B")[0], "^1.00 µs")
        self.assertRegex(row(text.split("### broadcast: bandwidth")[1], "4 MiB")[0], "^9.98 GB/s")
        self.assertRegex(row(text.split("### counter: throughput")[1], "2")[0], "^450 k/s")
        fairness = text.split("### lock: fairness")[1]
        self.assertEqual(row(fairness, "4"), ["1", "0.25"])
        self.assertRegex(fairness, r"^\s+Oversubscribed at 4 ranks")
        self.assertIn("3 MPI cases had more ranks than processors", text.split("\n## ")[0])
        self.assertIn("returns another rank's data", section(text, "Platform findings"))

    def test_only_the_one_way_case_is_called_latency(self):
        calls = {"call_median_seconds": 1e-6, "call_p99_seconds": 2e-6, "call_max_seconds": 9e-6}
        entries = case("mpi/overlap/alltoall/ranks:2/bytes:8", 1, overlap=0.25, bus_bytes_per_second=1)
        for size in [1024, 8]:
            entries += case(f"mpi/latency/ranks:2/bytes:{size}", 1e-6, **calls)
            entries += case(f"mpi/ping-pong/ranks:2/bytes:{size}", 3e-6)
        for ranks in [2, 4]:
            entries += case(f"mpi/alltoall/ranks:{ranks}/bytes:8", 1, bus_bytes_per_second=ranks * 1e9)
        text = section(self.report(results(entries)), "MPI latency and bandwidth")
        charts = dict(chart.split("\n", 1) for chart in text.split("\n### ")[1:])
        self.assertEqual([title for title in charts if "atency" in title], ["One-way latency"])
        self.assertRegex(row(charts["One-way latency"], "8 B")[0], "^1.00 µs")
        self.assertRegex(row(charts["Round trip that probes and echoes"], "8 B")[0], "^3.00 µs")
        self.assertRegex(row(charts["Bus bandwidth of collectives"], "4")[0], "^4.00 GB/s")
        self.assertEqual(row(charts["Overlap of nonblocking collectives"], "alltoall, 8 B")[0], "25%")
        self.assertEqual(row(text, "mpi/latency/ranks:2/bytes:8"), ["1.00 µs", "2.00 µs", "9.00 µs"])
        self.assertNotIn("bytes:1024", text)

    def test_one_rank_count_gives_rows(self):
        entries = [entry for entry in synthetic.mpi() if "ranks:2" in entry["name"]]
        entries += case("mpi/overhead/barrier/ranks:2", 1, raw_ratio=1.02)
        entries += case("mpi/transform/strong/dynamic/ranks:2", 1, speedup=1.9)
        text = self.report(results(entries))
        self.assertEqual(row(text.split("### lock: fairness")[1], "classic")[0], "0.5")
        self.assertEqual(row(text.split("### The cost of our wrappers")[1], "barrier")[0], "1.02×")
        self.assertEqual(row(section(text, "Distributed transform"), "strong/dynamic")[0], "1.90×")


class SeveralFiles(ReportCase):
    def history(self, *times):
        return [
            results(engines(seconds, launches=10), commit=str(day) * 12, date=f"2001-01-0{day}T00:00:00Z")
            for day, seconds in enumerate(times, 1)
        ]

    def test_the_last_two_are_compared_and_all_are_in_the_trend(self):
        text = self.report(*self.history(0.04, 0.02, 0.03))
        self.assertEqual(row(text, "Did it get worse since 2.json?")[0], "✗ Worse")
        self.assertRegex(section(text, "Comparison"), r"\| conv/cpu/morlet/f32 \| \\?\+50.0% \| ✗ slower \|")
        trend = section(text, "Trend")
        self.assertRegex(row(trend, "2222222")[0], "^20.0 ms")
        self.assertEqual(
            row(trend, "conv/cpu/morlet/f32"), ["█▅▆", "−25.0%", "40.0 ms", "30.0 ms", "20.0 ms"]
        )

    def commits(self, times, **context):
        return [
            results(case("BM_a", seconds * (1 + 0.002 * (i * 7 % 5)), 1), gitrev=f"r{i + 1}", **context)
            for i, seconds in enumerate(times)
        ]

    def test_an_old_step_is_in_the_headline_and_is_marked(self):
        files = self.commits([0.01] * 16 + [0.012] * 14)
        text = self.report(*files)
        answer, detail = row(text, "Did it get worse over 30 files?")
        self.assertEqual(answer, "✗ Worse since r17")
        self.assertRegex(detail, r"BM.?_a: \\?\+20..% at r17")
        self.assertNotIn("No worse", text)
        self.assertRegex(section(text, "Trend"), r"✗ \\?\+20..% \| step at r17 \| 10.0 ms \| 12.[01] ms")
        self.assertRegex(section(text, "Trend"), r"Changed \\?\+20..% at r17")

    def test_the_headline_is_green_only_for_a_history_that_never_slowed(self):
        for times, answer in [
            ([0.01] * 5 + [0.02] + [0.01] * 6, "✓ No worse"),
            ([0.01] * 4 + [0.02] * 4 + [0.01] * 4, "No slowdown remains"),
            ([0.01] * 11 + [0.013], "✗ Worse since r12"),
            ([0.01] * 10 + [0.002, 0.01], "No lasting slowdown"),
            ([0.01, 0.01, 0.01, 0.02] * 3, "⚠ Slow, not yet confirmed"),
            ([0.01] * 7 + [0.02] * 4 + [0.01], "Recovered, not yet confirmed"),
        ]:
            text = self.report(*self.commits(times))
            self.assertNotIn("timed once", text)
            self.assertEqual(row(text, "Did it get worse over 12 files?")[0], answer)

    def test_a_flat_history_does_not_hide_a_new_failure(self):
        files = self.commits([0.01] * 8)
        files[-1]["failed"] = [{"name": "BM_b", "reason": "wrong"}]
        self.assertEqual(row(self.report(*files), "Did it get worse since 7.json?")[0], "✗ Worse")

    def test_the_threshold_is_the_comparisons(self):
        text = self.report(*self.history(0.02, 0.03), options=["--threshold", "80"])
        self.assertEqual(row(text, "Did it get worse since 1.json?")[0], "✓ No worse")

    def test_too_few_launches_decide_nothing(self):
        text = self.report(results(engines(launches=1)), results(engines(0.04, launches=1)))
        self.assertEqual(row(text, "Did it get worse since 1.json?")[0], "⚠ Cannot tell")

    def test_another_machine_is_said_first(self):
        for options in [[], ["--merge"]]:
            text = self.report(results(engines()), results(engines(), cpu="Other CPU"), options=options)
            self.assertIn("Synthetic CPU → Other CPU", text.split("Did everything")[0])

    def test_files_can_be_ordered_by_date_across_time_zones(self):
        first, second, third = self.history(0.04, 0.02, 0.03)
        second["context"]["date"] = "2001-01-03T01:00:00+02:00"
        self.assertIn("may be out of order", self.report(third, first, second))
        text = self.report(third, first, second, options=["--by-date"])
        self.assertNotIn("not in the order", text)
        self.assertEqual(row(section(text, "Trend"), "conv/cpu/morlet/f32")[0], "█▅▆")

    def test_merged_files_keep_their_own_floors_and_every_failure(self):
        first = results(
            engines(), failed=[("conv/cpu/b/f32", "wrong")], skipped=[("mpi/barrier/ranks:2", "no MPI")]
        )
        second = results(case("limit/write/morlet/f32", 1) + conv("cpu", "b/f32", 1) + synthetic.mpi())
        text = self.report(first, second, options=["--merge"])
        self.assertEqual(row(text, "morlet/f32")[1], "2.00×")
        self.assertEqual(row(text, "b/f32")[0], "✗ none passed")
        self.assertEqual(row(text, "What was not run?")[0], "No skips")
        self.assertNotIn("Comparison", text)


class Input(ReportCase):
    def test_names_stay_text_in_markdown(self):
        text = self.report(synthetic.marked_up(), synthetic.marked_up(), options=["--title", MARKUP])
        self.assertGreater(text.count("onerror"), 30)
        for markup in ["<img", "</script", "*a*", "[b](c)", "`d`", "&amp; |"]:
            self.assertNotIn(markup, text)
        for table in re.findall(r"(?:^\|.*\n)+", text, re.MULTILINE):
            self.assertEqual(
                len({len(re.findall(r"(?<!\\)\|", line)) for line in table.splitlines()}), 1, table
            )

    def test_any_file_name_works(self):
        for name in ["[a,b]", "[]", "a b&<c>.json", "-x.json"]:
            self.save(name, results(engines()))
            self.call("report", "--out", "[c,d]", "--format", "html", "--", name)
            self.assertTrue((self.folder / "[c,d]").read_text().startswith("<!DOCTYPE html>"))
        self.assertIn("✓ Yes", self.call("report", "[a,b]", "--out", "-").stdout)
        self.assertIn(
            "✓ Yes", self.call("report", "-", "--out", "-", stdin=json.dumps(results(engines()))).stdout
        )

    def test_a_file_that_powershell_saved_works(self):
        (self.folder / "a.json").write_text(json.dumps(results(engines())), encoding="utf-16")
        self.assertIn("✓ Yes", self.call("report", "a.json", "--out", "-").stdout)

    def test_the_folder_of_a_file_is_not_published(self):
        self.save("a.json", results(engines()))
        self.assertNotIn(self.folder.name, self.call("report", self.folder / "a.json", "--out", "-").stdout)

    def test_odd_numbers_and_names_make_a_report(self):
        entries = []
        for number, seconds in enumerate([0, 1e-300, 1e290]):
            counters = {
                "items_per_second": seconds,
                "bytes_per_second": -1,
                "rel_l2": seconds,
                "fairness": -1,
            }
            for name in [
                "conv/e{}/a/f32",
                "conv/gpu-{}/a/f32",
                "conv/e/a/f32/taps:{}",
                "mpi/lock/ranks:{}",
                "mpi/a/bytes:{}",
            ]:
                entries += case(name.format(number), seconds, 3, {"floor": "conv/e0/a/f32"}, **counters)
        for name in ["conv", "mpi", "limit", "/", ":", "conv//", "mpi/a/bytes:nan", "mpi/lock/ranks:x"]:
            entries += case(name, 1)
        page = self.report(results(entries), results(entries), out="odd.html")
        self.assertNotRegex(page, r'="-?(nan|inf)')

    def test_bad_input_is_one_line_and_leaves_the_old_report(self):
        good = self.save("good.json", results(engines()))
        self.save("old.html", "old")
        damaged = synthetic.validation() | {"engines": 3}
        for arguments, cause in [
            (["absent.json"], "absent.json"),
            ([good, self.save("cut.json", json.dumps(results())[:40])], "cut.json"),
            ([self.save("empty.json", "")], "empty.json"),
            ([self.save("new.json", results(wavebench_schema=2))], "newer"),
            ([self.save("damaged.json", damaged)], "damaged.json"),
            (
                [self.save("deep.json", '{"wavebench_validation":' + "[" * 10**5 + "]" * 10**5 + "}")],
                "deep.json",
            ),
            ([self.save("undated.json", results(date="")), "--by-date"], "undated.json"),
            ([good, "--threshold", "-1"], "--threshold"),
            ([good, "--format", "pdf"], "'pdf'"),
            ([good, "--out", "report.pdf"], ".html or .md"),
            ([good, "--out", "absent/report.md"], "absent/report.md"),
            (["./old.html"], "also an input"),
            ([], "FILE.json"),
        ]:
            with self.subTest(arguments):
                error = self.call("report", "--out", "old.html", *arguments, status=2).stderr
                self.assertEqual(len(error.splitlines()), 1, error)
                self.assertIn(cause, error)
                self.assertEqual((self.folder / "old.html").read_text(), "old")


if __name__ == "__main__":
    unittest.main()
