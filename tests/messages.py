"""What the tests and benchmarks of messages share: an independent validator, damage, and a client with a server."""

import copy
import threading
from contextlib import contextmanager
from http.server import BaseHTTPRequestHandler, HTTPServer
from pathlib import Path

import xmlschema
import zeep
from lxml import etree

XSD = "http://www.w3.org/2001/XMLSchema"
XSI = "http://www.w3.org/2001/XMLSchema-instance"
_PARTS = "urn:parts"


class Oracle:
    """The xmlschema package, given the text of a contract's schemas. It opens only files in `folder`."""

    def __init__(self, contract, roots, folder):
        """`roots` are the elements of messages. Those that only the WSDL declares get a schema of their own."""
        documents = contract.schema.documents
        homes = {uri: number for number, uri in enumerate(dict.fromkeys(one.namespace for one in documents))}

        def imports(own):
            return [
                _xsd("import", schemaLocation=f"home{number}.xsd", **({"namespace": uri} if uri else {}))
                for uri, number in homes.items()
                if uri != own
            ]

        wholes = {uri: _xsd("schema", **({"targetNamespace": uri} if uri else {})) for uri in homes}
        for number, document in enumerate(documents):
            node = etree.fromstring(etree.tostring(document.place.node, with_tail=False, encoding="utf-8"))
            for link in list(node.iterchildren("{*}import", "{*}include")):
                link.attrib.pop("schemaLocation", None)
                if link.tag.endswith("include") or link.get("namespace", "") in homes:
                    node.remove(link)
            node[:0] = imports(document.namespace)
            Path(folder, f"{number}.xsd").write_bytes(etree.tostring(node, encoding="utf-8"))
            wholes[document.namespace].append(_xsd("include", schemaLocation=f"{number}.xsd"))
        for uri, whole in wholes.items():
            Path(folder, f"home{homes[uri]}.xsd").write_bytes(etree.tostring(whole, encoding="utf-8"))
        self._own = {root.place: f"part{number}" for number, root in enumerate(roots) if root.type}
        top = _xsd("schema", targetNamespace=_PARTS)
        top.extend(imports(_PARTS))
        top.extend(
            {root.place: _declaration(root, self._own[root.place]) for root in roots if root.type}.values()
        )
        Path(folder, "top.xsd").write_bytes(etree.tostring(top, encoding="utf-8"))
        self._schema = xmlschema.XMLSchema(str(Path(folder, "top.xsd")), allow="sandbox")

    def accepts(self, node, root):
        node = etree.fromstring(etree.tostring(node, with_tail=False, encoding="utf-8"))
        etree.strip_tags(node, etree.Comment)
        if root.type:
            node.tag = f"{{{_PARTS}}}{self._own[root.place]}"
        try:
            return self._schema.is_valid(xmlschema.XMLResource(node, allow="none"))
        except KeyError:
            # It raises this for an xsi:type that it cannot find.
            return False


def _xsd(kind, nsmap=None, **attributes):
    return etree.Element(f"{{{XSD}}}{kind}", attributes, {"xs": XSD, **(nsmap or {})})


def _declaration(part, name):
    target = part.type or part.name
    if hasattr(target, "content"):
        wrapper = _xsd("element", name=name)
        sequence = etree.SubElement(etree.SubElement(wrapper, f"{{{XSD}}}complexType"), f"{{{XSD}}}sequence")
        sequence.extend(_declaration(inner, inner.name.local) for inner in target.content.particles)
        return wrapper
    prefix = {XSD: "xs:", "": ""}.get(target.namespace, "p:")
    nsmap = {"p": target.namespace} if prefix == "p:" else {}
    if part.type:
        return _xsd("element", nsmap, name=name, type=prefix + target.local)
    return _xsd("element", nsmap, ref=prefix + target.local)


def parts_of(envelope, section="Body"):
    return envelope.findall(f"{{*}}{section}/*")


def _swap(node):
    earlier = next(node.itersiblings(etree.Element, preceding=True), None)
    if earlier is not None:
        earlier.addprevious(node)


DAMAGES = {
    "removed": lambda node: node.getparent().remove(node),
    "doubled": lambda node: node.addnext(copy.deepcopy(node)),
    "swapped": _swap,
    "renamed": lambda node: setattr(node, "tag", f"{node.tag}X"),
    "other namespace": lambda node: setattr(node, "tag", f"{{urn:other}}{etree.QName(node).localname}"),
    "other text": lambda node: setattr(node, "text", "not a value?"),
    "long text": lambda node: setattr(node, "text", "7" * 300),
    "emptied": lambda node: node.__setitem__(slice(None), []) or setattr(node, "text", None),
    "nil": lambda node: node.clear(keep_tail=True) or node.set(f"{{{XSI}}}nil", "true"),
    "extra child": lambda node: etree.SubElement(node, "extra"),
    "extra attribute": lambda node: node.set("extra", "1"),
    "no attributes": lambda node: node.attrib.clear(),
}


def damaged_copies(envelope, random):
    """Each kind of damage, to one element below the body's first part."""
    for name, damage in DAMAGES.items():
        twin = copy.deepcopy(envelope)
        if inner := [node for part in parts_of(twin)[:1] for node in part.iterdescendants(etree.Element)]:
            damage(random.choice(inner))
            yield name, twin


@contextmanager
def recording_server():
    """A local address, and each request that it gets, whole."""
    requests = []

    class Handler(BaseHTTPRequestHandler):
        def do_POST(self):
            head = f"{self.requestline}\n{self.headers}".replace("\n", "\r\n")
            requests.append(head.encode() + self.rfile.read(int(self.headers["Content-Length"])))
            self.send_response(202)
            self.end_headers()

        def log_message(self, *arguments):
            pass

    with HTTPServer(("127.0.0.1", 0), Handler) as server:
        threading.Thread(target=server.serve_forever, args=(0.01,), daemon=True).start()
        try:
            yield f"http://127.0.0.1:{server.server_port}/", requests
        finally:
            server.shutdown()


class _LocalTransport(zeep.Transport):
    def load(self, url):
        return Path(url).read_bytes()


def zeep_client(wsdl):
    """It reads only files. Use it with `create_service`, so that it never calls a contract's own address."""
    transport = _LocalTransport()
    transport.session.trust_env = False
    return zeep.Client(str(wsdl), transport=transport, settings=zeep.Settings(raw_response=True))
