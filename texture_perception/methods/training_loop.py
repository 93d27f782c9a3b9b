"""The training loop, on a CPU or a GPU, with checkpoints."""

from __future__ import annotations

import hashlib
import logging
import math
from collections.abc import Callable
from functools import cache
from pathlib import Path

import numpy as np
import torch
from numpy.typing import NDArray
from safetensors import SafetensorError
from safetensors.torch import load_file, save
from torch import Tensor, nn
from tqdm import tqdm

from texture_perception.core.errors import TexturePerceptionError
from texture_perception.core.files import write_atomically
from texture_perception.methods.base import TrainingRecipe, TrainingRun

Loss = Callable[[NDArray[np.intp], np.random.Generator], Tensor]
"""Maps a batch's row indices and the generator for its augmentation to its loss."""

_MIN_BATCH_SIZE = 8
_BATCH_NORM_BATCH_COUNT = 16

logger = logging.getLogger(__name__)


class TrainingDivergedError(TexturePerceptionError):
    """The loss is not finite."""


def run_training(
    module: nn.Module, loss: Loss, count: int, recipe: TrainingRecipe, run: TrainingRun, job: bytes
) -> None:
    """Minimize `loss` over `count` rows, leaving `module` in eval mode.

    `job` identifies the data and the settings. The checkpoint is rewritten after each epoch,
    and is the caller's to delete once the result is safe.
    """
    module.to(run.device, memory_format=torch.channels_last).train()  # type: ignore[call-overload]
    optimizer = _create_optimizer(module, recipe)
    size = min(recipe.batch_size, max(_MIN_BATCH_SIZE, count // recipe.min_batch_count))
    batches = math.ceil(count / size)
    job = hashlib.sha256(job + repr((recipe, run.seed)).encode()).digest()
    start_epoch = _load_checkpoint(run.checkpoint, job, module, optimizer) if run.checkpoint else 0
    total = recipe.epochs * batches
    with tqdm(
        None, "Training", total, initial=start_epoch * batches, unit="batch", disable=None
    ) as bar:
        for epoch in range(start_epoch, recipe.epochs):
            random, rows = _shuffle_batches(count, batches, run.seed, epoch)
            for step, batch in enumerate(rows, epoch * batches):
                for group in optimizer.param_groups:
                    group["lr"] = compute_learning_rate(recipe, step, batches)
                with enable_mixed_precision(run.device):
                    value = loss(batch, random)
                if not value.isfinite():
                    raise TrainingDivergedError("training diverged: lower the learning rate")
                optimizer.zero_grad()
                value.backward()
                optimizer.step()
                bar.set_postfix(epoch=epoch + 1, loss=f"{value.item():.3f}", refresh=False)
                bar.update()
            if run.checkpoint:
                _save_checkpoint(run.checkpoint, job, epoch + 1, module, optimizer)
            if bar.disable:  # Standard error is not a terminal.
                logger.info("Epoch %d of %d: loss %.3f", epoch + 1, recipe.epochs, value.item())

    # After a short run the running statistics describe the initial weights, so recompute them.
    for layer in module.modules():
        if isinstance(layer, nn.BatchNorm2d):
            layer.reset_running_stats()
            layer.momentum = None
    random, rows = _shuffle_batches(count, batches, run.seed, recipe.epochs)
    with torch.no_grad(), enable_mixed_precision(run.device):
        for batch in rows[:_BATCH_NORM_BATCH_COUNT]:
            loss(batch, random)
    module.eval()


def compute_learning_rate(recipe: TrainingRecipe, step: int, batches: int) -> float:
    """Return the rate at `step`, counted from 0, when an epoch has `batches` steps."""
    total = recipe.epochs * batches
    warm_up_steps = round(recipe.warm_up * total)
    if step < warm_up_steps:
        return recipe.learning_rate * (step + 1) / warm_up_steps
    if recipe.decay == "steps":
        return recipe.learning_rate * 0.2 ** (step // (2 * batches))
    return (
        recipe.learning_rate
        * (1 + math.cos(math.pi * (step - warm_up_steps) / (total - warm_up_steps)))
        / 2
    )


def _shuffle_batches(
    count: int, batches: int, seed: int, epoch: int
) -> tuple[np.random.Generator, list[NDArray[np.intp]]]:
    """Each epoch has its own seed, so that a resumed run equals an uninterrupted one."""
    random = np.random.default_rng([seed, epoch])
    torch.manual_seed(int(random.integers(2**32)))
    return random, np.array_split(random.permutation(count), batches)


def _create_optimizer(module: nn.Module, recipe: TrainingRecipe) -> torch.optim.Optimizer:
    if recipe.optimizer == "adamw":
        return torch.optim.AdamW(module.parameters(), weight_decay=recipe.weight_decay)
    return torch.optim.SGD(
        module.parameters(),
        momentum=recipe.momentum,
        weight_decay=recipe.weight_decay,
        nesterov=recipe.optimizer == "nesterov",
    )


def enable_mixed_precision(device: str) -> torch.autocast:
    """Autocast to bfloat16 if `device` supports it; emulation is far slower than float32."""
    kind = torch.device(device).type
    if kind == "cuda":
        native = torch.cuda.get_device_capability(device) >= (8, 0)
    else:
        native = _has_cpu_bfloat16()
    return torch.autocast(kind, torch.bfloat16, enabled=native)


@cache
def _has_cpu_bfloat16() -> bool:
    """Torch's own test for this is private, and missing from some of its releases."""
    flags = Path("/proc/cpuinfo")
    return flags.exists() and "avx512_bf16" in flags.read_text()


def _save_checkpoint(
    path: Path, job: bytes, epochs: int, module: nn.Module, optimizer: torch.optim.Optimizer
) -> None:
    tensors = {f"module.{name}": tensor for name, tensor in module.state_dict().items()}
    for index, state in optimizer.state_dict()["state"].items():
        tensors |= {f"optimizer.{index}.{name}": tensor for name, tensor in state.items()}
    tensors |= {"job": torch.tensor(list(job)), "epochs": torch.tensor(epochs)}
    with write_atomically(path) as temporary_path:
        temporary_path.write_bytes(
            save({name: tensor.cpu().contiguous() for name, tensor in tensors.items()})
        )


def _load_checkpoint(
    path: Path, job: bytes, module: nn.Module, optimizer: torch.optim.Optimizer
) -> int:
    """Restore the checkpoint at `path` if `job` wrote it, and return its finished epoch count."""
    if not path.exists():
        return 0
    try:
        tensors = load_file(path)
    except SafetensorError as error:
        logger.warning("Restarting training: the checkpoint %s is damaged (%s)", path, error)
        return 0
    if "job" not in tensors or tensors["job"].tolist() != list(job):
        logger.info(
            "Restarting training: the checkpoint %s belongs to other data or settings", path
        )
        return 0
    module.load_state_dict({name: tensors[f"module.{name}"] for name in module.state_dict()})
    state = optimizer.state_dict()
    for key, tensor in tensors.items():
        if key.startswith("optimizer."):
            _, index, name = key.split(".")
            state["state"].setdefault(int(index), {})[name] = tensor
    optimizer.load_state_dict(state)
    epochs = int(tensors["epochs"])
    logger.info("Resuming after epoch %d", epochs)
    return epochs
