"""The command line."""

import argparse
import dataclasses
import os
import sys
from collections.abc import Callable, Collection, Sequence
from typing import NoReturn

from peers import bridge, convolvers, pywavelets, spectral, threads
from peers.bridge import Shape
from peers.contest import PRECISIONS, Contender, Contest
from peers.errors import Failed, Refused
from peers.rounds import run_rounds
from peers.table import format_table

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
MAX_THREADS = 4096  # The engines' own limit.


class _Parser(argparse.ArgumentParser):
    def error(self, message: str) -> NoReturn:
        raise Refused(message)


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
    add("--samples", type=_count(2**40), metavar="N", help="in place of the workload's length, or of 2^20")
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
        default=len(threads.ALL_CORES),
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
    return parser.parse_args(arguments)


def _shapes(options: argparse.Namespace) -> list[Shape]:
    if (options.scales, options.wavelet, options.masks) == (None, None, None):
        shapes = [bridge.standard_shape(name.strip()) for name in _or(options.workload, "morlet").split(",")]
    elif options.workload is not None:
        raise Refused("--workload has its own bank: leave out either it, or --scales, --wavelet and --masks")
    else:
        bank = _or(options.masks, "pywt"), _or(options.wavelet, "morl"), _or(options.scales, "1:128")
        shapes = [bridge.custom_shape(*bank)]
    return [dataclasses.replace(shape, samples=options.samples or shape.samples) for shape in shapes]


def _or(given: str | None, default: str) -> str:
    return default if given is None else given


def _hold_contest(shape: Shape, precision: str, options: argparse.Namespace) -> list[Contender]:
    title = f"{shape.name}, {precision}"
    planning = shape.name == "tiny" if options.planning is None else options.planning
    contest = Contest(shape, precision, options.engine, options.threads, planning)
    thread_counts = [options.peer_threads] if options.peer_threads else sorted({1, options.threads})

    contenders: list[Contender] = []
    notes = []
    for name in options.peers:
        try:
            peers = PEERS[name](contest, thread_counts)
        except Refused as reason:
            notes.append(f"{name} is skipped: {reason}")
            continue
        for peer in peers:
            contenders += [c for c in (peer.baseline, peer) if c and c not in contenders]
        if name in ("fcwt", "ssqueezepy") and SPECTRAL_NOTE not in notes:
            notes.append(SPECTRAL_NOTE)
    if contenders:
        run_rounds(
            contest, contenders, options.rounds, lambda step: print(f"{title}: {step}", file=sys.stderr)
        )

    lengths = [len(mask) for mask in shape.masks]
    print(
        f"\n{title}: {shape.samples} samples, {len(lengths)} masks of {min(lengths)} to {max(lengths)} taps"
    )
    print(*([format_table(contenders)] if contenders else []), *notes, sep="\n", flush=True)
    return contenders


def main(arguments: Sequence[str]) -> int:
    try:
        options = _parse(arguments)
        failures = [
            contender.failed
            for shape in _shapes(options)
            for precision in options.precision
            for contender in _hold_contest(shape, precision, options)
        ]
        if not failures:
            raise Refused("every peer was skipped, so nothing was compared")
    except (Refused, Failed) as error:
        print(f"peers: {error}", file=sys.stderr)
        return 2 if isinstance(error, Refused) else 1
    except KeyboardInterrupt:
        return 130
    print(
        f"\nMedians of {options.rounds} interleaved rounds (least to most) on {len(threads.ALL_CORES)}",
        f"cores, with OMP_PROC_BIND={os.environ.get('OMP_PROC_BIND', 'unset')}.",
    )
    return int(any(failures))
