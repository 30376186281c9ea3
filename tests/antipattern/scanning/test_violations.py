"""Comparing single violations."""

import pytest

from wsap.scanning.violations import Recorded, compare_violations

GOD_OBJECT = Recorded("god-object", "Shop", "a", 68, "warning", "Shop has 68 operations")


@pytest.mark.parametrize(
    ("edit", "outcomes"),
    [
        ({"fingerprint": "of a renamed service", "message": "reworded"}, ["same"]),
        ({"size": 128}, ["grown"]),
        ({"size": 61}, ["shrunk"]),
        ({"size": None}, ["same"]),
        ({"severity": "error"}, ["grown"]),
        ({"severity": "info"}, ["shrunk"]),
        ({"subject": "Payroll"}, ["new", "gone"]),
    ],
)
def test_a_violation_is_known_by_its_subject_and_weighed_by_severity_and_size(edit, outcomes):
    changes = compare_violations([GOD_OBJECT], [GOD_OBJECT._replace(**edit)])
    assert [change.outcome for change in changes] == outcomes


def test_a_violation_comes_back_from_a_report():
    assert Recorded.from_dict(GOD_OBJECT._asdict()) == GOD_OBJECT
