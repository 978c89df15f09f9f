"""Which programs `run` puts behind the launcher, and with which words. No MPI library changes that."""

import json
import shlex
import unittest
from pathlib import Path

from job_case import BENCH_MPI, LAUNCHER, by_name, watched
from launcher_case import CPUS, REAL, LauncherCase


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


class BindingFlags(LauncherCase):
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

    def test_looks_past_env_and_binds_a_recent_hydra_by_its_variable(self):
        self.require_whole_machine()
        passing_on = f'while [ "$1" != -n ]; do shift; done; shift; exec {REAL} {LAUNCHER[-1]} "$@"'
        for number, given, used in [
            ("4.1.2", "env A=b {}", "env A=b {} -bind-to core"),
            ("4.1.2", "env HYDRA_BINDING=none {}", "env HYDRA_BINDING=none {}"),
            ("5.0.2", "{}", "env HYDRA_BINDING=core {}"),
        ]:
            launcher = self.mock("mpiexec", passing_on, f"HYDRA build details: Version: {number}")
            self.assertEqual(self.launch(given.format(launcher))[0], f"{used.format(launcher)} -n 2")

    def test_goes_without_if_the_launcher_refuses_to_bind(self):
        launcher = self.mock(
            "srun", f'[ "$1" = -n ] && shift && exec {REAL} {LAUNCHER[-1]} "$@"', "slurm 23.11"
        )
        self.assertEqual(self.launch(launcher)[0], f"{launcher} -n 2")


if __name__ == "__main__":
    unittest.main()
