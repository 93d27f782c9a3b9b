"""A detection in one frame, and the track that links detections across frames."""

from __future__ import annotations

import statistics
from collections.abc import Iterable
from dataclasses import dataclass, field

import numpy as np
from numpy.typing import NDArray

from texture_perception.segmentation.regions import Region
from texture_perception.tracking.appearance import AppearanceDescriptor

Array = NDArray[np.float64]
Sides = tuple[bool, bool, bool, bool]
"""A flag for each of left, top, right and bottom."""

NO_SIDES: Sides = (False, False, False, False)
NO_MOTION: Array = np.broadcast_to(0.0, 2)
"""A read-only zero vector (x, y)."""

STEADY_FRAMES = 2
"""Motion is steady after this many consecutive frames in which it was predicted well."""

_STEADY_ERROR = 0.3  # The largest prediction error, as a fraction of the predicted step.
_STEADY_ERROR_PX = 1.5
_MIN_OCCLUSION_PX = 3.0
_MIN_STEP_PX = 1.0  # A smaller step in one frame may be noise of the mask.


def compute_median(vectors: Iterable[Array]) -> Array:
    """Return the median of each axis. `np.median` takes ten times as long for a few `vectors`."""
    axes = zip(*(vector.tolist() for vector in vectors), strict=True)
    return np.array([statistics.median(values) for values in axes])


@dataclass(frozen=True, eq=False)
class Detection:
    """One region in one frame. `truncated` flags the sides at which the image's border cuts it."""

    region: Region
    descriptor: AppearanceDescriptor
    truncated: Sides = NO_SIDES


@dataclass(eq=False)
class Track:
    """An object as it was last detected.

    While it moves steadily past an occluder, it keeps the extent and the appearance that it had.

    Attributes:
        name: The `Region.name` of its last detection.
        category: The `Region.category` of its last detection.
        edges: Left, top, right and bottom in pixels, moved by every camera shift since.
        area: In pixels.
        seen_s: The time of its last detection.
        velocity: In pixels a second.
        travel: Its predicted displacement from `edges` in the frame that is being matched.
        steady_count: Consecutive frames in which it moved as predicted.
        was_steady: It has moved steadily at some time, so its velocity indicates the flow.
        is_hidden: It had no detection of its own in the last frame.
        has_left: It is hidden, and predicted to be outside the image.
        follows_flow: It was moving with the other objects when it was last detected.
        pose_edges: Where the camera's pose puts it in the next frame.
    """

    id: str
    name: str
    category: int | None
    edges: Array
    area: float
    descriptor: AppearanceDescriptor
    seen_s: float
    truncated: Sides = NO_SIDES
    velocity: Array = field(default_factory=lambda: np.zeros(2))
    travel: Array = field(default_factory=lambda: np.zeros(2))
    detection_count: int = 1
    steady_count: int = 0
    was_steady: bool = False
    is_hidden: bool = False
    has_left: bool = False
    follows_flow: bool = False
    pose_edges: Array | None = None

    @property
    def is_steady(self) -> bool:
        """Whether it moves at a constant velocity that is not zero."""
        return self.steady_count >= STEADY_FRAMES

    def update(self, detection: Detection, now_s: float) -> tuple[int, int]:
        """Take in the `detection` at `now_s` seconds, and return its step (x, y) in pixels."""
        region = detection.region
        moves = (region.edges - self.edges).tolist()
        predicted = self.travel.tolist()
        step = [
            self._measure_step(detection, moves, predicted[0], 0),
            self._measure_step(detection, moves, predicted[1], 1),
        ]
        distance = abs(complex(*step))
        error = abs(complex(*step) - complex(*predicted))
        is_steady = distance >= _MIN_STEP_PX and error < _STEADY_ERROR * distance + _STEADY_ERROR_PX
        self.steady_count = self.steady_count + 1 if is_steady else 0
        self.was_steady |= self.is_steady
        velocity = complex(*step) / max(now_s - self.seen_s, 1e-9)
        if self.detection_count > 1 or is_steady:
            velocity = (complex(*self.velocity.tolist()) + velocity) / 2
        self.velocity = np.array((velocity.real, velocity.imag))
        if self.is_steady and self._is_occluded(moves, step):
            self.edges = self.edges + (step + step)
        else:
            self.edges, self.area, self.truncated = region.edges, region.area, detection.truncated
            self.descriptor = detection.descriptor
        self.seen_s = now_s
        self.detection_count += 1
        self.travel = NO_MOTION
        return round(step[0]), round(step[1])

    def _is_occluded(self, moves: list[float], step: list[float]) -> bool:
        """Whether an edge is held back along the motion, as by a static occluder or the border."""
        axis = int(abs(step[1]) > abs(step[0]))
        shrinkage = moves[axis] - moves[axis + 2]
        is_whole = not (self.truncated[axis] or self.truncated[axis + 2])
        return is_whole and shrinkage > _MIN_OCCLUSION_PX

    def _measure_step(
        self, detection: Detection, moves: list[float], predicted: float, axis: int
    ) -> float:
        """The step in pixels along `axis`, from the edges that are not truncated."""
        first, second = moves[axis], moves[axis + 2]
        is_second_truncated = self.truncated[axis + 2] or detection.truncated[axis + 2]
        if self.truncated[axis] or detection.truncated[axis]:
            return predicted if is_second_truncated else second
        if is_second_truncated:
            return first
        if self.is_steady:  # An occluder may stop one edge: take the value nearest the prediction.
            return sorted((first, predicted, second))[1]
        return (first + second) / 2
