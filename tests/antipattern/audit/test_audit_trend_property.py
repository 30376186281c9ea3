"""An estate is edited at random, audit after audit, and the trend must name exactly those edits."""

import shutil
from collections import defaultdict
from dataclasses import dataclass, field
from itertools import count
from pathlib import Path
from random import Random

import pytest

from tests.antipattern.audit.estates import audit, god_object, read_json, write

OUTCOMES = ("new", "grown", "shrunk", "fixed", "silenced", "revealed", "reassessed")
TRENDS = ("worse", "better", "added", "removed")
LINEAGE = ("moved", "imported", "split")


@dataclass
class Service:
    name: str
    path: str
    # The numbers of the operations whose message is not defined. More than 20 overflow a finding's repeats.
    mistyped: set[int]
    # How many operations make it a god object.
    size: int = 0
    imports: list["Service"] = field(default_factory=list)
    is_readable: bool = True
    is_overridden: bool = False
    blank_lines: int = 0

    def text(self):
        if not self.is_readable:
            return f"<html>{self.name}</html>"
        imports = "".join(
            f'<import namespace="urn:{part.name}" location="../{part.path}"/>' for part in self.imports
        )
        lost = "".join(
            f'<operation name="Do{self.name}x{n}"><input message="Lost{self.name}x{n}"/></operation>\n'
            for n in sorted(self.mistyped)
        )
        return "\n" * self.blank_lines + (
            f'<definitions xmlns="http://schemas.xmlsoap.org/wsdl/" targetNamespace="urn:{self.name}">{imports}'
            f'<portType name="{self.name}">{god_object(self.size, self.name)}<operation name="Open{self.name}"/>{lost}'
            f'</portType><service name="{self.name}"/></definitions>'
        )


class Estate:
    """Each edit changes one service, and notes what the trend should say."""

    def __init__(self, random):
        self.random, self.numbers = random, count()
        self.services = [self.made(size=36 * (n % 3 == 0)) for n in range(18)]
        self.expected = defaultdict(set)

    def made(self, size=0):
        name = f"S{next(self.numbers)}"
        faults = 0 if size else self.random.choice([0, 1, 3, 25])
        return Service(name, self.new_path(), {next(self.numbers) for _ in range(faults)}, size)

    def new_path(self):
        return f"{self.random.choice('abc')}/{next(self.numbers)}.wsdl"

    def audited(self, *options):
        shutil.rmtree("estate", ignore_errors=True)
        files = {part.path: part.text() for service in self.services for part in (service, *service.imports)}
        files["wsap.toml"] = 'select = ["god-object", "unresolved-reference"]\n' + "".join(
            f'[[overrides]]\npaths = ["{service.path}"]\nignore = ["unresolved-reference"]\n'
            for service in self.services
            if service.is_overridden
        )
        audit(write(Path("estate"), files), "report", "--jobs", 1, *options)
        return read_json(Path("report"))

    def edit(self):
        self.expected = defaultdict(set)
        self.untouched = self.random.sample(self.services, len(self.services))
        for _ in range(len(self.services) * 2 // 3):
            if self.untouched:
                service = self.untouched.pop()
                self.random.choice(self.edits_for(service))(service)

    def edits_for(self, service):
        if not service.is_readable:
            return [self.repair]
        if service.is_overridden:
            return [self.override, self.rename]
        if service.imports:
            return [self.rename, self.mistype, self.reformat]
        edits = [self.rename, self.remove, self.add, self.spoil, self.reformat]
        if service.size:
            return [*edits, *[self.grow, self.shrink, self.split] * 2]
        edits += [self.mistype, self.be_imported]
        return [*edits, self.mend, self.mend_and_mistype, self.override] if service.mistyped else edits

    def expect(self, outcome, service, numbers):
        self.expected[outcome] |= {(service.path, f"Lost{service.name}x{n}") for n in numbers}

    def mistype(self, service):
        service.mistyped.add(number := next(self.numbers))
        self.expect("new", service, [number])
        self.expected["worse"].add(service.path)

    def mend(self, service):
        service.mistyped.remove(number := self.random.choice(sorted(service.mistyped)))
        self.expect("fixed", service, [number])
        self.expected["better"].add(service.path)

    def mend_and_mistype(self, service):
        self.mend(service)
        self.mistype(service)
        self.expected["better"].remove(service.path)

    def override(self, service):
        service.is_overridden = not service.is_overridden
        self.expect("silenced" if service.is_overridden else "revealed", service, service.mistyped)

    def grow(self, service):
        service.size += 6
        self.expected["grown"].add((service.path, service.size + 1))
        self.expected["worse"].add(service.path)

    def shrink(self, service):
        service.size -= 1
        self.expected["shrunk"].add((service.path, service.size + 1))
        self.expected["better"].add(service.path)

    def split(self, service):
        parts = [Part(self.made().name, self.new_path(), service, subject) for subject in range(6)]
        self.services.remove(service)
        self.services += parts
        self.expected["split"].add((service.path, tuple(sorted(part.path for part in parts))))
        self.expected["fixed"].add((service.path, service.size + 1))
        self.expected["better"].add(service.path)
        self.expected["added"].update(part.path for part in parts)

    def rename(self, service):
        old, service.path = service.path, self.new_path()
        self.expected["moved"].add((old, service.path))

    def remove(self, service):
        self.services.remove(service)
        self.expected["removed"].add(service.path)

    def add(self, _):
        self.services.append(added := self.made(size=self.random.choice([0, 36])))
        self.expected["added"].add(added.path)

    def spoil(self, service):
        service.is_readable = False
        self.expected["worse"].add(service.path)

    def repair(self, service):
        service.is_readable = True
        self.expected["better"].add(service.path)

    def reformat(self, service):
        service.blank_lines += 1

    def be_imported(self, service):
        plain = (other for other in self.untouched if type(other) is Service and not other.size)
        if importer := next(
            (other for other in plain if other.is_readable and not other.is_overridden), None
        ):
            self.untouched.remove(importer)
            self.services.remove(service)
            importer.imports.append(service)
            self.expected["imported"].add((service.path, (importer.path,)))


class Part(Service):
    """The operations of one subject of a god object."""

    def __init__(self, name, path, whole, subject):
        super().__init__(name, path, set())
        self.operations = "".join(god_object(whole.size, whole.name).splitlines()[subject::6])

    def text(self):
        return super().text().replace("</portType>", f"{self.operations}</portType>")


def named(change):
    def short(path):
        return tuple(map(short, path)) if isinstance(path, list) else path.removeprefix("estate/")

    def which(found):
        return found["size"] or next(word for word in found["message"].split() if word.startswith("Lost"))

    lists = {key: [(short(found["path"]), which(found)) for found in change[key]] for key in OUTCOMES}
    lists |= {key: short(change[key]) for key in TRENDS}
    lists |= {key: [(short(step["from"]), short(step["to"])) for step in change[key]] for key in LINEAGE}
    return {key: sorted(items) for key, items in lists.items() if items}


@pytest.mark.parametrize("seed", range(4))
def test_the_trend_names_exactly_the_edits(seed, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    estate = Estate(Random(seed))
    estate.audited()
    for _ in range(3):
        estate.edit()
        change = estate.audited("--previous", "report")["change"]
        assert named(change) == {key: sorted(items) for key, items in estate.expected.items() if items}
