"""Step 3: fit and calibrate `materials`, and optionally the variants of its ablation."""

from __future__ import annotations

import argparse
from collections import Counter
from dataclasses import dataclass, replace
from functools import partial
from pathlib import Path

import calibration
import numpy as np
from augmentation import Degradation
from classifier import fit_residual_classifier
from features import load_features
from photo_store import read_photos
from phrases import build_vocabulary
from scipy.special import softmax
from sources import CLASSES, read_credits
from view_table import NO_LABEL, ViewTable, shuffle_by_weight

from texture_perception.core.arrays import normalize_rows
from texture_perception.methods import linear
from texture_perception.methods.lbcnin import Lbcnin
from texture_perception.methods.weight_files import SIGLIP
from texture_perception.models.file import SHIPPED_DIRECTORY, ModelFile
from texture_perception.models.head import Head, RawScores
from texture_perception.training.fitting import create_method

VIEWS_PER_PHOTO = 4
L2_PENALTY = 70.0
MARGINS = {Degradation.MOTION_BLUR: 9.5, Degradation.MONO: 7.5}
CENTER_WEIGHT = 0.5
"""The fraction of the mean image embedding to subtract, to demote phrases that match anything."""
MIN_LABEL_PROBABILITY = 0.01
"""A photo loses its label if the vocabulary gives that label less."""
LEFT_OUT_FOLDS = (
    ("household-waste",),
    ("waste-photos",),
    ("trashnet", "hands", "houses"),
    ("mst", "caltech-101"),
    ("konkle", "massive-memory"),  # Two parts of one collection.
    ("fmd", "kth-tips2-b"),
)
"""The sources that are left out in turn. All the others form one more fold."""
INITIAL_CALIBRATION = calibration.BASE_CALIBRATION.model_copy(
    update={"text_scale": 1.2, "text_only_bias": -0.5, "threshold": 0.65, "confusable_scale": 0.3}
)
FITTED_FIELDS = *calibration.FITTED_FIELDS, "text_scale"


@dataclass(frozen=True)
class Variant:
    """What the classifier is fitted to.

    Attributes:
        use_lbc: Read the first third of the features, which is LBCNIN's.
        use_unlicensed: Include the sources that state no licence. The feature bank always does,
            because `train` needs examples of every class.
    """

    use_lbc: bool = True
    use_unlicensed: bool = False


def fit_classifier(
    file: ModelFile,
    features: np.ndarray,
    table: ViewTable,
    text_logits: np.ndarray,
    variant: Variant,
) -> ModelFile:
    """Return `file` with a classifier and a feature bank from the views of `table`."""
    text_scale = file.calibration.text_scale
    # With no vocabulary to correct, the classifier has more to learn.
    penalty = L2_PENALTY if text_scale else L2_PENALTY / 20
    licensed = [name for name, x in read_credits().items() if "no licence" not in x["terms"]]
    rows = variant.use_unlicensed | np.isin(table.sources, licensed)
    columns = variant.use_lbc | (np.arange(features.shape[1]) >= features.shape[1] // 3)
    classifier = fit_residual_classifier(
        features[rows] * columns, table[rows], text_scale * text_logits[rows], penalty
    )
    method = Lbcnin(file.method.settings, {**file.method.weights, **classifier})
    bank = calibration.build_feature_bank(features, table)
    return replace(file, method=method, feature_bank=bank)


def compute_scores(file: ModelFile, features: np.ndarray) -> RawScores:
    """Score rows of `features` in chunks. The phrase logits, which are large, are dropped."""
    head = Head(file)
    chunks = np.array_split(features, len(features) // 4000 + 1)
    scores = (head.compute_scores(chunk.astype(np.float32)) for chunk in chunks)
    return calibration.concatenate_scores(
        [_drop_large_arrays(chunk_scores) for chunk_scores in scores]
    )


def _drop_large_arrays(scores: RawScores) -> RawScores:
    empty = np.empty((len(scores.features), 0), np.float32)
    return replace(scores, features=empty, phrase_logits=empty)


def compute_text_logits(file: ModelFile, features: np.ndarray) -> np.ndarray:
    """Return the vocabulary's logit of each class, relative to its `unknown` phrases."""
    return compute_scores(file, features).group_logits[:, -len(CLASSES) :]


def find_contradicted_photos(text_logits: np.ndarray, table: ViewTable) -> np.ndarray:
    """Return the photos whose label the vocabulary alone contradicts, as published."""
    probabilities = softmax(np.pad(text_logits, [(0, 0), (0, 1)]), axis=1)
    label_probabilities = probabilities[np.arange(len(probabilities)), table.labels]
    return table.photos[(table.flags == 0) & (label_probabilities < MIN_LABEL_PROBABILITY)]


def build_model(
    file: ModelFile,
    features: np.ndarray,
    table: ViewTable,
    is_training: np.ndarray,
    variant: Variant,
    **fixed_fields: float,
) -> ModelFile:
    """Fit `file` to the `is_training` views, and calibrate all but `fixed_fields`.

    The calibration scores each fold's views with a classifier from the other folds.
    """
    file = replace(file, calibration=file.calibration.model_copy(update=fixed_fields))
    text_logits = compute_text_logits(file, features)
    fold_by_source = {name: i for i, names in enumerate(LEFT_OUT_FOLDS) for name in names}
    folds = np.array([fold_by_source.get(source, -1) for source in table.sources])
    scores = []
    for fold in np.unique(folds):
        train = is_training & (folds != fold)
        fold_file = fit_classifier(file, features[train], table[train], text_logits[train], variant)
        scores.append(compute_scores(fold_file, features[folds == fold]))
    order = np.argsort(folds, kind="stable")
    file = fit_classifier(
        file, features[is_training], table[is_training], text_logits[is_training], variant
    )
    margins = MARGINS if file.calibration.scale else {}
    names = [name for name in FITTED_FIELDS if name not in fixed_fields]
    return calibration.calibrate_model(file, scores, features[order], table[order], names, margins)


def select_rows(table: ViewTable, max_photos: int | None) -> np.ndarray:
    """Return the rows of the view store to encode.

    With `max_photos`, that is one view each of a sample that favors small sources and classes,
    alternately as published and rendered.
    """
    view_count = table.count_views_per_photo()
    if max_photos is None:
        is_first = np.arange(len(table.photos)) % view_count < VIEWS_PER_PHOTO
        return np.flatnonzero(is_first & (table.labels != NO_LABEL))
    labels, sources = table.labels[::view_count], table.sources[::view_count]
    cell_counts, label_counts = Counter(zip(labels, sources, strict=True)), Counter(labels)
    weights = [
        (label != NO_LABEL) * cell_counts[label, source] ** -0.45 * label_counts[label] ** -0.15
        for label, source in zip(labels, sources, strict=True)
    ]
    photos = shuffle_by_weight(np.array(weights) + 1e-30, np.random.default_rng(0))[:max_photos]
    return np.sort(photos * view_count + np.arange(len(photos)) % 2)


def create_untrained_model(method: Lbcnin, features: np.ndarray, table: ViewTable) -> ModelFile:
    """Return a model with the vocabulary, centered on `features`, and a classifier of zeros."""
    vocabulary, bank = build_vocabulary(), calibration.build_feature_bank(features, table)
    images = normalize_rows(vocabulary.embed_images(features.astype(np.float32)))
    vocabulary = replace(vocabulary, center=CENTER_WEIGHT * images.mean(axis=0))
    method.weights[linear.MATRIX] = np.zeros((len(CLASSES), features.shape[1]), np.float32)
    method.weights[linear.BIAS] = np.zeros(len(CLASSES), np.float32)
    return ModelFile(method, CLASSES, INITIAL_CALIBRATION, bank, {}, vocabulary)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("work", type=Path, help="the directory of intermediate results")
    parser.add_argument("--ablation", action="store_true", help="also write WORK/ablation")
    parser.add_argument("--max-photos", type=int, help="use a sample, for a machine with no GPU")
    arguments = parser.parse_args()
    work, table = arguments.work, ViewTable.read(arguments.work)
    rows = select_rows(table, arguments.max_photos)
    method, table = create_method(Lbcnin.name, {"backbone": SIGLIP}), table[rows]
    features = load_features(work, "materials", method, rows)
    untrained = create_untrained_model(method, features, table)
    contradicted = find_contradicted_photos(compute_text_logits(untrained, features), table)
    is_training = ~np.isin(table.photos, contradicted)
    model = build_model(untrained, features, table, is_training, Variant())
    model.training.update(calibration.describe_training(read_photos(work), table[is_training]))
    model.save(SHIPPED_DIRECTORY / "materials.safetensors")
    print(model.calibration, model.training["left_out"], f"kept {is_training.mean():.3f}")
    if not arguments.ablation:
        return

    build_variant = partial(build_model, untrained, features, table, is_training)
    variants = {
        "without-the-LBC-branch": build_variant(Variant(use_lbc=False)),
        "without-the-classifier": build_variant(Variant(), scale=0),
        "without-the-vocabulary": build_variant(Variant(), text_scale=0),
        "with-the-sources-that-state-no-licence": build_variant(Variant(use_unlicensed=True)),
    }
    (work / "ablation").mkdir(exist_ok=True)
    for name, variant in variants.items():
        variant.save(work / "ablation" / f"{name}.safetensors")


if __name__ == "__main__":
    main()
