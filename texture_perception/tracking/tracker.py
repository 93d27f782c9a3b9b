"""Keeps each object's id from frame to frame, and tells when an object has gone."""

from __future__ import annotations

import math
from collections import OrderedDict
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from itertools import islice

import numpy as np

from texture_perception.core.views import ByteImage
from texture_perception.parameters.schema import Parameters
from texture_perception.segmentation.regions import EDGE_AXES, Region, compute_roi_box
from texture_perception.tracking.appearance import AppearanceDescriptor
from texture_perception.tracking.camera_motion import FrameThumbnail, ShiftVerifier
from texture_perception.tracking.matching import MIN_REPLACED, SCENE_CHANGE_TURNOVER, match_tracks
from texture_perception.tracking.track import (
    NO_MOTION,
    STEADY_FRAMES,
    Array,
    Detection,
    Track,
    compute_median,
)

MIN_CANDIDATES = 64
"""The most recent hidden tracks that are matched: this many, or twice the detections if more."""

_BORDER_PX = 2  # A box this close to the border is truncated: segmenters often stop short of it.
_MERGED_GROWTH = 1.3
_MAX_EXTRAPOLATION_S = 1.5  # For a hidden track whose motion was not steady.
_FLOW_TOLERANCE = 0.25  # A velocity that is this close to the flow, relatively, follows it.
_OUT_OF_VIEW = np.array([-1e6, -1e6, 1 - 1e6, 1 - 1e6])


@dataclass(frozen=True, eq=False)
class TrackedDetection:
    """A detection with its track's id.

    Attributes:
        is_interrupted: The track was hidden or has jumped, so this may be a different object.
        is_merged: The region also covers a second object, so it is no view of this one.
        step: The displacement (x, y) in pixels since the track's last detection.
        is_moving: The track moves at a steady velocity.
    """

    id: str
    detection: Detection
    is_interrupted: bool = False
    is_merged: bool = False
    step: tuple[int, int] = (0, 0)
    is_moving: bool = False


@dataclass
class TrackEvents:
    """The ids of tracks that have left the image or timed out, and of those that were deleted."""

    ended: list[str] = field(default_factory=list)
    removed: list[str] = field(default_factory=list)


class Tracker:
    """The cost of a frame does not depend on the number of remembered tracks.

    Attributes:
        tracks: Every visible or remembered track, least recently detected first.
        flow: The moving objects' median velocity in pixels a second, as of a belt or a pan.
    """

    def __init__(self, parameters: Parameters, first_id: int = 1) -> None:
        self._parameters = parameters
        self._has_stable_ids = parameters.segmenter == "grid" or (
            parameters.mask_ids == "stable" and parameters.mask_kind != "semantic"
        )
        self.next_id, self.id_step = first_id, 1
        self.reset()

    def reset(self, tracks: Iterable[Track] = (), now_s: float = 0.0) -> None:
        """Replace all tracks with `tracks`, whose `travel` is that at `now_s` seconds."""
        ordered = sorted(tracks, key=lambda track: track.seen_s)
        self.tracks = OrderedDict((track.id, track) for track in ordered)
        self._visible = [track for track in ordered if not track.is_hidden]
        # The hidden tracks whose `memory_s` is running, with the time when it began, oldest first.
        self._hidden = OrderedDict((track, track.seen_s) for track in ordered if track.is_hidden)
        self._events = TrackEvents()
        self._bounds, self._region_count = (0, 0, 0, 0), 0
        self._now_s = now_s
        self._name_agreement = 0.5
        self._thumbnail: FrameThumbnail | None = None
        self._last_shift = NO_MOTION
        self.flow = NO_MOTION
        self._is_flow_steady = False
        self._update_flow()

    def update(
        self,
        regions: Sequence[Region],
        descriptors: Sequence[AppearanceDescriptor],
        image: ByteImage,
        now_s: float,
    ) -> list[TrackedDetection]:
        """Assign an id to each of the `regions` of `image`, taken at `now_s` seconds."""
        step_s, self._now_s = now_s - self._now_s, now_s
        x, y, width, height = compute_roi_box(self._parameters.roi, *image.shape[1::-1])
        self._bounds = bounds = x, y, x + width, y + height
        self._region_count = len(regions)
        detections = [
            _create_detection(*pair, bounds) for pair in zip(regions, descriptors, strict=True)
        ]
        candidates = self._visible + self._list_recent_hidden()
        self._predict_travel(candidates, step_s)
        matches, shift = self._match_detections(candidates, detections, image, step_s)
        matched = set(matches.values())
        unmatched = [t for t in candidates if t not in matched and t.id in self.tracks]
        self._apply_shift(candidates, shift)
        lost_count = sum(not track.is_hidden for track in unmatched)
        replaced_count = min(lost_count, len(detections) - len(matches))
        if replaced_count >= max(MIN_REPLACED, SCENE_CHANGE_TURNOVER * len(detections)):
            self._discard_motion(candidates)
        results = [
            self._update_track(matches[detection], detection, unmatched)
            if detection in matches
            else self._create_track(detection)
            for detection in detections
        ]
        self._visible = [self.tracks[result.id] for result in results if not result.is_merged]
        self._fold_repeated_shift(shift, unmatched, step_s)
        for track in unmatched:
            self._hide_track(track)
        self._update_flow()
        self._expire_tracks(unmatched)
        return results

    def update_unchanged(self, now_s: float) -> None:
        """The cheap `update` for a frame that shows the same regions as the last one."""
        step_s, self._now_s = now_s - self._now_s, now_s
        for track in self._visible:
            track.seen_s, track.velocity, track.steady_count = now_s, NO_MOTION, 0
        self._update_flow()
        hidden = self._list_recent_hidden()
        self._predict_travel(hidden, step_s)
        self._expire_tracks(hidden)

    def apply_pose_hints(self, hints: Mapping[str, Sequence[float] | None]) -> None:
        """Take the tracks' edges in the next frame from the camera's pose; None is out of view."""
        for track in self._visible:  # Only a hint, since the object may be in the gripper.
            edges = hints.get(track.id, ())
            track.pose_edges = _OUT_OF_VIEW if edges is None else np.array(edges) if edges else None
        for track_id, edges in hints.items():
            hinted = self.tracks.get(track_id)
            if hinted is None or not hinted.is_hidden:
                continue
            if edges is not None:
                self._move_hidden_track(hinted, np.array(edges))
            elif hinted in self._hidden:  # `memory_s` does not run while it is out of view.
                del self._hidden[hinted]
                self._events.ended.append(track_id)

    def take_events(self) -> TrackEvents:
        """Return the events since the last call."""
        events, self._events = self._events, TrackEvents()
        return events

    def _has_fixed_id(self, name: str) -> bool:
        return self._has_stable_ids and bool(name)

    def _list_recent_hidden(self) -> list[Track]:
        return list(islice(reversed(self._hidden), max(MIN_CANDIDATES, 2 * self._region_count)))

    def _predict_travel(self, tracks: Sequence[Track], step_s: float) -> None:
        for track in tracks:
            if track.is_hidden and track.follows_flow:
                track.travel = track.travel + self.flow * step_s
            elif track.is_steady or self._now_s - track.seen_s <= _MAX_EXTRAPOLATION_S:
                track.travel = track.travel + track.velocity * step_s

    def _match_detections(
        self,
        candidates: Sequence[Track],
        detections: Sequence[Detection],
        image: ByteImage,
        step_s: float,
    ) -> tuple[dict[Detection, Track], Array]:
        """Return each detection's track, where it has one, and the camera's shift."""
        fixed = {
            detection: self.tracks[name]
            for detection in detections
            if self._has_fixed_id(name := detection.region.name) and name in self.tracks
        }
        remaining = [each for each in detections if not self._has_fixed_id(each.region.name)]
        previous, shift = self._thumbnail, NO_MOTION
        if self._has_stable_ids and not remaining:
            self._thumbnail = None
            return fixed, shift
        self._thumbnail = FrameThumbnail(image, [each.region.box for each in detections])
        verifier = ShiftVerifier(previous, self._thumbnail, self.flow * step_s)
        matches: dict[Detection, Track] = {}
        # Tracks that have left get only the detections that no other track has claimed.
        for has_left in (False, True):
            if not remaining:
                break
            tracks = [
                track
                for track in candidates
                if track.has_left == has_left and not self._has_fixed_id(track.name)
            ]
            result = match_tracks(
                tracks,
                remaining,
                diagonal=math.hypot(*image.shape[:2]),
                name_trust=max(0.0, 4 * self._name_agreement - 3),
                verify_shift=None if has_left else verifier.is_supported,
            )
            matches |= {remaining[i]: tracks[row] for i, row in result.track_indices.items()}
            remaining = [detection for detection in remaining if detection not in matches]
            shift = shift + result.camera_shift
            for row in result.ambiguous:
                self._remove_track(tracks[row])
        if matches:  # Trust the mask's values as far as they have recently agreed with the matches.
            agrees = all(track.name == each.region.name for each, track in matches.items())
            self._name_agreement += (agrees - self._name_agreement) * 0.4
        return fixed | matches, shift

    def _apply_shift(self, tracks: Sequence[Track], shift: Array) -> None:
        for track in tracks if shift.any() else ():
            track.edges = track.edges + shift[EDGE_AXES]

    def _fold_repeated_shift(self, shift: Array, hidden: Sequence[Track], step_s: float) -> None:
        """Turn a shift that repeats into velocity, so that the next frame is predicted."""
        if math.hypot(*(shift - self._last_shift)) < _FLOW_TOLERANCE * math.hypot(*shift):
            for track in (*self._visible, *hidden):
                track.velocity = track.velocity + shift / step_s
        self._last_shift = shift

    def _discard_motion(self, tracks: Sequence[Track]) -> None:
        """After a scene change, any steady motion was a coincidence that must not be inherited."""
        self.flow, self._is_flow_steady = NO_MOTION, False
        for track in tracks:
            track.steady_count, track.was_steady, track.follows_flow = 0, False, False

    def _update_flow(self) -> None:
        """The flow keeps its value while no object that indicates it is visible."""
        measured = [track for track in self._visible if track.was_steady]
        if measured:
            self.flow = compute_median(track.velocity for track in measured)
            self._is_flow_steady = 2 * sum(track.is_steady for track in measured) > len(measured)

    def _create_track(self, detection: Detection) -> TrackedDetection:
        region = detection.region
        if self._has_fixed_id(region.name):
            track_id = region.name
        else:  # The prefix avoids collisions with the segmenter's ids.
            track_id = f"untracked-{self.next_id}" if self._has_stable_ids else str(self.next_id)
            self.next_id += self.id_step
        track = self.tracks[track_id] = Track(
            track_id,
            region.name,
            region.category,
            region.edges,
            region.area,
            detection.descriptor,
            self._now_s,
            detection.truncated,
        )
        if self._is_flow_steady:
            track.velocity, track.steady_count = self.flow, STEADY_FRAMES
        return TrackedDetection(track_id, detection, is_moving=track.is_steady)

    def _update_track(
        self, track: Track, detection: Detection, unmatched: Sequence[Track]
    ) -> TrackedDetection:
        region = detection.region
        jump = max(map(abs, (region.edges - track.edges).tolist())) - math.hypot(
            *track.travel.tolist()
        )
        is_interrupted = track.is_hidden or jump > max(region.box[2:]) / 2
        is_merged = region.area > _MERGED_GROWTH * track.area and any(
            not (other.has_left or self._has_fixed_id(other.name))
            and _contains_center(region, other)
            for other in unmatched
        )
        track.name, track.category = region.name, region.category
        step = 0, 0
        if is_merged:
            self._hide_track(track)
            self._hidden[track] = self._now_s
            self._hidden.move_to_end(track)
        else:
            step = track.update(detection, self._now_s)
            track.is_hidden = track.has_left = False
            self._hidden.pop(track, None)
        self.tracks.move_to_end(track.id)
        return TrackedDetection(
            track.id, detection, is_interrupted, is_merged, step, track.is_steady
        )

    def _hide_track(self, track: Track) -> None:
        if not track.is_hidden:
            tolerance = _FLOW_TOLERANCE * math.hypot(*self.flow)
            is_close = math.hypot(*(track.velocity - self.flow)) <= tolerance
            track.follows_flow = track.is_steady and bool(is_close)
            track.is_hidden, track.pose_edges = True, None
            self._hidden[track] = track.seen_s

    def _move_hidden_track(self, track: Track, edges: Array) -> None:
        if not self._has_fixed_id(track.name):
            self._hidden.setdefault(track, self._now_s)
        scale = np.prod(edges[2:] - edges[:2]) / np.prod(track.edges[2:] - track.edges[:2])
        track.edges, track.area, track.truncated = edges, track.area * scale, (False,) * 4
        track.velocity, track.travel = NO_MOTION, NO_MOTION
        track.steady_count, track.follows_flow, track.has_left = 0, False, False

    def _expire_tracks(self, recent_hidden: Sequence[Track]) -> None:
        for track in recent_hidden:
            if track.is_steady and not track.has_left and _is_outside(track, self._bounds):
                track.has_left = True
                self._events.ended.append(track.id)
        while self._hidden:
            track, start_s = next(iter(self._hidden.items()))
            if self._now_s - start_s <= self._parameters.memory_s:
                break
            if self._has_fixed_id(track.name):
                del self._hidden[track]
                self._events.ended.append(track.id)
            else:
                self._remove_track(track)
        while len(self.tracks) - self._region_count > self._parameters.max_remembered:
            self._remove_track(next(iter(self.tracks.values())))

    def _remove_track(self, track: Track) -> None:
        del self.tracks[track.id]
        self._hidden.pop(track, None)
        self._events.removed.append(track.id)


def _create_detection(
    region: Region, descriptor: AppearanceDescriptor, bounds: Sequence[float]
) -> Detection:
    x, y, width, height = region.box
    truncated = (
        x - bounds[0] <= _BORDER_PX,
        y - bounds[1] <= _BORDER_PX,
        bounds[2] - x - width <= _BORDER_PX,
        bounds[3] - y - height <= _BORDER_PX,
    )
    return Detection(region, descriptor, truncated)


def _is_outside(track: Track, bounds: Sequence[float]) -> bool:
    """Whether its motion has carried a hidden track out of `bounds`."""
    left, top, right, bottom = (track.edges + track.travel[EDGE_AXES]).tolist()
    return bool(left >= bounds[2] or top >= bounds[3] or right <= bounds[0] or bottom <= bounds[1])


def _contains_center(region: Region, track: Track) -> bool:
    x, y, width, height = region.box
    left, top, right, bottom = track.edges.tolist()
    if track.is_steady:
        left, top = left + 2 * track.travel[0], top + 2 * track.travel[1]
    column, row = int((left + right) / 2) - x, int((top + bottom) / 2) - y
    return 0 <= column < width and 0 <= row < height and bool(region.mask[row, column])
