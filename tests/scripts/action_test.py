"""Runs the steps of action.yml as GitHub would, with the real gate and a mock of GitHub's API on loopback."""

import http.server
import json
import os
import re
import shutil
import subprocess
import sys
import tempfile
import threading
import unittest
import urllib.parse
from pathlib import Path

ROOT = Path(__file__).resolve().parents[2]
ACTION = (ROOT / "action.yml").read_text()
BOT = "github-actions[bot]"
TOKEN = "a-token-for-tests"
DEFAULTS = dict(re.findall(r"^  ([\w-]+):\n    description: .*\n    default: '(.*)'", ACTION, re.MULTILINE))
STEPS = {step.partition("\n")[0]: step for step in ACTION.split("    - name: ")[1:]}


class MockGitHub(http.server.BaseHTTPRequestHandler):
    """The comments of pull request 7."""

    def answer(self):
        comments, url = self.server.comments, urllib.parse.urlsplit(self.path)
        content = json.loads(self.rfile.read(int(self.headers["Content-Length"] or 0)) or "{}")
        status, reply = 200, {}
        if self.headers["Authorization"] != f"Bearer {TOKEN}":
            status = 401
        elif url.path == "/graphql":
            reply = {"data": {"viewer": {"login": BOT}}}
        elif (self.command, url.path) == ("GET", "/repos/o/r/issues/7/comments"):
            query = {key: int(value) for key, value in urllib.parse.parse_qsl(url.query)}
            size = min(query.get("per_page", 30), 100)
            reply = comments[(query.get("page", 1) - 1) * size :][:size]
        elif self.server.refusal:
            status = self.server.refusal
        elif len(content.get("body", "")) > 65536:
            status = 422
        elif (self.command, url.path) == ("POST", "/repos/o/r/issues/7/comments"):
            comments.append({"id": len(comments), "user": {"login": BOT}, **content})
        else:
            (comment,) = (item for item in comments if url.path == f"/repos/o/r/issues/comments/{item['id']}")
            comments.remove(comment) if self.command == "DELETE" else comment.update(content)
        self.send_response(status)
        self.end_headers()
        self.wfile.write(json.dumps(reply).encode())

    do_GET = do_POST = do_PATCH = do_DELETE = answer

    def log_message(self, *_):
        pass


def commands_in(log):
    """The names of the commands that GitHub's runner would obey."""
    found, password = [], None
    for line in log.splitlines():
        command = re.match(r"\s*::([\w-]+).*?::(.*)", line) or re.search(r"##\[([\w-]+).*?](.*)", line)
        if command and password:
            password = None if command[1] == password else password
        elif command and command[1] == "stop-commands":
            password = command[2]
        elif command:
            found.append(command[1])
    return found


class Job(unittest.TestCase):
    def setUp(self):
        self.folder = Path(tempfile.mkdtemp()).resolve()
        self.addCleanup(shutil.rmtree, self.folder)
        self.github = http.server.HTTPServer(("127.0.0.1", 0), MockGitHub)
        self.github.comments, self.github.refusal = [], None
        threading.Thread(target=self.github.serve_forever, args=[0.01]).start()
        self.addCleanup(self.github.server_close)
        self.addCleanup(self.github.shutdown)
        address = f"http://127.0.0.1:{self.github.server_port}"
        self.env = os.environ | {
            "PATH": f"{self.folder}/bin:{Path(sys.executable).parent}:{os.environ['PATH']}",
            "no_proxy": "*",
            "RUNNER_TEMP": str(self.folder),
            "GITHUB_ACTION_PATH": str(ROOT),
            "GITHUB_API_URL": address,
            "GITHUB_GRAPHQL_URL": f"{address}/graphql",
            "GITHUB_SERVER_URL": address,
            "GITHUB_REPOSITORY": "o/r",
            "GITHUB_WORKFLOW": "CI",
            "GITHUB_JOB": "gate",
            "GITHUB_RUN_ID": "10",
            **{
                f"GITHUB_{name}": str(self.folder / name) for name in ["OUTPUT", "STEP_SUMMARY", "EVENT_PATH"]
            },
        }
        self.write("EVENT_PATH", json.dumps({"pull_request": {"number": 7, "head": {"sha": "c0ffee1"}}}))
        self.values = {f"inputs.{name}": value for name, value in DEFAULTS.items()}
        self.results("base.json", 100)
        self.results("slow.json", 120)

    def write(self, name, text):
        path = self.folder / name
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_text(text)
        path.chmod(0o755)
        return path

    def results(self, file, time, names=("case",), samples=8):
        entries = [
            {"name": name, "iterations": 9, "real_time": time + i / 100, "cpu_time": time, "time_unit": "ms"}
            for name in names
            for i in range(samples)
        ]
        self.write(file, json.dumps({"context": {}, "benchmarks": entries}))

    def step(self, name, status=0):
        """Runs the step with its variables from action.yml, keeps its outputs, and returns its log."""
        text = STEPS[name]
        variables = {
            variable: next(filter(None, map(self.values.get, expression.split(" || "))), "")
            for variable, expression in re.findall(r"(GATE_\w+): \$\{\{ (.*) }}", text)
        }
        outputs = self.write("OUTPUT", "")
        done = subprocess.run(
            ["bash", "-e", "-c", re.search(r"run: '?(.*?)'?\n", text)[1]],
            cwd=self.folder,
            env=self.env | variables,
            stdout=subprocess.PIPE,
            stderr=subprocess.STDOUT,
            text=True,
            check=False,
        )
        self.assertEqual(done.returncode, status, done.stdout)
        self.outputs = dict(line.split("=", 1) for line in outputs.read_text().splitlines())
        for step_id in re.findall(r"^ +id: (\w+)", text, re.MULTILINE):
            self.values |= {f"steps.{step_id}.outputs.{key}": value for key, value in self.outputs.items()}
        return done.stdout

    def gate(self, outcome, status, **inputs):
        usual = {"base": "base.json", "new": "base.json", "command": os.environ["WAVEBENCH"], "token": TOKEN}
        self.values = {
            f"inputs.{name.replace('_', '-')}": value for name, value in (DEFAULTS | usual | inputs).items()
        }
        self.write("STEP_SUMMARY", "")
        log = self.step("Compare", status)
        self.assertEqual(self.outputs["outcome"], outcome, log)
        self.summary = (self.folder / "STEP_SUMMARY").read_text()
        self.assertEqual(self.summary.strip(), Path(self.outputs["markdown"]).read_text().strip())
        return log

    def comment(self):
        self.assertEqual(self.step("Comment"), "")
        return self.github.comments[-1]["body"]


class Gate(Job):
    def test_no_value_is_pasted_into_shell_code(self):
        self.assertEqual(len(re.findall(r"run: [^|>].*scripts/action/", ACTION)), ACTION.count(" run:"))
        self.assertNotRegex(ACTION, r"run:.*\$\{\{")
        self.assertEqual([name for name, text in STEPS.items() if "inputs.token" in text], ["Comment"])

    def test_the_job_ends_as_the_gate_does(self):
        self.assertEqual(commands_in(self.gate("passed", 0, new="slow.json", threshold="30")), [])
        self.assertEqual(
            commands_in(self.gate("failed", 1, new="slow.json", fail_on_undecided="false")), ["error"]
        )
        self.assertEqual(json.loads(Path(self.outputs["json"]).read_text())["outcome"], "failed")
        self.assertIn("<failure", Path(self.outputs["junit"]).read_text())
        self.assertIn("Failed: 1 case slower", self.summary)

    def test_a_threshold_among_the_arguments_holds(self):
        self.gate("passed", 0, new="slow.json", arguments="--threshold 30")

    def test_undecided_fails_unless_it_is_allowed(self):
        self.results("once.json", 101, samples=1)
        self.gate("undecided", 2, new="once.json")
        log = self.gate("undecided", 0, new="once.json", fail_on_undecided="false")
        self.assertEqual(commands_in(log), ["warning"])

    def test_an_error_always_fails_and_says_why(self):
        for inputs, cause in [
            ({"new": "absent.json"}, "absent.json"),
            ({"new": ""}, "`base` and `new`"),
            ({"arguments": "'open"}, "cannot be split"),
            ({"arguments": "--help"}, "status 0 and no verdict"),
            ({"threshold": "5; touch made"}, "5; touch made"),
            ({"command": ""}, "could not be built"),
            ({"command": "absent/wavebench"}, "cannot be run"),
            ({"fail_on_undecided": "maybe"}, "true or false"),
        ]:
            with self.subTest(inputs):
                self.gate("error", 2, **{"fail_on_undecided": "false"} | inputs)
                self.assertIn(cause, self.summary)
                self.assertNotIn("json", self.outputs)

    def test_arguments_are_split_and_not_expanded(self):
        self.results("-a $b.json", 100, names=["x $(y)", "z"])
        self.gate("passed", 0, base="-a $b.json", new="-a $b.json", arguments="--filter\n 'x [$][(]y'\n")
        self.assertIn("in 1 case", self.summary)

    def test_folders_are_run_in_pairs(self):
        for side, seconds in [("old", 0.001), ("new", 0.002)]:
            self.write(f"{side}/bench.txt", f"{seconds} case")
            (self.folder / side / "bench").symlink_to(os.environ["PLAIN_BENCHMARKS"])
        self.gate("failed", 1, base="old", new="new")
        self.assertTrue(json.loads(Path(self.outputs["json"]).read_text())["interleaved"])

    def test_names_stay_text_in_the_log_and_the_comment(self):
        names = ["::add-mask::x", "a ##[group]b", "a\n::notice::b", "@someone #123 GH-4 <b> <!-- c"]
        self.results("base.json", 100, names)
        self.results("slow.json", 120, names)
        log = self.gate("failed", 1, new="slow.json")
        self.assertIn("\n::add-mask::x", log)
        self.assertEqual(commands_in(log), ["error"])
        self.assertIn("someone", self.comment())
        self.assertNotRegex(self.comment(), "@someone|#123|GH-4|<b>|<!-- c")

        noisy = self.write("noisy", "#!/bin/sh\nprintf '::add-mask::x\\r@someone ##[group]' >&2; exit 2")
        self.assertEqual(commands_in(self.gate("error", 2, command=str(noisy))), ["error"])
        self.assertIn("\n\n    ::add-mask::x\n    @someone", self.comment())


class Comment(Job):
    def test_one_comment_follows_the_verdict_and_an_error_replaces_a_pass(self):
        for outcome, status, new, text in [
            ("failed", 1, "slow.json", "**Failed"),
            ("passed", 0, "base.json", "**Passed"),
            ("error", 2, "absent.json", "**Error"),
        ]:
            self.gate(outcome, status, new=new)
            self.assertEqual(re.findall(r"\*\*(?:Failed|Passed|Error)", self.comment()), [text])
            self.assertEqual(len(self.github.comments), 1)
        self.assertIn("/o/r/actions/runs/10) of c0ffee1", self.comment())

    def test_each_job_and_key_has_its_own(self):
        self.gate("passed", 0)
        for job, key in [("gate", ""), ("other", ""), ("gate", "gcc"), ("gate", "--> `@x`")] * 2:
            self.env["GITHUB_JOB"], self.values["inputs.comment-key"] = job, key
            self.comment()
        self.assertEqual(len(self.github.comments), 4)
        self.assertTrue(self.github.comments[-1]["body"].endswith(", for `--> @x`."))

    def test_finds_its_own_on_a_later_page_and_leaves_others_alone(self):
        self.gate("passed", 0)
        body = self.comment()
        others = [{"id": i, "user": {"login": "someone"}, "body": body} for i in range(198)]
        others += [
            {"id": 198, "user": None, "body": body},
            {"id": 199, "user": {"login": BOT}, "body": f"> {body}"},
        ]
        own = [{"id": i, "user": {"login": BOT}, "body": body} for i in [200, 201]]
        self.github.comments = [dict(comment) for comment in others + own]
        self.gate("failed", 1, new="slow.json")
        self.assertIn("**Failed", self.comment())
        self.assertEqual(self.github.comments[:-1], others)

    def test_an_older_run_does_not_overwrite_a_newer(self):
        self.gate("failed", 1, new="slow.json")
        body = self.comment()
        self.env["GITHUB_RUN_ID"] = "9"
        self.gate("passed", 0)
        self.assertIn("a later run wrote it", self.step("Comment"))
        self.assertEqual([comment["body"] for comment in self.github.comments], [body])

    def test_a_long_comparison_is_cut_between_lines(self):
        self.gate("passed", 0)
        Path(self.outputs["markdown"]).write_text("**Passed**\n<details>\n" + "| é😀 |\n" * 20000, "utf-8")
        body = self.comment()
        self.assertIn(len(body.encode()), range(65500, 65537))
        self.assertIn("| é😀 |\n\n</details>\n\nThe rest is on", body)

    def test_what_prevents_a_comment_is_only_a_notice(self):
        self.gate("failed", 1, new="slow.json")
        for self.github.refusal, cause in [(403, "a fork's pull request"), (502, "answered 502")]:
            self.assertRegex(self.step("Comment"), f"^::notice .*{cause}.*\n$")
        self.write("EVENT_PATH", "{}")
        self.assertRegex(self.step("Comment"), "^::notice .*not for a pull request")
        self.assertEqual(self.github.comments, [])


class Command(Job):
    CMAKE = """#!/bin/sh
        echo "cmake $* $CXXFLAGS"
        [ "$1" = --build ] || exit 0
        mkdir "$2/bin" && echo '#!/bin/sh' >"$2/bin/wavebench"
        """

    def setUp(self):
        super().setUp()
        shutil.copytree(ROOT / "scripts", self.folder / "action/scripts")
        self.write("action/scripts/install", '#!/bin/sh\necho "install $* MPI=$WAVEBENCH_MPI"')
        self.write("bin/cmake", self.CMAKE)
        self.env |= {"GITHUB_ACTION_PATH": str(self.folder / "action"), "CXXFLAGS": "-march=native"}

    def key_with(self, path, text):
        self.write(f"action/{path}", text)
        self.assertEqual(self.step("Install the libraries"), "install build python MPI=OFF\n")
        return self.outputs["key"]

    def test_the_cache_key_follows_the_sources(self):
        key = self.key_with("cli/main.cpp", "one")
        self.assertEqual(self.key_with("docs/page.md", "new"), key)
        self.assertNotEqual(self.key_with("cli/main.cpp", "two"), key)

    def test_it_is_built_unless_one_that_runs_was_restored(self):
        self.step("Install the libraries")
        command = Path(self.outputs["command"])
        log = self.step("Build the command")
        self.assertRegex(log, r"--preset minimal .*-DWAVEBENCH_TESTS=OFF \n.*--target wavebench ")
        self.assertEqual(self.step("Build the command"), "")
        command.write_text("#!/bin/sh\nexit 127")
        self.write("bin/cmake", '#!/bin/sh\n[ "$1" != --build ]')
        self.assertIn("could not be built", self.step("Build the command", status=2))


if __name__ == "__main__":
    unittest.main()
