"""All of a contract's schema components as validation sees them: resolved, to a limited depth.

What is undefined, circular, too deep or from a namespace that toolkits know by heart is unknown. The checks say
nothing that an unknown part could overturn.
"""

import weakref
from functools import cached_property, partial

from wsap_metrics.contract import namespaces as ns
from wsap_metrics.contract.schema import (
    ANY_TYPE,
    Attribute,
    ComplexType,
    Element,
    QName,
    Schema,
    SimpleType,
)
from wsap_metrics.schema.complex_types import ComplexTypes, EffectiveType
from wsap_metrics.schema.content import Content, ContentExpander
from wsap_metrics.schema.derivations import Type, TypeHierarchy
from wsap_metrics.schema.memo import MAX_DEPTH, Memo
from wsap_metrics.schema.values import datatypes
from wsap_metrics.schema.values.datatypes import Datatype
from wsap_metrics.schema.values.verdicts import differ


class Components:
    def __init__(self, schema: Schema) -> None:
        self.schema = schema
        self.hierarchy = TypeHierarchy(schema)
        self.complex_types = ComplexTypes(schema, self.hierarchy, MAX_DEPTH)
        self.contents = ContentExpander(schema)
        # A bound method would make a cycle, and keep the whole contract in memory until Python's collector ran.
        self.datatypes = Memo(partial(Components._build_datatype, weakref.proxy(self)))

    def datatype(self, reference: Type | None) -> Datatype | None:
        """A simple type, or the simple content of a complex one."""
        found = self.hierarchy.definition(reference)
        if isinstance(found, ComplexType):
            found = self.complex_types.effective(found).text
        if isinstance(found, SimpleType):
            return self.datatypes(found)
        return datatypes.built_in(found.local) if isinstance(found, QName) and found != ANY_TYPE else None

    def content(self, effective: EffectiveType) -> Content | None:
        """None if the type declares no child elements."""
        return self.contents.joined(effective.particles, effective.compositor)

    def element(self, particle: Element) -> Element | None:
        """The declaration that a particle is, or refers to."""
        return self.schema.elements.get(particle.name) if particle.type is None else particle

    def attribute(self, use: Attribute) -> Attribute | None:
        return self.schema.attributes.get(use.name) if use.type is None else use

    @cached_property
    def uses_ids(self) -> bool:
        return any(("type", QName(ns.XSD, "ID")) in document.references for document in self.schema.documents)

    def changes_fixed_value(self, declared: Type | None, old: str | None, new: str | None) -> bool:
        if old is None or new is None:
            return old is not None
        return differ(self.datatype(declared) or datatypes.ANY_VALUE, old, new)

    def _build_datatype(self, definition: SimpleType) -> Datatype | None:
        bases = [self.datatype(base) for base in definition.bases]
        known = tuple(filter(None, bases))
        if len(known) < len(bases):
            return None
        if definition.variety == "restriction":
            return known[0].restricted(definition)
        return datatypes.combined(definition, known)
