"""A node's 3D topics. The frame thread only buffers messages and submits jobs to a worker."""

from __future__ import annotations

import time
from collections.abc import Callable, Sequence
from dataclasses import replace
from functools import partial
from typing import Any

from rclpy.callback_groups import CallbackGroup
from rclpy.node import Node
from rclpy.qos import DurabilityPolicy, QoSProfile

from texture_perception.core.errors import TexturePerceptionError
from texture_perception.core.frame import Frame
from texture_perception.core.objects import LabelledObject
from texture_perception.geometry.consistency import PoseConvention
from texture_perception.geometry.open3d_import import limit_threads
from texture_perception.messages import topics
from texture_perception.messages.depth_inputs import DepthDecoder, DepthInputs, ImageMetadata
from texture_perception.nodes.geometry_worker import GeometryJob, GeometryReply, GeometryWorker
from texture_perception.nodes.graph import import_message_class
from texture_perception.nodes.pending_frames import PendingFrames
from texture_perception.nodes.publishers import create_publisher, publish_or_drop
from texture_perception.nodes.subscriptions import (
    SILENCE_TIMEOUT_S,
    InputSubscription,
    create_raw_subscription,
)
from texture_perception.parameters.schema import ParameterError, Parameters
from texture_perception.pipeline.geometry_step import GeometryStep
from texture_perception.pipeline.pipeline import Pipeline

MIN_JOB_INTERVAL_S = 0.09
"""Each job copies a depth image, so the rate is limited to about 10 Hz."""

IDLE_FRACTION = 0.25
"""After segmenting a frame, the thread takes messages for this fraction of the time it took."""

_TF_QOS = {
    # Reliable, as in tf2: a lost pose would be interpolated, and would misalign the fused views.
    topics.TF: QoSProfile(depth=100),
    topics.TF_STATIC: QoSProfile(depth=100, durability=DurabilityPolicy.TRANSIENT_LOCAL),
}


class GeometryTopics:
    """Use it on the frame thread, whose callback group is `group`.

    Without the parameter `depth` it has no topics, and adds only the material's properties.

    Raises:
        PhysicsError: `material_table` is invalid, or the depth segmenter lacks Open3D.
        ParameterError: `segmenter` is `depth`, and `depth` is empty.
    """

    def __init__(
        self, node: Node, group: CallbackGroup, parameters: Parameters, pipeline: Pipeline
    ) -> None:
        if parameters.segmenter == "depth":
            if not parameters.depth:
                raise ParameterError(
                    "segmenter 'depth' needs depth: set it to the aligned depth topic"
                )
            limit_threads(1)
        info_topic = parameters.camera_info or topics.get_camera_info_topic(parameters.image)
        self._parameters = parameters.with_values({"camera_info": info_topic})
        self._node, self._group, self._pipeline = node, group, pipeline
        self._step, self._inputs = GeometryStep(parameters), DepthInputs(self._parameters)
        self._publishers = {
            name: create_publisher(node, name, depth=5)
            for name in (topics.OBJECTS, topics.MARKERS, topics.CLOUD)
            if parameters.depth
        }
        self._subscriptions = [
            InputSubscription(node, group, name, topic, callback)
            for name, topic, callback in (
                ("depth", parameters.depth, self._on_depth),
                ("camera_info", info_topic, self._inputs.add_camera_info),
            )
            if parameters.depth
        ]
        self._tf_subscriptions: list[Any] = []
        self._worker: GeometryWorker | None = None
        self._decoder = DepthDecoder(self._parameters)
        self._unsegmented: PendingFrames[tuple[Frame, Callable[[Frame], None]]]
        self._unsegmented = PendingFrames(self._inputs, self._on_input_problem)
        self._unmeasured: PendingFrames[list[LabelledObject]]
        self._unmeasured = PendingFrames(self._inputs, self._on_input_problem)
        self._last_job_s = self._next_segmentation_s = 0.0
        self._input_problem: str | None = None
        self._last_reply = GeometryReply()

    def set_enabled(self, is_enabled: bool) -> None:
        """Start or stop the subscriptions and the worker. Call it several times a second."""
        if is_enabled and self._parameters.depth:
            if self._worker is None:
                self._start_worker()
            for subscription in self._subscriptions:
                subscription.ensure_subscribed()
            self._release_frame()
            self._dispatch_job()
        elif self._worker is not None:
            self._stop_worker(self._worker)

    def prepare_frame(self, frame: Frame, on_ready: Callable[[Frame], None]) -> None:
        """Call `on_ready` with `frame` once it has what the pipeline needs.

        That is at once, unless `segmenter` is `depth`. Then the frame waits for its depth, and is
        dropped if a newer one is ready first.
        """
        if not self._parameters.depth:
            on_ready(frame)
            return
        image = ImageMetadata.from_frame(frame)
        self._inputs.add_image(image)
        if self._parameters.segmenter == "depth":
            self._unsegmented.append(image, (frame, on_ready))
            self._release_frame()
        else:
            on_ready(self._apply_pose(frame, self._last_reply.convention))

    def submit_frame(self, frame: Frame, objects: list[LabelledObject]) -> None:
        """Queue `objects` for measurement. Call it after their labels are published."""
        if self._worker is not None:
            self._unmeasured.append(ImageMetadata.from_frame(frame), objects)
            self._dispatch_job()

    def annotate_objects(self, objects: Sequence[LabelledObject]) -> list[LabelledObject]:
        """Return `objects` with their latest geometry and physical properties."""
        return self._step.annotate_objects(objects)

    def describe_problem(self) -> str | None:
        """Return why there is no 3D output, or why views are not fused."""
        if self._worker is None:
            return None
        depth_problem, info_problem = (each.describe_problem() for each in self._subscriptions)
        cause = self._worker.problem or depth_problem
        if not cause and info_problem and not self._inputs.has_camera_info:
            cause = f"no camera_info: {info_problem}"
        if not cause and time.monotonic() - self._last_job_s > SILENCE_TIMEOUT_S:
            cause = self._input_problem
        return (
            f"no 3D output: {cause}"
            if cause
            else self._inputs.pose_problem or self._last_reply.warning
        )

    def close(self) -> None:
        self.set_enabled(False)
        for publisher in self._publishers.values():
            self._node.destroy_publisher(publisher)

    def _start_worker(self) -> None:
        self._worker = GeometryWorker(self._parameters, self._on_reply)
        self._last_job_s, self._input_problem = time.monotonic(), None
        self._last_reply = GeometryReply()
        self._tf_subscriptions = [
            create_raw_subscription(
                self._node,
                self._group,
                import_message_class(topics.TRANSFORMS),
                topic,
                qos,
                partial(self._inputs.add_transforms, static=topic == topics.TF_STATIC),
            )
            for topic, qos in _TF_QOS.items()
        ]

    def _stop_worker(self, worker: GeometryWorker) -> None:
        worker.close()
        self._worker = None
        self._step.clear()
        self._unsegmented.clear()
        self._unmeasured.clear()
        for subscription in self._subscriptions:
            subscription.close()
        for tf_subscription in self._tf_subscriptions:
            self._node.destroy_subscription(tf_subscription)

    def _on_depth(self, message: Any) -> None:
        self._inputs.add_depth(message)
        self._release_frame()
        self._dispatch_job()

    def _apply_pose(self, frame: Frame, convention: PoseConvention) -> Frame:
        """Add the camera's pose, and tell the tracker where the objects should be."""
        pose = self._inputs.lookup_pose(ImageMetadata.from_frame(frame))
        frame = replace(frame, pose=convention.correct_pose(pose))
        self._pipeline.apply_pose_hints(partial(self._step.predict_edges, frame))
        return frame

    def _release_frame(self) -> None:
        """Pass on the newest frame that has its depth, for segmentation."""
        start_s = time.monotonic()
        if start_s < self._next_segmentation_s:
            return
        if entry := self._unsegmented.take_newest():
            sample, (frame, on_ready) = entry
            try:
                frame = replace(frame, depth=self._decoder.decode_sample(sample))
            except TexturePerceptionError as error:
                self._input_problem = str(error)
                return
            on_ready(self._apply_pose(frame, self._decoder.checker.convention))
            end_s = time.monotonic()
            self._next_segmentation_s = end_s + IDLE_FRACTION * (end_s - start_s)

    def _dispatch_job(self) -> None:
        """Submit the newest frame that has its depth, if the worker is idle."""
        worker, now_s = self._worker, time.monotonic()
        if not (worker and worker.is_idle) or now_s - self._last_job_s < MIN_JOB_INTERVAL_S:
            return
        if entry := self._unmeasured.take_newest():
            names = [name for name, out in self._publishers.items() if out.get_subscription_count()]
            worker.submit_job(GeometryJob(*entry, self._pipeline.get_object_ids(), names))
            self._last_job_s, self._input_problem = now_s, None

    def _on_input_problem(self, problem: str) -> None:
        self._input_problem = problem

    def _on_reply(self, reply: GeometryReply) -> None:
        """Runs on the worker's thread."""
        for topic, message in reply.messages.items():
            publish_or_drop(self._publishers[topic], message)
        if reply.update:
            self._step.apply_update(reply.update)
            self._last_reply = reply
