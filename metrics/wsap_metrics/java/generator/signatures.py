"""The parameters and result of an operation's method, by section 2.3 of the JAX-WS specification."""

from __future__ import annotations

from collections.abc import Sequence
from typing import Literal

from msgspec import Struct
from msgspec.structs import replace

from wsap_metrics.contract.schema import Group, QName
from wsap_metrics.contract.wsdl import BoundMessage, BoundOperation, Contract, MessageUse, Operation, Part
from wsap_metrics.java import jdk
from wsap_metrics.java.generator.beans import Beans
from wsap_metrics.java.generator.simple_types import ANYTHING
from wsap_metrics.java.stubs import Bean, Value, WebParameter, Wrapper, value_type

# A method has 255 slots for `this` and its parameters, and a long or a double takes two.
_SLOTS = 254


class JavaSignature(Struct, frozen=True):
    style: Literal["wrapped", "bare", "rpc"]
    parameters: tuple[WebParameter, ...]
    result: WebParameter | None
    request: Wrapper | None = None
    response: Wrapper | None = None


class Signatures:
    def __init__(self, contract: Contract, beans: Beans) -> None:
        self._contract = contract
        self._beans = beans

    def of(self, operation: Operation, bound: BoundOperation | None) -> JavaSignature:
        inputs = self._parts(operation.input, bound.input if bound else None)
        outputs = self._parts(operation.output, bound.output if bound else None)
        parts = (
            part for use in (operation.input, operation.output) for part in self._contract.parts_of(use)[:1]
        )
        # With no binding to state the style, parts that have types suggest it.
        rpc = bound.style == "rpc" if bound else any(part.type for part in parts)
        if not rpc and not _leaves_the_body(bound) and (wrapped := self._wrapped(operation, inputs, outputs)):
            return wrapped
        return JavaSignature(
            "rpc" if rpc else "bare", *_arrange_parts(inputs, outputs, operation.parameter_order)
        )

    def parameter(self, part: Part, *, header: bool = False) -> WebParameter:
        if part.element:
            tag = self._beans.global_tag(part.element)
            java_type = _part_type(tag.value, primitive=not tag.nillable)
            return WebParameter(part.element, java_type, tag.value, part.name, "IN", header)
        value = self._beans.named_value(part.type) if part.type else ANYTHING
        return WebParameter(
            QName("", part.name), _part_type(value, primitive=True), value, part.name, "IN", header
        )

    def _parts(self, use: MessageUse | None, bound: BoundMessage | None) -> list[WebParameter]:
        soap = bound.soap if bound and use else ()
        headers = {
            soap_use.part
            for soap_use in soap
            if soap_use.kind == "header" and use and soap_use.message == use.message
        }
        parts = self._contract.parts_of(use)[:_SLOTS]
        return [self.parameter(part, header=part.name in headers) for part in parts]

    def _wrapped(
        self, operation: Operation, inputs: list[WebParameter], outputs: list[WebParameter]
    ) -> JavaSignature | None:
        if (
            len(inputs) != 1
            or len(outputs) != bool(operation.output)
            or inputs[0].name.local != operation.name
        ):
            return None
        children: list[list[WebParameter]] = [[], []]
        wrappers: list[Wrapper | None] = [None, None]
        for index, part in enumerate((*inputs, *outputs)):
            bean = self._beans.by_name.get(part.type)
            if part.header or part.name not in self._beans.schema.elements or bean is None:
                return None
            if (found := self._children(bean)) is None:
                return None
            children[index], wrappers[index] = found, Wrapper(part.name, bean.name)
        parameters, result = _arrange_children(*children)
        slots = len(parameters) + sum(parameter.type in ("long", "double") for parameter in parameters)
        return JavaSignature("wrapped", parameters, result, *wrappers) if slots <= _SLOTS else None

    def _children(self, wrapper: Bean) -> list[WebParameter] | None:
        """The elements of a wrapper, or None if it holds anything else."""
        if not wrapper.ordered or (wrapper.abstract and not wrapper.element):
            return None
        lineage = [wrapper, *wrapper.ancestors()] if wrapper.parent else [wrapper]
        if lineage[-1].parent or sum(len(bean.properties) for bean in lineage) > _SLOTS:
            return None
        children = []
        for bean in reversed(lineage):
            content = self._beans.definitions[bean].content
            # `wsimport` overlooks a choice in an element's own type, and in an extension.
            if (
                isinstance(content, Group)
                and content.compositor == "choice"
                and not (bean.parent or bean.element)
            ):
                return None
            for member in bean.properties:
                if member.kind not in ("element", "reference") or len(member.tags) != 1:
                    return None
                [tag] = member.tags
                value = tag.value
                if tag.scope == "head":
                    return None
                java_type = member.type
                if member.kind == "reference" and tag.scope != "class":
                    repeated = java_type.startswith(jdk.LIST)
                    java_type = f"{jdk.LIST}<{value_type(value)}>" if repeated else value_type(value)
                children.append(WebParameter(tag.name, java_type, value))
        return children


def _part_type(value: Value, *, primitive: bool) -> str:
    return f"{value.type}[]" if value.is_list else value_type(value, primitive=primitive)


def _leaves_the_body(bound: BoundOperation | None) -> bool:
    """Whether the binding sends a part as an attachment, or sends no part in the body."""
    messages = filter(None, (bound.input, bound.output)) if bound else ()
    return any(message.mime_parts or any(use.parts == () for use in message.soap) for message in messages)


Arrangement = tuple[tuple[WebParameter, ...], WebParameter | None]


def _arrange_children(inputs: list[WebParameter], outputs: list[WebParameter]) -> Arrangement:
    parameters = list(inputs)
    places = {(parameter.name.local, parameter.type): index for index, parameter in enumerate(inputs)}
    result = None
    for output in outputs:
        place = places.get((output.name.local, output.type))
        if output.name.local == "return" and result is None:
            result = output
        elif place is not None:
            parameters[place] = replace(inputs[place], mode="INOUT")
        elif len(outputs) == 1:
            result = output
        else:
            parameters.append(replace(output, mode="OUT"))
    return tuple(parameters), result


def _arrange_parts(
    inputs: list[WebParameter], outputs: list[WebParameter], order: Sequence[str] | None
) -> Arrangement:
    sent, returned = set(map(_identity, inputs)), set(map(_identity, outputs))
    parameters = [replace(part, mode="INOUT") if _identity(part) in returned else part for part in inputs]
    only_out = [replace(part, mode="OUT") for part in outputs if _identity(part) not in sent]
    places = {name: index for index, name in enumerate(order or ())}
    unlisted = [part for part in only_out if part.part not in places]
    if len(unlisted) > 1 or not all(part.part in places for part in inputs):
        places, unlisted = {}, only_out
    result = unlisted[0] if len(unlisted) == 1 else None
    parameters += (part for part in only_out if part is not result)
    parameters.sort(key=lambda part: places.get(part.part or "", 0))
    return tuple(parameters), result


def _identity(part: WebParameter) -> tuple[object, ...]:
    return part.part, part.name, part.type
