"""`wsap diff` beside a scan of both sides, as whole processes, taking turns: python benchmarks/diff.py [DATA]"""

import csv
import statistics
import subprocess
import sys
import tempfile
import time
import timeit
from collections import Counter
from functools import partial
from pathlib import Path

from diff_growth import GROWING, NEW_TYPE, OLD_TYPE
from estates import contract, deep_estate, write
from timing import EXAMPLES, WSAP, data_folder, in_turns, scan

import wsap

FROM_PYTHON = "import sys, wsap; wsap.diff(*sys.argv[1:])"
LARGEST_PAIRS = 4
ROUNDS = 3


def diff(*arguments):
    return [WSAP, "diff", *arguments, "--fail-on", "never"]


def real_pairs(wild):
    """The pairs of versions, largest first, by the bytes of both sides with their imports."""
    with (wild / "manifest.csv").open() as manifest, (wild / "PAIRS.tsv").open() as listed:
        sizes = {row["path"]: int(row["bytes"]) for row in csv.DictReader(manifest)}
        pairs = [(row["old"], row["new"]) for row in csv.DictReader(listed, delimiter="\t")]
    return [
        (wild / old, wild / new) for old, new in sorted(pairs, key=lambda pair: -sum(map(sizes.get, pair)))
    ]


def edited(text, every):
    """Some optional fields become required."""
    pieces = text.split('minOccurs="0"')
    return pieces[0] + "".join(
        f'minOccurs="{int(number % every == 0)}"{piece}' for number, piece in enumerate(pieces[1:])
    )


def lattice(types):
    """Each type holds the next twice, so the paths to the last number 2 to the power of `types`."""
    holding = '<s:complexType name="T{0}"><s:sequence>{1}</s:sequence></s:complexType>'
    chain = (
        holding.format(
            number,
            "".join(f'<s:element name="{side}" type="t:T{number + 1}" minOccurs="0"/>' for side in "ab"),
        )
        for number in range(1, types)
    )
    last = holding.format(types, '<s:element name="value" type="s:unsignedLong"/>')
    return (
        contract(2, 1)
        .replace('type="t:T0"', 'type="t:T1"')
        .replace("</s:schema>", f"{''.join(chain)}{last}</s:schema>")
    )


def cases(wild, scratch):
    def pair(name, old, new):
        folder = write(scratch / name, {"old.wsdl": old, "new.wsdl": new})
        return name, folder / "old.wsdl", folder / "new.wsdl"

    small = (EXAMPLES / "shop.wsdl").read_text()
    yield pair("small", small, small.replace(":string", ":token", 3))
    for old, new in real_pairs(wild)[:LARGEST_PAIRS]:
        yield str(new.relative_to(wild))[-38:], old, new
    for operations in (150, 1500):
        text = contract(operations, operations * 2)
        yield pair(f"{operations:,} operations", text, edited(text, every=50))
    for types in (1000, 10_000):
        yield pair(f"2^{types:,} paths", lattice(types), lattice(types).replace("unsignedLong", "byte"))
    for contracts in (30, 300):
        old, new = (deep_estate(scratch / f"{side}{contracts}", contracts) for side in ("old", "new"))
        for schema in sorted(new.rglob("common.xsd"))[::10]:
            schema.write_text(edited(schema.read_text(), every=10))
        yield f"folders of {contracts:,}", old, new


def print_times(wild, scratch):
    print(f"{'':38}{'wsap diff':>19}{'wsap.diff':>19}{'scan of both':>19}  ratio")
    for name, old, new in cases(wild, scratch):
        from_python = [sys.executable, "-c", FROM_PYTHON, old, new]
        command, python, scanning = in_turns(diff(old, new), from_python, scan(old, new), rounds=ROUNDS)
        print(
            f"{name:38} {command} {python} {scanning}  {command.seconds / scanning.seconds:.2f}", flush=True
        )


def print_growth(scratch):
    """The processor time of `wsap.diff` alone, since start-up would hide how it grows."""

    def seconds(files_of, size):
        old = files_of(size)
        new = {name: text.replace(OLD_TYPE, NEW_TYPE) for name, text in old.items()}
        folder = scratch / f"{files_of.__name__}{size}"
        compare = partial(wsap.diff, write(folder / "old", old), write(folder / "new", new))
        return statistics.median(timeit.repeat(compare, timer=time.process_time, repeat=ROUNDS, number=1))

    print(f"{'':38}{'a tenth':>10}{'all':>10}  growth")
    for files_of, size in GROWING.items():
        tenth, whole = seconds(files_of, size // 10), seconds(files_of, size)
        print(
            f"{f'{size:,} {files_of.__name__}':38}{tenth:8.2f} s{whole:8.2f} s  {whole / tenth:.1f}",
            flush=True,
        )


def print_hook_times(scratch):
    repository = deep_estate(scratch / "repository", 1000)
    identity = ("-c", "user.name=benchmark", "-c", "user.email=benchmark@example.org")
    for arguments in (("init", "-q"), ("add", "-A"), (*identity, "commit", "-qm", "Contracts")):
        subprocess.run(["git", *arguments], cwd=repository, check=True)
    schema = min(repository.rglob("common.xsd"))
    for name, text in (
        ("no contract", schema.read_text()),
        ("one schema", edited(schema.read_text(), every=10)),
    ):
        schema.write_text(text)
        (cost,) = in_turns(diff("--against", "HEAD", "--tracked"), rounds=ROUNDS, folder=repository)
        print(f"{f'hook, 1,000 contracts, {name}':38} {cost}")


def print_witnesses(wild):
    changes = (change for old, new in real_pairs(wild) for change in wsap.diff(old, new).changes)
    breaks = [change for change in changes if change.level == "breaking" and change.direction]
    lacking = Counter(change.kind for change in breaks if not change.witness)
    print(
        f"{len(breaks) - lacking.total()} of {len(breaks)} breaks in a message have a witness. Without: {dict(lacking)}"
    )


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as temporary:
        print_times(data_folder() / "wild", Path(temporary))
        print_growth(Path(temporary))
        print_hook_times(Path(temporary))
    print_witnesses(data_folder() / "wild")
