"""An operation follows the same rule whether it is a chat command or a step of a plan."""

import pytest

from tests.support.ledgers import busy_week
from tests.support.model.server import calls
from tests.support.sample_team import ANA, PRIYA, REVIEW, TOM, march


def in_chat(team, command, **_):
    return team.ask(TOM, command)  # an approver would be asked to confirm it there


def in_a_plan(team, _, **step):
    team.start_model()
    plan = team.ask(ANA, "sort that out as we discussed", calls("propose_change", **step), "ok")
    if "Confirm" in plan.labels:
        team.press(plan, "Confirm", ANA, "There is no other way.")
    return plan


@pytest.mark.parametrize("ask", [in_chat, in_a_plan])
def test_the_same_title_and_owner_are_new_work_only_with_another_date(team, ask):
    def add(day):
        step = {"action": "create", "todos": [], "title": "Send the report", "owner": "Tom", "due": day}
        return ask(team, f"add todo: Tom to send the report by {day}", **step)

    team.add_todo("Send the report", TOM, due=march(13))
    assert "T-1" in add("2026-03-13").text
    assert team.posts_in(REVIEW) == []

    add("2026-03-20")
    (proposal,) = team.posts_in(REVIEW)
    team.press(proposal, "Approve all", ANA)
    assert [(todo.title, todo.owner, todo.due) for todo in team.ledger().values()] == [
        ("Send the report", TOM, march(13)),
        ("Send the report", TOM, march(20)),
    ]


@pytest.mark.parametrize(("ask", "answer"), [(in_chat, "already"), (in_a_plan, "Here is what I did")])
def test_assigning_back_to_the_owner_while_a_handover_waits_opens_no_proposal(team, ask, answer):
    team.add_todo("Book the venue", TOM)
    team.ask(PRIYA, "assign T-1 to me")
    (handover,) = team.posts_in(REVIEW)
    as_it_was = handover.snapshot()

    assert answer in ask(team, "assign T-1 to Tom", action="assign", todos=["T-1"], owner="Tom").text

    assert team.posts_in(REVIEW) == [as_it_was]
    assert team.todo("T-1").owner == TOM


def test_blocked_is_news_so_the_count_of_silent_digests_starts_again(team):
    sent = team.dispatch(("Book the venue", TOM, None), ("Order the cake", TOM, None))
    for _ in range(3):
        team.approve(busy_week(team))
    assert (team.todo("T-1").carried, team.todo("T-2").carried) == (3, 3)

    team.press(sent, "Blocked", TOM, todo="T-1")

    assert (team.todo("T-1").blocked, team.todo("T-1").carried) == (True, 0)
    assert busy_week(team).stale == ("T-2",)
