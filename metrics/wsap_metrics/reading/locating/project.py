"""Where a project keeps its catalogs and its class path. All paths here are absolute."""

import os
import re
from collections.abc import Sequence

from wsap_metrics.contract.memory import remembered
from wsap_metrics.reading.locating.local_files import local_file
from wsap_metrics.reading.store import Store

# The folders that Maven, Gradle, Eclipse and NetBeans put between a module and its resources.
_CONVENTIONAL_FOLDERS = (
    "web-inf", "meta-inf", "src", "main", "resources", "java", "classes", "webapp", "web", "webcontent",
    "conf", "catalog", "catalogs", "jaxws",
)  # fmt: skip
_CONVENTIONAL_DEPTH = 4
_CLASS_PATH_ROOTS = ("resources", "classes", "java")
CATALOG_NAME = re.compile(r"(?i).*catalog.*\.xml|.*\.x?cat")


@remembered
def project_folders(store: Store, folder: str) -> tuple[str, ...]:
    """A folder and those above it as far as the repository's root, each with its conventional subfolders."""
    own = _with_conventional_subfolders(store, folder)
    parent = os.path.dirname(folder)
    if parent == folder or os.path.exists(os.path.join(folder, ".git")):
        return own
    return tuple(dict.fromkeys((*own, *project_folders(store, parent))))


def import_folders(store: Store, import_paths: Sequence[str]) -> list[str]:
    """The import paths, each with its conventional subfolders, since it may name a whole module."""
    paths = map(os.path.abspath, import_paths)
    return [folder for path in paths for folder in _with_conventional_subfolders(store, path)]


@remembered
def _with_conventional_subfolders(store: Store, top: str) -> tuple[str, ...]:
    folders = [top]
    for folder in folders:
        listing = store.listing(folder)
        # Links could lead round in a circle.
        if folder.count(os.sep) - top.count(os.sep) < _CONVENTIONAL_DEPTH:
            conventional = filter(listing.__contains__, _CONVENTIONAL_FOLDERS)
            folders += [os.path.join(folder, name) for key in conventional for name in listing[key]]
    return tuple(folders)


@remembered
def possible_catalogs(store: Store, folder: str) -> list[str]:
    """The files in a folder that are named as catalogs are."""
    listing = store.listing(folder)
    return [
        os.path.join(folder, name) for key in filter(CATALOG_NAME.fullmatch, listing) for name in listing[key]
    ]


def on_class_path(store: Store, resource: str, folder: str, import_paths: Sequence[str]) -> str | None:
    """The file of a resource, in the module that holds a folder or under an import path."""
    project = project_folders(store, folder)
    roots = [path for path in project if os.path.basename(path).casefold() in _CLASS_PATH_ROOTS]
    # A build may make any other folder a root too, except for one that is inside a root.
    inside_roots = tuple(os.path.join(root, "") for root in roots)
    others = [path for path in project if not path.startswith(inside_roots)]
    for root in (*roots, *import_folders(store, import_paths), *others):
        found = local_file(store, root, resource)
        if found and not found.allowance:
            return found.path
    return None


def without_conventional_subfolders(folder: str) -> str:
    """The folder from which conventional subfolders lead to this one."""
    while os.path.basename(folder).casefold() in _CONVENTIONAL_FOLDERS:
        folder = os.path.dirname(folder)
    return folder
