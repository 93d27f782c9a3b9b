import pytest
from hypothesis import given
from hypothesis import strategies as st

from texture_perception.parameters.schema import Parameters
from texture_perception.pipeline.synchronizer import StampSynchronizer
from texture_perception.pipeline.topic_queue import MAX_QUEUE_LENGTH

MS, START = 10**6, 1_700_000_000 * 10**9
PERIOD = 33 * MS


def make_events(kind, indices, delay=0, period=PERIOD, get_stamp=None):
    """(arrival, kind, stamp, frame index) for each message of one topic."""
    get_stamp = get_stamp or (lambda index: START + index * period)
    return [(index * period + delay, kind, get_stamp(index), index) for index in indices]


def run_synchronizer(*streams, nbytes=1, flush=True, **parameters):
    """The synchronizer, and (image index, mask index, time of pairing) for each pair."""
    synchronizer, pairs = StampSynchronizer(Parameters(**parameters)), []
    for now, kind, get_stamp, index in sorted(event for events in streams for event in events):
        add = synchronizer.add_image if kind == "image" else synchronizer.add_mask
        completed = synchronizer.take_due_pairs(now) + add(get_stamp, index, nbytes, now)
        pairs += [(pair.image, pair.masks[0], now) for pair in completed]
    if flush:
        pairs += [(pair.image, pair.masks[0], None) for pair in synchronizer.flush()]
    return synchronizer, pairs


def get_indices(pairs):
    return [pair[:2] for pair in pairs]


def make_equal_pairs(indices):
    return [(index, index) for index in indices]


@given(
    delay=st.integers(-2000, 2000),
    period=st.sampled_from([5, 11, 33, 500]),
    lost_images=st.sets(st.integers(1, 59), max_size=15),
    lost_masks=st.sets(st.integers(1, 59), max_size=50),
)
def test_equal_stamps_always_pair_and_at_once(delay, period, lost_images, lost_masks):
    images, masks = (sorted(set(range(60)) - lost) for lost in (lost_images, lost_masks))
    synchronizer, pairs = run_synchronizer(
        make_events("image", images, period=period * MS),
        make_events("mask", masks, delay * MS, period=period * MS),
    )
    expected = [(i, i, (i * period + max(delay, 0)) * MS) for i in images if i in masks]
    exact = [pair for pair in pairs if pair[0] == pair[1]]
    assert get_indices(exact) == get_indices(expected)
    assert exact[1:] == expected[1:]  # The first stamp waits for further masks.
    assert all(abs(image - mask) * period <= 20 for image, mask, _ in pairs)
    counts = synchronizer.counts
    assert (
        counts.images - counts.images_dropped == counts.masks - counts.masks_dropped == len(pairs)
    )


@given(
    delay=st.integers(-500, 2000),
    every=st.integers(1, 10),
    period=st.sampled_from([16, 33, 100]),
    errors=st.lists(st.integers(-7, 7), min_size=40, max_size=40),
)
def test_stamps_a_few_ms_off_pair_with_the_nearest(delay, every, period, errors):
    def get_stamp(index):
        return START + (index * period + errors[index]) * MS

    _, pairs = run_synchronizer(
        make_events("image", range(40), period=period * MS),
        make_events("mask", range(0, 40, every), delay * MS, period * MS, get_stamp),
    )
    assert sorted(get_indices(pairs)) == make_equal_pairs(range(0, 40, every))


def test_steady_near_matches_do_not_wait_for_the_next_frame():
    masks = make_events(
        "mask", range(10), MS, get_stamp=lambda index: START + index * PERIOD + 4 * MS
    )
    _, pairs = run_synchronizer(make_events("image", range(10)), masks)
    assert pairs[2:] == [(index, index, index * PERIOD + MS) for index in range(2, 10)]


def test_a_lone_near_match_comes_out_of_poll():
    synchronizer = StampSynchronizer(Parameters())
    assert (
        synchronizer.add_image(START, "image", 1, 0)
        + synchronizer.add_mask(START + MS, "mask", 1, 0)
        == []
    )
    assert [pair.stamp_ns for pair in synchronizer.take_due_pairs(500 * MS)] == [START]


def test_masks_out_of_order():
    masks = make_events("mask", range(0, 20, 2), 100 * MS) + make_events(
        "mask", range(1, 20, 2), 20 * MS
    )
    _, pairs = run_synchronizer(make_events("image", range(20)), masks)
    assert sorted(get_indices(pairs)) == make_equal_pairs(range(20))


@pytest.mark.parametrize("delay_ms", [1, 350, 2000])
@pytest.mark.parametrize("start", [0, START])
def test_a_loop_loses_no_frame(delay_ms, start):
    def get_stamp(index):
        return start + index % 15 * PERIOD

    _, pairs = run_synchronizer(
        make_events("image", range(90), get_stamp=get_stamp),
        make_events("mask", range(90), delay_ms * MS, get_stamp=get_stamp),
    )
    assert get_indices(pairs) == make_equal_pairs(range(90))


def test_a_pause_loses_no_frame():
    events = make_events("image", range(30)) + make_events("mask", range(30), 350 * MS)
    paused = [(now + (now > 500 * MS) * 600_000 * MS, *rest) for now, *rest in events]
    assert get_indices(run_synchronizer(paused)[1]) == make_equal_pairs(range(30))


@pytest.mark.parametrize("unstamped", [{"image"}, {"mask"}, {"image", "mask"}])
@pytest.mark.parametrize(("delay_ms", "every"), [(1, 1), (25, 1), (-1, 1), (5, 3)])
def test_zero_stamps_pair_by_arrival(unstamped, delay_ms, every):
    stamps = {kind: (lambda _: 0) if kind in unstamped else None for kind in ("image", "mask")}
    _, pairs = run_synchronizer(
        make_events("image", range(30), get_stamp=stamps["image"]),
        make_events("mask", range(0, 30, every), delay_ms * MS, get_stamp=stamps["mask"]),
    )
    assert get_indices(pairs) == make_equal_pairs(range(0, 30, every))


def test_zero_stamps_recover_from_a_lost_image():
    images = make_events(
        "image", [index for index in range(20) if index != 5], get_stamp=lambda _: 0
    )
    _, pairs = run_synchronizer(
        images, make_events("mask", range(20), 10 * MS, get_stamp=lambda _: 0)
    )
    assert get_indices(pairs)[-10:] == make_equal_pairs(range(10, 20))


@pytest.mark.parametrize(
    ("masks", "words"),
    [
        ([], ["no masks", "segmentation/mask"]),
        (
            make_events(
                "mask", range(200), MS, get_stamp=lambda i: START + i * PERIOD + 3600_000 * MS
            ),
            ["3600.000 s after", "two clocks"],
        ),
        (make_events("mask", range(70), 4000 * MS), ["3.993 s before", "max_delay_s"]),
        (make_events("mask", range(20), MS), ["no masks"]),
        (make_events("mask", [*range(20)], 350 * MS), ["no masks"]),
    ],
)
def test_the_problem_is_named(masks, words):
    synchronizer, _ = run_synchronizer(make_events("image", range(200)), masks, flush=False)
    assert all(word in synchronizer.describe_problem() for word in words), (
        synchronizer.describe_problem()
    )


def test_no_images_is_named_and_a_healthy_stream_has_no_problem():
    assert (
        "camera/color/image_raw"
        in run_synchronizer(make_events("mask", range(5)))[0].describe_problem()
    )
    synchronizer, _ = run_synchronizer(
        make_events("image", range(200)), make_events("mask", range(0, 200, 30), 2000 * MS)
    )
    assert synchronizer.describe_problem() is None
    assert synchronizer.mask_lag_ns == pytest.approx(2000 * MS, abs=PERIOD)


@pytest.mark.parametrize(
    ("period", "nbytes", "max_length"),
    [(PERIOD, 1, 92), (1000, 1, MAX_QUEUE_LENGTH), (PERIOD, 10**8, 5)],
)
def test_waiting_is_bounded(period, nbytes, max_length):
    counts = run_synchronizer(
        make_events("image", range(1500), period=period), nbytes=nbytes, flush=False
    )[0].counts
    assert 0 < counts.images - counts.images_dropped <= max_length


def test_late_masks_still_pair_when_not_all_images_fit():
    _, pairs = run_synchronizer(
        make_events("image", range(300)), make_events("mask", range(300), 2000 * MS), nbytes=25 * MS
    )
    assert len(pairs) > 60
    assert all(image == mask for image, mask, _ in pairs)


@given(st.lists(st.tuples(st.booleans(), st.sampled_from([0, START]), st.integers(0, 12))))
def test_any_order_uses_each_message_at_most_once(messages):
    events = [
        (index * MS, "image" if is_image else "mask", start + step * 7 * MS, index)
        for index, (is_image, start, step) in enumerate(messages)
    ]
    synchronizer, pairs = StampSynchronizer(Parameters()), []
    for now, kind, stamp, index in events:
        add = synchronizer.add_image if kind == "image" else synchronizer.add_mask
        pairs += add(stamp, index, 1, now)
    pairs += synchronizer.flush()
    used = [index for pair in pairs for index in (pair.image, *pair.masks)]
    counts = synchronizer.counts
    assert len(set(used)) == len(used)
    assert counts.images == sum(is_image for is_image, _, _ in messages)
    assert (
        len(pairs) == counts.images - counts.images_dropped == counts.masks - counts.masks_dropped
    )


def collect_mask_groups(mask_counts, gap, delay=MS, period=PERIOD):
    """Send `mask_counts[i]` masks for image i, `gap` apart, and return each pair's mask count."""
    events = [(index * period, "image", index) for index in range(len(mask_counts))]
    for index, count in enumerate(mask_counts):
        events += [(index * period + delay + k * gap, "mask", index) for k in range(count)]
    synchronizer, pairs = StampSynchronizer(Parameters()), []
    for now, kind, index in sorted(events):
        add = synchronizer.add_image if kind == "image" else synchronizer.add_mask
        pairs += synchronizer.take_due_pairs(now) + add(START + index * period, index, 1, now)
    pairs += synchronizer.flush()
    assert all(set(pair.masks) == {pair.image} for pair in pairs)
    return [len(pair.masks) for pair in pairs]


@pytest.mark.parametrize("delay_ms", [-20, -2, 1, 300])
def test_masks_that_share_a_stamp_form_one_pair(delay_ms):
    assert collect_mask_groups([4, 4, 1, 3, 5], MS, delay_ms * MS) == [4, 4, 1, 3, 5]


def test_grouping_starts_when_a_stamp_first_repeats():
    assert collect_mask_groups([1, 1, 2, 2, 3], MS) == [1, 1, 1, 2, 3]


def test_the_group_timeout_adapts_to_a_slow_segmenter():
    assert collect_mask_groups([3] * 4, 100 * MS, period=1000 * MS)[1:] == [3, 3, 3]


def test_a_constant_stamp_is_not_grouped():
    events = [
        make_events(kind, range(20), delay, get_stamp=lambda _: START)
        for kind, delay in (("image", 0), ("mask", MS))
    ]
    assert get_indices(run_synchronizer(*events)[1]) == make_equal_pairs(range(20))


@pytest.mark.parametrize("segmenter", ["grid", "depth"])
def test_a_built_in_segmenter_needs_no_mask_stream(segmenter):
    synchronizer = StampSynchronizer(Parameters(segmenter=segmenter))
    assert "no images" in synchronizer.describe_problem()
    (pair,) = synchronizer.add_image(START, "image", 1, 0)
    assert (pair.stamp_ns, pair.image, pair.masks) == (START, "image", ())
    assert synchronizer.describe_problem() is None
