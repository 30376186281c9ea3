"""Writing a contract's stubs to a folder."""

from pathlib import Path

from wsap_metrics.contract import Contract
from wsap_metrics.errors import InputError
from wsap_metrics.java.generator import generate_stubs
from wsap_metrics.java.printer import print_stubs
from wsap_metrics.java.printer.unit import HEADER


def write_stubs(contract: Contract, folder: Path) -> list[Path]:
    """Writes nothing if it would replace a file that is not an earlier stub."""
    # A URL's query may hold a key.
    wsdl_name = Path(contract.path.partition("?")[0]).name
    files = {folder / path: text for path, text in print_stubs(generate_stubs(contract), wsdl_name).items()}
    if not files:
        raise InputError("This contract has no types and no port types, so it has no stubs.", contract.path)
    if folder.exists() and not folder.is_dir():
        raise InputError("This is a file, and the stubs need a folder.", folder)
    root = folder.resolve()
    for path in files:
        if not path.resolve().is_relative_to(root):
            raise InputError("A link leads this stub out of the output folder. Choose another folder.", path)
        if path.exists() and (text := path.read_bytes()) and not text.startswith(HEADER.encode()):
            raise InputError("A stub would replace this file, which wsap did not write. Move it away.", path)
    for path, source in files.items():
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_bytes(source.encode("ascii"))
    return list(files)
