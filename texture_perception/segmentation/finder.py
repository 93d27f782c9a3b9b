"""Chooses the source of each frame's regions, and restricts them to `roi`."""

from __future__ import annotations

import numpy as np

from texture_perception.core.frame import Frame, PolygonSet, SceneError
from texture_perception.core.image_limits import check_image_size
from texture_perception.parameters.schema import Parameters
from texture_perception.segmentation.boxes import BoxSource
from texture_perception.segmentation.depth import DepthSource
from texture_perception.segmentation.grid import GridSource
from texture_perception.segmentation.masks import MaskSource
from texture_perception.segmentation.regions import Region, RegionSet, RegionSource, compute_roi_box


class RegionFinder:
    """Finds the regions of one camera's frames.

    Attributes:
        dropped_count: The regions beyond `max_objects`, summed over all frames.
    """

    def __init__(self, parameters: Parameters) -> None:
        self.dropped_count = 0
        self._parameters = parameters
        self._masks, self._boxes = MaskSource(parameters), BoxSource(parameters)
        self._segmenters: dict[str, RegionSource] = {
            "grid": GridSource(parameters),
            "depth": DepthSource(parameters),
        }
        self._cache: tuple[RegionSet, list[Region]] | None = None

    def find_regions(self, frame: Frame) -> list[Region]:
        """Return the regions in reading order: the identical list if they have not changed.

        Raises:
            SceneError: The image or its segmentation is invalid, or exceeds a limit.
        """
        image = frame.image
        if image.shape[2:] != (3,) or image.dtype != np.uint8 or not image.size:
            raise SceneError(
                f"an image requires RGB bytes, got {image.dtype} of shape {image.shape}"
            )
        height, width = image.shape[:2]
        check_image_size((width, height), self._parameters.max_image_pixels, SceneError)
        result = self._select_source(frame).find_regions(frame)
        self.dropped_count += result.dropped_count
        if self._cache is None or self._cache[0] is not result:
            bounds = compute_roi_box(self._parameters.roi, width, height)
            regions = [part for region in result.regions if (part := region.clip_to(bounds))]
            regions.sort(key=lambda region: (region.box[1], region.box[0], region.area))
            self._cache = result, regions
        return self._cache[1]

    def _select_source(self, frame: Frame) -> RegionSource:
        if self._parameters.segmenter in self._segmenters:
            return self._segmenters[self._parameters.segmenter]
        if isinstance(frame.segmentation, PolygonSet) and frame.segmentation.has_only_boxes:
            return self._boxes
        return self._masks
