"""How wsap judges the W3C's schema tests, and what validation costs beside reading.

python benchmarks/validity.py [FOLDER_OF_THE_SUITE]
"""

import csv
import sys
import time
from collections import Counter
from contextlib import suppress
from pathlib import Path
from xml.sax.saxutils import quoteattr

from lxml import etree

import wsap
from wsap_metrics.contract.namespaces import WSDL11, XSD
from wsap_metrics.contract.wsdl import Contract
from wsap_metrics.interface.view import Interface
from wsap_metrics.reading import read_contract
from wsap_metrics.validation.schemas import schema_problems
from wsap_rules.correctness import invalid_schema, missing_import, unresolved_reference, wsi_namespaces
from wsap_rules.rule import RuleContext

SUITE = Path(__file__).parents[2] / "shared" / "data" / "xsd-suite"
WSDL20_SUITE = SUITE.with_name("wsdl20-suite")
RULES = (invalid_schema.RULE, missing_import.RULE, unresolved_reference.RULE, wsi_namespaces.RULE)


def contract_with(schema_content: str) -> Contract:
    schema = f'<xs:schema xmlns:xs="{XSD}" targetNamespace="urn:benchmark">{schema_content}</xs:schema>'
    text = (
        f'<definitions xmlns="{WSDL11}" targetNamespace="urn:benchmark"><types>{schema}</types></definitions>'
    )
    return read_contract(Path(__file__).with_suffix(".wsdl"), data=text.encode())


def is_refused(schema: Path) -> bool:
    namespace = None
    with suppress(etree.XMLSyntaxError):
        namespace = etree.parse(schema).getroot().get("targetNamespace")
    under = f"namespace={quoteattr(namespace)}" if namespace else ""
    contract = contract_with(f"<xs:import {under} schemaLocation={quoteattr(str(schema.resolve()))}/>")
    return any(
        (violation.severity or rule.severity) == "error"
        for rule in RULES
        if callable(rule.check)
        for violation in rule.check(RuleContext(contract, Interface(contract), rule.defaults))
    )


def shares_refused(suite: Path, every: int = 1) -> dict[str, float]:
    """The share of the valid schemas, and of the invalid ones, that get an error."""
    with (suite / "manifest.csv").open(encoding="utf-8") as manifest:
        tests = list(csv.DictReader(manifest))[::every]
    totals = Counter(test["expected"] for test in tests)
    refused = Counter(test["expected"] for test in tests if is_refused(suite / test["path"]))
    return {expected: refused[expected] / total for expected, total in totals.items()}


def descriptions_refused(suite: Path) -> Counter[str]:
    """How many of the "good" and of the "bad" cases of the WSDL 2.0 suite get an error."""
    with (suite / "cases.csv").open(encoding="utf-8") as manifest:
        rows = list(csv.DictReader(manifest))
    refused = set()
    for row in rows:
        [report] = wsap.scan(suite / row["path"], select=["correctness"]).contracts
        if report.error or any(finding.severity == "error" for finding in report.findings):
            refused.add(row["case"])
    return Counter(case.partition("/")[0] for case in refused)


def validation_over_reading(optional_elements: int, ending: str) -> float:
    fields = "".join(
        f'<xs:element name="f{number}" type="xs:int" minOccurs="0"/>' for number in range(optional_elements)
    )
    readings, validations = [], []
    for _ in range(5):
        start = time.process_time()
        contract = contract_with(
            f'<xs:complexType name="T"><xs:sequence>{fields}{ending}</xs:sequence></xs:complexType>'
        )
        read = time.process_time()
        schema_problems(contract)
        readings.append(read - start)
        validations.append(time.process_time() - read)
    return min(validations) / min(readings)


def main() -> None:
    for expected, share in shares_refused(Path(sys.argv[1]) if sys.argv[1:] else SUITE).items():
        print(f"{expected} schemas that get an error: {share:.1%}")
    print(f"WSDL 2.0 cases that get an error: {dict(descriptions_refused(WSDL20_SUITE))}")
    for size in (5_000, 50_000):
        for ending, note in (("", ""), ('<xs:any namespace="##other"/>', " and a wildcard")):
            ratio = validation_over_reading(size, ending)
            print(f"{size:,} optional elements{note}: validation takes {ratio:.2f} times as long as reading")


if __name__ == "__main__":
    main()
