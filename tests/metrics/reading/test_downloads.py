import base64
import gzip
import json
import os
import ssl
import threading
import time
from contextlib import suppress
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from importlib.util import find_spec
from socketserver import BaseRequestHandler, TCPServer

import pytest
import trustme

import wsap
from tests.contracts import SOUND, definitions, schema, service, types, write
from tests.metrics.reading.projects import catalog
from tests.support import run_wsap
from wsap_metrics.errors import InputError
from wsap_metrics.reading import Access, limits, read_contract


class Site(BaseHTTPRequestHandler):
    def do_GET(self):
        self.server.requests.append((self.path, self.headers.get("Authorization")))
        page = self.server.pages.get(self.path, (404, {}, b""))
        page = page(self.headers) if callable(page) else page
        status, headers, body = (200, {}, page.encode()) if isinstance(page, str) else page
        self.send_response(status)
        for name, value in headers.items():
            self.send_header(name, value)
        self.end_headers()
        with suppress(OSError):
            for piece in [body] if isinstance(body, bytes) else body:
                self.wfile.write(piece)

    def do_CONNECT(self):
        self.send_error(407)

    def log_message(self, *arguments):
        pass


@pytest.fixture
def serve(monkeypatch):
    monkeypatch.setenv("no_proxy", "127.0.0.1")
    servers = []

    def start(pages, tls=None):
        server = ThreadingHTTPServer(("127.0.0.1", 0), Site)
        if tls:
            server.socket = tls.wrap_socket(server.socket, server_side=True)
        server.pages, server.requests = pages, []
        server.url = f"{'https' if tls else 'http'}://127.0.0.1:{server.server_port}"
        threading.Thread(target=server.serve_forever, args=(0.01,), daemon=True).start()
        servers.append(server)
        return server

    yield start
    for server in servers:
        server.shutdown()
        server.server_close()


def including(location):
    return definitions(types(f'<xs:include schemaLocation="{location}"/>'))


def test_a_url_is_scanned_with_the_imports_of_its_origin(serve):
    site = serve({"/old": (302, {"Location": "/a/s?wsdl"}, b""), "/a/s?wsdl": including("s?xsd=1")})
    site.pages["/a/s?xsd=1"] = schema("")
    [contract] = wsap.scan(f"{site.url}/old").contracts
    assert contract.complete
    assert contract.files[1] == f"{site.url}/a/s?xsd=1"


@pytest.mark.parametrize("fetch", [False, True])
@pytest.mark.parametrize("way", ["local file", "import", "redirect"])
def test_another_origin_is_opened_only_when_asked_and_never_gets_credentials(
    serve, tmp_path, monkeypatch, way, fetch
):
    monkeypatch.setenv("WSAP_TOKEN", "sesame")
    other = serve({"/t.xsd": schema("")})
    far = f"{other.url}/t.xsd"
    home = serve(
        {"/import": including(far), "/redirect": including("/t"), "/t": (302, {"Location": far}, b"")}
    )
    root = write(tmp_path, {"root.wsdl": including(far)}) if way == "local file" else f"{home.url}/{way}"
    assert read_contract(root, Access(fetch=fetch)).complete == fetch
    assert other.requests == [("/t.xsd", None)] * fetch
    assert all(credentials == "Bearer sesame" for _, credentials in home.requests)


@pytest.mark.parametrize("in_url", [False, True])
def test_credentials_are_sent_and_never_shown(serve, in_url):
    site = serve({"/s": including("denied"), "/denied": (401, {}, b"sesame")})
    base = site.url.replace("//", "//ada:sesame@") if in_url else site.url
    environment = os.environ | ({} if in_url else {"WSAP_USERNAME": "ada", "WSAP_PASSWORD": "sesame"})
    result = run_wsap("scan", f"{base}/s", f"{base}/denied", "--format", "json", env=environment)
    assert {sent for _, sent in site.requests} == {f"Basic {base64.b64encode(b'ada:sesame').decode()}"}
    assert "HTTP 401" in json.loads(result.stdout)["contracts"][1]["error"]
    assert "sesame" not in result.stdout + result.stderr


def test_credentials_are_not_spread_over_several_named_origins(serve, monkeypatch):
    monkeypatch.setenv("WSAP_TOKEN", "sesame")
    sites = [serve({}), serve({})]
    with pytest.raises(InputError, match="one origin"):
        wsap.scan([site.url for site in sites])
    assert not sites[0].requests + sites[1].requests


@pytest.mark.parametrize("spelling", ["{uri}", "{path}", "local.xsd"])
def test_a_fetched_document_cannot_reach_a_local_file(serve, tmp_path, monkeypatch, spelling):
    local = write(tmp_path, {"local.xsd": schema('<xs:element name="Private"/>')})
    monkeypatch.chdir(tmp_path)
    site = serve({"/s": including(spelling.format(uri=local.as_uri(), path=local))})
    site.pages["/moved"] = (302, {"Location": local.as_uri()}, b"")
    contract = read_contract(f"{site.url}/s", Access(fetch=True))
    assert not contract.complete and not contract.schema.elements
    with pytest.raises(InputError, match="redirects"):
        read_contract(f"{site.url}/moved", Access(fetch=True))


def trusted_context(bundle):
    authority = trustme.CA()
    authority.cert_pem.write_to_path(bundle)
    context = ssl.SSLContext(ssl.PROTOCOL_TLS_SERVER)
    authority.issue_cert("127.0.0.1").configure_cert(context)
    return context


def test_tls_is_checked_against_the_bundle(serve, tmp_path):
    url = serve({"/s": service(SOUND)}, trusted_context(tmp_path / "ca.pem")).url + "/s"
    assert "certificate" in wsap.scan(url).contracts[0].error.message
    assert wsap.scan(url, ca_bundle=tmp_path / "ca.pem").contracts[0].operations == len(SOUND)


def test_an_audit_fetches_from_a_server_that_the_bundle_vouches_for(serve, tmp_path):
    url = serve({"/s": schema("")}, trusted_context(tmp_path / "ca.pem")).url + "/s"
    write(tmp_path, {"estate/a.wsdl": including(url)})
    run_wsap("audit", "estate", "-o", "report", "--fetch", "--ca-bundle", "ca.pem", cwd=tmp_path)
    assert json.loads((tmp_path / "report/report.json").read_bytes())["contracts"][0]["complete"]


def test_a_server_that_drips_meets_the_time_limit(serve):
    drips = (time.sleep(0.05) or b" " for _ in range(40))
    with pytest.raises(InputError, match="time limit"):
        read_contract(serve({"/s": (200, {}, drips)}).url + "/s", Access(timeout=0.3))


@pytest.mark.parametrize("way", ["announced", "streamed", "compressed"])
def test_the_size_limit_holds(serve, way):
    megabytes = [b" " * limits.MIB] * 65
    if way == "compressed":
        page = (200, {"Content-Encoding": "gzip"}, gzip.compress(b"".join(megabytes), 1))
    else:
        page = (200, {"Content-Length": str(10**10)}, b"") if way == "announced" else (200, {}, megabytes)
    with pytest.raises(InputError, match="64 MiB"):
        read_contract(serve({"/s": page}).url + "/s")


def test_a_contracts_downloads_have_a_limit_together(serve, monkeypatch):
    monkeypatch.setattr(limits, "DOWNLOADED_BYTES", len(including("t")) + 10)
    with pytest.raises(InputError, match="downloads are past the limit"):
        read_contract(serve({"/s": including("t"), "/t": schema("")}).url + "/s")


def test_credentials_in_a_location_are_not_shown(tmp_path):
    report = wsap.scan(write(tmp_path, {"s.wsdl": including("http://ada:sesame@example.invalid/t.xsd")}))
    assert report.exit_status == 1 and "sesame" not in str(report.to_dict())


def test_a_redirect_loop_ends(serve):
    with pytest.raises(InputError, match="redirects more than"):
        read_contract(serve({"/s": (302, {"Location": "/s"}, b"")}).url + "/s")


def test_a_cookie_that_a_redirect_sets_goes_back_to_its_origin_only(serve):
    def page(headers):
        if headers["Cookie"] == "session=1":
            return including(f"{other.url}/t")
        return 302, {"Location": "/s", "Set-Cookie": "session=1; Path=/"}, b""

    other = serve({"/t": lambda headers: (400, {}, b"") if headers["Cookie"] else schema("")})
    assert read_contract(serve({"/s": page}).url + "/s", Access(fetch=True)).complete


@pytest.mark.parametrize(
    ("location", "path"),
    [
        ("/größe".encode(), "/gr%C3%B6%C3%9Fe"),
        ("/ö".encode("latin-1"), "/%F6"),
        (b"/a%20b c?x=%26", "/a%20b%20c?x=%26"),
    ],
)
def test_a_location_is_encoded_once(serve, location, path):
    site = serve({"/s": (302, {"Location": location.decode("latin-1")}, b""), path: service(SOUND)})
    assert read_contract(f"{site.url}/s").path == site.url + path


def test_the_body_of_a_redirect_is_not_read(serve):
    endless = iter(lambda: b" " * 65536, None)
    site = serve({"/s": (302, {"Location": "/t"}, endless), "/t": service(SOUND)})
    assert read_contract(f"{site.url}/s", Access(timeout=5)).complete


@pytest.mark.parametrize(
    ("content_type", "declaration", "codec", "allowances"),
    [
        ("text/xml; charset=ISO-8859-1", "", "latin-1", []),
        ('text/xml; Charset="windows-1252"', '<?xml version="1.0" encoding="ISO-8859-1"?>', "cp1252", []),
        ("text/xml; charset=utf-8", '<?xml version="1.0" encoding="utf-16"?>', "utf-8", ["wrong-charset"]),
        (
            "text/xml; charset=ISO-8859-1",
            '<?xml version="1.0" encoding="UTF-8"?>',
            "latin-1",
            ["wrong-charset"],
        ),
        ("text/xml; charset=ISO-8859-1", "", "utf-8-sig", []),
        ("text/xml", "", "utf-8", []),
        ("text/xml; charset=null", "", "utf-8", []),
        ("text/xml; charset=utf-8", '<?xml version="1.0" encoding="ISO-8859-1"?>', "latin-1", []),
    ],
)
def test_the_charset_of_the_content_type(serve, content_type, declaration, codec, allowances):
    body = (declaration + service(["Prüfe(a)"])).encode(codec)
    contract = read_contract(serve({"/s": (200, {"Content-Type": content_type}, body)}).url + "/s")
    [port_type] = contract.port_types.values()
    assert port_type.operations[0].name == "Prüfe" and "Prüfe" in port_type.operations[0].place.excerpt
    assert [allowance.kind for allowance in contract.allowances] == allowances


@pytest.mark.parametrize(
    ("status", "headers", "advice"),
    [
        (401, {"WWW-Authenticate": "Negotiate, NTLM"}, "wants NTLM"),
        (401, {"WWW-Authenticate": 'Digest realm="a, basic b"'}, "wants Digest"),
        (401, {"WWW-Authenticate": 'NTLM, Basic realm="a"'}, "Set WSAP_USERNAME"),
        (407, {}, "proxy wants credentials"),
        (200, {"Content-Type": "text/xml; charset=klingon"}, "charset that is not supported"),
        (200, {"Content-Type": "text/xml; charset=utf-8"}, "not valid in utf-8"),
    ],
)
def test_the_advice_fits_the_answer(serve, status, headers, advice):
    site = serve({"/s": (status, headers, definitions("é").encode("latin-1"))})
    with pytest.raises(InputError, match=advice):
        read_contract(f"{site.url}/s")


@pytest.mark.parametrize(("scheme", "advice"), [("http", "proxy wants credentials"), ("socks5", "PySocks")])
def test_the_advice_for_a_proxy(serve, monkeypatch, scheme, advice):
    if scheme == "socks5" and find_spec("socks"):
        pytest.skip("PySocks is installed")
    site, proxy = serve({}), serve({})
    monkeypatch.setenv("no_proxy", "")
    monkeypatch.delenv("NO_PROXY", raising=False)
    monkeypatch.setenv("https_proxy", proxy.url.replace("http://", f"{scheme}://ada:sesame@"))
    with pytest.raises(InputError, match=advice) as caught:
        read_contract(site.url.replace("http", "https"))
    assert "sesame" not in str(caught.value)


def test_https_to_a_plain_port(monkeypatch):
    monkeypatch.setenv("no_proxy", "127.0.0.1")

    class Plain(BaseRequestHandler):
        def handle(self):
            self.request.recv(65536)
            self.request.sendall(b"HTTP/1.0 400 Bad Request\r\n\r\n")

    with TCPServer(("127.0.0.1", 0), Plain) as server:
        threading.Thread(target=server.handle_request, daemon=True).start()
        with pytest.raises(InputError, match="does not speak TLS"):
            read_contract(f"https://127.0.0.1:{server.server_address[1]}/s")


def test_a_catalog_causes_no_download(serve, tmp_path):
    site = serve({"/t.xsd": schema(""), "/next.xml": catalog("")})
    entries = f'<system systemId="t.xsd" uri="{site.url}/t.xsd"/><nextCatalog catalog="{site.url}/next.xml"/>'
    root = write(tmp_path, {"s.wsdl": including("t.xsd"), "catalog.xml": catalog(entries)})
    [xml_import] = read_contract(root, Access(fetch=True)).imports
    assert "never causes a download" in xml_import.problem and not site.requests


@pytest.mark.parametrize(("location", "complete"), [("xsd/t.xsd", True), ("xsd/%2e%2e/private.xsd", False)])
def test_a_named_catalog_serves_a_downloaded_contract_from_its_own_folder(
    serve, tmp_path, location, complete
):
    site = serve({"/s": including(location)})
    entry = f'<rewriteSystem systemIdStartString="{site.url}/xsd/" rewritePrefix="xsd/"/>'
    named = write(tmp_path, {"c.xml": catalog(entry), "xsd/t.xsd": schema(""), "private.xsd": schema("")})
    assert read_contract(f"{site.url}/s", Access(catalogs=(str(named),))).complete == complete
