"""Rates a view against those that a model has already been given of the same object."""

from __future__ import annotations

import math
from collections import deque

import numpy as np

from texture_perception.core.verdict import Verdict
from texture_perception.pipeline.change_detection import Patch, compare_whole_patches
from texture_perception.tracking.appearance import (
    COLOR_BINS,
    GRADIENT_BINS,
    AppearanceDescriptor,
    compute_hellinger_distances,
)
from texture_perception.tracking.track import Detection

SETTLED_SCORE, SETTLED_VIEWS = 0.9, 2
"""A verdict is settled at this score from this many views."""

PARTIAL_AREA = 0.4
"""A view with less than this fraction of another one's area is a partial view."""

# Novelty is a distance from 0 to 1. Sensor noise and compression stay below MIN_NOVELTY.
MIN_NOVELTY, NOVELTY_PER_VIEW, SETTLED_NOVELTY, MAX_NOVELTY = 0.2, 0.04, 0.5, 0.6
NOVELTY_PER_CONFIRMATION = 0.15
MAX_CONFIRMING_CHANGE = 0.05
"""A view confirms a verdict if it moves the top score by less, and changes no name."""

_MAX_REPEAT_DIFFERENCE = 0.05  # Half of what passes for the same object after a gap.
_PATCH_COUNT = 12
_GRADIENT_WEIGHT = 1.5
_HISTORY_LENGTH = 32
_SUPERSEDING_WEIGHT = 3.0  # A whole view weighs this many times all earlier partial ones together.
_PARTIAL_BUDGET = 0.25  # All later partial views together weigh this fraction of a whole one.


def is_settled(verdict: Verdict) -> bool:
    """Whether another view is unlikely to change `verdict`."""
    return verdict.known and verdict.score >= SETTLED_SCORE and verdict.views >= SETTLED_VIEWS


class ViewHistory:
    """The descriptors, shapes and weights of the views that were requested of one object."""

    def __init__(self) -> None:
        self._colors = np.empty((0, COLOR_BINS), np.float32)
        self._gradients = np.empty((0, GRADIENT_BINS), np.float32)
        self._shapes = np.empty((0, 3))
        self._reference_area = 0
        self._has_whole_view = False
        self._reference_weight = 1.0
        self._total_weight = 0.0
        self._partial_count = 0
        self._confirmation_count = 0
        self._patches: deque[Patch] = deque(maxlen=_PATCH_COUNT)

    def __len__(self) -> int:
        return len(self._shapes)

    def add(self, detection: Detection) -> float:
        """Record a view, and return its weight: proportional to its area unless it is partial."""
        descriptor, area = detection.descriptor, detection.region.area
        if self.is_partial(detection):
            self._partial_count += 1
            weight = self._reference_weight * _PARTIAL_BUDGET * 0.5 ** min(self._partial_count, 30)
        else:
            weight = self._reference_weight * area / (self._reference_area or area)
            if is_superseding := self.is_superseded_by(detection):
                weight = max(weight, _SUPERSEDING_WEIGHT * self._total_weight)
            if is_superseding or area > self._reference_area:
                self._reference_weight, self._reference_area = weight, area
            self._has_whole_view |= not any(detection.truncated)
        self._total_weight += weight
        self._colors = np.vstack([self._colors[-_HISTORY_LENGTH:], descriptor.color_histogram])
        self._gradients = np.vstack(
            [self._gradients[-_HISTORY_LENGTH:], descriptor.gradient_histogram]
        )
        self._shapes = np.vstack([self._shapes[-_HISTORY_LENGTH:], _compute_log_shape(detection)])
        return weight

    def record_verdicts(self, previous: Verdict, current: Verdict) -> None:
        """Count the consecutive views after which the verdict has stayed as it was."""
        is_confirmed = False
        if previous.ranking and current.ranking and previous.material == current.material:
            (old_name, old_score), (name, score) = previous.ranking[0], current.ranking[0]
            is_confirmed = name == old_name and abs(score - old_score) < MAX_CONFIRMING_CHANGE
        self._confirmation_count = self._confirmation_count + 1 if is_confirmed else 0

    def record_patch(self, patch: Patch) -> None:
        """Keep the pixels of a view that the model has accepted as showing the object."""
        self._patches.append(patch)

    def has_patch(self, patch: Patch) -> bool:
        """Whether `patch` repeats one of the latest accepted views."""
        return any(
            compare_whole_patches(each, patch) < _MAX_REPEAT_DIFFERENCE for each in self._patches
        )

    def is_partial(self, detection: Detection) -> bool:
        """Whether `detection` is truncated or mostly occluded, and an earlier view was not."""
        if any(detection.truncated):
            return (
                self._has_whole_view or detection.region.area < PARTIAL_AREA * self._reference_area
            )
        return self._has_whole_view and detection.region.area < PARTIAL_AREA * self._reference_area

    def is_superseded_by(self, detection: Detection) -> bool:
        """Whether all earlier views are partial in comparison with `detection`."""
        if not len(self) or self.is_partial(detection):
            return False
        is_first_whole = not (self._has_whole_view or any(detection.truncated))
        return is_first_whole or self._reference_area < PARTIAL_AREA * detection.region.area

    def is_informative(self, detection: Detection, verdict: Verdict) -> bool:
        """Whether `detection` differs enough from the earlier views to change `verdict`."""
        if self.is_partial(detection):
            return False
        required = MIN_NOVELTY + NOVELTY_PER_VIEW * (len(self) - 1)
        required += NOVELTY_PER_CONFIRMATION * self._confirmation_count
        required = max(required, SETTLED_NOVELTY * is_settled(verdict))
        return self._compute_novelty(detection) >= min(required, MAX_NOVELTY)

    def compute_color_distance(self, descriptor: AppearanceDescriptor) -> float:
        """The Hellinger distance to the most similar recorded view; 1 if there is none."""
        distances = compute_hellinger_distances(self._colors, descriptor.color_histogram)
        return float(distances.min(initial=1))

    def _compute_novelty(self, detection: Detection) -> float:
        descriptor = detection.descriptor
        color = compute_hellinger_distances(self._colors, descriptor.color_histogram)
        gradient = compute_hellinger_distances(self._gradients, descriptor.gradient_histogram)
        shape = np.abs(self._shapes - _compute_log_shape(detection)).max(axis=1)
        distances = np.maximum(np.maximum(color, gradient * _GRADIENT_WEIGHT), shape)
        return float(distances.min(initial=1))


def _compute_log_shape(detection: Detection) -> list[float]:
    left, top, right, bottom = detection.region.edges.tolist()
    sides = right - left + 8, bottom - top + 8, detection.region.area**0.5
    return [math.log(side) for side in sides]
