"""The tally of one method's bytecode: its instructions, and the fields, methods and types they name."""

from __future__ import annotations

from collections.abc import Sequence

from wsap_metrics.java import jdk
from wsap_metrics.java.extractor.library import UNKNOWN, VOID, Type, guess_result
from wsap_metrics.java.extractor.symbols import ClassSymbol, MethodSymbol, Variable
from wsap_metrics.java.model import CONSTRUCTOR, JavaMethod, MethodCall


class Bytecode:
    def __init__(self, owner: ClassSymbol) -> None:
        self.owner = owner
        self.instructions = 0
        self.jumps = 0
        self._symbols = owner.file.symbols
        # Dictionaries, to be sets that keep their order.
        self._fields: dict[str, None] = {}
        self._calls: dict[MethodCall, None] = {}
        self._uses: dict[str, None] = {}
        self._inherited_writes: dict[str, None] = {}

    def method(self, name: str, parameters: tuple[str, ...], *, public: bool, static: bool) -> JavaMethod:
        self.use(*map(Type, parameters))
        return JavaMethod(
            name,
            parameters,
            self.instructions,
            tuple(self._fields),
            tuple(self._calls),
            tuple(self._uses),
            1 + self.jumps,
            public,
            static,
            tuple(self._inherited_writes),
        )

    def emit(self, instructions: int = 1) -> None:
        self.instructions += instructions

    def jump(self) -> None:
        self.instructions += 1
        self.jumps += 1

    def use(self, *types: Type) -> None:
        for java_type in types:
            if (name := java_type.name.rstrip("[]")) not in (UNKNOWN.name, VOID.name):
                self._uses[name] = None

    def find_field(self, owner: str, name: str) -> Variable | None:
        lineage = self._symbols[owner].lineage() if owner in self._symbols else ()
        return next((ancestor.fields[name] for ancestor in lineage if name in ancestor.fields), None)

    def access(self, owner: Type, name: str, *, write: bool = False) -> Type:
        """Read or write a field, whose instance is on the stack."""
        self.emit()
        if owner.name.endswith("[]"):
            return Type("int")
        field = self.find_field(owner.name, name) or Variable(UNKNOWN)
        if write or not field.constant:
            self.use(owner, field.type)
            if owner.name == self.owner.name:
                self._fields[name] = None
                if write and name not in self.owner.fields and "$" not in name:
                    self._inherited_writes[name] = None
        return field.type

    def find_method(self, owner: str, name: str, arguments: Sequence[Type]) -> MethodSymbol | None:
        """Of the overloads that take this many arguments, the one whose types match best."""
        if owner not in self._symbols:
            return None
        symbol = self._symbols[owner]
        candidates = [
            method
            for ancestor in ([symbol] if name == CONSTRUCTOR else symbol.lineage())
            for method in ancestor.methods.get(name, ())
            if len(method.parameters) == len(arguments)
            or (method.varargs and len(method.parameters) <= len(arguments) + 1)
        ]

        def fit(method: MethodSymbol) -> tuple[int, bool]:
            pairs = zip(method.parameters, arguments, strict=False)
            return sum(self._fit(given.name, wanted.name) for wanted, given in pairs), not method.varargs

        return max(candidates, key=fit, default=None)

    def invoke(self, owner: Type, name: str, arguments: list[Type]) -> Type:
        """Call a method, whose instance and arguments are on the stack."""
        self.emit()
        symbol = self._symbols.get(owner.name)
        hidden = symbol.hidden_parameters if symbol and name == CONSTRUCTOR else ()
        method = self.find_method(owner.name, name, arguments)
        if owner.name.endswith("[]"):
            self._uses[f"[L{owner.element().name};"] = None
        else:
            self.use(owner)
        if method is None:
            self._calls[MethodCall(owner.name, name, hidden + (UNKNOWN.name,) * len(arguments))] = None
            return VOID if name == CONSTRUCTOR else guess_result(owner, name, arguments)
        fixed = len(method.parameters) - method.varargs
        for given, wanted in zip(arguments[:fixed], method.parameters, strict=False):
            self.convert(given, wanted)
        if method.varargs and [argument.name for argument in arguments[fixed:]] != [
            method.parameters[-1].name
        ]:
            self.emit(2 + 3 * len(arguments[fixed:]))
        self.use(method.result, *method.parameters)
        self._calls[MethodCall(owner.name, name, hidden + method.erased)] = None
        return method.result

    def convert(self, given: Type, wanted: Type) -> None:
        """Box, unbox or widen the value on the stack."""
        if wanted.name in jdk.BOXES:
            if given.name in jdk.PRIMITIVES:
                self.invoke(given, f"{jdk.PRIMITIVES[given.name]}Value", [])
        elif given.name in jdk.BOXES and wanted.name != UNKNOWN.name:
            self.invoke(Type(jdk.BOXES[given.name]), "valueOf", [given])

    def _fit(self, given: str, wanted: str) -> int:
        if given == wanted:
            return 2
        if given in self._symbols:
            return any(wanted in ancestor.supertypes for ancestor in self._symbols[given].lineage())
        return wanted == jdk.OBJECT or (given in jdk.BOXES and wanted in jdk.BOXES)
