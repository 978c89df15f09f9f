"""An installed copy of this build, used from another folder by a user who is not root."""

import os
import shutil
import subprocess
import tempfile
import unittest
from pathlib import Path

BUILD = Path(os.environ["BUILD_DIR"])
CMAKE = os.environ["CMAKE"]
NOBODY = 65534


def call(*command, status=0, stream="stdout", **options):
    done = subprocess.run(command, capture_output=True, text=True, timeout=500, check=False, **options)
    assert done.returncode == status, f"{command} gave {done.returncode}:\n{done.stdout}{done.stderr}"
    return getattr(done, stream)


class InstalledCase(unittest.TestCase):
    @classmethod
    def setUpClass(cls):
        folder = tempfile.TemporaryDirectory()
        cls.addClassCleanup(folder.cleanup)
        cls.root = Path(folder.name)
        cls.root.chmod(0o755)
        # Moving it shows that nothing depends on where it was installed.
        call(CMAKE, "--install", BUILD, "--prefix", cls.root / "first")
        cls.prefix = (cls.root / "first").rename(cls.root / "moved here")

    def setUp(self):
        self.home = Path(tempfile.mkdtemp(dir=self.root))
        self.home.chmod(0o777)

    def as_user(self, *command, status=0):
        account = {"user": NOBODY, "group": NOBODY, "extra_groups": []} if os.geteuid() == 0 else {}
        env = {"PATH": "/usr/bin:/bin", "HOME": str(self.home), "OMP_WAIT_POLICY": "passive"}
        return call(*command, status=status, cwd=self.home, env=env, **account)

    def configure_example(self, name, *options, folder=None):
        """Copies an installed example. Returns its one source file, and its build folder."""
        source = Path(tempfile.mkdtemp(prefix="my project ", dir=self.root))
        folder = folder or self.prefix / "share/doc/wavebench/examples"
        shutil.copytree(folder / name, source, dirs_exist_ok=True)
        (code,) = source.glob("*.c[pu]*")
        build = source / "build"
        prefix = f"-DCMAKE_PREFIX_PATH={self.prefix}"
        call(CMAKE, "-S", source, "-B", build, prefix, "-DCMAKE_BUILD_TYPE=Release", *options)
        return code, build

    def edited(self, text, *edits):
        """Each edit is a text, and what replaces it."""
        for old, new in edits:
            self.assertIn(old, text)
            text = text.replace(old, new)
        return text

    def build_example(self, name, *edits, folder=None):
        code, build = self.configure_example(name, folder=folder)
        code.write_text(self.edited(code.read_text(), *edits))
        call(CMAKE, "--build", build)
        return build
