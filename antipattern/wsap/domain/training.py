"""Fitting a domain model to labelled services."""

from collections import Counter
from collections.abc import Sequence
from typing import Any, Self

import numpy as np
from numpy.typing import NDArray
from scipy.optimize import minimize_scalar
from scipy.special import log_softmax, softmax
from sklearn.ensemble import AdaBoostClassifier, BaggingClassifier, RandomForestClassifier
from sklearn.model_selection import StratifiedKFold
from sklearn.naive_bayes import MultinomialNB
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import FunctionTransformer, MinMaxScaler, normalize
from sklearn.svm import LinearSVC
from sklearn.tree import DecisionTreeClassifier

from wsap.domain.model import DomainModel, LinearModel, Weights
from wsap.domain.model_format import shipped_model
from wsap.domain.recipe import Classifier, DomainRecipe, Vectors
from wsap.domain.vectors import PaperVectors, Vectoriser, WordOrderVectors, WordVectors, scarcity
from wsap_metrics.errors import InputError
from wsap_metrics.names.words import stem
from wsap_metrics.text.service_words import ServiceWords
from wsap_metrics.text.weighting import Terms, term_frequencies
from wsap_metrics.text.wordnet import WordNet

_TREES = 100
_COST = 0.25
_CALIBRATION_FOLDS = 3
# Scores that are always right would be made infinitely sharp, and then nothing would be "unknown".
_SHARPNESS = (1.0, 5.0)
_TERMS_TRIED = 30


def train(
    services: Sequence[ServiceWords],
    domains: Sequence[str],
    recipe: DomainRecipe,
    wordnet: WordNet | None = None,
) -> DomainModel:
    """A model of these domains. `wordnet` is for the recipes that need it."""
    if len(set(domains)) < 2:
        raise InputError("Training needs readable services in two domains or more.")
    if not any(any(service.parts) for service in services):
        raise InputError("These services have no words to learn from.")
    if recipe.is_paper:
        wordnet = (wordnet or WordNet()) if recipe.needs_wordnet else None
        return ExampleModel(services, domains, recipe, PaperVectors(services, recipe.vectors, wordnet))
    background = shipped_model() if recipe.vectors == Vectors.TOPICS else None
    if not recipe.is_linear:
        return ExampleModel(services, domains, recipe, WordVectors(services, background))
    vectors = WordOrderVectors(services, background)
    # Among a few examples a domain's size is mostly chance. Among thousands it is worth knowing.
    balance = scarcity(services)
    svm = _SoftmaxSVM(recipe.seed, _COST * (1 + balance), balance).fit(
        vectors.rows(services), np.array(domains)
    )
    topics = len(vectors.background.domains) if vectors.background else 0
    of_terms, of_topics, of_embedding = np.split(svm.weights, np.cumsum([len(vectors.rarity), topics]))
    weights = Weights(
        terms=dict(zip(vectors.rarity, notable(of_terms, 0.01), strict=True)),
        topics=notable(vectors.topic_scale * of_topics, 0),
        embedding=notable(of_embedding, 0),
    )
    return LinearModel(
        sorted(set(domains)),
        svm.intercepts.tolist(),
        vectors.rarity,
        weights,
        background,
        reads_word_order=True,
    )


def notable(weights: NDArray[np.float64], least: float) -> list[dict[int, float]]:
    """For each row, the columns and values of its weights that are large enough to be worth storing."""
    return [
        {domain: weight for domain, weight in enumerate(row) if abs(weight) > least}
        for row in weights.round(2).tolist()
    ]


class _SoftmaxSVM:
    """A linear SVM whose scores are scaled so that their softmax suits services that it has not seen."""

    def __init__(self, seed: int, cost: float = 1, balance: float = 1) -> None:
        """With a `balance` of 1 each domain weighs the same in training, and with 0 each service does."""
        self._seed = seed
        self._cost = cost
        self._balance = balance

    def fit(self, rows: Any, domains: NDArray[np.str_]) -> Self:
        _, labels = np.unique(domains, return_inverse=True)
        weights, intercepts = self._hyperplanes(rows, labels)
        sharpness = self._sharpness(rows, labels)
        self.weights, self.intercepts = sharpness * weights, sharpness * intercepts
        return self

    def predict_proba(self, rows: Any) -> Any:
        return softmax(rows @ self.weights + self.intercepts, axis=1)

    def _hyperplanes(self, rows: Any, labels: NDArray[np.intp]) -> tuple[Any, Any]:
        sizes = np.bincount(labels)
        class_weights = dict(enumerate((len(labels) / (len(sizes) * sizes)) ** self._balance))
        svm = LinearSVC(C=self._cost, class_weight=class_weights, max_iter=10_000, random_state=self._seed)
        svm.fit(rows, labels)
        # Two classes share one hyperplane.
        sides = np.array([-1, 1]) if len(svm.classes_) == 2 else 1
        return svm.coef_.T * sides, svm.intercept_ * sides

    def _sharpness(self, rows: Any, labels: NDArray[np.intp]) -> float:
        # A domain with too few services to hold one out stays in every training fold.
        testable = np.flatnonzero(np.bincount(labels)[labels] >= _CALIBRATION_FOLDS)
        if not len(testable):
            return float(np.mean(_SHARPNESS))
        scores = np.zeros((len(labels), labels.max() + 1))
        folds = StratifiedKFold(_CALIBRATION_FOLDS, shuffle=True, random_state=self._seed)
        for _, fold in folds.split(testable, labels[testable]):
            held_out = np.isin(np.arange(len(labels)), testable[fold])
            weights, intercepts = self._hyperplanes(rows[~held_out], labels[~held_out])
            scores[held_out] = rows[held_out] @ weights + intercepts

        def loss(sharpness: float) -> float:
            return -float(log_softmax(sharpness * scores, axis=1)[testable, labels[testable]].mean())

        return float(minimize_scalar(loss, bounds=_SHARPNESS).x)


def _classifier(recipe: DomainRecipe, signed: bool) -> Any:
    seed = recipe.seed
    match recipe.classifier:
        case Classifier.SVM:
            return _SoftmaxSVM(seed)
        case Classifier.NAIVE_BAYES if signed:
            dense = FunctionTransformer(lambda rows: rows.toarray())
            return make_pipeline(dense, MinMaxScaler(clip=True), MultinomialNB())
        case Classifier.NAIVE_BAYES:
            return MultinomialNB()
        case Classifier.BAGGING:
            return BaggingClassifier(n_estimators=_TREES, random_state=seed)
        case Classifier.RANDOM_FOREST:
            return RandomForestClassifier(_TREES, random_state=seed)
        case Classifier.ADABOOST:
            return AdaBoostClassifier(
                DecisionTreeClassifier(max_depth=6), n_estimators=_TREES, random_state=seed
            )


class ExampleModel(DomainModel):
    """Any vectors with any classifier. It is stored as its examples, and fitted again when it is opened."""

    def __init__(
        self,
        services: Sequence[ServiceWords],
        domains: Sequence[str],
        recipe: DomainRecipe,
        vectors: Vectoriser,
    ) -> None:
        self.domains = sorted(set(domains))
        self._recipe = recipe
        self._vectors = vectors
        rows = self._rows(services)
        self._classifier = _classifier(recipe, signed=rows.min() < 0).fit(rows, np.array(domains))

    def probabilities(self, services: Sequence[ServiceWords]) -> list[list[float]]:
        rows = self._rows(services)
        if self._recipe.classifier != Classifier.ADABOOST:
            return list(self._classifier.predict_proba(rows).tolist())
        # AdaBoost's own probabilities are all near 1 / domains. Its trees' share of the vote is of more use.
        votes = np.zeros((len(services), len(self.domains)))
        for tree, weight in zip(
            self._classifier.estimators_, self._classifier.estimator_weights_, strict=False
        ):
            votes[np.arange(len(services)), np.searchsorted(self.domains, tree.predict(rows))] += weight
        return list(normalize(votes, "l1").tolist())

    def knows(self, term: str) -> bool:
        return self._vectors.knows(term)

    def explain(self, service: ServiceWords) -> tuple[list[float], Terms]:
        """A term's evidence is how much less likely the domain is without it. Only the commonest are tried."""
        frequencies = Counter(term_frequencies(service))
        terms = [term for term, _ in frequencies.most_common() if self.knows(term)][:_TERMS_TRIED]
        whole, *reduced = self.probabilities([service, *(_without(service, term) for term in terms)])
        domain = self.closest(whole)
        return whole, {term: whole[domain] - rest[domain] for term, rest in zip(terms, reduced, strict=True)}

    def _rows(self, services: Sequence[ServiceWords]) -> Any:
        rows = self._vectors.rows(services)
        return normalize(rows) if self._recipe.classifier == Classifier.SVM else rows


def _without(service: ServiceWords, term: str) -> ServiceWords:
    name, documentation, operations, data = (
        {word: count for word, count in part.items() if stem(word) != term} for part in service.parts
    )
    return ServiceWords(name, documentation, operations, data, service.summary)
