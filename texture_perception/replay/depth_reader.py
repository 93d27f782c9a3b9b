"""Adds a bag's depth and poses to its frames. Unusable input is logged, and labelling continues."""

from __future__ import annotations

import logging
from collections import deque
from collections.abc import Iterable, Iterator
from dataclasses import replace

from texture_perception.bags.reader import deserialize_record
from texture_perception.bags.recording import PairedFrame, Recording
from texture_perception.bags.storage import Record
from texture_perception.core.errors import TexturePerceptionError
from texture_perception.core.frame import Frame
from texture_perception.core.shapes import PhysicsError
from texture_perception.core.warning_log import WarningLog
from texture_perception.geometry.open3d_import import import_open3d
from texture_perception.geometry.validation import ALIGNMENT_ADVICE
from texture_perception.messages.depth_inputs import (
    DEPTH_TIMEOUT_NS,
    DepthDecoder,
    DepthInputs,
    ImageMetadata,
)
from texture_perception.messages.errors import MessageError
from texture_perception.messages.topics import IMAGE_TYPES, get_base_topic
from texture_perception.parameters.schema import Parameters

logger = logging.getLogger(__name__)

MAX_PENDING_FRAMES = 32


def create_depth_reader(recording: Recording, parameters: Parameters) -> DepthReader | None:
    """Return a reader for the depth of `recording`, or None if it has no usable depth."""
    topics, cause = recording.topics, ""
    if not topics.depth:
        unaligned = [
            name
            for name, topic in sorted(recording.bag.topics.items())
            if topic.type in IMAGE_TYPES and "depth" in name.lower()
            if not name.startswith(get_base_topic(topics.image)) and name != topics.mask
        ]
        if not unaligned:
            return None
        cause = (
            f"{' and '.join(unaligned)}: not depth aligned to the colour camera; {ALIGNMENT_ADVICE}"
        )
    elif not topics.camera_info:
        cause = f"{topics.depth} has no camera_info"
    else:
        try:
            import_open3d()
            return DepthReader(recording, parameters)
        except PhysicsError as error:
            cause = str(error)
    logger.warning("%s: no 3D output: %s", recording.name, cause)
    return None


class DepthReader:
    """Pairs frames with depth and poses.

    Attributes:
        topics: The topics whose records `attach_depth` needs.
    """

    def __init__(self, recording: Recording, parameters: Parameters) -> None:
        topics = recording.topics
        self.topics = (topics.depth, topics.camera_info, *topics.transforms)
        self._parameters = parameters.with_values(
            {"image": topics.image, "depth": topics.depth, "camera_info": topics.camera_info}
        )
        self._inputs = DepthInputs(self._parameters)
        self._decoder = DepthDecoder(self._parameters)
        self._warnings = WarningLog(logger, f"{recording.name}: ")
        self._has_depth = False
        self._missing_depth_cause: str | None = None

    def attach_depth(self, items: Iterable[PairedFrame | Record]) -> Iterator[PairedFrame]:
        """Yield each frame of `items` once its depth and pose have arrived or timed out."""
        pending: deque[PairedFrame] = deque()
        for item in items:
            if isinstance(item, Record):
                self._store_record(item)
            else:
                pending.append(item)
            while pending and (
                len(pending) > MAX_PENDING_FRAMES
                or item.log_ns - pending[0].log_ns > DEPTH_TIMEOUT_NS
                or self._inputs.is_complete(ImageMetadata.from_frame(pending[0].frame))
            ):
                paired = pending.popleft()
                yield paired._replace(frame=self._complete_frame(paired.frame))
        for paired in pending:
            yield paired._replace(frame=self._complete_frame(paired.frame))
        if not self._has_depth and self._missing_depth_cause and self._warnings.is_empty:
            self._warnings.warn_once(f"no 3D output: {self._missing_depth_cause}")
        elif self._inputs.pose_problem:
            self._warnings.warn_once(self._inputs.pose_problem)

    def _complete_frame(self, frame: Frame) -> Frame:
        image, depth = ImageMetadata.from_frame(frame), None
        self._inputs.add_image(image)
        try:
            if sample := self._inputs.find_sample(image):
                depth, self._has_depth = self._decoder.decode_sample(sample), True
            elif not self._has_depth:
                self._missing_depth_cause = self._inputs.describe_missing_depth(image)
        except TexturePerceptionError as error:
            self._warnings.warn_once(f"depth is skipped: {error}")
        checker = self._decoder.checker
        if checker.pose_problem:
            self._warnings.warn_once(checker.pose_problem)
        pose = checker.convention.correct_pose(self._inputs.lookup_pose(image))
        return replace(frame, depth=depth, pose=pose)

    def _store_record(self, record: Record) -> None:
        try:
            message = deserialize_record(record)
        except MessageError as error:
            self._warnings.warn_once(str(error))
            return
        name = record.topic.name
        if name == self._parameters.depth:
            self._inputs.add_depth(message)
        elif name == self._parameters.camera_info:
            self._inputs.add_camera_info(message)
        else:
            self._inputs.add_transforms(message, static=name.endswith("tf_static"))
