"""pywt.cwt. It makes its own masks, so it is checked against wavebench.cwt, which makes the same."""

import functools
import importlib.metadata
import inspect
from collections.abc import Callable, Sequence

import numpy as np

import wavebench
from peers.contest import (
    Array,
    Contender,
    Contest,
    Rows,
    import_peer,
    on_threads,
    relative_error,
    require_agreement,
    spread_over,
)

# cwt convolves with the wavelet's integral and then takes differences, which cancels more digits at larger
# scales. So it cannot meet the accuracy rule, and a row may differ by this many eps, times the mask's taps.
EPS_PER_TAP = 4


def pywt_cwt(contest: Contest, thread_counts: Sequence[int]) -> list[Contender]:
    wavelet, scales = contest.masks.wavelet, contest.masks.scales
    if wavelet is None or scales is None:
        raise wavebench.Unavailable("it takes a wavelet, not masks")
    cwt = import_peer("pywt").cwt
    table_bits = 12 if "precision" in inspect.signature(cwt).parameters else 10
    try:
        taps = len(wavebench.masks([scales.min(), scales.max()], wavelet, table_bits=table_bits)[1])
    except ValueError as error:
        raise wavebench.Unavailable(str(error)) from error

    def check(signal: Array, rows: Rows) -> str:
        ours = wavebench.cwt(signal, scales, wavelet, precision=table_bits)[0]
        errors = [relative_error(*pair) for pair in zip(rows, ours, strict=True)]
        return require_agreement(errors, EPS_PER_TAP * taps * float(np.finfo(signal.dtype).eps))

    def form(threads: int, method: str) -> wavebench.Kernel:
        # Every thread takes every so many scales, and so a like share of the long ones.
        shares = [scales[i::threads] for i in range(min(threads, len(scales)))]
        spread: Callable[..., list[tuple[Array, Array]]] = spread_over(threads)

        def run(signal: Array, _masks: object) -> Rows:
            results = spread(functools.partial(cwt, signal, wavelet=wavelet, method=method), shares)
            return [results[i % threads][0][i // threads] for i in range(len(scales))]

        return wavebench.Kernel(run, check=check, threads=threads, peer=True)

    title = f"PyWavelets {importlib.metadata.version('PyWavelets')} cwt"
    return [
        Contender(
            on_threads("pywt", n), title, n, {f"method={name}": form(n, name) for name in ["conv", "fft"]}
        )
        for n in thread_counts
    ]
