"""Validates an image's dimensions, so that callers can refuse it before they allocate memory."""

from __future__ import annotations

from collections.abc import Sequence

from texture_perception.core.errors import TexturePerceptionError

MAX_SIDE = 32_000
"""The longest side of an image in pixels. Several OpenCV functions use 16-bit coordinates."""


def check_image_size(
    size: Sequence[int],
    max_pixels: int,
    error_type: type[TexturePerceptionError],
    description: str = "image",
) -> None:
    """Raise `error_type` if an image is empty, or exceeds `max_pixels` or `MAX_SIDE`.

    Args:
        size: Its width and height in pixels.
        max_pixels: The largest accepted width x height.
        error_type: The caller's exception.
        description: What the message calls the image.
    """
    width, height = size
    if width <= 0 or height <= 0:
        raise error_type(f"the {description} is empty ({width}x{height})")
    prefix = f"the {description} is {width}x{height}, past the limit of"
    if width * height > max_pixels:
        raise error_type(f"{prefix} {max_pixels:,} pixels: reduce it, or raise max_image_pixels")
    if max(width, height) > MAX_SIDE:
        raise error_type(f"{prefix} {MAX_SIDE:,} pixels a side")
