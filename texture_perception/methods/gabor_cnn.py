"""Gabor-CNN: a small network behind a fixed bank of Gabor filters.

From "Effects of Gabor Filters on Classification Performance of CNNs Trained on a Limited Number
of Conditions". The paper's own setup is `recipe="paper"`.
"""

from __future__ import annotations

import warnings
from collections.abc import Sequence
from typing import TYPE_CHECKING, Any, Literal

import numpy as np
from pydantic import Field, model_validator

from texture_perception.core.views import View
from texture_perception.methods.base import Arrays, FloatArray, Labels, TrainingRecipe
from texture_perception.methods.learnt import QUICK_RECIPE, LearntMethod, LearntSettings

if TYPE_CHECKING:
    from texture_perception.methods.gabor_network import GaborNetwork

_DEPTHS = {"resnet18": 8, "mobilenetv2": 17, "mobilenetv3": 16, "efficientnet": 16, "alexnet": 7}

_RECIPES = {
    "quick": QUICK_RECIPE,
    "paper": TrainingRecipe(
        "nesterov",
        epochs=50,
        batch_size=64,
        learning_rate=1e-2,
        weight_decay=1e-2,
        warm_up=5 / 50,
        crop=(110 / 120, 110 / 120),
    ),
}
_PAPER = {"size": 224, "colour": False, "masked": False, "pretrained": False}


class GaborSettings(LearntSettings):
    """`recipe="paper"` also defaults to its gray 224 px input, no mask and random weights."""

    bank: Literal["plain", "b", "c", "d"] = Field("d", description="the input, as in figure 1")
    architecture: Literal["resnet18", "mobilenetv2", "mobilenetv3", "efficientnet", "alexnet"] = (
        Field("resnet18", description="the network behind the filters")
    )
    blocks: int | None = Field(None, ge=1, description="cut the network after this block")
    size: int = Field(112, ge=64, le=448, description="the side of the input, in pixels")
    colour: bool = Field(True, description="feed RGB beside the Gabor channels")
    masked: bool = Field(True, description="weight the pooling by the mask")
    pretrained: bool = Field(True, description="start from ImageNet weights; AlexNet has none")

    @model_validator(mode="before")
    @classmethod
    def _fill_dependent_defaults(cls, values: dict[str, Any]) -> dict[str, Any]:
        if values.get("recipe") == "paper":
            return _PAPER | values
        return {"pretrained": values.get("architecture") != "alexnet"} | values

    @model_validator(mode="after")
    def _check_architecture(self) -> GaborSettings:
        depth = _DEPTHS[self.architecture]
        if self.blocks is not None and self.blocks > depth:
            raise ValueError(f"{self.architecture} has only {depth} blocks")
        if self.pretrained and self.architecture == "alexnet":
            raise ValueError("alexnet has no pretrained weights")
        return self


class GaborCnn(LearntMethod[GaborSettings]):
    name = "gabor-cnn"
    settings_type = GaborSettings
    recipes = _RECIPES

    @property
    def square_size(self) -> int:
        return self.settings.size

    def inputs(self, view: View) -> Arrays:
        return view.resize_to_square(self.settings.size)

    def create_network(self, *, for_training: bool) -> GaborNetwork:
        from texture_perception.methods.gabor_network import GaborNetwork

        options = self.settings.model_dump(include={"bank", "architecture", "blocks", "size"})
        return GaborNetwork(
            **options,
            color=self.settings.colour,
            masked=self.settings.masked,
            pretrained=for_training and self.settings.pretrained,
        )

    def probe_blocks(
        self,
        train_views: Sequence[View],
        labels: Labels,
        test_views: Sequence[View],
        test_labels: Labels,
    ) -> list[float]:
        """Return the test accuracy of the paper's linear SVM on each block's pooled output.

        Where the curve levels off, the network can be cut with the `blocks` setting.
        """
        from sklearn.exceptions import ConvergenceWarning
        from sklearn.pipeline import make_pipeline
        from sklearn.preprocessing import StandardScaler
        from sklearn.svm import LinearSVC

        split, accuracies = len(train_views), []
        svm = make_pipeline(StandardScaler(), LinearSVC(random_state=0))
        with warnings.catch_warnings():
            warnings.simplefilter("ignore", ConvergenceWarning)  # The limit is the paper's.
            for features in self._extract_block_features([*train_views, *test_views]):
                svm.fit(features[:split], labels)
                accuracies.append(float(svm.score(features[split:], test_labels)))
        return accuracies

    def _extract_block_features(self, views: Sequence[View]) -> list[FloatArray]:
        import torch

        network: Any = self.build_network()
        with torch.inference_mode():
            batches = [
                network.pool_blocks(*self.build_batch(views[start : start + 32]))
                for start in range(0, len(views), 32)
            ]
        return [np.concatenate(block) for block in zip(*batches, strict=True)]
