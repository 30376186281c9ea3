"""The two versions of the SOAP envelope."""

from typing import NamedTuple


class SoapVersion(NamedTuple):
    number: str
    # As a binding's protocol.
    protocol: str
    namespace: str
    # The children that a fault must have, each with any child that it must have in turn.
    fault_fields: dict[str, str | None]
    optional_fault_fields: tuple[str, ...]
    detail: str

    def tag(self, local: str) -> str:
        return f"{{{self.namespace}}}{local}"


_NAMESPACE_12 = "http://www.w3.org/2003/05/soap-envelope"
_IN_12 = f"{{{_NAMESPACE_12}}}"
SOAP11 = SoapVersion(
    "1.1",
    "soap11",
    "http://schemas.xmlsoap.org/soap/envelope/",
    {"faultcode": None, "faultstring": None},
    ("faultactor",),
    "detail",
)
SOAP12 = SoapVersion(
    "1.2",
    "soap12",
    _NAMESPACE_12,
    {f"{_IN_12}Code": f"{_IN_12}Value", f"{_IN_12}Reason": f"{_IN_12}Text"},
    (f"{_IN_12}Node", f"{_IN_12}Role"),
    f"{_IN_12}Detail",
)
VERSIONS = {version.protocol: version for version in (SOAP11, SOAP12)}
