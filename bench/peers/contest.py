"""What the contenders of one workload and precision share, and how each describes itself."""

import functools
import importlib
from collections.abc import Callable, Sequence
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from types import ModuleType
from typing import Any, TypeVar

import numpy as np
from numpy.typing import NDArray

import wavebench

Array = NDArray[Any]
Rows = Array | Sequence[Array]
Item = TypeVar("Item")
Result = TypeVar("Result")

PRECISIONS = {"f32": np.float32, "f64": np.float64}


@dataclass(frozen=True)
class Contender:
    name: str  # In the names of its cases.
    title: str
    threads: int
    # Ways to do the work, by description. The fastest is the one that is timed.
    forms: dict[str, wavebench.Kernel]


@dataclass(frozen=True)
class Contest:
    workload: wavebench.Workload
    precision: str
    engine: str
    threads: int

    @functools.cached_property
    def masks(self) -> wavebench.Masks:
        return self.workload.masks

    @property
    def dtype(self) -> "np.dtype[Any]":
        """Of the output."""
        return np.result_type(
            PRECISIONS[self.precision], np.complex64 if self.masks.is_complex else np.float32
        )

    def new_output(self) -> Array:
        """For a kernel to keep from call to call, so that it writes to touched memory as an engine does."""
        return np.empty((len(self.masks), self.workload.samples), self.dtype)

    def filter_bank(self) -> wavebench.FilterBank:
        dtype = PRECISIONS[self.precision]
        return wavebench.FilterBank(
            self.masks, self.workload.samples, self.engine, dtype=dtype, threads=self.threads
        )


def on_threads(name: str, threads: int) -> str:
    return f"{name}-{threads}-thread{'s' if threads > 1 else ''}"


def import_peer(name: str) -> ModuleType:
    try:
        return importlib.import_module(name)
    except ImportError as error:
        raise wavebench.Unavailable(
            f"it is not installed ({error}): name it in `scripts/peers --peers`"
        ) from error


def spread_over(count: int) -> Callable[[Callable[[Item], Result], Sequence[Item]], list[Result]]:
    """A `map` on that many threads. The peers release Python's lock while they compute."""
    if count == 1:
        return lambda work, items: list(map(work, items))
    pool = ThreadPoolExecutor(count)
    return lambda work, items: list(pool.map(work, items))


def require_agreement(errors: Sequence[float], limit: float) -> str:
    """Judges each row's relative L2 error."""
    for row, error in enumerate(errors):
        if not error <= limit:
            raise AssertionError(f"row {row} differs from the engine's by {error:.2g}; {limit:.2g} passes")
    return f"differs by {max(errors):.1e}"


def relative_error(actual: Array, expected: Array) -> float:
    error = float(np.linalg.norm(actual - expected))
    return error / float(np.linalg.norm(expected)) if error else 0
