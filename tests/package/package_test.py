"""The installed copy and the packages, used from another folder by a user who is not root."""

import json
import math
import os
import re
import shutil
import tempfile
import unittest
from pathlib import Path

from package.installed_case import BUILD, CMAKE, InstalledCase, call

SOURCE = Path.cwd()
RELEASED_EXAMPLES = SOURCE / "tests/data/examples-0.1.0"
TINY = "conv/{}/tiny/f32"
# For an MPI job: its traffic stays here, and it may have more ranks than cores.
ON_THIS_MACHINE = [
    *(f"{name}=lo" for name in ("UCX_NET_DEVICES", "FI_TCP_IFACE", "FI_SOCKETS_IFACE", "HYDRA_IFACE")),
    "OMPI_MCA_btl_tcp_if_include=lo",
    "OMPI_MCA_rmaps_base_oversubscribe=1",
    "PRTE_MCA_rmaps_default_mapping_policy=:oversubscribe",
]


def anchors(page):
    """What a link may name after its #, as GitHub makes it from each heading."""
    headings = re.findall(r"^#+ (.*)", page.read_text(), re.MULTILINE)
    return [re.sub(r"[^\w -]", "", heading).lower().replace(" ", "-") for heading in headings]


class Programs(unittest.TestCase):
    def test_what_scripts_bench_builds_is_all_that_installing_needs(self):
        with tempfile.TemporaryDirectory() as folder:
            api = Path(folder) / ".cmake/api/v1"  # Where CMake describes the targets, if asked.
            (api / "query").mkdir(parents=True)
            (api / "query/codemodel-v2").touch()
            call(CMAKE, "-S", SOURCE, "-B", folder, "-DWAVEBENCH_TESTS=OFF", "-DWAVEBENCH_CUDA=OFF")
            targets = [json.loads(path.read_text()) for path in api.glob("reply/target-*.json")]
        (programs,) = (target for target in targets if target["name"] == "programs")
        installed = {target["id"] for target in targets if "install" in target}
        self.assertGreaterEqual(len(installed), 7)
        self.assertEqual(installed - {target["id"] for target in programs["dependencies"]}, set())


class Installed(InstalledCase):
    def assert_runs_and_reports(self, wavebench, engine, *options):
        name = TINY.format(engine)
        self.as_user(wavebench, "run", "--filter", f"{name}$", "--launches", "1", "--out", "r.json", *options)
        (entry,) = json.loads((self.home / "r.json").read_text())["benchmarks"]
        self.assertEqual(entry["name"], name)
        self.assertLess(entry["error_ratio"], 1)
        self.as_user(wavebench, "report", "r.json", "--out", "r.html")
        self.assertIn(name, (self.home / "r.html").read_text().replace("<wbr>", ""))

    def assert_comparison_fails_only(self, name, base, broken, *options):
        wavebench = self.prefix / "bin/wavebench"
        self.as_user(wavebench, "compare", "--ab", base, broken, "--out", "ab.json", *options, status=1)
        comparison = json.loads((self.home / "ab.json").read_text())
        self.assertEqual([case["name"] for case in comparison["newly_failed"]], [name])
        self.assertEqual(comparison["still_failed"], [])

    def package(self, generator, pattern):
        folder = self.root / generator
        call(os.environ["CPACK"], "-G", generator, "-B", folder, cwd=BUILD)
        (package,) = folder.glob(pattern)
        return package

    def test_nothing_refers_to_the_checkout(self):
        files = [path for path in self.prefix.rglob("*") if path.is_file()]
        self.assertGreater(len(files), 20)
        for path in files:
            for folder in (SOURCE, BUILD):
                self.assertNotIn(bytes(folder) + b"/", path.read_bytes(), path)

    def test_only_one_library_holds_the_list_of_device_engines(self):
        libraries = list(self.prefix.glob("lib*/**/libwavebench*.so"))
        self.assertIn("libwavebench_bench_gpu_main.so", [path.name for path in libraries])
        holders = [
            path.name
            for path in libraries
            if "gpu::device_engines()" in call("nm", "--dynamic", "--demangle", "--defined-only", path)
        ]
        self.assertEqual(holders, ["libwavebench.so"])

    def test_every_link_in_the_manual_leads_to_an_installed_file_and_heading(self):
        links = [
            (page, *link)
            for page in (self.prefix / "share/doc/wavebench").rglob("*.md")
            for link in re.findall(r"\]\((?!https?:)([^)#\s]*)#?([^)\s]*)\)", page.read_text())
        ]
        self.assertGreater(len(links), 100)
        for page, path, anchor in links:
            with self.subTest(page=page.name, path=path, anchor=anchor):
                target = page.parent / path if path else page
                self.assertTrue(target.exists())
                if anchor:
                    self.assertIn(anchor, anchors(target))

    def test_an_outside_engine_is_validated_timed_compared_and_reported(self):
        build, wavebench = self.build_example("custom_engine"), self.prefix / "bin/wavebench"
        verdicts = self.as_user(build / "my_wavebench", "validate", "--engine", "mine")
        self.assertRegex(verdicts, r"mine/f32 .* passed\s+mine/f64 .* passed")
        self.assert_runs_and_reports(wavebench, "mine", "--binary", build / "bench_mine")
        # One launch a side settles nothing, which is exit status 2.
        self.as_user(wavebench, "compare", "r.json", "r.json", "--out", "c.json", status=2)
        self.assertIn(TINY.format("mine"), (self.home / "c.json").read_text())

        broken = self.build_example("custom_engine", ("+= tap", "-= tap"))
        name = TINY.format("mine")
        self.assert_comparison_fails_only(name, build, broken, "--filter", f"{name}$")
        # That leaves my_wavebench, which is no benchmark binary.
        (broken / "bench_mine").unlink()
        message = call(wavebench, "compare", "--ab", build, broken, status=2, stream="stderr")
        self.assertIn("no benchmark binary", message)

    def test_an_outside_benchmark_is_timed_checked_and_compared(self):
        build, wavebench = self.build_example("custom_benchmark"), self.prefix / "bin/wavebench"
        self.as_user(
            wavebench, "run", "--binary", build / "bench_running_sum", "--launches=1", "--out=r.json"
        )
        (entry,) = json.loads((self.home / "r.json").read_text())["benchmarks"]
        self.assertEqual(entry["name"], "running_sum/small")
        self.assertGreater(entry["items_per_second"], 0)

        broken = self.build_example(
            "custom_benchmark",
            ("<wavebench/bench/program.h>", '"bench/case.h"\n#include "bench/program.h"'),
            ("inclusive_scan(", "adjacent_difference("),
        )
        self.assert_comparison_fails_only("running_sum/small", build, broken)

    def test_the_library_example_follows_its_chirp(self, folder=None):
        lines = self.as_user(self.build_example("transform", folder=folder) / "ridge").splitlines()
        self.assertEqual(lines, ["1 s: 50 Hz", "2 s: 80 Hz", "3 s: 110 Hz"])

    def test_the_device_example_gives_each_mask_as_its_impulse_response(self, folder=None):
        values = self.as_user(self.build_example("device_filter", folder=folder) / "device_filter").split()
        self.assertEqual(values, [f"{math.exp(-t * t / 2) * math.cos(5 * t):.3f}" for t in (1, 0.5, 0.25)])

    def test_the_mpi_example_sums_alone_and_in_a_job(self):
        headers = sorted(path.name for path in (self.prefix / "include/wavebench/mpi").iterdir())
        self.assertIn("distributed_transform.h", headers)
        everything = "".join(f'#include "mpi/{name}"\n' for name in headers)
        linked = "const auto* volatile linked = reinterpret_cast<void*>(wavebench::mpi::broadcast_bank);\n"
        squares = self.build_example("mpi", ("int main", f"{everything}{linked}int main")) / "squares"
        total = sum(number * number for number in range(1001))
        self.assertEqual(self.as_user(squares), f"ranks: 1, sum: {total}\n")
        if launcher := os.environ["MPIEXEC"]:
            output = self.as_user("env", *ON_THIS_MACHINE, launcher, "-n", "2", squares)
            self.assertEqual(output, f"ranks: 2, sum: {total}\n")

    def test_the_examples_of_the_first_release_build_and_run(self):
        build = self.build_example("custom_engine", folder=RELEASED_EXAMPLES)
        verdicts = self.as_user(build / "my_wavebench", "validate", "--engine", "mine")
        self.assertRegex(verdicts, r"mine/f32 .* passed\s+mine/f64 .* passed")
        self.assert_runs_and_reports(self.prefix / "bin/wavebench", "mine", "--binary", build / "bench_mine")
        self.test_the_library_example_follows_its_chirp(RELEASED_EXAMPLES)
        self.test_the_device_example_gives_each_mask_as_its_impulse_response(RELEASED_EXAMPLES)

    def test_the_tarball_works(self):
        call("tar", "-xzf", self.package("TGZ", "*.tar.gz"), "--strip-components=1", "-C", self.home)
        self.assert_runs_and_reports(self.home / "bin/wavebench", "cpu")

    @unittest.skipUnless(shutil.which("dpkg-shlibdeps"), "a .deb needs dpkg-shlibdeps, from dpkg-dev")
    def test_the_deb_works_and_names_its_libraries(self):
        package = self.package("DEB", "*.deb")
        depends = call("dpkg-deb", "--field", package, "Depends")
        for library in ("libfftw3-single", "libhwy", "libbenchmark", "libsndfile", "libcairo2"):
            self.assertIn(library, depends)
        launchers = {"libmpich": "mpich", "libopenmpi": "openmpi-bin"}
        self.assertEqual(
            call("dpkg-deb", "--field", package, "Recommends").split(),
            [launcher for library, launcher in launchers.items() if library in depends],
        )
        call("dpkg-deb", "--extract", package, self.home / "deb")
        self.assert_runs_and_reports(self.home / "deb/usr/bin/wavebench", "cpu")


if __name__ == "__main__":
    unittest.main()
