from dataclasses import replace

import pytest

from domain.changes import ChangeKind
from domain.todos import Status
from tests.agent.extractors.builtin.chat import brief, events, extract, ledger

ENGLISH = ("ana: I'll send the budget to finance by Thursday", "...", "bo: I'll repaint the loading dock")
CHINESE = ("wang: 年度预算表我来做，周四前给财务", "...", "li: 仓库盘点我来负责")


def next_week(first, *lines):
    return extract(events(*lines, week=1), todos=ledger(*first)).changes


@pytest.mark.parametrize(
    ("first", "line", "kind"),
    [
        (ENGLISH, "ana: Budget is sent", ChangeKind.DONE),
        (ENGLISH, "ana: Sent the budget to finance this morning", ChangeKind.DONE),
        (ENGLISH, "ana: budget done ✅", ChangeKind.DONE),
        (ENGLISH, "priya: Ana, forget the budget, finance no longer needs it", ChangeKind.CANCELLED),
        (ENGLISH, "ana: The budget is cancelled", ChangeKind.CANCELLED),
        (ENGLISH, "ana: I'll send the budget to finance, haven't forgotten", ChangeKind.NONE),
        (ENGLISH, "ana: Still working on the budget", ChangeKind.NONE),
        (CHINESE, "wang: 预算表做完了", ChangeKind.DONE),
        (CHINESE, "wang: 預算表已經發給財務", ChangeKind.DONE),
        (CHINESE, "chen: 预算表不用做了", ChangeKind.CANCELLED),
        (CHINESE, "wang: 预算表还在做，完成一半了", ChangeKind.NONE),
    ],
)
def test_news_of_a_todo_changes_that_todo(first, line, kind):
    (change,) = next_week(first, line)
    assert (change.id, change.kind) == ("T-1", kind)
    assert [cited.message for cited in change.after.evidence] == ["0.0", "1.0"]


@pytest.mark.parametrize(
    ("first", "line", "owner", "due"),
    [
        (ENGLISH, "ana: Budget moved to Wednesday", "ana", "Wed 11"),
        (ENGLISH, "ana: The budget won't be ready today, more like Friday", "ana", "Fri 13"),
        (ENGLISH, "priya: I'm taking over the budget from Ana", "priya", "Thu 05"),
        (ENGLISH, "ana: Handing the budget over to Priya", "priya", "Thu 05"),
        (CHINESE, "wang: 预算表改到周三", "wang", "Wed 11"),
        (CHINESE, "wang: 预算表转给志豪", "chen", "Thu 05"),
    ],
)
def test_a_todo_moves_to_another_day_or_owner(first, line, owner, due):
    (change,) = next_week(first, line)
    assert (change.id, change.kind, *brief(change.after)[1:]) == ("T-1", ChangeKind.UPDATED, owner, due)


@pytest.mark.parametrize(
    "line",
    [
        "ana: Is the budget done?",
        "ana: The budget isn't sent yet",
        "ana: Once the budget is sent I can relax",
        "ana: Budget is nearly done",
        "priya: Fixed the coffee machine",
        "priya: Should we cancel the budget?",
    ],
)
def test_nothing_short_of_a_report_closes_a_todo(line):
    assert all(change.after.is_open for change in next_week(ENGLISH, line))


@pytest.mark.parametrize(
    ("reply", "expected"),
    [
        ("ana: Shipped", ("ana", "Thu 05", Status.DONE)),
        ("ana: cancel that", ("ana", "Thu 05", Status.CANCELLED)),
        ("priya: I'm taking that over", ("priya", "Thu 05", Status.OPEN)),
        ("ana: moved to Friday", ("ana", "Fri 13", Status.OPEN)),
    ],
)
def test_a_bare_reply_is_about_the_todo_in_its_thread(reply, expected):
    earlier = events(*ENGLISH)
    (said,) = events(reply, week=1)
    (change,) = extract([replace(said, reply_to="0.0")], earlier=earlier, todos=ledger(*ENGLISH)).changes
    assert (change.id, *brief(change.after)[1:], change.after.status) == ("T-1", *expected)


@pytest.mark.parametrize(
    ("first", "line"), [(ENGLISH, "ana: The finance budget, what a saga"), (CHINESE, "wang: 年度预算表真麻烦")]
)
def test_merely_naming_a_todo_never_closes_it_unasked(first, line):
    assert all(change.after.is_open or change.needs_decision for change in next_week(first, line))


def test_a_thread_still_closes_its_todo_months_later():
    (said,) = events("ana: Done", week=12)
    (change,) = extract([replace(said, reply_to="0.0")], earlier=events(*ENGLISH), todos=ledger(*ENGLISH)).changes
    assert (change.id, change.kind) == ("T-1", ChangeKind.DONE)


def test_a_stray_word_does_not_close_a_todo_months_later():
    assert extract(events("ana: Sent the finance team a birthday card", week=12), todos=ledger(*ENGLISH)).changes == ()


def test_a_todo_that_nobody_mentions_is_left_alone():
    assert next_week(ENGLISH, "priya: Morning all, lovely day") == ()


def test_work_raised_and_finished_in_one_week_is_one_change():
    (change,) = extract(events("ana: I'll order the gloves", "...", "ana: Gloves are ordered")).changes
    assert (change.before, change.after.status) == (None, Status.DONE)


def test_a_fresh_promise_after_a_closure_is_a_new_todo():
    closed = [replace(todo, status=Status.DONE) for todo in ledger("ana: I'll send the weekly report by Friday")]
    (change,) = extract(events("ana: I'll send the weekly report by Friday", week=1), todos=closed).changes
    assert change.kind is ChangeKind.NEW


def test_work_that_differs_in_a_number_is_other_work():
    (change,) = next_week(["ana: I'll write the Q3 report by Friday"], "ana: I'll write the Q4 report by Friday")
    assert change.kind is ChangeKind.NEW


def test_earlier_messages_raise_nothing_by_themselves():
    earlier = events("ana: Bo, please renew the lease by Friday", "priya: I'll order the gloves")
    assert extract(events("priya: Morning all", week=1), earlier=earlier).changes == ()


def test_a_volunteer_answers_a_request_from_an_earlier_run():
    call, answer = events("ana: Can someone renew the lease?", "bo: I'll do it")
    (change,) = extract([answer], earlier=[call]).changes
    assert brief(change.after) == ("Renew the lease", "bo", None)


def test_an_owner_who_is_held_up_marks_the_todo_blocked():
    (change,) = next_week(ENGLISH, "ana: The budget is blocked on the sales figures")
    assert change.after.blocked
