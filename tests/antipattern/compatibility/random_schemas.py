"""Random schemas, random edits to them, and random messages, written without any of wsap's code."""

import copy

from lxml import etree

from tests.antipattern.compatibility.pairs import schema_of
from tests.contracts import XSD

XSI = "http://www.w3.org/2001/XMLSchema-instance"
BUILT_IN = (
    "string string token normalizedString NCName int int long short unsignedByte positiveInteger integer "
    "decimal double float boolean date dateTime anyURI hexBinary"
).split()
TEXTS = [
    *"a b c ab abc abcd abcdefgh A1 AB12 a:b true false 00 0aff 2001-02-03 2001-02-03T04:05:06 1e2 INF".split(),
    *"0 1 2 3 5 9 10 11 99 100 101 255 256 -1 -5 -6 40000 3000000000 01 +1 1.0 0.5 1.25 9.999 -0.5".split(),
    *("", " ", " a ", "a b", "a  b", "1 2", "1 2 3 4", "a\tb", "%", "9" * 25),
]
STRING_FACETS = {
    "minLength": "1 2",
    "maxLength": "2 3 4",
    "pattern": r"[a-z]+ [a-c]{1,3} \d+ [A-Z]+\d* a|b|1",
    "whiteSpace": "collapse",
    "enumeration": "a b c ab 1 2",
}
NUMBER_FACETS = {
    "minInclusive": "0 1 2",
    "minExclusive": "0 1",
    "maxInclusive": "5 10 100",
    "maxExclusive": "10 101",
    "totalDigits": "1 2 3",
    "fractionDigits": "0 1 2",
    "enumeration": "1 2 3 10",
    "pattern": r"\d \d+",
}
ATOMS = r"a b 1 [a-c] [ab] [a-z] [^a] [^%:] [a-z-[b]] [0-9] \d [\w] \S \p{Lu} .".split()
QUANTIFIERS = ["", "", "?", "*", "+", "{2}", "{1,3}", "{0,4}"]
REPEATABLE = ("enumeration", "pattern")
OCCURS = (
    [("1", "1")] * 4 + [("0", "1")] * 3 + [("0", "unbounded"), ("1", "unbounded"), ("2", "3"), ("0", "2")]
)
NAMESPACES = ["##other", "##other", "##any", "urn:a", "urn:a urn:b", "##local"]
SIMPLE_TYPES, COMPLEX_TYPES = ["S1", "S2", "S3"], ["T", "C1", "C2"]
DEEPEST = 5


def node(kind, *children, **attributes):
    element = etree.Element(f"{{{XSD}}}{kind}", attributes, nsmap={None: XSD})
    element.extend(children)
    return element


def kind_of(element):
    return etree.QName(element).localname


def as_text(components):
    return "\n".join(etree.tostring(component, encoding=str) for component in components)


def random_pattern(random, depth=0):
    def piece():
        is_group = depth < 2 and random.random() < 0.2
        atom = f"({random_pattern(random, depth + 1)})" if is_group else random.choice(ATOMS)
        return atom + random.choice(QUANTIFIERS[:4] if is_group else QUANTIFIERS)

    branches = (
        "".join(piece() for _ in range(random.randint(1, 2))) for _ in range(random.choice([1, 1, 2]))
    )
    return "|".join(branches)


def edited_pattern(pattern, random):
    """One class or quantifier gives way to another, or there is a further branch or piece."""
    choices = random.choice([ATOMS[3:], QUANTIFIERS[2:]])
    if present := [part for part in choices if part in pattern]:
        return pattern.replace(random.choice(present), random.choice(choices), 1)
    return pattern + random.choice(["|", ""]) + random_pattern(random, 2)


class Author:
    def __init__(self, random):
        self.random = random

    def schema(self):
        self.names = [f"e{number}" for number in range(9, 400)]
        return node(
            "schema",
            *(self.simple_type(name) for name in SIMPLE_TYPES),
            *(self.complex_type(name) for name in COMPLEX_TYPES),
            *(self.derived_type(name) for name in ("D1", "D2") if self.chance(0.5)),
            node("group", node("sequence", self.element("g1"), self.element("g2")), name="G"),
            node("attributeGroup", self.attribute("ga"), name="AG"),
            node("element", name="head", type="tns:S1"),
            node("element", name="member", type="tns:S1", substitutionGroup="tns:head"),
        )

    def chance(self, probability):
        return self.random.random() < probability

    def simple_name(self):
        return self.random.choice([*BUILT_IN, *(f"tns:{name}" for name in SIMPLE_TYPES * 5)])

    def type_name(self):
        return f"tns:{self.random.choice(COMPLEX_TYPES[1:])}" if self.chance(0.3) else self.simple_name()

    def facet(self, base):
        facets = STRING_FACETS if base in ("string", "token", "NCName") else NUMBER_FACETS
        name = self.random.choice([*facets, "enumeration", "pattern"])
        if name == "pattern" and self.chance(0.7):
            return node(name, value=random_pattern(self.random))
        return node(name, value=self.random.choice(facets[name].split()))

    def simple_type(self, name):
        if self.chance(0.1):
            return node("simpleType", node("list", itemType=self.random.choice(BUILT_IN)), name=name)
        if self.chance(0.1):
            return node(
                "simpleType", node("union", memberTypes=" ".join(self.random.sample(BUILT_IN, 2))), name=name
            )
        base = self.random.choice(["string", "string", "token", "NCName", "int", "integer", "decimal"])
        facets = {facet.tag: facet for facet in (self.facet(base) for _ in range(self.random.randrange(3)))}
        return node("simpleType", node("restriction", *facets.values(), base=base), name=name)

    def with_occurs(self, particle):
        # libxml2 miscounts a substitution group that has a numeric bound.
        least, most = self.random.choice(OCCURS[:-2] if particle.get("ref") == "tns:head" else OCCURS)
        particle.attrib.update({"minOccurs": least, "maxOccurs": most})
        return particle

    def element(self, name=None):
        element = self.with_occurs(node("element", name=name or self.names.pop(), type=self.type_name()))
        # With too many required recursions, no message would be valid.
        if element.get("type").startswith("tns:C") and self.chance(0.8):
            element.set("minOccurs", "0")
        if self.chance(0.1):
            element.set("nillable", "true")
        return element

    def particle(self, depth=1):
        roll = self.random.random()
        if roll < 0.2 and depth < 3:
            return self.with_occurs(self.group(depth + 1))
        if 0.2 <= roll < 0.26:
            return self.with_occurs(self.wildcard("any"))
        if 0.26 <= roll < 0.32:
            references = [node("group", ref="tns:G"), node("element", ref="tns:head")]
            return self.with_occurs(self.random.choice(references))
        return self.element()

    def group(self, depth=1):
        particles = (self.particle(depth) for _ in range(self.random.randint(1, 3)))
        return node(self.random.choice(["sequence", "sequence", "choice"]), *particles)

    def wildcard(self, kind):
        process = self.random.choice(["lax", "skip"])
        return node(kind, namespace=self.random.choice(NAMESPACES), processContents=process)

    def attribute(self, name=None):
        use = self.random.choice(["optional", "optional", "required"])
        return node(
            "attribute", name=name or f"a{self.random.randrange(9)}", type=self.simple_name(), use=use
        )

    def attributes(self):
        choices = [self.attribute(), node("attributeGroup", ref="tns:AG"), self.wildcard("anyAttribute")]
        return [choice for choice in choices if self.chance(0.2)]

    def complex_type(self, name):
        if name != "T" and self.chance(0.15):
            text = node("simpleContent", node("extension", *self.attributes(), base=self.simple_name()))
            return node("complexType", text, name=name)
        content = self.group()
        if self.chance(0.12):
            content = node(
                "all",
                *(
                    node("element", name=f"x{n}", type=self.type_name(), minOccurs=self.random.choice("01"))
                    for n in range(3)
                ),
            )
        return node("complexType", content, *self.attributes(), name=name)

    def derived_type(self, name):
        extension = node(
            "extension", node("sequence", self.element()), base=f"tns:{self.random.choice(COMPLEX_TYPES)}"
        )
        return node("complexType", node("complexContent", extension), name=name)

    def edited(self, schema):
        schema = copy.deepcopy(schema)
        # A new element may take a name that a wildcard has been admitting.
        self.names = [f"e{number}" for number in (*range(400, 500), self.random.randrange(9))]
        for _ in range(self.random.choice([1, 1, 2])):
            patterns = list(schema.iter("{*}pattern")) if self.chance(0.2) else []
            target = self.random.choice(patterns or list(schema.iterdescendants()))
            self.random.choice(self.edits(target))()
        # libxml2 lets a restriction state a facet twice, but XML Schema does not.
        for restriction in schema.iter("{*}restriction"):
            kept = {facet.tag if kind_of(facet) not in REPEATABLE else facet: facet for facet in restriction}
            restriction[:] = kept.values()
        return schema

    def edits(self, target):
        kind, parent, pick = kind_of(target), target.getparent(), self.random.choice

        def toggle(attribute, value):
            return lambda: target.attrib.pop(attribute, None) or target.set(attribute, value)

        edits = [lambda: parent.remove(target)]
        if kind_of(parent) in ("sequence", "choice", "all"):
            edits += [
                lambda: self.with_occurs(target),
                lambda: parent.insert(0, target),
                lambda: target.addnext(self.particle()),
                lambda: parent.replace(
                    target, self.with_occurs(node(pick(["sequence", "choice"]), copy.deepcopy(target)))
                ),
            ]
        if kind in ("element", "attribute") and target.get("type"):
            edits += [
                lambda: target.set("type", self.type_name()),
                toggle(pick(["default", "fixed"]), pick(["1", "2", "a"])),
                toggle("form", "unqualified" if kind == "element" else "qualified"),
            ]
        if kind == "element":
            edits += [toggle("nillable", "true"), toggle("abstract", "true"), toggle("block", "#all")]
        if kind == "attribute":
            edits += [lambda: target.set("use", pick(["optional", "required"]))] * 2
        if kind in ("sequence", "choice", "all"):
            edits += [lambda: setattr(target, "tag", f"{{{XSD}}}{pick(['sequence', 'choice', 'all'])}")] * 2
        if kind in ("any", "anyAttribute"):
            edits += [
                lambda: target.set("namespace", pick(NAMESPACES)),
                lambda: target.set("processContents", "strict"),
            ]
        if kind == "restriction":
            edits += [lambda: target.append(self.facet(target.get("base")))] * 4
            edits += [lambda: target.set("base", pick(BUILT_IN))] * 2
        if kind_of(parent) == "restriction":
            edits += [lambda: parent.replace(target, self.facet(parent.get("base")))] * 2
        if kind == "pattern":
            edits += [lambda: target.set("value", edited_pattern(target.get("value"), self.random))] * 12
        if kind == "simpleType":
            edits += [lambda: parent.replace(target, self.simple_type(target.get("name")))] * 2
        if kind == "complexType":
            edits += [
                toggle("mixed", "true"),
                toggle("abstract", "true"),
                lambda: target.extend(self.attributes()),
            ]
        return edits


class Sender:
    """Writes messages from a schema. Raises XMLSchemaParseError if libxml2 does not take the schema."""

    def __init__(self, schema, random):
        self.random = random
        self.validator = etree.XMLSchema(etree.fromstring(schema_of(as_text(schema))))
        self.named = {(kind_of(item), f"tns:{item.get('name')}"): item for item in schema}
        probes = "".join(f'<element name="{name}" type="{name}"/>' for name in set(BUILT_IN))
        probes += "".join(
            f'<element name="{name}" type="tns:{name}"/>'
            for name in SIMPLE_TYPES
            if ("simpleType", f"tns:{name}") in self.named
        )
        self.probe = etree.XMLSchema(etree.fromstring(schema_of(as_text(schema) + probes)))
        self.texts = {}

    def valid_messages(self, attempts):
        messages = (self.element(None, node("element", name="Ask", type="tns:T"), 0) for _ in range(attempts))
        return list(filter(self.validator.validate, messages))

    def text(self, type_name, declaration):
        if type_name not in self.texts:
            probe = etree.Element(f"{{urn:test}}{type_name.removeprefix('tns:')}")
            self.texts[type_name] = [
                text for text in TEXTS if setattr(probe, "text", text) or self.probe.validate(probe)
            ]
        if (declaration.get("fixed") or declaration.get("default")) and self.random.random() < 0.2:
            return ""
        return declaration.get("fixed") or self.random.choice(self.texts[type_name] or [""])

    def element(self, parent, declaration, depth):
        if declaration.get("ref"):
            declaration = self.named.get(
                ("element", self.random.choice(["tns:head", "tns:member"])),
                node("element", name="head", type="string"),
            )
        namespace = "" if declaration.get("form") else "{urn:test}"
        element = etree.Element(namespace + declaration.get("name"), nsmap={"tns": "urn:test"})
        if parent is not None:
            parent.append(element)
        type_name = declaration.get("type")
        subtypes = [
            name
            for (_, name), item in self.named.items()
            if item.find(f"{{*}}complexContent/*[@base='{type_name}']") is not None
        ]
        if subtypes and self.random.random() < 0.4:
            type_name = self.random.choice(subtypes)
            element.set(f"{{{XSI}}}type", type_name)
        self.fill(element, type_name, declaration, depth)
        if declaration.get("nillable") and self.random.random() < 0.3:
            element[:], element.text = [], None
            element.set(f"{{{XSI}}}nil", "true")
        return element

    def fill(self, element, type_name, declaration, depth):
        definition = self.named.get(("complexType", type_name))
        if definition is None:
            element.text = self.text(type_name, declaration)
        elif depth < DEEPEST:
            if definition.get("mixed"):
                element.text = self.random.choice(["", "words"])
            self.add(element, definition, declaration, depth)

    def add(self, element, items, declaration, depth):
        for item in items:
            most = item.get("maxOccurs", "1")
            least = int(item.get("minOccurs", "1"))
            for _ in range(
                self.random.choice(
                    [least, self.random.randint(least, 4 if most == "unbounded" else int(most))]
                )
                if depth < 3
                else least
            ):
                self.add_once(element, item, declaration, depth)

    def add_once(self, element, item, declaration, depth):
        kind = kind_of(item)
        if kind == "element":
            self.element(element, item, depth + 1)
        elif kind == "attribute":
            if item.get("use") == "required" or self.random.random() < 0.5:
                name = ("{urn:test}" if item.get("form") else "") + item.get("name")
                element.set(name, self.text(item.get("type"), item))
        elif kind == "any":
            etree.SubElement(element, self.stranger(item, "e"))
        elif kind == "anyAttribute":
            if self.random.random() < 0.5:
                element.set(self.stranger(item, "a"), "?")
        elif kind == "choice":
            self.add(element, self.random.sample(list(item), min(1, len(item))), declaration, depth)
        elif kind == "all":
            self.add(element, self.random.sample(list(item), len(item)), declaration, depth)
        else:
            if kind == "extension":
                self.fill(element, item.get("base"), declaration, depth)
            self.add(
                element, self.named[kind, item.get("ref")] if item.get("ref") else item, declaration, depth
            )

    def stranger(self, wildcard, start):
        """A name that the wildcard admits. It may be one that an edit goes on to declare."""
        admitted = {"##any": "urn:a urn:z urn:test ##local", "##other": "urn:a urn:b urn:z"}
        namespace = self.random.choice(
            admitted.get(wildcard.get("namespace"), wildcard.get("namespace")).split()
        )
        return ("" if namespace == "##local" else f"{{{namespace}}}") + f"{start}{self.random.randrange(9)}"
