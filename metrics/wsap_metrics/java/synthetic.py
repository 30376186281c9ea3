"""The members that javac 8 writes itself."""

from wsap_metrics.java import jdk
from wsap_metrics.java.model import STATIC_INITIALISER, JavaField, JavaMethod, MethodCall

ENUM_VALUES = "$VALUES"
# Counts of bytecode instructions.
_VALUES = 4  # return $VALUES.clone();
_VALUE_OF = 5  # return (E) Enum.valueOf(E.class, name);


def static_initialiser(
    instructions: int, fields: tuple[str, ...], calls: tuple[MethodCall, ...], uses: tuple[str, ...] = ()
) -> JavaMethod:
    # Its complexity is 1 whatever it holds, as in the published CKJM values.
    return JavaMethod(STATIC_INITIALISER, (), instructions, fields, calls, uses, public=False, static=True)


def enum_field(enum: str) -> JavaField:
    return JavaField(ENUM_VALUES, enum, True)


def enum_methods(enum: str) -> tuple[JavaMethod, JavaMethod]:
    # CKJM takes the owner of `clone`, an array type, for a class of its own.
    array = f"[L{enum};"
    return (
        JavaMethod(
            "values", (), _VALUES, (ENUM_VALUES,), (MethodCall(array, "clone"),), (array,), static=True
        ),
        JavaMethod(
            "valueOf",
            (jdk.STRING,),
            _VALUE_OF,
            (),
            (MethodCall(jdk.ENUM, "valueOf", ("?", "?")),),
            static=True,
        ),
    )
