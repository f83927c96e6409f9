"""However long and strange the todos, each page fits a chat message and each todo is on exactly one."""

from collections import Counter
from dataclasses import replace
from datetime import date, timedelta
from random import Random
from typing import get_args

from hypothesis import example, given, settings
from hypothesis import strategies as st

from config.catalogue import Catalogue
from domain.actions import MAX_ENCODED_BYTES
from domain.changes import Change, Finding
from domain.deliveries import Assignment, Reason
from domain.events import Chat
from domain.extraction import Caveat, Note, NoteKind
from domain.people import Person, Roster
from domain.proposals import Coverage, HeldChange, Proposal, ProposalState, Suggestion
from domain.teams import Language
from domain.todos import MAX_QUOTE, MAX_TITLE, Evidence, Status, Todo
from pipelines.cards.digest_pages import digest_page
from pipelines.cards.dispatch import dispatch_card, split_into_messages
from pipelines.cards.view import View
from tests.support.sample_team import MONDAY, TEAM

WORDS = st.sampled_from(["😀", "<!channel> & *_`[x](y) ", "{n}{0}||", "预算\n", "\u202e\u0301"]) | st.text(min_size=1)
LANGUAGES = st.sampled_from(get_args(Language))
STATES = st.sampled_from([ProposalState.WAITING, ProposalState.RELEASED, ProposalState.REJECTED])
OWNERS = [f"slack:U{number}" for number in range(5)]


def filled(words, length):
    return (words * length)[:length]


def view_of(words, language):
    chats = {name: Chat(name, filled(words, 500), private=True) for name in ("slack:C1", "slack:C2")}
    roster = Roster(Person((account,), filled(words, 500)) for account in OWNERS)
    return View(replace(TEAM, language=language), roster, chats, Catalogue(language), MONDAY)


def todo_of(words, number, dice):
    time = MONDAY - timedelta(days=dice.choice([0, 0, 0, 400]))
    evidence = tuple(Evidence("slack:C1", str(n), filled(words, MAX_QUOTE), time, OWNERS[0]) for n in range(3))
    title, due = filled(words, dice.choice([1, MAX_TITLE, MAX_TITLE])), date(2025, 9, dice.randint(1, 30))
    return Todo(title, "slack:C1", time, f"T-{number}", dice.choice(OWNERS), due, evidence=evidence, blocked=True)


def change_of(words, todo, dice):
    before = replace(todo, title=filled(words[::-1] + "x", MAX_TITLE), owner=OWNERS[1], evidence=todo.evidence[:1])
    finding = Finding("unknown_owner", filled(words, 900))
    return Change(
        dice.choice([None, before]),
        replace(todo, status=dice.choice(list(Status)), due=date(2027, 1, 1)),
        dice.random(),
        dice.choice([(), (finding,) * 5]),
        doubt=dice.choice([None, None, finding]),
    )


def proposal_of(words, size, state, dice):
    todos = [todo_of(words, 999_000 + number, dice) for number in range(size)]
    changed, overdue, carried = todos[: size * 3 // 5], todos[size * 3 // 5 : size * 4 // 5], todos[size * 4 // 5 :]
    caveats = (Caveat("malformed", "12345"),) * 9
    return Proposal(
        TEAM.name,
        MONDAY,
        live=True,
        changes=tuple(change_of(words, todo, dice) for todo in changed),
        coverage=Coverage(MONDAY - timedelta(days=400), MONDAY, 10**7, 999, 999, caveats),
        overdue=tuple(overdue),
        carried=tuple(carried),
        carried_count=len(carried) + 7,
        notes=tuple(Note(dice.choice(list(NoteKind)), filled(words, 900), todo.evidence) for todo in todos[:20]),
        routes={todo.id: "slack:C2" for todo in todos},
        dropped=frozenset(todo.id for todo in todos if dice.random() < 0.1),
        held=tuple(HeldChange(todo.id, todo.evidence[0]) for todo in changed[:20] if state is ProposalState.RELEASED),
        id=999_999,
        revision=999,
        state=state,
        last_actor=OWNERS[0],
        suggestions=tuple(suggestion_of(words, number, dice) for number in range(1, min(size, 5) + 1)),
    )


def suggestion_of(words, number, dice):
    change = change_of(words, todo_of(words, 998_000 + number, dice), dice)
    return Suggestion(number, change if change.before else replace(change, after=replace(change.after, id="")))


def turned_through(view, proposal):
    page = 0
    while page is not None:
        card = digest_page(view, proposal, page)
        yield card
        turns = (int(button.action.value) for button in card.buttons if button.action.verb == "page")
        page = next((to for to in turns if to > page), None)


@settings(max_examples=25)
@given(WORDS, st.integers(0, 40), LANGUAGES, STATES, st.integers(0, 999))
@example("😀", 200, "en", ProposalState.WAITING, 0)
@example("a", 200, "zh-Hant", ProposalState.RELEASED, 1)
def test_digest_pages_fit_and_lose_nothing(words, size, language, state, seed):
    proposal = proposal_of(words, size, state, Random(seed))
    pages = list(turned_through(view_of(words, language), proposal))

    assert all(page.fits for page in pages)
    assert all(len(button.action.encode().encode()) <= MAX_ENCODED_BYTES for page in pages for button in page.buttons)
    spans = (span for page in pages for block in page.blocks for line in block.lines for span in line)
    labels = [suggestion.label for suggestion in proposal.suggestions if state is ProposalState.WAITING]
    assert Counter(span.text for span in spans if span.style == "code") == Counter([*proposal.routes, *labels])
    for page in pages:
        assert any(button.action.verb == "approve" for button in page.buttons) == (state is ProposalState.WAITING)


@settings(max_examples=15)
@given(WORDS, st.integers(1, 40), LANGUAGES)
@example("😀", 200, "en")
def test_dispatches_fit_and_lose_nothing(words, size, language):
    view, dice = view_of(words, language), Random(size)
    ledger = {todo.id: todo for todo in (todo_of(words, number, dice) for number in range(size))}
    assignments = [Assignment(todo.id, todo.owner, Reason.NEW) for todo in ledger.values()]
    cards = [
        dispatch_card(view, 1, some, ledger) for some in split_into_messages(view, assignments, ledger, dispatch_card)
    ]

    assert all(card.fits for card in cards)
    assert Counter(block.tag for card in cards for block in card.blocks if block.tag) == Counter(ledger.keys())
