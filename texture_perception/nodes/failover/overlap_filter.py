"""Recognizes the frames that the previous active node has already published."""

from __future__ import annotations

MAX_LAG_S = 3.0
"""How far this node's stream may lag behind its predecessor's, as during retransmissions."""


class OverlapFilter:
    """Create it at a takeover.

    Args:
        last_stamp_ns: The predecessor's last published stamp, if there is one.
        now_s: The monotonic time.
    """

    def __init__(self, last_stamp_ns: int | None, now_s: float) -> None:
        self._last_stamp_ns = last_stamp_ns or 0
        self._end_s = now_s + MAX_LAG_S
        self._skipped_stamps: set[int] = set()

    def should_skip(self, stamp_ns: int, now_s: float) -> bool:
        """Call it once for each frame. A repeated stamp, as in a looping bag, ends the filter."""
        if stamp_ns in self._skipped_stamps:
            self._end_s = now_s
        lag_s = (self._last_stamp_ns - stamp_ns) / 1e9
        is_published = now_s < self._end_s and stamp_ns > 0 and 0 <= lag_s < MAX_LAG_S
        if is_published:
            self._skipped_stamps.add(stamp_ns)
        return is_published
