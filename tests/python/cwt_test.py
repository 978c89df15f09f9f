"""wavebench.cwt against pywt.cwt itself."""

import functools
import inspect
import subprocess
import sys
import warnings

import numpy as np
import pytest
import pywt

import wavebench

IS_CURRENT = "precision" in inspect.signature(pywt.cwt).parameters
cwt = wavebench.cwt if IS_CURRENT else functools.partial(wavebench.cwt, precision=10)
needs_current = pytest.mark.skipif(not IS_CURRENT, reason="needs PyWavelets 1.9")

NOISE = np.random.default_rng(0).standard_normal(120)
NAMES = ["morl", "mexh", *(f"{family}{order}" for family in ("gaus", "cgau") for order in range(1, 9))]


def assert_same(data, scales, wavelet, *more, **options):
    expected, their_frequencies = pywt.cwt(data, scales, wavelet, *more, **options)
    found, frequencies = cwt(data, scales, wavelet, *more, **options)
    assert (found.shape, found.dtype, found.flags.c_contiguous) == (expected.shape, expected.dtype, True)
    assert (frequencies.shape, frequencies.dtype) == (their_frequencies.shape, their_frequencies.dtype)
    np.testing.assert_allclose(frequencies, their_frequencies, rtol=1e-14)
    is_finite = np.isfinite(expected)
    np.testing.assert_array_equal(np.isfinite(found), is_finite)
    samples = np.asarray(data, complex)
    largest = abs(samples[np.isfinite(samples)]).max(initial=0)
    for ours, theirs, keep, scale in zip(found, expected, is_finite, np.atleast_1d(scales), strict=True):
        # PyWavelets' own rounding: it sums about `scale` large terms, and multiplies by its root.
        limit = 60 * np.finfo(found.dtype).eps * largest * max(1, float(scale))
        np.testing.assert_allclose(ours[keep], theirs[keep], rtol=0, atol=limit)


def draw_wavelet(random):
    bandwidth, centre = (round(random.uniform(0.3, 3), random.integers(1, 4)) for _ in range(2))
    family = random.choice(["cmor", "shan", f"fbsp{random.integers(1, 4)}-"])
    name = str(random.choice(NAMES)) if random.random() < 0.6 else f"{family}{bandwidth}-{centre}"
    return pywt.ContinuousWavelet(name) if random.random() < 0.25 else name


def draw_scales(random):
    count = random.integers(1, 6)
    whole, any_size = random.integers(1, 70, count), np.exp(random.uniform(-1.5, 5, count))
    kinds = [whole, whole.tolist(), whole.astype(np.uint8), any_size, any_size.astype(np.float32), whole / 4]
    return [*kinds, int(whole[0]), float(any_size[0])][random.integers(8)]


def draw_data(random):
    shape = random.integers(1, 5, random.integers(1, 5))
    axis = int(random.integers(-len(shape), len(shape)))
    shape[axis] = np.exp(random.uniform(0, 6))
    steps = random.choice([1, 1, 2, -1, -3], len(shape))
    dtype = np.dtype(random.choice(["f8", "f8", "f4", "f4", "c16", "c8", "f2", "i2", "i8", "u1", "?", ">f8"]))
    values = random.standard_normal((2, *shape * abs(steps))) * 30
    values = (
        values[0] + 1j * values[1]
        if dtype.kind == "c"
        else abs(values[0])
        if dtype.kind == "u"
        else values[0]
    )
    data = values.astype(dtype, order=random.choice(["C", "F"]))[tuple(slice(None, None, s) for s in steps)]
    return data.tolist() if dtype.kind != "c" and random.random() < 0.1 else data, axis


@pytest.mark.parametrize("seed", range(600))
def test_a_seeded_call_agrees(seed):
    random = np.random.default_rng(seed)
    data, axis = draw_data(random)
    options = {"precision": int(random.integers(7, 15))} if IS_CURRENT and random.random() < 0.3 else {}
    period, method = random.uniform(0.01, 5), random.choice(["conv", "fft"])
    assert_same(data, draw_scales(random), draw_wavelet(random), period, method, axis, **options)


@needs_current
@pytest.mark.parametrize(("wavelet", "least"), [("gaus1", 0.01), ("shan1.5-1.0", 0.1)])
def test_float32_data_gets_the_taps_of_the_rounded_grid(wavelet, least):
    data, scales = NOISE.astype(np.float32), np.arange(1, 65)
    assert_same(data, scales, wavelet)
    single, double = cwt(data, scales, wavelet)[0], cwt(data.astype(float), scales, wavelet)[0]
    assert max(np.linalg.norm(single - double, axis=1) / np.linalg.norm(double, axis=1)) > least
    masks = wavebench.masks(scales, wavelet, table_precision="f32")
    np.testing.assert_allclose(wavebench.FilterBank(masks, len(data))(data), single, rtol=0, atol=1e-5)


def test_a_wavelet_object_is_taken_as_it_has_been_changed():
    wavelet = pywt.ContinuousWavelet("cmor1.5-1.0")
    wavelet.lower_bound, wavelet.upper_bound, wavelet.center_frequency = -3, 4.5, 0.7
    for data in (NOISE, NOISE.astype(np.float32)):
        assert_same(data, [1, 2.5, 20], wavelet)
        assert_same(data, [1, 2.5, 20], pywt.ContinuousWavelet("cgau3", dtype=np.float32))


@pytest.mark.parametrize("name", ["MORL", "Cmor1.5-1.0", "cmor-1.5-1.0", "shan1.5_1", "cmor.5-1."])
def test_other_spellings(name):
    assert_same(NOISE, [3], name)


@pytest.mark.parametrize("name", ["cmor", "shan", "fbsp"])
def test_a_family_without_parameters_has_the_same_defaults_and_a_warning(name):
    with pytest.warns(FutureWarning, match="its parameters") as caught:
        wavebench.cwt(NOISE, [3], name)
    assert caught[0].filename == __file__
    with warnings.catch_warnings():
        warnings.simplefilter("ignore")
        assert_same(NOISE, [3], name)


@pytest.mark.filterwarnings("ignore:invalid value")
@pytest.mark.parametrize("method", ["conv", "fft"])
@pytest.mark.parametrize("gap", [np.nan, np.inf])
def test_a_gap_spreads_as_far(method, gap):
    data = np.array([NOISE, NOISE, NOISE])
    data[0, 50] = data[1, 0] = data[1, -2] = gap
    for wavelet in ("morl", "cgau2"):
        assert_same(data, [0.2, 1, 1.05, 2.3, 30], wavelet, method=method)


@pytest.mark.parametrize(
    ("data", "scales"), [(NOISE, []), (np.zeros((0, 5)), [2]), ([7], 2), (NOISE, range(1, 4))]
)
def test_the_smallest_inputs(data, scales):
    assert_same(data, scales, "cgau1")


MISTAKES = [
    *({"scales": scales} for scales in (0, [1, -1], [np.nan], [np.inf], [0.01], [[1, 2]], None, ["a"])),
    *({"wavelet": name} for name in ("xx", "gaus9", "cmor1", "fbsp1.5-1-1", "db2", "db99", "", None, 3)),
    {"wavelet": pywt.Wavelet("haar")},
    *({"data": data} for data in ([], 3.0, None, ["a"], [[1, 2], [3]], np.zeros((5, 0)))),
    *({"data": np.ones((3, 9)), "axis": axis} for axis in (2, -3, None, (0,), 1.0)),
    {"method": "direct"},
    {"sampling_period": "a"},
    {"precision": None},
]


@needs_current
@pytest.mark.parametrize("mistake", MISTAKES, ids=str)
def test_a_mistake_raises_the_same_kind_of_error(mistake):
    arguments = {"data": NOISE, "scales": [2], "wavelet": "morl"} | mistake
    with pytest.raises((ValueError, TypeError, AttributeError, IndexError)) as theirs:
        pywt.cwt(**arguments)
    with pytest.raises(theirs.type):
        wavebench.cwt(**arguments)


def test_a_huge_scale_is_refused_at_once():
    with pytest.raises(ValueError, match=r"scales\[1\] is too large"):
        wavebench.cwt(NOISE, [1, 1e12], "morl")


def test_it_needs_no_other_library():
    script = (
        "import sys, wavebench; wavebench.cwt([1, 2], 1, 'morl'); print({'pywt', 'scipy'} & set(sys.modules))"
    )
    assert subprocess.check_output([sys.executable, "-I", "-c", script], text=True) == "set()\n"


@needs_current
@pytest.mark.parametrize("wavelet", ["gaus1", "shan1.5-1.0"])
def test_the_command_names_the_rounded_grid_as_the_cause(command, tmp_path, wavelet):
    signal, result = tmp_path / "signal.npy", tmp_path / "result.npy"
    data = np.random.default_rng(1).standard_normal(3000).astype(np.float32)
    np.save(signal, data)
    flags = ["validate", "--against", result, signal, "--scales", "1:64", "--wavelet", wavelet]
    for transform in (pywt.cwt, wavebench.cwt):
        np.save(result, transform(data, np.arange(1, 65), wavelet)[0])
        assert "right for --table-precision f32, as PyWavelets rounds its grid" in command(*flags, status=1)
    command(*flags, "--table-precision", "f32")
