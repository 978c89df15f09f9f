"""`wavebench transform` under a launcher."""

import json
import os
import signal
import subprocess
import time
import unittest

import numpy as np
from job_case import IS_HYDRA, LAUNCHER, TWO_NODES, WAVEBENCH, JobCase, faulty


class DistributedTransform(JobCase):
    def setUp(self):
        super().setUp()
        self.random = np.random.default_rng(1)
        self.signal = self.random.standard_normal(5001).astype(np.float32).astype(float)
        np.save(self.folder / "signal.npy", self.signal)
        self.out = self.folder / "out.npy"

    def command(self, ranks, *flags, before=(), settings=()):
        job = ["env", *settings, *LAUNCHER, ranks, *before]
        return [*job, WAVEBENCH, "transform", self.folder / "signal.npy", "--out", self.out, *flags]

    def assert_accurate(self, ranks, lengths, precision, *flags, is_complex=False, settings=()):
        """Random masks, since a wavelet's tails would hide a wrong halo."""
        taps = [
            self.random.standard_normal((length, 2)).astype(np.float32).astype(float) for length in lengths
        ]
        bank = self.folder / "bank.json"
        bank.write_text(json.dumps([(mask if is_complex else mask[:, 0]).tolist() for mask in taps]))
        flags = ["--mask-file", bank, "--precision", precision, *flags]
        done = self.call(*self.command(ranks, *flags, settings=settings))
        self.assertEqual(done.stderr.count("wrote"), 1, done.stderr)

        result = np.load(self.out)
        self.assertEqual(result.shape, (len(lengths), self.signal.size))
        for row, pairs in zip(result, taps, strict=True):
            mask = pairs @ [1, 1j] if is_complex else pairs[:, 0]
            start = (mask.size - 1) // 2
            truth = np.convolve(self.signal.astype(np.longdouble), mask)[start : start + self.signal.size]
            limit = (8 + np.sqrt(mask.size)) * np.finfo(result.dtype).eps
            error = np.abs(row - truth)
            self.assertLessEqual(error.max(), limit * np.abs(mask).sum() * np.abs(self.signal).max())
            self.assertLessEqual(
                np.linalg.norm(error), limit * np.linalg.norm(mask) * np.linalg.norm(self.signal)
            )
        self.assertEqual(list(self.folder.glob(".*")), [])

    def test_meets_the_accuracy_rule_at_each_rank_count(self):
        self.assert_accurate(1, [300, 1, 64], "f32")
        self.assert_accurate(2, [300, 1, 64, 1025, 2], "f64", "--engine", "direct")
        self.assert_accurate(3, [77, 600], "f32", "--no-sharing", is_complex=True)
        self.assert_accurate(5, [400, 9], "f64")

    @unittest.skipUnless(TWO_NODES, "only MPICH's launcher can simulate nodes")
    def test_meets_the_accuracy_rule_on_two_nodes(self):
        self.assert_accurate(4, [513, 30, 8], "f64", "--engine", "fftw", is_complex=True, settings=TWO_NODES)

    def test_gives_the_files_of_one_process_whatever_their_names(self):
        self.out = self.folder / "12:30 run.npy"
        picture = self.folder / "out.png"
        flags = ["--engine", "direct", "--fs", "100", "--freqs", "5:20:6", "--hop", "7", "--png", picture]
        flags += ["--edges", "reflect", "--detrend", "linear", "--time-unit", "day", "--db"]
        np.save(self.folder / "signal.npy", self.signal + 1j * self.signal[::-1])
        files = [self.out, picture, self.folder / (self.out.name + ".json")]
        self.call(WAVEBENCH, "transform", self.folder / "signal.npy", "--out", self.out, *flags)
        expected = [file.read_bytes() for file in files]
        for file in files:
            file.unlink()
        self.call(*self.command(2, *flags))
        self.assertEqual([file.read_bytes() for file in files], expected)

    def test_refuses_once_and_keeps_the_old_file(self):
        self.out.write_text("old")
        own_scales = ["sh", "-c", '"$@" --scales $((${PMI_RANK:-$OMPI_COMM_WORLD_RANK} + 1))', "sh"]
        for command, cause in [
            (self.command(2, "--no-such-flag"), "--no-such-flag"),
            (self.command(2, "--column", "9"), "column"),
            # Open MPI gives its ranks a terminal, which is refused sooner.
            (
                self.command(2, "--out", "-"),
                "several ranks cannot write to a pipe" if IS_HYDRA else "pipe it to a program",
            ),
            (self.command(2, "--out", "/dev/null"), "several ranks cannot write to a pipe"),
            (self.command(2, before=own_scales), "need the same arguments"),
            (self.command(2, before=faulty("shm-full")), "/dev/shm has 0 MB free"),
            (self.command(2, before=faulty("disk-full")), "MPI_File_write_at failed on rank 1"),
        ]:
            with self.subTest(cause):
                self.assert_refused(command, cause)
                self.assertEqual(self.out.read_text(), "old")
                self.assertEqual(list(self.folder.glob(".*")), [])

    def test_a_failing_rank_waits_for_a_launcher_that_is_slow_to_read(self):
        """Open MPI closes a failed rank's pipes, read or not. Here they are not read until it has ended."""
        command = ["env", "PMI_RANK=0", "PMI_SIZE=1", WAVEBENCH, "transform", "--no-such-flag"]
        start = time.monotonic()
        with subprocess.Popen(command, stderr=subprocess.PIPE, text=True) as rank:
            self.assertEqual(rank.wait(), 2)
            self.assertGreaterEqual(time.monotonic() - start, 1)
            self.assertRegex(rank.stderr.read(), "^wavebench: ")

    def test_an_error_on_one_rank_ends_the_job_with_its_message(self):
        done = self.call(*self.command(2, before=faulty("call-fails")), status=None)
        self.assertIn("rank 1 ends the job: MPI_Win_sync failed on rank 1", done.stderr)
        self.assertFalse(self.out.exists())

    def files_left_by(self, fault, signal_number):
        """Rank 1 raises that signal after it has written a row, which its exit status shows that it did."""
        log = self.folder / "statuses"
        noting = ["sh", "-c", '"$@"; status=$?; echo $status >>"$0"; exit $status', log]
        self.call(*self.command(2, before=[*noting, *faulty(fault)]), status=None)
        self.assertIn(str(128 + signal_number), log.read_text().split())
        return set(self.folder.iterdir()) - {self.folder / "signal.npy", log}

    def test_a_killed_rank_leaves_nothing_that_looks_complete(self):
        for left in self.files_left_by("crash", signal.SIGKILL):
            self.assertRegex(left.name, r"^\..*\.partial$")
            self.assertEqual(left.read_bytes()[:64].strip(b"\0"), b"")

    def test_a_terminated_rank_removes_the_unfinished_array(self):
        left = self.files_left_by("terminate", signal.SIGTERM)
        self.assertEqual([path.name for path in left if path.stat().st_size > 0], [])

    def test_does_not_start_mpi_without_company(self):
        # MPI_Init would fail on this descriptor.
        settings = {"PMI_RANK": "0", "PMI_FD": "999", "SLURM_NTASKS": "4", "SLURM_PROCID": "0"}
        for more in [{"PMI_SIZE": "1"}, {"PMI_SIZE": "4", "WAVEBENCH_NO_MPI": "1"}]:
            command = [WAVEBENCH, "transform", self.folder / "signal.npy", "--scales", "1", "--out", self.out]
            self.call(*command, env=os.environ | settings | more)
            self.assertEqual(np.load(self.out).shape, (1, self.signal.size))
            self.out.unlink()

    def test_refuses_to_be_one_of_several_separate_jobs(self):
        step = ["env", "SLURM_PROCID=1", "SLURM_STEP_NUM_TASKS=3"]
        command = [*step, WAVEBENCH, "transform", self.folder / "signal.npy", "--out", self.out]
        self.assert_refused(command, "the launcher started 3 separate one-rank jobs")


if __name__ == "__main__":
    unittest.main()
