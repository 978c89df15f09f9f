"""What the tests of `wavebench compare` share."""

import os
import subprocess
import tempfile
import unittest
from pathlib import Path

from written_json import parse_written

WAVEBENCH = os.environ["WAVEBENCH"]


def verdicts(comparison):
    return {case["name"]: case["verdict"] for case in comparison["cases"]}


class CompareCase(unittest.TestCase):
    def setUp(self):
        folder = tempfile.TemporaryDirectory()
        self.addCleanup(folder.cleanup)
        self.folder = Path(folder.name)
        # Spinning threads would make these tests crawl on a loaded machine.
        self.env = os.environ | {"OMP_WAIT_POLICY": "passive"}

    def call(self, *arguments, status=0, **options):
        command = [WAVEBENCH, "compare", *arguments]
        done = subprocess.run(
            command, capture_output=True, encoding="utf-8", env=self.env, check=False, **options
        )
        self.assertEqual(done.returncode, status, done.stdout + done.stderr)
        return done

    def compare(self, *arguments, status=0, **options):
        """The comparison, which must be strict JSON that passes the schema."""
        text = self.call(*arguments, "--format", "json", status=status, **options).stdout
        return parse_written(text, "comparison.schema.json")

    def assert_refused(self, arguments, *causes):
        with self.subTest(causes):
            done = self.call(*arguments, status=2)
            self.assertEqual((done.stdout, len(done.stderr.splitlines())), ("", 1), done.stderr)
            for cause in causes:
                self.assertIn(cause, done.stderr)

    def script(self, path, text):
        path = self.folder / path
        path.parent.mkdir(exist_ok=True)
        path.write_text(f"#!/bin/sh\n{text}\n")
        path.chmod(0o755)
        return path

    def plain_binary(self, path, *script):
        """A Google Benchmark program whose cases do what the lines of `script` say."""
        path = self.folder / path
        path.parent.mkdir(exist_ok=True)
        path.symlink_to(os.environ["PLAIN_BENCHMARKS"])
        Path(f"{path}.txt").write_text("\n".join(script))
        return path
