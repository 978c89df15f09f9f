"""The whole sweep, on the real MPI library."""

import unittest

from job_case import WAVEBENCH, JobCase, by_name, launcher_flags, planted

# Bugs that the sweep must find in the libraries that CI uses.
EXPECTED = {
    "MPICH 4.0.2": {"mpi/reduce-in-place", "mpi/swapped-neighbours", "mpi/unsigned-order"},
    "Open MPI v5.0.11": {"mpi/swapped-neighbours"},
}

# Cases that meet a known bug of Open MPI 5.0.11 with arguments which the first seed does not draw.
RARE = [
    ("mpi/wide-elements", "MPI_Probe/0056", 194),
    ("mpi/wide-elements", "MPI_Igather/0303", 12),
    ("mpi/ireduce-bounds", "MPI_Ireduce/1021", 12),
]


class WholeSweep(JobCase):
    def sweep(self, *flags, wrapper=(), status=0):
        out = self.folder / "out.json"
        command = [WAVEBENCH, "validate", "--mpi", "only", "--out", out, *launcher_flags(*wrapper)]
        self.call(*command, *flags, status=status)
        return self.read(out, "validation.schema.json")

    def library(self):
        return self.sweep("--mpi-case", "MPI_Send/0000")["mpi"]["library"]

    def test_knows_a_bug_under_its_rare_arguments(self):
        if self.library() != "Open MPI v5.0.11":
            self.skipTest("these are bugs of Open MPI 5.0.11")
        for bug, case, seed in RARE:
            with self.subTest(case):
                self.assertEqual(
                    set(by_name(self.sweep("--mpi-case", case, "--seed", seed)["findings"])), {bug}
                )

    def test_a_hang_is_a_finding_only_in_a_put_of_many_pieces(self):
        if self.library() != "Open MPI v5.0.11":
            self.skipTest("this is a bug of Open MPI 5.0.11")
        flags, wrapper = ["--timeout", 1.5, "--mpi-case"], planted("put-sleeps")
        document = self.sweep(*flags, "MPI_Put/0084", wrapper=wrapper)
        (fault,) = document["mpi"]["sweep"]["faults"]
        self.assertIn("MPI_Put(origin, 2049, MPI_SHORT_INT, ", fault["call"])
        self.assertEqual((fault["symptom"], fault["known_bug"]), ("hang", "mpi/late-completion"))
        document = self.sweep(*flags, "MPI_Put/0001", wrapper=wrapper, status=1)
        (fault,) = document["mpi"]["sweep"]["faults"]
        self.assertEqual((fault["symptom"], fault.get("known_bug")), ("hang", None))

    def test_finds_the_known_bugs_and_nothing_else(self):
        library = self.library()
        if library not in EXPECTED:
            self.skipTest(f"{library} may have bugs of its own, which are no fault of ours")
        document = self.sweep()
        sweep = document["mpi"]["sweep"]
        self.assertLessEqual(EXPECTED[library], {fault["known_bug"] for fault in sweep["faults"]})
        self.assertLessEqual(EXPECTED[library], set(by_name(document["findings"])))
        self.assertGreater(len(sweep["cases"]), 110)
        self.assertGreater(sum(sweep["cases"].values()), 35_000)


if __name__ == "__main__":
    unittest.main()
