import pytest

from agent.memory.recall import BUDGET
from agent.reflection.addressees import addressees_in
from domain.extraction import Extraction, Note, NoteKind
from domain.todos import Evidence
from pipelines.digest import review
from pipelines.todos.extractor_input import week_of
from tests.support.changes import new_todo
from tests.support.sample_team import ANA, DESIGN, PRIYA, TOM, WEI


def asked(team, text, title):
    return team.draft(new_todo(team.say(PRIYA, text), title, owner=None))


def given_to(team, draft, name):
    return team.review(review.edit, draft, draft.changes[-1].id, {"owner": name})


@pytest.mark.parametrize(
    ("first", "second"),
    [
        ("Sparky, can you fix the boiler by Friday?", "Sparky, can you order the new cables by Friday?"),
        ("阿福，你周五前把报价单发给客户", "阿福，你周五前把合同寄给供应商"),
    ],
)
def test_a_corrected_owner_teaches_the_builtin_extractor_the_alias(team, first, second):
    team.say(PRIYA, first)
    draft = team.draft()
    assert draft.changes[0].after.owner is None
    team.approve(given_to(team, draft, "Tom"))
    team.wait(days=7)
    team.say(PRIYA, second)
    following = team.draft()
    assert [change.after.owner for change in following.changes] == [TOM]
    assert "is Tom Becker" in team.section(following, "look_back")[-1].text


def test_nothing_is_learned_before_approval_or_from_a_rejection(team):
    draft = given_to(team, asked(team, "Sparky, can you fix the boiler?", "Fix the boiler"), "Tom")
    assert team.memories() == []
    team.review(review.reject, draft)
    team.approve(given_to(team, asked(team, "Can someone book the van?", "Book the van"), "Wei"))
    assert team.memories() == []


@pytest.mark.parametrize(
    "text",
    [
        "Wei, can you fix the boiler?",
        "Chen, can you fix the boiler?",
        "Perfect, can you fix the boiler?",
        "Guys, can you fix the boiler?",
        "Actually, can you fix the boiler?",
        "Can you fix the boiler that Sparky broke?",
        "Sparky, can you fix the boiler? Dusty, please hold the ladder.",
        "Boiler: can you fix it?",
        "报价单，你发一下",
    ],
)
def test_only_an_unknown_name_that_addresses_somebody_is_an_alias(team, text):
    team.approve(given_to(team, asked(team, text, "Fix the boiler"), "Tom"))
    assert team.memories() == []


def test_a_name_that_somebody_else_answered_to_is_not_the_new_owners(team):
    request, answer = team.say(PRIYA, "Sparky, can you fix the boiler?"), team.say(WEI, "On it")
    change = new_todo(request, "Fix the boiler", owner=WEI, evidence=(Evidence.of(request), Evidence.of(answer)))
    team.approve(given_to(team, team.draft(change), "Tom"))
    assert team.memories() == []


def test_a_doubtful_form_of_address_is_learned_the_second_time(team):
    team.approve(given_to(team, asked(team, "sparky: can you fix the boiler", "Fix the boiler"), "Tom"))
    assert team.memories() == []
    team.approve(given_to(team, asked(team, "Could you book the van, Sparky?", "Book the van"), "Tom"))
    assert team.memories() == ["“Sparky” is Tom Becker."]


@pytest.mark.parametrize("text", ["hey @sparky the van is here", "Thanks. Sparky could you look?", "Sparky 你看一下"])
def test_an_addressee_is_found_wherever_a_sentence_opens(text):
    assert [call.word.lower() for call in addressees_in(text)] == ["sparky"]


def test_an_owner_from_memory_alone_needs_a_decision_and_a_spoken_one_stands(team):
    team.ask(ANA, "remember that Wei owns invoices")
    team.say(PRIYA, "Can someone send the March invoice to Acme by Friday?")
    team.wait(days=1)
    team.say(TOM, "I'll chase the unpaid invoices from Globex tomorrow.", chat=DESIGN)
    draft = team.draft()
    assert [change.after.owner for change in draft.changes] == [WEI, TOM]
    (doubted,) = team.section(draft, "decide")
    assert "from memory alone: M-1 Wei Chen owns invoices" in doubted.text


def test_a_preference_outranks_a_fact_and_two_equal_claims_give_no_owner(team):
    for words in ("Wei owns invoices", "Tom owns Acme", "always give refunds to Priya"):
        team.ask(ANA, f"remember that {words}")
    titles = ("Send the refund invoice", "Send Acme the invoice")
    draft = team.draft(*(new_todo(team.say(TOM, title), title, owner=None) for title in titles))
    assert [change.after.owner for change in draft.changes] == [PRIYA, None]


def test_what_is_never_tracked_is_left_out_and_counted(team):
    team.ask(ANA, "never track parking permits or 订会议室")
    titles = ("Renew the parking permit", "订周五的会议室", "Repaint the parking lot")
    draft = team.draft(*(new_todo(team.say(TOM, title), title) for title in titles))
    assert [change.after.title for change in draft.changes] == ["Repaint the parking lot"]
    assert [(caveat.code, caveat.value) for caveat in draft.coverage.caveats] == [("never_tracked", "2")]


def test_an_area_is_learned_from_two_corrections_and_unlearned_from_one(team):
    team.approve(given_to(team, asked(team, "The March invoice", "Send the March invoice"), "Wei"))
    assert team.memories() == []
    team.approve(given_to(team, asked(team, "Unpaid invoices", "Chase unpaid invoices"), "Wei"))
    assert team.memories() == ["Wei Chen owns invoices."]
    third = asked(team, "The Acme invoice", "Reissue the Acme invoice")
    assert third.changes[0].after.owner == WEI
    team.approve(given_to(team, third, "Tom"))
    assert not any("owns" in text for text in team.memories())


def test_an_approved_use_keeps_an_entry_alive(team):
    team.ask(ANA, "remember that Wei owns invoices")
    team.wait(days=170)
    team.approve(asked(team, "The March invoice", "Send the March invoice"))
    team.wait(days=170)
    assert team.memories() == ["Wei Chen owns invoices."]


def test_work_dropped_from_two_digests_is_questioned_but_never_hidden(team):
    for title in ("Order pizza for the demo", "Collect the pizza"):
        draft = asked(team, title, title)
        team.wait(days=1)
        team.approve(team.review(review.drop, draft, draft.changes[0].id))
    (doubted,) = team.section(asked(team, "Pay for pizza", "Pay for the pizza"), "decide")
    assert "“pizza” were dropped in earlier reviews" in doubted.text


class Noting:
    def extract(self, week):
        (event,) = week.events
        notes = (Note(kind, f"{kind}: {event.text}", (Evidence.of(event),)) for kind in NoteKind)
        return Extraction((new_todo(event, event.text),), tuple(notes))


def test_topics_and_decisions_of_approved_digests_become_summaries(team):
    team.app.extractor = lambda _: Noting()
    team.say(TOM, "Move the venue to Leeds")
    team.review(review.reject, team.draft())
    team.say(TOM, "Raise pricing in May", chat=DESIGN)
    team.approve(team.draft())
    [summary] = team.memories()
    assert "topic: Raise pricing in May" in summary
    assert "decision: Raise pricing in May" in summary
    assert {(found.chats, found.source) for found in team.recall("price")} == {
        ((DESIGN,), "from design, up to 2026-03-09")
    }


def test_a_week_recalls_only_what_it_is_about_within_the_budget(team):
    team.ask(ANA, "remember that Wei owns invoices")
    team.ask(ANA, "remember that Tom owns parking")
    for number in range(12):
        team.ask(ANA, f"remember that invoice batch {number} is {'late, ' * 40}overdue")
    team.ask(ANA, "remember that we prefer short titles")
    event = team.say(TOM, "The invoice batch is late and overdue")
    with team.transaction(write=False) as tx:
        texts = [memory.text for memory in week_of(tx, [event]).memories]
    assert texts[0] == "we prefer short titles"
    assert "Tom Becker owns parking." not in texts
    assert BUDGET / 2 < len("".join(texts).encode()) <= BUDGET
