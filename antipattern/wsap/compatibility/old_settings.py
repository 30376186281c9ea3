"""How the old side of a comparison is read: with the configuration that it had."""

import os
from collections.abc import Callable
from pathlib import Path

from msgspec.structs import replace

from wsap.config.diff import DiffSettings
from wsap.config.files import Config, read_diff_tables, read_locations
from wsap.config.settings import Options
from wsap.config.toml_files import configuration_in
from wsap.support.collector import collector_paused
from wsap_metrics.contract.memory import Memory, remembered
from wsap_metrics.contract.wsdl import Contract
from wsap_metrics.errors import InputError, UnavailableError
from wsap_metrics.reading import Reader, Store, is_url
from wsap_metrics.reading.files import DISK, Files
from wsap_metrics.reading.locations import relative_path

_ReadConfig = Callable[[Path, Files], Config]


class OldSettings:
    """The past cannot be mended, so a configuration, catalog or import path that is unusable counts as absent."""

    def __init__(self, options: Options, store: Store, config_files: Files = DISK) -> None:
        self._named, self._given = options.config, options.access
        self._store, self._config_files = store, config_files
        self.memory: Memory = {}

    def excludes(self, path: Path) -> bool:
        return any(patterns.matches(path) for patterns in self._config_of(os.fspath(path)).exclude)

    def diff_settings(self, path: str) -> DiffSettings:
        return DiffSettings() if is_url(path) else self._config_of(path, read_diff_tables).diff_settings(path)

    def reader(self, path: str) -> Reader:
        config = self._config_of(path)
        return self._reader_with(config.catalogs, config.import_paths)

    @collector_paused()
    def read(self, path: str, new_path: str, today: Reader) -> Contract:
        """`today` is how its new version, at `new_path`, is read.

        A contract can be older than the setting that finds its imports. So if it lacks one, today's catalogs and
        import paths are tried too, as the old side had them.
        """
        if is_url(path):
            return today.read(path, schemas=True)
        own = self.reader(path)
        contract = own.read(path, schemas=True)
        if contract.complete:
            return contract
        catalogs = (self._counterpart(catalog, path, new_path) for catalog in today.access.catalogs)
        import_paths = (self._counterpart(folder, path, new_path) for folder in today.access.import_paths)
        wider = self._reader_with(
            (*own.access.catalogs, *catalogs), (*own.access.import_paths, *import_paths)
        )
        return contract if wider == own else wider.read(path, schemas=True)

    def _counterpart(self, todays: str, path: str, new_path: str) -> str:
        """What is to the old contract as `todays` is to the new one. A lone copy of a file shares today's."""
        if is_url(new_path):
            return todays
        own = os.path.join(os.path.dirname(path), relative_path(todays, os.path.dirname(new_path) or "."))
        own, files = os.path.normpath(own), self._store.files
        return own if self._config_of(path).folder or files.is_file(own) or files.names(own) else todays

    @remembered
    def _reader_with(self, catalogs: tuple[str, ...], import_paths: tuple[str, ...]) -> Reader:
        all_catalogs = dict.fromkeys(map(relative_path, (*self._given.catalogs, *catalogs)))
        all_import_paths = dict.fromkeys(map(relative_path, (*self._given.import_paths, *import_paths)))
        present = tuple(filter(self._store.files.is_file, all_catalogs))
        return Reader(
            self._store, replace(self._given, catalogs=present, import_paths=tuple(all_import_paths))
        )

    def _config_of(self, path: str, read: _ReadConfig = read_locations) -> Config:
        return self._config_above("" if self._named else os.path.dirname(os.path.abspath(path)), read)

    @remembered
    def _config_above(self, folder: str, read: _ReadConfig) -> Config:
        try:
            if file := self._named or configuration_in(folder, self._config_files):
                return read(file, self._config_files)
        except UnavailableError:
            raise
        except InputError:
            return Config()
        parent = os.path.dirname(folder)
        return Config() if parent == folder else self._config_above(parent, read)
