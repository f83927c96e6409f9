"""Turns what was read out of an attachment into events."""

from collections.abc import Sequence

from agent.language.names import Names
from agent.language.script import in_script
from domain.events import Attachment, Event
from domain.media import Hints, Passage
from domain.people import Roster

PLATFORM_TRANSCRIPT_CONFIDENCE = 0.9


def from_transcript(file: Attachment, hints: Hints) -> list[Passage]:
    text = in_script(file.transcript or "", hints.language)
    return [Passage(text, PLATFORM_TRANSCRIPT_CONFIDENCE, by_uploader=file.recorded)]


def as_events(message: Event, file: Attachment, passages: Sequence[Passage], roster: Roster) -> list[Event]:
    """An event for each passage, as parts of the message with the file. They keep its time, and so its week."""
    names = Names(roster) if any(passage.speaker_name for passage in passages) else None

    def speaker(passage: Passage) -> str | None:
        if names and passage.speaker_name:
            person = names.resolve(passage.speaker_name)
            return person.id if person else None
        return message.speaker if passage.by_uploader else None

    return [
        Event(
            message.chat,
            message.message,
            speaker(passage),
            message.time,
            passage.text,
            reply_to=message.reply_to,
            topic=message.topic,
            link=message.link,
            forwarded=message.forwarded,
            speaker_name=passage.speaker_name or (message.speaker_name if passage.by_uploader else None),
            modality=file.modality,
            part=f"{file.id}-{number}",
            confidence=passage.confidence,
            seconds=passage.seconds,
        )
        for number, passage in enumerate(passages, 1)
    ]
