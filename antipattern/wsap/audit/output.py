"""The report's three files, which are replaced together."""

import os
import signal
from collections.abc import Sequence
from contextlib import ExitStack
from pathlib import Path

from wsap.audit.estate import Audit
from wsap.audit.exports import render_csv, render_json
from wsap.audit.page import render_html
from wsap.files import refuse_to_replace, replacing
from wsap_metrics.errors import InputError

PAGE = "index.html"
_RENDERERS = {PAGE: render_html, "services.csv": render_csv, "report.json": render_json}


def check_output(folder: Path, inputs: Sequence[Path]) -> None:
    """Refuses, before the long work, a folder that could not take the report."""
    nearest = next(each for each in (folder, *folder.parents) if each.exists())
    if not nearest.is_dir():
        raise InputError("This is a file, and --output needs a folder.", nearest)
    if not os.access(nearest, os.W_OK):
        raise InputError("This folder cannot be written to. Choose another for --output.", nearest)
    for name in _RENDERERS:
        if (folder / name).is_dir():
            raise InputError("This is a folder, where the report has a file.", folder / name)
        refuse_to_replace(folder / name, inputs)


def write_report(audit: Audit, folder: Path) -> None:
    texts = {name: render(audit) for name, render in _RENDERERS.items()}
    with ExitStack() as handlers, ExitStack() as drafts:
        for name, text in texts.items():
            draft = drafts.enter_context(replacing(folder / name))
            draft.write(text)
            draft.flush()
        # Only three renames are left. Stopping between them would mix two reports.
        for number in (signal.SIGINT, signal.SIGTERM):
            handlers.callback(signal.signal, number, signal.signal(number, signal.SIG_IGN))
