import pytest

from texture_perception.nodes.failover.overlap_filter import OverlapFilter


@pytest.mark.parametrize(
    ("last_stamp_s", "stamps_s", "now_s", "expected"),
    [
        pytest.param(100, [99, 100, 101], 1.0, [101], id="lagging stream"),
        pytest.param(100, [101, 100, 102], 0.1, [101, 102], id="out of order"),
        pytest.param(100, [101, 50, 51], 0.1, [101, 50, 51], id="long bag that loops"),
        pytest.param(100, [99, 100, 99, 100], 0.1, [99, 100], id="short bag that loops"),
        pytest.param(100, [100, 100, 100], 0.1, [100, 100], id="constant stamp"),
        pytest.param(100, [99, 100], 3.0, [99, 100], id="bag that is played again later"),
        pytest.param(0, [0, 0], 0.1, [0, 0], id="zero stamp"),
    ],
)
def test_only_the_predecessors_frames_are_skipped(last_stamp_s, stamps_s, now_s, expected):
    overlap = OverlapFilter(last_stamp_s * 10**9, now_s=0.0)
    assert [s for s in stamps_s if not overlap.should_skip(s * 10**9, now_s)] == expected
