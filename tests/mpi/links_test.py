"""The survey of links and ranks in real jobs, with gross faults, and the naming of a rank that hangs.

A busy machine can make any rank slow, so nothing here requires that nothing else is named.
"""

import json
import os
import unittest

from job_case import BENCH_MPI, IS_HYDRA, LAUNCHER, WAVEBENCH, JobCase, launcher_flags


def planted(**settings):
    """Words that go before a program, to load slow_mpi.cpp into it with those settings."""
    words = [f"{key}={value}" for key, value in settings.items()]
    return ["env", f"LD_PRELOAD={os.environ['SLOW_MPI_LIBRARY']}", *words]


class Links(JobCase):
    def run_cases(self, pattern, ranks, words, *flags, nodes=1, status=0):
        self.out = self.folder / "out.json"
        command = [WAVEBENCH, "run", "--binary", BENCH_MPI, "--filter", pattern, "--ranks", ranks]
        command += ["--launches", "1", "--out", self.out, *flags, *launcher_flags(*words)]
        done = self.call(*command, status=status, env=os.environ | {"MPIR_CVAR_NUM_CLIQUES": str(nodes)})
        return done.stdout, self.read(self.out, "schema.json")

    def survey_directly(self, pattern, ranks, words, nodes=1, status=0):
        out = self.folder / "out.json"
        flags = [f"--benchmark_filter={pattern}", "--benchmark_min_time=1x", f"--benchmark_out={out}"]
        cliques = os.environ | {"MPIR_CVAR_NUM_CLIQUES": str(nodes)}
        done = self.call(
            *LAUNCHER, ranks, *words, BENCH_MPI, "--no-probes", *flags, status=status, env=cliques
        )
        return done.stdout, self.read(out, "schema.json")

    def test_names_a_slow_pair_and_a_slow_rank_and_fails_a_limit(self):
        words = planted(SLOW_LINKS="0>1,3>*", SLOW_MICROS=300)
        table, results = self.run_cases("links/ranks", 4, words, nodes=4)
        self.assertRegex(table, r"OUTLIER: the link between rank 0 on \S+.* and rank 1 on .* latency is")
        self.assertRegex(table, r"OUTLIER: rank 3 on \S+.* is slow: latency")
        self.assertNotRegex(table, "link between .* and rank 3")
        (survey,) = results["surveys"]
        self.assertEqual(survey["nodes"], "0 1 2 3" if IS_HYDRA else "0 0 0 0")
        self.assertGreater(float(survey["latency_us"][1]), 100)

        limits = [
            {"pattern": "^mpi/links/", "metric": "outliers", "max": 0},
            {"pattern": "^mpi/links/", "metric": "worst_latency_seconds", "max": 100, "unit": "us"},
        ]
        path = self.folder / "limits.json"
        path.write_text(json.dumps({"wavebench_limits_schema": 1, "limits": limits}))
        self.assertIn(
            "2 values above", self.call(WAVEBENCH, "check", self.out, "--limits", path, status=1).stdout
        )

    @unittest.skipUnless(IS_HYDRA, "only MPICH can simulate nodes")
    def test_one_rank_stands_for_its_node(self):
        table, results = self.survey_directly("links/nodes", 3, [], nodes=2)
        self.assertIn("mpi/links/nodes/ranks:3, on 2 nodes:", table)
        (survey,) = results["surveys"]
        self.assertEqual(len(survey["bandwidth_gb_per_s"]), 2)
        self.assertEqual(sorted(len(row.split()) for row in survey["compute_gflop_per_s"]), [1, 2])

    def test_wrong_data_names_the_pair_and_gives_no_figures(self):
        for words in (1, 32768):
            fault = planted(SLOW_LINKS="1>0", WRONG_WORDS=words)
            _, results = self.survey_directly("links/", 2, fault, status=1)
            (failure,) = results["failed"]
            self.assertRegex(
                failure["reason"],
                f"from rank 1 on .* to rank 0 on .*: word {words - 1} of a message of {8 * words} bytes",
            )
            self.assertEqual((results["benchmarks"], results.get("surveys")), ([], None))
            self.assertEqual([item["reason"] for item in results["skipped"]], ["needs 2 nodes"])

    def test_names_the_rank_that_hangs_or_crashes(self):
        broadcast = "^mpi/broadcast/ranks:./bytes:8$"
        for pattern, ranks, way, reason in (
            ("links/ranks", 3, "spin", "hung: rank 1 hangs in MPI_"),
            (broadcast, 2, "sleep", "hung: rank 1 hangs in the timed calls, asleep; rank 0 waits"),
            (broadcast, 2, "crash", "rank 1 crashed in the timed calls with signal 11"),
        ):
            flags = ["--timeout", 8 if os.environ["SANITIZED"] == "ON" else 2]
            _, results = self.run_cases(pattern, ranks, planted(HUNG_RANK=1, HANG=way), *flags, status=1)
            self.assertIn(reason, results["failed"][0]["reason"])


if __name__ == "__main__":
    unittest.main()
