"""Reads the samples of a sensor_msgs/Image.

cv_bridge and rosbags-image both misread padded rows and reject several encodings, so the buffer
is interpreted here.
"""

from __future__ import annotations

from typing import Any

import numpy as np
from numpy.typing import NDArray

from texture_perception.core.image_limits import check_image_size
from texture_perception.messages.encodings import PixelFormat, parse_encoding
from texture_perception.messages.errors import MessageError


def read_raw(message: Any, max_pixels: int) -> tuple[NDArray[Any], PixelFormat]:
    """Return the samples of an Image and their format.

    The array is rows x columns (x channels) in native byte order, and a view of `message.data`
    where possible. Raises MessageError if the layout is invalid or exceeds `max_pixels`.
    """
    pixel_format = parse_encoding(message.encoding)
    width, height = int(message.width), int(message.height)
    check_image_size((width, height), max_pixels, MessageError)
    _check_subsampling(pixel_format, width, height)
    data = np.frombuffer(message.data, np.uint8)
    row_count = height + int(height * pixel_format.chroma_rows)
    row_bytes = width * pixel_format.channels * pixel_format.sample.itemsize
    step = _resolve_step(message, pixel_format, row_count, row_bytes)
    rows = data[: row_count * step].reshape(row_count, step)
    if pixel_format.order == "nv24" and step > row_bytes:
        # A chroma row of NV24 is two steps long, with all of its padding at the end.
        chroma = rows[height:].reshape(height, -1)[:, : 2 * width]
        rows = np.vstack([rows[:height, :width], chroma.reshape(-1, width)])
    stored_type = pixel_format.sample.newbyteorder(">" if message.is_bigendian else "<")
    samples = np.require(rows[:, :row_bytes].view(stored_type), pixel_format.sample, ["ALIGNED"])
    if pixel_format.channels > 1:
        samples = samples.reshape(row_count, width, -1)
    return samples, pixel_format


def _check_subsampling(pixel_format: PixelFormat, width: int, height: int) -> None:
    is_420, is_422 = pixel_format.chroma_rows == 0.5, pixel_format.channels == 2
    if (is_420 and (width % 2 or height % 2)) or (is_422 and width % 2):
        raise MessageError(
            f"encoding '{pixel_format.order}' requires an even width{' and height' * is_420}, "
            f"got {width}x{height}"
        )


def _resolve_step(message: Any, pixel_format: PixelFormat, row_count: int, row_bytes: int) -> int:
    """Return the row stride in bytes, correcting the ways in which publishers miscount `step`."""
    step, size = int(message.step), len(message.data)
    if step >= row_bytes and size >= row_count * step:
        return step
    # Hand-written publishers leave `step` at 0, or count it in pixels.
    if step < row_bytes and size == row_count * row_bytes:
        return row_bytes
    # Some drivers include the chroma planes in `step`, so that step * height covers the data.
    chroma_rows = pixel_format.chroma_rows
    includes_chroma = chroma_rows and step >= min(1 + chroma_rows, 2) * row_bytes
    if includes_chroma and size % row_count == 0 and size >= row_count * row_bytes:
        return size // row_count
    layout = f"{message.width}x{message.height} {message.encoding}"
    if step < row_bytes <= size // row_count:
        raise MessageError(f"a row of {layout} takes {row_bytes} bytes, but the step is {step}")
    raise MessageError(
        f"truncated data: {layout} takes {row_count * max(step, row_bytes)} bytes, "
        f"and the message has {size}"
    )
