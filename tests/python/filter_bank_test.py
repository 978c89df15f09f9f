"""wavebench.masks and wavebench.FilterBank, on the host's arrays."""

import json
import os
import pickle
import subprocess
import sys
import textwrap
import tracemalloc
from concurrent.futures import ThreadPoolExecutor

import numpy as np
import pytest
from definition import assert_close, reduced, rows

import wavebench
from wavebench import FilterBank

EDGES = ["zero", "reflect", "symmetric", "wrap", "edge"]
OUTPUTS = ["coefficients", "magnitude", "power"]
MASKS = wavebench.masks("1:6", "gaus1")
NOISE = np.random.default_rng(0).standard_normal((4, 300))


def run_script(script):
    done = subprocess.run(
        [sys.executable, "-I", "-c", "import numpy as np, wavebench\n" + textwrap.dedent(script)],
        env=os.environ | {"OMP_NUM_THREADS": "2"},
        capture_output=True,
        text=True,
        timeout=300,
    )
    assert done.returncode == 0, done.stderr
    return done.stdout


@pytest.mark.parametrize("seed", range(150))
def test_a_seeded_plan_gives_the_definition(seed):
    random = np.random.default_rng(seed)
    samples, unit = int(np.exp(random.uniform(0, 7))), random.choice([0, 1j]) or 0
    lengths = np.exp(random.uniform(0, 6, random.integers(1, 5))).astype(int)
    masks = [random.standard_normal(n) + unit * random.standard_normal(n) for n in lengths]
    options = {
        "edges": random.choice(EDGES),
        "hop": random.choice([1, 1, 2, 7, 16, 5000]),
        "output": random.choice(OUTPUTS),
    }
    engine = random.choice(["cpu", "cpu", "direct", "fftw", "gpu-fft"])
    bank = FilterBank(masks, samples, engine, device="host", **options)
    for batch in [(), (1,), (2, 3)]:
        signals = random.standard_normal((*batch, samples)).astype(random.choice(["f4", "f8"]))
        found = bank(signals)
        assert found.real.dtype == signals.dtype
        assert found.shape == batch + bank.shape
        assert_close(found, reduced(signals, masks, **options))


def test_masks_are_those_of_the_command(command):
    options = {"recipe": "exact", "norm": "sqrt", "extent": 3, "jitter": 0.1, "dither": 0.01, "seed": 7}
    flags = [f"--{'masks' if name == 'recipe' else name}={value}" for name, value in options.items()]
    for ours, more in [
        ({"scales": "2,7/2"}, "--scales=2,7/2"),
        ({"frequencies": [4, 8], "fs": 64}, "--freqs=4:8:2"),
    ]:
        theirs = json.loads(command("masks", "--wavelet=mexh", "--fs=64", more, *flags))
        assert [mask.tolist() for mask in wavebench.masks(wavelet="mexh", **ours, **options)] == theirs


def test_a_bank_cannot_be_changed_and_knows_its_recipe():
    own = [np.ones(3), [1j, 2]]
    masks = wavebench.Masks(own)
    own[0][:] = 5
    assert (masks[0].tolist(), masks.is_complex, masks.scales) == ([1, 1, 1], True, None)
    with pytest.raises(ValueError, match="read-only"):
        masks[0][0] = 2
    assert (len(MASKS), MASKS.scales.tolist(), MASKS.wavelet, MASKS.recipe) == (
        6,
        [*range(1, 7)],
        "gaus1",
        "pywt",
    )


def test_masks_know_their_frequencies():
    np.testing.assert_allclose(wavebench.masks(frequencies=[4, 30], fs=250).frequencies, [4, 30])
    np.testing.assert_allclose(wavebench.masks([2, 5], "cmor1.5-0.8", fs=10).frequencies, [4, 1.6])


def test_any_real_signal_is_taken():
    bank, whole = FilterBank(MASKS, 300), np.rint(NOISE * 9)
    unaligned = np.frombuffer(b"x" + whole.tobytes(), offset=1).reshape(whole.shape)
    for given in [
        whole.tolist(),
        whole.astype("i1"),
        whole.astype(">f8"),
        np.asfortranarray(whole),
        unaligned,
    ]:
        np.testing.assert_array_equal(bank(given), bank(whole), strict=True)
    assert FilterBank(MASKS, 300, dtype=np.float32)(whole).dtype == np.float32
    assert bank(np.zeros((0, 300))).shape == (0, 6, 300)


@pytest.mark.parametrize(
    "masks", [MASKS, MASKS[:1], wavebench.masks([2, 3], "cgau1")], ids=["real", "one", "complex"]
)
def test_out_may_have_gaps_or_its_axes_swapped(masks):
    bank, expected = FilterBank(masks, 300), reduced(NOISE, masks)
    wide = np.full((4, len(masks) + 1, 311), 7, expected.dtype)
    for out in [wide[:, 1:, 5:305], np.empty((len(masks), 4, 300), expected.dtype).swapaxes(0, 1)]:
        assert bank(NOISE, out=out) is out
        assert_close(out, expected)
    assert np.count_nonzero(wide == 7) == wide.size - expected.size


def test_nothing_is_copied():
    signal, out = np.zeros(1 << 18), np.empty((6, 1 << 18))
    signal.flags.writeable = False
    bank = FilterBank(MASKS, len(signal))
    tracemalloc.start()
    bank(signal, out=out)
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert peak < signal.nbytes / 10


@pytest.mark.parametrize(
    ("options", "words"),
    [
        ({"masks": []}, "no masks"),
        ({"masks": [[1], []]}, "mask 1 has no taps"),
        ({"masks": [[1, np.nan]]}, "tap 1 of mask 0 is nan"),
        ({"masks": np.ones((2, 2, 2))}, "mask 0 must be a 1-D array"),
        ({"masks": "morl"}, "arrays of taps"),
        ({"masks": [[1e300]], "dtype": "f4"}, "does not fit in f32"),
        ({"samples": 0}, "samples must be from 1"),
        ({"samples": 1e3}, "whole number"),
        ({"engine": "quantum"}, "use one of direct, fftw, cpu"),
        ({"hop": 0}, "hop must be from 1"),
        ({"output": "phase"}, "one of coefficients"),
        ({"edges": "mirror"}, "use zero, reflect"),
        ({"dtype": complex}, "one of float32, float64"),
        ({"threads": -1}, "threads must be from 0"),
        ({"engine": "fftw", "variant": "avx2"}, "no variants"),
        ({"settings": {"speed": 1}}, "leave out settings"),
    ],
    ids=str,
)
def test_a_bad_plan_is_refused_with_its_cause(options, words):
    with pytest.raises((ValueError, TypeError), match=words):
        FilterBank(**{"masks": MASKS, "samples": 300} | options)


@pytest.mark.parametrize(
    ("options", "words"),
    [
        ({}, "either scales or frequencies"),
        ({"scales": [1, 0]}, "above zero"),
        ({"scales": [[1]]}, "1-D"),
        ({"scales": 1e12}, "too large"),
        ({"scales": 1, "norm": "sqrt"}, "^norm does not apply .* use recipe exact"),
        ({"scales": 1, "fs": -1}, "fs must be"),
        ({"frequencies": [1, 0]}, "above zero"),
    ],
    ids=str,
)
def test_bad_masks_are_refused_with_their_cause(options, words):
    with pytest.raises((ValueError, TypeError), match=words):
        wavebench.masks(**options)


def test_a_bad_call_is_refused_and_writes_nothing():
    bank, out, gap = FilterBank(MASKS, 300), np.zeros((4, 6, 300)), NOISE.copy()
    gap[3, 17] = np.inf
    overlapping = np.lib.stride_tricks.as_strided(out, out.shape, (8, 2400, 8))
    for signal, to, words in [
        (gap, out, "sample 17 of signal 3 .* is inf"),
        (NOISE.T, out, r"300 samples on the last axis.*\(300, 4\)"),
        (3.0, None, "last axis"),
        (NOISE * 1j, out, "real numbers"),
        (NOISE[0], out, r"float64 with the shape \(6, 300\), not"),
        (NOISE.astype("f4"), out, "must be float32"),
        (NOISE, out[..., ::-1], "contiguous"),
        (NOISE, out[::-1], "backwards"),
        (NOISE, overlapping, "overlap"),
        (NOISE, np.broadcast_to(0.0, out.shape), "writable"),
        (NOISE, out.tolist(), "writable array"),
        (out[0, :4], out, "overlaps the signal"),
    ]:
        with pytest.raises((ValueError, TypeError), match=words):
            bank(signal, out=to)
    assert not out.any()
    with pytest.raises(ValueError, match="too large for float32"):
        FilterBank(MASKS, 300, dtype="f4")(NOISE * 1e300)


def test_a_gpu_engine_without_a_gpu_says_so_when_it_is_planned():
    try:
        bank = FilterBank(MASKS, 300, "gpu-fft")
    except wavebench.Unavailable as reason:
        assert "no GPU" in str(reason)
    else:
        assert_close(bank(NOISE), reduced(NOISE, MASKS))


def test_a_bank_can_be_pickled():
    bank = FilterBank(MASKS, 300, hop=3, edges="wrap", output="power", dtype="f4")
    np.testing.assert_array_equal(pickle.loads(pickle.dumps(bank))(NOISE), bank(NOISE), strict=True)


@pytest.mark.parametrize("engine", ["cpu", "fftw"])
def test_threads_share_one_bank(engine):
    bank = FilterBank(MASKS, 50_000, engine, edges="reflect")
    signals = np.random.default_rng(1).standard_normal((40, 50_000))
    with ThreadPoolExecutor(5) as pool:
        for signal, found in zip(signals, pool.map(bank, signals), strict=True):
            assert_close(found, rows(signal, MASKS, "reflect"))


def test_another_thread_runs_during_a_call_and_ctrl_c_ends_it():
    # The call would take hours. The other thread sees it begin only if the GIL is released.
    script = """
        import os, signal, threading, time
        bank = wavebench.FilterBank([np.ones(1 << 20)], 1 << 23, "direct")
        out = np.zeros((1, 1 << 23))
        def interrupt():
            while not out[0, 0]:
                time.sleep(0.01)
            os.kill(os.getpid(), signal.SIGINT)
        signal.signal(signal.SIGINT, signal.default_int_handler)
        threading.Thread(target=interrupt, daemon=True).start()
        try:
            bank(np.ones(1 << 23), out=out)
        except KeyboardInterrupt:
            print("interrupted", out[0, -1])
    """
    assert run_script(script) == "interrupted 0.0\n"


def test_a_forked_child_uses_the_parents_bank_and_new_ones_while_a_thread_is_busy():
    script = """
        import multiprocessing, threading
        masks, x = wavebench.masks("1:32"), np.random.default_rng(0).standard_normal(100_000)
        bank = wavebench.FilterBank(masks, len(x), threads=2)
        expected, is_over = bank(x), threading.Event()
        def work(_=None):
            planned = wavebench.FilterBank(masks[:2], 500, "fftw")(x[:500])
            return bool(planned.any() and (bank(x) == expected).all())
        def keep_busy():
            while not is_over.is_set():
                work()
        busy = threading.Thread(target=keep_busy)
        busy.start()
        for _ in range(4):
            with multiprocessing.get_context("fork").Pool(2) as pool:
                assert all(pool.map(work, range(2)))
            assert work()
        is_over.set()
        busy.join()
        print("done")
    """
    assert run_script(script) == "done\n"
