"""`wsap validate` on 10,000 messages, against a script in which lxml validates their bodies.

python benchmarks/messages_speed.py
"""

import sys
import tempfile
from pathlib import Path

from timing import EXAMPLES, WSAP, in_turns

import wsap

MESSAGES = 10_000
LXML_ALONE = """
import os, sys
from lxml import etree
schema = etree.XMLSchema(file=sys.argv[2])
for name in os.listdir(sys.argv[1]):
    with open(os.path.join(sys.argv[1], name), "rb") as stream:
        body = etree.fromstring(stream.read())[-1][0]
    assert schema.validate(body) == (sys.argv[3] == "valid")
"""


def main():
    wsdl, schema = EXAMPLES / "shipment.wsdl", EXAMPLES / "shipment.xsd"
    small = [sample.xml for reply in (False, True) for sample in wsap.samples(wsdl, reply=reply).samples]
    quote = wsap.sample(wsdl, "QuoteShipment").xml
    parcel = quote[quote.index("<parcel>") : quote.index("</consignment>")]
    for label, texts, status in (
        ("each operation's request and reply", small, "valid"),
        ("requests of 20 parcels", [quote.replace(parcel, parcel * 20)], "valid"),
        ("requests that all lack an element", [quote.replace("<city>city</city>", "")], "invalid"),
    ):
        with tempfile.TemporaryDirectory() as folder:
            for number in range(MESSAGES):
                Path(folder, f"{number}.xml").write_text(texts[number % len(texts)], encoding="utf-8")
            fail_on = "warning" if status == "valid" else "never"
            ours, theirs = in_turns(
                [WSAP, "validate", folder, "--contract", wsdl, "--fail-on", fail_on],
                [sys.executable, "-c", LXML_ALONE, folder, schema, status],
                rounds=5,
            )
        print(f"{label:36} wsap {ours}   lxml {theirs}   {ours.seconds / theirs.seconds:.1f} times as long")


if __name__ == "__main__":
    main()
