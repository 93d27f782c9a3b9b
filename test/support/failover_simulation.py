"""Runs the real failover classes in simulated time, over a network with seeded delays and losses.

Only what surrounds them is replaced: the rclpy node, the camera and the frame processor.
"""

import heapq
import itertools
import random
from collections import Counter, deque
from functools import partial
from types import SimpleNamespace
from unittest import mock

from rclpy.qos import ReliabilityPolicy
from rclpy.serialization import serialize_message

from texture_perception.nodes.failover import coordinator, heartbeat_link
from texture_perception.nodes.failover.state_machine import HEARTBEAT_INTERVAL_S
from texture_perception.parameters.schema import Parameters
from texture_perception.pipeline.pipeline import Pipeline

PARAMETERS = Parameters()


class Simulation:
    """`published` lists (time in seconds, stamp, node) for each frame that a node published."""

    def __init__(self, monkeypatch, seed, *, max_delay_s=0.05, loss=0.0, frame_rate_hz=30):
        self.random = random.Random(seed)
        self.max_delay_s, self.loss, self.frame_rate_hz = max_delay_s, loss, frame_rate_hz
        self.now_s, self.nodes, self.published = 0.0, [], []
        self._events, self._sequence, self._due_s = [], itertools.count(), {}
        clock = SimpleNamespace(monotonic=lambda: self.now_s, time_ns=lambda: int(self.now_s * 1e9))
        for module in (coordinator, heartbeat_link):
            monkeypatch.setattr(module, "time", clock)
        monkeypatch.setattr(coordinator, "CameraSubscriber", SimulatedCamera)
        self._send_frame()

    def start_node(self, role):
        self.nodes.append(SimulatedNode(self, role))
        return self.nodes[-1]

    def schedule(self, delay_s, callback):
        heapq.heappush(self._events, (self.now_s + delay_s, next(self._sequence), callback))

    def run_for(self, duration_s):
        end_s = self.now_s + duration_s
        while self._events[0][0] <= end_s:
            due_s, _, callback = heapq.heappop(self._events)
            self.now_s = max(self.now_s, due_s)
            callback()
        self.now_s = end_s

    def transmit(self, sender, receiver, topic, callback):
        """Deliver after a random delay. Like DDS, it keeps the order of one publisher."""
        key = sender, receiver, topic
        due_s = self.now_s + self.random.uniform(0, self.max_delay_s)
        self._due_s[key] = max(due_s, self._due_s.get(key, 0) + 1e-9)
        self.schedule(self._due_s[key] - self.now_s, lambda: receiver.execute(topic, callback))

    def list_duplicates(self):
        counts = Counter(stamp for _, stamp, _ in self.published)
        return [stamp for stamp, count in counts.items() if count > 1]

    def compute_longest_gap_s(self):
        times_s = [time_s for time_s, _, _ in self.published] + [self.now_s]
        return max(later - earlier for earlier, later in itertools.pairwise(times_s))

    def get_recent_publishers(self, duration_s=1.0):
        return {node for time_s, _, node in self.published if time_s > self.now_s - duration_s}

    def _send_frame(self):
        pair = SimpleNamespace(stamp_ns=round(self.now_s * 1e9) + 1)
        for node in self.nodes:
            camera = node.coordinator.camera
            if camera.is_listening and node.is_connected and node.receives_frames:
                deliver = partial(camera.deliver_pair, pair)
                self.schedule(
                    node.frame_lag_s, partial(self.transmit, None, node, "frames", deliver)
                )
        self.schedule(1 / self.frame_rate_hz, self._send_frame)


class SimulatedCamera:
    mask_lag_s, has_publisher, is_listening = 0.0, True, False

    def __init__(self, node, group, parameters, on_pair):
        self._on_pair = on_pair

    def set_listening(self, is_listening):
        self.is_listening = is_listening

    def deliver_pair(self, pair):
        if self.is_listening:
            self._on_pair(pair)


class SimulatedNode:
    """One process. `replicas` has the replica, or None, that each activation started from."""

    def __init__(self, simulation, role):
        self.is_alive = self.is_connected = self.receives_frames = True
        self.replicas, self.subscriptions, self.frame_lag_s = [], {}, 0.0
        self._simulation, self._backlog, self._block_s = simulation, None, 0.0
        processor = SimpleNamespace(
            role=role,
            pipeline=Pipeline(PARAMETERS),
            worker=mock.Mock(),
            activate=lambda first_id, replica: self.replicas.append(replica),
            deactivate=lambda: None,
            close=lambda: None,
            run_periodic_tasks=lambda has_stream_ended: None,
            process_pair=lambda pair: simulation.published.append(
                (simulation.now_s, pair.stamp_ns, self)
            ),
        )
        lock = mock.Mock(is_held=lambda: False)  # As when each node has a host of its own.
        link = heartbeat_link.HeartbeatLink(
            self, None, role, lambda: self.coordinator.update_state(), lock
        )
        link.machine.status.node_id = f"{role.value}-{simulation.random.random()}"
        self.coordinator = coordinator.FailoverCoordinator(self, None, PARAMETERS, processor, link)
        self.coordinator.is_enabled = True
        simulation.schedule(simulation.random.uniform(0, HEARTBEAT_INTERVAL_S), self._on_timer)

    def kill(self):
        self.is_alive = False

    def shut_down(self):
        self.coordinator.close()
        self.kill()

    def pause(self, duration_s):
        """As SIGSTOP and SIGCONT do. The backlog then runs, its topics in random order."""

        def resume():
            queues, self._backlog = list(self._backlog.values()), None
            while queues := [queue for queue in queues if queue]:
                self._simulation.random.choice(queues).popleft()()

        self._backlog = {}
        self._simulation.schedule(duration_s, resume)

    def block_after_activation(self, duration_s):
        """The heartbeat that announces the next activation takes `duration_s` to publish."""
        self._block_s = duration_s

    def execute(self, topic, callback):
        if self._backlog is not None:
            self._backlog.setdefault(topic, deque(maxlen=1 if topic == "timer" else 8))
            self._backlog[topic].append(callback)
        elif self.is_alive:
            callback()

    def _on_timer(self):
        if self.is_alive:
            self.execute("timer", self.coordinator.run_periodic_tasks)
            self._simulation.schedule(HEARTBEAT_INTERVAL_S, self._on_timer)

    # The part of rclpy.node.Node that the failover classes call.

    def get_name(self):
        return "simulated"

    def create_subscription(self, message_class, topic, callback, qos, **options):
        self.subscriptions[topic] = callback

    def create_publisher(self, message_class, topic, qos, **options):
        simulation = self._simulation

        def publish(message):
            data = serialize_message(message)
            if self.replicas:
                simulation.now_s, self._block_s = simulation.now_s + self._block_s, 0.0
            for node in simulation.nodes:
                is_reachable = node is self or (node.is_connected and self.is_connected)
                is_lost = simulation.random.random() < simulation.loss
                if is_lost and qos.reliability == ReliabilityPolicy.BEST_EFFORT:
                    continue
                if is_reachable and node.is_alive and (callback := node.subscriptions.get(topic)):
                    simulation.transmit(self, node, topic, lambda c=callback: c(data))

        return SimpleNamespace(publish=publish, wait_for_all_acked=lambda timeout: True)

    def destroy_subscription(self, entity):
        pass

    destroy_publisher = destroy_subscription
