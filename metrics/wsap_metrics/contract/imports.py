"""The link from one document of a contract to another."""

from typing import Literal

from msgspec import Struct

from wsap_metrics.contract.source import Place, Source


class Import(Struct, frozen=True):
    """An import, include or redefine, and what it led to."""

    language: Literal["wsdl", "xsd"]
    # "import", "include" or "redefine"
    kind: str
    namespace: str | None
    location: str | None
    place: Place
    # Whether it is a schema's kind of import, but stands outside any schema.
    stray: bool = False
    # What the `xml:base` attributes around it come to.
    base: str = ""
    found: Literal["wsdl", "xsd"] | None = None
    found_namespace: str | None = None
    # Why the document is missing. None when it was found, or is not needed.
    problem: str | None = None
    # The file that it led to, if that could not be used.
    tried: str | None = None
    # The document that was read for it.
    source: Source | None = None
