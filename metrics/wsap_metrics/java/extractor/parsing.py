"""A Java file's syntax tree."""

from contextlib import suppress
from pathlib import Path
from typing import Any

from javalang import parser, tokenizer, tree, util

from wsap_metrics.errors import InputError

# javalang has no type information.
Node = Any

_LOOKAHEAD = 10

TOO_DEEP = "This Java is nested too deeply to measure."
_UNREADABLE = "This file is left out: it does not parse as Java 8, which has no records or text blocks."


class Parenthesised(tree.Primary):  # type: ignore[misc]
    attrs = ("expression",)


class _Tokens(util.LookAheadListIterator):  # type: ignore[misc]
    def look(self, i: int = 0) -> Node:
        position = self.marker + i
        if position < len(self.list):
            self.value = self.list[position]
            return self.value
        # javalang would search for ever for the bracket that closes a damaged annotation.
        if position > len(self.list) + _LOOKAHEAD:
            raise StopIteration
        return tokenizer.EndOfInput(None)


class _Parser(parser.Parser):  # type: ignore[misc]
    def __init__(self, lexer: Node) -> None:
        super().__init__(())
        self.tokens = _Tokens(lexer.tokenize())

    def _skip_type_annotations(self) -> None:
        """As in `List<@NotNull String>`, which javalang does not know. No metric sees them."""
        if self.is_annotation():
            self.parse_annotations()

    def parse_identifier(self) -> Node:
        self._skip_type_annotations()
        return super().parse_identifier()

    def parse_type_argument(self) -> Node:
        self._skip_type_annotations()
        return super().parse_type_argument()

    def parse_array_dimension(self) -> Node:
        self._skip_type_annotations()
        return super().parse_array_dimension()

    def parse_type(self) -> Node:
        may_be_cast = self.tokens.look(-1).value == "("
        self._skip_type_annotations()
        parsed = super().parse_type()
        if may_be_cast and isinstance(parsed, tree.ReferenceType):
            while self.try_accept("&"):
                self.parse_reference_type()
            if self.would_accept(")") and self.tokens.look(1).value in ("+", "-", "++", "--"):
                self.illegal("`(total) - 1` is not a cast")
        return parsed

    def parse_primary(self) -> Node:
        # Before `::` javalang knows only plain names, and not `String[]` or `List<String>`.
        start = self.tokens.marker
        with suppress(parser.JavaSyntaxError):
            named = self.parse_type()
            if self.would_accept("::") and self.tokens.look(-1).value in ("]", ">"):
                return tree.ClassReference(type=named)
        self.tokens.marker = start
        return super().parse_primary()

    def parse_import_declaration(self) -> Node:
        declaration = super().parse_import_declaration()
        while self.try_accept(";"):
            pass
        return declaration

    def parse_par_expression(self) -> Node:
        # Without a node of its own, `(a.b().c()).d()` would lose the call of `c`.
        return Parenthesised(expression=super().parse_par_expression())

    def parse_class_body_declaration(self) -> Node:
        # javalang gives a bare list for an initialiser block, static or not.
        label = "static" if self.would_accept("static", "{") else None
        member = super().parse_class_body_declaration()
        return tree.BlockStatement(statements=member, label=label) if isinstance(member, list) else member

    def parse_member_declaration(self) -> Node:
        member = super().parse_member_declaration()
        if getattr(getattr(member, "return_type", None), "name", "") == "record":
            self.illegal("A record is not a method")
        return member


def parse_file(path: Path) -> Node:
    try:
        # Only comments and literals tend to stray from ASCII, and their text does not matter.
        text = path.read_text(encoding="utf-8-sig", errors="replace")
    except OSError as error:
        raise InputError(error.strerror or str(error), path) from None
    lexer = tokenizer.JavaTokenizer(text + "\n")
    try:
        return _Parser(lexer).parse()
    except parser.JavaSyntaxError as error:
        position = getattr(error.at, "position", None)
        raise InputError(_UNREADABLE, path, position.line if position else lexer.current_line - 1) from None
    except tokenizer.LexerError:
        raise InputError(_UNREADABLE, path, lexer.current_line) from None
    except RecursionError:
        raise InputError(TOO_DEEP, path) from None
    except (AttributeError, IndexError, StopIteration, TypeError, ValueError):
        # javalang fails in these ways on a file that ends too soon.
        raise InputError(_UNREADABLE, path) from None
