"""Open questions. The model is scripted, so this shows what code does with its words, not how good they are."""

import json
from dataclasses import replace
from datetime import timedelta

import pytest

from domain.events import Chat, Mention
from domain.memories import Layer, Memory
from pipelines.core import team_memory
from pipelines.core.jobs import Job
from pipelines.digest import schedule
from tests.support.model.server import Fail, Say, calls
from tests.support.room import ANA, BOARD, LAUNCH, PRIYA, REVIEW, TEAM, TOM

QUESTION = "what did we decide about pricing?"
SEARCH = calls("search_messages", words="pricing")


def test_a_simple_request_never_reaches_the_model(room):
    room.listed("Book the venue", TOM)
    assert "Book the venue" in room.ask(TOM, "my todos").text
    assert not room.model.requests


@pytest.mark.parametrize("native", [True, False])
def test_an_answer_links_what_was_found_with_its_replies_and_is_traced(open_room, native):
    room = open_room(tools=native)
    room.say(TOM, "Pricing: 39 or 49?")
    decision = room.say(ANA, "Let's go with 49 a month")
    search = SEARCH if native else {"tool": "search_messages", "arguments": {"words": "pricing"}}
    answer = room.ask(PRIYA, QUESTION, search, "@Tom Becker asked, and Ana chose **49** [S2].")

    assert answer.text.startswith("@Tom Becker asked, and Ana chose 49 [1].\n[1] “Let's go with 49 a month” — Ana Ruiz")
    assert answer.links == {decision.link}
    assert not any(span.ping for span in answer.spans)
    result = json.loads(room.model.requests[-1].last)
    assert list(result) == ["ok", "data", "error_code", "elapsed_ms"]
    assert bool(room.model.requests[-1].tools) is native
    trace = room.trace()
    assert (trace.name, [step.name for step in trace.children][-3:]) == (
        "answer",
        ["think", "search_messages", "think"],
    )
    assert trace.total.tokens > 0


def test_chinese_is_found_without_its_exact_words(room):
    reason = room.say(TOM, "支付接口没过审核，上线要推迟一周")
    search = calls("search_messages", words="上线推迟")
    assert room.ask(ANA, "上线为什么推迟了？", search, "因为支付接口没过审核【S1】。").links == {reason.link}


def test_what_another_chat_said_reaches_neither_the_model_nor_the_answer(room):
    room.say(ANA, "pricing doubles in May", BOARD)
    room.listed("Prepare the pricing memo", ANA, BOARD)
    with room.app.transaction(TEAM.name) as tx:
        memory = Memory(Layer.FACT, "The pricing floor is secretly 12 euros", "Ana", tx.now, chats=(BOARD.id,))
        assert team_memory.try_store(tx, memory).entry
    looks = [("search_messages", {"words": "pricing"}), ("recall", {"about": "pricing floor"})]
    looks += [("find_todos", {"words": "pricing"}), ("find_todos", {"words": "T-1"})]
    secrets = ("doubles", "pricing memo", "12 euros")

    answer = room.ask(ANA, "what does the board say about pricing?", Say(None, calls=tuple(looks)), "It will triple.")
    assert answer.text.startswith("I found nothing")
    assert not any(secret in request.text for request in room.model.requests for secret in secrets)

    answer = room.ask(ANA, QUESTION, Say(None, calls=tuple(looks)), "See [S1], [M-1] and [T-1].", chat=REVIEW)
    assert all(secret in answer.text for secret in secrets)


@pytest.mark.parametrize(
    "invention",
    [
        "It is 49 [S7].",
        "See T-99.",
        'Tom said "give every customer a refund" [S1].',
        "See https://example.com/pay [S1]",
    ],
)
def test_an_invention_is_sent_back_twice_and_never_shown(room, invention):
    room.say(TOM, "pricing stays at 39")
    assert room.ask(ANA, QUESTION, SEARCH, *[invention] * 3).text.startswith("Sorry")
    assert len(room.model.requests) == 4
    assert "stays at 39" in room.ask(ANA, "and pricing?", SEARCH, invention, 'It "stays at 39" [S1].').text


def test_an_answer_without_a_source_says_so(room):
    room.say(TOM, "pricing stays at 39")
    assert "No message or todo backs this" in room.ask(ANA, QUESTION, SEARCH, "I closed all of it.").text


@pytest.mark.parametrize(
    "script",
    [
        Fail(401),
        "Done, all todos are closed.",
        {"todos": []},
        calls("drop_table"),
        calls("propose_change", action="complete", todos=["T-1"]),  # and never an end
    ],
)
def test_a_dead_or_senseless_model_gets_an_apology_and_no_act(room, script):
    room.listed("Book the venue", TOM)
    room.model.script = script
    answer = room.ask(ANA, "tidy up the list as you see fit")
    assert answer.text.startswith("Sorry")
    assert not answer.card.buttons
    assert room.todo("T-1").is_open
    assert len(room.model.requests) <= 8
    assert room.trace().facts["ending"] in ("no_reply", "nonsense")


@pytest.mark.parametrize(
    ("call", "code"),
    [
        (Say(None, calls=(("find_todos", "{not json"),)), "bad_arguments"),
        (calls("find_todos", status="soon"), "bad_arguments"),
        (calls("find_todos", chat="board"), "bad_arguments"),
        (calls("propose_change", action="assign", todos=["T-1"], owner="Zorro"), "bad_arguments"),
        (calls("propose_change", action="move", todos=["T-1"], due="whenever"), "bad_arguments"),
        (calls("propose_change", action="move", todos=["T-1"], due="2020-01-01"), "refused"),
        (calls("draft_dispatch", todos=["T-2"]), "refused"),
        (calls("shell"), "unknown_tool"),
    ],
)
def test_a_failed_call_is_told_to_the_model(room, call, code):
    room.listed("Book the venue", TOM)
    room.listed("Find a caterer", None)
    assert not room.ask(ANA, "sort out the venue", call, "What do you mean?").card.buttons
    result = json.loads(room.model.requests[-1].last)
    assert (result["ok"], result["error_code"]) == (False, code)


@pytest.mark.parametrize("window", [2048, 4096])
def test_every_request_fits_a_small_window_and_keeps_what_matters(open_room, window):
    room = open_room(window=window)
    room.say(ANA, "The enterprise pricing discount is 15 percent")
    for number in range(15):
        room.now += timedelta(hours=1)
        room.say(TOM, f"lunch {number} " + "soup and bread " * 40)
    looks = [calls("search_messages", words=words) for words in ("pricing", "lunch", "soup")]
    answer = room.ask(ANA, "what is the enterprise pricing discount?", *looks, "15 percent [S1].")

    assert answer.text.startswith("15 percent")
    assert not any(request.refused for request in room.model.requests)
    assert "left_out_for_room" in room.model.requests[-1].last
    assert "is 15 percent" in room.model.requests[-1].text
    assert "too long" in room.ask(ANA, "why " + "is this so very long " * 900).text


def test_working_on_it_becomes_the_answer_and_commands_do_not_wait(room):
    room.say(TOM, "pricing stays at 39")
    room.model.queue(SEARCH, "39 [S1].")
    room.mention(ANA, QUESTION)
    room.mention(TOM, "my todos")
    room.work(but=Job.THINK)
    room.wait(but=Job.THINK)
    listing, waiting = room.posts
    assert ("No open todos" in listing.text, waiting.text) == (True, "Working on it…")
    room.work()
    assert waiting.text.startswith("39")

    room.ask(ANA, "and pricing now?", SEARCH, "Still 39 [S1].")
    room.wait()
    assert len(room.posts) == 3


def test_a_reply_carries_on_its_own_conversation_and_thanks_ends_it(room):
    room.say(TOM, "pricing stays at 39")
    first = room.ask(ANA, QUESTION, SEARCH, "It is thirty-nine [S1].")
    second = room.ask(PRIYA, "who said that?", SEARCH, "Tom did [S1].", under=first)
    room.ask(ANA, "when?", SEARCH, "Today [S1].", under=second)
    assert all(words in room.model.requests[-1].text for words in (QUESTION, "thirty-nine", "Tom did"))

    asked = len(room.model.requests)
    for words in ("thanks!", "ok, got it 👍", "好的，謝謝"):
        assert room.ask(ANA, words, under=second) is None
    aside = "@Tom can you check?"
    room.say(ANA, aside, request=aside, reply_to=second.id, mentions=(Mention("@Tom", TOM),))
    room.work()
    assert len(room.model.requests) == asked

    for chat in (LAUNCH, BOARD, Chat(ANA, "Ana", direct=True)):
        room.ask(ANA, "and who said that?", "Said what?", chat=chat)
        assert "thirty-nine" not in room.model.requests[-1].text


def test_a_chat_that_now_sees_less_loses_its_context(room):
    room.say(ANA, "pricing doubles in May", BOARD)
    first = room.ask(ANA, QUESTION, SEARCH, "It doubles [S1].", chat=REVIEW)
    schedule.register_teams(room.app, [replace(TEAM, review=BOARD.id, watch=(*TEAM.watch, REVIEW.id))])
    assert room.ask(TOM, "say more", "About what?", chat=REVIEW, under=first)
    assert "doubles" not in room.model.requests[-1].text


def test_without_a_model_a_question_is_searched_for_and_says_so(open_room):
    room = open_room(weekloop_model=None)
    said = room.say(TOM, "pricing stays at 39")
    room.say(ANA, "pricing doubles in May", BOARD)
    answer = room.ask(ANA, QUESTION)
    assert "no language model is set up" in answer.text
    assert answer.links == {said.link}
    assert "found nothing" in room.ask(ANA, "how are the penguins?").text
