"""An invented team on a real database, whose weeks and reviews a test plays without the workflow engine."""

from dataclasses import replace
from datetime import UTC, datetime, timedelta
from itertools import count

from domain.deliveries import Purpose
from domain.events import Chat, Event
from domain.extraction import Extraction
from domain.people import Person
from domain.teams import Team
from domain.todos import Change, Evidence, Todo
from pipelines.cards.digest import sections
from pipelines.core.app import TERMINAL
from pipelines.core.digest_request import DigestRequest
from pipelines.digest import drafting, review
from pipelines.digest.release import release_approved
from pipelines.ingest.storing import store
from storage import chats, deliveries, people, proposals, runs, teams, todos

MONDAY = datetime(2026, 3, 9, 9, tzinfo=UTC)
LAUNCH, DESIGN = "slack:CLAUNCH", "slack:CDESIGN"
PRIYA, TOM, WEI = "slack:UPRIYA", "slack:UTOM", "slack:UWEI"
PEOPLE = (Person((PRIYA,), "Priya Nair"), Person((TOM,), "Tom Becker"), Person((WEI,), "Wei Chen"))
TEAM = Team("launch")


def new_todo(event, title, **fields):
    fields = {"owner": event.speaker, "evidence": (Evidence.of(event),)} | fields
    return Change(None, Todo(title, event.chat, event.time, **fields))


def news_of(todo, event, **fields):
    return Change(todo, replace(todo, evidence=(*todo.evidence, Evidence.of(event)), **fields))


class Scripted:
    """An extractor that says what it is told to, for changes that the built-in one would never make."""

    def __init__(self, changes):
        self.changes = changes

    def extract(self, week):
        return Extraction(tuple(self.changes))


class Office:
    def __init__(self, app):
        self.app, self._numbers = app, count(1)
        with app.db.write() as session:
            teams.save(session, TEAM)
            people.save(session, TEAM.name, PEOPLE)
            chats.save(session, TEAM.name, Chat(LAUNCH, "launch"))
            chats.save(session, TEAM.name, Chat(DESIGN, "design"))

    def hear(self, speaker, text, day=0, chat=LAUNCH):
        number = next(self._numbers)
        return self._store(Event(chat, str(number), speaker, MONDAY + timedelta(days=day, minutes=number), text))

    def edit_message(self, event, text):
        return self._store(replace(event, text=text, edited=event.time + timedelta(hours=1)))

    def digest(self, *scripted, until=None):
        """With no changes given, the built-in extractor reads the messages."""
        app = replace(self.app, extractor=lambda _: Scripted(scripted)) if scripted else self.app
        end = None if until is None else MONDAY + timedelta(days=until)
        order = DigestRequest(f"run:{next(self._numbers)}", live=False, until=end)
        drafting.draft(app, TEAM.name, order.encode())
        return self.read(lambda session: runs.result(session, order.key)[0])

    def do(self, act, seen, *arguments):
        with self.app.transaction(TEAM.name) as tx:
            return act(tx, review.require_current(tx, seen.id, seen.revision), *arguments, TERMINAL)

    def approve(self, seen):
        self.do(review.approve, seen)
        return self.release(seen)

    def release(self, proposal):
        release_approved(self.app, TEAM.name)
        return self.stored(proposal)

    def restore(self, proposal):
        with self.app.transaction(TEAM.name) as tx:
            return review.restore(tx, proposal, TERMINAL)

    def read(self, query, *arguments):
        with self.app.db.read() as session:
            return query(session, *arguments)

    def stored(self, proposal):
        return self.read(proposals.get, proposal.id)

    def ledger(self):
        return {todo.id: todo for todo in self.read(todos.every, TEAM.name)}

    def dispatches(self, proposal):
        return self.read(deliveries.of_proposal, proposal.id, Purpose.DISPATCH)

    def sections(self, proposal):
        """Each section's name, with the ids that it lists."""
        with self.app.transaction(TEAM.name, write=False) as tx:
            found = sections(tx.view, proposal)
        return {section.name: [block.text.split()[0] for block in section.blocks] for section in found}

    def _store(self, event):
        with self.app.transaction(TEAM.name) as tx:
            store(tx, [event])
        return event
