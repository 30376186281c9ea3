"""The Language Server Protocol's side. Each message becomes a task for the worker, in the order of arrival."""

import asyncio
import gc
import os
import sys
from collections.abc import Callable
from contextlib import suppress
from functools import partial
from pathlib import Path
from tempfile import TemporaryDirectory
from threading import Thread
from typing import Any

from lsprotocol import types as lsp
from pygls.lsp.server import LanguageServer
from pygls.uris import to_fs_path

from wsap import __version__
from wsap.server import actions, completion, hover, navigation, symbols
from wsap.server.diagnostics import Diagnostics
from wsap.server.session import Document, Session, path_of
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
    with TemporaryDirectory(prefix="wsap-") as pages:
        server = _Server(Path(pages))
        server.lsp.start_io(sys.stdin.buffer, output)
    return 0 if server.was_shut_down else 1


class _Server:
    def __init__(self, pages: Path) -> None:
        """Manuals and witnesses are written to the folder `pages`, for the editor to open."""
        # Each edit brings the whole text. pygls would misplace a partial one after a character such as U+2028.
        self.lsp = LanguageServer("wsap", __version__, lsp.TextDocumentSyncKind.Full)
        self.was_shut_down = False
        self._pages = pages
        self._worker = Worker()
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
        self._on(lsp.TEXT_DOCUMENT_DID_OPEN, self._edit)
        self._on(lsp.TEXT_DOCUMENT_DID_CHANGE, self._edit)
        self._on(
            lsp.TEXT_DOCUMENT_DID_CLOSE,
            lambda params: self._tell(diagnostics.close, params.text_document.uri),
        )
        self._on(lsp.WORKSPACE_DID_CHANGE_WATCHED_FILES, self._note_files)

    def _register_requests(self) -> None:
        def code_actions(session: Session, document: Document, params: Any) -> list[lsp.CodeAction]:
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
            try:
                return await asyncio.wrap_future(self._worker.submit(partial(task, params), urgent=urgent))
            except InputError:
                return None  # A diagnostic gives the cause.

        self.lsp.feature(method, options)(handle)

    def _answer(
        self,
        method: str,
        answer: Callable[[Session, Document, Any], Any],
        options: Any = None,
        urgent: bool = False,
    ) -> None:
        """For a request about an open document."""

        def task(params: Any) -> Any:
            document = self._session.document(params.text_document.uri)
            return answer(self._session, document, params) if document and document.is_contract else None

        self._on_request(method, task, options, urgent)

    def _command(self, name: str, write_page: Callable[[Document, str], tuple[str, str]]) -> None:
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
        # Messages then name files as those of a scan do.
        with suppress(OSError):
            os.chdir(next(iter(self._folders()), "."))
        self._note_folders(params)
        Thread(target=self._worker.run, args=[self._diagnostics.step], daemon=True).start()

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

    def _edit(self, params: lsp.DidOpenTextDocumentParams | lsp.DidChangeTextDocumentParams) -> None:
        uri = params.text_document.uri
        content = self.lsp.workspace.get_text_document(uri).source
        self._tell(self._diagnostics.edit, uri, params.text_document.version, content)

    def _publish(self, params: lsp.PublishDiagnosticsParams) -> None:
        # The loop has closed if the editor left during a check.
        with suppress(RuntimeError):
            self._loop.call_soon_threadsafe(self.lsp.text_document_publish_diagnostics, params)

    def _shut_down(self, params: object) -> None:
        self.was_shut_down = True
