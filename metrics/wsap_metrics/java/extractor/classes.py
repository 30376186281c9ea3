"""A class's fields and methods, with those that javac adds, and the classes inside it."""

from __future__ import annotations

from collections.abc import Sequence
from itertools import count

from javalang import tree
from msgspec.structs import replace

from wsap_metrics.java import jdk
from wsap_metrics.java.extractor.bridges import bridge_methods
from wsap_metrics.java.extractor.library import OBJECT, UNKNOWN, Type
from wsap_metrics.java.extractor.parsing import Node
from wsap_metrics.java.extractor.statements import Statements
from wsap_metrics.java.extractor.symbols import ClassSymbol, MethodSymbol, Variable
from wsap_metrics.java.model import CONSTRUCTOR, JavaClass, JavaField, JavaMethod
from wsap_metrics.java.synthetic import ENUM_VALUES, enum_field, enum_methods, static_initialiser


def compile_class(symbol: ClassSymbol) -> list[JavaClass]:
    """The class, and every class that is declared inside it."""
    return _Class(symbol).compile()


class _Class:
    def __init__(self, symbol: ClassSymbol) -> None:
        self.symbol = symbol
        # By the identity of their nodes, as an initialiser is read once for each constructor.
        self.lambdas: dict[int, JavaMethod] = {}
        self.inner: dict[int, ClassSymbol] = {}

    def compile(self) -> list[JavaClass]:
        symbol = self.symbol
        methods: list[JavaMethod] = list(enum_methods(symbol.name)) if symbol.is_enum else []
        declared = [member for member in symbol.members if isinstance(member, tree.ConstructorDeclaration)]
        if not declared and not symbol.is_interface:
            methods.append(self._default_constructor())
        for member in symbol.members:
            if isinstance(member, tree.ConstructorDeclaration):
                methods.append(self._constructor(member))
            elif isinstance(member, tree.MethodDeclaration | tree.AnnotationMethod):
                methods.append(self._method(member))
        initialiser = self._static_initialiser()
        methods += (*bridge_methods(symbol), *self.lambdas.values(), *initialiser)
        parent, *interfaces = symbol.supertypes
        inside = (*symbol.nested.values(), *self.inner.values())
        own = JavaClass(symbol.name, parent, self._fields(), methods, interfaces)
        return [own, *(compiled for inner in inside for compiled in compile_class(inner))]

    def _fields(self) -> list[JavaField]:
        symbol = self.symbol
        hidden = {
            declarator.name
            for member in symbol.members
            if isinstance(member, tree.FieldDeclaration) and member.modifiers & {"private", "protected"}
            for declarator in member.declarators
        }
        fields = [
            JavaField(name, variable.type.name.rstrip("[]"), name in hidden)
            for name, variable in symbol.fields.items()
        ]
        if symbol.is_enum:
            fields.append(enum_field(symbol.name))
        return fields + [
            JavaField(name, held.rstrip("[]"), False) for name, held in symbol.hidden_fields.items()
        ]

    def _open(self, node: Node) -> tuple[_Body, MethodSymbol]:
        signature = self.symbol.signature(node)
        body = _Body(self, static=signature.static, generics=getattr(node, "type_parameters", None) or ())
        body.result = signature.result
        for parameter, declared in zip(getattr(node, "parameters", ()), signature.parameters, strict=True):
            body.variables[parameter.name] = Variable(declared)
        thrown = getattr(node, "throws", None) or ()
        body.code.use(signature.result, *(Type(self.symbol.class_named(name.split("."))) for name in thrown))
        return body, signature

    def _method(self, node: Node) -> JavaMethod:
        body, signature = self._open(node)
        if getattr(node, "body", None) is not None:
            body.finish(node.body)
        public = "public" in node.modifiers or (self.symbol.is_interface and "private" not in node.modifiers)
        return body.code.method(node.name, signature.erased, public=public, static=signature.static)

    def _constructor(self, node: Node) -> JavaMethod:
        body, signature = self._open(node)
        statements = list(node.body)
        first = getattr(statements[0], "expression", None) if statements else None
        if isinstance(first, tree.SuperConstructorInvocation):
            body.effect(statements.pop(0).expression)
            self._initialise_instance(body)
        elif not isinstance(first, tree.ExplicitConstructorInvocation):
            self._call_parent(body)
            self._initialise_instance(body)
        body.finish(statements)
        parameters = self.symbol.hidden_parameters + signature.erased
        return body.code.method(CONSTRUCTOR, parameters, public="public" in node.modifiers, static=False)

    def _default_constructor(self) -> JavaMethod:
        symbol = self.symbol
        body = _Body(self, static=False)
        # Only an anonymous class has parameters, which it hands to its parent.
        passed = list(symbol.methods[CONSTRUCTOR][0].parameters) if CONSTRUCTOR in symbol.methods else []
        self._call_parent(body, passed)
        self._initialise_instance(body)
        body.finish(())
        in_interface = symbol.outer is not None and symbol.outer.is_interface and bool(symbol.node.name)
        public = not symbol.is_enum and ("public" in symbol.node.modifiers or in_interface)
        return body.code.method(
            CONSTRUCTOR, symbol.hidden_parameters + _names(passed), public=public, static=False
        )

    def _call_parent(self, body: _Body, passed: Sequence[Type] = ()) -> None:
        arguments = list(map(Type, self.symbol.hidden_parameters) if self.symbol.is_enum else passed)
        body.code.emit(1 + len(arguments))
        body.code.invoke(Type(self.symbol.supertypes[0]), CONSTRUCTOR, arguments)

    def _initialise_instance(self, body: _Body) -> None:
        for name in self.symbol.hidden_fields:
            body.code.emit(2)
            body.code.access(Type(self.symbol.name), name, write=True)
        parameters, body.variables = body.variables, {}
        self._run_initialisers(body)
        body.variables = parameters

    def _run_initialisers(self, body: _Body) -> None:
        """The initialisers of fields and the initialiser blocks that are as static as the body."""
        for member in self.symbol.members:
            if isinstance(member, tree.BlockStatement) and (member.label == "static") == body.static:
                body.block(member.statements)
            elif isinstance(member, tree.FieldDeclaration):
                for declarator in member.declarators:
                    field = self.symbol.fields[declarator.name]
                    if (
                        declarator.initializer
                        and field.static == body.static
                        and not (field.static and field.constant)
                    ):
                        body.code.emit(not field.static)
                        body.value(declarator.initializer, field.type)
                        body.code.access(Type(self.symbol.name), declarator.name, write=True)

    def _static_initialiser(self) -> list[JavaMethod]:
        own = Type(self.symbol.name)
        body = _Body(self, static=True)
        if self.symbol.is_enum:
            for constant in self.symbol.node.body.constants:
                body.construct(own, constant.arguments or (), constant.body)
                body.code.access(own, constant.name, write=True)
                # Storing it in the array of all constants.
                body.code.emit(4)
            body.code.emit(2)
            body.code.access(own, ENUM_VALUES, write=True)
        self._run_initialisers(body)
        code = body.code.method("", (), public=False, static=True)
        return (
            [static_initialiser(code.instructions + 1, code.fields, code.calls, code.uses)]
            if code.instructions
            else []
        )


class _Body(Statements):
    def __init__(self, parent: _Class, *, static: bool, generics: Sequence[Node] = ()) -> None:
        super().__init__(parent.symbol, static=static, generics=generics)
        self._parent = parent

    def finish(self, statements: Sequence[Node]) -> None:
        completes = self.block(statements)
        self.code.emit(completes and self.result.name in ("void", UNKNOWN.name))

    def lambda_method(self, node: Node) -> None:
        body = _Body(self._parent, static=self.static, generics=self.generics)
        body.variables, body.result = dict(self.variables), UNKNOWN
        parameters = []
        for parameter in node.parameters:
            while hasattr(parameter, "expression"):
                parameter = parameter.expression
            declared = self.resolve(getattr(parameter, "type", None))
            body.variables[getattr(parameter, "name", None) or getattr(parameter, "member", "")] = Variable(
                declared
            )
            parameters.append(OBJECT if declared == UNKNOWN else declared)
        if isinstance(node.body, list):
            body.finish(node.body)
        else:
            body.value(node.body)
            body.code.emit()
        lambdas = self._parent.lambdas
        method = body.code.method(f"lambda${len(lambdas)}", _names(parameters), public=False, static=True)
        lambdas.setdefault(id(node), replace(method, static=self.static or not method.fields))

    def anonymous_class(self, base: Type, body: list[Node], arguments: list[Type]) -> Type:
        if id(body) not in self._parent.inner:
            node = tree.ClassDeclaration(name="", body=body, modifiers=set())
            symbol = self._declare_inside(body, node)
            declared = self.owner.file.symbols.get(base.name)
            # A class that is not at hand is taken for an interface, unless it gets arguments.
            implements = declared.is_interface if declared else not arguments
            symbol.supertypes = [jdk.OBJECT, base.name] if implements else [base.name]
            parameters = tuple(OBJECT if argument == UNKNOWN else argument for argument in arguments)
            symbol.methods[CONSTRUCTOR] = [MethodSymbol(parameters, Type("void"), False)]
        return Type(self._parent.inner[id(body)].name)

    def local_class(self, node: Node) -> None:
        if id(node) not in self._parent.inner:
            self.owner.local_classes[node.name] = self._declare_inside(node, node)

    def _declare_inside(self, key: object, node: Node) -> ClassSymbol:
        names = (f"{self.owner.name}${number}{node.name}" for number in count(1))
        name = next(name for name in names if name not in self.owner.file.symbols)
        symbol = self._parent.inner[id(key)] = ClassSymbol(
            name, node, self.owner.file, self.owner, static=self.static
        )
        named = {
            (primary.qualifier or getattr(primary, "member", "")).partition(".")[0]
            for _, primary in node.filter(tree.Primary)
        }
        symbol.captured = {name: variable for name, variable in self.variables.items() if name in named}
        return symbol


def _names(types: Sequence[Type]) -> tuple[str, ...]:
    return tuple(java_type.name for java_type in types)
