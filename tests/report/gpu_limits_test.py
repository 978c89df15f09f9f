"""The roofline, the kernels that ran, and throttling, on made-up files."""

import unittest

import synthetic
from doubts_test import VALID, top
from report_test import row, section
from synthetic import MARKUP, ReportCase, kernels, results, roofline
from written_json import parse_written


def without(file, word):
    return file | {"benchmarks": [entry for entry in file["benchmarks"] if word not in entry["name"]]}


def timed(seconds, throttled=()):
    """Ten launches of one case, of which those numbers were throttled."""
    entries = synthetic.conv("gpu-tiered", "a/f32", seconds, launches=10)
    for launch in throttled:
        entries[launch]["labels"] = entries[launch]["labels"] | {"throttled": "power cap"}
    return results(entries)


class Roofline(ReportCase):
    def test_each_kernel_time_has_its_shares(self):
        text = section(self.report(roofline()), "GPU roofline")
        self.assertEqual(row(text, "mine/short/f32"), ["500 MB/s", "50%", "10%", "1500"])
        self.assertEqual(row(text, "mine/short/f32/cache:hot")[1:3], ["125%", "25%"])
        self.assertEqual(row(text, "gpu-tiered/morlet/f32")[1:3], ["8.0%", "80%"])
        self.assertEqual(row(text, "gpu-fft/morlet/f32")[1:3], ["25%", "FLOP not known"])
        self.assertNotIn("lacks", text)

    def test_the_chart_has_the_cold_direct_sums(self):
        text = section(self.report(roofline()), "GPU roofline")
        self.assertIn("The roof is 1.00 GB/s up to 10 FLOP a byte, and 10.0 GFLOP/s from there", text)
        points = [
            line.split(" | ")[:3] for line in text.splitlines() if line.count("|") == 5 and "G/s" in line
        ]
        self.assertEqual(
            points,
            [
                ["| mine", "short", "2"],
                ["| mine", "morlet", "100"],
                ["| gpu-tiered", "short", "2"],
                ["| gpu-tiered", "morlet", "100"],
            ],
        )

    def test_flop_that_cannot_have_been_done_get_no_share_and_no_point(self):
        file = without(roofline(), "conv/")
        file["benchmarks"] += kernels("mine", "morlet/f32", 2, 1e11)
        text = self.report(file)
        self.assertEqual(row(text, "mine/morlet/f32")[1:3], ["50%", "FLOP not known"])
        self.assertNotIn("500%", text)
        self.assertNotIn("The roof is", text)

    def test_missing_limits_can_be_merged_in(self):
        for limit in ("limit/gpu-copy", "limit/gpu-fma"):
            text = section(self.report(without(roofline(), limit)), "GPU roofline")
            self.assertIn("The run lacks some of the GPU's limits", text)
            self.assertNotIn("The roof is", text)
        merged = self.report(without(roofline(), "limit/"), without(roofline(), "conv/"), options=["--merge"])
        self.assertEqual(row(merged, "mine/short/f32")[1:3], ["50%", "10%"])

    def test_the_kernels_that_ran_are_listed_once(self):
        text = section(self.report(roofline()), "GPU kernels that ran")
        self.assertEqual(row(text, "tile"), ["mine", "40", "1024", "0", "8", "sm_110", "compute_100"])
        self.assertEqual(text.count("| tile |"), 1)

    def test_a_file_without_these_fields_has_neither_section(self):
        self.assertNotRegex(self.report(synthetic.everything()), "GPU roofline|GPU kernels that ran")

    def test_labels_are_escaped(self):
        labels = {"kernel/" + MARKUP: MARKUP, "throttled": MARKUP}
        page = self.report(results(kernels("gpu-a", "a/f32", 1, labels=labels)), out="page.html")
        self.assertNotIn("<img", page)


class Throttling(ReportCase):
    def test_one_throttled_launch_is_a_doubt(self):
        self.assertEqual(row(self.report(timed(1)), VALID)[0], "✓ Yes")
        text = self.report(timed(1, throttled=[7]))
        self.assertEqual(row(text, VALID)[0], "⚠ Throttled")
        self.assertIn("conv/gpu-tiered/a/f32 (power cap)", top(text))
        self.assertIn("conv/gpu-tiered/a/f32 (throttled in 1 of 10: power cap)", section(text, "All cases"))

    def test_a_time_with_launch_latency_is_marked(self):
        text = self.report(results(kernels("gpu-a", "a/f32", 1, labels={"unblocked": "true"})))
        self.assertIn("1 GPU case timed with launch latency", top(text))
        self.assertIn("conv/gpu-a/a/f32 (with launch latency)", section(text, "All cases"))

    def test_every_format_of_a_comparison_says_so(self):
        files = [self.save("base.json", timed(1)), self.save("new.json", timed(2, throttled=[1, 2, 3]))]
        note = "GPU throttled in 0 base and 3 new samples"
        outs = ["--out", "out.json", "--out", "out.md", "--out", "out.xml"]
        printed = self.call("compare", *files, *outs, status=1).stdout
        self.assertIn(f"SLOWER ({note})", printed)
        self.assertTrue(printed.endswith("Failed: 1 case slower. The GPU was throttled in 1 changed case.\n"))
        for name in ("out.md", "out.xml"):
            self.assertIn(note, (self.folder / name).read_text())
        case = parse_written((self.folder / "out.json").read_text(), "comparison.schema.json")["cases"][0]
        self.assertEqual((case.get("base_throttled"), case["new_throttled"]), (None, 3))

    def test_a_gain_over_a_throttled_base_is_not_green(self):
        text = section(self.report(timed(2, throttled=[0]), timed(1)), "Comparison")
        self.assertIn("⚠ faster, throttled", text)
        self.assertIn("GPU throttled in 1 base and 0 new samples", text)


if __name__ == "__main__":
    unittest.main()
