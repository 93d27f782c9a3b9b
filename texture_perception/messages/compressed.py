"""Reads the samples of a sensor_msgs/CompressedImage."""

from __future__ import annotations

import io
import re
import warnings
from typing import Any

import cv2
import numpy as np
from numpy.typing import NDArray
from PIL import Image

from texture_perception.core.image_limits import check_image_size
from texture_perception.messages.encodings import OPENCV_ORDERS, PixelFormat, parse_encoding
from texture_perception.messages.errors import MessageError

_CODECS = ("JPEG", "PNG", "TIFF", "BMP", "WEBP")
_VIDEO_FORMAT = re.compile(r"\b(h\.?26[45]|hevc|vp[89]|av1)\b", re.IGNORECASE)
_PILLOW_ERRORS = (OSError, ValueError, SyntaxError)

# `check_image_size` rejects these images, with a message that names the parameter.
warnings.filterwarnings("ignore", category=Image.DecompressionBombWarning)


def is_compressed(message: Any) -> bool:
    """Return whether `message` is a CompressedImage."""
    return hasattr(message, "format")


def open_image(message: Any, max_pixels: int) -> Image.Image:
    """Parse the file header in `message.data` without decoding, and check it for `max_pixels`."""
    if "compresseddepth" in message.format.lower():
        raise MessageError("this is a compressedDepth topic: use the raw or /compressed topic")
    if _VIDEO_FORMAT.search(message.format):
        raise MessageError(
            f"format {message.format[:60]!r} is video, which is not read: republish it as raw "
            "images with the decoder node of the package that encodes it"
        )
    try:
        image = Image.open(io.BytesIO(message.data), formats=_CODECS)
    except Image.DecompressionBombError as error:
        raise MessageError("the image is far past the limit of max_image_pixels") from error
    except _PILLOW_ERRORS as error:
        raise MessageError(
            f"the data ({len(message.data)} bytes, format {message.format[:60]!r}) is truncated, "
            f"or is none of {', '.join(_CODECS)}"
        ) from error
    check_image_size(image.size, max_pixels, MessageError)
    return image


def read_compressed(message: Any, image: Image.Image) -> tuple[NDArray[Any], PixelFormat]:
    """Return the samples of `message` and their format. `image` is its `open_image` result."""
    # OpenCV rather than Pillow, which keeps only the high byte of 16-bit color.
    try:
        samples = cv2.imdecode(np.frombuffer(message.data, np.uint8), cv2.IMREAD_UNCHANGED)
    except cv2.error as error:
        raise _create_decode_error(image) from error
    if samples is None:
        raise _create_decode_error(image)
    channels = samples.shape[2] if samples.ndim == 3 else 1
    if channels not in OPENCV_ORDERS:
        raise MessageError(f"cannot read a {image.format} with {channels} channels")
    order = _parse_channel_order(message.format, channels)
    return samples, PixelFormat(order, samples.dtype, channels)


def read_palette_indices(image: Image.Image) -> NDArray[np.uint8]:
    """Decode an `open_image` result in mode P to H x W palette indices."""
    try:
        image.load()
    except _PILLOW_ERRORS as error:
        raise _create_decode_error(image) from error
    return np.asarray(image)


def _create_decode_error(image: Image.Image) -> MessageError:
    return MessageError(f"the {image.format} data is corrupt or truncated")


def _parse_channel_order(format_text: str, channels: int) -> str:
    """Return the `PixelFormat.order` of the array that OpenCV decodes.

    image_transport writes `ORIGINAL; CODEC compressed [STORED]`, and omits STORED where it did not
    convert the pixels: always for TIFF, and for a Bayer mosaic in PNG. Other publishers write
    only the codec, and a standard file.
    """
    original, _, description = format_text.lower().partition(";")
    codec, _, stored = (part.strip() for part in description.partition("compressed"))
    encoding = stored or original
    if channels == 1 and encoding.startswith("bayer_"):
        return parse_encoding(encoding).order
    if channels > 1 and encoding.startswith("rgb") and (stored or codec == "tiff"):
        return "rgba"[:channels]
    return OPENCV_ORDERS[channels]
