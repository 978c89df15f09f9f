"""The conformance suite."""

import dataclasses
import json
import unittest
from collections.abc import Iterable
from typing import Any

from wavebench import _core
from wavebench._arguments import MOST_SEED, Path, check_writable, one_of, precision_names, whole, write_file
from wavebench._errors import Unavailable
from wavebench._kernel import Function, Kernel, as_kernel, for_the_suite


@dataclasses.dataclass(frozen=True)
class Failure:
    """A failed case. The reason says where the rows were wrong and, if it is known, why."""

    case: str
    precision: str
    reason: str


class Validation:
    """What `validate` found. It is true if the kernel passed, and prints as the command's table does."""

    def __init__(self, text: str, file_text: str) -> None:
        self._text, self._file_text = text, file_text

    def to_dict(self) -> dict[str, Any]:
        """All that a validation file holds."""
        return dict(json.loads(self._file_text))

    @property
    def verdict(self) -> str:
        """One of "passed", "failed", "incomplete" (most cases were skipped) and "skipped" (all were)."""
        return str(self.to_dict()["verdict"])

    @property
    def failures(self) -> list[Failure]:
        """Every failed case. The text shows only the most telling."""
        return [
            Failure(item["name"], result["precision"], item["reason"])
            for result in self.to_dict()["engines"]
            for item in result["failed"]
        ]

    def save(self, path: Path) -> None:
        """Writes a validation file, for `wavebench report`."""
        write_file(path, self._file_text)

    def __bool__(self) -> bool:
        return self.verdict == "passed"

    def __repr__(self) -> str:
        return self._text.rstrip()


class ValidationError(AssertionError):
    """The kernel did not pass. `validation` has the details."""

    def __init__(self, validation: Validation) -> None:
        super().__init__(validation)
        self.validation = validation

    def __str__(self) -> str:
        if self.validation.failures:
            return f"the kernel failed\n{self.validation}"
        return f"most cases were skipped: choose those that apply, such as case='/real'\n{self.validation}"


class NothingValidated(Unavailable, unittest.SkipTest):
    """pytest and unittest show it as a skip, with the reason."""


def conformance_cases() -> list[str]:
    """The names of the cases, for `validate(..., case=name)` and `pytest.mark.parametrize`."""
    return _core.conformance_names()


def _name_of(function: Function) -> str:
    name = str(getattr(function, "__name__", ""))
    return name if name.isidentifier() and name.isascii() and name not in _core.engines() else "function"


def validate(
    function: Kernel | Function | str,
    *,
    precisions: str | Iterable[str] = ("f32", "f64"),
    case: str = "",
    seed: int = 0,
    name: str | None = None,
    device: str = "gpu",
    out: Path | None = None,
    check: bool = True,
) -> Validation:
    """Runs the conformance suite on `function(signal, masks) -> rows`.

    An exception in the function fails that case, with its traceback. `wavebench.Unavailable` skips it.

    Args:
        function: A function or a `Kernel`, which describes its arguments; or a built-in engine's name.
        precisions: "f32", "f64" or both.
        case: Only the cases with this text in their names, such as "/real".
        seed: Draws other masks, signals and shapes.
        name: For the results: letters, digits, "-" and "_". The default is the function's own.
        device: "host" runs a built-in GPU engine's kernels on the CPU.
        out: Where to write a validation file, whether the function passes or not.
        check: If false, returns the validation whatever its verdict.

    Raises:
        wavebench.ValidationError: An AssertionError, if a case failed or most were skipped.
        wavebench.Unavailable: If every case was skipped. pytest shows that as a skip.
    """
    __tracebackhide__ = True  # pytest shows the diagnosis, and not this function.
    subject: _core.Callable | str
    if isinstance(function, str):
        subject = function
    else:
        kernel = as_kernel(function)
        if kernel.check:
            raise ValueError("validate holds a kernel to the accuracy rule: leave out its own check")
        subject = for_the_suite(_name_of(kernel.function) if name is None else name, kernel)
    chosen, seed = precision_names(precisions), whole("seed", seed, 0, MOST_SEED)
    on_host = one_of("device", device, "gpu", "host") == "host"
    check_writable(out)

    def repeat(failed: str, precision: str) -> str:
        return f"add case={failed!r}, precisions={precision!r}"

    validation = Validation(*_core.validate(subject, chosen, case, seed, on_host, repeat))
    if out is not None:
        validation.save(out)
    if check and validation.verdict == "skipped":
        raise NothingValidated(f"nothing was validated\n{validation}")
    if check and not validation:
        raise ValidationError(validation)
    return validation
