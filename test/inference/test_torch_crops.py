import cv2
import numpy as np
import pytest
import torch
from hypothesis import example, given, settings
from hypothesis import strategies as st
from skimage import data

from texture_perception.core.views import FrameView, View
from texture_perception.inference import torch_crops

FRAME = cv2.resize(data.coffee(), (1280, 720))
DEVICES = ["cpu", *(["cuda"] if torch.cuda.is_available() else [])]


@st.composite
def draw_box(draw):
    left, top = draw(st.integers(0, 1279)), draw(st.integers(0, 719))
    return left, top, draw(st.integers(1, 1280 - left)), draw(st.integers(1, 720 - top))


def create_frame_view(image, box):
    return FrameView(image, box, cv2.getStructuringElement(cv2.MORPH_ELLIPSE, box[2:]))


@pytest.mark.parametrize("device", DEVICES)
@settings(max_examples=12)
@given(st.lists(draw_box(), min_size=1, max_size=3))
@example([(0, 0, 1280, 720), (1279, 719, 1, 1), (600, 300, 374, 20)])
def test_the_device_cuts_the_same_views_as_the_host(device, boxes):
    strided_frame = FRAME[::-1, :, ::-1]
    views = [create_frame_view(image, box) for box in boxes for image in (FRAME, strided_frame)]
    views.insert(1, View.of(FRAME[:50, :70]))
    planes, sizes = (x.cpu().numpy() for x in torch_crops.upload_views(views, torch.device(device)))
    for view, actual, (height, width) in zip(views, planes, sizes, strict=True):
        assert (height, width) == view.mask.shape
        expected = np.dstack([view.pixels, view.mask]).transpose(2, 0, 1)
        np.testing.assert_allclose(actual[:, :height, :width].astype(int), expected, atol=1)


def test_a_frame_is_packed_once_and_not_cut_on_the_host():
    views = [create_frame_view(FRAME, (40 * index, 0, 600, 720)) for index in range(8)]
    _, buffer = torch_crops._pack_views(views, pin_memory=False)
    assert len(buffer) < FRAME.size + sum(view.draw_window_mask().size for view in views)
    assert not any("cut_view" in vars(view) for view in views)
