"""Appearance descriptors of regions, from a few hundred pixels each.

A descriptor holds the square roots of a color histogram and of a gradient histogram, so the dot
product of two histograms is their Bhattacharyya coefficient.
"""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass

import cv2
import numpy as np
from numpy.typing import NDArray

from texture_perception.core.views import ByteImage
from texture_perception.segmentation.regions import SAMPLES, Region

FloatArray = NDArray[np.float32]

_NOISE_DISTANCE = 0.15
_LEVELS = 7
COLOR_BINS, GRADIENT_BINS = _LEVELS**3, _LEVELS
# Dithering spreads a color over adjacent bins, so histograms change smoothly with illumination.
_DITHER_STEPS = 0.8566749, 0.7338919, 0.6287067, 0.5385973
_DITHER = (np.outer(_DITHER_STEPS, range(SAMPLES)) % 1).astype(np.float32)[:, None]


@dataclass(frozen=True, eq=False)
class AppearanceDescriptor:
    color_histogram: FloatArray
    gradient_histogram: FloatArray

    def is_similar_to(
        self, other: AppearanceDescriptor, color_distance: float = _NOISE_DISTANCE
    ) -> bool:
        """Whether the two are within `color_distance`, by default that of sensor noise."""
        return bool(
            self.color_histogram.dot(other.color_histogram) > 1 - color_distance**2
            and self.gradient_histogram.dot(other.gradient_histogram) > 1 - _NOISE_DISTANCE**2
        )


def compute_descriptors(image: ByteImage, regions: Sequence[Region]) -> list[AppearanceDescriptor]:
    """Compute a descriptor for each of the `regions` of an RGB `image`."""
    if not regions:
        return []
    x, y = np.array([region.samples for region in regions], np.float32).swapaxes(0, 1)
    pixels = _sample_pixels(image, np.concatenate([x, x - 2]), np.concatenate([y, y - 1]))
    red, green, blue = pixels[: len(x)].transpose(2, 0, 1).astype(np.float32, order="C")
    neighbor_green = pixels[len(x) :, :, 1]
    intensity = red + green + blue + 60  # The offset suppresses chroma noise in dark pixels.
    channels = np.array(
        [
            np.sqrt(intensity) * 0.28 - 2.1,
            (red - green) / intensity * 9 + 3,
            (red + green - 2 * blue) / intensity * 4.5 + 3,
            np.log2(np.abs(green - neighbor_green) / intensity * 128 + 1) * 1.4,
        ]
    )
    bins = (channels + _DITHER).clip(0, _LEVELS - 1).astype(np.int16)
    color_bins = (bins[0] * _LEVELS + bins[1]) * _LEVELS + bins[2]
    colors = _compute_root_histograms(color_bins, COLOR_BINS)
    gradients = _compute_root_histograms(bins[3], GRADIENT_BINS)
    # Copy the rows, or one remembered descriptor would keep its whole frame's array alive.
    return [
        AppearanceDescriptor(color.copy(), gradient)
        for color, gradient in zip(colors, gradients, strict=True)
    ]


def compute_hellinger_distances(first: FloatArray, second: FloatArray) -> FloatArray:
    """Compare rows of root histograms: 0 if they are equal, 1 if they share no bin."""
    distances: FloatArray = np.sqrt(np.maximum(1 - first @ second.T, 0))
    return distances


def _sample_pixels(image: ByteImage, x: FloatArray, y: FloatArray) -> ByteImage:
    # cv2.remap is several times as fast as NumPy's indexing.
    pixels = cv2.remap(image, x, y, cv2.INTER_NEAREST, borderMode=cv2.BORDER_REPLICATE)
    return np.asarray(pixels, np.uint8)


def _compute_root_histograms(bins: NDArray[np.int16], bin_count: int) -> FloatArray:
    row_count = len(bins)
    indices = (bins + np.arange(row_count)[:, None] * bin_count).ravel()
    counts = np.bincount(indices, minlength=row_count * bin_count).astype(np.float32)
    roots: FloatArray = np.sqrt(counts / SAMPLES).reshape(row_count, bin_count)
    return roots
