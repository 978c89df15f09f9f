"""`run` and `validate` with the real launcher: a job that goes wrong, and the binding of ranks."""

import shlex
import unittest

from job_case import LAUNCHER, by_name, faulty, watched
from launcher_case import CPUS, ENGINE_CASE, REAL, LauncherCase


class FormedJob(LauncherCase):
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


class Binding(LauncherCase):
    def masks(self, *flags, before=()):
        """The sets of processors that the real launcher gave its ranks, and the label."""
        log = self.folder / "masks"
        log.unlink(missing_ok=True)
        noting = self.script("noting", f'taskset --cpu-list --pid $$ >>{shlex.quote(str(log))}; exec "$@"')
        renamed = self.script("site-launcher", f'exec {REAL} "$@"')
        words = [f"--launcher-arg={word}" for word in [LAUNCHER[-1], "{ranks}", noting]]
        _, is_crowded = self.launch(renamed, *words, *flags, before=before)
        return {line.split()[-1] for line in log.read_text().splitlines()}, is_crowded

    def test_each_rank_gets_a_core_of_its_own(self):
        self.require_whole_machine()
        masks, is_crowded = self.masks()
        self.assertEqual((len(masks), is_crowded), (2, False), masks)

    def test_ranks_stay_within_the_affinity_mask(self):
        before = ["taskset", "--cpu-list", CPUS[-1]]
        self.assertEqual(self.masks(before=before), ({str(CPUS[-1])}, True))

    def test_ranks_may_outnumber_the_cores(self):
        self.assertEqual(self.launch(LAUNCHER[0], "--ranks", "3")[1], len(CPUS) < 3)


if __name__ == "__main__":
    unittest.main()
