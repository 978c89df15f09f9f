"""What `scripts/regress --bisect` runs: main.py GOOD_HASH BAD_HASH [OPTION...]

Only the conclusion goes to standard output.
"""

import os
import signal
import subprocess
import sys
from types import FrameType
from typing import NoReturn

from commit_gate import CommitGate, Interrupted, NotComparedError, say
from commit_graph import commits_between, merge_base, titled
from search import TRIES, Finding, Search
from symptoms import Symptom, clearest, is_small_part, symptoms_in, threshold_of

NAMED, NO_WORSE, NOT_DECIDED = 0, 1, 2
SIGNALS = [signal.SIGINT, signal.SIGTERM, signal.SIGHUP]


def refuse(cause: str) -> NoReturn:
    print(f"regress: {cause}", file=sys.stderr)
    sys.exit(NOT_DECIDED)


def compare_ends(gate: CommitGate, good: str, bad: str) -> list[Symptom]:
    """What is worse in `bad`. Cases that look slower and are undecided get more tries."""
    suspects: list[str] = []
    for _ in range(TRIES):
        comparison = gate.compare(good, bad, suspects)
        if symptoms := symptoms_in(comparison):
            return symptoms
        undecided = [
            case for case in comparison["cases"] if case["verdict"] == "inconclusive" and case["gated"]
        ]
        suspects = [case["name"] for case in undecided if case["ratio"] > 1 + threshold_of(comparison, case)]
        if comparison["outcome"] == "passed" and not suspects:
            if undecided:
                print(f"Undecided cases, none of which looks slower: {len(undecided)}.")
            return []
    refuse(
        f"{TRIES} comparisons could not tell whether BAD is slower than {good[:12]}: try a larger --budget"
    )


def conclude(finding: Finding, whole: list[Symptom]) -> int:
    if finding.doubt:
        print(f"No single commit can be named: {finding.doubt}. The change is among these:")
        print(*map(titled, commits_between(finding.good, finding.bad)), sep="\n")
        return NOT_DECIDED
    print("From the commit before:", *finding.symptoms, sep="\n  ")
    if len(finding.symptoms) < len(whole):
        print("The other cases may have another cause: choose one with --filter to find it.")
    print(f"The first bad commit is:\n{titled(finding.bad)}")
    return NAMED


def bisect(search: Search, good: str, bad: str) -> int:
    fork = merge_base(good, bad)
    if fork is None:
        refuse("GOOD and BAD have no common ancestor: in a shallow clone, run git fetch --unshallow")
    if fork == bad:
        refuse(
            "GOOD and BAD are one commit"
            if good == bad
            else "BAD is an ancestor of GOOD: name the older first"
        )

    whole = compare_ends(search.gate, good, bad)
    if not whole:
        print("BAD is not slower than GOOD, and nothing newly fails, so there is no commit to find.")
        return NO_WORSE
    if fork != good:
        say(f"GOOD is not an ancestor of BAD. Starting from their common ancestor, {titled(fork)}")
        names = {item.name for item in whole}
        whole = [item for item in compare_ends(search.gate, fork, bad) if item.name in names]
        if not whole:
            print("BAD is no worse than the common ancestor: it only lacks an improvement that GOOD has.")
            return NO_WORSE

    finding = search.find(fork, bad, clearest(whole))
    if all(is_small_part(step, whole) for step in finding.symptoms):
        finding = Finding(fork, bad, whole, "the slowdown came in small steps")
    print(f"From {fork[:12]} to {bad[:12]}:", *whole, sep="\n  ")
    return conclude(finding, whole)


def interrupt(number: int, _: FrameType | None) -> None:
    for other in SIGNALS:
        signal.signal(other, signal.SIG_IGN)
    raise Interrupted(number)


def main(good: str, bad: str, *options: str) -> int:
    search = Search(CommitGate(options))
    try:
        for number in SIGNALS:
            if signal.getsignal(number) != signal.SIG_IGN:
                signal.signal(number, interrupt)
        return bisect(search, good, bad)
    except Interrupted as interruption:
        good, bad = search.ends or (good, bad)
        say(f"Interrupted. The builds are kept. To go on, repeat the options after: --bisect {good} {bad}")
        signal.signal(interruption.number, signal.SIG_DFL)
        os.kill(os.getpid(), interruption.number)
        raise


if __name__ == "__main__":
    try:
        sys.exit(main(*sys.argv[1:]))
    except (NotComparedError, OSError, subprocess.CalledProcessError) as error:
        refuse(str(error))
