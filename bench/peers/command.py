"""The command line."""

import argparse
import os
import sys
import warnings
from collections.abc import Callable, Collection, Sequence
from typing import NoReturn

import wavebench
from peers import convolvers, lineup, pywavelets, spectral
from peers.contest import PRECISIONS, Contender, Contest
from peers.table import format_table
from wavebench._arguments import check_writable

PEERS: dict[str, Callable[[Contest, Sequence[int]], list[Contender]]] = {
    "numpy": convolvers.numpy_convolve,
    "scipy": convolvers.scipy_oaconvolve,
    "pywt": pywavelets.pywt_cwt,
    "fcwt": spectral.fcwt,
    "ssqueezepy": spectral.ssqueezepy,
}
SPECTRAL_NOTE = (
    "fCWT and ssqueezepy wrap the signal round at its ends and cut their wavelet at the Nyquist frequency:\n"
    "their numbers are not the engine's there."
)
CORES = len(os.sched_getaffinity(0))
MAX_THREADS = 4096  # The engines' own limit.


class _Parser(argparse.ArgumentParser):
    def error(self, message: str) -> NoReturn:
        raise ValueError(message)


def _count(most: int) -> Callable[[str], int]:
    def parse(text: str) -> int:
        if not (text.isdecimal() and 1 <= int(text) <= most):
            raise argparse.ArgumentTypeError(f"{text!r} is not a whole number from 1 to {most}")
        return int(text)

    return parse


def _names(known: Collection[str]) -> Callable[[str], list[str]]:
    def parse(text: str) -> list[str]:
        names = [name.strip() for name in text.lower().split(",")]
        for name in names:
            if name not in known:
                raise argparse.ArgumentTypeError(f"{name!r} is none of {', '.join(known)}")
        return list(dict.fromkeys(names))

    return parse


def _parse(arguments: Sequence[str]) -> argparse.Namespace:
    parser = _Parser(
        prog="scripts/peers",
        description="Times other libraries against an engine in interleaved rounds, and checks their output.",
        epilog="Exit status: 0 fine, 1 a wrong output, 2 bad usage or nothing to compare. See docs/peers.md.",
        allow_abbrev=False,
    )
    add = parser.add_argument
    add(
        "--workload",
        metavar="LIST",
        help="of morlet (default), short, long, complex, smooth, random and tiny",
    )
    add("--scales", help="a bank of your own, such as 1:64 or log:2:64:100")
    add("--wavelet", help="of your own bank (default: morl)")
    add("--masks", metavar="RECIPE", help="of your own bank: table, exact or pywt (default)")
    add("--samples", type=_count(2**36), metavar="N", help="in place of the workload's length, or of 2^20")
    add(
        "--precision", type=_names(PRECISIONS), default="f32,f64", metavar="LIST", help="default: %(default)s"
    )
    add(
        "--peers",
        type=_names(PEERS),
        default="numpy,scipy,pywt",
        metavar="LIST",
        help=f"of {', '.join(PEERS)} (default: %(default)s)",
    )
    add("--engine", default="cpu", metavar="NAME", help="default: %(default)s")
    add(
        "--threads",
        type=_count(MAX_THREADS),
        default=CORES,
        metavar="N",
        help="default: all",
    )
    add(
        "--peer-threads",
        type=_count(MAX_THREADS),
        metavar="N",
        help="for NumPy, SciPy and PyWavelets (default: a row for 1 and a row for --threads)",
    )
    add(
        "--planning", action=argparse.BooleanOptionalAction, help="time planning too (default: only for tiny)"
    )
    add("--rounds", type=_count(1000), default=5, metavar="N", help="default: %(default)s")
    add("--out", metavar="FILE.json", help="the result file (default: results/latest.peers.json)")
    return parser.parse_args(arguments)


def _workloads(options: argparse.Namespace) -> dict[str, wavebench.Workload]:
    """By their titles."""
    if (options.scales, options.wavelet, options.masks) == (None, None, None):
        names = [name.strip() for name in _or(options.workload, "morlet").split(",")]
        return {name: wavebench.Workload(name, options.samples) for name in names}
    if options.workload is not None:
        raise ValueError(
            "--workload has its own bank: leave out either it, or --scales, --wavelet and --masks"
        )
    recipe, wavelet, scales = (
        _or(options.masks, "pywt"),
        _or(options.wavelet, "morl"),
        _or(options.scales, "1:128"),
    )
    masks = wavebench.masks(scales, wavelet, recipe=recipe)
    return {f"{recipe} {wavelet} {scales}": wavebench.Workload(masks, options.samples)}


def _or(given: str | None, default: str) -> str:
    return default if given is None else given


def _hold_contest(title: str, contest: Contest, options: argparse.Namespace) -> wavebench.Results | None:
    thread_counts = [options.peer_threads] if options.peer_threads else sorted({1, options.threads})
    peers: list[Contender] = []
    notes = []
    for name in options.peers:
        try:
            peers += PEERS[name](contest, thread_counts)
        except wavebench.Unavailable as reason:
            notes.append(f"{name} is skipped: {reason}")
            continue
        if name in ("fcwt", "ssqueezepy") and SPECTRAL_NOTE not in notes:
            notes.append(SPECTRAL_NOTE)
    results = None
    if peers:
        planning = contest.workload.name == "tiny" if options.planning is None else options.planning
        lines, results = lineup.hold(
            contest, peers, options.rounds, planning, lambda step: print(f"{title}: {step}", file=sys.stderr)
        )
        if not results.failed and not any(line.case in results.launches for line in lines[1:]):
            raise wavebench.Unavailable(f"nothing was compared: {results.skipped[lines[1].case]}")
        notes.insert(0, format_table(lines, results))

    lengths = [len(mask) for mask in contest.masks]
    shape = (
        f"{contest.workload.samples} samples, {len(lengths)} masks of {min(lengths)} to {max(lengths)} taps"
    )
    print(f"\n{title}: {shape}", *notes, sep="\n", flush=True)
    return results


def _hold_all(options: argparse.Namespace) -> wavebench.Results:
    """The result file is written after each contest, so that an interruption loses only the one under way."""
    workloads = _workloads(options)
    wavebench.FilterBank([1], 1, options.engine)  # Refuses an engine that cannot run.
    if options.out is not None:
        check_writable(options.out)
    together = None
    for name, workload in workloads.items():
        for precision in options.precision:
            contest = Contest(workload, precision, options.engine, options.threads)
            results = _hold_contest(f"{name}, {precision}", contest, options)
            if results and together:
                together.extend(results)
            together = together or results
            if results and together and options.out is not None:
                together.save(options.out)
    if not together:
        raise wavebench.Unavailable("every peer was skipped, so nothing was compared")
    return together


def main(arguments: Sequence[str]) -> int:
    try:
        options = _parse(arguments)
        with warnings.catch_warnings():
            warnings.filterwarnings("ignore", "conv/.* failed: ")  # The table says so.
            results = _hold_all(options)
    except (ValueError, wavebench.Unavailable) as error:
        print(f"peers: {error}", file=sys.stderr)
        return 2
    except KeyboardInterrupt:
        return 130
    print(f"\nMedians of {options.rounds} interleaved rounds (least to most) on {CORES} cores.")
    if options.out is not None:
        print(f"The result file is {options.out}: `wavebench report` and `wavebench compare` read it.")
    return int(bool(results.failed))
