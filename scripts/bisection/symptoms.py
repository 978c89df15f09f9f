"""What is wrong with a bad commit, and whether a comparison shows that another commit has it too."""

import math
from dataclasses import dataclass, replace
from typing import Any

from commit_gate import Comparison
from commit_graph import printable

# The lists of a comparison that fail the gate, apart from times, with how to say so.
FAULTS = {"newly_failed": "fails", "less_accurate": "is less accurate"}
ABSENCES = {"missing": "is missing", "newly_skipped": "is skipped"}


def names_in(comparison: Comparison, key: str) -> list[str]:
    return [item if isinstance(item, str) else item["name"] for item in comparison[key]]


def timed(comparison: Comparison, name: str) -> dict[str, Any] | None:
    return next((case for case in comparison["cases"] if case["name"] == name), None)


def threshold_of(comparison: Comparison, case: dict[str, Any]) -> float:
    return float((comparison | case)["threshold"])


@dataclass(frozen=True)
class Slowdown:
    name: str
    size: float  # The logarithm of the bad commit's time over the good one's.
    threshold: float  # The user's, as a fraction.
    ratio: float  # As the last comparison with a bad commit measured it.

    def __str__(self) -> str:
        return f"{printable(self.name)} is {self.ratio - 1:.1%} slower"

    def judge(self, comparison: Comparison) -> "tuple[bool, Slowdown] | None":
        """Whether the commit is nearer to the bad end than the good, and the slowdown that is left to find.

        The gate's verdict will not do: of a slowdown just above the threshold, it misses about half.
        The answer is None unless the whole interval keeps a quarter of the way clear of the farther end.
        """
        case = timed(comparison, self.name)
        if not case or not case["gated"]:
            return None
        # A gross change is called slower after too few samples for an interval.
        interval = case["interval"] or ([case["ratio"]] * 2 if case["verdict"] == "slower" else [0, math.inf])
        change, low, high = (math.log(x) if x > 0 else -math.inf for x in [case["ratio"], *interval])
        # Between two steps, a commit is level with neither end. The search goes on for the larger step.
        if change >= self.size / 2 and low > self.size / 4:
            return True, replace(self, size=self.size if high >= self.size else change, ratio=case["ratio"])
        if change < self.size / 2 and high < self.size * 3 / 4:
            return False, self if low <= 0 else replace(self, size=self.size - change)
        return None


@dataclass(frozen=True)
class Fault:
    name: str
    key: str  # Of FAULTS or ABSENCES.

    def __str__(self) -> str:
        return f"{printable(self.name)} {(FAULTS | ABSENCES)[self.key]}"

    def judge(self, comparison: Comparison) -> "tuple[bool, Fault] | None":
        """Whether the commit has the fault. None if something else kept the case from running."""
        if self.name in names_in(comparison, self.key):
            return True, self
        untimed = ["newly_failed", "still_failed", *ABSENCES]
        if comparison.get("partial") or any(self.name in names_in(comparison, key) for key in untimed):
            return None
        return False, self


@dataclass(frozen=True)
class CounterFault:
    name: str
    counter: str
    verdict: str

    def __str__(self) -> str:
        return printable(f"{self.counter} of {self.name} is {self.verdict}")

    def judge(self, comparison: Comparison) -> "tuple[bool, CounterFault] | None":
        for item in comparison.get("counters", []):
            if (item["name"], item["counter"]) == (self.name, self.counter):
                known = item["verdict"] in [self.verdict, "unchanged", "better"]
                return (item["verdict"] == self.verdict, self) if known else None
        return None


Symptom = Slowdown | Fault | CounterFault


def symptoms_in(comparison: Comparison) -> list[Symptom]:
    """The slowdowns, largest first, and then all else that fails the gate."""
    slower = [case for case in comparison["cases"] if case["verdict"] == "slower"]
    slower.sort(key=lambda case: -case["ratio"])
    keys = FAULTS | ABSENCES if comparison["fail_on_missing"] else FAULTS
    verdicts = ["worse", "missing"] if comparison["fail_on_missing"] else ["worse"]
    counters = [item for item in comparison.get("counters", []) if item["verdict"] in verdicts]
    return [
        *(
            Slowdown(case["name"], math.log(case["ratio"]), threshold_of(comparison, case), case["ratio"])
            for case in slower
        ),
        *(Fault(name, key) for key in keys for name in names_in(comparison, key)),
        *(CounterFault(item["name"], item["counter"], item["verdict"]) for item in counters),
    ]


def clearest(symptoms: list[Symptom]) -> list[Symptom]:
    """The few to follow. More would slow each step, and a small change could lead away from a large one."""
    first = symptoms[0]
    if isinstance(first, Slowdown):
        symptoms = [item for item in symptoms if isinstance(item, Slowdown) and item.size >= first.size / 2]
    return symptoms[:3]


def is_small_part(step: Symptom, whole: list[Symptom]) -> bool:
    """Whether a commit's slowdown is both within the threshold and less than half of the whole."""
    return isinstance(step, Slowdown) and any(
        isinstance(item, Slowdown)
        and item.name == step.name
        and step.size < min(item.size / 2, math.log1p(item.threshold))
        for item in whole
    )
