"""Everything that the pipeline knows of one object apart from its motion."""

from __future__ import annotations

import math
from collections.abc import Collection
from dataclasses import dataclass, field, replace

from texture_perception.core.classification import ClassificationResult, Role
from texture_perception.core.objects import LabelledObject
from texture_perception.core.verdict import UNKNOWN, Verdict
from texture_perception.pipeline.change_detection import Patch, iter_differences
from texture_perception.pipeline.prediction_state import PredictionState
from texture_perception.pipeline.view_selection import PARTIAL_AREA
from texture_perception.tracking.appearance import AppearanceDescriptor
from texture_perception.tracking.tracker import TrackedDetection

# Between two frames, a mask's jitter mostly stays within these limits, and a swap exceeds one.
_MAX_LOG_GROWTH, _MAX_COLOR_DISTANCE = 0.2, 0.3
# The limits of `iter_differences`: between two frames, after a gap, and for a grid cell.
_MAX_DIFFERENCE, _MAX_DIFFERENCE_AFTER_GAP, _MAX_SURFACE_DIFFERENCE = 0.16, 0.1, 0.03
_ENTRY_GROWTH, _TRUNCATED_ENTRY_GROWTH = 1.05, 1.01  # Area ratios between two frames.
_FULL_AREA_DECAY = 0.97  # In each frame.
_NO_VERDICT = Verdict()


def restrict_verdict(verdict: Verdict, materials: Collection[str] | None) -> Verdict:
    """Remove every name from `verdict` that is not in `materials`. None allows all names."""
    if materials is None or all(name in materials for name, _ in verdict.ranking):
        return verdict
    ranking = tuple(entry for entry in verdict.ranking if entry[0] in materials)
    if verdict.material in materials:
        return replace(verdict, ranking=ranking)
    score = 1 - ranking[0][1] if ranking else 1.0
    return Verdict(UNKNOWN, score, ranking, verdict.views, verdict.source)


@dataclass(eq=False)
class MaterialState:
    """The two models' predictions for one object, and the record of its detections.

    Attributes:
        last: The object in its last frame.
        descriptor: Its appearance in that frame.
        patch: Its pixels in that frame; for a grid cell, when its last change was recorded.
        area: Its area in that frame, in pixels.
        full_area: Its recent largest area.
        is_surface: It is a grid cell.
        is_entering: It is moving into view, past the image's border or an occluder.
        is_finished: It has been reported as finished.
    """

    last: LabelledObject
    descriptor: AppearanceDescriptor
    patch: Patch
    area: float
    first_stamp_ns: int
    last_stamp_ns: int
    full_area: float = 0.0
    frame_count: int = 0
    generation: int = 0
    is_surface: bool = False
    is_entering: bool = False
    is_finished: bool = False
    is_restored: bool = False
    predictions: dict[Role, PredictionState] = field(default_factory=dict)

    def __post_init__(self) -> None:
        self.full_area = max(self.full_area, self.area)
        for role in Role:
            self.clear_prediction(role)

    @property
    def active_role(self) -> Role:
        """The fallback is published only while the primary has no valid verdict."""
        return Role.PRIMARY if self.predictions[Role.PRIMARY].is_valid else Role.FALLBACK

    @property
    def verdict(self) -> Verdict:
        prediction = self.predictions[self.active_role]
        return prediction.verdict if prediction.verdict and prediction.is_valid else _NO_VERDICT

    def clear_prediction(self, role: Role) -> None:
        """Drop one model's verdict. Results of its earlier requests will be ignored."""
        self.predictions[role] = PredictionState(self.last.id, is_surface=self.is_surface)

    def update(self, tracked: TrackedDetection, patch: Patch, now_s: float) -> None:
        """Take in the next detection, and request verification if its pixels have changed."""
        detection = tracked.detection
        area = detection.region.area
        growth = _TRUNCATED_ENTRY_GROWTH if any(detection.truncated) else _ENTRY_GROWTH
        self.is_entering = tracked.is_moving and area > growth * self.area
        self.full_area = max(area, _FULL_AREA_DECAY * self.full_area)
        if self._is_passing_out_of_view(tracked):
            self.area = area
            return
        has_changed = self._has_changed(tracked, patch)
        for prediction in self.predictions.values():
            if has_changed:
                prediction.record_change(self.descriptor, detection, now_s)
            if not self.is_surface:
                prediction.verify_by_patch(patch)
        if has_changed or not self.is_surface:
            self.patch = patch
        self.descriptor, self.area, self.is_restored = detection.descriptor, area, False

    def _has_changed(self, tracked: TrackedDetection, patch: Patch) -> bool:
        descriptor, area = tracked.detection.descriptor, tracked.detection.region.area
        if self.is_surface:
            if not descriptor.is_similar_to(self.descriptor):
                return True
            limit = _MAX_SURFACE_DIFFERENCE
        elif tracked.is_interrupted or self.is_restored:
            limit = _MAX_DIFFERENCE_AFTER_GAP
        else:
            is_resized = abs(math.log(area / self.area)) > _MAX_LOG_GROWTH
            is_altered = not descriptor.is_similar_to(self.descriptor, _MAX_COLOR_DISTANCE)
            if not (is_resized or is_altered):
                return False
            # A mask's jitter explains the one and lighting the other. Both suggest a swap.
            limit = _MAX_DIFFERENCE_AFTER_GAP if is_resized and is_altered else _MAX_DIFFERENCE
        if not self.is_surface and all(each.needs_view for each in self.predictions.values()):
            return True  # The comparison could save no view.
        return all(each > limit for each in iter_differences(self.patch, patch, tracked.step))

    def _is_passing_out_of_view(self, tracked: TrackedDetection) -> bool:
        """Whether so little is visible, at the border or a cover, that a comparison must wait."""
        detection = tracked.detection
        if detection.region.area >= PARTIAL_AREA * self.full_area:
            return False
        return any(detection.truncated) or tracked.is_moving

    def apply_result(self, role: Role, result: ClassificationResult) -> None:
        """Apply the `result` of the model in `role`."""
        self.predictions[role].record_result(result)
        if result.is_reset and role is self.active_role:
            self.generation += 1
            if self.is_finished:  # The id now marks an object that has not been reported.
                self.is_finished = False
                self.first_stamp_ns, self.frame_count = self.last_stamp_ns, 1
        if role is self.active_role is Role.PRIMARY:
            self.clear_prediction(Role.FALLBACK)
