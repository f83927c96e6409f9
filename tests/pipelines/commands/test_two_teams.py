"""Requests in a chat, or a direct message, that serves two teams. Each has a T-1."""

from dataclasses import replace

import pytest

from storage import events, todos
from tests.support.sample_team import ANA, LAUNCH, PRIYA, TEAM, TOM, march

SALES = replace(TEAM, name="sales", watch=(LAUNCH,), review="telegram:-1008")


@pytest.fixture
def both(team):
    team.serve(SALES, TEAM)
    team.add_todo("Send the budget to Acme", PRIYA)
    team.add_todo("Renew the contract", PRIYA)
    team.serve(TEAM, SALES)
    team.add_todo("Send the budget to finance", PRIYA)
    return team


def ledgers(team):
    return [team.read(todos.every, name) for name in ("launch", "sales")]


def statuses(team):
    return [[todo.status for todo in ledger] for ledger in ledgers(team)]


@pytest.mark.parametrize(
    ("words", "chat"),
    [
        ("done T-1", LAUNCH),
        ("done T-1", PRIYA),
        ("完成 T-1", PRIYA),
        ("due T-1 Friday", LAUNCH),
        ("why T-1", LAUNCH),
        ("please close T-1", PRIYA),
        ("close the budget one", LAUNCH),
        ("the budget is done", PRIYA),
        ("when is the budget due?", LAUNCH),
    ],
)
def test_a_todo_of_either_team_is_asked_about_and_nothing_changes(both, words, chat):
    before = ledgers(both)
    question = both.ask(PRIYA, words, chat=chat)
    assert question.labels == ["launch", "sales"]
    assert "sales · T-1 Send the budget to Acme" in question.text
    assert ledgers(both) == before
    assert not both.read(events.undigested, "launch")
    assert not both.read(events.undigested, "sales")


def test_only_the_askers_first_press_counts(both):
    question = both.ask(PRIYA, "done T-1")
    offline = question.snapshot()
    assert "Priya" in both.press(question, "launch", TOM)
    both.press(question, "sales", PRIYA)
    assert both.press(offline, "launch", PRIYA)
    assert statuses(both) == [["open"], ["done", "open"]]
    assert "Acme" in both.posts[-1].text


def test_a_reply_to_the_question_picks_no_team(both):
    question = both.ask(PRIYA, "done T-1")
    both.ask(PRIYA, "done T-1", under=question)
    assert statuses(both) == [["open"], ["open", "open"]]


def test_a_todo_that_only_one_team_has_needs_no_question(both):
    both.ask(PRIYA, "due T-2 Friday")
    both.press(both.ask(PRIYA, "close the Acme budget one"), "Confirm", PRIYA)
    assert statuses(both) == [["open"], ["done", "open"]]
    assert ledgers(both)[1][1].due == march(13)
    assert not both.read(events.undigested, "launch")


def test_a_name_or_a_reply_picks_the_team(both):
    shown = both.ask(PRIYA, "Sales: show T-1")
    both.ask(PRIYA, "done T-1", under=shown)
    assert statuses(both) == [["open"], ["done", "open"]]


def test_a_todo_that_may_not_be_seen_here_is_not_offered(both):
    both.add_todo("Plan the layoffs", ANA)
    assert "layoffs" not in both.ask(PRIYA, "done T-2", chat=PRIYA).text
    assert statuses(both) == [["open", "open"], ["open", "done"]]


def test_a_review_topic_picks_its_team(team):
    team.serve(replace(TEAM, review_topic="7"), replace(SALES, review=TEAM.review, review_topic="8"))
    digest = team.ask(ANA, "digest", chat=TEAM.review, topic="8")
    assert (digest.topic, digest.key.partition(":")[0]) == ("8", "sales")
