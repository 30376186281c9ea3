"""A rule's manual is its module's docstring. `wsap explain`, the reference and the tests all read that.

Under "## Bad" and "## Good" stands fenced XML: a whole document, or just the content of a `definitions`
that has WSDL as its default namespace and the prefixes below. A rule that needs several files gives
several fences, each opened by "```xml name.wsdl"; all the WSDLs among them are scanned.
"""

import re

from wsap_metrics import namespaces as ns
from wsap_rules.rule import Rule

_PREFIXES = {
    "tns": "urn:example",
    "xsd": ns.XSD,
    "soap": ns.SOAP11_BINDING,
    "soap12": ns.SOAP12_BINDING,
    "http": ns.HTTP_BINDING,
    "soapenc": ns.SOAP_ENCODING,
    "wsdl": ns.WSDL11,
}


def example_files(rule: Rule, heading: str) -> dict[str, str]:
    """The files of the example under a heading, "Bad" or "Good", as whole documents."""
    section = rule.manual.partition(f"\n## {heading}\n")[2].partition("\n## ")[0]
    fences = re.findall(r"^```xml ?(\S*)\n(.*?)^```", section, re.MULTILINE | re.DOTALL)
    return {name or "example.wsdl": _document(name, text) for name, text in fences}


def _document(name: str, text: str) -> str:
    if name.endswith(".xsd") or text.startswith(("<definitions", "<description")):
        return text
    prefixes = " ".join(f'xmlns:{prefix}="{uri}"' for prefix, uri in _PREFIXES.items())
    return (
        f'<definitions xmlns="{ns.WSDL11}" {prefixes} targetNamespace="urn:example">\n{text}</definitions>\n'
    )


def page(rule: Rule) -> str:
    """A rule's whole manual, in Markdown."""
    facts = [f"Severity: {rule.severity}."]
    if rule.opt_in:
        facts.append(f"Off unless asked for, as with `--extend-select {rule.name}`.")
    if rule.thresholds:
        facts.append(
            f"Thresholds: {', '.join(f'`{key} = {value:g}`' for key, value in rule.thresholds.items())}."
        )
    body = rule.manual.partition("\n")[2].strip()
    return f"# {rule.name}\n\n{rule.summary} {' '.join(facts)}\n\n{body}\n\n## What to do\n\n{rule.advice}\n"
