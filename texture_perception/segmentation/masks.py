"""Regions from a segmenter's label image, polygons or stack of masks."""

from __future__ import annotations

from dataclasses import replace
from typing import Any

import cv2
import numpy as np
from numpy.typing import NDArray

from texture_perception.core.frame import (
    DetectorLabel,
    Frame,
    MaskStack,
    PolygonSet,
    SceneError,
)
from texture_perception.core.image_limits import check_image_size
from texture_perception.parameters.schema import Parameters
from texture_perception.segmentation.alignment import MaskAligner
from texture_perception.segmentation.label_images import (
    LabelImage,
    flatten_stack,
    rasterize_polygons,
    to_integer_labels,
)
from texture_perception.segmentation.regions import Region, RegionSet
from texture_perception.segmentation.run_lengths import RunLengths

_WHITE, _GRAY_STEP = 0xFFFFFF, 0x010101
_BINARY_FOREGROUNDS = {"1", "255", "65535", str(_WHITE)}
_MIN_CLASS_LIMIT = 256


class MaskSource:
    """Finds the same regions however the segmentation is encoded."""

    def __init__(self, parameters: Parameters) -> None:
        self._parameters = parameters
        self._aligner = MaskAligner(parameters.mask_fit)
        self._cache: tuple[RunLengths, list[DetectorLabel] | None, RegionSet] | None = None
        # What earlier masks of the stream have shown, for a mask that is ambiguous by itself.
        self._has_all_ones_background = False
        self._has_instance_ids = parameters.mask_ids == "stable"

    def find_regions(self, frame: Frame) -> RegionSet:
        """Return the identical set as before if `frame.segmentation` has not changed."""
        segmentation = frame.segmentation
        image, labels = self._to_label_image(frame)
        runs = RunLengths.from_labels(self._aligner.align_labels(image, frame.image))
        if self._cache and runs.is_equal_to(self._cache[0]) and labels == self._cache[1]:
            return self._cache[2]
        if labels is None:
            is_color = isinstance(segmentation, np.ndarray) and segmentation.shape[2:] == (3,)
            result = self._extract_regions(runs, self._list_excluded_values(runs.values, is_color))
        else:
            result = runs.extract_regions([0], self._parameters.max_objects)
            regions = [region.with_label(labels[int(region.name)]) for region in result.regions]
            result = replace(result, regions=regions)
        self._cache = runs, labels, result
        return result

    def _to_label_image(self, frame: Frame) -> tuple[LabelImage, list[DetectorLabel] | None]:
        segmentation, parameters = frame.segmentation, self._parameters
        size = frame.image.shape[1], frame.image.shape[0]
        if segmentation is None:
            raise SceneError("the frame has no mask; pass one, or set segmenter to depth or grid")
        if isinstance(segmentation, PolygonSet):
            size = segmentation.size if min(segmentation.size) > 0 else size
            check_image_size(size, parameters.max_image_pixels, SceneError, "polygons' canvas")
            return rasterize_polygons(segmentation, size, parameters.ignore_classes)
        if isinstance(segmentation, np.ndarray):
            # The last axis of an N x H x W stack is too long to be channels.
            if segmentation.ndim != 3 or segmentation.shape[2] <= 4:
                image = to_integer_labels(segmentation)
                check_image_size(image.shape[::-1], parameters.max_image_pixels, SceneError, "mask")
                return image, None
            segmentation = MaskStack(tuple(segmentation))
        for mask in segmentation.masks:
            check_image_size(mask.shape[1::-1], parameters.max_image_pixels, SceneError, "mask")
        return flatten_stack(segmentation, size, parameters.ignore_classes)

    def _list_excluded_values(self, values: NDArray[Any], is_color: bool) -> list[int]:
        """List the values that mark no object. -1 stands for the type's all-ones value."""
        stated = {*self._parameters.ignored_mask_values, self._choose_background(values)}
        if is_color:  # Simulators write a class into all three channels.
            grays = [value * _GRAY_STEP for value in stated if 0 < value < 256]
            return [_WHITE if value == -1 else value for value in stated] + grays
        span = 256**values.itemsize
        lowest = -span // 2 if values.dtype.kind == "i" else 0
        return [(value - lowest) % span + lowest for value in stated if -span // 2 <= value < span]

    def _choose_background(self, values: NDArray[Any]) -> int:
        if self._parameters.background != "auto":
            return int(self._parameters.background)
        if not values.all():
            self._has_all_ones_background = False
        elif values[0] < 0 or (values != values[0]).any():
            self._has_all_ones_background = True
        # Otherwise one value fills the mask: an empty scene, or a close-up of one object.
        return -1 if self._has_all_ones_background else 0

    def _extract_regions(self, runs: RunLengths, excluded: list[int]) -> RegionSet:
        limit = self._parameters.max_objects
        if self._parameters.mask_kind == "semantic":
            classes = runs.extract_regions(excluded, max(limit, _MIN_CLASS_LIMIT)).regions
            return self._split_components(
                [replace(one, category=int(one.name), detector_class=one.name) for one in classes]
            )
        result = runs.extract_regions(excluded, limit, are_ids=True)
        names = {region.name for region in result.regions}
        self._has_instance_ids |= len(names) > 1 or not names <= _BINARY_FOREGROUNDS
        if self._has_instance_ids:
            return result
        result = replace(result, regions=[replace(one, detector_id=None) for one in result.regions])
        components = self._split_components(result.regions)
        return components if components.regions else result

    def _split_components(self, parents: list[Region]) -> RegionSet:
        """Split regions into connected components of at least `min_object_pixels`."""
        limit, min_area = self._parameters.max_objects, self._parameters.min_object_pixels
        components: list[Region] = []
        dropped_count = 0
        for parent in parents:
            labels = cv2.connectedComponents(parent.mask.view(np.uint8))[1]
            result = RunLengths.from_labels(labels).extract_regions([0], limit, min_area)
            components += [_to_image_coordinates(region, parent) for region in result.regions]
            dropped_count += result.dropped_count
        components.sort(key=lambda region: -region.area)
        return RegionSet(components[:limit], dropped_count + len(components[limit:]))


def _to_image_coordinates(component: Region, parent: Region) -> Region:
    left, top = parent.box[:2]
    x, y, width, height = component.box
    return replace(
        parent,
        name="",
        box=(x + left, y + top, width, height),
        mask=component.mask,
        area=component.area,
        samples=component.samples + np.array([[left], [top]], np.int32),
        edges=component.edges + np.array([left, top, left, top]),
    )
