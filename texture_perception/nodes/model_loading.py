"""Loads the model of a node's role, and tells permanent errors from transient ones."""

from __future__ import annotations

import logging
import os
from concurrent.futures import ThreadPoolExecutor

from texture_perception.core.classification import Role
from texture_perception.models import Model, ModelError, list_materials, load_model
from texture_perception.nodes.doctor.installation import describe_import_error
from texture_perception.nodes.errors import NodeError
from texture_perception.parameters.schema import ParameterError, Parameters

logger = logging.getLogger(__name__)

INFERENCE_NICENESS = 10
"""Frames come before views, when both compete for a core."""
MODEL_PARAMETERS = {Role.PRIMARY: "model", Role.FALLBACK: "fallback_model"}


def get_model_name(role: Role, parameters: Parameters) -> str:
    """Return the shipped name or the path that `parameters` gives for `role`."""
    return str(getattr(parameters, MODEL_PARAMETERS[role]))


def load_node_model(role: Role, parameters: Parameters) -> Model:
    """Load the model for `role`, with its threads at a lower priority than the caller.

    Raises:
        ParameterError: The model file is missing or invalid, which no respawn would cure.
        NodeError: A library or the disk failed.
        ModelError: The download or the device failed.
    """
    name = get_model_name(role, parameters)
    logger.info("Loading %s", name)
    try:
        list_materials(name, (), "")
    except ModelError as error:
        raise ParameterError(f"parameter '{MODEL_PARAMETERS[role]}': {error}") from error
    threads = parameters.threads or _get_default_thread_count()
    try:
        # Linux sets niceness by thread, and the network's threads inherit it from the loader.
        with ThreadPoolExecutor(1, initializer=os.nice, initargs=(INFERENCE_NICENESS,)) as loader:
            model = loader.submit(load_model, name, parameters.device, threads).result()
    except ImportError as error:
        raise NodeError(describe_import_error(error)) from error
    except OSError as error:
        raise NodeError(f"cannot load {name}: {error}") from error
    logger.info("Loaded %s on %s", name, model.device)
    return model


def _get_default_thread_count() -> int:
    """Leave one core to the frame thread, unless the model would then have fewer than two."""
    core_count = len(os.sched_getaffinity(0))
    return max(min(core_count, 2), core_count - 1)
