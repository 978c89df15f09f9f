"""Surveys of links and ranks in the report."""

import os
import re
import resource
import unittest

from synthetic import MARKUP, ReportCase, surveyed


class Links(ReportCase):
    def test_lists_the_outliers_and_a_small_matrix(self):
        text = self.report(surveyed(4))
        self.assertIn("| Is a link or a rank slow? | ✗ Yes: 1 outlier |", text)
        self.assertIn("| ✗ the link between rank 1 on n1 and rank 3 on n3 | latency is 9.00 us", text)
        self.assertRegex(text, r"\| ⚠ rank 2 on n2 \| compute speed .* 1 of 3 .*too few to count")
        self.assertIn("| 1 | 2.01 µs |  | 2.03 µs | ⚠ 9.00 µs |", text)
        self.assertIn("| 3 | 10.3 GB/s | 10.4 GB/s | 10.5 GB/s |  |", text)

    def test_a_clean_survey_says_so(self):
        clean = surveyed(4)
        clean["surveys"][0]["outliers"].pop(0)
        self.assertIn("| Is a link or a rank slow? | ✓ No |", self.report(clean))

    def test_host_names_stay_text(self):
        results = surveyed(4)
        results["surveys"][0]["hosts"][1] = MARKUP
        for out in ["report.html", "report.md"]:
            self.assertNotRegex(self.report(results, out=out), r"(?<!\\)<img src=x")

    def test_one_slow_link_among_a_thousand_nodes_shows_on_a_small_page(self):
        page = self.report(surveyed(1000), out="report.html")
        self.assertLess(len(page), 300_000)
        tips = re.findall(r'<i class="h4" data-tip="([^"]*)"', page)
        self.assertEqual(tips, ["rank 1 on n1 and rank 999 on n999: 9.00 µs (usually 2.05 µs)"] * 2)
        if os.environ["SANITIZED"] != "ON":
            self.assertLess(resource.getrusage(resource.RUSAGE_CHILDREN).ru_maxrss, 150 << 10)


if __name__ == "__main__":
    unittest.main()
