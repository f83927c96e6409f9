"""One look-up's view of the team: it reads the model's arguments, and words what was found as sources."""

from collections.abc import Iterable
from dataclasses import dataclass, replace
from datetime import date
from functools import cached_property

from agent.language.names import Names
from agent.language.script import normalised
from agent.language.search_words import Query
from agent.tools.catalogue import HERE
from domain.answers import ErrorCode, Source, ToolError
from domain.events import Event
from domain.excerpts import shortened
from domain.requests import Request
from domain.todo_filter import Period
from domain.todos import Evidence, Todo
from pipelines.assistant.message_refs import MessageRefs
from pipelines.cards.view import dotted
from pipelines.commands.replies import todo_block
from pipelines.core.app import TeamTransaction
from pipelines.todos.field_input import MYSELF
from pipelines.todos.visibility import Visibility, visibility_for

MAX_MESSAGE = 600  # characters
LEAD_IN = 40
CHATS_NAMED = 20
YEARS = range(1970, 2200)


@dataclass(frozen=True)
class Lookup:
    tx: TeamTransaction
    request: Request
    refs: MessageRefs

    @cached_property
    def visibility(self) -> Visibility:
        return visibility_for(self.tx, self.request)

    def person(self, name: str) -> str | None:
        """The id of the person with this name, even if they have left."""
        roster = self.tx.roster
        person = roster.get(self.request.sender) if name.casefold() in MYSELF else Names(roster).resolve(name)
        return person.id if person else None

    def chats(self, name: str) -> tuple[str, ...]:
        """The chats of this name. One that may not be shown here is refused as if it did not exist."""
        if not name:
            return ()
        visibility = self.visibility
        shown = [chat for chat in self.tx.view.chats if visibility.sees_ledger or visibility.may_quote(chat)]
        if found := chats_named(self.tx, self.request, name, shown):
            return found
        names = ", ".join([HERE, *map(self.tx.view.chat, shown[:CHATS_NAMED])])
        raise ToolError(ErrorCode.BAD_ARGUMENTS, f"chat: the chats that can be seen from here are: {names}.")

    def todo_source(self, todo: Todo, *facts: str | None) -> Source:
        """A todo with no more than the words that this chat would be shown."""
        view, visibility = self.tx.view, self.visibility
        lines = todo_block(view, visibility, todo).text.removeprefix(f"{todo.id} ").splitlines()
        cited = next(iter(visibility.evidence(todo)), None)
        chat = view.chat(todo.chat) if visibility.may_quote(todo.chat) else None
        return Source(todo.id, dotted([*lines, *facts, chat]), link=cited.link if cited else None)

    def message_source(self, event: Event, query: Query | None = None) -> Source:
        """A message, or of a long one the part around the query's first match."""
        start = max(0, query.first_in(event.text) - LEAD_IN) if query and len(event.text) > MAX_MESSAGE else 0
        words = shortened("…" * bool(start) + event.text[start:], MAX_MESSAGE)
        return self.quotation_source(replace(Evidence.of(event), quote=words), event.speaker_name)

    def quotation_source(self, cited: Evidence, speaker_name: str | None = None) -> Source:
        view = self.tx.view
        speaker = view.roster.name_of(cited.speaker) or speaker_name
        place = dotted([f"{cited.time.astimezone(view.team.zone):%a %Y-%m-%d %H:%M}", view.chat(cited.chat), speaker])
        reaction = "".join(span.text for span in view.reaction(cited))
        return Source(self.refs.ref_of(cited.key), f"{place}: {cited.quote}{reaction}", cited, cited.link)


def chats_named(tx: TeamTransaction, request: Request, name: str, among: Iterable[str]) -> tuple[str, ...]:
    """Those of these chats that have exactly this name, with or without its #."""
    wanted = normalised(name).lstrip("#").casefold()
    if wanted == HERE:
        return (tx.resolve_chat(request.chat.id),)
    known = (tx.view.chats[chat] for chat in among if chat in tx.view.chats)
    return tuple(chat.id for chat in known if normalised(chat.name).lstrip("#").casefold() == wanted)


def read_period(since: str, until: str) -> Period | None:
    """The days from `since` to `until`, both included. None when neither is given."""
    if not (since or until):
        return None
    period = Period(_day("since", since) if since else date.min, _day("until", until) if until else date.max)
    if period.first > period.last:
        raise ToolError(ErrorCode.BAD_ARGUMENTS, "since is after until.")
    return period


def period_note(since: str, until: str) -> str:
    """Repeats the days that were asked for, so that an answer may name them."""
    return f"Since {since}. " * bool(since) + f"Until {until}. " * bool(until)


def _day(argument: str, text: str) -> date:
    try:
        day = date.fromisoformat(text)
    except ValueError:
        day = date.min
    if day.year not in YEARS:
        raise ToolError(ErrorCode.BAD_ARGUMENTS, f"{argument}: write the date as YYYY-MM-DD.")
    return day
