"""A domain for each service of an estate, with the reason where the model has none."""

from __future__ import annotations

from collections.abc import Sequence
from typing import TYPE_CHECKING, Literal, NamedTuple

from wsap.domain.model import UNKNOWN, DomainModel, Prediction
from wsap.domain.model_format import shipped_model
from wsap_metrics.names.words import stem
from wsap_metrics.text.service_words import ServiceWords

if TYPE_CHECKING:
    from wsap.clustering import Clustering, Placement
    from wsap.domain.domain_list import DomainList

_LEAST_KNOWN_SHARE = 0.4
# A domain with this probability is worth naming as a candidate.
_CANDIDATE = 0.25
_LEAST_MEMBERSHIP = 0.5
_CLUSTER_WORDS = 2


class Assignment(NamedTuple):
    """A `Prediction`, with what decided the domain, and why the model or the list gave none."""

    domain: str
    probability: float
    words: tuple[str, ...]
    closest: str | None
    basis: Literal["model", "list", "cluster"] | None
    reason: str | None


def assign_domains(
    services: Sequence[ServiceWords], classifier: DomainModel | DomainList | None = None
) -> list[Assignment]:
    """By the shipped model, or by `classifier`."""
    classifier = classifier or shipped_model()
    if isinstance(classifier, DomainModel):
        return [_by_model(classifier, service) for service in services]
    return list(map(_by_list, classifier.predict(services)))


def named_after_clusters(assignments: Sequence[Assignment], clustering: Clustering) -> list[Assignment]:
    """Each service that has no domain takes its cluster's name."""
    return [
        _by_cluster(assignment, placement, clustering) if assignment.domain == UNKNOWN else assignment
        for assignment, placement in zip(assignments, clustering.placements, strict=True)
    ]


def _by_model(model: DomainModel, service: ServiceWords) -> Assignment:
    prediction = model.predict(service)
    if prediction.domain != UNKNOWN:
        return Assignment(*_rounded(prediction), "model", None)
    # Cut into English pieces, the words of any language would seem known.
    phrases = [phrase for part in service.phrases for phrase in part] or service.parts
    words = set().union(*phrases)
    known = sum(model.knows(stem(word)) for word in words)
    if not words:
        reason = "it has no telling words"
    elif known < _LEAST_KNOWN_SHARE * len(words):
        reason = (
            f"the model knows {known} of its {len(words)} words, so it may be in another language or jargon"
        )
    elif prediction.probability >= _CANDIDATE:
        reason = f"its words point to {prediction.closest}, but not clearly"
    else:
        reason = "its words fit none of the model's domains"
    return Assignment(*_rounded(prediction), None, reason)


def _by_list(prediction: Prediction) -> Assignment:
    if prediction.domain != UNKNOWN:
        return Assignment(*_rounded(prediction), "list", None)
    if prediction.probability >= _CANDIDATE:
        return Assignment(
            *_rounded(prediction), None, f"its words point to {prediction.closest}, but not clearly"
        )
    return Assignment(*_rounded(prediction), None, "its words fit none of the listed domains")


def _by_cluster(assignment: Assignment, placement: Placement | None, clustering: Clustering) -> Assignment:
    if placement is None or placement.membership < _LEAST_MEMBERSHIP or len(clustering.clusters) < 2:
        return assignment
    cluster = clustering.cluster(placement.cluster)
    if not cluster.words:
        return assignment
    name = f"cluster: {', '.join(cluster.words[:_CLUSTER_WORDS])}"
    return assignment._replace(domain=name, basis="cluster")


def _rounded(prediction: Prediction) -> Prediction:
    return prediction._replace(probability=round(prediction.probability, 4))
