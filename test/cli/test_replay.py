import csv
import json
import os
import re
import shutil
import signal
import subprocess
import sys
import time
from dataclasses import replace

import av
import numpy as np
import pytest
from support import bags, messages
from support.bags import IMAGE, MASK, PERIOD_NS, build_entries, write_bag
from support.detections import build_box_message
from support.messages import START_NS

from texture_perception.bags.reader import Bag, deserialize_record
from texture_perception.cli.main import main
from texture_perception.parameters.schema import Parameters
from texture_perception.replay.batch import create_jobs

FAST_OPTIONS = ["-p", "model:=materials-small", "-p", "device:=cpu"]
COMMAND = [sys.executable, "-m", "texture_perception", "replay", *FAST_OPTIONS]


def run_replay(*arguments):
    return main(["replay", *FAST_OPTIONS, "-p", "threads:=1", *map(str, arguments)])


def read_lines(path):
    return [json.loads(line) for line in path.read_text().splitlines()]


def list_names(directory):
    return sorted(path.name for path in directory.iterdir())


@pytest.fixture(scope="module")
def clean(tmp_path_factory):
    """A bag, and the .jsonl file that replay makes of it."""
    directory = tmp_path_factory.mktemp("clean")
    assert run_replay(write_bag(directory / "run.1"), "--out", directory / "out") == 0
    return directory / "run.1", directory / "out" / "run.1.jsonl"


def test_a_bag_with_no_object_names_the_parameters_to_check(clean, tmp_path, caplog):
    assert run_replay(clean[0], "--out", tmp_path, "-p", "roi:=[0,0,0.01,0.01]") == 0
    assert f"the masks on {MASK} mark no object" in caplog.text


def test_each_frame_has_its_objects_under_lasting_ids(clean):
    frames = read_lines(clean[1])
    assert [frame["stamp_ns"] for frame in frames] == [START_NS + i * PERIOD_NS for i in range(6)]
    ids = [item["id"] for item in frames[0]["objects"]]
    for index, frame in enumerate(frames):
        assert frame["frame_id"] == "camera"
        assert [item["id"] for item in frame["objects"]] == ids
        assert [tuple(item["bbox"]) for item in frame["objects"]] == bags.get_boxes(index)
    last = frames[-1]["objects"][0]
    assert set(last) >= {"id", "bbox", "material", "score", "ranking", "views", "source"}
    assert last["views"] >= 1


def delay_masks(entries):
    delayed = [
        (time_ns + 2 * 10**9 * (topic == MASK), topic, message)
        for time_ns, topic, message in entries
    ]
    return sorted(delayed, key=lambda entry: entry[0])


def encode_padded_bgr16(rgb, stamp_ns):
    return "/eye", messages.build_camera_image(rgb, "bgr16", stamp_ns, padding=3, big_endian=True)


def encode_png(labels, stamp_ns):
    return "/ids/compressed", messages.build_compressed_image(
        labels, ".png", "png", stamp_ns + 4 * 10**6
    )


def encode_polygons(labels, stamp_ns):
    return "/yolo", messages.build_yolo_detections(
        messages.extract_polygons(labels), (320, 240), stamp_ns
    )


@pytest.mark.parametrize(
    ("entries", "storage"),
    [
        (build_entries(), "mcap"),
        (build_entries(image=encode_padded_bgr16, mask=encode_png), "ros1"),
        (build_entries(mask=encode_polygons), "sqlite3"),
        (delay_masks(build_entries()), "mcap"),
    ],
)
def test_the_same_scene_gives_the_same_bytes(tmp_path, clean, entries, storage):
    assert run_replay(write_bag(tmp_path / "bag", entries, storage), "--out", tmp_path) == 0
    # Mask values are ids, and yolo_ros's polygons have classes instead.
    actual, expected = (
        re.sub(rb', "detector_\w+": "\w+"', b"", path.read_bytes())
        for path in (tmp_path / "bag.jsonl", clean[1])
    )
    assert actual == expected


def test_the_fallback_answers_for_what_the_main_model_has_not_reached(tmp_path, clean):
    settings = tmp_path / "slow.yaml"
    settings.write_text("/**:\n  ros__parameters:\n    views_per_frame: 1\n    fallback: false\n")
    sources = []
    for arguments in ([], ["-p", "fallback:=true"]):
        assert run_replay(clean[0], "--out", tmp_path, "--params-file", settings, *arguments) == 0
        first = read_lines(tmp_path / "run.1.jsonl")[0]
        sources.append([item["source"] for item in first["objects"]])
    assert sorted(sources[0]) == ["lbcnin", "none", "none"]
    assert sources[1].count("gabor-cnn") >= 2


def test_zero_stamps_pair_in_order_of_recording(tmp_path):
    entries = build_entries(
        image=lambda rgb, _: bags.build_rgb8_message(rgb, 0),
        mask=lambda labels, _: bags.build_mono8_message(labels, 0),
    )
    assert run_replay(write_bag(tmp_path / "bag", entries), "--out", tmp_path) == 0
    boxes = [
        [tuple(item["bbox"]) for item in time_ns["objects"]]
        for time_ns in read_lines(tmp_path / "bag.jsonl")
    ]
    assert boxes == [bags.get_boxes(index) for index in range(6)]


def test_a_damaged_frame_costs_that_frame_alone(tmp_path, caplog):
    entries = build_entries()
    entries[4] = (*entries[4][:2], replace(entries[4][2], data=entries[4][2].data[:99]))
    assert run_replay(write_bag(tmp_path / "bag", entries), "--out", tmp_path) == 0
    stamps = [frame["stamp_ns"] for frame in read_lines(tmp_path / "bag.jsonl")]
    assert stamps == [START_NS + index * PERIOD_NS for index in (0, 1, 3, 4, 5)]
    assert "truncated" in caplog.text


@pytest.mark.parametrize(
    ("entries", "cause"),
    [
        (
            build_entries(
                mask=lambda labels, time_ns: bags.build_mono8_message(
                    labels, time_ns + 3600 * 10**9
                )
            ),
            "3600",
        ),
        (
            build_entries(
                image=lambda rgb, time_ns: (IMAGE, messages.build_image(rgb, "xyz", time_ns))
            ),
            "encoding 'xyz'",
        ),
        (build_entries()[::2], "no mask topic"),
    ],
)
def test_a_refusal_names_its_cause_and_keeps_earlier_output(tmp_path, capsys, entries, cause):
    out = tmp_path / "out"
    out.mkdir()
    (out / "bag.jsonl").write_text("earlier")
    assert run_replay(write_bag(tmp_path / "bag", entries), "--out", out, "--video", "--bag") == 1
    assert cause in capsys.readouterr().err
    assert list_names(out) == ["bag.jsonl"]
    assert (out / "bag.jsonl").read_text() == "earlier"


def test_the_video_and_the_bag_show_what_the_lines_say(tmp_path, clean):
    for _ in range(2):
        assert run_replay(clean[0], "--out", tmp_path, "--video", "--bag-overlay") == 0
    assert list_names(tmp_path) == ["run.1.jsonl", "run.1.labels", "run.1.mp4"]
    with av.open(tmp_path / "run.1.mp4") as video:
        stream = video.streams.video[0]
        codec = stream.codec_context
        assert (codec.name, codec.pix_fmt, stream.average_rate) == ("h264", "yuv420p", 30)
        images = [frame.to_ndarray(format="rgb24") for frame in video.decode(stream)]
    assert len(images) == 6
    assert images[0][-5, 5] == pytest.approx((70, 90, 120), abs=4)
    written = Bag(tmp_path / "run.1.labels")
    names = "labels", "details", "info", "overlay", "mask", "finished"
    assert set(written.topics) == {f"/material_{name}" for name in names}
    published = [
        deserialize_record(record) for record in written.iter_records({"/material_labels"})
    ]
    for message, frame in zip(published, read_lines(clean[1]), strict=True):
        labels = [(item.id, item.results[0].hypothesis.class_id) for item in message.detections]
        assert labels == [(item["id"], item["material"]) for item in frame["objects"]]


def read_topic(path, topic):
    return [deserialize_record(record) for record in Bag(path).iter_records({topic})]


def test_the_csv_file_and_the_bag_have_each_object_once(tmp_path, clean, capsys):
    assert run_replay(clean[0], "--out", tmp_path, "--csv", "--bag", "-p", "threshold:=0.01") == 0
    last = read_lines(tmp_path / "run.1.jsonl")[-1]["objects"]
    expected = [(item["id"], item["material"]) for item in last]
    with (tmp_path / "run.1.objects.csv").open(newline="") as file:
        rows = list(csv.DictReader(file))
    assert [(row["id"], row["material"]) for row in rows] == expected
    spans = {(row["first_stamp_ns"], row["last_stamp_ns"], row["frame_count"]) for row in rows}
    assert spans == {(str(START_NS), str(START_NS + 5 * PERIOD_NS), "6")}
    console, materials = capsys.readouterr().out, [material for _, material in expected]
    assert all(f"{materials.count(name)} {name}" in console for name in materials)

    output = tmp_path / "run.1.labels"
    (finished,) = read_topic(output, "/material_finished")
    assert [(d.id, d.results[0].hypothesis.class_id) for d in finished.detections] == expected
    (info,) = read_topic(output, "/material_info")
    class_ids = {entry.class_name: entry.class_id for entry in info.class_map}
    assert set(materials) & set(class_ids)
    values = np.array([255, *(class_ids.get(name, 255) for name in materials)])
    mask = read_topic(output, "/material_mask")[-1]
    assert np.array_equal(mask.data.reshape(240, 320), values[bags.render_scene(5)[1]])


def test_materials_limits_every_output(tmp_path, clean):
    assert run_replay(clean[0], "--out", tmp_path, "--bag", "-p", "materials:=stone,wood") == 0
    (info,) = read_topic(tmp_path / "run.1.labels", "/material_info")
    assert [entry.class_name for entry in info.class_map] == ["stone", "wood"]
    objects = [item for frame in read_lines(tmp_path / "run.1.jsonl") for item in frame["objects"]]
    assert {name for item in objects for name, _ in item["ranking"]} == {"stone", "wood"}
    assert {item["material"] for item in objects} <= {"stone", "wood", "unknown"}


def test_an_unknown_material_is_refused_once_for_all_bags(tmp_path, clean, capsys):
    copy = shutil.copytree(clean[0], tmp_path / "copy")
    assert run_replay(clean[0], copy, "--out", tmp_path / "out", "-p", "materials:=kevlar") == 1
    assert capsys.readouterr().err.count("kevlar") == 1


@pytest.mark.parametrize("storage", ["mcap", "sqlite3"])
def test_a_box_topic_is_found_and_its_labels_pass_through(tmp_path, storage):
    def encode_boxes(_, stamp_ns):
        boxes = bags.get_boxes((stamp_ns - START_NS) // PERIOD_NS)
        return "/detections", build_box_message(boxes, stamp_ns)

    bag = write_bag(tmp_path / "bag", build_entries(2, mask=encode_boxes), storage)
    assert run_replay(bag, "--out", tmp_path) == 0
    objects = read_lines(tmp_path / "bag.jsonl")[-1]["objects"]
    assert {tuple(o["bbox"]): (o["detector_id"], o["detector_class"]) for o in objects} == {
        box: (str(100 + index), f"class_{index}") for index, box in enumerate(bags.get_boxes(1))
    }


def test_a_grid_needs_only_the_image(tmp_path):
    bag = write_bag(tmp_path / "bag", build_entries(2)[::2])
    assert run_replay(bag, "--out", tmp_path, "-psegmenter:=grid", "-pgrid_size:=[2, 1]") == 0
    for frame in read_lines(tmp_path / "bag.jsonl"):
        assert [item["bbox"] for item in frame["objects"]] == [[0, 0, 160, 240], [160, 0, 160, 240]]
        assert all(item["views"] for item in frame["objects"])


def test_help_lists_every_parameter(capsys):
    with pytest.raises(SystemExit):
        main(["replay", "--help"])
    text = capsys.readouterr().out
    assert all(f"  {name}:=" in text for name in Parameters.model_fields)


def test_compare_sets_the_exit_status_and_leaves_the_earlier_output(tmp_path, clean, capsys):
    bag, output = clean
    assert run_replay(bag, "--compare", output.parent) == 0
    assert "no change" in capsys.readouterr().out
    frames = read_lines(output)
    frames[-1]["objects"][0]["material"] = "rubber"
    edited = tmp_path / output.name
    edited.write_text("\n".join(map(json.dumps, frames)))
    assert run_replay(bag, "--compare", edited) == 3
    assert "was rubber and is now" in capsys.readouterr().out
    assert run_replay(bag, "--compare", tmp_path, "--out", tmp_path) == 1
    assert read_lines(edited) == frames
    assert run_replay(bag, "--compare", bag) == 1


def test_several_bags_in_parallel_with_equal_names_and_a_bad_one(tmp_path, clean):
    copies = [shutil.copytree(clean[0], tmp_path / day / "run") for day in ("monday", "friday")]
    arguments = [copies[0], tmp_path / "absent", copies[1], "--out", tmp_path / "out"]
    arguments += ["-p", "threads:=2"]
    result = subprocess.run([*COMMAND, *arguments], capture_output=True, text=True, check=False)
    assert result.returncode == 1
    assert "absent: no such file" in result.stderr
    assert list_names(tmp_path / "out") == ["friday-run.jsonl", "monday-run.jsonl"]
    assert {path.read_bytes() for path in (tmp_path / "out").iterdir()} == {clean[1].read_bytes()}


def test_output_names_are_distinct(tmp_path):
    paths = [tmp_path / name for name in ("a/x.mcap", "a/x.bag", "a/y.db3", "a/../a/y.db3")]
    assert [job.name for job in create_jobs(paths)] == ["a-x.mcap", "a-x.bag", "y"]


@pytest.mark.parametrize("bag_count", [1, 2])
def test_ctrl_c_leaves_no_traceback_and_no_half_output(tmp_path, bag_count):
    long = write_bag(tmp_path / "long", build_entries(300), compression="storage")
    copies = [shutil.copytree(long, tmp_path / f"copy{index}") for index in range(bag_count)]
    out = tmp_path / "out"
    arguments = [*COMMAND, *copies, "--out", out, "--video", "-p", "threads:=2"]
    with subprocess.Popen(
        arguments, stderr=subprocess.PIPE, text=True, start_new_session=True
    ) as run:
        while run.poll() is None and not list(out.glob(".replay-*/*/*.jsonl")):
            time.sleep(0.01)
        os.killpg(run.pid, signal.SIGINT)
        assert "Traceback" not in run.communicate(timeout=60)[1]
    assert (run.returncode, list_names(out)) == (130, [])
