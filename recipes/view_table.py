"""The label, source and degradation of each row of the flattened view store."""

from __future__ import annotations

from dataclasses import dataclass, fields
from pathlib import Path

import numpy as np
from photo_store import read_photos
from sources import CLASSES, OTHER
from view_store import ViewStore

OTHER_LABEL = len(CLASSES)
NO_LABEL = -1


@dataclass(frozen=True)
class ViewTable:
    """Parallel arrays with an element for each view. Indexing selects views.

    Attributes:
        photos: The index of the view's photo.
        labels: An index into `CLASSES`, `OTHER_LABEL` or `NO_LABEL`.
        sources: The name of the photo's source.
        flags: The view's `Degradation`.
        has_quality: Whether the view passes the runtime's quality check.
    """

    photos: np.ndarray
    labels: np.ndarray
    sources: np.ndarray
    flags: np.ndarray
    has_quality: np.ndarray

    @classmethod
    def read(cls, work_directory: Path) -> ViewTable:
        """Describe every view in the store of `work_directory`."""
        photos, store = read_photos(work_directory), ViewStore.open(work_directory)
        label_by_name = {name: label for label, name in enumerate((*CLASSES, OTHER))}
        indices = np.arange(len(photos)).repeat(store.flags.shape[1])
        return cls(
            indices,
            np.array([label_by_name.get(photo.material, NO_LABEL) for photo in photos])[indices],
            np.array([photo.source for photo in photos])[indices],
            np.array(store.flags).ravel(),
            np.array(store.has_quality).ravel(),
        )

    def count_views_per_photo(self) -> int:
        """Return the number of views of each photo. The table must be whole, as `read` gives it."""
        return int(np.searchsorted(self.photos, 1))

    def __getitem__(self, selection: np.ndarray) -> ViewTable:
        return ViewTable(*(getattr(self, field.name)[selection] for field in fields(self)))

    def compute_weights(self) -> np.ndarray:
        """Return weights with a mean of 1 that partly balance the pairs of source and label.

        Full balance would be wrong, because a robot meets more plastic than water.
        """
        cells = np.unique(self.sources, return_inverse=True)[1] * (OTHER_LABEL + 1) + self.labels
        weights = np.bincount(cells)[cells] ** -0.25
        return (weights / weights.mean()).astype(np.float32)


def shuffle_by_weight(weights: np.ndarray, random: np.random.Generator) -> np.ndarray:
    """Return indices into `weights`, of which any prefix is a sample without replacement."""
    return np.argsort(random.exponential(size=len(weights)) / weights)
