"""Why a download failed, and what to do. No message of a library is passed on, as it could hold a credential."""

import re
from http import HTTPStatus

import requests

_PROXY_CREDENTIALS = (
    "The proxy wants credentials (HTTP 407). Give them in HTTP_PROXY or HTTPS_PROXY, "
    "as in http://user:password@proxy:8080."
)
# OpenSSL's words for an answer that is not TLS at all.
_NOT_TLS = r"(?i)wrong.version.number|record.layer.failure|packet.length.too.long|unknown.protocol"
# The schemes that wsap does not speak, each with curl's option for it.
_OTHER_SCHEMES = {"NTLM": "--ntlm", "Negotiate": "--negotiate", "Digest": "--digest"}


def of_connection(error: Exception) -> str:
    detail = str(error)
    if isinstance(error, requests.exceptions.InvalidSchema) and "SOCKS" in detail:
        return (
            "A SOCKS proxy needs the package PySocks. Install it beside wsap, or list the host in NO_PROXY."
        )
    if isinstance(error, requests.exceptions.ProxyError):
        if "Tunnel connection failed: 407" in detail:
            return _PROXY_CREDENTIALS
        return "The proxy could not be reached, or refused. Check HTTP_PROXY, HTTPS_PROXY and NO_PROXY."
    if isinstance(error, requests.exceptions.SSLError):
        if re.search(_NOT_TLS, detail):
            return "The server does not speak TLS on this port. Check the port, or use http:// for https://."
        if re.search("CERTIFICATE_VERIFY_FAILED|CertificateError", detail):
            return "The server's TLS certificate could not be verified. For a private CA, use --ca-bundle."
        return (
            "The TLS handshake failed. Check the port. If the server wants a client certificate or an old "
            "version of TLS, save the contract with another tool, and scan the file."
        )
    if isinstance(error, requests.ConnectionError):
        return "The server could not be reached, or broke off. Check the address and the network."
    return f"The download failed ({type(error).__name__}). Check the address and the credentials."


def of_response(response: requests.Response, is_at_home: bool) -> str:
    """`is_at_home` tells whether the response is from the origin that credentials may go to."""
    status = response.status_code
    if status == HTTPStatus.PROXY_AUTHENTICATION_REQUIRED:
        return _PROXY_CREDENTIALS
    if status in (HTTPStatus.UNAUTHORIZED, HTTPStatus.FORBIDDEN):
        return f"The server refused access (HTTP {status}). {_access_remedy(response, is_at_home)}"
    return f"The server answered HTTP {status}. Check the address."


def _access_remedy(response: requests.Response, is_at_home: bool) -> str:
    challenges = re.sub(r'"[^"]*"', "", response.headers.get("WWW-Authenticate", ""))
    offered = {challenge.strip().partition(" ")[0].lower() for challenge in challenges.split(",")}
    if offered.isdisjoint({"basic", "bearer"}):
        for scheme, option in _OTHER_SCHEMES.items():
            if scheme.lower() in offered:
                return (
                    f"It wants {scheme} authentication, which wsap does not speak. "
                    f"Save the contract, as with curl {option}, and scan the file."
                )
    if not is_at_home:
        return "Credentials go only to the origin of a URL that you name. Save this document beside the contract."
    if "Authorization" in response.request.headers:
        return "It did not accept the credentials. Check them."
    return "Set WSAP_USERNAME and WSAP_PASSWORD, or WSAP_TOKEN."
