"""`wavebench history` on files. history_test.cpp covers the statistics."""

import json
import random
import subprocess
import unittest

from compare_case import WAVEBENCH, CompareCase
from written_json import parse_written

STEP = [1.0] * 16 + [1.2] * 14


class HistoryFiles(CompareCase):
    def write(self, times, context=lambda i: {"gitrev": f"r{i + 1}"}, name="BM_a", samples=1):
        """Times in milliseconds, in a unit that varies. Files differ more than the samples within one."""
        noise = random.Random(1)
        paths = []
        for i, time in enumerate(times):
            unit, factor = [("ms", 1), ("ns", 1e6), ("s", 1e-3)][i % 3]
            level = time * factor * noise.uniform(0.99, 1.01)
            entries = [
                {"name": name, "real_time": level * (1 + 1e-4 * k), "time_unit": unit} for k in range(samples)
            ]
            paths.append(self.folder / f"{i + 1}.json")
            paths[-1].write_text(json.dumps({"context": context(i), "benchmarks": entries}))
        return paths

    def history(self, *arguments, status=0):
        command = [WAVEBENCH, "history", *arguments]
        done = subprocess.run(command, capture_output=True, encoding="utf-8", check=False)
        self.assertEqual(done.returncode, status, done.stdout + done.stderr)
        return done

    def analyse(self, *arguments, status=0):
        out = self.folder / "history.json"
        self.history(*arguments, "--out", out, status=status)
        return parse_written(out.read_text(), "history.schema.json")

    def test_a_step_is_named_by_its_first_commit(self):
        for samples in (1, 12):
            files = self.write(STEP, samples=samples)
            (change,) = self.analyse(*files)["changes"]
            found = [change[key] for key in ("name", "commit", "previous_commit", "kind", "file")]
            self.assertEqual(found, ["BM_a", "r17", "r16", "step", "17.json"])
            self.assertAlmostEqual(change["ratio"], 1.2, delta=0.01)
            self.assertAlmostEqual(change["before_seconds"], 1e-3, delta=1e-5)

    def test_the_exit_status_follows_the_newest_file(self):
        files = self.write(STEP)
        self.assertEqual(self.analyse(*files[:17], status=1)["slower"][0]["commit"], "r17")
        self.history(*files[:17], "--threshold", "30")
        self.history(*files, "--fail-on-step", status=1)
        self.assertEqual(self.analyse(files[0])["outcome"], "undecided")

    def test_two_files_are_judged_by_their_samples_or_by_the_ratio(self):
        self.history(*self.write([1, 1.2], samples=12), status=1)
        files = self.write([1, 2])
        self.history(*files)
        self.history(*files, "--max-ratio", "1.5", status=1)

    def test_files_are_ordered_by_date_and_named_if_they_have_no_commit(self):
        # The later a file is, the earlier its clock reads.
        files = self.write(STEP[10:22], lambda i: {"date": f"2024-01-01T{20 - i:02}:{i:02}:00-{i:02}:00"})
        (change,) = self.analyse("--by-date", *reversed(files))["changes"]
        self.assertEqual((change["commit"], change["index"], change["remains"]), ("7.json", 6, True))

    def test_dates_out_of_order_are_said_first_in_every_format(self):
        files = sorted(self.write([1] * 11 + [2], lambda i: {"date": f"2024-01-{i + 1:02}"}))
        warning = "'9.json' is taken as the newest file, but '12.json' is dated after '9.json' (--by-date"
        self.assertTrue(self.history(*files).stdout.startswith("The files may be out of order: " + warning))
        for form in ("json", "markdown", "csv"):
            done = self.history(*files, "--format", form)
            self.assertIn("The files may be out of order", done.stdout)
            self.assertIn(warning, done.stderr)
        history = self.analyse(*files, "--by-date", status=1)
        self.assertEqual((history["warnings"], history["newest_file"]), ([], "12.json"))

    def test_an_order_that_dates_do_not_settle_is_doubted(self):
        for context in ({}, {"date": "2024-01-01"}):
            files = self.write([1] * 12, lambda _, context=context: context)
            self.assertEqual(self.analyse(*files)["warnings"], [])
            self.assertIn("'12.json' comes before '2.json' (pad", self.analyse(*sorted(files))["warnings"][0])
        self.assertIn("their dates are the same", self.analyse("--by-date", *files)["warnings"][0])

    def test_a_platform_that_changed_with_the_newest_file_is_said_first(self):
        files = self.write([1] * 5, lambda i: {"mpi_library": "old" if i < 4 else "new"})
        self.assertRegex(self.history(*files).stdout, "^The platform changed with the newest file: .*old")

    def test_times_of_zero_are_said(self):
        for times, where in [([0] * 8 + [5] * 2, "8 files"), ([5] * 8 + [0], "1 file, including the newest")]:
            files = self.write(times)
            self.assertIn(f"BM_a: in {where}\n", self.history(*files).stdout)
            history = self.analyse(*files)
            self.assertEqual((history["zeros"][0]["files"], history["missing"]), (times.count(0), []))

    def test_a_slowdown_remains_when_its_case_fails(self):
        files = self.write(STEP)
        entry = {"name": "BM_a", "error_occurred": True, "error_message": "wrong"}
        files[-1].write_text(json.dumps({"context": {}, "benchmarks": [entry]}))
        self.assertRegex(self.analyse(*files)["headline"], "^An earlier slowdown remains.* no time to judge")
        self.history(*files, "--fail-on-step", status=1)

    def test_a_changed_platform_is_said_beside_the_step(self):
        files = self.write(STEP, lambda i: {"commit": "same", "mpi_library": "old" if i < 16 else "new"})
        line = self.history(*files).stdout.splitlines()[-1]
        self.assertIn("at same in 17.json (mpi_library changed from old to new; the commit did not", line)

    def test_a_hash_is_shortened_only_if_that_still_names_it(self):
        for form, shown in [("{}abcdef012345", "at 16abcde."), ("abcdef012345{}", "at abcdef01234516.")]:
            files = self.write(STEP, lambda i, form=form: {"commit": form.format(i)})
            self.assertIn(shown, self.history(*files).stdout)

    def test_a_failed_case_and_a_partial_file_are_said(self):
        files = self.write([1] * 6)
        entry = {"name": "BM_a", "error_occurred": True, "error_message": "wrong"}
        files[-1].write_text(json.dumps({"context": {"partial": True}, "benchmarks": [entry]}))
        history = self.analyse(*files)
        self.assertEqual((history["failed"], history["missing"]), ([{"name": "BM_a", "reason": "wrong"}], []))
        self.assertIn("1 case failed in the newest file. The newest file is partial.", history["headline"])

    def test_names_stay_text(self):
        files = self.write(STEP[10:22], lambda i: {"commit": f"<b>{i}\x1b"}, name="<img> *a*\x1b[2J")
        self.assertNotIn("\x1b", self.history(*files, "--out", self.folder / "h.md").stdout)
        markdown = (self.folder / "h.md").read_text()
        self.assertIn("Lasting changes", markdown)
        for markup in ("<img", "<b>", "*a*", "\x1b"):
            self.assertNotIn(markup, markdown)

    def test_bad_input_is_refused_by_name(self):
        files = self.write([1, 1, 1])
        (self.folder / "cut.json").write_text('{"benchmarks": [')
        for arguments, cause in [
            ([], "FILE"),
            ([*files, self.folder / "cut.json", self.folder / "absent.json"], "cut.json"),
            ([*files, "--by-date"], "1.json' has no date"),
            ([*files, "--filter", "BM_b"], "BM_b"),
            ([*files, "--out", files[0]], "also an input"),
            ([*files, "--out", self.folder / "h.pdf"], "h.pdf"),
            ([self.folder], "*.json"),
            (["-", "-"], "standard input"),
        ]:
            with self.subTest(cause):
                done = self.history(*arguments, status=2)
                self.assertEqual((done.stdout, len(done.stderr.splitlines())), ("", 1))
                self.assertIn(cause, done.stderr)


if __name__ == "__main__":
    unittest.main()
