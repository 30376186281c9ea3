"""The documents that an editor has open, on top of a workspace."""

import os
from collections.abc import Callable, Iterable
from contextlib import AbstractContextManager, suppress
from dataclasses import dataclass, replace
from functools import cached_property
from pathlib import Path

from msgspec import structs
from pygls.uris import from_fs_path, to_fs_path

from wsap.scanning.discovery import contracts_to_check
from wsap.scanning.engine import plan
from wsap.scanning.folders import has_service, is_wsdl, language_of, root_contracts
from wsap.scanning.jobs import Job
from wsap.scanning.schemas import lone_schemas
from wsap.scanning.surroundings import documents_using, scopes_around
from wsap.server.disk import WatchedDisk
from wsap.server.tags import mended
from wsap.server.texts import Text
from wsap.workspace import Workspace
from wsap_metrics.contract.wsdl import Contract
from wsap_metrics.errors import InputError
from wsap_metrics.reading import ReaderFor, Store
from wsap_metrics.reading.dependencies.glance import glance_at_imports
from wsap_metrics.reading.files import DISK, EditedFiles, Files
from wsap_metrics.reading.locations import relative_path
from wsap_metrics.reading.parsing.documents import parse_document
from wsap_metrics.reading.store import ParsedFiles


@dataclass
class OpenDocument:
    uri: str
    # From the working folder, as in a scan's messages.
    path: str
    version: int
    text: Text
    # Whether it is a WSDL or a schema. Any other file, such as a catalog, still counts with its unsaved text.
    is_contract: bool

    @cached_property
    def syntax_error(self) -> InputError | None:
        try:
            parse_document(self.text.data, self.path)
        except InputError as error:
            # Its traceback would keep this version of the document alive, in a cycle.
            return InputError(error.message, error.path, error.line)
        return None

    @cached_property
    def readable_data(self) -> bytes:
        if self.is_contract and self.syntax_error:
            with suppress(RecursionError):
                return mended(self.text.content, self.text.tags)
        return self.text.data


class Session:
    def __init__(self, checkpoint: Callable[[], None]) -> None:
        self.checkpoint = checkpoint
        self.position_encoding = "utf-16"
        self.folders: list[Path] = []
        # Messages name files from here, as those of a scan do from its working folder.
        self.home = Path.cwd()
        self._start_afresh()

    def _start_afresh(self) -> None:
        self.disk = WatchedDisk(self.checkpoint)
        store = Store(self.disk, ParsedFiles(keep_every_wsdl=True))
        self.workspace = Workspace(store=store, config_files=self.disk)
        # By real path.
        self.documents: dict[str, OpenDocument] = {}
        # Finding these takes a search, so they are kept until an import or the disk changes.
        self._contracts: dict[str, list[str]] = {}
        self._users: dict[str, list[str]] = {}

    def go_home(self) -> bool:
        """Work in `home` or, while a change of branch has deleted it, above it. True if that was a move."""
        before = None
        with suppress(OSError):
            before = os.getcwd()
        for folder in (self.home, *self.home.parents):
            with suppress(OSError):
                os.chdir(folder)
                break
        if os.getcwd() == before:
            return False
        # All that is remembered holds paths from the old working folder.
        documents = self.documents
        self._start_afresh()
        # Stopping halfway would lose unsaved texts, so nothing here reads a file.
        for key, document in documents.items():
            path = path_of(document.uri) or key
            self.documents[key] = replace(document, path=path)
            self.workspace.edit(path, document.text.data)
        return True

    def edit(self, uri: str, version: int, content: str) -> OpenDocument | None:
        """None for what is no file, such as an editor's view of an old commit."""
        if not (path := path_of(uri)):
            return None
        saved = None
        with suppress(InputError):
            saved = DISK.read(path) if DISK.is_file(path) else None
        text = Text.of_editor(content, saved, self.position_encoding)
        self._show(path, text.data)
        earlier = self.document(uri)
        is_contract = bool((earlier and earlier.is_contract) or language_of(Path(path), self.workspace.files))
        document = self.documents[os.path.realpath(path)] = OpenDocument(
            uri, path, version, text, is_contract
        )
        if not is_contract:
            self._forget_searches()
        return document

    def close(self, uri: str) -> OpenDocument | None:
        if document := self.document(uri):
            del self.documents[os.path.realpath(document.path)]
            self._show(document.path, None)
        return document

    def _show(self, path: str, data: bytes | None) -> None:
        before = glance_at_imports(self.workspace.store, path)
        self.workspace.edit(path, data)
        if before is None or before != glance_at_imports(self.workspace.store, path):
            self._forget_searches()

    def forget(self, paths: Iterable[str]) -> bool:
        """Take note of changes on the disk, and tell whether any shows. An open document hides its file."""
        shown = {path for path in paths if os.path.realpath(path) not in self.documents}
        for path in shown:
            self.workspace.forget(path)
            self._forget_searches()
        return bool(shown)

    def _forget_searches(self) -> None:
        self._contracts.clear()
        self._users.clear()

    def document(self, uri: str) -> OpenDocument | None:
        path = path_of(uri)
        return self.documents.get(os.path.realpath(path)) if path else None

    def uri(self, path: str) -> str:
        document = self.documents.get(os.path.realpath(path))
        return document.uri if document else from_fs_path(os.path.abspath(path)) or path

    def text(self, path: str) -> Text:
        document = self.documents.get(os.path.realpath(path))
        return document.text if document else Text.of_file(self.disk.read(path), self.position_encoding)

    @property
    def readable(self) -> Workspace:
        """The workspace, with a well-formed stand-in for each half-typed document."""
        workspace = self.workspace
        contents = {path: document.readable_data for path, document in self.documents.items()}
        if contents == workspace.store.edits:
            return workspace
        files = EditedFiles(contents, self.disk)
        return workspace.showing(files, files)

    def contracts_of(self, path: str) -> list[str]:
        """What a scan of a file checks: the file itself or, for a fragment, what includes it."""
        if path not in self._contracts:
            contracts = contracts_to_check([path], self.readable)
            # A baseline lists what it accepts in an imported file under the contracts that import it.
            if self.workspace.settings(path).baseline:
                contracts = self.users_of(path)[:1] or contracts
            self._contracts[path] = contracts
        return self._contracts[path]

    def users_of(self, path: str) -> list[str]:
        """The root contracts of its project that hold a file. That may be just the file itself."""
        if has_service(path, self.workspace.files):
            return [path]
        if path not in self._users:
            self._users[path] = self.roots_using(path, [])
        return self._users[path]

    def roots_using(self, path: str, folders: list[Path]) -> list[str]:
        """The root contracts that may hold a file, in some folders or else in the file's project."""
        workspace, folder = self.readable, Path(os.path.abspath(path)).parent
        own = next(filter(folder.is_relative_to, self.folders), None)
        project = scopes_around(folder)[0]
        # Outside any project, the editor's folder is a better guess than the file's parents.
        scopes = [project if own is None or (project / ".git").exists() else own, *folders]
        found = (
            user for scope in dict.fromkeys(scopes) for user in documents_using([path], scope, workspace)
        )
        users = [user for user in dict.fromkeys([path, *found]) if not workspace.excludes(Path(user))]
        return roots_among(users, workspace.files, workspace.reader)

    def borrow(self, contract: str) -> AbstractContextManager[Contract]:
        """For finding one's way. It can be read even while it is half typed."""
        return self.readable.reader(contract).borrow(contract, schemas=True)

    def job(self, contract: str) -> Job[None]:
        job: Job[None] = plan([contract], self.workspace)[0]
        if isinstance(job.settings.model, Path):
            self.disk.watch(os.fspath(job.settings.model))
        return structs.replace(job, folds=False, checkpoint=self.checkpoint)


def roots_among(documents: list[str], files: Files, reader_for: ReaderFor) -> list[str]:
    """The WSDLs and schemas that none of the others holds."""
    wsdl_files = [document for document in documents if is_wsdl(Path(document), files)]
    roots = root_contracts(wsdl_files, reader_for)
    return roots + lone_schemas(sorted(set(documents).difference(wsdl_files)), roots, reader_for)


def path_of(uri: str) -> str | None:
    path = to_fs_path(uri)
    return relative_path(path) if path else None
