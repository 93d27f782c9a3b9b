"""Uploads a batch's frames and masks in one transfer, and cuts its views on a torch device."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Iterator, Sequence

import numpy as np
import torch
from torch import Tensor

from texture_perception.core.views import (
    MAX_SIDE,
    ByteImage,
    FrameView,
    View,
    compute_limited_shape,
)
from texture_perception.inference.torch_views import build_resize_matrices

_Placement = tuple[int, ByteImage, int, int]
"""A view's index in its batch, its mask, and its top and left in the pixels that hold it."""


def upload_views(views: Sequence[View], device: torch.device) -> tuple[Tensor, Tensor]:
    """Return what `View.limit_size` gives for each of `views`, on `device`.

    Returns:
        RGB and mask planes, (N, 4, S, S) bytes with arbitrary padding; and each view's height and
        width, (N, 2). S is `MAX_SIDE` except on a CPU, where it is the longest of these sides.
    """
    host_layout, host_buffer = _pack_views(views, pin_memory=device.type == "cuda")
    buffer = host_buffer.to(device, non_blocking=True)
    layout = buffer[: host_layout.nbytes].view(torch.int64).view(host_layout.shape)
    side = int(host_layout[:, -2:].max()) if buffer.is_cpu else MAX_SIDE
    planes = _gather_planes(buffer, layout, side, side)
    for index, (height, width) in enumerate(host_layout[:, 3:5].tolist()):
        if max(height, width) > MAX_SIDE:
            row = layout[index : index + 1]
            planes[index] = _downscale_planes(_gather_planes(buffer, row, height, width), row, side)
    return planes, layout[:, -2:].clone()


def _pack_views(views: Sequence[View], *, pin_memory: bool) -> tuple[np.ndarray, Tensor]:
    """Return a layout, and a byte buffer that holds that layout and all pixels and masks.

    A view's row in the layout has, in bytes, the offset and the row stride of its pixels and the
    offset of its mask; then its height and width; then those of `compute_limited_shape`.
    """
    layout = np.empty((len(views), 7), np.int64)
    arrays: list[np.ndarray] = [layout.view(np.uint8)]
    end = layout.nbytes
    for pixels, placements in _group_by_frame(views):
        start, stride = end, 3 * pixels.shape[1]
        arrays.append(pixels)
        end += pixels.size
        for index, mask, top, left in placements:
            offset = start + top * stride + 3 * left
            layout[index] = offset, stride, end, *mask.shape, *compute_limited_shape(mask.shape)
            arrays.append(mask)
            end += mask.size
    # `_gather_planes` reads a full-width row even at the last offset.
    buffer = torch.empty(end + 3 * MAX_SIDE, dtype=torch.uint8, pin_memory=pin_memory)
    remaining = buffer.numpy()
    for array in arrays:
        remaining[: array.size].reshape(array.shape)[:] = array
        remaining = remaining[array.size :]
    return layout, buffer


def _group_by_frame(views: Sequence[View]) -> Iterator[tuple[ByteImage, list[_Placement]]]:
    """Yield the part of each frame that its views span. A cut view is a frame of its own."""
    frames: dict[int, dict[int, FrameView]] = defaultdict(dict)
    for index, view in enumerate(views):
        if isinstance(view, FrameView):
            frames[id(view.image)][index] = view
        else:
            yield view.pixels, [(index, view.mask, 0, 0)]
    for group in frames.values():
        rows, columns = zip(*(view.window for view in group.values()), strict=True)
        top, bottom = min(x.start for x in rows), max(x.stop for x in rows)
        left, right = min(x.start for x in columns), max(x.stop for x in columns)
        placements = [
            (index, x.draw_window_mask(), x.window[0].start - top, x.window[1].start - left)
            for index, x in group.items()
        ]
        yield next(iter(group.values())).image[top:bottom, left:right], placements


def _gather_planes(buffer: Tensor, layout: Tensor, height: int, width: int) -> Tensor:
    """Return the top left `height` x `width` of each view in `layout`, as RGB and mask planes."""
    offsets, strides, mask_offsets, heights, widths = layout[:, :5].unsqueeze(2).unbind(1)
    rows = torch.arange(height, device=buffer.device).minimum(heights - 1)
    pixels = buffer.unfold(0, 3 * width, 1)[offsets + rows * strides].unflatten(2, (width, 3))
    masks = buffer.unfold(0, width, 1)[mask_offsets + rows * widths]
    return torch.cat([pixels.permute(0, 3, 1, 2), masks.unsqueeze(1)], dim=1)


def _downscale_planes(planes: Tensor, layout: Tensor, side: int) -> Tensor:
    """Average one view's `planes` to its limited shape in `layout`, padded to `side` x `side`."""
    height, width = planes.shape[2:]
    is_area = torch.ones(1, dtype=torch.bool, device=planes.device)
    rows, columns = build_resize_matrices(
        layout[:, 3:5], layout[:, -2:], is_area, max(height, width), side
    )[0]
    resized: Tensor = rows[:, :height] @ planes[0].float() @ columns[:, :width].T
    return resized.round().clamp(0, 255).to(torch.uint8)
