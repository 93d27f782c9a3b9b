"""Unwraps image_transport's `zstd` messages, which hold a raw image rather than an image file."""

from __future__ import annotations

import struct
import zlib
from dataclasses import dataclass
from typing import Any

from texture_perception.core.image_limits import check_image_size
from texture_perception.messages.encodings import parse_encoding
from texture_perception.messages.errors import MessageError

_LAYOUT = struct.Struct("<IIBII")
"""Height, width, is_bigendian, step, and the length of the encoding's name, which follows."""

_MAX_ROW_PADDING_BYTES = 4096
_GZIP_OR_ZLIB = 32 + zlib.MAX_WBITS


@dataclass(frozen=True)
class _RawImage:
    header: Any
    height: int
    width: int
    encoding: str
    is_bigendian: int
    step: int
    data: bytes


def unwrap_transport(message: Any, max_pixels: int) -> Any:
    """Return a `zstd` CompressedImage with the fields of an Image, and any other message as it is.

    Despite the plugin's name, its codec is gzip in every release from Jazzy to Lyrical.

    Raises:
        MessageError: The data is corrupt, or the image exceeds `max_pixels`.
    """
    if getattr(message, "format", None) != "zstd":
        return message
    data = memoryview(message.data)
    if len(data) < _LAYOUT.size:
        raise MessageError(f"the zstd data is truncated to {len(data)} bytes")
    height, width, is_bigendian, step, name_length = _LAYOUT.unpack_from(data)
    check_image_size((width, height), max_pixels, MessageError)
    payload_offset = _LAYOUT.size + name_length
    encoding = str(data[_LAYOUT.size : payload_offset], "ascii", "replace")
    pixel_format = parse_encoding(encoding)
    row_bytes = width * pixel_format.channels * pixel_format.sample.itemsize
    max_bytes = int(height * (1 + pixel_format.chroma_rows)) * (row_bytes + _MAX_ROW_PADDING_BYTES)
    decompressor = zlib.decompressobj(_GZIP_OR_ZLIB)
    try:
        pixels = decompressor.decompress(data[payload_offset:], max_bytes)
    except zlib.error as error:
        raise MessageError(f"the zstd data is corrupt: {error}") from error
    if not decompressor.eof:
        raise MessageError(f"the zstd data is truncated, or exceeds {width}x{height} {encoding}")
    return _RawImage(message.header, height, width, encoding, is_bigendian, step, pixels)
