"""Repositories for the tests of `wsap diff --against` and of the hooks."""

import json

import yaml

from tests.antipattern.compatibility.pairs import SERVICE, schema_of, sequence
from tests.contracts import definitions, schema, service
from tests.repositories import Repository
from tests.support import ROOT

OPTIONAL = schema_of(sequence('<element name="a" type="string" minOccurs="0"/>'))
REQUIRED = OPTIONAL.replace(' minOccurs="0"', "")
OPERATIONS = ["Place(id)", "Cancel(id)", "Ping"]


def importing(location):
    imports = schema(f'<xs:import namespace="urn:test" schemaLocation="{location}"/>', "urn:root")
    return definitions(f"<wsdl:types>{imports}</wsdl:types>{SERVICE}")


def orders(*operations):
    return service(operations or OPERATIONS, "Orders", "urn:orders")


PROJECT = {"api/desk.wsdl": importing("../xsd/t.xsd"), "xsd/t.xsd": OPTIONAL, "shop/orders.wsdl": orders()}


def diff(repository, *arguments):
    """The exit status, the kinds of the breaking changes, and the errors as one text."""
    result = repository.run("wsap", "diff", "--format", "json", "--against", *arguments)
    assert "Traceback" not in result.stderr, result.stderr
    changes = json.loads(result.stdout)["changes"] if result.stdout else []
    kinds = {change["kind"] for change in changes if change["level"] == "breaking"}
    return result.returncode, kinds, result.stderr


def clone(origin, name, *options):
    folder = origin.folder.parent / name
    origin.git("config", "uploadpack.allowFilter", "true")
    origin.git("config", "uploadpack.allowAnySHA1InWant", "true")
    origin.git("clone", *options, origin.folder.as_uri(), folder)
    return Repository(folder)


def install_hook(project, hook, *arguments, stages=("pre-commit",)):
    """The real manifest. The hook runs from this environment, since building its own would take a minute."""
    hooks = Repository(project.folder.parent / "hooks")
    hooks.commit({".pre-commit-hooks.yaml": (ROOT / ".pre-commit-hooks.yaml").read_text()})
    entry = {"id": hook, "language": "system", "verbose": True, "args": list(arguments)}
    config = project.folder.parent / "pre-commit-config.yaml"
    config.write_text(
        yaml.dump({"repos": [{"repo": str(hooks.folder), "rev": hooks.head(), "hooks": [entry]}]})
    )
    options = (f"--hook-type={stage}" for stage in stages)
    assert project.run("pre-commit", "install", "--config", config, *options).returncode == 0
    return config
