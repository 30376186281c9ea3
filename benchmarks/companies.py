"""Estates as companies have them, built from the public contracts and from generated ones."""

import csv
import os
import random
import re
import shutil
from contextlib import suppress
from pathlib import Path

from estates import common_schema, contract, deep_estate, write

from wsap.scanning.discovery import find_contracts
from wsap_metrics.errors import InputError
from wsap_metrics.reading import read_contract

# Their contracts come with schema files, in several versions, or as WSDLs that import WSDLs.
VENDORS = ("onvif", "ihe-ipf", "gematik", "ups", "cxf", "fedex", "fedex-2015")
# The company's own common schemas, and the number of types in the first version of each.
COMMON_SCHEMAS = {"model": 120, "parties": 40, "faults": 8}
VERSIONS = 3
HOOK_IMPORTERS = 5
HOOK_SCHEMA = "division0/unit0/team0/common.xsd"


def copied_estate(folder, data, modules=240, seed=0):
    """Each module has its own copy of every schema that it uses.

    Two in three offer a service of the company's. The others hold a vendor's contract: half of them as it came, and
    half with an address of their own.
    """
    choose = random.Random(seed)
    with (data / "wild/manifest.csv").open(encoding="utf-8") as manifest:
        loadable = [row["path"] for row in csv.DictReader(manifest) if row["zeep"] == "ok"]
    by_vendor = [[path for path in loadable if path.startswith(f"{vendor}/")] for vendor in VENDORS]
    for number in range(modules):
        resources = folder / f"team{number % 12}/module{number}/src/main/resources"
        if number % 3:
            own_service(resources, number, choose)
            continue
        wsdl = copy_contract(data / "wild" / choose.choice(choose.choice(by_vendor)), resources / "wsdl")
        if number % 2:
            address = rb"\1https://example.org/module%d" % number
            content = re.sub(rb'(address\s+location=")[^"]*', address, wsdl.read_bytes())
            wsdl.write_bytes(content + b"<!-- As deployed for module %d. -->" % number)
    return folder


def own_service(resources, number, choose):
    """One to three versions side by side, each on its version of the common schemas."""
    first = choose.randrange(VERSIONS)
    operations, is_split = choose.randint(2, 14), choose.random() < 0.5
    for version in range(first, choose.randint(first + 1, VERSIONS)):
        files, shared = {}, []
        for index, (name, types) in enumerate(COMMON_SCHEMAS.items()):
            types += version * types // 8
            files[f"xsd/v{version + 1}/{name}.xsd"] = common_schema(index, types)
            shared.append((f"../../xsd/v{version + 1}/{name}.xsd", types))
        whole = contract(operations + version, 6, number, shared, f"urn:module{number}:v{version + 1}")
        documents = with_interface_apart(whole) if is_split else {"service.wsdl": whole}
        write(resources, files | {f"wsdl/v{version + 1}/{name}": text for name, text in documents.items()})


def with_interface_apart(whole):
    """A generated contract as a WSDL with the binding, and one that it imports."""
    interface, binding, rest = whole.partition("<binding ")
    start_tag = interface[: interface.index("<types>")]
    namespace = re.search('targetNamespace="[^"]*"', start_tag)[0].replace("targetNamespace", "namespace")
    return {
        "interface.wsdl": f"{interface}</definitions>",
        "service.wsdl": f'{start_tag}<import {namespace} location="interface.wsdl"/>{binding}{rest}',
    }


def copy_contract(path, folder):
    """Copy a contract with all that it imports. Gives the path of the copy."""
    files = [os.path.abspath(source.path) for source in read_contract(path).sources]
    top = os.path.commonpath(list(map(os.path.dirname, files)))
    for file in files:
        copy = folder / os.path.relpath(file, top)
        copy.parent.mkdir(parents=True, exist_ok=True)
        shutil.copyfile(file, copy)
    return Path(folder, os.path.relpath(path, top))


def hook_estate(folder, data, contracts=1757):
    """Real contracts that all differ, and five small ones that import `HOOK_SCHEMA`."""
    collections = ("antipatterns", "reviewed", "wild", "crawl", "sawsdl-tc3")
    seen = set()
    for path in map(Path, find_contracts([str(data / name) for name in collections])):
        if len(seen) + HOOK_IMPORTERS < contracts and (content := path.read_bytes()) not in seen:
            with suppress(InputError):
                copy_contract(path, folder / f"team{len(seen) % 25}/module{len(seen)}")
                seen.add(content)
    return deep_estate(folder, HOOK_IMPORTERS)
