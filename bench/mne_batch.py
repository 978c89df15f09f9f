"""Prints the seconds that MNE's tfr_array_morlet takes for the `batch` workload, as 2 jobs.

Its output must pass `wavebench validate --against`, with MNE's own wavelets as the masks.

usage: mne_batch.py WAVEBENCH
"""

import json
import subprocess
import sys
import tempfile
import time
from pathlib import Path

import numpy as np
from mne.time_frequency import morlet, tfr_array_morlet

# cmor1.5-1.0 at the workload's scales. MNE cuts its wavelets off at 4.3 scales, where ours reach 8.
FREQUENCIES = 1 / np.geomspace(4, 64, 40)
WAVELETS = {"sfreq": 1.0, "freqs": FREQUENCIES, "n_cycles": 2 * np.pi * np.sqrt(0.75), "zero_mean": False}
WORK = {"decim": 4, "output": "power", "n_jobs": 2, "verbose": False}


def main(wavebench: str) -> int:
    epochs = np.random.default_rng(0).standard_normal((100, 64, 1000))
    tfr_array_morlet(epochs[:1], **WAVELETS, **WORK)  # Starts the workers.
    start = time.perf_counter()
    power = tfr_array_morlet(epochs, **WAVELETS, **WORK)
    seconds = time.perf_counter() - start
    with tempfile.TemporaryDirectory() as name:
        signals, result, masks = (Path(name, file) for file in ("signals.npy", "power.npy", "masks.json"))
        np.save(signals, epochs.reshape(-1, epochs.shape[-1]))
        np.save(result, power.reshape(-1, *power.shape[2:]))
        masks.write_text(json.dumps([np.c_[mask.real, mask.imag].tolist() for mask in morlet(**WAVELETS)]))
        kept = ["--channel=all", "--hop=4", "--output=power", "--noise"]
        check = [
            wavebench,
            "validate",
            f"--against={result}",
            f"--input={signals}",
            f"--mask-file={masks}",
            *kept,
        ]
        status = subprocess.run(check, stdout=sys.stderr, check=False).returncode
    if status == 0:
        print(seconds)
    return status


if __name__ == "__main__":
    sys.exit(main(*sys.argv[1:]))
