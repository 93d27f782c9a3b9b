"""Saves each object's views from a bag, in directories that `train` reads once they are sorted."""

from __future__ import annotations

import re
import tempfile
from dataclasses import dataclass
from pathlib import Path

import cv2
import numpy as np
from numpy.typing import NDArray

from texture_perception.bags.errors import BagError
from texture_perception.bags.recording import Recording
from texture_perception.core.view_quality import has_sufficient_quality
from texture_perception.core.views import ByteImage, View
from texture_perception.parameters.schema import Parameters
from texture_perception.pipeline.pipeline import Pipeline
from texture_perception.replay.prefetch import prefetch_items
from texture_perception.replay.runner import describe_missing_objects, read_frames
from texture_perception.replay.writers import FrameResult, ResultWriter
from texture_perception.visualization.contact_sheet import render_contact_sheets

_THUMBNAIL_SIDE = 16
_DUPLICATE_DIFFERENCE = 5.0
"""Thumbnails with a smaller RMS difference, in gray levels, are duplicates."""


@dataclass(frozen=True)
class Collection:
    """The view count of each directory, the contact sheets, and the number of objects omitted."""

    views: dict[Path, int]
    sheets: list[Path]
    omitted_count: int


def collect_views(
    recording: Recording,
    output_directory: Path,
    parameters: Parameters,
    max_views: int,
    *extra_writers: ResultWriter,
) -> Collection:
    """Write `<bag>-<id>/<frame>.png`, `<frame>.mask.png` and contact sheets.

    Each object keeps at most `max_views` views. `extra_writers` are called for each frame.
    """
    sheet = output_directory / f"{recording.name}.contact-sheet-1.png"
    if sheet.exists():
        raise BagError(
            f"{output_directory} already holds {sheet.name}: collect into another directory"
        )
    output_directory.mkdir(parents=True, exist_ok=True)
    with tempfile.TemporaryDirectory(prefix=".collect-", dir=output_directory) as name:
        staging_directory = Path(name)
        stores = _store_views(recording, staging_directory, parameters, max_views, extra_writers)
        filled = [store for store in stores if store.names]
        if not filled:
            raise BagError(
                f"none of the {len(stores)} objects is large and sharp enough to learn from"
                if stores
                else describe_missing_objects(recording, parameters)
            )
        sheets = []
        for page, image in enumerate(
            render_contact_sheets([store.directory for store in filled]), 1
        ):
            sheets.append(output_directory / f"{recording.name}.contact-sheet-{page}.png")
            _write_image(staging_directory / sheets[-1].name, image)
        entries = sorted(staging_directory.iterdir())
        for entry in entries:
            if (output_directory / entry.name).exists():
                raise BagError(
                    f"{output_directory} already holds {entry.name}: collect into another directory"
                )
        for entry in entries:
            entry.rename(output_directory / entry.name)
    views = {output_directory / store.directory.name: len(store.names) for store in filled}
    return Collection(views, sheets, len(stores) - len(filled))


def _store_views(
    recording: Recording,
    staging_directory: Path,
    parameters: Parameters,
    max_views: int,
    extra_writers: tuple[ResultWriter, ...],
) -> list[_ViewStore]:
    stores: dict[tuple[str, int], _ViewStore] = {}
    needs_depth = parameters.segmenter == "depth"
    frames = read_frames(recording, parameters) if needs_depth else recording.iter_inputs()
    with prefetch_items(frames) as items:
        results = recording.process_frames(items, Pipeline(parameters).process)
        for index, (paired, objects) in enumerate(results):
            for labelled in objects:
                key = labelled.id, labelled.generation
                if key not in stores:
                    # The bag's name keeps objects apart once several bags are sorted together.
                    name = f"{recording.name}-{_escape_file_name(labelled.id)}"
                    name += f".{labelled.generation}" if labelled.generation else ""
                    stores[key] = _ViewStore(staging_directory / name, max_views)
                view = View.from_box(paired.frame.image, labelled.box, labelled.mask)
                stores[key].add_view(view, f"{index:05d}")
            for write in extra_writers:
                write(FrameResult(paired.log_ns, paired.frame, objects))
    return list(stores.values())


class _ViewStore:
    """One object's saved views. At capacity, a new view replaces one of the most similar pair."""

    def __init__(self, directory: Path, capacity: int) -> None:
        self.directory = directory
        self.names: list[str] = []
        self._capacity = capacity
        self._thumbnails = np.empty((0, _THUMBNAIL_SIDE**2 * 3), np.uint8)
        self._differences = np.empty((0, 0), np.float32)  # By pair of views; inf on the diagonal.
        self._min_difference = _DUPLICATE_DIFFERENCE

    def add_view(self, view: View, name: str) -> None:
        thumbnail = _create_thumbnail(view)
        differences = _compute_differences(self._thumbnails, thumbnail)
        if (differences <= self._min_difference).any() or not has_sufficient_quality(view):
            return
        if len(self.names) == self._capacity:
            index = int(self._differences.min(axis=1).argmin())
            self._remove_view(index)
            differences = np.delete(differences, index)
        self.directory.mkdir(exist_ok=True)
        _write_image(self.directory / f"{name}.png", view.pixels[..., ::-1])
        _write_image(self.directory / f"{name}.mask.png", view.mask)
        self.names.append(name)
        self._thumbnails = np.vstack([self._thumbnails, thumbnail])
        self._differences = np.pad(self._differences, (0, 1), constant_values=np.inf)
        self._differences[-1, :-1] = self._differences[:-1, -1] = differences
        if len(self.names) == self._capacity:
            self._min_difference = float(self._differences.min())

    def _remove_view(self, index: int) -> None:
        name = self.names.pop(index)
        self._thumbnails = np.delete(self._thumbnails, index, axis=0)
        self._differences = np.delete(np.delete(self._differences, index, axis=0), index, axis=1)
        for suffix in (".png", ".mask.png"):
            (self.directory / f"{name}{suffix}").unlink()


def _create_thumbnail(view: View) -> ByteImage:
    """Replace the background with gray, so that a change in it does not count as a new view."""
    pixels = np.full_like(view.pixels, 128)
    cv2.copyTo(view.pixels, view.mask, pixels)
    size = _THUMBNAIL_SIDE, _THUMBNAIL_SIDE
    return np.asarray(cv2.resize(pixels, size, interpolation=cv2.INTER_AREA), np.uint8).ravel()


def _compute_differences(thumbnails: ByteImage, other: ByteImage) -> NDArray[np.float32]:
    return np.asarray(np.sqrt(np.square(thumbnails.astype(np.float32) - other).mean(axis=1)))


def _write_image(path: Path, bgr: ByteImage) -> None:
    path.write_bytes(cv2.imencode(path.suffix, bgr)[1].tobytes())


def _escape_file_name(text: str) -> str:
    """Percent-encode a tracker's id, which may be any text, so that distinct ids stay distinct."""
    return re.sub(r"[^\w-]", lambda match: f"%{ord(match[0]):02X}", text)
