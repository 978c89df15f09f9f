"""What the tests of MPI launchers share."""

import os
import shlex
import subprocess

from job_case import LAUNCHER, WAVEBENCH, JobCase

ENGINE_CASE = "conv/direct/tiny/f32"
BOTH = f"^{ENGINE_CASE}$|^mpi/scatter/ranks:./bytes:8$"
REAL = shlex.join(LAUNCHER[:-1])
CPUS = sorted(os.sched_getaffinity(0))
UNBOUND = {name: value for name, value in os.environ.items() if "binding" not in name.lower()}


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
        brief += [] if mpi == "off" else ["--mpi-case", "mpi/"]
        return ["env", f"WAVEBENCH_LAUNCHER={default}", WAVEBENCH, "validate", "--mpi", mpi, *brief, *flags]

    def results(self, *command, **options):
        self.call(*command, **options)
        return self.read(self.folder / "run.json", "schema.json")

    def validation(self, *command, **options):
        self.call(*command, **options)
        return self.read(self.folder / "validate.json", "validation.schema.json")

    def launch(self, launcher, *flags, before=()):
        """The launcher's words as the result file has them, and whether the case was oversubscribed."""
        command = self.run_command(launcher, *flags, pattern="^mpi/scatter/ranks:./bytes:8$")
        results = self.results(*before, *command, env=UNBOUND)
        (entry,) = results["benchmarks"]
        return results["context"]["mpi_launcher"], "oversubscribed" in entry.get("labels", {})

    def require_whole_machine(self):
        cores = subprocess.check_output(["lscpu", "--parse=core"], text=True).splitlines()
        if len(CPUS) < os.cpu_count() or len({core for core in cores if core.isdigit()}) < 2:
            self.skipTest("this needs all of a machine with at least 2 cores")
