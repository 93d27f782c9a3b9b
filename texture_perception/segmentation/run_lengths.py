"""Finds all regions of a label image in one pass over its run-length encoding."""

from __future__ import annotations

from collections.abc import Iterable
from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import NDArray

from texture_perception.core.frame import SceneError
from texture_perception.segmentation.label_images import LabelImage
from texture_perception.segmentation.regions import (
    MAX_BOX_COVERAGE,
    SAMPLE_QUANTILES,
    SAMPLES,
    Region,
    RegionSet,
    compute_edges,
)


@dataclass(frozen=True, eq=False)
class RunLengths:
    """The runs of equal `values` within the rows of `labels`. `starts` are flat indices."""

    labels: LabelImage
    starts: NDArray[np.int64]
    values: NDArray[Any]

    @classmethod
    def from_labels(cls, labels: LabelImage) -> RunLengths:
        """Encode an H x W label image."""
        flat, width = labels.ravel(), labels.shape[1]
        changes = _find_changes(flat)
        starts = np.concatenate([np.arange(0, flat.size, width), changes[changes % width > 0]])
        starts.sort(kind="stable")
        return cls(labels, starts, flat[starts])

    def is_equal_to(self, other: RunLengths) -> bool:
        """Return whether both encode the same label image."""
        return (
            (self.labels.shape, self.values.dtype) == (other.labels.shape, other.values.dtype)
            and np.array_equal(self.starts, other.starts)
            and np.array_equal(self.values, other.values)
        )

    def extract_regions(
        self, excluded: Iterable[int], limit: int, min_area: int = 1, *, are_ids: bool = False
    ) -> RegionSet:
        """Create a region, named by its value, for each of the `limit` largest values.

        Args:
            excluded: The values that mark no object.
            limit: The most regions to return. Further ones are counted as dropped.
            min_area: Values with fewer pixels are ignored.
            are_ids: The values are a segmenter's ids, so each is its region's `detector_id`.

        Raises:
            SceneError: The regions' boxes exceed `MAX_BOX_COVERAGE`.
        """
        is_object = np.ones(len(self.values), bool)
        for value in excluded:
            is_object &= self.values != value
        order = is_object.nonzero()[0]
        if not len(order):
            return RegionSet([])
        order = order[self.values[order].argsort(kind="stable")]
        values, starts = self.values[order], self.starts[order]
        lengths = np.concatenate([self.starts[1:], [self.labels.size]])[order] - starts
        rows, columns = np.divmod(starts, self.labels.shape[1])

        first_runs = np.concatenate([[True], values[1:] != values[:-1]]).nonzero()[0]
        areas = np.add.reduceat(lengths, first_runs)
        total = int(np.count_nonzero(areas >= min_area))
        kept = np.lexsort((starts[first_runs], -areas))[: min(limit, total)]
        lefts, tops = np.minimum.reduceat(columns, first_runs)[kept], rows[first_runs[kept]]
        widths = np.maximum.reduceat(columns + lengths, first_runs)[kept] - lefts
        heights = np.maximum.reduceat(rows, first_runs)[kept] + 1 - tops
        if (widths * heights).sum() > MAX_BOX_COVERAGE * self.labels.size:
            raise SceneError(
                f"the mask's {total} values are scattered over it, as in a photo, a depth image "
                "or a JPEG; set 'mask' to a topic of labels, raw or PNG"
            )

        run_ends = lengths.cumsum()
        run_offsets = run_ends - lengths
        offsets = (areas[kept, None] * SAMPLE_QUANTILES).astype(np.int64)
        offsets += run_offsets[first_runs[kept], None]
        sampled_runs = run_ends.searchsorted(offsets, side="right")
        samples = np.empty((len(kept), 2, SAMPLES), np.int32)
        samples[:, 0] = offsets + (columns - run_offsets)[sampled_runs]
        samples[:, 1] = rows[sampled_runs]
        edges = compute_edges(samples)

        regions = []
        table = np.array([lefts, tops, widths, heights, areas[kept]]).T.tolist()
        for index, value in enumerate(values[first_runs[kept]].tolist()):
            x, y, width, height, area = table[index]
            mask = self.labels[y : y + height, x : x + width] == value
            name, box = str(value), (x, y, width, height)
            detector_id = name if are_ids else None
            regions.append(
                Region(name, None, box, mask, area, samples[index], edges[index], detector_id)
            )
        return RegionSet(regions, total - len(regions))


def _find_changes(flat: LabelImage) -> NDArray[np.int64]:
    """Find the indices whose value differs from the previous one, eight bytes at a time."""
    items_per_word = 8 // flat.itemsize
    length = (flat.size - 1) // items_per_word * items_per_word
    current, previous = flat[1 : length + 1].view(np.uint64), flat[:length].view(np.uint64)
    words = (current != previous).nonzero()[0]
    items = ((current[words] ^ previous[words]).view(flat.dtype) != 0).nonzero()[0]
    indices = words[items // items_per_word] * items_per_word + items % items_per_word
    tail_indices = (flat[length + 1 :] != flat[length:-1]).nonzero()[0] + length
    return np.asarray(np.concatenate([indices, tail_indices]) + 1)
