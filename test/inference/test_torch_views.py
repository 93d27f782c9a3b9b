import cv2
import numpy as np
import pytest
import torch
from hypothesis import given, settings
from hypothesis import strategies as st
from skimage import data

from texture_perception.core.view_quality import has_sufficient_quality
from texture_perception.core.views import View
from texture_perception.inference.torch_crops import upload_views
from texture_perception.inference.torch_views import prepare_views

PHOTO = data.coffee()
DEVICES = ["cpu", *(["cuda"] if torch.cuda.is_available() else [])]


def prepare_on(device, views, size=224):
    inputs = upload_views(views, torch.device(device))
    return [tensor.cpu().numpy() for tensor in prepare_views(*inputs, size)]


def crop_view(height, width):
    mask = np.zeros((height, width), np.uint8)
    cv2.ellipse(mask, (width // 2, height // 2), (width // 3, height // 3), 0, 0, 360, 255, -1)
    return View(PHOTO[:height, -width:], mask)


@pytest.mark.parametrize("device", DEVICES)
@pytest.mark.parametrize("size", [112, 224])
def test_resizing_equals_opencvs(device, size):
    shapes = [(1, 1), (40, 40), (31, 100), (224, 224), (300, 251), (400, 448), (400, 600)]
    views = [crop_view(*shape) for shape in shapes]
    pixels, masks, _ = prepare_on(device, views, size)
    for view, *actual in zip(views, pixels, masks, strict=True):
        expected = view.limit_size().resize_to_square(size)
        for actual_image, expected_image in zip(actual, expected, strict=True):
            np.testing.assert_allclose(actual_image.astype(int), expected_image, atol=1)


@pytest.mark.parametrize("device", DEVICES)
def test_the_quality_check_equals_the_hosts(device):
    random = np.random.default_rng(0)
    crop = PHOTO[10:310, 160:420]
    images = [cv2.GaussianBlur(crop, (0, 0), sigma) for sigma in (1, 3, 6, 9, 14, 20)]
    images += [(crop * gain + 100).astype(np.uint8) for gain in (0.01, 0.03, 0.06, 0.2)]
    images += [random.integers(0, 256, (90, 120, 3), np.uint8), crop[:1], crop[:9, :9], crop[:, :3]]
    views = [*map(View.of, images), View.of(crop, np.eye(300, 260)[::-1] * (np.arange(260) < 60))]
    expected = list(map(has_sufficient_quality, views))
    assert 4 < sum(expected) < len(expected) - 4
    assert prepare_on(device, views, 32)[2].tolist() == expected


@settings(max_examples=15)
@given(st.lists(st.tuples(st.integers(1, 130), st.integers(1, 130)), min_size=2, max_size=4))
def test_a_view_does_not_depend_on_its_batch(shapes):
    views = [crop_view(*shape) for shape in shapes]
    batched, alone = prepare_on("cpu", views, 32), prepare_on("cpu", views[:1], 32)
    np.testing.assert_allclose(batched[0][0].astype(int), alone[0][0], atol=1)
    assert batched[2][0] == alone[2][0]
