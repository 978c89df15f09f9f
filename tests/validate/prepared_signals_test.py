"""--detrend, --edges and complex signals, in `transform` and `validate --against`, beside NumPy's answers."""

import unittest

import numpy as np
import pywt
import scipy.signal
from against_test import COMPLEX, REAL, SIGNAL, changed, rows, wavebench
from reduced_outputs_test import KINDS, Reduced
from scipy.io import wavfile
from written_json import parse_written

TRENDING = SIGNAL + 30 + np.arange(SIGNAL.size) / 20
IQ = TRENDING + 1j * SIGNAL[::-1]
EDGES = ["zero", "reflect", "symmetric", "wrap", "edge"]


def answer(masks, signal, edges="zero", detrend="none", oversample=1):
    if detrend != "none":
        signal = scipy.signal.detrend(signal, type="constant" if detrend == "mean" else "linear")
    padded = np.pad(signal, 100, "constant" if edges == "zero" else edges)
    spread = np.kron(padded, np.eye(oversample)[0])
    return rows(masks, spread)[:, 100 * oversample : -100 * oversample]


class Transform(Reduced):
    def test_each_edge_rule_and_trend(self):
        for signal in (TRENDING, IQ, TRENDING[:7]):
            np.save(self.signal, signal)
            for edges, detrend in zip(EDGES, ["linear", "none", "mean", "linear", "none"], strict=True):
                with self.subTest(edges=edges, samples=signal.size, dtype=signal.dtype):
                    result = self.transform(self.signal, REAL, "--edges", edges, "--detrend", detrend)
                    self.assert_rows_close(result, answer(REAL, signal, edges, detrend))
        record = parse_written((self.folder / "result.npy.json").read_text(), "transform.schema.json")
        self.assertEqual((record["edges"], record["detrend"]), ("edge", "none"))

    def test_they_go_with_every_engine_channel_hop_and_picture(self):
        channels = np.array([IQ, 2j * IQ[::-1]])
        np.save(self.signal, np.asfortranarray(channels))
        flags = ["--edges=reflect", "--detrend=mean", "--oversample=2"]
        whole = np.array([answer(COMPLEX, channel, "reflect", "mean", 2) for channel in channels])
        engines = [["--engine=cpu"], ["--engine=direct"], ["--engine=gpu-tiered", "--device=host"]]
        for engine, hop, kind in zip(engines, [7, 2**63 - 1, 3], KINDS, strict=True):
            kept = [*flags, *engine, f"--hop={hop}", f"--output={kind}"]
            expected = KINDS[kind](whole[..., ::hop])
            self.assert_rows_close(self.transform(self.signal, COMPLEX, *kept, "--channel=all"), expected)
            picture = ["--channel=2", "--png", self.folder / "a.png"]
            self.assert_rows_close(self.transform(self.signal, COMPLEX, *kept, *picture), expected[1])

    def test_a_complex_signal_gives_the_numbers_of_pywavelets(self):
        np.save(self.signal, IQ)
        bits = "12" if np.lib.NumpyVersion(pywt.version.version) >= "1.9.0" else "10"
        flags = ["--wavelet=cmor1.5-1.0", "--scales=3,8", "--table-bits", bits]
        done = wavebench("transform", self.signal, "--out", self.result, *flags, text=True)
        self.assertIn("positive frequencies: for the others, give --conjugate", done.stderr)
        np.testing.assert_allclose(np.load(self.result), pywt.cwt(IQ, [3, 8], "cmor1.5-1.0")[0], atol=1e-9)

    def test_iq_joins_two_channels_of_any_format(self):
        pairs = np.c_[IQ.real, IQ.imag]
        wavfile.write(self.folder / "a.wav", 1000, pairs)
        np.save(self.folder / "columns.npy", pairs)
        np.save(self.folder / "rows.npy", pairs.T)
        np.savetxt(self.folder / "a.csv", np.c_[np.arange(400), pairs], delimiter=",", header="t,I,Q")
        np.savetxt(self.folder / "b.csv", np.c_[SIGNAL, pairs[:, ::-1]], delimiter=",", header="gain,Q,I")
        for name, *flags in [["a.wav"], ["columns.npy"], ["rows.npy"], ["a.csv"], ["b.csv", "--column=I,Q"]]:
            self.assert_rows_close(self.transform(self.folder / name, REAL, "--iq", *flags), rows(REAL, IQ))
        result = self.transform(self.folder / "a.wav", COMPLEX, "--iq", "--conjugate")
        self.assert_rows_close(result, rows(COMPLEX, IQ.conj()))

    def test_what_cannot_be_done_is_refused_with_its_cause(self):
        np.savetxt(self.folder / "cells.txt", IQ)
        self.transform(self.folder / "cells.txt", REAL, status=2)
        self.assertIn("two columns for --iq", self.said)
        for signal, flags, words in [
            (SIGNAL, ["--iq"], "--iq needs two"),
            (IQ, ["--iq"], "complex numbers already"),
            (SIGNAL, ["--conjugate"], "applies to a complex signal"),
            (SIGNAL, ["--edges=mirror"], "zero, reflect, symmetric, wrap or edge"),
            (SIGNAL, ["--detrend=cubic"], "none, mean or linear"),
            (1e-50 * SIGNAL, ["--precision=f32"], "underflows f32"),
            ([SIGNAL, 1e-40 * SIGNAL], ["--precision=f32", "--channel=all"], "underflows f32"),
            (1e-25 * SIGNAL, ["--precision=f32", "--output=power"], "power underflows f32"),
        ]:
            np.save(self.signal, signal)
            self.transform(self.signal, REAL, *flags, status=2)
            self.assertIn(words, self.said)
        np.save(self.signal, [1e-50, 1, 0])
        self.assertEqual(
            self.transform(self.signal, [np.ones(1)], "--precision=f32", "--engine=direct").tolist(),
            [[0, 1, 0]],
        )
        np.save(self.signal, IQ)
        done = wavebench("run", "--input", self.signal, "--out", self.folder / "r.json", text=True)
        self.assertEqual(done.returncode, 2)
        self.assertIn("benchmarks take a real signal", done.stderr)

    def test_missing_names_a_sentinel_as_float32_holds_it(self):
        np.save(self.signal, np.array([1, 1e20, 3, -99.9], "f4"))
        self.transform(self.signal, [np.ones(1)])
        self.assertEqual(self.said.count("--missing="), 2)
        flags = ["--missing=1e20,-5", "--missing", "-99,9", "--fill=linear", "--engine=direct"]
        self.assertEqual(self.transform(self.signal, [np.ones(1)], *flags).tolist(), [[1, 2, 3, 3]])


class Against(Reduced):
    def test_only_the_right_rule_passes(self):
        np.save(self.signal, TRENDING)
        for made, other in zip(EDGES, EDGES[1:] + EDGES[:1], strict=True):
            result = answer(REAL, TRENDING, made, "linear")
            flags = [*self.mask_file(REAL), "--detrend=linear"]
            self.verdict(0, result, *flags, "--edges", made)
            self.verdict(0, result.astype("f4"), *flags, "--edges", made)
            self.assertIn("edges", self.verdict(1, result, *flags, "--edges", other)["cause"])
            cause = self.cause(result, REAL, "--edges", made)
            self.assertEqual(cause, "right for --detrend linear")

    def test_a_wrong_result_fails_though_the_signal_less_its_mean_would_underflow(self):
        signal = 1e-36 + 1e-41 * SIGNAL
        np.save(self.signal, signal)
        self.verdict(1, -rows(REAL, signal).astype("f4"), *self.mask_file(REAL))

    def test_a_wrong_sample_is_found_where_it_is(self):
        for signal in (TRENDING, IQ):
            np.save(self.signal, signal)
            for hop in (1, 3):
                flags = [*self.mask_file(REAL), "--edges=wrap", f"--hop={hop}"]
                right = answer(REAL, signal, "wrap")[:, ::hop]
                self.verdict(0, right, *flags)
                worst = self.verdict(1, changed(right, (2, 40), right[2, 40] + 1e-7), *flags)
                self.assertEqual((worst["mask"], worst["sample"]), (2, 40 * hop))
        self.assertIn("the samples are complex", self.check(rows(REAL), *self.mask_file(REAL)).stderr)


if __name__ == "__main__":
    unittest.main()
