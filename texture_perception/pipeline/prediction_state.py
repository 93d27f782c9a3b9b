"""One model's verdict on one object: whether it still holds, and when to request another view."""

from __future__ import annotations

import math
import uuid
from enum import IntEnum

from texture_perception.core.classification import ClassificationResult
from texture_perception.core.verdict import Verdict
from texture_perception.pipeline.change_detection import Patch
from texture_perception.pipeline.view_selection import ViewHistory, is_settled
from texture_perception.tracking.appearance import AppearanceDescriptor, compute_hellinger_distances
from texture_perception.tracking.track import Detection

RESULT_TIMEOUT_S = 2.0
"""A request with no result after this long is repeated."""

VERIFICATION_TIMEOUT_S = 1.5
"""A verdict is withheld if its model has not verified it this long after the object changed."""

VERIFICATION_INTERVAL_S, SURFACE_INTERVAL_S = 0.8, 0.25
"""The shortest time between two verifications of an object, and of a grid cell."""

MAX_ENTRY_DELAY_S = 0.5
"""The first view of an object that is entering the image waits this long for a whole one."""

_UNRELATED_COLOR_DISTANCE = 0.62
_RECHECK_S, _SETTLED_RECHECK_S = 0.05, 0.25  # The delay after a view that was not informative.


class Priority(IntEnum):
    """The reason for a request. Lower values are served first."""

    NO_VERDICT = 0
    VERIFICATION = 1
    BETTER_VIEW = 2
    UNSETTLED = 3
    SETTLED = 4


def get_object_id(key: str) -> str:
    """Extract the object's id from a `PredictionState.key`."""
    return key.partition(":")[2]


class PredictionState:
    """All times are seconds on the pipeline's clock.

    Attributes:
        key: Identifies the views in the classifier. It is unique across processes.
        needs_verification: The object's pixels have changed since the last request.
        unverified_since_s: The time of the first change that no result covers, or infinity.
    """

    def __init__(self, object_id: str, *, is_surface: bool = False) -> None:
        self.verdict: Verdict | None = None
        self.key = f"{uuid.uuid4().hex}:{object_id}"
        self.needs_verification = False
        self._is_surface = is_surface
        self._history = ViewHistory()
        self._requested: Detection | None = None
        self._requested_patch: Patch | None = None
        self._requested_s = self._verified_s = self._recheck_s = -math.inf
        self.unverified_since_s = self._changed_s = self._created_s = math.inf
        self._is_expired = False
        self._duplicate_count = 0
        self._rejected: AppearanceDescriptor | None = None
        # The last descriptor before the colors became unrelated to those of all earlier views.
        self._original: AppearanceDescriptor | None = None
        self._latest: AppearanceDescriptor | None = None

    @property
    def is_valid(self) -> bool:
        """Whether there is a verdict that may be published."""
        return self.verdict is not None and self._original is None and not self._is_expired

    @property
    def is_unverified(self) -> bool:
        """Whether the object has changed since the view that the verdict last took in."""
        return self.unverified_since_s < math.inf

    @property
    def needs_view(self) -> bool:
        """Whether a view will be requested whatever the next detection shows."""
        return self.needs_verification or (self.verdict is None and self._requested is None)

    def is_awaiting_result(self, now_s: float) -> bool:
        """Whether a request is in flight and has not timed out."""
        return self._requested is not None and now_s - self._requested_s < RESULT_TIMEOUT_S

    def compute_priority(
        self, detection: Detection, now_s: float, *, is_entering: bool
    ) -> tuple[Priority, float] | None:
        """Return a sort key for requesting `detection`, or None if it is not worth encoding."""
        self._created_s = min(self._created_s, now_s)
        if self._requested is not None:
            is_awaited = self.is_awaiting_result(now_s)
            return None if is_awaited else (Priority.VERIFICATION, self._requested_s)
        if self.verdict is None:
            if is_entering and now_s - self._created_s < MAX_ENTRY_DELAY_S:
                return None
            return Priority.NO_VERDICT, -detection.region.area * (
                0.1 if any(detection.truncated) else 1
            )
        if self.needs_verification:
            interval_s = SURFACE_INTERVAL_S if self._is_surface else VERIFICATION_INTERVAL_S
            if self._original is not None and not self._duplicate_count:
                return Priority.NO_VERDICT, self._requested_s
            if now_s - self._verified_s >= interval_s:
                return Priority.VERIFICATION, self._requested_s
        if not len(self._history):  # The verdict is from a snapshot, and has no views here.
            return Priority.BETTER_VIEW, 0
        if self._is_surface or is_entering or now_s < self._recheck_s:
            return None
        if self._history.is_superseded_by(detection):
            return Priority.BETTER_VIEW, -detection.region.area
        settled = is_settled(self.verdict)
        if detection.descriptor is self._rejected:
            return None
        if not self._history.is_informative(detection, self.verdict):
            self._rejected = detection.descriptor
            self._recheck_s = now_s + (_SETTLED_RECHECK_S if settled else _RECHECK_S)
            return None
        return Priority.SETTLED if settled else Priority.UNSETTLED, self.verdict.views

    def record_request(
        self, detection: Detection, patch: Patch, now_s: float
    ) -> tuple[float, bool]:
        """Record that `detection` was requested. Return its weight, and whether it is partial.

        `patch` is the object's latest one, which is older than `detection` if little is visible.
        """
        self._requested_patch = patch if patch.box == detection.region.box else None
        if self.needs_verification:
            self._verified_s = now_s
        self._requested, self._requested_s = detection, now_s
        self.needs_verification, self._changed_s = False, math.inf
        is_partial = self._original is None and self._history.is_partial(detection)
        return self._history.add(detection), is_partial

    def record_result(self, result: ClassificationResult) -> None:
        """Take the verdict of `result`. It verifies the object as it was at the request."""
        requested, self._requested = self._requested, None
        if result.is_reset and requested is not None:
            self._history = ViewHistory()
            self._history.add(requested)
        elif self.verdict and result.is_usable:
            self._history.record_verdicts(self.verdict, result.verdict)
        if requested and self._requested_patch and result.is_usable and result.is_novel:
            self._history.record_patch(self._requested_patch)
        self._duplicate_count = 0 if result.is_novel else min(self._duplicate_count + 1, 5)
        if self._duplicate_count:
            self._recheck_s = self._requested_s + min(_RECHECK_S * 2**self._duplicate_count, 1)
        self.verdict = result.verdict
        if not (result.is_usable or result.is_novel):
            self.needs_verification |= self.is_unverified
            return
        self.unverified_since_s, self._is_expired = self._changed_s, False
        if requested and self._original and self._latest:
            # The request may have been sent before the colors changed.
            distance = _compute_color_distance(requested.descriptor, self._latest)
            self._original = requested.descriptor if distance > _UNRELATED_COLOR_DISTANCE else None

    def record_change(
        self, previous: AppearanceDescriptor, detection: Detection, now_s: float
    ) -> None:
        """Record that `detection` may show a different object than `previous` described."""
        if self.verdict is None and self._requested is None:
            return
        self.needs_verification = True
        self._changed_s = min(self._changed_s, now_s)
        self.unverified_since_s = min(self.unverified_since_s, now_s)
        original, self._latest = self._original or previous, detection.descriptor
        distance = _compute_color_distance(original, detection.descriptor)
        if self._original is None:
            distance = min(distance, self._history.compute_color_distance(detection.descriptor))
        self._original = original if distance > _UNRELATED_COLOR_DISTANCE else None

    def verify_by_patch(self, patch: Patch) -> None:
        """Cancel a pending verification if the model has already accepted the view in `patch`."""
        if self.needs_verification and self._requested is None and self._history.has_patch(patch):
            self.needs_verification, self._original = False, None
            self.unverified_since_s = self._changed_s = math.inf

    def restore_verdict(self, verdict: Verdict | None, unverified_since_s: float | None) -> None:
        """Take a verdict from a snapshot. The model's first result replaces it."""
        self.verdict = verdict
        if verdict is not None and unverified_since_s is not None:
            self.needs_verification, self.unverified_since_s = True, unverified_since_s

    def check_timeout(self, now_s: float) -> None:
        """Withhold the verdict if its verification is overdue."""
        self._is_expired = now_s - self.unverified_since_s > VERIFICATION_TIMEOUT_S


def _compute_color_distance(first: AppearanceDescriptor, second: AppearanceDescriptor) -> float:
    return float(compute_hellinger_distances(first.color_histogram, second.color_histogram))
