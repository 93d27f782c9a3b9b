"""The nodes' failover and idle cost, at 1280x720 and 30 Hz over real DDS.

python benchmarks/live_failover.py [respawn] [swap] [sim-time] [memory] [--respawns 100]

With no scenario named, all four run. Their rows replace those in benchmarks/results/failover.csv
and in docs/failover.md, unless --dry-run is given.
"""

import argparse
import csv
import itertools
import json
import multiprocessing
import os
import re
import subprocess
import sys
import threading
import time
from collections import Counter
from pathlib import Path

import cv2
import numpy as np
from live_rig import LiveRig, compose_scene, crop_patches, get_cpu_seconds, serialize_image
from rosgraph_msgs.msg import Clock
from vision_msgs.msg import Detection2DArray

from texture_perception import View, load_model
from texture_perception.nodes.failover.transport import HEARTBEATS

ROOT = Path(__file__).resolve().parents[1]
RESULTS, PAGE = ROOT / "benchmarks/results/failover.csv", ROOT / "docs/failover.md"
LARGE_IMAGES_PROFILE = ROOT / "config/fastdds_large_images.xml"
PROFILE_VARIABLES = "FASTDDS_DEFAULT_PROFILES_FILE", "FASTRTPS_DEFAULT_PROFILES_FILE"
START_TIMEOUT_S = 60
PAIR_COUNT, PAIRS_PER_SCENE, CELL_PX = 30, 10, 240
SWAP_OFFSETS_S = -0.1, 0.3, 1.5  # From the kill: before, during and after the takeover.
SECOND_READER = """
import rclpy, sensor_msgs.msg
rclpy.init()
node = rclpy.create_node("second_reader")
node.create_subscription(sensor_msgs.msg.Image, "camera/color/image_raw", lambda _: 0, 10, raw=True)
rclpy.spin(node)
"""


class FailoverRig(LiveRig):
    """Starts nodes with `parameters`, and follows their states through the heartbeats."""

    def __init__(self, **parameters):
        super().__init__()
        self._parameters, self._states = parameters, {}
        HEARTBEATS.create_subscription(self.node, None, self._on_heartbeat)

    def start_node(self, name, state, frames):
        """Start a node and play `frames` until it is in `state`. Returns None if it never is."""
        process = self.start_process(name, **self._parameters)

        def is_in_state():
            return self._states.get(process.pid) == state

        self.play_frames(frames, START_TIMEOUT_S, lambda: is_in_state() or process.poll())
        if is_in_state():
            return process
        if process.poll() is None:
            process.kill()
        return None

    def start_both_nodes(self, frames):
        lbcnin = self.start_node("lbcnin_node", "answering", frames)
        gabor = lbcnin and self.start_node("gabor_node", "standby", frames)
        if gabor is None:
            raise RuntimeError("a node did not start; its log is above")
        return lbcnin, gabor

    def _on_heartbeat(self, message):
        heartbeat = json.loads(message.data)
        self._states[int(re.search(r":(\d+)#", heartbeat["node_id"])[1])] = heartbeat["state"]


def build_frames(first_id=1):
    """An endless stream of 10 swaying objects, whose mask values start at `first_id`."""
    frames = []
    for shift in (0, 2, 4, 2):
        rgb, labels = compose_scene(crop_patches()[:10], shift)
        labels = np.where(labels, labels + np.uint16(first_id - 1), 0).astype(np.uint16)
        frames.append((serialize_image(rgb), serialize_image(labels)))
    return itertools.cycle(frames)


def measure_respawns(arguments):
    frames, received, hung_count = build_frames(), [], 0
    with FailoverRig(model=arguments.model) as rig:
        reader = subprocess.Popen([sys.executable, "-c", SECOND_READER])
        rig.callback(reader.kill)
        lbcnin, gabor = rig.start_both_nodes(frames)
        rig.play_frames(frames, 2)

        def on_labels(data):
            received.append((time.monotonic(), data[4:12]))

        rig.node.create_subscription(Detection2DArray, "material_labels", on_labels, 100, raw=True)
        for _ in range(arguments.respawns):
            rig.play_frames(frames, 0.3)
            if lbcnin is None or lbcnin.poll() is not None:
                hung_count += 1
            else:
                lbcnin.kill()
            lbcnin = rig.start_node("lbcnin_node", "answering", frames)
        rig.play_frames(frames, 0.5)
        hung_count += (lbcnin is None) + (gabor.poll() is not None)
        times_s, stamps = zip(*received, strict=True)
    name = f"{arguments.respawns} respawns after SIGKILL, with a second reader"
    yield f"{name}: nodes that hung or died", hung_count
    gaps_s = np.diff(times_s)
    middles_s = [sum(interval) / 2 for interval in rig.blocked_intervals]
    blocked = np.unique(np.searchsorted(times_s[1:-1], middles_s))
    yield f"{name}: longest gap in `material_labels`", f"{gaps_s.max():.2f} s"
    yield f"{name}: gaps in which Fast DDS blocked the camera for 1 s or more", len(blocked)
    yield f"{name}: longest other gap", f"{np.delete(gaps_s, blocked).max():.2f} s"
    yield f"{name}: frames published twice", sum(n > 1 for n in Counter(stamps).values())


def read_objects(directory):
    """Return each single-material object of a recording, as a material, pixels and a mask."""
    materials = json.loads((directory / "recording.json").read_text())["objects"]
    largest = {}
    for path in sorted((directory / "mask").iterdir()):
        labels = cv2.imread(str(path), cv2.IMREAD_UNCHANGED)
        for key, entry in materials.items():
            area = np.count_nonzero(mask := labels == int(key))
            if entry["material"] and area > largest.get(key, (0,))[0]:
                largest[key] = area, path.stem, mask
    objects = []
    for key, (_, stem, mask) in largest.items():
        rgb = cv2.imread(str(directory / "rgb" / f"{stem}.jpg"), cv2.IMREAD_COLOR_RGB)
        x, y, width, height = cv2.boundingRect(mask.astype(np.uint8))
        scale = (CELL_PX - 60) / max(width, height)
        cell = np.dstack([rgb, mask.astype(np.uint8)])[y : y + height, x : x + width]
        cell = cv2.resize(cell, None, fx=scale, fy=scale, interpolation=cv2.INTER_NEAREST)
        objects.append((materials[key]["material"], cell[..., :3], cell[..., 3] > 0))
    return objects


def compose_objects(objects):
    """Return RGB pixels and labels, with each object centered in its cell of a 5x2 grid."""
    rgb, labels = np.full((720, 1280, 3), 110, np.uint8), np.zeros((720, 1280), np.uint8)
    for index, (_, pixels, mask) in enumerate(objects):
        height, width = mask.shape
        x = CELL_PX * (index % 5) + (CELL_PX - width) // 2
        y = CELL_PX * (index // 5) + (CELL_PX - height) // 2
        rgb[y : y + height, x : x + width][mask] = pixels[mask]
        labels[y : y + height, x : x + width][mask] = index + 1
    return rgb, labels


def select_similar_pairs(objects, model_name):
    """Return the pairs nearest in color in which only the first object gets the first's label."""
    models = load_model(model_name), load_model("materials-gabor")
    scenes = [compose_objects([each]) for each in objects]
    labels = [[m.classify([View.of(rgb, mask)]).material for m in models] for rgb, mask in scenes]
    colors = [pixels[mask].mean(axis=0) for _, pixels, mask in objects]
    pairs = [
        (np.linalg.norm(colors[old] - colors[new]), old, new)
        for old, new in itertools.permutations(range(len(objects)), 2)
        if labels[old][0] == objects[old][0] not in (objects[new][0], *labels[new])
    ]
    return [(objects[old], objects[new]) for _, old, new in sorted(pairs)[:PAIR_COUNT]]


def iter_swap_frames(pairs, swap_times_s):
    """Yield frames in which each pair's object is replaced at its monotonic time."""
    previous = frame = None
    while True:
        are_swapped = [time.monotonic() >= time_s for time_s in swap_times_s]
        if are_swapped != previous:
            scene = compose_objects([p[s] for p, s in zip(pairs, are_swapped, strict=True)])
            previous, frame = are_swapped, tuple(map(serialize_image, scene))
        yield frame


def measure_swaps(arguments):
    pairs = select_similar_pairs(read_objects(arguments.recording), arguments.model)
    empty_frames = itertools.repeat(tuple(map(serialize_image, compose_objects([]))))
    last_seen_s, delays_s = {}, []

    def on_labels(labels):
        for detection in labels.detections:
            center = detection.bbox.center.position
            index = int(center.x // CELL_PX + 5 * (center.y // CELL_PX))
            last_seen_s[index, detection.results[0].hypothesis.class_id] = time.monotonic()

    with FailoverRig(model=arguments.model, memory_s=0.5) as rig:
        rig.node.create_subscription(Detection2DArray, "material_labels", on_labels, 100)
        lbcnin, _ = rig.start_both_nodes(empty_frames)
        for start in range(0, len(pairs), PAIRS_PER_SCENE):
            scene = pairs[start : start + PAIRS_PER_SCENE]
            old_labels = [(index, old[0]) for index, (old, _) in enumerate(scene)]
            swap_times_s = [np.inf] * len(scene)
            frames = iter_swap_frames(scene, swap_times_s)
            rig.play_frames(empty_frames, 1)
            last_seen_s.clear()
            rig.play_frames(frames, 8)
            old_labels = [key for key in old_labels if key in last_seen_s]
            kill_s = time.monotonic() + 0.5
            swap_times_s[:] = [kill_s + SWAP_OFFSETS_S[(start + i) % 3] for i in range(len(scene))]
            rig.play_frames(frames, 0.5)
            lbcnin.kill()
            rig.play_frames(frames, 4)
            lbcnin = rig.start_node("lbcnin_node", "answering", frames)
            rig.play_frames(frames, 5)
            delays_s += [last_seen_s[key] - swap_times_s[key[0]] for key in old_labels]
    name = "an object is swapped for one of similar colour before, during or after a takeover"
    gone_count = sum(delay_s < 2 for delay_s in delays_s)
    yield f"{name}: old label gone within 2 s", f"{gone_count} of {len(delays_s)} pairs"
    yield f"{name}: longest time with the old label", f"{max(delays_s):.2f} s"


def measure_sim_time(arguments):
    with FailoverRig(model=arguments.model, use_sim_time=True) as rig:
        publisher, is_done = rig.node.create_publisher(Clock, "/clock", 10), threading.Event()
        nodes = rig.start_both_nodes(build_frames())

        def publish_clock():
            message, start_s = Clock(), time.monotonic()
            for tick in itertools.takewhile(lambda _: not is_done.is_set(), itertools.count(1)):
                message.clock.sec, message.clock.nanosec = divmod(tick * 10**6, 10**9)
                publisher.publish(message)
                time.sleep(max(start_s + tick / 1000 - time.monotonic(), 0))

        thread = threading.Thread(target=publish_clock)
        thread.start()
        time.sleep(5)  # The models finish their last views.
        before = np.array([get_cpu_seconds(node) for node in nodes])
        time.sleep(arguments.seconds)
        cpu_s = [get_cpu_seconds(node) for node in nodes] - before
        is_done.set()
        thread.join()
    for name, load in zip(("lbcnin_node", "gabor_node"), cpu_s / arguments.seconds, strict=True):
        yield f"`use_sim_time` with `/clock` at 1 kHz: idle `{name}`", f"{load:.1%} of a core"


def measure_memory(arguments):
    percentiles_ms = []
    # With the default segment size, retransmitted images decide the percentile.
    os.environ.update(dict.fromkeys(PROFILE_VARIABLES, str(LARGE_IMAGES_PROFILE)))
    with FailoverRig(model=arguments.model, mask_ids="stable") as rig:
        for name in PROFILE_VARIABLES:  # The profile is for the camera alone.
            del os.environ[name]
        rig.start_both_nodes(build_frames())
        for object_count in (10, 1000):
            for first_id in range(11, object_count, 10):
                rig.play_frames(build_frames(first_id), 0.15)
            frames = build_frames()
            rig.play_frames(frames, 8)  # The labels settle.
            stamps = rig.play_frames(frames, arguments.seconds)
            time.sleep(0.5)
            latencies_s = [rig.latencies[stamp] for stamp in stamps if stamp in rig.latencies]
            percentiles_ms.append(1000 * np.percentile(latencies_s, 99))
    few_ms, many_ms = percentiles_ms
    yield (
        "99th percentile of latency with 1,000 objects remembered, against 10",
        f"{many_ms:.1f} ms against {few_ms:.1f} ms ({many_ms / few_ms:.2f}x)",
    )


SCENARIOS = {
    "respawn": measure_respawns,
    "swap": measure_swaps,
    "sim-time": measure_sim_time,
    "memory": measure_memory,
}


def run_scenario(scenario, arguments):
    return [[scenario, *row] for row in SCENARIOS[scenario](arguments)]


def write_results(new_rows):
    rows = list(csv.reader(RESULTS.read_text().splitlines()))[1:] if RESULTS.exists() else []
    replaced = {row[0] for row in new_rows}
    rows = [row for row in rows if row[0] not in replaced] + new_rows
    rows.sort(key=lambda row: list(SCENARIOS).index(row[0]))
    with RESULTS.open("w", newline="") as file:
        csv.writer(file, lineterminator="\n").writerows([("scenario", "measure", "result"), *rows])
    lines = ["| measure | result |", "|---|---|", *(f"| {row[1]} | {row[2]} |" for row in rows)]
    block = "<!-- failover -->\n\n{}\n\n<!-- end -->".format("\n".join(lines))
    PAGE.write_text(re.sub(r"(?s)<!-- failover -->.*?<!-- end -->", block, PAGE.read_text()))


def main():
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("scenarios", nargs="*", metavar="SCENARIO", help=", ".join(SCENARIOS))
    parser.add_argument("--respawns", type=int, default=100)
    parser.add_argument("--seconds", type=float, default=15.0, help="the length of a measurement")
    parser.add_argument("--model", default="materials-small", help="lbcnin_node's model")
    parser.add_argument(
        "--recording",
        type=Path,
        default=ROOT.parent / "shared/data/recordings/tabletop",
        help="for swap: a directory with rgb/, mask/ and recording.json",
    )
    parser.add_argument("--dry-run", action="store_true", help="only print the results")
    arguments = parser.parse_args()
    if unknown := set(arguments.scenarios) - SCENARIOS.keys():
        parser.error(f"unknown scenario: {', '.join(sorted(unknown))}")
    for scenario in arguments.scenarios or SCENARIOS:
        # Fast DDS reads its profile once per process.
        with multiprocessing.get_context("spawn").Pool(1) as pool:
            rows = pool.apply(run_scenario, (scenario, arguments))
        print(*(f"{name}: {result}" for _, name, result in rows), sep="\n", flush=True)
        if not arguments.dry_run:
            write_results(rows)


if __name__ == "__main__":
    main()
