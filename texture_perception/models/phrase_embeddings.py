"""Embeds users' phrases with the text tower in a child process, and caches the results."""

from __future__ import annotations

import hashlib
import json
import logging
import tempfile
from collections.abc import Sequence
from pathlib import Path

import numpy as np

from texture_perception.core.child_process import run_module
from texture_perception.core.files import CacheError, get_cache_directory, write_atomically
from texture_perception.methods.base import FloatArray
from texture_perception.methods.weight_files import PINNED_FILES, TEXT_TOWER
from texture_perception.models.vocabulary import normalize_text

logger = logging.getLogger(__name__)


def embed_phrases(phrases: Sequence[str], template: str) -> FloatArray:
    """Return the unit embedding of each of `phrases` in the sentence `template`, (N, 768).

    The first phrase that is not in the cache downloads the text tower.
    """
    texts = [template.format(normalize_text(phrase)) for phrase in phrases]
    embeddings = {text: _read_cached(text) for text in texts}
    if missing := [text for text, embedding in embeddings.items() if embedding is None]:
        examples = [repr(x) for x, text in zip(phrases, texts, strict=True) if text in missing[:3]]
        logger.info(
            "Embedding %d new phrase(s), such as %s. This happens once.",
            len(missing),
            ", ".join(dict.fromkeys(examples)),
        )
        try:
            for text, embedding in zip(missing, _run_text_tower(missing), strict=True):
                embeddings[text] = embedding
                with write_atomically(_get_cache_path(text)) as temporary_path:
                    np.savez(temporary_path, embedding=embedding)
        except OSError as error:
            raise CacheError(error) from error
    return np.array([embeddings[text] for text in texts], np.float32)


def _run_text_tower(texts: Sequence[str]) -> FloatArray:
    with tempfile.TemporaryDirectory() as directory:
        input_path, output_path = Path(directory, "texts.json"), Path(directory, "embeddings.npy")
        input_path.write_text(json.dumps(texts))
        run_module("texture_perception.inference.text_export", input_path, output_path)
        return np.asarray(np.load(output_path))


def _get_cache_path(text: str) -> Path:
    key = hashlib.sha256(f"{PINNED_FILES[TEXT_TOWER].sha256} {text}".encode()).hexdigest()
    return get_cache_directory("phrases") / f"{key[:32]}.npz"


def _read_cached(text: str) -> FloatArray | None:
    """Return None if `text` is not cached, or if its file fails the archive's checksum."""
    from zipfile import BadZipFile

    try:
        with np.load(_get_cache_path(text)) as archive:
            return np.asarray(archive["embedding"])
    except (OSError, EOFError, ValueError, KeyError, BadZipFile):
        return None
