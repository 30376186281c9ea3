"""Differences in the media types of attachments, and of a body in plain HTTP."""

from collections.abc import Iterator, Set

from wsap.compatibility.differences import REFUSED, Difference, Harm, Mismatch
from wsap.messages.calls.wire import WireMessage
from wsap_metrics.contract.source import Place
from wsap_rules.phrases import listed


def media_type_differences(
    old: WireMessage, new: WireMessage, port_type: str, place: Place
) -> Iterator[Difference]:
    for part in sorted(old.media_types.keys() & new.media_types.keys()):
        before, now = ({_plain(written) for written in side.media_types[part]} for side in (old, new))
        lost, gained = _not_among(before, now), _not_among(now, before)
        what = f"the attachment {part}" if part else "the body"
        if lost and gained:
            predicate = f"had {what} as {listed(sorted(before))}, and now has it as {listed(sorted(now))}"
        elif lost:
            predicate = f"now allows {what} only as {listed(sorted(now))}"
        elif gained:
            predicate = f"now also allows {what} as {listed(gained)}"
        else:
            continue
        # A reply may still have a type that the client knows, unless none of those is left.
        widening = REFUSED if gained == sorted(now) and lost == sorted(before) else Mismatch(Harm.UNEXPECTED)
        yield Difference(
            "media-type-changed",
            port_type,
            predicate,
            place,
            REFUSED if lost else None,
            widening if gained else None,
            details=(part, *sorted(before), "", *sorted(now)),
        )


def _plain(media_type: str) -> str:
    return "".join(media_type.lower().split())


def _not_among(types: Set[str], allowed: Set[str]) -> list[str]:
    """`image/*` allows every image, and `text/xml` allows it with any parameter."""

    def ranges(media_type: str) -> set[str]:
        bare = media_type.partition(";")[0]
        family, _, subtype = bare.partition("/")
        return {media_type, bare, f"{family}/*", f"*/{subtype}", "*/*"}

    return sorted(media_type for media_type in types if allowed.isdisjoint(ranges(media_type)))
