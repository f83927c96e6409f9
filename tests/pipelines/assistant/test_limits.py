"""What counts as a request, how often one may ask, and what a day's answers may cost."""

from datetime import timedelta

import pytest

from tests.support.fake_platform import Post
from tests.support.sample_team import ANA, LAUNCH, PRIYA, TOM


@pytest.fixture
def team(team):
    team.pace = timedelta(milliseconds=10)
    team.start_model()
    return team


def test_a_flood_gets_one_notice_and_holds_up_nobody_else(team):
    team.restart(weekloop_mention_rate=3)
    team.wait(seconds=59.955)  # across the turn of a minute
    answers = [team.ask(TOM, "my todos") for _ in range(7)]
    assert [answer and "wait a minute" in answer.text for answer in answers] == [False] * 3 + [True] + [None] * 3
    assert "No open todos" in team.ask(PRIYA, "my todos").text
    team.wait(seconds=61)
    assert "No open todos" in team.ask(TOM, "my todos").text


def test_questions_have_a_lower_rate_than_commands(team):
    team.restart(weekloop_question_rate=2)
    team.model.script = "Which one?"
    answers = [team.ask(TOM, f"what about plan {letter}?") for letter in "abcd"]
    assert [answer and "wait a minute" in answer.text for answer in answers] == [False, False, True, None]
    assert len(team.model.requests) == 2
    assert "No open todos" in team.ask(TOM, "my todos").text


def test_past_the_days_tokens_a_question_is_only_searched_for(team):
    team.restart(weekloop_answer_budget=10)
    team.model.script = "Which one?"
    team.say(TOM, "the venue is booked")
    assert team.ask(ANA, "how is the venue?").text == "Which one?"
    capped = team.ask(PRIYA, "how about the venue?").text
    assert "used up" in capped
    assert "the venue is booked" in capped
    team.wait(days=1)
    assert team.ask(PRIYA, "how about the venue?").text == "Which one?"


def test_a_forward_or_an_edit_is_no_command(team):
    team.add_todo("Book the venue", TOM)
    team.say(TOM, "done T-1", forwarded=True, request="done T-1", chat=TOM)
    team.ask(TOM, "done T-1", edited=team.now)
    assert team.todo("T-1").is_open
    assert not team.posts


def test_a_reply_to_a_message_whose_id_is_unknown_does_not_name_the_bot(team):
    assert team.ask(TOM, "can someone help?", under=Post(LAUNCH, "999", None)) is None
    assert not team.model.requests


def test_a_follow_up_that_overtakes_the_record_of_its_answer_waits_for_it(team):
    post = team.platform.post

    def overtaken(*arguments):
        team.platform.post = post
        message = post(*arguments)
        team.say(ANA, "the red one", request="the red one", reply_to=message)
        return message

    team.platform.post = overtaken
    team.ask(ANA, "how is the plan?", "Which one?", "Red as in late?")
    team.wait(seconds=1)
    assert [each.text for each in team.posts] == ["Which one?", "Red as in late?"]
