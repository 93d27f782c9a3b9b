import numpy as np
import pytest
from support.scenes import BLUE, GREEN, RED, YELLOW, PipelineDriver, make_stripes, make_verdict

from texture_perception.core.classification import Role

CAN = make_stripes(RED, GREEN, 60, vertical=True)
GRAY, BEIGE = (120, 120, 120), (142, 120, 98)
METAL, UNSURE = make_verdict("metal"), make_verdict("metal", 0.6)


def collect_requests(frames, verdict=METAL, **parameters):
    driver, requests = PipelineDriver(**parameters), []
    for blocks in frames:
        driver.process_blocks(*blocks)
        requests += driver.answer_requests(verdict)
    return requests


def count_pixels(request):
    return int((request.view.mask > 0).sum())


def test_on_a_running_belt_only_the_whole_view_is_encoded():
    frames = [
        [(1, (x, 50, 60, 60), CAN), (2, (x - 200, 50, 60, 60), CAN)] for x in range(30, 600, 10)
    ]
    assert [count_pixels(request) for request in collect_requests(frames)] == [3600, 3600]


@pytest.mark.parametrize("occluder", [[], [(0, (0, 0, 100, 240), BLUE)]], ids=["border", "cover"])
def test_a_whole_view_outweighs_all_earlier_partial_ones(occluder):
    start = 100 * len(occluder) - 52
    frames = [[(1, (x, 50, 60, 60), CAN), *occluder] for x in range(start, start + 120, 4)]
    requests = collect_requests(frames, UNSURE)
    partial = [request.weight for request in requests if count_pixels(request) < 0.4 * 3600]
    assert partial
    assert max(request.weight for request in requests) >= 3 * sum(partial)


def test_an_occlusion_of_a_labelled_object_requests_no_view():
    frames = [[(1, (100, 50, 60, 60), CAN), (0, (0, 0, x, 240), BLUE)] for x in (0, 150, 155, 0)]
    assert len(collect_requests(frames)) == 1


def test_a_settled_object_gets_fewer_views_than_an_unsettled_one():
    frames = [[(1, (100, 50, 60, 60 + index), RED)] for index in range(80)]
    settled = collect_requests(frames, make_verdict("metal", views=2))
    assert len(settled) < len(collect_requests(frames, UNSURE))


def test_views_stop_sooner_when_they_do_not_move_the_score():
    def count_requests(scores):
        driver, count = PipelineDriver(), 0
        for index in range(130):
            driver.process_blocks((1, (100, 50, 60, 20 + index), RED))
            count += len(driver.answer_requests(make_verdict("metal", scores[count % 2])))
        return count

    assert 2 <= count_requests([0.6, 0.62]) < count_requests([0.6, 0.75])


@pytest.mark.parametrize(
    ("side", "color", "expected"), [(70, GRAY, False), (60, BEIGE, False), (70, BEIGE, True)]
)
def test_a_similar_object_is_verified_only_if_size_and_color_both_change(side, color, expected):
    frames = [[(1, (50, 50, 60, 60), GRAY)]] * 5 + [[(1, (50, 50, side, side), color)]]
    assert any(request.needs_verification for request in collect_requests(frames)) == expected


def jump_between_fills(fills):
    return [[(1, (20 + 100 * (index % 2), 50, 40, 40), fill)] for index, fill in enumerate(fills)]


def test_an_object_that_changes_in_every_frame_is_verified_at_a_bounded_rate():
    cells = np.random.default_rng(0).permuted(np.tile([0, 1], (90, 8)), axis=1).reshape(-1, 4, 4)
    fills = np.uint8([RED, BLUE])[cells.repeat(10, axis=1).repeat(10, axis=2)]
    requests = collect_requests(jump_between_fills(fills), mask_ids="stable")
    assert 3 <= sum(request.needs_verification for request in requests) <= 5


@pytest.mark.parametrize(("is_reset", "expected"), [(False, 2), (True, 5)])
def test_a_repeated_view_is_encoded_again_only_if_the_model_has_discarded_it(is_reset, expected):
    driver, count = PipelineDriver(mask_ids="stable"), 0
    fills = [make_stripes(RED, BLUE, vertical=bool(index // 30 % 2)) for index in range(150)]
    for blocks in jump_between_fills(fills):
        verdict = driver.process_blocks(*blocks)[1].verdict
        count += len(driver.answer_requests(METAL, is_reset=is_reset))
    assert (count, verdict) == (expected, METAL)


def test_grid_cells_keep_their_ids_and_share_one_view():
    driver = PipelineDriver(segmenter="grid", grid_size=[2, 2], roi=[0, 0.5, 1, 1])
    for color in RED, YELLOW, BLUE:
        driver.process_blocks(background=color)
        assert [labelled.id for labelled in driver.pipeline.get_objects()] == ["1", "2", "3", "4"]
    requests = driver.pipeline.take_requests(Role.PRIMARY, 1)
    assert [request.cell for request in requests] == [
        (x, y, 160, 60) for y in (0, 60) for x in (0, 160)
    ]
    assert {request.view for request in requests} == {requests[0].view}
    assert requests[0].view.pixels.shape == (120, 320, 3)
    assert driver.pipeline.finish_all() == []
