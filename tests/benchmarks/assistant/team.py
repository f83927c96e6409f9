"""Plays the weeks of the invented team in team.toml into a database, and opens fresh copies of it."""

import shutil
import tempfile
import tomllib
from contextlib import closing, contextmanager
from dataclasses import replace
from datetime import UTC, date, datetime, time, timedelta
from pathlib import Path

from domain.changes import Change
from domain.people import UNMATCHED, Person
from domain.teams import Team
from domain.todos import Evidence, Status, Todo, todo_id
from pipelines.todos import ledger
from storage import events
from tests.support.harness import Harness

SCRIPT = tomllib.loads(Path(__file__).with_name("team.toml").read_text(encoding="utf-8"))
LANGUAGES = {"en": "en", "zh": "zh-Hans"}
NOW = datetime(2026, 3, 18, 10, tzinfo=UTC)
CHATS = {key: f"slack:C{key.upper()}" for key in SCRIPT["chats"]}
LEAD, REVIEW = "slack:UANA", CHATS["review"]


class InventedTeam:
    """The team in one language. People and chats are given by their keys in team.toml, which both languages share."""

    def __init__(self, language, folder):
        self.language = language
        self._database = Path(folder) / f"{language}.db"
        self._chat_names = {CHATS[key]: self._worded(name) for key, name in SCRIPT["chats"].items()}
        members = tuple(self._person(key) for key in SCRIPT["people"] if not self.account(key).startswith(UNMATCHED))
        self._config = Team(
            "invented",
            language=LANGUAGES[language],
            watch=(CHATS["launch"], CHATS["sales"]),
            review=REVIEW,
            approvers=(LEAD,),
            people=members,
        )
        self._play_history()

    def name(self, person):
        return self._worded(SCRIPT["people"][person]["name"])

    def account(self, person):
        if person is None:
            return None
        is_imported = SCRIPT["people"][person].get("from_spreadsheet")
        return UNMATCHED + self.name(person) if is_imported else f"slack:U{person.upper()}"

    @contextmanager
    def copy(self):
        """A Harness on a database of its own, at NOW and without a model."""
        with tempfile.TemporaryDirectory() as folder:
            database = shutil.copy(self._database, folder)
            with closing(Harness(f"sqlite:///{database}", self._config, self._chat_names, NOW)) as team:
                team.restart(weekloop_model=None)  # whatever the environment says
                yield team

    def _worded(self, pair):
        return pair[list(LANGUAGES).index(self.language)]

    def _person(self, key):
        nickname = SCRIPT["people"][key].get("nickname") if self.language == "zh" else None
        return Person((self.account(key),), self.name(key), (nickname,) if nickname else ())

    def _play_history(self):
        mornings = {day: datetime.combine(date.fromisoformat(day), time(9), UTC) for day in SCRIPT["days"]}
        start, threads = min(mornings.values()), {}
        with closing(Harness(f"sqlite:///{self._database}", self._config, self._chat_names, start)) as team:
            team.pace = timedelta(minutes=7)
            for day, messages in SCRIPT["days"].items():
                team.wait(mornings[day] - team.now)
                for message in messages:
                    self._play(team, message, threads)
            with team.db.write() as session:
                events.mark_digested(session, events.undigested(session, self._config.name))

    def _play(self, team, message, threads):
        speaker, text, thread = self.account(message["by"]), self._worded(message["text"]), message.get("thread")
        event = team.say(speaker, text, chat=CHATS[message["in"]], reply_to=threads.get(thread))
        if thread:
            threads.setdefault(thread, event.message)
        cited = (Evidence.of(event),)
        changes = [self._news(team.todo(todo_id(message["about"])), message, cited)] if "about" in message else []
        with team.transaction() as tx:
            for key, evidence in (("raises", cited), ("imported", ())):
                for number in message.get(key, ()):
                    assert tx.next_todo_id() == todo_id(number), "team.toml has to raise its todos in order"
                    changes.append(Change(None, self._new_todo(number, event, evidence)))
            ledger.commit(tx, changes, LEAD)

    def _new_todo(self, number, event, evidence):
        fields = SCRIPT["todos"][str(number)]
        title, owner = self._worded(fields["title"]), self.account(fields.get("owner"))
        todo = Todo(title, event.chat, event.time, todo_id(number), owner, fields.get("due"), evidence=evidence)
        return replace(todo, accepted=True, sent_to=(event.chat,)) if owner == event.speaker else todo

    def _news(self, todo, message, cited):
        fields = {name: Status(value) if name == "status" else value for name, value in message.get("set", {}).items()}
        if "blocker" in message:
            fields |= {"blocked": True, "blocker": self._worded(message["blocker"])}
        return Change(todo, replace(todo, evidence=todo.evidence + cited, **fields))
