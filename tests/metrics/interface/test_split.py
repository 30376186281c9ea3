import random
import re
from itertools import count

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from tests.contracts import GOD_OBJECT, SOUND, about, service
from wsap_metrics.interface.view import Interface
from wsap_metrics.reading import read_contract

VERBS = ["", "Get", "Add", "Cancel", "Hent", "查询", "Login", "do"]
NOUNS = ["", "Order", "Orders", "OrderLine", "Vehicle", "ByName", "发票", "X1", "_", "Version"]
FIELDS = ["", "id", "session", "order:Order", "it:Vehicle", "arg0", "orderId:int value"]


def split_of(signatures):
    return Interface(read_contract("s.wsdl", data=service(signatures).encode())).split


@settings(derandomize=True, deadline=None, database=None)
@given(st.lists(st.tuples(*map(st.sampled_from, (VERBS, NOUNS, FIELDS, FIELDS))), max_size=40))
def test_every_operation_is_placed_once_whatever_the_order(parts):
    by_name = {
        verb + noun: f"({inputs}) -> {outputs}" for verb, noun, inputs, outputs in parts if verb + noun
    }
    signatures = [name + rest for name, rest in by_name.items()]

    def names(split):
        return [(group.name, [operation.name for operation in group.operations]) for group in split.groups]

    split = split_of(signatures)
    assert names(split) == names(split_of(signatures[::-1]))
    assert bool(split.groups) != bool(split.reason)
    if split.groups:
        placed = [
            *split.housekeeping,
            *(operation for group in split.groups for operation in group.operations),
        ]
        assert sorted(operation.name for operation in placed) == sorted(by_name)
        assert len({group.name for group in split.groups if group.name}) == len(split.groups)


def test_a_service_with_one_subject_has_no_split():
    assert split_of(SOUND).groups == () and len(split_of(GOD_OBJECT).groups) == 4


def parts_of(split):
    return {group.name: {operation.name for operation in group.operations} for group in split.groups}


def made_up_nouns(number):
    chance = random.Random(number)
    return ["".join(chance.sample("bcdfgklmnprtvz", 7)).capitalize() for _ in range(number)]


@pytest.mark.parametrize("order", [list, sorted])
def test_a_huge_service_has_at_most_thirty_parts_and_no_subject_is_torn(order):
    nouns = made_up_nouns(80)
    parts = parts_of(split_of(order(about(nouns, ("Create", "Cancel", "Approve")))))
    assert 10 < len(parts) <= 30
    for noun in nouns:
        assert any({f"Create{noun}", f"Cancel{noun}", f"Approve{noun}"} <= part for part in parts.values())


def test_many_small_port_types_join_by_subject():
    nouns = ("Order", "Vehicle", "Payroll")
    verbs = ("Create", "Cancel", "Approve", "Archive", "Submit", "Review", "Export", "Copy", "Lock")
    numbers = count()
    text = re.sub(
        r"(?<=</wsdl:operation>)(?=\s*<wsdl:operation.*</wsdl:portType>)",
        lambda _: f'</wsdl:portType><wsdl:portType name="Port{next(numbers)}">',
        service(about(nouns, verbs)),
        flags=re.DOTALL,
    )
    # With a second service, the port types are not read as one.
    text = text.replace("</wsdl:service>", '</wsdl:service><wsdl:service name="Other"/>')
    interface = Interface(read_contract("s.wsdl", data=text.encode()))
    assert len(interface.port_types) == 27
    assert parts_of(interface.split) == {noun.lower(): {verb + noun for verb in verbs} for noun in nouns}


def test_the_steps_of_a_workflow_stay_together_whatever_they_are_named_after():
    steps = [
        "StartWizard() -> ticket",
        "ChooseVehicle(ticket, vehicle:Vehicle) -> receipt:Vehicle",
        "ChooseOrder(ticket, order:Order) -> receipt:Order",
        "FinishWizard(ticket)",
    ]
    parts = parts_of(split_of([*about(["Order", "Vehicle", "Payroll"]), *steps]))
    assert len(parts) >= 3
    assert any({step.partition("(")[0] for step in steps} <= part for part in parts.values())


@pytest.mark.parametrize("seed", range(20))
def test_a_few_more_operations_leave_the_others_where_they_were(seed):
    chance = random.Random(seed)
    nouns = made_up_nouns(5)

    def operation(verb, noun):
        # One in three also takes the key of another subject.
        key = f", {chance.choice(nouns).lower()}Id" if chance.random() < 1 / 3 else ""
        return f"{verb}{noun}({noun.lower()}Id{key}) -> result:{noun}"

    verbs = ("Create", "Cancel", "Approve", "Archive", "Submit", "Review")
    signatures = [operation(verb, noun) for noun in nouns for verb in chance.sample(verbs, 4)]
    before = parts_of(split_of(signatures))
    for verb in ("Export", "Copy", "Lock"):
        signatures.insert(chance.randrange(len(signatures)), operation(verb, chance.choice(nouns)))
    known = set().union(*before.values())
    assert {name: part & known for name, part in parts_of(split_of(signatures)).items()} == before


def test_an_operation_that_shares_nothing_goes_with_those_it_was_declared_among():
    signatures = [*about(["Order"]), *about(["Vehicle"]), *about(["Payroll"])]
    signatures.insert(-3, "ComputeOvertime(hours) -> amount")
    assert "ComputeOvertime" in parts_of(split_of(signatures))["payroll"]


def test_names_are_whole_terms():
    things = ("KeyPair", "BlackList", "WakeUp", "Volume")
    signatures = [f"{verb}{thing}(id)" for thing in things for verb in ("Create", "Cancel", "Approve")]
    assert set(parts_of(split_of(signatures))) == {"key pair", "black list", "wake up", "volume"}
