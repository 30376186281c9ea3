"""A name does not follow the team's convention.

## Why it matters

Names become classes, methods and fields in every client. When they follow one convention, people can guess them.

The rule does nothing until `[naming]` gives a kind of name a style or a regular expression. The styles are
`camelCase`, `PascalCase`, `snake_case`, `UPPER_SNAKE_CASE`, `kebab-case`, `lowercase` and `UPPERCASE`. An
expression may match anywhere in the name, unless it has `^` and `$`. Schemas that `third-party` lists are left out.

```toml wsap.toml
[naming]
operation = "camelCase"
```

## Bad

```xml
<portType name="Orders"><operation name="place_order"/></portType>
```

## Good

```xml
<portType name="Orders"><operation name="placeOrder"/></portType>
```
"""

import re
from collections.abc import Iterator
from functools import partial

from lxml import etree

from wsap_metrics.contract import namespaces as ns
from wsap_metrics.contract.source import Source
from wsap_rules import options
from wsap_rules.conventions.elements import Offence, name_path, own_offences
from wsap_rules.conventions.styles import STYLES, style_named
from wsap_rules.rule import Rule, RuleContext, Violation

_WSDL = (ns.WSDL11, ns.WSDL20)
_XSD = (ns.XSD, *ns.XSD_DRAFTS)
# For each kind of name: the namespaces and tags of the elements that declare one, and the attribute it is in.
_DECLARATIONS = {
    "operation": (_WSDL, ("operation",), "name"),
    "message": (_WSDL, ("message",), "name"),
    "port-type": (_WSDL, ("portType", "interface"), "name"),
    "binding": (_WSDL, ("binding",), "name"),
    "service": (_WSDL, ("service",), "name"),
    "port": (_WSDL, ("port", "endpoint"), "name"),
    "type": (_XSD, ("complexType", "simpleType"), "name"),
    "element": (_XSD, ("element",), "name"),
    "attribute": (_XSD, ("attribute",), "name"),
    "enumeration-value": (_XSD, ("enumeration",), "value"),
    "namespace": ((*_WSDL, *_XSD), ("definitions", "description", "schema"), "targetNamespace"),
}


def _convention(value: object) -> str | re.Pattern[str]:
    """A style's name, or a compiled expression."""
    if isinstance(value, str) and (style := style_named(value)):
        return style
    # A plain word is more likely a misspelt style than an expression.
    if not isinstance(value, str) or re.fullmatch(r"[\w -]*", value):
        raise ValueError(f"a regular expression, such as '^[a-z]+$', or one of {', '.join(STYLES)}")
    compiled: re.Pattern[str] = options.pattern(None).parse(value)
    return compiled


def _check(context: RuleContext) -> Iterator[Violation]:
    for kind, convention in context.options.items():
        search = partial(_offences, kind, convention)
        for place, offence in own_offences(context, (kind, convention), search):
            yield Violation(place, offence.message, offence.subject, topic=kind)


def _offences(kind: str, convention: str | re.Pattern[str], source: Source) -> Iterator[Offence]:
    for name, element in _names(source, kind):
        if complaint := _complaint(name, convention):
            message = f"The {kind.replace('-', ' ')} {name} {complaint}"
            is_unnamed = element.get("name") is None
            subject = f"{kind} {name_path(element)}{f' {name}' if is_unnamed else ''}"
            yield Offence.at(source, element, message, subject)


def _names(source: Source, kind: str) -> Iterator[tuple[str, etree._Element]]:
    namespaces, tags, attribute = _DECLARATIONS[kind]
    seen_namespaces = set()
    for element in source.root.iter(*(f"{{{namespace}}}{tag}" for namespace in namespaces for tag in tags)):
        name = element.get(attribute, "").strip()
        # A binding only repeats its port type's operations, and an inline schema often its WSDL's namespace.
        is_repeated = name in seen_namespaces or (kind == "operation" and _is_in_binding(element))
        if kind == "namespace":
            seen_namespaces.add(name)
        if name and not is_repeated:
            yield name, element


def _is_in_binding(element: etree._Element) -> bool:
    return next(element.iterancestors("{*}binding"), None) is not None


def _complaint(name: str, convention: str | re.Pattern[str]) -> str | None:
    """What is wrong with a name, and a better one if some style gives it."""
    if isinstance(convention, str):
        styled = STYLES[convention](name)
        # A value such as -1 or 2.5 has no words to restyle.
        # And a name cannot start with a digit, so `_1st` needs its underscore.
        needs_underscore = styled[:1].isdigit() and name == f"_{styled}"
        fits = styled == name or needs_underscore or not any(map(str.isalpha, name))
        return None if fits else f"is not {convention}: name it {styled}"
    if convention.search(name):
        return None
    better = next(filter(convention.search, (restyle(name) for restyle in STYLES.values())), None)
    return f"does not match {convention.pattern}" + (f": name it {better}" if better else "")


RULE = Rule(
    "naming",
    "warning",
    __doc__ or "",
    "Rename it before clients use it. A name that is already published belongs in the baseline.",
    _check,
    {kind: options.Option(None, _convention) for kind in _DECLARATIONS},
    unfolded=10,
    needs_wsdl=False,
)
