"""Runs `weekloop chat`: keeps track of the speaker and the simulated time, and acts on each typed line."""

import logging
import mimetypes
import re
import shlex
import time
from contextlib import suppress
from dataclasses import replace
from datetime import datetime, timedelta
from importlib.resources import files
from pathlib import Path
from tempfile import TemporaryDirectory

import structlog

from agent.language.names import Names
from bot.cli.demo.script import invented_names
from bot.cli.playground.platform import CHAT, TerminalPlatform
from bot.cli.terminal.screen import Screen
from bot.platforms.fields import modality_of
from bot.wiring import wired
from config.catalogue import Catalogue
from domain.cards import Form
from domain.events import Attachment, Event, Mention, Modality
from domain.people import Person, Roster
from domain.platforms import Heard, ReactionUpdate
from domain.reactions import answering
from domain.teams import Language, Team
from pipelines.core.app import App
from pipelines.digest import background_reading, schedule
from pipelines.inbox.team_inbox import TeamInbox
from pipelines.reminders.reminding import remind_owners
from pipelines.runtime.engine import Engine
from pipelines.runtime.queues import QUEUES

BOT_MENTION = re.compile(r"@(?:bot|weekloop)(?![a-z])[,，:：]?", re.IGNORECASE)
SPEAKER = re.compile(r"([^:：/@]{1,30})[:：]\s*+(.*)")
TYPED_EMOJI = {"": "👍", "+1": "👍", "ok": "👍", "done": "✅"}


def run_playground(language: Language) -> None:
    """Open the chat of an invented team on a Monday morning, in a database that is deleted afterwards."""
    structlog.configure(wrapper_class=structlog.make_filtering_bound_logger(logging.WARNING))
    screen, say, names = Screen(), Catalogue(language), invented_names(language)
    people = [Person((f"terminal:{number}",), name) for number, name in enumerate(names, 1)]
    team = Team("chat", language=language, watch=(CHAT.id,), review=CHAT.id, approvers=(people[0].id,))
    screen.say(say("chat_opening", people=say("list_gap").join(names), approver=names[0]))
    screen.say(say("chat_keys"), "dim")
    with TemporaryDirectory() as folder, wired(f"{folder}/chat.db") as (app, engine):
        session = ChatSession(app, engine, screen, team, people, Path(folder))
        schedule.register_teams(app, [team])
        with engine.running(app, queues=QUEUES):
            session.run()


class ChatSession:
    def __init__(
        self, app: App, engine: Engine, screen: Screen, team: Team, people: list[Person], folder: Path
    ) -> None:
        self._app, self._engine, self._screen, self._team = app, engine, screen, team
        self._say, self._inbox = Catalogue(team.language), TeamInbox(app)
        self._platform = TerminalPlatform(screen, self._say("chat_edited"), folder)
        self._people, self._speaker = people, people[0]
        self._last: Event | None = None
        self._said: list[Event] = []
        self._given: set[tuple[str, str, str]] = set()  # the message, account and emoji of each reaction
        today = team.day_of(app.clock())
        self.now = team.midnight(today - timedelta(days=today.weekday())) + timedelta(hours=9)
        app.platforms, app.clock, app.announce = {"terminal": self._platform}, lambda: self.now, screen.warn

    def run(self) -> None:
        self._inbox.meet(CHAT, self._people)
        while (line := self._screen.ask(self._prompt())) not in (None, "/quit", "/exit"):
            if not self._screen.interactive:
                self._screen.say(line)  # piped input is not echoed
            self.now += timedelta(minutes=1)
            self._handle_line(self._strip_speaker(line))
            self._wait_and_draw()

    def _prompt(self) -> str:
        return f"{self._say.weekday_and_time(self.now)} {self._speaker.name}>"

    def _strip_speaker(self, line: str) -> str:
        """Switch to the speaker in "Tom: hello", and return the rest. "TODO: ..." stays whole: nobody has that name."""
        if (match := SPEAKER.fullmatch(line)) and (person := Names(Roster(self._people)).resolve(match[1].strip())):
            self._speaker = person
            return match[2]
        return line

    def _handle_line(self, line: str) -> None:
        command, _, rest = line.partition(" ")
        rest = rest.strip()
        if line in map(str, range(1, len(self._platform.presses) + 1)):
            self._press(int(line))
        elif command == "/friday":
            self._advance_clock(schedule.next_slot(self._team, self.now))
        elif command == "/tomorrow":
            self._advance_clock((self.now + timedelta(days=1)).replace(hour=10, minute=0))
        elif command == "/as" and rest:
            self._switch_speaker(rest)
        elif command == "/attach" and rest:
            self._attach(rest)
        elif command == "/reply" and rest:
            self._send_message(rest, reply_to=self._platform.last_message)
        elif command == "/react":
            self._react(rest)
        elif command.startswith("/"):
            self._screen.say(self._say("chat_keys"), "dim")
        elif line:
            self._send_message(line)

    def _switch_speaker(self, name: str) -> None:
        known = Names(Roster(self._people)).resolve(name)
        self._speaker = known or Person((f"terminal:{len(self._people) + 1}",), name)
        self._people += [] if known else [self._speaker]

    def _send_message(self, text: str, reply_to: str | None = None, attachments: tuple[Attachment, ...] = ()) -> None:
        named = Names(Roster(self._people)).find(text)
        mentions = tuple(Mention(text[m.start : m.end], m.person.id) for m in named if text[m.start] == "@")
        parent = self._last if self._last and self._last.message == reply_to else None
        message, sender = self._platform.next_message(), self._speaker
        self._last = Event(
            CHAT.id, message, sender.id, self.now, text, reply_to, None, mentions, attachments=attachments
        )
        self._said.append(self._last)
        request = BOT_MENTION.sub("", text).strip() if BOT_MENTION.search(text) else None
        self._inbox.hear([Heard(CHAT, self._last, sender.id, (sender,), request, parent)])

    def _react(self, typed: str) -> None:
        """React to the last message, or to the last that holds the words after the emoji. A repeat takes it back."""
        emoji, _, words = typed.partition(" ")
        reaction = answering(self._speaker.id, TYPED_EMOJI.get(emoji.lower(), emoji), self.now)
        holding = [event.message for event in self._said if words.strip().casefold() in event.text.casefold()]
        message = next(reversed(holding), None) if words else self._platform.last_message
        if reaction is None or message is None:
            self._screen.say(self._say("chat_no_message" if reaction else "chat_no_answer"), "yellow")
            return
        given = (message, reaction.account, reaction.emoji)
        self._given ^= {given}
        added, removed = ((reaction,), ()) if given in self._given else ((), (reaction,))
        update = ReactionUpdate(CHAT.id, message, self.now, added, removed, people=(self._speaker,))
        update.report_live(self._inbox, str(self.now))
        shown = self._say("reacted" if added else "chat_taken_back", name=self._speaker.name, emoji=reaction.emoji)
        self._screen.say(shown, "dim")

    def _attach(self, typed: str) -> None:
        samples = {"screenshot": f"screenshot_{self._team.language[:2]}.png", "voice": "voice_note.ogg"}
        path = Path(str(files("bot.cli.demo") / samples[typed])) if typed in samples else _unquote_path(typed)
        if not path.is_file():
            self._screen.say(self._say("chat_no_file", path=path), "yellow")
            return
        mime = mimetypes.guess_type(path)[0] or ""
        modality = modality_of(mime)
        size, spoken = path.stat().st_size, modality is Modality.VOICE
        attachment = Attachment("file", modality, path.name, mime, size, str(path), recorded=spoken)
        self._send_message("", attachments=(attachment,))

    def _press(self, number: int) -> None:
        press = replace(self._platform.presses[number - 1], account=self._speaker.id)
        outcome = self._inbox.press(press)
        if outcome.form and (values := self._fill_in(outcome.form)):
            outcome = self._inbox.press(replace(press, data=outcome.form.action.encode(), values=values))
        if outcome.notice:
            self._screen.say(outcome.notice, "yellow")
            self._hint_at_approver(outcome.notice)

    def _hint_at_approver(self, shown: str) -> None:
        if self._say("only_approvers") in shown:
            self._screen.say(self._say("chat_not_approver", approver=self._people[0].name), "dim")

    def _fill_in(self, form: Form) -> dict[str, str] | None:
        self._screen.say(f"{form.title} · {self._say('edit_keys')}", "dim")
        values = {}
        for field in (field for field in form.fields if field.value or not field.is_detail):
            shown = field.shown
            answer = self._screen.ask(f"{field.label} [{shown}]:" if shown else f"{field.label}:")
            if answer is None:
                return None
            values[field.name] = answer or field.value
        return values

    def _advance_clock(self, until: datetime) -> None:
        self.now = until
        schedule.tick(self._app)
        remind_owners(self._app)

    def _wait_and_draw(self) -> None:
        with self._screen.progress(self._say("chat_working")):
            self._wait_for_jobs()
            background_reading.tick(self._app)
            self._wait_for_jobs()
        self._hint_at_approver("\n".join(card.text for card in self._platform.draw()))

    def _wait_for_jobs(self) -> None:
        while any(self._engine.backlog().values()):
            time.sleep(0.05)


def _unquote_path(typed: str) -> Path:
    """Parse a typed path. A file dropped on a terminal arrives quoted or escaped."""
    with suppress(ValueError):
        [typed] = shlex.split(typed)
    try:
        return Path(typed).expanduser()
    except RuntimeError:  # "~shot.png" is nobody's home folder
        return Path(typed)
