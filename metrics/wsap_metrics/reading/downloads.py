"""Fetching a contract's documents, within its limits and without spreading credentials."""

import os
import threading
import time
from collections.abc import Mapping
from concurrent.futures import Future
from typing import Any
from urllib.parse import unquote, urldefrag, urljoin, urlsplit

import requests
from requests.auth import HTTPBasicAuth

from wsap_metrics.errors import InputError
from wsap_metrics.reading import limits
from wsap_metrics.reading.access import Access
from wsap_metrics.reading.locations import is_url, without_credentials

Origin = tuple[str, str, int]
_CHUNK = 1 << 16


def origin(url: str) -> Origin:
    try:
        # The address as requests will read it, since parsers disagree on odd ones.
        parts = urlsplit(requests.Request("GET", url).prepare().url or "")
        return parts.scheme, parts.hostname or "", parts.port or (443 if parts.scheme == "https" else 80)
    except (ValueError, requests.RequestException):
        raise InputError("This is not a valid address.", without_credentials(url)) from None


def has_credentials() -> bool:
    return bool(os.environ.get("WSAP_TOKEN") or os.environ.get("WSAP_USERNAME"))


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
        self._session = requests.Session()

    def may_open(self, url: str) -> bool:
        return is_url(url) and (self._access.fetch or origin(url) in self._home)

    def download(self, url: str) -> tuple[bytes, str]:
        """A document, and its address after redirects."""
        url = urldefrag(without_credentials(url)).url
        outcome: Future[tuple[bytes, str]] = Future()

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
        except requests.exceptions.SSLError:
            cause = "The server's TLS certificate could not be verified. For a private CA, use --ca-bundle."
        except requests.ConnectionError:
            cause = "The server could not be reached, or broke off. Check the address and the network."
        except (OSError, ValueError) as error:
            # The library's own message could hold a header, and so a credential.
            cause = f"The download failed ({type(error).__name__}). Check the address and the credentials."
        raise InputError(cause, url)

    def _time_left(self) -> float:
        left = self._deadline - time.monotonic()
        if left <= 0:
            raise TimeoutError
        return left

    def _follow(self, url: str) -> tuple[bytes, str]:
        for _ in range(limits.REDIRECTS + 1):
            request = self._session.prepare_request(requests.Request("GET", url, auth=self._authorize))
            verify = self._access.ca_bundle or True
            settings: Mapping[str, Any] = self._session.merge_environment_settings(
                url, {}, True, verify, None
            )
            # The adapter, unlike the session, never reads the body of a redirect, whatever its size.
            with self._session.get_adapter(url).send(
                request, timeout=self._time_left(), **settings
            ) as response:
                if not response.is_redirect:
                    return self._body(response, url), url
                target = without_credentials(urljoin(url, response.headers["Location"]))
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
        if response.status_code in (401, 403):
            remedy = "Set WSAP_USERNAME and WSAP_PASSWORD, or WSAP_TOKEN."
            raise InputError(f"The server refused access (HTTP {response.status_code}). {remedy}", url)
        if not response.ok:
            raise InputError(f"The server answered HTTP {response.status_code}. Check the address.", url)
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
