"""Model files."""

import math
import os
from functools import cache
from pathlib import Path
from typing import Any

import msgspec

from wsap.detectors import steps
from wsap.detectors.detector import Detector, Member, Model
from wsap.support.stored import StoredFormat, require
from wsap_rules.antipatterns import ANTIPATTERNS
from wsap_rules.verdict import ReferencePercentiles

SHIPPED_MODEL = Path(__file__).with_name("shipped.json")
PAPER_MODEL = Path(__file__).with_name("paper.json")
MODEL_FORMAT = StoredFormat("wsap-model", 3, "Make it again with `wsap train`.")


def save_model(model: Model, path: Path) -> None:
    content = {
        "provenance": model.provenance,
        "reference": model.reference.percentiles,
        "detectors": {label: _as_json(detector) for label, detector in model.detectors.items()},
    }
    MODEL_FORMAT.write(path, content)


def load_model(path: str | os.PathLike[str] | None = None) -> Model:
    """The default model, "paper", or a user's. The default answers for the labels that a user's lacks."""
    if path is None or path == "paper":
        return _shipped(PAPER_MODEL if path else SHIPPED_MODEL)
    return _users_model(Path(path))


@cache
def _shipped(path: Path) -> Model:
    # The standard library reads these numbers five times as slowly.
    return _from_json(msgspec.json.decode(path.read_bytes()))


def _users_model(path: Path) -> Model:
    model, default = MODEL_FORMAT.read(path, _checked), _shipped(SHIPPED_MODEL)
    reference = ReferencePercentiles({**default.reference.percentiles, **model.reference.percentiles})
    return Model(default.detectors | model.detectors, reference, model.provenance)


def _as_json(detector: Detector) -> dict[str, Any]:
    return {
        "members": {name: member._asdict() for name, member in detector.members.items()},
        "threshold": detector.threshold,
        "likely_threshold": detector.likely_threshold,
    }


def _detector(label: str, fields: dict[str, Any], version: int) -> Detector:
    if version < 3:
        # Until then, a detector was one member and a threshold.
        threshold = fields.pop("threshold")
        backstop = _shipped(SHIPPED_MODEL).detectors.get(label) if version == 1 else None
        return Detector({"model": Member(**fields)}, threshold, backstop=backstop)
    members = {name: Member(**member) for name, member in fields.pop("members").items()}
    return Detector(members, fields["threshold"], fields["likely_threshold"])


def _from_json(content: dict[str, Any]) -> Model:
    detectors = {
        label: _detector(label, fields, content["version"]) for label, fields in content["detectors"].items()
    }
    return Model(detectors, ReferencePercentiles(content["reference"]), content["provenance"])


def _checked(content: dict[str, Any]) -> Model:
    from wsap_metrics.features import FEATURES  # This loads the stub generator.

    model = _from_json(content)
    require(model.detectors and model.detectors.keys() <= ANTIPATTERNS.keys())
    require(model.features.union(model.reference.percentiles) <= set(FEATURES))
    numbers = [
        percentiles[rank] for percentiles in model.reference.percentiles.values() for rank in range(101)
    ]
    for detector in model.detectors.values():
        for member in detector.members.values():
            steps.check(member.steps, len(member.features))
            require(member.weight > 0)
            numbers += [member.log_odds(dict.fromkeys(member.features, 1.0), True), member.weight]
        require(detector.members)
        numbers += [detector.threshold, detector.likely_threshold or 0.0]
    require(all(map(math.isfinite, numbers)))
    return model
