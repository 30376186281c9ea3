"""Which attributes and children each element of XML Schema 1.0 may have, as a table.

It follows the "XML representation" sections of https://www.w3.org/TR/xmlschema-1/ and xmlschema-2.
"""

from collections.abc import Mapping
from typing import NamedTuple

from wsap_metrics.validation.syntax import attribute_values as values
from wsap_metrics.validation.syntax.attribute_values import ValueRule

COUNT_FACETS = ("length", "minLength", "maxLength", "totalDigits", "fractionDigits")
BOUND_FACETS = ("minInclusive", "minExclusive", "maxInclusive", "maxExclusive")
FACETS = (*COUNT_FACETS, *BOUND_FACETS, "whiteSpace", "pattern", "enumeration")

XSD11_ELEMENTS = frozenset(
    (
        "alternative",
        "assert",
        "assertion",
        "defaultOpenContent",
        "explicitTimezone",
        "openContent",
        "override",
    )
)
XSD11_ATTRIBUTES = {
    "schema": ("defaultAttributes", "xpathDefaultNamespace"),
    "complexType": ("defaultAttributesApply",),
    "element": ("targetNamespace",),
    "attribute": ("targetNamespace", "inheritable"),
    "any": ("notNamespace", "notQName"),
    "anyAttribute": ("notNamespace", "notQName"),
    "selector": ("xpathDefaultNamespace",),
    "field": ("xpathDefaultNamespace",),
}


class Construct(NamedTuple):
    """An element of XML Schema in one of its roles, such as "global element" or "local element"."""

    attributes: Mapping[str, ValueRule]
    # The children's roles, in their order. A slot is "role|role", and holds at most one child unless it ends
    # in "*". A role's last word is its tag.
    slots: tuple[str, ...] = ()
    # At least one attribute or child of each entry must be there.
    required: tuple[str, ...] = ()
    # The attributes and children that cannot stand beside an attribute or a child.
    excludes: Mapping[str, str] = {}


_NAME = {"name": values.NAME}
_OCCURS = {"minOccurs": values.COUNT, "maxOccurs": values.MAX_OCCURS}
_DERIVATIONS = values.some_of("extension", "restriction")
_BLOCK = values.some_of("extension", "restriction", "substitution")
_FORM = values.one_of("qualified", "unqualified")
_TYPED = {"type": values.REFERENCE, "default": values.TEXT, "fixed": values.TEXT}
_ELEMENT = {**_NAME, **_TYPED, "nillable": values.BOOLEAN, "block": _BLOCK}
_ATTRIBUTE = {"name": values.ATTRIBUTE_NAME, **_TYPED}
_WILDCARD = {"namespace": values.NAMESPACES, "processContents": values.one_of("strict", "lax", "skip")}
_REF = {"ref": values.REFERENCE}
_BASE = {"base": values.REFERENCE}
_LOCATION = {"schemaLocation": values.TEXT}

_PARTICLE = "referring group|all|choice|sequence"
_NESTED_PARTICLES = "local element|referring group|choice|sequence|any*"
_ATTRIBUTES = ("local attribute|referring attributeGroup*", "anyAttribute")
_FACETS = ("local simpleType", "|".join(FACETS) + "*")
_REDEFINABLE = "annotation|global simpleType|global complexType|global group|global attributeGroup"
_ELEMENT_SLOTS = ("local simpleType|local complexType", "unique|key|keyref*")
_TYPE_SLOTS = (f"simpleContent|complexContent|{_PARTICLE}", *_ATTRIBUTES)
_TYPE_EXCLUDES = dict.fromkeys(("simpleContent", "complexContent"), "attribute attributeGroup anyAttribute")
_DECLARATION_EXCLUDES = {"default": "fixed", "type": "simpleType complexType"}
_VARIETIES = "simpleType's restriction|list|union"

_LOCAL_ELEMENT = Construct(
    {**_ELEMENT, **_REF, **_OCCURS, "form": _FORM},
    _ELEMENT_SLOTS,
    ("name ref",),
    {
        **_DECLARATION_EXCLUDES,
        "ref": "name type nillable default fixed form block simpleType complexType unique key keyref",
    },
)
_KEY = Construct(_NAME, ("selector", "field*"), ("name", "selector", "field"))


def _facet(value: ValueRule) -> Construct:
    return Construct({"value": value, "fixed": values.BOOLEAN}, required=("value",))


# Besides what is listed, each may have an id, attributes of other namespaces, and an annotation first.
GRAMMAR = {
    "schema": Construct(
        {
            "targetNamespace": values.NAMESPACE,
            "version": values.TEXT,
            "elementFormDefault": _FORM,
            "attributeFormDefault": _FORM,
            "blockDefault": _BLOCK,
            "finalDefault": values.some_of("extension", "restriction", "list", "union"),
        },
        ("annotation|include|import|redefine*", f"{_REDEFINABLE}|global element|global attribute|notation*"),
    ),
    "include": Construct(_LOCATION, required=("schemaLocation",)),
    "import": Construct({**_LOCATION, "namespace": values.NAMESPACE}),
    "redefine": Construct(_LOCATION, (f"{_REDEFINABLE}*",), ("schemaLocation",)),
    "annotation": Construct({}, ("appinfo|documentation*",)),
    "appinfo": Construct({"source": values.TEXT}),
    "documentation": Construct({"source": values.TEXT}),
    "notation": Construct(
        {**_NAME, "public": values.TEXT, "system": values.TEXT}, required=("name", "public system")
    ),
    # Elements and content models
    "global element": Construct(
        {
            **_ELEMENT,
            "abstract": values.BOOLEAN,
            "final": _DERIVATIONS,
            "substitutionGroup": values.REFERENCE,
        },
        _ELEMENT_SLOTS,
        ("name",),
        _DECLARATION_EXCLUDES,
    ),
    "local element": _LOCAL_ELEMENT,
    "any": Construct({**_WILDCARD, **_OCCURS}),
    "sequence": Construct(_OCCURS, (_NESTED_PARTICLES,)),
    "choice": Construct(_OCCURS, (_NESTED_PARTICLES,)),
    "all": Construct(_OCCURS, ("local element*",)),
    "global group": Construct(
        _NAME, ("group's all|group's choice|group's sequence",), ("name", "sequence choice all")
    ),
    "group's sequence": Construct({}, (_NESTED_PARTICLES,)),
    "group's choice": Construct({}, (_NESTED_PARTICLES,)),
    "group's all": Construct({}, ("local element*",)),
    "referring group": Construct({**_REF, **_OCCURS}, required=("ref",)),
    # Identity constraints
    "unique": _KEY,
    "key": _KEY,
    "keyref": Construct({**_NAME, "refer": values.REFERENCE}, _KEY.slots, (*_KEY.required, "refer")),
    "selector": Construct({"xpath": values.SELECTOR}, required=("xpath",)),
    "field": Construct({"xpath": values.FIELD}, required=("xpath",)),
    # Attributes
    "global attribute": Construct(_ATTRIBUTE, ("local simpleType",), ("name",), _DECLARATION_EXCLUDES),
    "local attribute": Construct(
        {**_ATTRIBUTE, **_REF, "form": _FORM, "use": values.one_of("optional", "required", "prohibited")},
        ("local simpleType",),
        ("name ref",),
        {**_DECLARATION_EXCLUDES, "ref": "name type form simpleType"},
    ),
    "anyAttribute": Construct(_WILDCARD),
    "global attributeGroup": Construct(_NAME, _ATTRIBUTES, ("name",)),
    "referring attributeGroup": Construct(_REF, required=("ref",)),
    # Complex types
    "global complexType": Construct(
        {
            **_NAME,
            "mixed": values.BOOLEAN,
            "abstract": values.BOOLEAN,
            "block": _DERIVATIONS,
            "final": _DERIVATIONS,
        },
        _TYPE_SLOTS,
        ("name",),
        _TYPE_EXCLUDES,
    ),
    "local complexType": Construct({"mixed": values.BOOLEAN}, _TYPE_SLOTS, (), _TYPE_EXCLUDES),
    "complexContent": Construct(
        {"mixed": values.BOOLEAN},
        ("complexContent's restriction|complexContent's extension",),
        ("extension restriction",),
    ),
    "complexContent's restriction": Construct(_BASE, (_PARTICLE, *_ATTRIBUTES), ("base",)),
    "complexContent's extension": Construct(_BASE, (_PARTICLE, *_ATTRIBUTES), ("base",)),
    "simpleContent": Construct(
        {}, ("simpleContent's restriction|simpleContent's extension",), ("extension restriction",)
    ),
    "simpleContent's restriction": Construct(_BASE, (*_FACETS, *_ATTRIBUTES), ("base",)),
    "simpleContent's extension": Construct(_BASE, _ATTRIBUTES, ("base",)),
    # Simple types
    "global simpleType": Construct(
        {**_NAME, "final": values.some_of("restriction", "list", "union")},
        (_VARIETIES,),
        ("name", "restriction list union"),
    ),
    "local simpleType": Construct({}, (_VARIETIES,), ("restriction list union",)),
    "simpleType's restriction": Construct(_BASE, _FACETS, ("base simpleType",), {"base": "simpleType"}),
    "list": Construct(
        {"itemType": values.REFERENCE},
        ("local simpleType",),
        ("itemType simpleType",),
        {"itemType": "simpleType"},
    ),
    "union": Construct({"memberTypes": values.TEXT}, ("local simpleType*",), ("memberTypes simpleType",)),
    **dict.fromkeys(COUNT_FACETS, _facet(values.COUNT)),
    **dict.fromkeys(BOUND_FACETS, _facet(values.TEXT)),
    "totalDigits": _facet(values.POSITIVE_COUNT),
    "whiteSpace": _facet(values.one_of("preserve", "replace", "collapse")),
    "pattern": Construct({"value": values.TEXT}, required=("value",)),
    "enumeration": Construct({"value": values.TEXT}, required=("value",)),
}
TAGS = frozenset(role.split()[-1] for role in GRAMMAR)
# These may hold any text and any XML.
FREE_CONTENT = ("appinfo", "documentation")
