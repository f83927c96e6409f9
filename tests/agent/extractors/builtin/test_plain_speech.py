"""The plainest ways to promise, ask and report. Whatever a scorer learns, a newcomer's first try has to work.

The people are invented.
"""

from dataclasses import replace
from datetime import UTC, datetime, timedelta

import pytest

from agent.extractors.builtin.extractor import BuiltinExtractor
from agent.weekly_run import extract_and_check
from domain.events import Event
from domain.extraction import Week
from domain.people import Person, Roster
from domain.teams import Team

PEOPLE = {"ana": "Ana Ruiz", "tom": "Tom Becker", "wang": "王静", "li": "李明"}
ROSTER = Roster(Person((f"slack:{handle}",), name) for handle, name in PEOPLE.items())
MONDAY = datetime(2026, 3, 9, 9, tzinfo=UTC)


def events(lines, start, reply_to=None):
    said = [line.split(": ", 1) for line in lines]
    times = [start + timedelta(minutes=2 * number) for number in range(len(said))]
    return [
        Event("slack:C1", f"{time.timestamp():.6f}", f"slack:{who}", time, text, reply_to)
        for (who, text), time in zip(said, times, strict=True)
    ]


def changes(fresh, earlier=(), todos=()):
    return extract_and_check(Week(Team("t"), ROSTER, fresh, earlier, todos), BuiltinExtractor()).changes


@pytest.mark.parametrize(
    ("lines", "owner", "word"),
    [
        (["tom: I'll send the budget to finance"], "tom", "budget"),
        (["tom: I'll book the venue for the party."], "tom", "venue"),
        (["tom: I'll update the pricing page screenshots."], "tom", "screenshots"),
        (["tom: I will write the release notes"], "tom", "release notes"),
        (["tom: I'm going to fix the login bug tomorrow"], "tom", "login"),
        (["tom: TODO: renew the domain by Friday"], None, "domain"),
        (["ana: Tom, can you review the contract?", "tom: sure"], "tom", "contract"),
        (["ana: Tom will prepare the slides by Thursday"], "tom", "slides"),
        (["ana: Can someone order more paper?", "tom: I'll take it"], "tom", "paper"),
        (["li: 我来写发布公告"], "li", "公告"),
        (["li: 我明天把合同发给客户"], "li", "合同"),
        (["wang: 小李，下周三前修复注册页的跳转问题，可以吗？", "li: 好的，没问题"], "li", "注册页"),
        (["wang: 誰能更新一下價格頁的截圖？", "li: 我來吧"], "li", "截圖"),
    ],
)
def test_plain_work_is_found(lines, owner, word):
    [change] = changes(events(lines, MONDAY))
    assert word in change.after.title
    if owner:
        assert change.after.owner == f"slack:{owner}"
        assert not change.needs_decision


@pytest.mark.parametrize(
    "lines",
    [
        ["tom: I'll grab lunch, back in 30"],
        ["tom: I'll be late tomorrow"],
        ["tom: I sent the report last week"],
        ["tom: If we had time I would redo the logo"],
        ["ana: Tom, can you write the newsletter?", "tom: sorry, I can't"],
        ["li: 我先去吃个饭"],
    ],
)
def test_plain_talk_is_no_work(lines):
    assert changes(events(lines, MONDAY)) == ()


@pytest.mark.parametrize(
    ("promise", "news", "threaded", "field", "value"),
    [
        ("tom: I'll send the budget by Thursday", "tom: Done", True, "status", "done"),
        ("tom: I'll send the budget by Thursday", "tom: shipped", True, "status", "done"),
        ("tom: I'll send the budget by Thursday", "tom: Sent the budget.", False, "status", "done"),
        ("tom: I'll fix the login bug by Friday", "tom: shipped the login fix", False, "status", "done"),
        ("tom: I'll send the budget by Thursday", "ana: cancel that", True, "status", "cancelled"),
        ("tom: I'll send the budget by Thursday", "ana: I'm taking that over", True, "owner", "slack:ana"),
        ("tom: I'll send the budget by Thursday", "tom: moved to Monday", True, "due", "2026-03-16"),
        ("li: 我周四前把预算表发给财务", "li: 搞定了", True, "status", "done"),
    ],
)
def test_plain_news_changes_the_todo(promise, news, threaded, field, value):
    earlier = events([promise], MONDAY)
    [raised] = changes(earlier)
    later = events([news], MONDAY + timedelta(days=2), earlier[0].message if threaded else None)
    [change] = changes(later, earlier, [replace(raised.after, id="T-1")])
    assert change.id == "T-1"
    assert str(getattr(change.after, field)) == value


@pytest.mark.parametrize(
    ("news", "threaded", "closes"),
    [
        ("tom: shipped", True, True),
        ("tom: Sent the budget to finance", False, True),
        ("tom: Done, I sent the budget to finance", False, True),
        ("tom: looked at the budget", False, False),
        ("tom: budget almost done", False, False),
        ("tom: is the budget done?", False, False),
        ("tom: shipped", False, False),  # after somebody else's work was spoken of, it could mean anything
    ],
)
def test_an_owners_outright_report_counts_however_soon_it_comes(news, threaded, closes):
    earlier = events(["tom: I'll send the budget to finance by Thursday", "ana: I'll sign the lease tomorrow"], MONDAY)
    todos = [replace(change.after, id=f"T-{number}") for number, change in enumerate(changes(earlier), 1)]
    later = events([news], MONDAY + timedelta(minutes=3), earlier[0].message if threaded else None)
    sure = [
        change.id for change in changes(later, earlier, todos) if change.kind == "done" and not change.needs_decision
    ]
    assert sure == ["T-1"] * closes
