"""Contracts for tests, written from signatures such as "PlaceOrder(order:Order) -> number:int"."""

import re

WSDL = "http://schemas.xmlsoap.org/wsdl/"
XSD = "http://www.w3.org/2001/XMLSchema"


def definitions(body, namespace="urn:test"):
    return (
        f'<wsdl:definitions xmlns:wsdl="{WSDL}" xmlns:xs="{XSD}" xmlns:soap="{WSDL}soap/"\n'
        f'  xmlns:tns="{namespace}" targetNamespace="{namespace}">\n{body}\n</wsdl:definitions>\n'
    )


def schema(body, namespace="urn:test"):
    own = f'xmlns:tns="{namespace}" targetNamespace="{namespace}"' if namespace else ""
    return f'<xs:schema xmlns:xs="{XSD}" {own}>\n{body}\n</xs:schema>\n'


def types(body, namespace="urn:test"):
    return f"<wsdl:types>{schema(body, namespace)}</wsdl:types>"


def _sequence(fields):
    elements = []
    for field in fields.replace(",", " ").split():
        name, _, kind = field.removesuffix("*").partition(":")
        kind = kind or "string"
        kind = f"{'tns' if kind[0].isupper() else 'xs'}:{kind}"
        repeats = ' maxOccurs="unbounded"' if field.endswith("*") else ""
        elements.append(f'<xs:element name="{name}" type="{kind}"{repeats}/>')
    return f"<xs:sequence>{''.join(elements)}</xs:sequence>"


def declarations(signatures, name="Test"):
    """The top-level schema and WSDL declarations of a document/literal service."""
    components, messages, operations, bound = [], [], [], []
    for record in sorted(set(re.findall(r":([A-Z]\w*)", " ".join(signatures)))):
        fields = " ".join(f"{record.lower()}{part}" for part in ("Ref", "Title", "Since:date"))
        components.append(f'<xs:complexType name="{record}">{_sequence(fields)}</xs:complexType>')
    for signature in signatures:
        operation, inputs, outputs = re.fullmatch(r"([^(]+)(?:\((.*)\))?(?: -> (.*))?", signature).groups("")
        for element, fields in ((operation, inputs), (f"{operation}Response", outputs)):
            content = f"<xs:complexType>{_sequence(fields)}</xs:complexType>"
            components.append(f'<xs:element name="{element}">{content}</xs:element>')
            part = f'<wsdl:part name="parameters" element="tns:{element}"/>'
            messages.append(f'<wsdl:message name="{element}">{part}</wsdl:message>')
        operations.append(
            f'<wsdl:operation name="{operation}"><wsdl:input message="tns:{operation}"/>'
            f'<wsdl:output message="tns:{operation}Response"/></wsdl:operation>'
        )
        body = '<soap:body use="literal"/>'
        bound.append(
            f'<wsdl:operation name="{operation}"><soap:operation soapAction=""/>'
            f"<wsdl:input>{body}</wsdl:input><wsdl:output>{body}</wsdl:output></wsdl:operation>"
        )
    transport = '<soap:binding transport="http://schemas.xmlsoap.org/soap/http"/>'
    address = '<soap:address location="https://example.org/test"/>'
    return components, [
        *messages,
        "\n".join([f'<wsdl:portType name="{name}Port">', *operations, "</wsdl:portType>"]),
        "\n".join(
            [
                f'<wsdl:binding name="{name}Binding" type="tns:{name}Port">{transport}',
                *bound,
                "</wsdl:binding>",
            ]
        ),
        f'<wsdl:service name="{name}"><wsdl:port name="Main" binding="tns:{name}Binding">{address}</wsdl:port>'
        "</wsdl:service>",
    ]


def service(signatures, name="Test", namespace="urn:test"):
    components, items = declarations(signatures, name)
    return definitions("\n".join([types("\n".join(components), namespace), *items]), namespace)


def write(folder, files):
    """Write text or bytes under each name, and give the path of the first."""
    for name, content in files.items():
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / name).write_bytes(content.encode() if isinstance(content, str) else content)
    return folder / next(iter(files))


def about(subjects, verbs=("Create", "Cancel", "Approve", "Archive", "Submit", "Review", "Export")):
    return [f"{verb}{noun}({noun.lower()}:{noun}) -> receipt:{noun}" for noun in subjects for verb in verbs]


SOUND = about(["Invoice"])
GOD_OBJECT = about(["Order", "Payroll", "Vehicle", "Newsletter"])
VAGUE = ["doIt(arg0) -> return", "op2(arg0, arg1) -> return", "TX0042(data) -> return", "process(p1)"]
