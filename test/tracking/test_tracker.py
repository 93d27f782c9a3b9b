import cv2
import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from support.scenes import BLUE, GREEN, PERIOD_NS, RED, YELLOW, PipelineDriver

from texture_perception.core.classification import Role
from texture_perception.core.frame import DetectorLabel, Frame, Polygon, PolygonSet
from texture_perception.parameters.schema import Parameters
from texture_perception.pipeline.pipeline import Pipeline

colors = st.sampled_from([RED, GREEN, BLUE, YELLOW])
recodings = st.permutations(range(1, 9)).map(lambda values: [0, *values])


@given(
    block_colors=st.lists(colors, min_size=4, max_size=4),
    shifts=st.lists(st.tuples(st.integers(-18, 18), st.integers(-18, 18), recodings), max_size=8),
)
def test_ids_hold_through_camera_shake_whatever_the_mask_values(block_colors, shifts):
    boxes = (30, 30, 30, 40), (120, 40, 50, 30), (220, 60, 30, 30), (90, 150, 40, 50)

    def make_blocks(right, down):
        moved = [(x + right, y + down, width, height) for x, y, width, height in boxes]
        return zip(range(1, 5), moved, block_colors, strict=True)

    driver = PipelineDriver()
    first = driver.track_blocks(*make_blocks(0, 0))
    for right, down, values in shifts:
        assert driver.track_blocks(*make_blocks(right, down), values=values) == first


@given(colors, colors, st.integers(4, 14), st.integers(0, 25), st.randoms(use_true_random=False))
def test_crossing_objects_never_swap(back, front, speed, offset, random):
    driver, owners = PipelineDriver(), {}
    for travelled in range(0, 240, speed):
        blocks = (
            (1, (20 + travelled, 90, 40, 40), back),
            (2, (260 - travelled, 90 + offset, 40, 40), front),
        )
        values = [0, *random.sample(range(1, 255), 2)]
        for truth, given_id in driver.track_blocks(*blocks, values=values).items():
            assert owners.setdefault(given_id, truth) == truth
    assert len(owners) == 2 or back == front


@given(st.integers(1, 30), st.integers(0, 5), colors)
def test_an_object_is_found_again_after_an_occlusion(hidden_frames, speed, color):
    driver, static_block = PipelineDriver(), (2, (250, 180, 30, 30), RED)
    for index in range(hidden_frames + 6):
        block = (
            [] if 5 <= index < 5 + hidden_frames else [(1, (20 + speed * index, 40, 30, 30), color)]
        )
        ids = driver.track_blocks(*block, static_block, values=[0, 3 + index % 2, 4 - index % 2])
    assert ids == {1: "1", 2: "2"}


def test_an_object_passes_behind_a_larger_one():
    driver, occluder = PipelineDriver(), (2, (120, 60, 80, 120), BLUE)
    seen = {
        driver.track_blocks((1, (x, 100, 30, 30), RED), occluder).get(1) for x in range(40, 260, 5)
    }
    assert seen == {"2", None}


def test_identical_objects_that_cannot_be_told_apart_get_new_ids():
    driver = PipelineDriver()
    before = driver.track_blocks((1, (100, 100, 30, 30), RED), (2, (140, 100, 30, 30), RED))
    turned = (1, (120, 80, 30, 30), RED), (2, (120, 120, 30, 30), RED)
    assert not set(before.values()) & set(driver.track_blocks(*turned, values=[0, 5, 6]).values())


def test_steady_mask_values_resolve_the_ambiguity():
    driver = PipelineDriver()
    for x in range(10):
        before = driver.track_blocks(
            (1, (91 + x, 100, 30, 30), RED), (2, (131 + x, 100, 30, 30), RED)
        )
    assert driver.track_blocks((1, (120, 80, 30, 30), RED), (2, (120, 120, 30, 30), RED)) == before


def test_another_object_at_the_same_position_with_the_same_value_gets_a_new_id():
    driver, box = PipelineDriver(), (100, 100, 40, 40)
    assert [driver.track_blocks((1, box, color))[1] for color in (RED, RED, RED, BLUE)] == [*"1112"]


def test_two_objects_in_one_region_give_no_view_and_part_with_their_ids():
    driver = PipelineDriver(mask_kind="semantic")

    def track_pair(gap):
        return driver.track_blocks(
            (1, (100, 100, 40, 40), RED), (2, (140 + gap, 100, 30, 40), GREEN), values=[0, 1, 1]
        )

    apart = track_pair(4)
    assert len(track_pair(0)) == 1
    assert driver.pipeline.take_requests(Role.PRIMARY, 9) == []
    assert track_pair(4) == apart


def test_stable_values_are_the_ids():
    driver = PipelineDriver(mask_ids="stable", memory_s=0)
    assert driver.track_blocks((7, (10, 10, 30, 30), RED), (9, (99, 99, 30, 30), RED)) == {
        7: "7",
        9: "9",
    }
    driver.process_blocks()
    assert driver.pipeline.get_object_ids() == {"7", "9"}
    assert driver.track_blocks((9, (10, 10, 30, 30), RED)) == {9: "9"}


def test_untracked_polygons_keep_clear_of_stable_ids():
    pipeline, corners = (
        Pipeline(Parameters(mask_ids="stable")),
        np.float32([[0, 0], [20, 0], [0, 20]]),
    )
    for shift in range(2):
        outlines = PolygonSet((Polygon(corners, DetectorLabel("1")), Polygon(corners + 40 + shift)))
        objects = pipeline.process(Frame(0, "", np.zeros((99, 99, 3), np.uint8), outlines))
        assert [labelled.id for labelled in objects] == ["1", "untracked-1"]


def test_memory_is_bounded_in_time_and_in_number():
    driver = PipelineDriver(memory_s=0.5)
    driver.process_blocks((1, (10, 10, 30, 30), RED))
    for _ in range(16):
        driver.process_blocks()
    assert driver.pipeline.get_object_ids() == set()
    driver = PipelineDriver(mask_ids="stable", max_remembered=3)
    for value in range(1, 20):
        driver.process_blocks((value, (10, 10, 30, 30), RED))
    assert driver.pipeline.get_object_ids() == {"16", "17", "18", "19"}


@pytest.mark.parametrize("stamps", [[0, 0, 0], [9, 10, 1], [1, 2, 10**18]])
def test_odd_stamps_lose_no_object(stamps):
    driver = PipelineDriver()
    for x, stamp in enumerate(stamps):
        driver.stamp_ns = stamp - PERIOD_NS
        assert driver.track_blocks((1, (10 + 3 * x, 10, 30, 30), RED)) == {1: "1"}


@pytest.mark.parametrize(("name", "objects"), [("shelf", 4), ("orbit", 3)])
def test_recordings_with_shuffled_values_keep_one_id_an_object(data, name, objects):
    pipeline, pairs = Pipeline(Parameters()), set()
    for index, path in enumerate(sorted((data / "recordings" / name / "mask").iterdir())):
        truth = cv2.imread(str(path), cv2.IMREAD_UNCHANGED)
        image = cv2.imread(str(path.parents[1] / "rgb" / f"{path.stem}.jpg"))[..., ::-1]
        values = np.append(0, np.random.default_rng(index).permutation(255) + 1).astype(np.uint8)
        for labelled in pipeline.process(Frame(index * PERIOD_NS, "", image, values[truth])):
            x, y, width, height = labelled.box
            pairs.add((labelled.id, truth[y : y + height, x : x + width][labelled.mask][0]))
    assert len(pairs) == len(dict(pairs)) == objects


def test_rearranged_scenes_rarely_pass_an_id_to_another_object(data):
    pipeline, owners, swap_count = Pipeline(Parameters()), {}, 0
    for index, path in enumerate(sorted((data / "recordings" / "tabletop" / "mask").iterdir())):
        truth = cv2.imread(str(path), cv2.IMREAD_UNCHANGED)
        image = cv2.imread(str(path.parents[1] / "rgb" / f"{path.stem}.jpg"), cv2.IMREAD_COLOR_RGB)
        values = np.append(0, np.random.default_rng(index).permutation(255) + 1).astype(np.uint8)
        for labelled in pipeline.process(Frame(index * PERIOD_NS, "", image, values[truth])):
            x, y, width, height = labelled.box
            true_id = truth[y : y + height, x : x + width][labelled.mask][0]
            swap_count += owners.get(labelled.id, true_id) != true_id
            owners[labelled.id] = true_id
    assert swap_count <= 10
