"""From the board at the week's end to changes and notes."""

from dataclasses import replace

from agent.extractors.builtin.known_work import Item
from domain.extraction import Note, NoteKind
from domain.frames import Frame, Intent
from domain.todos import Change, Evidence, Status, Todo

WORTH_SHOWING = 0.4  # drafts between this and SURE are left to a person's decision
WORTH_A_NOTE = 0.2


def change_of(item: Item) -> Change | None:
    if item.likelihood < WORTH_SHOWING:
        return None
    status, confidence, evidence = item.status, min(item.likelihood, item.confidence), list(item.evidence)
    if item.finish:
        chance, report = item.finish
        status, confidence = Status.DONE, min(confidence, chance)
        evidence.append(Evidence.of(report))
    known = {cited.key for cited in item.before.evidence} if item.before else set()
    added = {cited.key: cited for cited in reversed(evidence) if cited.key not in known}  # the first quote of each
    if not added:
        return None
    before = item.before or Todo(item.title, item.chat, evidence[0].time)
    after = replace(
        before,
        owner=item.owner,
        due=item.due,
        status=status,
        accepted=item.accepted,
        blocked=item.blocked and status is Status.OPEN,
        evidence=(*before.evidence, *sorted(added.values(), key=lambda cited: (cited.time, evidence.index(cited)))),
    )
    return Change(item.before, after, round(confidence, 2))


def unanswered(item: Item) -> Note | None:
    """A request for work that nobody took."""
    is_request = item.act is not None and item.act.intent in (Intent.REQUEST, Intent.CALL)
    if is_request and item.is_open and not (item.owner or item.finish) and item.likelihood >= WORTH_A_NOTE:
        return Note(NoteKind.QUESTION, item.title, tuple(item.evidence[-1:]))
    return None


def decision(frame: Frame) -> Note | None:
    """Only what is announced as decided: "we've agreed to…", 结论：…."""
    for statement in frame.statements:
        if "decision" in statement.cues and statement.cues.isdisjoint(("asks", "condition", "not")):
            sentence = [other for other in frame.statements if other.sentence == statement.sentence]
            if any(other.terms for other in sentence if other is not statement) or len(statement.terms) > 1:
                cited = Evidence.of(frame.event, frame.event.text[statement.start : sentence[-1].end])
                return Note(NoteKind.DECISION, cited.quote, (cited,))
    return None
