"""Decodes the boxes and polygons of vision_msgs and yolo_ros detections."""

from __future__ import annotations

from typing import Any

import numpy as np
from numpy.typing import NDArray

from texture_perception.core.frame import DetectorLabel, Polygon, PolygonSet
from texture_perception.core.image_limits import MAX_SIDE, check_image_size
from texture_perception.messages.errors import MessageError

_UNIT_CORNERS = np.array([[-0.5, -0.5], [0.5, -0.5], [0.5, 0.5], [-0.5, 0.5]])


def decode_detections(message: Any, max_pixels: int) -> PolygonSet:
    """Decode a vision_msgs/Detection2DArray or a yolo_msgs/DetectionArray.

    A detection with no polygon contributes its box. `max_pixels` limits the polygons' canvas.
    """
    detections = list(message.detections)
    masks = [detection.mask for detection in detections if _has_polygon(detection)]
    if not masks:
        detections.sort(key=_get_score, reverse=True)
    size = (int(masks[0].width), int(masks[0].height)) if masks else (0, 0)
    if size != (0, 0):
        check_image_size(size, max_pixels, MessageError, "polygons' canvas")
    polygons = (Polygon(_decode_points(one), decode_label(one)) for one in detections)
    return PolygonSet(tuple(polygons), size, has_only_boxes=not masks)


def decode_label(detection: Any) -> DetectorLabel:
    """Decode a detection's id and its class with the highest score."""
    # ROS 1's Detection2D has no id.
    detector_id = str(getattr(detection, "id", ""))
    if not hasattr(detection, "results"):
        return DetectorLabel(detector_id, str(detection.class_id), str(detection.class_name))
    if not len(detection.results):
        return DetectorLabel(detector_id)
    best = max(map(_get_hypothesis, detection.results), key=lambda hypothesis: hypothesis.score)
    return DetectorLabel(detector_id, str(best.class_id if hasattr(best, "class_id") else best.id))


def _get_hypothesis(result: Any) -> Any:
    """vision_msgs before version 3 has the hypothesis's fields in the result itself."""
    return getattr(result, "hypothesis", result)


def _get_score(detection: Any) -> float:
    if not hasattr(detection, "results"):
        return float(detection.score)
    return max((float(_get_hypothesis(one).score) for one in detection.results), default=0.0)


def _has_polygon(detection: Any) -> bool:
    return hasattr(detection, "mask") and len(detection.mask.data) >= 3


def _decode_points(detection: Any) -> NDArray[np.float32]:
    if not _has_polygon(detection):
        return _compute_corners(detection.bbox)
    points = np.array([(point.x, point.y) for point in detection.mask.data], np.float64)
    if not (np.abs(points) <= 2 * MAX_SIDE).all():
        raise MessageError("a polygon has a point that is not a number, or is far off the image")
    return points.astype(np.float32)


def _compute_corners(box: Any) -> NDArray[np.float32]:
    """Compute the indices of the four corner pixels. A positive `theta` turns x toward y."""
    center = getattr(box.center, "position", box.center)
    size = (box.size_x, box.size_y) if hasattr(box, "size_x") else (box.size.x, box.size.y)
    with np.errstate(all="ignore"):  # BoxSource reports coordinates that are not finite.
        cosine, sine = np.cos(box.center.theta), np.sin(box.center.theta)
        offsets = _UNIT_CORNERS * np.maximum(np.subtract(size, 1), 0)
        corners = offsets @ [[cosine, sine], [-sine, cosine]] + (center.x - 0.5, center.y - 0.5)
        return np.asarray(corners, np.float32)
