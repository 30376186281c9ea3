"""Made-up services about known subjects, for the tests of domains and clusters."""

import csv
import random

SUBJECTS = {
    "garden": "tulip rose compost seedling hedge lawn orchard blossom trowel mulch shrub weed",
    "kitchen": "oven saucepan ladle recipe pastry whisk grill flour butter simmer skillet spice",
    "harbour": "anchor berth trawler mooring buoy lighthouse pier keel rudder dinghy wharf sail",
}
COMMON = ["list", "item", "status", "code", "number", "date"]


def described(each, subjects=SUBJECTS, seed=0):
    """Rows of name, description and subject, with the subjects taking turns."""
    chance = random.Random(seed)
    return [
        (f"S{number}", " ".join(chance.sample(words.split(), 6) + chance.sample(COMMON, 2)), subject)
        for number, (subject, words) in enumerate(list(subjects.items()) * each)
    ]


def write_csv(path, header, rows):
    with path.open("w", encoding="utf-8", newline="") as stream:
        csv.writer(stream).writerows([header, *rows])
    return path


def write_contract(path, name, operations, documentation="", schema=""):
    listed = "".join(f'<operation name="{operation}"/>' for operation in operations)
    path.write_text(
        f"""<definitions xmlns="http://schemas.xmlsoap.org/wsdl/" targetNamespace="http://volcano.example/lava">
          <types><schema xmlns="http://www.w3.org/2001/XMLSchema">{schema}</schema></types>
          <portType name="PortType">{listed}</portType>
          <service name="{name}"><documentation>{documentation}</documentation>
            <port name="Port"><address xmlns="http://schemas.xmlsoap.org/wsdl/soap/"
              location="http://glacier.example/ice"/></port>
          </service>
        </definitions>""",
        encoding="utf-8",
    )
    return path


def write_wordnet(folder, synsets):
    """WordNet's noun files. A synset is its lemmas, and pairs of a pointer symbol and a synset's number."""
    width = 200
    data, index = "", ""
    for number, (lemmas, pointers) in enumerate(synsets):
        words = " ".join(f"{lemma} 0" for lemma in lemmas)
        links = " ".join(f"{symbol} {target * width:08} n 0000" for symbol, target in pointers)
        line = f"{number * width:08} 03 n {len(lemmas):02x} {words} {len(pointers):03} {links} | a gloss"
        data += line.ljust(width - 1) + "\n"
        index += "".join(f"{lemma} n 1 1 @ 1 0 {number * width:08}\n" for lemma in lemmas)
    folder.mkdir(exist_ok=True)
    (folder / "data.noun").write_bytes(data.encode())
    (folder / "index.noun").write_bytes(index.encode())
    return folder
