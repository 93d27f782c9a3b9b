"""Lets the standby gabor_node classify objects that the active lbcnin_node has not reached."""

from __future__ import annotations

import array
import json
from collections import deque
from collections.abc import Callable, Sequence
from typing import Any

import cv2
import numpy as np
from rclpy.callback_groups import CallbackGroup
from rclpy.node import Node
from sensor_msgs.msg import CompressedImage
from std_msgs.msg import Header, String

from texture_perception.core.classification import ClassificationRequest, ClassificationResult, Role
from texture_perception.core.views import View
from texture_perception.nodes.doctor.installation import create_cv_bridge
from texture_perception.nodes.failover.transport import RESULTS, VIEWS
from texture_perception.nodes.publishers import publish_or_drop
from texture_perception.pipeline.pipeline import Pipeline

MAX_VIEWS_PER_FRAME = 16


def encode_request(request: ClassificationRequest) -> CompressedImage:
    """Build a PNG of the view, with its mask as alpha and the other fields in `frame_id`."""
    bgra = np.dstack([request.view.pixels[..., ::-1], request.view.mask])
    return CompressedImage(
        header=Header(frame_id=json.dumps(request.as_json())),
        format="bgra8; png compressed bgra8",
        data=array.array("B", cv2.imencode(".png", bgra)[1].tobytes()),
    )


def decode_request(message: CompressedImage, bridge: Any) -> ClassificationRequest:
    """Invert `encode_request` with the CvBridge `bridge`. Raises ValueError if it is invalid."""
    bgra = bridge.compressed_imgmsg_to_cv2(message) if message.data else None
    if bgra is None or bgra.shape[2:] != (4,) or bgra.dtype != np.uint8:
        raise ValueError("expected an 8-bit PNG with an alpha channel")
    view = View(bgra[..., 2::-1].copy(), bgra[..., 3].copy())
    return ClassificationRequest.from_json(json.loads(message.header.frame_id), view)


class ClassificationClient:
    """lbcnin_node's side: sends the fallback's requests of `pipeline`, and applies the results."""

    def __init__(self, node: Node, group: CallbackGroup, pipeline: Pipeline) -> None:
        self._node, self._pipeline = node, pipeline
        self._publisher = VIEWS.create_publisher(node)
        self._subscription = RESULTS.create_subscription(node, group, self._on_results)

    def send_requests(self) -> None:
        for request in self._pipeline.take_requests(Role.FALLBACK, MAX_VIEWS_PER_FRAME):
            publish_or_drop(self._publisher, encode_request(request))

    def close(self) -> None:
        self._node.destroy_subscription(self._subscription)
        self._node.destroy_publisher(self._publisher)

    def _on_results(self, message: String) -> None:
        results = map(ClassificationResult.from_json, json.loads(message.data))
        self._pipeline.apply_results(Role.FALLBACK, list(results))


class ClassificationServer:
    """gabor_node's side: a ModelWorker's request source, which calls `on_request` for each view."""

    def __init__(self, node: Node, group: CallbackGroup, on_request: Callable[[], None]) -> None:
        self.queue: deque[ClassificationRequest] = deque(maxlen=VIEWS.qos.depth)
        self._node, self._on_request = node, on_request
        self._bridge = create_cv_bridge()
        self._publisher = RESULTS.create_publisher(node)
        self._subscription = VIEWS.create_subscription(node, group, self._on_view)

    def take_requests(self, limit: int) -> list[ClassificationRequest]:
        return [self.queue.popleft() for _ in range(min(limit, len(self.queue)))]

    def apply_results(self, results: Sequence[ClassificationResult]) -> None:
        publish_or_drop(
            self._publisher, String(data=json.dumps([result.as_json() for result in results]))
        )

    replace_results = apply_results

    def close(self) -> None:
        self._node.destroy_subscription(self._subscription)
        self._node.destroy_publisher(self._publisher)

    def _on_view(self, message: CompressedImage) -> None:
        self.queue.append(decode_request(message, self._bridge))
        self._on_request()
