"""What can be done about a diagnostic: fix it, ignore it, or read about it."""

import os
import re
from collections.abc import Iterator
from contextlib import suppress

from lsprotocol import types as lsp

from wsap.compatibility.kinds import kinds
from wsap.server.diagnostics import Diagnostics, EditorProblem
from wsap.server.session import OpenDocument, Session
from wsap_metrics.contract.markup import Extent
from wsap_metrics.errors import InputError

FIX_ALL = "source.fixAll.wsap"
EXPLAIN = "wsap.explain"
SHOW_WITNESS = "wsap.showWitness"
_QUICK_FIX = lsp.CodeActionKind.QuickFix.value
KINDS = [_QUICK_FIX, FIX_ALL]


def code_actions(
    session: Session, diagnostics: Diagnostics, document: OpenDocument, params: lsp.CodeActionParams
) -> list[lsp.CodeAction]:
    # To ask for `source` is to ask for `source.fixAll` too.
    only = tuple(kind + "." for kind in params.context.only or ())
    kinds_wanted = [kind for kind in KINDS if not only or f"{kind}.".startswith(only)]
    if not kinds_wanted:
        return []
    everywhere = diagnostics.problems_in(document)
    here = [problem for problem in everywhere if _touches(problem.diagnostic.range, params.range)]
    actions: list[lsp.CodeAction] = []
    # Proving a fix takes a scan, and editors ask at each move of the cursor.
    if any(map(_is_fixable, everywhere if only and FIX_ALL in kinds_wanted else here)):
        with suppress(InputError):
            actions += _fixes(session, document, here if _QUICK_FIX in kinds_wanted else [], kinds_wanted)
    if _QUICK_FIX in kinds_wanted:
        others = {action.title: action for problem in here for action in _other_actions(document, problem)}
        actions += others.values()
    return actions


def _touches(one: lsp.Range, other: lsp.Range) -> bool:
    return not (one.end < other.start or other.end < one.start)


def _is_fixable(problem: EditorProblem) -> bool:
    return bool(problem.finding and problem.finding.fixes)


def _fixes(
    session: Session, document: OpenDocument, problems: list[EditorProblem], kinds_wanted: list[str]
) -> Iterator[lsp.CodeAction]:
    # It loads the comparison, which the first diagnostics need not wait for.
    from wsap.server.fixes import Fixes

    fixes = Fixes(session, document)
    for problem in problems:
        if problem.finding and (edit := fixes.of_finding(problem.finding)):
            title = f"Fix: {problem.finding.message}"
            yield lsp.CodeAction(title, _QUICK_FIX, [problem.diagnostic], True, edit=_edit(document, edit))
    if FIX_ALL in kinds_wanted and (edit := fixes.of_file()):
        yield lsp.CodeAction("Fix all that wsap can in this file", FIX_ALL, edit=_edit(document, edit))


def _other_actions(document: OpenDocument, problem: EditorProblem) -> Iterator[lsp.CodeAction]:
    diagnostic, name = problem.diagnostic, problem.diagnostic.code

    def command(title: str, identifier: str, argument: object) -> lsp.CodeAction:
        runs = lsp.Command(title, identifier, arguments=[document.uri, argument])
        return lsp.CodeAction(title, _QUICK_FIX, [diagnostic], command=runs)

    if problem.finding and (comment := _ignoring_comment(document, diagnostic)):
        title = f"Ignore {name} on line {diagnostic.range.start.line + 1}, with a comment"
        yield lsp.CodeAction(title, _QUICK_FIX, [diagnostic], edit=_edit(document, comment))
    if problem.change and diagnostic.severity == lsp.DiagnosticSeverity.Error:
        subject = diagnostic.message.partition("\n")[0]
        yield command(f"Show a message that breaks: {subject}", SHOW_WITNESS, problem.change)
    if problem.finding or problem.change:
        yield command(f"Open the manual of {name}", EXPLAIN, name)


def _ignoring_comment(document: OpenDocument, diagnostic: lsp.Diagnostic) -> lsp.TextEdit | None:
    """A comment covers the next element, so there is none for a finding on a comment."""
    text, start = document.text, diagnostic.range.start
    offset = text.offset(start)
    if text.content.startswith("<!--", offset):
        return None
    before = text.content[text.offset(lsp.Position(start.line, 0)) : offset]
    line_break = re.search(r"\r\n?|\n", text.content)
    separator = "" if before.strip() else (line_break[0] if line_break else "\n") + before
    return lsp.TextEdit(
        text.range(Extent(offset, offset)), f"<!-- wsap: ignore[{diagnostic.code}] -->{separator}"
    )


def _edit(document: OpenDocument, edit: lsp.TextEdit) -> lsp.WorkspaceEdit:
    return lsp.WorkspaceEdit({document.uri: [edit]})


def manual(session: Session, document: OpenDocument, name: str) -> tuple[str, str]:
    """The file name and the text of the page on a rule, or on a kind of change."""
    from wsap_rules.manual import labelled, page

    rules = session.workspace.settings(document.path).rule_set
    if name not in rules and name not in kinds():
        raise InputError(f"There is no rule {name}.")
    text = labelled(page(rules[name])) if name in rules else kinds()[name].page
    return f"{os.path.basename(name)}.md", text


def witness(diagnostics: Diagnostics, document: OpenDocument, fingerprint: str) -> tuple[str, str]:
    """The file name and the text of a message that one version allows and the other refuses."""
    for change in diagnostics.witnessed_changes(document):
        if change.fingerprint == fingerprint and change.witness:
            verdict = (
                "HEAD allows this request, and the edited contract refuses it."
                if change.direction == "request"
                else "The edited contract allows this reply, and HEAD refuses it."
            )
            return f"witness-{fingerprint}.xml", f"<!-- {verdict} -->\n{change.witness}\n"
    raise InputError("No single message shows this change.")
