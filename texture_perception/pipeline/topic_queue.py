"""One topic's unpaired messages, bounded in age, number and size."""

from __future__ import annotations

from bisect import bisect_left
from collections import deque
from dataclasses import dataclass
from typing import Generic, TypeVar

from texture_perception.core.clock import SECOND, Clock
from texture_perception.parameters.schema import Parameters

MAX_QUEUE_LENGTH = 1024
"""The number of unpaired messages that each topic may hold."""

_REORDER_WINDOW_NS = SECOND // 4  # A segmenter with several workers publishes out of order.

PayloadT = TypeVar("PayloadT")


@dataclass(frozen=True, eq=False)
class QueueEntry(Generic[PayloadT]):
    """A message with its header stamp, its time of arrival and its time on the topic's clock."""

    stamp_ns: int
    payload: PayloadT
    nbytes: int
    arrival_ns: int
    clock_ns: int


class TopicQueue(Generic[PayloadT]):
    """One topic's unpaired messages, in order of arrival."""

    def __init__(self, parameters: Parameters) -> None:
        self.max_delay_ns = round(parameters.max_delay_s * SECOND)
        self.max_bytes = parameters.max_waiting_mb * 10**6
        self.entries: list[QueueEntry[PayloadT]] = []
        self.clock = Clock(max_step_ns=self.max_delay_ns // 2)
        self.steps_ns: deque[int] = deque(maxlen=16)
        self.received_count = self.dropped_count = self.nbytes = 0
        self.paired_at_ns = self.last_arrival_ns = 0
        self.has_overflowed = False

    def add(
        self, stamp_ns: int, payload: PayloadT, nbytes: int, now_ns: int
    ) -> QueueEntry[PayloadT]:
        if self.entries and self.entries[-1].stamp_ns == stamp_ns:
            self.drop_entry(self.entries[-1])  # With a constant stamp, keep only the newest.
        self.steps_ns.append(self.clock.advance(stamp_ns))
        entry = QueueEntry(stamp_ns, payload, nbytes, now_ns, self.clock.now_ns)
        self.entries.append(entry)
        self.received_count += 1
        self.nbytes += nbytes
        return entry

    def enforce_limits(self) -> None:
        self._drop_before(self.clock.now_ns - self.max_delay_ns)
        # Keep both ends: a delayed topic pairs with the oldest entry, a prompt one with the newest.
        while len(self.entries) > MAX_QUEUE_LENGTH or (
            self.nbytes > self.max_bytes and self.entries[1:]
        ):
            self.drop_entry(self.entries[-2])
            self.has_overflowed = True

    def pop_entry(self, entry: QueueEntry[PayloadT], *, in_order: bool) -> PayloadT:
        """Remove a paired entry, and drop the older entries that can no longer pair."""
        self.entries.remove(entry)
        self.nbytes -= entry.nbytes
        self._drop_before(entry.clock_ns - (0 if in_order else _REORDER_WINDOW_NS))
        self.paired_at_ns, self.has_overflowed = self.clock.now_ns, False
        return entry.payload

    def drop_entry(self, entry: QueueEntry[PayloadT]) -> None:
        self.entries.remove(entry)
        self.nbytes -= entry.nbytes
        self.dropped_count += 1

    def drop_all(self) -> None:
        self._drop_before(self.clock.now_ns + 1)

    def can_get_closer(self, entry: QueueEntry[PayloadT], stamp_ns: int) -> bool:
        """Whether this topic's next message could be closer to `stamp_ns` than `entry` is."""
        return entry.stamp_ns <= (self.clock.stamp_ns or 0) < stamp_ns

    @property
    def is_starved(self) -> bool:
        return self.clock.now_ns - self.paired_at_ns > self.max_delay_ns

    def _drop_before(self, clock_ns: int) -> None:
        while self.entries and self.entries[0].clock_ns < clock_ns:
            self.drop_entry(self.entries[0])


class StampIndex(Generic[PayloadT]):
    """Finds entries by stamp in a copy of a non-empty queue."""

    def __init__(self, queue: TopicQueue[PayloadT]) -> None:
        self._entries = sorted(queue.entries, key=lambda entry: entry.stamp_ns)
        self._stamps = [entry.stamp_ns for entry in self._entries]

    def find_nearest(self, stamp_ns: int) -> QueueEntry[PayloadT]:
        index = bisect_left(self._stamps, stamp_ns)
        neighbors = self._entries[max(index - 1, 0) : index + 1]
        return min(neighbors, key=lambda entry: abs(entry.stamp_ns - stamp_ns))
