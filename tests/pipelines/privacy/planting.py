"""Puts one marker word of Priya's into every place that can hold a person's words."""

from dataclasses import replace

from sqlmodel import select

from domain.events import Attachment, Modality
from domain.extraction import Extraction, Note, NoteKind
from domain.models import Reply
from domain.plans import AssistantRun, RunState
from domain.todos import Evidence
from storage import assistant_runs, model_cache, requests
from tests.support.house import ANA, PRIYA, PRIYA_ON_TELEGRAM, REVIEW, SALES, TOM
from tests.support.office import new_todo

MARKER = "zebrafinch"
HOLDERS = {
    *("events", "event_words", "attachments", "readings", "requests", "exchanges", "model_replies", "traces"),
    *("todos", "proposals", "changes_set_aside", "deliveries", "memories", "audit"),
}


class Told:
    def __init__(self, *changes, notes=()):
        self.extraction = Extraction(changes, notes)

    def extract(self, week):
        return self.extraction


def digest_of(house, *changes, notes=()):
    house.app.extractor = lambda _: Told(*changes, notes=notes)
    return house.digest()


def plant(house):
    """Return what was heard, and the place of the digest that is left waiting."""
    voice = Attachment("F0", Modality.VOICE, transcript=f"spoken {MARKER}", recorded=True)
    heard = [
        house.say(PRIYA, f"I'll send the budget, {MARKER} willing"),
        house.say(PRIYA, f"We decided on {MARKER}"),
        house.say(PRIYA, "", attachments=(voice,)),
        house.upload(PRIYA, f"The minutes say {MARKER}."),
        house.say(PRIYA, "look", shared=[(TOM, f"she shared {MARKER}")]),
        house.say(TOM, "she wrote this", shared=[(PRIYA, f"he shared {MARKER}")]),
        house.say(PRIYA_ON_TELEGRAM, f"in another team, {MARKER}", SALES),
        house.say(PRIYA_ON_TELEGRAM, MARKER, SALES, speaker=None, forwarded=True, forwarded_by=PRIYA_ON_TELEGRAM),
        house.say(PRIYA, f"deleted {MARKER}"),
    ]
    promise, decision = heard[0].event, heard[1].event
    house.inbox.deleted(promise.chat, heard[-1].event.message)
    note = Note(NoteKind.DECISION, decision.text, (Evidence.of(decision),))
    house.press(digest_of(house, new_todo(promise, "Send the budget"), notes=(note,)), "Approve all", ANA)

    rejected = digest_of(house, new_todo(house.say(PRIYA, f"I'll feed the {MARKER}").event, f"Feed the {MARKER}"))
    house.press(rejected, "Edit", ANA, values={"title": "Feed the birds"})
    house.press(rejected, "Reject all", ANA)
    hers, his = house.say(PRIYA, f"I'll ring the {MARKER}").event, house.say(TOM, "I'll book the venue").event
    waiting = digest_of(house, new_todo(hers, f"Ring the {MARKER}"), new_todo(his, "Book the venue"))

    house.ask(PRIYA, f"search {MARKER}s and nothing else")
    house.ask(PRIYA, f"remember that {MARKER} is me")
    house.ask(TOM, "why T-1")
    house.ask(ANA, "search minutes", REVIEW)
    house.ask(ANA, "search another team", SALES)
    house.ask(ANA, "todos", REVIEW)
    house.ask(ANA, "what do you remember?", REVIEW)
    house.ask(TOM, "help", parent=decision, reply_to=decision.message)
    _leave_an_answer(house, decision)
    return heard, waiting


def _leave_an_answer(house, decision):
    """What a model's answer to Tom leaves behind."""
    with house.app.db.write() as session:
        asked = next(row.request for row in session.exec(select(requests.RequestRow)) if row.request.parent == decision)
        exchange = AssistantRun("launch", asked, "1", house.now, answer=f"It was {MARKER}.")
        assistant_runs.add(session, replace(exchange, state=RunState.DONE))
        model_cache.save_reply(session, "launch", "key", Reply(exchange.answer), house.now)
