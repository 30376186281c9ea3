"""Random repositories of contracts, and random edits to any of their files."""

import posixpath
from typing import NamedTuple

from tests.antipattern.compatibility.gates import importing
from tests.antipattern.compatibility.pairs import schema_of, sequence
from tests.contracts import schema, service

FIELDS = '<element name="id" type="string"/><element name="note" type="string" minOccurs="0"/>'
TYPE = sequence(FIELDS)
OPERATIONS = ["Place(id)", "Cancel(id)", "Ping"]
# What a schema's text may become. The last two are not well-formed, and no schema.
SCHEMA_EDITS = [
    (' minOccurs="0"', ""),
    ('"id" type="string"', '"id" type="int"'),
    ("</sequence>", '<element name="extra" type="string" minOccurs="0"/></sequence>'),
    ("<sequence>", "<!-- Reviewed. --><sequence>"),
    ('<element name="Ask"', '<element name="Gone"'),
    ("</sequence>", "</sequence"),
    ("http://www.w3.org/2001/XMLSchema", "urn:nothing"),
]
WSDL_EDITS = [
    ("Cancel", "Abort"),
    ('operation name="Ask"', 'operation name="Tell"'),
    ('style="document"', 'style="rpc"'),
    ("example.org/", "example.org/moved/"),
    ("<wsdl:portType", "<!-- Reviewed. --><wsdl:portType"),
    ("/v1/", "/v2/"),
    ("</wsdl:portType>", "</wsdl:portType"),
]
SETTINGS_EDITS = [("/v1", "/v2"), ("/v1", "/same"), ("v1.cat", "v2.cat"), ("\n", "\n\n")]


class Project(NamedTuple):
    files: dict[str, str]
    # The files that someone would compare by name: the WSDL files, and the schemas that none of them uses.
    contracts: list[str]


class Edit(NamedTuple):
    kind: str
    path: str
    files: dict[str, str]
    moved_to: str | None = None


def _own(text, name):
    return text.replace("urn:test", f"urn:{name}").replace("example.org/", f"example.org/{name}/")


def _catalog(name, version):
    entry = f'<system systemId="https://example.org/{name}/{name}.xsd" uri="../{name}/{version}/{name}.xsd"/>'
    return f'<catalog xmlns="urn:oasis:names:tc:entity:xmlns:xml:catalog">\n{entry}</catalog>'


def _importer(name, layout):
    """A contract whose schema has three versions, of which it uses the first. The others stand alone."""
    versions = {"v1": TYPE, "same": TYPE, "v2": TYPE.replace(' minOccurs="0"', "")}
    files = {f"{name}/{name}/{version}/{name}.xsd": schema_of(text) for version, text in versions.items()}
    wsdl = f"{name}/api/{name}.wsdl"
    contracts = [wsdl, *list(files)[1:]]
    location = f"../{name}/v1/{name}.xsd" if layout == "path" else f"https://example.org/{name}.xsd"
    files = {path: _own(text, name) for path, text in (files | {wsdl: importing(location)}).items()}
    if layout == "catalog":
        files[f"{name}/api/catalog.xml"] = _catalog(name, "v1")
    elif layout == "named catalog":
        files |= {f"{name}/maps/{version}.cat": _catalog(name, version) for version in ("v1", "v2")}
        files[f"{name}/wsap.toml"] = "catalogs = ['maps/v1.cat']\n"
    elif layout == "import path":
        files[f"{name}/wsap.toml"] = f"import-paths = ['{name}/v1']\n"
    return Project(files, contracts)


def _lone_schema(name, is_split):
    files = {
        f"events/{name}.xsd": schema_of(f'<include schemaLocation="parts/{name}.xsd"/>' if is_split else TYPE)
    }
    if is_split:
        files[f"events/parts/{name}.xsd"] = schema_of(TYPE).replace(schema_of("").split("\n")[1], "")
    return Project({path: _own(text, name) for path, text in files.items()}, [f"events/{name}.xsd"])


def random_project(random):
    layouts = random.sample(["path", "catalog", "named catalog", "import path"], 2)
    parts = [
        _importer("desk", layouts[0]),
        _importer("stock", layouts[1]),
        _lone_schema("shipped", is_split=random.random() < 0.5),
        Project({"shop/orders.wsdl": _own(service(OPERATIONS), "orders")}, ["shop/orders.wsdl"]),
    ]
    files = {path: text for part in parts for path, text in part.files.items()}
    contracts = [path for part in parts for path in part.contracts]
    for original in random.sample(["shop/orders.wsdl", "desk/api/desk.wsdl", "events/shipped.xsd"], 2):
        contracts.append(copy := _renamed(original, "copy-of-"))
        files[copy] = files[original]
    return Project(files, contracts)


def _renamed(path, prefix):
    folder, name = posixpath.split(path)
    return f"{folder}/{prefix}{name}"


def random_edit(random, project):
    files = dict(project.files)
    suffix = random.choice(sorted({posixpath.splitext(path)[1] for path in files}))
    path = random.choice([path for path in files if path.endswith(suffix)])
    kind = random.choice(["change", "change", "change", "addition", "deletion", "rename"])
    edits = {".xsd": SCHEMA_EDITS, ".wsdl": WSDL_EDITS}.get(suffix, SETTINGS_EDITS)
    edited = files[path].replace(*random.choice([edit for edit in edits if edit[0] in files[path]]))
    if kind == "change":
        files[path] = edited
    elif kind == "addition":
        files |= random.choice(
            [
                {_renamed(path, "new-"): edited},
                {"events/new.xsd": schema('<xs:element name="New" type="xs:string"/>', "urn:new")},
                {"desk/api/wsap.toml": "import-paths = ['../desk/v2']\n"},
                {"desk/api/a-catalog.xml": _catalog("desk", "v2")},
                {
                    "events/all.xsd": schema(
                        '<xs:import namespace="urn:shipped" schemaLocation="shipped.xsd"/>', "urn:all"
                    )
                },
            ]
        )
    elif kind == "deletion":
        del files[path]
    else:
        files[moved_to := _renamed(path, "moved-")] = files.pop(path)
        return Edit(kind, path, files, moved_to)
    return Edit(kind, path, files)
