"""Each file in config/, on messages of the form that its driver's or segmenter's source writes."""

from pathlib import Path

import cv2
import numpy as np
import pytest
from support import bags, depth_scenes, messages

from texture_perception.bags.recording import PairedFrame, Recording
from texture_perception.models import list_materials
from texture_perception.parameters.files import read_params_file
from texture_perception.parameters.schema import Parameters
from texture_perception.replay.runner import read_frames
from texture_perception.segmentation.finder import RegionFinder

CONFIG_DIRECTORY = Path(__file__).resolve().parents[2] / "config"

# Namespace, frame id, (image topic, encoding), (depth topic, encoding).
DRIVERS = {
    "realsense": (
        "/camera/camera",
        "camera_color_optical_frame",
        ("color/image_raw", "rgb8"),
        ("aligned_depth_to_color/image_raw", "16UC1"),
    ),
    "oak": (
        "/oak",
        "oak_rgb_camera_optical_frame",
        ("rgb/image_raw", "bgr8"),
        ("stereo/image_raw", "16UC1"),
    ),
    "orbbec": (
        "/camera",
        "camera_color_optical_frame",
        ("color/image_raw", "rgb8"),
        ("depth/image_raw", "16UC1"),
    ),
    "zed": (
        "/zed/zed_node",
        "zed_left_camera_frame_optical",
        ("rgb/color/rect/image", "bgra8"),
        ("depth/depth_registered", "32FC1"),
    ),
}


def load_config(name, **overrides):
    return Parameters.from_values(read_params_file(CONFIG_DIRECTORY / f"{name}.yaml") | overrides)


def read_last_frame(directory, entries, parameters):
    """Return the last frame of a bag of `entries`, and the sorted boxes of its regions."""
    recording = Recording(bags.write_bag(directory / "bag", entries), parameters)
    items = read_frames(recording, parameters)
    frames = [item.frame for item in items if isinstance(item, PairedFrame)]
    finder = RegionFinder(parameters)
    *_, regions = (finder.find_regions(frame) for frame in frames)
    return frames[-1], sorted(tuple(region.box) for region in regions)


def build_driver_entries(name, rgb, labels, depth_mm):
    namespace, frame_id, (image_topic, encoding), (depth_topic, depth_encoding) = DRIVERS[name]
    depth = depth_mm
    if depth_encoding == "32FC1":
        depth = np.where(depth_mm, depth_mm / 1000, np.nan).astype(np.float32)
    info_topic = f"{image_topic.rpartition('/')[0]}/camera_info"
    messages_by_topic = {
        f"{namespace}/{info_topic}": depth_scenes.build_camera_info(),
        f"{namespace}/{depth_topic}": messages.build_image(depth, depth_encoding),
        f"{namespace}/{image_topic}": messages.build_camera_image(rgb, encoding),
        "/instances": messages.build_image(labels, "mono8"),
    }
    for message in messages_by_topic.values():
        message.header.frame_id = frame_id
    return [(messages.START_NS, *item) for item in messages_by_topic.items()]


def encode_yolo_ros(labels, stamp_ns):
    polygons = [*messages.extract_polygons(labels), [(0, 200), (30, 200), (30, 230)]]
    message = messages.build_yolo_detections(polygons, labels.shape[::-1], stamp_ns)
    message.detections[0].class_id = 0  # A custom model's first class is not a person.
    message.detections[-1].class_name = "person"
    return "/yolo/detections", message


def encode_isaac_ros(labels, stamp_ns):
    classes = cv2.resize(np.sign(labels), (725, 544), interpolation=cv2.INTER_NEAREST_EXACT)
    padded = np.pad(classes, ((0, 0), (117, 118)))
    return "/unet/raw_segmentation_mask", messages.build_image(padded, "mono8", stamp_ns)


def encode_gazebo(labels, stamp_ns):
    channels = np.dstack([labels, 0 * labels, 10 * np.sign(labels)])
    return "/panoptic/labels_map", messages.build_image(channels, "rgb8", stamp_ns)


@pytest.mark.parametrize("encode_mask", [encode_yolo_ros, encode_isaac_ros, encode_gazebo])
def test_segmenter_config_yields_expected_boxes(tmp_path, encode_mask):
    parameters = load_config(encode_mask.__name__.removeprefix("encode_"))
    _, boxes = read_last_frame(tmp_path, bags.build_entries(3, mask=encode_mask), parameters)
    np.testing.assert_allclose(boxes, bags.get_boxes(2), atol=1)


@pytest.mark.parametrize("overrides", [{"mask": "/instances"}, {"segmenter": "depth"}], ids=str)
@pytest.mark.parametrize("name", DRIVERS)
def test_camera_config_yields_objects_and_metric_depth(tmp_path, name, overrides):
    [(_, rgb, labels, depth_mm)] = depth_scenes.render_samples(depth_scenes.ORBIT[:1])
    entries = build_driver_entries(name, rgb, labels, depth_mm)
    frame, boxes = read_last_frame(tmp_path, entries, load_config(name, **overrides))

    expected_boxes = sorted(cv2.boundingRect(np.uint8(labels == label)) for label in (1, 2))
    np.testing.assert_allclose(boxes, expected_boxes, atol=8)
    np.testing.assert_array_equal(frame.image, rgb)
    rows, columns = np.arange(0, 480, 8), np.arange(0, 640, 8)
    depth_m = frame.depth.sample_depth_m(columns, rows)
    np.testing.assert_allclose(depth_m, depth_mm[::8, ::8] / 1000, atol=1e-4)


@pytest.mark.parametrize("name", DRIVERS)
def test_camera_config_accepts_depth_of_a_distant_scene(tmp_path, name):
    [(_, rgb, labels, depth_mm)] = depth_scenes.render_samples(depth_scenes.ORBIT[:1])
    entries = build_driver_entries(name, rgb, labels, np.full_like(depth_mm, 5000))
    frame, _ = read_last_frame(tmp_path, entries, load_config(name, mask="/instances"))
    np.testing.assert_allclose(frame.depth.sample_depth_m(np.arange(1), np.arange(1)), 5, 1e-4)


def test_floors_config_divides_lower_image_into_cells(tmp_path):
    _, boxes = read_last_frame(tmp_path, bags.build_entries(1), load_config("floors"))
    expected_boxes = [(left, top, 80, 48) for left in range(0, 320, 80) for top in (144, 192)]
    assert boxes == expected_boxes


def test_default_model_supports_floors_materials():
    parameters = load_config("floors")
    assert list_materials(parameters.model, parameters.materials, "") == parameters.materials
