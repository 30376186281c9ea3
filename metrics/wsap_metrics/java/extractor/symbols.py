"""What classes declare, and what the names in their source refer to."""

from __future__ import annotations

from collections.abc import Iterator, Mapping, Sequence
from functools import cached_property
from pathlib import Path

from javalang import tree
from msgspec import Struct

from wsap_metrics.errors import InputError
from wsap_metrics.java import jdk
from wsap_metrics.java.extractor.library import OBJECT, UNKNOWN, VOID, WELL_KNOWN, Type
from wsap_metrics.java.extractor.parsing import Node, Parenthesised
from wsap_metrics.java.model import CONSTRUCTOR


class Variable(Struct, frozen=True):
    type: Type
    static: bool = False
    # javac writes its value wherever it is used.
    constant: bool = False


class MethodSymbol(Struct, frozen=True):
    parameters: tuple[Type, ...]
    result: Type
    static: bool
    varargs: bool = False

    @property
    def erased(self) -> tuple[str, ...]:
        return tuple(parameter.name for parameter in self.parameters)


class SourceFile:
    def __init__(self, path: Path, unit: Node, symbols: dict[str, ClassSymbol]) -> None:
        """Adds the file's classes to `symbols`, which has those of all the files."""
        self.path = path
        self.symbols = symbols
        self.package: str = unit.package.name if unit.package else ""
        self.has_package_annotations = bool(unit.package and unit.package.annotations)
        self.imports = {
            imported.path.rpartition(".")[2]: imported.path
            for imported in unit.imports
            if not imported.wildcard
        }
        self.static_imports = [
            imported.path for imported in unit.imports if imported.static and imported.wildcard
        ]
        self._wildcards = [
            imported.path for imported in unit.imports if imported.wildcard and not imported.static
        ]
        for node in unit.types:
            if twin := symbols.get(self.qualify(node.name)):
                raise InputError(f"{twin.name} is already declared in {twin.file.path}.", path)
        self.classes = [ClassSymbol(self.qualify(node.name), node, self) for node in unit.types]

    def qualify(self, name: str) -> str:
        return f"{self.package}.{name}" if self.package else name

    def find(self, simple: str) -> str | None:
        """The class that a simple name certainly means."""
        if simple in self.imports:
            return self.binary_name(self.imports[simple].split("."))
        if self.qualify(simple) in self.symbols:
            return self.qualify(simple)
        for wildcard in self._wildcards:
            if (name := self.binary_name([*wildcard.split("."), simple])) in self.symbols:
                return name
        package = WELL_KNOWN.get(simple)
        return f"{package}.{simple}" if package in ("java.lang", *self._wildcards) else None

    def guess(self, simple: str) -> str:
        """A class that is not analysed: from a package that is imported whole, or else from this one."""
        packages = sorted(self._wildcards, key=lambda package: jdk.is_platform(f"{package}."))
        return f"{packages[0]}.{simple}" if packages else self.qualify(simple)

    def binary_name(self, parts: Sequence[str]) -> str:
        ends = range(1, len(parts) + 1)
        analysed = next((end for end in ends if ".".join(parts[:end]) in self.symbols), None)
        end = analysed or next((end for end in ends if parts[end - 1][:1].isupper()), len(parts))
        return "$".join([".".join(parts[:end]), *parts[end:]])


class ClassSymbol:
    def __init__(
        self,
        name: str,
        node: Node,
        file: SourceFile,
        outer: ClassSymbol | None = None,
        *,
        static: bool = False,
    ) -> None:
        self.name = name
        self.node = node
        self.file = file
        self.outer = outer
        self.is_enum = isinstance(node, tree.EnumDeclaration)
        self.is_interface = isinstance(node, tree.InterfaceDeclaration | tree.AnnotationDeclaration)
        static = static or self.is_enum or self.is_interface or "static" in (node.modifiers or ())
        # The class of the instance that each of its own instances belongs to.
        self.enclosing = outer if outer and not static and not outer.is_interface else None
        self.members: list[Node] = list(filter(None, node.body.declarations if self.is_enum else node.body))
        self.nested = {
            member.name: ClassSymbol(f"{name}${member.name}", member, file, self)
            for member in self.members
            if isinstance(member, tree.TypeDeclaration)
        }
        # Those declared in its methods, as far as these have been read.
        self.local_classes: dict[str, ClassSymbol] = {}
        # The local variables around it that it uses.
        self.captured: Mapping[str, Variable] = {}
        self._supertypes: list[str] | None = None
        self._types: dict[str, str | None] = {}
        file.symbols[name] = self

    @property
    def supertypes(self) -> list[str]:
        """The superclass, then the interfaces."""
        if self._supertypes is None:
            # This stands while the names are resolved, which may lead back here.
            self._supertypes = [jdk.OBJECT]
            extends = getattr(self.node, "extends", None)
            interfaces = (extends if self.is_interface else getattr(self.node, "implements", None)) or []
            parent = jdk.ENUM if self.is_enum else jdk.OBJECT
            if extends and not self.is_interface:
                parent = self._supertype(extends)
            self._supertypes = [parent, *map(self._supertype, interfaces)]
        return self._supertypes

    @supertypes.setter
    def supertypes(self, names: list[str]) -> None:
        self._supertypes = names

    def lineage(self) -> list[ClassSymbol]:
        """Itself and its analysed supertypes, nearest first."""
        family = [self]
        seen = {self.name}
        for member in family:
            for name in member.supertypes:
                if name not in seen and name in self.file.symbols:
                    seen.add(name)
                    family.append(self.file.symbols[name])
        return family

    def outwards(self) -> Iterator[ClassSymbol]:
        symbol: ClassSymbol | None = self
        while symbol:
            yield symbol
            symbol = symbol.outer

    @cached_property
    def fields(self) -> dict[str, Variable]:
        constants = self.node.body.constants if self.is_enum else ()
        fields = {constant.name: Variable(Type(self.name), static=True) for constant in constants}
        for member in self.members:
            if isinstance(member, tree.FieldDeclaration):
                static = self.is_interface or "static" in member.modifiers
                final = self.is_interface or "final" in member.modifiers
                for declarator in member.declarators:
                    declared = self.resolve(member.type).array(len(declarator.dimensions or ()))
                    inlined = final and (declared.name in jdk.BOXES or declared.name == jdk.STRING)
                    constant = inlined and is_constant(declarator.initializer, fields)
                    fields[declarator.name] = Variable(declared, static, constant)
        return fields

    @cached_property
    def methods(self) -> dict[str, list[MethodSymbol]]:
        methods: dict[str, list[MethodSymbol]] = {}
        if self.is_enum:
            methods["values"] = [MethodSymbol((), Type(self.name).array(), True)]
            methods["valueOf"] = [MethodSymbol((Type(jdk.STRING),), Type(self.name), True)]
        for member in self.members:
            if isinstance(member, tree.MethodDeclaration | tree.AnnotationMethod):
                methods.setdefault(member.name, []).append(self.signature(member))
            elif isinstance(member, tree.ConstructorDeclaration):
                methods.setdefault(CONSTRUCTOR, []).append(self.signature(member))
        return methods

    @property
    def hidden_parameters(self) -> tuple[str, ...]:
        """What javac adds to the parameters of each constructor."""
        if self.is_enum:
            return jdk.STRING, "int"
        return tuple(self.hidden_fields.values())

    @property
    def hidden_fields(self) -> dict[str, str]:
        """The names and types of the fields that hold its enclosing instance and captured variables."""
        outer = {"this$0": self.enclosing.name} if self.enclosing else {}
        return outer | {f"val${name}": variable.type.name for name, variable in self.captured.items()}

    def signature(self, method: Node) -> MethodSymbol:
        generics = getattr(method, "type_parameters", None) or ()
        declared = getattr(method, "parameters", ())
        parameters = tuple(
            self.resolve(parameter.type, generics).array(parameter.varargs) for parameter in declared
        )
        result = getattr(method, "return_type", None)
        return MethodSymbol(
            parameters,
            self.resolve(result, generics) if result else VOID,
            "static" in method.modifiers,
            any(parameter.varargs for parameter in declared),
        )

    def resolve(self, node: Node, generics: Sequence[Node] = ()) -> Type:
        """`generics` are the type parameters of the method that the type is written in."""
        if node is None or not node.name:
            return UNKNOWN
        dimensions = len(node.dimensions or ())
        if isinstance(node, tree.BasicType):
            return Type(node.name).array(dimensions)
        parts, arguments = _path(node)
        if len(parts) == 1 and (bound := self._bound(parts[0], generics)):
            return bound.array(dimensions)
        resolved = tuple(self.resolve(argument.type, generics) for argument in arguments)
        return Type(self.class_named(parts), resolved).array(dimensions)

    def class_named(self, parts: Sequence[str]) -> str:
        first = self.find_class(parts[0])
        if first is None and len(parts) > 1 and not parts[0][0].isupper():
            return self.file.binary_name(parts)
        return "$".join([first or self.file.guess(parts[0]), *parts[1:]])

    def find_class(self, simple: str) -> str | None:
        if simple in self.local_classes:
            return self.local_classes[simple].name
        if simple not in self._types:
            member = next(
                (ancestor.nested[simple] for ancestor in self.lineage() if simple in ancestor.nested), None
            )
            self._types[simple] = member.name if member else None
        return self._types[simple] or (self.outer.find_class if self.outer else self.file.find)(simple)

    def _supertype(self, node: Node) -> str:
        parts = _path(node)[0]
        if self.outer:
            return self.outer.class_named(parts)
        first = self.file.find(parts[0]) or (self.file.guess(parts[0]) if len(parts) == 1 else None)
        return "$".join([first, *parts[1:]]) if first else self.file.binary_name(parts)

    def _bound(self, name: str, generics: Sequence[Node]) -> Type | None:
        """The erasure of the type variable with this name, if there is one."""
        variables = {
            parameter.name: parameter
            for symbol in reversed(list(self.outwards()))
            for parameter in getattr(symbol.node, "type_parameters", None) or ()
        } | {parameter.name: parameter for parameter in generics}
        if name not in variables:
            return None
        parts = [name]
        while variable := variables.pop(".".join(parts), None):
            if not variable.extends:
                return OBJECT
            parts = _path(variable.extends[0])[0]
        return Type(self.class_named(parts))


def _path(reference: Node) -> tuple[list[str], list[Node]]:
    """The parts of a dotted type name, and the type arguments of the last."""
    parts = [reference.name]
    while reference.sub_type:
        reference = reference.sub_type
        parts.append(reference.name)
    return parts, reference.arguments or []


def is_constant(expression: Node, variables: Mapping[str, Variable]) -> bool:
    pending = [expression]
    while pending:
        node = pending.pop()
        if getattr(node, "selectors", None):
            return False
        if isinstance(node, tree.BinaryOperation):
            pending += node.operandl, node.operandr
        elif isinstance(node, Parenthesised | tree.Cast):
            pending.append(node.expression)
        elif isinstance(node, tree.MemberReference):
            if node.qualifier or not (node.member in variables and variables[node.member].constant):
                return False
        elif not isinstance(node, tree.Literal) or node.value == "null":
            return False
    return True
