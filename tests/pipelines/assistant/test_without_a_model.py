"""Questions that are read and answered without a model, and the offers for those that are not understood."""

from dataclasses import replace

import pytest

from config.catalogue import Catalogue, entries
from domain.actions import Action
from domain.extraction import Note, NoteKind
from domain.people import UNMATCHED
from domain.platforms import Press
from domain.todos import Evidence, Status
from pipelines.assistant.terminal_requests import terminal_request
from pipelines.commands.asking import question_in
from pipelines.todos.visibility import Visibility
from tests.support.changes import news_of
from tests.support.sample_team import ANA, DESIGN, LAUNCH, PRIYA, REVIEW, TOM, WEI, march


@pytest.fixture
def team(team):
    said = team.say(TOM, "I'll book the venue by Friday")
    team.add_todo("Book the venue", TOM, due=march(13), evidence=(Evidence.of(said),))
    team.add_todo("Send the budget", PRIYA, due=march(5))
    team.add_todo("Draw the secret logo", WEI, due=march(12), chat=DESIGN)
    team.add_todo("Order badges", f"{UNMATCHED}Omar", chat=DESIGN)
    return team


def listed(post):
    return [block.tag for block in post.card.blocks if block.tag]


def test_an_answer_says_how_it_was_read_and_what_it_leaves_out(team):
    answer = team.ask(ANA, "whats due thsi week", chat=REVIEW)
    assert answer.text.startswith("Open todos · due Mon 9 Mar – Sun 15 Mar (2)")
    assert listed(answer) == ["T-3", "T-1"]
    assert "2 other open todos. Overdue among them: 1." in answer.text
    assert "Priya Nair (1)" in team.ask(ANA, "这周谁有逾期", chat=REVIEW).text


def test_a_chat_is_shown_only_its_own_and_a_direct_message_only_the_askers(team):
    assert listed(team.ask(TOM, "whats due this week")) == ["T-1"]
    assert listed(team.ask(WEI, "whats due this week", chat=WEI)) == ["T-3"]
    team.say(WEI, "the logo is a secret", chat=DESIGN)
    for text in ("where are we with the logo", "what did wei say today", "what happened today", "whats up with t3"):
        assert "secret" not in team.ask(TOM, text).text
    assert "Omar" not in team.ask(TOM, "anything overdue for omar").text


@pytest.mark.parametrize("text", ["Omar's todos", "todos for omar", "find omar's open tasks"])
def test_an_owner_known_only_from_an_import_counts(team, text):
    assert listed(team.ask(ANA, text, chat=REVIEW)) == ["T-4"]


def test_what_only_looks_like_a_question_is_still_the_command(team):
    assert team.ask(ANA, "todos for zed").text == Catalogue("en")("bad_owner", name="zed")
    assert "found nothing for “penguins”" in team.ask(ANA, "search penguins").text


def test_work_that_was_reported_done_counts_and_is_marked(team):
    team.digest(news_of(team.todo("T-1"), team.say(TOM, "venue is booked"), status=Status.DONE))
    team.wait(days=7)
    answer = team.ask(ANA, "what did tom finish last week")
    assert listed(answer) == ["T-1"]
    assert "reported done" in answer.text


def test_a_question_about_one_todo_shows_how_it_stands_and_changes_nothing(team):
    before = team.ledger()
    team.say(PRIYA, "the venue wants a deposit")
    answer = team.ask(TOM, "venue done yet?")
    assert "wants a deposit" in answer.text
    assert "none. Here is how it stands" in answer.text
    assert "I'll book the venue by Friday" in answer.text
    assert team.ledger() == before


def test_an_unknown_word_is_left_out_and_the_answer_says_so(team):
    answer = team.ask(ANA, "is zed late on anything")
    assert "“zed”" in answer.text
    assert listed(answer) == ["T-2"]


def test_decisions_messages_and_news_are_told(team):
    said = team.say(PRIYA, "ok, pricing stays at 39")
    team.say(TOM, "pricing feels low to me")
    assert "no decision" in team.ask(ANA, "what did we decide about pricing").text
    team.digest(notes=[Note(NoteKind.DECISION, "The price is 39", (Evidence.of(said),))])
    assert "The price is 39" in team.ask(ANA, "what did we decide about pricing").text
    assert "39" not in team.ask(ANA, "what did we decide about pricing", chat=DESIGN).text
    quoted = team.ask(ANA, "what did tom say about pricing").text
    assert "feels low" in quoted
    assert "39" not in quoted
    team.wait(days=1)
    team.ask(TOM, "done T-1")
    team.ask(PRIYA, "due T-2 Friday")
    news = team.ask(ANA, "what changed today")
    assert [block.tag or block.text for block in news.card.blocks[1:]] == ["Closed (1)", "T-1", "Changed (1)", "T-2"]


def test_only_approvers_are_told_who_is_away(team):
    team.ask(TOM, "I'm out until Thursday", chat=TOM)
    assert "Tom Becker · Mon 9 Mar – Wed 11 Mar" in team.ask(ANA, "whos out tomorrow", chat=REVIEW).text
    assert "Tom" not in team.ask(PRIYA, "whos out tomorrow").text


def test_a_general_question_gets_the_leads_view(team):
    assert team.ask(ANA, "how are things looking").text == team.ask(ANA, "team").text


def test_what_is_not_understood_gets_offers_and_no_search_terms(team):
    answer = team.ask(ANA, "sing about penguins")
    assert "penguins" not in answer.text
    assert answer.labels == ["My todos", "Due this week", "At risk"]
    before = len(team.posts)
    for label, presser, todos in (("My todos", TOM, ["T-1"]), ("My todos", WEI, []), ("At risk", WEI, ["T-2"])):
        team.press(answer, label, presser)
        assert listed(answer) == todos
    assert len(team.posts) == before


def test_the_offers_follow_the_words_that_were_understood(team):
    answer = team.ask(ANA, "archive priya's overdue budget and so on and so forth")
    assert answer.labels == ["Status of T-2", "Priya Nair's todos", "Overdue"]
    for label in answer.labels:
        team.press(answer, label, TOM)
        assert listed(answer) == ["T-2"]


def test_an_offer_that_was_not_made_or_is_pressed_elsewhere_is_refused(team):
    answer = team.ask(ANA, "sing about penguins")
    offer = answer.card.buttons[0].action
    for action, chat in ((replace(offer, value="todo", todo=1), LAUNCH), (offer, REVIEW), (Action("offer", 1), LAUNCH)):
        assert team.inbox.press(Press(action.encode(), TOM, chat, answer.id)).notice
    assert listed(answer) == []


def test_every_offer_is_understood_when_its_label_is_typed(team):
    labels = [text for key, entry in entries().items() if key.startswith("button_offer_") for text in entry.values()]
    with team.transaction(write=False) as tx:
        for label in labels:
            request = terminal_request(tx, label.format(name="Tom Becker", todo="T-1"))
            question = question_in(tx, Visibility.of_everything(tx), request)
            assert question.intent in ("todos", "news"), label
            assert not question.subject, label


def test_with_a_model_only_a_sure_reading_is_answered_without_it(team):
    team.start_model()
    answer = team.ask(ANA, "what's due this week")
    assert (listed(answer), team.model.requests) == (["T-1"], [])
    team.ask(ANA, "and next week?", "Nothing.", under=answer)
    assert "due Mon 9 Mar – Sun 15 Mar (1): T-1" in team.model.requests[-1].text
    team.ask(ANA, "what's due this week for the offsite", "Nothing.")
    assert "offsite" in team.model.requests[-1].text


def test_a_spent_budget_still_leaves_these_answers(team):
    team.start_model(weekloop_answer_budget=1)
    team.ask(ANA, "sing about penguins", "No.")
    answer = team.ask(ANA, "where are we with the venue")
    assert listed(answer) == ["T-1"]
    assert "budget for answers is used up" in answer.text
    assert team.ask(ANA, "sing about penguins").labels


def test_a_name_beside_unknown_words_gets_offers_and_no_list(team):
    answer = team.ask(ANA, "reset Tom's VPN password", chat=REVIEW)
    assert listed(answer) == []
    assert "Tom" in answer.labels[0]


def test_a_word_that_names_a_chat_and_a_subject_lists_both(team):
    team.add_todo("Review the design", TOM)
    assert sorted(listed(team.ask(ANA, "which design tasks are open", chat=REVIEW))) == ["T-3", "T-4", "T-5"]
    assert listed(team.ask(ANA, "which design tasks are open")) == ["T-5"]
    assert listed(team.ask(ANA, "who has the design", chat=REVIEW)) == ["T-5"]
