"""What the conventions share: finding a file's offending elements once, and telling whose they are."""

from collections.abc import Callable, Hashable, Iterable, Iterator

from lxml import etree
from msgspec import Struct

from wsap_metrics.contract.memory import remembered
from wsap_metrics.contract.source import Place, Source
from wsap_rules.rule import RuleContext


class Offence(Struct, frozen=True):
    """It names its element by number, so that remembering it does not keep the file in memory."""

    element: int
    target_namespace: str
    message: str
    subject: str

    @classmethod
    def at(cls, source: Source, element: etree._Element, message: str, subject: str) -> "Offence":
        namespaces = (node.get("targetNamespace") for node in (element, *element.iterancestors()))
        return cls(source.place(element).element, next(filter(None, namespaces), ""), message, subject)


@remembered
def _offences_by_convention(source: Source) -> dict[Hashable, list[Offence]]:
    return {}


def own_offences(
    context: RuleContext, convention: Hashable, search: Callable[[Source], Iterable[Offence]]
) -> Iterator[tuple[Place, Offence]]:
    """What `search` finds in the team's own documents. A file that contracts share is searched once."""
    for source in context.contract.sources:
        known = _offences_by_convention(source)
        if convention not in known:
            known[convention] = list(search(source))
        namespaces = {offence.target_namespace for offence in known[convention]}
        own = {namespace for namespace in namespaces if context.is_own(Place(source, 0), namespace)}
        for offence in known[convention]:
            if offence.target_namespace in own:
                yield Place(source, offence.element), offence


def name_path(element: etree._Element) -> str:
    """The names of an element and those around it, such as "Orders/cancel". The document's own is left out."""
    nested = (element, *element.iterancestors())[:-1]
    return "/".join(name for node in reversed(nested) if (name := node.get("name")))
