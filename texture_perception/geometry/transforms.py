"""Looks up transforms at a stamp, from the links that /tf and /tf_static carry.

tf2 needs ROS, which replay lacks. pytransform3d's manager keeps unbounded history and loads SciPy,
and this lookup runs before every frame is tracked.
"""

from __future__ import annotations

import bisect
import math
from collections.abc import Sequence
from dataclasses import dataclass, field

import cv2
import numpy as np

from texture_perception.core.camera import Array, CameraPose, Pose
from texture_perception.core.shapes import PhysicsError
from texture_perception.geometry.vectors import (
    compute_norms,
    normalize_vectors,
)

HISTORY_NS = 10 * 10**9
MAX_SAMPLES = 4096
MAX_FRAMES = 1024
MAX_EXTRAPOLATION_NS = 30 * 10**6
"""How long before or after its samples a dynamic link's nearest sample is used."""

MAX_STATIONARY_EXTRAPOLATION_NS = 2 * 10**9
"""The same for a link whose last two samples agree, such as a slow map-to-odom correction."""

MAX_REORDERING_NS = 10**9 // 4

OPTICAL_TO_BODY = Pose(np.array([[0.0, 0, 1], [-1, 0, 0], [0, -1, 0]]))
"""From an optical frame (z forward, y down) to a body frame (x forward, z up), by REP 103."""

TransformSample = tuple[float, ...]
"""x, y, z, then the quaternion's x, y, z, w."""


@dataclass
class _Link:
    parent: str
    static: bool
    stamps: list[int] = field(default_factory=list)
    samples: list[TransformSample] = field(default_factory=list)

    def add(self, stamp_ns: int, sample: TransformSample) -> None:
        """Insert `sample` in stamp order. A jump back in time clears the history."""
        if self.static or (self.stamps and stamp_ns < self.stamps[-1] - MAX_REORDERING_NS):
            self.stamps, self.samples = [], []
        index = bisect.bisect(self.stamps, stamp_ns)
        self.stamps.insert(index, stamp_ns)
        self.samples.insert(index, sample)
        expired_count = bisect.bisect_left(self.stamps, self.stamps[-1] - HISTORY_NS)
        expired_count = max(expired_count, len(self.stamps) - MAX_SAMPLES)
        del self.stamps[:expired_count], self.samples[:expired_count]

    def interpolate_pose(self, stamp_ns: int) -> Pose | None:
        """As in tf2, time zero means the newest. A link with no stamps holds at any time."""
        stamps, samples = self.stamps, self.samples
        if self.static or stamp_ns == 0 or stamps[-1] == 0:
            return _to_pose(samples[-1])
        after = bisect.bisect(stamps, stamp_ns)
        if after == 0:
            return _to_pose(samples[0]) if stamps[0] - stamp_ns <= MAX_EXTRAPOLATION_NS else None
        if after == len(stamps):
            limit_ns = (
                MAX_STATIONARY_EXTRAPOLATION_NS
                if samples[-2:-1] == samples[-1:]
                else MAX_EXTRAPOLATION_NS
            )
            return _to_pose(samples[-1]) if stamp_ns - stamps[-1] <= limit_ns else None
        fraction = (stamp_ns - stamps[after - 1]) / (stamps[after] - stamps[after - 1])
        return _interpolate_poses(_to_pose(samples[after - 1]), _to_pose(samples[after]), fraction)


class TransformBuffer:
    """Keeps the last ten seconds of each link."""

    def __init__(self) -> None:
        self._links: dict[str, _Link] = {}

    def add(
        self, parent: str, child: str, stamp_ns: int, sample: Sequence[float], *, static: bool
    ) -> None:
        """Store the pose of `child` in `parent`: x, y, z in metres and a quaternion x, y, z, w.

        Like tf2, it ignores a frame that is its own parent, NaN, and a zero quaternion.
        """
        parent, child = parent.lstrip("/"), child.lstrip("/")
        if parent == child or not math.isfinite(sum(sample)) or math.hypot(*sample[3:]) < 0.5:
            return
        link = self._links.get(child)
        if link is None and len(self._links) >= MAX_FRAMES:
            dynamic = [name for name, each in self._links.items() if not each.static]
            del self._links[min(dynamic or self._links, key=lambda n: self._links[n].stamps[-1])]
        if link is None or (link.parent, link.static) != (parent, static):
            link = self._links[child] = _Link(parent, static)
        link.add(stamp_ns, tuple(sample))

    def lookup_transform(self, frame: str, stamp_ns: int, fixed_frame: str = "") -> CameraPose:
        """Return the pose of `frame` in `fixed_frame`, by default the root of its tree.

        The z axis counts as vertical only if a link is dynamic: the root of a static chain may be
        any part of the camera.

        Raises:
            PhysicsError: The frames are not connected, or a link has no sample near `stamp_ns`.
        """
        source_chain = self._list_ancestors(frame.lstrip("/"))
        target_chain = (
            self._list_ancestors(fixed_frame.lstrip("/")) if fixed_frame else source_chain[-1:]
        )
        if source_chain[-1] != target_chain[-1]:
            raise PhysicsError(
                f"no transform connects '{frame}' to fixed_frame '{fixed_frame}'; its own chain is "
                f"{' <- '.join(reversed(source_chain))}"
            )
        source_links = [name for name in source_chain if name not in target_chain]
        target_links = [name for name in target_chain if name not in source_chain]
        pose = self._compose_links(source_links, stamp_ns)
        if target_links:
            pose = self._compose_links(target_links, stamp_ns).compute_inverse() @ pose
        return CameraPose(
            target_chain[0],
            pose,
            not all(self._links[name].static for name in source_links + target_links),
        )

    def find_optical_frame(self, frame: str) -> str:
        """Return the optical frame that is a static child of the body `frame`, or else `frame`."""
        children = (
            child
            for child, link in self._links.items()
            if link.static and link.parent == frame.lstrip("/")
            if is_identity(OPTICAL_TO_BODY.compute_inverse() @ _to_pose(link.samples[-1]))
        )
        return next(children, frame)

    def list_dynamic_roots(self) -> set[str]:
        """List the root of each tree that has a dynamic link."""
        links = self._links.items()
        return {self._list_ancestors(child)[-1] for child, link in links if not link.static}

    def _list_ancestors(self, frame: str) -> list[str]:
        chain = [frame]
        while (link := self._links.get(chain[-1])) and link.parent not in chain:
            chain.append(link.parent)
        return chain

    def _compose_links(self, children: list[str], stamp_ns: int) -> Pose:
        pose = Pose()
        for child in children:
            link = self._links[child]
            step = link.interpolate_pose(stamp_ns)
            if step is None:
                raise PhysicsError(
                    f"the newest transform from '{link.parent}' to '{child}' is "
                    f"{(link.stamps[-1] - stamp_ns) / 1e9:+.2f} s from the image's stamp"
                )
            pose = step @ pose
        return pose


def is_identity(pose: Pose) -> bool:
    """Return whether `pose` is the identity, within 1 mm and the rounding of pi / 2 to 1.57."""
    return bool(
        compute_norms(pose.position) < 1e-3 and np.allclose(pose.rotation, np.eye(3), 0, 3e-3)
    )


def to_quaternion(rotation: Array) -> Array:
    """Return x, y, z, w for a 3 x 3 `rotation` matrix."""
    rotation_vector = cv2.Rodrigues(rotation)[0].ravel()
    return np.append(
        normalize_vectors(rotation_vector) * np.sin(compute_norms(rotation_vector) / 2),
        np.cos(compute_norms(rotation_vector) / 2),
    )


def _to_pose(sample: TransformSample) -> Pose:
    angle = 2 * math.atan2(math.hypot(*sample[3:6]), sample[6])
    rotation = cv2.Rodrigues(normalize_vectors(np.array(sample[3:6], float)) * angle)[0]
    return Pose(rotation, np.array(sample[:3], float))


def _interpolate_poses(first: Pose, second: Pose, fraction: float) -> Pose:
    """Linear in position, and along the shorter arc in rotation."""
    step = first.compute_inverse() @ second
    rotation_vector = cv2.Rodrigues(step.rotation)[0] * fraction
    return first @ Pose(cv2.Rodrigues(rotation_vector)[0], step.position * fraction)
