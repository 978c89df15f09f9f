"""Timing functions beside the built-in engines."""

import json
import math
import platform
import statistics
import sys
import warnings
from collections.abc import Callable, Iterable, Mapping
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from wavebench import _arguments, _arrays, _core
from wavebench._arguments import Path, whole
from wavebench._kernel import Function, Kernel, as_kernel, for_the_suite
from wavebench._masks import Masks, as_masks

# Those whose versions a result file records, if they have been imported.
_FRAMEWORKS = ("numpy", "scipy", "torch", "cupy", "jax", "numba", "triton")


class Workload:
    """A bank and a signal to time.

    Args:
        masks: The name of a standard workload (tiny, short, morlet, long, complex, smooth or random), or
            your own masks.
        samples: The signal's length, in place of the workload's own, or of 2**20.
        signal: Your own signal, in place of noise. Each call gets it rotated, scaled and partly negated.
    """

    def __init__(
        self,
        masks: str | Masks | Iterable[ArrayLike] | ArrayLike,
        samples: int | None = None,
        *,
        signal: ArrayLike | None = None,
    ) -> None:
        if isinstance(masks, str):
            self._shape = _core.Workload(masks)
        else:
            bank = as_masks(masks)
            self._shape = _core.Workload(bank._spec or bank._bank)
        if samples is not None and signal is not None:
            raise ValueError("a signal has its own length: leave out samples")
        if samples is not None:
            self._shape = self._shape.with_samples(whole("samples", samples, 1, _arguments.MOST_SAMPLES))
        if signal is not None:
            values = _arrays.on_host(signal)
            if values.ndim != 1 or values.dtype.kind not in "biuf":
                raise ValueError("the signal must be a 1-D array of real numbers")
            self._shape = self._shape.on_signal(np.ascontiguousarray(values, float))

    @property
    def name(self) -> str:
        """As in the names of cases. That of your own masks ends in a digest of them."""
        return self._shape.name

    @property
    def samples(self) -> int:
        """The signal's length."""
        return self._shape.samples

    @property
    def masks(self) -> Masks:
        """The bank, which is made each time that it is asked for."""
        return Masks._of(self._shape.bank(), self._shape.spec)

    def __repr__(self) -> str:
        return f"<Workload {self.name}: {self.samples} samples>"


class Results:
    """What `benchmark` measured, by the names of cases. It prints as the command's table does."""

    def __init__(self, file: _core.Results) -> None:
        self._file = file

    def to_dict(self) -> dict[str, Any]:
        """All that the result file holds."""
        return dict(json.loads(self._file.json()))

    @property
    def launches(self) -> dict[str, list[float]]:
        """The seconds of one call in each launch. Only a case that passed every check has any."""
        return self._file.launches()

    @property
    def seconds(self) -> dict[str, float]:
        """The median of those."""
        return {name: statistics.median(times) for name, times in self.launches.items()}

    @property
    def failed(self) -> dict[str, str]:
        """The reason of each case that gave wrong rows or raised."""
        return self._file.failed()

    @property
    def skipped(self) -> dict[str, str]:
        """The reason of each case that could not run."""
        return self._file.skipped()

    def extend(self, other: "Results") -> None:
        """Adds the cases of another benchmark, so that one file holds both."""
        self._file.extend(other._file)

    def save(self, path: Path) -> None:
        """Writes a result file, for `wavebench compare`, `report`, `history` and `check`."""
        _arguments.write_file(path, self._file.json())

    def __repr__(self) -> str:
        return self._file.table().rstrip()

    def __getstate__(self) -> str:
        return self._file.json()

    def __setstate__(self, text: str) -> None:
        self._file = _core.Results.parse(text)


def _context() -> dict[str, str]:
    versions = {name: getattr(sys.modules.get(name), "__version__", None) for name in _FRAMEWORKS}
    versions["python"] = platform.python_version()
    return {f"{name}_version": str(version) for name, version in versions.items() if version}


def _workloads(given: str | Workload | Masks | Iterable[str | Workload | Masks]) -> list[Workload]:
    items = [given] if isinstance(given, str | Workload | Masks) else list(given)
    if not items or not all(isinstance(item, str | Workload | Masks) for item in items):
        raise TypeError(
            "workloads must be names or Workloads: for your own taps, give Workload(masks, samples)"
        )
    return [item if isinstance(item, Workload) else Workload(item) for item in items]


def benchmark(
    functions: Mapping[str, Kernel | Function],
    workloads: str | Workload | Masks | Iterable[str | Workload | Masks] = ("tiny", "short"),
    *,
    precisions: str | Iterable[str] = ("f32", "f64"),
    engines: str | Iterable[str] = ("cpu",),
    threads: int | None = None,
    launches: int = 8,
    min_time: float = 0.05,
    out: Path | None = None,
    progress: Callable[[str], object] | None = None,
) -> Results:
    """Times each `function(signal, masks) -> rows` beside built-in engines, and checks every call.

    A case whose rows are wrong, or whose function raises, gets a reason and a RuntimeWarning, and no time.

    Args:
        functions: Functions or `Kernel`s, by names of letters, digits, "-" and "_".
        workloads: Standard ones by name, or `Workload`s, or banks for a signal of 2**20 samples.
        precisions: "f32", "f64" or both.
        engines: Of `wavebench.engines()`.
        threads: Of the built-in engines. The default is all.
        launches: How often each case is set up afresh and timed. The cases take turns.
        min_time: The seconds for which a case is timed in each launch.
        out: Where to write the result file.
        progress: Told of each launch of a case before it starts. `print` will do.
    """
    if not isinstance(functions, Mapping):
        raise TypeError("functions must map names to functions, such as {'mine': function}")
    subjects: list[_core.Callable | str] = [*_arguments.names(engines)]
    subjects += [for_the_suite(name, as_kernel(function)) for name, function in functions.items()]
    if not subjects:
        raise ValueError("there is nothing to time: give a function or an engine")
    launches = whole("launches", launches, 1, 100_000)
    if not (min_time > 0 and math.isfinite(min_time)):
        raise ValueError(f"min_time must be a finite number of seconds above 0, not {min_time}")
    chosen, thread_count = _arguments.precision_names(precisions), _arguments.thread_count(threads)
    cases = {
        case.name: case
        for workload in _workloads(workloads)
        for precision in chosen
        for case in _core.benchmark_cases(subjects, workload._shape, precision, thread_count)
    }
    _arguments.check_writable(out)

    file = _core.Results()
    for launch in range(launches):
        # The order alternates, so that a drift in the machine's speed favours nobody.
        for name in reversed(cases) if launch % 2 else cases:
            if progress:
                progress(f"launch {launch + 1} of {launches}: {name}")
            file.launch(cases[name], min_time, launch)
    file.describe(_context())
    results = Results(file)
    if out is not None:
        results.save(out)
    for name, reason in results.failed.items():
        warnings.warn(f"{name} failed: {reason}", RuntimeWarning, stacklevel=2)
    return results
