"""Values that a person can read. Each is only a proposal, which the field's type must accept."""

from collections.abc import Iterator

from wsap_metrics.names.words import split_words
from wsap_metrics.schema.values.aspects import length_range
from wsap_metrics.schema.values.datatypes import Datatype
from wsap_metrics.schema.values.verdicts import acceptor

_ADDRESS = "https://example.org/"
_BY_TYPE: dict[str, tuple[str, ...]] = {
    "integer": ("1",),
    "language": ("en",),
    **dict.fromkeys(("decimal", "float", "double"), ("1.5",)),
    "dateTime": ("2025-01-31T09:30:00Z",),
    "date": ("2025-01-31",),
    "time": ("09:30:00",),
    "gYear": ("2025",),
    "gYearMonth": ("2025-01",),
    "anyURI": (_ADDRESS,),
    # The word "example", in both.
    "base64Binary": ("ZXhhbXBsZQ==",),
    "hexBinary": ("6578616D706C65",),
}
# For a string, by the last word of its name.
_BY_WORD = {
    **dict.fromkeys(("email", "mail"), ("name@example.org",)),
    **dict.fromkeys(("url", "uri"), (_ADDRESS,)),
    **dict.fromkeys(("phone", "telephone", "fax", "mobile"), ("+1 202 555 0100", "2025550100")),
    **dict.fromkeys(("id", "number", "zip", "postcode"), ("12345",)),
    **dict.fromkeys(("language", "lang"), ("en",)),
    "country": ("US", "USA"),
    "currency": ("USD",),
    "date": _BY_TYPE["date"],
}


def readable_text(name: str, datatype: Datatype, default: str | None) -> str | None:
    return next(filter(acceptor(datatype), _proposals(name, datatype, default)), None)


def _proposals(name: str, datatype: Datatype, default: str | None) -> Iterator[str]:
    if default:
        yield default
    yield from filter(None, datatype.enumeration)
    for member in datatype.alternatives:
        yield from _proposals(name, member, None)
    kind = "integer" if datatype.is_integer else datatype.primitive
    yield from _BY_TYPE.get(datatype.built_in) or _BY_TYPE.get(kind, ())
    if kind == "string":
        for word in split_words(name)[-1:]:
            yield from _BY_WORD.get(word.lower(), ())
        # Otherwise a field's own name says best what belongs in it, in any language.
        yield name[: int(min(length_range(datatype)[1], len(name)))]
