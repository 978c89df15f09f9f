"""pywt.cwt on our engines.

Its masks depend on how NumPy rounds and promotes each number, so what is worked out once for each scale is
worked out here, by NumPy. The taps and the convolution are C++.
"""

import functools
import math
import numbers
import re
import warnings
from typing import Any, Protocol

import numpy as np
from numpy.typing import ArrayLike

from wavebench import _arrays, _core
from wavebench._arrays import Array
from wavebench._filter_bank import FilterBank
from wavebench._masks import Masks

_AxisError = getattr(np, "exceptions", np).AxisError
_DEFAULT_PARAMETERS = {"cmor": "1.0-0.5", "shan": "0.5-1.0", "fbsp": "2-1.0-0.5"}
_MOST_PRECISION = 24  # As for the command. Such a table takes 256 MiB.


class ContinuousWavelet(Protocol):
    """What is needed of a `pywt.ContinuousWavelet`."""

    @property
    def complex_cwt(self) -> bool: ...
    def wavefun(self, level: int, /) -> Any: ...


class NotContinuous(ValueError, AttributeError):
    """PyWavelets 1.9 raises AttributeError for a discrete wavelet, where one would expect ValueError."""


def _full_name(name: str) -> str:
    name = name.lower()
    family = name[:4]
    if name in _DEFAULT_PARAMETERS:
        name += _DEFAULT_PARAMETERS[name]
        warnings.warn(f"give {family} its parameters, as in {name!r}", FutureWarning, stacklevel=4)
    elif family in _DEFAULT_PARAMETERS:  # PyWavelets takes any separators.
        name = family + "-".join(re.findall(r"\d+\.?\d*", name))
    return name


class _Table:
    """What the transform needs of a wavelet, from its values on a grid."""

    def __init__(self, values: Array, grid: Array, is_complex: bool) -> None:
        self._grid, self.is_complex = grid[[0, 1, -1]], is_complex
        self._integral = (np.cumsum(values) * (grid[1] - grid[0])).conj()
        # The strongest bin of the spectrum but the first. One beyond the middle is mirrored.
        peak = 1 + np.abs(np.fft.fft(values)[1:]).argmax()
        if 2 * (peak + 1) > len(values):
            peak = len(values) - peak
        self.centre_frequency = 1.0 / (float(grid[-1] - grid[0]) / peak)

    def masks(self, scales: Array, real: "np.dtype[Any]") -> Masks:
        """PyWavelets rounds the table and its grid to the precision of the data, which picks other taps."""
        table = self._integral.astype(np.result_type(real, np.complex64), copy=False).astype(
            complex, copy=False
        )
        first, second, last = self._grid.astype(real)
        promoted = scales.astype(np.result_type(scales.dtype, real))
        per_scale = np.sqrt(scales), promoted * (last - first) + 1, promoted * (second - first)
        return Masks._of(
            _core.sampled_bank(table, self.is_complex, *(a.astype(float).tolist() for a in per_scale))
        )


@functools.lru_cache(maxsize=8)
def _named_table(name: str, level: int) -> _Table:
    bound, is_complex = _core.wavelet_form(name)
    values = _core.wavefun(name, level)
    return _Table(values if is_complex else values.real, np.linspace(-bound, bound, len(values)), is_complex)


def _table(wavelet: str | ContinuousWavelet, precision: int) -> _Table:
    if not wavelet or not isinstance(precision, numbers.Real):
        raise TypeError("cwt needs a wavelet, and a whole number for precision")
    level = int(precision)
    if not 1 <= level <= _MOST_PRECISION:
        raise ValueError(f"precision must be from 1 to {_MOST_PRECISION}, not {precision}")
    if isinstance(wavelet, str) and not re.fullmatch(r"(?i)haar|dmey|(db|sym|coif|bior|rbio)[\d.]+", wavelet):
        return _named_table(_full_name(wavelet), level)
    if isinstance(wavelet, str) or not hasattr(wavelet, "complex_cwt"):
        raise NotContinuous(
            f"{getattr(wavelet, 'name', wavelet)!r} is not a continuous wavelet, such as morl"
        )
    values, grid = wavelet.wavefun(level)
    return _Table(np.asarray(values), np.asarray(grid), bool(wavelet.complex_cwt))


def _as_floats(data: ArrayLike) -> Array:
    array = _arrays.on_host(data)
    if hasattr(data, "dtype") and array.dtype in (np.float16, np.float32, np.complex64):
        return array.astype(np.result_type(array.dtype, np.float32), copy=False)
    return array.astype(complex if array.dtype.kind == "c" else float, copy=False)


def _filtered(signals: Array, bank: Masks) -> Array:
    """From (signals, samples) to (masks, signals, samples)."""
    plan = FilterBank(bank, signals.shape[1])

    def run(part: Array) -> Array:
        dtype = _arrays.dtype_with(part.dtype, bank.is_complex)
        rows = _arrays.empty((len(bank), *part.shape), dtype)
        plan(part, out=rows.swapaxes(0, 1))
        return rows

    if signals.dtype.kind != "c":
        return run(signals)
    rows = run(signals.imag) * 1j
    rows += run(signals.real)
    return rows


def _spread_gaps(rows: Array, gaps: Array, bank: Masks, method: str) -> None:
    """Puts NaN wherever PyWavelets has no finite number: all that a NaN or an infinity reaches."""
    samples = gaps.shape[1]
    before = np.pad(np.cumsum(gaps, axis=1), [(0, 0), (1, 0)])
    position = np.arange(samples)
    for row, mask in zip(rows, bank, strict=True):
        taps = len(mask) if method == "conv" else 2 * samples
        first, end = np.maximum(position - taps // 2, 0), np.minimum(position + (taps + 1) // 2, samples)
        row[before[:, end] > before[:, first]] = complex(np.nan, np.nan) if rows.dtype.kind == "c" else np.nan


def cwt(
    data: ArrayLike,
    scales: ArrayLike,
    wavelet: str | ContinuousWavelet,
    sampling_period: float = 1.0,
    method: str = "conv",
    axis: int = -1,
    *,
    precision: int = 12,
) -> tuple[Array, Array]:
    """The continuous wavelet transform: a drop-in for `pywt.cwt` of PyWavelets 1.9.

    Args:
        data: Real or complex, of any dimension. float16, float32 and complex64 are transformed in single
            precision, and all else in double.
        scales: One or more, above zero.
        wavelet: A name, such as "morl" or "cmor1.5-1.0", or a `pywt.ContinuousWavelet`.
        sampling_period: Sets the unit of the frequencies, and nothing else.
        method: "conv" or "fft". The engine chooses its own way, so this decides only how far a NaN spreads.
        axis: That of time.
        precision: The wavelet is sampled at 2**precision points. PyWavelets before 1.9 used 10.

    Returns:
        The coefficients, with the shape (len(scales), *data.shape), and the frequency of each scale.
    """
    samples = _as_floats(data)
    table = _table(wavelet, precision)
    scales = np.atleast_1d(scales)
    if scales.dtype.kind == "O":
        scales = np.array([float(scale) for scale in scales])
    if not np.all(scales > 0) or scales.ndim > 1 or scales.dtype.kind == "c":
        raise ValueError("scales must be a positive number, or a 1-D array of them")
    if not np.isscalar(axis):
        raise _AxisError(f"axis must be a single number, not {axis!r}")
    if method not in ("conv", "fft"):
        raise ValueError(f"method must be 'conv' or 'fft', not {method!r}")
    if samples.ndim == 0:
        raise IndexError("data needs at least one axis")
    time_axis = -1 if samples.ndim == 1 else axis
    moved = np.moveaxis(samples, time_axis, -1)
    if scales.size and moved.shape[-1] == 0 and (method == "conv" or moved.ndim > 1):
        raise ValueError("data has no samples along its axis")

    frequencies = table.centre_frequency / scales
    frequencies /= sampling_period
    dtype = _arrays.dtype_with(samples.dtype, table.is_complex)
    if scales.size == 0:
        return np.empty((0, *samples.shape), dtype), frequencies
    bank = table.masks(scales, samples.real.dtype)
    if samples.size == 0:
        return np.empty((len(scales), *samples.shape), dtype), frequencies

    signals = moved.reshape(math.prod(moved.shape[:-1]), -1)
    is_finite = np.isfinite(signals)
    if is_finite.all():
        rows = _filtered(signals, bank)
    else:
        rows = _filtered(np.where(is_finite, signals, 0), bank)
        _spread_gaps(rows, ~is_finite, bank, method)
    rows = np.moveaxis(rows.reshape(len(scales), *moved.shape), -1, 1 + time_axis % samples.ndim)
    return np.ascontiguousarray(rows), frequencies
