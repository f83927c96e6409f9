"""Reads a transcript or minutes that were pasted into a message as if they had been attached.

The message is stored whole, so that edits and erasure work as for any other. It is split only while it is read.
"""

import re
from collections.abc import Iterable
from dataclasses import replace
from functools import cached_property

from rapidfuzz import fuzz

from agent.language.names import Names
from agent.perception.documents.minutes import read_minutes
from agent.perception.documents.notes import read_notes
from agent.perception.documents.transcripts import Transcript, find_transcript
from agent.perception.passages import as_event, person_shown_as
from domain.changes import Change
from domain.events import Event, Modality
from domain.extraction import Extraction
from domain.media import Passage
from domain.people import Roster
from domain.todos import Evidence

_FENCE = re.compile(r"```|^> ?", re.MULTILINE)
_IN_A_WORD = re.compile(r"[A-Za-z0-9'’]{2}")
_INTRODUCTION = re.compile(
    r"(?i)\b(?:transcript|captions|recording|call|meeting|huddle)\b|[会會][议議]|[记記][录錄]|逐字稿"
)


class PastedMeetings:
    def __init__(self, roster: Roster) -> None:
        self._roster = roster
        self._split: dict[str, Event] = {}  # by key

    def split(self, events: Iterable[Event]) -> list[Event]:
        """The events, with each pasted meeting replaced by its turns or passages. Those keep the message's key."""
        result = []
        for event in events:
            if passages := self._passages(event):
                self._split[event.key] = event
                parts = (as_event(event, each, self._names, Modality.FILE, event.part) for each in passages)
                result += [replace(part, mentions=event.mentions, links=event.links) for part in parts]
            else:
                result.append(event)
        return result

    def quoted_as_pasted(self, extraction: Extraction) -> Extraction:
        """The extraction with quotations that stand in the messages. A turn's words were joined and tidied."""
        if not self._split:
            return extraction
        return replace(
            extraction,
            changes=tuple(map(self._requoted_change, extraction.changes)),
            suggestions=tuple(map(self._requoted_change, extraction.suggestions)),
            notes=tuple(replace(note, evidence=tuple(map(self._requoted, note.evidence))) for note in extraction.notes),
        )

    @cached_property
    def _names(self) -> Names:
        return Names(self._roster)

    def _passages(self, event: Event) -> list[Passage]:
        if event.modality is not Modality.TEXT or "\n" not in event.text:
            return []
        text = _FENCE.sub("", event.text)
        found = find_transcript(text, ends_with_paragraph=True)
        is_named = found is not None and any(turn.speaker_name for turn in found.turns)
        if found and is_named and (found.timed or self._is_dialogue(event, found)):
            return found.passages(self._own_words)
        return self._own_words(text) if read_minutes(text).is_formal else []

    def _own_words(self, text: str) -> list[Passage]:
        passages = read_notes(text, [person.name for person in self._roster if not person.left])
        return [replace(passage, by_uploader=True) for passage in passages]

    def _is_dialogue(self, event: Event, found: Transcript) -> bool:
        """Without times, "Ana: I'll send it" may also be the poster's own words to Ana."""
        speakers = [turn.speaker_name or "" for turn in found.turns]
        poster = self._roster.get(event.speaker)
        has_poster = poster is not None and any(person_shown_as(name, self._names) == poster for name in set(speakers))
        return has_poster or len(set(speakers)) < len(speakers) or _INTRODUCTION.search(found.before) is not None

    def _requoted_change(self, change: Change) -> Change:
        known = change.before.evidence if change.before else ()
        evidence = tuple(cited if cited in known else self._requoted(cited) for cited in change.after.evidence)
        return replace(change, after=replace(change.after, evidence=evidence))

    def _requoted(self, cited: Evidence) -> Evidence:
        if (message := self._split.get(cited.key)) is None:
            return cited
        quote = cited.quote if cited.quote in message.text else _closest_words(cited.quote, message.text)
        return replace(Evidence.of(message, quote), speaker=cited.speaker)


def _closest_words(quote: str, text: str) -> str:
    """The stretch of the text that is most like the quotation, widened to whole words."""
    found = fuzz.partial_ratio_alignment(quote, text)
    start, end = (found.dest_start, found.dest_end) if found else (0, len(text))
    while start > 0 and _IN_A_WORD.fullmatch(text, start - 1, start + 1):
        start -= 1
    while _IN_A_WORD.fullmatch(text, end - 1, end + 1):
        end += 1
    return text[start:end]
