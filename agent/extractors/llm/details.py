"""Turns the words that a model gives for a todo's details into values. Words that no cited line holds are left out."""

from collections.abc import Sequence
from dataclasses import replace
from typing import Any

from agent.extractors.llm.claims import Claim, TranscriptLine
from agent.extractors.llm.quotations import as_written
from agent.language.names import Names
from agent.language.recurrences import find_recurrences, read_recurrence
from agent.language.schedules import first_day
from agent.language.times_of_day import find_times, read_time
from domain.excerpts import closed, shortened
from domain.extraction import Week
from domain.todos import DETAILS, MAX_NOTE, Todo

_CLEARED: dict[str, dict[str, Any]] = {
    "time": {"due_time": None},
    "repeats": {"repeats": None},
    "urgent": {"urgent": False},
}


class DetailGrounding:
    def __init__(self, week: Week, names: Names) -> None:
        self._team, self._roster, self._names = week.team, week.roster, names

    def values(self, claim: Claim, cited: Sequence[TranscriptLine], known: Todo) -> dict[str, Any]:
        """What the claim's details change, by the name of a Todo's field. `known` has the claim's other values."""
        todo = known
        for kind, words in sorted(claim.details):  # the rule before the time, since it may give the day
            if words.lower() == "none":
                todo = replace(todo, **_CLEARED.get(kind, {}))
            elif kind == "asked_by":
                todo = self._with_requester(todo, words, cited)
            elif line := next((line for line in reversed(cited) if as_written(words, line.text)), None):
                todo = self._with_words(todo, kind, " ".join((as_written(words, line.text) or "").split()), line, claim)
        return {name: getattr(todo, name) for name in ("due", *DETAILS) if getattr(todo, name) != getattr(known, name)}

    def _with_requester(self, todo: Todo, name: str, cited: Sequence[TranscriptLine]) -> Todo:
        """Only someone who speaks or is named in the cited lines can have asked. The first to ask stays."""
        person = self._names.resolve(name)
        present = {self._roster.id_of(line.event.speaker) for line in cited}
        present |= {found.person.id for line in cited for found in self._names.find(line.text)}
        is_possible = person and person.id in present and person.id not in todo.owners and not todo.requester
        return replace(todo, requester=person.id) if person and is_possible else todo

    def _with_words(self, todo: Todo, kind: str, words: str, line: TranscriptLine, claim: Claim) -> Todo:
        if kind == "urgent":
            return replace(todo, urgent=True)
        if kind == "note":
            return replace(todo, note=shortened(closed(words), MAX_NOTE))
        if kind == "time" and todo.due and (time := next(iter(find_times(words)), None) or read_time(words)):
            return todo.due_at(time.on(todo.due, self._team.zone))
        rule = next((phrase.recurrence for phrase in find_recurrences(words)), None) or read_recurrence(words)
        if kind != "repeats" or rule is None or rule == todo.repeats:
            return todo
        first = first_day(line.text, rule, self._team.said_at(line.event), self._team)
        has_own_deadline = claim.due_words and not find_recurrences(claim.due_words) and claim.due_words not in words
        return replace(todo, repeats=rule, due=(has_own_deadline and todo.due) or first or todo.due)
