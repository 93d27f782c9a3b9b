"""Runs a node's callbacks on two threads, so that a slow service never delays a frame.

rclpy's MultiThreadedExecutor does the same at several times the cost per message.
"""

from __future__ import annotations

import threading
from collections.abc import Callable
from concurrent.futures import Future
from typing import Any, TypeVar

from rclpy.callback_groups import MutuallyExclusiveCallbackGroup
from rclpy.executors import SingleThreadedExecutor
from rclpy.node import Node
from rclpy.subscription import Subscription
from rclpy.waitable import Waitable

T = TypeVar("T")


class NodeExecutors:
    """The frame thread (the main thread) and the service thread of one node.

    Attributes:
        frame_group: Its callbacks run on the frame thread, which owns all state that they touch.
            All other callbacks, such as lifecycle and parameter services, run on the service
            thread, and reach that state through `call_on_frame_thread`.
    """

    def __init__(self, node: Node) -> None:
        self.frame_group = MutuallyExclusiveCallbackGroup()

        def is_clock(entity: Any) -> bool:
            return entity.callback_group is not self.frame_group and isinstance(
                entity, Subscription
            )

        def is_service_entity(entity: Any) -> bool:
            # The QoS event handlers of /clock wake their executor for as long as a message is
            # unread, which would be a busy loop here.
            is_excluded = isinstance(entity, Subscription | Waitable)
            return entity.callback_group is not self.frame_group and not is_excluded

        self._frames = _FilteredExecutor(node, lambda e: e.callback_group is self.frame_group)
        self._clock = _FilteredExecutor(node, is_clock)
        self._services = _FilteredExecutor(node, is_service_entity)
        self._node = node
        self._thread = threading.Thread(target=self._spin_services, name="services", daemon=True)
        self._is_stopping = False
        self._error: Exception | None = None

    def spin(self, *, until: Callable[[], bool]) -> Exception | None:
        """Run callbacks until `until()` is true, or return what a service callback raised."""
        self._thread.start()
        while not until() and self._error is None:
            self._frames.spin_once()
        return None if until() else self._error

    def submit_to_service_thread(self, function: Callable[[], None]) -> None:
        """Schedule `function` without waiting for it."""
        self._services.create_task(function)

    def call_on_frame_thread(self, function: Callable[[], T]) -> T:
        """Run `function` between two frames, and wait for its result or exception."""
        future: Future[T] = Future()

        def run_function() -> None:
            try:
                future.set_result(function())
            except Exception as error:  # noqa: BLE001 - raised again in the calling thread
                future.set_exception(error)

        self._frames.create_task(run_function)
        return future.result()

    def read_ros_time_ns(self) -> int:
        """Return the node's time. /clock is read only here: at 1 kHz it would occupy a core."""
        self._clock.spin_once(timeout_sec=0)
        return int(self._node.get_clock().now().nanoseconds)

    def stop_service_thread(self) -> bool:
        """Return whether the thread has ended. It does not while it loads a model."""
        self._is_stopping = True
        self.submit_to_service_thread(lambda: None)  # spin_once returns only after a callback.
        self._thread.join(0.5)
        return not self._thread.is_alive()

    def _spin_services(self) -> None:
        try:
            while not self._is_stopping:
                self._services.spin_once()
        except Exception as error:  # noqa: BLE001 - returned by `spin`
            self._error = error


class _FilteredExecutor(SingleThreadedExecutor):
    """Waits only on the node's entities that satisfy `predicate`."""

    def __init__(self, node: Node, predicate: Callable[[Any], bool]) -> None:
        super().__init__(context=node.context)
        self._node, self._predicate = node, predicate

    def get_nodes(self) -> list[Node]:
        return [self._node]

    def can_execute(self, entity: Any) -> bool:
        return self._predicate(entity) and bool(super().can_execute(entity))
