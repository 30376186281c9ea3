"""The steps of a session or a workflow, known by the handle that the first gives and the others take."""

from collections.abc import Sequence

from wsap_metrics.interface.calls import Call
from wsap_metrics.interface.payloads import is_scalar

# A handle that more of the operations take is a login, or the key of what the whole service is about.
_LARGEST_SHARE = 0.4


def workflows(calls: Sequence[Call]) -> list[list[int]]:
    """The indices of each one's steps. An operation that has to do with two handles is a step of neither."""
    taken = [{field.name.lower() for field in call.payload.own_inputs if is_scalar(field)} for call in calls]
    givers: dict[str, list[int]] = {}
    for index, call in enumerate(calls):
        for field in call.payload.own_outputs:
            if is_scalar(field) and field.name.lower() not in taken[index]:
                givers.setdefault(field.name.lower(), []).append(index)
    wanted = set().union(*taken)
    # What several operations give, or one gives among other things, is data.
    openers = {
        name: opener
        for name, (opener, *others) in givers.items()
        if name in wanted and not others and len(calls[opener].payload.own_outputs) == 1
    }
    steps = {name: [opener] for name, opener in openers.items()}
    opening = set(openers.values())
    for index, names in enumerate(taken):
        if len(handles := names & openers.keys()) == 1 and index not in opening:
            steps[handles.pop()].append(index)
    return [own for own in steps.values() if 1 < len(own) <= _LARGEST_SHARE * len(calls)]
