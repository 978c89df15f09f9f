"""The arrays of any framework: where they are, how to wait for them, and how to read them.

No framework is imported here. They are known by what their arrays can do.
"""

import functools
import math
import sys
from collections.abc import Callable, Iterable
from typing import Any

import numpy as np
from numpy.typing import DTypeLike, NDArray

Array = NDArray[Any]

_HOST_MEMORY = {1, 3, 11}  # DLPack's device types: plain, and pinned by CUDA or ROCm.
_ALIGNMENT = 128  # The engines stream their output only to aligned rows.


def empty(shape: tuple[int, ...], dtype: DTypeLike) -> Array:
    size = math.prod(shape) * np.dtype(dtype).itemsize
    memory = np.empty(size + _ALIGNMENT, np.uint8)
    return np.ndarray(shape, dtype, memory, -memory.__array_interface__["data"][0] % _ALIGNMENT)


def dtype_with(signal: DTypeLike, is_complex: bool) -> "np.dtype[Any]":
    """Of a signal's coefficients, and of the masks that make them."""
    return np.result_type(signal, np.complex64) if is_complex else np.dtype(signal)


def is_on_device(array: Any) -> bool:
    if isinstance(array, np.ndarray):
        return False
    if hasattr(array, "__dlpack_device__"):
        return array.__dlpack_device__()[0] not in _HOST_MEMORY
    return hasattr(array, "__cuda_array_interface__")


def on_host(array: Any) -> Array:
    """A view, if the array is on the host already. A lazy array is computed."""
    if isinstance(array, np.ndarray):
        return np.asarray(array)
    if hasattr(array, "resolve_conj"):  # PyTorch.
        return np.asarray(array.numpy(force=True))
    if is_on_device(array):
        for name in ("get", "copy_to_host"):  # CuPy and Numba.
            if hasattr(array, name):
                return np.asarray(getattr(array, name)())
    if hasattr(array, "__dlpack__") and not hasattr(array, "__array__"):
        return np.from_dlpack(array)
    return np.asarray(array)


def _waiter(array: Any) -> tuple[object, Callable[[], object]] | None:
    """How to wait until an array on a device is finished, under a key that those on one device share."""
    if hasattr(array, "block_until_ready"):  # JAX.
        return id(array), array.block_until_ready
    device = getattr(array, "device", None)
    if device is not None and hasattr(device, "synchronize"):  # CuPy.
        return str(device), device.synchronize
    if hasattr(array, "resolve_conj"):  # PyTorch.
        backend = getattr(sys.modules["torch"], array.device.type)
        devices = [array.device] if backend.device_count() > 1 else []
        return str(device), functools.partial(backend.synchronize, *devices)
    return None


def wait_for(arrays: Iterable[Any]) -> bool:
    """Waits for all streams of the devices that hold them. False if there is no known way for some array."""
    waiters = [_waiter(array) for array in arrays if is_on_device(array)]
    for wait in dict(filter(None, waiters)).values():
        wait()
    # A copy to pinned memory may be under way although every array is on the host.
    cuda = getattr(sys.modules.get("torch"), "cuda", None)
    if cuda is not None and cuda.is_initialized():
        cuda.synchronize()
    return all(waiters)


def in_framework_of(model: Any, array: Any) -> Any:
    """An array that has DLPack as one of the same framework as `model`, if that is known."""
    spaces = [model.__array_namespace__()] if hasattr(model, "__array_namespace__") else []
    spaces += [sys.modules.get(kind.__module__.partition(".")[0]) for kind in reversed(type(model).__mro__)]
    for space in spaces:
        if space is not None and hasattr(space, "from_dlpack"):
            return space.from_dlpack(array)
    return array
