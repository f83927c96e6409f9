"""Reminders by direct message, and what happens when one cannot be delivered."""

import pytest

from domain.errors import RefusedError, UnconfirmedError
from tests.support.sample_team import DESIGN, LAUNCH, PRIYA, TOM, march


@pytest.fixture
def team(team):
    team.dispatch(("Book the venue", TOM, march(13)), ("Send the budget", PRIYA, march(13)))
    team.dispatch(("Draw the logo", TOM, march(13)), chat=DESIGN)
    team.wait_until(march(12), 7)
    return team


def todos_by_chat(sent):
    posts = [post for posts in sent.values() for post in posts]
    return sorted((post.chat, [block.tag for block in post.card.blocks if block.tag]) for post in posts)


def fail_direct_messages(team, error):
    def post(address, card, key, real=team.platform.post):
        if address.chat == TOM:
            raise error
        return real(address, card, key)

    def find(*_):
        raise UnconfirmedError("no history")

    team.platform.post, team.platform.find = post, find


@pytest.mark.parametrize("words", ["remind me privately", "send my reminders by DM", "私信提醒我", "私訊提醒我"])
def test_a_person_chooses_one_direct_message_for_all_their_groups(team, words):
    assert "press Start" in team.ask(TOM, words).text
    assert todos_by_chat(team.reminders_until(march(13))) == [(LAUNCH, ["T-2"]), (TOM, ["T-1", "T-3"])]


@pytest.mark.parametrize("words", ["remind me in the group", "在群里提醒我", "在群組提醒我"])
def test_a_persons_choice_outranks_the_teams(team, words):
    team.configure(direct_reminders=True)
    assert "press Start" not in team.ask(TOM, "remind me privately", chat=TOM).text
    assert "in the group" in team.ask(TOM, words).text
    assert todos_by_chat(team.reminders_until(march(13))) == [(LAUNCH, ["T-1"]), (DESIGN, ["T-3"]), (PRIYA, ["T-2"])]


def test_a_refused_direct_message_goes_once_to_each_todos_own_group(team):
    team.configure(direct_reminders=True)
    fail_direct_messages(team, RefusedError("blocked by the user"))
    assert todos_by_chat(team.reminders_until(march(16))) == [(LAUNCH, ["T-1"]), (DESIGN, ["T-3"]), (PRIYA, ["T-2"])]


def test_a_direct_message_that_may_have_arrived_is_not_repeated_in_the_group(team):
    team.configure(direct_reminders=True)
    fail_direct_messages(team, UnconfirmedError("timed out"))
    assert todos_by_chat(team.reminders_until(march(16))) == [(PRIYA, ["T-2"])]
