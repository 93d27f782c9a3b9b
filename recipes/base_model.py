"""The 12-class model from which `materials-small` starts. Its recipe is in `BASE_COMMIT`."""

from __future__ import annotations

import subprocess
from dataclasses import replace
from pathlib import Path

import numpy as np
from sources import CLASSES

from texture_perception.methods import linear
from texture_perception.models.file import ModelFile

BASE_COMMIT = "d05fd4d"


def read_base_model(work_directory: Path) -> ModelFile:
    """Return `materials` of `BASE_COMMIT` for `CLASSES`, its scale folded into its logits."""
    path = work_directory / "base-materials.safetensors"
    blob = f"{BASE_COMMIT}:texture_perception/models/shipped/materials.safetensors"
    path.write_bytes(subprocess.check_output(["git", "show", blob], cwd=Path(__file__).parent))
    base = ModelFile.read(path)
    similarity = 0.5  # A typical view's, at which the logit of "none of these" becomes 0.
    unknown_logit = base.calibration.unknown_bias - base.calibration.unknown_slope * similarity
    indices = [CLASSES.index(class_name) for class_name in base.classes]
    weights = base.method.weights
    matrix = np.zeros((len(CLASSES), weights[linear.MATRIX].shape[1]), np.float32)
    bias = np.zeros(len(CLASSES), np.float32)
    matrix[indices] = base.calibration.scale * weights[linear.MATRIX]
    bias[indices] = base.calibration.scale * weights[linear.BIAS] - unknown_logit
    weights.update({linear.MATRIX: matrix, linear.BIAS: bias})
    bank = replace(base.feature_bank, labels=np.array(indices)[base.feature_bank.labels])
    return replace(base, classes=CLASSES, feature_bank=bank)
