"""The CPU's roofline and the best peer, on made-up files."""

import unittest

from report_test import row, section
from synthetic import ReportCase, case, conv, results

TITLE = "CPU roofline and peers"


def peer(engine, job, seconds):
    return [entry | {"labels": entry["labels"] | {"peer": "true"}} for entry in conv(engine, job, seconds)]


def machine():
    """It writes each output in a second, and does 100 operations in one."""
    entries = case("limit/fma/f32", 1, items_per_second=100)
    for job in ("a/f32", "a/f32/hop:4/output:power"):
        entries += case(f"limit/write/{job}", 1)
    return entries


class CpuRoofline(ReportCase):
    def test_the_longer_of_the_two_times_is_the_roofline(self):
        entries = machine() + conv("cpu", "a/f32", 4, flops_per_second=50)
        entries += conv("light", "a/f32", 4, flops_per_second=10) + conv(
            "boast", "a/f32", 4, flops_per_second=900
        )
        text = section(self.report(results(entries)), TITLE)
        self.assertEqual(row(text, "cpu/a/f32"), ["4.00 s", "1.00 s", "2.00 s", "arithmetic", "2.00×"])
        self.assertEqual(row(text, "light/a/f32")[2:], ["400 ms", "writing", "4.00×"])
        self.assertEqual(row(text, "boast/a/f32")[2:], ["", "", "4.00×"])

    def test_a_missing_peak_is_named(self):
        timed = conv("cpu", "a/f32", 4, flops_per_second=50)
        self.assertNotIn("lacks", section(self.report(results(machine() + timed)), TITLE))
        text = section(self.report(results(case("limit/write/a/f32", 1) + timed)), TITLE)
        self.assertIn("lacks the FMA peak", text)

    def test_the_best_peer_is_the_fastest_on_the_same_job(self):
        reduced = "a/f32/hop:4/output:power"
        entries = machine() + conv("cpu", "a/f32", 2) + peer("slow", "a/f32", 10) + peer("quick", "a/f32", 6)
        entries += conv("cpu", reduced, 2) + peer("slow", reduced, 1)
        text = section(self.report(results(entries)), TITLE)
        self.assertEqual(row(text, "cpu/a/f32")[-2:], ["quick", "3.00×"])
        self.assertEqual(row(text, f"cpu/{reduced}")[-2:], ["slow", "0.50×"])
        self.assertEqual(row(text, "quick/a/f32")[-2:], ["", ""])


if __name__ == "__main__":
    unittest.main()
