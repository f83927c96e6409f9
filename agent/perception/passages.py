"""Turns what was read out of an attachment into events."""

import re
from collections.abc import Sequence

from agent.language.names import Names
from agent.language.script import has_han, in_script
from domain.events import Attachment, Event, Modality
from domain.media import Hints, Passage
from domain.people import Person, Roster

PLATFORM_TRANSCRIPT_CONFIDENCE = 0.9


def from_transcript(file: Attachment, hints: Hints) -> list[Passage]:
    text = in_script(file.transcript or "", hints.language)
    return [Passage(text, PLATFORM_TRANSCRIPT_CONFIDENCE, by_uploader=file.recorded)]


def as_events(message: Event, file: Attachment, passages: Sequence[Passage], roster: Roster) -> list[Event]:
    """An event for each passage, as parts of the message with the file. They keep its time, and so its week."""
    names = Names(roster if any(passage.speaker_name for passage in passages) else ())
    return [
        as_event(message, passage, names, file.modality, f"{file.id}-{number}")
        for number, passage in enumerate(passages, 1)
    ]


def as_event(message: Event, passage: Passage, names: Names, modality: Modality, part: str) -> Event:
    if passage.speaker_name:
        person = person_shown_as(passage.speaker_name, names)
        speaker = person.id if person else None
    else:
        speaker = message.speaker if passage.by_uploader else None
    return Event(
        message.chat,
        message.message,
        speaker,
        message.time,
        passage.text,
        reply_to=message.reply_to,
        topic=message.topic,
        link=message.link,
        forwarded=message.forwarded,
        speaker_name=passage.speaker_name or (message.speaker_name if passage.by_uploader else None),
        modality=modality,
        part=part,
        confidence=passage.confidence,
        seconds=passage.seconds,
        meeting_day=passage.day,
    )


def person_shown_as(label: str, names: Names) -> Person | None:
    """Whom a display name stands for. A Chinese one may add a department or an English name: 产品部-王芳."""
    if person := names.resolve(label):
        return person
    parts = [part for part in re.findall(r"[^\W_\0-\x7f]+", label) if has_han(part) and len(part) > 1]
    found = {person.id: person for part in parts if (person := names.resolve(part))}
    return found.popitem()[1] if len(found) == 1 else None
