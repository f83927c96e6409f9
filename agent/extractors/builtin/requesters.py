"""Tells who asked for a piece of work."""

import re
from functools import cached_property, lru_cache

from agent.extractors.builtin.known_work import Draft, WorkItem
from agent.language.names import Names
from agent.language.script import normalised
from domain.events import Modality
from domain.frames import Frame, Intent
from domain.people import EVERYONE, Roster

_ASKED_ME = re.compile(r" (?:has |had |just )?(?:asked|told|wants|needs) (?:me|us)\b| ?(?:让|叫|要|请|安排)我")


class Requesters:
    def __init__(self, roster: Roster) -> None:
        self._roster = roster

    @cached_property
    def _names(self) -> Names:
        return Names(self._roster)

    def of(self, item: WorkItem) -> str | None:
        """Whoever first asked for new work, or of whom its owner says so: "Ana asked me to". Never its owner."""
        asked = (self._asker(draft) for draft in item.drafts[:1])
        return next((who for who in asked if self._roster.get(who) and who not in item.owners), None)

    def _asker(self, draft: Draft) -> str | None:
        frame, mention = draft.frame, draft.mention
        if frame.people and _tells_of_being_asked(frame):
            return _named_as_asking(frame, self._names)
        # Whoever posts the minutes, or says what a colleague is going to do, has not asked for it.
        is_told_to = (
            mention.intent is Intent.ASSIGN and mention.person and mention.person in (frame.addressee, EVERYONE)
        )
        is_minutes = mention.form == "list" or frame.event.modality is Modality.FILE
        is_request = mention.intent in (Intent.REQUEST, Intent.CALL) or (is_told_to and not is_minutes)
        return frame.speaker if is_request else None


@lru_cache(maxsize=1)  # asked for each piece of work in a message
def _tells_of_being_asked(frame: Frame) -> bool:
    return _ASKED_ME.search(normalised(frame.event.text)) is not None


@lru_cache(maxsize=1)
def _named_as_asking(frame: Frame, names: Names) -> str | None:
    text = normalised(frame.event.text)
    return next((found.person.id for found in names.find(frame.event.text) if _ASKED_ME.match(text, found.end)), None)
