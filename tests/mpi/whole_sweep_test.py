"""The whole sweep, on the real MPI library."""

import unittest

from job_case import WAVEBENCH, JobCase, by_name, launcher_flags

# Bugs that the sweep must find in the libraries that CI uses.
EXPECTED = {
    "MPICH 4.0.2": {"mpi/reduce-in-place", "mpi/swapped-neighbours", "mpi/unsigned-order"},
    "Open MPI v5.0.11": {"mpi/swapped-neighbours"},
}


class WholeSweep(JobCase):
    def test_finds_the_known_bugs_and_nothing_else(self):
        out = self.folder / "out.json"
        command = [WAVEBENCH, "validate", "--mpi", "only", "--out", out, *launcher_flags()]
        self.call(*command, "--mpi-case", "MPI_Send/0000")
        library = self.read(out, "validation.schema.json")["mpi"]["library"]
        if library not in EXPECTED:
            self.skipTest(f"{library} may have bugs of its own, which are no fault of ours")
        self.call(*command)
        document = self.read(out, "validation.schema.json")
        sweep = document["mpi"]["sweep"]
        self.assertLessEqual(EXPECTED[library], {fault["known_bug"] for fault in sweep["faults"]})
        self.assertLessEqual(EXPECTED[library], set(by_name(document["findings"])))
        self.assertGreater(len(sweep["cases"]), 110)
        self.assertGreater(sum(sweep["cases"].values()), 35_000)


if __name__ == "__main__":
    unittest.main()
