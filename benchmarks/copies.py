"""An estate whose modules each have a copy of their schemas: python benchmarks/copies.py [DATA]

It is scanned beside the same estate with a different comment in each file, so that no two are copies.
"""

import shutil
import tempfile
from pathlib import Path

from timing import data_folder, in_turns, scan

VENDORS = ("onvif", "ihe-ipf", "gematik")
MODULES = 8


def copied_estate(folder):
    for module in range(MODULES):
        for vendor in VENDORS:
            shutil.copytree(data_folder() / "wild" / vendor, folder / f"module{module}" / vendor)
    return folder


def with_distinct_schemas(folder):
    for number, file in enumerate(sorted(folder.rglob("*.xsd"))):
        file.write_bytes(file.read_bytes() + f"<!-- {number} -->".encode())
    return folder


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as scratch:
        copied = copied_estate(Path(scratch, "copied"))
        distinct = with_distinct_schemas(copied_estate(Path(scratch, "distinct")))
        with_copies, without = in_turns(scan(copied), scan(distinct), rounds=3)
        print(
            f"copied {with_copies}  distinct {without}  {without.seconds / with_copies.seconds:.1f}x faster"
        )
