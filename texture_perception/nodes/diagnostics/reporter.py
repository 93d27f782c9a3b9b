"""Publishes a node's status on /diagnostics, and logs each problem with its fix."""

from __future__ import annotations

import logging
import math
import time
from collections import deque
from collections.abc import Callable

from diagnostic_msgs.msg import DiagnosticArray, DiagnosticStatus
from rclpy.node import Node

from texture_perception.nodes.diagnostics.counters import Counters
from texture_perception.nodes.diagnostics.problems import find_problems
from texture_perception.nodes.failover.coordinator import FailoverCoordinator
from texture_perception.nodes.failover.state_machine import State
from texture_perception.nodes.publishers import create_ros_outputs, publish_or_drop

logger = logging.getLogger(__name__)

STATUS_SUFFIX = ": materials"
REPORT_INTERVAL_S = 1.0
REPORTS_PER_WINDOW = 2
LOG_INTERVAL_S = 10.0


class DiagnosticsReporter:
    """Use it on the frame thread. `read_time_ns` returns the stamp for a report.

    Attributes:
        idle_message: The status message while the node is not in the lifecycle state active.
    """

    def __init__(self, node: Node, read_time_ns: Callable[[], int]) -> None:
        self.idle_message = "not configured: autostart is false"
        self._name: str = node.get_fully_qualified_name()
        self._read_time_ns = read_time_ns
        self._builder = create_ros_outputs()
        self._publisher = node.create_publisher(DiagnosticArray, "/diagnostics", 10)
        self._window: deque[Counters] = deque(maxlen=REPORTS_PER_WINDOW)
        self._reported_at_s = time.monotonic()
        self._logged_at_s: dict[str, float] = {}

    def report_if_due(self, coordinator: FailoverCoordinator | None) -> None:
        """Publish the status once a second. `coordinator` is None while unconfigured."""
        if time.monotonic() - self._reported_at_s < REPORT_INTERVAL_S:
            return
        self._reported_at_s = time.monotonic()
        if coordinator is None or not coordinator.is_enabled:
            self._window.clear()
            self._publish_status(
                DiagnosticStatus.WARN, self.idle_message, {"state": State.OFF.value}
            )
            return
        end = Counters.from_coordinator(coordinator)
        start = self._window[0] if self._window else end
        self._window.append(end)
        problems = find_problems(coordinator, start, end)
        for cause, message in problems.items():
            if end.time_s - self._logged_at_s.get(cause, -math.inf) >= LOG_INTERVAL_S:
                self._logged_at_s[cause] = end.time_s
                logger.warning("%s", message)
        level, message = DiagnosticStatus.OK, _summarize_status(coordinator, start, end)
        if problems:
            is_blocked = end.published == start.published and problems.keys() != {"duplicate"}
            is_error = is_blocked or "model" in problems
            level = DiagnosticStatus.ERROR if is_error else DiagnosticStatus.WARN
            message = "; ".join(problems.values())
        self._publish_status(level, message, _collect_values(coordinator, start, end))

    def _publish_status(self, level: bytes, message: str, values: dict[str, str]) -> None:
        status = DiagnosticStatus(
            level=level,
            name=f"{self._name.lstrip('/')}{STATUS_SUFFIX}",
            message=message,
            hardware_id=self._name,
            values=self._builder.build_key_values(values),
        )
        header = self._builder.build_header(self._read_time_ns(), "")
        publish_or_drop(self._publisher, DiagnosticArray(header=header, status=[status]))


def _summarize_status(coordinator: FailoverCoordinator, start: Counters, end: Counters) -> str:
    machine, object_count = coordinator.machine, coordinator.processor.statistics.object_count
    if machine.status.state is not State.ACTIVE:
        if any(peer.state is State.ACTIVE for peer in machine.peers):
            return "standing by: the other node publishes material_labels"
        return "waiting for the other node's heartbeat"
    if end.published == start.published:
        return "waiting for frames"
    if object_count:
        return f"labelling {object_count} objects"
    if not end.has_both_inputs:
        return "the segmenter finds no object; check roi"
    return "the masks hold no object; if they should, check background and ignore_classes"


def _collect_values(
    coordinator: FailoverCoordinator, start: Counters, end: Counters
) -> dict[str, str]:
    duration_s = (end.time_s - start.time_s) or 1
    frame_count = end.published - start.published
    processor, counts = coordinator.processor, coordinator.camera.synchronizer.counts
    values = {
        "state": coordinator.machine.status.state.value,
        "source": processor.worker.model.source,
        "device": processor.worker.model.device,
        "frame_rate_hz": round(frame_count / duration_s, 1),
        "view_rate_hz": round((end.views - start.views) / duration_s, 1),
        "latency_ms": round(1000 * (end.busy_s - start.busy_s) / max(frame_count, 1), 1),
        "mask_lag_ms": round(1000 * coordinator.camera.mask_lag_s),
        "objects": processor.statistics.object_count,
        "images": counts.images,
        "masks": counts.masks,
        "frames_answered": end.published,
        "views_encoded": end.views,
        "frames_skipped": end.skipped,
        "images_dropped": counts.images_dropped,
        "masks_dropped": counts.masks_dropped,
        "messages_lost": end.lost,
        "objects_dropped": end.dropped_objects,
    }
    return {key: str(value) for key, value in values.items()}
