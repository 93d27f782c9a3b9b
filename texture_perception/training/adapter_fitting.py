"""Fits a `ClassAdapter` by MAP estimation, with the base model's feature bank as negatives."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass, replace

import numpy as np
from numpy.typing import NDArray
from threadpoolctl import threadpool_limits

from texture_perception.methods.base import FloatArray
from texture_perception.models.adapter import ClassAdapter
from texture_perception.models.calibration import DoubleArray
from texture_perception.models.feature_bank import FeatureBank
from texture_perception.models.file import ModelFile
from texture_perception.models.head import Head
from texture_perception.training.feature_set import FeatureSet
from texture_perception.training.held_out import ABSENT_LOGIT
from texture_perception.training.name_prior import compute_name_prior

# benchmarks/own_materials.py measures the effect of these hyperparameters.
MATRIX_STD = 30.0
"""The Gaussian prior on the matrix, for standardized features that have about unit length."""
BIAS_MEAN, PARENT_BIAS_MEAN, BIAS_STD = -5.0, 0.5, 1.25
"""The prior on a target's log-odds against an outcome, and against an outcome that contains it."""
SHARED_BIAS_STD = 3.0
"""The prior on an offset that all of a target's biases share."""
TEXT_WEIGHT_MEAN, TEXT_WEIGHT_STD = 1.0, 0.3
"""The prior on the factor of a name's log-odds. Photos can overrule a name that does not fit."""
MIN_CLASS_WEIGHT = 32.0
"""A class with fewer objects counts as this many."""
BANK_WEIGHT, REDEFINED_BANK_WEIGHT = 1.5, 0.002
"""The weight of a base class's bank rows, relative to a user's class. The rows of a class that the
user's examples redefine may belong to a target, so they are weak negatives."""
MIN_PARENT_AFFINITY = 0.3
"""The mean probability on a target's rows above which an outcome is its parent."""
DOMAIN_SHIFT, MAX_DOMAIN_OFFSET = 0.5, 0.5
"""The fraction of the offset from the bank to the user's rows that is applied to negatives, and
the length at which that offset is capped: a longer one comes from a new material, not a camera."""


class AdapterFitter:
    """Fits adapters to subsets of `rows`, sharing the work that does not depend on the subset.

    Args:
        base: The model that the adapter follows.
        bank: The feature bank of the new model: that of `base` with a sample of `rows`.
        rows: The user's examples.
        classes: Those of `base`, then the added ones.
        reports_base_classes: Whether the new model must still recognize the classes of `base`.
    """

    def __init__(
        self,
        base: ModelFile,
        bank: FeatureBank,
        rows: FeatureSet,
        classes: Sequence[str],
        *,
        reports_base_classes: bool,
    ) -> None:
        self.rows, self._bank = rows, base.feature_bank
        self._reports_base_classes = reports_base_classes
        self._targets = np.unique(rows.labels)
        head, bank_features = Head(base), self._bank.features
        self._logits = head.compute_class_logits(rows.features)
        # With `bank`, a new view's "none of these" lies between its values under the two banks.
        logits = Head(replace(base, feature_bank=bank)).compute_class_logits(rows.features)
        self._probabilities = (_apply_softmax(self._logits) + _apply_softmax(logits)) / 2
        self._bank_probabilities = _apply_softmax(head.compute_class_logits(bank_features))
        self._inputs, self._bank_inputs = map(self._scale_features, (rows.features, bank_features))
        membership = (self._bank.labels == np.arange(logits.shape[1])[:, None]).astype(np.float32)
        self._centroids = membership @ self._bank_inputs / membership.sum(1)[:, None].clip(min=1)
        self._names = compute_name_prior(
            base,
            [classes[target] for target in self._targets],
            np.bincount(rows.labels, rows.view_weights)[self._targets],
            np.vstack([bank_features, rows.features]),
            np.vstack([self._bank_inputs, self._inputs]),
        )

    def compute_held_out_logits(self, is_test: NDArray[np.bool_]) -> DoubleArray:
        """Fit to the other rows, and return the class logits of the rows in `is_test`."""
        adapter = self.fit_adapter(~is_test)
        logits = adapter.apply(self._logits[is_test], self.rows.features[is_test])[:, :-1]
        untrained = np.setdiff1d(self._targets, self.rows.labels[~is_test])
        logits[:, untrained[untrained >= self._logits.shape[1] - 1]] = ABSENT_LOGIT
        return logits

    def fit_adapter(self, is_train: NDArray[np.bool_]) -> ClassAdapter:
        """Return the adapter that fits the rows where `is_train` is true."""
        rows, bank_labels = self.rows[is_train], self._bank.labels
        inputs, probabilities = self._inputs[is_train], self._probabilities[is_train]
        outcomes = np.arange(probabilities.shape[1])
        class_count = len(np.unique(rows.labels))
        class_weight = max(np.sqrt(rows.view_weights).sum() / class_count, MIN_CLASS_WEIGHT)
        weights = rows.sample_weights * np.float64(class_weight * class_count / len(inputs))

        # An outcome is a target's parent by name, or because the base assigns it the target's rows.
        membership = (rows.labels[:, None] == self._targets) * weights[:, None]
        affinities = probabilities.T @ membership / membership.sum(axis=0).clip(min=1e-9)
        is_parent = self._names.is_parent | (affinities > MIN_PARENT_AFFINITY)
        is_involved = is_parent.any(axis=1) | np.isin(outcomes, self._targets)

        # Half of the other negatives move toward the user's camera and background, so that the
        # adapter does not learn to recognize those.
        offset = np.average(inputs - probabilities @ self._centroids, 0, weights).astype(np.float32)
        offset /= max(1, float(np.linalg.norm(offset)) / MAX_DOMAIN_OFFSET)
        is_shifted = (np.arange(len(bank_labels)) % 2 == 0) & ~is_involved[bank_labels]
        bank_inputs = self._bank_inputs + is_shifted[:, None] * (DOMAIN_SHIFT * offset)

        is_own_class = (rows.labels[:, None] == outcomes) & (outcomes < outcomes[-1])
        likelihood = _Likelihood(
            np.vstack([inputs, bank_inputs]),
            np.vstack([probabilities, self._bank_probabilities]) + 1e-9,
            np.hstack([rows.labels, bank_labels])[:, None] == self._targets,
            np.vstack([is_own_class, np.ones_like(self._bank_probabilities, bool)]),
            np.hstack([weights, class_weight * self._compute_bank_weights(is_parent)]),
        )
        matrix, biases = self._maximize_posterior(likelihood, is_parent)
        matrix = matrix / (self._bank.std * np.sqrt(len(self._bank.std)))
        biases = biases - matrix @ self._bank.mean
        return ClassAdapter(matrix.astype(np.float32), biases.astype(np.float32), self._targets)

    def _compute_bank_weights(self, is_parent: NDArray[np.bool_]) -> DoubleArray:
        """Weight the bank's rows as negatives, relative to one of the user's classes."""
        labels, outcomes = self._bank.labels, np.arange(len(is_parent))
        is_target = np.isin(outcomes, self._targets)
        if self._reports_base_classes:
            # Only a class that the user splits, with examples of both parts, is redefined.
            is_redefined = is_target & is_parent[:, self._targets >= outcomes[-1]].any(axis=1)
        else:
            is_redefined = is_target | is_parent.any(axis=1)
        weights = BANK_WEIGHT * (1 - self._names.probabilities[: len(labels)])
        weights[is_redefined[labels]] = REDEFINED_BANK_WEIGHT
        return np.asarray(weights / np.bincount(labels)[labels])

    def _maximize_posterior(
        self, likelihood: _Likelihood, is_parent: NDArray[np.bool_]
    ) -> tuple[FloatArray, DoubleArray]:
        """Run L-BFGS on parameters that are scaled to a standard normal prior."""
        from scipy.optimize import minimize

        text = self._names.matrix
        bias_means = np.where(is_parent, PARENT_BIAS_MEAN, BIAS_MEAN)
        sections = np.cumsum([text.size, len(text), is_parent.size])

        def unpack_parameters(values: DoubleArray) -> tuple[FloatArray, DoubleArray]:
            matrix, text_weights, biases, shared = np.split(values, sections)
            text_weights = TEXT_WEIGHT_MEAN + TEXT_WEIGHT_STD * text_weights
            matrix = MATRIX_STD * matrix.reshape(text.shape) + text_weights[:, None] * text
            biases = BIAS_STD * biases.reshape(is_parent.shape) + SHARED_BIAS_STD * shared
            return matrix.astype(np.float32), bias_means + biases

        def compute_objective(values: DoubleArray) -> tuple[float, DoubleArray]:
            loss, matrix, biases = likelihood.compute_loss(*unpack_parameters(values))
            gradients = [
                MATRIX_STD * matrix.ravel(),
                TEXT_WEIGHT_STD * (matrix * text).sum(axis=1),
                BIAS_STD * biases.ravel(),
                SHARED_BIAS_STD * biases.sum(axis=0),
            ]
            return loss + float(values @ values) / 2, values + np.hstack(gradients)

        start, options = np.zeros(sections[-1] + len(text)), {"maxiter": 150, "ftol": 1e-4}
        # NumPy and SciPy each have a BLAS pool, whose idle threads spin against the other's.
        with threadpool_limits(1, "blas"):
            result = minimize(
                compute_objective, start, jac=True, method="L-BFGS-B", options=options
            )
        return unpack_parameters(result.x)

    def _scale_features(self, features: FloatArray) -> FloatArray:
        return self._bank.standardize(features) / np.float32(np.sqrt(features.shape[1]))


@dataclass(frozen=True, eq=False)
class _Likelihood:
    """The likelihood that each of N rows is moved to its target or retained where it is correct.

    Attributes:
        inputs: N x feature count.
        probabilities: N x outcome count, from the base model.
        is_target: N x target count.
        is_retained: N x outcome count.
    """

    inputs: FloatArray
    probabilities: DoubleArray
    is_target: NDArray[np.bool_]
    is_retained: NDArray[np.bool_]
    weights: DoubleArray

    def compute_loss(
        self, matrix: FloatArray, biases: DoubleArray
    ) -> tuple[float, FloatArray, DoubleArray]:
        """Return the negative log-likelihood, and its gradients for `matrix` and `biases`."""
        odds = np.exp((self.inputs @ matrix.T).clip(-60, 60), dtype=np.float64)
        bias_odds = np.exp(biases.clip(-60, 60))
        normalizers = 1 + odds @ bias_odds.T
        moved = self.probabilities * ((odds * self.is_target) @ bias_odds.T) / normalizers
        correct = moved + self.probabilities * self.is_retained / normalizers
        likelihoods = correct.sum(axis=1)
        factors = (self.weights / likelihoods)[:, None]
        moved, correct = moved * factors, correct * factors / normalizers
        gates = odds * (correct @ bias_odds) - self.is_target * moved.sum(axis=1, keepdims=True)
        return (
            float(-self.weights @ np.log(likelihoods)),
            gates.T.astype(np.float32) @ self.inputs,
            bias_odds * (correct.T @ odds) - moved.T @ self.is_target,
        )


def _apply_softmax(logits: DoubleArray) -> DoubleArray:
    return np.asarray(np.exp(logits - np.logaddexp.reduce(logits, axis=1, keepdims=True)))
