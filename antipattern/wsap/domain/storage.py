"""Saving and opening a team's own domain model."""

import os
from collections.abc import Mapping, Sequence
from dataclasses import asdict
from pathlib import Path
from typing import Any, NamedTuple

from wsap.domain.model import DomainModel, LinearModel
from wsap.domain.model_format import FORMAT, bounded_number, domain_names, linear_json, parse_linear
from wsap.domain.recipe import Classifier, DomainRecipe, Vectors
from wsap.support.stored import require
from wsap_metrics.text.service_words import ServiceWords
from wsap_metrics.text.wordnet import WordNet


class _StoredTrainingData(NamedTuple):
    """A model that is stored as its training data."""

    services: list[ServiceWords]
    domains: list[str]
    recipe: DomainRecipe


def load_model(path: str | os.PathLike[str], wordnet: Path | None = None) -> DomainModel:
    """A model that `wsap domain train` wrote. `wordnet` is WordNet's folder, if it needs one."""
    stored = FORMAT.read(Path(path), _parse)
    if isinstance(stored, LinearModel):
        return stored

    from wsap.domain.training import train  # It loads scikit-learn.

    return train(*stored, WordNet(wordnet) if stored.recipe.needs_wordnet else None)


def save_linear_model(path: Path, model: LinearModel, about: Mapping[str, object]) -> None:
    FORMAT.write(path, {"about": about, "linear": linear_json(model)})


def save_examples(
    path: Path, services: Sequence[ServiceWords], domains: Sequence[str], recipe: DomainRecipe
) -> None:
    pairs = zip(services, domains, strict=True)
    examples = [{"domain": domain, "words": service.parts} for service, domain in pairs]
    FORMAT.write(path, {"recipe": asdict(recipe), "examples": examples})


def _parse(stored: dict[str, Any]) -> LinearModel | _StoredTrainingData:
    if "linear" in stored:
        return parse_linear(stored["linear"])
    choices = stored["recipe"]
    recipe = DomainRecipe(
        Vectors(choices["vectors"]), Classifier(choices["classifier"]), seed=choices["seed"]
    )
    require(isinstance(recipe.seed, int) and 0 <= recipe.seed < 2**32)
    services = [_example(example["words"]) for example in stored["examples"]]
    return _StoredTrainingData(
        services, domain_names([example["domain"] for example in stored["examples"]]), recipe
    )


def _example(parts: Any) -> ServiceWords:
    name, documentation, operations, data = (
        {word: int(bounded_number(count, least=1)) for word, count in part.items()} for part in parts
    )
    return ServiceWords(name, documentation, operations, data, summary="")
