"""Differences in how a call is sent, apart from the elements in its messages."""

from collections.abc import Iterator, Mapping
from functools import lru_cache, partial
from itertools import chain
from urllib.parse import urlsplit

from wsap.compatibility.calls.matching import CallMatch
from wsap.compatibility.differences import REFUSED, UNDECIDED, Difference, Mismatch, Observation
from wsap.messages.calls.policies import UNREAD, Assertion, Policy, merged
from wsap.messages.calls.wire import Endpoint, WireCall, WireMessage
from wsap.messages.names import Moves
from wsap.messages.shapes.model import label_of
from wsap_metrics.reading.locations import without_credentials
from wsap_rules.phrases import listed

_PROTOCOLS = {"soap11": "SOAP 1.1", "soap12": "SOAP 1.2", "http": "plain HTTP", "other": "another protocol"}
_USES = {False: "literal", True: "encoded"}
_MOST_ALTERNATIVES_SEARCHED = 64
_DEFAULT_PORTS = {"http": ":80", "https": ":443"}


def transport_observations(match: CallMatch, moves: Moves) -> Iterator[Observation]:
    """`moves` holds the namespace changes that are reported anyway."""
    old, new = match
    for difference in chain(_endpoint_differences(old.endpoint, new.endpoint), _policy_differences(match)):
        yield old.observation(difference, old.endpoint.title)
    name = old.endpoint.names.get("port type")
    port_type = label_of(name) if name else old.endpoint.label
    for difference in chain(
        _operation_differences(match, port_type), _binding_differences(match, moves, port_type)
    ):
        yield old.observation(difference)


def _endpoint_differences(old: Endpoint, new: Endpoint) -> Iterator[Difference]:
    if old.protocol != new.protocol:
        are_soap = {old.protocol, new.protocol} == {"soap11", "soap12"}
        kind = "soap-version-changed" if are_soap else "binding-changed"
        predicate = f"used {_PROTOCOLS[old.protocol]}, and now uses {_PROTOCOLS[new.protocol]}"
        yield Difference(kind, old.label, predicate, new.place, REFUSED, regenerates=True)
    if "port" in old.names and "port" not in new.names:
        yield Difference("port-removed", old.label, "was removed", new.place, REFUSED, regenerates=True)
    elif old.address and _plain_address(old.address) != _plain_address(new.address):
        before, now = without_credentials(old.address), without_credentials(new.address) or "no address"
        yield Difference("address-changed", old.label, f"moved from {before} to {now}", new.place, UNDECIDED)
    if "port" in new.names and "port" not in old.names:
        yield Difference("port-added", new.label, f"now has {new.title}", new.place, regenerates=True)
    renamed = [
        f"the {role} name {new.names[role].local}"
        for role, name in old.names.items()
        if new.names.get(role, name).local != name.local
    ]
    if renamed:
        yield Difference("name-changed", old.label, f"now has {listed(renamed)}", new.place, regenerates=True)


@lru_cache(maxsize=64)
def _plain_address(address: str) -> object:
    try:
        url = urlsplit(without_credentials(address))
    except ValueError:
        return address
    host = url.netloc.lower().removesuffix(_DEFAULT_PORTS.get(url.scheme, ""))
    return url.scheme, host, url.path or "/", url.query


def _operation_differences(match: CallMatch, port_type: str) -> Iterator[Difference]:
    old, new = match.old.call, match.new.call
    change = partial(Difference, subject=f"{port_type}/{old.name}", place=new.place, regenerates=True)
    if old.name != new.name:
        yield change("name-changed", predicate=f"is now called {new.name}")
    if (match.old.endpoint.port_type is None) != (match.new.endpoint.port_type is None):
        side = "new" if match.old.endpoint.port_type else "old"
        predicate = f"cannot be compared: the {side} contract does not define its port type"
        yield Difference("unresolved", port_type, predicate, new.bound_place, UNDECIDED)
        return
    for role, before, now in _exchange(old, new):
        if before and not now:
            yield change("exchange-changed", predicate=f"no longer has a {role}", narrowing=REFUSED)
        elif now and not before:
            mismatch = REFUSED if role == "request" else UNDECIDED
            yield change("exchange-changed", predicate=f"now has a {role}", narrowing=mismatch)


def _binding_differences(match: CallMatch, moves: Moves, port_type: str) -> Iterator[Difference]:
    """These are often made to a whole binding, so those that read alike are one change."""
    old, new = match.old.call, match.new.call

    def change(kind: str, predicate: str, mismatch: Mismatch | None = REFUSED) -> Difference:
        return Difference(kind, port_type, predicate, new.bound_place, mismatch, regenerates=True)

    if old.style != new.style:
        mismatch = None if old.signature == new.signature else REFUSED
        yield change("style-changed", f"had the {old.style} style, and now has {new.style}", mismatch)
    for _, before, now in _exchange(old, new):
        if before and now and before.encoded != now.encoded:
            yield change("use-changed", f"was {_USES[before.encoded]}, and is now {_USES[now.encoded]}")
    for name, was, action in _actions(match):
        if action not in (was, _moved_action(was, moves)):
            yield change("action-changed", f"had the {name} '{was}', and now has '{action}'")
    if match.old.endpoint.protocol == match.new.endpoint.protocol:
        for name in sorted(old.settings.keys() | new.settings.keys()):
            if old.settings.get(name) != new.settings.get(name):
                yield change("binding-changed", _setting_change(name, old.settings, new.settings))
    for name, code in old.fault_codes.items():
        # A fault that is gone is reported as such, and one that could have any code promised none.
        if code and (now_code := new.fault_codes.get(name, code)) != code:
            yield change("binding-changed", f"had the {name} {code}, and now has {now_code or 'any'}")


def _setting_change(name: str, old: Mapping[str, str], new: Mapping[str, str]) -> str:
    if name not in old:
        return f"now has the {name} {new[name]}"
    if name not in new:
        return f"no longer has the {name} {old[name]}"
    return f"had the {name} {old[name]}, and now has {new[name]}"


def _exchange(old: WireCall, new: WireCall) -> list[tuple[str, WireMessage | None, WireMessage | None]]:
    return [("request", old.request, new.request), ("reply", old.response, new.response)]


def _actions(match: CallMatch) -> Iterator[tuple[str, str, str]]:
    old, new = match.old.call, match.new.call
    yield "soapAction", old.soap_action, new.soap_action
    if _uses_addressing(match.old.endpoint, old):
        for role, before, now in _exchange(old, new):
            if before and now and (before.action, now.action) != (old.soap_action, new.soap_action):
                yield f"{role} action", before.action, now.action


def _uses_addressing(endpoint: Endpoint, call: WireCall) -> bool:
    names = (assertion.name for alternative in endpoint.policy for assertion in alternative)
    return call.uses_addressing or any(name in ("Addressing", "UsingAddressing") for name in names)


def _moved_action(action: str, moves: Moves) -> str:
    """Toolkits make actions from the namespace, so a new one changes them all."""
    for before in sorted(moves, key=len, reverse=True):
        if action.startswith(before.rstrip("/")):
            return moves[before].rstrip("/") + action.removeprefix(before.rstrip("/"))
    return action


def _policy_differences(match: CallMatch) -> Iterator[Difference]:
    old, new = match
    if (old.endpoint.policy, old.call.policy) == (new.endpoint.policy, new.call.policy):
        return
    before = merged((old.endpoint.policy, old.call.policy))
    now = merged((new.endpoint.policy, new.call.policy))
    if before != now:
        predicate, mismatch, details = _policy_change(before, now)
        place = new.call.bound_place if old.endpoint.policy == new.endpoint.policy else new.endpoint.place
        yield Difference("policy-changed", old.endpoint.label, predicate, place, mismatch, details=details)


@lru_cache(maxsize=64)
def _policy_change(old: Policy, new: Policy) -> tuple[str, Mismatch | None, tuple[str, ...]]:
    """Each alternative that an old client may have chosen must still be there."""
    if old <= new:
        endpoint_call = frozenset().union(*new) - frozenset().union(*old)
        names = sorted({assertion.name for assertion in endpoint_call}) or [
            "another combination of assertions"
        ]
        return f"has a policy that now also allows {listed(names)}", None, ()
    if not new:
        return "has a policy that no client can meet", REFUSED, ()
    # For each lost alternative, the nearest new one. The worst of those pairs is reported.
    candidates = sorted(new, key=sorted)
    nearest = [
        (lost, min(candidates, key=lambda now: (len(now - lost), len(lost - now))))
        for lost in sorted(old - new, key=sorted)[:_MOST_ALTERNATIVES_SEARCHED]
    ]
    lost, now = max(nearest, key=lambda pair: len(pair[1] - pair[0]))
    details = tuple(sorted(assertion.content for assertion in lost ^ now))
    dropped, required = (
        {assertion.name for assertion in assertions} for assertions in (lost - now, now - lost)
    )
    if any(name.startswith(UNREAD) for name in dropped | required):
        return "has a changed policy that wsap cannot read", UNDECIDED, details
    if required:
        names = sorted({_requirement(assertion, lost - now) for assertion in now - lost})
        return f"has a policy that now requires {listed(names)}", REFUSED, details
    return f"has a policy that no longer offers {listed(sorted(dropped))}", UNDECIDED, details


def _requirement(assertion: Assertion, dropped: frozenset[Assertion]) -> str:
    """Its name and, if it takes the place of a namesake, how the two differ."""
    same_named = [other for other in dropped if other.name == assertion.name]
    if not same_named:
        return assertion.name
    before = {term for other in same_named for term in other.terms}
    if gained := [term for term in assertion.terms if term not in before]:
        return f"{assertion.name} with {listed(gained)}"
    if lost := sorted(before.difference(assertion.terms)):
        return f"{assertion.name} without {listed(lost)}"
    return f"another {assertion.name}"
