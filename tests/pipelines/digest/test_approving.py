from concurrent.futures import ThreadPoolExecutor
from dataclasses import replace
from datetime import date

import pytest
import sqlalchemy as sa

from bot.cli.terminal.review_prompt import review_proposal, review_waiting
from bot.cli.terminal.screen import Screen
from domain.changes import Change
from domain.deliveries import DeliveryState
from domain.errors import DeclinedError
from domain.proposals import ProposalState
from pipelines.digest import review
from pipelines.todos import ledger
from tests.support.changes import new_todo, news_of
from tests.support.sample_team import DESIGN, LAUNCH, PRIYA, TEAM, TOM


def test_each_group_gets_one_preview_without_the_chats_words(team, draft):
    assert (team.ledger(), team.dispatches(draft)) == ({}, [])
    team.approve(draft)
    team.release(draft)

    launch, design = team.dispatches(draft)
    assert (launch.address.chat, design.address.chat) == (LAUNCH, DESIGN)
    assert {launch.state, design.state} == {DeliveryState.PREVIEWED}
    assert [block.tag for block in launch.card.blocks if block.tag] == ["T-1", "T-2"]
    assert "I'll" not in launch.card.text


@pytest.mark.parametrize("act", [review.approve, review.reject])
def test_a_decision_on_an_older_revision_is_refused(team, draft, act):
    revised = team.review(review.drop, draft, "T-1")
    with pytest.raises(DeclinedError, match="older revision"):
        team.review(act, draft)
    assert team.stored(draft) == revised


def test_of_simultaneous_approvals_one_counts(team, draft):
    with ThreadPoolExecutor(4) as pool:
        errors = [press.exception() for press in [pool.submit(team.approve, draft) for _ in range(4)]]

    assert sorted(str(error)[:16] for error in errors) == [*["Already approved"] * 3, "None"]
    assert len(team.dispatches(draft)) == 2


def test_yes_to_what_another_run_has_just_approved_is_no_error(team, draft):
    team.review(review.approve, draft)

    assert review_proposal(team.app, Screen(), draft, yes=True).state is ProposalState.RELEASED
    assert (len(team.ledger()), len(team.dispatches(draft))) == (3, 2)


def test_yes_to_what_somebody_has_just_rejected_is_refused(team, draft):
    team.review(review.reject, draft)

    with pytest.raises(DeclinedError, match="rejected"):
        review_proposal(team.app, Screen(), draft, yes=True)
    assert team.ledger() == {}


def test_a_release_that_fails_midway_leaves_nothing_and_the_next_review_finishes_it(team, draft):
    def fail_at_the_second_group(connection, cursor, statement, parameters, *_):
        if statement.startswith("INSERT INTO deliveries") and DESIGN in str(parameters):
            raise OSError("The disk is gone.")

    sa.event.listen(sa.Engine, "before_cursor_execute", fail_at_the_second_group)
    try:
        with pytest.raises(OSError, match="disk is gone"):
            team.approve(draft)
    finally:
        sa.event.remove(sa.Engine, "before_cursor_execute", fail_at_the_second_group)
    assert (team.ledger(), team.dispatches(draft), team.stored(draft).state) == ({}, [], ProposalState.APPROVED)

    review_waiting(team.app, Screen(), TEAM.name, yes=False)
    assert (len(team.ledger()), len(team.dispatches(draft))) == (3, 2)


def test_the_doubtful_is_approved_and_the_invalid_only_once_edited(team):
    heard = team.say(PRIYA, "I might send the budget, book the venue and order the cake.")
    draft = team.draft(
        replace(new_todo(heard, "Send the budget"), confidence=0.4),
        new_todo(heard, "Book the venue", owner="slack:UNOBODY"),
        new_todo(heard, "Order the cake", due=date(1999, 1, 1)),
    )
    assert team.sections(draft) == {"decide": ["T-1", "T-2", "T-3"]}

    team.approve(team.review(review.edit, draft, "T-2", {"owner": "Tom"}))
    assert {name: todo.owner for name, todo in team.ledger().items()} == {"T-1": PRIYA, "T-2": TOM}


def test_a_direct_act_since_the_draft_outranks_it(team, draft):
    team.approve(draft)
    todo = team.ledger()["T-1"]
    team.wait(days=1)
    second = team.draft(news_of(todo, team.say(PRIYA, "Friday instead."), due=date(2026, 3, 13)))
    with team.transaction() as tx:
        ledger.commit(tx, [Change(todo, replace(todo, due=date(2026, 3, 20)))], PRIYA)

    assert [held.todo for held in team.approve(second).held] == ["T-1"]
    assert (team.ledger()["T-1"].due, team.dispatches(second)) == (date(2026, 3, 20), [])
