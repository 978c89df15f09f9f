"""The commands, bench_gpu and the GPU scripts, as a user without a GPU meets them."""

import os
import shutil
import subprocess
import sys
import tempfile
import unittest
from pathlib import Path

import numpy as np
from written_json import parse_written

WAVEBENCH = os.environ["WAVEBENCH"]
BENCH_GPU = os.environ["BENCH_GPU"]
HAS_CUDA = os.environ["HAS_CUDA"] == "ON"
ENGINES = ["gpu-naive", "gpu-tiered", "gpu-fft", "gpu-cufft"]


class Case(unittest.TestCase):
    def setUp(self):
        folder = tempfile.TemporaryDirectory(suffix=" with space")
        self.addCleanup(folder.cleanup)
        self.folder = Path(folder.name)
        self.out = self.folder / "out.json"
        # Hiding any GPU makes these tests mean the same everywhere.
        self.env = dict(os.environ, CUDA_VISIBLE_DEVICES="", OMP_WAIT_POLICY="passive")

    def call(self, *command, status=0, stdin=None):
        done = subprocess.run(command, capture_output=True, text=True, env=self.env, input=stdin, check=False)
        self.assertEqual(done.returncode, status, done.stdout + done.stderr)
        return done

    def results(self):
        return parse_written(self.out.read_text())


class Commands(Case):
    def test_validate_falls_back_to_the_host_layer_and_says_so(self):
        done = self.call(WAVEBENCH, "validate", "--engine", "gpu-tiered", "--case", "taps:1-71/real")
        self.assertRegex(done.stderr, "no GPU: .* checked on the host layer")
        for order in ("forward", "reverse", "shuffled"):
            self.assertRegex(done.stdout, f"gpu-tiered/{order}/f32/device:host .* passed")

    def test_validate_says_when_only_another_kernel_ran(self):
        flags = ["--engine", "gpu-cufft", "--case", "one-short-mask", "--out", self.out]
        done = self.call(WAVEBENCH, "validate", *flags)
        self.assertRegex(done.stdout, "gpu-cufft/forward/f32/device:host .* incomplete")
        self.assertIn("in 2 of its 2 passed cases, only gpu-tiered ran", done.stdout)
        entry = parse_written(self.out.read_text(), "validation.schema.json")["engines"][0]
        self.assertEqual(
            entry["delegated"][0], {"name": "one-short-mask/real", "reason": "only gpu-tiered ran"}
        )

    @unittest.skipUnless(HAS_CUDA, "this build has no CUDA to start")
    def test_validate_starts_cuda_only_in_its_children(self):
        # The loader begins each line of its trace with the process's number, and the parent's comes first.
        self.env["LD_DEBUG"] = "libs"
        done = self.call(WAVEBENCH, "validate", "--engine", "gpu-naive", "--case", "samples:1/real")
        lines = done.stderr.splitlines()
        seekers = {line.split()[0] for line in lines if "find library=libcuda.so" in line}
        self.assertTrue(seekers)
        self.assertNotIn(lines[0].split()[0], seekers)

    def test_validate_does_not_fall_back_from_a_gpu_that_was_asked_for(self):
        done = self.call(
            WAVEBENCH, "validate", "--engine", "gpu-fft", "--device", "gpu", "--case", "taps:1-71", status=2
        )
        self.assertIn("no GPU", done.stdout)

    def test_transform_runs_on_the_host_layer_only_when_told(self):
        out = self.folder / "out.npy"
        command = [WAVEBENCH, "transform", "examples/nino3.csv", "--scales", "1,9,70", "--out", out]
        self.assertIn("no GPU", self.call(*command, "--engine", "gpu-fft", status=2).stderr)
        self.assertFalse(out.exists())
        self.call(*command, "--engine", "direct")
        expected = np.load(out)
        for engine in ENGINES:
            self.call(*command, "--engine", engine, "--device", "host")
            np.testing.assert_allclose(np.load(out), expected, rtol=0, atol=1e-11 * abs(expected).max())

    def test_info_says_why_there_is_no_gpu(self):
        info = self.call(WAVEBENCH, "info").stdout
        self.assertRegex(info, r"\n +gpu +no GPU: ")
        self.assertRegex(info, r"cuda_version +\d" if HAS_CUDA else "cuda_version +none")

    def test_programs_need_neither_the_driver_nor_cufft_to_start(self):
        self.assertNotRegex(self.call("ldd", WAVEBENCH, BENCH_GPU).stdout, r"\tlibcu(da|fft)")


class Benchmarks(Case):
    def test_run_skips_gpu_cases_with_the_reason_and_passes(self):
        cases = "conv/(direct|gpu-tiered)/tiny/f32"
        self.call(
            WAVEBENCH, "run", "--filter", cases, "--launches", "1", "--min-time", "0", "--out", self.out
        )
        results = self.results()
        self.assertEqual([entry["name"] for entry in results["benchmarks"]], ["conv/direct/tiny/f32"])
        self.assertEqual(
            [entry["name"] for entry in results["skipped"] if entry["reason"].startswith("no GPU: ")],
            ["conv/gpu-tiered/tiny/f32" + suffix for suffix in ("", "/cache:hot", "/timing:end-to-end")],
        )
        self.assertEqual(results["gpu_engines"], ["gpu-tiered"])
        context = results["context"]
        self.assertEqual(context["gpu"], "none")
        self.assertEqual("ptxas_arch" in context, HAS_CUDA)
        if HAS_CUDA:
            self.assertRegex(
                context["ptxas/tiered_centres_f32"], r"^registers=\d+ shared=0 stack=0 spills=0$"
            )

    def test_require_gpu_makes_that_an_error(self):
        run = [WAVEBENCH, "run", "--require-gpu", "--out", self.out]
        for command in (run, [BENCH_GPU, "--require-gpu"]):
            self.assertIn("--require-gpu: no GPU", self.call(*command, status=2).stderr)
        self.assertIn("needs bench_gpu", self.call(*run, "--binary", WAVEBENCH, status=2).stderr)
        self.assertIn(
            "cannot go with", self.call(BENCH_GPU, "--require-gpu", "--device", "host", status=2).stderr
        )
        self.assertFalse(self.out.exists())

    def test_frequencies_alone_choose_a_bank_for_the_quick_suite(self):
        flags = ["--suite", "quick", "--freqs", "10:100:3", "--fs", "1000", "--benchmark_list_tests"]
        self.assertIn("conv/gpu-tiered/custom-", self.call(BENCH_GPU, *flags).stdout)

    def test_a_pinned_output_adds_a_checked_end_to_end_case(self):
        flags = ["--device", "host", "--pinned-output", "--min-time", "0", "--out", self.out]
        self.call(
            WAVEBENCH, "run", "--binary", BENCH_GPU, "--filter", "gpu-tiered/tiny/f32/.*end-to-end", *flags
        )
        skipped = self.results()["skipped"]
        self.assertEqual(
            [entry["name"] for entry in skipped if entry["reason"].startswith("right on the host")],
            [
                f"conv/gpu-tiered/tiny/f32{output}/timing:end-to-end/device:host"
                for output in ("", "/output:pinned")
            ],
        )

    def test_the_host_layer_checks_every_kind_of_case_and_times_none(self):
        flags = ["--device", "host", "--benchmark_min_time=2x", f"--benchmark_out={self.out}"]
        self.call(BENCH_GPU, *flags, "--benchmark_filter=tiny/f32|fma|copy|load")
        results = self.results()
        self.assertEqual(
            (results["benchmarks"], results["failed"], results["context"]["gpu"]), ([], [], "none")
        )
        timings = ("", "/cache:hot", "/timing:end-to-end")
        expected = [f"conv/{engine}/tiny/f32{timing}" for engine in ENGINES for timing in timings]
        expected += [
            f"{kind}/tiny/f32" for kind in ("limit/gpu-write", "masks/gpu-padded", "masks/gpu-packed")
        ]
        expected += [f"limit/gpu-{limit}" for limit in ("fma/f32", "fma/f64", "copy", "upload", "download")]
        self.assertCountEqual(
            [
                entry["name"]
                for entry in results["skipped"]
                if entry["reason"].startswith("right on the host")
            ],
            [name + "/device:host" for name in expected],
        )


class InnerLoops(Case):
    def count(self, multiply_adds, status):
        # An outer loop with many FFMA must not hide a poor inner one.
        body = ["FFMA R1, R2, R3, R1"] * 99 + ["LDS.128 R4, [R2]"] + ["FFMA R1, R2, R3, R1"] * multiply_adds
        code = [*body, f"@P0 BRA {99 * 16:#x}", "@!P1 BRA 0x0", "EXIT"]
        lines = [f"  /*{16 * i:04x}*/  {text} ;" for i, text in enumerate(code)]
        listing = "\n".join(["\tcode for sm_90", "\t\tFunction : kernel", *lines])
        return self.call(sys.executable, "gpu/inner_loops.py", stdin=listing, status=status).stdout

    def test_eight_for_each_load_is_the_least(self):
        self.assertRegex(self.count(8, status=0), r"kernel +sm_90 +10 +8 +1 +8.0\n")
        self.assertIn("FAILED", self.count(7, status=1))
        self.call(sys.executable, "gpu/inner_loops.py", stdin="", status=2)


class Bundle(Case):
    def make(self, status=0):
        command = [
            "scripts/gpu-bundle",
            "--programs",
            Path(WAVEBENCH).parent,
            "--out",
            self.folder / "b.tar.gz",
        ]
        return self.call(*command, status=status)

    @unittest.skipIf(HAS_CUDA, "this build has CUDA")
    def test_a_build_without_cuda_is_refused(self):
        self.assertIn("without the CUDA Toolkit", self.make(status=2).stderr)

    @unittest.skipUnless(HAS_CUDA, "this build has no CUDA")
    def test_it_holds_every_library_but_the_c_library(self):
        self.assertRegex(self.make().stderr, r"needs glibc 2\.\d+ or later")
        self.assertLess((self.folder / "b.tar.gz").stat().st_size, 30e6)
        self.call("tar", "-C", self.folder, "-xf", self.folder / "b.tar.gz")
        bundle = self.folder / "wavebench-gpu"
        self.assertIn("no GPU", self.call(bundle / "run", self.folder / "results", status=2).stderr)

        self.assertEqual([*bundle.glob("lib/libstdc++*"), *bundle.glob("lib/libmpi*")], [])
        self.env["LD_LIBRARY_PATH"] = f"{bundle}/lib:{bundle}/spare"
        for line in self.call("ldd", *(bundle / "bin").iterdir()).stdout.splitlines():
            if "=>" in line and str(bundle) not in line:
                self.assertRegex(line, r"^\tlib(c|m|mvec|dl|rt|pthread|resolv)\.so")
        self.call(bundle / "bin/wavebench", "validate", "--engine", "gpu-fft", "--case", "samples:33")
        (self.folder / "wide.csv").write_text("µV\n1\n2\n4\n", encoding="utf-16")
        self.call(bundle / "bin/wavebench", "transform", self.folder / "wide.csv", "--out", "/dev/null")
        self.assertNotIn("cufftdx", self.call(bundle / "bin/wavebench", "info").stdout)

        tests = dict(line.split() for line in (bundle / "tests.txt").read_text().splitlines())
        self.assertLessEqual({"gpu_test", "engines_test"}, tests.keys())
        for program, chosen in tests.items():
            done = self.call(
                "env", "-C", bundle / "data", bundle / "bin" / program, f"--gtest_filter={chosen}"
            )
            self.assertIn("no GPU: ", done.stdout, f"{program} has nothing for a GPU")


class BundleRun(Case):
    """`run`, with programs that only note their commands. No machine has their CUDA 99."""

    def setUp(self):
        super().setUp()
        for name in ("bin", "data"):
            (self.folder / name).mkdir()
        (self.folder / "tests.txt").write_text("first_test */gpu\nsecond_test *\n")
        self.log = self.folder / "log"
        self.env["PATH"] = f"{self.folder / 'bin'}:{os.environ['PATH']}"
        self.env["HOME"] = str(self.folder)
        self.info = "  cuda_version  99.0"

    def start(self, failing=""):
        self.log.write_text("")
        for name in ("wavebench", "bench_gpu", "first_test", "second_test", "compute-sanitizer"):
            mock = self.folder / "bin" / name
            mock.write_text(f"""#!/bin/sh
                echo "{name} $*" >>"{self.log}"
                [ "$1" != info ] || echo "{self.info}"
                [ "$1" != run ] || cat "${{LD_LIBRARY_PATH%%:*}}"/* >"{self.folder}/loadable" 2>/dev/null
                exit {int(name == failing)}""")
            mock.chmod(0o755)
        run = shutil.copy("scripts/gpu-bundle-run", self.folder / "run")
        return self.call(run, self.folder / "results", status=int(bool(failing)))

    def test_every_step_runs_and_any_failure_is_named(self):
        for failing, named in (
            ("", ""),
            ("first_test", "first_test"),
            ("compute-sanitizer", "compute-sanitizer"),
        ):
            last_line = self.start(failing).stderr.splitlines()[-1]
            self.assertRegex(last_line, f"^FAILED: {named}" if failing else "The results are in")
            self.assertRegex(
                self.log.read_text(),
                r"(?s)validate.*wavebench run.*first_test [^\n]*filter=\*/gpu\nsecond_test"
                ".*memcheck.*racecheck.*initcheck.*synccheck",
            )
            self.assertNotIn("cufftdx", self.log.read_text())

    def test_a_peer_in_the_bundle_is_validated(self):
        self.info += "\n  gpu-cufftdx  a peer"
        self.start()
        self.assertRegex(self.log.read_text(), "validate .*--engine=gpu-cufftdx")

    def test_cufft_is_found_with_the_libraries_that_it_loads(self):
        self.assertNotIn("so.98", self.start().stdout)
        # Each place comes before the last in the search, and holds another library too, which must stay out.
        listed = self.folder / "listed"
        places = [
            (None, "", "miniforge3/envs/ml/lib/python3.12/site-packages/nvidia/cu99/lib", ""),
            (None, "", "listed/lib", ""),
            ("PYTHONPATH", "new", "new/nvidia/cu99/lib", ""),
            ("PYTHONPATH", "old", "old/nvidia/cufft/lib", "../../nvjitlink/lib"),
            ("CONDA_PREFIX", "active", "active/lib", ""),
            ("CUDA_HOME", "toolkit", "toolkit/lib64", ""),
            ("LD_LIBRARY_PATH", "loader", "loader", ""),
            (None, "", "lib", ""),
        ]
        (self.folder / ".conda").mkdir()
        (self.folder / ".conda/environments.txt").write_text(f"{listed}\n")
        for variable, value, place, linker in places:
            if variable:
                self.env[variable] = str(self.folder / value)
            for file in ("libcufft.so.98", "libother.so.1", Path(linker, "libnvJitLink.so.99")):
                path = self.folder / place / file
                path.parent.mkdir(parents=True, exist_ok=True)
                path.write_text(f"{place} {path.name}\n")
            self.assertIn(f"cuFFT: {self.folder / place}/libcufft.so.98\n", self.start().stdout)
            self.assertEqual(
                (self.folder / "loadable").read_text(),
                f"{place} libcufft.so.98\n{place} libnvJitLink.so.99\n",
            )


if __name__ == "__main__":
    unittest.main()
