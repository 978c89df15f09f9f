"""A user's GPU engines, and the engines' settings, in every command."""

import os
import unittest
from pathlib import Path

import numpy as np
from programs_test import BENCH_GPU, WAVEBENCH, Case
from written_json import parse_written

OWN_WAVEBENCH = os.environ["OWN_WAVEBENCH"]
OWN_BENCH_GPU = os.environ["OWN_BENCH_GPU"]
OWN_BENCH_CPU = os.environ["OWN_BENCH_CPU"]
TIMINGS = ("", "/cache:hot", "/timing:end-to-end")
SMALL = ("--scales", "1,5", "--samples", "300")
ONE_CASE = ("--case", "samples:33/real")


class Registration(Case):
    def validate(self, engine, *flags, status=0):
        return self.call(OWN_WAVEBENCH, "validate", "--engine", engine, *ONE_CASE, *flags, status=status)

    def test_two_builds_are_one_engine(self):
        self.assertEqual(self.call(OWN_WAVEBENCH, "info").stdout.count("\n  own "), 1)
        self.assertRegex(self.validate("own").stdout, "own/shuffled/f64/device:host .* passed")

    def test_a_missing_build_is_a_skip_with_its_reason(self):
        self.assertIn("own-gpu was built GPU_ONLY", self.validate("own-gpu", status=2).stdout)
        self.assertIn(
            "own-host was built without the CUDA Toolkit, so it runs only with --device host",
            self.validate("own-host", "--device", "gpu", status=2).stdout,
        )

    def test_a_mistake_in_registering_is_bad_input(self):
        for mistake, message in {
            "name=own": "two engines are named 'own'",
            "name=own-host": "two engines are named 'own-host'",
            "name=own-old": "two engines are named 'own-old'",
            "name=gpu-fft": "two engines are named 'gpu-fft'",
            "name=cpu": "two engines are named 'cpu'",
            "name=a/b": "use letters",
            "planner": "set its plan function",
            "unlike": "the two builds of own-gpu declare different settings",
            "setting=a:b": "use letters",
            "setting=threads": "another meaning",
            "setting=lost": "already has one",
            "setting=chunk-samples": "already has one",
            "default": "wrong cannot have method=3: it takes one of 1, 2",
            "sweep": "wrong cannot have method=3",
        }.items():
            self.env["WAVEBENCH_TEST_MISTAKE"] = mistake
            for command in ([OWN_WAVEBENCH, "info"], [OWN_BENCH_GPU, "--benchmark_list_tests"]):
                with self.subTest(mistake):
                    self.assertIn(message, self.call(*command, status=2).stderr)

    def test_validate_takes_settings_and_records_them(self):
        flags = ["--engine", "direct", "--set", "lost=1", "--out", self.out]
        table = self.validate("own", *flags, status=1).stdout
        self.assertRegex(table, "direct/f32 .* passed")
        self.assertRegex(table, "To repeat the first: .* --set '?lost=1")
        context = parse_written(self.out.read_text(), "validation.schema.json")["context"]
        self.assertEqual(context["settings"], {"lost": 1})

    def test_transform_takes_settings_and_suggests_the_host_layer(self):
        out = self.folder / "out.npy"
        command = [OWN_WAVEBENCH, "transform", "examples/nino3.csv", "--scales", "1,9", "--out", out]
        self.assertRegex(self.call(*command, "--engine", "own", status=2).stderr, "no GPU: .*--device host")
        self.assertNotIn("--device host", self.call(*command, "--engine", "own-gpu", status=2).stderr)
        self.call(*command)
        expected = np.load(out)
        self.call(*command, "--engine=own", "--device=host", "--set=method=1", "--set=chunk-samples=2^6")
        np.testing.assert_allclose(np.load(out), expected, rtol=0, atol=1e-11 * abs(expected).max())
        record = parse_written(Path(f"{out}.json").read_text(), "transform.schema.json")
        self.assertEqual(record["settings"], {"chunk-samples": 64, "method": 1})


class OwnBenchmarks(Case):
    def run_own(self, *flags, status=0):
        """The reasons of the cases that have no time, by name."""
        self.call(WAVEBENCH, "run", *flags, "--launches=1", "--min-time=0", "--out", self.out, status=status)
        results = self.results()
        return {item["name"]: item["reason"] for item in results["skipped"] + results["failed"]}

    def test_without_a_gpu_the_host_layer_is_the_way_to_a_report(self):
        flags = ["--binary", OWN_BENCH_GPU, "--suite", "quick", "--filter", "conv/own/.*f32"]
        self.assertRegex(
            self.call(WAVEBENCH, "run", *flags, "--out", self.out, status=2).stderr, "no GPU: .*--device host"
        )
        reasons = self.run_own(*flags, "--device", "host")
        self.assertEqual(list(reasons), [f"conv/own/tiny/f32{timing}/device:host" for timing in TIMINGS])
        for reason in reasons.values():
            self.assertIn("right on the host layer", reason)
        self.assertEqual(self.results()["gpu_engines"], ["own"])
        report = self.call(WAVEBENCH, "report", self.out, "--out", "-").stdout
        self.assertIn("3 untimed cases on the host layer passed", report)
        self.assertIn("| No skips |", report)
        self.assertIn("conv/own/tiny/f32/device:host", report.split("## Checked on the host layer")[1])

    def test_the_host_layer_says_when_another_kernel_ran(self):
        flags = ["--binary", BENCH_GPU, "--device=host", "--taps=8", "--filter=gpu-fft/.*f32/taps:8/device"]
        table = self.call(WAVEBENCH, "run", *flags, "--min-time=0", "--out", self.out).stdout
        self.assertIn("1 skipped (1 of them right on the host layer), 0 failed", table)
        report = self.call(WAVEBENCH, "report", self.out, "--out", "-").stdout
        self.assertIn("/taps:8/device:host (ran gpu-tiered) |", report)

    def test_a_setting_reaches_every_timing_and_leaves_the_default_cases_alone(self):
        flags = ["--binary", OWN_BENCH_GPU, *SMALL, "--filter", "conv/own/.*f32", "--device=host"]
        self.assertEqual(len(self.run_own(*flags, "--set", "lost=0,1", status=1)), 9)
        failed = [item["name"].split("samples:300")[1] for item in self.results()["failed"]]
        self.assertEqual(failed, [f"/lost:1{timing}/device:host" for timing in TIMINGS])

    def test_an_engine_of_host_memory_is_timed_only_end_to_end(self):
        reasons = self.run_own("--binary", OWN_BENCH_GPU, "--filter", "conv/own-(old|host)/tiny/f32")
        (entry,) = self.results()["benchmarks"]
        self.assertEqual(entry["name"], "conv/own-old/tiny/f32/timing:end-to-end")
        for timing in TIMINGS[:2]:
            self.assertIn("register_device_engine", reasons[f"conv/own-old/tiny/f32{timing}"])
        for timing in TIMINGS:
            self.assertIn("without the CUDA Toolkit", reasons[f"conv/own-host/tiny/f32{timing}"])

    def test_bench_main_says_which_main_a_gpu_engine_needs(self):
        flags = ["--binary", OWN_BENCH_CPU, "--filter", "conv/(cpu|own|own-old|gpu-fft)/tiny/f32$"]
        reasons = self.run_own(*flags)
        self.assertEqual(list(reasons), ["conv/own/tiny/f32", "conv/own-old/tiny/f32"])
        for reason in reasons.values():
            self.assertIn("link wavebench::bench_gpu_main", reason)
        # Those skips must not hide the real cases of a later binary.
        self.assertIn("no GPU", self.run_own(*flags, "--binary", OWN_BENCH_GPU)["conv/own/tiny/f32"])

    def test_the_gate_finds_a_gpu_binary_in_a_folder_and_gives_it_its_flags(self):
        for name in ("base", "new"):
            (self.folder / name).mkdir()
            (self.folder / name / "a_bench").symlink_to(OWN_BENCH_CPU)
            (self.folder / name / "bench_mine").symlink_to(OWN_BENCH_GPU)
        folders = [self.folder / "base", self.folder / "new"]
        flags = [
            "--device=host",
            "--set=lost=1",
            *SMALL,
            "--filter",
            "conv/own/.*f32.*end",
            "--out",
            self.out,
        ]
        self.call(WAVEBENCH, "compare", "--ab", *folders, *flags, status=2)
        (failed,) = parse_written(self.out.read_text(), "comparison.schema.json")["still_failed"]
        self.assertRegex(failed["name"], "^conv/own/.*/lost:1/timing:end-to-end/device:host$")


class SettingFlags(Case):
    def listed(self, *flags):
        names = self.call(WAVEBENCH, "run", "--binary", BENCH_GPU, "--list", *flags).stdout.split()
        return [name for name in names if name.startswith("conv/")]

    def test_cases_are_added_only_where_a_setting_has_an_effect(self):
        flags = ["--filter", "gpu-(tiered|cufft)/tiny/f32"]
        plain = self.listed(*flags)
        tuned = self.listed(*flags, "--set", "pass-mib=8,16", "--set", "chunk-samples=1e3")
        self.assertEqual([name for name in tuned if name in plain], plain)
        self.assertEqual(
            [name for name in tuned if name not in plain and "end-to-end" in name],
            ["conv/gpu-tiered/tiny/f32/chunk-samples:1000/timing:end-to-end"]
            + [f"conv/gpu-cufft/tiny/f32/chunk-samples:1000/pass-mib:{n}/timing:end-to-end" for n in (8, 16)],
        )
        self.assertEqual(
            [name for name in tuned if name not in plain and "end-to-end" not in name],
            [f"conv/gpu-cufft/tiny/f32/pass-mib:{n}{timing}" for n in (8, 16) for timing in TIMINGS[:2]],
        )

    def test_a_quick_sweep_has_every_value_that_info_lists(self):
        swept = self.listed("--sweep")
        self.assertIn("conv/gpu-cufft/morlet/f32/pass-mib:16", swept)
        self.assertNotIn("conv/gpu-cufft/morlet/f32/pass-mib:16/cache:hot", swept)
        lines = self.call(WAVEBENCH, "info").stdout.split("--set NAME=N:\n")[1].splitlines()
        listed = {
            f"{first.split()[0]}:{value}"
            for first, second in zip(lines[::2], lines[1::2], strict=True)
            for value in second.partition("--sweep tries ")[2].replace(",", "").split()
        }
        suffixes = {part for name in swept for part in name.split("/")[4:]}
        self.assertEqual(suffixes - {"cache:hot", "timing:end-to-end"}, listed)

    def test_bad_settings_are_refused_with_what_there_is(self):
        transform = [WAVEBENCH, "transform", "examples/nino3.csv", "--out", self.folder / "out.npy"]
        run = [WAVEBENCH, "run", "--out", self.out, "--binary"]
        commands = [*transform, "--engine=gpu-cufft"], [WAVEBENCH, "validate"], [*run, BENCH_GPU], [BENCH_GPU]
        for command in commands:
            for setting, message in {
                "pass=1": "setting 'pass': .*pass-mib",
                "pass-mib=0": "gpu-cufft cannot have pass-mib=0: it takes 1 to 2048",
                "pass-mib=1.5": "takes whole numbers",
                "pass-mib=": "takes whole numbers",
                "pass-mib": "takes NAME=VALUE",
            }.items():
                with self.subTest(command=command[1:2], setting=setting):
                    self.assertRegex(self.call(*command, "--set", setting, status=2).stderr, message)
        for command, message in (
            ([*transform, "--set", "pass-mib=1"], "cpu has no setting"),
            ([*transform, "--set", "pass-mib=1,2"], "one value"),
            ([WAVEBENCH, "validate", "--engine", "cpu", "--set", "pass-mib=1"], "leave out --set"),
            ([*run, OWN_BENCH_CPU, "--sweep"], "--sweep needs bench_gpu"),
            ([WAVEBENCH, "compare", "a.json", "b.json", "--sweep"], "only with --ab"),
        ):
            self.assertIn(message, self.call(*command, status=2).stderr)


if __name__ == "__main__":
    unittest.main()
