"""A node's running totals at one moment."""

from __future__ import annotations

import time
from dataclasses import dataclass

from texture_perception.nodes.failover.coordinator import FailoverCoordinator


@dataclass(frozen=True)
class Counters:
    """Running totals at `time_s`. Rates and new problems are differences between two of these."""

    time_s: float
    has_both_inputs: bool
    published: int
    busy_s: float
    views: int
    skipped: int
    lost: int
    dropped_objects: int

    @classmethod
    def from_coordinator(cls, coordinator: FailoverCoordinator) -> Counters:
        processor, camera = coordinator.processor, coordinator.camera
        counts = camera.synchronizer.counts
        return cls(
            time.monotonic(),
            min(counts.images, counts.masks) > 0,
            processor.statistics.published_count,
            processor.statistics.busy_s,
            processor.worker.view_count,
            processor.statistics.skipped_count,
            sum(subscription.lost_count for subscription in camera.subscriptions),
            processor.pipeline.dropped_objects,
        )
