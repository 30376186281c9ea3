"""The contract can be read only by making an allowance that other tools do not make.

## Why it matters

wsap reads generously, so that one slip does not hide every other finding. zeep, wsimport and libxml2 do not,
so a client cannot be built until the slip is mended. A file that stands in for a missing one may also be the
wrong file, such as an old copy.

These are warnings:

- An import's location leads nowhere, or there is none, and a file beside the contract stands in for it.
- A file stands in for one that a catalog names, or comes from another folder of an import path, as `v1` for `v2`.
- A location leads nowhere, though the contract has all that it needs without it.
- A location has backslashes or another letter case than the file, or the file's name holds a percent-escape.
- A location is right only if `xml:base` is ignored.
- White space or a comment comes before `<?xml`.
- The declared encoding is not the one that the file is saved or served in.
- A namespace is not a valid URI, or an `xml:id` is invalid or repeated.

These are advice, since the contract itself may be sound:

- A local copy stands in for a remote address, as in a saved WCF export.
- A file under an import path is in the folder that the location names, but the folders above that differ.
- A location is right only from the target of a symbolic link.

`--fix` corrects backslashes and letter case, and puts the declaration first.

## Bad

```xml orders.wsdl
<types>
  <xsd:schema>
    <xsd:import namespace="urn:orders" schemaLocation="v2/orders.xsd"/>
  </xsd:schema>
</types>
```

```xml old-backup.xsd
<schema xmlns="http://www.w3.org/2001/XMLSchema" targetNamespace="urn:orders"/>
```

## Good

```xml orders.wsdl
<types>
  <xsd:schema>
    <xsd:import namespace="urn:orders" schemaLocation="orders.xsd"/>
  </xsd:schema>
</types>
```

```xml orders.xsd
<schema xmlns="http://www.w3.org/2001/XMLSchema" targetNamespace="urn:orders"/>
```
"""

from collections.abc import Iterator

from msgspec import Struct

from wsap_metrics.contract.wsdl import Allowance, AllowanceKind
from wsap_metrics.reading.locations import file_name, without_credentials
from wsap_rules.editing import putting_declaration_first, setting_attribute
from wsap_rules.edits import Edit
from wsap_rules.rule import Rule, RuleContext, Severity, Violation


class _Wording(Struct, frozen=True):
    """Templates, which may use an allowance's `written` and `correction`."""

    message: str
    advice: str
    severity: Severity = "warning"


_WRITE_THE_CORRECTION = 'Change the location to "{correction}".'
_WORDINGS: dict[AllowanceKind, _Wording] = {
    "blank-before-declaration": _Wording(
        "White space or a comment comes before the XML declaration, so the file is not well-formed",
        "Move <?xml ...?> to the very start of the file.",
    ),
    "wrong-encoding": _Wording(
        "The file declares the encoding {written}, but is saved as {correction}",
        'Declare encoding="{correction}".',
    ),
    "wrong-charset": _Wording(
        "The document declares the encoding {written}, but was read as {correction}, which its server names",
        "Make the server's Content-Type and the XML declaration agree, since tools differ on which counts.",
    ),
    "invalid-namespace": _Wording(
        'The namespace "{written}" is not a valid URI, so zeep and other users of lxml refuse the file',
        "Fill in any placeholder, and use only the characters of a URI. That renames the namespace, so "
        "change its clients too.",
    ),
    "invalid-id": _Wording(
        'The xml:id "{written}" is repeated, or is not a valid name',
        "Give each element an identifier of its own that starts with a letter, or remove the attribute.",
    ),
    "backslash": _Wording(
        "The location {written} has backslashes, and was read as {correction}", _WRITE_THE_CORRECTION
    ),
    "letter-case": _Wording(
        "The location {written} differs in letter case from {correction}, which was read instead",
        _WRITE_THE_CORRECTION,
    ),
    "percent-sign": _Wording(
        "The location {written} leads to a file only if its percent-escapes are not decoded",
        "Rename the file, so that its name holds no percent sign.",
    ),
    "link": _Wording(
        "The location {written} leads to a file only from the target of a symbolic link",
        "Give other tools the link's target, not the link.",
        "info",
    ),
    "ignored-base": _Wording(
        "The location {written} leads to a file only if xml:base is ignored", "Correct or remove xml:base."
    ),
    "stand-in": _Wording(
        "The location {written} cannot be read, and {correction} was read in its place",
        'If that is the right file, change the location to "{correction}". If not, restore the missing one.',
    ),
    "unneeded-import": _Wording(
        "The location {written} cannot be read, though the contract needs nothing from it",
        "Correct the location, or remove it.",
    ),
    "moved-folder": _Wording(
        "The location {written} cannot be read, and {correction}, under an import path, was read in its place",
        "Check that it is the right file, since its folders are not those of the location.",
        "info",
    ),
    "local-copy": _Wording(
        "The local copy {correction} was read in place of {written}",
        "Keep the copy current. For other tools to use it too, map the location to it in an XML catalog.",
        "info",
    ),
}
_NO_LOCATION = _Wording(
    "An import has no location, and {correction} was read for it",
    'If that is the right file, give the import the location "{correction}".',
)
_NO_COPY = _Wording(
    "{written} was not read, since the contract needs nothing more from its namespace",
    "Other tools need it at that location. Remove the location if they can do without.",
    "info",
)


def check(context: RuleContext) -> Iterator[Violation]:
    return map(_violation, context.contract.allowances)


def _wording(allowance: Allowance) -> _Wording:
    if allowance.kind == "stand-in" and not allowance.written:
        return _NO_LOCATION
    if allowance.kind == "local-copy" and not allowance.correction:
        return _NO_COPY
    return _WORDINGS[allowance.kind]


def _subject(allowance: Allowance) -> str:
    if allowance.kind == "invalid-namespace":
        return allowance.kind
    # Accepting one stand-in must not accept another file that later takes its place.
    names = (allowance.written, allowance.correction if allowance.kind == "stand-in" else None)
    return " ".join([allowance.kind, *(file_name(without_credentials(name)) for name in names if name)])


def _edits(allowance: Allowance) -> tuple[Edit, ...]:
    """Only what is certain is mended. A stand-in is a guess."""
    place = allowance.place
    if allowance.kind == "blank-before-declaration":
        return putting_declaration_first(place.source)
    if allowance.kind in ("backslash", "letter-case") and allowance.correction:
        attribute = "schemaLocation" if place.node.get("schemaLocation") else "location"
        return setting_attribute(place, attribute, allowance.correction)
    return ()


def _violation(allowance: Allowance) -> Violation:
    wording = _wording(allowance)
    values = {
        "written": without_credentials(allowance.written),
        "correction": without_credentials(allowance.correction or ""),
    }
    has_reason = allowance.reason and allowance.written
    return Violation(
        allowance.place,
        wording.message.format_map(values),
        _subject(allowance),
        evidence=(without_credentials(allowance.reason),) if has_reason else (),
        advice=wording.advice.format_map(values),
        severity=wording.severity,
        topic=wording.message,
        edits=_edits(allowance),
    )


RULE = Rule(
    "lenient-reading",
    "warning",
    __doc__ or "",
    "Write what the finding says was read, so that every tool reads the same contract.",
    check,
    needs_wsdl=False,
)
