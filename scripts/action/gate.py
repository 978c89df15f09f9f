"""The GitHub action's gate: runs `wavebench compare`, and writes the step's summary and outputs.

Its inputs are the GATE_ variables of action.yml. Its exit status is the job's verdict.
"""

import json
import os
import shlex
import subprocess
import sys
import tempfile
from pathlib import Path

from runner_log import annotate, commands_stopped

STATUSES = {"passed": 0, "failed": 1, "undecided": 2, "error": 2}
FILES = {"markdown": "comparison.md", "json": "comparison.json", "junit": "comparison.xml"}
# The end of an error's text says the cause.
MOST_ERROR_CHARACTERS = 4000


class GateError(Exception):
    """There is no verdict."""


def command_line() -> list[str]:
    command, base, new = (os.environ[f"GATE_{name}"] for name in ["COMMAND", "BASE", "NEW"])
    if not command:
        raise GateError("the wavebench command could not be built: see the log")
    # GitHub does not enforce `required`.
    if not (base and new):
        raise GateError("the inputs `base` and `new` must each name a result file or a folder of binaries")
    try:
        arguments = shlex.split(os.environ["GATE_ARGUMENTS"])
    except ValueError as error:
        raise GateError(f"the input `arguments` cannot be split into words: {error}") from None
    if (Path(base).is_dir() or Path(new).is_dir()) and "--ab" not in arguments:
        arguments.append("--ab")
    if threshold := os.environ["GATE_THRESHOLD"]:
        arguments.insert(0, f"--threshold={threshold}")  # First, so that one among the arguments holds.
    return [
        command,
        "compare",
        *(f"./{path}" if path[0] == "-" else path for path in [base, new]),
        *arguments,
    ]


def compare(paths: dict[str, Path]) -> tuple[str, str]:
    """The outcome and the headline."""
    command = [*command_line(), *(f"--out={path}" for path in paths.values())]
    # The runner reads the two streams in no fixed order, so all goes through the one that stops its commands.
    with commands_stopped():
        try:
            done = subprocess.run(command, stdin=subprocess.DEVNULL, stderr=subprocess.PIPE, check=False)
        except OSError as error:
            raise GateError(f"the wavebench command cannot be run: {error}") from None
        sys.stdout.buffer.write(done.stderr)

    # Status 2 is both an error's and an undecided comparison's. Only the second leaves the files.
    if all(path.exists() for path in paths.values()):
        comparison = json.loads(paths["json"].read_bytes())
        if STATUSES[comparison["outcome"]] == done.returncode:
            return comparison["outcome"], comparison["headline"]
    cause = done.stderr.decode(errors="replace").strip()[-MOST_ERROR_CHARACTERS:]
    raise GateError(cause or f"wavebench compare ended with status {done.returncode} and no verdict")


def error_markdown(cause: str) -> str:
    # In an indented block, nothing is markup, a mention or a link.
    block = "".join(f"    {line}\n" for line in cause.splitlines())
    return f"### Benchmark comparison\n\n**Error: the gate gave no verdict.**\n\n{block}"


def append(variable: str, text: str) -> None:
    with Path(os.environ[variable]).open("a", encoding="utf-8") as file:
        file.write(text)


def main() -> int:
    folder = Path(tempfile.mkdtemp(prefix="wavebench-", dir=os.environ["RUNNER_TEMP"]))
    paths = {output: folder / name for output, name in FILES.items()}
    strict = os.environ["GATE_FAIL_ON_UNDECIDED"].lower()
    try:
        if strict not in ["true", "false"]:
            raise GateError(f"the input `fail-on-undecided` takes true or false, not {strict!r}")
        outcome, headline = compare(paths)
    except GateError as error:
        outcome, headline, paths = "error", str(error), {"markdown": paths["markdown"]}
        paths["markdown"].write_text(error_markdown(headline), encoding="utf-8")

    append(
        "GITHUB_OUTPUT", "".join(f"{name}={value}\n" for name, value in {"outcome": outcome, **paths}.items())
    )
    append("GITHUB_STEP_SUMMARY", paths["markdown"].read_text(encoding="utf-8", errors="replace") + "\n")
    status = 0 if (outcome, strict) == ("undecided", "false") else STATUSES[outcome]
    if outcome != "passed":
        annotate("error" if status else "warning", headline)
    return status


if __name__ == "__main__":
    sys.exit(main())
