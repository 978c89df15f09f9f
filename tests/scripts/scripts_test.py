"""Runs a copy of the scripts with a PATH that holds mocks of apt, sudo, CMake and the linters."""

import os
import shutil
import signal
import subprocess
import tempfile
import unittest
from pathlib import Path

ROOT = Path(__file__).resolve().parents[2]
REAL_TOOLS = "bash env dirname grep sed cat head sort xargs find realpath cp rm mkdir sleep"

# Every mock logs its call. The files `installed`, `lists` and `archive` in $STATE name packages, one a line.
MOCKS = {
    "id": "echo 0",
    "nproc": "echo 8",
    "awk": "echo 64000000",
    "sudo": '"$@"',
    "dpkg-query": 'grep -qxF -- "${!#}" "$STATE/installed" && echo installed',
    "apt-cache": 'grep -qxF -- "$2" "$STATE/lists" && echo "  Candidate: 1" || echo "  Candidate: (none)"',
    "apt-get": """
        [[ $* == *update* ]] && exec cp "$STATE/archive" "$STATE/lists"
        while [[ $1 != install ]]; do shift; done
        for package in "${@:2}"; do
          [[ $package == -* ]] && continue
          grep -qxF -- "$package" "$STATE/lists" || exit 100
          echo "$package" >>"$STATE/installed"
        done""",
    "cmake": "",
    "ctest": "",
}
PACKAGES = """\
# A comment.
build  alpha  the first library
build  beta   the second library
test   gamma  a test tool
lint   tidy-3|tidy-2|tidy  a linter
lint   format-1|-  a formatter
"""

# Lines of /etc/os-release.
DEBIAN = "ID=debian VERSION_CODENAME=bookworm"
UBUNTU_22 = "ID=ubuntu VERSION_CODENAME=jammy UBUNTU_CODENAME=jammy"
UBUNTU_24 = "ID=ubuntu VERSION_CODENAME=noble UBUNTU_CODENAME=noble"
MINT_22 = "ID=linuxmint VERSION_CODENAME=wilma UBUNTU_CODENAME=noble"


class Machine(unittest.TestCase):
    def setUp(self):
        self.state = Path(tempfile.mkdtemp()).resolve()
        self.addCleanup(shutil.rmtree, self.state)
        self.root = self.state / "a project"
        shutil.copytree(ROOT / "scripts", self.root / "scripts")
        shutil.copytree(ROOT / ".ci", self.root / ".ci")
        self.write("scripts/packages.txt", PACKAGES)
        self.bin = self.state / "bin"
        self.bin.mkdir()
        for tool in REAL_TOOLS.split():
            (self.bin / tool).symlink_to(shutil.which(tool))
        for name, body in MOCKS.items():
            self.mock(name, body)
        self.set(installed="", lists="", log="", archive="alpha beta gamma tidy tidy-2", release=DEBIAN)
        self.environment = {
            "PATH": str(self.bin),
            "STATE": str(self.state),
            "WAVEBENCH_OS_RELEASE": str(self.state / "release"),
        }

    def set(self, **files):
        for name, words in files.items():
            (self.state / name).write_text("".join(f"{word}\n" for word in words.split()))

    def write(self, path, text=""):
        (self.root / path).parent.mkdir(parents=True, exist_ok=True)
        (self.root / path).write_text(text)

    def mock(self, name, body=""):
        """Makes a command on PATH, or at a path within the project."""
        path = (self.root if "/" in name else self.bin) / name
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_text(f'#!/usr/bin/env bash\necho "{path.name} $*" >>"$STATE/log"\n{body}\n')
        path.chmod(0o755)

    def run_script(self, script, *arguments, status=0, **variables):
        result = subprocess.run(
            [self.root / script, *arguments],
            env=self.environment | variables,
            cwd=self.state,
            stdout=subprocess.PIPE,
            stderr=subprocess.STDOUT,
            text=True,
        )
        self.assertEqual(result.returncode, status, result.stdout)
        return result.stdout

    def calls(self, name):
        lines = (self.state / "log").read_text().splitlines()
        return [line.partition(" ")[2] for line in lines if line.startswith(name + " ")]

    def installed(self):
        return (self.state / "installed").read_text().split()


class Install(Machine):
    def test_a_fresh_machine_gets_lists_and_then_packages(self):
        self.assertIn("missing packages: alpha beta gamma\n", self.run_script("scripts/install"))
        self.assertEqual(self.installed(), ["alpha", "beta", "gamma"])
        self.assertIn("--no-install-recommends", self.calls("apt-get")[1])
        self.assertEqual(self.calls("sudo"), [])

    def test_only_what_is_missing_from_the_group_is_installed(self):
        self.set(installed="alpha")
        self.assertIn("missing packages: beta\n", self.run_script("scripts/install", "build"))
        self.assertEqual(self.installed(), ["alpha", "beta"])

    def test_a_complete_machine_needs_neither_apt_nor_root(self):
        self.set(installed="alpha beta gamma")
        self.mock("id", "echo 1000")
        self.assertEqual(self.run_script("scripts/install"), "")
        self.assertEqual(self.calls("apt-get") + self.calls("sudo"), [])

    def test_a_removed_package_whose_settings_remain_is_missing(self):
        self.mock("dpkg-query", "echo config-files")
        self.run_script("scripts/install", "test")
        self.assertEqual(self.installed(), ["gamma"])

    def test_a_user_goes_through_sudo(self):
        self.mock("id", "echo 1000")
        self.run_script("scripts/install", "test")
        self.assertEqual(len(self.calls("sudo")), 2)
        self.assertEqual(self.installed(), ["gamma"])

    def test_a_user_without_sudo_is_given_the_command(self):
        self.mock("id", "echo 1000")
        (self.bin / "sudo").unlink()
        self.assertRegex(self.run_script("scripts/install", status=2), "as root, run: .* alpha beta gamma")
        self.assertEqual(self.calls("apt-get"), [])

    def test_a_failed_update_does_not_stop_the_install(self):
        self.set(lists="gamma")
        (self.state / "archive").unlink()
        self.assertIn("update failed", self.run_script("scripts/install", "test"))
        self.assertEqual(self.installed(), ["gamma"])

    def test_a_failed_install_is_an_error(self):
        self.set(archive="")
        self.assertIn("could not install: gamma", self.run_script("scripts/install", "test", status=2))

    def test_the_best_choice_of_the_new_lists_is_taken(self):
        self.run_script("scripts/install", "lint")
        self.assertEqual(self.installed(), ["tidy-2"])
        self.assertEqual(self.run_script("scripts/install", "lint"), "")

    def test_a_better_choice_is_added_to_an_installed_one(self):
        self.set(installed="tidy", archive="gamma tidy tidy-3 format-1")
        self.run_script("scripts/install", "test", "lint")
        self.assertEqual(self.installed(), ["tidy", "gamma", "tidy-3", "format-1"])

    def test_other_systems_get_a_list(self):
        (self.bin / "apt-get").unlink()
        output = self.run_script("scripts/install", "build")
        self.assertEqual(output.splitlines()[1:], ["  the first library", "  the second library"])

    def test_an_unknown_group_is_an_error(self):
        self.assertIn("no group 'biuld'", self.run_script("scripts/install", "biuld", status=2))

    def test_the_real_list_has_mpich_and_not_open_mpi(self):
        shutil.copy(ROOT / "scripts/packages.txt", self.root / "scripts")
        output = self.run_script("scripts/install", "build", "test", "lint", "venv", status=2)
        self.assertIn(" libmpich-dev ", output)
        self.assertNotRegex(output, "openmpi|mpi-default|boost-all|-mpi-")


class SystemMpi(Machine):
    def setUp(self):
        super().setUp()
        self.set(release=UBUNTU_24)
        for command in ["mpicxx", "mpicxx.openmpi", "mpiexec.openmpi", "build/release/bin/wavebench"]:
            self.mock(command)
        self.open_mpi = (
            f"--preset release -UMPI_CXX_* -DMPI_CXX_COMPILER={self.bin}/mpicxx.openmpi"
            f" -DMPIEXEC_EXECUTABLE={self.bin}/mpiexec.openmpi"
        )

    def configured(self, script="scripts/bench", **variables):
        self.run_script(script, **variables)
        return self.calls("cmake")[-2]

    def remember(self, wrapper):
        self.write("build/release/CMakeCache.txt", f"MPI_CXX_COMPILER:FILEPATH={wrapper}\n")

    def test_open_mpi_is_installed_only_where_mpich_is_broken(self):
        shutil.copy(ROOT / "scripts/packages.txt", self.root / "scripts")
        self.mock("apt-get")
        for release, installed, expected in [
            (UBUNTU_24, "", ["openmpi-bin", "libopenmpi-dev"]),
            (UBUNTU_24, "mpich libmpich-dev", ["openmpi-bin", "libopenmpi-dev"]),
            (MINT_22, "", ["openmpi-bin", "libopenmpi-dev"]),
            (UBUNTU_22, "", ["mpich", "libmpich-dev"]),
            (DEBIAN, "", ["mpich", "libmpich-dev"]),
        ]:
            self.set(release=release, installed=installed)
            self.run_script("scripts/install")
            self.assertEqual([word for word in self.calls("apt-get")[-1].split() if "mpi" in word], expected)

    def test_ubuntu_builds_with_open_mpi_whichever_is_the_default(self):
        for script in ["scripts/bench", "scripts/test"]:
            self.assertEqual(self.configured(script), self.open_mpi)

    def test_a_build_without_mpi_installs_none(self):
        shutil.copy(ROOT / "scripts/packages.txt", self.root / "scripts")
        self.mock("apt-get")
        self.run_script("scripts/install", "build", WAVEBENCH_MPI="OFF")
        self.assertRegex(self.calls("apt-get")[-1], "^(?!.*mpi).* cmake ")

    def test_a_folder_that_was_configured_with_mpich_or_nothing_is_switched_once(self):
        for wrapper in [self.bin / "mpicxx", self.bin / "mpicxx.mpich", "MPI_CXX_COMPILER-NOTFOUND"]:
            self.remember(wrapper)
            self.assertEqual(self.configured(), self.open_mpi)
        self.remember(self.bin / "mpicxx.openmpi")
        self.assertEqual(self.configured(), "--preset release")

    def test_the_users_own_library_stays(self):
        self.mock("own/bin/mpicxx")
        self.assertEqual(self.configured(PATH=f"{self.root}/own/bin:{self.bin}"), "--preset release")
        self.assertEqual(self.configured(MPI_HOME=f"{self.root}/own"), "--preset release")
        self.remember(self.root / "own/bin/mpicxx")
        self.assertEqual(self.configured(), "--preset release")

    def test_debian_keeps_its_default(self):
        self.set(release=DEBIAN)
        self.assertEqual(self.configured(), "--preset release")

    def test_open_mpi_may_run_as_root_and_on_one_core_unless_the_user_says_otherwise(self):
        self.mock("build/release/bin/wavebench", "env")
        output = self.run_script("scripts/bench", OMPI_MCA_rmaps_base_oversubscribe="0").splitlines()
        self.assertLessEqual(
            {
                "OMPI_ALLOW_RUN_AS_ROOT=1",
                "OMPI_ALLOW_RUN_AS_ROOT_CONFIRM=1",
                "PRTE_MCA_rmaps_default_mapping_policy=:oversubscribe",
                "OMPI_MCA_rmaps_base_oversubscribe=0",
            },
            set(output),
        )


class InterruptedBench(Machine):
    # As `wavebench run`: it leaves an ignored signal ignored, takes a while to save, and dies by the signal.
    SAVES_SLOWLY = """
        for signal in INT TERM HUP; do trap "received=$signal" $signal; done
        echo started
        while [[ -z $received ]] && ((SECONDS < 60)); do sleep 0.05; done
        trap '' INT TERM HUP
        sleep 0.2
        echo "$received" >"$STATE/saved"
        trap - "$received"
        kill "-$received" $$"""

    def test_the_run_finishes_saving_and_then_the_script_dies_by_the_signal(self):
        self.write("results/latest.json")
        self.mock("build/release/bin/wavebench", self.SAVES_SLOWLY)
        for number in [signal.SIGINT, signal.SIGTERM, signal.SIGHUP]:
            for send in [os.kill, os.killpg]:
                self.set(saved="")
                with (
                    self.subTest(signal=number.name, by=send.__name__),
                    subprocess.Popen(
                        ["env", "--default-signal", self.root / "scripts/bench"],
                        env=self.environment,
                        stdout=subprocess.PIPE,
                        stderr=subprocess.DEVNULL,
                        start_new_session=True,
                    ) as script,
                ):
                    self.assertEqual(script.stdout.readline(), b"started\n")
                    send(script.pid, number)
                    self.assertEqual(script.wait(), -number)
                    self.assertEqual("SIG" + (self.state / "saved").read_text(), number.name + "\n")
        self.assertEqual({call.split()[0] for call in self.calls("wavebench")}, {"run"})

    def test_the_run_keeps_its_standard_input(self):
        self.mock("build/release/bin/wavebench", "cat")
        done = subprocess.run(
            [self.root / "scripts/bench"], env=self.environment, input=b"1 2 3", capture_output=True
        )
        self.assertEqual(done.stdout, b"1 2 3")


class CondaBuilds(Machine):
    def setUp(self):
        super().setUp()
        self.mock("c++", "echo some-linux")
        self.mock("ctest", 'echo "first on PATH: ${PATH%%:*}"')
        self.mock(
            "micromamba",
            """
            while [[ $1 != --prefix ]]; do shift; done
            mkdir -p "$2/bin"
            for tool in mpicxx mpiexec clang++; do cp "$STATE/bin/id" "$2/bin/$tool"; done""",
        )

    def test_gcc_builds_everything_and_runs_the_mpi_tests_on_open_mpi(self):
        prefix = self.root / "build/conda-gcc"
        self.mock("cmake", 'echo "compiler: $CXX"')
        output = self.run_script("scripts/test-compiler", "gcc")
        self.assertIn(f"compiler: {prefix}/bin/g++\n", output)
        self.assertIn(f"first on PATH: {prefix}/bin\n", output)
        self.assertRegex(self.calls("micromamba")[0], r"conda-forge gxx=\d+ openmpi=\d+$")
        configure, build = self.calls("cmake")
        self.assertIn(f"-DWAVEBENCH_WERROR=ON -DMPI_CXX_COMPILER={prefix}/bin/mpicxx", configure)
        self.assertIn("build/gcc --target all", build)
        self.assertTrue(self.calls("ctest")[0].endswith(r"-R ^mpi\."), self.calls("ctest"))

    def test_clang_builds_everything_with_warnings_as_errors(self):
        self.mock("cmake", 'echo "compiler: $CXX"')
        output = self.run_script("scripts/test-compiler", "clang")
        self.assertIn(f"compiler: {self.root}/build/conda-clang/bin/clang++\n", output)
        configure, build = self.calls("cmake")
        self.assertIn("-DWAVEBENCH_WERROR=ON", configure)
        self.assertIn("build/clang --target all", build)

    def test_a_brief_run_still_builds_the_product_and_tries_the_real_launcher(self):
        self.run_script("scripts/test-compiler", "clang", "--brief")
        without_tests, product, with_tests, styles = self.calls("cmake")
        self.assertRegex(without_tests + product, "TESTS=OFF.*--target all ")
        self.assertRegex(with_tests + styles, "TESTS=ON.*--target cuda_styles_test ")
        self.run_script("scripts/test-compiler", "gcc", "--brief")
        left_out = self.calls("ctest")[0].partition(" -E ")[2]
        self.assertRegex("mpi.broken_launcher_test", left_out)
        self.assertNotRegex("mpi.launcher_test", left_out)

    def test_a_failed_build_or_test_fails_the_script(self):
        self.mock("ctest", "exit 8")
        self.run_script("scripts/test-compiler", "gcc", status=8)
        self.run_script("scripts/test-spawn", status=8)
        self.mock("cmake", "[[ $1 != --build ]]")
        self.run_script("scripts/test-compiler", "clang", status=2)

    def test_packages_are_installed_once(self):
        self.run_script("scripts/test-spawn")
        self.run_script("scripts/test-spawn")
        self.assertEqual(len(self.calls("micromamba")), 1)
        self.assertEqual(len(self.calls("ctest")), 2)

    def test_what_is_wrong_is_named(self):
        self.assertIn("gcc or clang", self.run_script("scripts/test-compiler", "icc", status=2))
        self.assertIn("has no mpiexec", self.run_script("scripts/test-spawn", "nowhere", status=2))
        (self.bin / "micromamba").unlink()
        self.assertIn("micromamba is not installed", self.run_script("scripts/test-spawn", status=2))


class BenchAndTest(Machine):
    def setUp(self):
        super().setUp()
        self.mock("build/release/bin/wavebench")

    def test_bench_builds_the_programs_and_runs_the_quick_suite(self):
        self.run_script("scripts/bench")
        self.assertEqual(self.installed(), ["alpha", "beta"])
        self.assertIn("--target programs", self.calls("cmake")[1])
        self.assertEqual(
            self.calls("wavebench"), [f"run --suite quick --out {self.root}/results/latest.json"]
        )

    def test_the_users_options_replace_the_defaults_and_stay_whole(self):
        self.mock("build/release/bin/wavebench", 'printf "[%s]" "$@"; exit 1')
        output = self.run_script("scripts/bench", "--suite=full", "--out", "my $run *.json", status=1)
        self.assertTrue(output.endswith("[run][--suite=full][--out][my $run *.json]"), output)

    def test_bench_ends_with_the_report_even_if_a_case_failed(self):
        self.write("results/latest.json")
        (self.state / "my run.json").touch()
        for arguments, results, status in [
            ([], self.root / "results/latest", 0),
            (["--out", "my run.json"], self.state / "my run", 1),
            (["--out=-", "--out=my run.json"], self.state / "my run", 0),
        ]:
            self.mock("build/release/bin/wavebench", f"[[ $1 == report ]] || exit {status}")
            self.run_script("scripts/bench", *arguments, status=status)
            self.assertEqual(self.calls("wavebench")[-1], f"report {results}.json --out {results}.html")

    def test_bench_makes_no_report_of_an_older_run(self):
        self.write("results/latest.json")
        for arguments, status in [([], 2), (["--list"], 0), (["--out", "-"], 0)]:
            self.mock("build/release/bin/wavebench", f"exit {status}")
            self.run_script("scripts/bench", *arguments, status=status)
            self.assertRegex(self.calls("wavebench")[-1], "^run ")

    def test_a_report_that_cannot_be_written_fails_bench(self):
        self.write("results/latest.json")
        self.mock("build/release/bin/wavebench", "[[ $1 == run ]] || exit 2")
        self.run_script("scripts/bench", status=2)

    def test_a_failed_build_runs_no_old_binary(self):
        self.mock("cmake", "[[ $1 != --build ]]")
        self.run_script("scripts/bench", status=2)
        self.run_script("scripts/test", status=2)
        self.assertEqual(self.calls("wavebench") + self.calls("ctest"), [])

    def test_options_reach_cmake_and_ctest(self):
        self.mock("ctest", "exit 8")
        self.run_script("scripts/test", "-L", "core", "--werror", "--preset", "sanitize", status=8)
        self.assertEqual(self.calls("cmake")[0], "--preset sanitize -DWAVEBENCH_WERROR=ON")
        self.assertEqual(self.calls("ctest"), ["--preset sanitize --parallel 8 -L core"])

    def test_memory_limits_the_jobs(self):
        for kib, variables, jobs in [
            (3100000, {}, 2),
            (1000, {}, 1),
            (1000, {"CMAKE_BUILD_PARALLEL_LEVEL": "5"}, 5),
        ]:
            self.mock("awk", f"echo {kib}")
            self.run_script("scripts/test", **variables)
            self.assertTrue(self.calls("cmake")[-1].endswith(f"--parallel {jobs}"), self.calls("cmake"))

    def test_help_installs_nothing(self):
        for script in ["bench", "test", "install", "lint"]:
            self.assertTrue(
                self.run_script(f"scripts/{script}", "--help").startswith(f"usage: scripts/{script}")
            )
        self.assertEqual(self.installed(), [])


class Lint(Machine):
    def setUp(self):
        super().setUp()
        for tool in ["clang-format-14", "clang-tidy-19", "clang-tidy", "shellcheck", "c++"]:
            self.mock(tool)
        for tool in ["pip", "ruff", "mypy"]:
            self.mock(f"build/lint-venv/bin/{tool}")
        for path in [
            "tests/data/released.cpp",
            "build/made.cpp",
            "a/b.h",
            "a/c.py",
            "tests/d.py",
        ]:
            self.write(path)
        for path in self.root.glob("scripts/*/*.py"):
            path.unlink()
        self.write("a/b.cpp", '#include "a/b.h"\n')
        self.write("tests/e.cpp")

    def tidied(self):
        return sorted(call.split()[-3] for call in self.calls("clang-tidy-19"))

    def test_every_file_goes_to_its_linters(self):
        self.run_script("scripts/lint")
        self.assertCountEqual(
            self.calls("clang-format-14")[0].split()[2:], ["a/b.h", "a/b.cpp", "tests/e.cpp"]
        )
        self.assertEqual(self.tidied(), ["a/b.cpp", "tests/e.cpp"])
        self.assertLessEqual({".ci/run", "scripts/steps.sh"}, set(self.calls("shellcheck")[0].split()))
        self.assertCountEqual(self.calls("ruff")[0].split(), ["check", "a/c.py", "tests/d.py"])
        self.assertEqual(self.calls("mypy"), ["a/c.py"])

    def test_a_named_header_is_checked_through_its_sources(self):
        self.run_script("scripts/lint", "a project/a/b.h")
        self.assertEqual(self.tidied(), ["a/b.cpp"])
        self.assertEqual(self.calls("ruff") + self.calls("shellcheck"), [])

    def test_a_finding_fails_the_run_after_the_other_linters_have_run(self):
        self.mock("shellcheck", "exit 1")
        self.mock("clang-tidy-19", '[[ $* != *a/b.cpp* ]] || { echo "a finding"; exit 1; }')
        output = self.run_script("scripts/lint", status=1)
        self.assertIn("a finding", output)
        self.assertIn("Failed: shellcheck, clang-tidy\n", output)

    def test_workflows_are_checked_against_the_action_by_a_linter_that_can_fail(self):
        for path in ["action.yml", ".github/workflows/ci.yml"]:
            self.write(path)
        self.write("examples/github_workflow/a.yml", "- uses: OWNER/wavebench@REF\n")
        watchful = """[[ $1 != wrong.yml ]] || echo 'input "mistake" is not defined'\n"""
        self.mock("actionlint", watchful + 'cat "$@"')
        self.assertIn("- uses: ./\n", self.run_script("scripts/lint", "a project/action.yml"))
        self.mock("actionlint", watchful + "exit 1")
        self.assertIn("Failed: actionlint", self.run_script("scripts/lint", "a project/action.yml", status=1))
        self.mock("actionlint")
        self.assertIn("has not checked", self.run_script("scripts/lint", "a project/action.yml", status=1))

    def test_a_missing_file_is_an_error(self):
        self.assertIn("no file 'b.cpp'", self.run_script("scripts/lint", "b.cpp", status=2))


class ContinuousIntegration(Machine):
    def setUp(self):
        super().setUp()
        for script in ["install", "test", "gpu-sass", "test-spawn", "test-python", "test-compiler", "lint"]:
            self.mock(f"scripts/{script}")

    def test_every_stage_runs_and_is_timed(self):
        self.assertRegex(self.run_script(".ci/run"), r"(\n.* passed in +\d+ s){10}\n\d+ s in all")
        release, minimal, sanitize = self.calls("test")
        self.assertEqual(release, "--werror")
        self.assertRegex(sanitize, "^--preset sanitize --werror -E ")
        self.assertRegex(minimal, "^--preset minimal --werror -E ")
        self.assertCountEqual(self.calls("test-compiler"), ["gcc --brief", "clang --brief"])

    def test_a_failed_stage_fails_the_run(self):
        self.mock("scripts/lint", "exit 1")
        self.assertRegex(self.run_script(".ci/run", status=1), "Format and lint +FAILED")


if __name__ == "__main__":
    unittest.main()
