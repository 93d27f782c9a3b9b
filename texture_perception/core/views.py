"""A view: one crop of one object, and its resizing to a network's square input."""

from __future__ import annotations

from dataclasses import dataclass
from functools import cached_property

import cv2
import numpy as np
from numpy.typing import NDArray

from texture_perception.core.errors import TexturePerceptionError

ByteImage = NDArray[np.uint8]
Box = tuple[int, int, int, int]
"""Left, top, width and height, in pixels."""

MARGIN = 0.1
"""Context kept on each side of an object, as a fraction of its longer side."""

MAX_SIDE = 448
"""No method reads finer detail than this, so larger views are reduced when they are cut."""


class ViewError(TexturePerceptionError):
    """An image or its mask has the wrong shape or type."""


@dataclass(frozen=True, eq=False)
class View:
    """RGB `pixels` of an object with some context, and a `mask` that is 255 on the object."""

    pixels: ByteImage
    mask: ByteImage

    @classmethod
    def from_box(cls, image: ByteImage, box: Box, mask: NDArray[np.bool_] | ByteImage) -> View:
        """Copy the object in `box` out of `image`. `mask` has the size of the box."""
        return FrameView(image, box, mask).cut_view

    @classmethod
    def of(cls, image: ByteImage, mask: NDArray[np.bool_] | ByteImage | None = None) -> View:
        """Crop the object on which the full-size `mask` is nonzero; with None, the whole image."""
        check_image(image)
        if mask is None:
            mask = np.ones(image.shape[:2], np.uint8)
        if mask.shape != image.shape[:2]:
            raise ViewError(f"the mask's shape is {mask.shape}, not the image's {image.shape[:2]}")
        x, y, width, height = cv2.boundingRect((mask != 0).view(np.uint8))
        if width == 0:
            return cls.from_box(image, (0, 0, image.shape[1], image.shape[0]), mask)
        return cls.from_box(image, (x, y, width, height), mask[y : y + height, x : x + width])

    def limit_size(self) -> View:
        """Return this view, downscaled if its longer side exceeds `MAX_SIDE`."""
        size = compute_limited_shape(self.mask.shape)[::-1]
        if size == self.mask.shape[::-1]:
            return self
        return View(resize_image(self.pixels, size), resize_image(self.mask, size))

    def resize_to_square(self, side: int) -> tuple[ByteImage, ByteImage]:
        """Return the pixels and the mask at `side` x `side`. The mask's edge is interpolated."""
        return resize_image(self.pixels, (side, side)), resize_image(self.mask, (side, side))


class FrameView(View):
    """`View.from_box`, deferred until `pixels` or `mask` is read. `image` must not change.

    A torch device reads neither: it receives `image` once, and cuts all its views from it.

    Attributes:
        window: The rows and columns of `image` that the view shows.
    """

    def __init__(self, image: ByteImage, box: Box, mask: NDArray[np.bool_] | ByteImage) -> None:
        x, y, width, height = box
        side = round(max(width, height) * (1 + 2 * MARGIN))
        rows = _center_window(y, height, side, image.shape[0])
        columns = _center_window(x, width, side, image.shape[1])
        self.image, self.window, self._box, self._box_mask = image, (rows, columns), box, mask

    @property
    def pixels(self) -> ByteImage:
        return self.cut_view.pixels

    @property
    def mask(self) -> ByteImage:
        return self.cut_view.mask

    @cached_property
    def cut_view(self) -> View:
        """A copy of the view that does not refer to `image`."""
        return View(self.image[self.window].copy(), self.draw_window_mask()).limit_size()

    def draw_window_mask(self) -> ByteImage:
        """Return the object's mask over `window`, at the image's resolution."""
        (x, y, width, height), (rows, columns) = self._box, self.window
        mask = np.zeros(self.image[self.window].shape[:2], np.uint8)
        top, left = y - rows.start, x - columns.start
        mask[top : top + height, left : left + width] = (self._box_mask != 0).view(np.uint8) * 255
        return mask


def compute_limited_shape(shape: tuple[int, ...]) -> tuple[int, int]:
    """Return the height and width in `shape`, scaled so that neither exceeds `MAX_SIDE`."""
    scale = min(1, MAX_SIDE / max(shape))
    return max(1, round(shape[0] * scale)), max(1, round(shape[1] * scale))


def check_image(image: ByteImage) -> None:
    """Raise ViewError unless `image` is a nonempty height x width x 3 array of bytes."""
    if image.dtype != np.uint8 or image.shape[2:] != (3,) or not image.size:
        raise ViewError(
            f"an image must be height x width x 3 RGB bytes, not {image.shape} of {image.dtype}"
        )


def resize_image(pixels: ByteImage, size: tuple[int, int]) -> ByteImage:
    """Resize to `size` (width, height). Downscaling averages, since aliasing resembles texture."""
    is_downscale = size[0] * size[1] < pixels.shape[0] * pixels.shape[1]
    interpolation = cv2.INTER_AREA if is_downscale else cv2.INTER_CUBIC
    return np.asarray(cv2.resize(pixels, size, interpolation=interpolation), np.uint8)


def _center_window(start: int, length: int, side: int, limit: int) -> slice:
    """Return `side` pixels centered on a span, shifted and then clipped to [0, `limit`)."""
    side = min(side, limit)
    first = min(max(start - (side - length) // 2, 0), limit - side)
    return slice(first, first + side)
