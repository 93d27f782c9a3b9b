"""What a student learns of each photo: its label, and the output of `materials`."""

from __future__ import annotations

from dataclasses import dataclass
from pathlib import Path

import numpy as np
from features import load_features, with_input_size
from view_table import NO_LABEL, OTHER_LABEL, ViewTable, shuffle_by_weight

from texture_perception.core.arrays import normalize_rows
from texture_perception.models.file import ModelFile
from texture_perception.models.head import Head

INPUT_SIZE = 160
"""The teacher takes half as long as at its own 224 px, and stays far ahead of a student."""
UNLABELLED_WEIGHT = 3
"""How much sooner the teacher is shown a photo that has no label."""
LABEL_WEIGHT = 0.6
"""The share of a photo's label in its target. The teacher's probabilities are the rest."""
COMPONENT_COUNT = 256


@dataclass(frozen=True)
class Targets:
    """A row for each photo in the store.

    Attributes:
        probabilities: `OTHER_LABEL` is last. Zero if the photo has neither label nor teacher.
        embeddings: Unit vectors. Zero if the teacher has not seen the photo.
    """

    probabilities: np.ndarray
    embeddings: np.ndarray


def compute_targets(
    work_directory: Path, table: ViewTable, photos: np.ndarray, teacher_photo_count: int
) -> Targets:
    """Show `teacher_photo_count` of `photos` to the teacher, as published, and merge the labels.

    `table` is the whole view store's. A photo's targets serve for all its views.
    """
    view_count = table.count_views_per_photo()
    labels = table.labels[::view_count]
    shown = photos[_rank_photos(table[photos * view_count])[:teacher_photo_count]]
    teacher = ModelFile.read("materials")
    method = with_input_size(teacher.method, INPUT_SIZE)
    features = load_features(work_directory, f"teacher-{INPUT_SIZE}", method, shown * view_count)
    # The classifier holds the teacher's margins for its own answers, so only its phrases vote.
    head = Head(teacher)
    head.calibration = teacher.calibration.model_copy(update={"scale": 0, "confusable_scale": 1})

    probabilities = np.zeros((len(labels), OTHER_LABEL + 1), np.float32)
    probabilities[shown] = (1 - LABEL_WEIGHT) * head.compute_probabilities(features.astype("f4"))
    labelled = np.flatnonzero(labels != NO_LABEL)
    probabilities[labelled, labels[labelled]] += LABEL_WEIGHT
    probabilities /= probabilities.sum(axis=1, keepdims=True).clip(min=1e-6)
    embeddings = np.zeros((len(labels), COMPONENT_COUNT), np.float32)
    embeddings[shown] = _reduce_embeddings(features[:, features.shape[1] // 3 :].astype("f4"))
    return Targets(probabilities, embeddings)


def _rank_photos(table: ViewTable) -> np.ndarray:
    """Return indices into `table` in a random order that favors small and unlabelled sources."""
    sources = np.unique(table.sources, return_inverse=True)[1]
    weights = np.bincount(sources)[sources] ** -0.5
    weights *= np.where(table.labels == NO_LABEL, UNLABELLED_WEIGHT, 1)
    return shuffle_by_weight(weights, np.random.default_rng(0))


def _reduce_embeddings(embeddings: np.ndarray) -> np.ndarray:
    """Project onto the principal axes, partly whitened so that the first few do not dominate."""
    embeddings = (embeddings - embeddings.mean(axis=0)) / embeddings.std(axis=0)
    variances, axes = np.linalg.eigh(embeddings.T @ embeddings / len(embeddings))
    projection = axes[:, -COMPONENT_COUNT:] * variances[-COMPONENT_COUNT:] ** -0.25
    return normalize_rows(embeddings @ projection)
