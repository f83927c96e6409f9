from dataclasses import replace
from datetime import date, time

import pytest

from agent.weekly_run import extract_and_check
from domain.todos import DETAILS
from tests.support.model.weeks import answer, entry, week_of

REQUEST = "Ana: Priya, send the budget every Monday at 9am. It's urgent, and only as a PDF: https://example.com/b"
GIVEN = {"repeats": "every Monday", "time": "9am", "urgent": "urgent", "asked_by": "Ana", "note": "only as a PDF"}


@pytest.fixture
def read(serve, start):
    def reading(week, **fields):
        server = serve(script=answer(entry(owner="Priya Nair", **fields)))
        [change] = extract_and_check(week, start(server).extractor("launch")).changes
        assert not change.findings
        return change.after

    return reading


def listed(**details):
    return [{"kind": kind, "words": words} for kind, words in details.items()]


@pytest.mark.parametrize("fields", [{"details": listed(**GIVEN)}, {"details": GIVEN}, GIVEN])
def test_code_turns_the_words_into_values(read, fields):
    todo = read(week_of(REQUEST), **fields)
    assert (str(todo.repeats), todo.due, todo.due_time) == ("FREQ=WEEKLY;BYDAY=MO", date(2026, 3, 16), time(9))
    assert (todo.urgent, todo.requester, todo.note) == (True, "slack:Ana", "only as a PDF")
    assert todo.links == ("https://example.com/b",)


def test_chinese_words_are_read_alike(read):
    todo = read(week_of("Ana: Priya 每月5號下午三點前交預算"), title="交預算", details=listed(repeats="每月5号"))
    assert (str(todo.repeats), todo.due, todo.due_time) == ("FREQ=MONTHLY;BYMONTHDAY=5", date(2026, 4, 5), time(15))


def test_words_that_nobody_said_are_left_out(read):
    week = week_of("Priya: I'll send the budget to finance by Thursday.")
    todo = read(week, due_words="by Thursday", details=listed(**GIVEN))
    assert not any(getattr(todo, name) for name in DETAILS)


def test_none_lifts_a_detail(read):
    known = replace(read(week_of(REQUEST), details=listed(**GIVEN)), id="T-1")
    week = replace(week_of("Tom: hi", "Ana: Priya, the budget can wait, and this is the last one"), todos=[known])
    todo = read(week, id="T-1", messages=[2], details=listed(urgent="none", repeats="none"))
    assert (todo.urgent, todo.repeats, todo.note) == (False, None, "only as a PDF")
