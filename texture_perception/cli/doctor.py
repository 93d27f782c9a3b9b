"""Checks the install and, where ROS 2 is present, the live topics. Names the fix for each fault.

It loads both models with `materials` and `vocabulary`, so it downloads and compiles what they need.

examples:
  texture-perception doctor
  texture-perception doctor --namespace left -p image:=camera/rgb/image_raw
"""

from __future__ import annotations

import argparse
import importlib
import logging
import os
import platform
import sys
from collections.abc import Callable
from functools import partial
from importlib.util import find_spec
from typing import TYPE_CHECKING, Any

from texture_perception.cli.parameter_options import add_parameter_options, parse_parameters
from texture_perception.core.errors import TexturePerceptionError
from texture_perception.nodes.doctor.installation import (
    ROS_PACKAGES,
    check_compiled_cv_bridge,
    create_cv_bridge,
    describe_import_error,
)

# Every library is imported late: a missing one is among the faults to report.
if TYPE_CHECKING:
    from texture_perception.parameters.schema import Parameters

LIBRARIES = ("numpy", "cv2", "PIL", "pydantic", "rosbags", "scipy", "sklearn", "torch", "timm")
OK, NOTE, FAULT = "ok", "note", "FAULT"


def add_arguments(parser: argparse.ArgumentParser) -> None:
    add_parameter_options(parser)
    parser.add_argument("--namespace", default="", help="the namespace of the nodes and topics")


def run(arguments: argparse.Namespace) -> int:
    report = _Report()
    report.add_line(OK, "python", f"{platform.python_version()} at {sys.executable}")
    if not report.run_check("libraries", _check_libraries):
        return 1
    parameters = parse_parameters(arguments, arguments.namespace)
    selection = parameters.model_dump(include={"materials", "vocabulary"})
    report.run_check("model", partial(_check_model, parameters.model, parameters, **selection))
    report.run_check("model", partial(_check_model, parameters.fallback_model, parameters))
    report.run_check("open3d", _check_open3d, severity=FAULT if parameters.depth else NOTE)
    if find_spec("rclpy") is None and "ROS_DISTRO" not in os.environ:
        report.add_line(NOTE, "ros", "absent. Only the nodes need it: source /opt/ros/*/setup.bash")
    elif report.run_check("ros", _check_ros):
        report.run_check("cv_bridge, for other programs", _check_cv_bridge_extension, severity=NOTE)
        _check_live_topics(report, parameters, arguments.namespace)
    return int(report.has_fault)


class _Report:
    def __init__(self) -> None:
        self.has_fault = False

    def add_line(self, level: str, subject: str, message: str) -> None:
        self.has_fault |= level == FAULT
        print(f"{level:<6}{subject}: {message}", flush=True)

    def run_check(self, subject: str, check: Callable[[], str], severity: str = FAULT) -> bool:
        try:
            self.add_line(OK, subject, check())
        except ImportError as error:
            self.add_line(severity, subject, describe_import_error(error))
        except TexturePerceptionError as error:
            self.add_line(severity, subject, str(error))
        else:
            return True
        return False


def _check_libraries() -> str:
    for name in LIBRARIES:
        try:
            importlib.import_module(name)
        except (OSError, RuntimeError, ValueError) as error:
            raise TexturePerceptionError(
                f"{name} does not load ({error}). Install torch and torchvision from one index, "
                "and every library into the virtual environment, as in docs/setup.md"
            ) from error
    return ", ".join(f"{name} {sys.modules[name].__version__}" for name in ("numpy", "torch"))


def _check_model(name: str, parameters: Parameters, **selection: Any) -> str:
    from texture_perception.models import load_model

    model = load_model(name, device=parameters.device, **selection)
    return f"{name} knows {len(model.classes)} materials and runs on {model.device}"


def _check_open3d() -> str:
    from texture_perception.geometry.open3d_import import import_open3d

    return str(import_open3d().__version__)


def _check_ros() -> str:
    create_cv_bridge()
    for package in ROS_PACKAGES:
        importlib.import_module(package)
    return f"rclpy, cv_bridge and the messages load; domain {os.environ.get('ROS_DOMAIN_ID', 0)}"


def _check_cv_bridge_extension() -> str:
    check_compiled_cv_bridge()
    return "its compiled extension loads"


def _check_live_topics(report: _Report, parameters: Parameters, namespace: str) -> None:
    from texture_perception.nodes.doctor.live_topics import inspect_live_topics

    # The probe's subscriptions would log their topics as if they had publishers.
    logging.getLogger("texture_perception.nodes.subscriptions").setLevel(logging.WARNING)
    for finding in inspect_live_topics(parameters, namespace):
        level = {True: OK, None: NOTE, False: FAULT}[finding.is_ok]
        report.add_line(level, finding.subject, finding.message)
