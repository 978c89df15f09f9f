"""Banks of masks."""

from collections.abc import Iterable, Iterator, Sequence
from typing import Any, overload

import numpy as np
from numpy.typing import ArrayLike, NDArray

from wavebench import _core
from wavebench._arguments import MOST_SEED, whole
from wavebench._arrays import Array, on_host


def split_bank(bank: _core.Bank) -> list[Array]:
    """A read-only view of each mask."""
    taps = bank.values().view(complex if bank.is_complex else float)
    return np.split(taps, np.cumsum(bank.lengths[:-1], dtype=np.int64))


class Masks(Sequence[Array]):
    """A bank: a sequence of read-only 1-D arrays, all float64 or all complex128.

    `wavebench.masks` makes one from a wavelet. `Masks(arrays)` copies your own, which may differ in length.
    A flat array of numbers is one mask.
    """

    def __init__(self, arrays: Iterable[ArrayLike] | ArrayLike) -> None:
        if not isinstance(arrays, Iterable) or isinstance(arrays, str | bytes):
            raise TypeError(f"masks must be arrays of taps, such as those of wavebench.masks, not {arrays!r}")
        rows = [on_host(mask) for mask in arrays]
        if rows and all(row.ndim == 0 for row in rows):
            rows = [np.array(rows)]
        for index, row in enumerate(rows):
            if row.ndim != 1 or row.dtype.kind not in "biufc":
                raise ValueError(
                    f"mask {index} must be a 1-D array of numbers, not {row.ndim}-D of {row.dtype}"
                )
        is_complex = any(row.dtype.kind == "c" for row in rows)
        taps = np.concatenate(rows or [np.empty(0)], dtype=complex if is_complex else float)
        self._bank = _core.Bank(taps.view(float), [len(row) for row in rows], is_complex)
        self._spec: _core.Spec | None = None
        self._fs = 1.0
        self._rows: list[Array] = []

    @classmethod
    def _of(cls, bank: _core.Bank, spec: _core.Spec | None = None, fs: float = 1.0) -> "Masks":
        made = cls.__new__(cls)
        made._bank, made._spec, made._fs, made._rows = bank, spec, fs, []
        return made

    def _split(self) -> list[Array]:
        self._rows = self._rows or split_bank(self._bank)
        return self._rows

    @property
    def is_complex(self) -> bool:
        """Whether the taps, and so the coefficients, are complex."""
        return self._bank.is_complex

    @property
    def scales(self) -> NDArray[np.float64] | None:
        """The scale of each mask. Like the three below, it is None unless a recipe made them."""
        return np.array(self._spec.scales) if self._spec else None

    @property
    def frequencies(self) -> NDArray[np.float64] | None:
        """Where each mask's response peaks, in the unit of the `fs` that it was made with."""
        return self._fs * self._spec.centre_frequency / np.array(self._spec.scales) if self._spec else None

    @property
    def wavelet(self) -> str | None:
        """The name of the wavelet."""
        return self._spec.wavelet if self._spec else None

    @property
    def recipe(self) -> str | None:
        """How the wavelet was sampled: "pywt", "exact" or "table"."""
        return self._spec.recipe if self._spec else None

    def __len__(self) -> int:
        return len(self._rows or self._bank.lengths)

    def __iter__(self) -> Iterator[Array]:
        return iter(self._split())

    @overload
    def __getitem__(self, index: int) -> Array: ...
    @overload
    def __getitem__(self, index: slice) -> list[Array]: ...
    def __getitem__(self, index: int | slice) -> Array | list[Array]:
        return self._split()[index]

    def __repr__(self) -> str:
        lengths, kind = self._bank.lengths, "complex" if self.is_complex else "real"
        return f"<Masks: {len(lengths)} {kind}, of {min(lengths)} to {max(lengths)} taps>"

    def __reduce__(self) -> tuple[Any, ...]:
        return Masks, (list(self),)


def as_masks(given: Masks | Iterable[ArrayLike] | ArrayLike) -> Masks:
    return given if isinstance(given, Masks) else Masks(given)


def _numbers(name: str, given: ArrayLike) -> list[float]:
    values = np.atleast_1d(given)
    if values.dtype.kind not in "iuf" or values.ndim != 1 or not values.size:
        raise ValueError(f"{name} must be a real number, or a 1-D array of at least one")
    return [float(value) for value in values]


def masks(
    scales: ArrayLike | None = None,
    wavelet: str = "morl",
    *,
    frequencies: ArrayLike | None = None,
    fs: float = 1.0,
    recipe: str = "pywt",
    norm: str = "none",
    extent: float | None = None,
    table_bits: int | None = None,
    table_precision: str | None = None,
    jitter: float = 0.0,
    dither: float = 0.0,
    seed: int = 0,
) -> Masks:
    """Samples a wavelet at each scale, as the command `wavebench masks` does.

    Args:
        scales: In samples: numbers, or text such as "1:128" or "log:2:64:100".
        wavelet: A name of PyWavelets': morl, mexh, gausN, cgauN, cmorB-C, shanB-C or fbspM-B-C.
        frequencies: In place of `scales`: where each mask's response is to peak, in the unit of `fs`.
        fs: The sample rate.
        recipe: "pywt" gives the numbers of `pywt.cwt`. "exact" is centred and smooth at any scale, and so
            better for analysis. "table" is that of the benchmarks.
        norm: Divides an exact or table mask by 1 ("none"), by the root of its scale ("sqrt") or by "scale".
        extent: How many scales an exact mask reaches to each side.
        table_bits: A pywt mask samples a table of 2**table_bits points. The default is 12.
        table_precision: "f32" gives the masks that `pywt.cwt` uses for float32 data.
        jitter: The most that an exact mask's sampling positions move, in samples.
        dither: The most noise that is added to a tap.
        seed: Of the jitter and the dither.
    """
    if (scales is None) == (frequencies is None):
        raise TypeError("give either scales or frequencies")
    if not isinstance(wavelet, str):
        raise TypeError(f"wavelet must be a name such as 'cmor1.5-1.0', not {type(wavelet).__name__}")
    if not 0 < fs < np.inf:
        raise ValueError(f"fs must be a finite sample rate above zero, not {fs}")
    chosen = [] if scales is None else scales if isinstance(scales, str) else _numbers("scales", scales)
    bits = None if table_bits is None else whole("table_bits", table_bits, 2, 24)
    noise = jitter, dither, whole("seed", seed, 0, MOST_SEED)
    spec = _core.spec(chosen, wavelet, recipe, norm, extent, bits, table_precision, *noise)
    if frequencies is not None:
        spec = spec.at(_numbers("frequencies", frequencies), fs)
    return Masks._of(spec.bank(), spec, fs)
