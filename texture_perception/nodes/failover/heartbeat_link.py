"""Connects the failover state machine to the heartbeat topic and to the host's lock."""

from __future__ import annotations

import os
import socket
import time
import uuid
from collections.abc import Callable

from rclpy.callback_groups import CallbackGroup
from rclpy.node import Node
from std_msgs.msg import String

from texture_perception.core.classification import Role
from texture_perception.nodes.failover.active_node_lock import ActiveNodeLock
from texture_perception.nodes.failover.state_machine import FailoverStateMachine, Heartbeat, State
from texture_perception.nodes.failover.transport import HEARTBEATS
from texture_perception.nodes.publishers import publish_or_drop


class HeartbeatLink:
    """Exchanges heartbeats for `machine` from the node's start, while its model is still loading.

    `on_heartbeat` is called after each heartbeat of a peer has been recorded.
    """

    def __init__(
        self,
        node: Node,
        group: CallbackGroup,
        role: Role,
        on_heartbeat: Callable[[], None],
        lock: ActiveNodeLock,
    ) -> None:
        # Containers can share a host name and a pid.
        node_id = f"{node.get_name()}@{socket.gethostname()}:{os.getpid()}#{uuid.uuid4().hex[:4]}"
        self.machine = FailoverStateMachine(node_id, role, time.monotonic, lock.acquire)
        self._lock = lock
        self._on_heartbeat = on_heartbeat
        self._publisher = HEARTBEATS.create_publisher(node)
        HEARTBEATS.create_subscription(node, group, self._on_message)

    def send_heartbeat(self) -> None:
        """Publish this node's status, and hold the lock only while the node is active."""
        if self.machine.status.state is State.ACTIVE:
            self._lock.acquire()  # A suspended predecessor may still hold it.
        else:
            self._lock.release()
            self.machine.record_lock_state(is_held=self._lock.is_held())
        publish_or_drop(
            self._publisher, String(data=self.machine.create_heartbeat().model_dump_json())
        )

    def _on_message(self, message: String) -> None:
        heartbeat = Heartbeat.model_validate_json(message.data)
        if heartbeat.node_id != self.machine.status.node_id:
            self.machine.record_heartbeat(heartbeat)
            self._on_heartbeat()
