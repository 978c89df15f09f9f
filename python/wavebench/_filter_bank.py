"""A planned convolution."""

import contextlib
import functools
import math
from collections.abc import Iterable, Iterator, Mapping
from typing import Any

import numpy as np
from numpy.typing import ArrayLike, DTypeLike

from wavebench import _arrays, _core
from wavebench._arguments import MOST_SAMPLES, one_of, thread_count, whole
from wavebench._masks import Masks, as_masks

# The array's own stream is made to finish before this one starts, and the engines' streams wait for it.
_LEGACY_DEFAULT_STREAM = 1
_CUDA_MEMORY = {2, 13}  # DLPack's device types: plain, and managed.


def engines() -> dict[str, str]:
    """The name and the description of each built-in engine. Those named gpu-... need a GPU."""
    return _core.engines()


def _view(array: Any, is_output: bool) -> _core.Array:
    if not _arrays.is_on_device(array):
        return _core.array(array, is_output)
    if not hasattr(array, "__dlpack__") or array.__dlpack_device__()[0] not in _CUDA_MEMORY:
        raise ValueError("an array must be on the host, or on a CUDA device with DLPack")
    return _core.array(array.__dlpack__(stream=_LEGACY_DEFAULT_STREAM), is_output)


class FilterBank:
    """Convolves signals of one length with each mask of a bank. Plan it once, and call it many times.

    For a mask h of M taps, a row is y[n] = sum of h[k] * x[n + (M - 1) // 2 - k]. That is SciPy's
    mode="same". Several threads may call one bank at once, and it may be pickled or used after a fork.

    Args:
        masks: From `wavebench.masks`, or any 1-D arrays of taps.
        samples: The length of each signal.
        engine: One of `wavebench.engines()`.
        hop: Keeps the columns of samples 0, hop, 2 * hop and so on.
        output: "coefficients", "magnitude" or "power".
        edges: What lies beyond the signal: "zero", or numpy.pad's "reflect", "symmetric", "wrap" or "edge".
        dtype: float32 or float64, to plan for now and to convert signals to. By default, float16 and float32
            signals are filtered in float32 and all others in float64, and the first call does the planning.
        threads: The default is all that OpenMP offers.
        variant: One of the engine's code paths, such as "avx2". The default is the best.
        device: "host" runs a GPU engine's kernels on the CPU.
        settings: A GPU engine's tuning constants, such as {"group-masks": 8}.

    Raises:
        ValueError: For an impossible argument.
        wavebench.Unavailable: If the engine cannot run here.
    """

    def __init__(
        self,
        masks: Masks | Iterable[ArrayLike] | ArrayLike,
        samples: int,
        engine: str = "cpu",
        *,
        hop: int = 1,
        output: str = "coefficients",
        edges: str = "zero",
        dtype: DTypeLike | None = None,
        threads: int | None = None,
        variant: str = "",
        device: str = "gpu",
        settings: Mapping[str, int] | None = None,
    ) -> None:
        self._masks = as_masks(masks)
        self._samples = whole("samples", samples, 1, MOST_SAMPLES)
        self._dtype = None if dtype is None else one_of("dtype", np.dtype(dtype).name, "float32", "float64")
        self._options: dict[str, Any] = {
            "engine": engine,
            "hop": whole("hop", hop, 1, MOST_SAMPLES),
            "output": one_of("output", output, "coefficients", "magnitude", "power"),
            "edges": edges,
            "threads": thread_count(threads),
            "variant": variant,
            "device": one_of("device", device, "gpu", "host"),
            "settings": dict(settings or {}),
        }
        self._shape = len(self._masks), -(-self._samples // self._options["hop"])
        self._is_complex = self._masks.is_complex and output == "coefficients"
        self._request = self._request_for(self._masks._bank, self._samples)
        # A call takes a plan out while it uses it. So there is no lock, to wait for or to inherit in a fork.
        self._idle: dict[tuple[str, int, int | None], list[_core.Filter]] = {}
        if self._dtype:
            self._idle[self._dtype, 1, None] = [_core.Filter(self._request, self._dtype, 1, None)]
        else:  # The smallest plan shows whether the engine can run.
            _core.Filter(self._request_for(_core.Bank(np.ones(1), [1], False), 1), "float64", 1, None)

    def _request_for(self, bank: _core.Bank, samples: int) -> _core.Request:
        return _core.Request(bank, samples, *self._options.values())

    @property
    def masks(self) -> Masks:
        """The masks, one for each row."""
        return self._masks

    @property
    def samples(self) -> int:
        """The length of each signal."""
        return self._samples

    @property
    def shape(self) -> tuple[int, int]:
        """The rows and columns of one signal's output."""
        return self._shape

    @contextlib.contextmanager
    def _plan(self, view: _core.Array) -> Iterator[_core.Filter]:
        *batch, samples = view.shape or [0]
        if samples != self._samples:
            raise ValueError(
                f"the bank was planned for {self._samples} samples on the last axis, "
                f"and the signal has the shape {tuple(view.shape)}"
            )
        # An engine is planned for a number of signals, but anything within a factor of two will do.
        signals = 1 << max(math.prod(batch).bit_length() - 1, 0)
        key = view.dtype, signals, view.gpu
        idle = self._idle.setdefault(key, [])
        try:
            plan = idle.pop()
        except IndexError:
            plan = _core.Filter(self._request, *key)
        try:
            yield plan
        finally:
            idle.append(plan)

    def __call__(self, signal: Any, out: Any = None) -> Any:
        """Filters a signal, or a batch of them.

        Args:
            signal: Real and finite, with the shape (..., samples). A contiguous float32 or float64 array is
                not copied. With a GPU engine it may be on the GPU, in any framework that has DLPack.
            out: Where to write, on the same device. Its rows must be contiguous, but may have gaps.

        Returns:
            An array with the shape (..., masks, columns): `out`, or a new NumPy array, or for a signal on a
            GPU a new array of its framework. The work is done on return.
        """
        if _arrays.is_on_device(signal):
            return self._on_device(signal, out)
        samples = _arrays.on_host(signal)
        if samples.dtype.kind not in "biuf":
            raise TypeError(f"the signal must be of real numbers, not {samples.dtype}")
        is_single = samples.dtype.kind == "f" and samples.itemsize <= 4
        dtype = self._dtype or ("float32" if is_single else "float64")
        try:
            with np.errstate(over="raise"):
                view = _core.array(np.require(samples, dtype, ["C", "A"]), False)
        except FloatingPointError:
            raise ValueError(f"a sample is too large for {dtype}") from None
        with self._plan(view) as plan:
            if out is None:
                kind = _arrays.dtype_with(dtype, self._is_complex)
                out = _arrays.empty(samples.shape[:-1] + self._shape, kind)
            plan.run(view, _view(out, True))
        return out

    def _on_device(self, signal: Any, out: Any) -> Any:
        view = _view(signal, False)
        wanted = [self._dtype] if self._dtype else ["float32", "float64"]
        if view.dtype not in wanted:
            raise TypeError(f"a signal on a GPU must be {' or '.join(wanted)}, not {view.dtype}")
        with self._plan(view) as plan:
            if out is not None:
                plan.run(view, _view(out, True))
                return out
            made = plan.device_output(view)
            plan.run(view, _core.array(made, True))
        return _arrays.in_framework_of(signal, made)

    def __repr__(self) -> str:
        return f"<FilterBank: {self._samples} samples to {self._shape}, on {self._options['engine']}>"

    def __reduce__(self) -> tuple[Any, ...]:
        return functools.partial(FilterBank, dtype=self._dtype, **self._options), (self._masks, self._samples)
