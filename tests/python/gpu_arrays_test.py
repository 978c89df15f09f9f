"""Arrays on a GPU. The stand-ins keep theirs in the host's memory, where the host layer runs the kernels."""

import ctypes
import time

import numpy as np
import pytest
from definition import assert_close, reduced, rows

import wavebench

HOST, CUDA = 1, 2
MASKS = wavebench.masks([1, 9], "cgau1")
NOISE = np.random.default_rng(0).standard_normal((2, 3, 200))


def relabelled(capsule, device_type):
    pointer_of = ctypes.PYFUNCTYPE(ctypes.c_void_p, ctypes.py_object, ctypes.c_char_p)
    tensor = pointer_of(("PyCapsule_GetPointer", ctypes.pythonapi))(capsule, b"dltensor")
    ctypes.c_int32.from_address(tensor + ctypes.sizeof(ctypes.c_void_p)).value = device_type
    return capsule


class Exporter:
    def __init__(self, array, device_type):
        self.source, self.device_type, self.streams = array, device_type, []

    def __dlpack_device__(self):
        return self.device_type, 0

    def __dlpack__(self, stream=None, **_):
        self.streams.append(stream)
        return relabelled(self.source.__dlpack__(), self.device_type)


class GpuArray(Exporter):
    """It is its own framework."""

    def __init__(self, array):
        super().__init__(array, CUDA)
        self.array, self.shape, self.dtype = array, array.shape, array.dtype

    def __array_namespace__(self):
        return GpuArray

    @staticmethod
    def from_dlpack(other):
        assert other.__dlpack_device__() == (CUDA, 0)
        made = GpuArray(np.from_dlpack(Exporter(other, HOST)))
        made.source = other  # NumPy's view is read-only.
        return made

    def get(self):
        return self.array.copy()


@pytest.mark.parametrize("engine", ["gpu-naive", "gpu-tiered", "gpu-fft", "gpu-cufft"])
@pytest.mark.parametrize("options", [{}, {"hop": 3, "edges": "reflect"}, {"output": "magnitude"}], ids=str)
def test_a_signal_on_the_gpu_gives_an_array_of_its_framework(engine, options):
    bank = wavebench.FilterBank(MASKS, 200, engine, device="host", **options)
    for dtype in ("f4", "f8"):
        signal = GpuArray(NOISE.astype(dtype))
        found = bank(signal)
        assert (type(found), signal.streams) == (GpuArray, [1])
        assert_close(found.array, reduced(signal.array, MASKS, **options))


def test_out_on_the_gpu():
    bank = wavebench.FilterBank(MASKS, 200, "gpu-fft", device="host", hop=4, output="power")
    out = bank(GpuArray(0 * NOISE))  # The host layer writes only to memory of its own.
    assert bank(GpuArray(NOISE), out=out) is out
    assert_close(out.array, reduced(NOISE, MASKS, hop=4, output="power"))


def test_what_would_need_a_copy_is_refused():
    bank, out = wavebench.FilterBank([1, 2], 200, "gpu-fft", device="host"), np.zeros((2, 3, 1, 200))
    for call, words in [
        (lambda: wavebench.FilterBank(MASKS, 200)(GpuArray(NOISE)), "choose one such as gpu-fft"),
        (lambda: bank(GpuArray(NOISE[:, ::2])), "must be contiguous"),
        (lambda: bank(GpuArray(NOISE.astype("i4"))), "must be float32 or float64"),
        (lambda: bank(GpuArray(NOISE), out=out), "same device"),
        (lambda: bank(NOISE, out=GpuArray(out)), "same device"),
        (lambda: bank(Exporter(NOISE, 10)), "CUDA device"),
    ]:
        with pytest.raises((ValueError, TypeError), match=words):
            call()


DELAY = 0.02


class Device:
    """Its work takes DELAY, and is done only when somebody waits for it."""

    def __init__(self):
        self.queue = []

    def finish(self):
        while self.queue:
            time.sleep(DELAY)
            self.queue.pop()()

    def kernel(self, kind):
        def launch(signal, masks):
            result = kind(np.zeros((len(masks), *signal.shape)), self)
            self.queue.append(lambda: np.copyto(result.array, rows(signal.array, [m.array for m in masks])))
            return result

        return launch


class OfAnUnknownFramework(GpuArray):
    def __init__(self, array, device):
        super().__init__(array)
        self.finish = device.finish

    def get(self):
        self.finish()
        return super().get()


class LikeJax(GpuArray):
    def __init__(self, array, device):
        super().__init__(array)
        self.block_until_ready = device.finish


class LikeCuPy(GpuArray):
    def __init__(self, array, device):
        super().__init__(array)
        self.device, device.synchronize = device, device.finish


def without_a_wait(array, _device):
    return GpuArray(array)


@pytest.mark.parametrize("kind", [LikeJax, LikeCuPy, OfAnUnknownFramework, without_a_wait])
def test_the_time_includes_the_wait_for_the_device(kind, command, tmp_path):
    device, path = Device(), tmp_path / "results.json"
    wait = device.finish if kind is without_a_wait else None
    kernel = wavebench.Kernel(device.kernel(kind), convert=GpuArray, synchronize=wait)
    results = wavebench.benchmark(
        {"mine": kernel}, "tiny", precisions="f64", launches=1, min_time=1e-3, out=path
    )
    assert results.seconds["conv/mine/tiny/f64"] >= DELAY
    assert results.to_dict()["gpu_engines"] == ["mine"]
    command("report", path, "--out", tmp_path / "report.html")


def test_a_signal_that_was_changed_on_the_gpu_is_noticed():
    def scribble(signal, masks):
        result = rows(signal.array, [mask.array for mask in masks])
        signal.array[0] = 7
        return GpuArray(result)

    kernel = wavebench.Kernel(scribble, convert=lambda array: GpuArray(array.copy()))
    with pytest.raises(wavebench.ValidationError, match="the input was modified"):
        wavebench.validate(kernel, case="samples:33/")


@pytest.mark.parametrize("device", ["cpu", "cuda"])
def test_pytorch(device):
    torch = pytest.importorskip("torch")
    if device == "cuda" and not torch.cuda.is_available():
        pytest.skip("PyTorch has no GPU")
    bank = wavebench.FilterBank(MASKS, 200, "gpu-fft" if device == "cuda" else "cpu", edges="wrap")
    signal, out = (
        torch.tensor(NOISE, device=device),
        torch.zeros((2, 3, 2, 200), dtype=torch.cdouble, device=device),
    )
    for found in (bank(signal, out=out), torch.as_tensor(bank(signal))):
        assert found.device.type == device
        assert_close(found.cpu().numpy(), reduced(NOISE, MASKS, "wrap"))
