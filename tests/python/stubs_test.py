"""The types that the installed package declares."""

import ast
import inspect
import subprocess
import sys
from pathlib import Path

import wavebench
from wavebench import _core

USER = """
import numpy as np
import wavebench

rows, frequencies = wavebench.cwt([1, 2], range(1, 3), "morl")
bank = wavebench.FilterBank(wavebench.masks("1:4"), 100, dtype=np.float32)
wavebench.validate(wavebench.Kernel(lambda signal, masks: bank(signal), convert=np.asarray), case="/real")
seconds: float = wavebench.benchmark({"mine": np.convolve}, "tiny", out="mine.json").seconds["name"]
wavebench.FilterBank(wavebench.masks([1, 2]), "long")
"""


def declared(body):
    return {
        getattr(node, "name", None) or node.target.id
        for node in body
        if hasattr(node, "name") or hasattr(node, "target")
    }


def defined(owner):
    return {name for name in vars(owner) if not name.startswith("_")}


def test_the_stub_has_what_the_module_has():
    stub = ast.parse(Path(wavebench.__file__).with_name("_core.pyi").read_text()).body
    assert declared(stub) == defined(_core)
    for node in stub:
        if isinstance(node, ast.ClassDef):
            assert declared(node.body) - {"__init__"} == defined(getattr(_core, node.name))


def test_mypy_finds_only_the_mistake_in_a_users_program(tmp_path):
    done = subprocess.run(
        [sys.executable, "-I", "-m", "mypy", "--strict", "-c", USER],
        cwd=tmp_path,
        capture_output=True,
        text=True,
    )
    (error,) = (line for line in done.stdout.splitlines() if ": error:" in line)
    assert 'Argument 2 to "FilterBank" has incompatible type "str"' in error


def test_everything_public_has_a_docstring():
    for name in set(wavebench.__all__) - {"__version__"}:
        item = getattr(wavebench, name)
        members = [getattr(item, member) for member in defined(item)] if inspect.isclass(item) else []
        assert all(part.__doc__ for part in [item, *members] if part is not None), name
