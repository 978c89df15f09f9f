"""What the machine cannot do gives exit status 2 and its cause, and never costs a file."""

import os
import resource
import signal
import unittest
from pathlib import Path

from command_case import BENCH_CONV, BENCH_FAULTY, SIGNAL, TINY, WAVEBENCH, CommandCase, names


class TroubleCase(CommandCase):
    def assert_stopped(self, command, cause, **options):
        with self.subTest(command[1:3]):
            done = self.call(*command, status=2, **options)
            self.assertIn(cause, done.stderr.splitlines()[-1])
            self.assertNotIn("FAILED", done.stdout)
            self.assert_only_the_older_file()

    def bench_command(self, pattern=TINY):
        flags = [f"--benchmark_filter={pattern}", "--benchmark_min_time=1x", f"--benchmark_out={self.out}"]
        return [BENCH_CONV, *flags]

    def ab_command(self, pattern=TINY):
        flags = ["--filter", pattern, "--min-time=0", "--budget=0.001", "--out", self.out]
        return [WAVEBENCH, "compare", "--ab", BENCH_CONV, BENCH_CONV, *flags]

    def plain_ab_command(self):
        binary = self.plain_binary("plain", "x")
        return [WAVEBENCH, "compare", "--ab", binary, binary, "--out", self.out]

    def validate_command(self):
        return [WAVEBENCH, "validate", "--engine=fftw", "--case=impulse", "--out", self.out]


class UntimedShapes(TroubleCase):
    def test_a_length_of_which_nothing_ran(self):
        pattern = "conv/cpu/(tiny|morlet)/f32|masks/cpu/tiny"
        for command in (self.run_command(pattern), self.bench_command(pattern)):
            done = self.call(*command, "--samples=2^36", status=2)
            self.assertRegex(done.stderr, f"nothing could be timed for samples:{2**36}: .* of memory")
            self.assert_only_the_older_file(self.partial)
            self.assertEqual(names(self.read(self.partial)["benchmarks"]), ["masks/cpu/tiny/f64"])
            self.partial.unlink()

    def test_one_shape_among_others(self):
        for flags, shape in (
            (["--taps=2", "--samples=64,2^36"], f"taps:2/samples:{2**36}"),
            (["--taps=2,4096", "--samples=64", "--max-gmac=0.001"], "taps:4096/samples:64"),
            (["--taps=2", "--samples=64,2^20", "--max-gmac=0.001"], "taps:2:"),
        ):
            done = self.call(*self.run_command("(conv/direct|limit/write)/.*f32", *flags), status=2)
            self.assertIn(f"nothing could be timed for {shape}", done.stderr)
            self.assertIn(
                "conv/direct/sweep/f32/taps:2/samples:64", names(self.read(self.partial)["benchmarks"])
            )
            self.assert_only_the_older_file(self.partial)
            self.partial.unlink()

    def test_a_comparison_without_it_does_not_pass(self):
        done = self.call(*self.ab_command("conv/cpu/tiny/f32"), "--samples=64,2^36", status=2)
        self.assertIn(f"nothing could be timed for samples:{2**36}", done.stderr)
        self.assertTrue(self.read(self.partial, "comparison.schema.json")["partial"])
        self.assert_only_the_older_file(self.partial)

    def test_one_engine_that_runs_it_is_enough_and_a_wrong_result_comes_first(self):
        flags = ["--binary", BENCH_FAULTY, "--samples=64"]
        self.call(*self.run_command("conv/(absent|sound)/tiny/f32", *flags))
        self.call(*self.run_command("conv/wrong/tiny/f32", *flags, "--samples=2^36"), status=1)
        self.assertEqual(len(self.read(self.out)["failed"]), 1)


class Scratch(TroubleCase):
    def test_a_folder_that_takes_no_file(self):
        self.env["TMPDIR"] = "/proc"  # Even root cannot write there.
        for command in (self.run_command(TINY), self.ab_command(), self.plain_ab_command()):
            self.assert_stopped(command, "cannot write a scratch file in '/proc' (TMPDIR")

    def test_a_folder_that_is_not_there(self):
        self.env["TMPDIR"] = "/no/such/folder"
        self.assert_stopped(self.run_command(TINY), "TMPDIR names no folder")

    def test_a_file_size_limit(self):
        def limit():
            resource.setrlimit(resource.RLIMIT_FSIZE, (100, 100))

        for command in (
            self.run_command(TINY),
            self.ab_command(),
            self.plain_ab_command(),
            self.bench_command(),
            self.validate_command(),
            [WAVEBENCH, "transform", SIGNAL, "--out", self.folder / "t.npy"],
            [WAVEBENCH, "masks", "--out", self.out],
            [WAVEBENCH, "report", "results/reference.json", "--out", self.folder / "r.html"],
        ):
            self.assert_stopped(command, "too large", preexec_fn=limit)

    def test_a_library_that_meets_the_limit(self):
        def limit():
            resource.setrlimit(resource.RLIMIT_FSIZE, (100_000, 100_000))

        self.env["QUIT_AFTER_FILLING"] = str(self.tools / "shared memory")
        command = self.run_command("conv/quit/tiny/f32", "--binary", os.environ["BENCH_QUITTING"])
        self.assert_stopped(command, "file size limit", preexec_fn=limit)

        with (self.tools / "log").open("a") as log:
            log.truncate(100_000)
            self.call(*self.run_command(TINY), stdout=log, status=2, preexec_fn=limit)
        self.assertEqual(names(self.read(self.out)["benchmarks"]), [TINY])


class Threads(TroubleCase):
    def test_threads_that_cannot_start(self):
        array = self.tools / "t.npy"
        self.call(WAVEBENCH, "transform", SIGNAL, "--out", array)
        self.env.update(OMP_NUM_THREADS="4", OMP_STACKSIZE="1000000G")
        for command in (
            self.run_command(TINY),
            self.ab_command(),
            self.bench_command(),
            self.validate_command(),
            [WAVEBENCH, "validate", "--against", array, SIGNAL, "--out", self.out],
            [WAVEBENCH, "transform", SIGNAL, "--oversample=16", "--out", self.folder / "t.npy"],
        ):
            self.assert_stopped(command, "cannot start its threads")

    def test_an_engine_that_calls_exit_still_fails(self):
        quitting = os.environ["BENCH_QUITTING"]
        for status in range(3):
            self.env["QUIT_STATUS"] = str(status)
            self.call(*self.run_command("conv/quit/tiny/f32", "--binary", quitting), status=1)
            self.assertIn(f"exit status {status}", self.read(self.out)["failed"][0]["reason"])
            self.call(quitting, "--case=conv/quit/tiny/f32", status=status or 1)


class ClosedPipes(TroubleCase):
    def test_the_file_is_written_and_the_status_stands(self):
        array, results = self.tools / "t.npy", "tests/data/formats/result-1.json"
        self.call(WAVEBENCH, "transform", SIGNAL, "--scales=2", "--out", array)
        reader, writer = os.pipe()
        os.close(reader)
        self.addCleanup(os.close, writer)
        for command, status, schema in (
            (self.run_command(TINY), 0, "schema.json"),
            (self.run_command("conv/wrong/tiny/f32", "--binary", BENCH_FAULTY), 1, "schema.json"),
            (self.bench_command(), 0, "schema.json"),
            (self.plain_ab_command(), 0, "comparison.schema.json"),
            ([WAVEBENCH, "compare", results, results, "--out", self.out], 2, "comparison.schema.json"),
            (self.validate_command(), 0, "validation.schema.json"),
            (
                [WAVEBENCH, "validate", "--against", array, SIGNAL, "--scales=3", "--out", self.out],
                1,
                "validation.schema.json",
            ),
        ):
            with self.subTest(command[1:3]):
                self.out.write_text("old")
                self.call(*command, status=status, stdout=writer, stderr=writer)
                self.read(self.out, schema)

    def test_lost_output_is_still_an_error(self):
        with Path("/dev/full").open("w") as full:
            self.assertIn("cannot write", self.call(WAVEBENCH, "info", stdout=full, status=2).stderr)

    def test_children_do_not_inherit_ignored_signals(self):
        spy = self.script("spy", f'grep SigIgn /proc/self/status > "$0.txt"; exec "{BENCH_CONV}" "$@"')
        self.call(*self.run_command(TINY, "--binary", spy))
        ignored = int((self.tools / "spy.txt").read_text().split()[1], 16)
        self.assertEqual([n for n in (signal.SIGPIPE, signal.SIGXFSZ) if ignored >> (n - 1) & 1], [])


if __name__ == "__main__":
    unittest.main()
