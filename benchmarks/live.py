"""Both nodes against a bare rclpy relay, at 1280x720 and 30 Hz over real DDS.

python benchmarks/live.py [--seconds 8] [--bag BAG] [--out benchmarks/results/live.csv]

Two scenes of 11 objects are played. In one they sway, so their labels settle but every frame is
tracked anew. In the other they keep showing new sides, so the models never rest.
"""

import argparse
import csv
import itertools
import statistics
import subprocess
import sys
import time
from pathlib import Path

import cv2
from diagnostic_msgs.msg import DiagnosticArray
from live_failover import FailoverRig
from live_rig import (
    SIZE,
    LiveRig,
    compose_scene,
    crop_patches,
    get_cpu_seconds,
    get_memory_mb,
    serialize_image,
)
from rosbags.highlevel import AnyReader
from std_srvs.srv import Trigger

from texture_perception.messages import Decoder
from texture_perception.models import load_model

NODES = "lbcnin_node", "gabor_node"
OBJECTS = 11
TIMEOUT_S = 60
LOADING_S = 3
IN_FLIGHT = 3
NEW_OBJECT_TRIALS = 5
EMPTY_FRAMES = itertools.repeat(tuple(map(serialize_image, compose_scene([]))))
EAGER_START = "import torch, timm; timm.create_model('vit_small_patch14_dinov2.lvd142m')"
RESULTS = Path(__file__).with_name("results") / "live.csv"


def iter_rows(seconds, bag):
    """What, ours, baseline, unit and target."""
    for name in ("materials", "materials-gabor"):
        load_model(name)  # Fills the caches.
    changing = read_bag_frames(bag) if bag else build_changing_frames()
    scenes = {"swaying": build_swaying_frames(), "changing": changing}
    scenes = {name: itertools.cycle(frames + frames[-2:0:-1]) for name, frames in scenes.items()}
    relay, nodes = (measure_processes(names, scenes, seconds) for names in (["relay"], NODES))
    for scene in scenes:
        for figure, unit, target in (
            ("frames answered", "%", "at least 99"),
            ("median latency", "ms", "at most 2x the relay"),
            ("peak rate", "Hz", "at least 0.5x the relay"),
        ):
            description = f"live, {scene} scene: {figure}"
            yield description, nodes[scene, figure], relay[scene, figure], unit, target
    for name in NODES:
        cpu = nodes["settled", name], relay["settled", "relay"]
        yield (
            f"live, swaying scene once settled: CPU time of {name}",
            *cpu,
            "ms/frame",
            "at most 2x the relay",
        )
    for name in NODES:
        yield f"live: memory of {name}", nodes[name], relay["relay"], "MB", "under 1000"
    yield "live: first answer after lbcnin_node is killed", nodes["takeover"], None, "s", "under 1"
    fallback_s, lbcnin_s = measure_new_objects(scenes["swaying"])
    name = f"live, {OBJECTS} new objects: until each has"
    yield f"{name} a result from either model", fallback_s, None, "s", "under 0.2"
    yield f"{name} LBCNIN's result", lbcnin_s, None, "s", "under 4"
    start = (
        measure_time_to_first_label(scenes["swaying"]),
        min(measure_eager_start(), measure_eager_start()),
    )
    target = "at most 0.5x importing torch and timm and creating the backbone"
    yield "live: warm start to the first LBCNIN label", *start, "s", target


def build_changing_frames():
    return [
        tuple(map(serialize_image, compose_scene(crop_patches(step)[:OBJECTS], step // 2)))
        for step in range(120)
    ]


def build_swaying_frames():
    squares = crop_patches()[:OBJECTS]
    return [tuple(map(serialize_image, compose_scene(squares, shift))) for shift in range(0, 60, 2)]


def read_bag_frames(bag, count=120):
    """The first frames of a bag with the default topics, stretched to the benchmark's size."""
    decoder, images, masks = Decoder(max_pixels=10**8), [], []
    with AnyReader([Path(bag)]) as reader:
        for connection, _, data in reader.messages():
            message = reader.deserialize(data, connection.msgtype)
            if connection.topic.endswith("color/image_raw"):
                images.append(cv2.resize(decoder.decode_image(message), SIZE))
            elif connection.topic.endswith("segmentation/mask"):
                labels = decoder.decode_segmentation(message)
                masks.append(cv2.resize(labels, SIZE, interpolation=cv2.INTER_NEAREST))
            if len(masks) == count:
                break
    return [tuple(map(serialize_image, pair)) for pair in zip(images, masks, strict=False)]


def measure_processes(names, scenes, seconds):
    results = {}
    with LiveRig() as rig:
        processes = {name: rig.start_process(name) for name in names}
        rig.play_frames(EMPTY_FRAMES, TIMEOUT_S, until=lambda: rig.latencies)
        rig.play_frames(EMPTY_FRAMES, LOADING_S)  # Until both nodes have loaded.
        for phase, scene in (("swaying",) * 2, ("settled", "swaying"), ("changing",) * 2):
            measured = measure_at_camera_rate(rig, processes, scenes[scene], seconds)
            results |= {(phase, name): figure for name, figure in measured.items()}
        for scene, frames in scenes.items():
            results[scene, "peak rate"] = measure_peak_rate(rig, frames, seconds / 2)
        results |= {name: get_memory_mb(process) for name, process in processes.items()}
        if "lbcnin_node" in processes:
            results["takeover"] = measure_takeover(rig, scenes["swaying"], processes["lbcnin_node"])
    return results


def measure_at_camera_rate(rig, processes, frames, seconds):
    """With each process's milliseconds of CPU time a frame, under its name."""
    before = {name: get_cpu_seconds(process) for name, process in processes.items()}
    stamps = rig.play_frames(frames, seconds)
    cpu = {name: get_cpu_seconds(process) - before[name] for name, process in processes.items()}
    time.sleep(0.5)
    latencies = [rig.latencies[stamp] for stamp in stamps if stamp in rig.latencies]
    return {
        "frames answered": 100 * len(latencies) / len(stamps),
        "median latency": 1000 * statistics.median(latencies),
        **{name: 1000 * cpu_s / len(stamps) for name, cpu_s in cpu.items()},
    }


def measure_peak_rate(rig, frames, seconds):
    """Answers a second, when each answer releases the next frame."""
    while rig.labels_semaphore.acquire(blocking=False):
        pass
    rig.labels_semaphore.release(IN_FLIGHT)
    before, start = len(rig.latencies), time.monotonic()
    while time.monotonic() < start + seconds:
        rig.labels_semaphore.acquire(timeout=0.2)
        rig.send_frame(next(frames))
    return (len(rig.latencies) - before) / (time.monotonic() - start)


def measure_takeover(rig, frames, lbcnin):
    """Seconds from killing lbcnin_node to the next answer."""
    rig.play_frames(frames, 1)
    lbcnin.kill()
    killed_ns = time.time_ns()
    stamps = rig.play_frames(frames, 3)
    first = min(stamp for stamp in stamps if stamp in rig.latencies)
    return (first - killed_ns) / 1e9 + rig.latencies[first]


def measure_new_objects(frames):
    """Median seconds from sending new objects until all have any result, and all LBCNIN's."""
    received, delays_s = [], []

    def on_details(details):
        pairs = (pair for status in details.status for pair in status.values)
        received.append((time.monotonic(), [pair.value for pair in pairs if pair.key == "source"]))

    def find_time(accepted):
        return next(
            (t for t, sources in received if sum(s in accepted for s in sources) == OBJECTS), None
        )

    with FailoverRig() as rig:
        rig.node.create_subscription(DiagnosticArray, "material_details", on_details, 10)
        reset_client = rig.node.create_client(Trigger, "material_reset")
        rig.start_both_nodes(EMPTY_FRAMES)
        for _ in range(NEW_OBJECT_TRIALS):
            rig.play_frames(EMPTY_FRAMES, 0.5)
            reset_client.call(Trigger.Request())
            rig.play_frames(EMPTY_FRAMES, 1)
            received.clear()
            start_s = time.monotonic()
            rig.play_frames(frames, TIMEOUT_S, until=lambda: find_time({"lbcnin"}))
            times_s = find_time({"gabor-cnn", "lbcnin"}), find_time({"lbcnin"})
            delays_s.append([time_s - start_s for time_s in times_s])
    return map(statistics.median, zip(*delays_s, strict=True))


def measure_eager_start():
    start = time.monotonic()
    subprocess.run([sys.executable, "-c", EAGER_START], check=True)
    return time.monotonic() - start


def measure_time_to_first_label(frames):
    received_at = []

    def on_details(details):
        if any(pair.value == "lbcnin" for status in details.status for pair in status.values):
            received_at.append(time.monotonic())

    with LiveRig() as rig:
        rig.node.create_subscription(DiagnosticArray, "material_details", on_details, 10)
        start = time.monotonic()
        rig.start_process("lbcnin_node")
        rig.play_frames(frames, TIMEOUT_S, until=lambda: received_at)
    return received_at[0] - start


def main():
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("--seconds", type=float, default=8.0, help="the length of each scene")
    parser.add_argument("--bag", help="take the changing scene from this bag")
    parser.add_argument("--out", type=Path, default=RESULTS)
    arguments = parser.parse_args()
    table = [("what", "ours", "baseline", "unit", "target")]
    for description, ours, baseline, unit, target in iter_rows(arguments.seconds, arguments.bag):
        table.append((description, round(ours, 2), baseline and round(baseline, 2), unit, target))
    with arguments.out.open("w", newline="") as file:
        csv.writer(file, lineterminator="\n").writerows(table)
    print(arguments.out.read_text(), end="")


if __name__ == "__main__":
    main()
