"""Weeks of an invented team, and entries as a model would write them."""

import re
from datetime import UTC, datetime, timedelta

from domain.events import Event
from domain.extraction import Week
from domain.people import Person, Roster
from domain.teams import Team
from tests.support.chats import PEOPLE
from tests.support.model.perfect import rows_in

MONDAY = datetime(2026, 3, 9, 9, tzinfo=UTC)
ROSTER = Roster(Person((f"slack:{short}",), name) for short, name in PEOPLE.items())


def events_of(*lines, start=MONDAY):
    """Each is "Ana: text", or "Ana in design: text", a minute after the one before. An Event is taken as it is."""
    for number, line in enumerate(lines):
        if isinstance(line, Event):
            yield line
        else:
            speaker, chat, text = re.fullmatch(r"(\w+)(?: in (\w+))?: (.*)", line, re.DOTALL).groups()
            time = start + timedelta(minutes=number)
            yield Event(f"slack:{chat or 'launch'}", f"{time.timestamp():.6f}", f"slack:{speaker}", time, text)


def week_of(*lines, **rest):
    return Week(Team("launch"), ROSTER, tuple(events_of(*lines)), **rest)


def chatter(count):
    return [f"Wei in random: The weather was rather pleasant on day {number} of my holiday." for number in range(count)]


def entry(title="Send the budget to finance", messages=(1,), **fields):
    return {"messages": list(messages), "title": title, "confidence": 0.9, **fields}


def answer(*entries, **rest):
    return {"todos": list(entries), **rest}


def line_with(words, request, *, context=False):
    """The number of the line with these words, if the request shows one."""
    return next((row.number for row in rows_in(request) if words in row.words and context >= row.is_context), None)
