"""How `run` and `validate` treat their launcher: one that forms no job, and the binding of ranks."""

import json
import os
import shlex
import subprocess
import unittest
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

from job_case import BENCH_MPI, LAUNCHER, WAVEBENCH, JobCase, by_name, faulty, watched

ENGINE_CASE = "conv/direct/tiny/f32"
BOTH = f"^{ENGINE_CASE}$|^mpi/scatter/ranks:./bytes:8$"
REAL = shlex.join(LAUNCHER[:-1])
CPUS = sorted(os.sched_getaffinity(0))
RULE = "-" * 74

# Each is a launcher's script, and the cause that must be reported.
BROKEN = {
    "separate": (
        'shift 2; for rank in 0 1; do PMI_RANK=$rank PMI_SIZE=2 "$@" || exit; done',
        "separate one-rank job",
    ),
    "failing": ("echo 'no route to the daemon' >&2; exit 3", "exit status 3: no route to the daemon"),
    "silent": ("exit 0", "exit status 0"),
    "refusing": (f"printf '%s\\n' {RULE} 'not enough slots' {RULE} >&2; exit 1", "not enough slots"),
    "wordy": (f"printf '%s\\n' 'not as root' '' 'at your own risk' {RULE} >&2; exit 1", "1: not as root"),
    "crashing": ("kill -KILL $$", "signal 9"),
}


class LauncherCase(JobCase):
    def script(self, name, text):
        path = self.folder / name
        path.write_text(f"#!/bin/sh\n{text}\n")
        path.chmod(0o755)
        return path

    def mock(self, name, text, version="unknown"):
        return self.script(name, f'if [ "$1" = --version ]; then echo "{version}"; exit; fi\n{text}')

    def run_command(self, default, *flags, pattern=BOTH):
        brief = ["--launches", "1", "--min-time", "0.0001", "--out", self.folder / "run.json"]
        return ["env", f"WAVEBENCH_LAUNCHER={default}", WAVEBENCH, "run", "--filter", pattern, *brief, *flags]

    def validate_command(self, default, *flags, mpi="on"):
        brief = ["--engine", "direct", "--case", "samples:33/", "--out", self.folder / "validate.json"]
        return ["env", f"WAVEBENCH_LAUNCHER={default}", WAVEBENCH, "validate", "--mpi", mpi, *brief, *flags]

    def results(self, *command, **options):
        self.call(*command, **options)
        return self.read(self.folder / "run.json", "schema.json")

    def validation(self, *command, **options):
        self.call(*command, **options)
        return self.read(self.folder / "validate.json", "validation.schema.json")


class BrokenLauncher(LauncherCase):
    def assert_run_skips(self, launcher, cause, *flags):
        results = self.results(*self.run_command(launcher, *flags))
        self.assertEqual((list(by_name(results["benchmarks"])), results["failed"]), ([ENGINE_CASE], []))
        self.assertIn(cause, by_name(results["skipped"])["mpi"]["reason"])
        self.assertNotIn("mpi_launcher", results["context"])

    def assert_validate_skips(self, launcher, cause, *flags):
        document = self.validation(*self.validate_command(launcher, *flags))
        self.assertEqual((document["verdict"], document["mpi"]["verdict"]), ("passed", "skipped"))
        self.assertIn(cause, by_name(document["mpi"]["skipped"])["mpi"]["reason"])

    def test_the_default_one_skips_mpi_and_the_rest_runs(self):
        launchers = [(self.mock(name, text), cause) for name, (text, cause) in BROKEN.items()]
        for launcher, cause in [*launchers, ("no-such-launcher", "there is no MPI launcher")]:
            with self.subTest(cause):
                self.assert_run_skips(launcher, cause)
                self.assert_validate_skips(launcher, cause)

    def test_a_rank_count_or_another_builds_binary_is_skipped_too(self):
        text, cause = BROKEN["refusing"]
        launcher = self.mock("refusing", text)
        self.assert_run_skips(launcher, cause, "--ranks", "8")
        self.assert_validate_skips(launcher, cause, "--ranks", "8")
        other = self.script("bench_mpi_other", f'exec {shlex.quote(BENCH_MPI)} "$@"')
        self.assert_run_skips(launcher, cause, "--binary", "bench_conv", "--binary", other)

    def test_one_that_hangs_is_given_up(self):
        launcher = self.mock("hanging", "exec sleep 600")
        with ThreadPoolExecutor() as pool:
            checks = [
                pool.submit(check, launcher, "it hung", "--timeout", "10")
                for check in (self.assert_run_skips, self.assert_validate_skips)
            ]
        for check in checks:
            check.result()

    def test_is_an_error_if_it_was_named_or_only_mpi_was_asked_for(self):
        for name in ["separate", "failing"]:
            text, cause = BROKEN[name]
            launcher = self.mock(name, text)
            for command in [
                self.run_command("", "--launcher", launcher),
                self.run_command(launcher, pattern="^mpi/"),
                self.validate_command("", "--launcher", launcher),
                self.validate_command(launcher, mpi="only"),
                self.validate_command(launcher, "--strict"),
            ]:
                with self.subTest(command):
                    self.assert_refused(command, cause)
                    self.assertEqual(list(self.folder.glob("*.json")), [])

    def test_is_not_started_unless_an_mpi_case_will_run(self):
        mark = self.folder / "started"
        launcher = self.script("marking", f"touch {shlex.quote(str(mark))}")
        self.assertIn("mpi/scatter/", self.call(*self.run_command(launcher, "--list")).stdout)
        self.assertEqual(self.results(*self.run_command(launcher, pattern=ENGINE_CASE))["skipped"], [])
        self.assertNotIn("mpi", self.validation(*self.validate_command(launcher, mpi="off")))
        self.assertFalse(mark.exists())
        self.call(*self.run_command(launcher))
        self.assertTrue(mark.exists())

    def test_a_library_that_forms_a_job_and_then_goes_wrong_still_fails(self):
        for before in [faulty("wrong"), watched("CRASH_AFTER_START=1")]:
            with self.subTest(before[-1]):
                launcher = self.mock(
                    "faulty", f'shift 2; exec {REAL} {LAUNCHER[-1]} 2 {shlex.join(before)} "$@"'
                )
                results = self.results(*self.run_command(launcher), status=1)
                self.assertEqual(list(by_name(results["failed"])), ["mpi/scatter/ranks:2/bytes:8"])
                self.assertEqual(list(by_name(results["benchmarks"])), [ENGINE_CASE])
                document = self.validation(*self.validate_command(launcher), status=1)
                self.assertEqual((document["mpi"]["verdict"], document["mpi"]["skipped"]), ("failed", []))

    def test_stops_the_tests_that_need_it(self):
        check = Path(__file__).with_name("launcher_works.cmake")
        for script in ["echo this job has 1 ranks", "exit 0", "echo this job has 2 ranks; exit 1"]:
            command = [os.environ["CMAKE"], f"-DCOMMAND={self.script('broken', script)}", "-P", check]
            self.assertIn("cannot form a job", self.call(*command, status=1).stderr)


class Kinds(LauncherCase):
    def test_bench_mpi_describes_itself_without_starting_mpi(self):
        log = self.folder / "log"
        answer = json.loads(self.call(*watched(f"START_WATCH={log}"), BENCH_MPI, "--describe").stdout)
        self.assertEqual(answer, {"wavebench_program": 1, "kind": "mpi", "pins_threads": False})
        self.assertFalse(log.exists())

    def test_it_goes_behind_the_launcher_under_any_name(self):
        link = self.folder / "link"
        link.symlink_to(BENCH_MPI)
        passing_on = f'exec {shlex.quote(BENCH_MPI)} "$@"'
        # As version 0.1.0 answers.
        old = 'case $* in *--help*) exec echo "--case --checkpoint --names-only";; *--describe*) exit 2; esac'
        for binary in [link, self.script("wrapper", passing_on), self.script("old", f"{old}\n{passing_on}")]:
            with self.subTest(binary.name):
                results = self.results(*self.run_command(REAL, "--binary", binary, "--ranks", "2"))
                self.assertEqual(list(by_name(results["benchmarks"])), ["mpi/scatter/ranks:2/bytes:8"])

    def test_a_wrapper_that_does_not_answer_goes_by_its_name_and_never_loses_the_ranks(self):
        for status in (0, 1):
            text = f'[ "$1" = --help ] && exit {status}\nexec {shlex.quote(BENCH_MPI)} "$@"'
            named, other = self.script("bench_mpi_site", text), self.script("other", text)
            results = self.results(*self.run_command(REAL, "--binary", named, "--ranks", "2"))
            self.assertEqual(list(by_name(results["benchmarks"])), ["mpi/scatter/ranks:2/bytes:8"])
            self.assert_refused(self.run_command(REAL, "--binary", other, "--ranks", "2"), "need bench_mpi")

    def test_its_name_puts_no_other_program_there(self):
        link = self.folder / "bench_mpi"
        link.symlink_to(Path(BENCH_MPI).with_name("bench_conv"))
        self.assertNotIn("mpi_launcher", self.results(*self.run_command(REAL, "--binary", link))["context"])
        self.assert_refused(self.run_command(REAL, "--binary", link, "--ranks", "2"), "need bench_mpi")


class Binding(LauncherCase):
    def setUp(self):
        super().setUp()
        self.environment = {
            name: value for name, value in os.environ.items() if "binding" not in name.lower()
        }

    def launch(self, launcher, *flags, before=()):
        """The launcher's words as the result file has them, and whether the case was oversubscribed."""
        command = self.run_command(launcher, *flags, pattern="^mpi/scatter/ranks:./bytes:8$")
        results = self.results(*before, *command, env=self.environment)
        (entry,) = results["benchmarks"]
        return results["context"]["mpi_launcher"], "oversubscribed" in entry.get("labels", {})

    def masks(self, *flags, before=()):
        """The sets of processors that the real launcher gave its ranks, and the label."""
        log = self.folder / "masks"
        log.unlink(missing_ok=True)
        noting = self.script("noting", f'taskset --cpu-list --pid $$ >>{shlex.quote(str(log))}; exec "$@"')
        renamed = self.script("site-launcher", f'exec {REAL} "$@"')
        words = [f"--launcher-arg={word}" for word in [LAUNCHER[-1], "{ranks}", noting]]
        _, is_crowded = self.launch(renamed, *words, *flags, before=before)
        return {line.split()[-1] for line in log.read_text().splitlines()}, is_crowded

    def require_whole_machine(self):
        cores = subprocess.check_output(["lscpu", "--parse=core"], text=True).splitlines()
        if len(CPUS) < os.cpu_count() or len({core for core in cores if core.isdigit()}) < 2:
            self.skipTest("this needs all of a machine with at least 2 cores")

    def test_each_rank_gets_a_core_of_its_own(self):
        self.require_whole_machine()
        masks, is_crowded = self.masks()
        self.assertEqual((len(masks), is_crowded), (2, False), masks)

    def test_ranks_stay_within_the_affinity_mask(self):
        before = ["taskset", "--cpu-list", CPUS[-1]]
        self.assertEqual(self.masks(before=before), ({str(CPUS[-1])}, True))

    def test_ranks_may_outnumber_the_cores(self):
        self.assertEqual(self.launch(LAUNCHER[0], "--ranks", "3")[1], len(CPUS) < 3)

    def test_asks_each_known_launcher_in_its_own_words_unless_the_user_has_chosen(self):
        self.require_whole_machine()
        # It takes any flags, and the real launcher then starts the job.
        passing_on = f'while [ "$1" != -n ]; do shift; done; shift; exec {REAL} {LAUNCHER[-1]} "$@"'
        one_cpu = ["taskset", "--cpu-list", CPUS[0]]
        for version, before, own, added in [
            ("HYDRA build details:", [], "", " -bind-to core"),
            ("HYDRA build details:", [], " -bind-to none", ""),
            ("HYDRA build details:", ["env", "HYDRA_BINDING=none"], "", ""),
            ("mpiexec (OpenRTE) 4.1.6", [], "", " --bind-to core:overload-allowed"),
            ("mpiexec (Open MPI) 5.0.1", one_cpu, "", " --bind-to none"),
            ("mpiexec (Open MPI) 5.0.1", [], " --mca hwloc_base_binding_policy none", ""),
            ("mpiexec (Open MPI) 5.0.1", ["env", "PRTE_MCA_hwloc_default_binding_policy=none"], "", ""),
            ("slurm 23.11.4", [], " --mpi=pmi2", " --cpu-bind=cores"),
            ("slurm-wlm 22.05.8", [], " --cpu-bind=threads", ""),
            ("slurm 23.11.4", ["env", "SLURM_CPU_BIND=none"], "", ""),
            ("another launcher 1.0", [], "", ""),
        ]:
            with self.subTest(version=version, before=before, own=own):
                launcher = self.mock("mpiexec", passing_on, version)
                words, _ = self.launch(f"{launcher}{own}", before=before)
                self.assertEqual(words, f"{launcher}{added}{own} -n 2")

    def test_goes_without_if_the_launcher_refuses_to_bind(self):
        launcher = self.mock(
            "srun", f'[ "$1" = -n ] && shift && exec {REAL} {LAUNCHER[-1]} "$@"', "slurm 23.11"
        )
        self.assertEqual(self.launch(launcher)[0], f"{launcher} -n 2")


if __name__ == "__main__":
    unittest.main()
