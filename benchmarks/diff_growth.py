"""Pairs of folders that grow in one respect each, for diff.py. Each function gives the old files of a size."""

from estates import XSD, contract

# The new side has this type wherever the old has the other.
OLD_TYPE, NEW_TYPE = "s:unsignedLong", "s:unsignedByte"


def field(name, kind, least=0):
    return f'<s:element name="{name}" type="{kind}" minOccurs="{least}"/>\n'


def record(name, fields):
    return f'<s:complexType name="{name}"><s:sequence>{"".join(fields)}</s:sequence></s:complexType>\n'


def schema(namespace, content, prefixes=""):
    return (
        f'<s:schema {XSD} xmlns:t="{namespace}" {prefixes} targetNamespace="{namespace}">{content}</s:schema>'
    )


def service(definitions, root="Root", imports=""):
    """Its messages hold an element of the type `root`."""
    text = contract(1, 1).replace('type="t:T0"', f'type="t:{root}"')
    start = '<s:schema targetNamespace="urn:t">'
    return {"service.wsdl": text.replace(start, start + imports + definitions)}


def retyped_fields(size, least=0):
    return service(record("Root", (field(f"f{n}", OLD_TYPE, least) for n in range(size))))


def retyped_required_fields(size):
    return retyped_fields(size, least=1)


def imports(size, is_chain=False):
    def importing(numbers):
        return "".join(f'<s:import namespace="urn:i{n}" schemaLocation="i{n}.xsd"/>' for n in numbers)

    def using(numbers):
        return [field(f"f{n}", "i:Part", least=1).replace("/>", f' xmlns:i="urn:i{n}"/>') for n in numbers]

    first = range(1 if is_chain else size)
    files = service(record("Root", using(first)), imports=importing(first))
    for n in range(size):
        following = [n + 1] if is_chain and n + 1 < size else []
        value = field("value", OLD_TYPE if n == size - 1 else "s:string")
        files[f"i{n}.xsd"] = schema(
            f"urn:i{n}", importing(following) + record("Part", [value, *using(following)])
        )
    return files


def chained_imports(size):
    return imports(size, is_chain=True)


def extensions(size, root="E0"):
    chain = "".join(
        f'<s:complexType name="E{n}"><s:complexContent><s:extension base="t:E{n - 1}">'
        f"<s:sequence>{field(f'f{n}', 's:string')}</s:sequence></s:extension></s:complexContent></s:complexType>\n"
        for n in range(1, size)
    )
    return service(record("E0", [field("value", OLD_TYPE)]) + chain, root)


def extensions_from_the_last(size):
    return extensions(size, f"E{size - 1}")


def lone_schemas(size):
    """They all import one schema of 200 elements, of which one changes."""
    shared = "".join(
        f'<s:element name="e{n}" type="t:R{n}"/>'
        + record(f"R{n}", [field("value", "s:string" if n else OLD_TYPE), field("note", "s:string")])
        for n in range(200)
    )
    own = (
        '<s:import namespace="urn:common" schemaLocation="common.xsd"/><s:element name="event" type="c:R1"/>'
    )
    files = {f"s{n}.xsd": schema(f"urn:s{n}", own, 'xmlns:c="urn:common"') for n in range(size)}
    return files | {"common.xsd": schema("urn:common", shared)}


# Each is timed at its size, and at a tenth of that.
GROWING = {
    retyped_fields: 1000,
    retyped_required_fields: 1000,
    imports: 950,
    chained_imports: 950,
    extensions: 3000,
    extensions_from_the_last: 3000,
    lone_schemas: 1000,
}
