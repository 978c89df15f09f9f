"""`wavebench compare --ab` on real programs."""

import json
import os
import shutil
import subprocess
import unittest
from pathlib import Path

from compare_case import WAVEBENCH, CompareCase, verdicts

BIN = Path(WAVEBENCH).parent
SHORT = ("--samples", "64", "--min-time", "0.001")


class OurBinaries(CompareCase):
    def test_extra_work_is_caught_and_named(self):
        name = "conv/direct/tiny/f32/samples:64"
        # So much that no load on the machine can hide it.
        self.env.update(PLANTED_CASE=name, PLANTED_PERCENT="2000")
        planted = Path(os.environ["BENCH_PLANTED"]).parent
        choice = ("--binary", "bench_conv", "--filter", name, "--budget", "300")
        comparison = self.compare("--ab", BIN, planted, *choice, *SHORT, status=1)
        self.assertEqual(verdicts(comparison), {name: "slower"})
        self.assertTrue(comparison["interleaved"])

    def test_a_new_case_is_checked_too(self):
        choice = ("--filter", "conv/(wrong|sound|crash)/tiny/f32")
        comparison = self.compare(
            "--ab", BIN / "bench_conv", os.environ["BENCH_FAULTY"], *choice, *SHORT, status=1
        )
        self.assertEqual(comparison["added"], ["conv/sound/tiny/f32/samples:64"])
        self.assertEqual(
            [case["name"].split("/")[1] for case in comparison["newly_failed"]], ["wrong", "crash"]
        )

    def test_bad_usage(self):
        masks = self.folder / "masks.json"
        masks.write_text("[[1, 2]]")
        for arguments, cause in (
            ([BIN, self.folder], "there is no benchmark binary in"),
            ([BIN, self.folder / "absent"], "no such file"),
            ([BIN, "README.md"], "--ab takes folders"),
            ([BIN, BIN, "--binary", "bench_conv", "--filter", "nothing"], "no case matches"),
            ([BIN, BIN, "--binary", "bench_conv", "--binary", "misspelt"], "'misspelt'"),
            ([BIN, BIN, "--budget", "0"], "--budget must be"),
            ([BIN, BIN, "--mask-file", masks, "--out", masks], "also an input"),
        ):
            self.assert_refused(["--ab", *arguments], cause)


class Kinds(CompareCase):
    """A program is what it says, whatever its name."""

    CASE = "conv/direct/tiny/f32/samples:64"

    def assert_times_our_case(self, old, new, *flags):
        # No change is this large, so the first look settles the case.
        choice = ("--filter", f"^{self.CASE}$", "--threshold", "1000", "--budget", "300")
        self.assertEqual(list(verdicts(self.compare("--ab", old, new, *choice, *SHORT, *flags))), [self.CASE])

    def test_each_program_describes_itself(self):
        for program, kind in (("bench_conv", "cpu"), ("bench_gpu", "gpu")):
            answer = json.loads(subprocess.check_output([BIN / program, "--describe"]))
            self.assertEqual(answer, {"wavebench_program": 1, "kind": kind, "pins_threads": True})

    def test_a_renamed_binary_is_found_and_the_command_is_not(self):
        (self.folder / "timer").symlink_to(WAVEBENCH)
        self.assert_refused(["--ab", self.folder, self.folder], "there is no benchmark binary in")
        (self.folder / "wavebench").symlink_to(BIN / "bench_conv")
        self.assert_times_our_case(self.folder, self.folder)

    def test_a_binary_of_version_0_1_is_known_by_its_help(self):
        old = self.script(
            "old",
            f"""for word; do [ "$word" = --help ] && exec echo "--case NAME --checkpoint FILE"; done
            for word; do [ "$word" = --describe ] && exit 2; done
            exec "{BIN}/bench_conv" "$@" """,
        )
        self.assert_times_our_case(old, self.script("wrapper", f'exec "{BIN}/bench_conv" "$@"'))

    def test_a_later_description_is_refused(self):
        later = self.script("later", """echo a banner; echo '{"wavebench_program": 2}'""")
        self.assert_refused(["--ab", later, later], "later version")

    def test_other_programs_and_damaged_files_in_a_folder_are_not_run(self):
        plain = self.plain_binary("plain", "1 x")
        # Any of these would fail to list its cases, and with that the comparison.
        shutil.copy(shutil.which("false"), self.folder / "bench_other")
        for size in (3, 64, 5000):
            damaged = self.folder / f"first-{size}"
            damaged.write_bytes(plain.read_bytes()[:size])
            damaged.chmod(0o755)
        comparison = self.compare("--ab", self.folder, self.folder)
        self.assertEqual(verdicts(comparison), {"plain/x/manual_time": "unchanged"})
        self.assertEqual(comparison["still_failed"], [])


class PlainBinaries(CompareCase):
    def test_two_folders_of_another_project(self):
        odd = r"f<a[1], (b|c)*>/{^x$}+?.\n"
        self.plain_binary("old/one", "1 same", f"1 {odd}", "1 errs", "1 crashes", "1 gone")
        self.plain_binary("new/one", "1 same", f"2 {odd}", "error errs", "crash crashes")
        self.plain_binary("old/two", "4 same")
        self.plain_binary("new/two", "2 same")
        bystander = self.folder / "new/deploy"
        bystander.write_text('#!/bin/sh\ntouch "$0.ran"\n')
        bystander.chmod(0o755)

        comparison = self.compare("--ab", self.folder / "old", self.folder / "new", status=1)
        expected = {"one/same": "unchanged", f"one/{odd}": "slower", "two/same": "faster"}
        self.assertEqual(
            verdicts(comparison), {f"{name}/manual_time": word for name, word in expected.items()}
        )
        reasons = [case["reason"].partition(":")[0] for case in comparison["newly_failed"]]
        self.assertEqual(reasons, ["planted   error", "crashed with signal 9 (Killed)"])
        self.assertEqual(comparison["missing"], ["one/gone/manual_time"])
        self.assertFalse(Path(f"{bystander}.ran").exists())

    def test_a_threshold_or_a_limit_may_name_a_case_with_its_program_or_without(self):
        self.plain_binary("old/one", "1 a", "1 b", "1 c", "1 d")
        self.plain_binary("new/one", "1.2 a", "1.2 b", "1.2 c", "1.2 d")
        limits = self.folder / "limits.json"
        limit = {"name": "c/manual_time", "upper": "50%"}
        limits.write_text(json.dumps({"wavebench_limits_schema": 1, "limits": [limit]}))
        rules = ("--threshold", "^a/=50", "--threshold", "^one/b/=50", "--limits", limits)
        comparison = self.compare("--ab", self.folder / "old", self.folder / "new", *rules, status=1)
        self.assertEqual(list(verdicts(comparison).values()), ["unchanged"] * 3 + ["slower"])
        self.assertEqual(comparison["advice"], [])

    def test_two_programs(self):
        comparison = self.compare("--ab", self.plain_binary("a", "1 x"), self.plain_binary("b", "1.01 x"))
        self.assertEqual(verdicts(comparison), {"x/manual_time": "unchanged"})

    def test_a_stripped_one_that_links_the_library_statically(self):
        plain = self.plain_binary("elsewhere/plain", "1 x")
        self.script("bin/static.real", f'exec "{plain}" "$@"')
        shutil.copy(os.environ["STRIPPED_BENCHMARK"], self.folder / "bin/static")
        comparison = self.compare("--ab", self.folder / "bin", self.folder / "bin")
        self.assertEqual(verdicts(comparison), {"static/x/manual_time": "unchanged"})

    def test_one_with_the_name_of_ours(self):
        self.plain_binary("old/bench_mpi", "1 x")
        self.plain_binary("new/bench_mpi", "1 x")
        comparison = self.compare("--ab", self.folder / "old", self.folder / "new")
        self.assertEqual(verdicts(comparison), {"bench_mpi/x/manual_time": "unchanged"})

    def test_a_build_that_cannot_start(self):
        broken = self.folder / "broken"
        broken.write_text("#!/bin/sh\necho no library >&2\nexit 127\n")
        broken.chmod(0o755)
        sound = self.plain_binary("sound", "1 x")
        self.assertIn(
            "no library", self.compare("--ab", sound, broken, status=1)["newly_failed"][0]["reason"]
        )
        self.assert_refused(["--ab", broken, sound], "the base build cannot be run", "no library")


if __name__ == "__main__":
    unittest.main()
