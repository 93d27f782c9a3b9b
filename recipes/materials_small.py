"""Step 4: add foam and rubber to the DINOv2-S model, and recalibrate it as `materials-small`."""

from __future__ import annotations

import argparse
import zlib
from dataclasses import replace
from pathlib import Path, PurePosixPath

import calibration
import numpy as np
from augmentation import Degradation
from base_model import read_base_model
from classifier import fit_residual_classifier
from features import load_features, with_input_size
from photo_store import Photo, read_photos
from sources import CLASSES, OTHER, UNLABELLED
from view_table import ViewTable

from texture_perception.models.file import SHIPPED_DIRECTORY, ModelFile
from texture_perception.models.head import Head

NAME = "materials-small"
FIXED_FIELDS = {"threshold": 0.77, "confusable_scale": 0.25}
INPUT_SIZE = 196
"""The base model reads 224 px. This is as accurate, with a quarter fewer patches."""
PHOTO_COUNT = 1200
L2_PENALTY = 50.0
MARGINS = {Degradation.MOTION_BLUR: 1.5, Degradation.MONO: 1.0}
FOLD_COUNT = 4


def select_rows(photos: list[Photo], view_count: int) -> np.ndarray:
    """Return one view each of the new classes, `OTHER` and a source that the base has not seen.

    Three in four are rendered.
    """
    candidates = [
        index
        for index, photo in enumerate(photos)
        if photo.material in (OTHER, "rubber", "foam")
        or (photo.source == "household-waste" and photo.material != UNLABELLED and index % 3 == 0)
    ]
    indices = np.sort(np.random.default_rng(0).permutation(candidates)[:PHOTO_COUNT])
    return indices * view_count + (indices % 4 > 0)


def refit_classifier(base: ModelFile, features: np.ndarray, table: ViewTable) -> ModelFile:
    """Return `base` corrected on new views. Its feature bank stands in for its training set."""
    bank, count = base.feature_bank, len(base.feature_bank.labels)
    all_features = np.vstack([bank.features, features])
    all_views = ViewTable(
        np.append(np.full(count, -1), table.photos),
        np.append(bank.labels, table.labels),
        np.append(np.full(count, "bank"), table.sources),
        np.append(np.zeros(count, np.int8), table.flags),
        np.append(np.ones(count, bool), table.has_quality),
    )
    offsets = base.method.compute_logits(all_features)
    correction = fit_residual_classifier(all_features, all_views, offsets, L2_PENALTY)
    corrected = {key: base.method.weights[key] + correction[key] for key in correction}
    method = type(base.method)(base.method.settings, {**base.method.weights, **corrected})
    is_new = np.isin(table.labels, [CLASSES.index("foam"), CLASSES.index("rubber")])
    bank = bank.with_rows(features[is_new], table.labels[is_new])
    return replace(base, method=method, feature_bank=bank)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("work", type=Path, help="the directory of intermediate results")
    arguments = parser.parse_args()
    work, table = arguments.work, ViewTable.read(arguments.work)
    photos, base = read_photos(work), read_base_model(work)
    base = replace(base, method=with_input_size(base.method, INPUT_SIZE))
    rows = select_rows(photos, table.count_views_per_photo())
    table, features = table[rows], load_features(work, NAME, base.method, rows).astype(np.float32)

    # A source's top two directories name a kind of object, and each kind is in one fold.
    kinds = ["/".join(PurePosixPath(photos[index].object_id).parts[:2]) for index in table.photos]
    folds = np.array([zlib.crc32(kind.encode()) % FOLD_COUNT for kind in kinds])
    scores = [
        Head(refit_classifier(base, features[folds != fold], table[folds != fold])).compute_scores(
            features[folds == fold]
        )
        for fold in range(FOLD_COUNT)
    ]
    added = calibration.describe_training(photos, table)
    training = {key: {**added[key], **base.training[key]} for key in ("materials", "sources")}
    model = replace(
        refit_classifier(base, features, table),
        calibration=calibration.BASE_CALIBRATION.model_copy(update=FIXED_FIELDS),
        training={**training, "held_out": None},
    )
    order = np.argsort(folds, kind="stable")
    model = calibration.calibrate_model(
        model, scores, features[order], table[order], calibration.FITTED_FIELDS, MARGINS
    )
    model.save(SHIPPED_DIRECTORY / f"{NAME}.safetensors")
    print(model.calibration, model.training["left_out"])


if __name__ == "__main__":
    main()
