"""Finds what keeps a node from publishing every frame, and words the fix."""

from __future__ import annotations

from texture_perception.nodes.diagnostics.counters import Counters
from texture_perception.nodes.failover.coordinator import FailoverCoordinator
from texture_perception.nodes.failover.state_machine import State
from texture_perception.nodes.graph import MESSAGE_LOSS_ADVICE

MAX_UTILIZATION = 0.8
"""If frames take more than this fraction of the time, they queue up and are dropped."""


def find_problems(
    coordinator: FailoverCoordinator, start: Counters, end: Counters
) -> dict[str, str]:
    """Return a message with the fix for each cause, in the window from `start` to `end`."""
    status = coordinator.machine.status
    problems: dict[str, str | None] = {}
    if status.state is State.ACTIVE:
        problems = _find_frame_problems(coordinator, start, end)
    if error := coordinator.processor.worker.error:
        problems["model"] = f"the model fails ({error}). Try device:=cpu"
    if duplicates := [p.node_id for p in coordinator.machine.peers if p.role is status.role]:
        problems["duplicate"] = (
            f"duplicate node: {', '.join(duplicates)} has the same role in this namespace, and "
            "only one node publishes. Stop it, or give each camera its own namespace"
        )
    return {cause: message for cause, message in problems.items() if message}


def _find_frame_problems(
    coordinator: FailoverCoordinator, start: Counters, end: Counters
) -> dict[str, str | None]:
    camera, processor = coordinator.camera, coordinator.processor
    problems = {each.topic: each.describe_problem() for each in camera.subscriptions}
    # Silence explains why nothing pairs now, but not why a short bag never paired.
    is_explained = any(problems.values()) and camera.synchronizer.counts.pairs
    if start.has_both_inputs and start is not end and not is_explained:
        problems["pairing"] = camera.synchronizer.describe_problem()
    problems["depth"] = processor.geometry.describe_problem()
    if skipped := end.skipped - start.skipped:
        problems["unreadable"] = f"skipped {skipped} frame(s): {processor.statistics.skip_reason}"
    if end.busy_s - start.busy_s > MAX_UTILIZATION * (end.time_s - start.time_s):
        problems["overload"] = (
            "overload: frames arrive faster than they are processed, so some are dropped. Lower "
            "the camera's rate or size, or close the overlay"
        )
    elif lost := end.lost - start.lost:
        problems["lost"] = f"{lost} image(s) were lost in transport. {MESSAGE_LOSS_ADVICE}"
    if end.dropped_objects > start.dropped_objects:
        problems["objects"] = "a frame has more objects than max_objects: the smallest are dropped"
    return problems
