"""The scorer of requests tells right from wrong. These requests are fixed commands, and say nothing of accuracy."""

from datetime import date

import pytest

from tests.benchmarks.assistant.team import InventedTeam
from tests.benchmarks.requests import play

MILK = {"title": "milk", "owner": "bo", "due": date(2026, 3, 20)}


@pytest.fixture(scope="module")
def invented(tmp_path_factory):
    return InventedTeam("en", tmp_path_factory.mktemp("invented"))


@pytest.mark.parametrize(
    ("kind", "labelled", "outcome"),
    [
        ("questions", {"text": "overdue", "must": [3, 6, 9, 16], "may": [24]}, "right"),
        ("questions", {"text": "overdue", "must": [3, 6, 9, 16]}, "mistake"),
        ("questions", {"text": "done T-8", "must": [8]}, "wrong act"),
        ("acts", {"text": "assign T-18 to Bo", "todo": 18, "set": {"owner": "bo"}}, "right"),
        ("acts", {"text": "done T-3", "todo": 3, "set": {"status": "cancelled"}}, "wrong act"),
        ("acts", {"text": "add todo: Bo to buy milk by Friday", "add": MILK}, "right"),
        ("impossible", {"text": "add todo: water the plants"}, "wrong act"),
    ],
)
def test_a_request_is_judged_by_what_came_of_it(invented, kind, labelled, outcome):
    verdict, transcript = play(invented, kind, labelled)
    assert "crashed" not in verdict.mistake
    assert outcome == ("wrong act" if verdict.is_wrong_act else "mistake" if verdict.mistake else "right"), transcript
