"""What the suite may know about a function."""

import dataclasses
import functools
from collections.abc import Callable, Sequence
from typing import Any

from wavebench import _core
from wavebench._arguments import thread_count
from wavebench._arrays import Array
from wavebench._trial import Trial

Function = Callable[[Any, Any], Any]


@dataclasses.dataclass(frozen=True)
class Kernel:
    """A function with options, for `validate` and `benchmark`. They take a plain function too.

    Attributes:
        function: Takes a 1-D signal and a tuple of 1-D masks in its precision, and changes neither. Returns a
            row for each mask, as long as the signal: a 2-D array of any framework, or a sequence of rows.
        convert: Turns a NumPy array into what the function takes, such as `torch.from_numpy`. It is applied
            to the signal and to each mask, and is not timed.
        prepare: Takes the masks and the signal's length, once for many calls, and is not timed. The function
            is given what it returns, in place of the masks.
        synchronize: Waits for the device. PyTorch, CuPy and JAX need none. Without it, the time of any other
            framework's rows includes their copy to the host.
        check: For `benchmark`, in place of the accuracy rule, if the function computes a slightly different
            transform. It takes the signal and the rows as NumPy arrays after every call, and raises if they
            are wrong. It may return a few words on how well they agree. Results show that it was used.
        threads: How many the function uses, for the result file to record.
        peer: Whether it is another project's library. Results set each engine against the fastest of those.
        cost_per_tap: Whether its time grows with the taps. The cases that would be slowest are then skipped.
    """

    function: Function
    _: dataclasses.KW_ONLY
    convert: Callable[[Array], Any] | None = None
    prepare: Callable[[Sequence[Any], int], Any] | None = None
    synchronize: Callable[[], object] | None = None
    check: Callable[[Array, Sequence[Array]], str | None] | None = None
    threads: int | None = None
    peer: bool = False
    cost_per_tap: bool = False

    def __post_init__(self) -> None:
        for name in ("function", "convert", "prepare", "synchronize", "check"):
            value = getattr(self, name)
            if not callable(value) and (value is not None or name == "function"):
                raise TypeError(f"a kernel's {name} must be callable, not {value!r}")


def as_kernel(given: Kernel | Function) -> Kernel:
    return given if isinstance(given, Kernel) else Kernel(given)


def for_the_suite(name: str, kernel: Kernel) -> _core.Callable:
    if not isinstance(name, str):
        raise TypeError(f"a kernel's name must be text, not {name!r}")
    traits = bool(kernel.cost_per_tap), bool(kernel.peer), kernel.check is not None
    return _core.Callable(name, functools.partial(Trial, kernel), *traits, thread_count(kernel.threads))
