"""The look-ups about todos: `find_todos`, `read_history` and `recap`."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from datetime import date, timedelta

from agent.language.search_words import Query
from agent.model.tokens import round_robin
from agent.tools.catalogue import FindTodos, ReadHistory, Recap
from domain.answers import ErrorCode, Source, ToolData, ToolError
from domain.people import UNMATCHED
from domain.progress import Stage
from domain.todo_filter import Mark, TodoFilter
from domain.todos import Evidence, Status, Todo, find_todo_ids
from pipelines.assistant import ranked_search
from pipelines.assistant.tools.lookup import Lookup, period_note, read_period
from pipelines.cards.recap import recap_sources
from pipelines.commands.explaining import history_blocks
from pipelines.todos import filtering, history
from pipelines.todos.progress import recap_of
from storage import events

TODOS_RETURNED = 30
LATEST_STEPS = 12  # of one todo's history
LATEST_QUOTATIONS = 6
WITH_REPLIES = 3  # the latest quotations
RECAP_ITEMS = 40
_STATUSES = {
    "done": frozenset({Status.DONE}),
    "cancelled": frozenset({Status.CANCELLED}),
    "closed": frozenset({Status.DONE, Status.CANCELLED}),
    "any": frozenset(Status),
}


def find_todos(lookup: Lookup, tool: FindTodos) -> ToolData:
    if named := find_todo_ids(tool.words):
        found = list(filter(None, map(lookup.visibility.todo, named)))
    else:
        found = filtering.find_todos(lookup.tx, lookup.visibility, _filter(lookup, tool))
        found = _about(lookup, found, tool.words) if tool.words else found
    note = f"These are {TODOS_RETURNED} of {len(found)}." if len(found) > TODOS_RETURNED else ""
    if found and tool.words and not named and not any(Query.of(tool.words).matches(todo.title) for todo in found):
        note = f"No title has all the words; these are the nearest. {note}"
    return ToolData(tuple(_dated_sources(lookup, found[:TODOS_RETURNED])), period_note(tool.since, tool.until) + note)


def read_history(lookup: Lookup, tool: ReadHistory) -> ToolData:
    """Each todo as it stands, what was done to it and what was said of it, the latest first."""
    if not (named := find_todo_ids(" ".join(tool.todos))):
        raise ToolError(ErrorCode.BAD_ARGUMENTS, "Give ids such as T-12. find_todos has them.")
    visibility, sources = lookup.visibility, []
    found, is_cut = list(filter(None, map(visibility.todo, named))), False
    for todo, source in zip(found, _dated_sources(lookup, found), strict=True):
        steps, waiting = history_blocks(lookup.tx, visibility, todo)[::-1], visibility.pending(todo)
        said = visibility.evidence(waiting.applied_to(todo) if waiting else todo)[::-1]
        sources += [source, *(replace(source, text=step.text) for step in steps[:LATEST_STEPS])]
        for quoted in _quotations(lookup, said[:LATEST_QUOTATIONS]):
            sources.append(replace(quoted, text=f"{quoted.text} (on {todo.id})"))
        is_cut |= len(steps) > LATEST_STEPS or len(said) > LATEST_QUOTATIONS
    return ToolData(tuple(sources), "Older entries are left out." * is_cut)


def _quotations(lookup: Lookup, said: Sequence[Evidence]) -> Iterator[Source]:
    """Each quotation, and after the latest ones the replies to them, where the reason for a change often stands."""
    tx, seen = lookup.tx, {cited.key for cited in said}
    for rank, cited in enumerate(said):
        yield lookup.quotation_source(cited)
        if rank >= WITH_REPLIES or not lookup.visibility.may_quote(cited.chat):
            continue
        for message in events.of_messages(tx.session, tx.team.name, [(cited.chat, cited.message)])[:1]:
            for reply in ranked_search.replies_to(tx, message):
                if reply.text and reply.key not in seen and (reply.reply_to or reply.speaker == message.speaker):
                    seen.add(reply.key)
                    yield lookup.message_source(reply)


def recap(lookup: Lookup, tool: Recap) -> ToolData:
    """The recap's items, section by section. Of too many, each section keeps its first, so none is left out whole."""
    period = read_period(tool.since, tool.until)
    if period and not tool.since:
        period = replace(period, first=period.last - timedelta(days=6))
    summed_up = recap_of(lookup.tx, lookup.visibility, period)
    sections = recap_sources(lookup.tx.view, summed_up)
    sections[None] = [
        replace(lookup.quotation_source(note.evidence[-1]), text=listed.text)
        for note, listed in zip(summed_up.decisions, sections[None], strict=True)
    ]
    kept = round_robin(sections.values())[:RECAP_ITEMS]
    items = [source for section in sections.values() for source in section if source in kept]
    counts = ", ".join(f"{stage}: {len(summed_up.stages[stage])}" for stage in Stage)
    days = f"From {summed_up.first} to {min(summed_up.last, period.last if period else date.max)}"
    totals = f"In all, {counts}, not yet approved: {summed_up.unapproved}."
    return ToolData(tuple(items), f"{days}, with open todos as of {summed_up.last}. {totals}")


def _filter(lookup: Lookup, tool: FindTodos) -> TodoFilter:
    wanted = TodoFilter(owners=_owners(lookup, tool.owner), chats=lookup.chats(tool.chat))
    if tool.status in _STATUSES:
        wanted = replace(wanted, statuses=_STATUSES[tool.status])
    elif tool.status != "open":
        wanted = replace(wanted, marks=frozenset({Mark(tool.status)}))
    period = read_period(tool.since, tool.until)
    return replace(wanted, due=period) if Status.OPEN in wanted.statuses else replace(wanted, closed=period)


def _owners(lookup: Lookup, name: str) -> tuple[str, ...]:
    """The person with this name, or else the owners of that name who are known only from a spreadsheet."""
    if not name:
        return ()
    if person := lookup.person(name):
        return (person,)
    query = Query.of(name)
    owners = {owner for todo in lookup.visibility.todos(closed_too=True) for owner in todo.owners}
    imported = (owner for owner in owners if owner.startswith(UNMATCHED))
    if found := tuple(owner for owner in imported if query and query.matches(owner.removeprefix(UNMATCHED))):
        return found
    raise lookup.tx.decline("bad_owner", name=name[:60])


def _about(lookup: Lookup, todos: Sequence[Todo], words: str) -> list[Todo]:
    """Those with the words in their titles, and then those from a chat of that name: "the launch items"."""
    titled, query = ranked_search.among(todos, words, lambda todo: todo.title), Query.of(words)
    from_here = (todo for todo in todos if todo.is_open and lookup.visibility.may_quote(todo.chat))
    from_chat = (todo for todo in from_here if query and query.matches(lookup.tx.view.chat(todo.chat)))
    return list(dict.fromkeys([*titled, *from_chat]))


def _dated_sources(lookup: Lookup, todos: Sequence[Todo]) -> Iterator[Source]:
    """Each todo with the day on which it was closed, or the one from which it has slipped."""
    tx, view = lookup.tx, lookup.tx.view
    slips = history.slips(tx, todos)
    closings = {} if all(todo.is_open for todo in todos) else history.closing_times(tx)
    for todo in todos:
        slip, closed = slips.get(todo.id), None if todo.is_open else closings.get(todo.id)
        slipped = view.say("slipped_from", n=slip.times, day=view.day(slip.first)) if slip else None
        yield lookup.todo_source(todo, f"closed {view.day_of(closed)}" if closed else None, slipped)
