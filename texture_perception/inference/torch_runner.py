"""The batched torch path: float16 with CUDA graphs on a GPU, the same code in float32 on a CPU."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import AbstractContextManager, nullcontext
from dataclasses import dataclass, replace
from itertools import islice
from typing import Any

import numpy as np
import torch
from torch import Tensor, nn

from texture_perception.core.arrays import to_numpy
from texture_perception.core.errors import ModelError
from texture_perception.core.view_quality import has_sufficient_quality
from texture_perception.core.views import MAX_SIDE, View
from texture_perception.inference.cuda_graphs import BATCH_SIZES, GraphedFunction
from texture_perception.inference.runner import Runner
from texture_perception.inference.torch_crops import upload_views
from texture_perception.inference.torch_views import prepare_views
from texture_perception.methods.base import Arrays, Encoding, FloatArray, Method

CPU_BATCH_SIZE = 8


class HalfPrecisionNetwork(nn.Module):
    """Runs `network` in float16, under autocast unless it declares `supports_float16`."""

    def __init__(self, network: nn.Module) -> None:
        super().__init__()
        self.network = network
        self.needs_autocast = not getattr(network, "supports_float16", False)
        for layer in network.modules():  # Autocast would cast these weights on every call.
            if not self.needs_autocast or isinstance(layer, nn.Linear | nn.Conv2d):
                layer.half()

    def forward(self, *inputs: Tensor) -> tuple[Tensor, ...]:
        device_type = inputs[0].device.type
        with torch.autocast(device_type, torch.float16, self.needs_autocast, cache_enabled=False):
            return tuple(output.float() for output in self.network(*inputs))


@dataclass
class _PendingBatch:
    """For each group of equal shapes: its views' indices, and each output's rows."""

    groups: list[tuple[Sequence[int], list[Any]]]
    finished: torch.cuda.Event | None


class TorchRunner(Runner):
    """Each batch is uploaded once. Its feature maps stay on the device, and vectors come back."""

    def __init__(self, method: Method[Any], device: str, threads: int) -> None:
        super().__init__(method)
        if threads:
            torch.set_num_threads(threads)
        network = method.build_network()
        assert network is not None
        self.device, self.batch_size = device, CPU_BATCH_SIZE
        self._network = network.requires_grad_(False)
        self._torch_device = torch.device(device.removeprefix("torch-"))
        self._stream: torch.cuda.Stream | None = None
        self._encode: Callable[..., Sequence[Tensor]] = self._encode_batch
        if self._torch_device.type == "cuda":
            try:
                self._move_to_gpu()
            except RuntimeError as error:
                raise ModelError(f"the model cannot be loaded on {device}: {error}") from error

    def encode_views(self, views: Iterable[View]) -> Iterator[Encoding]:
        remaining, pending = iter(views), None
        while batch := list(islice(remaining, self.batch_size)):
            # The host consumes one batch while the GPU computes the next.
            previous, pending = pending, self._submit_batch(batch)
            yield from self._collect_batch(previous) if previous else ()
        yield from self._collect_batch(pending) if pending else ()

    def run_network(self, inputs: Arrays) -> Arrays:
        with self._use_stream():
            return tuple(map(to_numpy, self._network(*map(self.upload_array, inputs))))

    def upload_array(self, array: FloatArray) -> Tensor:
        return torch.as_tensor(array, device=self._torch_device)

    def _use_stream(self) -> AbstractContextManager[Any]:
        return torch.cuda.stream(self._stream) if self._stream else nullcontext()

    def _move_to_gpu(self) -> None:
        # With its own stream, the next batch does not delay pooling and scoring.
        self._stream, self.batch_size = torch.cuda.Stream(self._torch_device), BATCH_SIZES[-1]
        with self._use_stream():
            self._network = HalfPrecisionNetwork(self._network).to(self._torch_device)
            self._encode = GraphedFunction(self._encode_batch, self._iter_example_batches())

    def _iter_example_batches(self) -> Iterator[list[Tensor]]:
        for count in reversed(BATCH_SIZES):
            if self._method.square_size:
                largest = View.of(np.zeros((MAX_SIDE, MAX_SIDE, 3), np.uint8))
                yield list(upload_views([largest] * count, self._torch_device))
                continue
            for inputs in reversed(self._method.list_example_inputs()):
                yield [x.cuda() for x in _stack_inputs([(*inputs, True)] * count)]

    def _encode_batch(self, *inputs: Tensor) -> Sequence[Tensor]:
        """Map uploaded views, or a method's inputs and `is_usable`, to reduced outputs and that."""
        if size := self._method.square_size:
            inputs = prepare_views(inputs[0], inputs[1], size)
        return *self._method.reduce_outputs(self._network(*inputs[:-1])), inputs[-1]

    def _submit_batch(self, views: Sequence[View]) -> _PendingBatch:
        groups: list[tuple[Sequence[int], list[Any]]] = []
        with self._use_stream():
            for indices, inputs in self._group_inputs(views):
                # Each map gets its own storage, so that keeping one does not keep its batch.
                outputs = [
                    [row.clone() for row in output.unbind()]
                    if output.ndim > 2
                    else output.to("cpu", non_blocking=True).numpy()
                    for output in self._encode(*inputs)
                ]
                groups.append((indices, outputs))
        return _PendingBatch(groups, self._stream.record_event() if self._stream else None)

    def _group_inputs(
        self, views: Sequence[View]
    ) -> Iterator[tuple[Sequence[int], Sequence[Tensor]]]:
        if self._method.square_size:
            yield range(len(views)), upload_views(views, self._torch_device)
            return
        groups: dict[object, dict[int, Arrays]] = defaultdict(dict)
        for index, view in enumerate(views):
            inputs = self._method.inputs(view)
            shapes = tuple(values.shape for values in inputs)
            groups[shapes][index] = *inputs, has_sufficient_quality(view)
        for group in groups.values():
            yield list(group), _stack_inputs(group.values())

    def _collect_batch(self, batch: _PendingBatch) -> list[Encoding]:
        if batch.finished:
            batch.finished.synchronize()
        encodings = {}
        for indices, outputs in batch.groups:
            for index, *row, is_usable in zip(indices, *outputs, strict=True):
                reduced = tuple(x.copy() if isinstance(x, np.ndarray) else x for x in row)
                encoding = self._method.create_encoding(reduced)
                encodings[index] = encoding if is_usable else replace(encoding, is_usable=False)
        return [encodings[index] for index in range(len(encodings))]


def _stack_inputs(rows: Iterable[Arrays]) -> list[Tensor]:
    return [torch.from_numpy(np.stack(column)) for column in zip(*rows, strict=True)]
