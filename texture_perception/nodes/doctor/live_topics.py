"""Inspects the live topics for `doctor`."""

from __future__ import annotations

import time
from collections import defaultdict
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass, replace
from typing import Any

import rclpy
from diagnostic_msgs.msg import DiagnosticArray, DiagnosticStatus
from rclpy.node import Node
from rclpy.signals import SignalHandlerOptions

from texture_perception.core.errors import TexturePerceptionError
from texture_perception.messages import Decoder
from texture_perception.messages.topics import get_camera_info_topic
from texture_perception.nodes.camera import CameraSubscriber, MessagePair
from texture_perception.nodes.diagnostics.reporter import STATUS_SUFFIX
from texture_perception.nodes.parameters import update_parameters
from texture_perception.nodes.subscriptions import SILENCE_TIMEOUT_S, InputSubscription
from texture_perception.parameters.schema import ParameterError, Parameters
from texture_perception.pipeline.pipeline import Pipeline

LISTEN_DURATION_S = SILENCE_TIMEOUT_S + 1.5
_NODE_NAME = "texture_perception_doctor"


@dataclass(frozen=True)
class Finding:
    """`is_ok` is None for a note, such as that no ROS system is running."""

    subject: str
    is_ok: bool | None
    message: str


def inspect_live_topics(parameters: Parameters, namespace: str) -> list[Finding]:
    """Return the diagnostics of the nodes in `namespace`, or else probe their input topics."""
    with _open_node(namespace) as node:
        statuses: defaultdict[str, dict[str, Any]] = defaultdict(dict)

        def on_diagnostics(report: Any) -> None:
            for status in report.status:
                if status.name.endswith(STATUS_SUFFIX):
                    node_namespace = status.hardware_id.rpartition("/")[0] or "/"
                    statuses[node_namespace][status.hardware_id] = status

        node.create_subscription(DiagnosticArray, "/diagnostics", on_diagnostics, 100)
        probe = _PipelineProbe(node, update_parameters(parameters, {}))
        deadline = time.monotonic() + LISTEN_DURATION_S
        while time.monotonic() < deadline:
            probe.update_subscriptions()
            rclpy.spin_once(node, timeout_sec=0.1)
        reports = [
            Finding(name, status.level == DiagnosticStatus.OK, status.message)
            for name, status in sorted(statuses.pop(node.get_namespace(), {}).items())
        ]
        # Running nodes know their own topics, which need not be the defaults.
        overridden = parameters.model_fields_set & {"image", "mask", "depth", "camera_info"}
        if reports and not overridden:
            return reports
        if statuses and not reports:
            namespaces = " or ".join(sorted(statuses))
            reports = [Finding("nodes", None, f"they run elsewhere: give --namespace {namespaces}")]
        if not overridden and all(
            name.startswith(("_", _NODE_NAME)) for name in node.get_node_names()
        ):
            return [
                replace(finding, is_ok=finding.is_ok or None) for finding in probe.list_findings()
            ]
        return reports + probe.list_findings()


class _PipelineProbe:
    """Pairs, decodes and tracks frames as a node does, without a model or depth processing."""

    def __init__(self, node: Node, parameters: Parameters) -> None:
        group = node.default_callback_group
        self._camera = CameraSubscriber(node, group, parameters, self._on_pair)
        info_topic = parameters.camera_info or get_camera_info_topic(parameters.image)
        self._depth_subscriptions = [
            InputSubscription(node, group, name, topic, lambda _: None)
            for name, topic in (("depth", parameters.depth), ("camera_info", info_topic))
            if parameters.depth
        ]
        segments_depth = parameters.segmenter == "depth" and parameters.depth
        self._pipeline = None if segments_depth else Pipeline(parameters)
        self._decoder = Decoder(parameters.max_image_pixels)
        self._summary: str | None = None
        self._error: str | None = None

    def update_subscriptions(self) -> None:
        self._camera.set_listening(True)
        for subscription in self._depth_subscriptions:
            subscription.ensure_subscribed()

    def list_findings(self) -> list[Finding]:
        problems = [
            Finding(topic.parameter, False, problem)
            for topic in (*self._camera.subscriptions, *self._depth_subscriptions)
            if (problem := topic.describe_problem())
        ]
        if problems:
            return problems
        synchronizer = self._camera.synchronizer
        if self._summary is None:
            return [Finding("topics", False, self._error or str(synchronizer.describe_problem()))]
        return [Finding("topics", True, self._summary)]

    def _on_pair(self, pair: MessagePair) -> None:
        try:
            frame = self._decoder.decode_frame(pair.image, pair.masks)
            summary = f"{self._camera.synchronizer.counts.pairs} frames paired"
            if self._pipeline is not None:
                summary += f"; {len(self._pipeline.process(frame))} objects in view"
            self._summary = summary
        except TexturePerceptionError as error:
            self._error = str(error)


@contextmanager
def _open_node(namespace: str) -> Iterator[Node]:
    rclpy.init(args=[], signal_handler_options=SignalHandlerOptions.NO)
    try:
        try:
            node = rclpy.create_node(_NODE_NAME, namespace=namespace)
        except rclpy.exceptions.InvalidNamespaceException as error:
            raise ParameterError(str(error)) from error
        yield node
        node.destroy_node()
    finally:
        rclpy.shutdown()
