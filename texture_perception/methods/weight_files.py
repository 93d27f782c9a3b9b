"""Finds pretrained weights on this machine, and downloads them if they are absent."""

from __future__ import annotations

import hashlib
import json
import logging
import os
from collections.abc import Iterator
from dataclasses import dataclass
from http.client import HTTPException
from pathlib import Path
from typing import BinaryIO, cast

from texture_perception.core.errors import ModelError
from texture_perception.core.files import CacheError, get_cache_directory

DIRECTORY_VARIABLE = "TEXTURE_PERCEPTION_BACKBONES"
SIGLIP = "vit_base_patch16_siglip_224.v2_webli"
DINOV2 = "vit_small_patch14_dinov2.lvd142m"
TEXT_TOWER, TOKENIZER = "siglip2_text.safetensors", "siglip2_tokenizer.json"
TIMEOUT_S = 60
_CHUNK_BYTES = 1 << 20

logger = logging.getLogger(__name__)


@dataclass(frozen=True)
class PinnedFile:
    """A file on the Hugging Face Hub at a fixed `revision`.

    Attributes:
        sha256: The checksum of the local file.
        tensor_prefix: If set, the local file holds only the tensors whose names start with it.
            They must be contiguous in the remote safetensors file.
    """

    repository: str
    revision: str
    sha256: str
    tensor_prefix: str = ""
    remote_name: str = "model.safetensors"


_SIGLIP_SOURCE = "google/siglip2-base-patch16-224", "75de2d55ec2d0b4efc50b3e9ad70dba96a7b2fa2"
PINNED_FILES = {
    f"{SIGLIP}.safetensors": PinnedFile(
        *_SIGLIP_SOURCE,
        "fd50e27040d400ab07dec33a7c20ca79473a86bd7c6a2816774bd90120838c25",
        "vision_model.",
    ),
    TEXT_TOWER: PinnedFile(
        *_SIGLIP_SOURCE,
        "ca4408160ff120ed2babca7f782df191512c68649896c12966bc99044399e297",
        "text_model.",
    ),
    TOKENIZER: PinnedFile(
        *_SIGLIP_SOURCE,
        "cb9140fae3ac5122c972d37adf83e1248471a38147ad76f8215c8872c6fd8322",
        remote_name="tokenizer.json",
    ),
    f"{DINOV2}.safetensors": PinnedFile(
        f"timm/{DINOV2}",
        "4610ca143709d58a633b6397a74412c2c3842454",
        "04d27f3400d059fc0cfd7d17dd1909a75bf3ea8fb3eeb48b97cb99e57ee20081",
    ),
}
"""By local file name: what the shipped models need. Other backbones come through timm."""


def find_user_file(name: str) -> Path | None:
    """Return the file `name` in the directory that `DIRECTORY_VARIABLE` names, if it exists."""
    directory = os.environ.get(DIRECTORY_VARIABLE)
    return path if directory and (path := Path(directory, name).expanduser()).is_file() else None


def identify_file(name: str) -> str:
    """Return a cache key that changes when the weights in the file `name` do."""
    if path := find_user_file(name):
        return f"{path.stat().st_size} {path.stat().st_mtime_ns}"
    return PINNED_FILES[name].sha256 if name in PINNED_FILES else name


def fetch_pinned_file(name: str) -> Path:
    """Return the path of `PINNED_FILES[name]`, downloading it into the cache if necessary.

    An interrupted download resumes, and concurrent processes share one download.
    """
    from filelock import FileLock

    if path := find_user_file(name):
        return path
    pinned, path = PINNED_FILES[name], get_cache_directory("backbones") / name
    if _has_checksum(path, pinned.sha256):
        return path
    partial_path = path.with_name(f".{name}.partial")
    try:
        with FileLock(path.with_name(f".{name}.lock")):
            # A resumed file may have been damaged earlier, so it gets a second attempt.
            for _ in range(1 + partial_path.exists()):
                if _has_checksum(path, pinned.sha256):
                    return path
                _download_file(name, partial_path)
                if _has_checksum(partial_path, pinned.sha256):
                    return partial_path.replace(path)
                partial_path.unlink()
    except OSError as error:
        raise CacheError(error) from error
    raise create_download_error(name, "its SHA-256 checksum does not match")


def create_download_error(name: str, cause: object) -> ModelError:
    """Return the error for the file `name`, whose download failed because of `cause`."""
    option = " --text" * (name in (TEXT_TOWER, TOKENIZER))
    directory = os.environ.get(DIRECTORY_VARIABLE)
    location = f"in {DIRECTORY_VARIABLE}={directory}" if directory else "on this machine"
    return ModelError(
        f"{name} is not {location} and could not be downloaded: {cause}. For a robot with no "
        f"network, run `texture-perception download MODEL{option} --out DIRECTORY` on another "
        f"machine, copy the directory, and set {DIRECTORY_VARIABLE}=DIRECTORY"
    )


def _has_checksum(path: Path, sha256: str) -> bool:
    if not path.is_file():
        return False
    checksum = hashlib.sha256()
    with path.open("rb") as file:
        while chunk := file.read(_CHUNK_BYTES):
            checksum.update(chunk)
    return checksum.hexdigest() == sha256


def _download_file(name: str, path: Path) -> None:
    """Append to `path` the bytes of the pinned file `name` that it lacks."""
    from tqdm import tqdm

    reader = _RangeReader(name)
    header, start, stop = reader.select_tensors()
    if not path.exists() or path.stat().st_size < len(header):
        path.write_bytes(header)
    done, total = path.stat().st_size - len(header), stop - start
    logger.info("Downloading %s (%d MB) to %s. This happens once.", name, total // 1e6, path.parent)
    with (
        path.open("ab") as file,
        tqdm(total=total, initial=done, unit="B", unit_scale=True, disable=None) as bar,
    ):
        for chunk in reader.iter_chunks(start + done, stop):
            file.write(chunk)
            bar.update(len(chunk))
            # Without a terminal, as under `ros2 launch`, log each tenth instead.
            previous, done = done, done + len(chunk)
            if bar.disable and 10 * done // total > 10 * previous // total:
                logger.info("%s: %d%%", name, 100 * done // total)


class _RangeReader:
    """Reads byte ranges of a pinned file from huggingface_hub's cache, or else from the Hub."""

    def __init__(self, name: str) -> None:
        import huggingface_hub

        self._name, self._pinned = name, PINNED_FILES[name]
        source = self._pinned.repository, self._pinned.remote_name
        cached = huggingface_hub.try_to_load_from_cache(*source, revision=self._pinned.revision)
        self._cached_path = Path(cached) if isinstance(cached, str) else None
        self._url = huggingface_hub.hf_hub_url(*source, revision=self._pinned.revision)
        if not self._cached_path and huggingface_hub.constants.HF_HUB_OFFLINE:
            raise create_download_error(name, "HF_HUB_OFFLINE is set")

    def select_tensors(self) -> tuple[bytes, int, int]:
        """Return the local file's own header, and the remote range that follows it."""
        try:
            if not self._pinned.tensor_prefix:
                stream, size = self._open_range(0, 1)
                stream.close()
                return b"", 0, size
            length = int.from_bytes(b"".join(self.iter_chunks(0, 8)), "little")
            entries = json.loads(b"".join(self.iter_chunks(8, 8 + length)))
            tensors = {k: v for k, v in entries.items() if k.startswith(self._pinned.tensor_prefix)}
            offsets = [offset for entry in tensors.values() for offset in entry["data_offsets"]]
            first, last = min(offsets), max(offsets)
        except (OSError, HTTPException, ValueError) as error:
            raise create_download_error(self._name, error) from error
        for entry in tensors.values():
            entry["data_offsets"] = [offset - first for offset in entry["data_offsets"]]
        header = json.dumps(tensors, sort_keys=True).encode()
        header += b" " * (-len(header) % 8)
        return len(header).to_bytes(8, "little") + header, 8 + length + first, 8 + length + last

    def iter_chunks(self, start: int, stop: int) -> Iterator[bytes]:
        """Yield the bytes from `start` up to `stop`, reconnecting while that makes progress."""
        while start < stop:
            first = start
            try:
                with self._open_range(start, stop)[0] as stream:
                    while chunk := stream.read(min(_CHUNK_BYTES, stop - start)):
                        start += len(chunk)
                        yield chunk
                if start == first:
                    raise OSError(f"the file ends at byte {start}, expected {stop}")
            except (OSError, HTTPException) as error:
                if start == first:
                    raise create_download_error(self._name, error) from error

    def _open_range(self, start: int, stop: int) -> tuple[BinaryIO, int]:
        """Return a stream positioned at `start`, and the size of the whole file."""
        from urllib.request import Request, urlopen

        if self._cached_path:
            file = self._cached_path.open("rb")
            file.seek(start)
            return file, self._cached_path.stat().st_size
        request = Request(self._url, headers={"Range": f"bytes={start}-{stop - 1}"})
        response = urlopen(request, timeout=TIMEOUT_S)
        size = response.headers.get("Content-Range", "").rpartition("/")[2]
        if not size.isdecimal():
            response.close()
            raise OSError(f"{self._url} did not answer the range request")
        return cast(BinaryIO, response), int(size)
