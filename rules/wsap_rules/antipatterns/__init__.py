"""The five anti-patterns whose verdicts join a learned model with the definition."""

from wsap_rules.antipatterns import ambiguous, chatty, data_service, fine_grained, god_object
from wsap_rules.antipatterns.antipattern import Antipattern

ANTIPATTERNS: dict[str, Antipattern] = {
    "GOWS": god_object.ANTIPATTERN,
    "FGWS": fine_grained.ANTIPATTERN,
    "DWS": data_service.ANTIPATTERN,
    "CWS": chatty.ANTIPATTERN,
    "AWS": ambiguous.ANTIPATTERN,
}
RULES = tuple(antipattern.rule for antipattern in ANTIPATTERNS.values())
