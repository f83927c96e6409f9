"""Parses a checklist's task into a todo. Its heading may give the owner and the deadline of all tasks under it."""

import re
from dataclasses import replace
from datetime import date

from agent.language.deadlines import find_deadlines
from agent.language.name_lists import read_owner_list
from agent.language.names import Names
from agent.language.script import normalised
from agent.perception.todo_text import ParsedTodo, parse_todo
from domain.checklists import heading_and_words
from domain.events import Event
from domain.people import Roster
from domain.teams import Team

_STRUCK_OUT = re.compile(r"~[^~]*~")
_LIST_WORDS = re.compile(
    r"'s\b|\b(?:to[ -]?dos?|tasks?|jobs?|(?:check)?list|action items?|actions|for)\b"
    r"|待办|事项|任务|清单|工作|负责|完成|[的给]"
)
_MYSELF = ("my", "me", "mine", "我")
# A date alone may only say when the list was made: "Stand-up, 10 March".
_SETS_A_DEADLINE = re.compile(r"\b(?:by|before|due|deadline|until|for)\b|前|截止|完成")


def parse_task(listing: Event, team: Team, roster: Roster, names: Names) -> ParsedTodo | None:
    """None for a task that is struck out, or that has no words for any work."""
    heading, words = heading_and_words(listing.text)
    todo = parse_todo(words, listing, team, roster, names)
    if _STRUCK_OUT.fullmatch(words) or not any(map(str.isalnum, todo.title)):
        return None
    if todo.owner is None and (owners := _owners_in(heading, listing, team, roster, names)):
        todo = replace(todo, owner=owners[0], co_owners=owners[1:])
    return replace(todo, due=todo.due or _deadline_in(heading, listing, team))


def _owners_in(heading: str, listing: Event, team: Team, roster: Roster, names: Names) -> tuple[str, ...]:
    """Whose list the heading calls it: "Tomas", "My tasks for Friday", but not "Tomas's birthday"."""
    for deadline in reversed(find_deadlines(heading, listing.time, team)):
        heading = heading[: deadline.start] + heading[deadline.end :]
    listed = _LIST_WORDS.sub("", normalised(heading)).strip(" :,.-–—()，。")
    owners, unknown = read_owner_list(listed, lambda name: _person(name, listing, roster, names))
    return owners if unknown is None else ()


def _person(name: str, listing: Event, roster: Roster, names: Names) -> str | None:
    if name in _MYSELF:
        return roster.id_of(listing.speaker)
    mentioned = (roster.get(mention.account) for mention in listing.mentions if normalised(mention.text) == name)
    person = next(filter(None, mentioned), None) or (names.resolve(name) if name else None)
    return person.id if person else None


def _deadline_in(heading: str, listing: Event, team: Team) -> date | None:
    for deadline in find_deadlines(heading, listing.time, team):
        near = normalised(heading[max(0, deadline.start - len("deadline: ")) : deadline.end + 2])
        if _SETS_A_DEADLINE.search(near) or deadline.words == heading:
            return deadline.day
    return None
