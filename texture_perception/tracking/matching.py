"""Associates a frame's detections with tracks, by position, area and color.

Costs approximate negative log-likelihoods with heavy tails, so that one cue may fail (an occluded
edge, a jolt of the camera) and the others still decide.
"""

from __future__ import annotations

import math
from collections.abc import Callable, Sequence
from dataclasses import dataclass, field

import numpy as np

from texture_perception.segmentation.regions import EDGE_AXES
from texture_perception.tracking.appearance import compute_hellinger_distances
from texture_perception.tracking.assignment import MARGIN, Indices, assign_pairs
from texture_perception.tracking.track import NO_MOTION, Array, Detection, Track, compute_median

GATE, HIDDEN_GATE, SCENE_CHANGE_GATE = 9.0, 8.5, 3.5
"""The highest cost of a match: by default, for a hidden track, and after a scene change."""

SCENE_CHANGE_TURNOVER = 1 / 3
"""The fraction of the objects that must be replaced in one frame for a scene change."""

MIN_REPLACED = 2
"""Fewer replaced objects do not refute steady motion: on a belt, one enters as another leaves."""

RETURN_COST = 6.0
"""From this cost, the match of a hidden track with no steady motion counts as a replacement."""

EDGE_SPREAD = 0.23  # An edge's typical prediction error, as a fraction of the object's size.
EDGE_WEIGHT = 0.6
AREA_WEIGHT = 1.0
COLOR_WEIGHT = 12.0
MAX_COLOR_DISTANCE = 0.8
HIDDEN_COST = 1.0
PARTIAL_GROWTH = 0.7  # The logarithm of the area ratio beyond which colors are discounted.
NAME_BONUS = 3.0  # For an unchanged mask value, from a segmenter that keeps its values.
CAMERA_SPREAD = 0.1  # The camera's typical shift in one frame, as a fraction of the diagonal.
SHIFT_CANDIDATES = 6
STOP_COST, STEADY_STOP_COST = 0.3, 1.5  # For an object that has stopped, against its velocity.
STEADY_RANGE, STEADY_RANGE_PER_TRAVEL = 0.75, 0.15  # In object sizes, and in predicted pixels.
DISPLACED_COST = 2.0  # For an object that is not where the camera's pose puts it.

_OUTWARD = np.array([-1.0, -1, 1, 1])
_NO_EDGES = np.full(4, np.nan)


@dataclass(frozen=True)
class Matches:
    """The result of `match_tracks`.

    Attributes:
        track_indices: Maps a detection's index to its track's.
        ambiguous: The indices of tracks that could not be told apart.
        camera_shift: The accepted shift (x, y) of the whole image, in pixels.
    """

    track_indices: dict[int, int] = field(default_factory=dict)
    ambiguous: set[int] = field(default_factory=set)
    camera_shift: Array = field(default_factory=NO_MOTION.copy)


def match_tracks(
    tracks: Sequence[Track],
    detections: Sequence[Detection],
    *,
    diagonal: float,
    name_trust: float,
    verify_shift: Callable[[Array], bool] | None,
) -> Matches:
    """Find each detection's track.

    Args:
        tracks: The candidates, with `travel` predicted for this frame.
        detections: This frame's detections.
        diagonal: The image's diagonal in pixels.
        name_trust: From 0 to 1, how far equal `Region.name`s indicate the same object.
        verify_shift: Tells whether the image supports a camera shift. None rules shifts out.
    """
    if not tracks or not detections:
        return Matches()
    appearance_costs, discounts = _compute_appearance_costs(tracks, detections, name_trust)
    # Appearance rules out most pairs of a crowded scene, so compare positions for the rest only.
    rows, columns = (appearance_costs < GATE + MARGIN).nonzero()
    pair_costs = appearance_costs[rows, columns]
    positions = _PositionCosts(tracks, detections, rows, columns, diagonal)

    def compute_costs(shift: Array) -> Array:
        costs = np.full(appearance_costs.shape, np.inf)
        costs[rows, columns] = pair_costs + positions.compute_costs(shift)
        return costs

    shift, costs = NO_MOTION, compute_costs(NO_MOTION)
    total = _estimate_total_cost(costs)
    if verify_shift and total > _sum_minima(appearance_costs, 0) + 0.5 * len(detections):
        for candidate in positions.propose_shifts(pair_costs):
            prior = 1 + 2 * math.log1p((math.hypot(*candidate) / (CAMERA_SPREAD * diagonal)) ** 2)
            candidate_costs = compute_costs(candidate) + prior / min(costs.shape)
            candidate_total = _estimate_total_cost(candidate_costs)
            if candidate_total < total and verify_shift(candidate):
                shift, costs, total = candidate, candidate_costs, candidate_total
    pairs, ambiguous = assign_pairs(costs, GATE)
    return Matches(_apply_gates(pairs, costs, discounts, tracks), ambiguous, shift)


def _apply_gates(
    pairs: dict[int, int], costs: Array, discounts: Array, tracks: Sequence[Track]
) -> dict[int, int]:
    """Reject costly pairs.

    As the fraction of replaced objects grows, the gate tightens and the `discounts` for partial
    views are withdrawn: in a rearranged scene, a small object is no part of a large one.
    """
    visible = {row for row, track in enumerate(tracks) if not track.is_hidden}
    while pairs:
        new_count = costs.shape[1] - sum(
            row in visible or tracks[row].is_steady or costs.item(row, column) < RETURN_COST
            for column, row in pairs.items()
        )
        replaced_count = min(new_count, len(visible - set(pairs.values())))
        change = min(1.0, replaced_count / costs.shape[1] / SCENE_CHANGE_TURNOVER)
        gate = GATE - (GATE - SCENE_CHANGE_GATE) * change
        withdrawn = change if replaced_count >= MIN_REPLACED else 0.0
        accepted = {
            column: row
            for column, row in pairs.items()
            if costs.item(row, column) + withdrawn * discounts.item(row, column)
            < (gate if row in visible else min(gate, HIDDEN_GATE))
        }
        if len(accepted) == len(pairs):
            break
        pairs = accepted
    return pairs


def _estimate_total_cost(costs: Array) -> float:
    """A lower bound of the best assignment's cost, in which an unmatched detection costs GATE."""
    unmatched_cost = GATE * (costs.shape[1] - costs.shape[0])
    return max(_sum_minima(costs, 0), _sum_minima(costs, 1) + unmatched_cost)


def _sum_minima(costs: Array, axis: int) -> float:
    return math.fsum(np.minimum.reduce(costs, axis, initial=GATE).tolist())


def _compute_appearance_costs(
    tracks: Sequence[Track], detections: Sequence[Detection], name_trust: float
) -> tuple[Array, Array]:
    """Return the costs, and the discounts for partial views that they include."""
    regions = [detection.region for detection in detections]
    distances = compute_hellinger_distances(
        np.array([track.descriptor.color_histogram for track in tracks]),
        np.array([detection.descriptor.color_histogram for detection in detections]),
    ).astype(np.float64)
    growth = np.log([r.area for r in regions]) - np.log([track.area for track in tracks])[:, None]
    # The smaller of the two may be a part of the object: one that is cut by the image's border, or
    # that moves steadily past an occluder. Its colors then count less, the smaller it is.
    is_steady = np.array([track.is_steady for track in tracks])[:, None]
    is_partial = is_steady | np.where(
        growth > 0,
        np.array([any(track.truncated) for track in tracks])[:, None],
        np.array([any(detection.truncated) for detection in detections]),
    )
    area_costs = AREA_WEIGHT / 2 * np.log1p((growth / 0.4) ** 2)
    whole_costs = COLOR_WEIGHT * distances**2 + area_costs
    distances *= np.exp(np.minimum(PARTIAL_GROWTH - np.abs(growth), 0) * is_partial / 2)
    costs = COLOR_WEIGHT * distances**2 + np.where(is_partial, area_costs / 4, area_costs)
    discounts = whole_costs - costs
    costs += HIDDEN_COST * np.array([track.is_hidden for track in tracks])[:, None]
    costs[distances > MAX_COLOR_DISTANCE] = np.inf

    column_by_name = {region.name: column for column, region in enumerate(regions) if region.name}
    for row, track in enumerate(tracks):
        if track.name in column_by_name:
            costs[row, column_by_name[track.name]] -= NAME_BONUS * name_trust
    if regions[0].category is not None:
        categories = np.array([track.category for track in tracks])[:, None]
        costs += GATE / 3 * (categories != np.array([region.category for region in regions]))
    return costs, discounts


class _PositionCosts:
    """The costs of the edge displacements of the (track, detection) pairs `rows`, `columns`."""

    def __init__(
        self,
        tracks: Sequence[Track],
        detections: Sequence[Detection],
        rows: Indices,
        columns: Indices,
        diagonal: float,
    ) -> None:
        track_edges = np.array([track.edges for track in tracks])
        edges = np.array([detection.region.edges for detection in detections])
        track_sizes = _compute_sizes(track_edges)
        sizes = (track_sizes[rows] + _compute_sizes(edges)[columns]) / 2
        travel = np.array([track.travel for track in tracks])
        is_steady = np.array([track.is_steady for track in tracks])
        is_hidden = np.array([track.is_hidden and not track.has_left for track in tracks])
        steady_range = STEADY_RANGE * track_sizes + 0.02 * diagonal
        steady_range += STEADY_RANGE_PER_TRAVEL * np.hypot(*travel.T)
        # A truncated edge only bounds the true one, so its error counts in one direction.
        track_cuts = np.array([track.truncated for track in tracks])
        cuts = np.array([detection.truncated for detection in detections])
        self._max_errors = np.where(track_cuts, 0, np.inf)[rows]
        self._min_errors = np.where(cuts, 0, -np.inf)[columns]
        self._columns = columns
        self._moves = edges[columns] - track_edges[rows]
        self._travel = travel[rows[:, None], EDGE_AXES]
        self._spreads = (EDGE_SPREAD * sizes + 0.004 * diagonal)[:, None]
        self._ranges = np.where(is_steady, steady_range, np.inf)[rows]
        self._stop_costs = np.where(is_steady, STEADY_STOP_COST * (1 + is_hidden), STOP_COST)[rows]
        self._pose_costs: Array | None = None
        if any(track.pose_edges is not None for track in tracks):
            by_pose = np.array(
                [_NO_EDGES if t.pose_edges is None else t.pose_edges for t in tracks]
            )
            self._pose_costs = self._compute_edge_costs(edges[columns] - by_pose[rows], np.inf)

    def compute_costs(self, shift: Array) -> Array:
        """Each pair's cost after a camera `shift`: the object has kept moving, or has stopped."""
        moves = self._moves - shift[EDGE_AXES]
        errors = np.array([moves - self._travel, moves])
        moving_costs, stopped_costs = self._compute_edge_costs(errors, self._ranges)
        costs: Array = np.minimum(moving_costs, stopped_costs + self._stop_costs)
        if self._pose_costs is None:
            return costs
        return np.fmin(self._pose_costs, costs + DISPLACED_COST * np.isfinite(self._pose_costs))

    def propose_shifts(self, appearance_costs: Array) -> list[Array]:
        """The median move of each detection's best pair, and the moves of the best pairs."""
        if not len(appearance_costs):
            return []
        order = np.argsort(appearance_costs, kind="stable")
        moves = (self._moves[order, :2] + self._moves[order, 2:]) / 2
        best_moves = dict(zip(self._columns[order[::-1]].tolist(), moves[::-1], strict=True))
        return [compute_median(best_moves.values()), *moves[:SHIFT_CANDIDATES]]

    def _compute_edge_costs(self, errors: Array, ranges: Array | float) -> Array:
        """Infinite where two opposite edges are both off by more than `ranges` pixels."""
        outward = np.minimum(np.maximum(errors * _OUTWARD, self._min_errors), self._max_errors)
        costs: Array = EDGE_WEIGHT * np.log1p((outward / self._spreads) ** 2).sum(axis=-1)
        magnitudes = np.abs(errors)
        offsets = np.minimum(magnitudes[..., :2], magnitudes[..., 2:])
        costs[np.maximum(offsets[..., 0], offsets[..., 1]) > ranges] = np.inf
        return costs


def _compute_sizes(edges: Array) -> Array:
    sizes: Array = np.sqrt((edges[:, 2] - edges[:, 0]) * (edges[:, 3] - edges[:, 1]))
    return sizes
