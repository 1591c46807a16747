"""What the tests of the command, the generator and the packages share."""

import json
import os
import struct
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


class Scene:
    """Builds a glTF document over one buffer."""

    CODES = {"b": 5120, "B": 5121, "h": 5122, "H": 5123, "I": 5125, "f": 5126}

    def __init__(self):
        self.data = b""
        self.json = {"asset": {"version": "2.0"}, "scenes": [{"nodes": []}], "nodes": [], "meshes": [], "accessors": [], "bufferViews": []}

    def add(self, kind, item):
        self.json[kind].append(item)
        return len(self.json[kind]) - 1

    def view(self, content, **properties):
        self.data += bytes(-len(self.data) % 4)
        index = self.add("bufferViews", {"buffer": 0, "byteOffset": len(self.data), "byteLength": len(content), **properties})
        self.data += content
        return index

    def accessor(self, code, rows, gap=0, **properties):
        rows = [row if isinstance(row, tuple) else (row,) for row in rows]
        packed = [struct.pack(f"<{len(row)}{code}", *row) for row in rows]
        view = self.view((b"\xcd" * gap).join(packed), **({"byteStride": len(packed[0]) + gap} if gap else {}))
        kind = "SCALAR" if len(rows[0]) == 1 else f"VEC{len(rows[0])}"
        return self.add("accessors", {"bufferView": view, "componentType": self.CODES[code], "count": len(rows), "type": kind, **properties})

    def mesh(self, positions, **properties):
        return self.add("meshes", {"primitives": [{"attributes": {"POSITION": positions}, **properties}]})

    def node(self, root=True, **properties):
        index = self.add("nodes", properties)
        if root:
            self.json["scenes"][0]["nodes"].append(index)
        return index

    def glb(self):
        text = json.dumps({"buffers": [{"byteLength": len(self.data)}], **self.json}).encode()
        text += b" " * (-len(text) % 4)
        data = self.data + bytes(-len(self.data) % 4)
        chunks = struct.pack("<I4s", len(text), b"JSON") + text + struct.pack("<I4s", len(data), b"BIN") + data
        return struct.pack("<4sII", b"glTF", 2, 12 + len(chunks)) + chunks
