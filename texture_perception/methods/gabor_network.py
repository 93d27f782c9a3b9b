"""Gabor-CNN's layers: the filter bank, and the architectures as lists of blocks."""

from __future__ import annotations

import math
from typing import Any

import cv2
import numpy as np
import torch
from torch import Tensor, nn
from torch.nn import functional

from texture_perception.methods import backbones
from texture_perception.methods.base import FloatArray
from texture_perception.methods.mask_pooling import pool_under_mask

# Sigma, wavelength and phase, from the paper's table I.
_BANKS = {
    "b": [(2.201, 5.66, 0.0)],
    "c": [(2.201, 5.66, 0.0), (2.201, 5.66, math.pi / 2)],
    "d": [(3.128, 8.0, 0.0), (2.201, 5.66, math.pi / 2)],
}
_ORIENTATIONS = [turn * math.pi / 4 for turn in range(4)]
_LUMA = [0.299, 0.587, 0.114]
_TIMM_MODELS: dict[str, dict[str, Any]] = {
    # timm initializes residual blocks to the identity, which a short run does not undo.
    "resnet18": {"name": "resnet18.tv_in1k", "zero_init_last": False},
    "mobilenetv2": {"name": "mobilenetv2_100.ra_in1k"},
    "mobilenetv3": {"name": "mobilenetv3_large_100.ra_in1k"},
    "efficientnet": {"name": "tf_efficientnet_b0.ns_jft_in1k"},
}


def create_gabor_kernels(bank: str) -> FloatArray:
    """Return equation 1 of `bank` at four orientations, each with unit energy.

    The paper states no kernel size. These reach 2.5 sigma, where the envelope is down to 4%.
    """
    side = 2 * math.ceil(2.5 * max(sigma for sigma, _, _ in _BANKS[bank])) + 1
    # OpenCV mirrors its kernels, which turns its phase's sign into the paper's.
    kernels = np.stack(
        [
            cv2.getGaborKernel((side, side), sigma, theta, wavelength, gamma=1, psi=phase)
            for sigma, wavelength, phase in _BANKS[bank]
            for theta in _ORIENTATIONS
        ]
    )
    return np.asarray(kernels / np.linalg.norm(kernels, axis=(1, 2), keepdims=True), np.float32)


class FrontEnd(nn.Module):
    """Filtering, rectification into positive and negative signals, and standardization."""

    luma: Tensor
    kernels: Tensor

    def __init__(self, bank: str, color: bool) -> None:
        super().__init__()
        self.color, self.filtered = color, bank != "plain"
        self.register_buffer("luma", torch.tensor(_LUMA).view(1, 3, 1, 1), persistent=False)
        self.channels = 3 if color else 1
        if self.filtered:
            self.register_buffer("kernels", torch.from_numpy(create_gabor_kernels(bank))[:, None])
            self.channels = 3 * color + 2 * len(self.kernels)
        # Its running statistics are each channel's mean and variance over the training set.
        self.standardize = nn.BatchNorm2d(self.channels, affine=False)

    def forward(self, pixels: Tensor) -> Tensor:
        rgb = pixels.permute(0, 3, 1, 2).float() / 255
        gray = functional.conv2d(rgb, self.luma)
        signals = rgb if self.color else gray
        if self.filtered:
            padded = functional.pad(gray, [self.kernels.shape[-1] // 2] * 4, mode="reflect")
            response = functional.conv2d(padded, self.kernels)
            rectified = [response.relu(), (-response).relu()]
            signals = torch.cat([rgb, *rectified] if self.color else rectified, dim=1)
        standardized: Tensor = self.standardize(
            signals.contiguous(memory_format=torch.channels_last)
        )
        return standardized


class GaborNetwork(nn.Module):
    """Maps 8-bit RGB pixels and masks to pooled features. The options are `GaborSettings`."""

    def __init__(
        self,
        *,
        bank: str,
        architecture: str,
        blocks: int | None,
        size: int,
        color: bool,
        masked: bool,
        pretrained: bool,
    ) -> None:
        super().__init__()
        self.masked = masked
        self.front = FrontEnd(bank, color)
        if architecture == "alexnet":
            layers = _create_alexnet_blocks(self.front.channels, size)
        else:
            layers = _create_timm_blocks(architecture, self.front, pretrained)
        self.blocks = nn.Sequential(*layers[:blocks])

    def forward(self, pixels: Tensor, mask: Tensor) -> tuple[Tensor]:
        return (self._pool_maps(self.blocks(self.front(pixels)), mask),)

    def pool_blocks(self, pixels: Tensor, mask: Tensor) -> list[Tensor]:
        """Return the output of the network truncated after each block."""
        maps, pooled = self.front(pixels), []
        for block in self.blocks:
            maps = block(maps)
            pooled.append(self._pool_maps(maps, mask))
        return pooled

    def _pool_maps(self, maps: Tensor, mask: Tensor) -> Tensor:
        return pool_under_mask(maps, mask) if self.masked else maps.mean(dim=(2, 3))


def _create_timm_blocks(architecture: str, front: FrontEnd, pretrained: bool) -> list[nn.Module]:
    model = backbones.create_model(
        **_TIMM_MODELS[architecture], pretrained=pretrained, num_classes=0
    )
    if architecture == "resnet18":
        stem = [
            _widen_convolution(model.conv1, front, pretrained),
            model.bn1,
            model.act1,
            model.maxpool,
        ]
        blocks = [*model.layer1, *model.layer2, *model.layer3, *model.layer4]
    else:
        stem = [_widen_convolution(model.conv_stem, front, pretrained), model.bn1]
        blocks = [block for stage in model.blocks for block in stage]
        if architecture != "mobilenetv3":  # That one's head comes after the pooling.
            blocks[-1] = nn.Sequential(blocks[-1], model.conv_head, model.bn2)
    return [nn.Sequential(*stem, blocks[0]), *blocks[1:]]


def _widen_convolution(first: Any, front: FrontEnd, pretrained: bool) -> nn.Conv2d:
    """The first convolution with the front end's channels in place of RGB."""
    wide: nn.Conv2d = type(first)(  # TensorFlow's weights need a subclass that pads on one side.
        front.channels,
        first.out_channels,
        first.kernel_size,
        first.stride,
        first.padding,
        bias=False,
    )
    with torch.no_grad():
        if pretrained and front.color:
            # Scale the Gabor channels down, so that the pretrained layers start from RGB.
            wide.weight.mul_(0.1)
            wide.weight[:, :3] = first.weight
        elif pretrained and not front.filtered:
            wide.weight.copy_(first.weight.sum(dim=1, keepdim=True))
    return wide


def _create_alexnet_blocks(channels: int, size: int) -> list[nn.Module]:
    """torchvision's AlexNet. Its two dense layers are convolutions over the whole last map."""
    last_map = (size - 7) // 4 + 1
    for _ in range(3):
        last_map = (last_map - 1) // 2
    return [
        nn.Sequential(nn.Conv2d(channels, 64, 11, 4, 2), nn.ReLU(), nn.MaxPool2d(3, 2)),
        nn.Sequential(nn.Conv2d(64, 192, 5, padding=2), nn.ReLU(), nn.MaxPool2d(3, 2)),
        nn.Sequential(nn.Conv2d(192, 384, 3, padding=1), nn.ReLU()),
        nn.Sequential(nn.Conv2d(384, 256, 3, padding=1), nn.ReLU()),
        nn.Sequential(nn.Conv2d(256, 256, 3, padding=1), nn.ReLU(), nn.MaxPool2d(3, 2)),
        nn.Sequential(nn.Dropout(), nn.Conv2d(256, 4096, last_map), nn.ReLU()),
        nn.Sequential(nn.Dropout(), nn.Conv2d(4096, 4096, 1), nn.ReLU()),
    ]
