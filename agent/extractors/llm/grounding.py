"""Checks a model's claim against the messages it was shown. Whatever is not in them gets a finding."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace
from datetime import date
from typing import Any

from agent.extractors.llm.claims import Claim, RequestScope, TranscriptLine, Update
from agent.extractors.llm.details import DetailGrounding
from agent.extractors.llm.ownership import Ownership
from agent.extractors.llm.quotations import as_written, passage_about
from agent.language.blocks import names_no_blocker
from agent.language.chat_history import ChatHistory
from agent.language.deadlines import find_deadlines, read_date
from agent.language.names import Names
from agent.language.terms import terms_of
from agent.reflection.validators import Validator
from domain.changes import Change, Finding
from domain.excerpts import closed, shortened
from domain.extraction import Note, NoteKind, Week
from domain.reactions import Answer
from domain.todos import MAX_BLOCKER, NOT_BLOCKED, Evidence, Status, Todo

MAX_NOTE = 300
_STATES: Mapping[str, Mapping[str, Any]] = {
    "open": {"status": Status.OPEN, **NOT_BLOCKED},
    "blocked": {"status": Status.OPEN, "blocked": True},
    "done": {"status": Status.DONE},
    "cancelled": {"status": Status.CANCELLED},
}


class Grounding:
    def __init__(self, week: Week, names: Mapping[str, str]) -> None:
        """`names` are the people as the model saw them, by Person.id."""
        self._week, self._validator, self._ownership = week, Validator(week), Ownership(week, names)
        self._details = DetailGrounding(week, Names(week.roster))
        self._history = ChatHistory(week.all_events)

    def update(self, claim: Claim, scope: RequestScope) -> Update | None:
        """Turns a claim into an update with its findings. None if it cites only context, which is read elsewhere."""
        cited = [scope.lines[number] for number in claim.messages if number in scope.lines]
        findings = [Finding("unknown_message", str(number)) for number in claim.messages if number not in scope.lines]
        known = scope.todos.get(claim.todo)
        if claim.todo.startswith("T-") and known is None:
            findings.append(Finding("unknown_todo", claim.todo))
        owners = self._ownership.values(claim, known, cited, findings)
        values = {**owners, **_STATES.get(claim.status, {}), **_block(claim, cited)}
        if claim.status == "done" and _rests_on_a_tick(cited, known):
            values["status"] = known.status if known else Status.OPEN
        if known:  # a value that is merely repeated must not undo what another request found
            values = {name: value for name, value in values.items() if value != getattr(known, name)}
        if owners.keys() & values.keys():  # the owner fields change together
            values |= owners
        values |= self._due(claim, scope, cited, findings)
        values = self._ownership.for_group(claim, values, known, cited)
        if cited:
            todo = known or Todo(claim.title, cited[0].event.chat, cited[0].event.time)
            values |= self._details.values(claim, cited, replace(todo, **values))
        if cited and all(line.is_context for line in cited):
            return None
        title = known.title if known else claim.title
        update = Update(known.id if known else "", title, _evidence(claim, title, cited, findings), values)
        named = tuple(filter(None, (values.get("owner"), *values.get("co_owners", ()))))
        if any(self._week.roster.among(line.event.speaker, named) for line in cited):
            update = replace(update, values={**values, "accepted": True})
        findings += self._validator_findings(update, known)
        doubt = next(self._doubts(claim, update, cited), None)
        return replace(update, confidence=claim.confidence, findings=tuple(findings), doubt=doubt)

    def _due(
        self, claim: Claim, scope: RequestScope, cited: list[TranscriptLine], findings: list[Finding]
    ) -> dict[str, Any]:
        """The due date that the claim's words come to. The line that gives it is added to `cited`."""
        words = claim.due_words or str(claim.day or "")
        if not words:
            return {}
        if words.lower() == "none":
            return {"due": None} if claim.todo else {}
        named = scope.lines.get(claim.due_message or 0)
        for line in filter(None, (named, *reversed(cited))):
            if day := self._day(words, claim.day, line):
                if cited and line not in cited:
                    cited.append(line)
                return {"due": day}
            if as_written(words, line.text):
                return {}  # "soon"
        known = scope.todos.get(claim.todo)
        if not (known and known.due and str(known.due) in (words, str(claim.day))):
            findings.append(Finding("unsaid_deadline", words))
        return {}

    def _day(self, words: str, model_day: date | None, line: TranscriptLine) -> date | None:
        said, team = self._week.team.said_at(line.event), self._week.team
        day = read_date(words, said, team)
        stated = find_deadlines(line.text, said, team, self._history.before(line.event))
        if any(found.day == day for found in stated):
            return day
        if not (written := as_written(words, line.text)):
            return None
        # "Friday" may have been copied out of "next Friday", and "two days before" needs the rest of its message.
        start = line.text.rfind(written)
        around = (found.day for found in reversed(stated) if found.start < start + len(written) and start < found.end)
        return next(around, day or model_day)  # the model's own reading counts last, as for a third language

    def _validator_findings(self, update: Update, known: Todo | None) -> list[Finding]:
        if not update.evidence:
            return [Finding("no_evidence")]
        todo = known or Todo(update.title, update.evidence[0].chat, update.evidence[0].time)
        change = Change(known, replace(todo, evidence=update.evidence, **update.values))
        # The scope has settled which todos and messages exist; the validator knows nothing of this run's drafts.
        findings = self._validator.findings(change)
        return [found for found in findings if found.code not in ("unknown_todo", "no_evidence")]

    def _doubts(self, claim: Claim, update: Update, cited: Sequence[TranscriptLine]) -> Iterator[Finding]:
        words = "\n".join(line.text for line in cited)
        if not update.todo and terms_of(update.title).isdisjoint(terms_of(words)):
            yield Finding("title_not_in_source")
        if doubt := self._ownership.doubt(claim, update.values, cited):
            yield doubt


def _rests_on_a_tick(cited: Sequence[TranscriptLine], known: Todo | None) -> bool:
    """Whether only a reaction can have said that the work is done. Code decides whose reaction counts."""
    raising = {each.key for each in known.evidence} if known else {line.event.key for line in cited[:1]}
    is_ticked = any(reaction.answer is Answer.DONE for line in cited for reaction in line.event.reactions)
    return is_ticked and all(line.event.key in raising for line in cited)


def _block(claim: Claim, cited: Sequence[TranscriptLine]) -> dict[str, Any]:
    """The reason for a block, in the chat's own words. One that no cited line holds is left out."""
    if claim.status not in ("", "blocked") or not claim.blocker or names_no_blocker(claim.blocker):
        return {}
    written = next(filter(None, (as_written(claim.blocker, line.text) for line in reversed(cited))), None)
    return {"blocked": True, "blocker": shortened(closed(" ".join(written.split())), MAX_BLOCKER)} if written else {}


def grounded_note(kind: NoteKind, text: str, numbers: Sequence[int], scope: RequestScope) -> Note | None:
    """A note with its evidence. A note changes nothing, so one without a source is dropped, not repaired."""
    cited = [scope.lines[number] for number in numbers if number in scope.lines and scope.lines[number].text.strip()]
    if not text or all(line.is_context for line in cited):
        return None
    return Note(kind, shortened(text, MAX_NOTE), _evidence(Claim(), text, cited[:4], []))


def _evidence(
    claim: Claim, title: str, cited: Sequence[TranscriptLine], findings: list[Finding]
) -> tuple[Evidence, ...]:
    """Evidence for each cited line: the model's quotation where it is found, otherwise the line's own words."""
    lines = sorted((line for line in cited if line.text.strip()), key=lambda line: line.event.time)
    quotes = [as_written(claim.quote, line.event.text) for line in lines]
    if claim.quote and lines and not any(quotes):
        findings.append(Finding("false_quote", claim.quote))
    evidence = [
        Evidence.of(line.event, quote or _own_words(title, line)) for line, quote in zip(lines, quotes, strict=True)
    ]
    return tuple({cited.key: cited for cited in evidence}.values())


def _own_words(title: str, line: TranscriptLine) -> str | None:
    """A passage as its message has it: the line may show a note in place of a log."""
    return as_written(passage_about(title, line.event.text if line.is_context else line.text), line.event.text)
