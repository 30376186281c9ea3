"""Two things that get one name."""

from msgspec import Struct

from wsap_metrics.contract.source import Place, local_name
from wsap_metrics.java.binding_files import Remedy

_NOUNS = {"complexType": "type", "simpleType": "type", "any": "wildcard"}


class Clash(Struct, frozen=True):
    # "class", "property", "factory method", "method" or "parameter"
    kind: str
    name: str
    # The class, port type or operation that it is in. Empty for what a package holds.
    owner: str
    # What is to be renamed.
    place: Place
    # What has the name too. None if the name is a keyword, or no identifier.
    other: Place | None
    # None if each of the two has been given its name by a customisation.
    remedy: Remedy | None

    @property
    def message(self) -> str:
        java = f"the Java {self.kind} {self.name}" + (f" of {self.owner}" if self.owner else "")
        if self.other is None:
            return f"The {described(self.place)} would be {java}, but Java does not allow that name"
        return f"The {described(self.place)} and the {described(self.other)} both become {java}"


def described(place: Place) -> str:
    """Such as "element Order/id", or "type of Order" for one with no name."""
    names = [
        (node.get("name") or node.get("ref", "").rpartition(":")[2]).strip()
        for node in (place.node, *place.node.iterancestors())
        if local_name(node) != "definitions"
    ]
    noun, path = _NOUNS.get(local_name(place.node), local_name(place.node)), filter(None, reversed(names))
    return f"{noun} {'' if names[0] else 'of '}{'/'.join(path)}"
