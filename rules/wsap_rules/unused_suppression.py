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

from wsap_rules.rule import Rule

RULE = Rule(
    "unused-suppression",
    "warning",
    __doc__ or "",
    "Remove the comment, or move it to just before the element that the finding points at.",
    # Only the scan knows what each comment has silenced, so it gives these faults itself.
    lambda case: (),
)
