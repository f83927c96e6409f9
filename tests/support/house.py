"""Two invented teams on a real database, spoken to through the bot's own inbox. Jobs run when the test says so."""

import json
import subprocess
from dataclasses import replace
from datetime import UTC, datetime, timedelta
from itertools import count
from pathlib import Path

import sqlalchemy as sa

from domain.events import Attachment, Chat, Event, Modality
from domain.people import Person
from domain.platforms import Heard, Press
from domain.teams import Team
from pipelines.core.jobs import Job
from pipelines.digest import drafting, schedule
from pipelines.inbox.team_inbox import TeamInbox
from pipelines.runtime.workflows import WORKFLOWS
from storage import schema, todos

LAUNCH, REVIEW, SALES = "slack:CLAUNCH", "slack:CREVIEW", "telegram:-77"
ANA, TOM, PRIYA, PRIYA_ON_TELEGRAM = "slack:UANA", "slack:UTOM", "slack:UPRIYA", "telegram:43"
NAMES = {ANA: "Ana Ruiz", TOM: "Tom Becker", PRIYA: "Priya Nair", PRIYA_ON_TELEGRAM: "Priya Nair"}
LINKED = (Person((PRIYA, PRIYA_ON_TELEGRAM), "Priya Nair"),)
TEAMS = (
    Team("launch", watch=(LAUNCH,), review=REVIEW, approvers=(ANA,), people=LINKED),
    Team("sales", watch=(SALES,), review=SALES, approvers=(ANA,), people=LINKED, retention_days=30),
)


class House:
    """It is also the app's job queue and both its platforms."""

    def __init__(self, app, teams=TEAMS):
        self.queued, self.posted, self._files, self._numbers = [], {}, {}, count(1)
        self.now = datetime.now(UTC).replace(microsecond=0)
        self.app = replace(app, jobs=self, platforms={"slack": self, "telegram": self}, clock=lambda: self.now)
        self.inbox = TeamInbox(self.app)
        schedule.register_teams(self.app, teams)

    def enqueue(self, session, job, lane, *ids, key=None, delay=0):
        self.queued.append((job, lane, ids))

    def post(self, address, card, key):
        message = f"bot-{next(self._numbers)}"
        self.posted[address.chat, message] = card
        return message

    def edit(self, address, message, card):
        self.posted[address.chat, message] = card

    def download(self, attachment, target, max_bytes):
        target.write_text(self._files[attachment.id], encoding="utf-8")

    def work(self):
        while self.queued:
            job, lane, ids = self.queued.pop(0)
            for step in (drafting.draft,) if job is Job.DIGEST else WORKFLOWS[job].steps:
                step(self.app, lane, *ids)

    def wait(self, **span):
        self.now += timedelta(**span)

    def say(self, sender, text, chat=LAUNCH, *, request=None, parent=None, shared=(), **fields):
        self.wait(minutes=1)
        number = str(next(self._numbers))
        link = f"https://chat.example/{number}" if chat == LAUNCH else None
        event = replace(Event(chat, number, sender, self.now, text, link=link), **fields)
        parts = tuple(
            replace(event, part="shared-1", speaker=author, text=words, forwarded=True, forwarded_by=sender)
            for author, words in shared
        )
        people = (Person((sender,), NAMES[sender]),)
        return self.hear(Heard(Chat(chat, "chat"), event, sender, people, request, parent, parts))

    def hear(self, heard):
        self.inbox.hear([heard])
        self.work()
        return heard

    def upload(self, sender, content):
        file = Attachment(f"F{next(self._numbers)}", Modality.FILE, "notes.txt", "text/plain", source="there")
        self._files[file.id] = content
        return self.say(sender, "", attachments=(file,))

    def ask(self, sender, text, chat=LAUNCH, **more):
        """The place of the bot's first new message in that chat."""
        before = set(self.posted)
        self.say(sender, f"@weekloop {text}", chat, request=text, **more)
        return next(place for place in self.posted if place not in before and place[0] == chat)

    def digest(self):
        return self.ask(ANA, "digest", REVIEW)

    def press(self, place, label, account, card=None, values=None):
        button = next(button for button in (card or self.posted[place]).buttons if button.label == label)
        outcome = self.inbox.press(Press(button.action.encode(), account, *place, values, opens_forms=True))
        self.work()
        return outcome.notice

    def text(self, place):
        return self.posted[place].text

    def ledger(self):
        with self.app.db.read() as session:
            return {todo.title: todo for todo in todos.every(session, "launch")}

    def tables_holding(self, word):
        """Looks at every table there is, so also at one that is added later."""
        with self.app.db.read() as session:
            return {
                name
                for name in (*schema.metadata().tables, "event_words")
                for row in session.connection().execute(sa.text(f"SELECT * FROM {name}"))
                if word in json.dumps(list(row), ensure_ascii=False, default=str).lower()
            }


def files_holding(db, word):
    """The SQLite file and its side files."""
    path = Path(db.name)
    files = path.parent.glob(f"{path.name}*") if db.is_sqlite else ()
    return {file.name for file in files if word.encode() in _bytes(file).lower()}


def _bytes(file):
    """Read by another process: closing the file in this one would drop SQLite's locks on it."""
    return subprocess.run(["cat", file], capture_output=True, check=True).stdout
