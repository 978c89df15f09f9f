"""Runs the examples of docs/python.md, as one program."""

import importlib.util
import re
from pathlib import Path

import pytest

EXAMPLES = re.findall(r"```python\n(.*?)```", Path("docs/python.md").read_text(encoding="utf-8"), re.DOTALL)


@pytest.mark.parametrize("with_torch", [False, True])
def test_the_examples_run(with_torch, tmp_path, monkeypatch):
    if with_torch and not importlib.util.find_spec("torch"):
        pytest.skip("PyTorch is not installed")
    monkeypatch.chdir(tmp_path)
    names = {}
    for example in EXAMPLES:
        if with_torch or "torch" not in example:
            exec(example, names)
    assert not names["results"].failed
    assert any(("conv/torch/" if with_torch else "conv/scipy/") in case for case in names["results"].seconds)
    names["test_my_kernel"]("samples:33/real")
