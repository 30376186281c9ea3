"""The class model of Java source, read with javalang. It follows what javac 8 would compile."""

from collections.abc import Iterable
from pathlib import Path
from typing import NamedTuple

from wsap_metrics.errors import InputError
from wsap_metrics.java import jdk
from wsap_metrics.java.extractor.classes import compile_class
from wsap_metrics.java.extractor.parsing import TOO_DEEP, parse_file
from wsap_metrics.java.extractor.symbols import ClassSymbol, SourceFile
from wsap_metrics.java.model import JavaClass


class Extraction(NamedTuple):
    classes: list[JavaClass]
    # One for each file that was left out.
    problems: list[InputError]


def extract_classes(paths: Iterable[Path]) -> Extraction:
    symbols: dict[str, ClassSymbol] = {}
    classes: list[JavaClass] = []
    problems = []
    files = []
    for path in paths:
        try:
            files.append(SourceFile(path, parse_file(path), symbols))
        except InputError as problem:
            problems.append(problem)
    for file in files:
        # javac writes no class for a package-info that has no annotations.
        if file.has_package_annotations:
            classes.append(JavaClass(file.qualify("package-info"), jdk.OBJECT))
        try:
            classes += [compiled for symbol in file.classes for compiled in compile_class(symbol)]
        except RecursionError:
            problems.append(InputError(TOO_DEEP, file.path))
    return Extraction(classes, problems)
