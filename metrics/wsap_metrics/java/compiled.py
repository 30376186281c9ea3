"""The classes that javac 8 makes of the printed stubs, without printing them.

A test holds the result equal to what the extractor finds in the printed source.
"""

from __future__ import annotations

from itertools import chain

from wsap_metrics.contract.schema import QName
from wsap_metrics.java import jdk
from wsap_metrics.java.model import CONSTRUCTOR, JavaClass, JavaField, JavaMethod, MethodCall
from wsap_metrics.java.stubs import (
    Bean,
    EndpointInterface,
    Enumeration,
    Fault,
    Package,
    ServiceClass,
    Stubs,
    erasure,
)
from wsap_metrics.java.synthetic import enum_field, enum_methods, static_initialiser

# The number of bytecode instructions in each kind of method.
_DEFAULT_CONSTRUCTOR = 3  # super();
_MAP_INITIALISER = 5  # otherAttributes = new HashMap<>();
_GETTER = 3  # return field;
_SETTER = 4  # this.field = value;
_LIST_GETTER = 11  # if (field == null) field = new ArrayList<>(); return field;
_DEFAULT_GETTER = 8  # if (field == null) return CONSTANT; return field;
_UNBOXING_DEFAULT_GETTER = 9  # The same, with field.intValue() or the like.
_BIG_NUMBER_DEFAULT_GETTER = 11  # The same, with new BigInteger("1") for the constant.
_ENUM_CONSTRUCTOR = 5  # super(name, ordinal);
_ENUM_CONSTRUCTOR_WITH_VALUE = 8
_ENUM_DELEGATION = 3  # return name(); or return valueOf(value);
_ENUM_SEARCH = 28  # The loop over values() in fromValue.
_ENUM_CONSTANT = 8  # Creating a constant and storing it in $VALUES, without the constructor's arguments.
_ENUM_VALUES_ARRAY = 4
_BEAN_FACTORY = 4  # return new Bean();
_ELEMENT_FACTORY = 8  # return new JAXBElement<>(QNAME, Type.class, scope, value);
_QNAME_CONSTANT = 6  # QNAME = new QName(namespace, local);
_FAULT_CONSTRUCTOR = 7  # super(message); this.faultInfo = faultInfo;
_SERVICE_CONSTRUCTOR = 5  # super(wsdlLocation, serviceName);
_PORT_GETTER = 10  # return super.getPort(new QName(namespace, local), Port.class);
_LOCATION_GETTER = 6  # if (FAILURE != null) throw FAILURE; return LOCATION;
_SERVICE_INITIALISER = 23
_EXTRA_ARGUMENT = _CAST = _RETURN = 1
# The cyclomatic complexity of a method with one `if`, and of a loop around one.
_ONE_BRANCH, _TWO_BRANCHES = 2, 3


def _platform_call(owner: str, name: str, arguments: int) -> MethodCall:
    """A call into the JDK, where only the number of arguments is known."""
    return MethodCall(owner, name, ("?",) * arguments)


_NEW_QNAME = _platform_call(jdk.QNAME, CONSTRUCTOR, 2)
_NEW_ELEMENT = (_platform_call(jdk.JAXB_ELEMENT, CONSTRUCTOR, 4),)
_NEW_LIST = (MethodCall("java.util.ArrayList", CONSTRUCTOR),)
_NEW_ILLEGAL_ARGUMENT = _platform_call("java.lang.IllegalArgumentException", CONSTRUCTOR, 1)
_NEW_MAP = MethodCall("java.util.HashMap", CONSTRUCTOR)
_PLAIN_CONSTRUCTOR = JavaMethod(
    CONSTRUCTOR, (), _DEFAULT_CONSTRUCTOR, (), (MethodCall(jdk.OBJECT, CONSTRUCTOR),)
)


def compiled_classes(stubs: Stubs) -> list[JavaClass]:
    return [*chain.from_iterable(map(package_classes, stubs.packages)), *endpoint_classes(stubs)]


def package_classes(package: Package) -> list[JavaClass]:
    classes = [*map(_bean, package.beans), *map(_enum, package.enumerations), _object_factory(package)]
    if package.has_info:
        classes.append(JavaClass(f"{package.name}.package-info", jdk.OBJECT))
    return classes


def endpoint_classes(stubs: Stubs) -> list[JavaClass]:
    return [*map(_interface, stubs.interfaces), *map(_fault, stubs.faults), *map(_service, stubs.services)]


def _bean(bean: Bean) -> JavaClass:
    parent, constructor = jdk.OBJECT, _PLAIN_CONSTRUCTOR
    if bean.parent:
        parent = bean.parent.name
        constructor = JavaMethod(
            CONSTRUCTOR, (), _DEFAULT_CONSTRUCTOR, (), (MethodCall(parent, CONSTRUCTOR),)
        )
    fields = []
    methods = [constructor]
    for member in bean.properties:
        field, accessors = _property(member.name, member.type, member.default is not None)
        fields.append(field)
        methods += accessors
    if bean.other_attributes:
        used = ("otherAttributes",)
        fields.append(JavaField(*used, "java.util.Map", True))
        methods[0] = JavaMethod(
            CONSTRUCTOR, (), _DEFAULT_CONSTRUCTOR + _MAP_INITIALISER, used, (*constructor.calls, _NEW_MAP)
        )
        methods.append(JavaMethod("getOtherAttributes", (), _GETTER, used))
    return JavaClass(bean.name, parent, fields, methods)


def _property(name: str, java_type: str, has_default: bool) -> tuple[JavaField, tuple[JavaMethod, ...]]:
    """Accessors list no `uses`, as their field's type is the only one."""
    erased = erasure(java_type)
    field = JavaField(name, erased.rstrip("[]"), True)
    used = (name,)
    if erased == jdk.LIST:
        return field, (JavaMethod(f"get{name}", (), _LIST_GETTER, used, _NEW_LIST, (), _ONE_BRANCH),)
    if not has_default:
        getter = JavaMethod(f"get{name}", (), _GETTER, used)
    elif erased in jdk.PRIMITIVES:
        unbox = MethodCall(erased, f"{jdk.PRIMITIVES[erased]}Value")
        getter = JavaMethod(f"get{name}", (), _UNBOXING_DEFAULT_GETTER, used, (unbox,), (), _ONE_BRANCH)
    elif erased in (jdk.BIG_INTEGER, jdk.BIG_DECIMAL):
        create = _platform_call(erased, CONSTRUCTOR, 1)
        getter = JavaMethod(f"get{name}", (), _BIG_NUMBER_DEFAULT_GETTER, used, (create,), (), _ONE_BRANCH)
    else:
        getter = JavaMethod(f"get{name}", (), _DEFAULT_GETTER, used, (), (), _ONE_BRANCH)
    return field, (getter, JavaMethod(f"set{name}", (erased,), _SETTER, used))


def _enum(enumeration: Enumeration) -> JavaClass:
    name, constants, base = enumeration.name, enumeration.constants, enumeration.base
    fields = [JavaField(constant, name, False) for constant in constants.values()]
    fields.append(enum_field(name))
    initialised = tuple([field.name for field in fields])
    new_enum = (_platform_call(jdk.ENUM, CONSTRUCTOR, 2),)
    values, value_of = enum_methods(name)
    if enumeration.has_value_field:
        used = ("value",)
        fields.append(JavaField(*used, base, True))
        to_text = () if base == jdk.STRING else (MethodCall(base, "toString"),)
        calls = (
            MethodCall(name, values.name),
            _platform_call(base, "equals", 1),
            *to_text,
            _NEW_ILLEGAL_ARGUMENT,
        )
        constructor = JavaMethod(
            CONSTRUCTOR, (jdk.STRING, "int", base), _ENUM_CONSTRUCTOR_WITH_VALUE, used, new_enum, public=False
        )
        value = JavaMethod("value", (), _GETTER, used)
        from_value = JavaMethod(
            "fromValue",
            (base,),
            _ENUM_SEARCH + len(to_text),
            used,
            calls,
            complexity=_TWO_BRANCHES,
            static=True,
        )
    else:
        constructor = JavaMethod(
            CONSTRUCTOR, (jdk.STRING, "int"), _ENUM_CONSTRUCTOR, (), new_enum, public=False
        )
        value = JavaMethod("value", (), _ENUM_DELEGATION, (), (MethodCall(name, "name"),))
        calls_value_of = (MethodCall(name, value_of.name, value_of.parameters),)
        from_value = JavaMethod("fromValue", (jdk.STRING,), _ENUM_DELEGATION, (), calls_value_of, static=True)
    instructions = (_ENUM_CONSTANT + len(constructor.parameters)) * len(constants) + _ENUM_VALUES_ARRAY
    initialiser = static_initialiser(
        instructions, initialised, (MethodCall(name, CONSTRUCTOR, constructor.parameters),)
    )
    return JavaClass(name, jdk.ENUM, fields, (values, value_of, constructor, value, from_value, initialiser))


def _object_factory(package: Package) -> JavaClass:
    methods = [_PLAIN_CONSTRUCTOR]
    methods += [
        JavaMethod("create", (), _BEAN_FACTORY, (), (MethodCall(bean.name, CONSTRUCTOR),), (bean.name,))
        for bean in package.beans
        if not bean.abstract
    ]
    constants: dict[QName, str] = {}
    for element in package.elements:
        constant = constants.setdefault(element.name, f"QNAME{len(constants)}")
        erased = jdk.LIST if element.value.is_list else element.value.type
        instructions = _ELEMENT_FACTORY + _CAST if erased == jdk.BYTES else _ELEMENT_FACTORY
        methods.append(
            JavaMethod("create", (erased,), instructions, (constant,), _NEW_ELEMENT, (erased.rstrip("[]"),))
        )
    if constants:
        instructions = _QNAME_CONSTANT * len(constants) + _RETURN
        methods.append(static_initialiser(instructions, tuple(constants.values()), (_NEW_QNAME,)))
    fields = [JavaField(constant, jdk.QNAME, True) for constant in constants.values()]
    return JavaClass(package.factory, jdk.OBJECT, fields, methods)


def _interface(interface: EndpointInterface) -> JavaClass:
    methods = []
    for method in interface.methods:
        parameters = method.erased_parameters
        types = (*parameters, erasure(method.result.type)) if method.result else parameters
        uses = (*[java_type.rstrip("[]") for java_type in types], *method.faults)
        methods.append(JavaMethod(method.name, parameters, 0, (), (), uses))
    return JavaClass(interface.name, jdk.OBJECT, (), methods)


def _fault(fault: Fault) -> JavaClass:
    info = erasure(fault.info)
    used = ("faultInfo",)
    methods = (
        JavaMethod(
            CONSTRUCTOR,
            (jdk.STRING, info),
            _FAULT_CONSTRUCTOR,
            used,
            (_platform_call(jdk.EXCEPTION, CONSTRUCTOR, 1),),
        ),
        JavaMethod(
            CONSTRUCTOR,
            (jdk.STRING, info, jdk.THROWABLE),
            _FAULT_CONSTRUCTOR + _EXTRA_ARGUMENT,
            used,
            (_platform_call(jdk.EXCEPTION, CONSTRUCTOR, 2),),
        ),
        JavaMethod("getFaultInfo", (), _GETTER, used),
    )
    return JavaClass(fault.name, jdk.EXCEPTION, (JavaField(*used, info.rstrip("[]"), True),), methods)


def _service(service: ServiceClass) -> JavaClass:
    fields = (
        JavaField("LOCATION", jdk.URL, True),
        JavaField("EXCEPTION", jdk.SERVICE_EXCEPTION, True),
        JavaField("QNAME", jdk.QNAME, True),
    )
    locate = JavaMethod(
        "__getWsdlLocation",
        (),
        _LOCATION_GETTER,
        ("LOCATION", "EXCEPTION"),
        complexity=_ONE_BRANCH,
        public=False,
        static=True,
    )
    methods: list[JavaMethod] = []
    for features in ((), (f"{jdk.FEATURE}[]",)):
        extra = len(features)
        instructions = _SERVICE_CONSTRUCTOR + extra
        new_service = _platform_call(jdk.SERVICE, CONSTRUCTOR, 2 + extra)
        get_port = (_NEW_QNAME, _platform_call(jdk.SERVICE, "getPort", 2 + extra))
        methods += (
            JavaMethod(
                CONSTRUCTOR,
                features,
                instructions,
                ("QNAME",),
                (MethodCall(service.name, locate.name), new_service),
            ),
            JavaMethod(CONSTRUCTOR, (jdk.URL, *features), instructions, ("QNAME",), (new_service,)),
            JavaMethod(CONSTRUCTOR, (jdk.URL, jdk.QNAME, *features), instructions, (), (new_service,)),
        )
        methods += (
            JavaMethod(port.name, features, _PORT_GETTER + extra, (), get_port, (port.interface,))
            for port in service.ports
        )
    calls = (
        _NEW_QNAME,
        MethodCall("java.lang.Class", "getClassLoader"),
        _platform_call("java.lang.ClassLoader", "getResource", 1),
        _platform_call(jdk.SERVICE_EXCEPTION, CONSTRUCTOR, 1),
    )
    initialiser = static_initialiser(_SERVICE_INITIALISER, tuple(field.name for field in fields), calls)
    return JavaClass(service.name, jdk.SERVICE, fields, (*methods, locate, initialiser))
