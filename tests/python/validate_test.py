"""wavebench.validate, on sound functions and on those with one planted fault."""

import pickle
import unittest
from pathlib import Path

import numpy as np
import pytest
from definition import rows
from written_json import parse_written

import wavebench

SMALL = "samples:33/"


def with_masks(change):
    return lambda signal, masks: rows(signal, [change(mask) for mask in masks])


def with_rows(change):
    return lambda signal, masks: change(rows(signal, masks))


def with_one_element(value):
    def spoil(result):
        result[len(result) // 2, result.shape[1] // 2] = value
        return result

    return with_rows(spoil)


def narrowed(dtype):
    return lambda signal, masks: rows(
        signal.astype(dtype).astype(signal.dtype), [m.astype(dtype) for m in masks]
    )


def keeps_first_signal(signal, prepared):
    masks, kept = prepared
    return rows(kept.setdefault("signal", signal.copy()), masks)


def caches_by_address(signal, prepared):
    masks, kept = prepared
    return kept.setdefault(signal.ctypes.data, rows(signal, masks))


def with_state(function):
    return wavebench.Kernel(function, prepare=lambda masks, _: (masks, {}))


def reads_past_signal(signal, masks):
    return rows(np.lib.stride_tricks.as_strided(signal, (len(signal) + 1,)), masks)[:, :-1]


def needs_alignment(signal, masks):
    return rows(signal, masks) * (signal.ctypes.data % 16 == 0)


def leaks_between_rows(result):
    result[1:] += np.finfo(result.dtype).eps / 64 * result[:-1]
    return result


FAULTS = {
    "dropped last tap": (
        with_masks(lambda h: np.append(h[:-1], h[0] * 0)),
        "one-long-mask/real",
        "missing the last tap",
    ),
    "shift": (lambda x, masks: rows(np.append(x[0] * 0, x[:-1]), masks), SMALL, "shifted 1 sample late"),
    "correlation": (with_masks(np.flip), SMALL, "the mask is not flipped"),
    "conjugate": (with_masks(np.conj), "samples:33/complex", "every row is conjugated"),
    "off centre": (with_masks(lambda h: np.pad(h, (0, 1 - len(h) % 2))), SMALL, "even length are shifted"),
    "circular": (lambda x, masks: rows(x, masks, "wrap"), "samples:257/real", "wrap"),
    "one NaN": (with_one_element(np.nan), SMALL, "ratio inf at mask 6, sample 16"),
    "zeros": (with_rows(np.zeros_like), SMALL, "wrongly zero"),
    "half precision": (narrowed(np.float16), "only-long-masks/real", "rounded to f16"),
    "keeps its first signal": (with_state(keeps_first_signal), SMALL, "run 2"),
    "caches by address": (with_state(caches_by_address), SMALL, "run 3"),
    "reads past the signal": (reads_past_signal, SMALL, "NaN"),
    "needs alignment": (needs_alignment, SMALL, "unaligned"),
    "leaks between rows": (with_rows(leaks_between_rows), "uneven-rows/real", "run 1"),
    "transposed": (with_rows(np.transpose), SMALL, "transpose it"),
    "a row short": (with_rows(lambda y: y[1:]), SMALL, "11 rows for 12 masks"),
    "flat": (with_rows(np.ravel), SMALL, "the shape (396,)"),
    "full": (lambda x, masks: [np.convolve(x, h) for h in masks], SMALL, "mode='full'"),
    "numpy's same": (
        lambda x, masks: [np.convolve(x, h, "same") for h in masks],
        SMALL,
        "as long as the mask",
    ),
    "real part": (with_rows(np.real), "samples:33/complex", "these masks give complex rows"),
    "text": (with_rows(lambda y: y.astype(str)), SMALL, "row 0 is of <U"),
    "nothing": (lambda x, masks: None, SMALL, "it returned NoneType"),
    "exits": (lambda x, masks: exit(0), SMALL, "SystemExit"),
}


@pytest.mark.parametrize("fault", FAULTS)
@pytest.mark.parametrize("precision", ["f32", "f64"])
def test_a_planted_fault_is_diagnosed_where_the_sound_function_passes(fault, precision):
    function, case, words = FAULTS[fault]
    assert wavebench.validate(rows, case=case, precisions=precision)
    validation = wavebench.validate(function, case=case, precisions=precision, check=False)
    assert (bool(validation), validation.verdict) == (False, "failed")
    assert words in validation.failures[0].reason


def test_single_precision_does_not_pass_as_double():
    with pytest.raises(AssertionError, match="the signal and the taps were rounded to f32") as caught:
        wavebench.validate(narrowed(np.float32), case="samples:33/real")
    assert [failure.precision for failure in caught.value.validation.failures] == ["f64"]
    assert "add case='samples:33/real', precisions='f64'" in str(caught.value)
    assert "the rows came back as float32" in str(
        wavebench.validate(with_rows(np.float32), case="samples:33/real", check=False)
    )
    assert str(pickle.loads(pickle.dumps(caught.value))) == str(caught.value)


def test_the_whole_suite_passes_a_filter_bank_and_its_file_reaches_the_report(command, tmp_path):
    path = tmp_path / "validation.json"
    kernel = wavebench.Kernel(lambda signal, bank: bank(signal), prepare=wavebench.FilterBank)
    wavebench.validate(kernel, name="mine", precisions="f32", out=path)
    (result,) = parse_written(path.read_text(), "validation.schema.json")["engines"]
    assert (result["name"], result["passed"]) == ("mine/f32", len(wavebench.conformance_cases()))
    command("report", Path("results/reference.json"), path, "--out", tmp_path / "report.md")
    assert "mine/f32" in (tmp_path / "report.md").read_text()


def test_rows_may_come_in_any_form():
    for form in (list, iter, np.asfortranarray, lambda y: y.tolist(), lambda y: y.astype(np.clongdouble)):
        wavebench.validate(with_rows(form), case="samples:33/complex")
    wavebench.validate(with_rows(np.squeeze), case="one-short-mask/")
    wavebench.validate(wavebench.Kernel(lambda x, masks: rows(np.array(x), masks), convert=list), case=SMALL)
    wavebench.validate("fftw", case=SMALL)


def test_an_exception_fails_its_case_with_the_traceback():
    def brittle(signal, masks):
        if np.iscomplexobj(masks[0]):
            raise KeyError("no complex taps \udcff")
        return rows(signal, masks)

    validation = wavebench.validate(brittle, case=SMALL, precisions="f64", check=False)
    (failure,) = validation.failures
    assert (failure.case, validation.to_dict()["engines"][0]["passed"]) == ("samples:33/complex", 1)
    for words in ("Traceback", f'File "{__file__}"', "in brittle", "KeyError: 'no complex taps"):
        assert words in failure.reason
    assert "_trial.py" not in failure.reason


def test_skips_are_shown_and_are_no_pass():
    def upto(limit):
        def function(signal, masks):
            if len(signal) > limit:
                raise wavebench.Unavailable("too long for me")
            return rows(signal, masks)

        return function

    assert "skipped: too long for me" in str(wavebench.validate(upto(200), case="samples:1"))
    with pytest.raises(wavebench.ValidationError, match="most cases were skipped"):
        wavebench.validate(upto(1), case="samples:1")
    with pytest.raises(wavebench.Unavailable, match="nothing was validated") as caught:
        wavebench.validate(upto(0), case=SMALL)
    assert isinstance(caught.value, unittest.SkipTest)


def test_a_direct_sum_of_real_masks_passes_without_the_slow_cases():
    def real_only(signal, masks):
        if np.iscomplexobj(masks[0]):
            raise wavebench.Unavailable("no complex masks")
        return rows(signal, masks)

    validation = wavebench.validate(wavebench.Kernel(real_only, cost_per_tap=True), precisions="f64")
    assert "skipped: no complex masks" in str(validation)
    skipped = {item["name"]: item["reason"] for item in validation.to_dict()["engines"][0]["skipped"]}
    assert "too slow" in skipped["window-in-long-signal/real"]


def test_ctrl_c_ends_the_suite_and_the_function_may_keep_its_arrays():
    seen = []

    def interrupted(signal, masks):
        seen.append((signal, masks))
        raise KeyboardInterrupt

    with pytest.raises(KeyboardInterrupt):
        wavebench.validate(interrupted)
    assert wavebench.validate(rows, case=SMALL)
    assert len(seen) == 1
    assert np.isfinite(rows(*seen[0])).all()


@pytest.mark.parametrize(
    ("options", "words"),
    [
        ({"function": 3}, "must be callable"),
        ({"function": wavebench.Kernel(rows, check=print)}, "accuracy rule"),
        ({"case": "nothing"}, "no conformance case"),
        ({"precisions": "f16"}, "one of f32, f64"),
        ({"precisions": np.float32}, "one of f32, f64"),
        ({"precisions": []}, "empty"),
        ({"seed": -1}, "seed must be"),
        ({"name": "a/b"}, "use letters"),
        ({"out": "/no/such/folder/v.json"}, "cannot write"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_bad_usage_is_refused(options, words):
    with pytest.raises((ValueError, TypeError), match=words):
        wavebench.validate(**{"function": rows} | options)
