"""Runs an extractor on a week that has checklists.

A task is work and a tick finishes it, which takes no judgement, so code makes those changes. The extractor is given the
tasks as known todos, and adds what the talk around them says: who takes one, a new date, a cancellation.
"""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import replace
from datetime import datetime
from functools import lru_cache

from agent.language.names import Names
from agent.language.terms import terms_of
from agent.perception.checklist_text import parse_task
from domain.changes import Change, Finding
from domain.checklists import TaskAction, heading_and_words, task_named_in
from domain.events import Event
from domain.excerpts import shortened
from domain.extraction import Extraction, Extractor, Week
from domain.people import EVERYONE
from domain.todos import MAX_TITLE, NOT_BLOCKED, Evidence, Status, Todo

Task = tuple[str, str | None]  # its chat and its name

DRAFT = "C-"  # how a new task's id begins while the extractor reads the week
WHICH_CHECKLIST = Finding("which_checklist")

_title_terms = lru_cache(maxsize=4096)(terms_of)  # each task is compared with every open todo


def extract_with_checklists(week: Week, extractor: Extractor, rejected: Sequence[Change]) -> Extraction:
    if not any(event.task for event in week.events):
        return extractor.extract(week)
    tasks = _TaskTodos(week, rejected)
    found = extractor.extract(replace(week, todos=list(tasks.todos.values())))
    changes = tasks.joined_with(found.changes)
    suggestions = (
        replace(
            change, before=change.before and _without_draft_id(change.before), after=_without_draft_id(change.after)
        )
        for change in found.suggestions
        if not tasks.rests_on_checklist(change)
    )
    return replace(found, changes=changes, suggestions=tuple(suggestions))


class _TaskTodos:
    """The week's todos with its tasks among them, and the last tick of each."""

    def __init__(self, week: Week, rejected: Sequence[Change]) -> None:
        self._week, self._names = week, Names(week.roster)
        self._before = {todo.id: todo for todo in week.todos}
        self.todos = dict(self._before)
        self._of_task = {task: todo.id for todo in week.todos for task in _tasks_of(todo)}
        self._rejected = {task for change in rejected if not change.before for task in _tasks_of(change.after)}
        self._last_tick: dict[str, Event] = {}  # by todo
        self._headings: dict[tuple[str, str], set[str]] = defaultdict(set)  # by chat and message
        for event in week.events:
            if event.task:
                self._read(event, event.task.action)

    def joined_with(self, extracted: Sequence[Change]) -> tuple[Change, ...]:
        """The changes that the checklists make, together with the extractor's."""
        changes = {key: Change(self._before.get(key), todo) for key, todo in self.todos.items()}
        others = []
        for change in extracted:
            key = change.id or self._listed_as(change.after)
            if key is None:
                others += [] if self.rests_on_checklist(change) else [change]
            else:
                changes[key] = self._with_news(changes[key], change)
        for key, tick in self._last_tick.items():
            changes[key] = _ticked(changes[key], tick)
        listed = (replace(change, after=_without_draft_id(change.after)) for change in changes.values())
        return (*(change for change in listed if change.evidence or change.findings), *others)

    def rests_on_checklist(self, change: Change) -> bool:
        """Whether the extractor found it in nothing but tasks, ticks and their headings."""
        return bool(change.evidence) and all(
            task_named_in(cited.part)
            or any(cited.quote in heading for heading in self._headings[cited.chat, cited.message])
            for cited in change.evidence
        )

    def _read(self, event: Event, action: TaskAction) -> None:
        task = (event.chat, task_named_in(event.part))
        if action is TaskAction.LISTED:
            self._headings[event.chat, event.message].add(heading_and_words(event.text)[0])
            if task not in self._rejected and (draft := self._draft(event)):
                self._of_task[task] = self._add(draft, self._of_task.get(task) or self._same_work(draft, task))
        elif task in self._of_task:
            self._last_tick[self._of_task[task]] = event

    def _draft(self, listing: Event) -> Todo | None:
        if not (parsed := parse_task(listing, self._week.team, self._week.roster, self._names)):
            return None
        # A task has one tick for all, so it cannot be a group's todo.
        owners = () if parsed.owner in (None, EVERYONE) else (parsed.owner or "", *parsed.co_owners)
        return Todo(
            shortened(parsed.title, MAX_TITLE),
            listing.chat,
            listing.time,
            due=parsed.due,
            evidence=(Evidence.of(listing, heading_and_words(listing.text)[1]),),
            accepted=self._week.roster.among(listing.speaker, owners),
        ).with_owners(owners)

    def _add(self, draft: Todo, known: str | None) -> str:
        key = known or f"{DRAFT}{len(self.todos) - len(self._before) + 1}"
        if not known:
            self.todos[key] = replace(draft, id=key)
        elif self.todos[key].is_open:
            self.todos[key] = _restated(self.todos[key], draft)
        return key

    def _same_work(self, draft: Todo, task: Task | None = None) -> str | None:
        """The open todo that says the same, or that and more. Two tasks of one checklist are never the same."""
        terms, checklist = _title_terms(draft.title), _checklist_of(task)
        for key, todo in self.todos.items():
            if self._is_open_at(key, draft.raised) and (
                not draft.owner or not todo.owner or draft.owner in todo.owners
            ):
                fewer, more = sorted((terms, _title_terms(todo.title)), key=len)
                is_alike = fewer <= more and len(fewer) >= (1 if fewer == more else 2)
                if is_alike and todo.chat == draft.chat and checklist not in map(_checklist_of, _tasks_of(todo)):
                    return key
        return None

    def _is_open_at(self, key: str, time: datetime) -> bool:
        tick = self._last_tick.get(key)
        return not _is_tick(tick) if tick and tick.time <= time else self.todos[key].is_open

    def _listed_as(self, new: Todo) -> str | None:
        """The task that the extractor has reported as new work, if it has."""
        if cited := [task for task in _tasks_of(new) if task in self._of_task]:
            return self._of_task[cited[0]]
        key = self._same_work(new)
        return key if key and key.startswith(DRAFT) else None

    def _with_news(self, listed: Change, news: Change) -> Change:
        """Add the extractor's news of a todo. Only words that follow a task can close or reopen it."""
        todo = listed.after
        if not _tasks_of(todo):
            return news
        after = news.after if news.before else _restated(todo, news.after)
        talk = [cited for cited in after.evidence if cited not in todo.evidence and not task_named_in(cited.part)]
        status = news.after.status if any(cited.time >= todo.raised for cited in talk) else todo.status
        return replace(
            news, before=listed.before, after=replace(after, status=status, evidence=(*todo.evidence, *talk))
        )


def _ticked(change: Change, tick: Event) -> Change:
    """Apply a todo's last tick. An untick undoes neither a cancellation nor a later report that it is done."""
    todo = change.after
    if _is_tick(tick):
        if not (todo.is_open or (todo.status is Status.DONE and "status" in change.altered)):
            return change
        after = replace(todo, status=Status.DONE, **NOT_BLOCKED)
    elif todo.status is not Status.DONE or ("status" in change.altered and todo.last_heard > tick.time):
        return change
    else:
        after = replace(todo, status=Status.OPEN)
    doubt = WHICH_CHECKLIST if tick.task and tick.task.guessed else change.doubt
    return replace(change, after=replace(after, evidence=(*todo.evidence, Evidence.of(tick))), doubt=doubt)


def _restated(todo: Todo, again: Todo) -> Todo:
    if not set(again.owners) <= set(todo.owners):
        todo = replace(todo.with_owners(again.owners, by_each=again.by_each), accepted=again.accepted, **NOT_BLOCKED)
    added = tuple(cited for cited in again.evidence if cited not in todo.evidence)
    return replace(todo, due=again.due or todo.due, evidence=todo.evidence + added)


def _is_tick(event: Event) -> bool:
    return event.task is not None and event.task.action is TaskAction.TICKED


def _tasks_of(todo: Todo) -> list[Task]:
    return [(cited.chat, name) for cited in todo.evidence if (name := task_named_in(cited.part))]


def _checklist_of(task: Task | None) -> tuple[str, str] | None:
    return (task[0], task[1].rpartition("-")[0]) if task and task[1] else None


def _without_draft_id(todo: Todo) -> Todo:
    return replace(todo, id="") if todo.id.startswith(DRAFT) else todo
