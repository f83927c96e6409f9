"""The chat itself: who is speaking, what time it is, and what each typed line does."""

import mimetypes
import re
import shlex
import time
from dataclasses import replace
from datetime import datetime, timedelta
from importlib.resources import files
from pathlib import Path

from babel.dates import format_datetime

from agent.language.names import Names
from bot.cli.playground.platform import CHAT, TerminalPlatform
from bot.cli.terminal.screen import Screen
from bot.platforms.fields import modality_of
from config.catalogue import Catalogue
from domain.cards import Form
from domain.events import Attachment, Event, Mention, Modality
from domain.people import Person, Roster
from domain.platforms import Heard, Press
from domain.teams import Team
from pipelines.core.app import App
from pipelines.digest import schedule
from pipelines.inbox.team_inbox import TeamInbox
from pipelines.reminders.reminding import remind_owners
from pipelines.runtime.engine import Engine

BOT = re.compile(r"@(?:bot|weekloop)(?![a-z])[,，:：]?", re.IGNORECASE)
SPEAKER = re.compile(r"([^:：/@]{1,30})[:：]\s*(.*)")


class ChatSession:
    def __init__(
        self, app: App, engine: Engine, screen: Screen, team: Team, people: list[Person], now: datetime
    ) -> None:
        self._app, self._engine, self._screen, self._team = app, engine, screen, team
        self._say, self._inbox = Catalogue(team.language), TeamInbox(app)
        self._platform = TerminalPlatform(screen, self._say("chat_edited"))
        self._people, self._speaker = people, people[0]
        self._last: Event | None = None
        self.now = now
        app.platforms, app.clock, app.announce = {"terminal": self._platform}, lambda: self.now, screen.warn

    def converse(self) -> None:
        self._inbox.meet(CHAT, self._people)
        while (line := self._screen.ask(f"{self._when()} {self._speaker.name}>")) not in (None, "/quit", "/exit"):
            if not self._screen.interactive:
                self._screen.say(line)  # piped input is not echoed
            self.now += timedelta(minutes=1)
            self._take(self._less_speaker(line))
            self._settle()

    def _when(self) -> str:
        return format_datetime(self.now, "EEE HH:mm", locale=self._team.language.replace("-", "_"))

    def _less_speaker(self, line: str) -> str:
        """A line like "Tom: hello" makes Tom the speaker. "TODO: ..." is a message, since nobody has that name."""
        if (match := SPEAKER.fullmatch(line)) and (person := Names(Roster(self._people)).resolve(match[1].strip())):
            self._speaker = person
            return match[2]
        return line

    def _take(self, line: str) -> None:
        command, _, rest = line.partition(" ")
        rest = rest.strip()
        if line.isascii() and line.isdigit() and 0 < int(line[:9]) <= len(self._platform.buttons):
            self._press(int(line))
        elif command == "/friday":
            self._pass_time(schedule.last_slot(self._team, self.now + timedelta(weeks=1)))
        elif command == "/tomorrow":
            self._pass_time((self.now + timedelta(days=1)).replace(hour=10, minute=0))
        elif command == "/as" and rest:
            self._become(rest)
        elif command == "/attach" and rest:
            self._attach(rest)
        elif command == "/reply" and rest:
            self._speak(rest, reply_to=self._platform.last_message)
        elif command.startswith("/"):
            self._screen.say(self._say("chat_keys"), "dim")
        elif line:
            self._speak(line)

    def _become(self, name: str) -> None:
        known = Names(Roster(self._people)).resolve(name)
        self._speaker = known or Person((f"terminal:{len(self._people) + 1}",), name)
        self._people += [] if known else [self._speaker]

    def _speak(self, text: str, reply_to: str | None = None, attachments: tuple[Attachment, ...] = ()) -> None:
        named = Names(Roster(self._people)).find(text)
        mentions = tuple(Mention(text[m.start : m.end], m.person.id) for m in named if text[m.start] == "@")
        parent = self._last if self._last and self._last.message == reply_to else None
        message, sender = self._platform.next_message(), self._speaker
        self._last = Event(
            CHAT.id, message, sender.id, self.now, text, reply_to, None, mentions, attachments=attachments
        )
        request = BOT.sub("", text).strip() if BOT.search(text) else None
        self._inbox.hear([Heard(CHAT, self._last, sender.id, (sender,), request, parent)])

    def _attach(self, typed: str) -> None:
        samples = {"screenshot": f"screenshot_{self._team.language[:2]}.png", "voice": "voice_note.ogg"}
        path = Path(str(files("bot.cli.demo") / samples[typed])) if typed in samples else _dropped_path(typed)
        if not path.is_file():
            self._screen.say(self._say("chat_no_file", path=path), "yellow")
            return
        mime = mimetypes.guess_type(path)[0] or ""
        modality = modality_of(mime)
        size, spoken = path.stat().st_size, modality is Modality.VOICE
        self._speak("", attachments=(Attachment("file", modality, path.name, mime, size, str(path), recorded=spoken),))

    def _press(self, number: int) -> None:
        key = self._platform.buttons[number - 1]
        press = Press(key.button.action.encode(), self._speaker.id, key.chat, key.message, opens_forms=True)
        outcome = self._inbox.press(press)
        if outcome.form and (values := self._fill_in(outcome.form)):
            outcome = self._inbox.press(replace(press, data=outcome.form.action.encode(), values=values))
        if outcome.notice:
            self._screen.say(outcome.notice, "yellow")

    def _fill_in(self, form: Form) -> dict[str, str] | None:
        self._screen.say(f"{form.title} · {self._say('edit_keys')}", "dim")
        values = {}
        for field in form.fields:
            shown = next((choice.label for choice in field.choices if choice.value == field.value), field.value)
            answer = self._screen.ask(f"{field.label} [{shown}]:" if shown else f"{field.label}:")
            if answer is None:
                return None
            values[field.name] = answer or field.value
        return values

    def _pass_time(self, until: datetime) -> None:
        self.now = until
        schedule.tick(self._app)
        remind_owners(self._app)

    def _settle(self) -> None:
        with self._screen.progress(self._say("chat_working")):
            while any(self._engine.backlog().values()):
                time.sleep(0.05)
        self._platform.draw()


def _dropped_path(typed: str) -> Path:
    """A file dropped on a terminal arrives quoted or escaped."""
    try:
        [unquoted] = shlex.split(typed)
    except ValueError:
        unquoted = typed
    return Path(unquoted).expanduser()
