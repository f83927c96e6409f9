"""What counts as a request, how often one may ask, and what a day's answers may cost."""

from datetime import timedelta

from domain.events import Chat
from tests.support.room import ANA, PRIYA, TOM, Post


def test_a_flood_gets_one_notice_and_holds_up_nobody_else(open_room):
    room = open_room(weekloop_mention_rate=3)
    room.now += timedelta(seconds=59.955)  # across the turn of a minute
    answers = [room.ask(TOM, "my todos") for _ in range(7)]
    assert [answer and "wait a minute" in answer.text for answer in answers] == [False] * 3 + [True] + [None] * 3
    assert "No open todos" in room.ask(PRIYA, "my todos").text
    room.now += timedelta(seconds=61)
    assert "No open todos" in room.ask(TOM, "my todos").text


def test_questions_have_a_lower_rate_than_commands(open_room):
    room = open_room(weekloop_question_rate=2)
    room.model.script = "Which one?"
    answers = [room.ask(TOM, f"what about plan {letter}?") for letter in "abcd"]
    assert [answer and "wait a minute" in answer.text for answer in answers] == [False, False, True, None]
    assert len(room.model.requests) == 2
    assert "No open todos" in room.ask(TOM, "my todos").text


def test_past_the_days_tokens_a_question_is_only_searched_for(open_room):
    room = open_room(weekloop_answer_budget=10)
    room.model.script = "Which one?"
    room.say(TOM, "the venue is booked")
    assert room.ask(ANA, "how is the venue?").text == "Which one?"
    capped = room.ask(PRIYA, "how about the venue?").text
    assert "used up" in capped
    assert "the venue is booked" in capped
    room.now += timedelta(days=1)
    assert room.ask(PRIYA, "how about the venue?").text == "Which one?"


def test_a_forward_or_an_edit_is_no_command(room):
    room.listed("Book the venue", TOM)
    room.say(TOM, "done T-1", Chat(TOM, "Tom", direct=True), "done T-1", forwarded=True)
    room.mention(TOM, "done T-1", edited=room.now)
    room.work()
    assert room.todo("T-1").is_open
    assert not room.posts


def test_a_reply_to_a_message_whose_id_is_unknown_does_not_name_the_bot(room):
    assert room.ask(TOM, "can someone help?", under=Post("", "999", None)) is None
    assert not room.model.requests


def test_a_follow_up_that_overtakes_the_record_of_its_answer_waits_for_it(room):
    post = room.post

    def overtaken(*arguments):
        room.post = post
        message = post(*arguments)
        room.say(ANA, "the red one", request="the red one", reply_to=message)
        room.work()
        return message

    room.post = overtaken
    room.ask(ANA, "how is the plan?", "Which one?", "Red as in late?")
    room.wait()
    assert [each.text for each in room.posts] == ["Which one?", "Red as in late?"]
