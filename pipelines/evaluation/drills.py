"""Reads cases/drills.txt, in which each line is a drill: a short labelled exchange that shows one way of speaking."""

from collections import defaultdict
from datetime import UTC, datetime, timedelta
from pathlib import Path

from domain.events import Event
from domain.people import Person, Roster
from domain.teams import Team
from domain.todos import Status
from pipelines.evaluation.case_files import FOLDER, Case, Label, LabelledState

_NAMES = {"ana": "Ana Silva", "ben": "Ben Okoro", "cleo": "Cleo Marsh", "hai": "王海", "ting": "李婷", "kai": "张凯"}
_ROSTER = Roster(Person((f"slack:{handle}",), name) for handle, name in _NAMES.items())
_MONDAY = datetime(2026, 3, 2, 9, tzinfo=UTC)


def drills(folder: Path = FOLDER) -> dict[str, list[Case]]:
    """The drills of a folder's drills.txt, by the comment that they stand under."""
    by_kind, kind = defaultdict(list), ""
    for line in (folder / "drills.txt").read_text(encoding="utf-8").splitlines():
        if line.startswith("#"):
            kind = line.removeprefix("# ")
        elif line:
            by_kind[kind].append(_drill(line))
    return by_kind


def _drill(line: str) -> Case:
    exchange, _, todo = line.partition(" => ")
    events: list[Event] = []
    now = _MONDAY
    for message in exchange.split(" | "):
        now += timedelta(days=1) if message == "..." else timedelta(minutes=5)
        if message != "...":
            speaker, _, text = message.partition(": ")
            reply_to = "0" if text.startswith("^") else None
            events.append(
                Event(
                    "slack:C1",
                    str(len(events)),
                    f"slack:{speaker}",
                    now,
                    text.removeprefix("^").replace("\\n", "\n"),
                    reply_to,
                )
            )
    labels = () if todo == "-" else tuple(_label(each, events) for each in todo.split(" + "))
    return Case(line, "drills", Team("drills"), _ROSTER, (tuple(events),), labels, partial=False)


def _label(todo: str, events: list[Event]) -> Label:
    word, owner, day, status = (*(field.strip() for field in todo.split(";")), "", "", "")[:4]
    due = _MONDAY.date().replace(day=int(day)) if day else None
    state = LabelledState(f"slack:{owner}" if owner else None, due, Status(status or "open"))
    return Label(word, (word,), frozenset(event.message for event in events), (state,), optional=False)
