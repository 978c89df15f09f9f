"""`wavebench compare` on result files."""

import json
import math
import random
import subprocess
import unittest
from pathlib import Path
from xml.etree import ElementTree

from compare_case import CompareCase, verdicts
from scipy import stats
from written_json import parse_written


def steady(time, launches=10):
    return [time * (1 + launch / 1e4) for launch in range(launches)]


class FileCase(CompareCase):
    def write(self, name, cases, unit="ns", context=None, counters=None, **lists):
        entries = [
            {"name": case, "launch": launch, "real_time": time, "time_unit": unit} | (counters or {})
            for case, times in cases.items()
            for launch, time in enumerate(times)
        ]
        path = self.folder / name
        path.write_text(
            json.dumps({"context": context or {"wavebench_schema": 1}, "benchmarks": entries} | lists)
        )
        return path


class Verdicts(FileCase):
    def test_units_are_converted(self):
        base = self.write("base", {"a": steady(1), "b": steady(1.8e-6)}, "ms")
        new = self.write("new", {"a": steady(999), "b": steady(2.2e-3)}, "us")
        self.assertEqual(verdicts(self.compare(base, new, status=1)), {"a": "unchanged", "b": "slower"})
        self.assertIn(
            "b: +22.2% (+22.2% to +22.3%), from 1.80 ns to 2.20 ns", self.call(base, new, status=1).stdout
        )
        self.call(base, new, "--threshold", "25%")
        self.call(base, new, "--filter", "a")

    def test_p_values_are_scipys(self):
        noise = random.Random(1)
        for size, method in ((5, "exact"), (23, "exact"), (48, "exact"), (80, "asymptotic")):
            old = [math.exp(noise.gauss(0, 0.01)) for _ in range(size + 2)]
            new = [math.exp(noise.gauss(0.007, 0.01)) for _ in range(size)]
            case = self.compare(self.write("base", {"a": old}), self.write("new", {"a": new}))["cases"][0]
            self.assertAlmostEqual(case["p_value"] / stats.mannwhitneyu(old, new, method=method).pvalue, 1, 6)

    def test_three_launches_lead_to_a_recipe_that_works(self):
        base = self.write("base", {str(case): steady(1, 3) for case in range(40)})
        done = self.call(base, base, status=2)
        self.assertIn("inconclusive (too few samples: needs 7 a side)", done.stdout)
        self.assertIn("wavebench run --launches 10", done.stdout)
        self.assertIn("every case is inconclusive", done.stderr)
        base = self.write("base", {str(case): steady(1, 10) for case in range(40)})
        self.call(base, base, "--fail-on-inconclusive")

    def test_a_different_machine_is_said_first(self):
        base = self.write("base", {"a": steady(1)}, context={"threads": 2, "date": "1"})
        new = self.write("new", {"a": steady(1)}, context={"threads": 4, "date": "2"})
        lines = self.call(base, new).stdout.splitlines()
        self.assertIn("machine or the build differs", lines[0])
        self.assertEqual(lines[1:3], ["  threads: 2 in base, 4 in new", ""])

    def test_thresholds_by_case(self):
        base = self.write("base", {"a=1": steady(1), "b": steady(1)})
        new = self.write("new", {"a=1": steady(1.1), "b": steady(1.03)})
        comparison = self.compare(base, new, "--threshold", "a=1=20%", "--threshold", "2", status=1)
        self.assertEqual(verdicts(comparison), {"a=1": "unchanged", "b": "slower"})
        self.assertEqual([case["threshold"] for case in comparison["cases"]], [0.2, 0.02])
        done = self.call(base, new, "--threshold", "a=20", "--threshold", "typo=1")
        self.assertIn("unchanged (threshold 20%)", done.stdout)
        self.assertIn("No compared case matches 'typo'", done.stdout)

    def test_google_benchmarks_own_output(self):
        def record(name, *script, flags=()):
            out = self.folder / f"{name}.json"
            flags = [
                f"--benchmark_out={out}",
                "--benchmark_repetitions=8",
                "--benchmark_min_time=0.001",
                *flags,
            ]
            subprocess.run([self.plain_binary(name, *script), *flags], capture_output=True, check=True)
            return out

        base = record("base", "1 a", "1 b", "1 c")
        self.assertIn(": NaN", base.read_text())
        comparison = self.compare(base, record("new", "1 a", "2 b", "error c"), status=1)
        self.assertEqual(verdicts(comparison), {"a/manual_time": "unchanged", "b/manual_time": "slower"})
        self.assertEqual([case["name"] for case in comparison["newly_failed"]], ["c/manual_time"])
        summary = record("summary", "2 a", flags=["--benchmark_report_aggregates_only"])
        case = self.compare(base, summary, status=1)["cases"][0]
        self.assertEqual(
            (round(case["ratio"], 9), case["new_samples"], case["from_aggregates"]), (2, 8, True)
        )


class Outputs(FileCase):
    NAME = 'f<a&"b">|`c`\x1b[0m\n# d'

    def setUp(self):
        super().setUp()
        self.base = self.write("base.json", {self.NAME: steady(1), "ok": steady(1), "few": [1], "gone": [1]})
        self.new = self.write(
            "new.json",
            {self.NAME: steady(2), "ok": steady(1), "few": [1], "added": [1]},
            failed=[{"name": "bad", "reason": "<b>wrong</b>"}],
        )

    def test_names_stay_text_in_every_format(self):
        outs = [self.folder / f"out.{extension}" for extension in ("json", "md", "XML", "txt")]
        done = self.call(self.base, self.new, *(f"--out={out}" for out in outs), status=1)
        self.assertEqual(outs[3].read_text(), done.stdout)
        self.assertNotIn("\x1b", done.stdout)
        self.assertEqual(json.loads(outs[0].read_text()), self.compare(self.base, self.new, status=1))
        markdown = outs[1].read_text()
        self.assertIn('| f&lt;a&amp;"b"&gt;\\|\\`c\\` \\[0m \\# d | 1.00 ns | 2.00 ns | +100% |', markdown)
        self.assertIn("- bad: &lt;b&gt;wrong&lt;/b&gt;", markdown)
        self.assertEqual(ElementTree.parse(outs[2]).find(".//testcase").get("name"), 'f<a&"b">|`c` [0m # d')

    def test_junit_fails_exactly_when_the_gate_does(self):
        def counts(*flags, status):
            xml = self.call(self.base, self.new, "--format=junit", *flags, status=status).stdout
            suite = ElementTree.fromstring(xml).find("testsuite")
            found = [len(suite.findall(f".//{tag}")) for tag in ("testcase", "failure", "error", "skipped")]
            self.assertEqual(
                found, [int(suite.get(key)) for key in ("tests", "failures", "errors", "skipped")]
            )
            return found

        self.assertEqual(counts(status=1), [6, 2, 0, 3])
        self.assertEqual(counts("--filter=ok|few|gone", status=0), [3, 0, 0, 2])
        self.assertEqual(counts("--filter=ok|gone", "--fail-on-missing", status=1), [2, 1, 0, 0])
        self.assertEqual(counts("--filter=ok|few", "--fail-on-inconclusive", status=2), [3, 0, 2, 0])
        self.assertEqual(counts("--filter=gone", status=2), [2, 0, 1, 1])

    def test_markdown_of_ten_thousand_cases_fits_a_comment(self):
        base = self.write("base", {f"case/{n}": steady(1, 12) for n in range(10_000)})
        new = self.write(
            "new", {f"case/{n}": steady(9 if n == 7777 else 1 + n % 2, 12) for n in range(10_000)}
        )
        markdown = self.call(base, new, "--format=markdown", status=1).stdout
        self.assertLess(len(markdown), 65536)
        self.assertIn("Failed: 5000 cases slower.", markdown)
        self.assertIn("--:|\n| case/7777 |", markdown)


class EveryFormat(FileCase):
    def texts(self, *arguments, status):
        self.compare(*arguments, status=status)
        formats = ("table", "md", "json", "junit", "csv")
        return [self.call(*arguments, "--format", name, status=status).stdout for name in formats]

    def test_says_that_a_change_was_gross(self):
        files = self.write("base", {"a": steady(101, 3)}), self.write("new", {"a": steady(10_000, 3)})
        for text in self.texts(*files, status=1):
            self.assertIn("every new sample is over 3 times every base sample", text)
        self.assertIsNone(self.compare(*files, "--max-ratio", "off", status=2)["max_ratio"])
        self.call(*files, "--max-ratio", "100", status=2)

    def test_names_an_added_counter_and_an_idle_threshold(self):
        base, new = self.write("base", {"a": [1]}), self.write("new", {"a": [1]}, counters={"allocs": 500})
        for name in ["table", "markdown"]:
            done = self.call(base, new, "--counter=allocs=0", "--threshold=b=1", "--format", name, status=2)
            self.assertIn("allocs is 500, and has no base value", done.stdout)
            self.assertIn("No compared case matches", done.stdout)
            self.assertNotIn("compared case", done.stderr)

    def test_names_a_worse_counter(self):
        base = self.write("base", {"a": [1]}, counters={"allocs": 0, "hits": 10})
        new = self.write("new", {"a": [1]}, counters={"allocs": 5, "hits": 8})
        for text in self.texts(base, new, "--counter", "allocs", status=1):
            self.assertRegex(text, r"allocs went from 0 to 5|1 counter worse")
        self.assertIn("1 of 1 left undecided", self.call(base, new, "--counter", "hits").stdout)
        self.call(base, new, "--counter", "hits:lower-is-worse", status=1)
        self.call(base, new, "--counter", "hits=20:lower-is-worse")

    def test_opens_with_the_platform(self):
        old, new = ({"name": name, "detail": "d"} for name in ("mpi/known", "mpi/no-spawn"))
        files = (
            self.write("base", {"timed": steady(1)}, context={"mpi_library": "MPICH 4"}, findings=[old]),
            self.write("new", {"timed": steady(1)}, context={"mpi_library": "MPICH 5"}, findings=[old, new]),
        )
        for text in self.texts(*files, status=0):
            self.assertRegex(text.partition("timed")[0].partition("Passed")[0], "(?s)MPICH 5.*mpi/no-spawn")
            self.assertNotIn("mpi/known", text)


class Inputs(FileCase):
    def test_a_bad_file_is_named_with_its_fault(self):
        good = self.write("good.json", {"a": steady(1)})
        text = good.read_text()
        bad = self.folder / "bad.json"
        for content, cause in (
            ("", "empty"),
            (text[: len(text) // 2], "cut short"),
            (text + text, "invalid at line 1"),
            (
                text.replace('"real_time": 1.0,', '"real_time": "1",'),
                "'real_time' in benchmarks[0] is not a number",
            ),
            ('{"benchmarks": {"a": {}}}', "'benchmarks' in the top level is not an array"),
            ('{"context": [], "benchmarks": []}', "'context' in the top level is not an object"),
            ("{}", "'benchmarks' in the top level is missing"),
            ('{"a":' * 1_000_000, "nested"),
            ('{"benchmarks": [0], "context": {"wavebench_schema": 2}}', "use a newer wavebench"),
            ("PK\x03\x04", "unpack"),
            ("SQLite format 3\0", "unsupported format: it is binary"),
        ):
            bad.write_text(content)
            self.assert_refused([good, bad], "bad.json", cause)
            self.assert_refused([bad, good], "bad.json", cause)
        self.assert_refused([good, self.folder / "absent.json"], "absent.json", "no such file")
        self.assert_refused([self.folder, good], "add --ab")

    def test_a_file_is_read_however_it_was_saved(self):
        good = self.write("good.json", {"é": steady(1)})
        text = json.dumps(json.loads(good.read_text()), indent=2, ensure_ascii=False)
        for encoding in ("utf-8-sig", "utf-16", "latin-1"):
            (self.folder / "saved").write_text(text, encoding=encoding, newline="\r\n")
            self.assertEqual(verdicts(self.compare(good, self.folder / "saved")), {"é": "unchanged"})
        self.assertEqual(verdicts(self.compare(good, "-", input=text)), {"é": "unchanged"})

    def test_stored_result_files_open_whole(self):
        # formats/ keeps a file of each version that has been released. Never regenerate one.
        for path in [Path("results/reference.json"), Path("tests/data/formats/result-1.json")]:
            stored = parse_written(path.read_text())
            opened = verdicts(self.compare(path, path, status=2))
            self.assertEqual(set(opened), {entry["name"] for entry in stored["benchmarks"]})

    def test_bad_usage_loses_nothing(self):
        good = self.write("good.json", {"a": steady(1)})
        text = good.read_text()
        for flags, cause in (
            (["--out", good], "also an input"),
            (["--out", self.folder / "out.html"], "ends in .json"),
            (["--threshold", "nan"], "percentage"),
            (["--threshold", "-1"], "percentage"),
            (["--format", "yaml"], "junit"),
            (["--threshold", "a=b"], "percentage"),
            (["--threshold", "=5"], "needs a pattern"),
            (["--threshold", "(=5"], "--threshold: the pattern '(' is not a regular expression"),
            (["--threshold", "1e9"], "from 0 to 1000000"),
            (["--counter", "a:lower"], "a direction is written :lower-is-worse"),
            (["--counter", "a=5:lower"], "cannot end in ':lower'"),
            (["--max-ratio", "1"], "above 1"),
            (["--max-ratio", "nan"], "above 1"),
            (["--counter", "=5"], "counter's name"),
            (["--counter", "a=-1"], "percentage"),
            (["--counter", "allocs"], "they have no counters"),
            (["--filter", "("], "regular expression"),
            (["--filter", "nope"], "no case in either file matches the filter 'nope'"),
            (["--budget", "9"], "--budget applies only with --ab"),
            (["--samples", "9"], "--samples applies only with --ab"),
        ):
            self.assert_refused([good, good, *flags], cause)
        self.assertEqual(good.read_text(), text)


if __name__ == "__main__":
    unittest.main()
