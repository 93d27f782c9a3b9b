"""Step 2: render each stored photo's training views into `WORK/views`."""

from __future__ import annotations

import argparse
import zlib
from collections.abc import Sequence
from concurrent.futures import ProcessPoolExecutor
from dataclasses import dataclass
from functools import cache, partial
from pathlib import Path

import cv2
import numpy as np
import outlines
from augmentation import ViewRenderer
from photo_store import Photo, read_photos
from tqdm import tqdm

from texture_perception.core.view_quality import has_sufficient_quality
from texture_perception.core.views import View

SIDE = 224
TEXTURE_SOURCES = "fmd", "kth-tips2-b", "houses"
"""Sources whose photos show no single object to outline."""
BACKGROUND_MATERIALS = "fabric", "foliage", "stone", "wood", "other", "unlabelled"
PENDING = -1


@dataclass(frozen=True)
class ViewStore:
    """Memory-mapped arrays indexed by (photo, view). View 0 is the photo as published.

    Attributes:
        images: RGB and the mask as four channels, `SIDE` pixels square.
        flags: Each view's `Degradation`, or `PENDING` until the photo is rendered.
        has_quality: Whether the view passes `has_sufficient_quality`.
    """

    images: np.ndarray
    flags: np.ndarray
    has_quality: np.ndarray

    @classmethod
    def open(cls, work_directory: Path, mode: str = "r") -> ViewStore:
        """Map the arrays of `work_directory`, with `numpy.load`'s `mmap_mode`."""
        names = "images", "flags", "has_quality"
        return cls(*(np.load(work_directory / "views" / f"{name}.npy", mode) for name in names))

    def read_view(self, row: int) -> View:
        """Return the view in `row` of the store, flattened over photos and views."""
        image = self.images.reshape(-1, SIDE, SIDE, 4)[row]
        return View(cv2.cvtColor(image, cv2.COLOR_RGBA2RGB), cv2.extractChannel(image, 3))


def create_store(directory: Path, photo_count: int, view_count: int) -> None:
    """Allocate the arrays of a `ViewStore` in `directory`, with every photo pending."""
    directory.mkdir(exist_ok=True)
    shape = photo_count, view_count
    np.lib.format.open_memmap(directory / "images.npy", "w+", np.uint8, (*shape, SIDE, SIDE, 4))
    np.save(directory / "has_quality.npy", np.zeros(shape, bool))
    np.save(directory / "flags.npy", np.full(shape, PENDING, np.int8))


def render_photos(work_directory: Path, indices: Sequence[int]) -> None:
    """Render the photos at `indices` into the store. The result depends only on the photo."""
    photos, renderer = _load_renderer(work_directory)
    store = ViewStore.open(work_directory, "r+")
    for index in indices:
        photo = photos[index]
        random = np.random.default_rng(zlib.crc32(photo.file_name.encode()))
        view, paste_probability = _estimate_mask(photo, photo.read_view(work_directory))
        rendered = [(view, 0)]
        for _ in range(store.flags.shape[1] - 1):
            paste = random.random() < paste_probability
            rendered.append(
                renderer.render_view(view, random, paste=paste, is_transparent=photo.is_transparent)
            )
        views, flags = zip(*rendered, strict=True)
        for image, view in zip(store.images[index], views, strict=True):
            cv2.merge(view.resize_to_square(SIDE), image)
        store.has_quality[index] = [has_sufficient_quality(view) for view in views]
        store.flags[index] = flags


def _estimate_mask(photo: Photo, view: View) -> tuple[View, float]:
    """Return `view` with the best available mask, and the probability of pasting it."""
    if photo.source in TEXTURE_SOURCES:
        return view, 0.0
    if not view.mask.all():
        return view, 0.8
    if (mask := outlines.find_plain_background_mask(view.pixels)) is not None:
        return View.of(view.pixels, mask), 0.9
    if (mask := outlines.find_grab_cut_mask(view.pixels)) is not None:
        return View.of(view.pixels, mask), 0.5
    return view, 0.0


@cache
def _load_renderer(work_directory: Path) -> tuple[list[Photo], ViewRenderer]:
    cv2.setNumThreads(1)
    photos = read_photos(work_directory)
    backgrounds = [
        photo.read_view(work_directory).pixels
        for photo in photos
        if photo.source in TEXTURE_SOURCES and photo.material in BACKGROUND_MATERIALS
    ]
    objects = [photo for photo in photos if photo.source not in TEXTURE_SOURCES][::20]
    images = (photo.read_view(work_directory).pixels for photo in objects)
    distractors = [
        View.of(pixels, mask)
        for pixels in images
        if (mask := outlines.find_plain_background_mask(pixels)) is not None
    ]
    return photos, ViewRenderer(backgrounds, distractors)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("work", type=Path, help="the directory of intermediate results")
    parser.add_argument("--views", type=int, default=2, help="per photo; each takes 200 kB")
    arguments = parser.parse_args()
    if not (arguments.work / "views/flags.npy").exists():
        create_store(arguments.work / "views", len(read_photos(arguments.work)), arguments.views)
    pending = np.flatnonzero(ViewStore.open(arguments.work).flags[:, -1] == PENDING)
    chunks = np.array_split(pending, len(pending) // 50 + 1)
    with ProcessPoolExecutor() as executor:
        results = executor.map(partial(render_photos, arguments.work), chunks)
        list(tqdm(results, "Rendering", len(chunks), mininterval=10))


if __name__ == "__main__":
    main()
