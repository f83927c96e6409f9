"""Marks the todo that a message calls blocked, with the reason, and lifts the mark when the block has ended."""

from agent.extractors.builtin.context import MessageContext
from agent.extractors.builtin.known_work import WorkItem, unique
from agent.extractors.builtin.named_work import work_named_in
from agent.language.blocks import block_in, end_of_block_in
from agent.language.terms import terms_of
from domain.frames import Frame
from domain.todos import Evidence

GUESSED = 0.55  # for a block that names no work, so that a person decides


def note_block(context: MessageContext) -> None:
    frame, text = context.frame, context.frame.event.text
    if (position := end_of_block_in(text)) is not None:
        blocked = [item for item in unique(context.own, context.overlaps) if item.blocked]
        own = [item for item in blocked if item in context.own]
        for freed in work_named_in(text, blocked)[:1] or (own if len(own) == 1 else []):
            set_block(freed, None, _cite_at(frame, position))
            context.turn.concerns(freed)
    elif (block := block_in(text)) and (item := _held_up(context, block.start, is_outright=block.is_outright)):
        # In "I'm stuck on the budget", what follows is the work and no reason.
        is_the_work = terms_of(block.reason) <= item.terms
        set_block(item, item.blocker if is_the_work else block.reason, _cite_at(frame, block.start))
        context.turn.concerns(item)


def set_block(item: WorkItem, reason: str | None, evidence: Evidence) -> None:
    """None lifts the block."""
    if (item.blocked, item.blocker) != (reason is not None, reason or ""):
        item.blocked, item.blocker = reason is not None, reason or ""
        # Of several lines of one message, this one is quoted.
        item.evidence = [*(cited for cited in item.evidence if cited.key != evidence.key), evidence]
        item.changed_by = evidence
    if reason is not None:
        item.closure = None


def _cite_at(frame: Frame, position: int) -> Evidence:
    statement = next((each for each in frame.statements if position < each.end), None)
    return Evidence.of(frame.event, frame.quote(statement) if statement else None)


def _held_up(context: MessageContext, position: int, *, is_outright: bool) -> WorkItem | None:
    """The speaker's own work that the message names or answers, or else their only work if they say "I'm blocked"."""
    frame, text = context.frame, context.frame.event.text
    own = [item for item in unique(context.turn.items, context.own) if item.is_open and frame.speaker in item.owners]
    own = [item for item in own if item.likelihood > 0.3 and not item.by_each]
    if named := work_named_in(text[:position], own) or (work_named_in(text, own) if is_outright else []):
        return named[0]
    statement = next((each for each in frame.statements if position < each.end), None)
    if statement is None or terms_of(text[statement.start : position]):
        return None  # something else is blocked: the drain, the road
    if at_hand := [item for item in own if item in context.turn.items or context.recent.get(item) == 0]:
        return at_hand[0] if len(at_hand) == 1 else None
    if named := work_named_in(text, own):
        return named[0]
    if is_outright and len(own) == 1 and not context.is_fast_paced and "block" in text.lower():
        own[0].confidence = min(own[0].confidence, GUESSED)
        return own[0]
    return None
