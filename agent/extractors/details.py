"""Reads what needs no judgement from the messages that either extractor cited: a todo's time of day and its links."""

from dataclasses import replace
from functools import partial

from agent.extractors.cited_text import CitedText, CitedTexts, with_each_change
from agent.language.deadlines import find_deadlines
from agent.language.schedules import find_schedules, time_beside
from agent.language.script import normalised
from agent.language.times_of_day import TimePhrase, find_times
from domain.changes import Change
from domain.extraction import Extraction, Week
from domain.teams import Team
from domain.todos import MAX_LINKS, Status, Todo


def with_times_and_links(extraction: Extraction, week: Week) -> Extraction:
    return with_each_change(extraction, week, partial(_revised, week.team))


def _revised(team: Team, change: Change, cited: CitedTexts) -> Change | None:
    if _closes_the_one_before(change, team):
        return None
    before, todo, texts = change.before, change.after, cited.of(change)
    if before and "due_time" not in change.altered:
        todo = replace(todo, due_time=replace(before, repeats=todo.repeats).due_on(todo.due).due_time)
    if todo.due and (times := [time for text in texts if (time := _time_of(todo, text, team))]):
        todo = todo.due_at(times[-1].on(todo.due, team.zone))
    change = replace(change, after=todo)
    if before and before.sent_to and not change.altered:  # a link in passing is not worth another message to the owner
        return change
    links = dict.fromkeys([*todo.links, *(link for text in texts for link in text.links)])
    return replace(change, after=replace(todo, links=tuple(links)[:MAX_LINKS]))


def _closes_the_one_before(change: Change, team: Team) -> bool:
    """Whether "done" was said by the day on which this recurring todo was opened. It then means the previous one."""
    known = change.before
    if not (known and known.continues and known.is_open and change.after.status is Status.DONE and change.evidence):
        return False
    return team.day_of(change.evidence[-1].time) <= team.day_of(known.raised)


def _time_of(todo: Todo, cited: CitedText, team: Team) -> TimePhrase | None:
    """The time that stands with the todo's own day or rule. That of "the 3pm meeting" does not."""
    if not (times := find_times(cited.text)):
        return None
    for schedule in find_schedules(cited.text):
        if schedule.time and schedule.recurrence == todo.repeats:
            return schedule.time
    deadlines = find_deadlines(cited.text, team.said_at(cited.event), team)
    its_own = (deadline for deadline in reversed(deadlines) if deadline.day == todo.due)
    plain = normalised(cited.text)
    return next(filter(None, (time_beside(plain, each.start, each.end, times) for each in its_own)), None)
