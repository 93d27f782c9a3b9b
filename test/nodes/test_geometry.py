"""Depth through a real node, over DDS."""

import itertools
import json
import time

import numpy as np
import psutil
import pytest
from diagnostic_msgs.msg import DiagnosticArray
from rclpy.qos import DurabilityPolicy, QoSProfile
from sensor_msgs.msg import PointCloud2
from support import bags, depth_scenes, messages
from support.depth_scenes import BRICK, CAN, DEPTH, INFO
from support.ros import list_materials, to_value_dict, wait_until
from vision_msgs.msg import Detection3DArray
from visualization_msgs.msg import MarkerArray

from texture_perception.nodes.graph import import_message_class

PERIOD_NS = 100_000_000
# The scene shows gravel. With this selection it is stone, whatever the model's exact scores.
SELECTION = {"materials": "stone,water", "threshold": 0.0}
PARAMETERS = {"depth": DEPTH[1:], **SELECTION}


class DepthCamera:
    """Streams the scene to and fro. `alter` may change a message, or return None to drop it."""

    def __init__(self, robot, alter=lambda topic, message: message):
        self.alter = alter
        self._robot, self._publishers = robot, {}
        scene = depth_scenes.render_samples()
        self._samples = enumerate(itertools.cycle(scene + scene[::-1]))
        robot.repeat(self._publish_sample)

    def _publish_sample(self):
        index, sample = next(self._samples)
        for topic, original in depth_scenes.build_sample_messages(
            sample, messages.START_NS + index * PERIOD_NS
        ):
            if message := self.alter(topic, original):
                self.publish(topic, message)
        time.sleep(PERIOD_NS / 1e9)

    def publish(self, topic, message, qos=10):
        kind = message.__msgtype__
        if topic not in self._publishers:
            name = topic if topic == "/tf" else topic[1:]
            self._publishers[topic] = self._robot.probe.create_publisher(
                import_message_class(kind), name, qos
            )
        self._publishers[topic].publish(bytes(messages.STORE.serialize_cdr(message, kind)))


def wait_for_message(received, condition):
    seen = len(received)
    return wait_until(lambda: next(filter(condition, received[seen:]), None), "3D output")


def list_workers(node):
    children = psutil.Process(node.popen.pid).children()
    return [child for child in children if "--multiprocessing-fork" in child.cmdline()]


def to_list(vector):
    return [vector.x, vector.y, vector.z]


def test_a_node_publishes_boxes_properties_markers_and_points_and_outlives_its_worker(robot):
    boxes = robot.listen(Detection3DArray, "material_objects")
    details = robot.listen(DiagnosticArray, "material_details")
    markers = robot.listen(MarkerArray, "material_markers")
    clouds = robot.listen(PointCloud2, "material_cloud")
    node = robot.start_node("lbcnin_node", PARAMETERS)
    DepthCamera(robot)

    found = wait_for_message(
        boxes, lambda m: len(m.detections) == 2 and m.header.frame_id == "world"
    )
    assert {each.id for each in found.detections} == set(list_materials(robot.labels[-1]))
    ordered = sorted(found.detections, key=lambda each: each.bbox.center.position.y)
    for each, solid in zip(ordered, (BRICK, CAN), strict=True):
        assert to_list(each.bbox.size) == pytest.approx(sorted(solid.edges, reverse=True), rel=0.08)
        assert to_list(each.bbox.center.position) == pytest.approx(solid.pose.position, abs=0.005)

    described = wait_for_message(
        details, lambda m: all("mass_kg" in to_value_dict(s) for s in m.status)
    )
    for status in map(to_value_dict, described.status):
        assert len(json.loads(status["volume_m3"])) == 3
        mass_kg, volume_m3 = (json.loads(status[key])[1] for key in ("mass_kg", "volume_m3"))
        assert 1500 < mass_kg / volume_m3 < 2850
    drawn = wait_for_message(markers, lambda m: len(m.markers) == 5).markers
    assert {marker.text.split(":")[0] for marker in drawn if marker.text} == {
        each.id for each in ordered
    }
    cloud = wait_for_message(clouds, lambda m: m.width and m.header.frame_id == "world")
    heights = np.frombuffer(cloud.data, "<f4").reshape(cloud.width, -1)[:, 2]
    assert heights.max() == pytest.approx(CAN.edges[2], abs=0.01)

    (worker,) = list_workers(node)
    assert not any("open3d" in part.path for part in psutil.Process(node.popen.pid).memory_maps())
    worker.kill()
    robot.wait_for_diagnosis("lbcnin_node", "3D worker ended")
    robot.wait_for_labels()
    wait_for_message(boxes, lambda m: len(m.detections) == 2)

    (worker,) = list_workers(node)
    assert node.interrupt() == 0
    assert "Traceback" not in node.log
    assert not worker.is_running()


def test_missing_camera_info_and_unaligned_depth_are_named_and_give_no_boxes(robot):
    def from_another_camera(topic, message):
        if topic == DEPTH:
            message.header.frame_id = "infrared"
        return None if topic == INFO else message

    boxes = robot.listen(Detection3DArray, "material_objects")
    robot.start_node("lbcnin_node", PARAMETERS)
    camera = DepthCamera(robot, from_another_camera)
    assert (
        "camera/color/camera_info"
        in robot.wait_for_diagnosis("lbcnin_node", "no camera_info")["message"]
    )

    once = QoSProfile(depth=1, durability=DurabilityPolicy.TRANSIENT_LOCAL)
    camera.publish(INFO, depth_scenes.build_camera_info(), once)
    assert "'infrared'" in robot.wait_for_diagnosis("lbcnin_node", "not aligned")["message"]
    assert len(robot.wait_for_labels().detections) == 2
    assert not boxes

    camera.alter = lambda topic, message: None if topic == INFO else message
    wait_for_message(boxes, lambda m: len(m.detections) == 2)
    robot.wait_for_diagnosis("lbcnin_node", "labelling 2 objects")


def test_without_open3d_labels_flow_and_the_cause_is_named(robot, tmp_path):
    (tmp_path / "sitecustomize.py").write_text("import sys\nsys.modules['open3d'] = None\n")
    robot.start_node("lbcnin_node", PARAMETERS, {"PYTHONPATH": str(tmp_path)})
    DepthCamera(robot)
    robot.wait_for_diagnosis("lbcnin_node", "pip install open3d")
    assert len(robot.wait_for_labels().detections) == 2


def test_a_mistake_in_the_table_stops_the_node_as_a_bad_parameter(robot, tmp_path):
    table = tmp_path / "mine.yaml"
    table.write_text("wood:\n  density_kg_m3: [0.5, 0.7]\n")
    node = robot.start_node("lbcnin_node", {**PARAMETERS, "material_table": table})
    assert node.wait_for_exit() == 2
    assert "wood.density_kg_m3" in node.log


def test_inconsistent_inputs_are_named_and_unambiguous_ones_are_measured(robot):
    def edit(topic, message):
        for case in cases:
            message = depth_scenes.edit_message(topic, message, case)
        return message

    # The faults overlap, so that no valid depth can meet a valid matrix at the change.
    cases = ["matrix for 320x240", "tenths"]
    boxes = robot.listen(Detection3DArray, "material_objects")
    node = robot.start_node("lbcnin_node", PARAMETERS)
    DepthCamera(robot, edit)
    assert INFO[1:] in robot.wait_for_diagnosis("lbcnin_node", "principal point")["message"]
    node.wait_for_log("principal point")
    cases = ["tenths"]
    assert DEPTH[1:] in robot.wait_for_diagnosis("lbcnin_node", "set depth_scale")["message"]
    assert not boxes
    cases = ["zero K"]
    wait_for_message(boxes, lambda message: len(message.detections) == 2)


def test_depth_scale_sets_the_unit_and_a_tree_that_lacks_the_camera_is_named(robot):
    def edit(topic, message):
        message = depth_scenes.edit_message(topic, message, "tenths")
        return depth_scenes.edit_message(topic, message, "no static transform")

    boxes = robot.listen(Detection3DArray, "material_objects")
    robot.start_node("lbcnin_node", PARAMETERS | {"depth_scale": 0.0001})
    DepthCamera(robot, edit)
    assert "'camera'" in robot.wait_for_diagnosis("lbcnin_node", "not fused")["message"]
    detections = wait_for_message(boxes, lambda message: len(message.detections) == 2).detections
    assert sorted(each.bbox.size.x for each in detections) == pytest.approx([0.115, 0.16], rel=0.08)


def test_the_depth_segmenter_labels_and_measures_from_a_body_frame_with_no_mask(robot):
    def edit(topic, message):
        is_mask = topic == bags.MASK
        return None if is_mask else depth_scenes.edit_message(topic, message, "body frame")

    boxes = robot.listen(Detection3DArray, "material_objects")
    robot.start_node("lbcnin_node", PARAMETERS | {"segmenter": "depth"})
    DepthCamera(robot, edit)
    robot.wait_for_labels(lambda labels: list(list_materials(labels).values()) == ["stone"] * 2)
    message = wait_for_message(
        boxes, lambda m: len(m.detections) == 2 and m.header.frame_id == "world"
    )
    heights = sorted(each.bbox.center.position.z for each in message.detections)
    assert heights == pytest.approx([BRICK.pose.position[2], CAN.pose.position[2]], abs=0.01)


def test_without_depth_the_details_have_friction_and_no_worker_runs(robot):
    details = robot.listen(DiagnosticArray, "material_details")
    node = robot.start_node("lbcnin_node", SELECTION)
    DepthCamera(robot)
    message = wait_for_message(details, lambda m: m.status and m.status[0].message == "stone")
    values = to_value_dict(message.status[0])
    assert json.loads(values["friction"]) == [0.6, 1.0]
    assert "size_m" not in values
    assert not list_workers(node)
