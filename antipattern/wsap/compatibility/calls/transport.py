"""Differences in how a call is sent, apart from the elements in its messages."""

from collections.abc import Iterator
from functools import lru_cache, partial
from itertools import chain
from urllib.parse import urlsplit

from wsap.compatibility.calls.faults import paired_faults
from wsap.compatibility.calls.matching import CallMatch
from wsap.compatibility.calls.media_types import media_type_differences
from wsap.compatibility.calls.policies import policy_differences, reference_differences
from wsap.compatibility.changes import Direction
from wsap.compatibility.differences import REFUSED, UNDECIDED, Difference, Mismatch, Observation
from wsap.messages.calls.wire import Endpoint, WireCall, WireMessage
from wsap.messages.names import Moves
from wsap.messages.shapes.model import label_of
from wsap_metrics.reading.locations import without_credentials
from wsap_rules.phrases import listed

_PROTOCOLS = {"soap11": "SOAP 1.1", "soap12": "SOAP 1.2", "http": "plain HTTP", "other": "another protocol"}
_USES = {False: "literal", True: "encoded"}
_SAME_VALUES = {"0": "false", "1": "true"}
_DEFAULT_PORTS = {"http": ":80", "https": ":443"}


def transport_observations(match: CallMatch, moves: Moves) -> Iterator[Observation]:
    """`moves` holds the namespace changes that are reported anyway."""
    old, new = match
    for difference in chain(_endpoint_differences(old.endpoint, new.endpoint), policy_differences(match)):
        yield old.observation(difference, old.endpoint.title)
    name = old.endpoint.names.get("port type")
    port_type = label_of(name) if name else old.endpoint.label
    for difference in chain(
        _operation_differences(match, port_type), _binding_differences(match, moves, port_type)
    ):
        yield old.observation(difference)
    if old.endpoint.protocol == new.endpoint.protocol:
        for direction, difference in _encoding_differences(match, port_type):
            yield old.observation(difference, direction=direction)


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
    if "port" in new.names and "port" in old.names:
        yield from reference_differences(old, new)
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
        elif before and now and now.is_unbound and not before.is_unbound:
            predicate = f"no longer has a {role} in its binding"
            yield change("exchange-changed", predicate=predicate, place=new.bound_place, narrowing=REFUSED)
    if old.request and old.response and new.request and new.response and old.pattern != new.pattern:
        if new.pattern.startswith("out") != old.pattern.startswith("out"):
            starter = "service" if new.pattern.startswith("out") else "client"
            predicate = f"is reversed: the {starter} now sends the first message"
        else:
            predicate = f"had the exchange pattern {old.pattern}, and now has {new.pattern}"
        is_now_answered = (old.pattern, new.pattern) == ("in-opt-out", "in-out")
        yield change("exchange-changed", predicate=predicate, narrowing=None if is_now_answered else REFUSED)


def _binding_differences(match: CallMatch, moves: Moves, port_type: str) -> Iterator[Difference]:
    """These are often made to a whole binding, so those that read alike are one change."""
    old, new = match.old.call, match.new.call

    def change(kind: str, predicate: str, mismatch: Mismatch | None = REFUSED) -> Difference:
        return Difference(kind, port_type, predicate, new.bound_place, mismatch, regenerates=True)

    if old.style != new.style:
        mismatch = None if old.signature == new.signature else REFUSED
        yield change("style-changed", f"had the {old.style} style, and now has {new.style}", mismatch)
    yield from (change("use-changed", predicate) for predicate in _use_changes(old, new))
    for name, was, action in _actions(match):
        if action not in (was, _moved_action(was, moves)):
            yield change("action-changed", f"had the {name} '{was}', and now has '{action}'")
    if match.old.endpoint.protocol == match.new.endpoint.protocol:
        yield from (change("binding-changed", predicate) for predicate in _setting_changes(old, new))
    for name, code in old.fault_codes.items():
        # A fault that is gone is reported as such, and one that could have any code promised none.
        if code and (now_code := new.fault_codes.get(name, code)) != code:
            yield change("binding-changed", f"had the {name} {code}, and now has {now_code or 'any'}")


def _use_changes(old: WireCall, new: WireCall) -> Iterator[str]:
    """A header or a fault that changes together with a body is part of that change."""
    messages = [
        (before, now) for _, before, now in _exchange(old, new) if before and now and not now.is_unbound
    ]
    of_bodies = [(before.encoded, now.encoded) for before, now in messages]
    yield from (f"was {_USES[was]}, and is now {_USES[now]}" for was, now in of_bodies if was != now)
    others: list[tuple[str, bool | None, bool | None]] = [
        (f"header {name}", encoded, now.encoded_headers.get(name))
        for before, now in messages
        for name, encoded in before.encoded_headers.items()
    ]
    others += [
        (f"fault {before.name}", before.encoded, now.encoded) for before, now in paired_faults(old, new)
    ]
    for what, was, now in others:
        if was is not None and now is not None and was != now and (was, now) not in of_bodies:
            yield f"had the {what} {_USES[was]}, and now has it {_USES[now]}"


def _setting_changes(old: WireCall, new: WireCall) -> Iterator[str]:
    # An operation that is marked as safe has another method, though neither side states one.
    implied = old.defaults.keys() & new.defaults.keys() & {"method"}
    for name in sorted(old.settings.keys() | new.settings.keys() | implied):
        stated = old.settings.get(name), new.settings.get(name)
        before, now = (call.settings.get(name, call.defaults.get(name)) for call in (old, new))
        if _plain_setting(name, before) != _plain_setting(name, now):
            yield _setting_change(name, *(stated if stated != (None, None) else (before, now)))


def _plain_setting(name: str, value: str | None) -> str | None:
    if value and name == "mep":
        return value.rstrip("/")
    return _SAME_VALUES.get(value, value) if value and name in ("cookies", "ignoreUncited") else value


def _setting_change(name: str, old: str | None, new: str | None) -> str:
    if old is None:
        return f"now has the {name} {new}"
    if new is None:
        return f"no longer has the {name} {old}"
    return f"had the {name} {old}, and now has {new}"


def _encoding_differences(match: CallMatch, port_type: str) -> Iterator[tuple[Direction, Difference]]:
    place = match.new.call.bound_place
    for role, before, now in _exchange(match.old.call, match.new.call):
        if not (before and now) or now.is_unbound:
            continue
        if (before.encoding, before.media_types) == (now.encoding, now.media_types):
            continue
        stated = (", ".join(sorted(message.encoding)) or None for message in (before, now))
        predicate = _setting_change(f"{role}'s encoding", *stated)
        whole = Difference("binding-changed", port_type, predicate, place, REFUSED, regenerates=True)
        if _framing(before) != _framing(now):
            yield None, whole
            continue
        for difference in media_type_differences(before, now, port_type, place):
            yield "request" if role == "request" else "response", difference._replace(replaces=(whole,))


def _framing(message: WireMessage) -> frozenset[str]:
    """Its encoding, apart from the media types."""
    return message.encoding.difference(*message.media_types.values()) | (
        {"content"} if message.media_types else set()
    )


def _exchange(old: WireCall, new: WireCall) -> list[tuple[str, WireMessage | None, WireMessage | None]]:
    return [("request", old.request, new.request), ("reply", old.response, new.response)]


def _actions(match: CallMatch) -> Iterator[tuple[str, str, str]]:
    old, new = match.old.call, match.new.call
    yield "soapAction", old.soap_action, new.soap_action
    if _uses_addressing(match.old.endpoint, old):
        for role, before, now in _exchange(old, new):
            if before and now and (before.action, now.action) != (old.soap_action, new.soap_action):
                yield f"{role} action", before.action, now.action
        for old_fault, new_fault in paired_faults(old, new):
            yield "fault action", old_fault.action, new_fault.action


def _uses_addressing(endpoint: Endpoint, call: WireCall) -> bool:
    names = (assertion.name for alternative in endpoint.policy | call.policy for assertion in alternative)
    return call.uses_addressing or any(name in ("Addressing", "UsingAddressing") for name in names)


def _moved_action(action: str, moves: Moves) -> str:
    """Toolkits make actions from the namespace, so a new one changes them all."""
    for before in sorted(moves, key=len, reverse=True):
        if action.startswith(before.rstrip("/")):
            return moves[before].rstrip("/") + action.removeprefix(before.rstrip("/"))
    return action
