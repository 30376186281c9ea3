import gzip
import io
import zipfile

import pytest

from tests.contracts import SOUND, definitions, service, types, write
from tests.metrics.reading.projects import ORDERS, importing
from wsap_metrics.errors import InputError
from wsap_metrics.reading import Reader, Store, read_contract
from wsap_metrics.reading.files import Files
from wsap_rules.correctness import lenient_reading
from wsap_rules.rule import RuleContext

XML = "http://www.w3.org/XML/1998/namespace"


def findings(path, store=None):
    contract = Reader(store or Store()).read(str(path))
    assert contract.complete
    return [
        f"{found.severity}: {found.message}"
        for found in lenient_reading.check(RuleContext(contract, None, {}))
    ]


@pytest.mark.parametrize(
    ("location", "file", "said"),
    [
        ("v2/orders.xsd", "old.xsd", "warning: The location v2/orders.xsd cannot be read, and old.xsd was"),
        ("", "orders.xsd", "warning: An import has no location, and orders.xsd was read"),
        ("Types/O.XSD", "types/o.xsd", "warning: The location Types/O.XSD differs in letter case from types/o"),
        (r"types\o.xsd", "types/o.xsd", r"warning: The location types\o.xsd has backslashes"),
        ("types%5Co.xsd", "types/o.xsd", "warning: The location types%5Co.xsd has backslashes"),
        ("a%20b.xsd", "a%20b.xsd", "warning: The location a%20b.xsd leads to a file only if"),
        ("http://ann:pw@shop.invalid/?xsd=1", "o.xsd", "info: The local copy o.xsd was read in place of http://shop"),
        ("Orders.svc?xsd=xsd0", "o.xsd", "info: The local copy o.xsd"),
    ],
)  # fmt: skip
def test_an_allowance_is_named_and_its_correction_needs_none(tmp_path, location, file, said):
    root = write(tmp_path, {"root.wsdl": importing(location), file: ORDERS})
    [finding] = findings(root)
    assert finding.startswith(said)
    [allowance] = read_contract(root).allowances
    root.write_text(importing(allowance.correction))
    assert findings(root) == []


@pytest.mark.parametrize("location", ["My Types/o.xsd", "My%20Types/o.xsd", " ./x/../My Types/o.xsd "])
def test_a_right_location_is_no_allowance(tmp_path, location):
    assert findings(write(tmp_path, {"root.wsdl": importing(location), "My Types/o.xsd": ORDERS})) == []


def test_letter_case_is_noticed_on_a_disk_that_ignores_it(tmp_path):
    class IgnoringCase(Files):
        def is_file(self, path):
            return super().is_file(path.replace("Money.XSD", "money.xsd"))

    root = write(tmp_path, {"root.wsdl": importing("Money.XSD"), "money.xsd": ORDERS})
    [finding] = findings(root, Store(IgnoringCase()))
    assert "letter case" in finding


def test_a_dead_location_is_reported_though_another_import_supplies_its_namespace(tmp_path):
    root = write(tmp_path, {"root.wsdl": importing("types/o.xsd", "gone.xsd"), "types/o.xsd": ORDERS})
    assert findings(root) == [
        "warning: The location gone.xsd cannot be read, and types/o.xsd was read in its place"
    ]


@pytest.mark.parametrize("namespace", [XML, "http://www.w3.org/2001/XMLSchema"])
@pytest.mark.parametrize(("location", "count"), [("gone.xsd", 1), ("http://www.w3.org/2001/xml.xsd", 0)])
def test_a_standard_namespace_does_not_excuse_a_dead_location(tmp_path, namespace, location, count):
    text = definitions(types(f'<xs:import namespace="{namespace}" schemaLocation="{location}"/>'))
    assert len(findings(write(tmp_path, {"root.wsdl": text}))) == count


def test_a_location_that_holds_only_past_a_link_is_advice(tmp_path):
    root = write(tmp_path, {"v2/root.wsdl": importing("types/o.xsd"), "v2/types/o.xsd": ORDERS})
    (tmp_path / "link.wsdl").symlink_to(root)
    [finding] = findings(tmp_path / "link.wsdl")
    assert finding.startswith("info:") and "symbolic link" in finding


@pytest.mark.parametrize(
    ("start", "codec", "said"),
    [
        ('\n<?xml version="1.0"?>', "utf-8", "before the XML declaration"),
        (' <?xml version="1.0"?>', "utf-8-sig", "before the XML declaration"),
        ('\r\n<?xml version="1.0" encoding="UTF-16"?>', "utf-16", "before the XML declaration"),
        ('<?xml version="1.0" encoding="utf-8"?>', "utf-16", "encoding utf-8, but is saved as UTF-16"),
        ('<?xml version="1.0" encoding="utf-16"?>', "utf-8-sig", "encoding utf-16, but is saved as UTF-8"),
        ('<?xml version="1.0" encoding="utf-8"?>', "utf-8-sig", None),
        ('<!-- a - licence -->\n<?xml version="1.0"?>', "utf-8", "before the XML declaration"),
        ('<!-- <?xml version="1.0"?> -->', "utf-8", None),
        ("\n\n", "utf-8", None),
    ],
)
def test_the_first_bytes_of_a_file(tmp_path, start, codec, said):
    files = {"root.wsdl": importing("o.xsd"), "o.xsd": (start + ORDERS).encode(codec)}
    assert [said in finding for finding in findings(write(tmp_path, files))] == ([True] if said else [])


@pytest.mark.parametrize(
    ("body", "said"),
    [
        ('<wsdl:documentation xmlns:a="http://{{host}}/a?b&amp;c"/>', "is not a valid URI"),
        ('<wsdl:documentation xmlns="urn:größe"/>', '"urn:größe" is not a valid URI'),
        ('<wsdl:documentation xml:id="a"/><wsdl:documentation xml:id="a"/>', 'xml:id "a"'),
        ('<wsdl:documentation xml:id="1 a"/>', 'xml:id "1 a"'),
    ],
)
def test_names_that_lxml_refuses(tmp_path, body, said):
    [finding] = findings(write(tmp_path, {"root.wsdl": definitions(body)}))
    assert said in finding


def zipped(text):
    archive = io.BytesIO()
    with zipfile.ZipFile(archive, "w") as writer:
        writer.writestr("service.wsdl", text)
    return archive.getvalue()


@pytest.mark.parametrize(("pack", "name"), [(zipped, "zip"), (gzip.compress, "gzip")])
def test_an_archive_is_called_one(tmp_path, pack, name):
    with pytest.raises(InputError, match=f"This is a {name} archive"):
        read_contract(write(tmp_path, {"root.wsdl": pack(service(SOUND).encode())}))
