"""lbcnin_node and gabor_node: one lifecycle node, in the primary or the fallback role."""

from __future__ import annotations

import logging
import os
from collections.abc import Callable, Sequence
from functools import partial
from typing import Any

from lifecycle_msgs.srv import ChangeState
from rcl_interfaces.msg import SetParametersResult
from rclpy.clock import Clock, ClockType
from rclpy.lifecycle import LifecycleNode, LifecycleState, TransitionCallbackReturn
from rclpy.parameter import Parameter
from std_msgs.msg import String

from texture_perception.core.classification import Role
from texture_perception.core.errors import TexturePerceptionError
from texture_perception.models import Head, Model, SelectionError
from texture_perception.nodes.diagnostics.reporter import DiagnosticsReporter
from texture_perception.nodes.errors import NodeError
from texture_perception.nodes.executors import NodeExecutors
from texture_perception.nodes.failover.active_node_lock import ActiveNodeLock
from texture_perception.nodes.failover.coordinator import FailoverCoordinator
from texture_perception.nodes.failover.heartbeat_link import HeartbeatLink
from texture_perception.nodes.failover.state_machine import HEARTBEAT_INTERVAL_S
from texture_perception.nodes.failover.transport import SELECTION
from texture_perception.nodes.frame_processor import FrameProcessor
from texture_perception.nodes.model_loading import MODEL_PARAMETERS, get_model_name, load_node_model
from texture_perception.nodes.parameters import declare_parameters, update_parameters
from texture_perception.nodes.publishers import publish_or_drop
from texture_perception.nodes.selection import SELECTION_PARAMETERS, SharedSelection, create_head
from texture_perception.nodes.watchdog import Watchdog
from texture_perception.parameters.schema import ParameterError, Parameters

logger = logging.getLogger(__name__)

ROLES = {"lbcnin_node": Role.PRIMARY, "gabor_node": Role.FALLBACK}


class MaterialNode(LifecycleNode):
    """Configuring loads the model, and activating joins the failover election."""

    def __init__(self, name: str) -> None:
        super().__init__(name, automatically_declare_parameters_from_overrides=True)
        self._role = ROLES[name]
        self._executors = NodeExecutors(self)
        self._settings = declare_parameters(self)
        self.add_on_set_parameters_callback(self._on_set_parameters)
        for service in self.services:
            if service.srv_type is ChangeState:
                service.callback = partial(_serve_change_state, service.callback)
        self._coordinator: FailoverCoordinator | None = None
        self._configure_error: Exception | None = None
        self._main_materials: Sequence[str] = ()
        self._adopted: SharedSelection | None = None
        self._reporter = DiagnosticsReporter(self, self._executors.read_ros_time_ns)
        group = self._executors.frame_group
        lock = ActiveNodeLock(self.context.get_domain_id(), self.get_namespace())
        self._link = HeartbeatLink(self, group, self._role, self._on_heartbeat, lock)
        self._selection_publisher = SELECTION.create_publisher(self)
        SELECTION.create_subscription(self, group, self._on_selection)
        self._watchdog = Watchdog()
        # Not ROS time: a paused simulation must not look like a dead node.
        steady_clock = Clock(clock_type=ClockType.STEADY_TIME)
        self.create_timer(HEARTBEAT_INTERVAL_S, self._on_timer, group, clock=steady_clock)

    def spin(self, *, until: Callable[[], bool]) -> None:
        """Run until `until()` is true, and then destroy the node."""
        if self._settings.autostart:
            self._executors.submit_to_service_thread(self._configure_and_activate)
        error = self._executors.spin(until=until)
        self._close_coordinator()
        if not self._executors.stop_service_thread():
            os._exit(0)  # A model is loading, and Python cannot interrupt that thread.
        self._watchdog.close()
        self.destroy_node()
        if error is not None:
            raise error

    # The service thread.

    def on_configure(self, state: LifecycleState) -> TransitionCallbackReturn:
        self._reporter.idle_message = f"loading {get_model_name(self._role, self._settings)}"
        try:
            model = self._load_model(self._settings)
            head, materials = create_head(model, self._role, self._settings, self._main_materials)
            self._executors.call_on_frame_thread(
                partial(self._install_model, model, head, materials)
            )
        except Exception as error:
            self._configure_error, self._reporter.idle_message = error, str(error)
            if not isinstance(error, TexturePerceptionError):
                logger.exception("Configuring failed")  # rclpy would discard the traceback.
                return TransitionCallbackReturn.ERROR
            if not self._settings.autostart:
                logger.error("%s", error)
            return TransitionCallbackReturn.FAILURE
        self._reporter.idle_message = "inactive"
        self._share_selection()
        return TransitionCallbackReturn.SUCCESS

    def on_activate(self, state: LifecycleState) -> TransitionCallbackReturn:
        self._executors.call_on_frame_thread(partial(self._set_enabled, True))
        return TransitionCallbackReturn.SUCCESS

    def on_deactivate(self, state: LifecycleState) -> TransitionCallbackReturn:
        self._executors.call_on_frame_thread(partial(self._set_enabled, False))
        return TransitionCallbackReturn.SUCCESS

    def on_cleanup(self, state: LifecycleState) -> TransitionCallbackReturn:
        self._reporter.idle_message = "not configured"
        self._executors.call_on_frame_thread(self._close_coordinator)
        return TransitionCallbackReturn.SUCCESS

    on_shutdown = on_cleanup

    def _configure_and_activate(self) -> None:
        if self.trigger_configure() != TransitionCallbackReturn.SUCCESS:
            error = self._configure_error
            is_permanent = isinstance(error, ParameterError | SelectionError)
            raise (ParameterError if is_permanent else NodeError)(str(error))
        self.trigger_activate()

    def _on_set_parameters(self, parameters: list[Parameter]) -> SetParametersResult:
        try:
            self._change_settings({parameter.name: parameter.value for parameter in parameters})
        except TexturePerceptionError as error:
            logger.warning("Refused: %s", error)
            return SetParametersResult(successful=False, reason=str(error))
        return SetParametersResult(successful=True)

    def _change_settings(self, changes: dict[str, Any]) -> None:
        if any(name.startswith("qos_overrides") for name in changes):
            raise ParameterError("QoS overrides are read at the start: restart the node")
        settings = update_parameters(self._settings, changes)
        model_parameter = MODEL_PARAMETERS[self._role]
        dynamic = (model_parameter, *SELECTION_PARAMETERS)
        main_materials = self._main_materials
        if self._adopted is not None:
            main_materials = self._adopted.materials
        elif changes.keys() & {"materials", "vocabulary"}:
            main_materials = ()
        if self._coordinator is not None:
            for name, value in settings:
                if name not in dynamic and value != getattr(self._settings, name):
                    raise ParameterError(
                        f"only {', '.join(dynamic)} can change while this node is configured; "
                        f"to set '{name}', restart the node or take it through cleanup"
                    )
        if self._coordinator is not None and changes.keys() & set(dynamic):
            model = self._coordinator.processor.worker.model
            if model_parameter in changes:  # Even to the same name: the file may be new.
                model = self._load_model(settings)
            head, materials = create_head(model, self._role, settings, main_materials)
            self._executors.call_on_frame_thread(
                partial(self._install_model, model, head, materials)
            )
        self._settings, self._main_materials = settings, main_materials
        status = self._link.machine.status
        if self._adopted is not None:
            status.selection_version = self._adopted.version
        elif changes.keys() & set(SELECTION_PARAMETERS):
            status.selection_version += 1
        self._share_selection()

    def _adopt_selection(self, selection: SharedSelection) -> None:
        """Set a peer's values as this node's parameters, or make the peer revert to these."""
        status = self._link.machine.status
        is_known = (selection.values, selection.materials, selection.version) == (
            self._get_selection_values(),
            tuple(self._main_materials),
            status.selection_version,
        )
        if is_known or not selection.supersedes(status.selection_version, self._role):
            return
        self._adopted = selection
        parameters = [Parameter(name, value=value) for name, value in selection.values.items()]
        is_adopted = self.set_parameters_atomically(parameters).successful
        self._adopted = None
        if not is_adopted and self._role is Role.PRIMARY:
            status.selection_version = selection.version + 1
            self._share_selection()

    def _share_selection(self) -> None:
        if self._coordinator is not None:
            selection = SharedSelection(
                version=self._link.machine.status.selection_version,
                role=self._role,
                values=self._get_selection_values(),
                materials=tuple(self._coordinator.processor.materials),
            )
            publish_or_drop(self._selection_publisher, String(data=selection.model_dump_json()))

    def _get_selection_values(self) -> dict[str, Any]:
        values = self._settings.to_ros_values()
        return {name: values[name] for name in SELECTION_PARAMETERS}

    def _load_model(self, settings: Parameters) -> Model:
        with self._watchdog.allow_blocking():
            return load_node_model(self._role, settings)

    # The frame thread.

    def _install_model(self, model: Model, head: Head, materials: Sequence[str]) -> None:
        if self._coordinator is None:
            executors, settings = self._executors, self._settings
            processor = FrameProcessor(self, executors, settings, self._role, model)
            self._coordinator = FailoverCoordinator(
                self, executors.frame_group, settings, processor, self._link
            )
        self._coordinator.processor.set_model(model, head, materials)

    def _close_coordinator(self) -> None:
        coordinator, self._coordinator = self._coordinator, None
        if coordinator is not None:
            with self._watchdog.allow_blocking():  # It waits for the model's current batch.
                coordinator.close()

    def _set_enabled(self, is_enabled: bool) -> None:
        if self._coordinator is not None:
            self._coordinator.is_enabled = is_enabled
            self._coordinator.update_state()

    def _on_timer(self) -> None:
        self._watchdog.report_progress()
        if self._coordinator is not None:
            self._coordinator.run_periodic_tasks()
        else:
            self._link.machine.update_state(is_enabled=False)
        self._reporter.report_if_due(self._coordinator)

    def _on_heartbeat(self) -> None:
        if self._coordinator is not None:
            self._coordinator.update_state()

    def _on_selection(self, message: String) -> None:
        selection = SharedSelection.model_validate_json(message.data)
        self._executors.submit_to_service_thread(partial(self._adopt_selection, selection))


def _serve_change_state(
    serve: Callable[[Any, Any], Any], request: ChangeState.Request, response: ChangeState.Response
) -> ChangeState.Response:
    """rclpy would end a node that is asked, by id, for a transition that its state lacks."""
    try:
        return serve(request, response)
    except RuntimeError as error:
        logger.warning("Refused: %s", error)
        return response
