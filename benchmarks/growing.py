"""Made-up inputs that grow in one respect each. A function takes the size, and gives the files' texts by name."""

from estates import XSD, common_schema, contract

WSDL = "service.wsdl"
# `narrowed` puts the second in place of the first.
WIDE_TYPE, NARROW_TYPE = "s:unsignedLong", "s:unsignedByte"


def field(name, kind, least=0):
    return f'<s:element name="{name}" type="{kind}" minOccurs="{least}"/>\n'


def record(name, fields):
    return f'<s:complexType name="{name}"><s:sequence>{"".join(fields)}</s:sequence></s:complexType>\n'


def extension(name, base, content):
    return (
        f'<s:complexType name="{name}"><s:complexContent><s:extension base="t:{base}">{content}'
        "</s:extension></s:complexContent></s:complexType>\n"
    )


def schema(namespace, content, prefixes=""):
    return (
        f'<s:schema {XSD} xmlns:t="{namespace}" {prefixes} targetNamespace="{namespace}">{content}</s:schema>'
    )


def service(definitions, root="Root", imports=""):
    """Its messages hold an element of the type `root`."""
    text = contract(1, 1).replace('type="t:T0"', f'type="t:{root}"')
    start = '<s:schema targetNamespace="urn:t">'
    return {WSDL: text.replace(start, start + imports + definitions)}


def operations(size):
    return {WSDL: contract(size, 50).replace("s:int", WIDE_TYPE)}


def types(size):
    """They form a tree, with ten branches at each."""

    def branches(n):
        return (field(f"f{child}", f"t:R{child}") for child in range(10 * n + 1, min(10 * n + 11, size)))

    return service(
        "".join(record(f"R{n}", [field("value", WIDE_TYPE), *branches(n)]) for n in range(size)), "R0"
    )


def fields(size, least=0):
    return service(record("Root", (field(f"f{n}", WIDE_TYPE, least) for n in range(size))))


def required_fields(size):
    return fields(size, least=1)


def levels(size):
    """Each type holds the next twice, so the paths to the last number 2 to the power of `size`."""
    chain = (record(f"L{n}", (field(side, f"t:L{n + 1}") for side in "ab")) for n in range(size))
    return service("".join(chain) + record(f"L{size}", [field("value", WIDE_TYPE)]), "L0")


def enumerations(size):
    values = "".join(f'<s:enumeration value="{n}"/>\n' for n in range(size))
    code = f'<s:simpleType name="Code"><s:restriction base="s:string">{values}</s:restriction></s:simpleType>'
    return service(code + record("Root", [field("code", "t:Code", least=1)]))


def files(size, is_chain=False):
    def importing(numbers):
        return "".join(f'<s:import namespace="urn:i{n}" schemaLocation="i{n}.xsd"/>' for n in numbers)

    def using(numbers):
        return [field(f"f{n}", "i:Part").replace("/>", f' xmlns:i="urn:i{n}"/>') for n in numbers]

    first = range(1 if is_chain else size)
    texts = service(record("Root", using(first)), imports=importing(first))
    for n in range(size):
        following = [n + 1] if is_chain and n + 1 < size else []
        value = field("value", WIDE_TYPE if n == size - 1 else "s:string")
        content = importing(following) + record("Part", [value, *using(following)])
        texts[f"i{n}.xsd"] = schema(f"urn:i{n}", content)
    return texts


def chained_files(size):
    return files(size, is_chain=True)


def subtypes(size):
    added = "<s:sequence>{}</s:sequence>".format
    chain = (extension(f"S{n}", "Root", added(field(f"f{n}", WIDE_TYPE))) for n in range(size))
    return service(record("Root", [field("value", "s:string")]) + "".join(chain))


def chained_elements(size, added='<s:sequence><s:element name="f{}" type="s:string"/></s:sequence>'):
    """Each type extends the one before."""
    chain = (extension(f"E{n + 1}", f"E{n}", added.format(n)) for n in range(size))
    return service(record("E0", [field("value", WIDE_TYPE)]) + "".join(chain), "E0")


def chained_attributes(size):
    return chained_elements(size, '<s:attribute name="a{}" type="s:string"/>')


def contracts(size):
    """Each has an edit of its own, and each five share a schema."""
    texts = {}
    for n in range(size):
        texts[f"team{n // 5}/common.xsd"] = common_schema(0, 10)
        own = contract(3 + n % 10, 8, n, [("common.xsd", 10)], f"urn:service{n}")
        texts[f"team{n // 5}/api{n}.wsdl"] = own.replace("s:int", WIDE_TYPE, 1)
    return texts


def lone_schemas(size):
    """They all import one schema of 200 elements, of which one changes."""
    shared = "".join(
        f'<s:element name="e{n}" type="t:R{n}"/>'
        + record(f"R{n}", [field("value", "s:string" if n else WIDE_TYPE), field("note", "s:string")])
        for n in range(200)
    )
    own = (
        '<s:import namespace="urn:common" schemaLocation="common.xsd"/><s:element name="event" type="c:R1"/>'
    )
    texts = {f"s{n}.xsd": schema(f"urn:s{n}", own, 'xmlns:c="urn:common"') for n in range(size)}
    return texts | {"common.xsd": schema("urn:common", shared)}


def name_clashes(size):
    """Pairs of types that would be one Java class."""
    return service(
        "".join(record(f"{name}{n}", []) for n in range(size) for name in ("Item", "item")), "Item0"
    )


def narrowed(texts):
    """The next version, which breaks clients: numbers are smaller, and a tenth of the codes are others."""
    return {
        name: text.replace(WIDE_TYPE, NARROW_TYPE).replace(
            '<s:enumeration value="2', '<s:enumeration value="x'
        )
        for name, text in texts.items()
    }


def with_faults(texts):
    """What --fix can mend: a fault in every operation, and two more in each WSDL."""
    return {
        name: text.replace("soap/http", "soap/htpp")
        .replace('binding="t:', 'binding="')
        .replace('use="literal"', 'use="literal" namespace="urn:t"')
        for name, text in texts.items()
    }
