"""Which attributes and children each element of XML Schema may have, as a table for each version.

It follows the "XML representation" sections of https://www.w3.org/TR/xmlschema-1/ and xmlschema-2, and of
xmlschema11-1 and xmlschema11-2.
"""

from msgspec.structs import replace

from wsap_metrics.contract import namespaces as ns
from wsap_metrics.schema.values.built_ins import BOUND_FACETS, COUNT_FACETS, TIMEZONE_RULES
from wsap_metrics.validation.syntax import attribute_values as values
from wsap_metrics.validation.syntax.attribute_values import ValueRule
from wsap_metrics.validation.syntax.grammar import Construct, GrammarTable

FACETS = (*COUNT_FACETS, *BOUND_FACETS, "whiteSpace", "pattern", "enumeration")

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
_TOP_LEVEL = f"{_REDEFINABLE}|global element|global attribute|notation*"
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
    return Construct({"value": value, "fixed": values.BOOLEAN}, required=("value",), single=True)


# Besides what is listed, each may have an id, attributes of other namespaces, and an annotation first.
_XSD10 = {
    "schema": Construct(
        {
            "targetNamespace": values.NAMESPACE,
            "version": values.TEXT,
            "elementFormDefault": _FORM,
            "attributeFormDefault": _FORM,
            "blockDefault": _BLOCK,
            "finalDefault": values.some_of("extension", "restriction", "list", "union"),
        },
        ("annotation|include|import|redefine*", _TOP_LEVEL),
    ),
    "include": Construct(_LOCATION, required=("schemaLocation",)),
    "import": Construct({**_LOCATION, "namespace": values.NAMESPACE}),
    "redefine": Construct(_LOCATION, (f"{_REDEFINABLE}*",), ("schemaLocation",)),
    "annotation": Construct({}, ("appinfo|documentation*",)),
    "appinfo": Construct({"source": values.TEXT}, None),
    "documentation": Construct({"source": values.TEXT}, None),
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


def _extended(role: str, attributes: dict[str, ValueRule], *slots: str, **excludes: str) -> Construct:
    """A construct of XSD 1.0 with more attributes and exclusions, and with other slots if any are given."""
    old = _XSD10[role]
    excludes = {name: f"{old.excludes.get(name, '')} {more}" for name, more in excludes.items()}
    return replace(
        old,
        attributes={**old.attributes, **attributes},
        slots=slots or old.slots,
        excludes={**old.excludes, **excludes},
    )


def _referable(role: str) -> Construct:
    """In XSD 1.1, an identity constraint may refer to another in place of having its own parts."""
    own_parts = _XSD10[role].required
    construct = _extended(role, _REF, ref=" ".join(own_parts))
    return replace(construct, required=tuple(f"{part} ref" for part in own_parts))


_XPATH = {"xpathDefaultNamespace": values.TEXT}
_TEST = {"test": values.TEXT, **_XPATH}
_EXCLUSIONS = {"notNamespace": values.EXCLUDED_NAMESPACES, "notQName": values.TEXT}
_INHERITABLE = {"inheritable": values.BOOLEAN}
_OWN_NAMESPACE = {"targetNamespace": values.NAMESPACE}
_ELEMENT_SLOTS_11 = (_ELEMENT_SLOTS[0], "alternative*", _ELEMENT_SLOTS[1])
_FACETS_11 = ("local simpleType", f"assertion|explicitTimezone|{_FACETS[1]}")
_ATTRIBUTES_11 = (*_ATTRIBUTES, "assert*")

_XSD11 = _XSD10 | {
    "schema": _extended(
        "schema",
        {"defaultAttributes": values.REFERENCE, **_XPATH},
        "annotation|include|import|redefine|override*",
        "defaultOpenContent",
        _TOP_LEVEL,
    ),
    "override": Construct(_LOCATION, (_TOP_LEVEL,), ("schemaLocation",)),
    # Elements and content models
    "global element": _extended("global element", {}, *_ELEMENT_SLOTS_11),
    "local element": _extended(
        "local element",
        _OWN_NAMESPACE,
        *_ELEMENT_SLOTS_11,
        ref="targetNamespace alternative",
        form="targetNamespace",
    ),
    "alternative": Construct(
        {**_TEST, "type": values.REFERENCE},
        _ELEMENT_SLOTS[:1],
        ("type simpleType complexType",),
        _DECLARATION_EXCLUDES,
    ),
    **{role: _extended(role, _EXCLUSIONS, namespace="notNamespace") for role in ("any", "anyAttribute")},
    **{role: _extended(role, {}, "local element|any|referring group*") for role in ("all", "group's all")},
    "openContent": Construct({"mode": values.one_of("none", "interleave", "suffix")}, ("open any",)),
    "defaultOpenContent": Construct(
        {"mode": values.one_of("interleave", "suffix"), "appliesToEmpty": values.BOOLEAN},
        ("open any",),
        ("any",),
    ),
    "open any": Construct({**_WILDCARD, **_EXCLUSIONS}, excludes={"namespace": "notNamespace"}),
    # Identity constraints and assertions
    **{role: _referable(role) for role in ("unique", "key", "keyref")},
    **{role: _extended(role, _XPATH) for role in ("selector", "field")},
    **dict.fromkeys(("assert", "assertion"), Construct(_TEST)),
    # Attributes
    "global attribute": _extended("global attribute", _INHERITABLE),
    "local attribute": _extended(
        "local attribute", _INHERITABLE | _OWN_NAMESPACE, ref="targetNamespace", form="targetNamespace"
    ),
    # Complex types
    **{
        role: _extended(
            role,
            {"defaultAttributesApply": values.BOOLEAN},
            "openContent",
            *_TYPE_SLOTS,
            "assert*",
            simpleContent="openContent assert",
            complexContent="openContent assert",
        )
        for role in ("global complexType", "local complexType")
    },
    **{
        role: _extended(role, {}, "openContent", _PARTICLE, *_ATTRIBUTES_11)
        for role in ("complexContent's restriction", "complexContent's extension")
    },
    "simpleContent's restriction": _extended("simpleContent's restriction", {}, *_FACETS_11, *_ATTRIBUTES_11),
    "simpleContent's extension": _extended("simpleContent's extension", {}, *_ATTRIBUTES_11),
    # Simple types
    "global simpleType": _extended(
        "global simpleType", {"final": values.some_of("extension", "restriction", "list", "union")}
    ),
    "simpleType's restriction": _extended("simpleType's restriction", {}, *_FACETS_11),
    "explicitTimezone": _facet(values.one_of(*TIMEZONE_RULES)),
}


def _with_id_and_annotation(role: str, construct: Construct) -> Construct:
    slots = construct.slots
    if slots is None:
        return construct
    if role != "annotation" and not any("annotation" in slot for slot in slots):
        slots = ("annotation", *slots)
    return replace(construct, attributes={"id": values.NAME, **construct.attributes}, slots=slots)


def _grammar(constructs: dict[str, Construct]) -> GrammarTable:
    completed = {role: _with_id_and_annotation(role, construct) for role, construct in constructs.items()}
    return GrammarTable(completed, lambda name: [f"{{{ns.XSD}}}{name}"], (f"{{{ns.XSD}}}", ""))


XSD10_GRAMMAR, XSD11_GRAMMAR = _grammar(_XSD10), _grammar(_XSD11)
