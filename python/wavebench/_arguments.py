"""Checks that several functions make of their arguments."""

import operator
import os
from collections.abc import Iterable
from typing import SupportsIndex

from wavebench import _core

Path = str | bytes | os.PathLike[str] | os.PathLike[bytes]

MOST_SAMPLES = 2**36
MOST_SEED = 2**64 - 1
MOST_THREADS = 4096


def whole(name: str, value: SupportsIndex, least: int, most: int) -> int:
    try:
        number = operator.index(value)
    except TypeError:
        raise TypeError(f"{name} must be a whole number, not {value!r}") from None
    if not least <= number <= most:
        raise ValueError(f"{name} must be from {least} to {most}, not {number}")
    return number


def thread_count(threads: int | None) -> int:
    """0 stands for all, as it does in C++."""
    return 0 if threads is None else whole("threads", threads, 0, MOST_THREADS)


def one_of(name: str, value: object, *choices: str) -> str:
    if not isinstance(value, str) or value not in choices:
        raise ValueError(f"{name} must be one of {', '.join(choices)}, not {value!r}")
    return value


def names(given: str | Iterable[str]) -> list[str]:
    """One name or several, each once."""
    return (
        list(dict.fromkeys(given)) if isinstance(given, Iterable) and not isinstance(given, str) else [given]
    )


def precision_names(given: str | Iterable[str]) -> list[str]:
    chosen = [one_of("a precision", name, "f32", "f64") for name in names(given)]
    if not chosen:
        raise ValueError("precisions is empty: give f32, f64 or both")
    return chosen


def check_writable(path: Path | None) -> None:
    """Fails before the work that the file is to hold."""
    if path is not None:
        _core.check_writable(_system_path(path))


def write_file(path: Path, text: str) -> None:
    """The file appears whole or not at all."""
    _core.write_file(_system_path(path), text)


def _system_path(path: Path) -> bytes:
    encoded = os.fsencode(path)
    if b"\0" in encoded:
        raise ValueError(f"the path {path!r} has a null byte")
    return encoded
