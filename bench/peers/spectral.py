"""fCWT and ssqueezepy, the optional peers.

Both define a Morlet wavelet as a Gaussian over the positive frequencies, and wrap the signal round. Up to a
factor, that is `cmorB-C`, except near the ends and at scales whose band reaches the Nyquist frequency.
"""

import contextlib
import ctypes
import importlib.metadata
import math
import os
import sys
import tempfile
from collections.abc import Iterator, Sequence
from pathlib import Path

import numpy as np

from peers.contest import Array, Contender, Contest, Rows, import_peer, relative_error, require_agreement
from wavebench import Kernel, Unavailable

PEAK_GAIN = math.sqrt(2) * math.pi**0.25  # Of either library's filter.
BAND_EDGE = 5  # Standard deviations at which a Gaussian has fallen to 4e-6.
AGREEMENT = 1e-4  # Well above that, and above the rounding of scales and frequencies to f32.


class Morlet:
    """A `cmor` bank in their terms: periods in samples, and the width of the envelope in periods."""

    def __init__(self, contest: Contest) -> None:
        masks = contest.masks
        wavelet, scales = masks.wavelet or "", masks.scales
        if masks.recipe != "exact" or not wavelet.startswith("cmor") or scales is None:
            raise Unavailable("it matches only exact cmor masks, such as the workload `complex`")
        bandwidth, centre = map(float, wavelet.removeprefix("cmor").split("-"))
        self._contest, self._scales = contest, scales
        self.periods = scales / centre
        self.width = centre * math.sqrt(bandwidth / 2)
        self._below_nyquist = math.pi * self.width * (self.periods - 2) >= BAND_EDGE
        if min(2 * math.pi * self.width, 8 / math.sqrt(bandwidth / 2)) < BAND_EDGE:
            raise Unavailable(
                "this wavelet reaches zero frequency or the end of its mask, where definitions differ"
            )
        if self.periods.min() < 2 or not self._below_nyquist.any():
            raise Unavailable("these scales are too near the Nyquist frequency, where definitions differ")
        if contest.workload.samples < 2 * max(map(len, masks)):
            raise Unavailable("the signal is too short to be compared away from its ends")

    def check(self, signal: Array, rows: Rows, gain: float, limit: float) -> str:
        masks = self._contest.masks
        errors = []
        for i, (row, ours) in enumerate(zip(rows, self._contest.filter_bank()(signal), strict=True)):
            expected = ours * (gain / float(self._scales[i]))
            # Cut at the Nyquist frequency, a band keeps half of its power or more.
            power = float(np.linalg.norm(row) / np.linalg.norm(expected)) ** 2
            if not 0.4 < power < 1.5:
                raise AssertionError(f"row {i} has {power:.2g} times the power of the engine's")
            inside = slice(len(masks[i]) // 2, -(len(masks[i]) // 2))
            errors.append(relative_error(row[inside], expected[inside]) if self._below_nyquist[i] else 0)
        others = np.count_nonzero(~self._below_nyquist)
        return f"{require_agreement(errors, limit)} inside; {others} rows by power only"


@contextlib.contextmanager
def _aside() -> Iterator[None]:
    """fCWT's planner writes files into the working folder, and prints to standard output."""
    folder = Path.cwd()
    sys.stdout.flush()
    with (
        tempfile.TemporaryDirectory() as scratch,
        os.fdopen(os.dup(1)) as stdout,
        Path(os.devnull).open("w") as null,
    ):
        os.chdir(scratch)
        os.dup2(null.fileno(), 1)
        try:
            yield
        finally:
            os.dup2(stdout.fileno(), 1)
            os.chdir(folder)


def fcwt(contest: Contest, _: Sequence[int]) -> list[Contender]:
    morlet, samples = Morlet(contest), contest.workload.samples
    if contest.precision != "f32":
        raise Unavailable("it has only f32")
    if samples <= 1024 or samples & (samples - 1):
        raise Unavailable("it prepares plans only for powers of two from 2048 samples")
    library = import_peer("fcwt")
    wavelet = library.Morlet(morlet.width)
    rate, periods = 2, np.zeros(len(morlet.periods), np.float32)
    lowest, highest = rate / morlet.periods.max(), rate / morlet.periods.min()
    scales = library.Scales(wavelet, library.FCWT_LOGSCALES, rate, lowest, highest, len(periods))
    scales.getScales(periods)
    if not np.allclose(periods, morlet.periods, rtol=1e-5):
        raise Unavailable("it needs rising log-spaced scales")

    # fCWT may share FFTW with the engine, whose later plans must not inherit its thread count.
    plan_with_threads = ctypes.CDLL(library._fcwt.__file__).fftwf_plan_with_nthreads
    # The plans stay in memory, so no file need be read. Normalising would be one more pass, on one thread.
    transform = library.FCWT(wavelet, contest.threads, False, False)
    with _aside():
        transform.create_FFT_optimization_plan(samples, "FFTW_MEASURE")
    plan_with_threads(1)

    # fCWT holds a bare pointer to the wavelet.
    def run(signal: Array, output: Array, _keep_alive: object = wavelet) -> Rows:
        transform.cwt(signal, scales, output)
        plan_with_threads(1)
        return output

    def check(signal: Array, rows: Rows) -> str:
        # It looks its Gaussian up in a table, at steps of this many standard deviations.
        table_step = 4 * math.pi * morlet.width / samples
        return morlet.check(signal, rows, PEAK_GAIN * samples, AGREEMENT + table_step)

    kernel = Kernel(
        run, prepare=lambda *_: contest.new_output(), check=check, threads=contest.threads, peer=True
    )
    title = f"fCWT {importlib.metadata.version('fCWT')}"
    return [Contender("fcwt", title, contest.threads, {"plans prepared": kernel})]


def ssqueezepy(contest: Contest, _: Sequence[int]) -> list[Contender]:
    morlet = Morlet(contest)
    # It uses one thread or all of them.
    os.environ.update(SSQ_GPU="0", SSQ_PARALLEL=str(int(contest.threads > 1)))
    thread_count = (os.cpu_count() or 1) if contest.threads > 1 else 1
    library = import_peer("ssqueezepy")
    dtype = np.finfo(contest.dtype).dtype
    wavelet = library.Wavelet(("morlet", {"mu": 2 * math.pi * morlet.width, "dtype": dtype.name}))
    scales = morlet.periods * morlet.width

    def run(signal: Array, _masks: object) -> Rows:
        rows: Rows = library.cwt(signal, wavelet, scales, padtype=None, nan_checks=False)[0]
        return rows

    def check(signal: Array, rows: Rows) -> str:
        return morlet.check(signal, rows, PEAK_GAIN, AGREEMENT)

    try:
        run(
            np.ones(contest.workload.samples, dtype), None
        )  # Compiles its kernels, and caches the wavelet's spectra.
    except ValueError as error:
        raise Unavailable(f"it refuses these scales: {str(error).splitlines()[0]}") from error
    kernel = Kernel(run, check=check, threads=thread_count, peer=True)
    title = f"ssqueezepy {library.__version__} cwt"
    return [Contender("ssqueezepy", title, thread_count, {"cached wavelet, no padding": kernel})]
