"""Reads a report that a group's todo is done as the tick of one member, unless it speaks for all."""

import re

from agent.extractors.builtin.closures import CLOSES
from agent.extractors.builtin.known_work import Closure, WorkItem
from agent.language.tokens import folded
from domain.frames import Frame
from domain.todos import Status

_FOR_ALL = re.compile(r"\b(?:every(?:one|body)|all (?:in|of (?:you|them|us)|the|\d+))\b|大家|所有人|全员|齐了")


def closes_for_all(item: WorkItem, closure: Closure, frame: Frame) -> bool:
    """Whether a closure is of the whole todo. Only whoever asked a group can call it off or say that all are in."""
    if not item.by_each:
        return True
    return frame.speaker == item.asker and (closure.status is Status.CANCELLED or _speaks_for_all(closure))


def tick(item: WorkItem, closure: Closure, frame: Frame) -> None:
    """Tick the part of those whom the report is about: the members that it opens with, or else its author."""
    if closure.status is not Status.DONE or closure.chance < CLOSES:
        return
    reported = (each for each in frame.statements if "done.i" in each.cues and _opens_with_a_name(frame, each.start))
    named = [person for statement in reported for person in statement.people]
    if ticks := set(item.owners).intersection(named or [frame.speaker]) - item.done_by:
        item.done_by |= ticks
        item.cite(closure.evidence)
        item.changed_by, item.confidence = closure.evidence, min(item.confidence, closure.chance) if item.before else 1


def _speaks_for_all(closure: Closure) -> bool:
    return _FOR_ALL.search(folded(closure.evidence.quote)) is not None


def _opens_with_a_name(frame: Frame, start: int) -> bool:
    return any(start == first for first, _ in frame.entities) and frame.event.text[start] not in "@＠"
