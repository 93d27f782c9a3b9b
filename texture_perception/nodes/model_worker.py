"""The thread that runs a node's model."""

from __future__ import annotations

import threading
from collections.abc import Sequence
from typing import Protocol

from texture_perception.core.classification import ClassificationRequest, ClassificationResult
from texture_perception.models import Head, Model
from texture_perception.parameters.schema import Parameters
from texture_perception.pipeline.classifier import ObjectClassifier


class RequestSource(Protocol):
    """Supplies a ModelWorker's views and receives its results, on the worker's thread."""

    def take_requests(self, limit: int) -> list[ClassificationRequest]: ...

    def apply_results(self, results: Sequence[ClassificationResult]) -> None: ...

    def replace_results(self, results: Sequence[ClassificationResult]) -> None:
        """Receive the new verdicts of all kept objects, after a change of head."""


class ModelWorker:
    """After each `signal_requests`, classifies the source's requests until it has no more.

    Attributes:
        view_count: Views encoded since the start.
        error: What the model last raised, until it succeeds again.
    """

    def __init__(self, model: Model, parameters: Parameters) -> None:
        self.model = model
        self.view_count = 0
        self.error: str | None = None
        self._parameters = parameters
        self._source: RequestSource | None = None
        self._classifier = ObjectClassifier(model, parameters)
        self._pending_head: Head | None = None
        self._lock = threading.RLock()
        self._request_event = threading.Event()
        self._is_busy = self._is_stopping = False
        self._thread = threading.Thread(target=self._run_loop, name="model", daemon=True)
        self._thread.start()

    @property
    def is_idle(self) -> bool:
        """Whether every request before the last `signal_requests` has its result."""
        return not self._request_event.is_set() and not self._is_busy

    def signal_requests(self) -> None:
        """Signal that requests are pending."""
        self._request_event.set()

    def set_source(self, source: RequestSource | None) -> None:
        """Serve `source`, and discard the kept views and the batch in progress."""
        with self._lock:
            self._source = source
            self._classifier = ObjectClassifier(self.model, self._parameters)

    def set_model(self, model: Model, head: Head) -> None:
        """Switch to `model` with `head`, and discard the kept views and the batch in progress."""
        with self._lock:
            self.model, model.head, self._pending_head = model, head, None
            self.set_source(self._source)

    def set_head(self, head: Head) -> None:
        """After the batch in progress, score the kept views with `head`. Nothing is encoded."""
        with self._lock:
            self._pending_head = head
        self.signal_requests()

    def close(self) -> None:
        """Wait for the batch in progress, and end the thread."""
        self._is_stopping = True
        self.signal_requests()
        self._thread.join()

    def _run_loop(self) -> None:
        while not self._is_stopping and self._request_event.wait():
            self._is_busy = True
            self._request_event.clear()
            try:
                while not self._is_stopping and self._run_step():
                    self.error = None
            except Exception as error:  # noqa: BLE001 - a GPU error can be transient
                self.error = f"{type(error).__name__}: {error}"
            self._is_busy = False

    def _run_step(self) -> bool:
        """Apply a pending head, or else classify one batch. Returns whether there was work."""
        with self._lock:
            model, classifier, source = self.model, self._classifier, self._source
            head, self._pending_head = self._pending_head, None
            requests = source.take_requests(model.batch_size) if source and not head else []
        if head is not None:
            model.head = head
            results = classifier.rescore_objects(model)
        elif requests:
            results = classifier.classify_requests(requests)
        else:
            return False
        with self._lock:
            self.view_count += len(requests)
            if source and classifier is self._classifier:
                (source.replace_results if head else source.apply_results)(results)
        return True
