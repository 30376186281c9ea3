"""A `wsap: ignore` comment silences nothing.

## Why it matters

The fault has been fixed, or the comment is in the wrong place, or it names no rule. Left there, it would hide
the fault on the day that it comes back.

A comment covers the next element and all inside it. Before the root element, it covers the file. In an
imported file an unused comment is only `info`, since another contract may need it.

## Bad

```xml
<!-- wsap: ignore[ambiguous] the mainframe chose these names -->
<portType name="Invoicing">
  <operation name="IssueInvoice"/> <operation name="CancelInvoice"/>
</portType>
```

## Good

```xml
<!-- wsap: ignore[ambiguous] the mainframe chose these names -->
<portType name="Invoicing">
  <operation name="TX0041"/> <operation name="TX0042"/>
</portType>
```
"""

from collections.abc import Iterator, Sequence

from msgspec import Struct

from wsap_rules.rule import Comment, Rule, RuleContext, RunCheck, Summarised, Violation


class _Comments(Struct, frozen=True):
    root_file: str
    comments: Sequence[Comment]


def _summarise(context: RuleContext) -> _Comments | None:
    return _Comments(context.contract.sources[0].path, context.comments) if context.comments else None


def _check(contracts: Sequence[Summarised[_Comments]]) -> Iterator[tuple[int, Violation]]:
    # A comment in a shared file is in use if any contract of the run needs it.
    needed = {
        (comment.location, comment.name)
        for contract in contracts
        for comment in contract.summary.comments
        if comment.used
    }
    for position, contract in enumerate(contracts):
        for comment in contract.summary.comments:
            if comment.problem:
                yield position, _violation(comment, comment.problem)
            elif comment.used is False and (comment.location, comment.name) not in needed:
                violation = _violation(
                    comment, f"There is no {comment.name} finding for this comment to silence"
                )
                # Another contract that imports the file, and is not in this run, may need it.
                is_imported = comment.location.file != contract.summary.root_file
                yield position, violation._replace(severity="info") if is_imported else violation


def _violation(comment: Comment, message: str) -> Violation:
    return Violation(comment.location, message, comment.name, topic=f"{comment.location.line} {comment.name}")


RULE = Rule(
    "unused-suppression",
    "warning",
    __doc__ or "",
    "Remove the comment, or move it to just before the element that the finding points at.",
    RunCheck(_summarise, _check),
    needs_wsdl=False,
)
