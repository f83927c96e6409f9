"""Decides which todos and messages a chat may be shown. Every answer looks them up here, so none shows too much."""

from collections.abc import Iterable
from dataclasses import dataclass, replace
from datetime import date, timedelta
from functools import cached_property

from agent.language.search_words import Query
from domain.changes import Change
from domain.events import Chat, Event
from domain.memories import Memory
from domain.requests import Request
from domain.todos import Evidence, Status, Todo, todo_number
from pipelines.core.app import TeamTransaction
from pipelines.todos.pending import pending_changes
from pipelines.todos.waiting import waiting_changes
from storage import conversations, search, todos
from storage.conversations import MessageFilter
from storage.todos import TodoSummary

MAX_LISTED = 50
MAX_FOUND = 200
CLOSED_SEARCHED = timedelta(days=180)


@dataclass(frozen=True, slots=True)
class TodoMatches:
    todos: list[Todo]  # the first MAX_LISTED
    total: int


@dataclass(frozen=True, slots=True)
class MessageMatches:
    events: list[Event]  # newest first
    more: bool  # the search stopped at MAX_FOUND


class Visibility:
    """What one chat may be shown: all in the review chat, one's own in a direct message, elsewhere the chat's own.

    An approver's direct message also shows every approved todo, but no chat's words.
    """

    def __init__(self, tx: TeamTransaction, chat: Chat, asker: str | None) -> None:
        self._tx, self._asker, self._direct = tx, asker, chat.direct
        here = tx.resolve_chat(chat.id)
        self._here = {here, *(old for old, new in tx.moves.items() if new == here)}
        self.sees_all = here == tx.team.review
        self._is_approvers_dm = chat.direct and tx.is_approver(asker)

    @classmethod
    def of_everything(cls, tx: TeamTransaction) -> "Visibility":
        """The visibility of the terminal, which has the database at hand and sees everything."""
        visibility = cls(tx, Chat("", ""), None)
        visibility.sees_all = True
        return visibility

    @property
    def sees_ledger(self) -> bool:
        """Whether every approved todo may be shown here."""
        return self.sees_all or self._is_approvers_dm

    def sees(self, todo: Todo | TodoSummary) -> bool:
        if self.sees_all or (self._is_approvers_dm and not self.is_waiting(todo)):
            return True
        if self._direct:
            return self._tx.roster.among(self._asker, todo.owners)
        if self.is_waiting(todo):  # until an approver has seen it, only where its words were said
            return todo.chat in self._here and bool(self.evidence(self._waiting[todo.id]))
        return todo.chat in self._here or not self._here.isdisjoint(todo.sent_to)

    def scope_note(self) -> str | None:
        """A note on which todos can be seen from here. It is shown even when none is hidden, so it reveals nothing."""
        return None if self.sees_ledger else self._tx.say("only_your_own" if self._direct else "only_this_chat")

    def may_quote(self, chat: str) -> bool:
        """Whether that chat's words may be shown here."""
        return self.sees_all or chat in self._here

    def may_show(self, memory: Memory) -> bool:
        return all(map(self.may_quote, memory.chats))

    def evidence(self, todo: Todo) -> list[Evidence]:
        return [cited for cited in todo.evidence if self.may_quote(cited.chat)]

    def is_waiting(self, todo: Todo | TodoSummary) -> bool:
        """Whether a todo is only found or proposed, and not yet in the ledger."""
        return todo.id in self._waiting

    def count_waiting(self) -> int:
        """How many new todos wait for approval. An approver is told of those too that may not be shown here."""
        return sum(self.sees_ledger or self.sees(todo) for todo in self._waiting.values())

    def pending(self, todo: Todo) -> Change | None:
        """The change to a todo that awaits approval. It may be from another chat: show only of what kind it is."""
        return self._pending.get(todo.id)

    def proposed(self, todo: Todo) -> Change | None:
        """The change to a todo that is before the approvers already. One in the draft is not."""
        return self._proposed.get(todo.id)

    def todo(self, todo: str) -> Todo | None:
        """The todo with this id. None both when it does not exist and when it may not be seen."""
        found = todos.get(self._tx.session, self._tx.team.name, todo) or self._waiting.get(todo)
        return found if found and self.sees(found) else None

    def named(self, ids: Iterable[str]) -> list[Todo]:
        """The todos with these ids. Declines one that may not be seen as if it did not exist."""
        found = {name: self.todo(name) for name in ids}
        if missing := [name for name, todo in found.items() if todo is None]:
            raise self._tx.decline("no_such_todo", todo=missing[0])
        return list(filter(None, found.values()))

    def approved(self, ids: Iterable[str]) -> list[Todo]:
        """Like `named`, but also declines a todo that still waits for approval."""
        found = self.named(ids)
        if waiting := [todo.id for todo in found if self.is_waiting(todo)]:
            raise self._tx.decline("todo_waits", todo=waiting[0])
        return found

    def todos(self, *, closed_too: bool) -> list[Todo]:
        """Every open todo that may be seen, or the closed ones too, with those that wait for approval."""
        approved = (todos.every if closed_too else todos.still_open)(self._tx.session, self._tx.team.name)
        return list(filter(self.sees, (*approved, *self._waiting.values())))

    def open_todos(self, owner: str | None = None, *, overdue: bool = False, title: str | None = None) -> TodoMatches:
        """The open todos of one owner or of all: the soonest first, and those that wait for approval last."""
        tx = self._tx
        accounts, today = None if owner is None else tx.roster.accounts_of(owner), tx.team.day_of(tx.now)
        found: list[Todo | TodoSummary] = [*todos.open_summaries(tx.session, tx.team.name, owners=accounts)]
        found += [todo for todo in self._waiting.values() if todo.is_open and todos.waits_for(todo, accounts)]
        if overdue:
            found = [todo for todo in found if todo.due and todo.due < today]
        if title is not None:
            found = [todo for todo in found if todo.title.casefold() == title.casefold()]
        found.sort(key=lambda todo: (self.is_waiting(todo), todo.due or date.max, todo_number(todo.id)))
        return self._listed(found)

    @cached_property
    def searchable(self) -> list[Todo | TodoSummary]:
        """The visible todos that are open, wait for approval, or were mentioned lately."""
        tx = self._tx
        recent = todos.open_summaries(tx.session, tx.team.name, or_heard_since=tx.now - CLOSED_SEARCHED)
        known: list[Todo | TodoSummary] = [*recent, *self._waiting.values()]
        return list(filter(self.sees, known))

    def todos_matching(self, query: Query) -> TodoMatches:
        """The todos whose titles match: open ones first, and then the newest."""
        found = [todo for todo in self.searchable if query and query.matches(todo.title)]
        return self._listed(sorted(found, key=lambda todo: (todo.status is not Status.OPEN, -todo_number(todo.id))))

    def messages_matching(self, query: Query) -> MessageMatches:
        if not query:
            return MessageMatches([], more=False)
        session, chats = self._tx.session, None if self.sees_all else self._here
        found = search.find(session, self._tx.team.name, chats, query.words, query.beginnings, MAX_FOUND)
        matching = [event for event in search.without_requests(session, found) if query.matches(event.text)]
        return MessageMatches(sorted(matching, key=lambda event: event.time, reverse=True), len(found) == MAX_FOUND)

    def latest_messages(self, wanted: MessageFilter, limit: int) -> list[Event]:
        """The latest messages that meet the filter, oldest first, less what was said to the bot."""
        if not self.sees_all:
            wanted = replace(wanted, chats=self._here if wanted.chats is None else self._here & {*wanted.chats})
        session = self._tx.session
        return search.without_requests(session, conversations.latest(session, self._tx.team.name, wanted, limit))

    def _listed(self, found: Iterable[Todo | TodoSummary]) -> TodoMatches:
        seen = [todo.id for todo in found if self.sees(todo)]
        whole = self._waiting | todos.by_id(self._tx.session, self._tx.team.name, seen[:MAX_LISTED])
        return TodoMatches([whole[todo] for todo in seen[:MAX_LISTED]], len(seen))

    @cached_property
    def _pending(self) -> dict[str, Change]:
        return waiting_changes(self._tx)

    @cached_property
    def _proposed(self) -> dict[str, Change]:
        return {change.id: change for change in pending_changes(self._tx) if change.altered}

    @cached_property
    def _waiting(self) -> dict[str, Todo]:
        return {change.id: change.after for change in self._pending.values() if change.before is None}


def visibility_for(tx: TeamTransaction, request: Request) -> Visibility:
    return Visibility(tx, request.chat, request.sender)
