"""What a domain model answers, and the linear model that is the default."""

from __future__ import annotations

import math
from abc import ABC, abstractmethod
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import NamedTuple

from wsap.domain.word_order import word_order_features
from wsap_metrics.text.service_words import ServiceWords
from wsap_metrics.text.weighting import Terms, spellings, term_frequencies, weigh

UNKNOWN = "unknown"
WORDS_SHOWN = 5


class Prediction(NamedTuple):
    """`domain` is `closest` if the model is sure, else "unknown". The rest is about `closest`.

    `closest` is None, with a probability of 0, when the model knows no word of the service.
    """

    domain: str
    probability: float
    words: tuple[str, ...]
    closest: str | None


def is_sure(probabilities: Sequence[float], domain: int) -> bool:
    """Whether a domain's probability is nearer to certainty than to chance."""
    return probabilities[domain] > (1 + 1 / len(probabilities)) / 2


class DomainModel(ABC):
    domains: Sequence[str]

    @property
    def needs_embeddings(self) -> bool:
        return False

    @abstractmethod
    def probabilities(self, services: Sequence[ServiceWords]) -> list[list[float]]:
        """For each service, the probability of each of `domains`."""

    @abstractmethod
    def knows(self, term: str) -> bool: ...

    @abstractmethod
    def explain(self, service: ServiceWords) -> tuple[list[float], Terms]:
        """The probabilities, and how much each known term of the service speaks for the closest domain."""

    def closest(self, probabilities: Sequence[float]) -> int:
        named = [number for number, domain in enumerate(self.domains) if domain != UNKNOWN]
        return max(named, key=probabilities.__getitem__)

    def predict(self, service: ServiceWords) -> Prediction:
        probabilities, evidence = self.explain(service)
        best = self.closest(probabilities)
        if not evidence and not (self.needs_embeddings and service.summary):
            return Prediction(UNKNOWN, 0.0, (), None)
        strongest = sorted(evidence, key=evidence.__getitem__, reverse=True)[:WORDS_SHOWN]
        spelling = spellings([service])
        words = tuple(spelling[term] for term in strongest if evidence[term] > 0)
        closest = self.domains[best]
        return Prediction(
            closest if is_sure(probabilities, best) else UNKNOWN, probabilities[best], words, closest
        )


class Weights(NamedTuple):
    """What one unit of an input adds to the score of each domain that it matters to, by number."""

    terms: Mapping[str, Mapping[int, float]]
    topics: Sequence[Mapping[int, float]] = ()
    embedding: Sequence[Mapping[int, float]] = ()


@dataclass(frozen=True)
class LinearModel(DomainModel):
    """A softmax over TF-IDF terms and, in a team's model, over the topics that a background model sees."""

    domains: Sequence[str]
    intercepts: Sequence[float]
    rarity: Terms
    weights: Weights
    background: LinearModel | None = None
    # Whether `rarity` and `weights.terms` also hold the features of `word_order_features`.
    reads_word_order: bool = False

    @property
    def needs_embeddings(self) -> bool:
        return bool(self.weights.embedding)

    def probabilities(self, services: Sequence[ServiceWords]) -> list[list[float]]:
        return [
            self._probabilities(service, self._terms(service), self._topics(service)) for service in services
        ]

    def knows(self, term: str) -> bool:
        return term in self.rarity or (self.background is not None and self.background.knows(term))

    def topics(self, service: ServiceWords) -> list[float]:
        """This model's view of a service, as inputs to another model.

        The name is judged alone and with each other part, as one part often says plainly what the whole
        obscures. The roots let a second choice count.
        """
        name = ServiceWords(service.name, {}, {}, {}, "")
        views = [name] + [name._replace(data=part) for part in service.parts[1:] if part]
        return [math.sqrt(sum(topic) / len(views)) for topic in zip(*self.probabilities(views), strict=True)]

    def explain(self, service: ServiceWords) -> tuple[list[float], Terms]:
        terms, topics = self._terms(service), self._topics(service)
        probabilities = self._probabilities(service, terms, topics)
        domain = self.closest(probabilities)
        evidence = self._term_scores(terms, domain)
        if self.background:
            # The topic that adds most to the score shares what it adds among the terms that raised it.
            gains = [
                topic * weights.get(domain, 0)
                for topic, weights in zip(topics, self.weights.topics, strict=True)
            ]
            scores = self.background._term_scores(self.background._terms(service), gains.index(max(gains)))
            total = sum(score for score in scores.values() if score > 0)
            for term, score in scores.items():
                if score > 0:
                    evidence[term] = evidence.get(term, 0) + max(gains) * score / total
        return probabilities, evidence

    def _terms(self, service: ServiceWords) -> Terms:
        return weigh(term_frequencies(service), self.rarity)

    def _topics(self, service: ServiceWords) -> list[float]:
        return self.background.topics(service) if self.background else []

    def _term_scores(self, terms: Terms, domain: int) -> dict[str, float]:
        return {term: value * self.weights.terms[term].get(domain, 0) for term, value in terms.items()}

    def _probabilities(self, service: ServiceWords, terms: Terms, topics: Sequence[float]) -> list[float]:
        blocks = [terms]
        if self.reads_word_order:
            blocks += (weigh(features, self.rarity) for features in word_order_features(service))
        inputs = [(value, self.weights.terms[term]) for block in blocks for term, value in block.items()]
        inputs += zip(topics, self.weights.topics, strict=True)
        if self.needs_embeddings:
            inputs += zip(service.embedding, self.weights.embedding, strict=True)
        scores = list(self.intercepts)
        for value, weights in inputs:
            for domain, weight in weights.items():
                scores[domain] += value * weight
        highest = max(scores)
        odds = [math.exp(score - highest) for score in scores]
        total = sum(odds)
        return [share / total for share in odds]
