"""The 3D step of the nodes, `replay` and `Scene`: pose hints, measurement and properties."""

from __future__ import annotations

import logging
from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass, replace

from texture_perception.core.camera import CameraModel, CameraPose, DepthImage, Pose
from texture_perception.core.frame import Frame
from texture_perception.core.objects import LabelledObject
from texture_perception.core.shapes import ObjectGeometry
from texture_perception.core.warning_log import WarningLog
from texture_perception.geometry.estimator import GeometryEstimator
from texture_perception.geometry.landmarks import Edges, Landmark, measure_motion, project_landmarks
from texture_perception.parameters.schema import Parameters
from texture_perception.properties.estimator import PropertyEstimator

logger = logging.getLogger(__name__)

MIN_CAMERA_MOTION = 0.01
"""In metres and radians. Less motion cannot explain why an object has left the image."""

FAST_CAMERA_MOTION = 0.05
"""After more motion between two frames, the image alone may confuse similar objects."""


@dataclass(frozen=True, eq=False)
class MeasuredObject:
    """The result of the last depth image that showed an object."""

    generation: int
    geometry: ObjectGeometry | None
    landmark: Landmark | None


@dataclass(frozen=True, eq=False)
class GeometryUpdate:
    """One depth image's results by object id, with its camera and the ids still remembered."""

    objects: Mapping[str, MeasuredObject]
    camera: CameraModel
    remembered_ids: Collection[str]
    problem: str | None


class GeometryStep:
    """Call `predict_edges` before tracking, then `measure_frame` and `annotate_objects`.

    A node calls `measure_objects` in a worker process, and passes the result to `apply_update`.
    Only measuring imports Open3D.

    Raises:
        PhysicsError: The file `parameters.material_table` is invalid.
    """

    def __init__(self, parameters: Parameters) -> None:
        self._properties = PropertyEstimator(parameters.material_table)
        self._has_objects = parameters.segmenter != "grid"
        self._estimator: GeometryEstimator | None = None
        self._objects: dict[str, MeasuredObject] = {}
        self._camera: CameraModel | None = None
        self._last_transform: Pose | None = None
        self._warnings = WarningLog(logger)

    def predict_edges(self, frame: Frame, hidden_ids: Collection[str]) -> dict[str, Edges | None]:
        """Return by id where objects should be in `frame`, or None for those out of view.

        It covers `hidden_ids`, and after fast camera motion every object. It needs `frame.pose`.
        """
        pose, previous = frame.pose, self._last_transform
        if pose is None:
            return {}
        self._last_transform = pose.transform
        if self._camera is None:
            return {}
        is_fast = previous and measure_motion(previous, pose.transform) > FAST_CAMERA_MOTION
        landmarks = {
            object_id: landmark
            for object_id, measured in self._objects.items()
            if (is_fast or object_id in hidden_ids) and (landmark := measured.landmark)
            if landmark.camera_pose.frame_id == pose.frame_id
            if measure_motion(landmark.camera_pose.transform, pose.transform) > MIN_CAMERA_MOTION
        }
        return project_landmarks(landmarks, self._camera.with_size(frame.size), pose.transform)

    def measure_frame(
        self, frame: Frame, objects: Sequence[LabelledObject], remembered_ids: Collection[str]
    ) -> None:
        """Measure `objects` if `frame` has depth. A failure is logged, and never raised."""
        if frame.depth is None:
            return
        arguments = frame.depth, frame.pose, frame.geometry_frame_id, remembered_ids
        if problem := self.measure_objects(objects, *arguments).problem:
            self._warnings.warn_once(problem)

    def measure_objects(
        self,
        objects: Sequence[LabelledObject],
        depth: DepthImage,
        pose: CameraPose | None,
        frame_id: str,
        remembered_ids: Collection[str],
    ) -> GeometryUpdate:
        """Measure one frame's objects, and apply and return the results.

        Args:
            objects: The objects in the frame.
            depth: The frame's depth.
            pose: The camera's pose, if it is known.
            frame_id: The frame of the results: that of `pose`, or else the optical frame.
            remembered_ids: Every id that the tracker holds. The others' state is deleted.

        Raises:
            PhysicsError: Open3D cannot be imported.
        """
        estimator = self._estimator = self._estimator or GeometryEstimator()
        objects = objects if self._has_objects else ()
        estimator.prune_objects(remembered_ids)
        estimator.update_objects(objects, depth, pose, frame_id)
        measured = {
            labelled.id: MeasuredObject(
                labelled.generation,
                estimator.get_geometry(labelled.id),
                estimator.get_landmark(labelled.id, pose),
            )
            for labelled in objects
        }
        update = GeometryUpdate(measured, depth.camera, remembered_ids, estimator.problem)
        self.apply_update(update)
        return update

    def apply_update(self, update: GeometryUpdate) -> None:
        """Store `update`. It replaces whole attributes, so another thread may call it."""
        kept = {key: value for key, value in self._objects.items() if key in update.remembered_ids}
        self._objects, self._camera = {**kept, **update.objects}, update.camera

    def clear(self) -> None:
        """Delete every object's geometry."""
        self._objects, self._estimator = {}, None

    def annotate_objects(self, objects: Sequence[LabelledObject]) -> list[LabelledObject]:
        """Return `objects` with their last geometry and the properties of their current verdict."""
        return [self._annotate_object(labelled) for labelled in objects]

    def _annotate_object(self, labelled: LabelledObject) -> LabelledObject:
        measured = self._objects.get(labelled.id)
        geometry = None
        if measured and measured.generation == labelled.generation:
            geometry = measured.geometry
        volume = geometry.bounding_volume if geometry else None
        properties = self._properties.estimate_properties(labelled.verdict, volume)
        return replace(labelled, geometry=geometry, properties=properties)
