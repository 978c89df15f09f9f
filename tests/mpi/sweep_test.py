"""The sweep of raw MPI, on a library with planted faults."""

import os
import re
import shlex
import unittest
from pathlib import Path

from job_case import LAUNCHER, WAVEBENCH, JobCase, by_name, launcher_flags, planted

# The faults of planted_library.cpp that give wrong data, with the function that must be named and a pattern
# for what must be said of it.
WRONG_DATA = {
    "zero-sums": ("MPI_Allreduce", r"of recv is 0 instead of .*MPI_(FLOAT|DOUBLE), MPI_SUM"),
    "bitwise-and": ("MPI_Iallreduce", "MPI_SHORT, MPI_LAND"),
    "single-precision": ("MPI_Reduce_local", "MPI_DOUBLE, MPI_SUM"),
    "exclusive-scan": ("MPI_Scan", "MPI_PROD"),
    "inclusive-scan": ("MPI_Exscan", r"on rank 1: .*\(MPI_IN_PLACE"),
    "minloc": ("MPI_Reduce_scatter_block", "MPI_2INT, MPI_MAXLOC"),
    "long-message": ("MPI_Bcast", r"element \d{6,} of data"),
    "other-root": ("MPI_Gather", r"MPI_Gather\(MPI_IN_PLACE, .*, 1, \w+\)"),
    "overrun": ("MPI_Scatter", "instead of unwritten"),
    "odd-address": ("MPI_Allgather", "start at byte [13] of"),
    "empty-part": ("MPI_Allgatherv", r"MPI_Allgatherv\(\w+, 0, "),
    "send-buffer": ("MPI_Alltoall", r"element \d+ of send"),
    "intercomm": ("MPI_Alltoallw", "MPI_Intercomm_create"),
    "no-barrier": ("MPI_Ibarrier", "a_rank_left_early is 1"),
    "graph": ("MPI_Neighbor_allgather", "is unwritten .*MPI_Graph_create"),
    "eager": ("MPI_Ssend", "send_ended_early is 1"),
    "protocol-switch": ("MPI_Rsend", "is unwritten"),
    "derived-type": ("MPI_Sendrecv_replace", "_type is from MPI_Type_"),
    "status": ("MPI_Probe", "status.MPI_SOURCE is 0 instead of 1"),
    "index": ("MPI_Waitany", "completed is 0 instead of 1"),
    "dynamic-window": ("MPI_Put", "MPI_Win_create_dynamic"),
    "replace": ("MPI_Accumulate", "MPI_FLOAT, MPI_SUM"),
    "always-swaps": ("MPI_Compare_and_swap", "element 0 of window"),
    "shared-lock": ("MPI_Win_lock", "element 0 of window"),
    "file-offset": ("MPI_File_write_at_all", "of file_image"),
    "file-read": ("MPI_File_read_ordered", "element 1000 of data"),
}


def only(*functions):
    return [word for function in functions for word in ["--mpi-case", f"{function}/"]]


class Sweep(JobCase):
    def sweep(self, faults, *flags, status=1):
        """The faults that are not findings, by function; the file's `mpi` object; and what was printed."""
        out = self.folder / "out.json"
        command = [WAVEBENCH, "validate", "--mpi", "only", "--out", out, *launcher_flags(*planted(*faults))]
        done = self.call(*command, *flags, status=status)
        self.document = self.read(out, "validation.schema.json")
        mpi = self.document["mpi"]
        unknown = [fault for fault in mpi["sweep"]["faults"] if "known_bug" not in fault]
        self.assertEqual([note["name"] for note in mpi["failed"]], [fault["function"] for fault in unknown])
        return {fault["function"]: fault for fault in unknown}, mpi, done.stdout

    def build(self, source):
        program = self.folder / "reproducer"
        flags = ["-std=c99", "-Wall", "-Wextra", "-Werror", *shlex.split(os.environ["MPI_FLAGS"])]
        self.call("cc", source, "-o", program, *flags)
        return program

    def test_names_each_fault_and_writes_a_program_that_shows_it(self):
        functions = [function for function, _ in WRONG_DATA.values()]
        flags = [*only(*functions, "MPI_Gatherv"), "--reproducers", self.folder / "new" / "programs"]
        faults, _, text = self.sweep(WRONG_DATA, *flags)
        self.assertEqual(set(faults), set(functions))
        for name, (function, pattern) in WRONG_DATA.items():
            with self.subTest(name):
                fault = faults[function]
                self.assertRegex(fault["description"], pattern)
                self.assertIn(fault["description"], text)
                self.assertIn(f"on rank {fault['rank']}: {fault['element']} is ", fault["description"])
                self.assertTrue(fault["call"].startswith(function + "("))
        # Both ends of a message are named, whichever rank saw the fault.
        for call in [r"MPI_Isend\(send, ", r"MPI_Irecv\(recv, "]:
            self.assertRegex(faults["MPI_Waitany"]["description"], r"rank \d also calls " + call)
        for name in ["zero-sums", "intercomm", "status", "protocol-switch", "dynamic-window", "file-offset"]:
            with self.subTest(reproducer=name):
                fault = faults[WRONG_DATA[name][0]]
                program = self.build(fault["reproducer"])
                self.call(*LAUNCHER, 2, program, cwd=self.folder)
                done = self.call(*LAUNCHER, 2, *planted(name), program, cwd=self.folder, status=None)
                self.assertIn(f"rank {fault['rank']}: {fault['element']} is ", done.stdout)

    def test_the_printed_command_repeats_one_case(self):
        faults, _, text = self.sweep(["index"], *only("MPI_Waitany"), "--seed", 3)
        again = self.call("sh", "-c", re.search("To repeat .*?: (.*)", text)[1], status=1).stdout
        self.assertIn("in 1 of 1 case, such as: " + faults["MPI_Waitany"]["description"], again)

    def test_points_at_a_faulty_function_that_others_need(self):
        faults, mpi, _ = self.sweep(["constructor"], *only("MPI_Send", "MPI_Ibcast"))
        self.assertEqual(set(faults), {"MPI_Send", "MPI_Ibcast"})
        self.assertIn("MPI_Type_create_indexed_block", mpi["sweep"]["calls_in_common"])
        self.assertNotIn("MPI_Send", mpi["sweep"]["calls_in_common"])

    def test_pins_the_end_of_a_job_to_its_call_and_goes_on(self):
        for name, symptom, rank, words in [
            ("segfault", "crash", 1, "rank 1 crashed in MPI_Bcast with signal 11"),
            ("exits", "crash", 1, "rank 1 exited in MPI_Bcast"),
            ("killed", "crash", None, "the job "),
            ("error-code", "error", ..., "got an error from MPI_Bcast: "),
            ("sleeps", "hang", 1, "rank 1 hangs in MPI_Bcast, asleep; rank 0 waits in "),
            ("stopped", "hang", 1, "rank 1 hangs with no sign of life"),
        ]:
            with self.subTest(name):
                # Some of these broadcasts have 1025 elements, and the scatters come later.
                flags = [
                    "--mpi-case",
                    "MPI_Bcast/02",
                    "--mpi-case",
                    "MPI_Scatterv/000",
                    "--scratch",
                    self.folder,
                ]
                flags += ["--timeout", 1.5] if symptom == "hang" else []
                faults, mpi, _ = self.sweep([name], *flags)
                (fault,) = faults.values()
                self.assertEqual(fault["symptom"], symptom)
                self.assertIn(fault["rank"], [0, 1] if rank is ... else [rank])
                self.assertIn(words, fault["description"])
                self.assertTrue(fault["call"].startswith("MPI_Bcast(data, 1025, "), fault["call"])
                self.assertEqual(mpi["sweep"]["cases"]["MPI_Scatterv"], 10)
                self.assertEqual([path.name for path in self.folder.iterdir()], ["out.json"])

    def test_a_known_bug_is_a_finding_only_with_its_own_symptom(self):
        flags = only("MPI_Allreduce")
        self.sweep(["known-order"], *flags, status=0)
        findings = by_name(self.document["findings"])
        (name,) = findings.keys() & {"mpi/unsigned-order", "mpi/offset-order"}
        self.assertRegex(findings[name]["reason"], "https://|ompi_op_init")
        self.sweep(["known-order"], *flags, "--strict")
        faults, _, _ = self.sweep(["zero-max"], *flags)
        self.assertRegex(faults["MPI_Allreduce"]["call"], "MPI_(UNSIGNED|OFFSET), MPI_MAX")

    def test_a_fault_behind_a_known_bug_is_named_by_its_own_element(self):
        faults, _, _ = self.sweep(["known-order", "last-max"], *only("MPI_Allreduce"))
        fault = faults["MPI_Allreduce"]
        count = int(fault["call"].split(", ")[2])
        self.assertEqual(fault["element"], f"element {count - 1} of recv")
        self.assertRegex(fault["description"], r"allowing for mpi/(unsigned|offset)-order")

    def test_a_bug_that_the_ranks_release_has_fixed_is_a_fault(self):
        _, mpi, _ = self.sweep([], "--mpi-case", "MPI_Send/0000", status=0)
        if not mpi["library"].startswith("MPICH "):
            self.skipTest("the planted release is one of MPICH")
        flags = [*only("MPI_Allreduce"), "--reproducers", self.folder]
        faults, mpi, _ = self.sweep(["known-order", "later-release"], *flags)
        self.assertEqual(mpi["library"], "MPICH 9.1")
        self.assertEqual(faults["MPI_Allreduce"]["operations"][0], "MPI_MAX")
        self.assertIn("With MPICH 9.1,", Path(faults["MPI_Allreduce"]["reproducer"]).read_text())

    def test_a_second_fault_of_one_function_shows_in_its_types_and_operations(self):
        faults, _, text = self.sweep(["zero-sums", "zero-max"], *only("MPI_Allreduce"))
        self.assertEqual(faults["MPI_Allreduce"]["operations"], ["MPI_MAX", "MPI_SUM"])
        self.assertRegex(text, r"types: MPI_DOUBLE, MPI_FLOAT, MPI_\w+. Their operations: MPI_MAX, MPI_SUM\n")

    def test_a_colon_in_the_scratch_folder_is_no_type_of_file_system(self):
        scratch = self.folder / "at 23:19"
        scratch.mkdir()
        flags = [*only("MPI_File_write_at", "MPI_File_write_shared"), "--scratch", scratch]
        _, mpi, _ = self.sweep([], *flags, status=0)
        self.assertEqual((mpi["passed"], mpi["skipped"], list(scratch.iterdir())), (2, [], []))

    def test_a_soak_goes_on_with_new_seeds(self):
        # How far it gets depends on the machine, so its case is one that no seed makes hard for a library.
        _, mpi, _ = self.sweep([], "--mpi-case", "MPI_Send/0000", "--seed", 5, "--soak", "0.05m", status=0)
        self.assertEqual(mpi["sweep"]["first_seed"], 5)
        self.assertGreater(mpi["sweep"]["last_seed"], 5)
        self.assertGreaterEqual(mpi["sweep"]["seconds"], 3)

    def test_runs_in_a_job_that_the_user_started(self):
        command = [WAVEBENCH, "validate", "--mpi", "only", "--mpi-case", "MPI_Bcast/02"]
        self.assertIn("1 passed, 0 failed", self.call(*LAUNCHER, 3, *command).stdout)
        done = self.call(*LAUNCHER, 2, *planted("segfault"), *command, status=None)
        self.assertRegex(done.stderr, r"rank 1 crashed in MPI_Bcast .* The call is MPI_Bcast\(data, 1025, ")

    def test_refuses_bad_usage(self):
        for flags, cause in [
            (["--soak", "soon"], "--soak takes a time"),
            (["--soak", "0"], "--soak takes a time"),
            (["--soak", "400d"], "--soak takes a time"),
            (["--soak", "1", "--mpi", "off"], "no sense with --mpi off"),
            (["--mpi-case", "MPI_Nothing"], "'MPI_Nothing' is in no check's name"),
            (["--scratch", self.folder / "absent"], "is not a folder"),
            (["--reproducers", __file__], "is not a folder"),
        ]:
            self.assert_refused([WAVEBENCH, "validate", *flags], cause)

    def test_the_manual_lists_every_known_bug(self):
        sources = "".join(path.read_text() for path in Path("mpi/sweep").glob("*_bugs.*"))
        names = set(re.findall(r'"(mpi/[a-z-]+)"', sources))
        listed = set(re.findall(r"^\| `(mpi/[a-z-]+)`", Path("docs/mpi-checks.md").read_text(), re.MULTILINE))
        self.assertEqual(names | {"mpi/no-passive-progress", "mpi/no-spawn"}, listed)


if __name__ == "__main__":
    unittest.main()
