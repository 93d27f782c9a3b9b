"""Connects the failover state machine to the other nodes and to this node's frame processor."""

from __future__ import annotations

import logging
import time
from collections import deque

from rclpy.callback_groups import CallbackGroup
from rclpy.duration import Duration
from rclpy.node import Node
from std_msgs.msg import String

from texture_perception.core.classification import Role
from texture_perception.nodes.camera import CameraSubscriber, MessagePair
from texture_perception.nodes.failover.heartbeat_link import HeartbeatLink
from texture_perception.nodes.failover.overlap_filter import OverlapFilter
from texture_perception.nodes.failover.remote_classification import (
    ClassificationClient,
    ClassificationServer,
)
from texture_perception.nodes.failover.state_machine import MIN_TIMEOUT_S, Heartbeat, State
from texture_perception.nodes.failover.transport import SNAPSHOTS
from texture_perception.nodes.frame_processor import FrameProcessor
from texture_perception.nodes.publishers import publish_or_drop
from texture_perception.parameters.schema import Parameters
from texture_perception.pipeline.snapshots import SnapshotReplica

logger = logging.getLogger(__name__)

MAX_HELD_FRAMES = 16
HIDDEN_OBJECTS_PER_SNAPSHOT = 32
ID_PERIOD_MS = 2_000_000_000
"""Ids repeat after 23 days, so that they fit the int32 of a marker's id."""
_WAITING_STATES = State.STANDBY, State.REQUESTING
_SUCCESSOR_STATES = State.REQUESTING, State.ACTIVE


def compute_first_id(role: Role, time_ms: int) -> int:
    """Return the first object id of a node that becomes active at the wall time `time_ms`.

    Ids advance by 2. A later activation then reuses none unless 500 objects a second appeared,
    and the two roles never share one, whatever their hosts' clocks say.
    """
    return time_ms % ID_PERIOD_MS // 2 * 2 + (1 if role is Role.PRIMARY else 2)


class FailoverCoordinator:
    """Passes the camera's frames to `processor` while this node is the active one.

    It exists while the node is configured. Use it on the thread that spins `group`.

    Attributes:
        is_enabled: Whether the lifecycle state is active. Call `update_state` after changing it.
    """

    def __init__(
        self,
        node: Node,
        group: CallbackGroup,
        parameters: Parameters,
        processor: FrameProcessor,
        link: HeartbeatLink,
    ) -> None:
        self.is_enabled = False
        self.camera = CameraSubscriber(node, group, parameters, self._on_pair)
        self.processor, self.machine = processor, link.machine
        self._node, self._link = node, link
        self._held_pairs: deque[MessagePair] = deque(maxlen=MAX_HELD_FRAMES)
        self._replica = SnapshotReplica()
        self._predecessor: Heartbeat | None = None
        self._overlap = OverlapFilter(None, time.monotonic())
        self._snapshot_publisher = SNAPSHOTS.create_publisher(node)
        self._snapshot_subscription = SNAPSHOTS.create_subscription(node, group, self._on_snapshot)
        self._client: ClassificationClient | None = None
        self._server: ClassificationServer | None = None
        if processor.role is Role.PRIMARY:
            self._client = ClassificationClient(node, group, processor.pipeline)
        else:
            self._server = ClassificationServer(node, group, processor.worker.signal_requests)
        processor.worker.set_source(self._server)
        processor.on_objects_finished = self._send_snapshots

    def run_periodic_tasks(self) -> None:
        """Send the snapshots and a heartbeat. Call it once per heartbeat interval."""
        machine = self.machine
        machine.status.has_late_masks = self.camera.mask_lag_s > MIN_TIMEOUT_S / 2
        self.update_state()
        self._send_snapshots()
        self._link.send_heartbeat()
        self.camera.set_listening(machine.needs_frames)
        if machine.can_publish:
            self.processor.run_periodic_tasks(has_stream_ended=not self.camera.has_publisher)

    def update_state(self) -> None:
        """Run the state machine, and act on its transition."""
        machine = self.machine
        previous = machine.status.state
        state = machine.update_state(is_enabled=self.is_enabled)
        for peer in machine.peers if previous is not State.ACTIVE else ():
            was_active = self._predecessor and self._predecessor.node_id == peer.node_id
            if peer.state is State.ACTIVE or was_active:
                self._predecessor = peer
        if state is not previous:
            if state is State.ACTIVE:
                self._start_publishing()
            elif previous is State.ACTIVE:
                self._stop_publishing()
            if state is State.OFF:
                self._held_pairs.clear()
                self._discard_replica()
            self._link.send_heartbeat()
            self.camera.set_listening(machine.needs_frames)
        if machine.is_covered:
            self._held_pairs.clear()  # The active peer publishes these frames.
        while self._held_pairs and machine.can_publish:
            self._process_pair(self._held_pairs.popleft())

    def close(self) -> None:
        """Hand the objects to a standby, and release everything."""
        self.is_enabled = False
        self.update_state()
        self._snapshot_publisher.wait_for_all_acked(Duration(nanoseconds=200_000_000))
        self.processor.close()
        self._node.destroy_subscription(self._snapshot_subscription)
        self._node.destroy_publisher(self._snapshot_publisher)
        if endpoint := self._client or self._server:
            endpoint.close()

    def _start_publishing(self) -> None:
        predecessor, cause = self._predecessor, "no other node is active"
        if predecessor is not None:
            cause = f"took over from {predecessor.node_id}, which "
            is_lost = predecessor.state is State.ACTIVE
            cause += f"was silent for {predecessor.timeout_s:.1f} s" if is_lost else "handed over"
        logger.info("Publishing material_labels: %s", cause)
        first_id = compute_first_id(self.processor.role, time.time_ns() // 10**6)
        self.processor.activate(first_id, self._replica if self._replica.cursor else None)
        if predecessor and predecessor.selection_version < self.machine.status.selection_version:
            for role in Role:  # The inherited verdicts were scored under an older selection.
                self.processor.pipeline.clear_predictions(role)
        last_stamp_ns = predecessor.last_stamp_ns if predecessor else None
        self._overlap = OverlapFilter(last_stamp_ns, time.monotonic())
        self._discard_replica()

    def _stop_publishing(self) -> None:
        successors = [p.node_id for p in self.machine.peers if p.state in _SUCCESSOR_STATES]
        cause = f"handed over to {successors[0]}" if successors else "deactivated"
        logger.info("No longer publishing material_labels: %s", cause)
        self.processor.deactivate()
        self._send_snapshots(is_final=True)
        self._predecessor = None
        self._held_pairs.clear()
        if self._server:
            self._server.queue.clear()
        self.processor.worker.set_source(self._server)

    def _on_pair(self, pair: MessagePair) -> None:
        self.machine.record_frame()
        if self.machine.can_publish and not self._held_pairs:
            self._process_pair(pair)
        elif self.is_enabled and not self.machine.is_covered:
            self._held_pairs.append(pair)

    def _process_pair(self, pair: MessagePair) -> None:
        if self._overlap.should_skip(pair.stamp_ns, time.monotonic()):
            return
        self.processor.process_pair(pair)
        self.machine.record_published(pair.stamp_ns)
        if self._client and any(
            peer.role is Role.FALLBACK and peer.state is State.STANDBY
            for peer in self.machine.peers
        ):
            self._client.send_requests()

    def _send_snapshots(self, *, is_final: bool = False) -> None:
        """Send each waiting peer what has changed since the cursor in its heartbeat."""
        if not (is_final or self.machine.can_publish):
            return
        pipeline, limit = self.processor.pipeline, None if is_final else HIDDEN_OBJECTS_PER_SNAPSHOT
        for cursor in {p.received_cursor for p in self.machine.peers if p.state in _WAITING_STATES}:
            text = f"{self.machine.status.node_id}\n{pipeline.export_snapshot(cursor, limit)}"
            publish_or_drop(self._snapshot_publisher, String(data=text))
            self.machine.status.sent_cursor = pipeline.snapshot_cursor

    def _on_snapshot(self, message: String) -> None:
        status = self.machine.status
        sender_id, _, update = message.data.partition("\n")
        if sender_id != status.node_id and status.state in _WAITING_STATES:
            self._replica.apply_update(update)
            status.received_cursor = self._replica.cursor
            self.update_state()

    def _discard_replica(self) -> None:
        self._replica, self.machine.status.received_cursor = SnapshotReplica(), ""
