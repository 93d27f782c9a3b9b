"""Resizes a batch of views and checks their quality on a torch device.

The results match `View.resize_to_square` and `has_sufficient_quality`. No tensor's shape depends
on the views' sizes, so that a CUDA graph can record the operations.
"""

from __future__ import annotations

import torch
from torch import Tensor

from texture_perception.core import view_quality as quality

_CUBIC_A = -0.75
"""The parameter of OpenCV's bicubic kernel."""


def prepare_views(planes: Tensor, sizes: Tensor, size: int) -> tuple[Tensor, Tensor, Tensor]:
    """Return the pixels and masks of `upload_views` at `size` x `size`, and which are usable."""
    side, planes = planes.shape[2], planes.to(torch.float if planes.is_cpu else torch.half)
    is_downscale = sizes[:, 0] * sizes[:, 1] > size * size
    matrices = build_resize_matrices(sizes, torch.full_like(sizes, size), is_downscale, side, size)
    rows, columns = matrices.to(planes.dtype).unsqueeze(2).unbind(1)
    resized = (rows @ planes @ columns.mT).round().clamp(0, 255).to(torch.uint8)
    return resized[:, :3].permute(0, 2, 3, 1), resized[:, 3], _check_quality(planes, sizes)


def build_resize_matrices(
    sizes: Tensor, new_sizes: Tensor, is_area: Tensor, side: int, new_side: int
) -> Tensor:
    """Return each view's matrices for rows and columns, (N, 2, `new_side`, `side`).

    They average areas where `is_area` is set, and otherwise interpolate bicubically.
    """
    scale = (sizes / new_sizes)[..., None, None]
    start = torch.arange(new_side, device=sizes.device).unsqueeze(1) * scale
    center = start + scale / 2 - 0.5
    is_area = is_area.view(-1, 1, 1, 1)
    taps = torch.arange(max(4, side // new_side + 2), device=sizes.device)
    indices = torch.where(is_area, start, center - 1).floor() + taps
    area = ((start + scale).minimum(indices + 1) - start.maximum(indices)).clamp(min=0) / scale
    distance = (indices - center).abs().clamp(max=2)
    inner = ((_CUBIC_A + 2) * distance - (_CUBIC_A + 3)) * distance**2 + 1
    outer = _CUBIC_A * (distance - 1) * (distance - 2) ** 2
    weights = torch.where(is_area, area, torch.where(distance < 1, inner, outer))
    indices = indices.long().clamp(min=0).minimum(sizes[..., None, None] - 1)
    return weights.new_zeros(*weights.shape[:3], side).scatter_add_(3, indices, weights)


def _check_quality(planes: Tensor, sizes: Tensor) -> Tensor:
    """Return whether each view in `planes`, with its height and width in `sizes`, is usable."""
    side, is_inside = planes.shape[2], _mask_padding(sizes, planes.shape[2])
    gray = (0.299 * planes[:, 0].float()).add(planes[:, 1], alpha=0.587)
    gray = gray.add(planes[:, 2], alpha=0.114).round()
    limit = quality.MAX_ROUGHNESS * 2 * _compute_variance(gray, is_inside)
    is_noise = (_compute_mean(gray.diff(dim=1) ** 2, is_inside[:, 1:]) > limit) & (
        _compute_mean(gray.diff(dim=2) ** 2, is_inside[:, :, 1:]) > limit
    )
    is_large = ((planes[:, 3] > 0) & is_inside).sum((1, 2)) >= quality.MIN_PIXEL_COUNT

    new_side = quality.ANALYSIS_SIDE
    scale = (new_side / sizes.amax(1, keepdim=True)).clamp(max=1)
    new_sizes = (sizes * scale).round().long().clamp(min=1)
    rows, columns = build_resize_matrices(sizes, new_sizes, scale > 0, side, new_side).unbind(1)
    smooth = _blur_images((rows @ gray @ columns.mT).round(), new_sizes)
    contrast = _compute_variance(smooth, _mask_padding(new_sizes, new_side)).sqrt()
    laplacian = smooth[:, :, 1:-1].diff(n=2, dim=1) + smooth[:, 1:-1].diff(n=2, dim=2)
    is_interior = _mask_padding(new_sizes - 2, new_side - 2)
    # A quantile reaches a level exactly if enough values do, which needs no sorting.
    is_detail = laplacian.abs() >= quality.MIN_SHARPNESS * contrast.view(-1, 1, 1)
    is_sharp = _compute_mean(is_detail, is_interior) >= 1 - quality.DETAIL_QUANTILE
    return is_large & (contrast >= quality.MIN_CONTRAST) & is_sharp & ~is_noise


def _blur_images(images: Tensor, sizes: Tensor) -> Tensor:
    """Apply a 3x3 Gaussian to padded `images` (N, S, S), reflecting at each one's `sizes`."""
    positions = torch.arange(images.shape[1], device=images.device)
    last = (sizes - 1).unsqueeze(2)
    identity = (positions.unsqueeze(1) == positions).float()
    before, after = (positions - 1).abs(), (last - (last - positions - 1).abs()).clamp(min=0)
    rows, columns = (identity / 2 + (identity[before] + identity[after]) / 4).unbind(1)
    return rows @ images @ columns.mT


def _mask_padding(sizes: Tensor, side: int) -> Tensor:
    """Return (N, `side`, `side`), true within each height and width in `sizes`."""
    rows, columns = (torch.arange(side, device=sizes.device) < sizes.unsqueeze(2)).unbind(1)
    return rows.unsqueeze(2) & columns.unsqueeze(1)


def _compute_mean(values: Tensor, mask: Tensor) -> Tensor:
    return (values * mask).sum((1, 2)) / mask.sum((1, 2)).clamp(min=1)


def _compute_variance(values: Tensor, mask: Tensor) -> Tensor:
    return _compute_mean((values - _compute_mean(values, mask).view(-1, 1, 1)) ** 2, mask)
