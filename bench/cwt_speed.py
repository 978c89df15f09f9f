"""Times wavebench.cwt against pywt.cwt in interleaved rounds, and checks every call.

docs/python.md has the figures.
Run it with the interpreter that scripts/test-python leaves in build/wheel-venv. The exit status is 1 if a
target is missed.
"""

import statistics
import sys
import time
from collections.abc import Callable
from typing import Any

import numpy as np
import pywt

import wavebench

SCALES = np.arange(1, 65)
ROUNDS = 7
# Samples, the calls of each in a round, and how many times as fast wavebench.cwt is to be.
TARGETS = [(1000, 100, 5), (1_000_000, 1, 25)]


def timed(cwt: Callable[..., Any], signals: list[Any]) -> tuple[float, list[Any]]:
    """The mean seconds of a call, and some columns of each one's coefficients."""
    seconds, kept = 0.0, []
    for signal in signals:
        start = time.perf_counter()
        coefficients = cwt(signal, SCALES, "morl")[0]
        seconds += time.perf_counter() - start
        kept.append(coefficients[:, :: len(signal) // 50].copy())
        del coefficients
    return seconds / len(signals), kept


def main() -> int:
    random, misses = np.random.default_rng(), 0
    print("samples  pywt.cwt  wavebench.cwt  ratio (range)  target")
    for samples, calls, target in TARGETS:
        theirs, ours = [], []
        for _ in range(ROUNDS):
            signals = list(random.standard_normal((calls, samples)))
            (slow, expected), (fast, found) = timed(pywt.cwt, signals), timed(wavebench.cwt, signals)
            np.testing.assert_allclose(found, expected, rtol=0, atol=1e-11)
            theirs.append(slow)
            ours.append(fast)
        ratios = sorted(slow / fast for slow, fast in zip(theirs, ours, strict=True))
        ratio = statistics.median(ratios)
        times = "  ".join(f"{1e3 * statistics.median(seconds):.4g} ms" for seconds in (theirs, ours))
        print(f"{samples}  {times}  {ratio:.1f} ({ratios[0]:.1f} to {ratios[-1]:.1f})  {target}")
        misses += ratio < target
    return int(misses > 0)


if __name__ == "__main__":
    sys.exit(main())
