"""Reads the fields of a todo that a person typed or picked."""

import re
from collections.abc import Mapping, Sequence
from dataclasses import replace
from datetime import date, datetime

from agent.language.deadlines import read_date
from agent.language.links import is_web_address
from agent.language.name_lists import read_owner_list
from agent.language.names import Names
from agent.language.recurrences import read_recurrence
from agent.language.schedules import find_schedules
from agent.language.times_of_day import TimePhrase, find_times, read_time
from agent.perception.masking import masked
from domain.recurrence import Recurrence
from domain.todos import MAX_BLOCKER, MAX_LINKS, MAX_NOTE, MAX_TITLE, Todo
from pipelines.cards.owners import co_owners_as_text
from pipelines.core.app import TeamTransaction
from pipelines.todos.operations import have_same_owners, with_owners

NOTHING = {"", "-", "none", "nobody", "no date", "无", "無", "没有", "沒有"}
NO = {*NOTHING, "no", "n", "false", "off", "否", "不", "不是", "不紧急", "不緊急"}
YES = {"yes", "y", "true", "on", "urgent", "是", "紧急", "緊急"}
NEVER = {*NO, "never", "once", "不重复", "不重複"}
MYSELF = {"me", "myself", "我"}


def apply_fields(
    tx: TeamTransaction, todo: Todo, values: Mapping[str, str], actor: str, said: datetime | None = None
) -> Todo:
    """The todo with the typed `values`; other fields stay. "Friday" counts from `said`, by default from now."""
    shown_blocker = todo.blocker  # a form sends it back unchanged, and it must not follow the todo to a new owner
    if "title" in values:
        todo = replace(todo, title=read_title(tx, values["title"]))
    todo = _with_ownership(tx, todo, values, actor)
    if "due" in values:
        todo = replace(todo, due=read_due(tx, values["due"], said or tx.now))
    if "blocker" in values:
        blocker = _read_optional_text(tx, values["blocker"], MAX_BLOCKER, "bad_blocker")
        if blocker != shown_blocker:
            todo = replace(todo, blocked=bool(blocker), blocker=blocker)
    return _with_details(tx, _with_timing(tx, todo, values, said or tx.now), values, actor)


def apply_typed(tx: TeamTransaction, todo: Todo, values: Mapping[str, str], actor: str) -> Todo:
    """Like `apply_fields`, for a request in chat. That adds a link, where a form replaces them all."""
    if values.get("links", "").casefold() not in NOTHING:
        values = {**values, "links": " ".join([*todo.links, values["links"]])}
    return apply_fields(tx, todo, values, actor)


def _with_ownership(tx: TeamTransaction, todo: Todo, values: Mapping[str, str], actor: str) -> Todo:
    """`owner` alone names all owners, as in "Ana and Bo". Beside `co_owners`, as in a form, it names the first."""
    owners = todo.owners
    if "owner" in values:
        owners = read_owners(tx, values["owner"], actor, todo.owners)
    if "co_owners" in values:
        is_as_shown = values["co_owners"] == co_owners_as_text(tx.view, todo)
        others = todo.co_owners if is_as_shown else read_owners(tx, values["co_owners"], actor, todo.owners)
        owners = (*(owners if "owner" in values else owners[:1]), *others)
    edited = todo
    if owners != todo.owners and not have_same_owners(tx, todo, handed := with_owners(tx, todo, owners, actor)):
        edited = handed
    if answer := values.get("by_each", "").strip().casefold():
        if answer not in YES | NO:
            raise tx.decline("bad_by_each")
        if (answer in YES) != todo.by_each:  # a form sends it back unchanged, also with "everyone"
            edited = edited.with_owners(edited.owners, by_each=answer in YES)
    return edited


def _with_timing(tx: TeamTransaction, todo: Todo, values: Mapping[str, str], said: datetime) -> Todo:
    """Set how often and at what time. A time may also come with the date or the rule: "every Friday at 3pm"."""
    beside = [time for name in ("due", "repeats") for time in find_times(values.get(name, ""))]
    if "repeats" in values and (rule := _read_repeats(tx, values["repeats"])) != todo.repeats:
        todo = todo.repeating(rule, tx.team.day_of(said))
    if todo.due and not beside and "due_time" not in values:
        return todo
    time = beside[-1] if beside else _read_time(tx, values.get("due_time", ""))
    if time and todo.due:
        return todo.due_at(time.on(todo.due, tx.team.zone))
    if time and "due" not in values:  # a form that clears the date sends the old time along
        raise tx.decline("time_needs_date")
    return replace(todo, due_time=None)


def _with_details(tx: TeamTransaction, todo: Todo, values: Mapping[str, str], actor: str) -> Todo:
    if "urgent" in values:
        todo = replace(todo, urgent=_read_urgent(tx, values["urgent"]))
    if "requester" in values and not tx.roster.same(values["requester"], todo.requester):
        todo = replace(todo, requester=read_owner(tx, values["requester"], actor))
    if "links" in values:
        todo = replace(todo, links=_read_links(tx, values["links"]))
    if "note" in values:
        todo = replace(todo, note=_read_optional_text(tx, values["note"], MAX_NOTE, "bad_note"))
    return todo


def _read_time(tx: TeamTransaction, text: str) -> TimePhrase | None:
    if (time := read_time(text)) or text.strip().casefold() in NOTHING:
        return time
    raise tx.decline("bad_time", text=text[:60])


def _read_repeats(tx: TeamTransaction, text: str) -> Recurrence | None:
    if text.strip().casefold() in NEVER:
        return None
    whole = (each for each in find_schedules(text.strip()) if (each.start, each.end) == (0, len(text.strip())))
    if rule := read_recurrence(text) or next((each.recurrence for each in whole), None):
        return rule
    raise tx.decline("bad_repeats", text=text[:60])


def _read_urgent(tx: TeamTransaction, text: str) -> bool:
    if (answer := text.strip().casefold()) not in YES | NO:
        raise tx.decline("bad_urgent")
    return answer in YES


def _read_links(tx: TeamTransaction, text: str) -> tuple[str, ...]:
    if text.strip().casefold() in NOTHING:
        return ()
    links = tuple(dict.fromkeys(word.strip("<>,;") for word in re.findall(r"[^\s，、；]+", masked(text))))
    if len(links) > MAX_LINKS or not all(map(is_web_address, links)):
        raise tx.decline("bad_links", n=MAX_LINKS)
    return links


def _read_optional_text(tx: TeamTransaction, typed: str, limit: int, too_long: str) -> str:
    """A note or a reason. `too_long` is the key of the message that declines one above the limit."""
    text = " ".join(masked(typed).split())
    if len(text) > limit:
        raise tx.decline(too_long, n=limit)
    return "" if text.casefold() in NOTHING else text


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


def read_owners(tx: TeamTransaction, text: str, actor: str, present: Sequence[str] = ()) -> tuple[str, ...]:
    """One name, several, or EVERYONE. Those `present` may stay, even if they have left or match nobody."""
    if text.strip().casefold() in NOTHING:
        return ()
    names = Names(tx.roster)
    staying = {label: owner for owner in present for label in (owner, tx.roster.id_of(owner))}
    staying |= {tx.roster.name_of(owner): owner for owner in present if not tx.roster.get(owner)}

    def resolve(name: str) -> str | None:
        person = tx.roster.get(actor if name.casefold() in MYSELF else name) or names.resolve(name)
        return staying.get(person.id if person else name) or (person.id if person and not person.left else None)

    owners, unknown = read_owner_list(text, resolve)
    if unknown is not None:
        raise tx.decline("bad_owner", name=unknown[:60])
    return owners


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
