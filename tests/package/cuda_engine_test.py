"""examples/custom_gpu_engine, built against the installed package, as it is and with mistakes."""

import json
import os
import shutil
import unittest

from package.installed_case import CMAKE, InstalledCase, call

HAS_CUDA = os.environ["HAS_CUDA"] == "ON"
WITHOUT_TOOLKIT = "-DCMAKE_DISABLE_FIND_PACKAGE_CUDAToolkit=ON"
VALIDATE = ("validate", "--engine", "mine-gpu", "--device", "host")
TINY = "conv/mine-gpu/tiny/f32"


class CudaEngine(InstalledCase):
    def test_it_passes_without_the_toolkit_and_reaches_a_report(self):
        _, build = self.configure_example("custom_gpu_engine", WITHOUT_TOOLKIT)
        call(CMAKE, "--build", build)
        mine, wavebench = build / "my_wavebench", self.prefix / "bin/wavebench"
        verdicts = self.as_user(mine, *VALIDATE, "--variant", "shuffled")
        self.assertRegex(verdicts, r"f32/device:host +168 +0 .* passed\s.*f64/device:host +168 +0 .* passed")

        signal = self.prefix / "share/doc/wavebench/examples/nino3.csv"
        bank = (signal, "--scales", "1:16")
        self.as_user(mine, "transform", *bank, "--engine=mine-gpu", "--device=host", "--out=out.npy")
        self.as_user(wavebench, "validate", "--against", "out.npy", *bank)

        run = ("run", "--binary", build / "bench_mine", "--filter", TINY, "--out", "r.json")
        self.as_user(wavebench, *run, "--device", "host")
        self.assertIn("mine-gpu", json.loads((self.home / "r.json").read_text())["gpu_engines"])
        self.as_user(wavebench, "report", "r.json", "--out", "r.md")
        self.assertRegex((self.home / "r.md").read_text(), f"Checked on the host layer(?s:.*){TINY}")

    @unittest.skipUnless(HAS_CUDA, "this build has no CUDA Toolkit")
    def test_with_the_toolkit_its_programs_hold_both_builds(self):
        _, build = self.configure_example("custom_gpu_engine", "-DWAVEBENCH_CUDA_ARCHITECTURES=75")
        call(CMAKE, "--build", build)
        for program in ("my_wavebench", "bench_mine"):
            self.assertIn(b"-arch sm_75", (build / program).read_bytes())
        verdicts = self.as_user(build / "my_wavebench", *VALIDATE, "--case", "samples:257")
        self.assertEqual(verdicts.count(" passed\n"), 6)
        if shutil.which("nvidia-smi"):
            self.as_user(build / "my_wavebench", "validate", "--engine", "mine-gpu", "--device", "gpu")

    def test_each_mistake_gets_a_useful_message(self):
        code, build = self.configure_example(
            "custom_gpu_engine", WITHOUT_TOOLKIT, "-DCMAKE_CXX_FLAGS=--coverage"
        )
        sound = code.read_text()
        call(CMAKE, "--build", build)
        shutil.copy(build / "bench_mine", self.home)
        race = r"of __shared__ \w+ at my_engine.cu:\d+, which thread \d+ \w+ with no barrier in between"
        mistakes = {
            ("    __syncthreads();\n\n", ""): race,
            ("    __syncthreads();\n  }", "  }"): race,
            ("[TILE + CHUNK - 1]", "[TILE + CHUNK - 2]"): "overran __shared__ tile .* element 318 of 318",
            ("HALO = CHUNK - 1", "HALO = CHUNK - 2"): (
                "period of 256 samples.* too short on the right by 1 sample.* "
                r"thread 255 read element 318 of __shared__ tile at my_engine.cu:\d+, which nothing"
            ),
        }
        for edit, message in mistakes.items():
            with self.subTest(edit=edit):
                code.write_text(self.edited(sound, edit))
                call(CMAKE, "--build", build)
                verdicts = self.as_user(
                    build / "my_wavebench", *VALIDATE, "--case=samples:2049/real", status=1
                )
                self.assertEqual(verdicts.count(" failed\n"), 6)
                self.assertRegex(verdicts, message)

        signal = self.prefix / "share/doc/wavebench/examples/nino3.csv"
        transform = (
            "transform",
            signal,
            "--scales=8",
            "--engine=mine-gpu",
            "--device=host",
            "--out=/dev/null",
        )
        message = call(build / "my_wavebench", *transform, status=2, stream="stderr")
        self.assertRegex(message, "mine-gpu is at fault: .* NaN .* read element 318 of __shared__ tile")

        gate = ("compare", "--ab", self.home, build, "--device=host", "--filter", f"{TINY}/device:host$")
        self.as_user(self.prefix / "bin/wavebench", *gate, "--out", "ab.json", status=1)
        (failed,) = json.loads((self.home / "ab.json").read_text())["newly_failed"]
        self.assertEqual(failed["name"], f"{TINY}/device:host")

    def test_what_the_host_layer_cannot_run_is_explained(self):
        code, build = self.configure_example("custom_gpu_engine", WITHOUT_TOOLKIT)
        sound = code.read_text()
        for addition, words in {
            '__global__ void k() { asm volatile("exit;"); }': "cannot run inline PTX:",
            "#include <mma.h>": "tensor cores",
            "__global__ void k() {}\nvoid f() { k<<<1, 1>>>(); }": "as wavebench::gpu::launch(kernel",
        }.items():
            code.write_text(sound + addition + "\n")
            self.assertIn(words, call("sh", "-c", '"$@" 2>&1 && exit 1; true', "-", CMAKE, "--build", build))


if __name__ == "__main__":
    unittest.main()
