"""`clmarshal capture` on scenes that are built here, and on the folder that CLMARSHAL_MESHES names."""

import base64
import json
import math
import os
import pty
import struct
import subprocess
import unittest

from scenes import CORNERS, MESHES, CaptureCase, Scene, needs_meshes, one_triangle
from support import CLMARSHAL


class Results(CaptureCase):
    @needs_meshes
    def test_public_meshes(self):
        everything = json.loads((MESHES / "expected.json").read_text())
        self.assertEqual(set(everything), {path.name for path in MESHES.glob("*.gl*")})
        for name, expected in everything.items():
            with self.subTest(name):
                self.assert_measures(self.measures(MESHES / name), expected, 1e-5)

    def test_hierarchy_instancing_and_mirrors_in_file_order(self):
        scene = one_triangle()
        quarter_turn = [0, 0, math.sqrt(0.5), math.sqrt(0.5)]
        scene.node(translation=[10, 0, 0], rotation=quarter_turn, children=[scene.node(False, mesh=0, scale=[2, 3, 1])])
        scene.node(mesh=0, matrix=[-1, 0, 0, 0, 0, 1, 0, 0, 0, 0, 1, 0, 0, 0, 5, 1])
        moves = scene.accessor("f", [(0, 0, 1), (0, 0, 2)])
        scene.node(mesh=0, scale=[1, 1, 2], extensions={"EXT_mesh_gpu_instancing": {"attributes": {"TRANSLATION": moves}}})
        up = (0, 0, 1)
        self.assertEqual(self.facets(scene), [
            (up, *CORNERS), (up, (10, 0, 0), (10, 2, 0), (7, 0, 0)), (up, (0, 0, 5), (0, 1, 5), (-1, 0, 5)),
            (up, (0, 0, 2), (1, 0, 2), (0, 1, 2)), (up, (0, 0, 4), (1, 0, 4), (0, 1, 4))])

    def test_quantized_and_sparse_accessors(self):
        scene = Scene()
        scene.node(mesh=scene.mesh(scene.accessor("h", [(0, 0, 0), (32767, 0, 0), (0, -32768, 0)], gap=2, normalized=True)))
        scene.node(mesh=scene.mesh(scene.accessor("B", [(0, 0, 0), (200, 0, 0), (0, 3, 0)], gap=1)))
        sparse = {"count": 2, "indices": {"bufferView": scene.view(bytes([1, 2])), "componentType": 5121},
                  "values": {"bufferView": scene.view(struct.pack("<6f", 4, 0, 0, 0, 5, 0))}}
        scene.node(mesh=scene.mesh(scene.add("accessors", {"componentType": 5126, "count": 3, "type": "VEC3", "sparse": sparse})))
        scene.node(mesh=scene.mesh(scene.accessor("f", [(7, 7, 7)] * 3, gap=16, sparse=sparse)))
        self.assertEqual([facet[1:] for facet in self.facets(scene)], [
            ((0, 0, 0), (1, 0, 0), (0, -1, 0)), ((0, 0, 0), (200, 0, 0), (0, 3, 0)),
            ((0, 0, 0), (4, 0, 0), (0, 5, 0)), ((7, 7, 7), (4, 0, 0), (0, 5, 0))])

    def test_what_is_left_out_is_said(self):
        scene = one_triangle()
        scene.json["scenes"].append({})
        scene.node(mesh=scene.mesh(0, mode=1))
        self.assertEqual(self.facets(scene, says=["Points and lines", "only scenes[0]"])[0][1:], tuple(CORNERS))

    def test_hidden_nodes_are_left_out_with_their_children(self):
        for listed_as in ("extensionsRequired", "extensionsUsed"):
            scene = one_triangle().change(listed_as, ["KHR_node_visibility"])
            child = scene.node(False, mesh=0, translation=[0, 0, 2], extensions={"KHR_node_visibility": {"visible": True}})
            scene.node(mesh=0, translation=[0, 0, 1], children=[child], extensions={"KHR_node_visibility": {"visible": False}})
            scene.node(mesh=0, translation=[0, 0, 3], extensions={"KHR_node_visibility": {}})
            self.assertEqual([corners[0] for corners in self.corners(scene)], [(0, 0, 0), (0, 0, 3)])

    def test_many_small_meshes_of_several_kinds(self):
        scene = Scene()
        for k in range(600):
            indices = {"indices": scene.accessor("BHI"[k // 7 % 3], [2, 0, 1])} if k % 5 else {}
            stored = [(k, 0, 0), (k, 1, 0), (k, 0, 2)]
            scene.node(mesh=scene.mesh(scene.accessor("fh"[k // 50 % 2], stored[1:] + stored[:1] if indices else stored, gap=2 * (k // 11 % 3)), **indices))
        self.assertEqual(self.corners(scene), [[(k, 0, 0), (k, 1, 0), (k, 0, 2)] for k in range(600)])

    def test_instances_with_only_attributes_of_their_own(self):
        scene = one_triangle()
        scene.json["nodes"][0]["extensions"] = {"EXT_mesh_gpu_instancing": {"attributes": {"_ID": scene.accessor("H", range(5))}}}
        self.assertEqual(len(self.facets(scene)), 5)

    def test_data_uris_of_every_length(self):
        for extra in (b"", b"x", b"xy"):
            scene = one_triangle()
            data = scene.data + extra
            scene.json["buffers"] = [{"byteLength": len(data), "uri": "data:;base64," + base64.b64encode(data).decode().replace("=", "%3D", 1)}]
            self.assertEqual(self.facets(scene)[0][1:], tuple(CORNERS))

    def test_stl_on_standard_output_is_alone_there(self):
        result = subprocess.run([CLMARSHAL, "capture", self.write("in.glb", one_triangle().glb()), "-o", "/dev/stdout"], capture_output=True, check=True)
        self.assertEqual(len(result.stdout), 84 + 50)
        self.assertIn(b"triangles  1", result.stderr)

    def test_order_holds_across_batches(self):
        scene = Scene()
        strip = scene.mesh(scene.accessor("f", [(k // 2, k % 2, 0) for k in range(300_002)]), mode=5)
        small = scene.mesh(scene.accessor("f", CORNERS))
        scene.node(mesh=strip)
        for k in range(5000):
            scene.node(mesh=small, translation=[0, 0, k])
        facets = self.facets(scene)
        self.assertEqual([facet[1] for facet in facets], [(k // 2, k % 2, 0) for k in range(300_000)] + [(0, 0, k) for k in range(5000)])
        self.assertEqual({facet[0] for facet in facets[:300_000]}, {(0, 0, -1)})

    def test_a_gltf_as_people_save_it(self):
        scene = one_triangle()
        self.write("my data é.bin", scene.data + b"more")
        scene.json["buffers"] = [{"byteLength": len(scene.data), "uri": "my%20data é.bin"}]
        scene.json["extensionsRequired"] = ["NV_materials_mdl"]
        scene.json["images"] = [{"uri": "absent.png"}]
        scene.json["bufferViews"][1]["byteOffset"] = 36.0
        path = self.write("in.gltf", "\ufeff" + json.dumps(scene.json, indent=1).replace("\n", "\r\n"))
        self.assertEqual(json.loads(self.call(CLMARSHAL, "capture", path, "--json"))["area"], 0.5)

    def test_a_glb_whose_json_is_not_padded(self):
        glb = one_triangle().glb()
        total, length = struct.unpack_from("<II", glb, 8)
        odd = glb[:8] + struct.pack("<II", total + 1, length + 1) + glb[16 : 20 + length] + b" " + glb[20 + length :]
        self.assertEqual(self.measures(self.write("odd.glb", odd))["area"], 0.5)

    def test_a_terminal_gets_a_progress_bar(self):
        ours, theirs = pty.openpty()
        subprocess.run([CLMARSHAL, "capture", self.write("in.glb", one_triangle().glb())], stderr=theirs, stdout=subprocess.DEVNULL, check=True)
        self.assertIn(b"] 100% of 1 triangles", os.read(ours, 4096))


class FarFromTheOrigin(CaptureCase):
    PLACE = [4500000, 4300000, 1400000]

    def scenes(self):
        """A right triangle with legs of 0.2, taken there by a node, by CESIUM_RTC and by a joint."""
        for way in ("node", "centre", "joint"):
            scene = Scene()
            skin = {"JOINTS_0": scene.accessor("B", [(0, 0, 0, 0)] * 3), "WEIGHTS_0": scene.accessor("f", [(1, 0, 0, 0)] * 3)}
            mesh = scene.mesh(scene.accessor("f", [(0, 0, 0), (0.2, 0, 0), (0, 0.2, 0)]), skin)
            if way == "centre":
                scene.change("extensionsRequired", ["CESIUM_RTC"]).change("extensions", {"CESIUM_RTC": {"center": self.PLACE}})
            scene.node(mesh=mesh, **{"node": {"translation": self.PLACE}, "centre": {}, "joint": {"skin": 0}}[way])
            scene.add("skins", {"joints": [scene.node(translation=self.PLACE)]})
            yield scene

    def test_bounds_and_area_stay_right(self):
        for scene in self.scenes():
            self.assert_measures(self.measures(scene), {"triangles": 1, "min": self.PLACE, "max": [4500000.2, 4300000.2, 1400000], "area": 0.02}, 1e-6)
        self.assertIn("4500000.2 4300000.2 1400000\n", self.call(CLMARSHAL, "capture", "in.glb"))

    def test_stl_that_would_lose_the_shape_offers_a_local_origin(self):
        for scene in self.scenes():
            self.refused(scene, "32-bit floats", "meshes[0].primitives[0]", "--origin=4500000,4300000,1400000")
            self.assertEqual(self.facets(scene, "--origin=4500000,4300000,1400000"), [((0, 0, 1), (0, 0, 0), (0.2, 0, 0), (0, 0.2, 0))])
            self.assertEqual(self.facets(scene, "--allow-rounding", says=["32-bit floats"])[0][1:], (tuple(self.PLACE),) * 3)

    def test_joints_that_carry_no_weight_may_be_anywhere(self):
        for root in ([0, 0, 0], [-6378137, 0, 0], [9e6, 9e6, 9e6]):
            scene = list(self.scenes())[-1]
            scene.json["skins"][0]["joints"] += [scene.node(translation=root), scene.node(translation=root)]
            self.assertAlmostEqual(self.measures(scene)["area"], 0.02, delta=1e-8)

    def test_a_large_triangle_does_not_excuse_the_loss_of_a_small_one(self):
        scene = Scene()
        scene.node(mesh=scene.mesh(scene.accessor("f", [(0, 0, 0), (1000, 0, 0), (0, 1000, 0), (0, 0, 0), (0.1, 0, 0), (0, 0.1, 0)])), translation=self.PLACE)
        self.refused(scene, "32-bit floats", "--origin=4500500,4300500,1400000")

    def test_a_part_that_is_scaled_to_nothing_is_no_loss(self):
        scene = one_triangle()
        scene.node(mesh=0, scale=[1e-6] * 3, translation=[5, 5, 5])
        self.assertEqual(len(self.facets(scene)), 2)
        scene.node(mesh=0, scale=[0.2] * 3, translation=self.PLACE)
        self.refused(scene, "Pass --allow-rounding")

    def test_positions_that_are_stored_far_away_turn_without_loss(self):
        x = 4194304
        for bounds in ({"min": [x, x, 0], "max": [x + 1, x + 1, 0]}, {}):
            scene = Scene()
            positions = scene.accessor("f", [(x, x, 0), (x + 1, x, 0), (x, x + 1, 0)], **bounds)
            scene.node(mesh=scene.mesh(positions), matrix=[0.6, 0.8, 0, 0, -0.8, 0.6, 0, 0, 0, 0, 1, 0, 0, 0, 0, 1])
            self.assert_measures(self.measures(scene), {"triangles": 1, "min": [-838861.6, 5872025.6, 0], "max": [-838860.2, 5872026.4, 0], "area": 0.5}, 1e-6)


class BadInput(CaptureCase):
    def test_files(self):
        whole = one_triangle().glb()
        self.refused(b"", "empty")
        self.refused(b"solid cube", "not valid UTF-8 JSON")
        for length in (10, 40, len(whole) - 1):
            self.refused(whole[:length], "truncated")
        self.call(CLMARSHAL, "capture", "absent.glb", status=1, says=["absent.glb", "No such file"])
        self.call(CLMARSHAL, "capture", self.write("same.glb", whole), "-o", "same.glb", status=1, says=["also an input"])
        self.call(CLMARSHAL, "capture", "same.glb", "-o", "absent/out.stl", status=1, says=["absent/out.stl"])

    def test_properties(self):
        for path, value, *says in [
            ("accessors/0/count", 4, "accessors[0] ends at byte 48", "bufferViews[0]"),
            ("accessors/0/count", 2, "meshes[0].primitives[0]", "index out of range"),
            ("accessors/0/byteOffset", -4, 'accessors[0]: "byteOffset" must be a whole number'),
            ("accessors/0/bufferView", 9, "accessors[0] refers to bufferViews[9]"),
            ("accessors/0/type", "VEC2", "POSITION must be a VEC3"),
            ("accessors/1/componentType", 5122, "accessors[1].componentType"),
            ("bufferViews/0/byteLength", 999, "bufferViews[0] ends at byte 999"),
            ("bufferViews/0/byteStride", 8, "byteStride is 8"),
            ("bufferViews/0/buffer", 1, "bufferViews[0] refers to buffers[1]"),
            ("meshes/0/primitives/0/indices", 7, "indices refers to accessors[7]"),
            ("meshes/0/primitives/0/material", 0, "refers to materials[0]"),
            ("meshes/0/primitives/0/mode", 0, "no triangles", "Points and lines"),
            ("nodes/0/mesh", "0", 'nodes[0]: "mesh" must be a whole number'),
            ("nodes/0/children", [0], "nodes[0] refers to nodes[0]", "cycle"),
            ("nodes/0/scale", [1, 1], "nodes[0].scale has 2 numbers"),
            ("nodes/0/scale", [1e39, 1, 1], "infinite or NaN"),
            ("nodes/0/skin", 7, "nodes[0] refers to skins[7]"),
            ("nodes/0/matrix", [1, 0, 0, 5, 0, 1, 0, 0, 0, 0, 1, 0, 0, 0, 0, 1], "nodes[0].matrix is not affine"),
            ("nodes", [{"mesh": 0, "matrix": [1, 0, 0, 0, 0, 1, 0, 0, 0, 0, 1, 0, 0, 0, 0, 1], "scale": [2, 2, 2]}], "nodes[0]", "disagrees"),
            ("meshes/0/primitives/0/attributes/NORMAL", 9, "attributes refers to accessors[9]"),
            ("accessors/0/type", "vec3", 'accessors[0].type is "vec3"'),
            ("accessors/0/componentType", 5, "accessors[0].componentType is 5"),
            ("buffers", [{"byteLength": 42, "uri": "data:;base64,AAAA"}], "buffers[0] is truncated", "3 bytes"),
            ("buffers", [{"byteLength": 3, "uri": "data:;base64,A*AA"}], "buffers[0].uri", "not base64"),
            ("buffers", [{"byteLength": 3, "uri": "data:;base64,AA==AAAA"}], "buffers[0].uri", "padding before its end"),
            ("accessors/0/componentType", 5124, "accessors[0].componentType is 5124"),
            ("extensionsRequired", ["KHR_materials_displacement"], "KHR_materials_displacement"),
            ("scene", 3, "scenes[3]"),
            ("asset/minVersion", "2.9", 'asset.minVersion is "2.9"'),
            ("extensions", {"CESIUM_RTC": {"center": [1, 2]}}, "CESIUM_RTC.center has 2 numbers"),
            ("nodes/0/extensions", {"KHR_node_visibility": {"visible": 0}}, '"visible" must be true or false'),
            ("buffers", [{"byteLength": 42, "uri": "absent.bin"}], "buffers[0].uri", "No such file"),
        ]:
            with self.subTest(path=path, value=value):
                self.refused(one_triangle().change(path, value), *says)

    def test_a_read_only_output_is_kept(self):
        self.write("out.stl", "precious").chmod(0o444)
        self.call(CLMARSHAL, "capture", self.write("in.glb", one_triangle().glb()), "-o", "out.stl", status=1, says=["out.stl", "read-only"])
        self.assertEqual((self.folder / "out.stl").read_text(), "precious")

    def test_a_small_file_that_instances_too_much(self):
        scene = one_triangle()
        zeros = scene.add("accessors", {"componentType": 5126, "count": 3_000_000, "type": "VEC3"})
        scene.node(mesh=scene.mesh(zeros), extensions={"EXT_mesh_gpu_instancing": {"attributes": {"SCALE": zeros}}})
        self.refused(scene, "nodes[1]", "more than 4294967295 triangles")
        scene.json["nodes"][1]["mesh"] = 0
        scene.node(**scene.json["nodes"][1])
        self.refused(scene, "nodes[2]", "more primitives than the limit")
        scene.json["accessors"][zeros]["count"] = 3_000_000_000
        self.refused(scene, f"accessors[{zeros}]", "pass the limit")


unittest.main()
