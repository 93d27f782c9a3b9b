"""Elects the node that publishes. It needs no ROS; docs/failover.md has the state diagram."""

from __future__ import annotations

import math
from collections.abc import Callable
from dataclasses import dataclass
from enum import Enum

from pydantic import BaseModel, Field

from texture_perception.core.classification import Role

HEARTBEAT_INTERVAL_S = 0.125
MIN_TIMEOUT_S, MAX_TIMEOUT_S = 0.6, 5.0
MIN_HOLD_S = 3 * HEARTBEAT_INTERVAL_S
"""How long an active node holds frames and listens if a peer may have taken over."""
DISCOVERY_DELAY_S = 1.0
"""How long a new node listens for heartbeats before it may become active."""
MAX_DISCOVERY_DELAY_S = 10.0
"""How long it listens if a peer that it has not heard as active holds the host's lock."""
FRAME_TIMEOUT_S = 3.0
"""A node counts as receiving frames for this long after each."""


class State(Enum):
    """The values are those of the diagnostic key `state`."""

    OFF = "off"
    STANDBY = "standby"
    REQUESTING = "asking"
    ACTIVE = "answering"


class Heartbeat(BaseModel):
    """One node's status. Its size is constant.

    Attributes:
        node_id: Unique to the process.
        timeout_s: After this long without a heartbeat, the sender counts as dead.
        has_frames: Whether paired frames reach the sender.
        first_stamp_ns: The first frame that it published since it last was sure to be alone.
        last_stamp_ns: The last frame that it published.
        sent_cursor: The position of its last snapshot.
        received_cursor: The position of its replica; empty before the first snapshot.
        selection_version: The version of its `materials`, `vocabulary` and `threshold`.
        has_late_masks: Whether masks lag so much that a standby must stay subscribed.
    """

    node_id: str
    role: Role
    state: State = State.OFF
    timeout_s: float = Field(default=MIN_TIMEOUT_S, ge=MIN_TIMEOUT_S, le=MAX_TIMEOUT_S)
    has_frames: bool = False
    first_stamp_ns: int | None = None
    last_stamp_ns: int | None = None
    sent_cursor: str = ""
    received_cursor: str = ""
    selection_version: int = 0
    has_late_masks: bool = False

    @property
    def priority(self) -> tuple[bool, bool]:
        """A node requests the topics from an active one with a lower priority."""
        return self.has_frames, self.role is Role.PRIMARY

    @property
    def election_rank(self) -> tuple[bool, bool, str]:
        """With no active node, the one with the highest rank becomes active."""
        return self.state is State.REQUESTING, self.role is Role.PRIMARY, self.node_id

    @property
    def conflict_rank(self) -> tuple[float, bool, str]:
        """Of two active nodes the higher stays: subscribers have seen its ids for longer."""
        seniority = -math.inf if self.first_stamp_ns is None else -self.first_stamp_ns
        return seniority, self.role is Role.PRIMARY, self.node_id


@dataclass
class _Peer:
    status: Heartbeat
    received_at_s: float
    active_at_s: float


class FailoverStateMachine:
    """One node's side of the election. Call `update_state` at least once per heartbeat interval.

    Attributes:
        status: This node's next heartbeat. The caller maintains its last four fields.
    """

    def __init__(
        self,
        node_id: str,
        role: Role,
        clock: Callable[[], float],
        acquire_lock: Callable[[], bool],
    ) -> None:
        """`clock` returns monotonic seconds. `acquire_lock` is `ActiveNodeLock.acquire`."""
        self._acquire_lock = acquire_lock
        self._discovery_end_s = MAX_DISCOVERY_DELAY_S
        self.status = Heartbeat(node_id=node_id, role=role)
        self._peers: dict[str, _Peer] = {}
        self._clock = clock
        self._updated_at_s = self._sent_at_s = clock()
        # The times below leave out this process's pauses, in which it could receive nothing.
        self._now_s = 0.0
        self._hold_until_s = DISCOVERY_DELAY_S
        self._frame_at_s = -math.inf
        self._outranked_at_s = 0.0
        self._is_lock_held, self._lock_released_at_s = False, -math.inf

    @property
    def peers(self) -> list[Heartbeat]:
        """The last heartbeat of each live peer."""
        return [peer.status for peer in self._peers.values()]

    @property
    def can_publish(self) -> bool:
        """Whether this node is active, and has no reason to suspect that a peer took over."""
        return self.status.state is State.ACTIVE and self._now_s >= self._hold_until_s

    @property
    def is_covered(self) -> bool:
        """Whether this node stands by for an active peer whose heartbeats are on time."""
        return self.status.state is State.STANDBY and any(
            peer.status.state is State.ACTIVE
            and peer.received_at_s > self._lock_released_at_s
            and self._now_s - peer.received_at_s < peer.status.timeout_s / 2
            for peer in self._peers.values()
        )

    @property
    def needs_frames(self) -> bool:
        """Whether to subscribe to the camera: this node publishes, or may have to soon."""
        return self.status.state is not State.OFF and not (
            self.is_covered
            and all(
                peer.priority >= (True, self.status.role is Role.PRIMARY)
                and not peer.has_late_masks
                for peer in self.peers
                if peer.state is State.ACTIVE
            )
        )

    def record_heartbeat(self, heartbeat: Heartbeat) -> None:
        """Store a peer's heartbeat. Call `update_state` next."""
        self._advance_clock()
        previous = self._peers.get(heartbeat.node_id)
        active_at_s = previous.active_at_s if previous else -math.inf
        if heartbeat.state is State.ACTIVE:
            active_at_s, self._discovery_end_s = self._now_s, 0.0
        self._peers[heartbeat.node_id] = _Peer(heartbeat, self._now_s, active_at_s)
        if self.status.state is State.ACTIVE:
            # The first heartbeats after a pause may be old ones, from a receive buffer.
            self._hold_until_s = min(self._hold_until_s, self._now_s + MIN_HOLD_S)

    def record_lock_state(self, *, is_held: bool) -> None:
        """Note whether a peer holds the host's lock. A release is the first sign of its death."""
        self._advance_clock()
        if self._is_lock_held and not is_held:
            self._lock_released_at_s = self._now_s
        self._is_lock_held = is_held

    def record_frame(self) -> None:
        """Note that a paired frame has arrived."""
        self._advance_clock()
        if self._hold_until_s == math.inf:
            # The link is back. After a long outage, DDS has to discover the peer again.
            outage_s = self._now_s - self._frame_at_s
            hold_s = min(max(outage_s / 4, MIN_HOLD_S), MAX_TIMEOUT_S)
            self._hold_until_s = self._now_s + hold_s
        self._frame_at_s = self._now_s

    def record_published(self, stamp_ns: int) -> None:
        """Note that the labels of the frame with `stamp_ns` were published."""
        if self.status.first_stamp_ns is None:
            self.status.first_stamp_ns = stamp_ns
        self.status.last_stamp_ns = stamp_ns

    def create_heartbeat(self) -> Heartbeat:
        """Return the heartbeat to send now. Its timeout grows if this one is late."""
        self._advance_clock()
        status, interval_s = self.status, self._updated_at_s - self._sent_at_s
        self._sent_at_s = self._updated_at_s
        if status.state is not State.OFF:
            timeout_s = max(0.99 * status.timeout_s, 2 * interval_s, MIN_TIMEOUT_S)
            status.timeout_s = min(timeout_s, 2 * status.timeout_s, MAX_TIMEOUT_S)
        return status.model_copy()

    def update_state(self, *, is_enabled: bool) -> State:
        """Apply the transitions that are due. `is_enabled`: the lifecycle state is active."""
        self._advance_clock()
        status = self.status
        status.has_frames = self._now_s - self._frame_at_s < FRAME_TIMEOUT_S
        have_frames_stopped = (
            status.has_frames and self._now_s - self._frame_at_s > MIN_TIMEOUT_S / 2
        )
        for node_id, peer in list(self._peers.items()):
            silence_s = self._now_s - peer.received_at_s
            is_late = peer.status.state is not State.OFF and silence_s > peer.status.timeout_s / 2
            if is_late and have_frames_stopped:  # Both at once mean that this host is cut off.
                self._hold_frames(math.inf)
            if silence_s > peer.status.timeout_s:
                del self._peers[node_id]
        state = self._select_state() if is_enabled else State.OFF
        if status.state is State.ACTIVE and state is not State.ACTIVE:
            self._hold_until_s, self._outranked_at_s = 0.0, self._now_s
            status.first_stamp_ns = None
        elif status.state is State.OFF:
            self._sent_at_s = self._updated_at_s  # Loading a model must not raise the timeout.
        status.state = state
        return state

    def _select_state(self) -> State:
        status = self.status
        active = [peer for peer in self.peers if peer.state is State.ACTIVE]
        if status.state is State.ACTIVE:
            must_yield = any(peer.conflict_rank > status.conflict_rank for peer in active) or any(
                peer.state is State.REQUESTING and peer.priority > status.priority
                for peer in self.peers
            )
            return State.STANDBY if must_yield else State.ACTIVE
        if active:
            self._hold_until_s = 0.0  # Discovery is complete.
            if status.state is State.OFF or not all(map(self._can_replace, active)):
                self._outranked_at_s = self._now_s
            # A frame reaches two nodes at slightly different times, so the priority must last.
            is_stable = self._now_s - self._outranked_at_s >= MIN_TIMEOUT_S
            return State.REQUESTING if is_stable else State.STANDBY
        self._outranked_at_s = self._now_s
        if (
            self._now_s < self._hold_until_s
            or any(map(self._must_wait_for, self._peers.values()))
            or (self._now_s < self._discovery_end_s and not self._acquire_lock())
        ):
            return State.STANDBY if status.state is State.OFF else status.state
        return State.ACTIVE

    def _can_replace(self, active: Heartbeat) -> bool:
        status = self.status
        is_synchronized = status.selection_version >= active.selection_version
        return (
            status.priority > active.priority and is_synchronized and bool(status.received_cursor)
        )

    def _must_wait_for(self, peer: _Peer) -> bool:
        """Whether the peer's final snapshot is in transit, or the peer wins the election."""
        other = peer.status
        was_just_active = self._now_s - peer.active_at_s < other.timeout_s
        if was_just_active and other.sent_cursor != self.status.received_cursor:
            return True
        return other.state is not State.OFF and other.election_rank > self.status.election_rank

    def _advance_clock(self) -> None:
        clock_s = self._clock()
        self._now_s += min(clock_s - self._updated_at_s, 2 * HEARTBEAT_INTERVAL_S)
        self._updated_at_s = clock_s
        is_overdue = clock_s - self._sent_at_s > self.status.timeout_s - HEARTBEAT_INTERVAL_S
        if is_overdue and any(peer.state is not State.OFF for peer in self.peers):
            self._hold_frames(MIN_HOLD_S)

    def _hold_frames(self, duration_s: float) -> None:
        """A peer may have taken over: stop publishing for `duration_s`, and lose any conflict."""
        if self.status.state is State.ACTIVE:
            self._hold_until_s = self._now_s + duration_s
            self.status.first_stamp_ns = None
