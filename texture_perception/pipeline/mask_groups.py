"""Collects the mask messages of a segmenter that publishes one message for each object."""

from __future__ import annotations

from dataclasses import dataclass, field
from typing import Generic, TypeVar

from texture_perception.core.clock import SECOND

_MIN_TIMEOUT_NS, _MAX_TIMEOUT_NS = SECOND // 20, SECOND

MaskT = TypeVar("MaskT")


@dataclass
class MaskGroup(Generic[MaskT]):
    """The payloads of consecutive mask messages with one stamp, and their total size."""

    stamp_ns: int
    payloads: list[MaskT] = field(default_factory=list)
    nbytes: int = 0
    last_arrival_ns: int = 0


class MaskGrouper(Generic[MaskT]):
    """No message marks the end of a group, so a group ends at the next stamp or after a timeout.

    To spare other segmenters that delay, groups are held open only for the first stamp, and from
    the first time that a stamp repeats. A group holds at most `max_count` messages or `max_bytes`.
    """

    def __init__(self, max_count: int, max_bytes: int) -> None:
        self._max_count, self._max_bytes = max_count, max_bytes
        self._open_group: MaskGroup[MaskT] | None = None
        self._last_stamp_ns: int | None = None
        self._last_arrival_ns = 0
        self._timeout_ns = _MIN_TIMEOUT_NS
        self._has_groups = False

    def add(
        self, stamp_ns: int, payload: MaskT, nbytes: int, now_ns: int, *, is_stamp_unique: bool
    ) -> list[MaskGroup[MaskT]]:
        """Return the groups that have ended. Only a stamp that identifies one image is grouped."""
        is_first, is_repeat = self._last_stamp_ns is None, stamp_ns == self._last_stamp_ns
        if is_repeat and is_stamp_unique:
            self._has_groups = True
            gap_ns = now_ns - self._last_arrival_ns
            self._timeout_ns = min(max(self._timeout_ns, 2 * gap_ns), _MAX_TIMEOUT_NS)
        self._last_stamp_ns, self._last_arrival_ns = stamp_ns, now_ns
        ended = [] if is_repeat and is_stamp_unique else self.flush()
        group = self._open_group = self._open_group or MaskGroup(stamp_ns)
        group.payloads.append(payload)
        group.nbytes, group.last_arrival_ns = group.nbytes + nbytes, now_ns
        is_full = len(group.payloads) >= self._max_count or group.nbytes > self._max_bytes
        stays_open = is_stamp_unique and (is_first or self._has_groups) and not is_full
        return ended if stays_open else ended + self.flush()

    def take_expired_groups(self, now_ns: int) -> list[MaskGroup[MaskT]]:
        """Return the open group if its timeout has expired at `now_ns`."""
        return self.flush() if now_ns - self._last_arrival_ns > self._timeout_ns else []

    def flush(self) -> list[MaskGroup[MaskT]]:
        """End the open group and return it, if there is one."""
        group, self._open_group = self._open_group, None
        return [group] if group else []
