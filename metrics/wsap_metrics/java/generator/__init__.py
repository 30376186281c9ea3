"""The stubs that JAX-WS `wsimport` gives a contract, and the natural ones where it would refuse.

Declarations are visited in order of name, so their order and their files do not matter.
"""

from wsap_metrics.contract.wsdl import Contract
from wsap_metrics.errors import StubLimitError
from wsap_metrics.java.generator.endpoints import Endpoints
from wsap_metrics.java.generator.names import Packages
from wsap_metrics.java.generator.sharing import generate_beans
from wsap_metrics.java.stubs import Stubs


def generate_stubs(contract: Contract) -> Stubs:
    # Of two classes with one name, the first keeps it: interfaces, beans, faults, then services.
    packages = Packages()
    endpoints = Endpoints(contract, packages)
    try:
        beans = generate_beans(contract.schema, packages, endpoints.package.name)
        interfaces = endpoints.interfaces(beans)
    except StubLimitError as error:
        raise StubLimitError(error.message, contract.path) from None
    return Stubs(packages.in_use(), interfaces, endpoints.faults(), endpoints.services())
