"""The members that javac 8 adds to every enum."""

from wsap_metrics.java import jdk
from wsap_metrics.java.model import Call, Field, Method

ENUM_VALUES = "$VALUES"


def enum_field(enum: str) -> Field:
    return Field(ENUM_VALUES, enum, True)


def enum_methods(enum: str) -> tuple[Method, Method]:
    # CKJM takes the owner of `clone`, an array type, for a class of its own.
    array = f"[L{enum};"
    return (
        Method("values", (), 4, (ENUM_VALUES,), (Call(array, "clone"),), (array,), static=True),
        Method("valueOf", (jdk.STRING,), 5, (), (Call(jdk.ENUM, "valueOf", ("?", "?")),), static=True),
    )
