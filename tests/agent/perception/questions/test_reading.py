"""Each request of requests.toml is read as its heading says.

A heading has the intent; the status unless it is open; people; `due:9-15` and the like for days of March; `+mark`,
`-mark` and `?mark` for all, none and one of the marks; and `about:` with a word of the title that the subject names.
"""

import random
import re
import tomllib
from datetime import UTC, date, datetime
from pathlib import Path

import pytest

from agent.language.title_match import match_titles
from agent.perception.questions.known import Known
from agent.perception.questions.reading import read_question
from agent.perception.questions.vocabulary import meanings
from domain.events import Chat, Event
from domain.people import Person
from domain.questions import Intent
from domain.requests import Request
from domain.teams import Team
from domain.todos import Status

NOW = datetime(2026, 3, 11, 9, tzinfo=UTC)
NAMES = {"ana": "Ana Ruiz", "bo": "Bo Lindqvist", "priya": "Priya Nair", "tom": "Tom Becker", "omar": "Omar"}
NAMES |= {"will": "Will Adeyemi", "wang": "王德海", "li": "李娜", "chen": "陈志强"}
TITLES = {
    "venue": "Book the venue",
    "budget": "Send the budget to finance",
    "status": "Update the status page",
    "fee": "Draft the late fee policy",
    "contract": "Get the Acme contract signed",
    "pricing": "Review pricing tiers",
    "onboarding": "Prepare new hire onboarding",
    "dashboard": "Build the sales dashboard",
    "需求": "写需求文档",
    "login": "Fix the login bug",
    "报价": "给客户发报价单",
    "上线": "小程序上线",
    "还款": "整理还款计划",
    "发布会": "确认发布会场地",
    "合同": "审核供应商合同",
}
PEOPLE = [Person((key,), name) for key, name in NAMES.items()]
KNOWN = Known(Team("launch"), PEOPLE, {"design": "design", "market": "市场群"}, list(TITLES.values()))
BATCHES = tomllib.loads(Path(__file__).with_name("requests.toml").read_text(encoding="utf-8"))


def read(text):
    return read_question(Request(Chat("here", ""), Event("here", "1", "ana", NOW, text), "ana", text), KNOWN)


def days(period):
    ends = (period.first, period.last)
    return "-".join("" if day in (date.min, date.max) else str((day - date(2026, 2, 28)).days) for day in ends)


def described(question):
    wanted, subject = question.wanted, question.subject
    matches = zip(TITLES, match_titles(subject, list(TITLES.values())), strict=True)
    about = max(((match.share, key) for key, match in matches if match), default=(0, None))[1]
    is_lost = subject and not about and not question.stands_alone and question.intent in ("todos", "who", "why")
    if question.intent in (Intent.ORDER, Intent.UNKNOWN) or is_lost:
        return {"not", "a", "question"}
    statuses = {"any"} if wanted.statuses == set(Status) else set() if wanted.statuses == {"open"} else wanted.statuses
    people = {"owner": wanted.owners, "except": wanted.other_than, "requester": wanted.requesters, "chat": wanted.chats}
    periods = {"due": wanted.due, "closed": wanted.closed, "raised": wanted.raised, "on": question.period}
    marks = {"+": wanted.marks, "-": wanted.without, "?": wanted.any_marks}
    return {
        str(question.intent),
        *map(str, statuses - {"any"} if subject or question.todos else statuses),
        *(f"{name}:{','.join(sorted(ids))}" for name, ids in people.items() if ids),
        *(f"{name}:{days(period)}" for name, period in periods.items() if period),
        *(sign + mark for sign, its in marks.items() for mark in its),
        *(f"id:{todo.removeprefix('T-')}" for todo in question.todos),
        *([f"about:{about or subject}"] if subject else []),
    }


def requests_of(batch):
    return {
        text.strip(): heading for heading, texts in BATCHES[batch].items() for text in re.split("[|\n]", texts) if text
    }


def misread(batch):
    readings = ((text, heading, described(read(text))) for text, heading in requests_of(batch).items())
    return [
        f"{text}: {' '.join(sorted(got))}, not {heading}"
        for text, heading, got in readings
        if got != set(heading.split())
    ]


@pytest.mark.parametrize("batch", BATCHES)
def test_requests_are_read_as_they_were_meant(batch):
    assert misread(batch) == []


@pytest.mark.parametrize("text", ["what's due this week", "how many are overdue for Bo", "这周谁有逾期"])
def test_a_reading_is_sure_when_every_word_has_its_place(text):
    assert read(text).is_sure


@pytest.mark.parametrize(
    "text",
    [
        "whats due thsi week",
        "what's due this week for the offsite",
        "which of those are overdue",
        "list what is overdue and nudge the owners",
        "summarise Bo's overdue todos",
        "what is overdue if Bo is away",
        "what is not due this week",
    ],
)
def test_a_reading_is_unsure_when_a_word_is_corrected_or_left_over(text):
    assert not read(text).is_sure


def test_any_string_of_known_words_is_read_without_failing():
    chance = random.Random(15)
    words = [" ".join(entry) if entry[0].isascii() else "".join(entry) for entry in meanings()]
    others = [
        "bo",
        "小王",
        "T-3",
        "#design",
        "by friday",
        "after",
        "over 999 months",
        "13月",
        "2月30日",
        "上周",
        "之后",
        "|",
    ]
    for _ in range(300):
        question = read(chance.choice(["", " "]).join(chance.choices([*words, *others * 60], k=chance.randint(1, 6))))
        periods = filter(None, (question.period, question.wanted.due, question.wanted.closed, question.wanted.raised))
        assert all(period.first <= period.last for period in periods)
