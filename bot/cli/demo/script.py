"""Loads the demo's scripted chats, and offers each week to the pipeline as an export."""

import tomllib
from collections.abc import Iterator
from dataclasses import dataclass
from datetime import date, datetime, timedelta
from importlib.resources import files
from pathlib import Path
from typing import Any

from agent.language.script import in_script
from config.values import read_slot
from domain.events import Attachment, Chat, Event, Modality
from domain.exports import Record
from domain.people import Person
from domain.teams import Language, Team


@dataclass(frozen=True, slots=True)
class DemoWeek:
    monday: date
    people: tuple[Person, ...]
    chats: tuple[Chat, ...]
    events: tuple[Event, ...]
    correction: str = ""  # what the approver types under the digest, if anything

    def records(self) -> Iterator[Record]:
        yield from self.people
        yield from self.chats
        yield from self.events

    def download(self, attachment: Attachment, target: Path, max_bytes: int) -> None:
        target.write_bytes((files("bot.cli.demo") / attachment.name).read_bytes())


def demo_weeks(team: Team, today: date, *, voice: bool) -> Iterator[DemoWeek]:
    """The script's weeks, dated so that the last one is the last full week."""
    script = _script(team.language)
    people = tuple(Person((f"slack:U{number}",), name) for number, name in enumerate(script["people"], 1))
    monday = today - timedelta(days=today.weekday(), weeks=len(script["week"]))
    for week in script["week"]:
        events = []
        for slot, chat, speaker, words, *names in week["messages"]:
            attached = tuple(map(_attachment, names))
            if not voice and any(file.recorded for file in attached):
                continue
            (weekday,), hour = read_slot(slot)
            time = datetime.combine(monday + timedelta(days=weekday), hour, team.zone)
            account = next(person.id for person in people if person.name.startswith(speaker))
            events.append(Event(f"slack:{chat}", f"{time.timestamp():.6f}", account, time, words, attachments=attached))
        chats = {event.chat: Chat(event.chat, event.chat.removeprefix("slack:")) for event in events}
        yield DemoWeek(monday, people, tuple(chats.values()), tuple(events), week.get("correction", ""))
        monday += timedelta(weeks=1)


def invented_names(language: Language) -> list[str]:
    return list(_script(language)["people"])


def _script(language: Language) -> dict[str, Any]:
    text = (files("bot.cli.demo") / f"{language[:2]}.toml").read_text(encoding="utf-8")
    return tomllib.loads(in_script(text, language))


def _attachment(name: str) -> Attachment:
    spoken = name.endswith(".ogg")
    return Attachment("file", Modality.VOICE if spoken else Modality.IMAGE, name, source=name, recorded=spoken)
