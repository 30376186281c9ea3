"""The types of the Java 8 platform that stubs use, and what the metrics need to know of them."""

from msgspec import Struct

OBJECT = "java.lang.Object"
STRING = "java.lang.String"
ENUM = "java.lang.Enum"
EXCEPTION = "java.lang.Exception"
THROWABLE = "java.lang.Throwable"
BIG_INTEGER = "java.math.BigInteger"
BIG_DECIMAL = "java.math.BigDecimal"
BYTES = "byte[]"
LIST = "java.util.List"
URL = "java.net.URL"
QNAME = "javax.xml.namespace.QName"
CALENDAR = "javax.xml.datatype.XMLGregorianCalendar"
JAXB_ELEMENT = "javax.xml.bind.JAXBElement"
HOLDER = "javax.xml.ws.Holder"
SERVICE = "javax.xml.ws.Service"
FEATURE = "javax.xml.ws.WebServiceFeature"
SERVICE_EXCEPTION = "javax.xml.ws.WebServiceException"

BOXES = {
    "boolean": "java.lang.Boolean",
    "byte": "java.lang.Byte",
    "char": "java.lang.Character",
    "short": "java.lang.Short",
    "int": "java.lang.Integer",
    "long": "java.lang.Long",
    "float": "java.lang.Float",
    "double": "java.lang.Double",
}
PRIMITIVES = {box: primitive for primitive, box in BOXES.items()}

_PACKAGES = ("java.", "javax.", "jakarta.", "org.omg.", "org.w3c.dom.", "org.xml.sax.")
_ENTERPRISE_PACKAGES = ("javax.activation.", "javax.jws.", "javax.xml.bind.", "javax.xml.ws.")


def is_platform(type_name: str) -> bool:
    return type_name.startswith(_PACKAGES) or type_name in BOXES


def in_jakarta(type_name: str) -> str:
    """A type's name since Jakarta EE 9. QName and the other XML types of the JDK stayed in javax."""
    return (
        type_name.replace("javax", "jakarta", 1) if type_name.startswith(_ENTERPRISE_PACKAGES) else type_name
    )


class Superclass(Struct, frozen=True):
    """What a class gains by extending a platform class."""

    depth: int
    # Not counting constructors, or the methods of Object.
    inherited_methods: int
    method_names: frozenset[str] = frozenset()


_THROWABLE_METHODS = 21
SUPERCLASSES = {
    OBJECT: Superclass(1, 0),
    ENUM: Superclass(2, 13, frozenset({"valueOf", "compareTo", "equals", "toString"})),
    SERVICE: Superclass(2, 23),
    "jakarta.xml.ws.Service": Superclass(2, 23),
    THROWABLE: Superclass(2, _THROWABLE_METHODS),
    EXCEPTION: Superclass(3, _THROWABLE_METHODS),
    "java.lang.Error": Superclass(3, _THROWABLE_METHODS),
    "java.lang.RuntimeException": Superclass(4, _THROWABLE_METHODS),
    "java.io.IOException": Superclass(4, _THROWABLE_METHODS),
    "java.lang.IllegalArgumentException": Superclass(5, _THROWABLE_METHODS),
    "java.lang.IllegalStateException": Superclass(5, _THROWABLE_METHODS),
    SERVICE_EXCEPTION: Superclass(5, _THROWABLE_METHODS),
}
UNKNOWN_SUPERCLASS = Superclass(2, 0)
