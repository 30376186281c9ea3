"""Made-up contracts of any size, and estates of the two shapes that companies have."""

import random
import subprocess

VERBS = ("Create", "Cancel", "Approve", "Get", "Set", "List", "Submit", "Archive")
SYLLABLES = ("ka", "lo", "mi", "ru", "te", "sa", "vo", "ne")
BUILT_IN_TYPES = ("string", "string", "int", "dateTime", "boolean", "decimal")
XSD = 'xmlns:s="http://www.w3.org/2001/XMLSchema"'


def noun(number):
    return "".join(random.Random(number).choices(SYLLABLES, k=5)).title()


def fields(choose, record_types):
    plain = "".join(
        f'\n  <s:element name="{noun(choose.randrange(999))}{n}" type="s:{choose.choice(BUILT_IN_TYPES)}"'
        f' minOccurs="{choose.randrange(2)}"/>'
        for n in range(choose.randint(2, 6))
    )
    nested = f'<s:element name="part" type="{choose.choice(record_types)}" minOccurs="0"/>'
    return f"<s:sequence>{plain}\n  {nested}</s:sequence>"


def contract(operations, types, seed=0, shared=(), namespace="urn:t"):
    """A document/literal WSDL. `shared` has the location and the number of types of each schema to import."""
    choose = random.Random(seed)
    record_types = [f"t:T{n}" for n in range(types)]
    record_types += [f"c{index}:T{n}" for index, (_, count) in enumerate(shared) for n in range(count)]
    prefixes = "".join(f' xmlns:c{index}="urn:common{index}"' for index in range(len(shared)))
    names = [f"{VERBS[n % 8]}{noun(seed * operations + n // 8)}{n // 8}" for n in range(operations)]
    elements = [name + suffix for name in names for suffix in ("", "Response")]
    body = '<soap:body use="literal"/>'
    return "\n".join(
        [
            f'<definitions xmlns="http://schemas.xmlsoap.org/wsdl/" {XSD}{prefixes}',
            f'xmlns:soap="http://schemas.xmlsoap.org/wsdl/soap/" xmlns:t="{namespace}" targetNamespace="{namespace}">',
            f'<types><s:schema targetNamespace="{namespace}">',
            *(f'<s:import namespace="urn:common{index}" schemaLocation="{location}"/>'
              for index, (location, _) in enumerate(shared)),
            *(f'<s:complexType name="T{n}">{fields(choose, record_types)}</s:complexType>' for n in range(types)),
            *(f'<s:element name="{name}"><s:complexType>{fields(choose, record_types)}</s:complexType></s:element>'
              for name in elements),
            "</s:schema></types>",
            *(f'<message name="{name}"><part name="parameters" element="t:{name}"/></message>' for name in elements),
            '<portType name="Port">',
            *(f'<operation name="{name}"><input message="t:{name}"/><output message="t:{name}Response"/></operation>'
              for name in names),
            '</portType><binding name="Binding" type="t:Port">',
            '<soap:binding transport="http://schemas.xmlsoap.org/soap/http"/>',
            *(f'<operation name="{name}"><soap:operation soapAction=""/><input>{body}</input><output>{body}</output>'
              '</operation>' for name in names),
            f'</binding><service name="{noun(seed)}"><port name="Main" binding="t:Binding">',
            f'<soap:address location="https://example.org/{seed}"/></port></service></definitions>',
        ]
    )  # fmt: skip


def common_schema(index, types):
    choose = random.Random(index)
    record_types = [f"c:T{n}" for n in range(types)]
    documentation = (
        "<s:annotation><s:documentation>A record that services share.</s:documentation></s:annotation>"
    )
    return "\n".join(
        [
            f'<s:schema {XSD} xmlns:c="urn:common{index}" targetNamespace="urn:common{index}">',
            *(f'<s:complexType name="T{n}">{documentation}{fields(choose, record_types)}</s:complexType>'
              for n in range(types)),
            "</s:schema>",
        ]
    )  # fmt: skip


def write(folder, files):
    for name, text in files.items():
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / name).write_text(text, "utf-8")
    return folder


def deep_estate(folder, contracts):
    """Small contracts four folders deep. Each team's five import one small schema."""
    files = {}
    for number in range(contracts):
        team = f"division{number // 250}/unit{number // 25 % 10}/team{number // 5 % 5}"
        files.setdefault(f"{team}/common.xsd", common_schema(0, 10))
        files[f"{team}/service{number}/api.wsdl"] = contract(
            3 + number % 10, 8, number, [("../common.xsd", 10)]
        )
    return write(folder, files)


def sharing_estate(folder, contracts, schemas=8, types_a_schema=1000):
    """Contracts that all import the same large schemas: about 4 MB of them by default."""
    files = {f"schemas/common{index}.xsd": common_schema(index, types_a_schema) for index in range(schemas)}
    shared = [(f"../{name}", types_a_schema) for name in files]
    files |= {f"services/api{number}.wsdl": contract(12, 5, number, shared) for number in range(contracts)}
    return write(folder, files)


def commit(folder):
    """Make the folder a git repository."""
    author = ["-c", "user.name=Benchmark", "-c", "user.email=benchmark@example.org"]
    for command in (["init"], ["add", "."], [*author, "commit", "--message", "Start"]):
        subprocess.run(["git", *command], cwd=folder, check=True, capture_output=True)
    return folder
