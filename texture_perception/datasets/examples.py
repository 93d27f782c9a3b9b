"""A labelled view in a data set: a photo, or one annotation in a photo."""

from __future__ import annotations

import hashlib
import unicodedata
import zlib
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace
from functools import lru_cache
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

from texture_perception.core.views import ByteImage, View
from texture_perception.datasets.photos import (
    crop_view,
    find_mask_path,
    normalize_name,
    read_photo,
    read_view,
)


@dataclass(frozen=True)
class PackedMask:
    """A binary mask of `shape` (height, width), compressed to keep a whole data set in memory."""

    shape: tuple[int, ...]
    data: bytes

    @classmethod
    def from_array(cls, mask: NDArray[np.bool_]) -> PackedMask:
        """Compress `mask`."""
        return cls(mask.shape, zlib.compress(np.packbits(mask).tobytes(), 1))

    def to_array(self) -> ByteImage:
        """Return the mask as 0 and 1."""
        bits = np.frombuffer(zlib.decompress(self.data), np.uint8)
        return np.unpackbits(bits, count=self.shape[0] * self.shape[1]).reshape(self.shape)


@dataclass(frozen=True)
class Example:
    """One labelled view. Views of one physical object share `object_id`, and so a fold.

    `annotation` marks the object in the photo at `path`. Without one, `read_view`'s rules apply.
    """

    path: Path
    material: str
    object_id: str
    annotation: PackedMask | None = None

    def read_view(self) -> View:
        """Decode the view, or raise `DataError`."""
        if self.annotation is None:
            return read_view(self.path)
        pixels = _read_pixels(self.path, _get_version(self.path))
        return crop_view(pixels, self.annotation.to_array(), f"the annotation of {self.path}")

    def compute_checksum(self) -> str:
        """Hash the content of the photo and of its mask, or raise `OSError`."""
        checksum = _hash_file(self.path, _get_version(self.path)).copy()
        if self.annotation:
            checksum.update(repr(self.annotation.shape).encode() + self.annotation.data)
        elif mask_path := find_mask_path(self.path):
            checksum.update(mask_path.read_bytes())
        return checksum.hexdigest()


def unify_spellings(examples: Iterable[Example], classes: Sequence[str] = ()) -> list[Example]:
    """Merge materials that differ only in case, spelled as in `classes` or else as first seen."""
    spellings = {normalize_name(name): name for name in classes}
    unified = []
    for example in examples:
        name = unicodedata.normalize("NFC", example.material).strip()
        unified.append(replace(example, material=spellings.setdefault(normalize_name(name), name)))
    return unified


def _get_version(path: Path) -> int | None:
    return path.stat().st_mtime_ns if path.exists() else None


# The annotations of one photo are consecutive, so these read each photo once.
@lru_cache(maxsize=1)
def _read_pixels(path: Path, _version: int | None) -> ByteImage:
    return read_photo(path)[0]


@lru_cache(maxsize=1)
def _hash_file(path: Path, _version: int | None) -> hashlib._Hash:
    return hashlib.sha256(path.read_bytes())
