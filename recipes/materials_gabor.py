"""Step 5: distill `materials` into `materials-gabor`, and calibrate it."""

from __future__ import annotations

import argparse
from dataclasses import replace
from pathlib import Path

import calibration
import numpy as np
import torch
from augmentation import Degradation
from classifier import fit_residual_classifier
from distillation import Stage, Student, train_stage
from features import load_features
from photo_store import read_photos
from sources import CLASSES
from teacher import Targets, compute_targets
from view_table import NO_LABEL, OTHER_LABEL, ViewTable, shuffle_by_weight

from texture_perception.methods.gabor_cnn import GaborCnn, GaborSettings
from texture_perception.models.file import SHIPPED_DIRECTORY, ModelFile
from texture_perception.models.head import Head

NAME = "materials-gabor"
FIXED_FIELDS = {"threshold": 0.73, "confusable_scale": 0.35, "scale": 0.9}
FITTED_FIELDS = "unknown_bias", "unknown_slope"
"""The left-out sources are easier than a robot's camera, so a fitted `scale` is overconfident."""
MARGINS = {Degradation.MOTION_BLUR: 1.5, Degradation.MONO: 1.0}
LEFT_OUT_SOURCES = (
    "coil", "cutlery-belt", "eth80", "jars-bottles", "office-caltech", "pens", "plates",
    "robocup-2018", "robocup-2019", "robocup-2025", "umd-tools",
)  # fmt: skip
"""They serve for calibration, not for training."""
LEFT_OUT_VIEW_COUNT = 1500
SAMPLE_SIZE = 6000
"""The number of views for a linear classifier and a feature bank."""
L2_PENALTY = 3.0
SETTINGS = {"architecture": "efficientnet", "bank": "b", "size": 128}
TEACHER_PHOTO_COUNT = 10000
MIN_TARGET_PROBABILITY = 0.5
"""The probability above which a photo's target serves as a label for the final classifier."""
PROBE_STAGE = Stage("probe", frozen_block_count=16, epochs=3, learning_rate=3e-3)
"""Starting from fitted outputs keeps the first gradients from distorting the features."""
STAGES = (
    Stage("all-blocks", frozen_block_count=0, epochs=4, learning_rate=5e-4),
    Stage("later-blocks", frozen_block_count=5, epochs=26, learning_rate=5e-4),
)
"""The first teaches the stem its Gabor channels. The second takes half as long for each view."""
TRAINED_WEIGHT = 0.7
"""The trained weights' share in a mean with the initial ones, which generalizes better."""


def sample_views(table: ViewTable, count: int) -> np.ndarray:
    """Return the indices of `count` views in `table`, drawn by weight."""
    return shuffle_by_weight(table.compute_weights(), np.random.default_rng(0))[:count]


def distill_network(
    work_directory: Path, table: ViewTable, rows: np.ndarray, targets: Targets
) -> GaborCnn:
    """Return the method, trained on `rows` of the view store, which `table` describes."""
    torch.manual_seed(0)
    student = Student(GaborCnn(GaborSettings(**SETTINGS), {}))
    train_stage(student, PROBE_STAGE, work_directory, table, rows, targets)
    initial = {key: tensor.clone() for key, tensor in student.state_dict().items()}
    for stage in STAGES:
        train_stage(student, stage, work_directory, table, rows, targets)
    final = student.state_dict()
    student.load_state_dict(
        {key: initial[key] + TRAINED_WEIGHT * (final[key] - initial[key]) for key in initial}
    )
    student.method.store_weights(student.network, student.classifier)
    return student.method


def train_model(work_directory: Path, table: ViewTable, rows: np.ndarray) -> ModelFile:
    """Return `materials-gabor`, distilled on `rows` of the view store but not calibrated."""
    photos = np.unique(table.photos[rows])
    targets = compute_targets(work_directory, table, photos, TEACHER_PHOTO_COUNT)
    peaks = targets.probabilities.max(axis=1)[table.photos]
    rows = rows[table.has_quality[rows] & (peaks[rows] > 0)]
    table = replace(table, labels=targets.probabilities.argmax(axis=1)[table.photos])
    method = distill_network(work_directory, table[rows], rows, targets)

    sample = rows[peaks[rows] > MIN_TARGET_PROBABILITY]
    sample = sample[sample_views(table[sample], SAMPLE_SIZE)]
    features = load_features(work_directory, NAME, method, sample).astype(np.float32)
    offsets = np.zeros((len(sample), len(CLASSES)))
    refitted = fit_residual_classifier(features, table[sample], offsets, L2_PENALTY)
    # The distilled classifier is better on clear plastic, and the refitted one on the rest.
    for key, values in refitted.items():
        distilled = method.weights[key][:-1] - method.weights[key][-1]  # Relative to `OTHER_LABEL`.
        method.weights[key] = (values + distilled) / 2
    bank = calibration.build_feature_bank(features, table[sample])
    training = calibration.describe_training(read_photos(work_directory), table[rows])
    return ModelFile(method, CLASSES, calibration.BASE_CALIBRATION, bank, training)


def split_rows(table: ViewTable) -> tuple[np.ndarray, np.ndarray]:
    """Return the rows of `table` for training, and a sample of labelled ones for calibration."""
    # A fifth of the faces, hands, animals and walls are left out too, since few sources have any.
    is_left_out = np.isin(table.sources, LEFT_OUT_SOURCES)
    is_left_out |= (table.labels == OTHER_LABEL) & (table.photos // 10 % 5 == 0)
    left_out = np.flatnonzero(is_left_out & (table.labels != NO_LABEL))
    sample = sample_views(table[left_out], LEFT_OUT_VIEW_COUNT)
    return np.flatnonzero(~is_left_out), left_out[sample]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("work", type=Path, help="the directory of intermediate results")
    work = parser.parse_args().work
    table = ViewTable.read(work)
    training_rows, left_out_rows = split_rows(table)
    model = replace(
        train_model(work, table, training_rows),
        calibration=calibration.BASE_CALIBRATION.model_copy(update=FIXED_FIELDS),
    )
    features = load_features(work, f"{NAME}-left-out", model.method, left_out_rows)
    scores = [Head(model).compute_scores(features.astype(np.float32))]
    model = calibration.calibrate_model(
        model, scores, features, table[left_out_rows], FITTED_FIELDS, MARGINS
    )
    model.save(SHIPPED_DIRECTORY / f"{NAME}.safetensors")
    print(model.calibration, model.training["left_out"])


if __name__ == "__main__":
    main()
