"""Checking an element against the shapes, and telling each mismatch in words.

Unlike libxml2, this reads the structures of XSD 1.1, and needs only those parts of a contract that a message
touches. libxml2 still judges each value, but for its patterns.
"""

from collections.abc import Callable, Iterable
from functools import lru_cache

from lxml import etree

from wsap.messages.content.matcher import UndecidedError
from wsap.messages.instances.xml import XSI
from wsap.messages.names import INLINE_SCHEMA, parsed
from wsap.messages.shapes.fields import attribute_field, element_field
from wsap.messages.shapes.model import Field, LabelledWildcard, Owner, Shape
from wsap.messages.shapes.resolver import ShapeResolver
from wsap.messages.validators.children import TOO_INTRICATE, Children, Misfit, Reading, Steps
from wsap.messages.validators.mismatches import UNCHECKED, NodeMismatch, quoted, refusal_of, wrong_namespace
from wsap_metrics.contract import namespaces as ns
from wsap_metrics.contract.schema import ANY_TYPE, Element, QName
from wsap_metrics.contract.source import Node
from wsap_metrics.reading.parsing.scope import resolve_name
from wsap_metrics.schema.values.built_ins import QUALIFIED_NAMES, built_in_name
from wsap_metrics.schema.values.datatypes import Datatype
from wsap_metrics.schema.values.libxml2 import SPACES
from wsap_metrics.schema.values.verdicts import acceptor, accepts, differ
from wsap_metrics.validation.syntax.xsd_grammar import XSD10_GRAMMAR, XSD11_GRAMMAR

_XSI_TYPE = f"{{{XSI}}}type"
_XSI_NIL = f"{{{XSI}}}nil"
_XSI_ATTRIBUTES = {
    QName(XSI, name) for name in ("type", "nil", "schemaLocation", "noNamespaceSchemaLocation")
}
_MEDIA_TYPE = QName(ns.XMLMIME, "contentType")
# Contracts use these without supplying their schemas.
_STANDARD_ATTRIBUTES = {_MEDIA_TYPE, *(QName(ns.XML, name) for name in ("lang", "space", "base", "id"))}
ENCRYPTED_DATA = "{http://www.w3.org/2001/04/xmlenc#}EncryptedData"
XOP_INCLUDE = "{http://www.w3.org/2004/08/xop/include}Include"
_STAND_INS: dict[object, str] = {
    ENCRYPTED_DATA: "its content is encrypted",
    XOP_INCLUDE: "its content is an attachment that the file does not hold",
}
_IN_CONTEXT = ("ID", "IDREF", "IDREFS")
_SCHEMA_ATTRIBUTES = XSD10_GRAMMAR.constructs["schema"].attributes
_KEYS = ("key of ", "keyref of ", "unique of ")
_REMEMBERED = 1 << 16
# The readings of this many lists of children are remembered. A long list seldom comes again.
_REMEMBERED_LISTS = 4096
_LONG_LIST = 100


def xsd11_verdicts(resolver: ShapeResolver, root: Element, messages: Iterable[str]) -> set[bool]:
    """Whether each message is valid. The set is empty if that cannot be told of one."""
    walker, verdicts = Walker(resolver), set()
    for message in messages:
        try:
            node = etree.fromstring(message)
        except etree.XMLSyntaxError:
            return set()
        name = parsed(node.tag)
        field = (
            element_field(resolver.schema, root, "") if name == root.name else resolver.global_element(name)
        )
        kinds = {mismatch.kind for mismatch in walker.mismatches(node, field)} if field else {"undeclared"}
        if kinds == {UNCHECKED} or (not kinds and walker.keyed):
            return set()
        verdicts.add(not kinds)
    return verdicts


def _is_media_type(attribute: QName, shape: Shape) -> bool:
    """The binary types of xmlmime have this attribute, whether or not their schema was supplied."""
    while shape.base:
        shape = shape.base
    return attribute == _MEDIA_TYPE and shape.name is not None and shape.name.namespace == ns.XMLMIME


def _lacks_a_prefix(node: Node, datatype: Datatype, text: str) -> bool:
    """Whether a text can be read only as qualified names, of which one has a prefix that is not declared."""
    if not datatype.may_hold_names:
        return False
    if not datatype.members:
        return resolve_name(node, text).namespace.startswith(ns.UNDECLARED)
    if datatype.variety == "list":
        return any(_lacks_a_prefix(node, datatype.members[0], item) for item in text.split())
    takers = [member for member in datatype.alternatives if accepts(member, text) is not False]
    return bool(takers) and all(_lacks_a_prefix(node, member, text) for member in takers)


def _looks_like_schema(node: Node) -> bool:
    """Only its outermost level is looked at."""
    texts = (node.text, *(child.tail for child in node))
    return (
        not any(text and text.strip(SPACES) for text in texts)
        and all(
            child.tag in XSD11_GRAMMAR.child_roles["schema"] for child in node.iterchildren(etree.Element)
        )
        and all(name in _SCHEMA_ATTRIBUTES or parsed(name).namespace not in ("", XSI) for name in node.attrib)
    )


class Walker:
    def __init__(self, resolver: ShapeResolver) -> None:
        self._resolver = resolver
        self._steps = Steps()
        self._acceptor = lru_cache(_REMEMBERED)(acceptor)
        self._shape = lru_cache(_REMEMBERED)(resolver.shape)
        self._text_test = lru_cache(_REMEMBERED)(self._plain_test)
        self._plain = lru_cache(_REMEMBERED)(self._plain_shape)
        self._readings = lru_cache(_REMEMBERED_LISTS)(self._read)
        self._anything = Field(ANY_TYPE, ANY_TYPE, "", resolver.place, Owner("", resolver.place))
        self._found: list[NodeMismatch] = []
        self._ids: set[str] = set()
        self._references: list[tuple[Node, Field, str]] = []
        # Of the last walk: a declaration that has keys, which are not evaluated here.
        self.keyed: Field | None = None
        self.elements_walked = 0

    def mismatches(self, node: Node, field: Field) -> list[NodeMismatch]:
        """The element's own name is not compared with the field's."""
        self._found, self._ids, self._references, self.keyed = [], set(), [], None
        try:
            self._element(node, field)
        except RecursionError:
            self._unchecked(node, field, "it is nested too deeply")
        # An ID may be in a part that could not be read.
        for holder, declared, text in () if self._found else self._references:
            if not self._ids.issuperset(text.split()):
                self._invalid(holder, declared, "refers to an ID that no element has", text)
        return self._found

    def _report(self, kind: str, node: Node, field: Field, predicate: str, value: str | None = None) -> None:
        attribute = field.name if field.is_attribute else None
        subject = f"the attribute {quoted(attribute)} of {quoted(node)}" if attribute else quoted(node)
        self._found.append(NodeMismatch(kind, node, f"{subject} {predicate}", field.place, value, attribute))

    def _invalid(self, node: Node, field: Field, predicate: str, value: str | None = None) -> None:
        self._report("invalid-value", node, field, predicate, value)

    def _unchecked(self, node: Node, field: Field, reason: str) -> None:
        self._report(UNCHECKED, node, field, f"cannot be checked: {reason}")

    def _element(self, node: Node, field: Field) -> None:
        self.elements_walked += 1
        is_bare = not node.keys()
        if is_bare and not len(node) and (test := self._text_test(field)) and test(node.text or ""):
            return
        shape = (is_bare and self._plain(field)) or self._checked_shape(node, field)
        if shape is None:
            return
        text, children = node.text or "", []
        if len(node):
            children = list(node.iterchildren(etree.Element))
            text += "".join([child.tail or "" for child in node])
        if is_bare or not self._is_nil(node, field, is_empty=not (text or children)):
            self._content(node, field, shape, text, children)

    def _checked_shape(self, node: Node, field: Field) -> Shape | None:
        """Check an element's type and attributes. None if its content cannot be checked."""
        if field.type is None and field.name == INLINE_SCHEMA:
            if not _looks_like_schema(node):
                self._invalid(node, field, "is not an XML Schema")
            return None
        shape = self._actual_type(node, field)
        if shape is None or not self._is_known(node, field, shape):
            return None
        if field.abstract:
            self._report("wrong-type", node, field, "is abstract: send an element of its substitution group")
            return None
        if shape.abstract:
            self._report(
                "wrong-type", node, field, "has an abstract type, so xsi:type must name a concrete one"
            )
            return None
        if shape.attributes or node.attrib:
            self._attributes(node, field, shape)
        return shape

    def _plain_shape(self, field: Field) -> Shape | None:
        """Its shape if, for an element with no attributes, there is nothing to check but the content."""
        shape = self._shape(field)
        has_more = (
            (field.constraints or field.abstract or field.fixed is not None)
            or (shape.constraints or shape.abstract or shape.undefined or shape.array_rank)
            or any(attribute.required for attribute in shape.attributes.values())
        )
        return None if has_more else shape

    def _plain_test(self, field: Field) -> Callable[[str], bool | None] | None:
        """Most elements are valid if only their text is."""
        shape = self._plain(field)
        datatype = shape.text if shape else None
        if datatype is None or datatype.built_in in _IN_CONTEXT or datatype.may_hold_names:
            return None
        return self._acceptor(datatype)

    def _is_known(self, node: Node, field: Field, shape: Shape) -> bool:
        if shape.undefined:
            namespace, local = min(shape.undefined)
            where = namespace.removeprefix(ns.UNDECLARED) or "no namespace"
            self._unchecked(node, field, f"the contract does not define {local} ({where})")
        elif shape.array_rank:
            self._unchecked(node, field, "it is an array of SOAP encoding")
        elif field.constraints or shape.constraints:
            if all(words.startswith(_KEYS) for words in field.constraints | shape.constraints):
                self.keyed = self.keyed or field
            else:
                self._unchecked(
                    node, field, "wsap does not evaluate the assertions and alternatives of XSD 1.1"
                )
                # An alternative may give it another type.
                return not any(words.startswith("alternative") for words in field.constraints)
        return not (shape.undefined or shape.array_rank)

    def _actual_type(self, node: Node, field: Field) -> Shape | None:
        """None if xsi:type names a type that may not stand here."""
        declared = self._shape(field)
        stated = node.get(_XSI_TYPE)
        if stated is None or declared.undefined:
            return declared
        name, hierarchy = resolve_name(node, stated), self._resolver.hierarchy
        if name.namespace.startswith(ns.UNDECLARED):
            self._report("wrong-type", node, field, "has an xsi:type whose prefix is not declared", stated)
        elif hierarchy.definition(name) is None and not built_in_name(name):
            if name.namespace in self._resolver.missing_namespaces:
                return self._resolver.shape_of(name)
            self._report(
                "wrong-type", node, field, "has an xsi:type that the contract does not define", stated
            )
        elif hierarchy.is_underived(name, field.type, field.block | declared.block):
            own = declared.name.local if declared.name else "its own type"
            self._report("wrong-type", node, field, f"has an xsi:type that may not stand for {own}", stated)
        else:
            return self._resolver.shape_of(name)
        return None

    def _is_nil(self, node: Node, field: Field, is_empty: bool) -> bool:
        stated = node.get(_XSI_NIL)
        if stated is None:
            return False
        is_nil = stated.strip() in ("true", "1")
        if not field.nillable or (is_nil and field.fixed is not None):
            self._invalid(node, field, "has xsi:nil, but is not nillable")
        elif is_nil and not is_empty:
            self._invalid(node, field, "is nil, and so must be empty")
        elif not is_nil and stated.strip() not in ("false", "0"):
            self._invalid(node, field, "has an xsi:nil that is not a boolean", stated)
        return is_nil

    def _content(self, node: Node, field: Field, shape: Shape, text: str, children: list[Node]) -> None:
        tags = tuple([child.tag for child in children])
        for tag in filter(_STAND_INS.__contains__, tags):
            if not shape.content.mentions(parsed(tag)):
                self._unchecked(node, field, _STAND_INS[tag])
                return
        if shape.text and children:
            self._report("unexpected-element", node, field, "must hold a value, and no elements")
        elif shape.text:
            self._value(node, field, shape.text, text or field.fixed or field.default or "")
        else:
            if text.strip(SPACES) and not shape.mixed:
                self._invalid(node, field, "may not hold text")
            elif shape.mixed and field.fixed is not None and (children or text not in ("", field.fixed)):
                self._invalid(node, field, f"must be '{field.fixed}'")
            read = self._readings if len(tags) < _LONG_LIST else self._read
            self._children(node, field, shape, children, read(node.tag, tags, field, shape))

    def _value(self, node: Node, field: Field, datatype: Datatype, text: str) -> None:
        fixed = field.fixed
        if _lacks_a_prefix(node, datatype, text):
            self._invalid(node, field, "has a prefix that is not declared", text)
            return
        if datatype.primitive in QUALIFIED_NAMES and fixed is not None:
            datatype, fixed = (
                datatype.limited_to(datatype.canonical(fixed, field.declaration.place.node)),
                None,
            )
        verdict = self._acceptor(datatype)(datatype.canonical(text, node) if datatype.enumeration else text)
        if verdict is None:
            self._unchecked(node, field, "its type cannot be evaluated")
        elif not verdict:
            self._invalid(node, field, refusal_of(datatype, text, self._acceptor), text)
        elif fixed is not None and differ(datatype, fixed, text):
            self._invalid(node, field, f"must be '{fixed}'", text)
        elif datatype.built_in == "ID":
            if text.strip() in self._ids and field.is_attribute:
                self._invalid(node, field, "repeats an ID", text)
            self._ids.add(text.strip())
        elif datatype.built_in in ("IDREF", "IDREFS"):
            self._references.append((node, field, text))

    def _attributes(self, node: Node, field: Field, shape: Shape) -> None:
        given = {parsed(name): text for name, text in node.items()}
        absent = [declared for name, declared in shape.attributes.items() if name not in given]
        for name, text in given.items():
            if declared := shape.attributes.get(name):
                self._attribute(node, declared, text)
            elif (
                name in _XSI_ATTRIBUTES
                or _is_media_type(name, shape)
                or self._fits_wildcard(node, shape, name, text)
            ):
                continue
            elif twin := next((declared for declared in absent if declared.name.local == name.local), None):
                absent.remove(twin)
                words = f"the attribute {wrong_namespace(name, twin.name)}"
                self._found.append(NodeMismatch("wrong-namespace", node, words, twin.place, None, name))
            else:
                words = f"{quoted(node)} may not have the attribute {quoted(name)}"
                self._found.append(NodeMismatch("unexpected-attribute", node, words, field.place, None, name))
        for declared in absent:
            if declared.required:
                self._report("missing-attribute", node, declared, "is missing")

    def _fits_wildcard(self, node: Node, shape: Shape, name: QName, text: str) -> bool:
        wildcard = shape.any_attribute
        if wildcard is None or not wildcard.names.admits(name):
            return False
        declaration = self._resolver.schema.attributes.get(name)
        if declaration is None or wildcard.process_contents == "skip":
            return wildcard.process_contents != "strict" or name in _STANDARD_ATTRIBUTES
        self._attribute(node, attribute_field(self._resolver.schema, declaration, ""), text)
        return True

    def _attribute(self, node: Node, field: Field, text: str) -> None:
        if field.type is None and field.name in _STANDARD_ATTRIBUTES:
            return
        shape = self._shape(field)
        if self._is_known(node, field, shape) and shape.text:
            self._value(node, field, shape.text, text)

    def _children(
        self, node: Node, field: Field, shape: Shape, children: list[Node], readings: list[Reading]
    ) -> None:
        try:
            for position, reading in readings:
                child = node if position is None else children[position]
                if isinstance(reading, Field):
                    if shape.namesakes and not len(child):
                        self._as_any_of(child, shape.declarations(reading.name))
                    else:
                        self._element(child, reading)
                elif isinstance(reading, Misfit):
                    self._found.append(NodeMismatch(reading.kind, child, reading.words, reading.declaration))
                else:
                    self._in_wildcard(child, reading, shape)
        except UndecidedError:
            self._unchecked(node, field, TOO_INTRICATE)

    def _read(self, parent: object, tags: tuple[object, ...], field: Field, shape: Shape) -> list[Reading]:
        return Children(parent, tags, shape, shape.place or field.place, self._steps).read()

    def _as_any_of(self, node: Node, fields: list[Field]) -> None:
        """Declarations of one name share their type, but one may be nillable or fixed where another is not."""
        before = len(self._found)
        for field in fields:
            del self._found[before:]
            self._element(node, field)
            if len(self._found) == before:
                return

    def _in_wildcard(self, node: Node, wildcards: list[LabelledWildcard], parent: Shape) -> None:
        # Only xs:anyType has a wildcard that its shape does not list.
        modes = {wildcard.process_contents for wildcard in wildcards} or {"lax"}
        name = parsed(node.tag)
        if modes == {"skip"}:
            return
        field = self._resolver.global_element(name)
        # Which wildcard takes it is not followed, nor whether its type agrees with a declared namesake's.
        if len(modes) > 1 or (name in parent.elements and self._resolver.has_xsd11_structures):
            raise UndecidedError
        if field:
            self._element(node, field)
        elif name.namespace in self._resolver.missing_namespaces and name != INLINE_SCHEMA:
            words = f"{quoted(name)} cannot be checked: the import of its namespace is missing"
            self._found.append(NodeMismatch(UNCHECKED, node, words, parent.place))
        elif _XSI_TYPE in node.attrib and (modes != {"lax"} or self._has_known_type(node)):
            self._element(node, self._anything)
        elif modes == {"lax"}:
            for attribute, text in node.items():
                if declaration := self._resolver.schema.attributes.get(parsed(attribute)):
                    self._attribute(node, attribute_field(self._resolver.schema, declaration, ""), text)
            for child in node.iterchildren(etree.Element):
                self._in_wildcard(child, [], Shape(""))
        elif name != INLINE_SCHEMA:
            words = f"{quoted(name)} is not declared, and the wildcard that holds it is strict"
            self._found.append(NodeMismatch("unexpected-element", node, words, wildcards[0].place))

    def _has_known_type(self, node: Node) -> bool:
        return self._resolver.hierarchy.definition(resolve_name(node, node.get(_XSI_TYPE, ""))) is not None
