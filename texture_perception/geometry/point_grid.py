"""A regular sample of a depth image, as the 3D points that segmentation works on."""

from __future__ import annotations

from dataclasses import dataclass

import cv2
import numpy as np

from texture_perception.core.camera import Array, DepthImage
from texture_perception.core.views import Box
from texture_perception.geometry.open3d_import import create_point_cloud
from texture_perception.geometry.vectors import subsample_rows

MAX_CLUSTER_POINTS = 2000


def denoise_depth(depth_m: Array) -> Array:
    """Fill the one-pixel holes that registration to the color camera leaves, and drop outliers."""
    closed = cv2.morphologyEx(depth_m, cv2.MORPH_CLOSE, np.ones((3, 3), np.uint8))
    return np.asarray(cv2.medianBlur(np.where(depth_m > 0, depth_m, closed), 3))


@dataclass(frozen=True, eq=False)
class PointGrid:
    """One point for every `step` pixels along the rows and columns of a box.

    Attributes:
        step: A cell's side in image pixels.
        points: H x W x 3, in metres in the optical frame; zeros in a hole.
        depth: H x W, in metres; 0 in a hole.
        cell_angle: A cell's side in metres at a depth of 1 m.
    """

    step: int
    points: Array
    depth: Array
    cell_angle: float

    @classmethod
    def from_box(cls, depth_image: DepthImage, box: Box, max_side: int) -> PointGrid:
        """Sample `box` with at most `max_side` cells a side."""
        x, y, width, height = box
        step, camera = -(-max(width, height) // max_side), depth_image.camera
        columns = np.minimum(np.arange(x, x + width, step) + step // 2, x + width - 1)
        rows = np.minimum(np.arange(y, y + height, step) + step // 2, y + height - 1)
        depth = denoise_depth(depth_image.sample_depth_m(columns, rows))
        rays = np.ones((*depth.shape, 3), np.float32)
        if camera.fisheye or camera.distortion.any():
            pixels = np.stack(np.meshgrid(columns, rows), axis=-1).reshape(-1, 2)
            rays[:] = camera.unproject_pixels(pixels).reshape(rays.shape)
        else:
            rays[..., 0] = (columns - camera.matrix[0, 2]) / camera.matrix[0, 0]
            rays[..., 1] = (rows[:, None] - camera.matrix[1, 2]) / camera.matrix[1, 1]
        return cls(step, rays * depth[..., None], depth, step / camera.focal_length)

    def sample_points(self, selected: Array, count: int) -> tuple[Array, Array]:
        """Return the flat indices and the points of at most `count` cells where `selected`."""
        indices = subsample_rows(np.flatnonzero(selected), count)
        return indices, self.points.reshape(-1, 3)[indices].astype(np.float64)

    def cluster_cells(self, selected: Array, min_gap_m: float, transform: Array) -> Array:
        """Return H x W cluster labels from 1 for a sample of the `selected` cells, and 0 elsewhere.

        Args:
            selected: True for the cells to cluster, which must have depth.
            min_gap_m: Points that are closer than this are always connected.
            transform: A 3 x 3 matrix that is applied to the points before distances are measured.
        """
        labels = np.zeros(self.depth.shape, np.int32)
        stride = 1 + int(np.sqrt(np.count_nonzero(selected) / MAX_CLUSTER_POINTS))
        sampled = selected[::stride, ::stride]
        points = self.points[::stride, ::stride][sampled]
        if len(points):
            spacing = stride * self.cell_angle * float(np.median(points[:, 2]))
            cloud = create_point_cloud(points @ transform)
            clusters = cloud.cluster_dbscan(max(min_gap_m, 2.6 * spacing), 3)
            labels[::stride, ::stride][sampled] = np.asarray(clusters) + 1
        return labels

    def expand_cells(self, cells: Array, size: tuple[int, int]) -> Array:
        """Return the H x W values `cells` at pixel resolution, for a box of `size`."""
        return cells.repeat(self.step, axis=1).repeat(self.step, axis=0)[: size[1], : size[0]]


def find_nearest_indices(selected: Array) -> Array:
    """Return for every cell the flat index of the nearest cell where `selected`, as H x W."""
    _, nearest = cv2.distanceTransformWithLabels(
        (~selected).view(np.uint8), cv2.DIST_L2, 3, labelType=cv2.DIST_LABEL_PIXEL
    )
    return np.asarray(np.flatnonzero(selected)[np.asarray(nearest, np.int32) - 1])
