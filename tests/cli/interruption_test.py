"""A signal costs `run` and `compare --ab` only the launch that it interrupts."""

import json
import os
import re
import shutil
import signal
import subprocess
import time
import unittest

from command_case import BENCH_CONV, BENCH_FAULTY, SIGNAL, WAVEBENCH, CommandCase, names

PAIR = ["limit/write/tiny/f32", "conv/direct/tiny/f32"]

# Logs each launch. The one that STOP_AT numbers signals its parent and hangs, or with STOP_SELF dies too.
WRAPPER = """
case "$*" in *--benchmark_out=*)
  echo "$*" >> "{log}"
  if [ "$(wc -l < "{log}")" = "$STOP_AT" ]; then
    echo $$ > "{log}.pid"
    kill -"$STOP_SIGNAL" $PPID $STOP_SELF
    exec sleep 500
  fi
esac
exec "{program}" "$@"
"""


class InterruptionCase(CommandCase):
    def wrapper(self, program, name="wrapper"):
        self.log = self.tools / "log"
        return self.script(name, WRAPPER.format(log=self.log, program=program))

    def interrupt(self, command, launch, number=signal.SIGTERM):
        """Runs the command, which that launch of the wrapper interrupts."""
        self.log.write_text("")
        self.env.update(STOP_AT=str(launch), STOP_SIGNAL=str(int(number)))
        done = self.call(*command, status=-number)
        del self.env["STOP_AT"]
        self.log.write_text("")
        with self.assertRaises(ProcessLookupError):
            os.kill(int((self.tools / "log.pid").read_text()), 0)
        return done


class Run(InterruptionCase):
    def setUp(self):
        super().setUp()
        self.binary = self.wrapper(BENCH_CONV)
        self.command = self.run_command("|".join(PAIR), "--binary", self.binary, "--launches=3")

    def test_what_finished_is_shown_and_saved_beside_the_older_file(self):
        for number in (signal.SIGINT, signal.SIGTERM, signal.SIGHUP):
            done = self.interrupt(self.command, 4, number)
            self.assertRegex(done.stdout, r"conv/direct/tiny/f32 +\d(.|\n)*0 failed; PARTIAL")
            self.assertIn(f"'{self.partial}'", done.stderr)
            self.assert_only_the_older_file(self.partial)
            results = self.read(self.partial)
            self.assertIs(results["context"]["partial"], True)
            self.assertEqual((names(results["benchmarks"]), results["failed"]), ([*PAIR, PAIR[0]], []))
            self.partial.unlink()

    def test_a_signal_to_the_whole_job_fails_no_case(self):
        self.env["STOP_SELF"] = "0"  # The wrapper's process group.
        self.interrupt(self.command, 2)
        self.assertEqual(self.read(self.partial)["failed"], [])

    def test_a_shared_process_keeps_its_finished_cases(self):
        description = json.dumps({"wavebench_program": 1, "kind": "gpu"})
        shared = self.script(
            "shared",
            f"case $* in *--describe*) echo '{description}'; exit; esac\nexec '{BENCH_FAULTY}' \"$@\"",
        )
        command = self.run_command("conv/(direct|wrong|hang)/tiny/f32", "--binary", shared)

        def hangs():
            return any("conv/hang" in file.read_text() for file in self.folder.glob(".wavebench-*[0-9]"))

        with subprocess.Popen(command, env=self.env, stdout=subprocess.DEVNULL) as process:
            while process.poll() is None and not hangs():
                time.sleep(0.02)
            process.terminate()
        self.assertEqual(process.returncode, -signal.SIGTERM)
        results = self.read(self.partial)
        self.assertEqual(names(results["benchmarks"]), ["conv/direct/tiny/f32"])
        self.assertEqual(names(results["failed"]), ["conv/wrong/tiny/f32"])
        self.assert_only_the_older_file(self.partial)

    def test_resume_runs_only_what_is_missing_even_if_stopped_again(self):
        command = [*self.command, "--resume", "--input", SIGNAL]
        self.assertIn("starts afresh", self.interrupt(command, 2).stderr)
        self.interrupt(command, 4)
        kept = self.read(self.partial)["benchmarks"]
        self.assert_only_the_older_file(self.partial)

        self.assertNotIn("PARTIAL", self.call(*command).stdout)
        self.assertEqual(len(self.log.read_text().splitlines()), 2)
        self.assertEqual(list(self.folder.iterdir()), [self.out])
        results = self.read(self.out)
        self.assertNotIn("partial", results["context"])
        entries = results["benchmarks"]
        self.assertEqual([entry["launch"] for entry in entries], [0, 0, 1, 1, 2, 2])
        self.assertEqual(names(entries), 3 * names(kept[:2]))
        for before, after in zip(kept, entries[:4], strict=True):
            self.assertAlmostEqual(before["real_time"] / after["real_time"], 1)
        # The first break came between a floor and its engine, which must not be divided.
        self.assertEqual([entry["repetition_index"] for entry in entries], [0, 1, 0, 0, 0, 0])

    def test_resume_refuses_another_run(self):
        self.interrupt(self.command, 2)
        saved = self.partial.read_text()

        def assert_refused(cause, *flags):
            (line,) = self.call(*self.command, "--resume", *flags, status=2).stderr.splitlines()
            self.assertIn(cause, line)
            self.assert_only_the_older_file(self.partial)

        assert_refused("differs in its cases", "--filter", PAIR[0])
        assert_refused("'--launches=4' in place of '--launches=3'", "--launches=4")
        assert_refused("differs in its settings, with '--min-time=0.001'", "--min-time=0.001")
        assert_refused("name a file", "--out=-")
        self.binary.write_text(self.binary.read_text() + "# rebuilt\n")
        assert_refused("differs in its build")
        self.env["OMP_PROC_BIND"] = "false"
        assert_refused("differs in its machine, with 'OMP_PROC_BIND=false'")
        self.env["OMP_NUM_THREADS"] = "1001"
        assert_refused("differs in its machine, with 'threads 1001'")
        self.assertEqual(self.partial.read_text(), saved)
        self.partial.write_text(json.dumps(json.loads(saved) | {"context": {}}))
        assert_refused("not the partial file")

    def test_resume_refuses_a_rebuilt_library(self):
        system = re.search(r"=> (\S*/(libre2\S*))", self.call("ldd", BENCH_FAULTY).stdout)
        library = self.tools / system[2]
        shutil.copy(system[1], library)
        self.env["LD_LIBRARY_PATH"] = f"{self.tools}:{self.env.get('LD_LIBRARY_PATH', '')}"
        command = [*self.command, "--binary", BENCH_FAULTY, "--filter", f"{PAIR[0]}|conv/sound/tiny/f32"]
        self.interrupt(command, 2)
        library.write_bytes(library.read_bytes() + b"rebuilt")
        self.assertIn("in its build, with 'libre2", self.call(*command, "--resume", status=2).stderr)

    def test_forgetting_resume_loses_nothing(self):
        self.interrupt(self.command, 5)
        saved = self.partial.read_text()
        self.assertIn("--resume would continue", self.interrupt(self.command, 2).stderr)
        self.assertEqual((self.folder / "r.partial-1.json").read_text(), saved)

    def test_compare_and_report_say_that_a_file_is_partial(self):
        self.interrupt(self.command, 3)
        results = self.read(self.partial)
        results["benchmarks"] = [entry | {"launch": n} for entry in results["benchmarks"] for n in range(12)]
        self.partial.write_text(json.dumps(results))
        del results["context"]["partial"]
        self.out.write_text(json.dumps(results))
        self.call(WAVEBENCH, "compare", self.out, self.out)
        for files, side in (([self.out, self.partial], "new"), ([self.partial, self.out], "base")):
            done = self.call(WAVEBENCH, "compare", *files, status=2)
            self.assertIn(f"partial, because the {side} file", done.stdout)
        self.assertIn("is partial", self.call(WAVEBENCH, "report", self.partial, "--out", "-").stdout)


class Compare(InterruptionCase):
    def setUp(self):
        super().setUp()
        binary = self.wrapper(self.plain_binary("plain", "x", "y"))
        self.command = [WAVEBENCH, "compare", "--ab", binary, binary, "--filter=time", "--out", self.out]

    def test_a_verdict_is_kept_but_the_gate_does_not_pass(self):
        junit = self.folder / "r.partial.xml"
        done = self.interrupt([*self.command, "--out", self.folder / "r.xml"], 40, signal.SIGINT)
        self.assertIn("Undecided: the comparison is partial", done.stdout)
        self.assert_only_the_older_file(self.partial, junit)
        comparison = self.read(self.partial, "comparison.schema.json")
        self.assertEqual((comparison["partial"], comparison["outcome"]), (True, "undecided"))
        self.assertEqual({case["verdict"] for case in comparison["cases"]}, {"unchanged", "inconclusive"})
        self.assertIn('errors="1"', junit.read_text())

    def test_half_a_pair_is_no_change(self):
        self.interrupt([*self.command, "--fail-on-missing"], 4)
        comparison = self.read(self.partial, "comparison.schema.json")
        self.assertEqual(names(comparison["cases"]), ["x/manual_time"])
        self.assertEqual(comparison["added"] + comparison["missing"] + comparison["newly_failed"], [])

    def test_nothing_is_saved_of_nothing(self):
        self.assertIn("interrupted", self.interrupt(self.command, 1).stderr)
        self.assert_only_the_older_file()


if __name__ == "__main__":
    unittest.main()
