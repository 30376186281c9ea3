"""An outline must give the names that the model does, or a search would pick other files than a scan."""

from tests.support import DATA, needs_data
from wsap_metrics.errors import InputError
from wsap_metrics.reading.parsing.contents import ParsedFile
from wsap_metrics.reading.parsing.documents import parse_document
from wsap_metrics.schema.references import is_standard


def names_in(schema):
    defined = {kind: set(names) for kind, names in schema.definitions.items()}
    used = {reference for reference in schema.outside_references if not is_standard(*reference)}
    return schema.namespace, schema.imports, defined, used


@needs_data
def test_an_outline_has_the_names_of_the_model():
    compared = 0
    for path in sorted([*(DATA / "wild").rglob("*.[wx]sd*"), *(DATA / "toolkits").rglob("*.[wx]sd*")]):
        if not path.is_file() or path.stat().st_size > 100_000:
            continue
        try:
            file = ParsedFile(parse_document(path.read_bytes(), str(path)))
        except InputError:
            continue
        models, outlines = file.contents("urn:a", False).schemas, file.contents("urn:a", True).outlines
        assert list(map(names_in, outlines)) == list(map(names_in, models)), path
        compared += len(models)
    assert compared > 300
