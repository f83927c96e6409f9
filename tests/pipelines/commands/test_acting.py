"""Changes that are asked for in ordinary words."""

from datetime import time

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from domain.people import UNMATCHED
from domain.todos import Status
from tests.commands import acting
from tests.commands.reading import acts_in
from tests.support.sample_team import ANA, DESIGN, FINANCE, LAUNCH, PRIYA, REVIEW, TOM, march
from tests.support.terminal import typed_into


@pytest.fixture
def venue(team):
    return team.add_todo("Book the venue", TOM, due=march(11))


def test_a_sample_of_the_listed_requests_is_understood(team):
    acting.set_up(team)
    rows = [row for at, row in enumerate(acting.labelled()) if at % (3 if row[1] == "nothing" else 8) == 0]
    with team.transaction() as tx:
        results = [(text, meant, acting.meaning(tx, text)) for text, meant in rows]
    assert [result for result in results if result[1] != result[2]] == []


@settings(max_examples=30, derandomize=True)
@given(
    st.sampled_from([text for text, meant in acting.labelled() if meant.startswith(("done", "drop", "due", "nudge"))]),
    st.sampled_from(["don't {}", "did you {}", "if Bo agrees, {}", "{} unless Bo objects", "不要{}", "如果可以就{}"]),
)
def test_no_request_survives_a_negation_a_question_or_a_condition(text, frame):
    acts = acts_in(frame.format(text.rpartition("> ")[2]))
    # What is left can match only a title that has the "don't" in it.
    assert [act for act in acts if not (act.reference and act.reference.required)] == []


def test_nothing_changes_until_the_asker_confirms_even_after_a_restart(team, venue):
    card = team.ask(TOM, "the venue's done")
    assert card.text.startswith("Mark this todo as done?\nT-1 Book the venue")
    assert team.press(card, "Confirm", ANA) == "Only Tom Becker can press this."
    assert team.todo("T-1") == venue
    team.restart()
    team.press(card, "Confirm", TOM)
    assert team.todo("T-1").status is Status.DONE
    assert (card.text.splitlines()[0], card.labels) == ("✓ Marked as done.", [])


def test_a_second_press_does_not_push_it_twice(team, venue):
    card = team.ask(TOM, "push the venue a week")
    as_first_shown = card.card
    team.press(card, "Confirm", TOM)
    card.card = as_first_shown
    assert team.press(card, "Confirm", TOM) == "That has been settled already."
    assert team.todo("T-1").due == march(18)


def test_a_todo_that_changed_meanwhile_is_shown_again(team, venue):
    card = team.ask(TOM, "push the venue a week")
    team.ask(ANA, "due T-1 Friday 3pm")
    assert "changed since you asked" in team.press(card, "Confirm", TOM)
    assert team.todo("T-1").due == march(13)
    team.press(card, "Confirm", TOM)
    assert (team.todo("T-1").due, team.todo("T-1").due_time) == (march(20), time(15))

    card = team.ask(TOM, "cancel the venue")
    team.ask(ANA, "done T-1")
    team.press(card, "Confirm", TOM)
    assert (team.todo("T-1").status, card.labels) == (Status.DONE, [])


def test_several_matches_get_a_button_each_and_cancel_changes_nothing(team):
    acme, _ = team.add_todo("Invoice Acme", TOM), team.add_todo("Invoice Globex", PRIYA)
    card = team.ask(ANA, "drop the invoice one")
    assert card.labels == ["T-2 Invoice Globex", "T-1 Invoice Acme", "Cancel"]
    team.press(card, "T-2 Invoice Globex", ANA)
    assert (team.todo("T-1"), team.todo("T-2").status) == (acme, Status.CANCELLED)
    team.press(card := team.ask(ANA, "drop the invoice one"), "Cancel", ANA)
    assert (team.todo("T-1"), card.text) == (acme, "Cancelled. Nothing has changed.")


def test_rights_and_visibility_are_those_of_the_commands(team, venue):
    assert team.ask(PRIYA, "close the venue one").text == team.ask(PRIYA, "done T-1").text
    hidden = team.ask(ANA, "close the venue one", chat=DESIGN)
    assert hidden.text == team.ask(ANA, "close the payroll one", chat=DESIGN).text.replace("payroll", "venue")
    assert hidden.text.startswith("I found no todo like “venue”")
    assert team.todo("T-1") == venue


def test_a_nudge_reaches_the_group_only_on_an_approvers_press(team, venue):
    team.configure_person(TOM, group=FINANCE)
    for _ in range(2):
        assert "once an approver agrees" in team.ask(PRIYA, "nudge Tom").text
    card = team.ask(ANA, "ping Tom about the venue")
    assert card.text.startswith("Send this reminder?\nT-1 Book the venue")
    team.press(card, "Confirm", PRIYA)
    assert (len(team.posts_in(REVIEW)), team.posts_in(FINANCE)) == (1, [])
    team.press(card, "Confirm", ANA)
    [reminder] = team.posts_in(FINANCE)
    assert "Book the venue" in reminder.text


def test_an_approver_picks_a_todo_and_then_confirms_where_it_goes(team, venue):
    team.add_todo("Pay the venue", TOM)
    team.press(team.ask(ANA, "give the venue to Priya"), "T-2 Pay the venue", ANA)
    assert team.todo("T-2").owner == TOM
    team.press(team.posts_in(LAUNCH)[-1], "Confirm", ANA)
    assert (team.todo("T-1").owner, team.todo("T-2").owner) == (TOM, PRIYA)


def test_it_is_the_todo_of_the_card_replied_to_or_of_the_last_answer(team):
    sent = team.dispatch(("Book the venue", TOM, march(11)))
    assert team.ask(TOM, "can you push it a week?", under=sent) is None  # to a colleague, for all we know
    assert team.ask(PRIYA, "push it a week", under=sent) is None
    team.press(team.ask(TOM, "push it a week", under=sent), "Confirm", TOM)
    team.ask(ANA, "show T-1")
    team.press(team.ask(ANA, "it's blocked on legal"), "Confirm", ANA)
    assert (team.todo("T-1").due, team.todo("T-1").blocker) == (march(18), "legal")
    team.wait(hours=1)
    assert "Confirm" not in team.ask(ANA, "close it").labels


def test_a_new_title_reaches_another_chat_only_through_an_approver(team):
    team.configure_person(TOM, group=FINANCE)
    sent = team.dispatch(("Book the venue", TOM, march(11)))
    team.ask(TOM, "rename T-1 to Book the cheap hall", chat=TOM)
    assert "cheap" not in sent.text
    team.ask(ANA, "rename T-1 to Book the hall")
    assert "Book the hall" in sent.text


def test_only_a_request_that_is_read_surely_skips_the_model(team, venue):
    team.start_model()
    assert team.ask(ANA, "close the venue one").labels == ["Confirm", "Cancel"]
    assert team.model.requests == []
    for text in ("close the wedding venue one", "drop the venue, it costs too much", "close the payroll one"):
        team.model.requests.clear()
        team.ask(ANA, text, "Which one?")
        assert team.model.requests


def test_the_terminal_asks_which_and_changes_nothing_without_a_prompt(team, venue, weekloop):
    team.add_todo("Pay the venue", TOM)
    assert "Nothing was changed" in weekloop("ask", "close the venue one").out
    assert "who “me” is" in weekloop("ask", "close my venue one").err
    assert "Marked as done" in typed_into(["ask", "close the venue one"], ["T-2"])
    assert (team.todo("T-1"), team.todo("T-2").status) == (venue, Status.DONE)


@pytest.mark.parametrize(
    "text",
    [
        *("我这周要干嘛", "我這週要幹嘛", "请问我明天要干什么", "我明天要做咩", "我明天要交几件", "我交给小王的事"),
        *("I need to send what by Friday", "Tom has to call whom"),
    ],
)
def test_an_interrogative_anywhere_makes_a_question(text):
    assert acts_in(text) == []


def test_an_act_that_finds_no_todo_offers_what_can_be_shown(team, venue):
    reply = team.ask(ANA, "cancel Tom's dentist appointment")
    team.press(reply, reply.labels[0], ANA)
    assert "Book the venue" in team.posts[-1].text
    assert team.todo("T-1") == venue


def test_an_owner_who_is_known_only_from_a_spreadsheet_narrows_an_act(team, venue):
    team.add_todo("Pay for the venue", f"{UNMATCHED}Omar")
    assert "Omar has T-2, but has no chat account" in team.ask(ANA, "nudge Omar").text
    team.press(team.ask(ANA, "close Omar's venue one"), "Confirm", ANA)
    assert [team.todo(todo).status for todo in ("T-1", "T-2")] == [Status.OPEN, Status.DONE]


def test_a_nudge_writes_no_topic_summary(team, venue):
    for title in ("Pay the venue", "Decorate the venue", "Clean the venue"):
        team.add_todo(title, TOM)
    team.press(team.ask(ANA, "nudge T-1"), "Confirm", ANA)
    assert team.memories() == []


@pytest.mark.parametrize(
    ("text", "title"), [("order lunch by Thursday", "Order lunch"), ("call Acme by lunch on Thursday", "Call Acme")]
)
def test_lunch_is_a_time_only_after_a_word_such_as_by(team, text, title):
    team.press(team.ask(ANA, f"add todo: {text}"), "Confirm", ANA)
    assert (team.todo("T-1").title, team.todo("T-1").due) == (title, march(12))
