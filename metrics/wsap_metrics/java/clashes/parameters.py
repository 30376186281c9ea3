"""Clashes in the method of an operation, and among its parameters. wsimport gets past them only with -extension."""

from collections.abc import Iterator
from functools import cache

from wsap_metrics.contract.source import Place
from wsap_metrics.contract.wsdl import Contract, Operation, PortType
from wsap_metrics.java.binding_files import Remedy, xpath
from wsap_metrics.java.clashes.clash import Clash
from wsap_metrics.java.customisations import Customisations
from wsap_metrics.java.generator.names import KEYWORDS, UniqueNames, member_names
from wsap_metrics.java.stubs import Bean, Stubs, WebMethod, WebParameter


def parameter_clashes(contract: Contract, stubs: Stubs, customisations: Customisations) -> Iterator[Clash]:
    # Any other protocol takes -extension.
    used = {port.binding for service in contract.services for port in service.ports}
    bindings = (binding for name, binding in contract.bindings.items() if name in used)
    port_types = {binding.port_type for binding in bindings if binding.protocol == "soap11"}

    @cache
    def beans() -> dict[str, Bean]:
        return {bean.name: bean for package in stubs.packages for bean in package.beans}

    for interface in stubs.interfaces:
        if interface.port_type not in port_types:
            continue
        port_type = contract.port_types[interface.port_type]
        for operation, method in zip(contract.operations_of(port_type), interface.methods, strict=True):
            if not operation.name:
                continue  # That makes the WSDL invalid, which says enough.
            # The stubs put an underscore before a keyword, and write `class` as `clazz`.
            name = "class" if operation.name.lower() == "class" else method.name.removeprefix("_")
            if name in KEYWORDS and customisations.find("method", operation.place) is None:
                remedy = Remedy(operation.place, "jaxws:method", {"name": f"{name}Operation"})
                yield Clash("method", name, port_type.name.local, operation.place, None, remedy)
            names = [parameter.part or parameter.name.local for parameter in method.parameters]
            are_distinct = len(names) < 2 or len({member_names(name)[1] for name in names}) == len(names)
            if are_distinct and KEYWORDS.isdisjoint(names):
                continue
            if method.style != "wrapped" or _may_unwrap(port_type, operation, customisations):
                places = [
                    _place(contract, operation, method, parameter, beans()) for parameter in method.parameters
                ]
                yield from _clashes(operation, method, places, customisations)


def _may_unwrap(port_type: PortType, operation: Operation, customisations: Customisations) -> bool:
    source = port_type.place.source
    switch = customisations.find(
        "enableWrapperStyle", operation.place, port_type.place, source.place(source.root)
    )
    return switch is None or (switch.text or "").strip() != "false"


def _place(
    contract: Contract,
    operation: Operation,
    method: WebMethod,
    parameter: WebParameter,
    beans: dict[str, Bean],
) -> Place:
    is_output = parameter.mode == "OUT"
    if wrapper := method.response if is_output else method.request:
        bean = beans[wrapper.bean]
        members = (member for owner in (bean, *bean.ancestors()) for member in owner.properties)
        return next(member.place or bean.place for member in members if member.tags[0].name == parameter.name)
    parts = contract.parts_of(operation.output if is_output else operation.input)
    return next(part.place for part in parts if part.name == parameter.part)


def _clashes(
    operation: Operation, method: WebMethod, places: list[Place], customisations: Customisations
) -> Iterator[Clash]:
    seen: dict[str, Place] = {}
    taken = UniqueNames(member_names(parameter.part or "")[1] for parameter in method.parameters)
    for parameter, place in zip(method.parameters, places, strict=True):
        message = operation.output if parameter.mode == "OUT" else operation.input
        message_name = message.message.local if message and message.message else ""
        chosen = customisations.parameter_name(
            operation.place, message_name, parameter.part, parameter.name.local
        )
        written = chosen or parameter.part or parameter.name.local
        name = written if written in KEYWORDS else member_names(written)[1]
        if name in KEYWORDS or name in seen:
            remedy: Remedy | None = Remedy(operation.place, "jaxws:enableWrapperStyle", {}, "false")
            if parameter.part:
                new_name = taken.claim(f"{name}{'Out' if parameter.mode == 'OUT' else 'Part'}")
                remedy = Remedy(operation.place, "jaxws:parameter", {"part": xpath(place), "name": new_name})
                if chosen or place.source is not operation.place.source:
                    # wsimport looks for the part only in the port type's own file.
                    remedy = None
            yield Clash("parameter", name, operation.name, place, seen.get(name), remedy)
        seen.setdefault(name, place)
