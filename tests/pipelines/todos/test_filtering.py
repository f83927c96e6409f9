"""A filter's fields combine freely, and never reach past what a chat may see."""

from datetime import date

from domain.events import Chat
from domain.people import UNMATCHED
from domain.todo_filter import Mark, Period, TodoFilter
from domain.todos import Status
from pipelines.todos.filtering import find_todos
from pipelines.todos.visibility import Visibility
from tests.support.changes import news_of
from tests.support.sample_team import ANA, DESIGN, LAUNCH, PRIYA, REVIEW, TOM, march

DONE = frozenset({Status.DONE})


def found(team, chat=REVIEW, **fields):
    with team.transaction(write=False) as tx:
        return [todo.number for todo in find_todos(tx, Visibility(tx, Chat(chat, ""), ANA), TodoFilter(**fields))]


def test_every_field_narrows_the_list(team):
    team.add_todo("Book the venue", TOM, due=march(13), blocked=True, requester=ANA, accepted=True)
    team.add_todo("Send the budget", PRIYA, due=march(5), urgent=True, co_owners=(TOM,), accepted=True)
    team.add_todo("Draw the venue map", None, chat=DESIGN)
    team.add_todo("Order badges", f"{UNMATCHED}Omar", due=march(20))
    assert found(team) == [2, 1, 4, 3]
    assert found(team, owners=(TOM,)) == [2, 1]
    assert found(team, owners=(PRIYA, f"{UNMATCHED}Omar")) == [2, 4]
    assert found(team, other_than=(TOM,)) == [4, 3]
    assert found(team, requesters=(ANA,)) == [1]
    assert found(team, words="venue", chats=(DESIGN,)) == [3]
    assert found(team, due=Period(march(9), march(15))) == [1]
    assert found(team, raised=Period(last=march(8))) == []
    assert found(team, owners=(TOM,), without=frozenset({Mark.BLOCKED})) == [2]
    marked = {mark.value: listed for mark in Mark if (listed := found(team, marks=frozenset({mark})))}
    assert marked == {
        "overdue": [2],
        "blocked": [1],
        "at_risk": [2, 1],
        "unowned": [3],
        "undated": [3],
        "urgent": [2],
        "unaccepted": [4],
    }


def test_work_is_closed_on_the_day_that_it_was_reported_even_before_approval(team):
    team.add_todo("Book the venue", TOM)
    budget = team.add_todo("Send the budget", PRIYA)
    team.ask(TOM, "done T-1")
    team.wait_until(march(11))
    team.digest(news_of(budget, team.say(PRIYA, "The budget is sent"), status=Status.DONE))
    assert found(team, statuses=DONE, closed=Period(date.min, march(10))) == [1]
    assert found(team, statuses=DONE, closed=Period(march(11))) == [2]
    assert found(team, marks=frozenset({Mark.WAITING})) == [2]


def test_a_chat_finds_only_its_own_and_cannot_learn_where_a_todo_came_from(team):
    team.add_todo("Draw the map", TOM, chat=DESIGN)
    team.add_todo("Pick the font", TOM, chat=DESIGN, sent_to=(LAUNCH,))
    assert found(team, LAUNCH) == [2]
    assert found(team, LAUNCH, chats=(DESIGN,)) == []
