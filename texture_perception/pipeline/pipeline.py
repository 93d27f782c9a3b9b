"""Labels each frame at once with the current verdicts, and leaves inference to other threads."""

from __future__ import annotations

import threading
from collections import deque
from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import replace

import numpy as np

from texture_perception.core.classification import ClassificationRequest, ClassificationResult, Role
from texture_perception.core.clock import SECOND, Clock
from texture_perception.core.frame import Frame
from texture_perception.core.objects import NO_MASK, FinishedObject, LabelledObject
from texture_perception.core.verdict import Verdict
from texture_perception.core.views import Box, ByteImage, FrameView, View
from texture_perception.parameters.schema import Parameters
from texture_perception.pipeline.change_detection import Patch
from texture_perception.pipeline.material_state import MaterialState, restrict_verdict
from texture_perception.pipeline.prediction_state import get_object_id
from texture_perception.pipeline.snapshots import (
    ChangeLog,
    SnapshotReplica,
    SnapshotUpdate,
    export_record,
    restore_record,
)
from texture_perception.segmentation.finder import RegionFinder
from texture_perception.segmentation.regions import Region
from texture_perception.tracking.appearance import AppearanceDescriptor, compute_descriptors
from texture_perception.tracking.tracker import TrackedDetection, Tracker

MIN_FRAME_COUNT = 3
"""An object that was detected in fewer frames is not reported as finished."""

MAX_FINISHED = 65_536
"""Finished objects that may wait for `take_finished`; older ones are dropped."""


class Pipeline:
    """Never runs a model: `take_requests` returns views, and `apply_results` takes the verdicts.

    Views are cut from the newest frame when they are taken, so no queue can grow. All methods are
    thread-safe.

    Attributes:
        snapshot_cursor: The cursor of a receiver that has applied the last `export_snapshot`.
    """

    def __init__(self, parameters: Parameters, first_id: int = 1) -> None:
        self._lock = threading.RLock()
        self._finder = RegionFinder(parameters)
        self._tracker = Tracker(parameters, first_id)
        self._clock = Clock(max_step_ns=SECOND)
        self._is_grid = parameters.segmenter == "grid"
        self._materials: frozenset[str] | None = None
        self._image: ByteImage = np.zeros((0, 0, 3), np.uint8)
        self._finished: deque[FinishedObject] = deque(maxlen=MAX_FINISHED)
        self.snapshot_cursor = ""
        self.reset()

    def reset(self) -> None:
        """Forget every object, without reporting it as finished. Ids are not reused."""
        with self._lock:
            self._tracker.reset(now_s=self._now_s)
            self._states: dict[str, MaterialState] = {}
            self._ending: dict[str, MaterialState] = {}  # Gone, with a result still in flight.
            self._visible: list[TrackedDetection] = []
            self._changes = ChangeLog()

    def process(self, frame: Frame) -> list[LabelledObject]:
        """Track the objects of `frame`. Raises SceneError if the frame is invalid."""
        with self._lock:
            regions = self._finder.find_regions(frame)
            descriptors = compute_descriptors(frame.image, regions)
            self._clock.advance(frame.stamp_ns)
            self._image = frame.image
            if self._is_unchanged(regions, descriptors):
                self._tracker.update_unchanged(self._now_s)
                for tracked in self._visible:
                    self._states[tracked.id].is_entering = False
            else:
                self._update_tracks(frame, regions, descriptors)
            for tracked in self._visible:
                state = self._states[tracked.id]
                state.last_stamp_ns, state.frame_count = frame.stamp_ns, state.frame_count + 1
                for prediction in state.predictions.values():
                    prediction.check_timeout(self._now_s)
            self._changes.record_changes(tracked.id for tracked in self._visible)
            self._handle_track_events()
            return self.get_objects()

    def apply_pose_hints(
        self, predict_edges: Callable[[set[str]], Mapping[str, Sequence[float] | None]]
    ) -> None:
        """Call before `process` to use the camera's pose for tracking.

        Args:
            predict_edges: Given the hidden ids, it maps ids to their left, top, right and bottom
                in the next frame, in pixels, or to None if they are out of view.
        """
        with self._lock:
            visible = {tracked.id for tracked in self._visible if not tracked.is_merged}
            self._tracker.apply_pose_hints(predict_edges(self._states.keys() - visible))

    def get_objects(self) -> list[LabelledObject]:
        """Return the newest frame's objects, with all results applied so far."""
        with self._lock:
            objects = []
            for tracked in self._visible:
                state = self._states[tracked.id]
                state.last = _create_object(tracked, state.verdict, state.generation)
                objects.append(state.last)
            return objects

    def record_annotations(self, objects: Iterable[LabelledObject]) -> None:
        """Keep the geometry and properties of the newest frame's `objects` until they finish."""
        with self._lock:
            for labelled in objects:
                self._states[labelled.id].last = labelled

    def get_object_ids(self) -> set[str]:
        """Return the id of every object that is visible or remembered."""
        with self._lock:
            return set(self._states)

    def take_finished(self) -> list[FinishedObject]:
        """Return the objects that have left since the last call. Each is returned once."""
        with self._lock:
            finished = list(self._finished)
            self._finished.clear()
            return finished

    def finish_all(self) -> list[FinishedObject]:
        """At the end of a stream, return every object that has not been returned as finished."""
        with self._lock:
            for state in (*self._ending.values(), *self._states.values()):
                self._finish_object(state)
            self._ending.clear()
            return self.take_finished()

    def take_requests(self, role: Role, limit: int) -> list[ClassificationRequest]:
        """Return up to `limit` views for the model in `role`, the most urgent first.

        For the primary model, all cells of a grid share one view and count as one request.
        """
        with self._lock:
            image, selected = self._image, self._rank_candidates(role)[:limit]
            shares_view = self._is_grid and role is Role.PRIMARY and bool(selected)
            selected = self._visible if shares_view else selected
            headers = []
            for tracked in selected:
                state = self._states[tracked.id]
                prediction = state.predictions[role]
                needs_verification = prediction.is_unverified
                weighting = prediction.record_request(tracked.detection, state.patch, self._now_s)
                headers.append((prediction.key, needs_verification, *weighting))
        regions = [tracked.detection.region for tracked in selected]
        views = _cut_grid(image, regions) if shares_view else _cut_objects(image, regions)
        return [
            ClassificationRequest(key, view, verify, weight, is_partial, self._is_grid, cell)
            for (key, verify, weight, is_partial), (view, cell) in zip(headers, views, strict=True)
        ]

    def count_pending_requests(self, role: Role) -> int:
        """Return the number of objects of which the model in `role` needs a view."""
        with self._lock:
            return len(self._rank_candidates(role))

    def apply_results(self, role: Role, results: Iterable[ClassificationResult]) -> None:
        """Apply a model's results. Those for objects that were forgotten meanwhile are ignored."""
        with self._lock:
            for result in results:
                object_id = get_object_id(result.key)
                state = self._states.get(object_id) or self._ending.get(object_id)
                if state and state.predictions[role].key == result.key:
                    verdict = restrict_verdict(result.verdict, self._materials)
                    state.apply_result(role, replace(result, verdict=verdict))
                    self._changes.record_changes([object_id])

    def replace_predictions(self, role: Role, results: Iterable[ClassificationResult]) -> None:
        """Replace one model's verdicts with rescored `results`. Those with none are dropped."""
        with self._lock:
            verdicts = {result.key: result.verdict for result in results}
            for state in (*self._states.values(), *self._ending.values()):
                prediction = state.predictions[role]
                if verdict := verdicts.get(prediction.key):
                    prediction.verdict = restrict_verdict(verdict, self._materials)
                else:
                    state.clear_prediction(role)
            self._changes.record_changes(self._states)

    def clear_predictions(self, role: Role) -> None:
        """Drop one model's verdicts, as when the model is replaced. Ids are kept."""
        self.replace_predictions(role, ())

    def set_materials(self, materials: Iterable[str]) -> None:
        """Publish no name outside `materials` from now on, whichever model predicted it."""
        with self._lock:
            self._materials = frozenset(materials)
            self._restrict_verdicts()

    def set_id_sequence(self, first: int, step: int = 1) -> None:
        """Give new objects the ids `first`, `first + step` and so on."""
        with self._lock:
            self._tracker.next_id, self._tracker.id_step = first, step

    def export_snapshot(self, cursor: str | None = None, limit: int | None = None) -> str:
        """Return JSON for `SnapshotReplica.apply_update`.

        Args:
            cursor: The receiver's `SnapshotReplica.cursor`. None exports from the beginning.
            limit: The most hidden objects to include, beside the visible ones. None includes all.
        """
        with self._lock:
            visible = {tracked.id for tracked in self._visible}
            ids, start, end, is_complete = self._changes.list_changes(cursor, limit, visible)
            tracks, states = self._tracker.tracks, self._states
            update = SnapshotUpdate(
                epoch=self._changes.epoch,
                start=start,
                end=end,
                is_complete=is_complete,
                now_s=self._now_s,
                stamp_ns=self._clock.stamp_ns,
                objects=[export_record(tracks[key], states[key]) for key in ids if key in states],
                removed=[key for key in ids if key not in states],
            )
            self.snapshot_cursor = f"{update.epoch}:{end}"
        return update.model_dump_json()

    def restore_snapshot(self, replica: SnapshotReplica) -> None:
        """Replace all objects, and the clock, with those of `replica`."""
        with self._lock:
            if update := replica.last_update:
                self._clock.now_ns = round(update.now_s * SECOND)
                self._clock.stamp_ns = update.stamp_ns
            self.reset()
            restored = [restore_record(record, self._now_s) for record in replica.records.values()]
            self._tracker.reset([track for track, _ in restored], self._now_s)
            self._states = {track.id: state for track, state in restored}
            self._restrict_verdicts()

    @property
    def next_id(self) -> int:
        """The id that the next new object will get."""
        return self._tracker.next_id

    @property
    def dropped_objects(self) -> int:
        """The number of regions beyond `max_objects`, summed over all frames."""
        return self._finder.dropped_count

    @property
    def _now_s(self) -> float:
        return self._clock.now_ns / SECOND

    def _is_unchanged(self, regions: list[Region], descriptors: list[AppearanceDescriptor]) -> bool:
        if self._is_grid or not regions or len(regions) != len(self._visible):
            return False
        return all(
            region is last.detection.region
            and not last.is_merged
            and descriptor.is_similar_to(last.detection.descriptor)
            for region, descriptor, last in zip(regions, descriptors, self._visible, strict=True)
        )

    def _update_tracks(
        self, frame: Frame, regions: list[Region], descriptors: list[AppearanceDescriptor]
    ) -> None:
        previous = {tracked.id for tracked in self._visible}
        self._visible = self._tracker.update(regions, descriptors, frame.image, self._now_s)
        for tracked in self._visible:
            detection = tracked.detection
            patch = Patch.from_region(frame.image, detection.region)
            if tracked.id not in self._states:
                self._states[tracked.id] = MaterialState(
                    _create_object(tracked, Verdict(), 0),
                    detection.descriptor,
                    patch,
                    detection.region.area,
                    frame.stamp_ns,
                    frame.stamp_ns,
                    is_surface=self._is_grid,
                    is_entering=tracked.is_moving and any(detection.truncated),
                )
            elif not tracked.is_merged:
                self._states[tracked.id].update(tracked, patch, self._now_s)
        hidden = sorted(previous.difference(tracked.id for tracked in self._visible))
        for state in map(self._states.__getitem__, hidden):
            state.last = replace(state.last, mask=NO_MASK)
        self._changes.record_changes(hidden)

    def _handle_track_events(self) -> None:
        events = self._tracker.take_events()
        self._ending.update((key, self._states[key]) for key in (*events.ended, *events.removed))
        for object_id in events.removed:
            del self._states[object_id]
        for tracked in self._visible:
            self._ending.pop(tracked.id, None)
        for object_id, state in list(self._ending.items()):
            if not any(each.is_awaiting_result(self._now_s) for each in state.predictions.values()):
                self._finish_object(self._ending.pop(object_id))
        self._changes.record_changes(events.removed)
        self._changes.prune_removals(self._states)

    def _finish_object(self, state: MaterialState) -> None:
        if state.is_finished or state.is_surface or state.frame_count < MIN_FRAME_COUNT:
            return
        state.is_finished = True
        last = replace(state.last, verdict=state.verdict)
        self._finished.append(
            FinishedObject(last, state.first_stamp_ns, state.last_stamp_ns, state.frame_count)
        )
        self._changes.record_changes([last.id])

    def _restrict_verdicts(self) -> None:
        for state in (*self._states.values(), *self._ending.values()):
            for prediction in state.predictions.values():
                if prediction.verdict:
                    prediction.verdict = restrict_verdict(prediction.verdict, self._materials)
        self._changes.record_changes(self._states)

    def _rank_candidates(self, role: Role) -> list[TrackedDetection]:
        ranked = []
        for tracked in self._visible:
            state = self._states[tracked.id]
            if tracked.is_merged or (role is Role.FALLBACK and state.active_role is Role.PRIMARY):
                continue
            if priority := state.predictions[role].compute_priority(
                tracked.detection, self._now_s, is_entering=state.is_entering
            ):
                ranked.append((priority, tracked))
        return [tracked for _, tracked in sorted(ranked, key=lambda entry: entry[0])]


def _create_object(tracked: TrackedDetection, verdict: Verdict, generation: int) -> LabelledObject:
    region = tracked.detection.region
    return LabelledObject(
        tracked.id,
        region.box,
        region.mask,
        verdict,
        generation,
        detector_id=region.detector_id,
        detector_class=region.detector_class,
        is_box=region.is_box,
    )


def _cut_objects(image: ByteImage, regions: Sequence[Region]) -> list[tuple[View, Box | None]]:
    return [(FrameView(image, region.box, region.mask), None) for region in regions]


def _cut_grid(image: ByteImage, cells: Sequence[Region]) -> list[tuple[View, Box | None]]:
    """One view that spans all `cells`, with each cell's box in it."""
    boxes = [cell.box for cell in cells]
    left, top = min(box[0] for box in boxes), min(box[1] for box in boxes)
    right, bottom = max(box[0] + box[2] for box in boxes), max(box[1] + box[3] for box in boxes)
    pixels = image[top:bottom, left:right].copy()
    view = View(pixels, np.full(pixels.shape[:2], 255, np.uint8))
    return [(view, (x - left, y - top, width, height)) for x, y, width, height in boxes]
