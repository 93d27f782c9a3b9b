"""The encoded views of one object."""

from __future__ import annotations

from dataclasses import dataclass, replace

import numpy as np

from texture_perception.core.arrays import use_one_blas_thread
from texture_perception.methods.base import Encoding, FloatArray
from texture_perception.models.calibration import compute_diversity
from texture_perception.models.file import ModelFile

MAX_VIEWS = 32
DUPLICATE_SIMILARITY = 0.98
"""The cosine above which a view duplicates a stored one."""


@dataclass(eq=False)
class StoredView:
    """`bank_similarity` is its cosine with the nearest training row; a head computes it."""

    encoding: Encoding
    weight: float
    direction: FloatArray
    bank_similarity: float | None = None


class ViewAggregator:
    """Stores at most `MAX_VIEWS` distinct views of one object, for a `Head` to score.

    An evicted view's weight passes to the most similar stored view. Eviction keeps the outliers,
    which would otherwise outweigh the typical views.
    """

    def __init__(self, file: ModelFile) -> None:
        self._method, self._bank = file.method, file.feature_bank
        self.views: list[StoredView] = []

    @property
    def nbytes(self) -> int:
        """The memory that `release_maps` would free, in bytes."""
        return sum(view.encoding.nbytes for view in self.views)

    def add(self, encoding: Encoding, weight: float = 1.0) -> bool:
        """Store `encoding` with a positive `weight`, and return whether that changed the views.

        A duplicate replaces the stored view only if its weight is higher. An unusable view is
        stored only while there is no other.
        """
        if self.views and not self.views[0].encoding.is_usable:
            self.views.clear()
        view = StoredView(encoding, weight, self._bank.compute_direction(encoding.features))
        if self.views and not (encoding.is_usable and self._evict_for(view)):
            return False
        self.views.append(view)
        return True

    def release_maps(self) -> None:
        """Free the feature maps. Each view then contributes the features that it has alone."""
        for view in self.views:
            view.encoding = replace(view.encoding, maps=())

    def compute_max_similarity(self, encoding: Encoding) -> float:
        """Return the highest cosine between `encoding` and a stored view; 0 if there is none."""
        direction = self._bank.compute_direction(encoding.features)
        return max((float(view.direction @ direction) for view in self.views), default=0.0)

    def pool_views(self) -> tuple[FloatArray, float]:
        """Return the object's features and its views' diversity. It must have a view."""
        if len(self.views) == 1:
            return self.views[0].encoding.features, 0.0
        weights = [view.weight for view in self.views]
        features = self._method.pool_encodings([view.encoding for view in self.views], weights)
        return features, compute_diversity(self._stack_directions(), weights)

    @use_one_blas_thread()
    def _evict_for(self, view: StoredView) -> bool:
        """Remove the stored view that `view` displaces, if any. False if `view` is redundant."""
        directions = self._stack_directions()
        cosines = directions @ view.direction
        if cosines[nearest := int(cosines.argmax())] > DUPLICATE_SIMILARITY:
            if view.weight <= self.views[nearest].weight:
                return False
            del self.views[nearest]
        elif len(self.views) == MAX_VIEWS:
            pair_cosines = directions @ directions.T - 2 * np.eye(MAX_VIEWS)
            evicted, retained = divmod(int(pair_cosines.argmax()), MAX_VIEWS)
            self.views[retained].weight += self.views[evicted].weight
            del self.views[evicted]
        return True

    def _stack_directions(self) -> FloatArray:
        return np.stack([view.direction for view in self.views])
