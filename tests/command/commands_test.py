"""`clmarshal devices`, `selftest`, `gen` and `explain`."""

import json
import resource
import subprocess
import unittest
import xml.etree.ElementTree as ElementTree

from scenes import Scene
from support import CLMARSHAL, ROOT, Case

VERTEX = ROOT / "examples/vertex.json"


class Devices(Case):
    def test_selftest_covers_every_format(self):
        (device,) = json.loads(self.call(CLMARSHAL, "selftest", "--json"))["devices"]
        self.assertEqual({layout["result"] for layout in device["layouts"]}, {"ok"})
        self.assertEqual(len({name for layout in device["layouts"] for name in layout["formats"]}), 123)

    def test_a_failure_exits_1(self):
        self.assertRegex(self.call(CLMARSHAL, "selftest", "--layout", VERTEX), r"Vertex +ok")
        doubles = self.write("d.json", VERTEX.read_text().replace("float32x3", "float64"))
        self.assertIn("Vertex.position: it is a double", self.call(CLMARSHAL, "selftest", "--layout", doubles, "--device", "rusticl", status=1))

    def test_it_says_what_to_install(self):
        self.assertIn("(default)", self.call(CLMARSHAL, "devices"))
        self.call(CLMARSHAL, "selftest", status=1, says=["No OpenCL driver", "pocl-opencl-icd"], env={"OCL_ICD_VENDORS": str(self.folder)})
        self.call(CLMARSHAL, "selftest", status=1, says=["have no devices", "pocl-opencl-icd"], env={"OCL_ICD_VENDORS": "rusticl.icd", "RUSTICL_ENABLE": ""})
        self.call(CLMARSHAL, "selftest", "--device", "abacus", status=1, says=['"abacus"', "Portable Computing Language"])

    def test_wrong_usage_exits_2(self):
        for words in ([], ["nonsense"], ["capture"], ["gen", VERTEX, "--lang", "rust"], ["gen", VERTEX, "--check"]):
            self.call(CLMARSHAL, *words, status=2)


class Layouts(Case):
    def test_gen_and_check(self):
        self.call(CLMARSHAL, "gen", VERTEX, "-o", "v.cl", env={"OCL_ICD_VENDORS": str(self.folder)})
        self.call("clang", "-cl-std=CL1.2", "-fsyntax-only", "-Werror", "-Wall", "-Wno-unused-variable", "v.cl")
        self.call(CLMARSHAL, "gen", VERTEX, "-o", "v.cl", "--check")
        before = (self.folder / "v.cl").read_text()
        wider = self.write("wider.json", VERTEX.read_text().replace("28", "32"))
        self.call(CLMARSHAL, "gen", wider, "-o", "v.cl", "--check", status=1, says=["v.cl is stale"])
        misspelt = self.write("bad.json", VERTEX.read_text().replace("stride", "strde"))
        self.call(CLMARSHAL, "gen", misspelt, "-o", "v.cl", status=1, says=["bad.json", '"strde"', 'Did you mean "stride"'])
        self.assertEqual((self.folder / "v.cl").read_text(), before)

    def test_gen_glsl(self):
        source = self.call(CLMARSHAL, "gen", VERTEX, "--lang", "glsl", "--buffer", "a", "--buffer", "b", "--binding", "2", "--set", "1")
        self.assertIn("set = 1, binding = 3) buffer b_block", source)
        self.call("glslangValidator", "-V", self.write("v.comp", f"#version 450\n{source}void main() {{ b_store(0u, a_load(1u)); }}"))

    def test_explain_draws_a_picture(self):
        self.assertRegex(self.call(CLMARSHAL, "explain", VERTEX, "--svg", "v.svg"), r"normal +float32x3 +12 +16\*")
        self.assertEqual((self.folder / "v.svg").read_text(), (ROOT / "docs/vertex.svg").read_text())

    def test_explain_shows_a_gltf_and_keeps_its_names_as_text(self):
        scene = Scene()
        position = scene.accessor("f", [(0, 0, 0)] * 4, gap=4, count=3)
        colour = scene.add("accessors", {"bufferView": 0, "byteOffset": 12, "componentType": 5121, "normalized": True, "count": 3, "type": "VEC4"})
        scene.mesh(position)
        scene.json["meshes"][0]["primitives"][0]["attributes"]["<script>\x1b"] = colour
        scene.json["meshes"][0]["primitives"][0]["attributes"]["_BASIS"] = scene.accessor("B", [0] * 36, count=3, type="MAT3")
        shown = self.call(CLMARSHAL, "explain", self.write("m.glb", scene.glb()), "--svg", "m.svg")
        self.assertRegex(shown, r"(?s)12 bytes.*_BASIS +uscaled8x3\[3\]")
        self.assertRegex(shown, r"_script__ +unorm8x4 +12")
        self.assertFalse([node for node in ElementTree.parse(self.folder / "m.svg").iter() if "script" in node.tag])

    def test_past_a_limit_is_refused_under_a_cap_on_memory_and_time(self):
        def cap():
            resource.setrlimit(resource.RLIMIT_AS, (512 << 20, 512 << 20))
            resource.setrlimit(resource.RLIMIT_CPU, (5, 5))

        field = {"name": "a", "format": "uint8", "offset": 0}
        for layout in [{"name": "R", "stride": 2**40, "fields": [field]}, {"name": "R", "stride": 4, "fields": [{**field, "count": [2**40] * 8}]},
                       {"name": "R", "stride": 4, "fields": [field] * 100_000}]:
            result = subprocess.run([CLMARSHAL, "gen", self.write("big.json", json.dumps(layout))], preexec_fn=cap, capture_output=True, text=True)
            self.assertEqual(result.returncode, 1)
            self.assertIn("limit", result.stderr)


unittest.main()
