"""Fetching a contract's documents, within its limits and without spreading credentials."""

import os
import string
import threading
import time
from collections import defaultdict
from concurrent.futures import Future
from contextlib import suppress
from email.message import Message
from urllib.parse import quote, unquote, urldefrag, urlsplit

import requests
from msgspec import Struct
from requests.auth import HTTPBasicAuth

from wsap_metrics.errors import InputError
from wsap_metrics.reading import limits
from wsap_metrics.reading.locating import download_failures
from wsap_metrics.reading.locating.access import Access
from wsap_metrics.reading.locations import is_url, without_credentials
from wsap_metrics.reading.parsing.documents import Document, parse_document

Origin = tuple[str, str, int]
_CHUNK = 1 << 16


class Download(Struct, frozen=True):
    data: bytes
    # The address after any redirects.
    url: str
    # The one that the Content-Type header names.
    charset: str | None

    def document(self) -> Document:
        try:
            return parse_document(self.data, self.url, self.charset)
        except InputError:
            # Servers name charsets that libxml2 does not know, such as MS932, or that the file is not in.
            if self.charset:
                with suppress(InputError):
                    return parse_document(self.data, self.url)
            raise


def origin(url: str) -> Origin:
    try:
        # The address as requests will read it, since parsers disagree on odd ones.
        parts = urlsplit(requests.Request("GET", url).prepare().url or "")
        return parts.scheme, parts.hostname or "", parts.port or (443 if parts.scheme == "https" else 80)
    except (ValueError, requests.RequestException):
        raise InputError("This is not a valid address.", without_credentials(url)) from None


def has_credentials() -> bool:
    return bool(os.environ.get("WSAP_TOKEN") or os.environ.get("WSAP_USERNAME"))


def _prepare_redirect(response: requests.Response, **_: object) -> None:
    """Runs before requests looks at a redirect."""
    if response.is_redirect:
        # requests would read its body, whatever the size.
        response.close()
        # It would also fail on a Location that is not UTF-8. Escaped, the bytes go back as they came.
        location = response.headers["Location"].encode("latin-1")
        response.headers["Location"] = quote(location, safe=string.punctuation)


def _charset(response: requests.Response) -> str | None:
    # `response.encoding` would say ISO-8859-1 for any text/xml that names none.
    headers = Message()
    headers["Content-Type"] = response.headers.get("Content-Type", "")
    return headers.get_content_charset() or None


class Downloader:
    """The downloads of one contract. Its home is the origin that the user named, if the user named one."""

    def __init__(self, root: str, access: Access) -> None:
        self._root = root
        self._access = access
        self._home = {origin(root)} if is_url(root) else set()
        # A site that moves from http to https is still the one that was asked for.
        self._home |= {("https", host, 443) for scheme, host, port in self._home if port == 80}
        self._deadline = time.monotonic() + access.timeout
        self._downloaded = 0
        # A cookie may be a credential, and a session would also send it to a host's other ports.
        self._sessions: defaultdict[Origin, requests.Session] = defaultdict(requests.Session)
        self._sessions.update(dict.fromkeys(self._home, requests.Session()))

    def may_open(self, url: str) -> bool:
        return is_url(url) and (self._access.fetch or origin(url) in self._home)

    def download(self, url: str) -> Download:
        url = urldefrag(without_credentials(url)).url
        outcome: Future[Download] = Future()

        def work() -> None:
            try:
                outcome.set_result(self._follow(url))
            except Exception as error:
                outcome.set_exception(error)

        # A socket's own timeout starts again with each byte, so a server that drips would outlast it.
        threading.Thread(target=work, daemon=True).start()
        try:
            return outcome.result(self._time_left())
        except (TimeoutError, requests.Timeout):
            cause = f"The download passed the time limit of {self._access.timeout:g} s. See --timeout."
        except (OSError, ValueError) as error:
            cause = download_failures.of_connection(error)
        raise InputError(cause, url)

    def _time_left(self) -> float:
        left = self._deadline - time.monotonic()
        if left <= 0:
            raise TimeoutError
        return left

    def _follow(self, url: str) -> Download:
        for _ in range(limits.REDIRECTS + 1):
            response = self._sessions[origin(url)].get(
                url,
                auth=self._authorize,
                hooks={"response": _prepare_redirect},
                # Each step must be checked against the origins that may be opened.
                allow_redirects=False,
                stream=True,
                timeout=self._time_left(),
                verify=self._access.ca_bundle or True,
            )
            with response:
                if response.next is None:
                    return Download(self._body(response, url), url, _charset(response))
            target = urldefrag(without_credentials(response.next.url or "")).url
            if not self.may_open(target):
                raise InputError("The server redirects to another origin. Allow that with --fetch.", url)
            url = target
        raise InputError(f"The server redirects more than {limits.REDIRECTS} times.", url)

    def _authorize(self, request: requests.PreparedRequest) -> requests.PreparedRequest:
        if origin(request.url or "") not in self._home:
            return request
        named = urlsplit(self._root)
        if named.username:
            user, password = unquote(named.username), unquote(named.password or "")
        elif token := os.environ.get("WSAP_TOKEN"):
            request.headers["Authorization"] = f"Bearer {token.strip()}"
            return request
        else:
            user, password = os.environ.get("WSAP_USERNAME", ""), os.environ.get("WSAP_PASSWORD", "")
        if user:
            HTTPBasicAuth(user.encode(), password.encode())(request)
        return request

    def _body(self, response: requests.Response, url: str) -> bytes:
        if not response.ok:
            raise InputError(download_failures.of_response(response, origin(url) in self._home), url)
        length = response.headers.get("Content-Length", "")
        limits.check_document_size(int(length) if length.isdecimal() else 0, url)
        body = bytearray()
        for chunk in response.iter_content(_CHUNK):
            body += chunk
            limits.check_document_size(len(body), url)
            self._downloaded += len(chunk)
            limits.check_downloaded(self._downloaded, url)
            self._time_left()
        return bytes(body)
