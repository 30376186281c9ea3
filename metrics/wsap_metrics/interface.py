"""A contract's interface, measured once for the models and the rules."""

from wsap_metrics.contract import Contract
from wsap_metrics.signatures import distinct_operations


class Interface:
    def __init__(self, contract: Contract) -> None:
        self.contract = contract
        self.operations = distinct_operations(contract)
