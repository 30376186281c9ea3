"""Whether merged services are found to be god objects, and whether verdicts survive translation.

Usage: python benchmarks/antipatterns.py DATA
"""

import sys
from collections import Counter
from pathlib import Path
from tempfile import TemporaryDirectory

from made_up import LANGUAGES, real_outlines, translator

import wsap
from wsap.learning.outlines import Outline, as_wsdl
from wsap.scanning.results import ContractReport


def scan(outline: Outline) -> ContractReport:
    with TemporaryDirectory() as folder:
        path = Path(folder, "made.wsdl")
        path.write_bytes(as_wsdl(outline))
        return wsap.scan(path, select=["antipatterns"]).contracts[0]


def detected(contract: ContractReport) -> set[str]:
    return {label for label, verdict in contract.antipatterns.items() if verdict.detected}


def main(data: Path) -> None:
    merges = [contract.antipatterns["GOWS"] for contract in wsap.scan(data / "merged").contracts]
    warned, advised = sum(verdict.detected for verdict in merges), sum(verdict.likely for verdict in merges)
    print(f"Of {len(merges)} merged services, {warned} get a warning and {advised} advice")
    outlines = real_outlines(data)
    in_english = [detected(scan(outline)) for outline in outlines]
    print(f"{len(outlines)} real services have {Counter(label for own in in_english for label in own)}")
    for language, grammar in LANGUAGES.items():
        translate = translator(*grammar)
        translated = [detected(scan(outline.renamed(translate))) for outline in outlines]
        pairs = list(zip(in_english, translated, strict=True))
        lost = Counter(label for before, after in pairs for label in before - after)
        gained = Counter(label for before, after in pairs for label in after - before)
        same = sum(before == after for before, after in pairs)
        print(f"{language}: {same} have the same five verdicts; lost {dict(lost)}; gained {dict(gained)}")


if __name__ == "__main__":
    main(Path(sys.argv[1]))
