"""The two nodes together: each is killed, suspended and restarted while a camera streams."""

import re
import signal
from collections import Counter

from diagnostic_msgs.msg import DiagnosticArray, DiagnosticStatus
from support import bags
from support.live_camera import (
    PERIOD_NS,
    LiveCamera,
    assert_each_id_marks_one_object,
    get_frame_index,
    map_ids_by_object,
)
from support.ros import get_sources, list_materials, wait_until
from vision_msgs.msg import Detection2DArray

ACTIVATED, DEACTIVATED = "Publishing material_labels", "No longer publishing"


def wait_for_new_frame(robot, camera):
    """The labels of a frame that is yet to be sent."""
    sent = camera.sent[-1] if camera.sent else -1
    return robot.wait_for_labels(lambda labels: get_frame_index(labels) > sent + 1)


def list_duplicate_frames(robot):
    return [
        index for index, count in Counter(map(get_frame_index, robot.labels)).items() if count > 1
    ]


def test_labels_and_ids_survive_the_death_of_either_node(robot):
    details = robot.listen(DiagnosticArray, "material_details")
    camera = LiveCamera(robot, shown=(0, 1))
    gabor = robot.start_node("gabor_node")
    wait_until(lambda: details and set(get_sources(details).values()) == {"gabor-cnn"})
    ids = map_ids_by_object(robot.labels[-1])

    lbcnin = robot.start_node("lbcnin_node")
    gabor.wait_for_log(DEACTIVATED)
    wait_until(lambda: "lbcnin" in get_sources(details).values())
    assert map_ids_by_object(robot.labels[-1]) == ids

    robot.wait_for_diagnosis("lbcnin_node", "labelling")
    robot.wait_for_diagnosis("lbcnin_node", "labelling")
    by_lbcnin = {id_ for id_, source in get_sources(details).items() if source == "lbcnin"}
    before, takeovers = list_materials(robot.labels[-1]), gabor.log.count(ACTIVATED)
    lbcnin.send_signal(signal.SIGKILL)
    gabor.wait_for_log(ACTIVATED, times=takeovers + 1)
    assert re.search("took over from lbcnin_node.*was silent", gabor.log)
    after = wait_for_new_frame(robot, camera)
    assert map_ids_by_object(after) == ids
    assert all(list_materials(after)[id_] == before[id_] for id_ in by_lbcnin)

    camera.shown = (0, 1, 2)
    ids = map_ids_by_object(robot.wait_for_labels(lambda labels: len(labels.detections) == 3))
    lbcnin = robot.start_node("lbcnin_node")
    lbcnin.wait_for_log(ACTIVATED)
    assert map_ids_by_object(wait_for_new_frame(robot, camera)) == ids

    gabor.send_signal(signal.SIGKILL)
    gabor.wait_for_exit()
    assert map_ids_by_object(wait_for_new_frame(robot, camera)) == ids

    gabor = robot.start_node("gabor_node")
    robot.wait_for_diagnosis("gabor_node", "standing by")
    robot.wait_for_diagnosis("gabor_node", "standing by")  # By now it has been sent the objects.
    assert lbcnin.interrupt() == 0
    assert map_ids_by_object(wait_for_new_frame(robot, camera)) == ids

    assert_each_id_marks_one_object(robot.labels)
    assert len(list_duplicate_frames(robot)) <= 2


def test_the_standby_classifies_views_and_takes_over_from_a_suspended_node(robot):
    lbcnin = robot.start_node("lbcnin_node")
    lbcnin.wait_for_log(ACTIVATED)
    gabor = robot.start_node("gabor_node")
    assert robot.wait_for_diagnosis("gabor_node", "standing by")["views_encoded"] == "0"

    camera = LiveCamera(robot, lag=8)
    wait_until(lambda: int(robot.wait_for_diagnosis("gabor_node")["views_encoded"]) > 0)
    ids = map_ids_by_object(wait_for_new_frame(robot, camera))

    robot.wait_for_diagnosis("lbcnin_node", "labelling")
    hand_backs = lbcnin.log.count(ACTIVATED)
    lbcnin.send_signal(signal.SIGSTOP)
    gabor.wait_for_log(ACTIVATED)
    assert map_ids_by_object(wait_for_new_frame(robot, camera)) == ids

    lbcnin.send_signal(signal.SIGCONT)
    lbcnin.wait_for_log(ACTIVATED, times=hand_backs + 1)
    assert map_ids_by_object(wait_for_new_frame(robot, camera)) == ids
    assert_each_id_marks_one_object(robot.labels)
    assert len(list_duplicate_frames(robot)) <= 2


def test_a_duplicate_node_stands_by_and_is_reported(robot):
    camera = LiveCamera(robot)
    robot.start_node("lbcnin_node").wait_for_log(ACTIVATED)
    ids = map_ids_by_object(wait_for_new_frame(robot, camera))
    duplicate = robot.start_node("lbcnin_node")
    duplicate.wait_for_log("duplicate node: lbcnin_node@")
    diagnosis = robot.wait_for_diagnosis("lbcnin_node", "duplicate node")
    assert diagnosis["level"] == DiagnosticStatus.WARN
    assert map_ids_by_object(wait_for_new_frame(robot, camera)) == ids
    assert len(list_duplicate_frames(robot)) <= 2


def test_a_swapped_object_loses_its_label_and_each_object_finishes_once(robot):
    def render_with_gravel_for_wood(index):
        rgb, labels = bags.render_scene(index)
        rgb[labels == 1] = (
            rgb[labels == 2] / rgb[labels == 2].mean() * 0.7 * rgb[labels == 1].mean(0)
        )
        return rgb, labels

    def get_first_material():
        labels = robot.wait_for_labels()
        return list_materials(labels)[map_ids_by_object(labels)[0]]

    finished = robot.listen(Detection2DArray, "material_finished")
    details = robot.listen(DiagnosticArray, "material_details")
    parameters = {"memory_s": 0.5, "threshold": 0.3}
    lbcnin, _ = (robot.start_node(name, parameters) for name in ("lbcnin_node", "gabor_node"))
    camera = LiveCamera(robot)
    wait_until(lambda: set(get_sources(details).values()) == {"lbcnin"})
    robot.wait_for_diagnosis("gabor_node", "standing by")
    ids, old_material = map_ids_by_object(robot.labels[-1]), get_first_material()
    assert old_material != "unknown"
    camera.shown = (0, 1)
    wait_until(lambda: finished)

    lbcnin.send_signal(signal.SIGKILL)
    camera.render, swap_index = render_with_gravel_for_wood, camera.sent[-1]
    robot.wait_for_labels(lambda labels: get_frame_index(labels) > swap_index)
    resume_index = get_frame_index(robot.labels[-1])
    robot.wait_for_labels(lambda labels: get_frame_index(labels) > resume_index + 1.5e9 / PERIOD_NS)
    assert get_first_material() != old_material

    remaining_ids = map_ids_by_object(robot.labels[-1]).values()
    camera.stop()
    expected = {*ids.values(), *remaining_ids}
    wait_until(lambda: sum(len(message.detections) for message in finished) >= len(expected))
    assert sorted(id_ for message in finished for id_ in list_materials(message)) == sorted(
        expected
    )
