"""Splits a week's messages into batches that each fit a request. No message is cut short to fit, or left out."""

import math
from bisect import bisect_left
from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace
from itertools import chain, zip_longest

from agent.extractors.llm.claims import TranscriptLine
from agent.extractors.llm.logs import without_long_logs
from agent.extractors.llm.transcript import Section, Transcript
from agent.model.tokens import estimate
from agent.perception.conversations import in_side_thread
from domain.events import Event
from domain.extraction import Week

_BREAKS = ("\n", "。", ". ", "，", " ")
SHORTEST_PIECE = 16  # characters
LONGEST_CONTEXT = 400  # characters; the whole message is read by another request


class Batcher:
    def __init__(self, week: Week, transcript: Transcript) -> None:
        self._transcript = transcript
        self._costs: dict[tuple[str, str, bool], int] = {}
        self._messages: dict[tuple[str, str], Event] = {}
        self._threads: dict[tuple[str, str | None, str | None], list[Event]] = defaultdict(list)
        for event in sorted(week.all_events, key=lambda event: event.time):
            self._messages.setdefault((event.chat, event.message), event)
            self._threads[_thread_key(event)].append(event)

    def size(self, lines: Iterable[TranscriptLine]) -> int:
        """The tokens that these lines take as a transcript."""
        sections: set[Section] = set()
        return sum(self._added_tokens(line, sections) for line in lines)

    def batches(self, events: Iterable[Event], room: int) -> list[list[TranscriptLine]]:
        """Splits the events into as few batches as fit, about equally long, since they are read in parallel."""
        lines = [piece for event in events for piece in self._split_to_fit(TranscriptLine.of(event), room)]
        total = self.size(lines)
        share = total / math.ceil(total / room) if total > room else room
        batches: list[list[TranscriptLine]] = []
        sections: set[Section] = set()
        used = 0
        for line in lines:
            added = self._added_tokens(line, sections)
            if not batches or used + added > min(room, share * 1.1):
                batches.append([])
                sections = set()
                used, added = 0, self._added_tokens(line, sections)
            batches[-1].append(line)
            used += added
        return batches

    def context(self, lines: Sequence[TranscriptLine], room: int, depth: int) -> list[TranscriptLine]:
        """The messages that `lines` answer or follow, up to `depth` back, the nearest first while there is room."""
        shown = {line.event.key for line in lines}
        parents = (self._messages.get((line.event.chat, line.event.reply_to or "")) for line in lines)
        openers = {_thread_key(line.event): line.event for line in reversed(lines)}
        steps_back = zip_longest(*(self._before(event, depth) for event in reversed(openers.values())))
        chosen: list[TranscriptLine] = []
        sections = {self._transcript.section(line.event) for line in lines}
        for event in chain(next(steps_back, ()), parents, *steps_back):
            if event and event.key not in shown:
                shown.add(event.key)
                line = TranscriptLine(event, _abridged(without_long_logs(event.text)), is_context=True)
                if (added := self._added_tokens(line, set(sections))) <= room:
                    sections.add(self._transcript.section(event))
                    chosen.append(line)
                    room -= added
        return chosen

    def _before(self, event: Event, depth: int) -> list[Event]:
        thread = self._threads[_thread_key(event)]
        position = thread.index(event, bisect_left(thread, event.time, key=lambda other: other.time))
        return thread[max(position - depth, 0) : position][::-1]

    def _added_tokens(self, line: TranscriptLine, sections: set[Section]) -> int:
        """The tokens that the line adds to a transcript with these sections. Its own section is added to them."""
        key = (line.event.key, line.text, line.is_context)
        if key not in self._costs:
            self._costs[key] = estimate(self._transcript.row(999, line, None)) + 1
        section = self._transcript.section(line.event)
        if section in sections:
            return self._costs[key]
        sections.add(section)
        return self._costs[key] + estimate(self._transcript.heading(section)) + 1

    def _split_to_fit(self, line: TranscriptLine, room: int) -> Iterator[TranscriptLine]:
        if len(line.text) < 2 * SHORTEST_PIECE or self.size([line]) <= room:
            yield line
            return
        cut = _break_near_middle(line.text)
        yield from self._split_to_fit(replace(line, text=line.text[:cut]), room)
        yield from self._split_to_fit(replace(line, text=line.text[cut:], continued=True), room)


def _thread_key(event: Event) -> tuple[str, str | None, str | None]:
    return event.chat, event.topic, event.reply_to if in_side_thread(event) else None


def _abridged(text: str) -> str:
    half = LONGEST_CONTEXT // 2
    return text if len(text) <= LONGEST_CONTEXT else f"{text[:half]} … {text[-half:]}"


def _break_near_middle(text: str) -> int:
    middle = len(text) // 2
    for mark in _BREAKS:
        for found in (text.find(mark, middle, middle * 3 // 2), text.rfind(mark, middle // 2, middle)):
            if found >= 0:
                return found + len(mark)
    return middle
