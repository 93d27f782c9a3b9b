"""Decodes depth images, raw or in any of image_transport's formats."""

from __future__ import annotations

import struct
from types import SimpleNamespace
from typing import Any

import numpy as np

from texture_perception.core.camera import Array
from texture_perception.core.image_limits import check_image_size
from texture_perception.messages.compressed import is_compressed, open_image, read_compressed
from texture_perception.messages.errors import MessageError
from texture_perception.messages.raw import read_raw
from texture_perception.messages.transports import unwrap_transport

_CODEC_HEADER = struct.Struct("<iff")
"""Before compressedDepth's image: a format number, and two constants of inverse depth."""

_RVL_SIZE = struct.Struct("<II")


def read_depth(message: Any, max_pixels: int) -> Array:
    """Return the H x W readings of an Image or CompressedImage with at most `max_pixels`."""
    message = unwrap_transport(message, max_pixels)
    if not is_compressed(message):
        readings, description = read_raw(message, max_pixels)[0], message.encoding
    elif "compresseddepth" in message.format.lower():
        readings, description = _read_compressed_depth(message, max_pixels), message.format
    else:
        readings, description = _read_png(message.data, max_pixels), message.format
    if readings.ndim != 2 or readings.itemsize < 2:
        raise MessageError(
            f"'{description}' is not depth: it must be 16UC1 in millimetres or 32FC1 in metres"
        )
    return readings


def _read_compressed_depth(message: Any, max_pixels: int) -> Array:
    data = memoryview(message.data)
    if len(data) <= _CODEC_HEADER.size + _RVL_SIZE.size:
        raise MessageError("the compressedDepth data is truncated")
    _, numerator, offset = _CODEC_HEADER.unpack_from(data)
    read = _read_rvl if "rvl" in message.format.lower() else _read_png
    readings = read(data[_CODEC_HEADER.size :], max_pixels)
    if not message.format.upper().startswith("32F"):
        return readings
    inverse = readings.astype(np.float32) - offset
    return np.asarray(numerator / np.where((readings > 0) & (inverse > 0), inverse, np.inf))


def _read_png(data: Any, max_pixels: int) -> Array:
    message = SimpleNamespace(format="png", data=data)
    return read_compressed(message, open_image(message, max_pixels))[0]


def _read_rvl(data: memoryview, max_pixels: int) -> Array:
    """Wilson, "Fast Lossless Depth Image Compression", 2017: runs of holes, then of differences."""
    width, height = _RVL_SIZE.unpack_from(data)
    check_image_size((width, height), max_pixels, MessageError)
    numbers = _decode_rvl_numbers(data[_RVL_SIZE.size :])
    is_difference = np.zeros(len(numbers), bool)
    is_reading = np.zeros(width * height, bool)
    number = pixel = 0
    while pixel < len(is_reading):
        holes, run = numbers[number : number + 2].tolist() if number + 1 < len(numbers) else (0, 0)
        number, pixel = number + 2 + run, pixel + holes + run
        if holes + run == 0 or number > len(numbers) or pixel > len(is_reading):
            raise MessageError("the RVL data is corrupt or truncated")
        is_difference[number - run : number] = is_reading[pixel - run : pixel] = True
    zigzag = numbers[is_difference]
    readings = np.zeros(width * height, np.uint16)
    readings[is_reading] = np.cumsum((zigzag >> 1) ^ -(zigzag & 1))
    return readings.reshape(height, width)


def _decode_rvl_numbers(data: memoryview) -> Array:
    """Each nibble has three bits of a number, lowest first, and a bit that says more follow."""
    octets = np.frombuffer(data, np.uint8, len(data) // 4 * 4).reshape(-1, 4)[:, ::-1]
    nibbles = np.stack([octets >> 4, octets & 15], axis=-1).ravel()
    ends = np.flatnonzero(nibbles < 8) + 1
    counts = np.diff(ends, prepend=0)
    numbers = np.zeros(len(ends), np.int64)
    for digit in range(min(counts.max(initial=0), 11)):
        longer = np.flatnonzero(counts > digit)
        bits = nibbles[ends[longer] - counts[longer] + digit] & 7
        numbers[longer] |= bits.astype(np.int64) << 3 * digit
    return numbers
