"""The pixels of one object in one frame, and the interface of everything that finds them."""

from __future__ import annotations

from dataclasses import dataclass, replace
from typing import Protocol

import cv2
import numpy as np
from numpy.typing import NDArray

from texture_perception.core.frame import DetectorLabel, Frame
from texture_perception.core.views import Box

SAMPLES = 256
"""The number of pixels that represent a region, whatever its size."""
MAX_BOX_COVERAGE = 64
"""The largest total area of a frame's boxes, as a multiple of the image's area."""
EDGE_AXES = np.array([0, 1, 0, 1])
"""The axis, x or y, of each of left, top, right and bottom."""

# One sample in each equal part of the area, jittered so that stripes do not alias.
SAMPLE_QUANTILES = (np.arange(SAMPLES) + np.arange(SAMPLES) * 0.6180339887 % 1) / SAMPLES
_EDGE_SAMPLE_INDICES = np.repeat([SAMPLES // 32, -1 - SAMPLES // 32], 2)
_EDGE_OFFSETS = np.array([0.0, 0, 1, 1])


@dataclass(frozen=True, eq=False)
class Region:
    """One object's pixels.

    Attributes:
        name: The segmenter's id for the object, or "" if it does not distinguish objects.
        category: Its class in a semantic mask.
        box: Left, top, width and height in image pixels.
        mask: The object's pixels within `box`. For a detector's box it excludes the pixels of
            other boxes, so it need not reach every side.
        area: The number of pixels in `mask`.
        samples: 2 x `SAMPLES`, x then y, spread evenly over `mask`.
        edges: Left, top, right and bottom, robust to stray pixels.
        detector_id: The id of its detection or mask in this frame, if any.
        detector_class: The class of its detection or mask in this frame, if any.
        is_box: Whether `mask` comes from a box, and so includes background.
        is_surface: Whether it is a grid cell, with `name` as its permanent id.
    """

    name: str
    category: int | None
    box: Box
    mask: NDArray[np.bool_]
    area: int
    samples: NDArray[np.int32]
    edges: NDArray[np.float64]
    detector_id: str | None = None
    detector_class: str | None = None
    is_box: bool = False
    is_surface: bool = False

    @classmethod
    def from_mask(cls, mask: NDArray[np.bool_], left: int, top: int) -> Region:
        """Create a region from a non-empty `mask` whose first pixel is at (`left`, `top`)."""
        indices = np.flatnonzero(mask)
        sampled = indices[(len(indices) * SAMPLE_QUANTILES).astype(int)]
        rows, columns = np.divmod(sampled, mask.shape[1])
        samples = np.array([columns + left, rows + top], np.int32)
        box = left, top, mask.shape[1], mask.shape[0]
        return cls("", None, box, mask, len(indices), samples, compute_edges(samples))

    def with_label(self, label: DetectorLabel) -> Region:
        """Return a copy that has the id and the class of a detection."""
        detector_class = label.class_name or label.class_id or None
        return replace(
            self, name=label.id, detector_id=label.id or None, detector_class=detector_class
        )

    def clip_to(self, bounds: Box) -> Region | None:
        """Return the part of this region inside `bounds`, or None if there is none."""
        left, top, width, height = self.box
        if (
            0 <= left - bounds[0] <= bounds[2] - width
            and 0 <= top - bounds[1] <= bounds[3] - height
        ):
            return self
        column, row = max(bounds[0] - left, 0), max(bounds[1] - top, 0)
        right, bottom = bounds[0] + bounds[2] - left, bounds[1] + bounds[3] - top
        inside = self.mask[row : max(bottom, 0), column : max(right, 0)]
        if not inside.any():
            return None
        x, y, width, height = cv2.boundingRect(inside.astype(np.uint8))
        part = self.from_mask(
            inside[y : y + height, x : x + width], left + column + x, top + row + y
        )
        return replace(
            self,
            box=part.box,
            mask=part.mask,
            area=part.area,
            samples=part.samples,
            edges=part.edges,
        )


@dataclass(frozen=True, eq=False)
class RegionSet:
    """A frame's regions, and how many more were dropped because of `max_objects`."""

    regions: list[Region]
    dropped_count: int = 0


class RegionSource(Protocol):
    """Finds regions in masks, boxes, depth or a grid."""

    def find_regions(self, frame: Frame) -> RegionSet:
        """Return the frame's regions. An unchanged input may give the identical set again."""


def compute_edges(samples: NDArray[np.int32]) -> NDArray[np.float64]:
    """Compute left, top, right and bottom from samples of shape (..., 2, `SAMPLES`)."""
    return np.asarray(np.sort(samples)[..., EDGE_AXES, _EDGE_SAMPLE_INDICES] + _EDGE_OFFSETS)


def compute_roi_box(roi: tuple[float, float, float, float], width: int, height: int) -> Box:
    """Convert `roi`, in fractions of an image of `width` x `height`, to at least one pixel."""
    left, top = min(round(roi[0] * width), width - 1), min(round(roi[1] * height), height - 1)
    return left, top, max(round(roi[2] * width) - left, 1), max(round(roi[3] * height) - top, 1)
