"""The methods that javac adds where an override's erased signature differs from the one it overrides."""

from collections.abc import Iterator

from wsap_metrics.java import jdk
from wsap_metrics.java.extractor.library import GENERIC_METHODS, OBJECT, VOID
from wsap_metrics.java.extractor.symbols import ClassSymbol, MethodSymbol
from wsap_metrics.java.model import CONSTRUCTOR, JavaMethod, MethodCall


def bridge_methods(symbol: ClassSymbol) -> list[JavaMethod]:
    bridges = {}
    for name, inherited, generic in _inherited(symbol):
        namesakes = [method for method in symbol.methods.get(name, ()) if not method.static]
        same = [method for method in namesakes if method.erased == inherited.erased]
        narrower = [method for method in namesakes if generic and _could_narrow(method, inherited)]
        own = next(iter(same or narrower), None)
        if own is None:
            continue
        casts = sum(ours != theirs for ours, theirs in zip(own.erased, inherited.erased, strict=True))
        if casts or own.result.name not in (inherited.result.name, VOID.name, *jdk.BOXES):
            instructions = 3 + len(own.parameters) + casts
            calls = (MethodCall(symbol.name, name, own.erased),)
            bridges[name, inherited.erased, inherited.result.name] = JavaMethod(
                name, inherited.erased, instructions, (), calls
            )
    return list(bridges.values())


def _inherited(symbol: ClassSymbol) -> Iterator[tuple[str, MethodSymbol, bool]]:
    """Each method of its supertypes, and whether its parameters may be type variables."""
    for member in symbol.lineage() if symbol.methods else ():
        for supertype in member.supertypes:
            for name, count in GENERIC_METHODS.get(supertype, ()):
                yield name, MethodSymbol((OBJECT,) * count, OBJECT, False), True
        if member is not symbol:
            generic = bool(getattr(member.node, "type_parameters", None))
            for name in filter(member.methods.__contains__, symbol.methods):
                if name != CONSTRUCTOR:
                    yield from (
                        (name, method, generic) for method in member.methods[name] if not method.static
                    )


def _could_narrow(own: MethodSymbol, inherited: MethodSymbol) -> bool:
    return len(own.parameters) == len(inherited.parameters) and all(
        ours == theirs or not (ours in jdk.BOXES or theirs in jdk.BOXES or theirs == jdk.STRING)
        for ours, theirs in zip(own.erased, inherited.erased, strict=True)
    )
