"""Reads the fields of a todo that a person typed or picked."""

from collections.abc import Mapping
from dataclasses import replace
from datetime import date, datetime

from agent.language.deadlines import read_date
from agent.language.names import Names
from agent.perception.masking import masked
from domain.todos import MAX_BLOCKER, MAX_TITLE, Todo
from pipelines.core.app import TeamTransaction
from pipelines.todos.operations import with_owner

NOTHING = {"", "-", "none", "nobody", "no date", "无", "無", "没有", "沒有"}
MYSELF = {"me", "myself", "我"}


def apply_fields(
    tx: TeamTransaction, todo: Todo, values: Mapping[str, str], actor: str, said: datetime | None = None
) -> Todo:
    """The todo with the typed `values`; other fields stay. "Friday" counts from `said`, by default from now."""
    shown_blocker = todo.blocker  # a form sends it back unchanged, and it must not follow the todo to a new owner
    if "title" in values:
        todo = replace(todo, title=read_title(tx, values["title"]))
    names_another = values.get("owner", todo.owner) != todo.owner
    if names_another and (owner := read_owner(tx, values["owner"], actor)) != tx.roster.id_of(todo.owner):
        todo = with_owner(tx, todo, owner, actor)
    if "due" in values:
        todo = replace(todo, due=read_due(tx, values["due"], said or tx.now))
    if "blocker" in values and (blocker := read_blocker(tx, values["blocker"])) != shown_blocker:
        todo = replace(todo, blocked=bool(blocker), blocker=blocker)
    return todo


def read_blocker(tx: TeamTransaction, text: str) -> str:
    blocker = " ".join(masked(text).split())
    if len(blocker) > MAX_BLOCKER:
        raise tx.decline("bad_blocker", n=MAX_BLOCKER)
    return "" if blocker.casefold() in NOTHING else blocker


def read_title(tx: TeamTransaction, text: str) -> str:
    title = " ".join(masked(text).split())
    if not title or len(title) > MAX_TITLE:
        raise tx.decline("bad_title", n=MAX_TITLE)
    return title


def read_owner(tx: TeamTransaction, text: str, actor: str) -> str | None:
    text = text.strip()
    if text.casefold() in NOTHING:
        return None
    person = tx.roster.get(actor if text.casefold() in MYSELF else text) or Names(tx.roster).resolve(text)
    if person is None or person.left:
        raise tx.decline("bad_owner", name=text[:60])
    return person.id


def read_due(tx: TeamTransaction, text: str, said: datetime) -> date | None:
    text = text.strip()
    if text.casefold() in NOTHING:
        return None
    try:
        return date.fromisoformat(text)
    except ValueError:
        if day := read_date(text, said, tx.team):
            return day
    raise tx.decline("bad_date", text=text[:60])
