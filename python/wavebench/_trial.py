"""The Python side of python/callables.cpp: one kernel on one bank, in arrays that Python owns."""

from collections.abc import Iterable
from typing import TYPE_CHECKING, Any

import numpy as np

from wavebench import _arrays, _core
from wavebench._arrays import Array
from wavebench._errors import WrongResult
from wavebench._masks import split_bank

if TYPE_CHECKING:
    from wavebench._kernel import Kernel

# NaNs on each side of the signal, which show a read beyond it. A multiple of any alignment.
_GUARD = 256


def _length_advice(found: int, samples: int, taps: int) -> str:
    if found == taps > samples:
        return ": numpy.convolve's 'same' is as long as the mask, if that is the longer"
    if found == samples + taps - 1:
        return ": that is mode='full', and mode='same' is wanted"
    return ": that is mode='valid', and mode='same' is wanted" if found == abs(samples - taps) + 1 else ""


class Trial:
    """The suite calls make_room(), get_ready() and call(), of which it times the last. Then it asks."""

    def __init__(self, kernel: "Kernel", bank: _core.Bank, samples: int, precision: str) -> None:
        self._kernel, self._samples = kernel, samples
        self._real = np.dtype(np.float32 if precision == "f32" else np.float64)
        self._dtype = _arrays.dtype_with(self._real, bank.is_complex)
        self._true_masks = [mask.astype(self._dtype) for mask in split_bank(bank)]
        self._masks = tuple(self._converted(mask.copy()) for mask in self._true_masks)
        self._prepared = kernel.prepare(self._masks, samples) if kernel.prepare else self._masks
        self._memory = _arrays.empty((samples + 3 * _GUARD,), self._real)
        self._host_signal = self._memory[:samples]
        self._signal: Any = None
        self._parts: list[Any] = []  # One array, or one for each row.
        self._is_whole = self._was_on_device = False

    def _converted(self, array: Array) -> Any:
        return self._kernel.convert(array) if self._kernel.convert else array

    def _wait_for(self, arrays: Iterable[Any]) -> bool:
        is_known = _arrays.wait_for(arrays)
        if self._kernel.synchronize:
            self._kernel.synchronize()
        return is_known or self._kernel.synchronize is not None

    def make_room(self, skew: int) -> Array:
        """New samples arrive at an old address, so that a cache cannot tell them by that."""
        self._parts = []
        self._memory.fill(np.nan)
        self._host_signal = self._memory[_GUARD + skew :][: self._samples]
        return self._host_signal

    def get_ready(self) -> None:
        self._signal = self._converted(self._host_signal)
        self._wait_for([self._signal, self._masks[-1]])

    def call(self) -> None:
        """Ends only when the rows are finished: those of a generator, a lazy array or a GPU too."""
        result = self._kernel.function(self._signal, self._prepared)
        self._is_whole = hasattr(result, "shape") or hasattr(result, "__dlpack__")
        if not self._is_whole and not isinstance(result, Iterable):
            raise WrongResult(f"it returned {type(result).__name__}, and must return a row for each mask")
        parts = [result] if self._is_whole else list(result)
        is_done = self._wait_for([self._signal, *parts])
        on_device = [_arrays.is_on_device(part) for part in parts]
        self._was_on_device = any(on_device)
        self._parts = [
            part if is_done and stays else _arrays.on_host(part)
            for part, stays in zip(parts, on_device, strict=True)
        ]

    def is_on_gpu(self) -> bool:
        return self._was_on_device or _arrays.is_on_device(self._signal)

    def _checked_rows(self) -> list[Array]:
        parts = [_arrays.on_host(part) for part in self._parts]
        wanted = len(self._masks), self._samples
        if self._is_whole and parts[0].shape == wanted[::-1] != wanted:
            raise WrongResult(f"it returned the shape {wanted[::-1]}, and {wanted} is wanted: transpose it")
        if self._is_whole and parts[0].ndim != 2 and (wanted[0], *parts[0].shape) != (1, self._samples):
            raise WrongResult(f"it returned the shape {parts[0].shape}, and {wanted} is wanted")
        rows = list(np.atleast_2d(parts[0])) if self._is_whole else parts
        if len(rows) != len(self._masks):
            raise WrongResult(f"it returned {len(rows)} rows for {len(self._masks)} masks")
        for index, (row, mask) in enumerate(zip(rows, self._true_masks, strict=True)):
            if row.shape != (self._samples,):
                advice = _length_advice(len(row), self._samples, len(mask)) if row.ndim == 1 else ""
                raise WrongResult(f"row {index} has the shape {row.shape}, not ({self._samples},){advice}")
            if row.dtype.kind != self._dtype.kind:
                kind = "complex" if self._dtype.kind == "c" else "real floating-point"
                raise WrongResult(f"row {index} is of {row.dtype}, and these masks give {kind} rows")
        return rows

    def rows(self) -> list[Array]:
        """As they are now. A complex sample is two values."""
        with np.errstate(over="ignore"):
            return [np.ascontiguousarray(row, self._dtype).view(self._real) for row in self._checked_rows()]

    def narrower_dtype(self) -> str:
        narrow = [row.dtype for row in self._checked_rows() if row.itemsize < self._dtype.itemsize]
        return f"the rows came back as {narrow[0]}, for a signal of {self._real}" if narrow else ""

    def signal(self) -> Array:
        """As the function has left it."""
        return self._as_left(self._signal, self._host_signal)

    def _as_left(self, given: Any, original: Array) -> Array:
        """What `convert` has made may be of any form. If it is not of the original's, it is not compared."""
        is_array = any(hasattr(given, name) for name in ("__array__", "__dlpack__"))
        is_alike = is_array and str(getattr(given, "dtype", "")).endswith(original.dtype.name)
        left = _arrays.on_host(given) if is_alike else original
        return np.ascontiguousarray(left).reshape(-1) if left.size == original.size else original

    def check_masks(self) -> None:
        for index, (given, true) in enumerate(zip(self._masks, self._true_masks, strict=True)):
            if self._as_left(given, true).tobytes() != true.tobytes():
                raise WrongResult(f"the input was modified: mask {index} has other taps than it was given")

    def own_check(self) -> str:
        check = self._kernel.check
        verdict: object = check and check(self._host_signal.copy(), self._checked_rows())
        if verdict is not None and not isinstance(verdict, str):
            raise WrongResult(f"its check returned {verdict!r}: it must raise if the rows are wrong")
        return verdict or "passed"
