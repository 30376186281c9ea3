"""The operations that serve the connection or the server: ping, version, login and logout, and polling.

They belong to no subject, and every part of a split needs them.
"""

from collections import Counter
from collections.abc import Iterator, Sequence

from wsap_metrics.interface.calls import Call, have_known_verbs
from wsap_metrics.interface.payloads import is_scalar, type_name
from wsap_metrics.interface.signatures import Parameter
from wsap_metrics.names.verbs import VERBS, is_initial
from wsap_metrics.names.vocabulary import Vocabulary, is_listed
from wsap_metrics.names.words import word_set

# A name is a hint when it has a word of one kind, and its other words may stand around that kind.
_SESSION_WORDS = word_set("login logout logon logoff signin signout signon signoff authenticate")
_AROUND_SESSION = word_set("admin api check client do ex is request session soap user ws")
_SESSION_VERBS = word_set("begin close end open start")
_SERVER_WORDS = word_set("alive health healthcheck healthy heartbeat keepalive noop nop ping uptime")
_AROUND_SERVER = word_set("api check do get is keep me request server service status system test web ws")
# These are hints only in an operation that takes nothing of its own: `GetVersion(documentId)` is business.
_SELF_WORDS = word_set("about capabilities hello server service session test version")
_AROUND_SELF = _AROUND_SERVER | word_set("""
    close connection create current end info information interface open operations start state time timestamp
    world
""")
_POLLING_WORDS = word_set("async poll wait")
_AROUND_POLLING = word_set("check for get job operation request result results status task")
_HINTS = _SESSION_WORDS | _SERVER_WORDS | _SELF_WORDS | _POLLING_WORDS

_FEWEST_TO_STAND_OUT = 6
_MOST_OF_A_KIND = 3
_SESSION_SHARE = 0.7
_FEWEST_TO_POLL_FOR = 3


def find_housekeeping(calls: Sequence[Call], vocabulary: Vocabulary) -> set[str]:
    """Their names. Shapes find them in any language, and words find the others."""
    found = {call.name for call in calls if is_listed(call.name, vocabulary.housekeeping) or _is_hinted(call)}
    if len(calls) >= _FEWEST_TO_STAND_OUT:
        users = Counter(word for call in calls for word in set(call.nouns))
        # A login and its logout may share a noun with each other, but not with a subject.
        aside = [call for call in calls if all(users[noun] <= 2 for noun in call.nouns)]
        # Shape alone is a weak sign of a ping, so it only serves where the words cannot, or there is just one.
        words_serve = have_known_verbs(calls)
        probes = [
            call
            for call in _probes(calls, users)
            if not words_serve or (len(call.words) == 1 and not call.verb)
        ]
        for kind in (probes, _session_calls(calls, aside), _polls(calls)):
            names = {call.name for call in kind}
            if len(names) <= _MOST_OF_A_KIND:
                found |= names
    return found


def _is_hinted(call: Call) -> bool:
    words = call.words
    if words[:1] in (("log",), ("sign",)):
        words = ("".join(words[:2]), *words[2:])
    if _HINTS.isdisjoint(words):
        return False

    def is_of_kind(kind: frozenset[str], around: frozenset[str]) -> bool:
        others = (word for word in words if word not in kind and not is_initial(word))
        return not kind.isdisjoint(words) and around.issuperset(others)

    return (
        is_of_kind(_SESSION_WORDS, _AROUND_SESSION)
        or _opens_or_closes_a_session(call)
        or is_of_kind(_SERVER_WORDS, _AROUND_SERVER)
        or is_of_kind(_POLLING_WORDS, _AROUND_POLLING)
        or (is_of_kind(_SELF_WORDS, _AROUND_SELF) and not call.payload.own_inputs)
    )


def _opens_or_closes_a_session(call: Call) -> bool:
    """As `seamlessLogin` and `startPartnerSession` do, though `addLogin` and `bookSession` do not."""
    if len(call.words) == 2 and call.words[-1] in _SESSION_WORDS:
        return call.verb not in VERBS
    return call.words[-1:] == ("session",) and len(call.words) <= 3 and call.words[0] in _SESSION_VERBS


def _probes(calls: Sequence[Call], users: Counter[str]) -> Iterator[Call]:
    """A ping or a version takes nothing at all, gives one value at most, and is about nothing else here."""
    for call in calls:
        if not call.payload.inputs and _gives_little(call) and all(users[noun] == 1 for noun in call.nouns):
            yield call


def _session_calls(calls: Sequence[Call], candidates: Sequence[Call]) -> list[Call]:
    """A login gives the key that most operations take, and a logout takes only that and gives nothing."""
    takers = Counter(name for call in calls for name in _names(call.payload.inputs))
    keys = {name for name, count in takers.items() if count >= _SESSION_SHARE * len(calls)}
    logins = [call for call in candidates if keys & _made_by(call)]
    given = keys.intersection(name for call in logins for name in _names(call.payload.outputs))
    logouts = [
        call
        for call in candidates
        if len(call.payload.inputs) == 1 and _names(call.payload.inputs) <= given and _gives_nothing(call)
    ]
    return logins + logouts if len(logouts) <= 2 else logins


def _polls(calls: Sequence[Call]) -> Iterator[Call]:
    """A poll takes only the ticket that operations on several different things give in place of a result."""
    givers: dict[str, set[tuple[str, ...]]] = {}
    for call in calls:
        if len(call.payload.outputs) == 1 and is_scalar(call.payload.outputs[0]):
            for ticket in _made_by(call):
                givers.setdefault(ticket, set()).add(call.nouns)
    takers = Counter(name for call in calls for name in _names(call.payload.own_inputs))
    for call in calls:
        if len(call.payload.own_inputs) == 1 and call.payload.outputs:
            [ticket] = _names(call.payload.own_inputs)
            things = givers.get(ticket, set())
            is_about_them = any(noun in call.nouns for thing in things for noun in thing)
            if len(things) >= _FEWEST_TO_POLL_FOR and takers[ticket] <= _MOST_OF_A_KIND and not is_about_them:
                yield call


def _names(parameters: Sequence[Parameter]) -> set[str]:
    return {parameter.name.lower() for parameter in parameters}


def _made_by(call: Call) -> set[str]:
    """The names of what it gives without having taken it."""
    return _names(call.payload.outputs) - _names(call.payload.inputs)


def _gives_little(call: Call) -> bool:
    return len(call.payload.own_outputs) <= 1 and all(map(is_scalar, call.payload.own_outputs))


def _gives_nothing(call: Call) -> bool:
    return all(type_name(output) == "boolean" for output in call.payload.own_outputs)
