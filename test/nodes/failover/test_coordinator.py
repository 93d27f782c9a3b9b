"""The real state machine and coordinator under seeded delays, losses, pauses and outages."""

from functools import partial
from itertools import pairwise

import pytest
from hypothesis import given
from hypothesis import strategies as st
from support.failover_simulation import Simulation

from texture_perception.core.classification import Role
from texture_perception.nodes.failover.coordinator import compute_first_id
from texture_perception.nodes.failover.state_machine import MIN_TIMEOUT_S, State


@pytest.fixture(params=range(5))
def create_simulation(request, monkeypatch):
    return partial(Simulation, monkeypatch, request.param)


def start_both_nodes(simulation):
    primary, fallback = map(simulation.start_node, (Role.PRIMARY, Role.FALLBACK))
    simulation.run_for(3 + simulation.random.random())
    assert simulation.get_recent_publishers() == {primary}
    return primary, fallback


def test_respawns_leave_no_long_gap_and_no_duplicate(create_simulation):
    simulation = create_simulation(loss=0.05)
    primary, fallback = start_both_nodes(simulation)
    for _ in range(5):
        primary.kill()
        simulation.run_for(2 + simulation.random.random())
        assert simulation.get_recent_publishers() == {fallback}
        primary = simulation.start_node(Role.PRIMARY)
        simulation.run_for(3 + simulation.random.random())
        assert simulation.get_recent_publishers() == {primary}
        assert len(primary.replicas) == 1
        assert primary.replicas[0].is_complete
    assert all(fallback.replicas)
    assert not simulation.list_duplicates()
    assert simulation.compute_longest_gap_s() < 1


def test_a_shutdown_and_a_return_lose_no_more_than_the_subscription_takes(create_simulation):
    simulation = create_simulation()
    primary, _ = start_both_nodes(simulation)
    primary.shut_down()
    simulation.run_for(2)
    start = len(simulation.published)
    primary = simulation.start_node(Role.PRIMARY)
    simulation.run_for(3)
    assert simulation.get_recent_publishers() == {primary}
    assert simulation.compute_longest_gap_s() < MIN_TIMEOUT_S / 2
    stamps = [stamp for _, stamp, _ in simulation.published[start:]]
    steps = {round((b - a) * 30 / 1e9) for a, b in pairwise(stamps)}
    assert steps == {1}


def test_no_pause_of_either_node_causes_a_duplicate(create_simulation):
    simulation = create_simulation(loss=0.05)
    primary, fallback = start_both_nodes(simulation)
    for duration_s in simulation.random.sample([0.2, 0.4, 0.5, 0.6, 0.7, 1, 3, 8], 8):
        simulation.random.choice([primary, primary, fallback]).pause(duration_s)
        simulation.run_for(duration_s + 3 + simulation.random.random())
        assert simulation.get_recent_publishers(0.5) == {primary}
    assert not simulation.list_duplicates()


def test_a_busy_machine_does_not_make_the_nodes_alternate(create_simulation):
    simulation = create_simulation()
    primary, fallback = start_both_nodes(simulation)
    for _ in range(20):
        primary.pause(0.8)
        simulation.run_for(2.5)
    assert len(fallback.replicas) <= 1


@pytest.mark.parametrize("outage_s", [0.5, 0.9, 2, 30])
def test_the_robot_publishes_during_an_outage_and_then_hands_back(create_simulation, outage_s):
    simulation = create_simulation(loss=0.05)
    primary, fallback = start_both_nodes(simulation)
    primary.is_connected = False
    simulation.run_for(outage_s)
    primary.is_connected = True
    simulation.run_for(4)
    assert simulation.get_recent_publishers() == {primary}
    assert not simulation.list_duplicates()
    assert simulation.compute_longest_gap_s() < 1
    assert len(primary.replicas) == 1 + len(fallback.replicas)
    assert all(primary.replicas[1:])


def test_loading_the_model_does_not_raise_the_timeout(create_simulation):
    simulation = create_simulation()
    node = simulation.start_node(Role.PRIMARY)
    simulation.now_s += 5  # No heartbeat is sent before the node is enabled.
    node.coordinator.update_state()
    assert node.coordinator.machine.status.timeout_s == MIN_TIMEOUT_S


def test_frames_held_while_heartbeats_were_late_are_not_published_later(create_simulation):
    simulation = create_simulation(max_delay_s=0.001)
    primary, fallback = start_both_nodes(simulation)
    camera = fallback.coordinator.camera
    simulation.loss = 1.0
    while not camera.is_listening:
        simulation.run_for(0.01)
    simulation.run_for(0.04)
    simulation.loss = 0.0
    simulation.run_for(2)
    assert simulation.get_recent_publishers(3) == {primary}
    primary.kill()
    # As in Fast DDS, when the killed process held the lock of a shared-memory port.
    fallback.block_after_activation(3.0)
    simulation.run_for(3)
    assert simulation.get_recent_publishers() == {fallback}
    assert not simulation.list_duplicates()


def test_a_primary_whose_frames_lag_publishes_none_of_the_fallbacks(create_simulation):
    simulation = create_simulation()
    simulation.start_node(Role.FALLBACK)
    simulation.run_for(2)
    primary = simulation.start_node(Role.PRIMARY)
    primary.frame_lag_s = 0.8
    simulation.run_for(5)
    assert simulation.get_recent_publishers() == {primary}
    assert not simulation.list_duplicates()


def test_the_fallback_publishes_while_only_it_receives_frames(create_simulation):
    simulation = create_simulation()
    primary, fallback = start_both_nodes(simulation)
    for receives_frames, expected in ((False, fallback), (True, primary)):
        primary.receives_frames = receives_frames
        simulation.run_for(6)
        assert simulation.get_recent_publishers() == {expected}
    assert not simulation.list_duplicates()


def test_the_death_of_the_standby_leaves_no_gap(create_simulation):
    simulation = create_simulation()
    _, fallback = start_both_nodes(simulation)
    assert not fallback.coordinator.camera.is_listening
    fallback.kill()
    simulation.run_for(3)
    assert simulation.compute_longest_gap_s() < 0.1


@pytest.mark.parametrize("frame_rate_hz", [0.1, 0.32, 1])
def test_a_slow_camera_causes_no_takeover(create_simulation, frame_rate_hz):
    simulation = create_simulation(frame_rate_hz=frame_rate_hz)
    primary, _ = map(simulation.start_node, (Role.PRIMARY, Role.FALLBACK))
    simulation.run_for(32)
    assert simulation.get_recent_publishers(32) == {primary}


def test_of_several_nodes_with_one_role_only_one_publishes(create_simulation):
    simulation = create_simulation()
    for role in (Role.PRIMARY, Role.PRIMARY, Role.FALLBACK, Role.FALLBACK):
        simulation.start_node(role)
    for _ in range(4):
        simulation.run_for(3)
        (active,) = simulation.get_recent_publishers()
        active.kill()
    assert not simulation.list_duplicates()


def test_one_active_primary_remains_after_any_disturbance(create_simulation):
    simulation = create_simulation()
    primary, fallback = start_both_nodes(simulation)
    simulation.loss, simulation.max_delay_s = 0.8, 1.0
    simulation.run_for(15)
    simulation.loss, simulation.max_delay_s = 0.0, 0.05
    simulation.run_for(5)
    assert simulation.get_recent_publishers() == {primary}
    assert fallback.coordinator.machine.status.state is State.STANDBY


def test_frames_held_at_a_deactivation_are_never_published(create_simulation):
    simulation = create_simulation()
    node = simulation.start_node(Role.PRIMARY)
    simulation.run_for(0.7)  # It holds frames until its discovery delay ends.
    for is_enabled in (False, True):
        enabled_at_s, node.coordinator.is_enabled = simulation.now_s, is_enabled
        simulation.run_for(2)
    assert min(stamp for _, stamp, _ in simulation.published) > enabled_at_s * 1e9


@given(st.integers(0, 2**42), st.integers(0, 2**42))
def test_the_roles_have_disjoint_ids_that_fit_a_marker(time_ms, other_time_ms):
    first_ids = (
        compute_first_id(Role.PRIMARY, time_ms),
        compute_first_id(Role.FALLBACK, other_time_ms),
    )
    assert [first_id % 2 for first_id in first_ids] == [1, 0]
    assert all(0 < first_id < 2**31 - 10**8 for first_id in first_ids)
