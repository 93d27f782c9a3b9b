"""The Python API with real models."""

from unittest.mock import patch

import cv2
import numpy as np
import pytest
from support.photos import crop_patch
from support.scenes import draw_blocks

from texture_perception import Model, Scene, TexturePerceptionError

BOXES = (20, 60, 112, 112), (180, 60, 112, 112)
IMAGE, LABELS = draw_blocks(
    (1, BOXES[0], crop_patch("gravel", 0)), (2, BOXES[1], crop_patch("grass", 0))
)


def create_scene(**parameters):
    return Scene(model="materials-small", device="cpu", threads=1, **parameters)


def test_a_new_selection_rescores_objects_without_encoding():
    scene, selection = (
        create_scene(),
        {"materials": ["stone", "foliage", "metal"], "threshold": 0.3},
    )
    before = scene.label(IMAGE, LABELS, 0)
    with patch.object(Model, "encode", side_effect=AssertionError("encoded again")):
        scene.set_parameters(**selection)
        after = scene.label(IMAGE, LABELS, 0.1)
    expected = create_scene(**selection).label(IMAGE, LABELS, 0)
    assert [each.id for each in after] == [each.id for each in before]
    assert [each.verdict for each in after] == [each.verdict for each in expected]
    assert (
        set(dict(after[0].verdict.ranking)) == set(scene.materials) == set(selection["materials"])
    )


@pytest.mark.parametrize(
    "parameters", [{"materials": ["moon rock"]}, {"threshold": 2}, {"memory_s": 1}]
)
def test_a_refused_change_keeps_the_old_selection(parameters):
    scene = create_scene(materials=["stone", "metal"])
    with pytest.raises(TexturePerceptionError, match=next(iter(parameters))):
        scene.set_parameters(**parameters)
    assert scene.materials == ("stone", "metal")


def test_the_fallback_follows_the_main_models_list_and_threshold():
    scene = create_scene(materials=["stone", "foliage"], threshold=0.5, views_per_frame=1)
    verdicts = [labelled.verdict for labelled in scene.label(IMAGE, LABELS, 0)]
    assert {verdict.source for verdict in verdicts} == {"lbcnin", "gabor-cnn"}
    for verdict in verdicts:
        assert set(dict(verdict.ranking)) == {"stone", "foliage"}
        assert verdict.known == (verdict.ranking[0][1] >= 0.5)


def test_boxes_give_the_objects_of_equal_masks():
    by_boxes, by_masks = (
        create_scene().label(IMAGE, boxes=BOXES),
        create_scene().label(IMAGE, LABELS),
    )
    assert [(each.box, each.verdict) for each in by_boxes] == [
        (each.box, each.verdict) for each in by_masks
    ]


@pytest.mark.parametrize("arguments", [{"boxes": [1, 2, 3, 4]}, {"boxes": BOXES, "mask": LABELS}])
def test_invalid_boxes_are_refused(arguments):
    with pytest.raises(TexturePerceptionError, match="boxes"):
        create_scene().label(IMAGE, **arguments)


def test_grid_cells_follow_the_surface_with_one_pass_a_frame():
    floors = [np.hstack([crop_patch(name, 0), crop_patch(name, 1)]) for name in ("gravel", "grass")]
    scene = create_scene(segmenter="grid", grid_size=[2, 1], fallback=False)
    with patch.object(Model, "encode_cells", autospec=True, side_effect=Model.encode_cells) as spy:
        results = [scene.label(floors[index >= 10], seconds=index / 30) for index in range(25)]
    expected = create_scene(segmenter="grid", grid_size=[2, 1]).label(floors[1])
    assert [len(call.args[2]) for call in spy.call_args_list] == [2, 2]
    assert [(each.id, each.verdict) for each in results[-1]] == [
        (each.id, each.verdict) for each in expected
    ]
    assert results[0][0].verdict != results[-1][0].verdict


@pytest.mark.parametrize(
    ("model", "expected"), [("materials-small", "paper"), ("materials-gabor", "unknown")]
)
def test_the_book_on_the_shelf_keeps_its_evidence_while_the_camera_passes(data, model, expected):
    scene, books = Scene(model=model, fallback=False, views_per_frame=4, device="cpu"), []
    for index, path in enumerate(sorted((data / "recordings" / "shelf" / "rgb").iterdir())):
        labels = cv2.imread(
            str(path.parents[1] / "mask" / f"{path.stem}.png"), cv2.IMREAD_UNCHANGED
        )
        objects = scene.label(cv2.imread(str(path))[..., ::-1], labels, index / 30)
        books += [labelled for labelled in objects if labelled.id == "1"]
    assert [book.generation for book in books] == [0] * 15
    materials = [book.verdict.material for book in books]
    assert set(materials[materials.index(expected) :]) == {expected}
