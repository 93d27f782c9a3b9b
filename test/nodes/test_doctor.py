"""doctor against live topics."""

import time

from sensor_msgs.msg import CameraInfo
from support.live_camera import MASK, LiveCamera, encode_offset_mask

from texture_perception.nodes.doctor.live_topics import inspect_live_topics
from texture_perception.parameters.schema import Parameters


def test_a_working_camera_and_a_misnamed_one(robot):
    LiveCamera(robot, topics=("camera/rgb/image_raw", MASK))
    (fault,) = inspect_live_topics(Parameters(), robot.namespace)
    assert (fault.subject, fault.is_ok) == ("image", False)
    assert f"image:={robot.namespace}/camera/rgb/image_raw" in fault.message

    (finding,) = inspect_live_topics(Parameters(image="camera/rgb/image_raw"), robot.namespace)
    assert finding.is_ok
    assert "3 objects" in finding.message


def test_the_depth_segmenter_needs_only_its_topics(robot):
    LiveCamera(robot)
    parameters = Parameters(segmenter="depth", depth=MASK)
    (fault,) = inspect_live_topics(parameters, robot.namespace)
    assert (fault.subject, fault.is_ok) == ("camera_info", False)

    publisher = robot.probe.create_publisher(CameraInfo, "camera/color/camera_info", 1)
    robot.repeat(lambda: (publisher.publish(CameraInfo()), time.sleep(0.1)))
    (finding,) = inspect_live_topics(parameters, robot.namespace)
    assert finding.is_ok


def test_stamps_that_never_pair_with_and_without_a_running_node(robot):
    LiveCamera(robot, mask=encode_offset_mask)
    (fault,) = inspect_live_topics(Parameters(), robot.namespace)
    assert fault.is_ok is False
    assert "two clocks" in fault.message

    robot.start_node("lbcnin_node")
    robot.wait_for_diagnosis("lbcnin_node", "two clocks")
    (report,) = inspect_live_topics(Parameters(), robot.namespace)
    assert (report.subject, report.is_ok) == (f"{robot.namespace}/lbcnin_node", False)
    assert "two clocks" in report.message


def test_nodes_in_another_namespace_are_pointed_out(robot):
    robot.start_node("gabor_node")
    robot.wait_for_diagnosis("gabor_node")
    hint, *_ = inspect_live_topics(Parameters(), "")
    assert hint.is_ok is None
    assert "--namespace" in hint.message
    assert robot.namespace in hint.message
