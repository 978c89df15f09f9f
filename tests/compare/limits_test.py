"""`wavebench check`, and `compare --limits`, from the command line."""

import csv
import json
import subprocess
import unittest
import xml.etree.ElementTree as ET
from pathlib import Path

from compare_case import WAVEBENCH, CompareCase, verdicts
from written_json import parse_written

REFERENCE = Path("results/reference.json")


def entries(name, *milliseconds, **counters):
    return [
        {"name": name, "launch": launch, "real_time": time, "time_unit": "ms"} | counters
        for launch, time in enumerate(milliseconds)
    ]


def outcomes(check):
    return {(value["name"], value.get("metric")): value["verdict"] for value in check["values"]}


class LimitsCase(CompareCase):
    def file(self, name, document):
        path = self.folder / name
        path.write_text(document if isinstance(document, str) else json.dumps(document), encoding="utf-8")
        return path

    def run_file(self, benchmarks, name="run.json", **rest):
        return self.file(name, {"context": {"wavebench_schema": 1}, "benchmarks": benchmarks} | rest)

    def side(self, name, factor=1, **counters):
        times = [factor * (1 + launch / 1000) for launch in range(10)]
        return self.run_file(entries("tight", *times, **counters) + entries("loose", *times), name)

    def limits(self, *limits, **rest):
        document = {"wavebench_limits_schema": 1, "limits": limits} | rest
        return self.file("limits.json", parse_written(json.dumps(document), "limits.schema.json"))

    def wavebench(self, *arguments, status=0):
        done = subprocess.run([WAVEBENCH, *arguments], capture_output=True, encoding="utf-8", check=False)
        self.assertEqual(done.returncode, status, done.stdout + done.stderr)
        return done

    def check(self, run, limits, *flags, status=0):
        done = self.wavebench("check", run, "--limits", limits, "--format", "json", *flags, status=status)
        return parse_written(done.stdout, "check.schema.json")

    def write(self, run, *flags):
        path = self.folder / "written.json"
        self.notes = self.wavebench("check", run, "--write-limits", path, *flags).stderr
        return path, parse_written(path.read_text(), "limits.schema.json")["limits"]

    def assert_check_refused(self, arguments, *causes):
        with self.subTest(causes):
            done = self.wavebench("check", *arguments, status=2)
            self.assertEqual((done.stdout, len(done.stderr.splitlines())), ("", 1), done.stderr)
            for cause in causes:
                self.assertIn(cause, done.stderr)


class Check(LimitsCase):
    def test_bounds_are_inclusive_and_in_the_limits_unit(self):
        times = {"low": 0.949, "least": 0.95, "most": 1.1, "high": 1.1000001}
        run = self.run_file([e for name, time in times.items() for e in entries(name, time)])
        limits = self.limits({"pattern": "", "reference": 1000, "unit": "µs", "lower": "-5%", "upper": "10%"})
        check = self.check(run, limits, status=1)
        self.assertEqual(list(outcomes(check).values()), ["below", "within", "within", "above"])
        self.assertAlmostEqual(check["values"][0]["low"], 0.00095, places=12)
        self.assertIn(
            "high: real_time is 1100.0001 us (+10.0%), and must be 950 us to 1100 us (limits[0])",
            self.wavebench("check", run, "--limits", limits, status=1).stdout,
        )

    def test_rates_counters_and_references_that_are_not_positive(self):
        run = self.run_file(entries("a", 1, bytes_per_second=2**30, allocs=1, drift=-104, cpu_time=3))
        for limit, verdict in [
            ({"metric": "bytes_per_second", "min": 1.07, "unit": "GB/s"}, "within"),
            ({"metric": "bytes_per_second", "min": 1.07, "unit": "GiB/s"}, "below"),
            ({"metric": "allocs", "reference": 0, "upper": "50%", "lower": None}, "above"),
            ({"metric": "allocs", "reference": 1, "tolerance": "50%", "max": 0.9}, "above"),
            ({"metric": "drift", "reference": -100, "lower": "5%", "upper": "1%"}, "within"),
            ({"metric": "drift", "reference": -100, "lower": "1%", "upper": "5%"}, "below"),
            ({"metric": "cpu_time", "max": 2, "unit": "ms"}, "above"),
        ]:
            with self.subTest(limit):
                check = self.check(run, self.limits({"name": "a"} | limit), status=int(verdict != "within"))
                self.assertEqual(list(outcomes(check).values()), [verdict])

    def test_the_median_is_held_but_the_worst_error_ratio(self):
        benchmarks = entries("a", 1, 9, 1, error_ratio=0.1)
        benchmarks[0]["error_ratio"] = 0.7
        limits = self.limits(
            {"name": "a", "max": 2, "unit": "ms"}, {"name": "a", "metric": "error_ratio", "max": 0.5}
        )
        check = self.check(self.run_file(benchmarks), limits, status=1)
        self.assertEqual([value["value"] for value in check["values"]], [0.001, 0.7])

    def test_the_last_limit_to_give_a_key_holds(self):
        run = self.run_file(entries("a", 1.2) + entries("b", 1.2) + entries("c", 1.2) + entries("d", 1.2))
        limits = self.limits(
            {"name": "a", "reference": 9, "unit": "ms"},
            {"pattern": ".", "reference": 1, "unit": "ms", "upper": "10%"},
            {"pattern": "^[bc]", "upper": "30%"},
            {"name": "c", "max": 1.1, "unit": "ms"},
            {"name": "d", "upper": None},
        )
        check = self.check(run, limits, status=1)
        self.assertEqual(
            [(value["name"], value["verdict"], value["limits"]) for value in check["values"]],
            [("a", "above", [1]), ("b", "within", [1, 2]), ("c", "above", [1, 2, 3])],
        )
        self.assertEqual(check["uncovered"], ["d"])
        self.assertEqual(check["idle"], ["limits[0], for 'a': later limits replace it"])

    def test_what_cannot_be_held_fails(self):
        run = self.run_file(entries("a", 1, allocs=0), skipped=[{"name": "gpu", "reason": "no GPU"}])
        good = {"name": "a", "max": 2, "unit": "ms"}
        self.assertEqual(self.check(run, self.limits(good))["outcome"], "passed")
        for limit, verdict, note in [
            (good | {"name": "b"}, "unmatched", "no such case"),
            ({"pattern": "^b", "max": 2, "unit": "ms"}, "unmatched", "no case matches"),
            (good | {"name": "gpu"}, "skipped", "no GPU"),
            ({"name": "a", "metric": "alocs", "max": 0}, "missing", "allocs, real_time"),
            (good | {"metric": "cpu_time"}, "missing", "allocs, real_time"),
        ]:
            with self.subTest(limit):
                last = self.check(run, self.limits(good, limit), status=1)["values"][-1]
                self.assertEqual(last["verdict"], verdict)
                self.assertIn(note, last["note"])
        run = self.run_file(entries("a", 1), failed=[{"name": "unlimited", "reason": "wrong"}])
        self.assertEqual(outcomes(self.check(run, self.limits(good), status=1))["unlimited", None], "failed")

    def test_a_partial_run_or_one_held_to_nothing_never_passes(self):
        run = self.run_file(entries("a", 1), context={"partial": True})
        self.assertTrue(
            self.check(run, self.limits({"name": "a", "max": 2, "unit": "s"}), status=2)["partial"]
        )
        self.check(run, self.limits({"name": "a", "max": 2, "unit": "ns"}), status=1)
        check = self.check(
            self.run_file(entries("a", 1)), self.limits({"name": "a", "upper": "5%"}), status=2
        )
        self.assertIn("nothing was held to a limit", check["headline"])

    def test_uncovered_cases_and_the_filter(self):
        run = self.run_file(entries("a", 1) + entries("b", 1))
        limits = self.limits({"name": "a", "max": 2, "unit": "s"}, {"name": "c", "max": 2, "unit": "s"})
        check = self.check(run, limits, "--filter", "a|b")
        self.assertEqual(check["headline"], "Passed: 1 value within limits; 1 case with no limit.")
        self.check(run, limits, "--filter", "a|b", "--fail-on-uncovered", status=1)
        self.check(run, limits, "--filter", "a|c", status=1)
        self.check(run, limits, "--filter", "z", status=2)

    def test_a_changed_library_and_a_new_finding_come_first(self):
        known = [{"name": "mpi/old", "detail": "known"}]
        context = {"mpi_library": "MPICH 4.0.2", "cpu": "x"}
        limits, _ = self.write(self.run_file(entries("a", 1), context=context, findings=known))
        findings = [*known, {"name": "mpi/small-window", "detail": "lost bytes"}]
        run = self.run_file(
            entries("a", 1), context={"mpi_library": "MPICH 5", "cpu": "y"}, findings=findings
        )
        for name in ["table", "markdown"]:
            text = self.wavebench("check", run, "--limits", limits, "--format", name).stdout
            places = [text.index(word) for word in ["MPICH 5", "mpi/small-window", "cpu: x", "real_time"]]
            self.assertEqual(places, sorted(places))
            self.assertNotIn("mpi/old", text)
        check = self.check(run, limits)
        self.assertEqual(
            (check["differences"][0]["field"], check["new_findings"]), ("mpi_library", findings[1:])
        )
        self.assertIn("MPICH 5", self.wavebench("check", run, "--limits", limits, "--format", "csv").stdout)

    def test_every_format_keeps_names_as_text(self):
        name = '=<b>|"é",\x1b[2J'
        run = self.run_file(entries(name, 3) + entries("fine", 1) + entries("free", 1))
        limits = self.limits({"pattern": "-free", "max": 2, "unit": "ms"})
        paths = {kind: self.folder / f"out.{kind}" for kind in ["txt", "md", "xml", "csv"]}
        done = self.wavebench(
            "check", run, "--limits", limits, *[f"--out={p}" for p in paths.values()], status=1
        )
        self.assertEqual(paths["txt"].read_text(encoding="utf-8"), done.stdout)
        for path in paths.values():
            self.assertNotIn(b"\x1b", path.read_bytes())
        self.assertNotIn(b"<b>", paths["md"].read_bytes())
        suite = ET.parse(paths["xml"]).find("testsuite")
        self.assertEqual([suite.get(key) for key in ["tests", "failures", "skipped"]], ["3", "1", "1"])
        with paths["csv"].open(encoding="utf-8-sig", newline="") as file:
            rows = [(row["name"], row["verdict"], row["value"], row["unit"]) for row in csv.DictReader(file)]
        expected = [('\'=<b>|"é", [2J', "above", "0.003", "s"), ("fine", "within", "0.001", "s")]
        self.assertEqual(rows, [*expected, ("free", "no limit", "", "")])

    def test_a_bad_file_is_refused_with_the_place(self):
        run = self.run_file(entries("a", 1))
        good = '{"name": "a", "max": 1, "unit": "s"}'
        for limit, cause in [
            ('{"name": "a", "uper": "5%"}', "'uper' in limits[1] is not a known key"),
            ('{"name": "a", "upper": 0.05}', "'upper' in limits[1] is not a percentage"),
            ('{"name": "a", "upper": "-5%"}', "'upper' in limits[1] has the wrong sign"),
            ('{"name": "a", "lower": "+5%"}', 'has the wrong sign: write it as "-10%"'),
            ('{"name": "a", "upper": "1e9%"}', "is above 1000000%"),
            ('{"name": "a", "metric": "items_per_second", "min": 1, "unit": "GB/s"}', "takes /s or FLOP/s"),
            ('{"name": "a", "metric": "bytes_per_second", "min": 1, "unit": "GB"}', "takes B/s or /s"),
            ('{"name": "a", "lower": "nan%"}', "'lower' in limits[1] is not a percentage"),
            ('{"name": "a", "upper": "1%", "upper": "9%"}', "'upper' comes twice in limits[1]"),
            ('{"pattern": "(", "upper": "5%"}', "'pattern' in limits[1] is bad"),
            ('{"name": "a", "pattern": "a", "upper": "5%"}', "limits[1] needs either"),
            ('{"name": "a"}', "limits[1] sets no limit"),
            ('{"name": "a", "max": 1}', "'unit' in limits[1] is missing"),
            ('{"name": "a", "max": "1 ms"}', "'max' in limits[1] is not a number"),
            ('{"name": "a", "max": 1, "unit": "GB"}', "takes ns, us, ms or s"),
            ('{"name": "a", "metric": "n", "max": 1, "unit": "ms"}', "'unit' in limits[1] is 'ms'"),
            ('{"name": "a", "metric": "n", "min": 2, "max": 1}', "'min' in limits[1] is above 'max'"),
            (
                '{"name": "a", "reference": 1, "unit": "s"}',
                "limits[1] gives 'a' a reference and no tolerance",
            ),
            ("7", "limits[1] is not an object"),
            ("", "line 2, column"),
            ("[" * 9999, "nested too deeply"),
        ]:
            path = self.file("bad.json", f'{{"wavebench_limits_schema": 1, "limits": [{good},\n{limit}]}}')
            self.assert_check_refused([run, "--limits", path], cause)
        for text, cause in [
            ("", "is empty"),
            (f'{{"limits": [{good}]}}', '"wavebench_limits_schema": 1'),
            ('{"limits": [{"new": 1}], "wavebench_limits_schema": 2}', "use a newer wavebench"),
            ('{"wavebench_limits_schema": 1, "limits": []}', "'limits' in the top level is empty"),
            ('{"wavebench_limits_schema": 1, "limit": []}', "'limit' in the top level is not a known key"),
            (run.read_text(), "it is a result file"),
        ]:
            self.assert_check_refused([run, "--limits", self.file("bad.json", text)], "bad.json", cause)

    def test_bad_usage(self):
        run, limits = self.run_file(entries("a", 1)), self.limits({"name": "a", "max": 1, "unit": "s"})
        self.assert_check_refused([run], "--limits FILE is required")
        self.assert_check_refused([run, "--limits", limits, "--tolerance", "5"], "only with --write-limits")
        self.assert_check_refused([run, "--limits", limits, "--out", limits], "--out")
        self.assert_check_refused([limits, "--limits", limits], "cannot read results", "a limits file")
        self.assert_check_refused([limits, "--limits", run], "swapped")


class WriteLimits(LimitsCase):
    def scaled(self, source, factor):
        document = json.loads(source.read_text())
        for entry in document["benchmarks"]:
            entry["real_time"] *= factor
            entry |= {key: value / factor for key, value in entry.items() if key.endswith("_per_second")}
        return self.file("scaled.json", document)

    def test_a_real_run_passes_and_fails_at_half_speed(self):
        for flags in [["--tolerance", "0"], []]:
            limits, _ = self.write(REFERENCE, *flags)
            self.check(REFERENCE, limits)
            self.check(self.scaled(REFERENCE, 0.5), limits)
            values = self.check(self.scaled(REFERENCE, 2), limits, status=1)["values"]
            for metric, verdict in [("real_time", "above"), ("items_per_second", "below")]:
                self.assertEqual({v["verdict"] for v in values if v["metric"] == metric}, {verdict})

    def test_tolerances_allow_for_spread_but_not_for_an_outlier(self):
        run = self.run_file(
            entries("steady", 2, 2, 2)
            + entries("spread", 1.9, 2, 2.2)
            + entries("outlier", *[2] * 11, 50)
            + entries("wild", 1, 2, 9)
        )
        _, limits = self.write(run, "--tolerance", "5%")
        self.assertEqual([limit["upper"] for limit in limits], ["+5%", "+20%", "+5%", "+80%"])
        self.assertEqual({(limit["reference"], limit["unit"]) for limit in limits}, {(2, "ms")})
        self.assertIn("1 case, such as 'wild', varied", self.notes)
        for tolerance in ["79", "200"]:
            self.write(self.run_file(entries("a", 10, 10.1, 10.4)), "--tolerance", tolerance)
            self.assertNotIn("varied", self.notes)

    def test_aggregates_widen_a_counter_by_its_own_deviation(self):
        rows = [
            entries("a", time, rss=rss, run_type="aggregate", aggregate_name=kind, repetitions=5)[0]
            for kind, time, rss in [("mean", 1, 100), ("stddev", 0, 10)]
        ]
        self.assertEqual([limit["upper"] for limit in self.write(self.run_file(rows))[1]], ["+10%", "+37%"])

    def test_a_faster_run_breaks_no_limit_on_a_time_or_a_throughput(self):
        def run(time):
            counters = dict.fromkeys(["nv/batch/time/gpu/mean", "setup_ms", "elapsed"], time)
            counters |= {"nv/cold/bw/global/utilization": 0.2 / time, "nv/cold/sm_clock_rate/mean": time}
            return self.run_file(entries("a", time, **counters))

        limits, _ = self.write(run(1))
        self.check(run(0.5), limits)
        verdicts = [value["verdict"] for value in self.check(run(2), limits, status=1)["values"]]
        self.assertEqual(sorted(verdicts), ["above"] * 4 + ["below"])

    def test_a_filter_refreshes_its_cases_and_keeps_every_other_limit(self):
        time = {"metric": "real_time", "reference": 1, "unit": "s", "upper": "+3%"}
        old = [
            {"name": "a", "max": 4, "comment": "agreed"} | time,
            {"name": "b", "lower": "-2.5%"} | time,
            {"name": "a", "metric": "error_ratio", "max": 0.5, "comment": {"by": ["hand"]}},
            {"pattern": "^c", "metric": "real_time", "upper": None},
        ]
        rest = {"context": {"cpu": "old"}, "comment": ["ours"]}
        path = self.file("old.json", self.limits(*old, **rest).read_text() + " // loose")
        run = self.run_file(entries("a", 500) + entries("b", 7) + entries("c", 9), context={"cpu": "new"})
        done = self.wavebench("check", run, "--write-limits", path, "--filter", "a|c")
        self.assertIn("kept 3 other limits of the old file, such as that for 'b'", done.stderr)
        self.assertIn("dropped the old file's // and /* */ comments", done.stderr)
        written = parse_written(path.read_text(), "limits.schema.json")
        added = time | {"name": "c", "reference": 9, "unit": "ms", "upper": "+10%"}
        self.assertEqual(
            written["limits"], [old[0] | {"reference": 0.5, "upper": "+10%"}, old[1], added, *old[2:]]
        )
        self.assertEqual({key: written[key] for key in rest}, rest)
        self.assertIn("dropped 2 other limits", self.wavebench("check", run, "--write-limits", path).stderr)

    def test_a_filter_leaves_a_file_that_it_cannot_read(self):
        run, path = self.run_file(entries("a", 1)), self.file("typo.json", '{"limits": [,')
        self.assert_check_refused([run, "--write-limits", path, "--filter", "a"], "JSON is invalid")
        self.assertEqual(path.read_text(), '{"limits": [,')
        self.wavebench("check", run, "--write-limits", self.file("empty.json", ""), "--filter", "a")

    def test_counters_are_held_on_their_bad_side(self):
        counters = {
            "allocs_per_iter": 0,
            "max_bytes_used": 123457,
            "bytes_per_second": 2e9,
            "n": 7,
            "threads": 1,
        }
        _, limits = self.write(self.run_file(entries("a", 1, 1, **counters)), "--tolerance", "25")
        self.assertEqual(
            {
                limit["metric"]: (limit["reference"], limit.get("lower"), limit.get("upper"))
                for limit in limits
            },
            {
                "real_time": (1, None, "+25%"),
                "allocs_per_iter": (0, None, "+25%"),
                "max_bytes_used": (123457, None, "+25%"),
                "bytes_per_second": (2, "-20%", None),
                "n": (7, "-20%", "+25%"),
            },
        )

    def test_a_name_matches_only_itself(self):
        names = ["a.c", "abc", "abc/2", "all", "-a", "f<(int*)[2]>", 'é"\\\n']
        run = self.run_file([e for i, name in enumerate(names) for e in entries(name, 10**i)])
        limits, _ = self.write(run)
        self.assertEqual([v["limits"] for v in self.check(run, limits)["values"]], [[i] for i in range(7)])

    def test_each_spelling_writes_the_same_file(self):
        run, path = self.run_file(entries("a", 1)), self.folder / "other.json"
        expected = self.write(run)[0].read_text()
        for arguments in [
            [run, "--limits", path, "--write-limits"],
            ["--write-limits", run, f"--limits={path}"],
        ]:
            path.write_text("old")
            self.wavebench("check", *arguments)
            self.assertEqual(path.read_text(), expected)
        self.assertEqual(self.wavebench("check", run, "--write-limits", "-").stdout, expected)

    def test_a_bad_run_is_refused_and_no_result_is_replaced(self):
        path = self.file("kept.json", "old")
        for benchmarks, rest, cause in [
            (entries("a", 1), {"failed": [{"name": "b", "reason": "wrong"}]}, "'b' failed (wrong)"),
            (entries("a", 1), {"context": {"partial": True}}, "partial"),
            (entries("a", 1, labels={"oversubscribed": "true"}), {}, "more ranks than processors"),
            ([], {}, "no timed case"),
        ]:
            self.assert_check_refused([self.run_file(benchmarks, **rest), "--write-limits", path], cause)
        self.assertEqual(path.read_text(), "old")
        run, other = self.run_file(entries("a", 1)), self.run_file(entries("a", 1), "other.json")
        self.assert_check_refused([run, "--write-limits", run], "--write-limits")
        self.assert_check_refused([run, "--write-limits", other], "would replace the result file")
        self.assertEqual(run.read_text(), other.read_text())


class CompareWithLimits(LimitsCase):
    def test_tolerances_are_thresholds_and_flags_override_them(self):
        limits = self.limits({"pattern": ".", "upper": "2%"}, {"name": "loose", "upper": "30%"})
        arguments = [self.side("base.json"), self.side("new.json", 1.04), "--limits", limits]
        self.assertEqual(
            verdicts(self.compare(*arguments, status=1)), {"tight": "slower", "loose": "unchanged"}
        )
        self.compare(*arguments, "--threshold", "tight=10")

    def test_counters_are_gated_on_the_sides_that_have_a_tolerance(self):
        base = self.side("base.json", n=100)
        for sides, value, status in [
            ({"upper": "5%"}, 105, 0),
            ({"upper": "5%"}, 106, 1),
            ({"upper": "5%"}, 50, 0),
            ({"tolerance": "5%"}, 94, 1),
            ({"tolerance": "5%"}, 106, 1),
        ]:
            limits = self.limits({"pattern": ".", "metric": "n"} | sides)
            self.compare(base, self.side("new.json", n=value), "--limits", limits, status=status)
        limits = self.limits({"pattern": ".", "metric": "m", "upper": "5%"})
        self.assert_refused([base, base, "--limits", limits], "no case has a counter 'm'")

    def test_a_counter_held_from_both_sides_is_reported_once(self):
        base = self.side("base.json", n=100)
        limits = self.limits({"pattern": ".", "metric": "n", "lower": "5%", "upper": "20%"})
        for value, verdict, tolerance in [
            (90, "worse", 0.05),
            (97, "unchanged", 0.05),
            (110, "unchanged", 0.2),
        ]:
            arguments = [base, self.side("new.json", n=value), "--limits", limits]
            (counter,) = self.compare(*arguments, status=int(verdict == "worse"))["counters"]
            self.assertEqual((counter["verdict"], counter["tolerance"]), (verdict, tolerance))

    def test_only_a_counter_named_by_the_flag_passes_undecided_times(self):
        run = self.run_file(entries("a", 1, 1.01, 1.02, n=7))
        limits, _ = self.write(run)
        self.compare(run, run, "--limits", limits, status=2)
        self.compare(run, run, "--limits", limits, "--counter", "n")

    def test_limits_that_gate_nothing_are_named(self):
        base = self.side("base.json")
        limits = self.limits(
            {"name": "tight", "upper": "5%"},
            {"name": "lose", "upper": "5%"},
            {"name": "loose", "max": 1, "unit": "ns"},
        )
        advice = " ".join(self.compare(base, base, "--limits", limits)["advice"])
        self.assertRegex(advice, r"1 limit, such as limits\[1\], matched no compared case")
        self.assertRegex(advice, r"1 limit, such as limits\[2\], .*'wavebench check'")


class Csv(LimitsCase):
    def test_a_history(self):
        files = [
            self.run_file(
                entries("a", (1 + i % 3 / 100) * (2 if i >= 8 else 1)),
                f"{i}.json",
                context={"gitrev": f"c{i}"},
            )
            for i in range(20)
        ]
        (row,) = csv.DictReader(self.wavebench("history", *files, "--format", "csv").stdout.splitlines())
        self.assertEqual((row["name"], row["kind"], row["commit"]), ("a", "step", "c8"))
        self.assertAlmostEqual(float(row["ratio"]), 2, delta=0.03)
        rows = csv.DictReader(self.wavebench("report", *files, "--out=-", "--format=csv").stdout.splitlines())
        self.assertEqual([row["commit"] for row in rows], [f"c{i}" for i in range(20)])

    def test_a_comparison(self):
        base = self.side("base.json")
        path = self.folder / "out.csv"
        cases = self.compare(base, self.side("new.json", 1.5), "--out", path, status=1)["cases"]
        rows = csv.DictReader(path.read_text().splitlines())
        self.assertEqual(
            [(row["name"], row["verdict"], float(row["ratio"])) for row in rows],
            [(case["name"], "slower", case["ratio"]) for case in cases],
        )


if __name__ == "__main__":
    unittest.main()
