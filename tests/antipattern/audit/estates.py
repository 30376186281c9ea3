"""Small estates for the audit's tests, and a quick way to audit them."""

import csv
import json
import shutil

from typer.testing import CliRunner

from tests.support import EXAMPLES
from wsap.cli import build_app

MARKUP = "</script><img src=x onerror=console.error(1)>"
FILES = ("index.html", "services.csv", "report.json")


def contract(name, operations):
    declared = "".join(f'<operation name="{operation}"/>\n' for operation in operations)
    return (
        '<definitions xmlns="http://schemas.xmlsoap.org/wsdl/" targetNamespace="urn:test">\n'
        f'<portType name="Port">\n{declared}</portType>\n<service name="{name}"/>\n</definitions>'
    )


def god_object(size, owner=""):
    """That many operations, one a line, which serve six subjects in turn."""
    subjects = ("Order", "Payroll", "Vehicle", "Newsletter", "Warehouse", "Patient")
    verbs = (
        "Create",
        "Amend",
        "Cancel",
        "Approve",
        "Archive",
        "Verify",
        "Export",
        "Reopen",
        "Lock",
        "Publish",
    )
    names = (f"{verbs[n // 6]}{subjects[n % 6]}{owner}" for n in range(size))
    return "".join(f'<operation name="{name}"/>\n' for name in names)


def write(folder, files):
    for path, text in files.items():
        (folder / path).parent.mkdir(parents=True, exist_ok=True)
        (folder / path).write_text(text, encoding="utf-8")
    return folder


def untidy_estate(folder):
    """The examples, a copy and a near copy, a missing import, a sign-in page, and names that look like code."""
    shutil.copytree(EXAMPLES, folder / "sales")
    shop = (EXAMPLES / "shop.wsdl").read_text()
    escaped = MARKUP.replace("<", "&lt;")
    files = {
        "old/shop.wsdl": shop.replace("ShopService", "OldShop"),
        "old/store.wsdl": shop.replace("ShopService", "Store").replace("CountStock", "AuditStock"),
        "old/shipment.wsdl": (EXAMPLES / "shipment.wsdl").read_text().replace("ShipmentService", "Parcels"),
        "old/login.wsdl": "<html><body>Sign in</body></html>",
        "=odd/formula.wsdl": contract("=1+1", ["IssueInvoice", "RefundInvoice"]),
        "=odd/markup.wsdl": contract(escaped, [escaped, "doIt"]),
    }
    return write(folder, files)


def audit(folder, output, *options):
    """The command, in this process, so that scikit-learn loads once for all the tests."""
    arguments = ["audit", *map(str, (folder, "--output", output, *options))]
    return CliRunner().invoke(build_app(arguments), arguments, catch_exceptions=False)


def read_json(output):
    return json.loads((output / "report.json").read_text(encoding="utf-8"))


def read_rows(output):
    with (output / "services.csv").open(encoding="utf-8", newline="") as stream:
        return list(csv.DictReader(stream))


def contents(output):
    return {path.name: path.read_bytes() for path in output.iterdir()}
