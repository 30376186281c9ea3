"""A contract's schemas against XML Schema 1.0.

Undefined names and missing imports have rules of their own, and what follows from them is not reported here.
"""

from collections.abc import Callable, Iterator

from wsap_metrics.contract.memory import remembered
from wsap_metrics.contract.schema import SchemaDocument
from wsap_metrics.contract.source import Place, local_name
from wsap_metrics.contract.wsdl import Contract
from wsap_metrics.schema.components import Components
from wsap_metrics.schema.versions import declares_xsd11
from wsap_metrics.validation.constraints.composition import (
    duplicate_problems,
    import_problems,
    redefinition_problems,
)
from wsap_metrics.validation.constraints.definitions import definition_problems
from wsap_metrics.validation.constraints.keys import key_problems
from wsap_metrics.validation.problems import Problem
from wsap_metrics.validation.sharing import Dependencies, SharedProblems
from wsap_metrics.validation.syntax.xsd import syntax_problems
from wsap_metrics.validation.versions import (
    as_xsd11,
    dataset_problems,
    dialect_problems,
    draft_problem,
    needs_xsd11,
)


def schema_problems(
    contract: Contract, is_xsd11: Callable[[str], bool] = lambda file: False
) -> list[Problem]:
    """Each problem once, though a base type, a group or an included file may be met many times.

    `is_xsd11` tells the files that the team has declared to be XSD 1.1.
    """
    unique: dict[object, Problem] = {}
    for problem in _all_problems(contract):
        if not (needs_xsd11(problem) and is_xsd11(problem.place.file)):
            unique.setdefault((problem.place, problem.kind, problem.detail), problem)
    return list(unique.values())


def _all_problems(contract: Contract) -> Iterator[Problem]:
    schema = contract.schema
    components, dependencies = Components(schema), Dependencies(schema)
    malformed = {place for document in schema.documents for place in _types_with_syntax_errors(document)}
    for document in schema.documents:
        if draft := draft_problem(document):
            yield draft
            continue
        own = _own_problems(document)
        is_xsd11 = declares_xsd11(document) or any(problem.kind == "xsd11" for problem in own)
        yield from map(as_xsd11, own) if is_xsd11 else own
        yield from redefinition_problems(document, components, contract.complete)
        basis = dependencies.of(document)
        shared = _shared_problems(document)
        problems = shared.found_with(basis)
        if problems is None:
            found = definition_problems(document, components, malformed)
            problems = list(map(as_xsd11, found) if is_xsd11 else found)
            shared.keep(basis, problems)
        yield from problems
    yield from dataset_problems(contract)
    yield from import_problems(contract)
    yield from duplicate_problems(schema)
    yield from key_problems(contract)


@remembered
def _own_problems(document: SchemaDocument) -> list[Problem]:
    """What is wrong with a document, whatever the others hold."""
    return [] if draft_problem(document) else [*syntax_problems(document.place), *dialect_problems(document)]


@remembered
def _shared_problems(document: SchemaDocument) -> SharedProblems:
    return SharedProblems()


def _types_with_syntax_errors(document: SchemaDocument) -> Iterator[Place]:
    for problem in _own_problems(document):
        if needs_xsd11(problem):
            continue
        for node in (problem.place.node, *problem.place.node.iterancestors()):
            if local_name(node) == "complexType":
                yield problem.place.source.place(node)
