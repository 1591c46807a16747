"""`clmarshal capture` on scenes with morph targets and skins."""

import struct
import unittest

from scenes import CORNERS, CaptureCase, Scene, needs_meshes


def moved_by(x, y, z):
    return (1, 0, 0, 0, 0, 1, 0, 0, 0, 0, 1, 0, x, y, z, 1)


def morphed():
    """A target moves the third corner by (0, 4, 0)."""
    scene = Scene()
    scene.node(mesh=scene.mesh(scene.accessor("f", CORNERS), targets=[{"POSITION": scene.accessor("f", [(0, 0, 0), (0, 0, 0), (0, 4, 0)])}]))
    return scene.change("meshes/0/weights", [0.25])


def skinned(*sets, joints="B", weights="f", **properties):
    """Each set is the joints and weights of all three corners. Joint k moves them by 8 k along z."""
    scene = Scene()
    positions = scene.accessor("f", CORNERS)
    attributes = {}
    for number, (indices, shares) in enumerate(sets):
        attributes[f"JOINTS_{number}"] = scene.accessor(joints, [indices] * 3, gap=4)
        attributes[f"WEIGHTS_{number}"] = scene.accessor(weights, [shares] * 3, normalized=weights != "f")
    scene.node(mesh=scene.mesh(positions, attributes, **properties), skin=0)
    scene.add("skins", {"joints": [scene.node(translation=[0, 0, 8 * k]) for k in range(4)]})
    return scene


def at_height(z):
    return [[(x, y, z) for x, y, _ in CORNERS]]


class Morphs(CaptureCase):
    def test_the_weights_of_a_node_replace_those_of_its_mesh(self):
        scene = morphed().change("nodes/0/weights", [0.5])
        self.assert_measures(self.measures(scene), {"triangles": 1, "min": [0, 0, 0], "max": [1, 3, 0], "area": 1.5}, 0)
        scene.node(mesh=0)
        scene.node(mesh=0, weights=[0])
        scene.node(mesh=0, weights=[-1], scale=[1, 2, 1])
        self.assertEqual([corners[2] for corners in self.corners(scene)], [(0, 3, 0), (0, 2, 0), (0, 1, 0), (0, -6, 0)])

    def test_targets_that_are_sparse_quantized_or_without_positions(self):
        scene = Scene()
        sparse = {"count": 1, "indices": {"bufferView": scene.view(bytes([1])), "componentType": 5121},
                  "values": {"bufferView": scene.view(struct.pack("<3f", 6, 0, 0))}}
        targets = [{"POSITION": scene.add("accessors", {"componentType": 5126, "count": 3, "type": "VEC3", "sparse": sparse})},
                   {"NORMAL": 0}, {"POSITION": scene.accessor("b", [(0, 0, -127)] * 3, gap=1, normalized=True)}]
        scene.node(mesh=scene.mesh(scene.accessor("H", CORNERS, gap=2), targets=targets), weights=[0.5, 9, 2])
        self.assertEqual(self.corners(scene), [[(0, 0, -2), (4, 0, -2), (0, 1, -2)]])

    def test_bad_input(self):
        self.refused(morphed().change("accessors/1/count", 2), "targets[0].POSITION has 2 elements", "3 vertices")
        self.refused(morphed().change("accessors/1/type", "VEC2"), "targets[0].POSITION must be a VEC3")
        self.refused(morphed().change("nodes/0/weights", [1, 1]), "nodes[0].weights has 2 numbers", "1 morph targets")
        self.refused(morphed().change("meshes/0/weights", [1e39]), "infinite or NaN")


class Skins(CaptureCase):
    @needs_meshes
    def test_public_meshes(self):
        for path, expected in self.posed_meshes():
            with self.subTest(path.name):
                self.assert_measures(self.measures(path), expected, 1e-5)

    def test_a_joint_under_a_scaled_root(self):
        scene = Scene()
        attributes = {"JOINTS_0": scene.accessor("B", [(0, 0, 0, 0)] * 3), "WEIGHTS_0": scene.accessor("f", [(1, 0, 0, 0)] * 3)}
        body = scene.node(False, mesh=scene.mesh(scene.accessor("f", [(0, 0, 0), (40, 0, 0), (0, 180, 0)]), attributes), skin=0)
        joint = scene.node(False)
        scene.node(scale=[0.01] * 3, children=[body, joint])
        scene.add("skins", {"joints": [joint]})
        self.assert_measures(self.measures(scene), {"triangles": 1, "min": [0, 0, 0], "max": [0.4, 1.8, 0], "area": 0.36}, 1e-6)

    def test_every_set_counts_in_every_format_and_weights_sum_to_one(self):
        for joints in "BH":
            for weights in "fBH":
                scene = skinned(((1, 200, 0, 0), (30, 0, 0, 10)), ((0, 0, 3, 0), (0, 0, 40, 0)), joints=joints, weights=weights)
                self.assertEqual(self.corners(scene), at_height(15))  # (30 x 8 + 40 x 24) / 80

    def test_inverse_bind_matrices_apply_and_the_node_of_the_mesh_does_not(self):
        scene = skinned(((2, 0, 0, 0), (1, 0, 0, 0))).change("nodes/0/translation", [9, 9, 9])
        scene.change("skins/0/inverseBindMatrices", scene.accessor("f", [moved_by(0, 0, -k) for k in range(5)]))
        self.assertEqual(self.corners(scene), at_height(14))

    def test_morphs_come_before_the_skin(self):
        scene = skinned(((0, 0, 0, 0), (1, 0, 0, 0)), targets=[{"POSITION": 3}]).change("nodes/0/weights", [1]).change("nodes/1/scale", [1, 1, 5])
        scene.accessor("f", [(0, 0, 1)] * 3)
        self.assertEqual(self.corners(scene), at_height(5))

    def test_a_hidden_joint_still_moves_and_a_mirroring_one_keeps_the_front(self):
        scene = skinned(((1, 0, 0, 0), (1, 0, 0, 0))).change("nodes/2/extensions", {"KHR_node_visibility": {"visible": False}})
        self.assertEqual(self.facets(scene.change("nodes/2/scale", [-1, 1, 1])), [((0, 0, 1), (0, 0, 8), (0, 1, 8), (-1, 0, 8))])

    def test_a_mesh_is_rigid_on_a_node_without_a_skin(self):
        scene = skinned(((1, 0, 0, 0), (1, 0, 0, 0)))
        scene.node(mesh=0, translation=[0, 0, 3])
        self.assertEqual(self.corners(scene), at_height(8) + at_height(3))

    def test_bad_input(self):
        def sound():
            return skinned(((1, 0, 0, 0), (1, 0, 0, 0)))

        self.refused(skinned(((0, 4, 0, 0), (0.5, 0.5, 0, 0))), "vertex 0 has joint 4", "past the 4 joints of skins[0]")
        self.refused(skinned(((0, 1, 2, 3), (0, 0, 0, 0))), "weights of vertex 0", "all zero")
        self.refused(sound().change("accessors/2/count", 2), "WEIGHTS_0 has 2 elements", "3 vertices")
        self.refused(sound().change("meshes/0/primitives/0/attributes/JOINTS_1", 1), '"WEIGHTS_1" is missing')
        self.refused(sound().change("skins/0/joints", [1, 9]), "skins[0].joints refers to nodes[9]")
        self.refused(sound().change("skins/0/joints", []), "skins[0] has no joints")
        scene = sound()
        self.refused(scene.change("skins/0/inverseBindMatrices", scene.accessor("f", [moved_by(0, 0, 0)] * 3)), "4 joints", "inverseBindMatrices", "only 3")
        self.refused(scene.change("skins/0/inverseBindMatrices", scene.accessor("f", [(0,) * 16] * 4)), "inverseBindMatrices[0] is not affine")


unittest.main()
