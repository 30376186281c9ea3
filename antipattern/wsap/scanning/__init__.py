"""The engine behind `wsap scan`, `wsap audit` and `wsap.scan`."""
