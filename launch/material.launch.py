"""Starts lbcnin_node and gabor_node, and restarts one that dies."""

import difflib
import inspect
import re
from pathlib import Path

from ament_index_python.packages import get_package_share_directory
from launch.actions import DeclareLaunchArgument, IncludeLaunchDescription, OpaqueFunction
from launch.conditions import IfCondition
from launch.logging import get_logger
from launch.utilities import normalize_to_list_of_substitutions, perform_substitutions
from launch_ros.actions import Node
from launch_ros.parameter_descriptions import ParameterValue

from launch import LaunchDescription

# Each name has its default and description. Every parameter of the nodes is an argument too.
LAUNCH_ARGUMENTS = {
    "namespace": ("", "The namespace of the nodes and of all their relative topics."),
    "params_file": ("", "YAML files of parameters, separated by commas. Arguments override them."),
    "use_sim_time": ("false", "true in simulation, and with `ros2 bag play --clock`."),
    "lbcnin": ("true", "Whether to start lbcnin_node."),
    "fallback": ("true", "Whether to start gabor_node."),
}
EXECUTABLES = {"lbcnin": "lbcnin_node", "fallback": "gabor_node"}
# Detectors and Nav2 use these names too, so a parent launch file must pass them explicitly.
AMBIGUOUS_NAMES = {"autostart", "device", "model", "namespace", "params_file", "threshold"}
BAD_PARAMETERS = 2  # The nodes' exit status for a mistake that no restart would cure.


def generate_launch_description():
    arguments = read_parameter_defaults() | LAUNCH_ARGUMENTS
    include, outer_scope = find_include_action()
    declarations = [
        DeclareLaunchArgument(name, default_value=default, description=description)
        for name, (default, description) in arguments.items()
    ]
    return LaunchDescription(
        [
            # Before the declarations, whose defaults must not override params_file.
            OpaqueFunction(function=create_nodes, args=[include, arguments]),
            *declarations,
            OpaqueFunction(function=restore_scope, args=[outer_scope, arguments]),
        ]
    )


def read_parameter_defaults():
    """Read them from config/, since launch runs under a Python that lacks the nodes' libraries."""
    path = Path(get_package_share_directory("texture_perception"), "config", "material.yaml")
    entries = re.findall(r"# (.*)\n +(\w+): (.*)", path.read_text())
    return {name: (default.replace('"', ""), description) for description, name, default in entries}


def find_include_action():
    """Return the action that is including this file, and the configurations from before it.

    launch keeps the arguments of all files in one dictionary, and has no API that tells which of
    them were passed to this file. `ros2 launch` includes a file through the same action.
    """
    for frame_info in inspect.stack(context=0):
        variables = frame_info.frame.f_locals
        if isinstance(variables.get("self"), IncludeLaunchDescription) and "context" in variables:
            return variables["self"], dict(variables["context"].launch_configurations)
    return None, {}


def select_given_values(context, include, names):
    """Return the non-empty values that are meant for this file, by name."""
    selected = set(names)
    if include is not None:
        passed = {
            perform_substitutions(context, normalize_to_list_of_substitutions(name))
            for name, _ in include.launch_arguments
        }
        report_unknown_names(passed - selected, names)
        typed = {argument.partition(":=")[0] for argument in context.argv}
        selected &= passed | (typed - AMBIGUOUS_NAMES) | {"use_sim_time"}
    values = context.launch_configurations
    return {name: values[name] for name in selected if values.get(name)}


def report_unknown_names(unknown_names, names):
    for name in sorted(unknown_names - {"launch-prefix", "launch-prefix-filter"}):
        message = f"material.launch.py has no argument '{name}'"
        if nearest := difflib.get_close_matches(name.lower(), names, n=1, cutoff=0.8):
            raise RuntimeError(f"{message}; did you mean '{nearest[0]}'?")
        get_logger("launch.user").warning(f"{message}; --show-args lists them")


def create_nodes(context, include, names):
    values = select_given_values(context, include, names)
    namespace = values.pop("namespace", "")
    # launch_ros would skip a missing file in `parameters` with only a warning.
    file_arguments = [
        argument
        for path in split_paths(values.pop("params_file", ""))
        for argument in ("--params-file", path)
    ]
    conditions = {name: IfCondition(values.pop(name, "true")) for name in EXECUTABLES}
    # The nodes parse the text, so `materials:=no` and `fixed_frame:=0` stay strings.
    overrides = {name: ParameterValue(value, value_type=str) for name, value in values.items()}
    if "use_sim_time" in values:
        overrides["use_sim_time"] = IfCondition(values["use_sim_time"]).evaluate(context)
    return [
        Node(
            package="texture_perception",
            executable=executable,
            name=executable,
            namespace=namespace,
            ros_arguments=file_arguments or None,
            parameters=[overrides] if overrides else None,
            condition=conditions[name],
            output="screen",
            respawn=True,
            respawn_delay=2.0,
            on_exit=raise_on_bad_parameters,
        )
        for name, executable in EXECUTABLES.items()
    ]


def split_paths(text):
    """Split `text` at commas, unless it names one file. A shell does not expand `~` after `:=`."""
    parts = [text] if Path(text).expanduser().is_file() else text.split(",")
    return [str(Path(part.strip()).expanduser()) for part in parts if part.strip()]


def restore_scope(context, outer_scope, names):
    """Undo this file's arguments and defaults, so that files included later do not read them."""
    for name in names:
        context.launch_configurations.pop(name, None)
        if name in outer_scope:
            context.launch_configurations[name] = outer_scope[name]


def raise_on_bad_parameters(event, context):
    # A Shutdown action would end the launch with status 0.
    if event.returncode == BAD_PARAMETERS and not context.is_shutdown:
        raise RuntimeError(f"{event.process_name} refused its parameters; the cause is above")
