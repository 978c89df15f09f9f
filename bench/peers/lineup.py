"""Chooses each contender's fastest form, and has wavebench.benchmark time those beside the engine."""

import functools
from collections.abc import Callable, Sequence

import wavebench
from peers.contest import Array, Contender, Contest
from peers.table import Line

# A quick call is repeated for this long in a round, so that the clock and waking threads hardly count.
SECONDS_A_ROUND = 0.1


def _case_of(name: str, results: wavebench.Results) -> str:
    """A GPU engine has several. The last includes its copies, as a peer's time does."""
    cases = [*results.launches, *results.failed, *results.skipped]
    return max((case for case in cases if case.startswith(f"conv/{name}/")), key=len)


def _fastest_form(contender: Contender, benchmark: Callable[..., wavebench.Results]) -> str:
    """A form that fails comes first, so that its failure reaches the results."""
    if len(contender.forms) == 1:
        return next(iter(contender.forms))

    def seconds(form: str) -> float:
        results = benchmark({contender.name: contender.forms[form]}, engines=[], launches=1)
        return results.seconds.get(_case_of(contender.name, results), 0)

    return min(contender.forms, key=seconds)


def _with_planning(contest: Contest) -> wavebench.Kernel:
    def run(signal: Array, output: Array) -> object:
        return contest.filter_bank()(signal, out=output)

    return wavebench.Kernel(run, prepare=lambda *_: contest.new_output(), threads=contest.threads)


def hold(
    contest: Contest, peers: Sequence[Contender], rounds: int, planning: bool, progress: Callable[[str], None]
) -> tuple[list[Line], wavebench.Results]:
    benchmark = functools.partial(
        wavebench.benchmark,
        workloads=contest.workload,
        precisions=contest.precision,
        threads=contest.threads,
        min_time=SECONDS_A_ROUND,
    )
    forms = {}
    for peer in peers:
        progress(f"warming up {peer.name}")
        forms[peer.name] = _fastest_form(peer, benchmark)
    baseline = f"{contest.engine}-with-planning" if planning else contest.engine
    kernels = {baseline: _with_planning(contest)} if planning else {}
    kernels |= {peer.name: peer.forms[forms[peer.name]] for peer in peers}
    results = benchmark(kernels, engines=contest.engine, launches=rounds, progress=progress)
    lines = [
        Line(_case_of(baseline, results), contest.engine, f"planned {'every time' if planning else 'once'}")
    ]
    lines += [Line(_case_of(peer.name, results), peer.title, forms[peer.name]) for peer in peers]
    return lines, results
