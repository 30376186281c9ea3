"""Differences in what a policy or an endpoint reference asks of clients."""

from collections.abc import Iterator
from functools import lru_cache, partial

from wsap.compatibility.calls.matching import CallMatch
from wsap.compatibility.differences import REFUSED, UNDECIDED, Difference, Mismatch
from wsap.messages.calls.policies import UNREAD, Assertion, Policy, merged, with_plain_addressing
from wsap.messages.calls.wire import Endpoint
from wsap_rules.phrases import listed

_MOST_ALTERNATIVES_SEARCHED = 64


def reference_differences(old: Endpoint, new: Endpoint) -> Iterator[Difference]:
    """A message leaves out the parameters' values, which may be keys."""
    before, now = old.reference_parameters, new.reference_parameters
    if before == now:
        return
    change = partial(Difference, "reference-parameter-changed", old.label, place=new.place)
    old_names, new_names = ({parameter.name for parameter in side} for side in (before, now))
    for parameter in sorted(now - before):
        article = "another value in the" if parameter.name in old_names else "the"
        predicate = f"now asks for {article} header {parameter.name}, a reference parameter"
        yield change(predicate, narrowing=REFUSED, details=(parameter.content,))
    for name in sorted(old_names - new_names):
        yield change(f"no longer asks for the header {name}, a reference parameter")


def policy_differences(match: CallMatch) -> Iterator[Difference]:
    old, new = match
    if (old.endpoint.policy, old.call.policy) == (new.endpoint.policy, new.call.policy):
        return
    before = merged((old.endpoint.policy, old.call.policy))
    now = merged((new.endpoint.policy, new.call.policy))
    plain_before, plain_now = with_plain_addressing(before), with_plain_addressing(now)
    if plain_before != plain_now:
        place = new.call.bound_place if old.endpoint.policy == new.endpoint.policy else new.endpoint.place

        def change(predicate: str, mismatch: Mismatch | None, details: tuple[str, ...]) -> Difference:
            return Difference(
                "policy-changed", old.endpoint.label, predicate, place, mismatch, details=details
            )

        difference = change(*_policy_change(plain_before, plain_now))
        # 0.2.0 compared the policies as they are spelt.
        as_spelt = change(*_policy_change(before, now))
        yield (
            difference
            if as_spelt.details == difference.details
            else difference._replace(replaces=(as_spelt,))
        )


@lru_cache(maxsize=64)
def _policy_change(old: Policy, new: Policy) -> tuple[str, Mismatch | None, tuple[str, ...]]:
    """Each alternative that an old client may have chosen must still be there."""
    if old <= new:
        known = frozenset().union(*old)
        names = sorted({_requirement(assertion, known) for assertion in frozenset().union(*new) - known})
        allowed = listed(names) or "another combination of assertions"
        predicate = f"has a policy that now also allows {allowed}"
        if not names and (optional := sorted(_always_required(old) - _always_required(new))):
            # The details keep the fingerprint that 0.2.0 gave it.
            return f"has a policy that no longer requires {listed(optional)}", None, (predicate,)
        return predicate, None, ()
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
    remaining = frozenset().union(*new)
    offers = listed(sorted({_requirement(assertion, remaining) for assertion in lost - now}))
    # A service that goes on using addressing refuses the kind of reply address that it has dropped.
    is_refused = "Addressing" in dropped and any(assertion.name == "Addressing" for assertion in remaining)
    return f"has a policy that no longer offers {offers}", REFUSED if is_refused else UNDECIDED, details


def _always_required(policy: Policy) -> set[str]:
    names = [{assertion.name for assertion in alternative} for alternative in policy]
    return set.intersection(*names) if names else set()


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
