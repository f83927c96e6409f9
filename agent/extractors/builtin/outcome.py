"""Turns the work items at the week's end into changes, suggestions and notes."""

from collections.abc import Iterable, Sequence
from dataclasses import replace

from agent.extractors.builtin.closures import CLOSES
from agent.extractors.builtin.known_work import Closure, WorkItem
from agent.extractors.builtin.requesters import Requesters
from domain.changes import Change
from domain.extraction import Extraction, Note, NoteKind
from domain.frames import Frame, Intent
from domain.todos import NOT_BLOCKED, Evidence, Todo

LISTED = 0.4  # new work between this and SURE is left to a person's decision
SUGGESTED = 0.2  # from here up to LISTED, it is shown under "Possibly"


def extraction_of(items: Iterable[WorkItem], decisions: Sequence[Note], requesters: Requesters) -> Extraction:
    changes, suggestions, notes = [], [], list(decisions)
    for item in (item for item in items if item.likelihood >= SUGGESTED):
        if note := _unanswered(item):
            notes.append(note)
        change = _change(item, requesters.of(item))
        if item.closure and item.closure.chance >= CLOSES:
            change = change.then(_closing(change.after, item.closure))
        if item.likelihood < LISTED or _is_too_vague(item) or _was_turned_down(item):
            if change.after.is_open:
                suggestions.append(change)
            continue
        if change.evidence:
            changes.append(change)
        if item.closure and change.after.is_open:
            suggestions.append(_closing(change.after, item.closure))
    suggestions.sort(key=lambda change: -change.confidence)
    return Extraction(tuple(changes), tuple(notes), suggestions=tuple(suggestions))


def _is_too_vague(item: WorkItem) -> bool:
    """Whether no sound title could be made. With an owner and a day, even "Update the docs" is a commitment."""
    if not item.drafts or item.best_draft.is_sendable:
        return False
    return not (item.owner and item.due and item.best_draft.mention.action)


def _was_turned_down(item: WorkItem) -> bool:
    """Whether a new request was refused, and nobody has since taken it or said that it stands."""
    return not (item.before or item.owner) and bool(item.refusers) and item.signs.isdisjoint(("listed", "agree"))


def _change(item: WorkItem, requester: str | None) -> Change:
    """A card quotes the first message of a new todo and the last of a changed one, so those are the telling ones."""
    if item.before:
        before, cited = item.before, sorted(item.evidence, key=lambda each: each == item.changed_by)
    else:
        draft = item.best_draft
        before, cited = Todo(draft.title, item.chat, item.raised, requester=requester), [draft.evidence, *item.evidence]
        cited += [Evidence.of(draft.source.event)] if draft.source else []
    evidence = {each.key: each for each in before.evidence}
    added = tuple(each for each in cited if each.key not in evidence and evidence.setdefault(each.key, each))
    after = replace(
        before,
        due=item.due,
        accepted=item.accepted,
        blocked=item.blocked,
        blocker=item.blocker,
        evidence=before.evidence + added,
    )
    after = after.with_owners(item.owners, by_each=item.by_each).ticked_by(item.done_by if item.by_each else ())
    return Change(item.before, after, round(min(item.likelihood, item.confidence), 2), doubt=item.doubt)


def _closing(todo: Todo, closure: Closure) -> Change:
    evidence = (*(cited for cited in todo.evidence if cited != closure.evidence), closure.evidence)
    return Change(
        todo, replace(todo, status=closure.status, evidence=evidence, **NOT_BLOCKED), round(closure.chance, 2)
    )


def _unanswered(item: WorkItem) -> Note | None:
    """A note for a request that nobody took."""
    is_request = any(draft.mention.intent in (Intent.REQUEST, Intent.CALL) for draft in item.drafts[:1])
    if is_request and not (item.owner or item.closure or item.by_each):
        return Note(NoteKind.QUESTION, item.title, tuple(item.evidence[-1:]))
    return None


def decision_in(frame: Frame) -> Note | None:
    """A note for what the message announces as decided: "we've agreed to…", 结论：…."""
    for statement in frame.statements:
        if "decision" in statement.cues and statement.cues.isdisjoint(("asks", "condition", "not")):
            sentence = frame.sentence_of(statement)
            if any(other.terms for other in sentence if other is not statement) or len(statement.terms) > 1:
                cited = Evidence.of(frame.event, frame.event.text[statement.start : sentence[-1].end])
                return Note(NoteKind.DECISION, cited.quote, (cited,))
    return None
