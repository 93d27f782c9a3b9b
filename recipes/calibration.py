"""Fit a model's calibration to views of sources that it was not trained on."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from dataclasses import fields, replace
from typing import Any

import numpy as np
from augmentation import PROBABILITIES, Degradation
from classifier import fit_detector
from photo_store import Photo
from scipy.optimize import minimize
from sources import CLASSES, read_credits
from view_table import OTHER_LABEL, ViewTable, shuffle_by_weight

from texture_perception.methods import linear
from texture_perception.models.calibration import Calibration
from texture_perception.models.feature_bank import FeatureBank
from texture_perception.models.file import ModelFile
from texture_perception.models.head import Head, RawScores

BASE_CALIBRATION = Calibration(
    scale=1.0,
    unknown_bias=0.0,
    unknown_slope=0.0,
    diversity_gain=0.4,
    confusable=(("glass", "plastic"),),
    confusable_scale=0.45,
)
"""`confusable_scale` is not fitted: the sources have almost no rigid clear plastic."""
FITTED_FIELDS = "scale", "unknown_bias", "unknown_slope"
BANK_ROWS_PER_CLASS = 120


def build_feature_bank(features: np.ndarray, table: ViewTable) -> FeatureBank:
    """Sample one view of up to `BANK_ROWS_PER_CLASS` photos of each class, across sources."""
    order = shuffle_by_weight(table.compute_weights() ** 2, np.random.default_rng(0))
    order = order[table.has_quality[order]]
    order = order[np.sort(np.unique(table.photos[order], return_index=True)[1])]
    indices = np.concatenate(
        [order[table.labels[order] == label][:BANK_ROWS_PER_CLASS] for label in range(OTHER_LABEL)]
    )
    return FeatureBank.from_features(
        features[indices].astype(np.float32), table.labels[indices], np.arange(len(indices))
    )


def concatenate_scores(parts: Sequence[RawScores]) -> RawScores:
    """Return the rows of all `parts`, in order."""
    names = [field.name for field in fields(RawScores)]
    return RawScores(*(np.concatenate([getattr(part, name) for part in parts]) for name in names))


def calibrate_model(
    file: ModelFile,
    fold_scores: Sequence[RawScores],
    features: np.ndarray,
    table: ViewTable,
    names: Sequence[str],
    margins: Mapping[Degradation, float],
) -> ModelFile:
    """Return `file` calibrated, with the resulting left-out scores in its `training`.

    Args:
        file: The model, with the calibration to start from.
        fold_scores: Each fold's scores, from a classifier that was not trained on the fold.
        features: Those views' features, fold by fold.
        table: Describes those views.
        names: The fields of `Calibration` to fit by maximum likelihood.
        margins: By how much each degradation lowers every class's logit. A backbone stays
            confident on a blurred view, so a temperature alone leaves too many wrong answers.
    """
    head, scores = Head(file), concatenate_scores(fold_scores)
    head.calibration = _fit_fields(head, scores, table, names)
    method = file.method
    if margins:
        totals = sum(margin * (table.flags & flag > 0) for flag, margin in margins.items())
        vector, bias = fit_detector(features.astype(np.float32), totals / head.calibration.scale)
        weights = dict(method.weights)
        for key, change in (linear.MATRIX, vector), (linear.BIAS, bias):
            weights[key] = (weights[key] - change).astype(np.float32)
        method = type(method)(method.settings, weights)
        changes = features @ vector + bias
        scores = replace(scores, class_logits=scores.class_logits - changes[:, None])
    probabilities = head.calibrate_scores(scores)[:, :-1]
    left_out = score_conditions(probabilities, table, head.calibration.threshold)
    training = {**file.training, "left_out": left_out}
    return replace(file, method=method, calibration=head.calibration, training=training)


def _fit_fields(
    head: Head, scores: RawScores, table: ViewTable, names: Sequence[str]
) -> Calibration:
    initial, rows = head.calibration, np.arange(len(table.labels))
    weights = table.compute_weights() * table.has_quality

    def compute_loss(values: np.ndarray) -> float:
        # Fit without the margin between glass and plastic, which the other fields would undo.
        update = dict(zip(names, values.tolist(), strict=True), confusable_scale=1.0)
        head.calibration = initial.model_copy(update=update)
        likelihoods = head.calibrate_scores(scores)[rows, table.labels]
        return float(-np.average(np.log(likelihoods + 1e-3), weights=weights))

    fitted = minimize(compute_loss, [getattr(initial, name) for name in names], tol=1e-5).x
    return initial.model_copy(update=dict(zip(names, fitted.tolist(), strict=True)))


def score_conditions(
    probabilities: np.ndarray, table: ViewTable, threshold: float
) -> dict[str, dict[str, float]]:
    """Return the fractions of the views of each condition with a correct and a wrong answer."""
    is_answered = table.has_quality & (probabilities.max(axis=1) >= threshold)
    is_correct = probabilities.argmax(axis=1) == table.labels
    has_material = table.labels != OTHER_LABEL
    is_plain = (table.flags > 0) & (table.flags < Degradation.MOTION_BLUR)
    conditions = {"as published": table.flags == 0, "rendered": is_plain} | {
        flag.name.lower().replace("_", " "): table.flags & flag > 0 for flag in PROBABILITIES
    }
    conditions = {name: rows & has_material for name, rows in conditions.items()}
    return {
        name: {
            "views": int(rows.sum()),
            "correct": round(float(np.mean((is_answered & is_correct)[rows])), 4),
            "wrong": round(float(np.mean((is_answered & ~is_correct)[rows])), 4),
        }
        for name, rows in {**conditions, "no material": ~has_material}.items()
    }


def describe_training(photos: Sequence[Photo], table: ViewTable) -> dict[str, Any]:
    """Return the model card's record of the training views in `table`."""
    materials = {}
    for label, name in enumerate(CLASSES):
        indices = table.photos[table.labels == label]
        objects = {(photos[index].source, photos[index].object_id) for index in set(indices)}
        materials[name] = {"objects": len(objects), "views": len(indices)}
    sources = {
        name: {**credit, "photos": len(set(table.photos[table.sources == name]))}
        for name, credit in read_credits().items()
        if name in table.sources
    }
    return {"materials": materials, "held_out": None, "sources": sources}
