"""The files to write for a contract's stubs, in a folder that may hold those of other contracts.

Each file names the services and interfaces that it was written for. That tells a new version of a contract,
which may replace a class, from another contract, which may only share it.
"""

import json
import re
from pathlib import Path

from wsap_metrics.contract.wsdl import Contract
from wsap_metrics.errors import InputError
from wsap_metrics.java.generator import generate_stubs
from wsap_metrics.java.printer import print_stubs
from wsap_metrics.java.printer.unit import HEADER, source_path
from wsap_metrics.java.shared_factory import read_factory_members
from wsap_metrics.java.stubs import FactoryMembers, Package, Stubs

_OWNERS_PREFIX = "// Written for "
_OWNERS_LINE = re.compile(rf"^{_OWNERS_PREFIX}(.*)\n", re.MULTILINE)
_QUOTED = re.compile(r'"(?:[^"\\]|\\.)*"')
# Two contracts can give one type other imports and other known subclasses.
_INCIDENTAL = re.compile(r"^\s*(import .*|@[\w.]*XmlSeeAlso\([^)]*\))$", re.MULTILINE)


def stub_files(contract: Contract, folder: Path, *, jakarta: bool = False) -> dict[Path, str]:
    """The text of each file. Raises InputError if writing them would lose anything in `folder`."""
    if folder.exists() and not folder.is_dir():
        raise InputError("This is a file, and the stubs need a folder.", folder)
    # A URL's query may hold a key.
    wsdl_name = Path(contract.path.partition("?")[0]).name
    stubs = generate_stubs(contract)
    if not (stubs.packages or stubs.interfaces):
        raise InputError("This contract has no types and no port types, so it has no stubs.", contract.path)
    names = [interface.name for interface in stubs.interfaces] + [service.name for service in stubs.services]
    owners = {json.dumps(name) for name in names or [wsdl_name]}

    factories = {source_path(package.factory): package for package in stubs.packages}
    other_members = {
        package: _members_of_others(package, stubs, folder, owners) for package in stubs.packages
    }
    files = {}
    for relative_path, source in print_stubs(stubs, wsdl_name, other_members, jakarta=jakarta).items():
        path = folder / relative_path
        earlier = _earlier_stub(path, folder)
        earlier_owners = _owners(earlier)
        is_foreign = earlier_owners and owners.isdisjoint(earlier_owners)
        if is_foreign and relative_path not in factories and _essence(earlier) != _essence(source):
            raise _conflict("a different class of this name", earlier_owners, path)
        owners_line = _OWNERS_PREFIX + ", ".join(sorted(owners | earlier_owners))
        files[path] = source.replace(HEADER, f"{HEADER}\n{owners_line}", 1)
    return files


def _members_of_others(package: Package, stubs: Stubs, folder: Path, owners: set[str]) -> FactoryMembers:
    """What the package's ObjectFactory must keep for the other contracts in the folder."""
    path = folder / source_path(package.factory)
    earlier = _earlier_stub(path, folder)
    earlier_owners = _owners(earlier)
    if not earlier or (earlier_owners and earlier_owners <= owners):
        return FactoryMembers([], [])
    members = read_factory_members(earlier, package, stubs, folder)
    if earlier_owners and owners.isdisjoint(earlier_owners) and (name := members.redeclared_in(package)):
        raise _conflict(f"another type for the element '{name.local}'", earlier_owners, path)
    return members.without_those_of(package)


def _earlier_stub(path: Path, folder: Path) -> str:
    """The text of the stub at `path`, or "" if there is none."""
    if not path.resolve().is_relative_to(folder.resolve()):
        raise InputError("A link leads this stub out of the output folder. Choose another folder.", path)
    text = path.read_text("ascii", "replace") if path.exists() else ""
    if text and not text.startswith(HEADER):
        raise InputError("A stub would replace this file, which wsap did not write. Move it away.", path)
    return text


def _owners(source: str) -> set[str]:
    line = _OWNERS_LINE.search(source)
    return set(_QUOTED.findall(line[1])) if line else set()


def _essence(source: str) -> list[str]:
    return _INCIDENTAL.sub("", _OWNERS_LINE.sub("", source)).replace("jakarta.", "javax.").split()


def _conflict(difference: str, owners: set[str], path: Path) -> InputError:
    return InputError(
        f"The stubs of {min(owners)} have {difference}. Write this contract's stubs to another folder. If the "
        "two contracts share a schema that has changed, write the other's stubs first, or empty the folder.",
        path,
    )
