"""Turns paired messages into published labels, and feeds views to the node's model."""

from __future__ import annotations

import time
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import partial
from typing import Any

from rclpy.node import Node
from rclpy.service import Service
from std_srvs.srv import Trigger

from texture_perception.core.classification import ClassificationRequest, ClassificationResult, Role
from texture_perception.core.errors import TexturePerceptionError
from texture_perception.core.frame import Frame
from texture_perception.core.objects import FinishedObject
from texture_perception.messages import Decoder
from texture_perception.models import Head, Model
from texture_perception.nodes.camera import MessagePair
from texture_perception.nodes.diagnostics.statistics import FrameStatistics
from texture_perception.nodes.executors import NodeExecutors
from texture_perception.nodes.geometry import GeometryTopics
from texture_perception.nodes.model_worker import ModelWorker
from texture_perception.nodes.publishers import OutputPublishers
from texture_perception.parameters.schema import Parameters
from texture_perception.pipeline.pipeline import Pipeline
from texture_perception.pipeline.snapshots import SnapshotReplica


@dataclass(frozen=True)
class _PipelineSource:
    """The requests of one role in the local pipeline, for a ModelWorker."""

    pipeline: Pipeline
    role: Role

    def take_requests(self, limit: int) -> list[ClassificationRequest]:
        return self.pipeline.take_requests(self.role, limit)

    def apply_results(self, results: Sequence[ClassificationResult]) -> None:
        self.pipeline.apply_results(self.role, results)

    def replace_results(self, results: Sequence[ClassificationResult]) -> None:
        self.pipeline.replace_predictions(self.role, results)


class FrameProcessor:
    """Publishes only between `activate` and `deactivate`. Use it on the frame thread.

    Attributes:
        materials: The list in `material_info`.
        on_objects_finished: Called after each message on `material_finished`.
    """

    def __init__(
        self, node: Node, executors: NodeExecutors, parameters: Parameters, role: Role, model: Model
    ) -> None:
        self.role = role
        self.statistics = FrameStatistics()
        self.pipeline = Pipeline(parameters)
        self.geometry = GeometryTopics(node, executors.frame_group, parameters, self.pipeline)
        self.worker = ModelWorker(model, parameters)
        self.on_objects_finished: Callable[[], None] = lambda: None
        self._node, self._executors = node, executors
        self._decoder = Decoder(parameters.max_image_pixels)
        self._publishers = OutputPublishers(node, self.geometry.annotate_objects)
        self._source = _PipelineSource(self.pipeline, role)
        self.materials: Sequence[str] = ()
        self._last_header: Any = None
        self._reset_service: Service | None = None

    @property
    def is_active(self) -> bool:
        return self._reset_service is not None

    def activate(self, first_id: int, replica: SnapshotReplica | None) -> None:
        """Start publishing, with the objects of `replica` if given, and new ids from `first_id`."""
        self.worker.set_source(None)
        if replica is not None:
            self.pipeline.restore_snapshot(replica)
        self.pipeline.set_id_sequence(first_id, step=2)
        self.worker.set_source(self._source)
        self._reset_service = self._node.create_service(
            Trigger, "material_reset", self._on_reset, callback_group=self._executors.frame_group
        )
        self._publish_info()

    def deactivate(self) -> None:
        """Stop publishing. The pipeline keeps its objects."""
        self.worker.set_source(None)
        self.geometry.set_enabled(False)
        self._publishers.withdraw_info()
        self._node.destroy_service(self._reset_service)
        self._reset_service = self._last_header = None

    def process_pair(self, pair: MessagePair) -> None:
        """Publish the labels known so far. An invalid frame is counted and skipped."""
        start_s = time.monotonic()
        try:
            frame = self._decoder.decode_frame(pair.image, pair.masks)
        except TexturePerceptionError as error:
            self.statistics.record_skipped(str(error))
            return
        on_ready = partial(self._process_frame, pair.image.header, time.monotonic() - start_s)
        self.geometry.prepare_frame(frame, on_ready)

    def _process_frame(self, header: Any, decode_s: float, frame: Frame) -> None:
        start_s = time.monotonic() - decode_s  # The wait for depth is not busy time.
        try:
            objects = self.pipeline.process(frame)
        except TexturePerceptionError as error:
            self.statistics.record_skipped(str(error))
            return
        self._last_header = header
        self._publishers.publish_frame(header, frame.image, objects, self.materials)
        self.statistics.record_published(len(objects), time.monotonic() - start_s)
        self._publish_finished(self.pipeline.take_finished())
        if self.pipeline.count_pending_requests(self.role):
            self.worker.signal_requests()
        self.geometry.submit_frame(frame, objects)

    def run_periodic_tasks(self, *, has_stream_ended: bool) -> None:
        """Call it several times a second while active. The end of a stream finishes all objects."""
        self.geometry.set_enabled(True)
        if has_stream_ended and self._last_header is not None and self.worker.is_idle:
            self._publish_finished(self.pipeline.finish_all())
            self._last_header = None

    def set_model(self, model: Model, head: Head, materials: Sequence[str]) -> None:
        """Classify with `model` and `head`, and publish no label outside `materials`.

        Objects keep their ids. If only the head is new, their kept views are scored again.
        """
        if model is not self.worker.model:
            self.worker.set_model(model, head)
            self.pipeline.clear_predictions(self.role)
        else:
            self.worker.set_head(head)
        self.materials = materials
        self.pipeline.set_materials(materials)
        # The other node's verdicts predate the change, and their views are not kept here.
        self.pipeline.clear_predictions(next(role for role in Role if role is not self.role))
        if self.is_active:
            self._publish_info()

    def close(self) -> None:
        self.worker.close()
        self._publishers.close()
        self.geometry.close()

    def _publish_info(self) -> None:
        self._publishers.publish_info(self._executors.read_ros_time_ns(), self.materials)

    def _publish_finished(self, finished: Sequence[FinishedObject]) -> None:
        if finished:
            self._publishers.publish_finished(self._last_header, [each.last for each in finished])
            self.on_objects_finished()

    def _on_reset(self, _: Trigger.Request, response: Trigger.Response) -> Trigger.Response:
        response.success = True
        response.message = f"forgot {len(self.pipeline.get_object_ids())} objects"
        self.pipeline.reset()
        self.worker.set_source(self._source)
        return response
