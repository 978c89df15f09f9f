"""The search for the commit that brought some symptoms.

It halves one line of descent, and enters a merged branch only if the merge turns out to be the step. There it
measures against the branch's own start, since a branch may be slow merely for lack of a later speed-up.
"""

import math
from dataclasses import dataclass

from commit_gate import CommitGate, Comparison, NotComparedError, say
from commit_graph import commits_between, line_of_descent, merge_base, parents, titled
from symptoms import Slowdown, Symptom, timed

# Comparisons of one pair of commits, before it counts as undecided.
TRIES = 3
# On a machine too noisy for this many commits, trying all the others would take hours and tell nothing.
MOST_UNDECIDED = 4


@dataclass(frozen=True)
class Finding:
    """The symptoms come with `bad` or one of its ancestors that `good` lacks."""

    good: str
    bad: str
    symptoms: list[Symptom]
    doubt: str = ""  # Why it need not be `bad` itself.


class Search:
    def __init__(self, gate: CommitGate) -> None:
        self.gate = gate
        self.undecided = 0
        self.ends: tuple[str, str] | None = None  # Of the part that is left, for starting again.

    def measure(self, good: str, commit: str, symptoms: list[Symptom]) -> Comparison:
        # At this threshold, the gate goes on sampling until it can tell the two ends apart.
        halves = [math.expm1(item.size / 2) for item in symptoms if isinstance(item, Slowdown)]
        names = [item.name for item in symptoms]
        try:
            return self.gate.compare(good, commit, names, min(halves, default=None), counters=not halves)
        except NotComparedError:
            if halves:
                raise
            # What fails may be a whole program, a case that neither commit has, or one without the counter.
            return self.gate.compare(good, commit)

    def judge(self, good: str, commit: str, symptoms: list[Symptom]) -> tuple[bool, list[Symptom]] | None:
        """Whether the commit has any symptom, and those to go on with. None if that cannot be told."""
        for _ in range(TRIES):
            try:
                comparison = self.measure(good, commit, symptoms)
            except NotComparedError as error:
                say(f"Skipped: {error}")
                return None
            answers = [answer for item in symptoms if (answer := item.judge(comparison))]
            present: list[Symptom] = [item for is_bad, item in answers if is_bad]
            if present or len(answers) == len(symptoms):
                say(f"{'Bad' if present else 'Good'}: {titled(commit)}")
                return bool(present), present or [item for _, item in answers]
            if not all(timed(comparison, item.name) for item in symptoms):
                say(f"Skipped: a case has no time in {titled(commit)}")
                return None
        self.undecided += 1
        say(f"Skipped: {TRIES} comparisons left {titled(commit)} undecided")
        return None

    def halve(self, good: str, bad: str, symptoms: list[Symptom]) -> Finding:
        line = line_of_descent(good, bad)
        untried = line[1:-1]
        self.ends = good, bad
        while untried and self.undecided < MOST_UNDECIDED:
            middle = len(untried) // 2
            commit = untried.pop(middle)
            if answer := self.judge(good, commit, symptoms):
                is_bad, symptoms = answer
                good, bad, untried = (
                    (good, commit, untried[:middle]) if is_bad else (commit, bad, untried[middle:])
                )
                self.ends = good, bad
        adjacent = line.index(bad) - line.index(good) == 1
        return Finding(good, bad, symptoms, "" if adjacent else "the commits between could not be judged")

    def find(self, good: str, bad: str, symptoms: list[Symptom]) -> Finding:
        """`good` is an ancestor of `bad`, which is known to have the symptoms."""
        # One wrong answer leads to an innocent commit, so the last two are compared afresh.
        for _ in range(2):
            step = self.halve(good, bad, symptoms)
            answer = self.judge(step.good, step.bad, step.symptoms)
            if answer and answer[0]:
                return step if step.doubt else self.enter_merge(Finding(step.good, step.bad, answer[1]))
            say(f"The step from {step.good[:12]} to {step.bad[:12]} was not confirmed")
        return Finding(good, bad, symptoms, "no step was confirmed, so the machine may be too noisy")

    def enter_merge(self, step: Finding) -> Finding:
        """The commit of a merged branch that brought the symptoms, or else the step itself."""
        doubt = ""
        for tip in parents(step.bad):
            if not commits_between(step.good, tip):
                continue
            fork = merge_base(step.good, tip)
            answer = self.judge(fork, tip, step.symptoms) if fork else None
            if fork and answer and answer[0]:
                return self.find(fork, tip, answer[1])
            if not answer:
                doubt = "the merged branch could not be judged by itself"
        return Finding(step.good, step.bad, step.symptoms, doubt)
