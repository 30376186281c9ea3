"""Comparing feature sets, samplers and classifiers without leaks: `wsap study` and `wsap select`."""
