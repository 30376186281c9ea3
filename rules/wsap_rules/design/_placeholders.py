"""The host names that tools and tutorials write where a real one belongs."""

import re

from wsap_metrics.names.words import word_set

_LABELS = word_set("""
    changeme company companyname defaultnamespace domain host hostname localhost mycompany mydomain myhost
    mynamespace myorg mypkgnamespace myserver mysite mytargetnamespace namespace openuri placeholder server
    servername tempuri yourcompany yourdomain yourhost yournamespace yourserver yoursite
    meinefirma miempresa minhaempresa monentreprise
""")
_RESERVED = ("example", "invalid", "localhost", "test")


def host_of(uri: str) -> str:
    """In lower case, and without a user or a port. For a URN, its first name."""
    match = re.match(r"urn:([^:/]*)|[^/]*//(?:[^/?#]*@)?(\[[^]]*]|[^/:;?#]*)", uri.strip().lower())
    return (match[1] or match[2] or "") if match else ""


def is_placeholder_host(host: str) -> bool:
    *others, last = host.split(".")
    if host.startswith("127.") or host in ("0.0.0.0", "[::1]"):
        return True
    # The owner of `server.bank.com` is `bank`.
    owner = others[-1] if others else last
    return owner.replace("-", "").replace("_", "") in _LABELS or last == "namespace"


def is_example_host(host: str) -> bool:
    """Whether RFC 2606 keeps it for documentation and tests."""
    *others, last = host.split(".")
    return last in _RESERVED or others[-1:] == ["example"]
