"""scripts/regress --bisect in small repositories. A mock of CMake makes a program of each commit's times."""

import json
import os
import shutil
import signal
import subprocess
import sys
import tempfile
import unittest
from pathlib import Path

# A line of `source` is a time and a case's name, as plain_benchmarks.cpp reads them.
CMAKE = r"""#!/usr/bin/env bash
if [[ $1 == --preset ]]; then mkdir -p build/release; echo "$FLAGS" >build/release/CMakeCache.txt; exit; fi
mkdir -p "$2/bin"
if [[ $4 == wavebench ]]; then exec cp "$GATE" "$2/bin/wavebench"; fi
source=$(<"$2/../../source")
echo >>"$HOME/builds"
if [[ $source == *stalls* && -z $PATIENT ]]; then sleep 60 & echo stalled >&2; wait; fi
[[ $source != *broken* ]] || exit 1
echo "$source" >"$2/bin/bench.txt"
ln -s "$PLAIN_BENCHMARKS" "$2/bin/bench"
"""

# Unlike the real gate, it can be told how far to err. A line of $HOME/noise is an error and a width, as
# factors, for one comparison. A case that takes `noisy` seconds always gets a wide interval.
MOCK_GATE = r"""
import json, os, re, sys
def option(name, default): return sys.argv[sys.argv.index(name) + 1] if name in sys.argv else default
def times(folder): return dict(line.split()[::-1] for line in open(folder + "/bench.txt") if " " in line)
os.chdir(os.environ["HOME"])
print(json.dumps(sys.argv[5:-2]), file=open("calls", "a"))
noise = open("noise").readlines()
error, width = map(float, (noise[len(open("calls").readlines()) - 1 :] or ["1 1.005"])[0].split())
base, new, threshold = times(sys.argv[3]), times(sys.argv[4]), float(option("--threshold", 5)) / 100
names = [name for name in new if name in base and re.search(option("--filter", ""), name)]
cases = []
for name in (name for name in names if "error" not in (base[name], new[name])):
    noisy = "noisy" in (base[name], new[name])
    ratio, spread = (1.1, 2) if noisy else (error * float(new[name]) / float(base[name]), width)
    low, high = ratio / spread, ratio * spread
    verdict = "slower" if low > 1 + threshold else "unchanged" if high < 1 + threshold else "inconclusive"
    cases.append(dict(name=name, ratio=ratio, interval=[low, high], verdict=verdict, gated=True))
failed = [{"name": name} for name in names if new[name] == "error"]
outcome = "failed" if failed or any(case["verdict"] == "slower" for case in cases) else "passed"
comparison = dict(cases=cases, newly_failed=failed, outcome=outcome, threshold=threshold)
comparison["fail_on_missing"] = False
comparison |= {key: [] for key in ["still_failed", "less_accurate", "missing", "newly_skipped"]}
if "--counter=size" in sys.argv:
    grew = {name: len(new[name]) > len(base[name]) for name in names}
    verdicts = {name: "worse" if grew[name] else "unchanged" for name in names}
    comparison["counters"] = [dict(name=name, counter="size", verdict=verdicts[name]) for name in names]
json.dump(comparison, open(sys.argv[-1], "w"))
"""


class Repository(unittest.TestCase):
    def setUp(self):
        self.home = Path(tempfile.mkdtemp()).resolve()
        self.addCleanup(shutil.rmtree, self.home)
        self.root = self.home / "a project"
        shutil.copytree("scripts", self.root / "scripts")
        for path, text in [
            (self.home / "cmake", CMAKE),
            (self.home / "gate", f"#!{sys.executable} -IS\n{MOCK_GATE}"),
            (self.home / "noise", ""),
            (self.root / "scripts/install", "#!/bin/sh\n"),
        ]:
            path.write_text(text)
            path.chmod(0o755)
        self.env = {
            "PATH": f"{self.home}:{Path(sys.executable).parent}:{os.environ['PATH']}",
            "HOME": str(self.home),
            "GATE": str(self.home / "gate"),
            "PLAIN_BENCHMARKS": os.environ["PLAIN_BENCHMARKS"],
            "CMAKE_BUILD_PARALLEL_LEVEL": "1",
        }
        self.git("init")

    def git(self, *arguments, given=None):
        return subprocess.check_output(
            ["git", *arguments],
            cwd=self.root,
            env=self.env,
            input=given,
            text=True,
            stderr=subprocess.DEVNULL,
        ).strip()

    def commit(self, name, source, *parents):
        """Makes a commit whose branch and subject are `name`. A bare time is that of the case `a`."""
        source = f"{source}\n" if " " in str(source) else f"{source} a\n1 b\n"
        lines = [f"commit refs/heads/{name}", "committer test <> 0 +0000", f"data {len(name)}", name]
        lines += [f"{'merge' if i else 'from'} refs/heads/{parent}^0" for i, parent in enumerate(parents)]
        lines += ["M 644 inline source", f"data {len(source)}", source]
        self.git("fast-import", given="\n".join(lines))

    def line(self, *sources):
        """Makes c0, c1 and so on."""
        for i, source in enumerate(sources):
            self.commit(f"c{i}", source, *([f"c{i - 1}"] if i else []))

    def bisect(self, *arguments, status=0):
        command = [self.root / "scripts/regress", "--bisect", *arguments]
        done = subprocess.run(command, cwd="/", env=self.env, capture_output=True, text=True, check=False)
        self.assertEqual(done.returncode, status, done.stdout + done.stderr)
        return done

    def assert_names(self, expected, *arguments):
        """One commit is the answer, and several are a range."""
        commits = expected.split()
        output = self.bisect(*arguments, status=0 if len(commits) == 1 else 2).stdout
        titles = [
            f"{full} {name}"
            for full, name in zip(self.git("rev-parse", *commits).split(), commits, strict=True)
        ]
        self.assertEqual(
            output.partition("is:\n" if len(commits) == 1 else "these:\n")[2].splitlines(), titles, output
        )
        return output

    def count(self, log):
        return len((self.home / log).read_text().splitlines())

    def noise(self, *lines):
        (self.home / "noise").write_text("".join(f"{line}\n" for line in lines))


class Line(Repository):
    def test_the_real_gate_finds_a_slowdown_just_above_the_threshold(self):
        self.env["GATE"] = os.environ["WAVEBENCH"]
        self.line(*(f"{seconds} f<(int)[1]>+$\n0.001 other" for seconds in [0.001, 0.001, 0.00106, 0.00106]))
        output = self.assert_names("c2", "c0", "c3", "--filter", "f<")
        self.assertIn("bench/f<(int)[1]>+$/manual_time is 6.0% slower", output)

    def test_halves_the_line_on_the_slower_case_and_builds_each_commit_once(self):
        self.line(1, 1, 1, 1, 1, 1.2, 1.2, 1.2, 1.2)
        self.assertIn("a is 20.0% slower", self.assert_names("c5", "c0", "c8", "--budget", "9"))
        first, *later = map(json.loads, (self.home / "calls").read_text().splitlines())
        self.assertEqual(first[-2:], ["--budget", "9"])
        self.assertEqual(
            later, [[*first, "--filter", "^(a)$", "--suite", "quick", "--threshold", "9.5445"]] * 4
        )
        self.assertEqual(self.count("builds"), 5)
        self.assert_names("c5", "c4", "c6")
        self.assertEqual(self.count("builds"), 5)
        self.env["FLAGS"] = "other"
        self.assert_names("c5", "c4", "c5")
        self.assertEqual(self.count("builds"), 7)

    def test_says_when_there_is_nothing_to_find_or_no_telling(self):
        self.line(1, 1.02, "noisy")
        self.assertIn("BAD is not slower than GOOD", self.bisect("c0", "c1", status=1).stdout)
        self.assertIn("could not tell whether BAD is slower", self.bisect("c0", "c2", status=2).stderr)

    def test_goes_round_commits_that_cannot_be_judged(self):
        self.line(1, 1.2, 1.2, "noisy", "broken", "error", 1.2, 1.2)
        self.assert_names("c1", "c0", "c7")

    def test_names_a_range_if_they_hide_the_step(self):
        self.line(1, 1, "broken", "noisy", 1.2, 1.2)
        self.assert_names("c2 c3 c4", "c0", "c5")

    def test_tries_an_undecided_comparison_again(self):
        self.line(1, 1.2, 1.2)
        self.noise("1 2", "1 1.005", "1 2")
        self.assert_names("c1", "c0", "c2")

    def test_a_wrong_answer_does_not_convict_a_commit(self):
        self.line(1, 1, 1.2)
        self.noise("1 1.005", "1.2 1.005")
        self.assert_names("c2", "c0", "c2")

    def test_a_commit_belongs_to_the_nearer_end(self):
        # Only c3 is beyond the threshold, and c2 brought most of it.
        self.line(1, 1.01, 1.045, 1.06)
        self.assertIn("commit before:\n  a is 3.5% slower", self.assert_names("c2", "c0", "c3"))

    def test_a_creeping_slowdown_is_no_single_commits(self):
        self.line(1, 1.02, 1.04, 1.06, 1.08)
        self.assertIn("small steps", self.assert_names("c1 c2 c3 c4", "c0", "c4"))

    def test_follows_the_largest_slowdown_and_says_that_there_are_others(self):
        self.line("1 a\n1 b", "1 a\n1.1 b", "2 a\n1.1 b")
        self.assertIn("other cases may have another cause", self.assert_names("c2", "c0", "c2"))

    def test_finds_where_a_case_began_to_fail(self):
        self.line(1, 1, "error", "error")
        self.assertIn("a fails", self.assert_names("c2", "c0", "c3"))

    def test_finds_where_a_counter_grew(self):
        # The mock's counter is the length of the time's text.
        self.line("1", "1", "1.0", "1.0")
        self.assertIn("size of a is worse", self.assert_names("c2", "c0", "c3", "--counter", "size"))


class Branches(Repository):
    def test_enters_a_merged_branch_that_lacks_an_earlier_speed_up(self):
        self.line(2, 1)
        self.commit("harmless", 2, "c0")
        self.commit("guilty", 2.4, "harmless")
        self.commit("later", 2.4, "guilty")
        self.commit("merge", 1.2, "c1", "later")
        self.assert_names("guilty", "c1", "merge")

    def test_blames_the_merge_only_if_the_branch_is_known_to_be_sound(self):
        self.line(1, 1)
        for branch, source, expected in [("sound", 1, "merge-sound"), ("odd", "broken", "odd merge-odd")]:
            self.commit(branch, source, "c0")
            self.commit(f"merge-{branch}", 1.2, "c1", branch)
            self.assert_names(expected, "c1", f"merge-{branch}")

    def test_good_need_not_be_an_ancestor(self):
        self.line(1, 1, 1.2)
        self.commit("tuned", 0.8, "c0")
        self.assert_names("c2", "tuned", "c2")
        self.assertIn("only lacks an improvement", self.bisect("tuned", "c1", status=1).stdout)

    def test_refuses_ends_that_enclose_nothing(self):
        self.line(1, "broken")
        self.commit("apart", 1)
        for arguments, cause in [
            ("c0", "needs two revisions"),
            ("c0 nowhere", "'nowhere' is no revision"),
            ("c0 c0", "one commit"),
            ("c1 c0", "name the older first"),
            ("apart c0", "no common ancestor"),
            ("c0 c1", "c1 does not build"),
        ]:
            self.assertIn(cause, self.bisect(*arguments.split(), status=2).stderr)


class UsersState(Repository):
    def files(self):
        paths = (path for path in self.root.rglob("*") if self.root / "build" not in path.parents)
        return {path: path.read_bytes() for path in paths if path.is_file()}

    def test_an_interrupted_search_goes_on_and_changes_nothing_outside_build(self):
        self.line(1, 1, 1, "1.2 a\n1 stalls", 1.2)
        self.git("checkout", "c4")
        self.git("bisect", "start", "c4", "c0")
        (self.root / "source").write_text("edited")
        self.env.update(GIT_DIR=str(self.root / ".git"), GIT_WORK_TREE=str(self.root))  # As in a hook.
        before = self.files()

        command = [self.root / "scripts/regress", "--bisect", "c0", "c4"]
        with subprocess.Popen(command, env=self.env, stderr=subprocess.PIPE, text=True) as script:
            self.assertIn("stalled\n", script.stderr)
            script.terminate()
            # The pipe closes only when the build has ended too.
            advice = script.communicate(timeout=30)[1]
        self.assertEqual(script.returncode, -signal.SIGTERM)
        ends = self.git("rev-parse", "c2", "c4").split()
        self.assertEqual(advice.split()[-3:], ["--bisect", *ends])

        self.env["PATIENT"] = "yes"
        self.assert_names("c3", *ends)
        self.assertEqual(self.files(), before)


if __name__ == "__main__":
    unittest.main()
