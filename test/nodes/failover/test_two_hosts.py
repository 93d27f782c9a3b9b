"""gabor_node and the camera on a robot, lbcnin_node on a GPU host: two network namespaces."""

import contextlib
import os
import signal
import subprocess
import time

import pytest
from diagnostic_msgs.msg import DiagnosticArray
from support.live_camera import (
    IMAGE,
    MASK,
    PERIOD_NS,
    LiveCamera,
    assert_each_id_marks_one_object,
    encode_jpeg,
    encode_png,
    get_frame_index,
    map_ids_by_object,
)
from support.ros import (
    Process,
    RosTestHarness,
    build_node_command,
    build_script_command,
    get_sources,
    wait_until,
)

from texture_perception.nodes.failover.state_machine import Heartbeat, State
from texture_perception.nodes.failover.transport import HEARTBEATS

ADDRESSES = "10.213.0.1", "10.213.0.2"
NAMESPACE = "/two_hosts"


def run_ip(arguments):
    return subprocess.check_output(["ip", *arguments.split()], stderr=subprocess.DEVNULL, text=True)


@pytest.fixture
def hosts():
    names = [f"materials-{os.getpid()}-{side}" for side in ("robot", "gpu")]
    with contextlib.ExitStack() as stack:
        for name in names:
            try:
                run_ip(f"netns add {name}")
            except (OSError, subprocess.CalledProcessError):
                pytest.skip("needs iproute2, and the right to make network namespaces")
            stack.callback(run_ip, f"netns delete {name}")
        run_ip(f"link add veth0 netns {names[0]} type veth peer name veth0 netns {names[1]}")
        for name, address in zip(names, ADDRESSES, strict=True):
            run_ip(f"-n {name} address add {address}/24 dev veth0")
            run_ip(f"-n {name} link set veth0 up")
            run_ip(f"-n {name} link set lo up")
        # The link runs up to a second later, and Fast DDS lists the interfaces only as it starts.
        wait_until(
            lambda: all("state UP" in run_ip(f"-n {name} link show veth0") for name in names)
        )

        def start_on_host(host, command):
            # Two hosts share no memory, so each gets its own /dev/shm.
            isolated = ["sh", "-c", 'mount -t tmpfs shm /dev/shm && exec "$@"', "sh", *command]
            environment = {
                "ROS_STATIC_PEERS": ADDRESSES[1 - host],
                "ROS_LOCALHOST_ONLY": "0",
            }
            process = Process(["ip", "netns", "exec", names[host], *isolated], environment)
            stack.callback(process.send_signal, signal.SIGKILL)
            stack.callback(process.interrupt)
            return process

        yield start_on_host, names[1]


def run_robot(gpu_host, outage_s):
    """Runs in the robot's network namespace: cut and restore the link, and check the labels."""
    with RosTestHarness(NAMESPACE) as robot:
        heartbeats = robot.listen(HEARTBEATS.message_class, HEARTBEATS.name, HEARTBEATS.qos)
        details = robot.listen(DiagnosticArray, "material_details")

        def wait_for_state(role, state):
            start = len(heartbeats)

            def find_heartbeat():
                parsed = (Heartbeat.model_validate_json(each.data) for each in heartbeats[start:])
                return next((h for h in parsed if (h.role.value, h.state) == (role, state)), None)

            return wait_until(find_heartbeat, f"the {role} node to be {state}")

        def show_objects(*indices):
            camera.shown = indices
            labels = robot.wait_for_labels(lambda labels: len(labels.detections) == len(indices))
            return map_ids_by_object(labels)

        topics = f"{IMAGE}/compressed", f"{MASK}/compressed"
        camera = LiveCamera(robot, encode_jpeg, encode_png, topics=topics, shown=(0,))
        robot.start_node("gabor_node")
        wait_until(lambda: "lbcnin" in get_sources(details).values())
        wait_until(lambda: wait_for_state("fallback", State.STANDBY).received_cursor)
        # A start on a busy machine raises the timeout for some seconds.
        wait_until(lambda: wait_for_state("primary", State.ACTIVE).timeout_s < 1)
        ids_before, start = map_ids_by_object(robot.wait_for_labels()), len(robot.labels) - 1

        run_ip(f"-n {gpu_host} link set veth0 down")
        wait_for_state("fallback", State.ACTIVE)
        ids_in_outage = show_objects(0, 1)
        time.sleep(float(outage_s))

        run_ip(f"-n {gpu_host} link set veth0 up")
        wait_for_state("fallback", State.STANDBY)
        wait_until(lambda: get_sources(details).get(ids_in_outage[1]) == "lbcnin")
        ids = show_objects(0, 1, 2)  # Each node has now assigned an id after a takeover.
        assert ids_before.items() < ids_in_outage.items() < ids.items()
        assert_each_id_marks_one_object(robot.labels)

        received = robot.labels[start:]
        assert all(map_ids_by_object(labels).items() <= ids.items() for labels in received)
        indices = [get_frame_index(labels) for labels in received]
        missed_s = (max(indices) - min(indices) + 1 - len(set(indices))) * PERIOD_NS / 1e9
        print(f"missed {missed_s:.2f} s, {len(indices) - len(set(indices))} duplicates")
        assert missed_s < 1
        assert len(indices) == len(set(indices))


def test_labels_and_ids_survive_an_outage_of_the_link(hosts):
    start_on_host, gpu_host = hosts
    lbcnin = start_on_host(1, build_node_command("lbcnin_node", NAMESPACE, {}))
    script = f"import runpy; runpy.run_path({__file__!r})['run_robot'](*sys.argv[1:])"
    robot = start_on_host(0, build_script_command(script, gpu_host, "2"))
    assert robot.wait_for_exit() == 0, robot.log
    assert "image_raw/compressed (sensor_msgs/msg/CompressedImage" in lbcnin.log
    assert "took over from gabor_node" in lbcnin.log
