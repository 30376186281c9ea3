"""The verdicts on the five anti-patterns."""

from wsap.model import Model
from wsap.scanning.config import PROBABILITY
from wsap.scanning.settings import Settings
from wsap_metrics.features import measure_features
from wsap_metrics.gaps import lacks_wsdl
from wsap_metrics.interface import Interface
from wsap_rules.antipatterns import ANTIPATTERNS
from wsap_rules.verdict import Verdict, judge


def verdicts_on(interface: Interface, model: Model, settings: Settings) -> dict[str, Verdict]:
    contract = interface.contract
    features = measure_features(interface, model.features)
    verdicts = {}
    for label, antipattern in ANTIPATTERNS.items():
        detector, thresholds = model.detectors[label], settings.thresholds(antipattern.rule.name)
        symptoms = antipattern.symptoms(interface, thresholds)
        threshold = thresholds.get(PROBABILITY, detector.threshold)
        verdict = judge(detector.probability(features, symptoms), threshold, symptoms)
        # A team that sets a probability of its own asks it of textbook cases too.
        if verdict.probability < thresholds.get(PROBABILITY, 0):
            verdict = verdict._replace(detected=False)
        if not contract.complete and (
            lacks_wsdl(contract) or not antipattern.shows_in_names(interface, thresholds)
        ):
            verdict = verdict._replace(detected=False, held_back=True)
        verdicts[label] = verdict._replace(probability=round(verdict.probability, 6))
    return verdicts
