"""Multi-scale wavelet convolution, and a suite that checks and times any kernel that computes it.

`cwt` is a drop-in for `pywt.cwt`. `masks` and `FilterBank` give the engines themselves. `validate` and
`benchmark` take a function of a signal and masks, written in any framework.
"""

from wavebench import _core
from wavebench._benchmark import Results, Workload, benchmark
from wavebench._cwt import cwt
from wavebench._errors import Unavailable
from wavebench._filter_bank import FilterBank, engines
from wavebench._kernel import Kernel
from wavebench._masks import Masks, masks
from wavebench._validate import Failure, Validation, ValidationError, conformance_cases, validate

__version__: str = _core.version

__all__ = [
    "Failure",
    "FilterBank",
    "Kernel",
    "Masks",
    "Results",
    "Unavailable",
    "Validation",
    "ValidationError",
    "Workload",
    "__version__",
    "benchmark",
    "conformance_cases",
    "cwt",
    "engines",
    "masks",
    "validate",
]
