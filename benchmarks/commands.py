"""The CPU time of each command on public contracts, and of its function: python benchmarks/commands.py [DATA]"""

import re
import shutil
import subprocess
import sys
import tempfile
from pathlib import Path

from estates import commit
from timing import EXAMPLES, WSAP, data_folder, run

INPUTS = {
    "small": "antipatterns/wsdl/ShippingService/ShippingService.wsdl",
    "large": "wild/ruby-wsdl/wsdl/economic.wsdl",
    "estate": "antipatterns/wsdl",
}
ROUNDS = 3
# The command line, and the same from Python. They run in the repository that `prepare` makes.
OF_ANY_INPUT = {
    "scan new": "scan('new', jobs=1)",
    "scan new --format concise": None,
    "scan new --format gitlab": None,
    "scan new --config standard.toml": "scan('new', config='standard.toml', jobs=1)",
    "scan new --diff": "scan('new', diff=True, jobs=1)",
    "scan new --new-since HEAD": "scan('new', new_since='HEAD', jobs=1)",
    "scan --pre-commit --new-since HEAD FIRST": None,
    "diff --against HEAD --tracked": None,
    "diff old new": "diff('old', 'new')",
    "diff old new --format markdown": None,
    "validate samples --contract new": "validate('samples', 'new')",
    "audit new -o audit --previous earlier/report.json": None,
    "metrics new": "metrics('new')",
    "domain predict new": None,
}
OF_ONE_CONTRACT = {
    "sample FIRST -o samples": "samples('FIRST')",
    "bundle FIRST -o bundle.wsdl": "bundle('FIRST', 'bundle.wsdl')",
    "split FIRST --plan plan.toml -o parts": "split('FIRST', 'parts', plan='plan.toml')",
    "stubs FIRST -o stubs": None,
    "stubs FIRST --bindings names.xjb": None,
    "metrics stubs": "metrics('stubs')",
}
OPTIONS = {
    "scan": ["--fail-on", "never", "--jobs", "1"],
    "diff": ["--fail-on", "never"],
    "validate": ["--fail-on", "never"],
    "audit": ["--jobs", "1"],
}


def prepare(folder, source):
    """`old` and `new` are committed. Then a field of the first contract in `new` becomes required, which is staged."""
    (folder / "old").mkdir()
    (shutil.copytree if source.is_dir() else shutil.copy)(source, folder / "old" / source.name)
    shutil.copytree(folder / "old", folder / "new")
    shutil.copy(EXAMPLES / "company-standard.toml", folder / "standard.toml")
    commit(folder)
    run([WSAP, "audit", "new", "-o", "earlier", "--jobs", "1"], folder)
    first = next(folder.glob("new/**/ShippingService.wsdl"), folder / "new" / source.name)
    text = first.read_text("utf-8")
    first.write_text(text.replace('minOccurs="0"', 'minOccurs="1"', 1), "utf-8")
    subprocess.run(["git", "add", first], cwd=folder, check=True)
    run([WSAP, "sample", first, "-o", "samples"], folder)
    names = list(dict.fromkeys(re.findall(r'operation name="(\w+)"', text)))
    (folder / "plan.toml").write_text(f"[parts]\neven = {names[::2]}\nodd = {names[1::2]}\n", "utf-8")
    return first.relative_to(folder).as_posix()


def least_cpu(command, folder, first):
    command = [str(word).replace("FIRST", first) for word in command]
    return min(run(command, folder).cpu_seconds for _ in range(ROUNDS))


def main():
    print(f"{'':52}" + "".join(f"{name:>10}{'Python':>8}" for name in INPUTS))
    with tempfile.TemporaryDirectory() as scratch:
        projects = []
        for name, path in INPUTS.items():
            (folder := Path(scratch, name)).mkdir()
            projects.append((folder, prepare(folder, data_folder() / path)))
        for line, call in (OF_ANY_INPUT | OF_ONE_CONTRACT).items():
            words = line.split()
            print(f"{line:52}", end="")
            for project in projects if line in OF_ANY_INPUT else projects[:-1]:
                seconds = least_cpu([WSAP, *words, *OPTIONS.get(words[0], ())], *project)
                from_python = call and least_cpu(
                    [sys.executable, "-c", f"import wsap; wsap.{call}"], *project
                )
                print(f"{seconds:10.2f}" + (f"{from_python:8.2f}" if call else " " * 8), end="")
            print(flush=True)


if __name__ == "__main__":
    main()
