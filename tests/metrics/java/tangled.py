"""Random contracts with clashing, empty and foreign names, undefined references and cycles."""

import random
from xml.sax.saxutils import escape, quoteattr

NAMES = (
    "a", "A", "item", "Item", "list", "String", "object", "class", "value", "return", "ObjectFactory", "any",
    "content", "otherAttributes", "toString", "port", "java", "URL", "url", "XmlType", "Exception", "Service",
    "_", "_a", "1", "注文", "Größe", "ñ", "\U0001d4b3", "../x", "a$b", '*/"\\u000a',
)  # fmt: skip
BUILT_IN = (
    "xs:string", "xs:int", "xs:boolean", "xs:decimal", "xs:integer", "xs:float", "xs:short", "xs:date",
    "xs:ID", "xs:IDREFS", "xs:hexBinary", "xs:token", "xs:anyType", "xs:unheardOf",
)  # fmt: skip
OCCURS = ("", "", ' minOccurs="0"', ' maxOccurs="unbounded"', ' minOccurs="0" maxOccurs="0"')


def contract_text(schema, rest=""):
    return f"""<definitions xmlns="http://schemas.xmlsoap.org/wsdl/" xmlns:xs="http://www.w3.org/2001/XMLSchema"
        xmlns:soap="http://schemas.xmlsoap.org/wsdl/soap/" xmlns:t="urn:tangle" targetNamespace="urn:tangle">
      <types><xs:schema targetNamespace="urn:tangle">{schema}</xs:schema></types>{rest}</definitions>"""


def tangled_contract(seed):
    return _Tangle(seed).contract()


class _Tangle:
    def __init__(self, seed):
        self.random = random.Random(seed)
        self.names = self.random.sample(NAMES, 9)

    def pick(self, *options):
        return self.random.choice(options)

    def some(self, make, most=3):
        return "".join(make() for _ in range(self.random.randint(0, most)))

    def name(self):
        return quoteattr(self.pick(*self.names, ""))

    def reference(self):
        return quoteattr(f"t:{self.pick(*self.names)}")

    def type(self):
        return self.pick(self.reference(), quoteattr(self.pick(*BUILT_IN)))

    def text(self):
        return quoteattr(self.pick(*self.names, "1", "0.5", "99999999999", "NaN", "two\nlines"))

    def particle(self, depth):
        occurs = self.pick(*OCCURS) + self.pick("", "", ' nillable="true"')
        if depth < 3 and self.random.random() < 0.3:
            if self.pick(True, False):
                return self.group(depth + 1)
            return f"<xs:element name={self.name()}{occurs}>{self.complex_type('', depth + 1)}</xs:element>"
        return self.pick(
            *[f"<xs:element name={self.name()} type={self.type()}{occurs}/>"] * 4,
            f"<xs:element ref={self.reference()}{occurs}/>",
            f"<xs:group ref={self.reference()}{occurs}/>",
            f'<xs:any processContents="{self.pick("lax", "skip")}"{occurs}/>',
        )

    def group(self, depth):
        tag = self.pick("xs:sequence", "xs:sequence", "xs:choice", "xs:all")
        return f"<{tag}{self.pick('', '', *OCCURS)}>{self.some(lambda: self.particle(depth))}</{tag}>"

    def attribute(self):
        use = self.pick("", ' use="required"', f" default={self.text()}", f" fixed={self.text()}")
        return self.pick(
            *[f"<xs:attribute name={self.name()} type={self.type()}{use}/>"] * 4,
            f"<xs:attributeGroup ref={self.reference()}/>",
            "<xs:anyAttribute/>",
        )

    def complex_type(self, name, depth=0):
        body = self.group(depth) + self.some(self.attribute, 2)
        if self.pick(True, False):
            content = self.pick("xs:complexContent", "xs:complexContent", "xs:simpleContent")
            step = self.pick("xs:extension", "xs:extension", "xs:restriction")
            body = f"<{content}><{step} base={self.type()}>{body}</{step}></{content}>"
        flag = self.pick("", "", "", "", ' mixed="true"', ' abstract="true"')
        return f"<xs:complexType{name}{flag}>{body}</xs:complexType>"

    def simple_type(self, name):
        values = self.some(lambda: f"<xs:enumeration value={self.text()}/>")
        body = self.pick(
            f'<xs:restriction base="xs:string">{values}</xs:restriction>',
            f"<xs:restriction base={self.type()}>{values}</xs:restriction>",
            f"<xs:list itemType={self.type()}/>",
        )
        return f"<xs:simpleType{name}>{body}</xs:simpleType>"

    def components(self, name):
        head = self.pick("", "", "", f" substitutionGroup={self.reference()}", ' nillable="true"')
        element = self.pick(f" type={self.type()}>", f">{self.complex_type('')}")
        return (
            self.pick(self.complex_type, self.complex_type, self.simple_type)(name)
            + f"<xs:element{name}{head}{element}</xs:element>"
            + f"<xs:group{name}>{self.group(2)}</xs:group>"
            + f"<xs:attributeGroup{name}>{self.some(self.attribute)}</xs:attributeGroup>"
        )

    def part(self):
        return f"<part name={self.name()} {self.pick(f'element={self.reference()}', f'type={self.type()}')}/>"

    def operation(self):
        uses = self.pick(
            ["input"], ["input", "output"], ["input", "output", "fault", "fault"], ["output"], []
        )
        messages = "".join(f"<{use} message={self.reference()}/>" for use in uses)
        documentation = f"<documentation>{escape(' '.join(self.names))}</documentation>"
        return f"<operation name={self.name()}>{documentation}{messages}</operation>"

    def contract(self):
        # The first name is only referred to.
        declared = [f" name={quoteattr(name)}" for name in self.names[1:]]
        rest = "".join(f"<message{name}>{self.some(self.part, 2)}</message>" for name in declared)
        for name in declared[:4]:
            ports = self.some(lambda: f"<port name={self.name()} binding={self.reference()}/>")
            style = self.pick("rpc", "document")
            rest += (
                f"<portType{name}>{self.some(self.operation, 6)}</portType><service{name}>{ports}</service>"
                f'<binding{name} type={self.reference()}><soap:binding style="{style}"/></binding>'
            )
        return contract_text("".join(map(self.components, declared)), rest)
