"""Answers a question about todos from the ledger: which, how many, whose, and how a named one stands."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import replace

from agent.language.search_words import Query
from domain.cards import Block, Card
from domain.events import Event
from domain.questions import Intent, Question
from domain.todo_filter import TodoFilter
from domain.todos import Evidence, Status, Todo
from pipelines.cards.filter_wording import counted, todos_reading
from pipelines.cards.view import aside, dotted, heading, paragraph, plain
from pipelines.commands.replies import fit_blocks, todo_block
from pipelines.core.app import TeamTransaction
from pipelines.todos.filtering import find_todos
from pipelines.todos.naming import find_named
from pipelines.todos.visibility import Visibility

QUOTED_UP_TO = 3  # todos in one answer; more are only listed
QUOTES_FOR_WHY = 3
MAX_LISTED = 14  # which leaves a card room for its notes, and for buttons
MAX_TALLIED = 12


def todos_answer(tx: TeamTransaction, visibility: Visibility, question: Question) -> Card | None:
    """None when the question has a subject that names no todo."""
    if question.todos:
        named = visibility.named(question.todos)
        return _card(tx, visibility, [], named, quotes=_quotes(question))
    if not question.subject:
        return _listed(tx, visibility, question)
    named = list(find_named(tx, visibility, question.subject).todos)
    if question.subject_chat:
        statuses = question.wanted.statuses
        statuses = frozenset({Status.OPEN}) if Status.OPEN in statuses else statuses
        named += find_todos(tx, visibility, TodoFilter(statuses, chats=(question.subject_chat,)))
    return _about(tx, visibility, question, list({todo.id: todo for todo in named}.values())) if named else None


def answer_without_subject(tx: TeamTransaction, visibility: Visibility, question: Question) -> Card:
    """The answer to the rest of a question whose subject names nothing, which it says first."""
    wanted = question.wanted
    if wanted.statuses == set(Status) and not wanted.raised:
        wanted = replace(wanted, statuses=frozenset({Status.OPEN}))
    left_out = paragraph(tx.say("asked_left_out", words=question.subject))
    return _listed(tx, visibility, replace(question, wanted=wanted), [left_out])


def _listed(tx: TeamTransaction, visibility: Visibility, question: Question, notes: Sequence[Block] = ()) -> Card:
    wanted = question.wanted
    found = find_todos(tx, visibility, wanted)
    if question.oldest_first:
        found.sort(key=lambda todo: todo.raised)
    reading = counted(tx.view, todos_reading(tx.view, wanted), len(found))
    opening = [*notes, heading(reading) if found else paragraph(reading)]
    if question.intent is Intent.WHO and found:
        opening.append(paragraph(_tally(tx, found)))
    quotes = _quotes(question) if question.intent is Intent.WHY else 0
    return _card(tx, visibility, opening, found, quotes=quotes, note=_not_listed(tx, visibility, wanted, found))


def _about(tx: TeamTransaction, visibility: Visibility, question: Question, named: Sequence[Todo]) -> Card:
    """The named todos that meet the rest of the question. If none does, as with "is it done?", all of them."""
    view, ids = tx.view, {todo.id for todo in named}
    found = [todo for todo in find_todos(tx, visibility, question.wanted) if todo.id in ids]
    reading = counted(view, todos_reading(view, question.wanted, question.subject), len(found))
    if found:
        opening = heading(reading)
    else:
        opening = paragraph(view.say("sentence_gap").join([reading, view.say("asked_but_these")]))
    shown = found or named
    later = _said_since(visibility, question.subject, shown)[: _quotes(question)][::-1]
    talk = [Block((view.dated_quotation(Evidence.of(event)),)) for event in later]
    return _card(tx, visibility, [opening], shown, quotes=_quotes(question), after=talk)


def _said_since(visibility: Visibility, subject: str, todos: Sequence[Todo]) -> list[Event]:
    """The messages about a subject that are newer than all that its few todos cite, newest first."""
    if len(todos) > QUOTED_UP_TO:
        return []
    heard = max(todo.last_heard for todo in todos)
    return [event for event in visibility.messages_matching(Query.of(subject)).events if event.time > heard]


def _quotes(question: Question) -> int:
    return QUOTES_FOR_WHY if question.intent is Intent.WHY else 1


def _tally(tx: TeamTransaction, found: Sequence[Todo]) -> str:
    """How many each owner has, the most first."""
    owners = ((todo.waiting_for if todo.is_open else todo.owners) or (None,) for todo in found)
    counts = Counter(tx.roster.id_of(owner) for its in owners for owner in its)
    tallied = [counted(tx.view, tx.view.owner(owner), count) for owner, count in counts.most_common(MAX_TALLIED)]
    return dotted([*tallied, tx.say("and_more", n=len(counts) - MAX_TALLIED) if len(counts) > MAX_TALLIED else ""])


def _not_listed(tx: TeamTransaction, visibility: Visibility, wanted: TodoFilter, found: Sequence[Todo]) -> str:
    """What else is open. "Nothing due today" must not hide work that is overdue or has no date."""
    if wanted.statuses != {Status.OPEN} or not (wanted.due or wanted.requesters):
        return ""
    ids = {todo.id for todo in found}
    wider = replace(wanted, due=None, requesters=() if wanted.owners or not wanted.due else wanted.requesters)
    others = [todo for todo in find_todos(tx, visibility, wider) if todo.id not in ids]
    counts = {"asked_other_open": len(others), "asked_other_overdue": sum(t.is_overdue(tx.view.today) for t in others)}
    return tx.say("sentence_gap").join(tx.say(key, n=count) for key, count in counts.items() if count)


def _card(
    tx: TeamTransaction,
    visibility: Visibility,
    opening: list[Block],
    todos: Sequence[Todo],
    *,
    quotes: int,
    after: Sequence[Block] = (),
    note: str = "",
) -> Card:
    def block(todo: Todo) -> Block:
        shown = todo_block(tx.view, visibility, todo)
        if not quotes or len(todos) > QUOTED_UP_TO:
            return shown
        latest = sorted(visibility.evidence(todo), key=lambda cited: cited.time)[-quotes:]
        return replace(shown, lines=(*shown.lines, *map(tx.view.dated_quotation, latest)))

    notes = [plain(text) for text in (note, visibility.scope_note()) if text]
    closing = [*after, *([aside(*notes)] if notes else [])]
    return Card(tuple(fit_blocks(tx.view, opening, map(block, todos[:MAX_LISTED]), len(todos), after=closing)))
