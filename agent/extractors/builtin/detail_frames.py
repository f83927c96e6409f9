"""Frames a message so that its details do not hide its work, or get into a title."""

import re
from collections.abc import Iterator
from dataclasses import replace

from agent.language.added_notes import find_note
from agent.language.deadlines import Deadline
from agent.language.schedules import find_schedules, first_day, may_date_work
from agent.language.script import has_han
from agent.perception.classifier import Classifier
from domain.events import Event
from domain.frames import Frame, Intent
from domain.recurrence import WORKING_WEEK, Recurrence
from domain.teams import Team

_URGENT_CRY = re.compile(r"(?<=[，,])[紧緊]急[！!]")  # after a name, it reads as an order of its own
_HABIT = "都"  # 我每周三都去健身 tells of a habit, and promises nothing


def frame_with_details(classifier: Classifier, team: Team, event: Event) -> Frame:
    if note := find_note(event.text):
        rest = replace(event, text=event.text[: note.start])
        is_last = note.start and not any(map(str.isalnum, event.text[note.end :]))
        if is_last and not _is_news(classifier.frame(replace(event, text=note.words))):
            frame = _frame(classifier, team, rest)
            if frame.mentions:
                return frame
    return _frame(classifier, team, event)


def _is_news(note: Frame) -> bool:
    return note.has("done") or bool(note.days) or any(each.intent is not Intent.NEED for each in note.mentions)


def _frame(classifier: Classifier, team: Team, event: Event) -> Frame:
    """In a clause that mentions work, a rule is read as a deadline on its first day."""
    quiet = replace(event, text=_URGENT_CRY.sub("   ", event.text)) if _URGENT_CRY.search(event.text) else event
    frame = classifier.frame(quiet)
    rules = list(_rules_as_deadlines(event, team))
    # Chinese has no "will": in 我每周一发周报 only the day makes a promise. What happens daily is more often a habit.
    tried = [
        found for found, rule in rules if _is_in_work(found, frame) or (has_han(found.words) and not _is_daily(rule))
    ]
    if tried:
        dated = classifier.frame(quiet, tried)
        kept = [found for found in tried if _is_in_work(found, dated)]
        frame = dated if kept == tried else classifier.frame(quiet, kept)
    return frame if quiet is event else _of(event, frame)


def _rules_as_deadlines(event: Event, team: Team) -> Iterator[tuple[Deadline, Recurrence]]:
    for schedule in find_schedules(event.text):
        words, rule = event.text[schedule.start : schedule.end], schedule.recurrence
        is_meant = may_date_work(schedule, event.text) and _HABIT not in words
        if is_meant and (day := first_day(event.text, rule, team.said_at(event), team)):
            yield Deadline(words, schedule.start, schedule.end, day), rule


def _is_daily(rule: Recurrence) -> bool:
    return rule.frequency == "DAILY" or (rule.weekdays == WORKING_WEEK and rule.position is None)


def _is_in_work(found: Deadline, frame: Frame) -> bool:
    clauses = (frame.statements[mention.clause] for mention in frame.mentions)
    return any(clause.start <= found.start < clause.end for clause in clauses)


def _of(event: Event, frame: Frame) -> Frame:
    return replace(frame, event=event, lines=tuple(_of(event, line) for line in frame.lines))
