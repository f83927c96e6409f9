"""Open questions. The model is scripted, so this shows what code does with its words, not how good they are."""

import json
from datetime import timedelta

import pytest

from domain.events import Mention
from domain.memories import Layer, Memory
from pipelines.assistant.questions import WORKING_NOTICE_SECONDS
from pipelines.core import team_memory
from pipelines.core.jobs import Job
from tests.support.model.server import Fail, Say, calls
from tests.support.sample_team import ANA, DESIGN, LAUNCH, PRIYA, REVIEW, TOM

QUESTION = "what did we decide about pricing?"
SEARCH = calls("search_messages", words="pricing")


@pytest.fixture
def team(team):
    team.start_model()
    return team


def test_a_simple_request_never_reaches_the_model(team):
    team.add_todo("Book the venue", TOM)
    assert "Book the venue" in team.ask(TOM, "my todos").text
    assert not team.model.requests


@pytest.mark.parametrize("native", [True, False])
def test_an_answer_links_what_was_found_with_its_replies_and_is_traced(team, native):
    team.start_model(tools=native)
    team.say(TOM, "Pricing: 39 or 49?")
    decision = team.say(ANA, "Let's go with 49 a month")
    search = SEARCH if native else {"tool": "search_messages", "arguments": {"words": "pricing"}}
    answer = team.ask(PRIYA, QUESTION, search, "@Tom Becker asked, and Ana chose **49** [S2].")

    assert answer.text.startswith("@Tom Becker asked, and Ana chose 49 [1].\n[1] “Let's go with 49 a month” — Ana Ruiz")
    assert answer.links == {decision.link}
    assert not any(span.ping for span in answer.spans)
    result = json.loads(team.model.requests[-1].last)
    assert list(result) == ["ok", "data", "error_code", "elapsed_ms"]
    assert bool(team.model.requests[-1].tools) is native
    trace = team.trace()
    assert (trace.name, [step.name for step in trace.children][-3:]) == (
        "answer",
        ["think", "search_messages", "think"],
    )
    assert trace.total.tokens > 0


def test_chinese_is_found_without_its_exact_words(team):
    reason = team.say(TOM, "支付接口没过审核，上线要推迟一周")
    search = calls("search_messages", words="上线推迟")
    assert team.ask(ANA, "上线为什么推迟了？", search, "因为支付接口没过审核【S1】。").links == {reason.link}


def test_what_another_chat_said_reaches_neither_the_model_nor_the_answer(team):
    team.say(ANA, "pricing doubles in May", chat=DESIGN)
    team.add_todo("Prepare the pricing memo", ANA, chat=DESIGN)
    with team.transaction() as tx:
        memory = Memory(Layer.FACT, "The pricing floor is secretly 12 euros", "Ana", tx.now, chats=(DESIGN,))
        assert team_memory.try_store(tx, memory).entry
    looks = [("search_messages", {"words": "pricing"}), ("recall", {"about": "pricing floor"})]
    looks += [("find_todos", {"words": "pricing"}), ("find_todos", {"words": "T-1"})]
    secrets = ("doubles", "pricing memo", "12 euros")

    answer = team.ask(ANA, "what does design say about pricing?", Say(None, calls=tuple(looks)), "It will triple.")
    assert answer.text.startswith("I found nothing")
    assert not any(secret in request.text for request in team.model.requests for secret in secrets)

    answer = team.ask(ANA, QUESTION, Say(None, calls=tuple(looks)), "See [S1], [M-1] and [T-1].", chat=REVIEW)
    assert all(secret in answer.text for secret in secrets)


@pytest.mark.parametrize(
    "invention",
    [
        "It is 49 [S7].",
        "See T-99.",
        "It stays at 59 [S1].",
        "Priya keeps it at 39 [S1].",
        "It stays at 39 until 30 April [S1].",
        'Tom said "give every customer a refund" [S1].',
        "See https://example.com/pay [S1]",
    ],
)
def test_an_invention_is_sent_back_twice_and_never_shown(team, invention):
    team.say(TOM, "pricing stays at 39")
    assert team.ask(ANA, QUESTION, SEARCH, *[invention] * 3).text.startswith("Sorry")
    assert len(team.model.requests) == 4
    assert "stays at 39" in team.ask(ANA, "and pricing?", SEARCH, invention, 'It "stays at 39" [S1].').text


def test_a_wrong_figure_is_named_to_the_model_and_in_the_trace(team):
    team.say(TOM, "pricing stays at 39")
    team.ask(ANA, QUESTION, SEARCH, "It is 93 [S1].", "It is 39 [S1].")
    assert team.model.requests[-1].last.startswith("No result has the number 93.")
    assert any("number 93" in step.facts.get("findings", "") for step in team.trace().children)


def test_a_reply_that_needs_no_look_up_is_shown_and_a_claim_about_the_team_is_sent_back(team):
    answer = team.ask(ANA, "how would one say deadline in Chinese?", "It is 截止日期.")
    assert (answer.text.splitlines()[0], len(team.model.requests)) == ("It is 截止日期.", 1)
    guess = team.ask(ANA, "should I worry?", "No, nothing is overdue.", calls("find_todos"), "All is well.")
    assert "You have not looked yet" in team.model.requests[2].last
    assert guess.text.startswith("I found nothing")


def test_a_reply_from_the_thread_outlives_a_look_up_that_found_nothing(team):
    parent = team.say(TOM, "The caterer cancelled, so we need another by Friday")
    thread = {"reply_to": parent.message, "parent": parent}
    reply = "Tom says that the caterer cancelled."
    assert reply in team.ask(ANA, "put this more simply", calls("recall", about="food"), reply, **thread).text


def test_an_answer_without_a_source_says_so(team):
    team.say(TOM, "pricing stays at 39")
    assert "No message or todo backs this" in team.ask(ANA, QUESTION, SEARCH, "I closed all of it.").text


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
def test_a_dead_or_senseless_model_gets_an_apology_and_no_act(team, script):
    team.add_todo("Book the venue", TOM)
    team.model.script = script
    answer = team.ask(ANA, "tidy up the list as you see fit")
    assert answer.text.startswith("Sorry")
    assert not answer.card.buttons
    assert team.todo("T-1").is_open
    assert len(team.model.requests) <= 8
    assert team.trace().facts["ending"] in ("no_reply", "nonsense")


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
def test_a_failed_call_is_told_to_the_model(team, call, code):
    team.add_todo("Book the venue", TOM)
    team.add_todo("Find a caterer", None)
    assert not team.ask(ANA, "sort out the venue", call, "What do you mean?").card.buttons
    result = json.loads(team.model.requests[-1].last)
    assert (result["ok"], result["error_code"]) == (False, code)


@pytest.mark.parametrize("window", [2048, 4096])
def test_every_request_fits_a_small_window_and_keeps_what_matters(team, window):
    team.start_model(window=window)
    team.say(ANA, "The enterprise pricing discount is 15 percent")
    for number in range(15):
        team.wait(hours=1)
        team.say(TOM, f"lunch {number} " + "soup and bread " * 40)
    looks = [calls("search_messages", words=words) for words in ("pricing", "lunch", "soup")]
    answer = team.ask(ANA, "what is the enterprise pricing discount?", *looks, "15 percent [S1].")

    assert answer.text.startswith("15 percent")
    assert not any(request.refused for request in team.model.requests)
    assert "left_out_for_room" in team.model.requests[-1].last
    assert "is 15 percent" in team.model.requests[-1].text
    assert "too long" in team.ask(ANA, "why " + "is this so very long " * 900).text


def test_working_on_it_becomes_the_answer_and_commands_do_not_wait(team):
    team.say(TOM, "pricing stays at 39")
    team.pace = timedelta(seconds=1)
    with team.jobs.held(Job.THINK):
        team.ask(ANA, QUESTION, SEARCH, "39 [S1].")
        team.ask(TOM, "my todos")
        team.wait(seconds=WORKING_NOTICE_SECONDS)
    listing, waiting = team.posts
    assert ("No open todos" in listing.text, waiting.text) == (True, "Working on it…")
    team.run_jobs()
    assert waiting.text.startswith("39")

    team.ask(ANA, "and pricing now?", SEARCH, "Still 39 [S1].")
    team.wait(seconds=WORKING_NOTICE_SECONDS)
    assert len(team.posts) == 3


def test_a_reply_carries_on_its_own_conversation_and_thanks_ends_it(team):
    team.say(TOM, "pricing stays at 39")
    first = team.ask(ANA, QUESTION, SEARCH, "It is thirty-nine [S1].")
    second = team.ask(PRIYA, "who said that?", SEARCH, "Tom did [S1].", under=first)
    team.ask(ANA, "when?", SEARCH, "Today [S1].", under=second)
    assert all(words in team.model.requests[-1].text for words in (QUESTION, "thirty-nine", "Tom did"))

    asked = len(team.model.requests)
    for words in ("thanks!", "ok, got it 👍", "好的，謝謝"):
        assert team.ask(ANA, words, under=second) is None
    aside = "@Tom can you check?"
    team.say(ANA, aside, request=aside, reply_to=second.id, mentions=(Mention("@Tom", TOM),))
    assert len(team.model.requests) == asked

    for chat in (LAUNCH, DESIGN, ANA):
        team.ask(ANA, "and who said that?", "Said what?", chat=chat)
        assert "thirty-nine" not in team.model.requests[-1].text


def test_a_chat_that_now_sees_less_loses_its_context(team):
    team.say(ANA, "pricing doubles in May", chat=DESIGN)
    first = team.ask(ANA, QUESTION, SEARCH, "It doubles [S1].", chat=REVIEW)
    team.configure(review=DESIGN, watch=(LAUNCH, DESIGN, REVIEW))
    assert team.ask(TOM, "say more", "About what?", under=first)
    assert "doubles" not in team.model.requests[-1].text


def test_without_a_model_a_question_gets_what_was_said_in_this_chat(team):
    team.restart(weekloop_model=None)
    said = team.say(TOM, "pricing stays at 39")
    team.say(ANA, "pricing doubles in May", chat=DESIGN)
    answer = team.ask(ANA, QUESTION)
    assert "I noted no decision" in answer.text
    assert answer.links == {said.link}
    assert "found nothing" in team.ask(ANA, "how are the penguins?").text


@pytest.mark.parametrize("citation", ["[S1]", "【S1】", "[S1, S2]", "[T-1, S1]"])
def test_a_follow_up_is_not_shown_the_message_refs_of_an_earlier_answer(team, citation):
    team.add_todo("Review the pricing", TOM)
    team.say(TOM, "pricing stays at 39")
    team.say(ANA, "fine by me")
    first = team.ask(ANA, QUESTION, calls("find_todos"), SEARCH, f"It stays at 39 {citation}.")
    team.ask(ANA, "who said that?", "Said what?", under=first)
    assert f"You: It stays at 39{' [T-1]' if 'T-1' in citation else ''}." in team.model.requests[-1].last
