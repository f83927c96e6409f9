"""An invented team, and what the parser makes of words said to it. Run as a module, it scores mentions.txt."""

from datetime import UTC, datetime
from pathlib import Path

from agent.perception.acts import read_acts
from agent.perception.commands import read_command
from domain.events import Chat, Event
from domain.people import Person, Roster
from domain.requests import Request
from domain.teams import Team

WEDNESDAY = datetime(2026, 3, 11, 10, tzinfo=UTC)
NAMES = {"ana": "Ana Ruiz", "priya": "Priya Nair", "ben": "Ben Okafor", "wang": "王德海", "lin": "林美玲"}
ROSTER = Roster(Person((f"slack:{account}",), name) for account, name in NAMES.items())


def request(text, *, addressed=True, mentions=()):
    event = Event("slack:C1", "1", "slack:ana", WEDNESDAY, text, mentions=mentions)
    return Request(Chat("slack:C1", "launch"), event, "slack:ana", text, addressed=addressed)


def read(text, *, roster=ROSTER, **how):
    return read_command(request(text, **how), Team("launch"), roster)


def acts_in(text):
    return read_acts(request(text), Team("launch"), ROSTER)


def is_understood(text):
    return bool(read(text) or acts_in(text))


def meaning(text, **how):
    if (command := read(text, **how)) is None:
        return "model"
    parts = [command.verb, *command.todos, command.owner and command.owner.removeprefix("slack:"), command.due]
    return " ".join(str(part) for part in parts if part)


def mentions():
    lines = Path(__file__).with_name("mentions.txt").read_text(encoding="utf-8").splitlines()
    return [tuple(line.split(" | ")) for line in lines if not line.startswith("#")]


if __name__ == "__main__":
    results = [(text, meant, meaning(text)) for text, meant in mentions()]
    for text, meant, found in results:
        if found != meant:
            print(f"{text!r}: {found}, not {meant}")
    print(f"{sum(found == meant != 'model' for _, meant, found in results)} of {len(results)} need no model")
