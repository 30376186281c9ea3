"""Guesses about classes whose source is not at hand."""

from __future__ import annotations

from msgspec import Struct

from wsap_metrics.java import jdk


class Type(Struct, frozen=True):
    # Erased, as in the class model. "?" if unknown.
    name: str
    arguments: tuple[Type, ...] = ()

    def array(self, dimensions: int = 1) -> Type:
        return Type(self.name + "[]" * dimensions, self.arguments) if dimensions else self

    def element(self) -> Type:
        return Type(self.name[:-2], self.arguments) if self.name.endswith("[]") else UNKNOWN


UNKNOWN = Type("?")
VOID = Type("void")
BOOLEAN = Type("boolean")
INT = Type("int")
STRING = Type(jdk.STRING)
OBJECT = Type(jdk.OBJECT)

# The classes that code most often uses without naming them in an import.
_WELL_KNOWN = {
    "java.lang": """Appendable AssertionError AutoCloseable Boolean Byte CharSequence Character Class
        ClassLoader Cloneable Comparable Double Enum Error Exception Float Integer Iterable Long Math
        Number Object Package Process ProcessBuilder Runnable Runtime Short StackTraceElement String
        StringBuffer StringBuilder System Thread ThreadGroup ThreadLocal Throwable Void
        ArithmeticException ArrayIndexOutOfBoundsException ClassCastException ClassNotFoundException
        CloneNotSupportedException IllegalAccessException IllegalArgumentException IllegalStateException
        IndexOutOfBoundsException InstantiationException InterruptedException LinkageError
        NoClassDefFoundError NoSuchFieldException NoSuchMethodException NullPointerException
        NumberFormatException OutOfMemoryError ReflectiveOperationException RuntimeException
        SecurityException StringIndexOutOfBoundsException UnsupportedOperationException""",
    "java.util": """ArrayDeque ArrayList Arrays Calendar Collection Collections Comparator Date Deque
        Enumeration HashMap HashSet Hashtable Iterator LinkedHashMap LinkedHashSet LinkedList List
        Locale Map Objects Optional Properties Queue Random Set Stack TreeMap TreeSet UUID Vector""",
    "java.io": """BufferedReader ByteArrayInputStream ByteArrayOutputStream Closeable File
        FileInputStream FileOutputStream IOException InputStream InputStreamReader OutputStream
        PrintWriter Reader Serializable StringReader StringWriter Writer""",
}
WELL_KNOWN = {name: package for package, names in _WELL_KNOWN.items() for name in names.split()}

# The methods of the platform's generic types that code most often implements, with their arity.
GENERIC_METHODS = {
    "java.lang.Comparable": (("compareTo", 1),),
    "java.util.Comparator": (("compare", 2),),
    "java.util.Iterator": (("next", 0),),
    "java.util.concurrent.Callable": (("call", 0),),
    "java.util.function.Consumer": (("accept", 1),),
    "java.util.function.Function": (("apply", 1),),
    "java.util.function.Predicate": (("test", 1),),
    "java.util.function.Supplier": (("get", 0),),
    "javax.xml.bind.annotation.adapters.XmlAdapter": (("marshal", 1), ("unmarshal", 1)),
    "jakarta.xml.bind.annotation.adapters.XmlAdapter": (("marshal", 1), ("unmarshal", 1)),
}

_RESULTS = {
    name: result
    for result, names in (
        (BOOLEAN, "add contains containsKey endsWith equals equalsIgnoreCase hasNext isEmpty startsWith"),
        (INT, "compareTo hashCode indexOf intValue lastIndexOf length ordinal parseInt size"),
        (STRING, "format getMessage getName name substring toLowerCase toString toUpperCase trim"),
        (Type("java.lang.Class"), "getClass"),
        (Type("java.lang.ClassLoader"), "getClassLoader"),
    )
    for name in names.split()
}
_RETURN_AN_ITEM = frozenset({"get", "getOrDefault", "getValue", "next", "orElse", "peek", "poll", "pop"})


def guess_result(receiver: Type, method: str, arguments: list[Type]) -> Type:
    """An unknown result carries, as its argument, the type that a generic method would be cast to."""
    if method in _RETURN_AN_ITEM and receiver.arguments and receiver.name != UNKNOWN.name:
        return Type(UNKNOWN.name, receiver.arguments[-1:])
    if method == "append" or (method == "clone" and receiver.name.endswith("[]")):
        return receiver
    if method == "iterator":
        return Type("java.util.Iterator", receiver.arguments)
    if method == "getPort":
        literals = (argument.arguments for argument in arguments if argument.name == "java.lang.Class")
        return Type(UNKNOWN.name, next(literals, ()))
    return _RESULTS.get(method, UNKNOWN)
