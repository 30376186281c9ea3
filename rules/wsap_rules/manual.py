"""A rule's manual is its module's docstring. `wsap explain`, the reference and the tests all read that.

Under "## Bad" and "## Good" stands fenced XML: a whole document, or just the content of a `definitions`
that has WSDL as its default namespace and the prefixes below. A rule that needs several files gives
several fences, each opened by "```xml name.wsdl"; all the WSDLs among them are scanned. A fence that is
opened by "```toml wsap.toml" configures both examples.
"""

import json
import re
import sys
from textwrap import fill

from wsap_metrics.contract import namespaces as ns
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
_WIDTH = 110
_INTRODUCTION = """\
# Rules

<!-- Generated from the rules' manuals by `make rules`. Edit those, not this. -->

`wsap explain RULE` shows any of these in a terminal. An `error` is a broken contract, a `warning` is a fault
that deserves a change, and `info` is advice. A rule may report its milder cases as `info`. How often the
findings are right is in [rule-quality.md](rule-quality.md).

The examples show only what matters, and most leave out the `definitions` element around it.
"""


def example_files(rule: Rule, heading: str) -> dict[str, str]:
    """The files of the example under a heading, "Bad" or "Good", as whole documents."""
    section = rule.manual.partition(f"\n## {heading}\n")[2].partition("\n## ")[0]
    fences = re.findall(r"^```xml ?(\S*)\n(.*?)^```", section, re.MULTILINE | re.DOTALL)
    configuration = re.findall(r"^```toml (\S+)\n(.*?)^```", rule.manual, re.MULTILINE | re.DOTALL)
    return dict(configuration) | {name or "example.wsdl": whole_document(name, text) for name, text in fences}


def whole_document(name: str, text: str) -> str:
    """A file's text, inside `definitions` unless it has a root already."""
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
    if rule.options:
        values = ", ".join(f"`{_option_line(key, option.default)}`" for key, option in rule.options.items())
        facts.append(f"Options: {values}.")
    body = rule.manual.partition("\n")[2].strip()
    parts = (f"# {rule.name}", rule.summary, _wrapped(" ".join(facts)), body, "## What to do")
    return "\n\n".join((*parts, _wrapped(rule.advice))) + "\n"


def _option_line(key: str, default: object) -> str:
    """An option as a configuration would give it, or just its name if it has no default."""
    if default is None:
        return key
    return f"{key} = {json.dumps(default.pattern if isinstance(default, re.Pattern) else default)}"


def _wrapped(text: str) -> str:
    return fill(text, _WIDTH, break_long_words=False, break_on_hyphens=False)


def reference() -> str:
    """All the manuals, as docs/rules.md."""
    from wsap_rules.built_in import built_in_rules

    rule_set = built_in_rules()
    sections = [_INTRODUCTION, "| Rule | Family | Severity | Finds |", "| --- | --- | --- | --- |"]
    for family, rules in rule_set.families.items():
        for rule in rules:
            severity = f"{rule.severity}, opt-in" if rule.opt_in else rule.severity
            sections.append(f"| [{rule.name}](#{rule.name}) | {family} | {severity} | {rule.summary} |")
    sections.append("")
    sections += [re.sub(r"(?m)^#(?=#* )", "##", labelled(page(rule))) for rule in rule_set.values()]
    return "\n".join(sections)


def labelled(markdown: str) -> str:
    """With each example's file name as a comment in it, since Markdown shows nothing after the language."""
    return re.sub(r"(?m)^```xml (\S+)$", r"```xml\n<!-- \1 -->", markdown)


if __name__ == "__main__":
    sys.stdout.buffer.write(reference().encode())
