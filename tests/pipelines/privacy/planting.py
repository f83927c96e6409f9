"""Puts one marker word of Priya's into every place that can hold a person's words."""

from dataclasses import replace

from sqlmodel import select

from domain.events import Attachment, Modality
from domain.extraction import Note, NoteKind
from domain.models import Reply
from domain.plans import AssistantRun, RunState
from domain.todos import Evidence, Status
from storage import assistant_runs, model_cache, requests
from tests.pipelines.privacy.two_teams import ANA, PRIYA, PRIYA_ON_TELEGRAM, REVIEW, SALES, TOM
from tests.support.changes import new_todo, news_of, weak

MARKER = "zebrafinch"
HOLDERS = {
    *("events", "event_words", "attachments", "readings", "requests", "exchanges", "model_replies", "traces"),
    *("todos", "proposals", "changes_set_aside", "deliveries", "memories", "audit", "drafts"),
}


def plant(team):
    """Return the messages, and the post of the digest that is left waiting."""
    voice = Attachment("F0", Modality.VOICE, transcript=f"spoken {MARKER}", recorded=True)
    heard = [
        team.say(PRIYA, f"I'll send the budget, {MARKER} willing"),
        team.say(PRIYA, f"We decided on {MARKER}"),
        team.say(PRIYA, "", attachments=(voice,)),
        team.upload(PRIYA, f"The minutes say {MARKER}."),
        team.say(PRIYA, "look", shared=[(TOM, f"she shared {MARKER}")]),
        team.say(TOM, "she wrote this", shared=[(PRIYA, f"he shared {MARKER}")]),
        team.say(PRIYA_ON_TELEGRAM, f"in another team, {MARKER}", chat=SALES),
        team.say(PRIYA_ON_TELEGRAM, MARKER, speaker=None, forwarded=True, forwarded_by=PRIYA_ON_TELEGRAM, chat=SALES),
        team.say(PRIYA, f"deleted {MARKER}"),
    ]
    promise, decision = heard[0], heard[1]
    team.inbox.deleted(promise.chat, heard[-1].message)
    note = Note(NoteKind.DECISION, decision.text, (Evidence.of(decision),))
    left_out = weak(new_todo(team.say(PRIYA, f"I might paint the {MARKER}"), f"Paint the {MARKER}"))
    team.press(
        team.digest(new_todo(promise, "Send the budget"), notes=(note,), suggestions=[left_out]), "Approve all", ANA
    )

    rejected = team.digest(new_todo(team.say(PRIYA, f"I'll feed the {MARKER}"), f"Feed the {MARKER}"))
    team.press(rejected, "Edit", ANA, values={"title": "Feed the birds"})
    team.press(rejected, "Reject all", ANA)
    hers, his = team.say(PRIYA, f"I'll ring the {MARKER}"), team.say(TOM, "I'll book the venue")
    ring = new_todo(hers, f"Ring the {MARKER}")
    possibly = [
        weak(new_todo(team.say(PRIYA, f"I might wash the {MARKER}"), f"Wash the {MARKER}")),
        *(
            weak(news_of(todo, team.say(TOM, "I think that's done"), status=Status.DONE))
            for todo in (ring.after, team.todo("T-1"))
        ),
    ]
    waiting = team.digest(ring, new_todo(his, "Book the venue"), suggestions=possibly)
    team.press(waiting, "Possibly (3) ›", ANA)

    team.say(PRIYA, f"I'll order the {MARKER} posters.")
    team.follow()

    team.ask(PRIYA, f"search {MARKER}s and nothing else")
    team.ask(PRIYA, f"remember that {MARKER} is me")
    team.ask(TOM, "why T-1")
    team.ask(ANA, "search minutes", chat=REVIEW)
    team.ask(ANA, "search another team", chat=SALES)
    team.ask(ANA, "todos", chat=REVIEW)
    team.ask(ANA, "what do you remember?", chat=REVIEW)
    team.ask(TOM, "help", parent=decision, reply_to=decision.message)
    _leave_an_answer(team, decision)
    return heard, waiting


def _leave_an_answer(team, decision):
    """What a model's answer to Tom leaves behind."""
    with team.db.write() as session:
        asked = next(row.request for row in session.exec(select(requests.RequestRow)) if row.request.parent == decision)
        exchange = AssistantRun("launch", asked, "1", team.now, answer=f"It was {MARKER}.")
        assistant_runs.add(session, replace(exchange, state=RunState.DONE))
        model_cache.save_reply(session, "launch", "key", Reply(exchange.answer), team.now)
