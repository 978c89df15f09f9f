"""`wavebench validate --against` and `wavebench masks`, on outputs made by NumPy, SciPy and PyWavelets."""

import inspect
import json
import os
import re
import subprocess
import tempfile
import unittest
from pathlib import Path

import numpy as np
import pywt
import scipy.ndimage
import scipy.signal
from written_json import parse_written

WAVEBENCH = os.environ["WAVEBENCH"]
RANDOM = np.random.default_rng(7)
SIGNAL = RANDOM.standard_normal(400)
REAL = [RANDOM.standard_normal(taps) for taps in (9, 30, 51, 64)]
COMPLEX = [mask + 1j * RANDOM.standard_normal(len(mask)) for mask in REAL]
SCALES = np.array([2, 3.5, 9])
SCALE_FLAGS = ["--scales", "2,3.5,9"]


def rows(masks, signal=SIGNAL, convolve=scipy.signal.convolve):
    return np.array([convolve(signal, mask, mode="same") for mask in masks])


def padded(masks, mode):
    return rows(masks, np.pad(SIGNAL, 100, mode))[:, 100:-100]


def changed(result, where, value):
    result[where] = value
    return result


def wavebench(*arguments, **options):
    return subprocess.run([WAVEBENCH, *map(str, arguments)], capture_output=True, check=False, **options)


class Folder(unittest.TestCase):
    def setUp(self):
        folder = tempfile.TemporaryDirectory(prefix="it's $HOME; ")
        self.addCleanup(folder.cleanup)
        self.folder = Path(folder.name)
        self.result, self.signal = self.folder / "result.npy", self.folder / "signal.npy"
        np.save(self.signal, SIGNAL)

    def mask_file(self, masks):
        path = self.folder / "masks.json"
        taps = [np.c_[mask.real, mask.imag] if np.iscomplexobj(mask) else mask for mask in masks]
        path.write_text(json.dumps([mask.tolist() for mask in taps]))
        return ["--mask-file", path]

    def masks_of(self, *flags):
        masks = [np.array(mask) for mask in json.loads(wavebench("masks", *flags).stdout)]
        return [mask @ [1, 1j] if mask.ndim == 2 else mask for mask in masks]

    def check(self, result, *flags):
        np.save(self.result, result)
        return wavebench("validate", "--against", self.result, self.signal, *flags, text=True)

    def verdict(self, status, result, *flags):
        done = self.check(result, *flags, "--out", "-")
        self.assertEqual(done.returncode, status, done.stderr)
        document = parse_written(done.stdout, "validation.schema.json")
        self.assertEqual(document["verdict"], "failed" if status else "passed")
        return document["against"]

    def cause(self, result, masks, *flags):
        return self.verdict(1, result, *self.mask_file(masks), *flags)["cause"]


class RightOutputs(Folder):
    def test_every_type_byte_order_and_layout(self):
        for masks, types in [(REAL, ["<f8", ">f8", "<f4", ">f4", "g", "<c16"]), (COMPLEX, ["<c8", ">c16"])]:
            for dtype in types:
                for order in "CF":
                    with self.subTest(dtype=dtype, order=order):
                        self.verdict(0, rows(masks).astype(dtype, order=order), *self.mask_file(masks))

    def test_numpy_and_scipy(self):
        for convolve in (np.convolve, scipy.signal.fftconvolve, scipy.signal.oaconvolve):
            self.verdict(0, rows(COMPLEX, convolve=convolve), *self.mask_file(COMPLEX), "--noise")
        single = rows([mask.astype("f4") for mask in REAL], SIGNAL.astype("f4"), np.convolve)
        self.verdict(0, single, *self.mask_file(REAL), "--noise")
        self.verdict(0, single.astype("f8"), *self.mask_file(REAL), "--precision", "f32")

    def test_one_mask_may_be_one_dimensional(self):
        self.verdict(0, rows(REAL)[1], *self.mask_file(REAL[1:2]))

    def test_pywavelets_and_its_other_table(self):
        parameter = inspect.signature(pywt.cwt).parameters.get("precision")
        bits, other = (12, 10) if parameter else (10, 12)
        for wavelet in ("morl", "mexh", "cmor1.5-1.0"):
            with self.subTest(wavelet=wavelet):
                result = pywt.cwt(SIGNAL, SCALES, wavelet)[0]
                flags = [*SCALE_FLAGS, "--wavelet", wavelet, "--table-bits"]
                self.verdict(0, result, *flags, bits)
                self.assertIn(
                    f"right for --table-bits {bits}", self.verdict(1, result, *flags, other)["cause"]
                )

    def test_pywavelets_rounds_its_table_for_float32_data(self):
        bits = 12 if "precision" in inspect.signature(pywt.cwt).parameters else 10
        np.save(self.signal, SIGNAL.astype("f4"))
        result = pywt.cwt(SIGNAL.astype("f4"), np.arange(1, 65), "shan1.5-1.0")[0]
        flags = ["--scales", "1:64", "--wavelet", "shan1.5-1.0", "--table-bits"]
        self.assertIn("for --table-precision f32, as", self.verdict(1, result, *flags, bits)["cause"])
        self.assertRegex(
            self.verdict(1, result, *flags, 22 - bits)["cause"],
            f"bits {bits}, .* --table-precision f32",
        )
        self.verdict(0, result, *flags, bits, "--table-precision", "f32", "--tolerance", 64)
        result[5] = result[5, ::-1]
        self.assertNotIn("--table", self.verdict(1, result, *flags, bits)["cause"])

    def test_the_masks_command_gives_the_very_same_masks(self):
        for flags in (SCALE_FLAGS, ["--wavelet", "cgau2", "--masks", "exact", "--fs", 8, "--freqs", "1:2:3"]):
            self.verdict(0, rows(self.masks_of(*flags)), *flags)
            path = self.folder / "own.json"
            self.assertEqual(wavebench("masks", *flags, "--out", path).returncode, 0)
            self.assertEqual(wavebench("masks", "--mask-file", path).stdout, path.read_bytes())

    def test_masks_in_npy_of_either_layout(self):
        path = self.folder / "masks.npy"
        for masks in (REAL, COMPLEX):
            bank = np.array([mask[:9] for mask in masks])
            for order in "CF":
                np.save(path, bank.copy(order=order))
                np.testing.assert_array_equal(self.masks_of("--mask-file", path), bank)

    def test_a_result_through_a_pipe(self):
        np.save(self.result, np.asfortranarray(rows(REAL)))
        flags = ["--against=-", "--input", self.signal, *self.mask_file(REAL)]
        self.assertEqual(wavebench("validate", *flags, input=self.result.read_bytes()).returncode, 0)

    def test_a_long_result_is_judged_to_its_end(self):
        signal = RANDOM.standard_normal(300_000)
        np.save(self.signal, signal)
        result = rows(REAL, signal)
        self.verdict(0, np.asfortranarray(result), *self.mask_file(REAL))
        self.assertEqual(self.cause(result * 3, REAL), "every row is scaled by 3")
        # A cause that is true of all but one sample is not given.
        self.assertEqual(self.cause(changed(result * 3, np.s_[:, 200_000], result[:, 200_000]), REAL), "")


class WrongOutputs(Folder):
    def test_the_sample_is_named_and_the_command_repeats_it(self):
        right = rows(REAL)[2, 123]
        result = changed(rows(REAL), (2, 123), 5.5)
        found = self.verdict(1, result, *self.mask_file(REAL))
        self.assertEqual((found["mask"], found["sample"], found["actual"]), (2, 123, [5.5, 0]))
        self.assertAlmostEqual(found["expected"][0], right)
        again = subprocess.run(["sh", "-c", found["command"]], capture_output=True, text=True, check=False)
        self.assertEqual(again.returncode, 1)
        self.assertRegex(again.stdout, r"mask 2, sample 123: expected \S+, got 5.5")
        self.assertIn(found["command"], again.stdout)

    def test_the_usual_causes(self):
        full = np.array([np.convolve(SIGNAL, mask)[:400] for mask in REAL])
        late = np.array([np.convolve(SIGNAL, mask)[len(mask) // 2 :][:400] for mask in REAL])
        ndimage = np.array([scipy.ndimage.convolve1d(SIGNAL, mask) for mask in REAL[::2]])
        for result, masks, cause in [
            (np.roll(rows(REAL), 1, axis=1), REAL, "^every row is shifted 1 sample late$"),
            (np.roll(rows(COMPLEX), -17, axis=1), COMPLEX, "^every row is shifted 17 samples early$"),
            (full, REAL, r"^every row is shifted late by \(M-1\)/2"),
            (late, REAL, "^the rows of the masks of even length are shifted 1 sample early$"),
            (rows(REAL, convolve=np.correlate), REAL, r"^every row is reversed \(the mask is not flipped"),
            (rows(COMPLEX, convolve=np.correlate), COMPLEX, "^every row is reversed and conjugated"),
            (rows(REAL)[:, ::-1], REAL, "^every row is reversed in time$"),
            (rows(COMPLEX).conj(), COMPLEX, "^every row is conjugated$"),
            (rows(REAL) * -0.5, REAL, "^every row is scaled by -0.5$"),
            (rows(COMPLEX) * 2j, COMPLEX, "^every row is scaled by 2 at 90 degrees$"),
            (rows(REAL) * 400, REAL, "scaled by 400, which is the number of samples"),
            (rows(REAL) * [[16], [64], [64], [128]], REAL, "row by row .* a power of two"),
            (rows(REAL) * [[1], [3], [1], [1]], REAL, "^the row of mask 1 is scaled by 3$"),
            (
                np.roll(rows(COMPLEX).conj(), 2, 1) / 4,
                COMPLEX,
                "conjugated and shifted 2 .* and scaled by 0.25$",
            ),
            *[
                (padded(REAL, mode), REAL, f"edges.*'{mode}'")
                for mode in ("wrap", "symmetric", "reflect", "edge")
            ],
            (ndimage, REAL[::2], "^every row is wrong at the edges.*'symmetric'"),
            (changed(rows(REAL), np.s_[:, -3:], 7), REAL, "only at the edges, within the last 3 of"),
            (
                changed(rows(REAL), np.s_[1, 50:60], np.nan),
                REAL,
                "^10 of 1600 samples are NaN.*no other is wrong",
            ),
            (changed(rows(REAL), 3, 0), REAL, "^400 of 1600 samples are wrongly zero"),
            (rows(REAL)[::-1], REAL, r"^every row is out of order \(the last mask comes first"),
            (rows(REAL)[[0, 1, 3, 2]], REAL, r"^2 of 4 rows \(masks 2, 3\) are out of order"),
            (rows([np.r_[mask[:-1], 0] for mask in REAL]), REAL, "^every row is missing the last tap$"),
            (rows(REAL, SIGNAL.astype("f4").astype("f8")), REAL, "the signal was rounded to f32"),
            (rows(REAL).astype("f2").astype("f8"), REAL, "the results were rounded to f16"),
            (
                rows([m.astype("f4") for m in REAL], SIGNAL.astype("f4")) / 3.0 * np.full((4, 1), 3.0),
                REAL,
                "f32",
            ),
        ]:
            with self.subTest(cause=cause):
                self.assertRegex(self.cause(result, masks), cause)

    def test_a_missing_norm_is_named_in_either_precision(self):
        flags = [*SCALE_FLAGS, "--masks", "exact", "--wavelet", "cmor1.5-1.0"]
        result = rows(self.masks_of(*flags))
        for dtype in ("c8", "c16"):
            cause = self.verdict(1, result.astype(dtype), *flags, "--norm", "sqrt")["cause"]
            self.assertRegex(cause, r"^every row is scaled row by row .*, which is sqrt\(s\) at scale s$")
        self.assertIn(
            "conjugated or, what is the same here, reversed", self.verdict(1, result.conj(), *flags)["cause"]
        )

    def test_blocks_that_are_filtered_without_their_neighbours(self):
        result = np.hstack([rows(REAL[:1], block) for block in np.split(SIGNAL, 8)])
        self.assertRegex(
            self.cause(result, REAL[:1]),
            "^the row is wrong with a period of 50 samples, only in the first 4 and the last 4 of each tile, "
            "which suggests a halo that is too short on the left by 4 samples and on the right by 4 samples",
        )

    def test_nothing_is_said_without_proof(self):
        noise = RANDOM.standard_normal((4, 400))
        for result in (
            noise,
            rows(REAL) + noise / 10,
            np.abs(rows(REAL)),
            rows(REAL, SIGNAL + 1),
            changed(rows(REAL), (3, 20), 1),
            changed(np.roll(rows(REAL), 1, axis=1), np.s_[:, 300], 1),
        ):
            self.assertEqual(self.cause(result, REAL), "")

    def test_rows_that_a_cause_does_not_explain_are_counted(self):
        result = changed(rows(REAL) * 100, 0, rows(REAL)[0] + 0.1)
        self.assertEqual(
            self.cause(result, REAL),
            "3 of 4 rows (masks 1, 2, 3) are scaled by 100; that does not explain 1 more",
        )


class QualifiedVerdicts(Folder):
    TIME = np.arange(4000)
    NOISE = np.random.default_rng(1).standard_normal(4000)

    def right_rows(self, signal, dtype, *flags):
        signal = signal.astype(dtype).astype("f8")
        np.save(self.signal, signal)
        result = rows(self.masks_of(*flags), signal)
        return result.astype(np.result_type(dtype, "c8") if np.iscomplexobj(result) else dtype)

    def shown(self, result, *flags):
        """The terminal's text, the JSON and the report, for a pass."""
        out = self.folder / "verdict.json"
        done = self.check(result, *flags, "--out", out)
        self.assertEqual(done.returncode, 0, done.stdout)
        report = wavebench("report", out, "--out", "-", text=True).stdout
        return done.stdout, parse_written(out.read_text(), "validation.schema.json")["against"], report

    def test_a_pass_of_rows_that_are_mostly_zeros_proves_little(self):
        flags = ["--scales", "12,16,32"]
        result = self.right_rows(self.NOISE + 1e5, "f4", *flags)
        result[np.abs(result) < np.quantile(np.abs(result), 0.62, axis=1, keepdims=True)] = 0
        text, against, report = self.shown(result, *flags)
        self.assertRegex(text, "proves little.*3 of 3 rows.*Subtract the signal's offset")
        self.assertIn(against["warning"], text)
        self.assertIn("⚠ Proves little", report)
        self.assertNotIn("✓", report)

    def test_whatever_hides_the_variation_is_a_warning(self):
        for name, signal, flags in [
            ("one row of many", self.NOISE + 3e4, ["--scales", "1,2,64"]),
            ("edges that fill most of a row", self.NOISE[:600] + 1e5, ["--scales", "32"]),
            ("complex", self.NOISE + 1e6, ["--scales", "8", "--wavelet", "cmor1.5-1.0"]),
            ("lost in rounding", self.NOISE + 4e7, SCALE_FLAGS),
            ("spike", changed(self.NOISE.copy(), 2000, 1e6), SCALE_FLAGS),
            ("trend", self.NOISE + 100 * self.TIME, ["--scales", "16"]),
            ("constant", np.ones(4000), SCALE_FLAGS),
            ("a tone that no mask hears", np.sin(self.TIME * 2.0), ["--scales", "16", "--masks", "exact"]),
        ]:
            with self.subTest(name):
                warning = self.verdict(0, self.right_rows(signal, "f4", *flags), *flags)["warning"]
                self.assertIn("proves little", warning)

    def test_ordinary_signals_have_no_warning(self):
        flags = ["--scales", "1,2,4,8,16,32,64", "--masks", "exact"]
        for name, signal, dtype in [
            ("noise", self.NOISE, "f4"),
            ("a small offset", self.NOISE + 300, "f4"),
            ("a large offset in f64", self.NOISE + 1e5, "f8"),
            ("tone", np.sin(self.TIME / 8), "f4"),
            ("chirp", np.sin(self.TIME**2 / 3000), "f4"),
            ("impulse", 1.0 * (self.TIME == 0), "f4"),
            ("step", 1.0 * (self.TIME > 1500), "f4"),
            ("pulse", np.exp(-(((self.TIME - 2000) / 50) ** 2)), "f4"),
            ("mostly silence", self.NOISE * (self.TIME < 500), "f4"),
        ]:
            with self.subTest(name):
                text, against, report = self.shown(self.right_rows(signal, dtype, *flags), *flags)
                self.assertEqual((against["warning"], against["tolerance"]), ("", 1))
                self.assertIn(" passed as ", text)
                self.assertIn("✓ Yes", report)

    def test_a_miss_of_rounding_size_names_a_tolerance_that_is_recorded(self):
        signal = np.sin(self.TIME / 8)
        np.save(self.signal, signal)
        bits = 12 if "precision" in inspect.signature(pywt.cwt).parameters else 10
        flags = ["--scales", "1:64", "--wavelet", "mexh", "--table-bits", bits]
        result = pywt.cwt(signal, np.arange(1, 65), "mexh")[0]
        result[0, 2000] += 2e-14  # So that it misses however NumPy sums.
        factor = re.search(r"rounding size.*--tolerance (\d+)", self.verdict(1, result, *flags)["cause"])[1]
        text, against, report = self.shown(result, *flags, "--tolerance", factor)
        self.assertIn(f"passed with --tolerance {factor}", text)
        self.assertEqual(against["tolerance"], int(factor))
        self.assertIn(f"⚠ With tolerance {factor}", report)
        self.assertNotIn("✓", report)
        self.verdict(1, result, *flags, "--tolerance", int(factor) / 4)

    def test_a_real_fault_is_not_called_rounding(self):
        for result in [rows(REAL) + 1e-9, changed(rows(REAL), (0, 9), 1).astype("f4")]:
            self.assertNotIn("rounding size", self.cause(result, REAL))
        flags = ["--scales", "2", "--masks", "exact"]
        zeroed = changed(self.right_rows(self.NOISE + 1e5, "f4", *flags), np.s_[:, 100:-100], 0)
        self.assertNotIn("rounding size", self.verdict(1, zeroed, *flags)["cause"])

    def test_zeros_just_past_a_limit_that_hides_the_output_are_not_called_rounding(self):
        flags = ["--scales", "1:16"]
        result = self.right_rows(self.NOISE + 1e6, "f4", *flags)
        result[np.abs(result) < 1] = 0
        cause = self.verdict(1, result, *flags)["cause"]
        self.assertIn("a fault cannot be told from rounding", cause)
        self.assertNotIn("--tolerance", cause)

    def test_a_tolerance_excuses_no_nan_and_keeps_the_diagnosis(self):
        self.assertIn("NaN", self.cause(changed(rows(REAL), (0, 9), np.nan), REAL, "--tolerance", "1e30"))
        rough = rows(REAL) * 3 + 1e-11 * self.NOISE[:400]
        self.assertEqual(self.cause(rough, REAL, "--tolerance", "1e4"), "every row is scaled by 3")
        found = self.verdict(0, rows(REAL) * 0, *self.mask_file(REAL), "--tolerance", "1e20")
        self.assertIn("Lower --tolerance", found["warning"])


class BadInput(Folder):
    def refused(self, done, cause):
        self.assertEqual((done.returncode, len(done.stderr.splitlines())), (2, 1), done.stderr)
        self.assertIn(cause, done.stderr)

    def test_shapes_and_types(self):
        for result, masks, cause in [
            (rows(REAL).T, REAL, "(400, 4), but these masks and this signal give (4, 400): it is transposed"),
            (rows(REAL).ravel(), REAL, "flat"),
            (rows(REAL)[:3], REAL, "--scales or --mask-file"),
            (rows(REAL)[:, 1:], REAL, "as long as the signal"),
            (np.convolve(SIGNAL, REAL[0]), REAL[:1], "mode='full'"),
            (np.float64(1), REAL, "2-D"),
            (np.zeros((0, 400)), REAL, "(0, 400)"),
            (np.abs(rows(COMPLEX)), COMPLEX, "is real, but the masks are complex"),
            (rows(REAL).astype(int), REAL, "--precision"),
        ]:
            with self.subTest(cause=cause):
                self.refused(self.check(result, *self.mask_file(masks)), cause)

    def test_usage_and_damaged_files(self):
        masks = self.mask_file(REAL)
        self.refused(self.check(rows(REAL), *masks, "--out", self.result), "--out")
        self.refused(self.check(rows(REAL), *masks, "--threads", -1), "threads")
        for factor in ["0", "-2", "nan", "inf", "1e31", "x"]:
            self.refused(self.check(rows(REAL), *masks, "--tolerance", factor), "--tolerance")
        self.refused(self.check(rows(REAL), *masks, "--scales", 3), "--mask-file")
        self.refused(wavebench("validate", "--against", self.result, text=True), "needs the signal")
        self.refused(wavebench("masks", "--out", self.result, text=True), "writes JSON")
        self.result.write_bytes(self.result.read_bytes()[:-1])
        self.refused(
            wavebench("validate", "--against", self.result, self.signal, *masks, text=True), "truncated"
        )


if __name__ == "__main__":
    unittest.main()
