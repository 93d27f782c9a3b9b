"""Replays a function from CUDA graphs, since launching its kernels takes longer than they run."""

from __future__ import annotations

import logging
from collections.abc import Callable, Iterable, Sequence

import torch
from torch import Tensor

BATCH_SIZES = (1, 4, 8, 12, 16, 32, 64)
"""A batch is padded to the next of these, each of which has its own graph."""

logger = logging.getLogger(__name__)


class GraphedFunction:
    """Maps host or device tensors to device tensors, which are valid until the next call.

    All graphs are captured at construction and share one memory pool, so GPU memory does not grow
    afterwards. Construct and call it with the same non-default stream current.

    Args:
        function: Maps device tensors to device tensors. The first input's length is the batch size.
        examples: Device inputs for each graph, the largest first. They become its input buffers.
    """

    def __init__(
        self, function: Callable[..., Sequence[Tensor]], examples: Iterable[Sequence[Tensor]]
    ) -> None:
        self._function = function
        self._graphs = {}
        pool, stream = torch.cuda.graph_pool_handle(), torch.cuda.current_stream()
        for buffers in examples:
            function(*buffers)  # Libraries initialize on a first call, which cannot be captured.
            graph = torch.cuda.CUDAGraph()
            try:
                with torch.cuda.graph(graph, pool, stream, capture_error_mode="thread_local"):
                    outputs = function(*buffers)
            except RuntimeError as error:  # A user's backbone may use unsupported operations.
                logger.warning("Running without CUDA graphs, which is slower: %s", error)
                break
            self._graphs[_compute_key(buffers)] = graph, buffers, outputs

    def __call__(self, *inputs: Tensor) -> Sequence[Tensor]:
        if (key := _compute_key(inputs)) not in self._graphs:
            return self._function(*(tensor.cuda() for tensor in inputs))
        graph, buffers, outputs = self._graphs[key]
        for buffer, tensor in zip(buffers, inputs, strict=True):
            source = tensor.pin_memory() if tensor.is_cpu else tensor
            buffer[: len(tensor)].copy_(source, non_blocking=True)
        graph.replay()
        return [output[: len(inputs[0])] for output in outputs]


def _compute_key(inputs: Sequence[Tensor]) -> tuple[object, ...]:
    batch_size = next(size for size in BATCH_SIZES if size >= len(inputs[0]))
    return batch_size, *(tensor.shape[1:] for tensor in inputs)
