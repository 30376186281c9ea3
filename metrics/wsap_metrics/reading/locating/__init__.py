"""Where an import leads: to a file, by a catalog or a search, or to an address."""
