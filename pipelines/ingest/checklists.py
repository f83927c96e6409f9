"""Turns the tasks that messages report into events: one for each task, and one for each tick that changes something.

A tick names its task only by number, and in an export it does not even name the checklist. The chat's earlier
checklists supply the rest, whether they came in the same export, in an earlier one or live.
"""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace
from datetime import datetime

from rapidfuzz import fuzz

from agent.language.names import Names
from domain.checklists import ReportedTask, TaskAction, TaskEntry, TickAccess, heading_and_words
from domain.events import Event
from pipelines.core.app import TeamTransaction
from storage import events

MIN_SIMILARITY = 75  # out of 100, for reworded text to count as the same task
_MARKS = {TaskAction.TICKED: "☑", TaskAction.UNTICKED: "☐"}


def with_task_events(tx: TeamTransaction, heard: Sequence[Event]) -> tuple[list[Event], list[Event]]:
    """The events to store, and the stored tasks that an edit has taken off their list."""
    stored_as = events.with_stored_ids(tx.session, tx.team.name, heard)
    ids = {(old.chat, old.message): new.message for old, new in zip(heard, stored_as, strict=True)}
    names = Names(tx.roster)
    chats = {
        chat: _Checklists(events.of_checklists(tx.session, tx.team.name, chat), names)
        for chat in {event.chat for event in heard if event.tasks}
    }
    # A service message has a part, and no words besides its tasks.
    result = [replace(event, tasks=()) for event in stored_as if not (event.tasks and event.part)]
    removed: list[Event] = []
    for event in sorted((event for event in stored_as if event.tasks), key=lambda event: event.time):
        tasks = [replace(t, checklist=ids.get((event.chat, t.checklist or ""), t.checklist)) for t in event.tasks]
        if tasks := chats[event.chat].identified(event, tasks):
            removed += chats[event.chat].missing_from(event, tasks)
            result += chats[event.chat].record(event, tasks)
    return result, removed


class _Checklists:
    """The checklists of one chat, with the ticks of each task."""

    def __init__(self, stored: Iterable[Event], names: Names) -> None:
        self._names = names
        self._tasks: dict[str, dict[int, Event]] = defaultdict(dict)  # by checklist and number
        self._ticks: dict[tuple[str, int], list[Event]] = defaultdict(list)
        for event in stored:
            self._remember(event)

    def identified(self, message: Event, tasks: Sequence[ReportedTask]) -> list[ReportedTask]:
        """The tasks, each with a number, and with its checklist where the words can tell."""
        if any(task.number is None for task in tasks):
            return self._numbered(message, tasks)
        if tasks[0].text and not tasks[0].checklist:
            checklist = self._checklist_added_to(message, tasks[0])
            return [replace(task, checklist=checklist) for task in tasks]
        return list(tasks)

    def missing_from(self, message: Event, tasks: Sequence[ReportedTask]) -> list[Event]:
        """The tasks that an earlier version of this message listed, and this one does not."""
        numbers, edited = {task.number for task in tasks}, message.edited
        return [
            known
            for number, known in self._tasks[message.message].items()
            if number not in numbers and known.message == message.message and edited and edited >= _last_written(known)
        ]

    def record(self, message: Event, tasks: Sequence[ReportedTask]) -> Iterator[Event]:
        """Yield an event for each task that a message lists and each tick that it makes, and remember them."""
        candidates = [] if tasks[0].checklist else self._checklists_ticked(message, tasks)
        is_edit = not message.part and bool(self._tasks[message.message])
        for task in tasks:
            if task.number is None or not (checklist := task.checklist or next(iter(candidates), None)):
                continue
            entry = TaskEntry(TaskAction.LISTED, checklist, task.number, task.access, len(candidates) > 1)
            # Work that is first seen finished is no todo.
            if task.text and (not task.done or task.number in self._tasks[checklist]):
                yield self._remember(self._listing(message, task, entry, is_edit=is_edit))
            if task.done is not None and (tick := self._tick(message, task, entry)):
                yield self._remember(tick)

    def _remember(self, event: Event) -> Event:
        if event.task and event.task.action is TaskAction.LISTED:
            self._tasks[event.task.checklist][event.task.number] = event
        elif event.task:
            self._ticks[event.task.checklist, event.task.number].append(event)
        return event

    def _listing(self, message: Event, task: ReportedTask, entry: TaskEntry, *, is_edit: bool) -> Event:
        siblings = self._tasks[entry.checklist]
        titles = (heading_and_words(sibling.text)[0] for sibling in siblings.values() if message.part)
        text = f"{task.heading or next(titles, '')}\n{task.text}".lstrip()
        listing = _task_event(message, entry, entry.name, text)
        if known := siblings.get(entry.number):  # an addition comes again in each later version of its list
            return replace(known, text=text, mentions=listing.mentions, links=listing.links, edited=message.edited)
        return replace(listing, time=_last_written(message)) if is_edit else listing

    def _tick(self, message: Event, task: ReportedTask, entry: TaskEntry) -> Event | None:
        """None for a task that is not known, or that is in this state already."""
        listing, time = self._tasks[entry.checklist].get(entry.number), task.ticked_at or _last_written(message)
        if listing is None or self._is_ticked(entry.checklist, entry.number, time) == task.done:
            return None
        action = TaskAction.TICKED if task.done else TaskAction.UNTICKED
        part = f"{entry.name} {action} {time.timestamp():.0f}"
        text = f"{_MARKS[action]} {heading_and_words(listing.text)[1]}".strip()
        tick = _task_event(message, replace(entry, action=action), part, text)
        speaker = task.ticked_by if task.ticked_at else message.speaker
        return replace(
            tick, time=time, speaker=speaker, edited=None, reply_to=listing.message, reply_to_task=entry.name
        )

    def _is_ticked(self, checklist: str, number: int, time: datetime) -> bool:
        ticks = sorted((tick for tick in self._ticks[checklist, number] if tick.time <= time), key=_last_written)
        return any(tick.task and tick.task.action is TaskAction.TICKED for tick in ticks[-1:])

    def _numbered(self, message: Event, tasks: Sequence[ReportedTask]) -> list[ReportedTask]:
        """Checkboxes have no numbers, so after an edit they are known again by their words."""
        known = self._tasks[message.message]
        if not all(listing.text for listing in known.values()):
            return []  # retention has taken the words, and each checkbox would seem new
        pairs = [(_similarity(task, known[number]), at, number) for at, task in enumerate(tasks) for number in known]
        numbers: dict[int, int] = {}
        for similarity, at, number in sorted(pairs, key=lambda pair: -pair[0]):
            if similarity >= MIN_SIMILARITY and at not in numbers and number not in numbers.values():
                numbers[at] = number
        unused = max(known, default=0) + 1
        return [
            replace(task, number=numbers.get(at, unused + at), checklist=message.message)
            for at, task in enumerate(tasks)
        ]

    def _checklist_added_to(self, message: Event, first: ReportedTask) -> str:
        """The latest list that has this very task, or whose numbers it continues. Failing that, it starts one."""
        earlier, number = self._before(message), first.number or 0
        having = (
            key for key, tasks in earlier if number in tasks and _similarity(first, tasks[number]) >= MIN_SIMILARITY
        )
        continued = (key for key, tasks in earlier if max(tasks) == number - 1)
        return next(having, None) or next(continued, message.message)

    def _checklists_ticked(self, message: Event, tasks: Sequence[ReportedTask]) -> list[str]:
        """The checklists that a tick fits best, the latest first. Each clue only breaks the ties of those before it."""
        numbers = [task.number or 0 for task in tasks]
        fitting = {
            checklist: [listed[number] for number in numbers]
            for checklist, listed in self._before(message)
            if all(number in listed and _can_tick(message, listed[number]) for number in numbers)
        }
        clues = {
            checklist: (
                any(tick.time == message.time for number in numbers for tick in self._ticks[checklist, number]),
                all(self._is_ticked(checklist, task.number or 0, message.time) != task.done for task in tasks),
                any(listing.edited == message.time for listing in listings),  # a tick counts as an edit of its list
                any(self._is_named(message.speaker, listing) for listing in listings),
            )
            for checklist, listings in fitting.items()
        }
        best = max(clues.values(), default=None)
        return [checklist for checklist in fitting if clues[checklist] == best]

    def _before(self, message: Event) -> list[tuple[str, dict[int, Event]]]:
        """The checklists that were there when this message came, the latest first."""
        posted = {key: min(task.time for task in tasks.values()) for key, tasks in self._tasks.items() if tasks}
        keys = sorted((key for key in posted if posted[key] <= message.time), key=posted.__getitem__)
        return [(key, self._tasks[key]) for key in reversed(keys)]

    def _is_named(self, account: str | None, listing: Event) -> bool:
        return any(account in match.person.accounts for match in self._names.find(listing.text))


def _task_event(message: Event, entry: TaskEntry, part: str, text: str) -> Event:
    mentions = tuple(mention for mention in message.mentions if mention.text in text)
    links = tuple(link for link in message.links if link in text)
    bare = replace(message, tasks=(), attachments=(), reactions=())
    return replace(bare, text=text, part=part, task=entry, mentions=mentions, links=links)


def _last_written(event: Event) -> datetime:
    return event.edited or event.time


def _similarity(task: ReportedTask, listing: Event) -> float:
    """The heading only decides between tasks with the same words."""
    heading, words = heading_and_words(listing.text)
    return fuzz.ratio(task.text, words) + 0.1 * (task.heading == heading)


def _can_tick(message: Event, listing: Event) -> bool:
    allowed = (TickAccess.ANYONE, TickAccess.AUTHOR) if listing.speaker == message.speaker else (TickAccess.ANYONE,)
    is_there = listing.time <= message.time and not listing.forwarded  # a forwarded copy cannot be ticked
    return is_there and listing.task is not None and listing.task.access in allowed
