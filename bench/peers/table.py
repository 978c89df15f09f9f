"""The results of a contest as text."""

import math
import statistics
from collections.abc import Sequence
from dataclasses import dataclass

import wavebench

HEADINGS = ["", "threads", "ms", "times the engine's", "form", "check"]


@dataclass(frozen=True)
class Line:
    case: str
    title: str
    form: str


def _three_digits(value: float) -> str:
    return f"{value:.{max(0, 2 - math.floor(math.log10(value)))}f}"


def with_spread(values: Sequence[float]) -> str:
    median, least, most = map(_three_digits, [statistics.median(values), min(values), max(values)])
    return f"{median} ({least} to {most})"


def ratio(theirs: Sequence[float], ours: Sequence[float]) -> str:
    """Machines drift, so only the times of one round are divided."""
    return with_spread([a / b for a, b in zip(theirs, ours, strict=True)]) if ours else ""


def _cells(line: Line, baseline: Line, results: wavebench.Results) -> list[str]:
    times = results.launches.get(line.case)
    if not times:
        reason = (results.failed | results.skipped)[line.case].splitlines()[-1].strip()
        return [line.title, "", "FAILED" if line.case in results.failed else "skipped", "", line.form, reason]
    entries = [entry for entry in results.to_dict()["benchmarks"] if entry["name"] == line.case]
    check = (
        entries[-1]["labels"].get("own_check")
        or f"error ratio {max(entry['error_ratio'] for entry in entries):.2g}"
    )
    return [
        line.title,
        f"{entries[0].get('threads', 1):.0f}",
        with_spread([1e3 * seconds for seconds in times]),
        "" if line is baseline else ratio(times, results.launches.get(baseline.case, [])),
        line.form,
        check,
    ]


def format_table(lines: Sequence[Line], results: wavebench.Results) -> str:
    """The first line is the engine's."""
    rows = [HEADINGS, *(_cells(line, lines[0], results) for line in lines)]
    widths = [max(map(len, column)) for column in zip(*rows, strict=True)]
    return "\n".join("  ".join(map(str.ljust, row, widths)).rstrip() for row in rows)
