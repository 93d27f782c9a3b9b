"""Encode rows of the view store with a method's network, on a GPU if there is one."""

from __future__ import annotations

from functools import cache
from pathlib import Path
from typing import Any

import numpy as np
from tqdm import trange
from view_store import ViewStore

from texture_perception.core.files import write_atomically
from texture_perception.methods.base import Method
from texture_perception.models.model import Encoder

CHUNK_SIZE = 250


def with_input_size(method: Method[Any], size: int) -> Method[Any]:
    """Return `method` with the same weights and an input of `size` x `size` pixels."""
    return type(method)(method.settings.model_copy(update={"size": size}), method.weights)


def load_features(
    work_directory: Path, name: str, method: Method[Any], rows: np.ndarray
) -> np.ndarray:
    """Return float16 features for `rows` of the flattened view store.

    They are cached in `WORK/features/<name>`, in a file for each `CHUNK_SIZE` rows.
    """
    directory, store = work_directory / "features" / name, ViewStore.open(work_directory)
    directory.mkdir(parents=True, exist_ok=True)
    get_encoder, chunks = cache(lambda: Encoder(method)), []
    for start in trange(0, len(rows), CHUNK_SIZE, desc=f"Encoding for {name}", mininterval=10):
        if not (path := directory / f"{start}.npy").exists():
            encodings = get_encoder().stream(map(store.read_view, rows[start : start + CHUNK_SIZE]))
            with write_atomically(path) as temporary_path, temporary_path.open("wb") as file:
                np.save(file, np.array([x.features for x in encodings], np.float16))
        chunks.append(np.load(path))
    return np.vstack(chunks)
