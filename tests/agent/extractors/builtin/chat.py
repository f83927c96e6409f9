"""A few lines of chat between invented people, read by the built-in extractor."""

from dataclasses import replace
from datetime import UTC, datetime, timedelta

from agent.extractors.builtin.extractor import BuiltinExtractor
from agent.weekly_run import extract_and_check
from domain.events import Event
from domain.extraction import Week
from domain.people import Person, Roster
from domain.teams import Team
from domain.todos import todo_id

PEOPLE = {
    "ana": Person(("slack:ana",), "Ana Ruiz"),
    "bo": Person(("slack:bo",), "Bo Lindgren"),
    "priya": Person(("slack:priya",), "Priya Nair"),
    "wang": Person(("slack:wang",), "王德明"),
    "li": Person(("slack:li",), "李晓燕"),
    "chen": Person(("slack:chen",), "陳志豪"),
}
ROSTER = Roster(PEOPLE.values())
TEAM = Team("test")
MONDAY = datetime(2026, 3, 2, 9, tzinfo=UTC)


def events(*lines, week=0, gap=timedelta(minutes=10)):
    """Each line is "speaker: text", `gap` after the one before; a line "..." lets a day pass."""
    said, now = [], MONDAY + timedelta(weeks=week)
    for line in lines:
        now += timedelta(days=1) if line == "..." else gap
        if line != "...":
            speaker, _, text = line.partition(": ")
            said.append(Event("slack:C1", f"{week}.{len(said)}", PEOPLE[speaker].id, now, text))
    return said


def extract(said, **context):
    return BuiltinExtractor().extract(Week(TEAM, ROSTER, said, **context))


def checked_changes(said, **context):
    """The changes after the checks of a weekly run, which also add details such as links and times of day."""
    extraction = extract_and_check(Week(TEAM, ROSTER, said, **context), BuiltinExtractor())
    # A run skips a message on which the rules crash, which would pass for "no todo here".
    assert "faulty_messages" not in [caveat.code for caveat in extraction.caveats]
    return extraction.changes


def ledger(*lines):
    """The todos that the lines raise, numbered from T-1."""
    return [replace(change.after, id=todo_id(n)) for n, change in enumerate(extract(events(*lines)).changes, 1)]


def brief(todo):
    """Its title, owner and due day, as in ("Send the budget", "ana", "Thu 05")."""
    return todo.title, todo.owner and todo.owner.removeprefix("slack:"), todo.due and f"{todo.due:%a %d}"


def found(*lines):
    """The title, owner and due day of each todo that the lines raise."""
    return [brief(todo) for todo in ledger(*lines)]
