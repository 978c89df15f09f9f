"""wavebench transform, on files that NumPy and SciPy write and read."""

import io
import os
import struct
import subprocess
import tempfile
import unittest
import zlib
from pathlib import Path

import numpy as np
from numpy.testing import assert_allclose, assert_array_equal
from scipy.io import wavfile
from written_json import parse_written

NINO3 = "examples/nino3.csv"
MORLET = ["--masks", "exact", "--wavelet", "cmor1.5-1.0", "--norm", "scale"]


def wav_bytes(samples, rate=1000):
    file = io.BytesIO()
    wavfile.write(file, rate, samples)
    return file.getvalue()


def npy_bytes(array, version=None):
    file = io.BytesIO()
    np.lib.format.write_array(file, array, version)
    return file.getvalue()


class TransformCase(unittest.TestCase):
    def setUp(self):
        folder = tempfile.TemporaryDirectory()
        self.addCleanup(folder.cleanup)
        self.folder = Path(folder.name)
        self.out = self.folder / "out.npy"

    def saved(self, name, data):
        (self.folder / name).write_bytes(data)
        return self.folder / name

    def names(self):
        return sorted(path.name for path in self.folder.iterdir())

    def call(self, signal, *flags, status=0):
        """Bytes go through a pipe."""
        piped = signal if isinstance(signal, bytes) else b""
        command = [os.environ["WAVEBENCH"], "transform", "-" if piped else signal, "--threads", "1", *flags]
        done = subprocess.run([str(part) for part in command], input=piped, capture_output=True, check=False)
        self.messages = done.stderr.decode(errors="replace")
        self.assertEqual(done.returncode, status, self.messages)
        return done.stdout

    def transform(self, signal, *flags):
        """The array. Its record, which must describe it, is left in self.record."""
        self.call(signal, "--out", self.out, *flags)
        array = np.load(self.out)
        self.record = parse_written(Path(f"{self.out}.json").read_text(), "transform.schema.json")
        self.assertEqual((tuple(self.record["shape"]), self.record["dtype"]), (array.shape, array.dtype.name))
        return array

    def samples(self, signal, *flags):
        return self.transform(signal, "--mask-file", self.saved("one", b"[1]"), "--engine=direct", *flags)[0]


class TransformFilesTest(TransformCase):
    def test_reads_each_real_type_that_numpy_writes(self):
        for code in "?bBhHiIqQefdg":
            for order in "<>":
                array = np.array([0, 1, 100.25, 7, 3.5]).astype(np.dtype(code).newbyteorder(order))
                with self.subTest(array.dtype.str):
                    assert_array_equal(self.samples(npy_bytes(array)), array.astype(float))

    def test_reads_each_version_and_layout_that_numpy_writes(self):
        table = np.arange(12.0).reshape(4, 3) ** 2
        for version in [(1, 0), (2, 0), (3, 0)]:
            for layout in "CF":
                file = self.saved("in.npy", npy_bytes(table.copy(layout), version))
                assert_array_equal(self.samples(file, "--column", "2"), table[:, 1])
        assert_array_equal(self.samples(npy_bytes(np.array(2.5))), [2.5])
        assert_array_equal(self.samples(npy_bytes(table[:1])), table[0])

    def test_16_bit_audio_matches_its_floating_point_copy(self):
        audio = np.random.default_rng(1).integers(-32768, 32768, (500, 2), dtype="i2")
        audio[:2, 1] = [-32768, 32767]
        expected = self.transform(npy_bytes(audio[:, 1] / 32768))
        for copy in [audio, audio.astype("f4") / 32768, audio / 32768]:
            assert_array_equal(
                self.transform(self.saved("in.wav", wav_bytes(copy)), "--channel", "2"), expected
            )
        self.assertEqual((self.record["fs"], self.record["input"]["channel"]), (1000, 2))

    def test_audio_through_a_pipe(self):
        audio = np.arange(700_000).astype("i2")
        data = wav_bytes(audio)
        assert_array_equal(self.samples(data), audio / 32768)
        self.call(data[:-2], "--out", self.out, status=2)
        self.assertIn("truncated", self.messages)
        # What SoX writes when it cannot go back to the header.
        assert_array_equal(self.samples(data[:40] + struct.pack("<I", 0x7FFFF000) + data[44:]), audio / 32768)
        self.assertIn("no length", self.messages)

    def test_a_tone_lands_in_the_row_of_its_frequency(self):
        tone = wav_bytes(np.sin(2 * np.pi * 40 * np.arange(4000) / 1000))
        for wavelet in ["morl", "mexh", "gaus3", "cmor1.5-1.0"]:
            for factor in [1, 3]:
                flags = [*MORLET, "--wavelet", wavelet, "--oversample", factor, "--freqs", "20:80:41"]
                rows = abs(self.transform(tone, *flags)[:, 1000 * factor : 3000 * factor]) ** 2
                assert_allclose(self.record["frequencies"], np.geomspace(20, 80, 41), rtol=1e-14)
                self.assertEqual(rows.mean(axis=1).argmax(), 20, wavelet)
                self.assertNotIn("warning", self.messages)

    def test_the_sample_rate_changes_the_axes_and_no_coefficient(self):
        flags = [*MORLET, "--scales", "4,10", "--hop", "2"]
        plain = self.transform(NINO3, *flags)
        self.assertEqual((self.record["frequencies"], self.record["time_step"]), ([0.25, 0.1], 2))
        self.assertEqual((self.record["fs"], self.record["frequency_unit"]), (None, "cycles/sample"))
        assert_array_equal(self.transform(NINO3, *flags, "--fs", "200"), plain)
        self.assertEqual((self.record["frequencies"], self.record["time_step"]), ([50, 20], 0.01))
        assert_allclose(self.record["cone_of_influence"], np.sqrt(1.5) * np.array([4, 10]) / 200)

    def test_the_given_rate_wins_over_the_files(self):
        self.transform(wav_bytes(np.ones(9)), "--fs", "1/4", "--scales", "4")
        self.assertEqual(self.record["fs"], 0.25)
        self.assertIn("1000 Hz", self.messages)

    def test_warns_of_scales_that_alias(self):
        self.transform(NINO3, *MORLET, "--fs", "1000", "--freqs", "200:800:3")
        self.assertEqual(self.record["aliased_rows"], [1, 2])
        self.assertRegex(self.messages, "warning: 2 of 3 scales alias.* above 358 Hz")
        self.transform(NINO3, *MORLET, "--fs", "1000", "--freqs", "200:358:3")
        self.assertNotIn("alias", self.messages)

    def test_the_record_is_enough_to_repeat_the_transform(self):
        name = self.saved(os.fsdecode(b'caf\xe9 "1".csv'), Path(NINO3).read_bytes())
        first = self.transform(name, *MORLET, "--fs=12", "--freqs=0.1:2:5", "--jitter=0.1", "--seed=7")
        keys = ["wavelet", "masks", "norm", "extent", "jitter", "dither", "seed", "precision", "engine"]
        flags = [f"--{key}={self.record[key]}" for key in keys]
        again = self.transform(NINO3, *flags, "--scales", ",".join(map(repr, self.record["scales"])))
        assert_array_equal(again, first)

    def test_a_named_encoding_is_used_and_recorded(self):
        name = self.saved("russian.csv", "Шум,Ток\n5,1\n3,2\n9,4\n".encode("cp1251"))
        named = self.transform(name, "--column", "ток", "--encoding", "windows-1251")
        self.assertEqual(self.record["input"]["encoding"], "windows-1251")
        assert_array_equal(named, self.transform(self.saved("plain.csv", b"1\n2\n4\n")))

    def test_hop_keeps_every_nth_column(self):
        for flags in [["--scales=3:6", "--precision", "f32"], ["--scales=3:6", *MORLET]]:
            whole = self.transform(NINO3, "--engine=direct", *flags)
            for hop in [7, 799, 800, 2**63 - 1]:
                assert_array_equal(
                    self.transform(NINO3, "--engine=direct", "--hop", hop, *flags), whole[:, ::hop]
                )
                # cpu computes only those columns, and so rounds in another way.
                kept = self.transform(NINO3, "--hop", hop, *flags)
                assert_allclose(
                    kept, whole[:, ::hop], rtol=0, atol=16 * np.finfo(kept.dtype).eps * abs(whole).max()
                )

    def test_the_record_follows_a_link_and_a_stream_has_none(self):
        (self.folder / "link.npy").symlink_to("real.npy")
        self.call(NINO3, "--out", self.folder / "link.npy")
        self.assertEqual(np.load(io.BytesIO(self.call(NINO3, "--out", "-"))).shape, (128, 800))
        self.assertEqual(self.names(), ["link.npy", "real.npy", "real.npy.json"])
        self.assertFalse(Path("-.json").exists())

    def test_a_failure_leaves_the_older_files_together(self):
        self.transform(NINO3, "--png", self.folder / "out.png")
        before = {path: path.read_bytes() for path in self.folder.iterdir()}
        self.call(NINO3, "--scales", "5", "--out", self.out, "--png", "/dev/full", status=2)
        self.assertIn("no space left", self.messages)
        self.assertEqual({path: path.read_bytes() for path in self.folder.iterdir()}, before)

    def test_the_picture_is_the_same_with_and_without_the_array(self):
        self.call(NINO3, "--png", self.folder / "a.png")
        self.assertEqual(self.names(), ["a.png"])
        picture = (self.folder / "a.png").read_bytes()
        self.assertEqual(self.call(NINO3, "--png", "-", "--out", self.out, "--hop", "9"), picture)
        self.assertNotEqual(self.call(NINO3, "--png", "-", "--fs", "200"), picture)

        self.assertEqual(picture[:8], b"\x89PNG\r\n\x1a\n")
        width, height = struct.unpack(">II", picture[16:24])
        data, at = b"", 8
        while at < len(picture):
            size, kind = struct.unpack_from(">I4s", picture, at)
            data += picture[at + 8 : at + 8 + size] if kind == b"IDAT" else b""
            at += size + 12
        self.assertEqual(len(zlib.decompress(data)), height * (1 + 3 * width))

    def test_draws_odd_transforms(self):
        masks = self.saved("masks", b"[[1], [1, 2, 1]]")
        for signal, flags in [
            (b"5\n", ["--scales", "3"]),
            (b"0\n0\n0\n", ["--scales", "3,3", "--fs", "1e30"]),
            (b"1e-320\n0\n", ["--mask-file", masks, "--engine=direct"]),
            (b"1e300\n0\n", [*MORLET, "--scales", "1e-3,1e4", "--engine=direct", "--fs", "1e-30"]),
        ]:
            self.assertTrue(self.call(signal, "--png", "-", *flags).startswith(b"\x89PNG"))


if __name__ == "__main__":
    unittest.main()
