"""Interfaces, faults and Service classes."""

from wsap_metrics.contract.schema import QName
from wsap_metrics.java import jdk
from wsap_metrics.java.generator.names import UniqueNames, member_names
from wsap_metrics.java.printer.beans import JAXB, value_annotations
from wsap_metrics.java.printer.registry import new_qname
from wsap_metrics.java.printer.unit import Argument, Code, Unit, quoted
from wsap_metrics.java.stubs import EndpointInterface, Fault, ServiceClass, WebMethod, WebParameter

_SOAP_BINDING = "javax.jws.soap.SOAPBinding"


def print_interface(unit: Unit, interface: EndpointInterface, factories: list[str]) -> Unit:
    namespace, local = interface.port_type
    # JAX-WS takes the rpc style only for a whole interface.
    rpc = any(method.style == "rpc" for method in interface.methods)
    unit.javadoc(interface.documentation)
    unit.annotate("javax.jws.WebService", name=local, targetNamespace=namespace)
    if rpc:
        unit.annotate(_SOAP_BINDING, style=Code(f"{unit.type(_SOAP_BINDING)}.Style.RPC"))
    if factories:
        unit.annotate(f"{JAXB}.XmlSeeAlso", value=[unit.class_literal(factory) for factory in factories])
    with unit.block(f"public interface {unit.simple_name}"):
        for method in interface.methods:
            unit.add("")
            _print_method(unit, method)
    return unit


def _print_method(unit: Unit, method: WebMethod) -> None:
    unit.javadoc(method.documentation)
    unit.annotate("javax.jws.WebMethod", operationName=method.operation, action=method.action or None)
    if method.one_way:
        unit.annotate("javax.jws.Oneway")
    if method.style == "bare":
        unit.annotate(_SOAP_BINDING, parameterStyle=Code(f"{unit.type(_SOAP_BINDING)}.ParameterStyle.BARE"))
    for annotation, wrapper in (("RequestWrapper", method.request), ("ResponseWrapper", method.response)):
        if wrapper:
            namespace, local = wrapper.element
            unit.annotate(
                f"javax.xml.ws.{annotation}",
                localName=local,
                targetNamespace=namespace,
                className=wrapper.bean,
            )
    if method.result:
        unit.add(*_annotations(unit, "javax.jws.WebResult", method.result))
    names = UniqueNames()
    parameters = [_parameter(unit, parameter, names) for parameter in method.parameters]
    result = unit.type(method.result.type) if method.result else "void"
    throws = f" throws {', '.join(map(unit.type, method.faults))}" if method.faults else ""
    lines = [f"{result} {method.name}(", *(f"        {parameter}," for parameter in parameters)]
    unit.add(*lines[:-1], f"{lines[-1].removesuffix(',')}){throws};")


def _parameter(unit: Unit, parameter: WebParameter, names: UniqueNames) -> str:
    java_type, mode = parameter.type, None
    if parameter.mode != "IN":
        java_type = f"{jdk.HOLDER}<{jdk.BOXES.get(java_type, java_type)}>"
        mode = Code(f"{unit.type('javax.jws.WebParam')}.Mode.{parameter.mode}")
    name = names.claim(member_names(parameter.part or parameter.name.local)[1])
    return " ".join([*_annotations(unit, "javax.jws.WebParam", parameter, mode), unit.type(java_type), name])


def _annotations(unit: Unit, annotation: str, parameter: WebParameter, mode: Argument = None) -> list[Code]:
    naming = unit.annotation(
        annotation,
        name=parameter.name.local,
        targetNamespace=parameter.name.namespace or None,
        partName=parameter.part,
        header=parameter.header,
        mode=mode,
    )
    return [naming, *value_annotations(unit, parameter.value)]


def print_fault(unit: Unit, fault: Fault) -> Unit:
    info = unit.type(fault.info)
    constructor = f"public {unit.simple_name}({unit.type(jdk.STRING)} message, {info} faultInfo"
    keep = "this.faultInfo = faultInfo;"
    unit.annotate("javax.xml.ws.WebFault", name=fault.element.local, targetNamespace=fault.element.namespace)
    with unit.block(f"public class {unit.simple_name} extends {unit.type(jdk.EXCEPTION)}"):
        unit.add(f"private final {info} faultInfo;")
        unit.method(f"{constructor})", "super(message);", keep)
        unit.method(f"{constructor}, {unit.type(jdk.THROWABLE)} cause)", "super(message, cause);", keep)
        unit.method(f"public {info} getFaultInfo()", "return faultInfo;")
    return unit


def print_service(unit: Unit, service: ServiceClass, location: str) -> Unit:
    name = unit.simple_name
    namespace, local = service.service
    url, qname, failure = map(unit.type, (jdk.URL, jdk.QNAME, jdk.SERVICE_EXCEPTION))
    features = f"{unit.type(jdk.FEATURE)}... features"
    unit.javadoc(service.documentation)
    unit.annotate(
        "javax.xml.ws.WebServiceClient", name=local, targetNamespace=namespace, wsdlLocation=location
    )
    with unit.block(f"public class {name} extends {unit.type(jdk.SERVICE)}"):
        unit.add(
            f"private static final {url} WSDL_LOCATION;",
            f"private static final {failure} WSDL_FAILURE;",
            f"private static final {qname} SERVICE_NAME = {new_qname(unit, service.service)};",
        )
        unit.method(
            "static",
            f"WSDL_LOCATION = {name}.class.getClassLoader().getResource({quoted(location)});",
            f"{failure} failure = null;",
            "if (WSDL_LOCATION == null) {",
            f"    failure = new {failure}({quoted(f'Put {location} on the class path, or pass its URL.')});",
            "}",
            "WSDL_FAILURE = failure;",
        )
        for parameters, arguments in (
            ([], "__getWsdlLocation(), SERVICE_NAME"),
            ([f"{url} wsdlLocation"], "wsdlLocation, SERVICE_NAME"),
            ([f"{url} wsdlLocation", f"{qname} serviceName"], "wsdlLocation, serviceName"),
        ):
            unit.method(f"public {name}({', '.join(parameters)})", f"super({arguments});")
            unit.method(
                f"public {name}({', '.join([*parameters, features])})", f"super({arguments}, features);"
            )
        for port in service.ports:
            header = f"public {unit.type(port.interface)} {port.name}"
            arguments = (
                f"{new_qname(unit, QName(namespace, port.port))}, {unit.class_literal(port.interface)}"
            )
            endpoint = unit.annotation("javax.xml.ws.WebEndpoint", name=port.port)
            unit.method(f"{header}()", f"return super.getPort({arguments});", annotation=endpoint)
            unit.method(
                f"{header}({features})", f"return super.getPort({arguments}, features);", annotation=endpoint
            )
        unit.method(
            f"private static {url} __getWsdlLocation()",
            "if (WSDL_FAILURE != null) {",
            "    throw WSDL_FAILURE;",
            "}",
            "return WSDL_LOCATION;",
        )
    return unit
