from dataclasses import replace

import pytest

from agent.memory.recall import BUDGET
from agent.reflection.addressees import addressees_in
from domain.extraction import Extraction, Note, NoteKind
from domain.todos import Evidence
from pipelines.digest import review
from pipelines.todos.extractor_input import week_of
from tests.support import taught
from tests.support.office import DESIGN, PRIYA, TEAM, TOM, WEI, new_todo

office = taught.office


def asked(office, text, title, day=0):
    return office.digest(new_todo(office.hear(PRIYA, text, day), title, owner=None))


def given_to(office, draft, name):
    return office.do(review.edit, draft, draft.changes[-1].id, {"owner": name})


@pytest.mark.parametrize(
    ("first", "second"),
    [
        ("Sparky, can you fix the boiler by Friday?", "Sparky, can you order the new cables by Friday?"),
        ("阿福，你周五前把报价单发给客户", "阿福，你周五前把合同寄给供应商"),
    ],
)
def test_a_corrected_owner_teaches_the_builtin_extractor_the_alias(office, first, second):
    office.hear(PRIYA, first)
    draft = office.digest()
    assert draft.changes[0].after.owner is None
    office.approve(given_to(office, draft, "Tom"))
    office.hear(PRIYA, second, day=7)
    following = office.digest()
    assert [change.after.owner for change in following.changes] == [TOM]
    assert "is Tom Becker" in office.section(following, "look_back")[-1].text


def test_nothing_is_learned_before_approval_or_from_a_rejection(office):
    draft = given_to(office, asked(office, "Sparky, can you fix the boiler?", "Fix the boiler"), "Tom")
    assert office.memories() == []
    office.do(review.reject, draft)
    office.approve(given_to(office, asked(office, "Can someone book the van?", "Book the van"), "Wei"))
    assert office.memories() == []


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
def test_only_a_call_on_an_unknown_person_is_an_alias(office, text):
    office.approve(given_to(office, asked(office, text, "Fix the boiler"), "Tom"))
    assert office.memories() == []


def test_a_name_that_somebody_else_answered_to_is_not_the_new_owners(office):
    request, answer = office.hear(PRIYA, "Sparky, can you fix the boiler?"), office.hear(WEI, "On it")
    change = new_todo(request, "Fix the boiler", owner=WEI, evidence=(Evidence.of(request), Evidence.of(answer)))
    office.approve(given_to(office, office.digest(change), "Tom"))
    assert office.memories() == []


def test_a_doubtful_call_is_learned_the_second_time(office):
    office.approve(given_to(office, asked(office, "sparky: can you fix the boiler", "Fix the boiler"), "Tom"))
    assert office.memories() == []
    office.approve(given_to(office, asked(office, "Could you book the van, Sparky?", "Book the van"), "Tom"))
    assert office.memories() == ["“Sparky” is Tom Becker."]


@pytest.mark.parametrize("text", ["hey @sparky the van is here", "Thanks. Sparky could you look?", "Sparky 你看一下"])
def test_a_call_is_found_wherever_a_sentence_opens(text):
    assert [call.word.lower() for call in addressees_in(text)] == ["sparky"]


def test_an_owner_from_memory_alone_needs_a_decision_and_a_spoken_one_stands(office):
    office.tell("remember that Wei owns invoices")
    office.hear(PRIYA, "Can someone send the March invoice to Acme by Friday?")
    office.hear(TOM, "I'll chase the unpaid invoices from Globex tomorrow.", day=1, chat=DESIGN)
    draft = office.digest()
    assert [change.after.owner for change in draft.changes] == [WEI, TOM]
    (doubted,) = office.section(draft, "decide")
    assert "from memory alone: M-1 Wei Chen owns invoices" in doubted.text


def test_a_preference_outranks_a_fact_and_two_equal_claims_give_no_owner(office):
    for words in ("Wei owns invoices", "Tom owns Acme", "always give refunds to Priya"):
        office.tell(f"remember that {words}")
    titles = ("Send the refund invoice", "Send Acme the invoice")
    draft = office.digest(*(new_todo(office.hear(TOM, title), title, owner=None) for title in titles))
    assert [change.after.owner for change in draft.changes] == [PRIYA, None]


def test_what_is_never_tracked_is_left_out_and_counted(office):
    office.tell("never track parking permits or 订会议室")
    titles = ("Renew the parking permit", "订周五的会议室", "Repaint the parking lot")
    draft = office.digest(*(new_todo(office.hear(TOM, title), title) for title in titles))
    assert [change.after.title for change in draft.changes] == ["Repaint the parking lot"]
    assert [(caveat.code, caveat.value) for caveat in draft.coverage.caveats] == [("never_tracked", "2")]


def test_an_area_is_learned_from_two_corrections_and_unlearned_from_one(office):
    office.approve(given_to(office, asked(office, "The March invoice", "Send the March invoice"), "Wei"))
    assert office.memories() == []
    office.approve(given_to(office, asked(office, "Unpaid invoices", "Chase unpaid invoices"), "Wei"))
    assert office.memories() == ["Wei Chen owns invoices."]
    third = asked(office, "The Acme invoice", "Reissue the Acme invoice")
    assert third.changes[0].after.owner == WEI
    office.approve(given_to(office, third, "Tom"))
    assert office.memories() == []


def test_an_approved_use_keeps_an_entry_alive(office):
    office.tell("remember that Wei owns invoices")
    office.wait(170)
    office.approve(asked(office, "The March invoice", "Send the March invoice"))
    office.wait(170)
    assert office.memories() == ["Wei Chen owns invoices."]


def test_work_dropped_from_two_digests_is_questioned_but_never_hidden(office):
    for day, title in enumerate(("Order pizza for the demo", "Collect the pizza")):
        draft = asked(office, title, title, day)
        office.approve(office.do(review.drop, draft, draft.changes[0].id))
    (doubted,) = office.section(asked(office, "Pay for pizza", "Pay for the pizza", 3), "decide")
    assert "“pizza” were dropped in earlier reviews" in doubted.text


class Noting:
    def extract(self, week):
        (event,) = week.events
        notes = (Note(kind, f"{kind}: {event.text}", (Evidence.of(event),)) for kind in NoteKind)
        return Extraction((new_todo(event, event.text),), tuple(notes))


def test_topics_and_decisions_of_approved_digests_become_summaries(office):
    office.app = replace(office.app, extractor=lambda _: Noting())
    office.hear(TOM, "Move the venue to Leeds")
    office.do(review.reject, office.digest())
    office.hear(TOM, "Raise pricing in May", chat=DESIGN)
    office.approve(office.digest())
    assert office.memories() == ["topic: Raise pricing in May", "decision: Raise pricing in May"]
    assert {(found.chats, found.source) for found in office.recall("price")} == {
        ((DESIGN,), "said in #design on 2026-03-09")
    }


def test_a_week_recalls_only_what_it_is_about_within_the_budget(office):
    office.tell("remember that Wei owns invoices")
    office.tell("remember that Tom owns parking")
    for number in range(12):
        office.tell(f"remember that invoice batch {number} is {'late, ' * 40}overdue")
    office.tell("remember that we prefer short titles")
    event = office.hear(TOM, "The invoice batch is late and overdue")
    with office.app.transaction(TEAM.name, write=False) as tx:
        texts = [memory.text for memory in week_of(tx, [event]).memories]
    assert texts[0] == "we prefer short titles"
    assert "Tom Becker owns parking." not in texts
    assert BUDGET / 2 < len("".join(texts).encode()) <= BUDGET
