"""Complex types: whether one may extend or restrict its base as it does."""

from collections.abc import Iterator

from msgspec.structs import replace

from wsap_metrics.contract.schema import (
    ANY_TYPE,
    Attribute,
    ComplexType,
    Element,
    Group,
    GroupRef,
    QName,
    SimpleType,
)
from wsap_metrics.contract.source import Place
from wsap_metrics.schema.attributes import AttributeSet
from wsap_metrics.schema.complex_types import EffectiveType
from wsap_metrics.schema.components import Components
from wsap_metrics.schema.content import is_all_group, is_emptiable, own_particle
from wsap_metrics.schema.derivations import Type
from wsap_metrics.validation.constraints.content_models import (
    content_problems,
    repeated_all_problems,
)
from wsap_metrics.validation.constraints.restrictions import content_mismatch
from wsap_metrics.validation.constraints.simple_types import facet_problems
from wsap_metrics.validation.problems import Problem, describe, position, sentence

_NARROW_ONLY = "A restriction may only narrow its base. Change the base, or extend it."


def complex_type_problems(
    complex_type: ComplexType, components: Components, malformed: set[Place]
) -> Iterator[Problem]:
    """`malformed` has the types with problems of syntax, whose meaning is too unsure to compare with a base."""
    if complex_type.content and complex_type.content.max_occurs != 1:
        yield from repeated_all_problems(complex_type.content, components)
    complex_types = components.complex_types
    if complex_type.base is None:
        # Most types have no base, and this is all that can be wrong with them.
        if particle := own_particle(complex_type):
            yield from content_problems(components.contents.expanded(particle), components)
        if len(complex_type.attributes.members) > 1:
            yield from attribute_set_problems(
                complex_types.own_attributes(complex_type.attributes), components
            )
        return
    effective = complex_types.effective(complex_type)
    if complex_type.place in complex_types.cycles:
        yield _problem(complex_type, "circular", "is derived from itself", "Base it on another type.")
    if complex_type.content and (content := components.content(effective)):
        yield from content_problems(content, components)
    if complex_type.attributes.members:
        yield from attribute_set_problems(effective.attributes, components)
    base = components.hierarchy.definition(complex_type.base)
    if (
        base
        and complex_type.place not in malformed
        and (isinstance(base, QName) or base.place not in malformed)
    ):
        derivation = _Derivation(complex_type, effective, base, components)
        if derivation.inherited.known:
            yield from derivation.problems()


def _problem(complex_type: ComplexType, kind: str, mistake: str, advice: str) -> Problem:
    return Problem(complex_type.place, kind, sentence(f"{describe(complex_type.place)} {mistake}"), advice)


def attribute_set_problems(attributes: AttributeSet, components: Components) -> Iterator[Problem]:
    for first, second in attributes.clashes:
        yield _second_attribute(first, second)
    if components.uses_ids:
        ids = [use for use in attributes.uses.values() if use.use != "prohibited" and _is_id(use, components)]
        if len(ids) > 1:
            message = (
                f"The attributes {ids[0].name.local} and {ids[1].name.local} of one element are both an xs:ID"
            )
            yield Problem(
                ids[1].place, "id", message, "Give one of them another type.", allowed_in_xsd11=True
            )


def _is_id(use: Attribute, components: Components) -> bool:
    declaration = components.attribute(use)
    datatype = components.datatype(declaration.type) if declaration else None
    return datatype is not None and datatype.built_in == "ID"


def _second_attribute(first: Attribute, second: Attribute) -> Problem:
    message = (
        f"The attribute {second.name.local} is already declared, at {position(first.place, second.place)}"
    )
    return Problem(second.place, "duplicate", message, "Remove one of the two, or rename it.")


class _Derivation:
    def __init__(
        self, derived: ComplexType, effective: EffectiveType, base: Type, components: Components
    ) -> None:
        self._derived = derived
        self._effective = effective
        self._base = base
        self._components = components
        self.inherited = components.complex_types.inherited(derived)

    @property
    def _base_name(self) -> str:
        base = self._base
        return f"xs:{base.local}" if isinstance(base, QName) else base.place.node.get("name", "")

    def _problem(self, kind: str, mistake: str, advice: str) -> Problem:
        verb = "extends" if self._derived.derivation == "extension" else "restricts"
        return _problem(self._derived, kind, f"{verb} {self._base_name}, {mistake}", advice)

    def problems(self) -> Iterator[Problem]:
        derived, base = self._derived, self._base
        if not isinstance(base, QName) and derived.derivation in base.final:
            yield self._problem(
                "final", "which is final", "Build it on another type, or remove `final` there."
            )
        if problem := self._wrong_kind_of_base():
            yield problem
        elif derived.derivation == "extension":
            yield from self._extension()
        elif base != ANY_TYPE or derived.simple_content:
            yield from self._restricted_attributes()
            yield from self._restricted_text() if derived.simple_content else self._restricted_content()
            yield from self._restricted_open_content()

    def _wrong_kind_of_base(self) -> Problem | None:
        derived, inherited = self._derived, self.inherited
        if not isinstance(self._base, ComplexType) and self._base != ANY_TYPE:
            if not derived.simple_content:
                return self._problem("base", "a simple type, in xs:complexContent", "Use xs:simpleContent.")
            if derived.derivation == "restriction":
                advice = "Restrict it in an xs:simpleType, and extend that with the attributes."
                return self._problem("base", "a simple type, in xs:simpleContent", advice)
        elif derived.simple_content and not inherited.simple_content:
            content = self._components.content(inherited)
            may_be_text = inherited.mixed and (content is None or is_emptiable(content.group))
            if not (may_be_text and self._own_text_type()):
                return self._problem("base", "which has no simple content", "Use xs:complexContent.")
        elif inherited.simple_content and not self._effective.simple_content:
            advice = "Use xs:simpleContent. A type that holds a value cannot also hold elements."
            return self._problem("base", "which has simple content, in xs:complexContent", advice)
        return None

    def _own_text_type(self) -> SimpleType | None:
        """The xs:simpleType inside a restriction of simple content."""
        text = self._derived.text
        return text.bases[0] if text and isinstance(text.bases[0], SimpleType) else None

    def _extension(self) -> Iterator[Problem]:
        derived, inherited, components = self._derived, self.inherited, self._components
        if derived.attributes.members:
            for name, use in components.complex_types.own_attributes(derived.attributes).uses.items():
                first = inherited.attributes.uses.get(name)
                if first and first is not use and "prohibited" not in (first.use, use.use):
                    yield _second_attribute(first, use)
        if derived.simple_content or self._base == ANY_TYPE:
            return
        own = own_particle(derived)
        if (
            (own or derived.mixed)
            and (inherited.particles or inherited.mixed)
            and derived.mixed != inherited.mixed
        ):
            mistake = (
                "which is mixed, but is not mixed itself"
                if inherited.mixed
                else "which is not mixed, as mixed"
            )
            yield self._problem("mixed", mistake, 'Give mixed="true" to both types, or to neither.')
        if own and inherited.particles:
            yield from self._joined_all(own, inherited.particles[0])
        open_content, base_open_content = self._effective.open_content, inherited.open_content
        if open_content and base_open_content and open_content.mode != base_open_content.mode == "interleave":
            mistake = "whose open content is interleaved, but makes it a suffix"
            yield self._problem("open-content", mistake, 'Give it mode="interleave".')

    def _joined_all(self, own: Group | GroupRef, inherited: Group | GroupRef) -> Iterator[Problem]:
        schema = self._components.schema
        base_is_all = self.inherited.compositor == "all" or (
            len(self.inherited.particles) == 1 and is_all_group(schema, inherited)
        )
        if base_is_all or is_all_group(schema, own):
            mistake = "but xs:all cannot be joined to other content"
            makes_one_all = self._effective.compositor == "all" and own.min_occurs == inherited.min_occurs
            problem = self._problem("all", mistake, "Use xs:sequence in both.")
            yield replace(problem, allowed_in_xsd11=makes_one_all)

    def _restricted_text(self) -> Iterator[Problem]:
        text, base_text = map(self._components.datatype, (self._effective.text, self.inherited.text))
        own_type = self._own_text_type()
        if text and text.base and text.definition:
            yield from facet_problems(text.base, text, text.definition)
        if own_type and base_text and self._components.hierarchy.is_underived(own_type, base_text.as_type):
            yield self._problem(
                "restriction", "but its value's type is not derived from the base's", _NARROW_ONLY
            )

    def _restricted_content(self) -> Iterator[Problem]:
        own, inherited = map(self._components.content, (self._effective, self.inherited))
        if self._derived.mixed and not self.inherited.mixed:
            yield self._problem("mixed", "which is not mixed, as mixed", _NARROW_ONLY)
        if own is None:
            if inherited and not is_emptiable(inherited.group):
                yield self._problem("restriction", "but leaves out its required elements", _NARROW_ONLY)
        elif inherited is None:
            if own.leaves and own.known and not self.inherited.has_any_content:
                problem = self._problem(
                    "restriction", "which has no elements, but declares some", _NARROW_ONLY
                )
                yield replace(problem, allowed_in_xsd11=self.inherited.open_content is not None)
        elif not self.inherited.has_any_content and (
            mismatch := content_mismatch(own, inherited, self._components)
        ):
            problem = self._problem("restriction", f"but {mismatch.reason}", _NARROW_ONLY)
            yield replace(problem, place=mismatch.place, allowed_in_xsd11=True)

    def _restricted_open_content(self) -> Iterator[Problem]:
        own, inherited = self._effective.open_content, self.inherited.open_content
        if own is None or self.inherited.has_any_content:
            return
        if inherited:
            spreads = own.mode != inherited.mode == "suffix" and bool(self._effective.particles)
            is_wider = spreads or not own.wildcard.is_within(inherited.wildcard)
        else:
            # A wildcard of the base may make room for it, which is not worked out.
            content = self._components.content(self.inherited)
            is_wider = content is None or all(isinstance(leaf, Element) for leaf in content.leaves)
        if is_wider:
            yield self._problem("open-content", "but its open content allows more", _NARROW_ONLY)

    def _restricted_attributes(self) -> Iterator[Problem]:
        own = self._components.complex_types.own_attributes(self._derived.attributes)
        inherited = self.inherited.attributes
        for name, use in own.uses.items():
            if mistake := attribute_mismatch(use, inherited, self._components):
                problem = self._problem("restriction", f"but {mistake}", _NARROW_ONLY)
                yield replace(problem, place=use.place, detail=name.local)
        if not (own.wildcard and own.known and inherited.known):
            return
        if not (inherited.wildcard and own.wildcard.is_within(inherited.wildcard)):
            problem = self._problem("restriction", "but its xs:anyAttribute allows more", _NARROW_ONLY)
            yield replace(problem, detail="anyAttribute")


def attribute_mismatch(use: Attribute, inherited: AttributeSet, components: Components) -> str | None:
    name = use.name.local
    old_use = inherited.uses.get(use.name)
    new = components.attribute(use)
    if old_use is None or old_use.use == "prohibited":
        wildcard_allows = inherited.wildcard and inherited.wildcard.names.admits(use.name)
        is_added = new and use.use != "prohibited" and inherited.known and not wildcard_allows
        return f"adds the attribute {name}" if is_added else None
    if old_use.use == "required" and use.use != "required":
        return f"no longer requires the attribute {name}"
    old = components.attribute(old_use)
    if use.use == "prohibited" or new is None or old is None:
        return None
    if components.hierarchy.is_underived(new.type, old.type):
        return f"gives the attribute {name} a type that is not derived from its type there"
    old_fixed = old.fixed if old_use.fixed is None else old_use.fixed
    new_fixed = new.fixed if use.fixed is None else use.fixed
    if components.changes_fixed_value(old.type, old_fixed, new_fixed):
        return f'does not keep the attribute {name} fixed at "{old_fixed}"'
    return None
