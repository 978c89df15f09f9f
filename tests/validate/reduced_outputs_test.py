"""--hop, --output and --channel all, in `transform` and `validate --against`, beside SciPy's answers."""

import unittest
import wave

import numpy as np
from against_test import COMPLEX, REAL, SIGNAL, Folder, changed, rows, wavebench
from written_json import parse_written

KINDS = {"coefficients": lambda y: y, "magnitude": np.abs, "power": lambda y: np.abs(y) ** 2}
CHANNELS = np.array([SIGNAL, 1e-9 * SIGNAL[::-1], np.roll(SIGNAL, 7)])


def answer(masks, signals, hop=1, kind="coefficients"):
    return KINDS[kind](np.array([rows(masks, signal) for signal in signals])[..., ::hop])


class Reduced(Folder):
    def transform(self, signal, masks, *flags, status=0):
        done = wavebench("transform", signal, *self.mask_file(masks), "--out", self.result, *flags, text=True)
        self.assertEqual(done.returncode, status, done.stderr)
        self.said = done.stderr
        return None if status else np.load(self.result)

    def assert_rows_close(self, actual, expected):
        self.assertEqual((actual.shape, actual.dtype), (expected.shape, expected.dtype))
        errors = np.abs(actual - expected).max(-1) / np.abs(expected).max(-1)
        self.assertLess(errors.max(), 1e-12)


class Transform(Reduced):
    def test_every_engine_gives_every_kind_for_every_channel(self):
        np.save(self.signal, CHANNELS)
        engines = [["--engine=cpu"], ["--engine=fftw"], ["--engine=gpu-tiered", "--device=host"]]
        for engine, masks in zip(engines * 2, [REAL, COMPLEX] * 3, strict=True):
            for hop, kind in zip((3, 1, 8), KINDS, strict=True):
                with self.subTest(engine=engine, kind=kind):
                    kept = ["--channel=all", f"--hop={hop}", f"--output={kind}"]
                    result = self.transform(self.signal, masks, *kept, *engine)
                    self.assert_rows_close(result, answer(masks, CHANNELS, hop, kind))
        record = parse_written((self.folder / "result.npy.json").read_text(), "transform.schema.json")
        self.assertEqual(
            [record[key] for key in ("shape", "dtype", "output")], [[3, 4, 50], "float64", "power"]
        )
        self.assertEqual(record["input"]["channel"], "all")

    def test_each_format_has_its_channels(self):
        whole = np.round(8000 * CHANNELS[[0, 2]])
        with wave.open(str(self.folder / "a.wav"), "wb") as sound:
            sound.setparams((2, 2, 8000, 0, "NONE", ""))
            sound.writeframes(whole.T.astype("<i2").tobytes())
        np.save(self.folder / "a.npy", np.asfortranarray(whole / 32768))
        lines = [f"{n};{a!r};{b!r}".replace(".", ",") for n, (a, b) in enumerate((whole.T / 32768).tolist())]
        (self.folder / "a.csv").write_text("\r\n".join(["time;Fz;Cz", *lines]), encoding="utf-8-sig")
        for name in ("a.wav", "a.npy", "a.csv"):
            result = self.transform(self.folder / name, REAL, "--channel", "all")
            self.assert_rows_close(result, answer(REAL, whole / 32768))
        self.assertIn("columns 2 'Fz', 3 'Cz'; left out as times or not numbers: 1 'time'", self.said)
        self.assertEqual(self.transform(self.signal, REAL, "--channel=all").shape, (1, 4, 400))

    def test_no_column_of_a_table_is_lost_in_silence(self):
        table = self.folder / "a.csv"

        def channels(text, status=0):
            table.write_text(text)
            result = self.transform(table, [np.ones(1)], "--channel=all", status=status)
            return None if status else result[:, 0].tolist()

        # A channel may rise evenly, or have a time's name.
        self.assertEqual(channels("5,1,9\n3,2,7\n4,3,8\n"), [[5, 3, 4], [1, 2, 3], [9, 7, 8]])
        self.assertEqual(channels("month,day temp,time\n12,.5,1\n1,.25,2\n2,2,3\n"), [[0.5, 0.25, 2]])
        channels("t,a,b\n0,5,\n1,3,\n2,4,\n", status=2)
        self.assertIn("line 2 has a missing sample", self.said)
        channels("t,a,b\n0,5,6\n1,3\n2,4\n3,1\n4,2\n", status=2)
        self.assertIn("line 2 has a number in column 3", self.said)
        channels("0,1,2,3\n-.5,.1,.9,1\n.3,.2,.7,1\n")
        self.assertIn("line 1 counts 0, 1, 2", self.said)
        self.assertIn("4 channels of 3 samples", self.said)

    def test_gaps_and_oversampling_stay_within_a_channel(self):
        np.save(self.signal, [[1, 2, np.nan], [np.nan, 5, 6]])
        same = [np.ones(1)]
        self.transform(self.signal, same, "--channel=all", status=2)
        self.assertIn("at index 2 in channel 1", self.said)
        result = self.transform(self.signal, same, "--channel=all", "--fill=linear", "--oversample=2")
        self.assertEqual(result.tolist(), [[[1, 0, 2, 0, 2, 0]], [[5, 0, 5, 0, 6, 0]]])
        np.save(self.signal, [[1, 2], [np.nan, np.nan]])
        self.transform(self.signal, same, "--channel=all", "--fill=zero", status=2)
        self.assertIn("no samples in channel 2", self.said)

    def test_a_picture_changes_nothing_in_the_array(self):
        flags = ["--hop=7", "--output=power", "--png", self.folder / "a.png"]
        self.assert_rows_close(
            self.transform(self.signal, COMPLEX, *flags), answer(COMPLEX, [SIGNAL], 7, "power")[0]
        )

    def test_what_cannot_be_done_is_refused_with_its_cause(self):
        np.save(self.signal, 1e25 * SIGNAL)
        for flags, words in {
            ("--output", "out.npy"): "--out to name a file",
            ("--hop", "0"): "--hop must be 1 or more",
            ("--channel=all", "--png", self.folder / "a.png"): "--png draws one channel",
            ("--channel=all", "--column=1"): "leave out --column",
            ("--output=power", "--precision=f32"): "overflows f32",
        }.items():
            self.transform(self.signal, COMPLEX, *flags, status=2)
            self.assertIn(words, self.said)
        self.assertGreater(
            self.transform(self.signal, COMPLEX, "--output=magnitude", "--precision=f32").max(), 1e25
        )


class Against(Reduced):
    def test_each_kind_passes_and_one_wrong_value_fails(self):
        np.save(self.signal, CHANNELS)
        for kind in KINDS:
            flags = [*self.mask_file(COMPLEX), "--channel=all", "--hop=3", f"--output={kind}"]
            right = answer(COMPLEX, CHANNELS, 3, kind)
            self.verdict(0, right, *flags)
            self.verdict(0, np.asfortranarray(right), *flags)
            # In the faint channel, this is far below the limits of the others.
            worst = self.verdict(1, changed(right, (1, 2, 40), right[1, 2, 40] * (1 + 1e-8)), *flags)
            self.assertEqual([worst[key] for key in ("signal", "mask", "sample")], [1, 2, 120])

    def test_the_wrong_kind_or_shape_is_named(self):
        power = answer(COMPLEX, [SIGNAL], 4, "power")[0]
        self.assertEqual(
            self.cause(power, COMPLEX, "--hop=4", "--output=magnitude"), "right for --output power"
        )
        for result, flags, words in [
            (power, ["--output=power"], "give the --hop"),
            (power, ["--hop=4"], "give --output magnitude or --output power"),
            (rows(COMPLEX), ["--output=power"], "is complex"),
            (power, ["--hop=4", "--output=power", "--channel=all"], "channels, masks and columns"),
        ]:
            done = self.check(result, *self.mask_file(COMPLEX), *flags)
            self.assertEqual(done.returncode, 2)
            self.assertIn(words, done.stderr)


if __name__ == "__main__":
    unittest.main()
