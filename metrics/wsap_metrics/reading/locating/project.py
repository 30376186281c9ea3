"""Where a project keeps its catalogs and its class path. All paths here are absolute."""

import os
import re

from wsap_metrics.reading.access import Access, once_per_run
from wsap_metrics.reading.locations import folder_listing, local_file

# The folders that Maven, Gradle, Eclipse and NetBeans put between a module and its resources.
_CONVENTIONAL_FOLDERS = (
    "web-inf", "meta-inf", "src", "main", "resources", "java", "classes", "webapp", "web", "webcontent",
    "conf", "catalog", "catalogs", "jaxws",
)  # fmt: skip
_CONVENTIONAL_DEPTH = 4
_CLASS_PATH_ROOTS = ("resources", "classes", "java")
CATALOG_NAME = re.compile(r"(?i).*catalog.*\.xml|.*\.x?cat")


@once_per_run
def project_folders(folder: str, access: Access) -> tuple[str, ...]:
    """A folder and those above it as far as the repository's root, each with its conventional subfolders."""
    own = _with_conventional_subfolders(folder, access)
    parent = os.path.dirname(folder)
    if parent == folder or os.path.exists(os.path.join(folder, ".git")):
        return own
    return tuple(dict.fromkeys((*own, *project_folders(parent, access))))


def import_folders(access: Access) -> list[str]:
    """The import paths, each with its conventional subfolders, since it may name a whole module."""
    paths = map(os.path.abspath, access.import_paths)
    return [folder for path in paths for folder in _with_conventional_subfolders(path, access)]


@once_per_run
def _with_conventional_subfolders(top: str, access: Access) -> tuple[str, ...]:
    folders = [top]
    for folder in folders:
        listing = folder_listing(folder, access)
        # Links could lead round in a circle.
        if folder.count(os.sep) - top.count(os.sep) < _CONVENTIONAL_DEPTH:
            conventional = filter(listing.__contains__, _CONVENTIONAL_FOLDERS)
            folders += [os.path.join(folder, name) for key in conventional for name in listing[key]]
    return tuple(folders)


@once_per_run
def possible_catalogs(folder: str, access: Access) -> list[str]:
    """The files in a folder that are named as catalogs are."""
    listing = folder_listing(folder, access)
    return [
        os.path.join(folder, name) for key in filter(CATALOG_NAME.fullmatch, listing) for name in listing[key]
    ]


def on_class_path(resource: str, folder: str, access: Access) -> str | None:
    """The file of a resource, in the module that holds a folder or under an import path."""
    project = project_folders(folder, access)
    roots = [path for path in project if os.path.basename(path).casefold() in _CLASS_PATH_ROOTS]
    # A build may make any other folder a root too, except for one that is inside a root.
    inside_roots = tuple(os.path.join(root, "") for root in roots)
    others = [path for path in project if not path.startswith(inside_roots)]
    for root in (*roots, *import_folders(access), *others):
        found = local_file(root, resource, access)
        if found and not found.allowance:
            return found.path
    return None


def without_conventional_subfolders(folder: str) -> str:
    """The folder from which conventional subfolders lead to this one."""
    while os.path.basename(folder).casefold() in _CONVENTIONAL_FOLDERS:
        folder = os.path.dirname(folder)
    return folder
