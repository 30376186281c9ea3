"""Going to a definition, and finding references."""

import os
from collections.abc import Iterator
from contextlib import suppress

from lsprotocol import types as lsp

from wsap.server.cursor import Cursor, cursor_at, tag_of
from wsap.server.names import Name, Names
from wsap.server.session import OpenDocument, Session
from wsap.server.texts import Text
from wsap_metrics.contract.source import Place
from wsap_metrics.errors import InputError


class _Locations:
    """Places as the editor knows them, each once."""

    def __init__(self, session: Session) -> None:
        self._session = session
        self._texts: dict[str, Text] = {}
        self._found: dict[tuple[str, int], lsp.Location] = {}

    def add(self, place: Place, attribute: str = "name", word: int = 0) -> None:
        """A word of an attribute or, if the element lacks that, its start tag."""
        if (text := self._texts.get(place.file)) is None:
            text = self._texts[place.file] = self._session.text(place.file)
        if tag := tag_of(place, text):
            values = (value for name, value in tag.attributes.items() if name.rpartition(":")[2] == attribute)
            words = [found.extent for value in values for found in value.words()]
            extent = words[word] if word < len(words) else tag.extent
            location = lsp.Location(self._session.uri(place.file), text.range(extent))
            self._found.setdefault((os.path.realpath(place.file), extent.start), location)

    def all(self) -> list[lsp.Location]:
        return list(self._found.values())


def definition(session: Session, document: OpenDocument, params: lsp.DefinitionParams) -> list[lsp.Location]:
    locations = _Locations(session)
    with cursor_at(session, document, params.position) as cursor:
        for place in _defining_places(cursor) if cursor else ():
            locations.add(place)
    return locations.all()


def _defining_places(cursor: Cursor) -> list[Place]:
    names, contract, node = cursor.names, cursor.names.contract, cursor.place.node
    if imports := [xml_import for xml_import in contract.imports if xml_import.place == cursor.place]:
        if found := imports[0].source:
            return [found.place(found.root)]
        # An import that gives only a namespace is met by the contract's other schemas.
        return [
            schema.place for schema in contract.schema.documents if schema.namespace == imports[0].namespace
        ]
    if cursor.attribute == "part":
        uses = names.uses_at(cursor.place)
        messages = filter(None, (contract.messages.get(use.name.qualified) for use in uses))
        return [part.place for message in messages for part in message.parts if part.name == node.get("part")]
    if name := cursor.name:
        return names.definitions.get(name, [])
    return [operation.place for operation in names.operations_at(cursor.place)]


def references(session: Session, document: OpenDocument, params: lsp.ReferenceParams) -> list[lsp.Location]:
    """Each use of a name in the workspace, and then each operation whose messages can hold what it names."""
    locations, operations = _Locations(session), _Locations(session)
    with cursor_at(session, document, params.position) as cursor:
        if not (cursor and (name := cursor.name)):
            return []
        places = cursor.names.definitions.get(name, [])
        home = places[0].file if places else document.path
        for place in places if params.context.include_declaration else ():
            locations.add(place)
    for path in dict.fromkeys(
        [*session.contracts_of(document.path), *session.roots_using(home, session.folders)]
    ):
        # A contract that cannot be read uses nothing.
        with suppress(InputError), session.borrow(path) as contract:
            names = Names(contract)
            for own_name in _names_for(name, home, names) if places else [name]:
                for source in contract.sources:
                    for use in names.uses_in(source):
                        if use.name == own_name:
                            locations.add(Place(source, use.element), use.attribute, use.word)
                if name.kind not in ("message", "operation", "fault"):
                    for operation in names.operations_reaching(own_name):
                        operations.add(operation.place)
    return locations.all() + operations.all()


def _names_for(name: Name, home: str, names: Names) -> Iterator[Name]:
    """What a contract calls a definition in the file `home`. A schema with no namespace takes its includer's."""
    for own_name, places in names.definitions.items():
        if (own_name.kind, own_name.qualified.local) == (name.kind, name.qualified.local):
            for place in places:
                is_same = own_name == name or not place.source.root.get("targetNamespace")
                if is_same and os.path.realpath(place.file) == os.path.realpath(home):
                    yield own_name
