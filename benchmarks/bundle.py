"""Whether zeep and wsimport load each bundle wherever they load its source. Both are kept off the network.

python benchmarks/bundle.py
"""

import csv
import os
import shutil
import subprocess
import tempfile
import warnings
from pathlib import Path

import zeep

import wsap
from wsap_metrics.reading import is_url, read_contract

REVIEWED = Path(__file__).resolve().parents[2] / "shared" / "data" / "reviewed"
# One JVM serves them all. For each path that it reads, it prints whether wsimport succeeded.
LOOP = """
import java.io.*;

public class Loop {
    public static void main(String[] arguments) throws Exception {
        System.setSecurityManager(new SecurityManager() {
            public void checkPermission(java.security.Permission permission) {
                if (permission instanceof java.net.SocketPermission) throw new SecurityException("offline");
            }
        });
        PrintStream answers = System.out;
        PrintStream silence = new PrintStream(OutputStream.nullOutputStream());
        System.setOut(silence);
        for (String path : new BufferedReader(new InputStreamReader(System.in)).lines().toList()) {
            String[] options = {"-quiet", "-extension", "-Xnocompile", "-d", arguments[0], path};
            try {
                answers.println(new com.sun.tools.ws.wscompile.WsimportTool(silence).run(options));
            } catch (Throwable failure) {
                answers.println(false);
            }
        }
    }
}
"""


class LocalFiles(zeep.Transport):
    def load(self, url):
        if is_url(url):
            raise OSError("offline")
        return super().load(url)


def zeep_loads(paths, folder):
    for path in paths:
        try:
            with warnings.catch_warnings(action="ignore"):
                zeep.Client(str(path), transport=LocalFiles())
        except Exception:
            yield False
        else:
            yield True


def wsimport_loads(paths, folder):
    (folder / "Loop.java").write_text(LOOP)
    tools = Path(shutil.which("wsimport")).resolve().parents[1] / "lib" / "jaxws-tools.jar"
    options = ["-Djava.security.manager=allow", "-XX:TieredStopAtLevel=1", "-XX:+UseSerialGC"]
    answers = subprocess.run(
        ["java", *options, "-cp", tools, folder / "Loop.java", folder],
        input="\n".join(map(str, paths)),
        env={**os.environ, "LC_ALL": "C.UTF-8"},
        capture_output=True,
        text=True,
        check=True,
    )
    return [answer == "true" for answer in answers.stdout.split()]


def importing_contracts():
    with (REVIEWED / "labels.csv").open(encoding="utf-8") as stream:
        paths = [(REVIEWED / row["path"]).resolve() for row in csv.DictReader(stream)]
    return [path for path in paths if len(read_contract(path).sources) > 1]


def main():
    with tempfile.TemporaryDirectory() as name:
        folder, bundles = Path(name), {}
        sources = importing_contracts()
        for number, source in enumerate(sources):
            try:
                wsap.bundle(source, folder / f"{number}.wsdl")
                bundles[source] = folder / f"{number}.wsdl"
            except wsap.InputError as error:
                print("refused:", error)
        print(f"{len(bundles)} of {len(sources)} contracts were bundled")
        for tool, loads in (("zeep", zeep_loads), ("wsimport", wsimport_loads)):
            answers = list(loads([path for pair in bundles.items() for path in pair], folder))
            before, after = answers[::2], answers[1::2]
            lost = [
                source for source, was, now in zip(bundles, before, after, strict=True) if was and not now
            ]
            print(
                f"{tool} loads {sum(before)} sources and {sum(after)} bundles; only the source of {len(lost)}"
            )
            print(*lost, sep="\n", flush=True)


if __name__ == "__main__":
    main()
