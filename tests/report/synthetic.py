"""Result files with made-up times, round enough that the right answers can be worked out by eye."""

import json
import os
import subprocess
import tempfile
import unittest
from pathlib import Path

WAVEBENCH = os.environ["WAVEBENCH"]
MARKUP = "<img src=x onerror=document.title='run'></script>{{script}} \"'&amp; | *a* [b](c) `d`"


def case(name, seconds, launches=3, labels=None, **counters):
    """Launches that are 1% apart, about a median of `seconds`."""
    entries = []
    for launch in range(launches):
        factor = 1 + 0.01 * (launch - (launches - 1) / 2)
        scaled = {key: value / factor if "per_second" in key else value for key, value in counters.items()}
        time = {"real_time": seconds * factor * 1e9, "cpu_time": seconds * factor * 1e9, "time_unit": "ns"}
        entry = {"name": name, "run_type": "iteration", "launch": launch, "iterations": 1}
        entries.append(entry | time | scaled | {"labels": labels or {}})
    return entries


def conv(engine, job, seconds, floor="write", launches=3, **counters):
    labels = {"floor": f"limit/{floor}/{job}", "item": "coef"}
    counters = {"items_per_second": 1e8 / seconds, "error_ratio": 0.25, "rel_l2": 2e-7} | counters
    return case(f"conv/{engine}/{job}", seconds, launches, labels, **counters)


def results(benchmarks=(), failed=(), skipped=(), findings=(), **context):
    machine = {"wavebench_schema": 1, "wavebench_version": "0", "cpu": "Synthetic CPU", "threads": 2}
    return {
        "context": machine | {"date": "2001-01-01T00:00:00Z"} | context,
        "benchmarks": list(benchmarks),
        "failed": [{"name": name, "reason": reason} for name, reason in failed],
        "skipped": [{"name": name, "reason": reason} for name, reason in skipped],
        "findings": [{"name": name, "detail": detail} for name, detail in findings],
    }


def engines(cpu_seconds=0.02, launches=3):
    entries = []
    for job, cpu, fftw in [
        ("morlet/f32", cpu_seconds, 0.6),
        ("short/f32", 0.03, 0.09),
        ("tiny/f32", 0.2, 0.1),
    ]:
        entries += case(f"limit/write/{job}", 0.01, launches, bytes_per_second=4e10)
        entries += conv("cpu", job, cpu, launches=launches) + conv(
            "fftw", job, fftw, launches=launches, rel_l2=3e-7
        )
    return entries


def sweep():
    entries = []
    for taps in [4, 16, 64, 256]:
        entries += conv("direct", f"sweep/f32/taps:{taps}", taps * 1e-3)
        entries += conv("fftw", f"sweep/f32/taps:{taps}", 0.03)
    return entries


def gpu():
    """Whole seconds, which no GPU would take: these are not measurements."""
    entries = case("limit/gpu-write/morlet/f32", 0.5) + case("limit/gpu-fma/f32", 1, items_per_second=100)
    for engine, seconds in [("gpu-naive", 8), ("gpu-tiered", 2)]:
        entries += conv(engine, "morlet/f32", seconds, "gpu-write", flops_per_second=100 / seconds)
        entries += conv(engine, "morlet/f32/cache:hot", seconds / 2, "gpu-write")
        entries += conv(engine, "morlet/f32/timing:end-to-end", seconds + 4, "none")
    return entries


def kernels(engine, job, seconds, flops=None, labels=None):
    """A kernel time that moves 1e9 bytes."""
    rates = {"bytes_per_second": 1e9 / seconds} | ({"flops_per_second": flops / seconds} if flops else {})
    entries = conv(engine, job, seconds, "gpu-write", sm_clock_mhz=1500, **rates)
    return [entry | {"labels": entry["labels"] | (labels or {})} for entry in entries]


def roofline():
    """A device with 1 GB/s and 10 GFLOP/s, as no GPU has. The user's engine `mine` is among its engines."""
    tile = {"kernel/tile": "registers=40 shared=1024 dynamic_shared=0 local=8 arch=sm_110 ptx=compute_100"}
    entries = case("limit/gpu-copy", 1, bytes_per_second=1e9)
    entries += case("limit/gpu-fma/f32", 1, items_per_second=1e10, labels={"item": "FLOP"})
    entries += kernels("mine", "short/f32", 2, 2e9, tile) + kernels("mine", "morlet/f32", 40, 1e11, tile)
    entries += kernels("mine", "short/f32/cache:hot", 0.8, 2e9, tile)
    entries += kernels("gpu-tiered", "short/f32", 1, 2e9) + kernels("gpu-tiered", "morlet/f32", 12.5, 1e11)
    entries += kernels("gpu-fft", "morlet/f32", 4)
    return results(entries) | {"gpu_engines": ["mine", "gpu-tiered", "gpu-fft"]}


def mpi():
    entries = case("mpi/barrier/ranks:2", 5e-7)
    for size in [8, 1024, 4 << 20]:
        seconds = 1e-6 + size / 1e10
        entries += case(f"mpi/broadcast/ranks:2/bytes:{size}", seconds, bytes_per_second=size / seconds)
    for ranks in [1, 2, 4]:
        labels = {"oversubscribed": "true"} if ranks == 4 else {}
        for name, fairness in [("lock/mcs", 1), ("lock/classic", 1 / ranks), ("counter/tree", 0.9)]:
            counters = {"items_per_second": 1e6 * fairness / ranks, "fairness": fairness}
            entries += case(f"mpi/{name}/ranks:{ranks}", ranks * 1e-6 / fairness, 3, labels, **counters)
    return entries


def surveyed(nodes):
    """A rank on each node. All launches named the link from rank 1 to the last, and one named rank 2."""
    name = f"mpi/links/ranks:{nodes}"
    latency = [[f"2.0{(a + b) % 10}" for b in range(a)] for a in range(nodes)]
    latency[-1][1] = "9"
    bandwidth = [
        " ".join(f"10.{(a + b) % 10}" if a != b else "0" for b in range(nodes)) for a in range(nodes)
    ]
    slow_link = {"metric": "latency", "direction": "both", "value": 9e-6, "usual": 2e-6}
    slow_rank = {"metric": "compute", "direction": "both", "value": 2e10, "usual": 5e10}
    survey = {
        "name": name,
        "launches": 3,
        "outliers": [
            {"scope": "link", "rank": 1, "peer": nodes - 1, "launches": 3, "symptoms": [slow_link]},
            {"scope": "rank", "rank": 2, "launches": 1, "symptoms": [slow_rank]},
        ],
        "hosts": [f"n{node}" for node in range(nodes)],
        "nodes": " ".join(map(str, range(nodes))),
        "latency_us": [" ".join(row) for row in latency],
        "bandwidth_gb_per_s": bandwidth,
        "compute_gflop_per_s": ["37" if node == 2 else "50" for node in range(nodes)],
        "memory_gb_per_s": ["8"] * nodes,
    }
    return results(case(name, 0.01, outliers=1)) | {"surveys": [survey]}


def stalled(entries, word):
    """The last launch of each case with that word in its name takes 10000 times as long."""
    last = max(entry["launch"] for entry in entries)
    for entry in entries:
        if word in entry["name"] and entry["launch"] == last:
            entry["real_time"] *= 1e4
            entry |= {key: value / 1e4 for key, value in entry.items() if "per_second" in key}
    return entries


def everything(**context):
    return results(
        engines() + sweep() + gpu() + mpi(),
        failed=[("conv/mine/short/f32", "mask 3, sample 7: expected 1, got 2")],
        skipped=[(f"conv/direct/{job}/f32", f"too slow; try {job}") for job in ["morlet", "short"]],
        findings=[("mpi/small-window", "a small window returns another rank's data")],
        **context,
    )


def marked_up(**context):
    """MARKUP wherever a file has text, in every kind of chart."""
    word = MARKUP.replace("/", "")
    text = json.dumps(everything(**context))
    for name in ["fftw", "tiny", "broadcast", "mcs", "coef", "gpu-naive"]:
        text = text.replace(name, ("gpu-" if "gpu" in name else "") + json.dumps(word)[1:-1])
    file = json.loads(text)
    file["benchmarks"] += case(MARKUP, 1)
    file["context"] |= {"cpu": MARKUP, MARKUP: MARKUP}
    for key, field in [("failed", "reason"), ("skipped", "reason"), ("findings", "detail")]:
        file[key].append({"name": key + MARKUP, field: MARKUP})
    return file


def plain():
    """As Google Benchmark writes for another project."""
    entries = []
    for name, time in [
        ("BM_Sort/8", 1),
        ("BM_Sort/64", 10),
        ("BM_Sort/512", 100),
        ("BM_Empty", 0),
        ("conv/a/b/c", 5),
    ]:
        entry = {"name": name, "family_index": 0, "run_type": "iteration", "iterations": 10}
        entries.append(entry | {"real_time": time, "cpu_time": time, "time_unit": "us"})
    return {"context": {"date": "2001-01-01T00:00:00+01:00", "host_name": "host"}, "benchmarks": entries}


def validation(failed=()):
    engine = {"name": "gpu-tiered/f32", "on_host": True, "error_ratio": 0.4, "passed": 144, "skipped": []}
    return {
        "wavebench_validation": 1,
        "verdict": "failed" if failed else "passed",
        "engines": [engine | {"failed": [{"name": name, "reason": reason} for name, reason in failed]}],
        "findings": [{"name": "mpi/spawn", "reason": "spawn is missing"}],
    }


class ReportCase(unittest.TestCase):
    def setUp(self):
        folder = tempfile.TemporaryDirectory()
        self.addCleanup(folder.cleanup)
        self.folder = Path(folder.name)

    def save(self, name, content):
        (self.folder / name).write_text(content if isinstance(content, str) else json.dumps(content))
        return name

    def call(self, *arguments, status=0, stdin=""):
        done = subprocess.run(
            [WAVEBENCH, *arguments],
            cwd=self.folder,
            input=stdin,
            capture_output=True,
            encoding="utf-8",
            timeout=300,
        )
        self.assertEqual(done.returncode, status, done.stderr)
        return done

    def report(self, *files, out="report.md", options=()):
        names = [self.save(f"{number}.json", file) for number, file in enumerate(files, 1)]
        self.call("report", *names, "--out", out, *options)
        return (self.folder / out).read_text(encoding="utf-8")
