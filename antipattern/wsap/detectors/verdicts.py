"""The verdicts on the five anti-patterns."""

from collections.abc import Collection, Mapping
from functools import cached_property

from wsap.detectors import Model
from wsap_metrics.contract.missing_imports import lacks_wsdl
from wsap_metrics.errors import StubLimitError
from wsap_metrics.interface.metrics import INTERFACE_METRICS
from wsap_metrics.interface.view import Interface
from wsap_rules.antipatterns import ANTIPATTERNS
from wsap_rules.antipatterns.antipattern import PROBABILITY
from wsap_rules.verdict import NO_VERDICT, Verdict, judge


class Judge:
    """Gives a contract's verdicts. Its stubs are built once, and only if a selected verdict needs them."""

    def __init__(self, interface: Interface, model: Model, selected_rules: Collection[str]) -> None:
        self._interface = interface
        self._model = model
        self._wants_stubs = any(
            antipattern.rule.name in selected_rules and self._needs_stubs(label)
            for label, antipattern in ANTIPATTERNS.items()
        )

    def verdict(self, label: str, thresholds: Mapping[str, float]) -> Verdict:
        interface, antipattern, detector = self._interface, ANTIPATTERNS[label], self._model.detectors[label]
        features = {
            name: INTERFACE_METRICS[name](interface)
            for name in detector.features
            if name in INTERFACE_METRICS
        }
        if self._needs_stubs(label):
            if not self._wants_stubs:
                return NO_VERDICT
            if isinstance(self._stub_features, StubLimitError):
                raise self._stub_features
            features |= self._stub_features
        probability = detector.probability(
            features, bool(detector.symptom_weight) and _has_first_symptoms(label, interface, thresholds)
        )
        verdict = judge(
            round(probability, 6),
            thresholds.get(PROBABILITY, detector.threshold),
            antipattern.symptoms(interface, thresholds),
        )
        if not interface.contract.complete and (
            lacks_wsdl(interface.contract) or not antipattern.shows_in_names(interface, thresholds)
        ):
            verdict = verdict._replace(detected=False, held_back=True)
        return verdict

    def _needs_stubs(self, label: str) -> bool:
        return any(feature not in INTERFACE_METRICS for feature in self._model.detectors[label].features)

    @cached_property
    def _stub_features(self) -> dict[str, float] | StubLimitError:
        """The error is kept too, so that the next verdict does not run into the limit again."""
        from wsap_metrics.class_metrics import aggregate_stubs  # The shipped model needs no stubs.

        try:
            return aggregate_stubs(
                self._interface.contract, self._model.features.difference(INTERFACE_METRICS)
            )
        except StubLimitError as error:
            return error


def _has_first_symptoms(label: str, interface: Interface, thresholds: Mapping[str, float]) -> bool:
    from wsap.detectors.first_symptoms import FIRST_SYMPTOMS  # Only a model of format version 1 needs these.

    return FIRST_SYMPTOMS[label](interface, thresholds)
