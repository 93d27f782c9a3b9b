"""Pairs each mask with the image that it was made from, by stamp and in bounded memory.

Payloads are opaque, so an unpaired message is never decoded. Queue ages are measured in each
topic's own stamps, so a paused or slowed bag loses no message.
"""

from __future__ import annotations

import statistics
from collections import deque
from dataclasses import dataclass
from typing import Any, Generic, TypeVar

from texture_perception.core.clock import SECOND
from texture_perception.parameters.schema import Parameters
from texture_perception.pipeline.mask_groups import MaskGroup, MaskGrouper
from texture_perception.pipeline.topic_queue import (
    MAX_QUEUE_LENGTH,
    QueueEntry,
    StampIndex,
    TopicQueue,
)

_NEAR_MATCH_TIMEOUT_NS = SECOND // 5  # How long an approximate match waits for a closer one.

ImageT = TypeVar("ImageT")
MaskT = TypeVar("MaskT")


@dataclass(frozen=True)
class Pair(Generic[ImageT, MaskT]):
    """The payloads of an image and of its masks. `stamp_ns` is the image's stamp.

    `masks` is empty if the `segmenter` parameter replaces the mask topic.
    """

    stamp_ns: int
    image: ImageT
    masks: tuple[MaskT, ...]


@dataclass(frozen=True)
class MessageCounts:
    """Totals since the synchronizer was created. Masks that were grouped count as one."""

    images: int
    masks: int
    pairs: int
    images_dropped: int
    masks_dropped: int


class StampSynchronizer(Generic[ImageT, MaskT]):
    """Pairs equal stamps at once, and approximate ones when no closer stamp can arrive."""

    def __init__(self, parameters: Parameters) -> None:
        self._parameters = parameters
        self._tolerance_ns = round(parameters.pair_tolerance_ms * 1e6)
        self._images: TopicQueue[ImageT] = TopicQueue(parameters)
        self._masks: TopicQueue[tuple[MaskT, ...]] = TopicQueue(parameters)
        self._grouper: MaskGrouper[MaskT] = MaskGrouper(MAX_QUEUE_LENGTH, self._masks.max_bytes)
        self._is_image_stamp_constant = False
        self._pair_count = 0
        self._last_gap_ns: int | None = None
        self._offsets_ns: deque[int] = deque(maxlen=15)

    def add_image(
        self, stamp_ns: int, payload: ImageT, nbytes: int, now_ns: int
    ) -> list[Pair[ImageT, MaskT]]:
        """Queue an image, and return the pairs that are now complete.

        Args:
            stamp_ns: The stamp in the message's header.
            payload: Returned unchanged in a `Pair`.
            nbytes: The payload's size, which counts against `max_waiting_mb`.
            now_ns: The time of arrival on any monotonic clock.
        """
        if self._parameters.segmenter != "none":
            self._images.received_count += 1
            self._pair_count += 1
            return [Pair(stamp_ns, payload, ())]
        self._is_image_stamp_constant = stamp_ns in (0, self._images.clock.stamp_ns)
        grouper = self._grouper
        pairs = self._add_groups(
            grouper.flush()
            if self._is_image_stamp_constant
            else grouper.take_expired_groups(now_ns)
        )
        return pairs + self._add_message(
            self._images, self._masks, stamp_ns, payload, nbytes, now_ns
        )

    def add_mask(
        self, stamp_ns: int, payload: MaskT, nbytes: int, now_ns: int
    ) -> list[Pair[ImageT, MaskT]]:
        """Queue a mask. The arguments and the result are those of `add_image`."""
        if self._images.clock.stamp_ns is not None:
            self._offsets_ns.append(stamp_ns - self._images.clock.stamp_ns)
        is_unique = stamp_ns != 0 and not self._is_image_stamp_constant
        groups = self._grouper.add(stamp_ns, payload, nbytes, now_ns, is_stamp_unique=is_unique)
        return self._add_groups(groups)

    def take_due_pairs(self, now_ns: int) -> list[Pair[ImageT, MaskT]]:
        """Return the pairs whose wait for another mask or a closer stamp is over at `now_ns`."""
        return self._add_groups(self._grouper.take_expired_groups(now_ns)) + self._pair_nearest(
            now_ns
        )

    def flush(self) -> list[Pair[ImageT, MaskT]]:
        """Return the remaining pairs at the end of the stream, and reset."""
        pairs = self._add_groups(self._grouper.flush())
        pairs += self._pair_nearest(None)
        self.reset()
        return pairs

    def reset(self) -> None:
        """Drop all queued messages. `counts` is not reset."""
        self._grouper.flush()
        self._images.drop_all()
        self._masks.drop_all()

    @property
    def counts(self) -> MessageCounts:
        images, masks = self._images, self._masks
        dropped = images.dropped_count, masks.dropped_count
        return MessageCounts(
            images.received_count, masks.received_count, self._pair_count, *dropped
        )

    @property
    def mask_lag_ns(self) -> int:
        """The median of the newest image's stamp minus a mask's stamp, over recent masks."""
        mask_ns, image_ns = self._masks.clock.stamp_ns, self._images.clock.stamp_ns
        latest = 0 if mask_ns is None or image_ns is None else mask_ns - image_ns
        return -statistics.median_low(self._offsets_ns or [latest])

    def describe_problem(self) -> str | None:
        """Return the cause and the fix if nothing has paired yet, or nothing for `max_delay_s`."""
        images, masks = self._images, self._masks
        if self._pair_count and not images.is_starved and not masks.is_starved:
            return None
        image_topic, mask_topic = self._parameters.image, self._parameters.mask
        if not images.received_count or images.clock.now_ns == images.paired_at_ns > 0:
            return f"no images arrive on '{image_topic}': start the camera, or set 'image'"
        if not masks.received_count or masks.clock.now_ns == masks.paired_at_ns > 0:
            return f"no masks arrive on '{mask_topic}': start the segmenter, or set 'mask'"
        return f"the stamps of images and masks never pair: {self._describe_offset()}"

    def _describe_offset(self) -> str:
        offset_s = -self.mask_lag_ns / SECOND
        cause = f"masks are stamped {abs(offset_s):.3f} s {'after' if offset_s > 0 else 'before'}"
        fix = "have the segmenter copy each image's header, and use one clock (use_sim_time)"
        if abs(offset_s) > 60:
            return f"{cause} the images, an offset that means two clocks; {fix}"
        if abs(offset_s) > self._parameters.max_delay_s:
            parameter = "max_delay_s"
        elif self._images.has_overflowed or self._masks.has_overflowed:
            parameter = "max_waiting_mb"
        else:
            parameter = "pair_tolerance_ms"
        return f"{cause} the newest image; at this offset raise {parameter}, or {fix}"

    def _add_groups(self, groups: list[MaskGroup[MaskT]]) -> list[Pair[ImageT, MaskT]]:
        pairs = []
        for group in groups:
            message = group.stamp_ns, tuple(group.payloads), group.nbytes, group.last_arrival_ns
            pairs += self._add_message(self._masks, self._images, *message)
        return pairs

    def _add_message(
        self,
        own: TopicQueue[Any],
        other: TopicQueue[Any],
        stamp_ns: int,
        payload: object,
        nbytes: int,
        now_ns: int,
    ) -> list[Pair[ImageT, MaskT]]:
        entry = own.add(stamp_ns, payload, nbytes, now_ns)
        match = next((queued for queued in other.entries if queued.stamp_ns == stamp_ns), None)
        if other.entries and (match is None or stamp_ns == 0):
            match = self._match_by_arrival(entry, own, other, match)
        pairs = self._pair_nearest(now_ns, reserved=(entry, match) if match else ())
        if match in other.entries and entry in own.entries:
            image, mask = (entry, match) if own is self._images else (match, entry)
            pairs.append(self._create_pair(image, mask))
        own.last_arrival_ns = now_ns
        own.enforce_limits()
        return pairs

    def _match_by_arrival(
        self,
        entry: QueueEntry[Any],
        own: TopicQueue[Any],
        other: TopicQueue[Any],
        equal: QueueEntry[Any] | None,
    ) -> QueueEntry[Any] | None:
        """Match by the order of arrival, if one of the two stamps is zero."""
        match = equal or other.entries[-1]
        earlier, later = sorted((entry.stamp_ns, match.stamp_ns))
        if earlier != 0 or 0 < later <= own.max_delay_ns:  # Simulated time does start at zero.
            return None
        since_previous_ns = match.arrival_ns - own.last_arrival_ns
        waited_ns = entry.arrival_ns - match.arrival_ns
        if own is self._images and own.received_count > 1 and 0 <= since_previous_ns < waited_ns:
            other.drop_entry(match)  # This mask arrived closer to the previous image.
            return None
        return match

    def _pair_nearest(
        self, now_ns: int | None, reserved: tuple[QueueEntry[Any], ...] = ()
    ) -> list[Pair[ImageT, MaskT]]:
        """Pair mutual nearest neighbors within the tolerance, except the `reserved` entries."""
        if not self._images.entries or not self._masks.entries:
            return []
        images, masks = StampIndex(self._images), StampIndex(self._masks)
        pairs = []
        for mask in list(self._masks.entries):
            image = images.find_nearest(mask.stamp_ns)
            if (
                abs(image.stamp_ns - mask.stamp_ns) <= self._tolerance_ns
                and masks.find_nearest(image.stamp_ns) is mask
                and image not in reserved
                and mask not in reserved
                and image in self._images.entries
                and (now_ns is None or self._is_final(image, mask, now_ns))
            ):
                pairs.append(self._create_pair(image, mask))
        return pairs

    def _is_final(
        self, image: QueueEntry[ImageT], mask: QueueEntry[tuple[MaskT, ...]], now_ns: int
    ) -> bool:
        if not (
            self._images.can_get_closer(image, mask.stamp_ns)
            or self._masks.can_get_closer(mask, image.stamp_ns)
        ):
            return True
        waited_ns = now_ns - max(image.arrival_ns, mask.arrival_ns)
        if not self._last_gap_ns:  # Stamps have been equal so far, so an equal one is likely.
            timeout_ns = self._images.max_delay_ns if self._pair_count else _NEAR_MATCH_TIMEOUT_NS
            return waited_ns > timeout_ns
        period_ns = min(*self._images.steps_ns, *self._masks.steps_ns)
        is_close = abs(image.stamp_ns - mask.stamp_ns) * 3 < period_ns
        return is_close or waited_ns > _NEAR_MATCH_TIMEOUT_NS

    def _create_pair(
        self, image: QueueEntry[ImageT], mask: QueueEntry[tuple[MaskT, ...]]
    ) -> Pair[ImageT, MaskT]:
        self._pair_count += 1
        self._last_gap_ns = abs(image.stamp_ns - mask.stamp_ns)
        in_order = 0 in (image.stamp_ns, mask.stamp_ns)
        return Pair(
            image.stamp_ns,
            self._images.pop_entry(image, in_order=in_order),
            self._masks.pop_entry(mask, in_order=in_order),
        )
