"""What `transform` shows that is not in the signal, and the figures and examples of its manual."""

import re
import shlex
import subprocess
import sys
import unittest
from pathlib import Path

import numpy as np
from numpy.testing import assert_allclose, assert_array_equal
from transform_files_test import MORLET, NINO3, TransformCase, npy_bytes

SST = np.loadtxt(NINO3, delimiter=",", skiprows=1, usecols=1)


def tone(period, samples):
    return npy_bytes(np.cos(2 * np.pi * np.arange(samples) / period))


def flags_of(command):
    """Those after the input, without the outputs."""
    return shlex.split(re.sub(r"--(out|png) \S+|\\\n", "", command), comments=True)[3:]


class Artefacts(TransformCase):
    def brightest_outside_the_cone(self, *flags):
        rows = abs(self.transform(NINO3, *flags))
        from_end = np.minimum(np.arange(800), np.arange(800)[::-1])
        return rows[from_end > np.array(self.record["cone_of_influence"])[:, None]].max()

    def test_the_mean_outshines_the_signal_unless_it_is_removed(self):
        self.assertAlmostEqual(self.brightest_outside_the_cone(), 16.9, delta=0.05)
        self.assertRegex(self.messages, "note: the signal's mean, 25.9,.*--detrend mean or --edges reflect")
        for flag in ("--detrend=mean", "--edges=reflect"):
            self.assertAlmostEqual(self.brightest_outside_the_cone(flag), 7.6, delta=0.05)
            self.assertNotIn("mean", self.messages)
        self.transform(tone(10, 100))
        self.assertNotIn("mean", self.messages)

    def test_a_trend_is_noted_until_it_is_removed(self):
        def rising(low, high):
            return npy_bytes(np.linspace(low, high, 800) + np.cos(np.arange(800) / 5))

        for signal, flags in [(rising(-50, 50), []), (rising(50, 150), ["--detrend=mean"])]:
            self.transform(signal, "--scales=4", *flags)
            self.assertRegex(self.messages, "note: a straight line.*--detrend linear or --edges reflect")
        for signal, flags in [
            (rising(-50, 50), ["--detrend=linear"]),
            (rising(-50, 50), ["--edges=reflect"]),
            (rising(-1, 1), []),
        ]:
            self.transform(signal, "--scales=4", *flags)
            self.assertNotIn("note", self.messages)

    def test_the_readme_example_has_nothing_to_warn_of(self):
        command = re.search(r"wavebench transform (.*\\\n)*.*", Path("README.md").read_text())[0]
        self.transform(NINO3, *flags_of(command), "--png=-")
        self.assertNotRegex(self.messages, "note|warning")

    def test_an_exact_mask_holds_the_whole_wavelet(self):
        def height(wavelet, *flags):
            row = self.transform(tone(32, 100000), *MORLET, "--wavelet", wavelet, "--scales=32", *flags)
            return abs(row[0, 50000])

        for wavelet, cut in [("cmor50-1", 0.446), ("cmor200-1", 0.289)]:
            self.assertAlmostEqual(height(wavelet), 0.5, places=9)
            self.assertAlmostEqual(height(wavelet, "--extent=8"), cut, delta=0.001)
        for wavelet in ("shan0.01-1", "fbsp2-0.01-1", "fbsp40-0.05-1"):
            assert_allclose(height(wavelet), height(wavelet, "--extent=1400"), rtol=0.025)
            self.assertLess(height(wavelet, "--extent=20"), 0.6 * height(wavelet))
        for wavelet, extent in [("cmor0.5-1", 8), ("cmor2-1", 8), ("cmor8-1", 16), ("shan0.5-1", 20)]:
            height(wavelet)
            self.assertEqual((self.record["extent"], "warning" in self.messages), (extent, False))
        height("shan0.1-1")
        self.assertRegex(self.messages, "exact masks cut shan0.1-1 off at 20 scales.*give --extent 100")

    def test_pywt_masks_warn_of_the_false_ridges_that_they_make(self):
        def heights(period, scales, *flags):
            rows = self.transform(tone(period, 12000), "--wavelet=cmor1.5-1.0", "--scales", scales, *flags)
            return abs(rows[:, 5000:7000]).mean(axis=1)

        real, false = heights(10, "10,134.12")
        self.assertAlmostEqual(false / real, 0.16, delta=0.01)
        self.assertIn("false ridges in 1 of 2 rows, from scale 134.1", self.messages)
        # The warning gives its tone's period to three digits, so look on either side too.
        period, percent = map(float, re.search(r"period of (\S+) .* with (\d+)%", self.messages).groups())
        real, false = np.max(
            [heights(period + step, f"{period},134.12") for step in (-0.004, 0, 0.004)], axis=0
        )
        assert_allclose(100 * false / real, percent, rtol=0.3)
        for scales, *flags in [["3:20,64"], ["134", "--masks=exact"], ["134", "--table-bits=16"]]:
            heights(10, scales, *flags)
            self.assertNotIn("warning", self.messages)
        heights(10, "300,600,700")
        self.assertIn("3 of 3 rows", self.messages)
        heights(10, "10", "--wavelet=cmor50-1")
        self.assertIn("pywt masks cut cmor50-1 off at 8 scales", self.messages)

    def test_a_wavelet_with_a_mean_is_noted(self):
        for wavelet in ("cmor1.0-0.5", "fbsp2-3-1", "shan1-0.4"):
            flags = [*MORLET, "--wavelet", wavelet, "--scales=8", "--edges=wrap", "--extent=100"]
            peak = 2 * abs(self.transform(tone(8 / float(wavelet.split("-")[-1]), 80), *flags)).mean()
            passed = abs(self.transform(npy_bytes(np.ones(80)), *flags)).mean()
            percent = float(re.search(r"note: the mean of .* far from zero.* at (\S+)%", self.messages)[1])
            if wavelet.startswith("cmor"):
                assert_allclose(percent, 100 * passed / peak, rtol=0.01)
        for wavelet in ("morl", "mexh", "cgau1", "cmor1.5-1.0", "shan1.5-1.0", "fbsp2-1-0.5"):
            self.transform(tone(10, 100), "--wavelet", wavelet, "--scales=8")
            self.assertNotIn("note", self.messages)


class Analysis(TransformCase):
    def test_the_manual_reproduces_torrence_and_compo(self):
        section = Path("docs/transform.md").read_text().split("## Torrence and Compo")[1]
        command, program = re.findall(r"```\w+\n(.*?)```", section, re.S)[:2]
        self.transform(NINO3, *flags_of(command), "--png=-")
        program += "\nnp.savez('answer', power=power, periods=periods)"
        subprocess.run([sys.executable, "-c", program], cwd=self.folder, check=True)
        answer = np.load(self.folder / "answer.npz")

        # Their equations 4 and 6, and table 1, in samples.
        scales = np.array(self.record["scales"])[:, None]
        omega = 2 * np.pi * np.fft.fftfreq(8192)
        daughters = (
            np.sqrt(2 * np.pi * scales)
            * np.pi**-0.25
            * np.exp(-((scales * omega - 6) ** 2) / 2)
            * (omega > 0)
        )
        power = abs(np.fft.ifft(np.fft.fft(SST - SST.mean(), 8192) * daughters)[:, :800]) ** 2
        assert_allclose(answer["power"], power, rtol=0, atol=1e-6 * power.max())
        assert_allclose(answer["periods"], 4 * np.pi * scales[:, 0] / (6 + np.sqrt(38)) / 12)

    def test_frequencies_as_a_list_or_a_grid(self):
        for text, expected in [
            ("4,8,12", [4, 8, 12]),
            ("10", [10]),
            ("lin:4:40:10", range(4, 41, 4)),
            ("1/2,log:1:4:3,lin:9:7:3", [0.5, 1, 2, 4, 9, 8, 7]),
        ]:
            rows = self.transform(NINO3, *MORLET, "--fs=250", "--freqs", text)
            self.assertEqual(self.record["frequencies"], list(expected))
            scales = ",".join(repr(250 / frequency) for frequency in expected)
            assert_array_equal(rows, self.transform(NINO3, *MORLET, "--scales", scales))

    def test_the_rate_counts_in_the_unit_of_the_times(self):
        yearly = ("year,v\n" + "".join(f"{1700 + i},{i % 11}\n" for i in range(50))).encode()
        for signal, flags, units in [
            (yearly, ["--fs=1"], ("year", "cycles/year")),
            (NINO3, ["--fs=12"], ("year", "cycles/year")),
            (NINO3, ["--fs=1"], ("month", "cycles/month")),
            (NINO3, ["--fs=1/2629746"], ("s", "Hz")),
            (NINO3, [], ("samples", "cycles/sample")),
            (tone(10, 50), ["--fs=1"], ("s", "Hz")),
            (tone(10, 50), ["--fs=1", "--time-unit=years"], ("year", "cycles/year")),
            (tone(10, 50), ["--fs=2", "--time-unit=kyr"], ("kyr", "cycles/kyr")),
        ]:
            self.transform(signal, "--scales=4", *flags)
            self.assertEqual((self.record["time_unit"], self.record["frequency_unit"]), units)
            self.assertNotIn("--fs", self.messages)
        self.transform(NINO3, "--scales=4", "--fs=250", "--png=-", "--color-range=0:1")
        self.assertIn("--fs is taken to be in hertz", self.messages)
        for rate in ("--fs=1", "--fs=5"):
            self.transform(NINO3, "--scales=4", rate, "--time-unit=year")
            self.assertIn("--fs is taken to be per year, though", self.messages)
        self.transform(NINO3, "--scales=4", "--fs=12", "--time-unit=year")
        self.assertNotIn("--fs", self.messages)


if __name__ == "__main__":
    unittest.main()
