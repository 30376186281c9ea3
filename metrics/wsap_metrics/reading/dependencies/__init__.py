"""Which contracts use which files, told without reading the contracts where that is possible."""
