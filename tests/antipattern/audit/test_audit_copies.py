"""Telling a deployed copy from a version, with as few comparisons as that takes."""

from tests.contracts import write
from tests.orders import WSDL11
from wsap import compatibility
from wsap.audit.duplicates import find_duplicates, with_profiles
from wsap.audit.files import estate_files
from wsap.audit.measures import measure
from wsap.config.settings import Options
from wsap.scanning.engine import execute, plan
from wsap.workspace import Workspace


def test_only_a_contract_that_differs_in_more_than_its_looks_and_address_is_compared(tmp_path, monkeypatch):
    deployed = WSDL11.replace('address location="', 'address location="https://example.org/?was=')
    changed = WSDL11.replace(':string"', ':anyURI"', 1)
    texts = [WSDL11, deployed, WSDL11.replace("\n  <", "\n<!-- note --><"), changed, changed + "\n"]
    assert len(set(texts)) == len(texts)
    paths = [str(write(tmp_path, {f"{number}.wsdl": text})) for number, text in enumerate(texts)]
    compared, compare = [], compatibility.compare_contracts
    monkeypatch.setattr(
        compatibility, "compare_contracts", lambda *pair: compared.append(pair) or compare(*pair)
    )
    workspace = Workspace(Options())
    run = execute(workspace.store, with_profiles(plan(paths, workspace, measure=measure)), 1)
    checksums = estate_files(tmp_path, run.report.contracts, workspace).checksums
    [group] = find_duplicates(workspace.store, run, checksums, 1, None)
    assert [twin.relation for twin in group] == ["first", "copy", "copy", "version", "version"]
    assert len(compared) == 1
