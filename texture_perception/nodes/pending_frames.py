"""Frames that wait for their depth image and pose."""

from __future__ import annotations

import time
from collections import deque
from collections.abc import Callable
from typing import Generic, TypeVar

from texture_perception.core.errors import TexturePerceptionError
from texture_perception.messages.depth_inputs import (
    DEPTH_TIMEOUT_NS,
    DepthInputs,
    DepthSample,
    ImageMetadata,
)

MAX_PENDING_FRAMES = 32

PayloadT = TypeVar("PayloadT")


class PendingFrames(Generic[PayloadT]):
    """A queue of payloads, each for one image. `on_problem` gets the cause of a missing depth."""

    def __init__(self, inputs: DepthInputs, on_problem: Callable[[str], None]) -> None:
        self._inputs, self._on_problem = inputs, on_problem
        self._entries: deque[tuple[int, ImageMetadata, PayloadT]] = deque(maxlen=MAX_PENDING_FRAMES)

    def append(self, image: ImageMetadata, payload: PayloadT) -> None:
        self._entries.append((time.monotonic_ns(), image, payload))

    def clear(self) -> None:
        self._entries.clear()

    def take_newest(self) -> tuple[DepthSample, PayloadT] | None:
        """Remove and return the newest frame that has its depth, and discard all older ones."""
        now_ns = time.monotonic_ns()
        for index, (queued_ns, image, payload) in reversed(list(enumerate(self._entries))):
            is_overdue = now_ns - queued_ns >= DEPTH_TIMEOUT_NS
            if not (is_overdue or self._inputs.is_complete(image)):
                continue
            del self._entries[index]
            try:
                sample = self._inputs.find_sample(image)
            except TexturePerceptionError as error:
                self._on_problem(str(error))
                continue
            if sample is None:
                self._on_problem(self._inputs.describe_missing_depth(image))
                continue
            for _ in range(index):
                self._entries.popleft()
            return sample, payload
        return None
