"""Questions about the project's commits. None of them changes the repository."""

import subprocess
from pathlib import Path

ROOT = Path(__file__).resolve().parents[2]


def git(*arguments: str) -> str:
    done = subprocess.run(["git", "-C", ROOT, *arguments], stdout=subprocess.PIPE, check=False)
    if done.returncode > 1:  # 1 is how merge-base says that there is none.
        done.check_returncode()
    return done.stdout.decode(errors="replace").strip()


def printable(text: str) -> str:
    return "".join(character if character.isprintable() else " " for character in text)


def titled(commit: str) -> str:
    """The hash and the subject."""
    return printable(git("log", "--no-show-signature", "--max-count=1", "--format=%H %s", commit, "--"))


def parents(commit: str) -> list[str]:
    return git("rev-parse", f"{commit}^@").split()


def merge_base(one: str, other: str) -> str | None:
    return git("merge-base", one, other) or None


def commits_between(old: str, new: str) -> list[str]:
    """All that `new` has and `old` lacks, oldest first."""
    return git("rev-list", "--topo-order", "--reverse", new, f"^{old}", "--").split()


def line_of_descent(old: str, new: str) -> list[str]:
    """From `old` to its descendant `new`, each commit a parent of the next, and the first where possible."""
    rows = git("rev-list", "--ancestry-path", "--parents", new, f"^{old}", "--").splitlines()
    parents_of = {commit: rest for commit, *rest in map(str.split, rows)}
    line = [new]
    while line[-1] != old:
        line.append(next(commit for commit in parents_of[line[-1]] if commit == old or commit in parents_of))
    return line[::-1]
