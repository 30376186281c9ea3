"""How far `java-name-clash` agrees with wsimport, and whether each binding file makes wsimport pass.

It takes the contracts of a labelled set whose imports are all local, and runs wsimport with -Xnocompile and no
network. It needs a JDK and Debian's jaxws. wsimport's messages on the plain contracts are kept in RESULTS, and reused.

Usage: python benchmarks/name_clashes.py RESULTS [--labels LABELS.csv] [--class-path JARS]
"""

import argparse
import csv
import re
import subprocess
import tempfile
from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from pathlib import Path

from wsap.support.files import write_files
from wsap_metrics.contract.wsdl import Contract
from wsap_metrics.errors import InputError
from wsap_metrics.interface.view import Interface
from wsap_metrics.java.binding_files import binding_files
from wsap_metrics.java.clashes import resolve_clashes
from wsap_metrics.java.customisations import Customisations
from wsap_metrics.reading import is_url, read_contract
from wsap_rules.correctness import java_name_clash
from wsap_rules.rule import RuleContext

LABELS = Path("../shared/data/reviewed/labels.csv")
CLASS_PATH = "/usr/share/jaxws/lib/jaxws-tools.jar"
CLASH = re.compile(
    r'ERROR.*(same name "|collision in the ObjectFactory|Property ".*" is already defined|same field twice'
    r"|Invalid class name|duplicate parameter name|java method.*java keyword|java reserved word)"
)


def run_wsimport(jobs: Mapping[Path, Sequence[object]], class_path: str = CLASS_PATH) -> None:
    """Run it with each list of arguments, and write its messages to that job's file."""
    with tempfile.TemporaryDirectory() as output:
        lines = ("\t".join(map(str, (log, "-Xnocompile", "-d", output, *jobs[log]))) for log in jobs)
        command = [
            "java",
            "-XX:TieredStopAtLevel=1",
            "-cp",
            class_path,
            Path(__file__).with_name("Wsimport.java"),
        ]
        subprocess.run(command, input="\n".join(lines), encoding="utf-8", check=True)


def outcome(log: Path) -> str:
    messages = log.read_text("utf-8")
    if messages.endswith("PASSED\n"):
        return "passes"
    return "refuses for a clash" if CLASH.search(messages) else "refuses for another reason"


def local_contracts(labels: Path) -> Iterator[tuple[int, Contract]]:
    with labels.open(encoding="utf-8", newline="") as stream:
        paths = [(labels.parent / row["path"]).resolve() for row in csv.DictReader(stream)]
    for number, path in enumerate(paths):
        try:
            contract = read_contract(path)
        except InputError:
            continue
        located = (xml_import for xml_import in contract.imports if xml_import.location)
        is_local = all(xml_import.source and not is_url(xml_import.location or "") for xml_import in located)
        is_searched = {allowance.kind for allowance in contract.allowances} & {
            "stand-in",
            "moved-folder",
            "local-copy",
        }
        if contract.version == "1.1" and contract.complete and is_local and not is_searched:
            yield number, contract


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("results", type=Path)
    parser.add_argument("--labels", type=Path, default=LABELS)
    parser.add_argument("--class-path", default=CLASS_PATH)
    options = parser.parse_args()
    options.results.mkdir(parents=True, exist_ok=True)
    plain, bound = {}, {}
    for number, contract in local_contracts(options.labels):
        log, interface = options.results.resolve() / f"{number}.plain", Interface(contract)
        plain[log] = [contract.path]
        if any(java_name_clash.check(RuleContext(contract, interface, {}))):
            remedies, _ = resolve_clashes(contract, interface.stubs, Customisations(contract, {}))
            files = binding_files(contract, remedies, log.with_suffix(".xml"))
            write_files(files)
            bound[log.with_suffix(".bound")] = [
                *(word for file in files for word in ("-b", file)),
                contract.path,
            ]
    run_wsimport({log: plain[log] for log in plain if not log.exists()} | bound, options.class_path)

    counts: Counter[str] = Counter()
    for log, [path] in plain.items():
        verdict, with_bindings = "no finding", log.with_suffix(".bound")
        if with_bindings in bound:
            verdict = f"a finding, and with the binding file wsimport {outcome(with_bindings)}"
        counts[f"wsimport {outcome(log)}; {verdict}"] += 1
        is_clash = outcome(log) == "refuses for a clash"
        if is_clash != (with_bindings in bound) or (is_clash and outcome(with_bindings) != "passes"):
            print(f"{log.stem} {path}: wsimport {outcome(log)}; {verdict}")
    for case, count in sorted(counts.items()):
        print(f"{count:4} {case}")


if __name__ == "__main__":
    main()
