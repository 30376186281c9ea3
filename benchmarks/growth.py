"""Each command at ten times the size: python benchmarks/growth.py [WORD...]

Only the rows that have all the words are run. A growth is that of the CPU time, or of the peak memory, beyond what
the same command takes at the smallest size. So 10 means in proportion to the input, and 100 its square.
"""

import json
import re
import subprocess
import sys
import tempfile
from multiprocessing import Pool
from pathlib import Path

import growing
from estates import commit, write
from growing import WSDL, narrowed, with_faults
from timing import EXAMPLES, WSAP, run, scan

# The larger of the two sizes at which each input is timed.
SIZES = {
    "operations": 2000,
    "types": 5000,
    "fields": 2000,
    "required_fields": 1000,
    "levels": 2000,
    "enumerations": 50_000,
    "files": 900,
    "chained_files": 900,
    "subtypes": 3000,
    "chained_elements": 2000,
    "chained_attributes": 2000,
    "name_clashes": 3000,
    "contracts": 300,
    "lone_schemas": 500,
    "messages": 30_000,
    "parcels": 30_000,
    "commits": 20_000,
}
SMALLEST = 2
OF_A_CONTRACT = " ".join(list(SIZES)[: list(SIZES).index("name_clashes")])
OPERATIONS_A_PART = 20
NEVER = ("--fail-on", "never")
ONE_JOB = ("--jobs", "1")


def output_of(*command, folder):
    return subprocess.run(command, cwd=folder, check=True, capture_output=True, text=True).stdout


def plain(*arguments):
    def prepare(folder, texts):
        write(folder, texts)
        return [WSAP, *arguments]

    return prepare


def fix(folder, texts):
    write(folder, with_faults(texts))
    return scan(".", "--fix", *ONE_JOB)


def diff(*options):
    def prepare(folder, texts):
        write(folder / "old", texts)
        write(folder / "new", narrowed(texts))
        write(folder, {"wsap.toml": '[diff.levels]\naddress-changed = "ignore"\n'})
        return [WSAP, "diff", "old", "new", *NEVER, *options]

    return prepare


def after_an_edit(*arguments):
    """The edit is staged, in a git repository."""

    def prepare(folder, texts):
        commit(write(folder, texts))
        output_of("git", "add", ".", folder=write(folder, narrowed(texts)))
        # pre-commit passes the changed files to the hook `wsap`.
        changed = output_of("git", "diff", "--cached", "--name-only", folder=folder).split()
        return [WSAP, *arguments, *(changed if "--pre-commit" in arguments else ()), *NEVER]

    return prepare


def after_commits(*arguments):
    """Since the tag `first`, each commit has changed some other file."""

    def prepare(folder, count):
        command = after_an_edit(*arguments)(folder, growing.operations(5))
        output_of("git", "tag", "first", folder=folder)
        branch = output_of("git", "symbolic-ref", "HEAD", folder=folder).strip()
        commits = (
            f"commit {branch}\ncommitter B <b@example.org> {n} +0000\ndata 0\n{'' if n else 'from first'}\n"
            f"M 644 inline src/{n % 50}/{n % 997}.txt\ndata <<END\n{n}\nEND\n".replace("\n\n", "\n")
            for n in range(count)
        )
        subprocess.run(
            ["git", "fast-import", "--quiet"], cwd=folder, input="".join(commits).encode(), check=True
        )
        output_of("git", "restore", "--source=HEAD", "--staged", "--worktree", "src", folder=folder)
        return command

    return prepare


def split_by_plan(folder, texts):
    """Ten times the operations make ten times the parts."""
    names = re.findall(r'<operation name="(\w+)"><input', texts[WSDL])
    step = min(OPERATIONS_A_PART, len(names) // 2)
    parts = (f"part{n} = {json.dumps(names[n : n + step])}\n" for n in range(0, len(names), step))
    write(folder, texts | {"plan.toml": "[parts]\n" + "".join(parts)})
    return [WSAP, "split", WSDL, "--plan", "plan.toml", "--output", "parts"]


def validate_samples(folder, texts):
    """The contract has changed since they were made."""
    output_of(WSAP, "sample", WSDL, "--output", "messages", folder=write(folder, texts))
    write(folder, narrowed(texts))
    return [WSAP, "validate", "messages", "--contract", WSDL, *NEVER]


def validate_among(folder, texts):
    first = min(name for name in texts if name.endswith(".wsdl"))
    output_of(WSAP, "sample", first, "--output", "messages", folder=write(folder, texts))
    return [WSAP, "validate", "messages", "--contract", ".", *NEVER]


def validate_quotes(city, *, as_parcels=False):
    """Many requests of one parcel, or one of many parcels."""

    def prepare(folder, count):
        wsdl = EXAMPLES / "shipment.wsdl"
        quote = output_of(WSAP, "sample", wsdl, "QuoteShipment", folder=folder).replace(
            "<city>city</city>", city
        )
        parcel = quote[quote.index("<parcel>") : quote.index("</consignment>")]
        parcels = (parcel if city else parcel.replace("<parcel>", "<parcel><colour/>")) * count
        texts = [quote.replace(parcel, parcels)] if as_parcels else [quote] * count
        write(folder, {f"{number}.xml": text for number, text in enumerate(texts)})
        return [WSAP, "validate", ".", "--contract", wsdl, *NEVER]

    return prepare


def audit_again(folder, texts):
    output_of(WSAP, "audit", ".", "--output", "report", *ONE_JOB, folder=write(folder, texts))
    write(folder, with_faults(texts))
    return [WSAP, "audit", ".", "--output", "report", "--previous", "report/report.json", *ONE_JOB]


def faulty_scan(*options):
    def prepare(folder, texts):
        write(folder, with_faults(texts))
        return scan(".", "--show-info", "--verbose", *options, *ONE_JOB)

    return prepare


# Each command, the inputs that it is given, and what writes one and gives the command line.
COMMANDS = {
    "scan": (f"{OF_A_CONTRACT} contracts", plain("scan", ".", *NEVER, *ONE_JOB)),
    "scan, house rules": (
        "operations types contracts",
        faulty_scan("--config", EXAMPLES / "company-standard.toml"),
    ),
    "scan --format concise": ("operations contracts", faulty_scan("--format", "concise")),
    "scan --format gitlab": ("operations contracts", faulty_scan("--format", "gitlab")),
    "scan --fix": ("operations types files contracts", fix),
    "scan --new-since": ("operations contracts", after_an_edit("scan", ".", "--new-since", "HEAD", *ONE_JOB)),
    "hook wsap --new-since": (
        "files contracts",
        after_an_edit("scan", "--pre-commit", "--new-since", "HEAD", *ONE_JOB),
    ),
    "hook wsap, since a tag": (
        "commits",
        after_commits("scan", "--pre-commit", "--new-since", "first..."),
    ),
    "hook wsap-diff": (
        "files contracts lone_schemas",
        after_an_edit("diff", "--against", "HEAD", "--tracked"),
    ),
    "diff --against TAG": ("commits", after_commits("diff", "--against", "first...")),
    "diff": (f"{OF_A_CONTRACT} contracts lone_schemas", diff()),
    "diff --format markdown": ("operations contracts", diff("--format", "markdown", "--verbose")),
    "diff --format gitlab": ("operations contracts", diff("--format", "gitlab")),
    "sample": (OF_A_CONTRACT, plain("sample", WSDL, "--output", "messages")),
    "validate": (OF_A_CONTRACT, validate_samples),
    "validate, by a folder": ("contracts", validate_among),
    "validate, valid": ("messages", validate_quotes("<city>Oslo</city>")),
    "validate, invalid": ("messages", validate_quotes("")),
    "validate, one valid": ("parcels", validate_quotes("<city>Oslo</city>", as_parcels=True)),
    "validate, one invalid": ("parcels", validate_quotes("", as_parcels=True)),
    "bundle": (OF_A_CONTRACT, plain("bundle", WSDL, "--output", "bundle.wsdl")),
    "split": ("operations", split_by_plan),
    "stubs --bindings": ("operations files name_clashes", plain("stubs", WSDL, "--bindings", "names.xjb")),
    "audit --previous": ("operations contracts", audit_again),
}


def prepared(command, respect, size, folder):
    texts_of = getattr(growing, respect, None)
    return COMMANDS[command][1](Path(folder), texts_of(size) if texts_of else size)


def cost_at(command, respect, size):
    # A child's peak memory is never below what this process has had, so another one writes the input.
    with tempfile.TemporaryDirectory() as folder, Pool(1) as writer:
        return run(writer.apply(prepared, (command, respect, size, folder)), folder)


def growth(least, tenth, whole, noise):
    return f"{(whole - least) / (tenth - least):5.1f}x" if tenth - least > noise else "     -"


def main(words):
    print(f"{'':54}{'CPU: a tenth':>12}{'all':>9}{'growth':>7}{'memory':>9}{'growth':>7}")
    for command, (respects, _) in COMMANDS.items():
        for respect in respects.split():
            size = SIZES[respect]
            row = f"{command:27}{size:7,} {respect.replace('_', ' '):19}"
            if all(word in row for word in words):
                costs = [cost_at(command, respect, n) for n in (SMALLEST, size // 10, size)]
                _, megabytes, seconds = zip(*costs, strict=True)
                times = f"{seconds[1]:10.2f} s{seconds[2]:7.2f} s {growth(*seconds, noise=0.02)}"
                print(f"{row}{times}{megabytes[2]:6.0f} MB {growth(*megabytes, noise=1)}", flush=True)


if __name__ == "__main__":
    main(sys.argv[1:])
