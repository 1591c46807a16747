"""`clmarshal capture` on files that gltfpack and Draco's encoder have compressed."""

import json
import random
import subprocess
import unittest

from scenes import CaptureCase, Scene, needs_meshes
from support import CLMARSHAL

SIDE = 8
# A roof of 8 x 8 squares, each of whose rows climbs 3 and falls 3 over a run of 4, so that it is 5 long.
POINTS = [(4 * x, 3 * (x % 2), 2 * z) for z in range(SIDE + 1) for x in range(SIDE + 1)]
FACES = [(at + a, at + b, at + c) for at in range(SIDE * (SIDE + 1)) if at % (SIDE + 1) < SIDE
         for a, b, c in ((0, SIDE + 1, 1), (1, SIDE + 1, SIDE + 2))]
ROOF = {"triangles": 128, "min": [0, 0, 0], "max": [32, 3, 16], "area": 640}
MESHOPT = "EXT_meshopt_compression"
DRACO = "KHR_draco_mesh_compression"


class Compressed(CaptureCase):
    def survives_damage(self, scene, start, length):
        """Some changes to a compressed stream are another valid one. None may crash or spoil the output."""
        whole, refusals = scene.data, 0
        for seed in range(25):
            chance = random.Random(seed)
            at = start + chance.randrange(length)
            scene.data = whole[:at] + bytes([whole[at] ^ chance.randrange(1, 256)]) + whole[at + 1 :]
            output = self.write("out.stl", "precious")
            status = subprocess.run([CLMARSHAL, "capture", self.write("in.glb", scene.glb()), "-o", output], capture_output=True).returncode
            self.assertIn((status, output.read_bytes() == b"precious"), [(0, False), (1, True)], seed)
            refusals += status
        self.assertGreater(refusals, 0)


class Meshopt(Compressed):
    def packed(self, source, *options):
        self.call("gltfpack", "-i", source, "-o", "packed.glb", *options)
        return Scene.from_glb((self.folder / "packed.glb").read_bytes())

    def roof(self, *options):
        scene = Scene()
        positions = scene.accessor("f", POINTS, min=ROOF["min"], max=ROOF["max"])
        scene.node(mesh=scene.mesh(positions, indices=scene.accessor("H", [corner for face in FACES for corner in face])))
        packed = self.packed(self.write("roof.glb", scene.glb()), *options)
        self.assertIn(MESHOPT, packed.json["extensionsRequired"])
        return packed

    def test_quantized_and_filtered(self):
        for options in (["-c"], ["-cc"], ["-cc", "-noq"]):
            with self.subTest(options):
                self.assert_measures(self.measures(self.roof(*options)), ROOF, 5e-4)

    @needs_meshes
    def test_public_skinned_meshes(self):
        for path, expected in self.posed_meshes():
            for options in ([], ["-cc"]):
                with self.subTest(path.name, options=options):
                    self.assert_measures(self.measures(self.packed(path, *options)), expected, 5e-4)

    def test_explain_shows_the_decoded_vertex(self):
        self.assertIn("uscaled16x3", self.call(CLMARSHAL, "explain", self.write("in.glb", self.roof("-cc").glb())))

    def test_bad_input(self):
        whole = self.roof("-cc").glb()
        view = Scene.from_glb(whole).json["bufferViews"][0]["extensions"][MESHOPT]
        for key, value, *says in [
            ("byteLength", view["byteLength"] - 1, "damaged"),
            ("byteLength", 99999, "ends at byte"),
            ("count", view["count"] + 1, "decodes to"),
            ("count", 2**40, "would pass the limit"),
            ("byteStride", 260, "byteStride is 260"),
            ("mode", "TRIANGLES", "cannot have"),
            ("mode", "ZIP", 'mode is "ZIP"'),
            ("filter", "COLOR", 'filter is "COLOR"'),
            ("buffer", 1, "has no data"),
        ]:
            with self.subTest(key=key, value=value):
                self.refused(Scene.from_glb(whole).change(f"bufferViews/0/extensions/{MESHOPT}/{key}", value), f"bufferViews[0].extensions.{MESHOPT}", *says)
        self.survives_damage(Scene.from_glb(whole), view["byteOffset"], view["byteLength"])


class Draco(Compressed):
    def roof(self, *options):
        lines = ["v %d %d %d" % point for point in POINTS] + ["f %d %d %d" % (a + 1, b + 1, c + 1) for a, b, c in FACES]
        self.call("draco_encoder", "-i", self.write("roof.obj", "\n".join(lines) + "\n"), "-o", "roof.drc", *options)
        scene = Scene().change("extensionsRequired", [DRACO])
        compressed = {"bufferView": scene.view((self.folder / "roof.drc").read_bytes()), "attributes": {"POSITION": 0}}
        positions = scene.add("accessors", {"componentType": 5126, "count": len(POINTS), "type": "VEC3"})
        indices = scene.add("accessors", {"componentType": 5123, "count": 3 * len(FACES), "type": "SCALAR"})
        scene.node(mesh=scene.mesh(positions, indices=indices, extensions={DRACO: compressed}))
        return scene

    def test_each_method(self):
        for options, tolerance in ((["-cl", "0", "-qp", "0"], 0), (["-cl", "7", "-qp", "16"], 1e-4), (["-cl", "10", "-qp", "16", "--metadata"], 1e-4)):
            with self.subTest(options):
                self.assert_measures(self.measures(self.roof(*options)), ROOF, tolerance)
                self.assertEqual({round(facet[0][1], 2) for facet in self.facets(self.roof(*options))}, {0.8})

    @needs_meshes
    def test_public_skinned_meshes(self):
        for path, expected in self.posed_meshes():
            with self.subTest(path.name):
                self.call("draco_transcoder", "-i", path, "-o", "packed.glb", "-qp", "16", "-qg", "16")
                self.assertIn(DRACO, json.dumps(Scene.from_glb((self.folder / "packed.glb").read_bytes()).json["meshes"]))
                self.assert_measures(self.measures(self.folder / "packed.glb"), expected, 5e-4)

    def test_bad_input(self):
        for path, value, *says in [
            ("bufferViews/0/byteLength", 40, "damaged"),
            ("bufferViews/0/byteLength", 4, "damaged"),
            ("accessors/1/count", 3, "claims 128 triangles"),
            ("accessors/1/count", 3_000_000_000, "would pass the limit"),
            ("accessors/0/count", 3_000_000_000, "would pass the limit"),
            (f"meshes/0/primitives/0/extensions/{DRACO}/attributes/POSITION", 5, "no such attribute"),
        ]:
            with self.subTest(path=path, value=value):
                self.refused(self.roof().change(path, value), f"meshes[0].primitives[0].extensions.{DRACO}", *says)
        scene = self.roof()
        self.survives_damage(scene, 0, len(scene.data))


unittest.main()
