"""The one owner of a run's files, its settings and all that is remembered about them."""

import os
from collections.abc import Iterable
from itertools import compress
from pathlib import Path
from typing import TYPE_CHECKING

from msgspec.structs import replace

from wsap.config.diff import DiffSettings
from wsap.config.files import Config, read_config
from wsap.config.settings import Options, Settings, joined_settings
from wsap.config.toml_files import configuration_in
from wsap_metrics.contract.memory import Memory, remembered
from wsap_metrics.reading import Reader, Store, check_access, is_url
from wsap_metrics.reading.files import DISK, EditedFiles, Files
from wsap_metrics.reading.locations import relative_path

if TYPE_CHECKING:
    from wsap_metrics.reading.dependencies.changes import FileChanges


class Workspace:
    """Each command and each call from Python makes one. One that lives on must be told of every change.

    A contract takes the nearest configuration above it or, if there is none, above the working folder.
    """

    def __init__(
        self, options: Options | None = None, store: Store | None = None, config_files: Files = DISK
    ) -> None:
        self.options = options or Options()
        self.store = store or Store()
        self._saved_config_files = config_files
        # The configurations, and the settings that come of them.
        self.memory: Memory = {}
        # A configuration that the user names is refused at once if it is unusable.
        self._named_config()

    @property
    def files(self) -> Files:
        return self.store.files

    def showing(self, files: Files, config_files: Files = DISK) -> "Workspace":
        """A workspace with the same options, for other files such as a commit's."""
        return Workspace(self.options, self.store.showing(files), config_files)

    def edit(self, path: str, data: bytes | None) -> None:
        """Show an unsaved text in place of a file, which need not exist. None shows the saved file again."""
        self.store.edit(path, data)
        self.memory.clear()

    def forget(self, path: str) -> None:
        """Drop what may depend on a file or a folder that was changed, added or deleted."""
        self.store.forget(path)
        self.memory.clear()

    def change_to(self, paths: Iterable[str]) -> "FileChanges":
        """It tells which contracts some files affect, for as long as no other file changes."""
        from wsap_metrics.reading.dependencies.changes import FileChanges  # A plain scan needs none.

        return FileChanges(self.store, self.reader, paths)

    def reader(self, path: str) -> Reader:
        """How to read a contract: with the caller's catalogs and import paths, then its configuration's."""
        config = self.config_of(path)
        return self._reader_with(config.catalogs, config.import_paths)

    @remembered
    def _reader_with(self, catalogs: tuple[str, ...], import_paths: tuple[str, ...]) -> Reader:
        given = self.options.access
        # Paths from the working folder make reports the same in every checkout.
        access = replace(
            given,
            catalogs=(*given.catalogs, *map(relative_path, catalogs)),
            import_paths=(*given.import_paths, *map(relative_path, import_paths)),
        )
        check_access(self.store, access)
        return Reader(self.store, access)

    def excludes(self, path: Path) -> bool:
        return any(patterns.matches(path) for patterns in self.config_of(str(path)).exclude)

    @property
    def here(self) -> Settings:
        """The settings of the working folder."""
        return self.settings("-")

    def settings(self, path: str) -> Settings:
        config = self.config_of(path)
        applies = tuple(override.paths.matches(path) for override in config.overrides)
        if (key := (config.folder, applies)) not in self.memory:
            overrides = list(compress(config.overrides, applies))
            self.memory[key] = joined_settings(self.options, config, overrides)
        settings: Settings = self.memory[key]
        return settings

    def diff_settings(self, path: str) -> DiffSettings:
        return self.config_of(path).diff_settings(path)

    @remembered
    def config_of(self, path: str) -> Config:
        if named := self._named_config():
            return named
        own = None if is_url(path) else self._config_above(os.path.dirname(os.path.abspath(path)))
        return own or self._config_above(os.getcwd()) or Config()

    @remembered
    def _named_config(self) -> Config | None:
        return read_config(self.options.config, self._config_files()) if self.options.config else None

    @remembered
    def _config_above(self, folder: str) -> Config | None:
        if file := configuration_in(folder, self._config_files()):
            return read_config(file, self._config_files())
        parent = os.path.dirname(folder)
        return self._config_above(parent) if parent != folder else None

    @remembered
    def _config_files(self) -> Files:
        saved = self._saved_config_files
        return EditedFiles(self.store.edits, saved) if self.store.edits else saved
