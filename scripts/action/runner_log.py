"""Writing to the log of a GitHub Actions job, whose runner obeys commands that it finds there."""

import contextlib
import secrets
from collections.abc import Iterator


def annotate(level: str, message: str) -> None:
    """Shows a notice, warning or error on the run's page."""
    escaped = message.replace("%", "%25").replace("\r", "%0D").replace("\n", "%0A")
    print(f"::{level} title=wavebench::{escaped}", flush=True)


@contextlib.contextmanager
def commands_stopped() -> Iterator[None]:
    """Makes standard output mere text. A case could be named `::add-mask::x`, or `x ##[error]`."""
    password = secrets.token_hex(16)
    print(f"::stop-commands::{password}", flush=True)
    try:
        yield
    finally:
        print(f"\n::{password}::", flush=True)
