"""What a class file holds, as far as the CK metrics look at it.

Types are erased and have their binary names, such as `shop.Order$Line`, `byte[]` and `int`.
"""

from collections.abc import Sequence

from msgspec import Struct

CONSTRUCTOR = "<init>"
STATIC_INITIALISER = "<clinit>"


class JavaField(Struct, frozen=True):
    name: str
    # Of an array, the element type.
    type: str
    # Private or protected.
    hidden: bool


class MethodCall(Struct, frozen=True):
    owner: str
    name: str
    # Where the method's declaration is not at hand, a "?" for each argument.
    parameters: tuple[str, ...] = ()


class JavaMethod(Struct, frozen=True):
    name: str
    parameters: tuple[str, ...] = ()
    instructions: int = 0
    # The distinct fields of its own class, declared or inherited, that it reads or writes.
    fields: tuple[str, ...] = ()
    calls: tuple[MethodCall, ...] = ()
    # The types in its signature and body, with arrays as their element type. JDK types may be left out.
    uses: tuple[str, ...] = ()
    complexity: int = 1
    public: bool = True
    static: bool = False
    # The inherited fields that it writes.
    inherited_writes: tuple[str, ...] = ()


class JavaClass(Struct, frozen=True):
    name: str
    parent: str
    fields: Sequence[JavaField] = ()
    methods: Sequence[JavaMethod] = ()
    interfaces: Sequence[str] = ()
