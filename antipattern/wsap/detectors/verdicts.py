"""The verdicts on the five anti-patterns."""

from collections.abc import Collection, Mapping
from functools import cached_property

from wsap.detectors import Detector, Model
from wsap_metrics.interface.metrics import INTERFACE_METRICS
from wsap_metrics.interface.view import Interface
from wsap_metrics.reading.missing_imports import lacks_wsdl
from wsap_rules.antipatterns import ANTIPATTERNS
from wsap_rules.antipatterns.antipattern import PROBABILITY
from wsap_rules.verdict import NO_VERDICT, Verdict

# Beside the number of classes, what reports and findings say of the stubs.
_MAIN_AGGREGATES = ("wmc_max", "cbo_max")


class Judge:
    """Gives a contract's verdicts. Its stubs are built once, and only if a selected verdict needs them."""

    def __init__(self, interface: Interface, model: Model, selected_rules: Collection[str]) -> None:
        self._interface = interface
        self._model = model
        self._aggregates = {
            label: detector.features.difference(INTERFACE_METRICS)
            for label, detector in model.detectors.items()
        }
        self._wants_stubs = any(
            antipattern.rule.name in selected_rules and self._aggregates[label]
            for label, antipattern in ANTIPATTERNS.items()
        )

    @property
    def class_metrics(self) -> dict[str, int]:
        """Empty if no stubs were built."""
        if not self._wants_stubs or isinstance(self._of_stubs, Exception):
            return {}
        return {name: int(self._of_stubs[name]) for name in ("classes", *_MAIN_AGGREGATES)}

    def verdict(self, label: str, thresholds: Mapping[str, float]) -> Verdict:
        interface, antipattern, detector = self._interface, ANTIPATTERNS[label], self._model.detectors[label]
        aggregates = self._aggregates[label]
        if aggregates and not self._wants_stubs:
            return NO_VERDICT
        features = {name: INTERFACE_METRICS[name](interface) for name in detector.features - aggregates}
        of_stubs = self._of_stubs if aggregates else {}
        if isinstance(of_stubs, Exception):
            # The members that read only the interface can still vote.
            detector = detector.limited_to(features)
            if not detector.members:
                raise of_stubs
        else:
            features |= of_stubs
        if PROBABILITY in thresholds:
            # A team that sets a probability of its own wants to hear of nothing below it.
            detector = Detector(detector.members, thresholds[PROBABILITY])
        verdict = detector.verdict(features, antipattern.symptoms(interface, thresholds))
        if not interface.contract.complete and (
            lacks_wsdl(interface.contract) or not antipattern.shows_in_names(interface, thresholds)
        ):
            verdict = verdict._replace(detected=False, likely=False, held_back=True)
        return verdict

    @cached_property
    def _of_stubs(self) -> dict[str, float] | Exception:
        """A failure is kept too, so that the next verdict does not run into it again."""
        from wsap_metrics.class_metrics import aggregate_stubs  # Other scans need not load the generator.

        try:
            return aggregate_stubs(
                self._interface.stubs, set(_MAIN_AGGREGATES).union(*self._aggregates.values())
            )
        except Exception as error:
            return error
