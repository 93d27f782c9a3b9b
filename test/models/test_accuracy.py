"""The shipped models on images that they were not trained on.

Most tests use a sample, so their limits are looser than the docs. benchmarks/accuracy.py scores
every view.
"""

from functools import cache

import cv2
import numpy as np
import pytest
import skimage.data
import yaml

from texture_perception import View, load_model, read_view
from texture_perception.datasets.recordings import unpack_recording
from texture_perception.models.file import SHIPPED_DIRECTORY, read_header

MODELS = "materials", "materials-small", "materials-gabor"
load_cached_model = cache(load_model)


def score_views(model_name, views, materials):
    """Return the fractions of `views` with a correct top rank, correct answer and wrong answer."""
    verdicts = list(load_cached_model(model_name).classify_each([view] for view in views))
    is_correct = np.array([verdict.ranking[0][0] for verdict in verdicts]) == materials
    is_known = np.array([verdict.known for verdict in verdicts])
    return is_correct.mean(), (is_known & is_correct).mean(), (is_known & ~is_correct).mean()


def read_object_sample(data, pattern="*/*", step=7):
    paths = sorted(data.glob(f"objects/{pattern}/*/*.jpg"))[::step]
    return [read_view(path) for path in paths], [path.parts[-3] for path in paths]


@pytest.mark.parametrize(
    ("model_name", "step", "min_accuracy", "min_correct", "max_wrong"),
    [
        ("materials", 7, 0.86, 0.7, 0.06),
        ("materials-small", 3, 0.66, 0.26, 0.04),
        ("materials-gabor", 1, 0.62, 0.29, 0.045),
    ],
)
def test_objects_from_other_cameras(data, model_name, step, min_accuracy, min_correct, max_wrong):
    accuracy, correct, wrong = score_views(model_name, *read_object_sample(data, step=step))
    assert accuracy >= min_accuracy
    assert correct >= min_correct
    assert wrong <= max_wrong


def test_the_fallback_on_a_robot_recording(data, tmp_path):
    examples = unpack_recording(data / "recordings/tabletop", tmp_path)
    views, materials = [read_view(x.path) for x in examples], [x.material for x in examples]
    accuracy, correct, wrong = score_views("materials-gabor", views, materials)
    assert accuracy >= 0.8
    assert correct >= 0.37
    assert wrong <= 0.01


def test_clear_plastic_is_not_reported_as_glass(data):
    _, correct, wrong = score_views("materials", *read_object_sample(data, "cleargrasp/*", step=1))
    assert correct >= 0.5
    assert wrong == 0


@pytest.mark.parametrize(("model_name", "step"), list(zip(MODELS, (11, 5, 1), strict=True)))
def test_motion_blur_gives_few_wrong_answers(data, model_name, step):
    views, materials = read_object_sample(data, step=step)
    blurred = [View(cv2.blur(view.pixels, (21, 1)), view.mask) for view in views]
    assert score_views(model_name, blurred, materials)[2] <= 0.04


@pytest.mark.parametrize("model_name", MODELS)
def test_a_face_and_a_bare_wall_are_unknown(model_name):
    face = skimage.data.astronaut()[60:190, 165:285]
    wall = cv2.resize(np.float32([[215, 195], [190, 160]]), (240, 240))[..., None] * (1, 0.97, 0.9)
    wall[:, 170:] *= 0.85  # A corner, so that the view passes the quality check.
    wall += np.random.default_rng(0).normal(0, 2, wall.shape)
    model = load_cached_model(model_name)
    for encoding in model.encode([View.of(face), View.of(wall.astype(np.uint8))]):
        assert encoding.is_usable
        aggregator = model.create_aggregator()
        aggregator.add(encoding)
        assert model.head.compute_verdict(aggregator).material == "unknown"


def test_the_shipped_models_have_the_same_classes():
    (classes,) = {read_header(name).classes for name in MODELS}
    assert {"foam", "rubber"} <= set(classes)


def test_the_model_file_holds_the_phrases_of_the_vocabulary_files():
    objects, materials = (
        yaml.safe_load((SHIPPED_DIRECTORY / f"{name}.yaml").read_bytes())
        for name in ("objects", "materials")
    )
    vocabulary = read_header("materials").vocabulary
    for name in {*objects, *materials}:
        expected = objects.get(name, []) + materials.get(name, {}).get("phrases", [])
        assert list(vocabulary.find_group(name).phrases) == expected
