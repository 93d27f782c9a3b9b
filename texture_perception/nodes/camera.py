"""Subscribes to the image and mask topics, and pairs their messages by stamp."""

from __future__ import annotations

import time
from collections.abc import Callable
from functools import partial
from typing import Any

from rclpy.callback_groups import CallbackGroup
from rclpy.node import Node

from texture_perception.messages import get_stamp_ns
from texture_perception.nodes.subscriptions import InputSubscription
from texture_perception.parameters.schema import Parameters
from texture_perception.pipeline.synchronizer import Pair, StampSynchronizer

_BYTES_PER_DETECTION, _BYTES_PER_VERTEX = 2000, 100  # As Python objects.

MessagePair = Pair[Any, Any]


class CameraSubscriber:
    """Calls `on_pair` with each pair of messages, still undecoded."""

    def __init__(
        self,
        node: Node,
        group: CallbackGroup,
        parameters: Parameters,
        on_pair: Callable[[MessagePair], None],
    ) -> None:
        self.synchronizer: StampSynchronizer[Any, Any] = StampSynchronizer(parameters)
        self._on_pair = on_pair
        self._is_listening = False
        adders = {"image": self.synchronizer.add_image}
        if parameters.segmenter == "none":
            adders["mask"] = self.synchronizer.add_mask
        self.subscriptions = [
            InputSubscription(
                node, group, name, getattr(parameters, name), partial(self._on_message, add)
            )
            for name, add in adders.items()
        ]

    @property
    def mask_lag_s(self) -> float:
        """How long after its image a mask arrives."""
        counts = self.synchronizer.counts
        return abs(self.synchronizer.mask_lag_ns) / 1e9 if counts.images and counts.masks else 0.0

    @property
    def has_publisher(self) -> bool:
        """False once every input is silent and has no publisher, as at the end of a bag."""
        return any(subscription.has_publisher for subscription in self.subscriptions)

    def set_listening(self, is_listening: bool) -> None:
        """Subscribe or unsubscribe. Call it several times a second."""
        if is_listening:
            for subscription in self.subscriptions:
                subscription.ensure_subscribed()
            if not self.has_publisher:
                # A bag has ended, and the next one may use the same stamps for other images.
                self._deliver_pairs(self.synchronizer.flush())
            self._deliver_pairs(self.synchronizer.take_due_pairs(time.monotonic_ns()))
        elif self._is_listening:
            for subscription in self.subscriptions:
                subscription.close()
            self.synchronizer.reset()
        self._is_listening = is_listening

    def _on_message(
        self, add: Callable[[int, Any, int, int], list[MessagePair]], message: Any
    ) -> None:
        size = _estimate_size_bytes(message)
        self._deliver_pairs(add(get_stamp_ns(message), message, size, time.monotonic_ns()))

    def _deliver_pairs(self, pairs: list[MessagePair]) -> None:
        for pair in pairs:
            self._on_pair(pair)


def _estimate_size_bytes(message: Any) -> int:
    if hasattr(message, "data"):
        return len(message.data)
    if hasattr(message, "masks"):
        return sum(len(mask.data) for mask in message.masks)
    polygons = [each.mask.data for each in message.detections if hasattr(each, "mask")]
    return _BYTES_PER_DETECTION * len(message.detections) + _BYTES_PER_VERTEX * sum(
        map(len, polygons)
    )
