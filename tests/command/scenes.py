"""Building glTF scenes, and capturing them."""

import json
import os
import shutil
import struct
import unittest
from pathlib import Path

from support import CLMARSHAL, Case

CORNERS = [(0, 0, 0), (1, 0, 0), (0, 1, 0)]
MESHES = Path(os.environ.get("CLMARSHAL_MESHES", ""))
needs_meshes = unittest.skipUnless(os.environ.get("CLMARSHAL_MESHES"), "no folder of meshes was given")


class Scene:
    """Builds a glTF document over one buffer."""

    CODES = {"b": 5120, "B": 5121, "h": 5122, "H": 5123, "I": 5125, "f": 5126}

    def __init__(self):
        self.data = b""
        self.json = {"asset": {"version": "2.0"}, "scenes": [{"nodes": []}], "nodes": [], "meshes": [], "accessors": [], "bufferViews": []}

    @classmethod
    def from_glb(cls, glb):
        scene = cls()
        length = struct.unpack_from("<I", glb, 12)[0]
        scene.json, scene.data = json.loads(glb[20 : 20 + length]), glb[28 + length :]
        return scene

    def add(self, kind, item):
        self.json.setdefault(kind, []).append(item)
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
        kind = "SCALAR" if len(rows[0]) == 1 else "MAT4" if len(rows[0]) == 16 else f"VEC{len(rows[0])}"
        return self.add("accessors", {"bufferView": view, "componentType": self.CODES[code], "count": len(rows), "type": kind, **properties})

    def mesh(self, positions, attributes=None, **properties):
        return self.add("meshes", {"primitives": [{"attributes": {"POSITION": positions, **(attributes or {})}, **properties}]})

    def change(self, path, value):
        """Sets the property at a path such as "nodes/0/scale"."""
        *parents, last = (int(step) if step.isdigit() else step for step in path.split("/"))
        target = self.json
        for step in parents:
            target = target[step]
        target[last] = value
        return self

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


def one_triangle():
    scene = Scene()
    scene.node(mesh=scene.mesh(scene.accessor("f", CORNERS), indices=scene.accessor("H", [0, 1, 2])))
    return scene


class CaptureCase(Case):
    def measures(self, scene):
        path = self.write("in.glb", scene.glb()) if isinstance(scene, Scene) else scene
        return json.loads(self.call(CLMARSHAL, "capture", path, "--json"))

    def assert_measures(self, got, expected, tolerance):
        """The bounds are compared to a share of the scene's size, and the area to a share of itself."""
        self.assertEqual(got["triangles"], expected["triangles"])
        size = max(high - low for low, high in zip(expected["min"], expected["max"]))
        for a, b in zip(got["min"] + got["max"], expected["min"] + expected["max"], strict=True):
            self.assertAlmostEqual(a, b, delta=tolerance * size)
        self.assertAlmostEqual(got["area"], expected["area"], delta=tolerance * expected["area"])

    def facets(self, scene, *options, says=()):
        """Each triangle of the STL as (normal, a, b, c)."""
        self.call(CLMARSHAL, "capture", self.write("in.glb", scene.glb()), "-o", "out.stl", *options, says=says)
        stl = (self.folder / "out.stl").read_bytes()
        self.assertEqual(len(stl), 84 + 50 * struct.unpack_from("<I", stl, 80)[0])
        return [tuple(tuple(round(x, 5) for x in f[k : k + 3]) for k in (0, 3, 6, 9)) for f in struct.iter_unpack("<12f2x", stl[84:])]

    def corners(self, scene):
        return [list(facet[1:]) for facet in self.facets(scene)]

    def refused(self, content, *says):
        """The message names the cause, and an existing output stays whole."""
        output = self.write("out.stl", "precious")
        source = self.write("bad.glb", content.glb() if isinstance(content, Scene) else content)
        before = set(self.folder.iterdir())
        self.call(CLMARSHAL, "capture", source, "-o", output, status=1, says=["bad.glb", *says])
        self.assertEqual(output.read_text(), "precious")
        self.assertEqual(set(self.folder.iterdir()), before)

    def posed_meshes(self):
        """Gives each public skinned file with its measures. The copy has no textures, which other tools would want."""
        for name, expected in json.loads((MESHES / "posed/expected.json").read_text()).items():
            document = json.loads((MESHES / "posed" / name).read_text())
            for buffer in document["buffers"]:
                shutil.copy(MESHES / "posed" / buffer["uri"], self.folder)
            document.update(images=[], textures=[], materials=[{} for _ in document["materials"]])
            yield self.write(name, json.dumps(document)), expected
