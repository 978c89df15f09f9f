"""A shell that Slurm opens for a user is no launcher, and what is launched from it is still a job."""

import unittest

import numpy as np
from job_case import LAUNCHER, WAVEBENCH, JobCase

STEP = ["SLURM_PROCID=0", "SLURM_STEP_NUM_TASKS=2"]
PTY = [*STEP, "SLURM_PTY_PORT=40000"]
PMI = ["PMI_RANK=0", "PMI_SIZE=2"]
PMIX = ["PMIX_RANK=0", "PMIX_NAMESPACE=slurm.pmix.7.0"]

# Words that make a program a step's task, the child of a task that is a script, or the child of the task that
# has the terminal, and so leads a session.
AS_TASK = ["sh", "-c", 'export SLURM_TASK_PID=$$; exec "$@"', "sh"]
IN_SCRIPT = ["sh", "-c", 'export SLURM_TASK_PID=$$; "$@"; exit', "sh"]
IN_TERMINAL = ["setsid", "--wait", *IN_SCRIPT]


class SlurmShell(JobCase):
    def setUp(self):
        super().setUp()
        np.save(self.folder / "signal.npy", np.arange(100.0))
        self.out = self.folder / "out.npy"
        self.transform = [
            WAVEBENCH,
            "transform",
            self.folder / "signal.npy",
            "--scales",
            "1",
            "--out",
            self.out,
        ]

    def test_every_command_works_in_the_shell(self):
        for shell in [
            ["env", *PTY],
            ["env", *PTY, *IN_TERMINAL],
            # MPI_Init would fail on this descriptor.
            ["env", *PTY, *PMI, "PMI_FD=999", *IN_TERMINAL],
            ["env", *PTY, *PMIX, *IN_TERMINAL],
            ["env", *STEP, "SLURM_STEP_ID=4294967290"],
        ]:
            with self.subTest(shell):
                self.out.unlink(missing_ok=True)
                self.call(*shell, *self.transform)
                self.assertEqual(np.load(self.out).shape, (1, 100))
                self.assertIn("mpi/barrier/", self.call(*shell, WAVEBENCH, "run", "--list").stdout)
                validate = [WAVEBENCH, "validate", "--engine", "direct", "--case", "samples:33/"]
                self.assertIn("direct", self.call(*shell, *validate).stdout)

    def test_a_step_that_inherits_the_shells_variables_is_a_launch(self):
        for step in [
            ["env", *PTY, *AS_TASK],
            ["env", *PTY, *PMI, *IN_SCRIPT],
            ["env", *PTY, "SLURM_PROCID=1"],
            ["env", *PTY, "setsid", "--wait", *AS_TASK],  # srun --pty -n 2 wavebench ...
            ["env", *PTY, *IN_TERMINAL, "env", "PMI_RANK=0", "PMI_SIZE=3"],
        ]:
            with self.subTest(step):
                self.assert_refused([*step, WAVEBENCH, "run", "--list"], "starts its own MPI jobs")

    def test_mpiexec_from_the_shell_is_a_launch(self):
        shell = ["env", *PTY, *PMI, *IN_TERMINAL]
        done = self.call(*shell, *LAUNCHER, 2, *self.transform)
        self.assertEqual(done.stderr.count("wrote"), 1, done.stderr)
        done = self.call(*shell, WAVEBENCH, "validate", "--mpi", "only", "--mpi-case", "mpi/")
        self.assertIn("ranks: 2", done.stdout)


if __name__ == "__main__":
    unittest.main()
