"""The commands that run wsimport and zeep.

`python benchmarks/peers.py WSDL...` loads each contract with zeep, offline, and prints those that it could load.
"""

import shutil
import subprocess
import sys
from contextlib import suppress


def require_wsimport():
    if not shutil.which("wsimport"):
        sys.exit("wsimport is not on the PATH. On Debian: apt-get install jaxws")


def wsimport(path, output):
    return ["wsimport", "-quiet", "-d", output, path]


def zeep(paths):
    return [sys.executable, __file__, *paths]


def loaded_by_zeep(paths):
    return subprocess.run(zeep(paths), capture_output=True, text=True, check=True).stdout.splitlines()


def main():
    from zeep import Client, Transport

    class Offline(Transport):
        def load(self, url):
            if "://" in url:
                raise OSError(url)
            return super().load(url)

    transport = Offline()
    for path in sys.argv[1:]:
        with suppress(Exception):
            Client(path, transport=transport)
            print(path)


if __name__ == "__main__":
    main()
