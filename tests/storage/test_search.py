from datetime import UTC, datetime

import pytest
from sqlmodel import select

from agent.language.search_words import Query, index_words
from domain.events import Event
from storage import events, search

NOW = datetime(2026, 3, 11, tzinfo=UTC)
TEXTS = ["Two invoices for the Café", "下週的預算還沒批", "预计算力不够", "Q3报价单 sent", "x" * 5000, "算了，预算"]


@pytest.fixture
def session(session):
    for team in ("ours", "theirs"):
        heard = [Event(f"slack:C{n % 2}", str(n), None, NOW, text) for n, text in enumerate(TEXTS)]
        search.index(session, team, events.save(session, team, heard, NOW).added, index_words)
    return session


def found(session, words, chats=None):
    query = Query.of(words)
    return sorted(int(e.message) for e in search.find(session, "ours", chats, query.words, query.beginnings, 10))


@pytest.mark.parametrize(
    ("words", "messages"),
    [
        ("INVOICE cafe", [0]),
        ("invoice budget", []),
        ("预算", [1, 5]),
        ("預算", [1, 5]),
        ("批", [1]),
        ("算", [1, 2, 5]),
        ("q3 報價", [3]),
        ("""the "café's" (invoice*) -""", [0]),
    ],
)
def test_words_are_found_in_either_script_and_any_case(session, words, messages):
    assert found(session, words) == messages


def test_a_search_stays_within_its_chats(session):
    assert found(session, "算", ["slack:C0"]) == [2]
    assert found(session, "算", []) == []


def test_chinese_has_to_stand_together():
    assert Query.of("报价单").matches("新的報價單")
    assert not Query.of("报价单").matches("报价和价单")


def test_removed_events_are_not_found_until_the_index_is_rebuilt(session):
    search.remove(session, session.exec(select(events.EventRow.id).where(events.EventRow.message == "1")).all())
    assert found(session, "预算") == [5]
    events.mark_deleted(session, "ours", "slack:C1", "5")
    search.rebuild(session, index_words)
    assert found(session, "预算") == [1]
