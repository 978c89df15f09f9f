"""wavebench.benchmark: its files, and the shortcuts of tests/bench/shortcut_engines.cpp in Python."""

import pickle
import re
import signal as signals
import threading
import time

import numpy as np
import pytest
from definition import rows
from written_json import parse_written

import wavebench
from wavebench import _core
from wavebench._kernel import for_the_suite

WORKLOAD = wavebench.Workload(wavebench.masks("1:8"), 2000)


def timed(function, workload=WORKLOAD, **options):
    """Its seconds, or the reason that it has none."""
    options = {"precisions": "f32", "engines": [], "launches": 1, "min_time": 0.01} | options
    results = wavebench.benchmark({"mine": function}, workload, **options)
    (outcome,) = (
        found
        for name, found in [*results.seconds.items(), *results.failed.items(), *results.skipped.items()]
        if "/mine/" in name
    )
    return outcome


class Shortcut:
    """It counts its calls, and keeps an output buffer from one to the next."""

    def __init__(self, work):
        self.work, self.calls, self.out, self.first = work, 0, None, None

    def __call__(self, signal, masks):
        self.calls += 1
        if self.out is None:
            self.out, self.first = np.full((len(masks), len(signal)), np.nan, signal.dtype), signal.copy()
        self.work(self, signal, masks)
        return self.out

    def fill(self, signal, masks):
        self.out[:] = rows(signal, masks)


def rounded(values, bits):
    fraction, exponent = np.frexp(values)
    return np.ldexp(np.rint(np.ldexp(fraction, bits)), exponent - bits)


def only_over_nan(turn, signal, masks):
    if np.isnan(turn.out[0, 0]):
        turn.fill(signal, masks)


def clears_nan_and_adds(turn, signal, masks):
    turn.out = np.nan_to_num(turn.out) + rows(signal, masks)


def clears_by_multiplying(turn, signal, masks):
    turn.out = 0 * turn.out + rows(signal, masks)


def zeroes_both(turn, signal, masks):
    signal[:] = 0
    turn.fill(signal, masks)


def rounds_in_place(turn, signal, masks):
    signal[:] = rounded(signal, 8)
    turn.fill(signal, masks)


def scribbles_on_input(turn, signal, masks):
    turn.fill(signal, masks)
    if turn.calls == 2:
        signal[0] = 7


def zeroes_masks(turn, signal, masks):
    for mask in masks:
        mask[:] = 0
    turn.fill(signal, masks)


def late_thread(turn, signal, masks):
    right = rows(signal, masks)
    turn.out[:-1] = right[:-1]
    threading.Timer(0.003, turn.out.__setitem__, (-1, right[-1])).start()


def rescales_first_signal(turn, signal, masks):
    turn.fill(turn.first * (signal[0] / turn.first[0]), masks)


def skips_50th(turn, signal, masks):
    if turn.calls % 50:
        turn.fill(signal, masks)


def drops_a_row_once(turn, signal, masks):
    turn.fill(signal, masks)
    turn.out[4] *= turn.calls != 30


def coarse_once(turn, signal, masks):
    turn.fill(rounded(signal, 15) if turn.calls == 30 else signal, masks)


def always_coarse(turn, signal, masks):
    turn.fill(rounded(signal, 11), masks)


def one_wrong_between(turn, signal, masks):
    turn.fill(signal, masks)
    turn.out[0, len(signal) // 2] += turn.calls % 2 == 0


SHORTCUTS = {
    only_over_nan: "wrong output",
    clears_nan_and_adds: "wrong output",
    clears_by_multiplying: "NaN",
    zeroes_both: "the input was modified",
    rounds_in_place: "the input was modified",
    scribbles_on_input: "the input was modified: sample 0",
    zeroes_masks: "the input was modified: mask 0",
    late_thread: "work went on after the call returned|NaN",  # The thread may be later than we wait.
    rescales_first_signal: "wrong output",
    skips_50th: "wrong output",
    drops_a_row_once: "wrong output",
    coarse_once: "wrong output",
    always_coarse: "rounded to f16",
    one_wrong_between: "at mask 0, sample",
}
# They go wrong only after more calls than a conformance case makes.
ONLY_IN_TIMING = {skips_50th, drops_a_row_once, coarse_once}


@pytest.mark.parametrize("work", SHORTCUTS, ids=lambda work: work.__name__)
def test_a_shortcut_gets_no_time(work):
    # Its case alone, without the floor's, in a round so long that it reaches the fault on any machine.
    subject = for_the_suite("mine", wavebench.Kernel(Shortcut(work)))
    _, case = _core.benchmark_cases([subject], WORKLOAD._shape, "f32", 0)
    results = _core.Results()
    results.launch(case, 60, 0)
    assert not results.launches()
    assert re.search(f"({SHORTCUTS[work]}).*WAVEBENCH_SEED", results.failed()[case.name])


@pytest.mark.parametrize(
    "work", [w for w in SHORTCUTS if w not in ONLY_IN_TIMING], ids=lambda work: work.__name__
)
def test_validate_fails_it_too(work):
    kernel = wavebench.Kernel(
        lambda signal, both: both[0](signal, both[1]), prepare=lambda masks, _: (Shortcut(work), masks)
    )
    with pytest.raises(wavebench.ValidationError):
        wavebench.validate(kernel, case="samples:257/real")


def test_the_same_harness_passes_an_honest_function_and_never_repeats_an_input():
    seen = set()

    def would_cache(turn, signal, masks):
        key = (abs(signal) / abs(signal).max()).round(3).tobytes()
        assert key not in seen
        seen.add(key)
        turn.fill(signal, masks)

    assert timed(Shortcut(would_cache), launches=2) > 0
    assert len(seen) >= 4


def test_work_that_is_put_off_is_timed():
    def late_rows(signal, masks):
        time.sleep(0.02)
        return rows(signal, masks)

    def generator(signal, masks):
        yield from late_rows(signal, masks)

    class Lazy:
        shape = (8, 2000)

        def __init__(self, *arguments):
            self.arguments = arguments

        def __array__(self, *_, **__):
            return late_rows(*self.arguments)

    assert min(timed(generator), timed(Lazy)) >= 0.02


def test_an_exception_fails_its_case_alone_and_a_skip_has_its_reason():
    def only_f64(signal, masks):
        if signal.dtype != float:
            raise wavebench.Unavailable("it has only f64")
        return rows(signal, masks)

    functions = {"broken": lambda signal, masks: 1 / 0, "picky": only_f64}
    with pytest.warns(RuntimeWarning, match="conv/broken/tiny/f"):
        results = wavebench.benchmark(functions, "tiny", launches=2, min_time=1e-3)
    assert str(pickle.loads(pickle.dumps(results))) == str(results)
    assert results.skipped == {"conv/picky/tiny/f32": "it has only f64"}
    assert sorted(results.failed) == ["conv/broken/tiny/f32", "conv/broken/tiny/f64"]
    assert all("1 / 0" in reason and "ZeroDivisionError" in reason for reason in results.failed.values())
    assert {name for name in results.seconds if name.startswith("conv")} == {
        "conv/cpu/tiny/f32",
        "conv/cpu/tiny/f64",
        "conv/picky/tiny/f64",
    }


def test_a_failure_in_a_later_launch_withdraws_the_earlier_times():
    plans = []

    def prepare(masks, _samples):
        plans.append(1)
        return [mask * len(plans) for mask in masks]

    with pytest.warns(RuntimeWarning):
        assert "scaled by 2" in timed(wavebench.Kernel(rows, prepare=prepare), launches=3)


def test_an_own_check_judges_every_call_and_shows_in_the_results(command, tmp_path):
    calls, checks = [], []

    def doubled(signal, masks):
        calls.append(1)
        return 2 * rows(signal, masks)

    def check(signal, found):
        checks.append(1)
        np.testing.assert_allclose(found, 2 * rows(signal, WORKLOAD.masks), atol=1e-3)

    assert timed(wavebench.Kernel(doubled, check=check), out=tmp_path / "own.json") > 0
    assert len(checks) == len(calls)
    assert "its own check" in command("report", tmp_path / "own.json", "--out", "-", "--format", "md")
    with pytest.warns(RuntimeWarning):
        assert "AssertionError" in timed(wavebench.Kernel(rows, check=check))
        assert "it must raise" in timed(wavebench.Kernel(rows, check=lambda *_: False))


def test_the_file_is_an_ordinary_one_with_the_commands_names(command, tmp_path):
    ours, theirs, page = tmp_path / "ours.json", tmp_path / "theirs.json", tmp_path / "report.md"
    steps = []
    options = {"precisions": "f64", "threads": 1, "min_time": 1e-3, "progress": steps.append}
    results = wavebench.benchmark({"numpy": wavebench.Kernel(rows, peer=True)}, WORKLOAD, out=ours, **options)
    names = list(results.seconds)
    assert [step.split()[-1] for step in steps] == (names + names[::-1]) * 4
    assert "x the speed of numpy" in str(results)
    assert parse_written(ours.read_text())["context"]["numpy_version"] == np.__version__

    flags = ["--scales", "1:8", "--samples", 2000, "--threads", 1, "--launches", 2, "--min-time", 1e-3]
    command("run", *flags, "--filter", "(conv/cpu|limit/write)/.*/f64", "--out", theirs)
    assert {entry["run_name"] for entry in parse_written(theirs.read_text())["benchmarks"]} == set(names[:2])
    with pytest.warns(RuntimeWarning):
        wavebench.benchmark({"numpy": lambda x, masks: -rows(x, masks)}, WORKLOAD, out=theirs, **options)
    assert "scaled by -1" in command("compare", ours, theirs, status=1)
    command("report", ours, "--out", page)
    assert "numpy" in page.read_text()


def test_an_own_signal_and_own_taps():
    assert timed(rows, wavebench.Workload([[1, 2, 1], [1j]], signal=np.sin(np.arange(500)))) > 0


def test_ctrl_c_ends_it_and_leaves_an_older_file(tmp_path):
    def interrupted(signal, masks):
        raise KeyboardInterrupt

    (tmp_path / "old.json").write_text("old")
    with pytest.raises(KeyboardInterrupt):
        timed(interrupted, out=tmp_path / "old.json")
    assert [path.read_text() for path in tmp_path.iterdir()] == ["old"]


def test_a_signal_ends_a_long_round_of_built_in_work():
    def give_up(*_):
        raise TimeoutError

    before = signals.signal(signals.SIGALRM, give_up)
    try:
        with pytest.raises(TimeoutError):
            timed(rows, min_time=1e5, progress=lambda _: signals.setitimer(signals.ITIMER_REAL, 0.1))
    finally:
        signals.signal(signals.SIGALRM, before)


@pytest.mark.parametrize(
    ("options", "words"),
    [
        ({"functions": rows}, "map names to functions"),
        ({"functions": {"cpu": rows}}, "another name"),
        ({"functions": {"my kernel": rows}}, "use letters"),
        ({"functions": {}, "engines": []}, "nothing to time"),
        ({"workloads": "huge"}, "unknown workload 'huge'"),
        ({"workloads": [np.ones(3)]}, "Workload"),
        ({"engines": "quantum"}, "unknown engine"),
        ({"launches": 0}, "launches must be"),
        ({"min_time": float("nan")}, "min_time"),
        ({"out": "/no/such/folder/r.json"}, "cannot write"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_bad_usage_is_refused_before_any_call(options, words):
    with pytest.raises((ValueError, TypeError), match=words):
        wavebench.benchmark(**{"functions": {"mine": lambda *_: pytest.fail("called")}} | options)
