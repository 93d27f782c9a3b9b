"""A cheap camera, a listener and the processes under test, on localhost."""

import array
import contextlib
import functools
import signal
import struct
import subprocess
import sys
import threading
import time
from pathlib import Path

import cv2
import numpy as np
import psutil
import rclpy
import skimage.data
from rclpy.executors import SingleThreadedExecutor
from rclpy.serialization import serialize_message
from rclpy.signals import SignalHandlerOptions
from sensor_msgs.msg import Image
from vision_msgs.msg import Detection2DArray

sys.path.append(str(Path(__file__).resolve().parents[1] / "test"))
from support.ros import restrict_discovery_to_localhost

SIZE = 1280, 720
RATE_HZ = 30
PORT_LOCK_TIMEOUT_S = 1.0  # How long Fast DDS waits for the mutex of a shared-memory port.
STAMP = struct.Struct("<iI")  # It follows the four bytes that open every serialized message.


@functools.cache
def load_photos():
    colors = [skimage.data.coffee(), skimage.data.chelsea(), skimage.data.astronaut()]
    grays = [skimage.data.brick(), skimage.data.grass(), skimage.data.gravel()]
    return colors + [np.dstack([gray] * 3) for gray in grays]


def crop_patches(step=0):
    """Squares of real photos, which slide across them as `step` goes from 0 to 120."""
    corners = (20 + step, 40 + 2 * step), (150 - step, 270 - 2 * step)
    return [photo[y : y + 140, x : x + 140] for y, x in corners for photo in load_photos()]


def compose_scene(squares, shift=0):
    """RGB pixels and labels, with round objects on a grid. None leaves a cell empty."""
    rgb, labels = np.full((*SIZE[::-1], 3), 110, np.uint8), np.zeros(SIZE[::-1], np.uint8)
    disc = cv2.circle(np.zeros((140, 140), np.uint8), (70, 70), 68, 1, -1) > 0
    for index, square in enumerate(squares):
        if square is not None:
            x, y = 60 + 290 * (index % 4) + shift, 50 + 220 * (index // 4)
            rgb[y : y + 140, x : x + 140][disc] = square[disc]
            labels[y : y + 140, x : x + 140][disc] = index + 1
    return rgb, labels


def serialize_image(pixels):
    encoding = "rgb8" if pixels.ndim == 3 else f"mono{8 * pixels.itemsize}"
    message = Image(height=len(pixels), width=pixels.shape[1], encoding=encoding)
    message.step, message.data = pixels[0].nbytes, array.array("B", pixels.tobytes())
    return serialize_message(message)


class LiveRig(contextlib.ExitStack):
    """Publishes frames, and times the labels.

    Attributes:
        latencies: The seconds from sending to the first labels, by the frame's stamp.
        blocked_intervals: The monotonic start and end of each `send_frame` that DDS blocked.
    """

    def __init__(self):
        super().__init__()
        restrict_discovery_to_localhost()
        self.latencies = {}
        self.blocked_intervals = []
        self.labels_semaphore = threading.Semaphore(0)
        context = rclpy.Context()
        rclpy.init(args=[], context=context, signal_handler_options=SignalHandlerOptions.NO)
        self.callback(context.shutdown)
        self.node = rclpy.create_node("rig", context=context)
        self.callback(self.node.destroy_node)
        topics = "camera/color/image_raw", "segmentation/mask"
        self._publishers = [self.node.create_publisher(Image, topic, 10) for topic in topics]
        self.node.create_subscription(
            Detection2DArray, "material_labels", self._on_labels, 100, raw=True
        )
        executor = SingleThreadedExecutor(context=context)
        executor.add_node(self.node)
        self._spinning = True
        thread = threading.Thread(target=self._spin, args=[executor], daemon=True)
        thread.start()
        self.callback(thread.join)
        self.callback(setattr, self, "_spinning", False)

    def start_process(self, name, **parameters):
        """Start `relay`, `lbcnin_node` or `gabor_node` with ROS `parameters`."""
        if name == "relay":
            program = [Path(__file__).with_name("live_relay.py")]
        else:
            program = ["-c", f"from texture_perception.nodes.main import {name}; exit({name}())"]
        program += ["--ros-args", *(f for k, v in parameters.items() for f in ("-p", f"{k}:={v}"))]
        process = psutil.Popen([sys.executable, *program], stdout=subprocess.DEVNULL)
        self.callback(process.wait)
        self.callback(lambda: process.poll() is None and process.send_signal(signal.SIGINT))
        return process

    def send_frame(self, frame):
        """Publish a serialized image and mask under the present time, which is returned."""
        stamp_ns, start_s = time.time_ns(), time.monotonic()
        for publisher, message in zip(self._publishers, frame, strict=True):
            stamp = STAMP.pack(*divmod(stamp_ns, 10**9))
            with contextlib.suppress(RuntimeError):  # The write timed out: the frame is lost.
                publisher.publish(b"".join([message[:4], stamp, memoryview(message)[12:]]))
        if time.monotonic() - start_s >= PORT_LOCK_TIMEOUT_S:
            self.blocked_intervals.append((start_s, time.monotonic()))
        return stamp_ns

    def play_frames(self, frames, seconds, until=lambda: False):
        """Send at the camera's rate, and return the stamps."""
        stamps, start = [], time.monotonic()
        while len(stamps) < seconds * RATE_HZ and not until():
            stamps.append(self.send_frame(next(frames)))
            time.sleep(max(start + len(stamps) / RATE_HZ - time.monotonic(), 0))
        return stamps

    def _on_labels(self, message):
        seconds, nanoseconds = STAMP.unpack_from(message, 4)
        stamp_ns = seconds * 10**9 + nanoseconds
        self.latencies.setdefault(stamp_ns, (time.time_ns() - stamp_ns) / 1e9)
        self.labels_semaphore.release()

    def _spin(self, executor):
        while self._spinning:
            executor.spin_once(0.2)


def get_cpu_seconds(process):
    times = process.cpu_times()
    return times.user + times.system


def get_memory_mb(process):
    return process.memory_info().rss / 1e6
