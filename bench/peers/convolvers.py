"""NumPy and SciPy. They take the engine's very masks, and are held to the same accuracy rule."""

import functools
from collections.abc import Callable, Sequence

import numpy as np

from peers.contest import Array, Contender, Contest, import_peer, on_threads, spread_over
from wavebench import Kernel

Convolve = Callable[[Array, Array], Array]
# Writes some rows of an output, from a signal and what they need of the masks.
Fill = Callable[[Array, Array, Array], None]
# The masks of one call, and the rows that they make.
Share = tuple[Array, int | slice]

# Masks in one call to oaconvolve share the signal's transform. More would need much memory for little gain.
BATCH = 8


def _kernel(
    contest: Contest, threads: int, fill: Fill, share_out: Callable[[Sequence[Array]], list[Share]]
) -> Kernel:
    spread: Callable[[Callable[[Share], None], Sequence[Share]], object] = spread_over(threads)

    def run(signal: Array, prepared: tuple[list[Share], Array]) -> Array:
        shares, output = prepared
        spread(lambda share: fill(output[share[1]], signal, share[0]), shares)
        return output

    def prepare(masks: Sequence[Array], _samples: int) -> tuple[list[Share], Array]:
        return share_out(masks), contest.new_output()

    return Kernel(run, prepare=prepare, threads=threads, peer=True)


def _longest_first(masks: Sequence[Array]) -> list[Share]:
    return sorted(((mask, row) for row, mask in enumerate(masks)), key=lambda share: -len(share[0]))


def _mask_by_mask(contest: Contest, threads: int, convolve: Convolve) -> dict[str, Kernel]:
    def whole(row: Array, signal: Array, mask: Array) -> None:
        row[:] = convolve(signal, mask)

    def in_parts(row: Array, signal: Array, mask: Array) -> None:
        row.real[:] = convolve(signal, mask.real)
        row.imag[:] = convolve(signal, mask.imag)

    forms = {"a mask a call": _kernel(contest, threads, whole, _longest_first)}
    if contest.masks.is_complex:
        forms["real and imaginary apart"] = _kernel(contest, threads, in_parts, _longest_first)
    return forms


def _numpy_same(signal: Array, mask: Array) -> Array:
    if len(mask) <= len(signal):
        return np.convolve(signal, mask, "same")
    # NumPy's "same" is as long as the longer of the two.
    return np.convolve(signal, mask)[(len(mask) - 1) // 2 :][: len(signal)]


def numpy_convolve(contest: Contest, thread_counts: Sequence[int]) -> list[Contender]:
    title = f"NumPy {np.__version__} convolve"
    return [
        Contender(on_threads("numpy", n), title, n, _mask_by_mask(contest, n, _numpy_same))
        for n in thread_counts
    ]


def _stacked(masks: Sequence[Array]) -> Array:
    """The masks as rows of one length, with their centres in one column."""
    length = max(map(len, masks))
    rows = np.zeros((len(masks), length), masks[0].dtype)
    for row, mask in zip(rows, masks, strict=True):
        row[(length - 1) // 2 - (len(mask) - 1) // 2 :][: len(mask)] = mask
    return rows


def _in_batches(masks: Sequence[Array]) -> list[Share]:
    return [(_stacked(masks[i : i + BATCH]), slice(i, i + BATCH)) for i in range(0, len(masks), BATCH)]


def scipy_oaconvolve(contest: Contest, thread_counts: Sequence[int]) -> list[Contender]:
    title = f"SciPy {import_peer('scipy').__version__} oaconvolve"
    oaconvolve = import_peer("scipy.signal").oaconvolve

    def fill_batch(rows: Array, signal: Array, masks: Array) -> None:
        start = (masks.shape[1] - 1) // 2
        rows[:] = oaconvolve(signal[np.newaxis], masks, axes=1)[:, start : start + len(signal)]

    def forms(threads: int) -> dict[str, Kernel]:
        single = _mask_by_mask(contest, threads, functools.partial(oaconvolve, mode="same"))
        return single | {f"{BATCH} masks a call": _kernel(contest, threads, fill_batch, _in_batches)}

    return [Contender(on_threads("scipy", n), title, n, forms(n)) for n in thread_counts]
