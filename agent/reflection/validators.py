"""Validates every change before anyone sees it, whichever extractor made it."""

from collections.abc import Iterator
from dataclasses import replace
from datetime import timedelta

from domain.changes import Change, Finding
from domain.excerpts import shortened_line
from domain.extraction import Week
from domain.todos import MAX_TITLE

LATEST_DEADLINE = timedelta(days=3 * 366)
EARLIEST_DEADLINE = timedelta(days=-7)  # "that was due yesterday" is possible
MIN_TEXT_CONFIDENCE = 0.75  # below this, a transcript or a screenshot may have been misread


class Validator:
    def __init__(self, week: Week) -> None:
        self._week = week
        self._events = week.events_by_key()
        self._todos = {todo.id for todo in week.todos}

    def findings(self, change: Change) -> tuple[Finding, ...]:
        return (*self._title_findings(change), *self._evidence_findings(change), *self._field_findings(change))

    def checked(self, change: Change) -> Change:
        """The change with its findings attached, and with false quotations and unknown owners removed."""
        findings = tuple(dict.fromkeys((*change.findings, *self.findings(change))))
        invented = [cited for cited in change.evidence if not self._quote_exists(cited.key, cited.quote)]
        after = replace(change.after, title=shortened_line(change.after.title, MAX_TITLE))
        if invented:
            after = replace(after, evidence=tuple(cited for cited in after.evidence if cited not in invented))
        if any(finding.code == "unknown_owner" for finding in findings):
            after = after.with_owners(change.before.owners if change.before else ())
        return replace(change, after=after, findings=findings, doubt=change.doubt or self._doubt(change))

    def _title_findings(self, change: Change) -> Iterator[Finding]:
        if not any(character.isalnum() for character in change.after.title):
            yield Finding("no_title")
        elif len(change.after.title) > MAX_TITLE:
            yield Finding("long_title", str(MAX_TITLE))

    def _evidence_findings(self, change: Change) -> Iterator[Finding]:
        if not change.evidence:
            yield Finding("no_evidence")
        for cited in change.evidence:
            if cited.key not in self._events:
                yield Finding("unknown_message", cited.message)
            elif not self._quote_exists(cited.key, cited.quote):
                yield Finding("false_quote", cited.message)

    def _field_findings(self, change: Change) -> Iterator[Finding]:
        todo = change.after
        if change.before and change.before.id not in self._todos:
            yield Finding("unknown_todo", change.before.id)
        new_owners = (owner for owner in todo.owners if not change.before or owner not in change.before.owners)
        yield from (Finding("unknown_owner", owner) for owner in new_owners if not self._week.roster.get(owner))
        if "due" in change.altered and todo.due:
            said = [self._week.team.day_of(cited.time) for cited in change.evidence]
            if said and not min(said) + EARLIEST_DEADLINE <= todo.due <= max(said) + LATEST_DEADLINE:
                yield Finding("impossible_date", todo.due.isoformat())
        if change.before and not change.before.is_open and not todo.is_open and change.altered:
            yield Finding("already_closed", change.before.id)

    def _quote_exists(self, key: str, quote: str) -> bool:
        return bool(quote) and key in self._events and quote in self._events[key].text

    def _doubt(self, change: Change) -> Finding | None:
        sources = [self._events[cited.key] for cited in change.evidence if cited.key in self._events]
        return Finding("doubtful_text") if any(event.confidence < MIN_TEXT_CONFIDENCE for event in sources) else None
