"""A labelled case: some weeks of a team's chat, and the todos that a careful reader finds there."""

import json
import re
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from datetime import date, datetime
from pathlib import Path
from typing import Any

from domain.errors import InputError
from domain.events import Event, Mention
from domain.people import Person, Roster
from domain.teams import Team
from domain.todos import Status

FOLDER = Path(__file__).parent / "cases"
TUNED, UNREAD = FOLDER / "tuned", FOLDER / "unread"

_MENTION = re.compile(r"@([a-z0-9_]+)")


@dataclass(frozen=True, slots=True)
class LabelledState:
    owner: str | None
    due: date | None
    status: Status


@dataclass(frozen=True, slots=True)
class Label:
    title: str
    keywords: tuple[str, ...]
    evidence: frozenset[str]
    weeks: tuple[LabelledState | None, ...]  # at the end of each week; None before it is raised
    optional: bool  # neither required nor counted against a list
    # Of the evidence, where the case says so: the messages that promise or accept it, that close it, and that name it.
    says: frozenset[str] | None = None
    closes: frozenset[str] | None = None
    about: frozenset[str] | None = None

    @property
    def final(self) -> LabelledState:
        return [state for state in self.weeks if state][-1]

    def is_named_in(self, words: str) -> bool:
        return any(keyword.casefold() in words.casefold() for keyword in self.keywords)


@dataclass(frozen=True, slots=True)
class Case:
    name: str
    group: str  # cases of one group are totalled together
    team: Team
    roster: Roster
    weeks: tuple[tuple[Event, ...], ...]
    labels: tuple[Label, ...]
    partial: bool  # only some of its todos are labelled
    unread: bool = False  # kept for measuring: nobody may see its mistakes


def cases_in(folder: Path) -> list[Case]:
    return [read_case(path) for path in sorted(folder.glob("*.json"))]


def case_paths(names: Sequence[str]) -> list[Path]:
    """Each name is a file, a folder, or one of the project's cases or folders. No names means all of those."""
    paths = []
    for name in names or (TUNED.name, UNREAD.name):
        places = (Path(name), FOLDER / name, TUNED / f"{name}.json") if names else (FOLDER / name,)
        place = next((place for place in places if place.exists()), None)
        found = [] if place is None else sorted(place.glob("*.json")) if place.is_dir() else [place]
        if not found:
            raise InputError(f'There is no case at "{name}". Give a JSON file, a folder of them, "tuned" or "unread".')
        paths += found
    return paths


def read_case(path: Path, platform: str = "slack") -> Case:
    """`platform` decides what a reply points at: on Slack the thread's root, on Telegram the message answered."""
    try:
        case = _case(json.loads(path.read_text(encoding="utf-8-sig")), platform)
        return replace(case, unread=path.resolve().parent == UNREAD.resolve())
    except OSError as error:
        raise InputError(
            f"Cannot read the case {path}: {error.strerror}. Give the path of a case's JSON file."
        ) from error
    except (ValueError, LookupError, TypeError, AttributeError, RecursionError) as error:
        cause = f"{error} is missing or unknown" if isinstance(error, KeyError) else error
        raise InputError(f"{path} is not a labelled case: {cause}. Copy the shape of a file in {TUNED}.") from error


def _case(data: Mapping[str, Any], platform: str) -> Case:
    team = Team(
        data["name"], data["timezone"], data["language"] if data["language"] in ("zh-Hans", "zh-Hant") else "en"
    )
    people = {
        p["handle"]: Person((f"{platform}:{p['handle']}",), p["name"], (p["handle"],) if platform == "slack" else ())
        for p in data["people"]
    }
    roots: dict[int, int] = {}
    events = []
    for row in data["messages"]:
        parent = row.get("reply_to")
        if parent and platform == "slack":
            parent = roots[row["id"]] = roots.get(parent, parent)
        events.append((row["time"], _event(row, parent, people, team, platform)))
    weeks = tuple(
        tuple(event for time, event in events if week["since"] <= time < week["until"]) for week in data["weeks"]
    )
    labels = tuple(_label(row, people, len(weeks)) for row in data["todos"])
    group = "real chat" if "source" in data else f"{data.get('style', 'written')}, {data['language'][:2]}"
    return Case(data["name"], group, team, Roster(people.values()), weeks, labels, bool(data.get("partial")))


def _event(
    row: Mapping[str, Any], parent: int | None, people: Mapping[str, Person], team: Team, platform: str
) -> Event:
    mentioned = [people[handle] for handle in _MENTION.findall(row["text"]) if handle in people]
    return Event(
        chat=f"{platform}:{row['chat']}",
        message=_message_id(row["id"]),
        speaker=people[row["author"]].id,
        time=datetime.fromisoformat(row["time"]).replace(tzinfo=team.zone),
        text=_MENTION.sub(lambda found: f"@{people[found[1]].name}" if found[1] in people else found[0], row["text"]),
        reply_to=_message_id(parent) if parent else None,
        mentions=tuple(Mention(f"@{person.name}", person.id) for person in mentioned),
    )


def _message_id(number: float) -> str:
    """Spreadsheets write 12 as 12.0."""
    return str(int(number))


def _label(row: Mapping[str, Any], people: Mapping[str, Person], weeks: int) -> Label:
    if len(row["weeks"]) != weeks or not any(row["weeks"]):
        raise ValueError(f"the todo {row['title']!r} needs a state or null for each of the {weeks} weeks")
    states = tuple(
        LabelledState(
            people[state["owner"]].id if state["owner"] else None,
            date.fromisoformat(state["due"]) if state["due"] else None,
            Status(state["status"]),
        )
        if state
        else None
        for state in row["weeks"]
    )
    evidence = frozenset(map(_message_id, row["evidence"]))
    roles = (frozenset(map(_message_id, row[role])) if role in row else None for role in ("says", "closes", "about"))
    return Label(row["title"], tuple(row["keywords"]), evidence, states, bool(row.get("optional")), *roles)
