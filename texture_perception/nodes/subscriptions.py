"""Subscriptions that adopt the message type and reliability of their publishers."""

from __future__ import annotations

import logging
import time
from collections.abc import Callable
from typing import Any

from rclpy.callback_groups import CallbackGroup
from rclpy.node import Node
from rclpy.qos import QoSProfile
from rclpy.serialization import deserialize_message
from rclpy.subscription import Subscription

from texture_perception.messages.topics import get_default_type
from texture_perception.nodes import graph
from texture_perception.nodes.errors import NodeError
from texture_perception.nodes.qos import create_overriding_options, events

logger = logging.getLogger(__name__)

QUEUE_DEPTH = 10
MASK_QUEUE_DEPTH = 100
"""Some segmenters publish one message per object, in a burst."""
RECHECK_INTERVAL_S = 0.25
SILENCE_TIMEOUT_S = 2.5


def create_raw_subscription(
    node: Node,
    group: CallbackGroup,
    message_class: Any,
    topic: str,
    qos: QoSProfile,
    callback: Callable[[Any], None],
    *,
    on_lost: Callable[[Any], None] | None = None,
    **options: Any,
) -> Subscription:
    """Subscribe, and deserialize outside the middleware. `options` go to `create_subscription`.

    A subscriber that joins a stream of fragmented messages beside another reader can get an empty
    sample from Fast DDS. If the middleware deserializes that, it retries forever with the GIL held.
    """

    def on_bytes(data: bytes) -> None:
        try:
            message = deserialize_message(data, message_class) if data else None
        except RuntimeError as error:
            logger.warning("Skipped a message on %s that cannot be deserialized: %s", topic, error)
            return
        if message is not None:
            callback(message)

    callbacks = events.SubscriptionEventCallbacks(message_lost=on_lost, use_default_callbacks=False)
    return node.create_subscription(
        message_class,
        topic,
        on_bytes,
        qos,
        callback_group=group,
        event_callbacks=callbacks,
        raw=True,
        **options,
    )


class InputSubscription:
    """Subscribes to the topic of one parameter. Use it on the thread that spins `group`.

    Attributes:
        parameter: A key of `INPUT_TYPES`.
        topic: The resolved topic name.
        lost_count: Messages that the transport reported as lost.
        has_publisher: False while the topic is silent and has no publisher of an accepted type.
    """

    def __init__(
        self,
        node: Node,
        group: CallbackGroup,
        parameter: str,
        topic: str,
        callback: Callable[[Any], None],
    ) -> None:
        self.parameter = parameter
        self.topic: str = node.resolve_topic_name(topic)
        self.lost_count = 0
        self.has_publisher = True
        self._node, self._group, self._callback = node, group, callback
        self._endpoint: graph.TopicEndpoint | None = None
        self._subscription: Subscription | None = None
        self._error: str | None = None
        self._received_at_s = self._opened_at_s = 0.0

    def ensure_subscribed(self) -> None:
        """Subscribe, or resubscribe if the publisher changed. Call it several times a second."""
        if self._endpoint and time.monotonic() - self._received_at_s < RECHECK_INTERVAL_S:
            return
        published = graph.find_endpoint(self._node, self.parameter, self.topic)
        self.has_publisher = published is not None
        # Subscribe before there is a publisher, so that a bag's first frame is not missed.
        default = graph.TopicEndpoint(self.topic, get_default_type(self.topic, self.parameter))
        endpoint = published or self._endpoint or default
        if endpoint == self._endpoint:
            return
        self.close()
        self._endpoint, self._opened_at_s = endpoint, time.monotonic()
        try:
            self._create_subscription(endpoint)
        except (NodeError, RuntimeError) as error:
            self._error = f"cannot subscribe to {endpoint.topic}: {error}"

    def close(self) -> None:
        """Unsubscribe until the next `ensure_subscribed`."""
        if self._subscription is not None:
            self._node.destroy_subscription(self._subscription)
        self._endpoint = self._subscription = self._error = None

    def describe_problem(self) -> str | None:
        """Return the cause and the fix if no message arrives."""
        if self._endpoint is None or self._subscription is None:
            return self._error
        if time.monotonic() - max(self._received_at_s, self._opened_at_s) < SILENCE_TIMEOUT_S:
            return None
        if not self.has_publisher:
            return graph.describe_missing_publisher(self._node, self.parameter, self.topic)
        qos = self._subscription.qos_profile
        return graph.describe_silent_publisher(self._node, self._endpoint.topic, qos)

    def _create_subscription(self, endpoint: graph.TopicEndpoint) -> None:
        topic, type_name = endpoint.topic, endpoint.type_name
        self._subscription = create_raw_subscription(
            self._node,
            self._group,
            graph.import_message_class(type_name),
            topic,
            QoSProfile(
                depth=MASK_QUEUE_DEPTH if self.parameter == "mask" else QUEUE_DEPTH,
                reliability=endpoint.reliability,
                durability=endpoint.durability,
            ),
            self._on_message,
            on_lost=self._on_message_lost,
            qos_overriding_options=create_overriding_options(self._node, topic, "subscription"),
        )
        reliability = self._subscription.qos_profile.reliability.name.lower()
        logger.info("%s: %s (%s, %s)", self.parameter, topic, type_name, reliability)

    def _on_message(self, message: Any) -> None:
        self._received_at_s, self.has_publisher = time.monotonic(), True
        self._callback(message)

    def _on_message_lost(self, event: Any) -> None:
        self.lost_count += event.total_count_change
