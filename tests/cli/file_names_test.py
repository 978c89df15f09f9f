"""No file name can drive the terminal."""

import shutil
import unittest

from command_case import BENCH_CONV, BENCH_FAULTY, SIGNAL, TINY, WAVEBENCH, CommandCase

# C0, DEL, C1 in UTF-8 and as a bare byte, and what a shell or printf would act on.
ODD = "a\x1b[2J\r\n\x7f\x9b\udc9b7 '\\n%s!$x ñ"


class FileNames(CommandCase):
    def assert_plain(self, *command, status=0):
        done = self.call(*command, status=status, encoding="utf-8")
        self.assertNotRegex(done.stdout + done.stderr, r"[\x00-\x09\x0b-\x1f\x7f-\x9f]|\[2J\n")
        return done

    def test_files_that_are_written(self):
        stem = self.folder / ODD
        for command in (
            self.run_command(TINY, "--out", f"{stem}.json"),
            [WAVEBENCH, "report", f"{stem}.json", "--out", f"{stem}.html"],
            [WAVEBENCH, "transform", SIGNAL, "--scales=9", "--out", f"{stem}.npy", "--png", f"{stem}.png"],
            [WAVEBENCH, "masks", "--out", f"{stem}.json"],
        ):
            done = self.assert_plain(*command)
            self.assertIn(r"a\x1b[2J\x0d\x0a\x7f\xc2\x9b\x9b7 '\n%s!$x ñ", done.stderr)

    def test_json_on_standard_output(self):
        signal, array = shutil.copy(SIGNAL, self.tools / ODD), self.tools / "t.npy"
        self.call(WAVEBENCH, "transform", SIGNAL, "--scales=9", "--out", array)
        self.assert_plain(WAVEBENCH, "validate", "--against", array, signal, "--scales=9", "--out=-")
        self.assert_plain(*self.run_command(TINY, "--input", signal, "--out=-"))

    def test_errors(self):
        (self.tools / ODD).symlink_to(BENCH_CONV)
        self.assert_plain(self.tools / ODD, "--no-such-flag", status=2)
        self.assert_plain(WAVEBENCH, "transform", ODD, "--out", "-", status=2)
        broken = self.script(f"{ODD}.sh", r"printf 'no \033[2J \302\233 library' >&2; exit 3")
        for flags in ([], ["--list"]):
            self.assert_plain(*self.run_command(TINY, "--binary", broken, *flags), status=1)
        self.assert_plain(*self.run_command(TINY, "--binary", self.tools / (ODD * 20)), status=2)

    def test_a_command_to_repeat_still_pastes(self):
        for shell, name in (("sh", ODD), ("bash", ODD), ("bash", f"{ODD}\n\n")):
            signal = shutil.copy(SIGNAL, self.tools / name)
            flags = ["--binary", BENCH_FAULTY, "--input", signal]
            done = self.assert_plain(*self.run_command("conv/wrong/tiny/f32", *flags), status=1)
            (command,) = [
                line.split("to repeat: ")[1] for line in done.stdout.split("\n") if "to repeat" in line
            ]
            self.assertIn("failed: wrong output", self.assert_plain(shell, "-c", command, status=1).stderr)
            signal.unlink()


if __name__ == "__main__":
    unittest.main()
