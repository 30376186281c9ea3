"""The bytecode of statements."""

from __future__ import annotations

from abc import abstractmethod
from collections.abc import Iterable

from javalang import tree

from wsap_metrics.java import jdk
from wsap_metrics.java.extractor.expressions import Expressions
from wsap_metrics.java.extractor.library import INT, UNKNOWN, VOID, Type
from wsap_metrics.java.extractor.parsing import Node
from wsap_metrics.java.extractor.symbols import Variable

_ITERATOR = Type("java.util.Iterator")
# The instructions that javac 8 spends on closing a resource, and the conditional jumps among them.
_CLOSING = 36
_CLOSING_JUMPS = 4


class Statements(Expressions):
    """Each method returns whether the next statement can be reached."""

    result = VOID

    @abstractmethod
    def local_class(self, node: Node) -> None: ...

    def block(self, statements: Iterable[Node] | None) -> bool:
        outside = dict(self.variables)
        completes = True
        for statement in statements or ():
            completes = self.statement(statement)
        self.variables = outside
        return completes

    def statement(self, node: Node) -> bool:
        match node:
            case tree.BlockStatement():
                return self.block(node.statements)
            case tree.IfStatement():
                return self._if(node)
            case tree.ForStatement() if isinstance(node.control, tree.EnhancedForControl):
                self._for_each(node.control, node.body)
            case tree.ForStatement():
                return self._for(node.control, node.body)
            case tree.WhileStatement() | tree.DoStatement():
                self.branch(node.condition)
                self.code.emit(self.statement(node.body) and isinstance(node, tree.WhileStatement))
            case tree.SwitchStatement():
                return self._switch(node)
            case tree.TryStatement():
                return self._try(node)
            case tree.SynchronizedStatement():
                self.value(node.lock)
                self.code.emit(11)
                return self.block(node.block)
            case tree.ReturnStatement() | tree.ThrowStatement():
                if node.expression:
                    self.value(node.expression, self.result)
                self.code.emit()
                return False
            case tree.BreakStatement() | tree.ContinueStatement():
                self.code.emit()
                return False
            case tree.AssertStatement():
                self.code.jump()
                self.branch(node.condition)
                self.construct(Type("java.lang.AssertionError"), [node.value] if node.value else [])
                self.code.emit(2)
            case tree.VariableDeclaration():
                self._declare(node)
            case tree.StatementExpression():
                self.effect(node.expression)
            case tree.TypeDeclaration():
                self.local_class(node)
        return True

    def effect(self, node: Node) -> None:
        """An expression whose value is dropped."""
        if isinstance(node, tree.Assignment):
            self.assign(node)
        else:
            result = self.value(node)
            counts = getattr(node, "prefix_operators", None) or getattr(node, "postfix_operators", None)
            self.code.emit(result not in (VOID, UNKNOWN) and not counts)

    def _declare(self, node: Node) -> None:
        for declarator in node.declarators:
            declared = UNKNOWN if node.type.name == "var" else self.resolve(node.type)
            declared = declared.array(len(declarator.dimensions or ()))
            if declarator.initializer:
                given = self.value(declarator.initializer, declared)
                declared = given if declared == UNKNOWN else declared
                self.code.emit()
            self.variables[declarator.name] = Variable(declared)

    def _if(self, node: Node) -> bool:
        completes = False
        while isinstance(node, tree.IfStatement):
            self.branch(node.condition)
            if self.statement(node.then_statement):
                completes = True
                self.code.emit(node.else_statement is not None)
            node = node.else_statement
        return self.statement(node) or completes

    def _for(self, control: Node, body: Node) -> bool:
        outside = dict(self.variables)
        if isinstance(control.init, tree.VariableDeclaration):
            self._declare(control.init)
        for expression in (
            *(control.init if isinstance(control.init, list) else ()),
            *(control.update or ()),
        ):
            self.effect(expression)
        if control.condition:
            self.branch(control.condition)
        self.statement(body)
        self.code.emit()
        self.variables = outside
        return True

    def _for_each(self, control: Node, body: Node) -> None:
        outside = dict(self.variables)
        items = self.value(control.iterable)
        is_array = items.name.endswith("[]")
        inferred = items.element() if is_array else (*items.arguments, UNKNOWN)[0]
        item = inferred if control.var.type.name == "var" else self.resolve(control.var.type)
        if is_array:
            self.code.emit(14)
        else:
            self.code.invoke(items, "iterator", [])
            self.code.invoke(_ITERATOR, "hasNext", [])
            self.code.invoke(_ITERATOR, "next", [])
            self.code.emit(5 + (item.name != jdk.OBJECT))
            self.code.use(item)
        self.code.jump()
        self.variables[control.var.declarators[0].name] = Variable(item)
        self.statement(body)
        self.variables = outside

    def _switch(self, node: Node) -> bool:
        subject = self.value(node.expression)
        labels = sum(len(case.case) for case in node.cases)
        if subject.name == jdk.STRING:
            # javac finds the number of the case by hash code and `equals`, and switches on that.
            self.code.invoke(subject, "hashCode", [])
            self.code.invoke(subject, "equals", [subject])
            self.code.emit(5 + 7 * labels)
            self.code.jumps += 2 * labels
        elif subject.name in self.owner.file.symbols:
            self.code.invoke(subject, "ordinal", [])
            self.code.emit(2)
        else:
            self.code.convert(subject, INT)
        self.code.jump()
        self.block(statement for case in node.cases for statement in case.statements)
        last = node.cases[-1].statements[-1:] if node.cases else []
        always_leaves = any(not case.case for case in node.cases) and not any(
            isinstance(statement, tree.BreakStatement) for case in node.cases for statement in case.statements
        )
        return not (
            always_leaves and last and isinstance(last[0], tree.ReturnStatement | tree.ThrowStatement)
        )

    def _try(self, node: Node) -> bool:
        outside = dict(self.variables)
        for resource in node.resources or ():
            declared = self.resolve(resource.type)
            self.value(resource.value)
            self.variables[resource.name] = Variable(declared)
            self.code.invoke(declared, "close", [])
            self.code.invoke(Type(jdk.THROWABLE), "addSuppressed", [UNKNOWN])
            self.code.emit(_CLOSING)
            self.code.jumps += _CLOSING_JUMPS
        exits = [self.block(node.block)]
        for clause in node.catches or ():
            caught = [Type(self.owner.class_named(name.split("."))) for name in clause.parameter.types]
            self.variables[clause.parameter.name] = Variable(caught[0])
            self.code.use(*caught)
            self.code.emit(1 + exits[-1])
            exits.append(self.block(clause.block))
        self.variables = outside
        if not node.finally_block:
            return any(exits)
        # javac copies the block to each exit, and once more for exceptions.
        instructions, jumps = self.code.instructions, self.code.jumps
        completes = self.block(node.finally_block)
        self.code.emit(len(exits) * (self.code.instructions - instructions) + 4)
        self.code.jumps += len(exits) * (self.code.jumps - jumps)
        return completes and any(exits)
