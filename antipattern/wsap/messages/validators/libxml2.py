"""libxml2's verdict on a message, from just as much of a contract's schemas as that message can touch.

The declarations that a message does not use have no say in its validity. Leaving them out keeps the
compilation quick, and keeps a fault elsewhere in the schemas from spoiling it.
"""

import re
from collections.abc import Iterable, Sequence
from typing import TypeVar, cast

from lxml import etree
from msgspec.structs import replace

from wsap.messages.instances.xml import XSI, escaped
from wsap.messages.names import INLINE_SCHEMA, parsed
from wsap.messages.shapes.resolver import ARRAY_ITEM, ENCODINGS
from wsap_metrics.contract import namespaces as ns
from wsap_metrics.contract.schema import (
    UNBOUNDED,
    Attribute,
    Attributes,
    ComplexType,
    Element,
    Group,
    Particle,
    QName,
    Schema,
    SimpleType,
    Wildcard,
)
from wsap_metrics.contract.source import Node
from wsap_metrics.reading.parsing.scope import resolve_name
from wsap_metrics.schema.derivations import Type
from wsap_metrics.schema.values.built_ins import built_in_name
from wsap_metrics.schema.values.flat_patterns import flat_patterns
from wsap_metrics.schema.values.libxml2 import TIMEZONE_PATTERNS, XSD10_EQUIVALENTS
from wsap_metrics.schema.values.verdicts import OVERLOOKED_SPELLINGS

_XSI_TYPE = f"{{{XSI}}}type"
# The built-in types that libxml2 lacks, or reads too generously, are defined anew in this namespace.
_OWN_NAMESPACE = "urn:wsap:types"
_OWN_TYPES = XSD10_EQUIVALENTS | {name: (name, pattern) for name, pattern in OVERLOOKED_SPELLINGS.items()}
# libxml2 lets these lists be empty.
_OWN_TYPES |= {name: (name, r"\s*\S.*") for name in ("NMTOKENS", "ENTITIES")}
_MISJUDGED_TYPES = {*_OWN_TYPES, "IDREF", "IDREFS"}
_STATED_TYPES = etree.XPath(".//@xsi:type", namespaces={"xsi": XSI}, smart_strings=False, regexp=False)
# The element, the start of the cause, and the constraint.
_KEY_ERROR = r"(?s)Element '([^']*)'[^:]*: (\w+).*(?:constraint|keyref) '([^']*)'"
_KEY_CAUSES = {"Duplicate": "repeats a value of the key", "No": "refers to nothing, by"}

_Member = TypeVar("_Member", bound=Particle | Attribute | QName)
# The positions of the members that every message needs, and of those that only one with their name does.
_Index = tuple[set[int], dict[QName, list[int]]]
# By the identity of a list of members. Holding the list keeps that unique.
MemberIndexes = dict[int, tuple[object, _Index]]


def verdicts(schema: Schema, root: Element, messages: Iterable[str], indexes: MemberIndexes) -> set[bool]:
    """Whether each message is valid. The set is empty if libxml2 cannot tell."""
    try:
        documents = [etree.fromstring(message) for message in messages]
        writer = _SchemaWriter(schema, [node for document in documents for node in document.iter()], indexes)
        validator = writer.compile([root])
        return {validator.validate(document) for document in documents}
    except (etree.XMLSyntaxError, etree.XMLSchemaError, RecursionError):
        return set()


def whole_validator(schema: Schema, roots: Sequence[Element]) -> etree.XMLSchema | None:
    """For any message of the contract, though it may refuse a valid one. None if the schemas do not compile."""
    try:
        return _SchemaWriter(schema, None, {}).compile(roots)
    except (etree.XMLSyntaxError, etree.XMLSchemaError, RecursionError):
        return None


def names_misjudged_type(message: Node) -> bool:
    """An xsi:type leads to libxml2's own built-in type, not to one defined anew. Nor does libxml2 follow an IDREF."""
    stated = cast(list[str], _STATED_TYPES(message))
    return any(name.strip().rpartition(":")[2] in _MISJUDGED_TYPES for name in stated)


def broken_keys(schema: Schema, root: Element, message: Node) -> list[tuple[Node, str]] | None:
    """Each element that breaks a key, with the end of a sentence on it. None if libxml2 cannot tell."""
    nodes = list(message.iter(etree.Element))
    try:
        validator = _SchemaWriter(schema, nodes, {}).compile([root])
        validator.validate(message)
    except (etree.XMLSyntaxError, etree.XMLSchemaError, RecursionError):
        return None
    by_line = {(node.sourceline, node.tag): node for node in nodes}
    broken = []
    for error in validator.error_log:
        # libxml2's own words quote the values.
        if error.type_name == "SCHEMAV_CVC_IDC" and (names := re.match(_KEY_ERROR, error.message)):
            cause = _KEY_CAUSES.get(names[2], "lacks a field of the key")
            broken.append(
                (by_line.get((error.line, names[1]), message), f"{cause} `{parsed(names[3]).local}`")
            )
    return broken if broken or not validator.error_log else None


def _index(members: Sequence[Particle | Attribute | QName], is_choice: bool) -> _Index:
    always, by_name = set(), dict[QName, list[int]]()
    # Of a choice's unused branches, one that is optional and one that is not speak for all.
    spare_branches: dict[bool, int] = {}
    for position, member in enumerate(members):
        if isinstance(member, Element) and member.max_occurs != 0:
            by_name.setdefault(member.name, []).append(position)
            if is_choice:
                spare_branches.setdefault(member.min_occurs == 0, position)
            elif member.min_occurs:
                always.add(position)
        elif isinstance(member, Attribute) and member.use != "required":
            by_name.setdefault(member.name, []).append(position)
        else:
            always.add(position)
    return always.union(spare_branches.values()), by_name


def _tag(kind: str, content: str = "", /, **attributes: object) -> str:
    written = "".join(
        f' {name}="{escaped(str(value))}"' for name, value in attributes.items() if value is not None
    )
    return f"<xs:{kind}{written}>{content}</xs:{kind}>"


def _flag(is_set: bool) -> str | None:
    return "true" if is_set else None


def _occurs(particle: Particle) -> dict[str, object]:
    most = "unbounded" if particle.max_occurs == UNBOUNDED else particle.max_occurs
    return {"minOccurs": particle.min_occurs, "maxOccurs": most}


def _zone_and_rest(step: SimpleType) -> tuple[SimpleType, SimpleType] | None:
    """A restriction as two, if need be. The time zone becomes a pattern, and those of one step are alternatives."""
    if not (step.patterns and "explicitTimezone" in step.facets):
        return None
    facets = dict(step.facets)
    zone = {"explicitTimezone": facets.pop("explicitTimezone")}
    return replace(step, patterns=(), enumeration=(), facets=zone), replace(step, facets=facets)


class _Documents(etree.Resolver):
    """Serves the written schemas by their numbers, so that libxml2 opens no file."""

    def __init__(self, texts: list[str]) -> None:
        self._texts = texts

    def resolve(self, url, public_id, context):  # type: ignore[no-untyped-def]
        return self.resolve_string(self._texts[int(url.rpartition(":")[2])], context)


class _SchemaWriter:
    """Writes the reader's model back as XML Schema, one document a namespace."""

    def __init__(self, schema: Schema, nodes: list[Node] | None, indexes: MemberIndexes) -> None:
        """It writes what the elements of some messages can touch or, given None, everything."""
        self._schema, self._indexes = schema, indexes
        self._is_whole = nodes is None
        nodes = nodes or []
        self._used = dict.fromkeys(parsed(name) for node in nodes for name in (node.tag, *node.keys()))
        # The heads of a used element's substitution groups decide where it may stand.
        members = list(self._used)
        for member in members:
            head = schema.elements[member].substitution_group if member in schema.elements else None
            if head and head not in self._used:
                self._used[head] = None
                members.append(head)
        self._named_types = [resolve_name(node, name) for node in nodes if (name := node.get(_XSI_TYPE))]
        self._prefixes = {ns.XSD: "xs", ns.XML: "xml"}
        # The namespace of the document that is being written, and the namespaces that each document mentions.
        self._writing = ""
        self._mentioned: dict[str, set[str]] = {}
        self._wanted: list[tuple[str, QName]] = []
        self._between: dict[QName, ComplexType] = {}
        self._seen: set[tuple[str, QName]] = set()

    def _is_used(self, name: QName) -> bool:
        return self._is_whole or name in self._used

    def compile(self, roots: Sequence[Element]) -> etree.XMLSchema:
        components: dict[str, list[str]] = {root.name.namespace: [] for root in roots} or {"": []}
        for root in roots:
            self._writing = root.name.namespace
            if root.type is not None:
                # An RPC wrapper, or a part that has a type, is declared nowhere else.
                self._seen.add(("element", root.name))
                components[root.name.namespace].append(self._element(root))
        for kind, names, defined in (
            ("element", self._used, self._schema.elements),
            ("attribute", self._used, self._schema.attributes),
            ("type", self._named_types, self._schema.types),
        ):
            for name in defined if self._is_whole else filter(defined.__contains__, names):
                self._refer(kind, name)
        for kind, name in self._wanted:
            self._writing = name.namespace
            components.setdefault(name.namespace, []).append(self._component(kind, name))
        numbers = {namespace: number for number, namespace in enumerate(components)}
        # The first document loads all the others.
        self._mentioned.setdefault(next(iter(components)), set()).update(components)
        texts = [self._document(namespace, written, numbers) for namespace, written in components.items()]
        parser = etree.XMLParser(no_network=True)
        parser.resolvers.add(_Documents(texts))
        return etree.XMLSchema(etree.fromstring(texts[0], parser, base_url="schema:0"))

    def _document(self, namespace: str, components: list[str], numbers: dict[str, int]) -> str:
        mentioned = sorted(self._mentioned.get(namespace, ()))
        imports = (
            _tag("import", namespace=other or None, schemaLocation=f"schema:{numbers[other]}")
            for other in mentioned
            if other != namespace and other in numbers
        )
        prefixes = {
            f"xmlns:{self._prefixes[uri]}": uri for uri in (ns.XSD, *mentioned) if uri in self._prefixes
        }
        return _tag(
            "schema",
            "".join((*imports, *components)),
            targetNamespace=namespace or None,
            **prefixes,
        )

    def _prefixed(self, name: QName) -> str:
        self._mentioned.setdefault(self._writing, set()).add(name.namespace)
        if not name.namespace:
            return name.local
        return f"{self._prefixes.setdefault(name.namespace, f'n{len(self._prefixes)}')}:{name.local}"

    def _refer(self, kind: str, name: QName) -> str:
        if kind == "type" and name.namespace in ENCODINGS:
            name = QName(ns.XSD, built_in_name(name) or "anyType")
        if name.namespace == ns.XSD and name.local in (_OWN_TYPES if self._is_whole else XSD10_EQUIVALENTS):
            name = QName(_OWN_NAMESPACE, name.local)
        if (kind, name) not in self._seen and name.namespace != ns.XSD:
            self._seen.add((kind, name))
            self._wanted.append((kind, name))
        return self._prefixed(name)

    def _component(self, kind: str, name: QName) -> str:
        """An undefined name that the message needs is left undefined, so that no verdict is given."""
        schema = self._schema
        if name in self._between:
            return self._type(self._between[name], name.local)
        if name.namespace == _OWN_NAMESPACE:
            base, pattern = _OWN_TYPES[name.local]
            restriction = _tag("restriction", _tag("pattern", value=pattern), base=f"xs:{base}")
            return _tag("simpleType", restriction, name=name.local)
        if kind == "type" and name in schema.types:
            return self._type(schema.types[name], name.local)
        if kind == "group" and name in schema.groups:
            definition = schema.groups[name]
            return _tag("group", _tag(definition.compositor, self._members(definition)), name=name.local)
        if kind == "attributeGroup" and name in schema.attribute_groups:
            return _tag(kind, self._attributes(schema.attribute_groups[name]), name=name.local)
        if kind == "element" and name in schema.elements:
            element = schema.elements[name]
            head = element.substitution_group if self._is_used(name) else None
            return self._element(
                element, abstract=_flag(element.abstract), substitutionGroup=head and self._refer(kind, head)
            )
        if kind == "attribute" and name in schema.attributes:
            return self._attribute(schema.attributes[name])
        if kind == "element" and self._is_whole:
            return _tag(kind, name=name.local, abstract="true")
        is_unused = kind in ("element", "attribute") and not self._is_used(name)
        return _tag(kind, name=name.local) if is_unused or name.namespace == ns.XML else ""

    def _typed(self, kind: str, declared: Type | None, more: str = "", /, **attributes: object) -> str:
        if isinstance(declared, QName):
            return _tag(kind, more, type=self._refer("type", declared), **attributes)
        return _tag(kind, (self._type(declared) if declared else "") + more, **attributes)

    def _element(self, element: Element, **attributes: object) -> str:
        if not self._is_used(element.name):
            return _tag("element", name=element.name.local, **attributes)
        return self._typed(
            "element",
            element.type,
            self._identity_constraints(element),
            name=element.name.local,
            nillable=_flag(element.nillable),
            default=element.default,
            fixed=element.fixed,
            block=" ".join(element.block) or None,
            **attributes,
        )

    def _identity_constraints(self, element: Element) -> str:
        def path(expanded: str) -> str:
            return re.sub(r"\{([^}]*)\}", lambda match: self._prefixed(QName(match[1], "")), expanded)

        return "".join(
            _tag(
                constraint.kind,
                _tag("selector", xpath=path(constraint.selector))
                + "".join(_tag("field", xpath=path(field)) for field in constraint.fields),
                name=constraint.name.local,
                refer=constraint.refer and self._prefixed(constraint.refer),
            )
            for constraint in element.identity_constraints
        )

    def _attribute(self, attribute: Attribute, **attributes: object) -> str:
        if self._is_used(attribute.name):
            attributes |= {"default": attribute.default, "fixed": attribute.fixed}
        if attribute.type is None:
            return _tag("attribute", ref=self._refer("attribute", attribute.name), **attributes)
        declared = attribute.type if self._is_used(attribute.name) else None
        return self._typed("attribute", declared, name=attribute.name.local, **attributes)

    def _attributes(self, attributes: Attributes) -> str:
        written = []
        for member in self._needed(attributes.members):
            if isinstance(member, Attribute):
                form = "qualified" if member.type and member.name.namespace else None
                written.append(self._attribute(member, use=member.use, form=form))
            elif member.namespace not in ENCODINGS:
                written.append(_tag("attributeGroup", ref=self._refer("attributeGroup", member)))
        if wildcard := attributes.wildcard:
            written.append(
                _tag("anyAttribute", namespace=wildcard.namespace, processContents=wildcard.process_contents)
            )
        return "".join(written)

    def _particle(self, particle: Particle) -> str:
        if particle.max_occurs == 0:
            # libxml2 lets such a particle match once.
            return ""
        occurs = _occurs(particle)
        if isinstance(particle, Element):
            if particle.type is None and particle.name == INLINE_SCHEMA:
                # In a long run, a message that has one is refused here, and so left to the walk.
                namespace = _OWN_NAMESPACE if self._is_whole else ns.XSD
                return _tag("any", namespace=namespace, processContents="skip", **occurs)
            if particle.type is None:
                return _tag("element", ref=self._refer("element", particle.name), **occurs)
            return self._element(particle, form="qualified" if particle.name.namespace else None, **occurs)
        if isinstance(particle, Wildcard):
            return _tag(
                "any", namespace=particle.namespace, processContents=particle.process_contents, **occurs
            )
        if isinstance(particle, Group):
            return _tag(particle.compositor, self._members(particle), **occurs)
        return _tag("group", ref=self._refer("group", particle.name), **occurs)

    def _members(self, group: Group) -> str:
        return "".join(map(self._particle, self._needed(group.particles, group.compositor == "choice")))

    def _needed(self, members: Sequence[_Member], is_choice: bool = False) -> list[_Member]:
        """The members that have a say in this message. Each list is indexed once for all messages."""
        if self._is_whole:
            return list(members)
        if id(members) not in self._indexes:
            self._indexes[id(members)] = members, _index(members, is_choice)
        _, (always, by_name) = self._indexes[id(members)]
        positions = always.union(*(by_name[name] for name in by_name.keys() & self._used.keys()))
        return [members[position] for position in sorted(positions)]

    def _type(self, definition: ComplexType | SimpleType, name: str | None = None) -> str:
        if isinstance(definition, SimpleType):
            return _tag("simpleType", self._simple_derivation(definition), name=name)
        if definition.array_item:
            item = Element(ARRAY_ITEM, definition.array_item, 0, UNBOUNDED, True, definition.place)
            return _tag("complexType", _tag("sequence", self._particle(item)), name=name)
        if definition.text and definition.base and (steps := _zone_and_rest(definition.text)):
            # Simple content is restricted in two steps by way of a type in between.
            zoned, rest = steps
            between = QName(_OWN_NAMESPACE, f"zoned{len(self._between)}")
            self._between[between] = replace(definition, text=zoned, abstract=False, block=frozenset())
            return self._type(replace(definition, base=between, text=replace(rest, bases=(between,))), name)
        content = self._particle(definition.content) if definition.content else ""
        if text := definition.text:
            inner = [base for base in text.bases if isinstance(base, SimpleType)]
            content = "".join(map(self._type, inner)) + self._facets(text)
        content += self._attributes(definition.attributes)
        if definition.base and definition.derivation:
            derived = _tag(definition.derivation, content, base=self._refer("type", definition.base))
            content = _tag("simpleContent" if definition.simple_content else "complexContent", derived)
        # An anonymous type gets its schema's blockDefault, but may not state a block.
        block = " ".join(definition.block) if name and definition.block else None
        return _tag(
            "complexType",
            content,
            name=name,
            mixed=_flag(definition.mixed),
            abstract=_flag(definition.abstract),
            block=block,
        )

    def _simple_derivation(self, definition: SimpleType) -> str:
        named = " ".join(self._refer("type", base) for base in definition.bases if isinstance(base, QName))
        inner = "".join(self._type(base) for base in definition.bases if isinstance(base, SimpleType))
        if steps := _zone_and_rest(definition):
            zoned, rest = steps
            return self._simple_derivation(replace(rest, bases=(zoned,)))
        attribute = {"restriction": "base", "list": "itemType", "union": "memberTypes"}[definition.variety]
        return _tag(definition.variety, inner + self._facets(definition), **{attribute: named or None})

    def _facets(self, definition: SimpleType) -> str:
        single = dict(definition.facets)
        if not definition.patterns and single.get("explicitTimezone") in TIMEZONE_PATTERNS:
            single["pattern"] = TIMEZONE_PATTERNS[single.pop("explicitTimezone")]
        patterns = definition.patterns
        if self._is_whole:
            patterns = tuple(flat for pattern in patterns for flat in flat_patterns(pattern))
        facets = [
            *single.items(),
            *(("pattern", pattern) for pattern in patterns),
            *(("enumeration", value) for value in definition.enumeration),
        ]
        return "".join(_tag(name, value=value) for name, value in facets)
