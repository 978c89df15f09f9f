"""bench_gpu --profile, and the NVTX ranges that a profiler would see, on the host layer."""

import os
import subprocess
import unittest

CASE = "conv/gpu-tiered/tiny/f32"
RANGE_PRINTER = os.environ["RANGE_PRINTER"]


class Profile(unittest.TestCase):
    def bench(self, *flags, status=0, **variables):
        done = subprocess.run(
            [os.environ["BENCH_GPU"], *flags],
            capture_output=True,
            text=True,
            env=os.environ | {"CUDA_VISIBLE_DEVICES": "", "OMP_WAIT_POLICY": "passive"} | variables,
            check=False,
        )
        self.assertEqual(done.returncode, status, done.stdout + done.stderr)
        return done

    def test_each_kind_of_case_is_checked_and_has_no_time(self):
        for case in (CASE, CASE + "/timing:end-to-end", "masks/gpu-packed/tiny/f32", "limit/gpu-copy"):
            name = case + "/device:host"
            self.assertEqual(
                self.bench("--profile", "--device", "host", "--case", name).stdout,
                f"{name} ran once, and its output is right. --profile reports no time.\n",
            )

    def test_several_cases_are_listed_and_refused(self):
        lines = self.bench("--profile", f"--benchmark_filter={CASE}", status=2).stderr.splitlines()
        self.assertEqual(lines[:-1], [CASE, CASE + "/cache:hot", CASE + "/timing:end-to-end"])
        self.assertIn("--profile runs one case, and the 3 above were chosen", lines[-1])

    def test_a_case_that_cannot_run_is_an_error(self):
        self.assertIn(
            f"cannot profile {CASE}: no GPU", self.bench("--profile", "--case", CASE, status=2).stderr
        )
        slow = ["--device", "host", "--case", "conv/gpu-naive/morlet/f32/device:host"]
        self.assertIn("too slow; --max-gmac", self.bench("--profile", *slow, status=2).stderr)

    def test_there_is_no_result_file(self):
        done = self.bench("--profile", "--case", CASE, "--benchmark_out=/dev/null", status=2)
        self.assertIn("--profile has no results for --benchmark_out", done.stderr)

    def ranges(self, *flags):
        return self.bench("--device", "host", *flags, NVTX_INJECTION64_PATH=RANGE_PRINTER).stderr.splitlines()

    @unittest.skipUnless(RANGE_PRINTER, "this build has no NVTX")
    def test_ranges_surround_each_case_and_each_call(self):
        calls = ["[first call", "]", "[timed call", "]", "[timed call", "]"]
        cases = [CASE, CASE + "/timing:end-to-end"]
        self.assertEqual(
            self.ranges("--benchmark_min_time=2x", *(f"--case={case}/device:host" for case in cases)),
            [line for case in cases for line in ("[" + case, *calls, "]")],
        )

    @unittest.skipUnless(RANGE_PRINTER, "this build has no NVTX")
    def test_a_profile_has_one_call(self):
        self.assertEqual(
            self.ranges("--profile", f"--case={CASE}/device:host"), ["[" + CASE, "[first call", "]", "]"]
        )


if __name__ == "__main__":
    unittest.main()
