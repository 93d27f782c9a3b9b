"""Reduces one depth view of one object to filtered points, an outline and a support plane."""

from __future__ import annotations

from dataclasses import dataclass
from typing import Any

import cv2
import numpy as np

from texture_perception.core.camera import Array, CameraPose, DepthImage, Pose
from texture_perception.core.views import Box
from texture_perception.geometry.open3d_import import create_point_cloud
from texture_perception.geometry.planes import Plane, find_support_plane
from texture_perception.geometry.point_grid import denoise_depth, find_nearest_indices
from texture_perception.geometry.vectors import (
    compute_norms,
    normalize_vectors,
    subsample_rows,
)

MAX_CELLS = 80
"""Larger objects are sampled on a coarser grid, so that every object costs about the same."""

POINT_COUNT = 240
MIN_POINTS = 30
MIN_COVERAGE = 0.45
"""The fraction of a mask that must have valid depth. Glass and shiny metal have less."""

MAX_LEAK_CELLS = 6
OCCLUSION_STEP_M = 0.025
"""How much nearer than the object a neighbouring surface must be to occlude it."""

_ANGLES = np.arange(24) * np.pi / 12
DIRECTIONS = np.column_stack([np.cos(_ANGLES), np.sin(_ANGLES)])
NEIGHBORS = np.ones((3, 3), np.uint8)


@dataclass(frozen=True, eq=False)
class DepthObservation:
    """All in the fixed frame, or in the optical frame when there is no pose.

    Attributes:
        camera_position: The camera's position.
        points: On the object's surface, away from its edge.
        rim: The mask's outline, at the depth of the nearest points.
        tangents: Outward normals of planes through the camera that touch the object. There are
            none at the image's border or where the object is occluded.
        directions: The direction in the image of each tangent.
        pixel_size: A pixel's width at the object, in metres.
        noise: The depth's standard deviation at the object.
        coverage: The fraction of the mask whose depth was valid and connected.
    """

    camera_position: Array
    points: Array
    rim: Array
    tangents: Array
    directions: Array
    support: Plane | None
    pixel_size: float
    noise: float
    coverage: float

    @property
    def is_outline_complete(self) -> bool:
        """Whether nearly all of the outline is the object's own."""
        return len(self.tangents) >= 0.8 * len(DIRECTIONS)


class _DepthGrid:
    """The depth and the mask on a grid of cells that covers an object and its surroundings."""

    def __init__(self, depth_image: DepthImage, box: Box, mask: Array) -> None:
        x, y, width, height = box
        self.camera = depth_image.camera
        self.step = -(-max(width, height) // MAX_CELLS)
        margin = max(14, max(width, height) // 4)
        self.corner = np.array([max(x - margin, 0), max(y - margin, 0)])
        columns = np.arange(self.corner[0], min(x + width + margin, self.camera.size[0]), self.step)
        rows = np.arange(self.corner[1], min(y + height + margin, self.camera.size[1]), self.step)
        self.depth = denoise_depth(depth_image.sample_depth_m(columns, rows))
        self.valid = self.depth > 0
        padded_mask = np.zeros((height + 2 * margin, width + 2 * margin), np.uint8)
        padded_mask[margin:-margin, margin:-margin] = mask
        left, top = self.corner - (x - margin, y - margin)
        self.mask = padded_mask[top :: self.step, left :: self.step][
            : len(rows), : len(columns)
        ].copy()
        self.edge_distance: Array = cv2.distanceTransform(self.mask, cv2.DIST_L2, 3).clip(
            0, MAX_CELLS
        )

    def sample_cells(self, selected: Array, count: int) -> Array:
        """Flat indices of up to `count` of the chosen cells."""
        return subsample_rows(np.flatnonzero(selected), count)

    def compute_rays(self, cells: Array) -> Array:
        rows, columns = np.divmod(cells, self.depth.shape[1])
        return self.camera.unproject_pixels(
            np.column_stack([columns, rows]) * self.step + self.corner
        )

    def compute_points(self, cells: Array) -> Array:
        return np.asarray(self.compute_rays(cells) * self.depth.ravel()[cells, None])

    def to_cell_indices(self, pixels: Array) -> Array:
        coordinates = np.rint((pixels - self.corner) / self.step).astype(np.intp)
        return np.asarray(np.ravel_multi_index(coordinates.T[::-1], self.depth.shape, mode="clip"))


def estimate_depth_noise(distance: Any) -> Any:
    """Return a consumer depth camera's standard deviation at `distance`, both in metres."""
    return 0.001 + 0.0012 * distance**2


def extract_observation(
    depth_image: DepthImage,
    box: Box,
    mask: Array,
    pose: CameraPose | None = None,
    *,
    detector_box: Box | None = None,
) -> DepthObservation | None:
    """Return an object's observation, or None if too little of it has valid depth.

    Args:
        depth_image: The frame's depth.
        box: The object's left, top, width and height in pixels.
        mask: True on the object; it has the size of `box`.
        pose: If given, the result is in its fixed frame instead of the optical frame.
        detector_box: The box that `mask` was cut from by depth. Its sides replace the mask's
            outline where that borders a hole.
    """
    grid = _DepthGrid(depth_image, box, mask)
    inner = grid.edge_distance > min(1.5 + 2 / grid.step, 0.5 * grid.edge_distance.max())
    if np.count_nonzero(inner & grid.valid) < max(MIN_POINTS, MIN_COVERAGE * inner.sum()):
        return None
    distance = float(np.median(grid.depth[inner & grid.valid]))
    pixel_size, noise = distance / depth_image.camera.focal_length, estimate_depth_noise(distance)
    width = pixel_size * float(np.hypot(box[2], box[3]))
    is_surrounding = cv2.dilate(grid.mask, NEIGHBORS, iterations=-(-5 // grid.step)) == 0
    surroundings = grid.compute_points(grid.sample_cells(is_surrounding & grid.valid, 200))
    sample = grid.compute_points(grid.sample_cells(inner & grid.valid, 60))
    support = find_support_plane(
        surroundings, sample, width, 2.5 * noise, pose.up if pose else None
    )

    # Background is the support, points below it, and points far behind the object.
    heights = np.full(grid.depth.shape, np.inf)
    clearance = 0.0
    if support is not None:
        near = np.flatnonzero((cv2.dilate(grid.mask, NEIGHBORS, iterations=5) > 0) & grid.valid)
        heights.ravel()[near] = support.compute_heights(grid.compute_points(near))
        clearance = max(0.003, 3 * support.noise)
    background = grid.valid & ((heights < clearance) | (grid.depth > distance + 1.5 * width))
    core = inner & grid.valid & ~background & (grid.depth > distance - 1.5 * width)
    coverage = np.count_nonzero(core) / np.count_nonzero(inner)
    core &= ~_find_flying_pixels(grid, 8 * pixel_size * grid.step + 4 * noise)
    if coverage < MIN_COVERAGE or np.count_nonzero(core) < MIN_POINTS:
        return None
    points, connected_fraction = _remove_small_clusters(
        grid.compute_points(grid.sample_cells(core, POINT_COUNT)), width, noise
    )
    if len(points) < MIN_POINTS:
        return None

    nearest = find_nearest_indices(core)
    object_depth = grid.depth.ravel()[nearest]
    raised = heights.ravel()[nearest] > 4 * clearance
    behind = background | (grid.depth > object_depth + max(0.3 * width, OCCLUSION_STEP_M))
    leak = _estimate_leak(grid, behind, raised)
    occluding = grid.valid & (grid.mask == 0) & ~background
    occluding &= grid.depth < object_depth - OCCLUSION_STEP_M - 3 * noise
    outline = _trace_outline(box, mask, leak)
    tangents, directions = _compute_tangents(grid, outline, occluding, leak, detector_box)
    outline = subsample_rows(outline, 60)
    rim = (
        depth_image.camera.unproject_pixels(outline)
        * object_depth.ravel()[grid.to_cell_indices(outline), None]
    )
    rim = rim[compute_norms(rim[:, None] - subsample_rows(points, 80)).min(axis=1) < 0.3 * width]

    transform = pose.transform if pose else Pose()
    return DepthObservation(
        transform.position,
        transform.transform_points(points),
        transform.transform_points(rim),
        tangents @ transform.rotation.T,
        directions,
        support.apply_transform(transform) if support else None,
        pixel_size,
        noise,
        coverage * connected_fraction,
    )


def _find_flying_pixels(grid: _DepthGrid, max_step: float) -> Array:
    """Cells on a step in depth, where a sensor reports points between the two surfaces."""
    lowest = cv2.erode(np.where(grid.valid, grid.depth, np.float32(np.inf)), NEIGHBORS)
    return np.asarray(cv2.dilate(grid.depth, NEIGHBORS) - lowest > 2 * max_step)


def _remove_small_clusters(points: Array, width: float, noise: float) -> tuple[Array, float]:
    """Return the points without small clusters, and the largest cluster's fraction of them."""
    radius = 2.5 * width / np.sqrt(len(points)) + 2 * noise
    clusters = np.asarray(create_point_cloud(points).cluster_dbscan(radius, 3)) + 1
    sizes = np.bincount(clusters)
    sizes[0] = 0
    kept = points[sizes[clusters] > 0.15 * sizes.max()]
    return kept, float(sizes.max() / max(len(kept), 1))


def _estimate_leak(grid: _DepthGrid, behind: Array, raised: Array) -> int:
    """Return by how many pixels the mask exceeds the object, where that is above its support.

    It is the minimum over four sides: excess on one side only is misregistration.
    """
    rings = np.rint(grid.edge_distance).astype(np.intp)
    is_usable = raised & grid.valid & (rings > 0) & (rings <= MAX_LEAK_CELLS)
    down, right = (slope[is_usable] for slope in np.gradient(grid.edge_distance))
    sides = np.where(np.abs(right) > np.abs(down), right > 0, 2 + (down > 0))
    bins = sides * MAX_LEAK_CELLS + rings[is_usable] - 1
    cells, leaking = (
        np.bincount(selected, minlength=4 * MAX_LEAK_CELLS).reshape(4, -1)
        for selected in (bins, bins[behind[is_usable]])
    )
    leaks = (leaking / np.maximum(cells, 1)).sum(axis=1)[cells[:, 0] >= 5]
    if len(leaks) < 2:
        return 0
    return round(min(float(leaks.min()), 0.4 * float(grid.edge_distance.max())) * grid.step)


def _trace_outline(box: Box, mask: Array, leak: int) -> Array:
    """Return the mask's contour pixels after eroding `leak` pixels and removing spurs."""
    spur_width = 1 + max(box[2:]) // 100
    pixels = cv2.copyMakeBorder(mask.astype(np.uint8), 1, 1, 1, 1, cv2.BORDER_CONSTANT, value=(0,))
    disc = cv2.getStructuringElement(cv2.MORPH_ELLIPSE, (2 * leak + 1, 2 * leak + 1))
    pixels = cv2.erode(pixels, disc) if leak else pixels
    eroded = cv2.erode(pixels, NEIGHBORS, iterations=spur_width)
    cleaned = cv2.bitwise_and(pixels, cv2.dilate(eroded, NEIGHBORS, iterations=2 * spur_width))
    contours, _ = cv2.findContours(
        cleaned if cleaned.any() else pixels, cv2.RETR_EXTERNAL, cv2.CHAIN_APPROX_NONE
    )
    longest = max(map(len, contours))
    kept = [contour[:, 0] for contour in contours if len(contour) > 0.2 * longest]
    return np.asarray(np.concatenate(kept) + np.subtract(box[:2], 1))


def _compute_tangents(
    grid: _DepthGrid, outline: Array, occluding: Array, leak: int, detector_box: Box | None
) -> tuple[Array, Array]:
    tangent_pixels = outline[np.argmax(outline @ DIRECTIONS.T, axis=0)]
    radius = 2 + -(-(2 + leak) // grid.step)
    occluded_fraction = cv2.blur(occluding.astype(np.float32), (2 * radius + 1, 2 * radius + 1))
    is_object_edge = occluded_fraction.ravel()[grid.to_cell_indices(tangent_pixels)] < 0.08
    if detector_box:
        hole_fraction = cv2.blur((~grid.valid).astype(np.float32), (7, 7))
        is_at_hole = hole_fraction.ravel()[grid.to_cell_indices(tangent_pixels)] > 0.1
        is_side = is_at_hole & (np.abs(DIRECTIONS).max(axis=1) == 1)
        x, y, width, height = detector_box
        moved = tangent_pixels + DIRECTIONS.round().astype(int) * (width + height)
        tangent_pixels[is_side] = moved[is_side].clip((x, y), (x + width - 1, y + height - 1))
        is_object_edge &= is_side | ~is_at_hole
    is_object_edge &= (
        (tangent_pixels > leak + 1) & (tangent_pixels < np.subtract(grid.camera.size, leak + 2))
    ).all(1)
    # On average an outline lies a little outside the centres of its outermost pixels.
    rays = grid.camera.unproject_pixels(tangent_pixels + 0.3 * DIRECTIONS)
    normals = np.column_stack([DIRECTIONS, -np.einsum("ij,ij->i", DIRECTIONS, rays[:, :2])])
    return normalize_vectors(normals)[is_object_edge], DIRECTIONS[is_object_edge]
