"""The Language Server Protocol's side. Each message becomes a task for the worker, in the order of arrival."""

import asyncio
import gc
import os
import sys
from collections.abc import Callable
from concurrent.futures import Future
from contextlib import suppress
from functools import partial
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

from lsprotocol import types as lsp
from pygls.lsp.server import LanguageServer
from pygls.protocol import LanguageServerProtocol, lsp_method
from pygls.uris import to_fs_path

from wsap import __version__
from wsap.server import actions, completion, hover, navigation, symbols
from wsap.server.diagnostics import Diagnostics
from wsap.server.session import OpenDocument, Session, path_of
from wsap.server.worker import Worker
from wsap_metrics.errors import InputError

_WATCHED = "**/*.{wsdl,xsd,xml,cat,xcat,toml}"
_ALLOCATIONS_BETWEEN_COLLECTIONS = 10_000


def serve() -> int:
    """The exit status, which the protocol wants to be 1 if the editor left without asking to shut down."""
    # What a plug-in prints must not get among the messages.
    output = os.fdopen(os.dup(sys.stdout.fileno()), "wb")
    os.dup2(sys.stderr.fileno(), sys.stdout.fileno())
    # Other commands put off collecting garbage, since they soon end.
    gc.freeze()
    gc.set_threshold(_ALLOCATIONS_BETWEEN_COLLECTIONS)
    worker = Worker()
    with TemporaryDirectory(prefix="wsap-") as pages:
        server = _Server(Path(pages), worker)
        server.lsp.start_io(sys.stdin.buffer, output)
        worker.stop()
    return 0 if server.was_shut_down else 1


class _Protocol(LanguageServerProtocol):
    @lsp_method(lsp.TEXT_DOCUMENT_DID_CHANGE)
    def lsp_text_document__did_change(self, params: lsp.DidChangeTextDocumentParams) -> None:
        """The inherited method leaves a future behind for each edit, and never frees it."""
        self.fm.features[lsp.TEXT_DOCUMENT_DID_CHANGE](params)


class _Server:
    def __init__(self, pages: Path, worker: Worker) -> None:
        """Manuals and witnesses are written to the folder `pages`, for the editor to open."""
        # Each edit brings the whole text. pygls would misplace a partial one after a character such as U+2028.
        self.lsp = LanguageServer("wsap", __version__, lsp.TextDocumentSyncKind.Full, protocol_cls=_Protocol)
        self.was_shut_down = False
        self._pages = pages
        self._worker = worker
        # The requests for actions that are under way. An edit would make their answers wrong.
        self._action_requests: set[Future[Any]] = set()
        self._session = Session(self._worker.checkpoint)
        self._diagnostics = Diagnostics(self._session, self._publish)
        self._register_notifications()
        self._register_requests()

    def _on(self, method: str, handler: Callable[[Any], Any], options: Any = None) -> None:
        # pygls sets attributes on a handler, which a bound method does not allow.
        self.lsp.feature(method, options)(lambda params: handler(params))

    def _register_notifications(self) -> None:
        diagnostics = self._diagnostics
        self._on(lsp.INITIALIZE, self._initialize)
        self._on(lsp.INITIALIZED, self._watch_files)
        self._on(lsp.SHUTDOWN, self._shut_down)
        self._on(lsp.WORKSPACE_DID_CHANGE_WORKSPACE_FOLDERS, self._note_folders)
        self._on(lsp.TEXT_DOCUMENT_DID_OPEN, self._open)
        self._on(lsp.TEXT_DOCUMENT_DID_CHANGE, self._edit)
        self._on(
            lsp.TEXT_DOCUMENT_DID_CLOSE,
            lambda params: self._tell(diagnostics.close, params.text_document.uri),
        )
        self._on(lsp.WORKSPACE_DID_CHANGE_WATCHED_FILES, self._note_files)

    def _register_requests(self) -> None:
        def code_actions(session: Session, document: OpenDocument, params: Any) -> list[lsp.CodeAction]:
            return actions.code_actions(session, self._diagnostics, document, params)

        # The user waits for the urgent ones. An editor sends the others by itself, after each edit.
        completing = lsp.CompletionOptions(trigger_characters=completion.TRIGGERS)
        self._answer(lsp.TEXT_DOCUMENT_COMPLETION, completion.completion, completing, urgent=True)
        self._answer(lsp.TEXT_DOCUMENT_DEFINITION, navigation.definition, urgent=True)
        self._answer(lsp.TEXT_DOCUMENT_REFERENCES, navigation.references, urgent=True)
        self._answer(lsp.TEXT_DOCUMENT_HOVER, hover.hover, urgent=True)
        self._answer(lsp.TEXT_DOCUMENT_DOCUMENT_SYMBOL, symbols.document_symbols)
        self._answer(lsp.TEXT_DOCUMENT_CODE_ACTION, code_actions, lsp.CodeActionOptions(actions.KINDS))
        self._on_request(
            lsp.WORKSPACE_SYMBOL, lambda params: symbols.workspace_symbols(self._session, params.query)
        )
        self._command(actions.EXPLAIN, partial(actions.manual, self._session))
        self._command(actions.SHOW_WITNESS, partial(actions.witness, self._diagnostics))

    def _on_request(
        self, method: str, task: Callable[[Any], Any], options: Any = None, urgent: bool = False
    ) -> None:
        async def handle(params: Any) -> Any:
            future = self._worker.submit(partial(task, params), urgent=urgent)
            if method == lsp.TEXT_DOCUMENT_CODE_ACTION:
                self._action_requests.add(future)
            try:
                return await asyncio.wrap_future(future)
            except InputError:
                return None  # A diagnostic gives the cause.
            finally:
                self._action_requests.discard(future)

        self.lsp.feature(method, options)(handle)

    def _answer(
        self,
        method: str,
        answer: Callable[[Session, OpenDocument, Any], Any],
        options: Any = None,
        urgent: bool = False,
    ) -> None:
        """For a request about an open document."""

        def task(params: Any) -> Any:
            document = self._session.document(params.text_document.uri)
            return answer(self._session, document, params) if document and document.is_contract else None

        self._on_request(method, task, options, urgent)

    def _command(self, name: str, write_page: Callable[[OpenDocument, str], tuple[str, str]]) -> None:
        """For a command that shows a page. The page's text is also its result."""

        def task(uri: str, argument: str) -> tuple[str, str]:
            if document := self._session.document(uri):
                return write_page(document, argument)
            raise InputError("The document is no longer open.")

        async def handle(uri: str, argument: str) -> str | None:
            try:
                file_name, page = await asyncio.wrap_future(self._worker.submit(partial(task, uri, argument)))
            except InputError as error:
                self.lsp.window_show_message(lsp.ShowMessageParams(lsp.MessageType.Info, str(error)))
                return None
            window = self.lsp.client_capabilities.window
            if window and window.show_document and window.show_document.support:
                (file := self._pages / file_name).write_text(page, "utf-8")
                self.lsp.window_show_document(lsp.ShowDocumentParams(file.as_uri(), take_focus=True))
            else:
                self.lsp.window_show_message(lsp.ShowMessageParams(lsp.MessageType.Info, page))
            return page

        self.lsp.command(name)(handle)

    def _tell(self, task: Callable[..., None], *arguments: Any) -> None:
        """Tell the worker of a change, which outdates what it is checking."""
        future = self._worker.submit(partial(task, *arguments), urgent=True)
        future.add_done_callback(lambda done: done.result())  # This logs a failure.

    def _initialize(self, params: lsp.InitializeParams) -> None:
        self._loop = asyncio.get_running_loop()
        encoding = self.lsp.workspace.position_encoding or lsp.PositionEncodingKind.Utf16
        self._session.position_encoding = lsp.PositionEncodingKind(encoding).value
        self._session.home = next(iter(self._folders()), self._session.home)
        self._session.go_home()
        self._note_folders(params)
        self._worker.start(self._diagnostics.step)

    def _folders(self) -> list[Path]:
        uris = list(self.lsp.workspace.folders) or filter(None, [self.lsp.workspace.root_uri])
        return [Path(path) for path in map(to_fs_path, uris) if path]

    def _note_folders(self, params: object) -> None:
        self._session.folders = self._folders()

    def _watch_files(self, params: object) -> None:
        """The editor's reports come sooner than polling finds a change, and they tell of new files too."""
        workspace = self.lsp.client_capabilities.workspace
        watching = workspace and workspace.did_change_watched_files
        if watching and watching.dynamic_registration:
            options = lsp.DidChangeWatchedFilesRegistrationOptions([lsp.FileSystemWatcher(_WATCHED)])
            registration = lsp.Registration("files", lsp.WORKSPACE_DID_CHANGE_WATCHED_FILES, options)
            self.lsp.client_register_capability(lsp.RegistrationParams([registration]))

    def _note_files(self, params: lsp.DidChangeWatchedFilesParams) -> None:
        self._tell(
            self._diagnostics.poll, [path for change in params.changes if (path := path_of(change.uri))]
        )

    def _open(self, params: lsp.DidOpenTextDocumentParams) -> None:
        document = params.text_document
        self._tell(self._diagnostics.edit, document.uri, document.version, document.text)

    def _edit(self, params: lsp.DidChangeTextDocumentParams) -> None:
        for request in list(self._action_requests):
            request.cancel()
        document = params.text_document
        for change in params.content_changes[-1:]:
            self._tell(self._diagnostics.edit, document.uri, document.version, change.text)

    def _publish(self, params: lsp.PublishDiagnosticsParams) -> None:
        # The loop has closed if the editor left during a check.
        with suppress(RuntimeError):
            self._loop.call_soon_threadsafe(self.lsp.text_document_publish_diagnostics, params)

    def _shut_down(self, params: object) -> None:
        self.was_shut_down = True
