import uuid

import pytest

from texture_perception.core.classification import Role
from texture_perception.nodes.failover.active_node_lock import ActiveNodeLock
from texture_perception.nodes.failover.state_machine import FailoverStateMachine, Heartbeat, State


@pytest.fixture
def locks():
    """Two locks for one namespace, and one each for another domain and another namespace."""
    namespace = f"/{uuid.uuid4().hex}"
    keys = (0, namespace), (0, namespace), (1, namespace), (0, f"{namespace}/other")
    locks = [ActiveNodeLock(*key) for key in keys]
    yield locks
    for lock in locks:
        lock.release()


def test_only_nodes_of_the_same_domain_and_namespace_exclude_each_other(locks):
    assert [lock.acquire() for lock in locks] == [True, False, True, True]
    assert locks[0].acquire()
    locks[0].release()
    assert locks[1].acquire()
    assert not locks[0].acquire()


@pytest.mark.parametrize(
    ("heard_state", "expected_s"),
    [(None, 10), (State.OFF, 10), (State.STANDBY, 10), (State.ACTIVE, 0.625)],
)
def test_a_new_node_waits_for_a_lock_holder_that_it_has_not_heard_as_active(
    locks, heard_state, expected_s
):
    now_s = 0.0
    locks[0].acquire()
    machine = FailoverStateMachine("new", Role.PRIMARY, lambda: now_s, locks[1].acquire)
    if heard_state is not None:
        machine.record_heartbeat(Heartbeat(node_id="old", role=Role.FALLBACK, state=heard_state))
    while machine.update_state(is_enabled=True) is not State.ACTIVE and now_s < 20:
        now_s += 0.125
    assert now_s == expected_s


def test_of_two_nodes_that_start_together_only_one_becomes_active(locks):
    now_s = 0.0
    machines = [
        FailoverStateMachine(role.value, role, lambda: now_s, lock.acquire)
        for role, lock in zip(Role, locks, strict=False)
    ]
    while now_s < 5:
        now_s += 0.125
        states = [machine.update_state(is_enabled=True) for machine in machines]
    assert states == [State.ACTIVE, State.STANDBY]


@pytest.mark.parametrize("is_on_same_host", [True, False])
def test_a_standby_subscribes_as_soon_as_the_lock_is_released(locks, is_on_same_host):
    now_s = 0.0
    active_lock = locks[0 if is_on_same_host else 2]
    active_lock.acquire()
    machine = FailoverStateMachine("standby", Role.FALLBACK, lambda: now_s, locks[1].acquire)
    machine.record_heartbeat(
        Heartbeat(node_id="active", role=Role.PRIMARY, state=State.ACTIVE, has_frames=True)
    )
    machine.record_lock_state(is_held=locks[1].is_held())
    machine.update_state(is_enabled=True)
    assert not machine.needs_frames

    active_lock.release()
    now_s += 0.125
    machine.record_lock_state(is_held=locks[1].is_held())
    assert machine.update_state(is_enabled=True) is State.STANDBY
    assert machine.needs_frames == is_on_same_host
