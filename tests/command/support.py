"""What the tests of the command, the generator and the packages share."""

import os
import subprocess
import tempfile
import unittest
from pathlib import Path

ROOT = Path(__file__).resolve().parents[2]
BUILD = Path(os.environ.get("CLMARSHAL_BUILD", ROOT / "build"))
CLMARSHAL = BUILD / "clmarshal"


class Case(unittest.TestCase):
    """Each test works in a folder of its own, whose name has a space and a non-ASCII letter."""

    def setUp(self):
        folder = tempfile.TemporaryDirectory(prefix="tést ")
        self.addCleanup(folder.cleanup)
        self.folder = Path(folder.name)

    def write(self, name, content):
        path = self.folder / name
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_bytes(content if isinstance(content, bytes) else content.encode())
        return path

    def call(self, *command, status=0, says=(), env=None):
        """Checks the exit status, and that standard error has each of `says`. Gives standard output."""
        result = subprocess.run([str(word) for word in command], cwd=self.folder, capture_output=True, text=True,
                                errors="replace", env={**os.environ, **(env or {})})
        self.assertEqual(result.returncode, status, result.stdout[-3000:] + result.stderr[-3000:])
        for part in says:
            self.assertIn(part, result.stderr)
        self.stderr = result.stderr
        return result.stdout
