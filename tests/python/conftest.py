import os
import subprocess

import pytest


@pytest.fixture
def command():
    """Runs `wavebench`, which scripts/test-python builds."""
    if "WAVEBENCH" not in os.environ:
        pytest.skip("WAVEBENCH does not name the command")

    def run(*arguments, status=0):
        done = subprocess.run([os.environ["WAVEBENCH"], *map(str, arguments)], capture_output=True, text=True)
        assert done.returncode == status, done.stdout + done.stderr
        return done.stdout

    return run
