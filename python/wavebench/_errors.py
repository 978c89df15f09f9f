"""The exceptions that pass between Python and the C++ libraries."""

import traceback
from pathlib import Path


class Unavailable(RuntimeError):
    """This machine, build or kernel cannot do the work. A kernel raises it to have a case skipped."""


class WrongResult(Exception):
    """A kernel has broken a rule of the suite. The text says all there is to say."""


def reason(error: BaseException) -> str:
    """Why a case has failed or is skipped. A traceback starts at the first frame that is not ours."""
    if isinstance(error, Unavailable | WrongResult):
        text = str(error)
    else:
        frames = error.__traceback__
        while frames and Path(frames.tb_frame.f_code.co_filename).parent == Path(__file__).parent:
            frames = frames.tb_next
        lines = "".join(traceback.format_exception(type(error), error, frames)).splitlines()
        text = "\n    ".join([f"raised {type(error).__name__}:", *lines])
    return text.encode(errors="backslashreplace").decode()
