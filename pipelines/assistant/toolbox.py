"""Carries out the model's tool calls. Each has its own transaction, and sees only what the asker may see."""

from collections.abc import Sequence
from dataclasses import replace

from agent.language.search_words import Query
from agent.tools.catalogue import DraftDispatch, FindTodos, ProposeChange, Recall, SearchMessages, Tool
from domain.answers import ErrorCode, Source, ToolData, ToolError
from domain.errors import DeclinedError
from domain.events import Event
from domain.excerpts import shortened
from domain.plans import PlanStep
from domain.requests import Request
from domain.todos import Evidence, Todo, find_todo_ids
from pipelines.assistant import plan_drafting, ranked_search
from pipelines.assistant.message_refs import MessageRefs
from pipelines.assistant.terminal_requests import transaction_for
from pipelines.cards.view import dotted
from pipelines.commands.replies import todo_block
from pipelines.core import team_memory
from pipelines.core.app import App, TeamTransaction
from pipelines.todos.field_input import read_owner
from pipelines.todos.visibility import Visibility, visibility_for

TODOS_RETURNED = 30
MESSAGES_RETURNED = 12
WITH_REPLIES = 4  # the best hits
MEMORIES_RETURNED = 8
MAX_MESSAGE = 600  # characters
LEAD_IN = 40


class Toolbox:
    def __init__(self, app: App, team: str, request: Request, refs: MessageRefs | None = None) -> None:
        self._app, self._team, self._request = app, team, request
        self._refs = refs or MessageRefs()

    def __call__(self, tool: Tool, plan: Sequence[PlanStep]) -> ToolData:
        try:
            with transaction_for(self._app, self._team, self._request, write=tool.kind == "draft") as tx:
                if isinstance(tool, ProposeChange | DraftDispatch):
                    return plan_drafting.draft(tx, self._request, tool, plan)
                data = self._look_up(tx, visibility_for(tx, self._request), tool)
        except DeclinedError as refusal:  # a title, an owner or a date could not be read
            raise ToolError(ErrorCode.BAD_ARGUMENTS, str(refusal)) from None
        if not data.sources:
            raise ToolError(ErrorCode.NOT_FOUND, "Nothing that may be shown here matches.")
        return data

    def _look_up(self, tx: TeamTransaction, visibility: Visibility, tool: Tool) -> ToolData:
        match tool:
            case FindTodos():
                return self._todos(tx, visibility, tool)
            case SearchMessages():
                return self._messages(tx, visibility, tool.words)
            case Recall():
                recalled = team_memory.recall(tx, tool.about, 4 * MEMORIES_RETURNED)
                shown = list(filter(visibility.may_show, recalled))[:MEMORIES_RETURNED]
                return ToolData(tuple(Source(memory.label, memory.text, link=memory.link) for memory in shown))
        raise ToolError(ErrorCode.UNKNOWN_TOOL, tool.name)

    def _todos(self, tx: TeamTransaction, visibility: Visibility, tool: FindTodos) -> ToolData:
        owner = read_owner(tx, tool.owner, self._request.sender or "")
        if named := find_todo_ids(tool.words):
            found = list(filter(None, map(visibility.todo, named)))
            return ToolData(tuple(_todo_source(tx, visibility, todo) for todo in found))
        if tool.status == "closed" and not tool.words:
            raise ToolError(ErrorCode.BAD_ARGUMENTS, "Closed todos are found by words only.")
        listed = visibility.open_todos(owner, overdue=tool.status == "overdue")
        found, total = listed.todos, listed.total
        if tool.words:
            about = [todo for todo in ranked_search.todos_about(visibility, tool.words) if _fits(tx, todo, tool, owner)]
            if tool.status != "closed":  # "the launch items" may mean a chat, and not a word of their titles
                about += [todo for todo in found if todo not in about and _is_from(tx, visibility, todo, tool.words)]
            found, total = about, len(about)
        note = f"These are {TODOS_RETURNED} of {total}." if total > TODOS_RETURNED else ""
        return ToolData(tuple(_todo_source(tx, visibility, todo) for todo in found[:TODOS_RETURNED]), note)

    def _messages(self, tx: TeamTransaction, visibility: Visibility, words: str) -> ToolData:
        hits = ranked_search.messages_about(visibility, words)
        shown: list[Event] = []
        for rank, hit in enumerate(hits[:MESSAGES_RETURNED]):
            shown += [hit, *(ranked_search.replies_to(tx, hit) if rank < WITH_REPLIES else ())]
        note = "More messages match. Narrow the words to see them." if len(hits) > MESSAGES_RETURNED else ""
        return ToolData(tuple(self._message_source(tx, event, Query.of(words)) for event in dict.fromkeys(shown)), note)

    def _message_source(self, tx: TeamTransaction, event: Event, query: Query) -> Source:
        view, ref = tx.view, self._refs.ref_of(event.key)
        start = max(0, query.first_in(event.text) - LEAD_IN) if len(event.text) > MAX_MESSAGE else 0
        words = shortened("…" * bool(start) + event.text[start:], MAX_MESSAGE)
        speaker = view.roster.name_of(event.speaker) or event.speaker_name
        place = dotted([f"{event.time.astimezone(tx.team.zone):%a %Y-%m-%d %H:%M}", view.chat(event.chat), speaker])
        return Source(ref, f"{place}: {words}", replace(Evidence.of(event), quote=words), event.link)


def _fits(tx: TeamTransaction, todo: Todo, tool: FindTodos, owner: str | None) -> bool:
    status = {"open": todo.is_open, "overdue": todo.is_overdue(tx.view.today), "closed": not todo.is_open}
    return status[tool.status] and (owner is None or tx.roster.among(owner, todo.owners))


def _is_from(tx: TeamTransaction, visibility: Visibility, todo: Todo, words: str) -> bool:
    """Whether the words name the chat where the todo was raised."""
    return visibility.may_quote(todo.chat) and Query.of(words).matches(tx.view.chat(todo.chat))


def _todo_source(tx: TeamTransaction, visibility: Visibility, todo: Todo) -> Source:
    """A todo as a source for the model, with no more than the words that this chat would be shown."""
    title, facts = todo_block(tx.view, visibility, todo).text.removeprefix(f"{todo.id} ").rsplit("\n", 1)
    cited = next(iter(visibility.evidence(todo)), None)
    chat = tx.view.chat(todo.chat) if visibility.may_quote(todo.chat) else None
    return Source(todo.id, dotted([title, facts, chat]), link=cited.link if cited else None)
