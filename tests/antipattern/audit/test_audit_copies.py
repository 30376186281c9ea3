"""Telling a deployed copy from a version, with as few comparisons as that takes."""

from tests.contracts import write
from tests.orders import WSDL11
from wsap.audit import duplicates
from wsap.config.settings import Options
from wsap.scanning.engine import plan
from wsap.workspace import Workspace


def test_only_a_contract_that_differs_in_more_than_its_looks_and_address_is_compared(tmp_path, monkeypatch):
    deployed = WSDL11.replace('address location="', 'address location="https://example.org/?was=')
    changed = WSDL11.replace(':string"', ':anyURI"', 1)
    texts = [WSDL11, deployed, WSDL11.replace("\n  <", "\n<!-- note --><"), changed, changed + "\n"]
    assert len(set(texts)) == len(texts)
    paths = [str(write(tmp_path, {f"{number}.wsdl": text})) for number, text in enumerate(texts)]
    compared, compare = [], duplicates._changes_between
    monkeypatch.setattr(duplicates, "_changes_between", lambda *pair: compared.append(pair) or compare(*pair))
    workspace = Workspace(Options())
    counts = duplicates._count_changes(workspace.store, plan(paths, workspace))
    assert [count > 0 for count in counts] == [False, False, True, True]
    assert len(compared) == 1
