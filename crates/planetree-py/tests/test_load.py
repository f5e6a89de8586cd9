import pytest
import trimesh
from numpy.testing import assert_allclose

import planetree as pt


def test_a_gltf_scene_keeps_its_names_and_transforms(tmp_path):
    scene, cube = trimesh.Scene(), trimesh.creation.box((1, 1, 1))
    scene.add_geometry(cube, node_name="small")
    twice = trimesh.transformations.scale_and_translate(2, (1.25, 0, 0))
    scene.add_geometry(cube, node_name="large", transform=twice)
    scene.export(tmp_path / "scene.glb")

    world = pt.load(tmp_path / "scene.glb")
    ids = {world.name(id): id for id in world.ids()}
    large = world.shape(ids["large"])
    assert large.solid and sorted(ids) == ["large", "small"]
    assert_allclose(large.bounds(world.pose(ids["large"])), (0.25, -1, -1, 2.25, 1, 1))
    assert_allclose(world.contacts().distances, [-0.25])
    assert len(pt.load(str(tmp_path / "scene.glb"), fixed=True).contacts()) == 0


def test_what_is_left_out_is_told(tmp_path):
    path = tmp_path / "wire.obj"
    path.write_text("v 0 0 0\nv 1 0 0\nv 0 1 0\no wire\nl 1 2\no sheet\nf 1 2 3\n")
    with pytest.warns(UserWarning, match="wire.obj"):
        world = pt.load(path)
    assert [world.name(id) for id in world.ids()] == ["sheet"]


def test_errors_name_the_file(tmp_path):
    with pytest.raises(FileNotFoundError):
        pt.load(tmp_path / "absent.glb")
    (tmp_path / "bad.obj").write_text("v 0 0 0\nv 1 zero 0\n")
    with pytest.raises(ValueError, match=r"bad\.obj:2"):
        pt.load(tmp_path / "bad.obj")
