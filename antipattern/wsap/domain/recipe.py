"""The choices that decide how a domain model is fitted."""

from dataclasses import dataclass
from enum import StrEnum

from wsap_metrics.errors import InputError


class Vectors(StrEnum):
    TOPICS = "topics"
    WORDS = "words"
    SV1 = "sv1"
    SV2 = "sv2"
    SV1A = "sv1a"
    SV2A = "sv2a"
    SYNTACTIC = "sv1a+sv2a"
    SV3 = "sv3"
    SV4 = "sv4"
    SV5 = "sv5"
    SV5A = "sv5a"


class Classifier(StrEnum):
    SVM = "svm"
    NAIVE_BAYES = "naive-bayes"
    BAGGING = "bagging"
    RANDOM_FOREST = "random-forest"
    ADABOOST = "adaboost"


@dataclass(frozen=True)
class DomainRecipe:
    vectors: Vectors = Vectors.TOPICS
    classifier: Classifier = Classifier.SVM
    embeddings: bool = False
    seed: int = 0

    def __post_init__(self) -> None:
        if self.embeddings and not self.is_linear:
            raise InputError("--embeddings goes with the classifier svm, and the vectors topics or words.")

    @property
    def is_paper(self) -> bool:
        return self.vectors not in (Vectors.TOPICS, Vectors.WORDS)

    @property
    def is_linear(self) -> bool:
        return not self.is_paper and self.classifier == Classifier.SVM

    @property
    def needs_wordnet(self) -> bool:
        return self.vectors in (Vectors.SV3, Vectors.SV4, Vectors.SV5, Vectors.SV5A)
