"""Runs a node's 3D measurement in a child process, because Open3D holds the GIL."""

from __future__ import annotations

import logging
import multiprocessing
import os
import signal
import threading
from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass, field, replace
from multiprocessing import resource_tracker
from multiprocessing.connection import Connection
from multiprocessing.process import BaseProcess
from queue import SimpleQueue

import cv2
from rclpy.serialization import serialize_message

from texture_perception.core.errors import TexturePerceptionError
from texture_perception.core.objects import LabelledObject
from texture_perception.geometry.consistency import PoseConvention
from texture_perception.geometry.open3d_import import limit_threads
from texture_perception.messages.depth_inputs import DepthDecoder, DepthSample
from texture_perception.messages.objects3d import MessageBuilder3D
from texture_perception.nodes.publishers import create_ros_outputs
from texture_perception.parameters.schema import Parameters
from texture_perception.pipeline.geometry_step import GeometryStep, GeometryUpdate

NICE_INCREMENT = 10
RESTART_DELAY_S = 5.0


@dataclass(frozen=True)
class GeometryJob:
    """One frame to measure. `topics` are the outputs that have a subscriber."""

    sample: DepthSample
    objects: list[LabelledObject]
    remembered_ids: set[str]
    topics: list[str]


@dataclass(frozen=True)
class GeometryReply:
    """A job's update and serialized messages by topic, or else the `problem` that failed it."""

    update: GeometryUpdate | None = None
    messages: dict[str, bytes] = field(default_factory=dict)
    convention: PoseConvention = PoseConvention.OPTICAL
    warning: str | None = None
    problem: str | None = None


class GeometryWorker:
    """Sends one job at a time to the child, and restarts a child that exits.

    `on_reply` is called on the worker's own thread.

    Attributes:
        is_idle: Whether `submit_job` may be called.
        problem: Why the last job failed, or why none can run.
    """

    def __init__(self, parameters: Parameters, on_reply: Callable[[GeometryReply], None]) -> None:
        self.is_idle = False
        self.problem: str | None = None
        self._parameters, self._on_reply = parameters, on_reply
        self._jobs: SimpleQueue[GeometryJob | None] = SimpleQueue()
        self._closing = threading.Event()
        self._child: BaseProcess | None = None
        self._thread = threading.Thread(target=self._run_loop, name="geometry", daemon=True)
        self._thread.start()

    def submit_job(self, job: GeometryJob) -> None:
        self.is_idle = False
        self._jobs.put(job)

    def close(self) -> None:
        """Kill the child. `on_reply` is not called after this returns."""
        self._closing.set()
        self._jobs.put(None)
        while self._thread.is_alive():
            if self._child:
                self._child.kill()
            self._thread.join(0.05)

    def _run_loop(self) -> None:
        # The child inherits this mask, so Ctrl-C stops only the node. The tracker would undo it.
        resource_tracker.ensure_running()
        signal.pthread_sigmask(signal.SIG_BLOCK, {signal.SIGINT})
        while not self._closing.is_set():
            try:
                self._run_child()
                return
            except (EOFError, OSError) as error:
                self.is_idle = False
                self.problem = f"the 3D worker ended and is being restarted ({error!r})"
            self._closing.wait(RESTART_DELAY_S)

    def _run_child(self) -> None:
        context = multiprocessing.get_context("spawn")
        connection, child_connection = context.Pipe()
        arguments = child_connection, self._parameters
        child = context.Process(target=_serve_jobs, args=arguments, daemon=True)
        with child_connection:
            child.start()
        self._child = child
        try:
            os.setpriority(os.PRIO_PROCESS, child.pid or 0, os.nice(0) + NICE_INCREMENT)
            self.problem = connection.recv().problem
            self.is_idle = self.problem is None
            while job := self._jobs.get():
                connection.send(job)
                reply = connection.recv()
                self._on_reply(reply)
                self.problem, self.is_idle = reply.problem, True
        finally:
            connection.close()
            child.kill()
            child.join()


def _serve_jobs(connection: Connection, parameters: Parameters) -> None:
    """The child's entry point. Its first reply says whether Open3D has loaded."""
    cv2.setNumThreads(1)
    logging.disable()  # The node logs each reply's problem.
    with suppress(EOFError, OSError):  # The node has exited.
        try:
            limit_threads(1)
            step, builder = GeometryStep(parameters), MessageBuilder3D(create_ros_outputs())
        except TexturePerceptionError as error:
            connection.send(GeometryReply(problem=str(error)))
            return
        reply, decoder = GeometryReply(), DepthDecoder(parameters)
        while True:
            connection.send(reply)
            try:
                reply = _run_job(connection.recv(), decoder, step, builder)
            except TexturePerceptionError as error:
                reply = GeometryReply(problem=str(error))


def _run_job(
    job: GeometryJob, decoder: DepthDecoder, step: GeometryStep, builder: MessageBuilder3D
) -> GeometryReply:
    image, depth = job.sample.image, decoder.decode_sample(job.sample)
    pose = decoder.checker.convention.correct_pose(job.sample.pose)
    frame_id = (pose or image).frame_id
    update = step.measure_objects(job.objects, depth, pose, frame_id, job.remembered_ids)
    objects = step.annotate_objects(job.objects)
    messages = builder.build_messages(job.topics, image.stamp_ns, frame_id, objects)
    without_points = {
        object_id: replace(
            measured, geometry=geometry and replace(geometry, points=geometry.points[:0])
        )
        for object_id, measured in update.objects.items()
        for geometry in [measured.geometry]
    }
    return GeometryReply(
        replace(update, objects=without_points),
        {topic: serialize_message(message) for topic, message in messages.items()},
        decoder.checker.convention,
        update.problem or decoder.checker.pose_problem,
    )
