"""Tells, without a model, whether two detections of one track show the same pixels."""

from __future__ import annotations

import math
from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property

import cv2
import numpy as np
from numpy.typing import NDArray

from texture_perception.core.views import Box, ByteImage
from texture_perception.segmentation.regions import Region

PATCH_SIDE = 12
_SAMPLED_SIDE = 36
_MAX_GAIN = 1.25  # A change of exposure up to this factor is no difference.
_MAX_SIZE_RATIO = 1.2
_MIN_SHAPE_OVERLAP = 0.8
_MIN_COVERAGE = 0.5  # The fraction of the smaller region that must lie inside the other one.


@dataclass(frozen=True, eq=False)
class Patch:
    """A subsampled copy of the `pixels` in `box`, and their `mask` (0 to 255)."""

    box: Box
    pixels: ByteImage
    mask: ByteImage

    @classmethod
    def from_region(cls, image: ByteImage, region: Region) -> Patch:
        """Copy `region` out of the RGB `image`."""
        x, y, width, height = region.box
        size = min(width, _SAMPLED_SIDE), min(height, _SAMPLED_SIDE)
        pixels = _subsample_pixels(image[y : y + height, x : x + width], size)
        return cls(region.box, pixels, _subsample_pixels(region.mask.view(np.uint8), size) * 255)

    @cached_property
    def cells(self) -> NDArray[np.float32]:
        """PATCH_SIDE x PATCH_SIDE x 4: the object's mean RGB in each cell, and its coverage."""
        return _average_cells(self.pixels, self.mask)

    def to_bytes(self) -> bytes:
        """Serialize `cells`."""
        return (self.cells * [1, 1, 1, 255]).round().clip(0, 255).astype(np.uint8).tobytes()

    @classmethod
    def from_bytes(cls, box: Box, data: bytes) -> Patch:
        """Parse the output of `to_bytes` for the object in `box`."""
        cells = np.frombuffer(data, np.uint8).reshape(PATCH_SIDE, PATCH_SIDE, 4)
        return cls(box, cells[..., :3], cells[..., 3])


def iter_differences(previous: Patch, current: Patch, step: tuple[int, int]) -> Iterator[float]:
    """Yield the patches' difference for an object that has moved, then for an occluded one.

    A difference is the mean absolute one relative to the mean intensity, and infinite if the shapes
    do not fit. `step` is the displacement (x, y) in pixels that the tracker has measured.
    """
    yield compare_whole_patches(previous, current)
    for each in {step, (0, 0)}:
        yield _compare_overlap(previous, current, each)


def compare_whole_patches(first: Patch, second: Patch) -> float:
    """Return the first difference of `iter_differences`, which ignores the patches' positions."""
    ratios = first.box[2] / second.box[2], first.box[3] / second.box[3]
    if max(ratios) >= _MAX_SIZE_RATIO or min(ratios) <= 1 / _MAX_SIZE_RATIO:
        return math.inf
    union = float(np.maximum(first.cells[..., 3], second.cells[..., 3]).sum())
    return _compute_difference(first.cells, second.cells, _MIN_SHAPE_OVERLAP * union)


def _subsample_pixels(pixels: ByteImage, size: tuple[int, int]) -> ByteImage:
    return np.asarray(cv2.resize(pixels, size, interpolation=cv2.INTER_NEAREST), np.uint8)


def _compare_overlap(previous: Patch, current: Patch, step: tuple[int, int]) -> float:
    (x, y, width, height), (left, top, *size) = previous.box, current.box
    x, y = x + step[0], y + step[1]
    overlap_x, overlap_y = max(x, left), max(y, top)
    overlap_size = (
        min(x + width, left + size[0]) - overlap_x,
        min(y + height, top + size[1]) - overlap_y,
    )
    smaller_area = min(width * height, size[0] * size[1])
    if min(overlap_size) <= 0 or math.prod(overlap_size) < _MIN_COVERAGE * smaller_area:
        return math.inf
    first = _reduce_patch(previous, (overlap_x - step[0], overlap_y - step[1], *overlap_size))
    second = _reduce_patch(current, (overlap_x, overlap_y, *overlap_size))
    smaller_mask = float(min(first[..., 3].sum(), second[..., 3].sum()))
    return _compute_difference(first, second, _MIN_COVERAGE * smaller_mask)


def _reduce_patch(patch: Patch, window: Box) -> NDArray[np.float32]:
    """Average the part of `patch` in `window` (image pixels) over a grid of PATCH_SIDE cells."""
    x, y, width, height = patch.box
    row_count, column_count = patch.mask.shape
    rows = _scale_span(window[1] - y, window[3], row_count / height, row_count)
    columns = _scale_span(window[0] - x, window[2], column_count / width, column_count)
    return _average_cells(patch.pixels[rows, columns], patch.mask[rows, columns])


def _average_cells(pixels: ByteImage, mask: ByteImage) -> NDArray[np.float32]:
    rgba = cv2.cvtColor(pixels, cv2.COLOR_RGB2RGBA)
    rgba[..., 3] = mask
    premultiplied = cv2.cvtColor(rgba, cv2.COLOR_RGBA2mRGBA).astype(np.float32)
    resized = cv2.resize(premultiplied, (PATCH_SIDE, PATCH_SIDE), interpolation=cv2.INTER_AREA)
    coverage = resized[..., 3] / np.float32(255)
    cells = np.asarray(resized / (coverage[..., None] + 1e-6), np.float32)
    cells[..., 3] = coverage
    return cells


def _scale_span(start: int, length: int, scale: float, limit: int) -> slice:
    first = min(round(start * scale), limit - 1)
    return slice(first, max(round((start + length) * scale), first + 1))


def _compute_difference(
    first: NDArray[np.float32], second: NDArray[np.float32], min_overlap: float
) -> float:
    weights = np.minimum(first[..., 3:], second[..., 3:])
    overlap = float(weights.sum())
    if overlap <= min_overlap:
        return math.inf
    first_colors, second_colors = first[..., :3] * weights, second[..., :3] * weights
    intensity = float(first_colors.sum())
    gain = min(max(intensity / (float(second_colors.sum()) + 1e-6), 1 / _MAX_GAIN), _MAX_GAIN)
    difference = float(np.abs(first_colors - gain * second_colors).sum())
    return difference / (intensity + 60 * overlap)  # Offset for dark objects.
