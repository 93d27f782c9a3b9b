"""The model's side of the pipeline: encodes requested views and aggregates them by object."""

from __future__ import annotations

from collections import OrderedDict
from collections.abc import Sequence
from dataclasses import dataclass, field
from itertools import groupby

from texture_perception.core.classification import ClassificationRequest, ClassificationResult
from texture_perception.core.verdict import Verdict
from texture_perception.models import Encoding, Model, ViewAggregator
from texture_perception.parameters.schema import Parameters

MIN_AGREEMENT, MIN_WEAK_AGREEMENT = 0.55, 0.45
"""A view shows a different object if its agreement is below this.

Agreement is the view's highest cosine with the object's stored views, plus `_SCORE_WEIGHT` times
the probability that the view alone gives to the object's top-ranked material.
The second limit applies to a view that is partial, or `unknown` on its own.
"""

_SCORE_WEIGHT = 0.4
_TOP_RANK_SCORE = 0.6  # A material that the view ranks first counts double, up to this.
_CERTAIN_SCORE = 0.9
_MIN_INFORMATIVE_SCORE = 0.25  # Two rankings that both stay below this cannot disagree.


@dataclass(eq=False)
class _ObjectViews:
    aggregator: ViewAggregator
    verdict: Verdict = field(default_factory=Verdict)


class ObjectClassifier:
    """Holds one model's encoded views of each object. Use it from one thread at a time.

    Attributes:
        nbytes: The size of the views that still have their feature maps.
    """

    def __init__(self, model: Model, parameters: Parameters) -> None:
        self._model = model
        self._max_bytes = parameters.evidence_mb * 10**6
        self._max_objects = parameters.max_objects + parameters.max_remembered
        # Both are in the order of the last request.
        self._objects: OrderedDict[str, _ObjectViews] = OrderedDict()
        self._sizes: OrderedDict[str, int] = OrderedDict()
        self.nbytes = 0

    def classify_requests(
        self, requests: Sequence[ClassificationRequest]
    ) -> list[ClassificationResult]:
        """Encode the views of `requests`, and return a result for each, in order."""
        encodings = self._encode_requests(requests)
        outcomes = list(map(self._add_view, requests, encodings))
        self._score_objects([request.key for request in requests])
        results = [
            ClassificationResult(key, self._objects[key].verdict, *outcome, encoding.is_usable)
            for request, outcome, encoding in zip(requests, outcomes, encodings, strict=True)
            for key in [request.key]
        ]
        self._enforce_limits()
        return results

    def rescore_objects(self, model: Model) -> list[ClassificationResult]:
        """Score every object's stored views with `model.head`, without encoding them again.

        `model` must have the encoder that this classifier has been using.
        """
        self._model = model
        self._score_objects(list(self._objects))
        return [ClassificationResult(key, views.verdict) for key, views in self._objects.items()]

    def _encode_requests(self, requests: Sequence[ClassificationRequest]) -> list[Encoding]:
        encodings: list[Encoding] = []
        for grid, group in groupby(requests, lambda request: request.cell and request.view):
            if grid:
                cells = [request.cell for request in group if request.cell]
                encodings += self._model.encode_cells(grid.pixels, cells)
            else:
                encodings += self._model.encode([request.view for request in group])
        return encodings

    def _add_view(self, request: ClassificationRequest, encoding: Encoding) -> tuple[bool, bool]:
        """Return whether the view was stored, and whether it showed a different object."""
        views = self._objects.pop(request.key, None)
        if request.is_surface:
            is_reset, views = False, views if not encoding.is_usable else None
        else:
            is_reset = views is not None and self._is_different_object(views, request, encoding)
        if views is None or is_reset:
            views = _ObjectViews(self._model.create_aggregator())
        is_novel = views.aggregator.add(encoding, request.weight)
        self._objects[request.key] = views
        self.nbytes += views.aggregator.nbytes - self._sizes.pop(request.key, 0)
        self._sizes[request.key] = views.aggregator.nbytes
        return is_novel, is_reset

    def _is_different_object(
        self, views: _ObjectViews, request: ClassificationRequest, encoding: Encoding
    ) -> bool:
        if not encoding.is_usable or not views.aggregator.views[0].encoding.is_usable:
            return False
        similarity = views.aggregator.compute_max_similarity(encoding)
        if similarity >= MIN_AGREEMENT:
            return False
        alone = self._model.create_aggregator()
        alone.add(encoding)
        verdict = self._model.head.compute_verdict(alone)
        score = _compute_support(verdict, views.verdict)
        # Where tracking saw no discontinuity, only a certain contradiction counts.
        is_suspect = request.needs_verification or (
            verdict.known and verdict.score > _CERTAIN_SCORE
        )
        is_weak = request.is_partial or not verdict.known
        min_agreement = MIN_WEAK_AGREEMENT if is_weak else MIN_AGREEMENT
        return is_suspect and similarity + _SCORE_WEIGHT * score < min_agreement

    def _score_objects(self, keys: Sequence[str]) -> None:
        objects = [self._objects[key] for key in keys]
        verdicts = self._model.head.compute_verdicts([views.aggregator for views in objects])
        for views, verdict in zip(objects, verdicts, strict=True):
            views.verdict = verdict

    def _enforce_limits(self) -> None:
        while len(self._objects) > self._max_objects:
            self.nbytes -= self._sizes.pop(self._objects.popitem(last=False)[0], 0)
        while self.nbytes > self._max_bytes:
            key, size = self._sizes.popitem(last=False)
            self._objects[key].aggregator.release_maps()
            self.nbytes -= size


def _compute_support(view: Verdict, stored: Verdict) -> float:
    """The probability that `view` gives to the material that `stored` ranks first."""
    top_scores = [verdict.ranking[0][1] for verdict in (view, stored) if verdict.ranking]
    if len(top_scores) < 2 or max(top_scores) < _MIN_INFORMATIVE_SCORE:
        return _TOP_RANK_SCORE
    material = stored.ranking[0][0]
    score = dict(view.ranking).get(material, 0.0)
    is_first = view.ranking[0][0] == material
    return max(score, min(2 * score, _TOP_RANK_SCORE)) if is_first else score
