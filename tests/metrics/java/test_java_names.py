import pytest

from wsap_metrics.java.generator.names import (
    UniqueNames,
    class_name,
    constant_name,
    member_names,
    package_name,
)


@pytest.mark.parametrize(
    ("namespace", "package"),
    [
        ("http://www.acme.com/go/espeak.xsd", "com.acme.go.espeak"),
        ("https://acme.com/Shop/", "https.acme_com.shop"),
        ("urn:acme-org:2026:new", "org.acme._2026._new"),
        ("http://schemas.acme.org/Shop.Orders.Model", "org.acme.schemas.shop_orders"),
        ("", "generated"),
        ("http://lang.java", "_java.lang"),
        ("../../etc/passwd", "___.etc.passwd"),
    ],
)
def test_packages(namespace, package):
    assert package_name(namespace) == package


@pytest.mark.parametrize(
    ("name", "as_class", "as_field"),
    [
        ("order-line_no.2b", "OrderLineNo2B", "orderLineNo2B"),
        ("URLList", "URLList", "urlList"),
        ("return", "Return", "_return"),
        ("class", "Class", "clazz"),
        ("größe", "Größe", "größe"),
        ("注文id", "注文Id", "注文Id"),
        ("a/b", "A_002fB", "a_002fB"),
        ("3d", "_3D", "_3D"),
        ("", "__", "__"),
    ],
)
def test_classes_and_fields(name, as_class, as_field):
    assert (class_name(name), member_names(name)[1]) == (as_class, as_field)


@pytest.mark.parametrize(
    ("value", "constant"), [("hardBack", "HARD_BACK"), ("MP3 disc", "MP_3_DISC"), ("1st", None), ("+", None)]
)
def test_constants(value, constant):
    assert constant_name(value) == constant


def test_names_that_differ_only_in_case_get_different_files():
    scope = UniqueNames()
    claimed = [scope.claim(name, "_Type") for name in ("Order", "ORDER", "Order", "Line")]
    assert claimed == ["Order", "ORDER_Type", "Order_Type2", "Line"]
