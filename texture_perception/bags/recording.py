"""Reads a bag as synchronized, decoded frames."""

from __future__ import annotations

import logging
from collections.abc import Callable, Collection, Iterable, Iterator
from pathlib import Path
from typing import Any, NamedTuple, TypeVar

from texture_perception.bags.discovery import find_topics
from texture_perception.bags.errors import BagError
from texture_perception.bags.files import get_bag_name
from texture_perception.bags.reader import Bag, deserialize_record
from texture_perception.bags.storage import Record
from texture_perception.core.errors import TexturePerceptionError
from texture_perception.core.frame import Frame, SceneError
from texture_perception.messages import Decoder, MessageError, get_stamp_ns
from texture_perception.parameters.schema import Parameters
from texture_perception.pipeline.synchronizer import Pair, StampSynchronizer

logger = logging.getLogger(__name__)

_MAX_LOGGED_SKIPS = 5

ResultT = TypeVar("ResultT")


class PairedFrame(NamedTuple):
    """A frame, and the recording time in nanoseconds at which its last input arrived."""

    log_ns: int
    frame: Frame


class Recording:
    """Opens the bag at `path` and finds its topics. Raises BagError if either step fails."""

    def __init__(self, path: Path, parameters: Parameters, name: str = "") -> None:
        self.name = name or get_bag_name(path)
        self.bag = Bag(path)
        try:
            self.topics = find_topics(self.bag, parameters)
        except BagError:
            self._log_damage()  # Damage may explain a missing topic.
            raise
        logger.info("%s: %s", self.name, self.topics)
        self._skip_count = 0
        self._first_skip_reason = ""
        self._decoder = Decoder(parameters.max_image_pixels)
        topic_names = {"image": self.topics.image, "mask": self.topics.mask or parameters.mask}
        self._synchronizer: StampSynchronizer[Any, Any] = StampSynchronizer(
            parameters.with_values(topic_names)
        )

    def iter_inputs(self, extra_topics: Collection[str] = ()) -> Iterator[PairedFrame | Record]:
        """Yield each frame and the records of `extra_topics`, in recording order."""
        adders = {
            self.topics.image: self._synchronizer.add_image,
            self.topics.mask: self._synchronizer.add_mask,
        }
        now_ns = 0
        for record in self.bag.iter_records({*adders, *extra_topics}):
            now_ns = max(now_ns, record.log_ns)
            if record.topic.name not in adders:
                yield record
                continue
            try:
                message = deserialize_record(record)
            except MessageError as error:
                self._report_skip(record.log_ns, error)
                continue
            size = len(getattr(message, "data", record.data))
            pairs = adders[record.topic.name](get_stamp_ns(message), message, size, now_ns)
            yield from self._decode_pairs(pairs, now_ns)
        yield from self._decode_pairs(self._synchronizer.flush(), now_ns)

    def process_frames(
        self, items: Iterable[PairedFrame | Record], process: Callable[[Frame], ResultT]
    ) -> Iterator[tuple[PairedFrame, ResultT]]:
        """Yield each frame in `items`, which come from `iter_inputs`, with the result of `process`.

        A frame for which `process` raises SceneError is logged and skipped.

        Raises:
            BagError: No frame was usable.
        """
        frame_count = 0
        for item in items:
            if isinstance(item, Record):
                continue
            try:
                result = process(item.frame)
            except SceneError as error:
                self._report_skip(item.frame.stamp_ns, error)
                continue
            frame_count += 1
            yield item, result
        self._report_totals(frame_count)

    def _report_skip(self, stamp_ns: int, error: TexturePerceptionError) -> None:
        """Count an unusable message or frame at `stamp_ns`. Only the first few are logged."""
        self._skip_count += 1
        self._first_skip_reason = self._first_skip_reason or str(error)
        if self._skip_count <= _MAX_LOGGED_SKIPS:
            logger.warning("%s: skipped %d.%09d: %s", self.name, *divmod(stamp_ns, 10**9), error)

    def _report_totals(self, frame_count: int) -> None:
        """Log what was skipped. Raise BagError with the cause if `frame_count` is 0."""
        self._log_damage()
        counts = self._synchronizer.counts
        if frame_count == 0:
            cause = (
                self._first_skip_reason
                if counts.pairs
                else self._synchronizer.describe_problem() or self._first_skip_reason
            )
            inputs = f"{counts.images} images on {self.topics.image}"
            if self.topics.mask:
                inputs += f" and {counts.masks} masks on {self.topics.mask}"
            raise BagError(f"no frame resulted from {inputs}: {cause or 'their stamps never pair'}")
        if self._skip_count:
            logger.warning("%s: skipped %d in all", self.name, self._skip_count)
        if counts.pairs < min(counts.images, counts.masks):
            logger.warning(
                "%s: %d of %d images and %d masks were paired. %s",
                *(self.name, counts.pairs, counts.images, counts.masks),
                self._synchronizer.describe_problem()
                or "Does the segmenter copy each image's header?",
            )

    def _log_damage(self) -> None:
        for damage in self.bag.damage:
            logger.warning("%s: %s", self.name, damage)

    def _decode_pairs(self, pairs: list[Pair[Any, Any]], now_ns: int) -> Iterator[PairedFrame]:
        for pair in pairs:
            try:
                yield PairedFrame(now_ns, self._decoder.decode_frame(pair.image, pair.masks))
            except MessageError as error:
                self._report_skip(pair.stamp_ns, error)
