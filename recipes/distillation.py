"""Train a Gabor-CNN to predict each photo's `Targets` from degraded views of it."""

from __future__ import annotations

from dataclasses import dataclass
from pathlib import Path

import numpy as np
import torch
from classifier import DEVICE
from teacher import COMPONENT_COUNT, Targets
from torch import Tensor, nn
from torch.nn import functional
from view_store import ViewStore
from view_table import OTHER_LABEL, ViewTable

from texture_perception.methods.base import TrainingRecipe, TrainingRun
from texture_perception.methods.gabor_cnn import GaborCnn
from texture_perception.methods.training_loop import run_training

BATCH_SIZE = 32
VIEWS_PER_EPOCH = 4000
"""An epoch is a random sample of the views, and ends with a checkpoint."""
WEIGHT_DECAY, WARM_UP, DROPOUT, LABEL_SMOOTHING = 0.05, 0.05, 0.1, 0.05
EMBEDDING_LOSS_WEIGHT = 4.0


@dataclass(frozen=True)
class Stage:
    """A part of the training, in which the first `frozen_block_count` blocks do not change."""

    name: str
    frozen_block_count: int
    epochs: int
    learning_rate: float


class Student(nn.Module):
    """The network of `method`, with linear outputs for the logits and the teacher's embedding."""

    def __init__(self, method: GaborCnn) -> None:
        super().__init__()
        self.method, self.network = method, method.create_network(for_training=True)
        example = map(torch.from_numpy, (x[None] for x in method.list_example_inputs()[0]))
        feature_count = self.network.eval()(*example)[0].shape[1]
        self.classifier = nn.Linear(feature_count, OTHER_LABEL + 1)
        self.projection = nn.Linear(feature_count, COMPONENT_COUNT)

    def compute_loss(self, inputs: list[Tensor], classes: Tensor, embeddings: Tensor) -> Tensor:
        """Return the loss of a batch against the rows of its `Targets`."""
        (features,) = self.network(*inputs)
        logits = self.classifier(functional.dropout(features, DROPOUT))
        class_loss = functional.cross_entropy(logits, classes, label_smoothing=LABEL_SMOOTHING)
        cosines = functional.cosine_similarity(self.projection(features), embeddings)
        return class_loss + EMBEDDING_LOSS_WEIGHT * (embeddings.norm(dim=1) - cosines).mean()


def train_stage(
    student: Student,
    stage: Stage,
    work_directory: Path,
    table: ViewTable,
    rows: np.ndarray,
    targets: Targets,
) -> None:
    """Train `student` on `rows` of the view store, which `table` describes.

    Training resumes from the stage's checkpoint in `WORK/checkpoints`.
    """
    store, weights = ViewStore.open(work_directory), table.compute_weights().astype(float)
    weights /= weights.sum()
    student.requires_grad_(True).network.blocks[: stage.frozen_block_count].requires_grad_(False)

    def compute_loss(batch: np.ndarray, random: np.random.Generator) -> Tensor:
        indices = random.choice(len(rows), len(batch), p=weights)
        inputs = student.method.build_batch([store.read_view(x) for x in rows[indices]], DEVICE)
        if random.random() < 0.5:
            inputs = [images.flip(2) for images in inputs]
        classes, embeddings = (
            torch.tensor(array[table.photos[indices]], device=DEVICE)
            for array in (targets.probabilities, targets.embeddings)
        )
        return student.compute_loss(inputs, classes, embeddings)

    recipe = TrainingRecipe(
        "adamw", stage.epochs, BATCH_SIZE, stage.learning_rate, WEIGHT_DECAY, warm_up=WARM_UP
    )
    checkpoint_path = work_directory / "checkpoints" / f"{stage.name}.safetensors"
    checkpoint_path.parent.mkdir(exist_ok=True)
    run = TrainingRun(DEVICE, stage.frozen_block_count, checkpoint_path)
    run_training(student, compute_loss, VIEWS_PER_EPOCH, recipe, run, repr(stage).encode())
