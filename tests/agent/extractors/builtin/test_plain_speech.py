"""The plainest ways to promise, ask and report. Whatever a scorer learns, a newcomer's first try has to work."""

from dataclasses import replace
from datetime import timedelta

import pytest

from tests.agent.extractors.builtin.chat import checked_changes, events


def typed(*lines):
    return events(*lines, gap=timedelta(minutes=2))


def changes_after(lines, news, delay, *, threaded):
    """What the news changes in the todos of the lines. It follows the first line by `delay`, in its thread or not."""
    earlier = typed(*lines)
    todos = [replace(change.after, id=f"T-{number}") for number, change in enumerate(checked_changes(earlier), 1)]
    assert len(todos) == len(lines)
    [later] = events(news, week=1)
    later = replace(later, time=earlier[0].time + delay, reply_to=earlier[0].message if threaded else None)
    return checked_changes([later], earlier=earlier, todos=todos)


@pytest.mark.parametrize(
    ("lines", "owner", "word"),
    [
        (["bo: I'll send the budget to finance"], "bo", "budget"),
        (["bo: I'll book the venue for the party."], "bo", "venue"),
        (["bo: I'll update the pricing page screenshots."], "bo", "screenshots"),
        (["bo: I will write the release notes"], "bo", "release notes"),
        (["bo: I'm going to fix the login bug tomorrow"], "bo", "login"),
        (["bo: TODO: renew the domain by Friday"], None, "domain"),
        (["ana: Bo, can you review the contract?", "bo: sure"], "bo", "contract"),
        (["ana: Bo will prepare the slides by Thursday"], "bo", "slides"),
        (["ana: Can someone order more paper?", "bo: I'll take it"], "bo", "paper"),
        (["li: 我来写发布公告"], "li", "公告"),
        (["li: 我明天把合同发给客户"], "li", "合同"),
        (["wang: 小李，下周三前修复注册页的跳转问题，可以吗？", "li: 好的，没问题"], "li", "注册页"),
        (["wang: 誰能更新一下價格頁的截圖？", "li: 我來吧"], "li", "截圖"),
    ],
)
def test_plain_work_is_found(lines, owner, word):
    [change] = checked_changes(typed(*lines))
    assert word in change.after.title
    if owner:
        assert change.after.owner == f"slack:{owner}"
        assert not change.needs_decision


@pytest.mark.parametrize(
    "lines",
    [
        ["bo: I'll grab lunch, back in 30"],
        ["bo: I'll be late tomorrow"],
        ["bo: I sent the report last week"],
        ["bo: If we had time I would redo the logo"],
        ["ana: Bo, can you write the newsletter?", "bo: sorry, I can't"],
        ["li: 我先去吃个饭"],
    ],
)
def test_plain_talk_is_no_work(lines):
    assert checked_changes(typed(*lines)) == ()


@pytest.mark.parametrize(
    ("promise", "news", "threaded", "field", "value"),
    [
        ("bo: I'll send the budget by Thursday", "bo: Done", True, "status", "done"),
        ("bo: I'll send the budget by Thursday", "bo: shipped", True, "status", "done"),
        ("bo: I'll send the budget by Thursday", "bo: Sent the budget.", False, "status", "done"),
        ("bo: I'll fix the login bug by Friday", "bo: shipped the login fix", False, "status", "done"),
        ("bo: I'll send the budget by Thursday", "ana: cancel that", True, "status", "cancelled"),
        ("bo: I'll send the budget by Thursday", "ana: I'm taking that over", True, "owner", "slack:ana"),
        ("bo: I'll send the budget by Thursday", "bo: moved to Monday", True, "due", "2026-03-09"),
        ("li: 我周四前把预算表发给财务", "li: 搞定了", True, "status", "done"),
    ],
)
def test_plain_news_changes_the_todo(promise, news, threaded, field, value):
    [change] = changes_after([promise], news, timedelta(days=2), threaded=threaded)
    assert change.id == "T-1"
    assert str(getattr(change.after, field)) == value


@pytest.mark.parametrize(
    ("news", "threaded", "closes"),
    [
        ("bo: shipped", True, True),
        ("bo: Sent the budget to finance", False, True),
        ("bo: Done, I sent the budget to finance", False, True),
        ("bo: looked at the budget", False, False),
        ("bo: budget almost done", False, False),
        ("bo: is the budget done?", False, False),
        ("bo: shipped", False, False),  # after somebody else's work was spoken of, it could mean anything
    ],
)
def test_an_owners_outright_report_counts_however_soon_it_comes(news, threaded, closes):
    promises = ["bo: I'll send the budget to finance by Thursday", "ana: I'll sign the lease tomorrow"]
    changes = changes_after(promises, news, timedelta(minutes=3), threaded=threaded)
    closed = [change.id for change in changes if change.kind == "done" and not change.needs_decision]
    assert closed == (["T-1"] if closes else [])
