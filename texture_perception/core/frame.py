"""The input of the pipeline: one image with its segmentation, depth and pose."""

from __future__ import annotations

from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import NDArray

from texture_perception.core.camera import CameraPose, DepthImage
from texture_perception.core.errors import TexturePerceptionError
from texture_perception.core.views import ByteImage


class SceneError(TexturePerceptionError):
    """A frame or a snapshot is invalid. The pipeline's state is unchanged."""


@dataclass(frozen=True)
class DetectorLabel:
    """What a detector or segmenter says of one object. A field that it omits is empty."""

    id: str = ""
    class_id: str = ""
    class_name: str = ""


@dataclass(frozen=True, eq=False)
class Polygon:
    """The outline or the box of one detection. `points` is N x (x, y) in pixel indices."""

    points: NDArray[np.float32]
    label: DetectorLabel = DetectorLabel()


@dataclass(frozen=True, eq=False)
class PolygonSet:
    """The detections of one image.

    Attributes:
        polygons: One for each detection; boxes are ordered by descending score.
        size: Width and height of the image that the points refer to; (0, 0) if not stated.
        has_only_boxes: Whether every polygon is a box, and so includes background.
    """

    polygons: tuple[Polygon, ...]
    size: tuple[int, int] = (0, 0)
    has_only_boxes: bool = False


@dataclass(frozen=True, eq=False)
class MaskStack:
    """One H x W image for each object, nonzero on it. `labels` has as many items, or none."""

    masks: tuple[NDArray[Any], ...]
    labels: tuple[DetectorLabel, ...] = ()


Segmentation = NDArray[Any] | PolygonSet | MaskStack | None
"""A label image (H x W integers), a color-coded one (H x W x 3 RGB bytes), polygons or a stack.

It is None where `segmenter` computes the regions.
"""


@dataclass(frozen=True, eq=False)
class Frame:
    """An image and the inputs that share its stamp.

    Attributes:
        stamp_ns: The image's stamp in nanoseconds.
        frame_id: The image's coordinate frame.
        image: H x W x 3 RGB bytes; may be a strided, read-only view.
        segmentation: The source of the frame's regions.
        depth: Depth aligned with the image, and the camera's calibration.
        pose: The camera's pose in a fixed frame.
    """

    stamp_ns: int
    frame_id: str
    image: ByteImage
    segmentation: Segmentation
    depth: DepthImage | None = None
    pose: CameraPose | None = None

    @property
    def size(self) -> tuple[int, int]:
        """The image's width and height in pixels."""
        return self.image.shape[1], self.image.shape[0]

    @property
    def geometry_frame_id(self) -> str:
        """The coordinate frame of 3D results: the fixed frame, or else the optical frame."""
        return self.pose.frame_id if self.pose else self.frame_id
