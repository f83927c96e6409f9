"""The commands `show` and `why`: a todo's state, the quotations that it rests on, and its history."""

from collections.abc import Iterator, Sequence
from datetime import date

from config.catalogue import entries
from domain.cards import Block, Card
from domain.recurrence import Recurrence
from domain.todos import Evidence, Todo
from pipelines.cards.details import how_often
from pipelines.cards.owners import tick_history
from pipelines.cards.view import View, aside, dotted, heading, paragraph, plain
from pipelines.commands.context import CommandContext
from pipelines.commands.replies import fit_blocks, todo_block, todos_card
from pipelines.core.app import TeamTransaction
from pipelines.todos.visibility import Visibility
from storage import audit

QUOTATIONS_SHOWN = 5
DRAFT_ACTS = ("added", "edited", "dropped", "kept", "merged", "issue_chosen")  # shown only in the review chat


def show(context: CommandContext) -> list[Card]:
    view, visibility = context.tx.view, context.visibility
    first, *others = visibility.named(context.command.todos)
    if others:
        return [todos_card(view, visibility, todo_block(view, visibility, first), others)]
    quotation = [aside(view.quotation(cited)) for cited in visibility.evidence(first)[:1]]
    return [Card((todo_block(view, visibility, first), *quotation))]


def why(context: CommandContext) -> list[Card]:
    todos = context.visibility.named(context.command.todos)
    return [_why_card(context.tx, context.visibility, todo) for todo in todos[:3]]


def _why_card(tx: TeamTransaction, visibility: Visibility, todo: Todo) -> Card:
    view, evidence = tx.view, visibility.evidence(todo)
    blocks = [todo_block(view, visibility, todo), heading(view.say("why_evidence"))]
    blocks = fit_blocks(view, blocks, _quotations(view, evidence[:QUOTATIONS_SHOWN]), len(evidence))
    if not evidence:
        blocks.append(aside(plain(view.say("said_elsewhere" if todo.evidence else "added_by_hand"))))
    if steps := history_blocks(tx, visibility, todo)[::-1]:
        blocks = fit_blocks(view, [*blocks, heading(view.say("why_history_latest"))], steps, len(steps))
    return Card(tuple(blocks))


def full_explanation(tx: TeamTransaction, visibility: Visibility, todo: Todo) -> list[Block]:
    """A todo with all its evidence and history, for the terminal, which has no limit on length."""
    view = tx.view
    evidence = _quotations(view, visibility.evidence(todo)) or [aside(plain(view.say("added_by_hand")))]
    blocks = [todo_block(view, visibility, todo), heading(view.say("why_evidence")), *evidence]
    steps = history_blocks(tx, visibility, todo)
    return [*blocks, heading(view.say("why_history")), *steps] if steps else blocks


def _quotations(view: View, evidence: Sequence[Evidence]) -> list[Block]:
    return [Block((view.dated_quotation(cited),)) for cited in evidence]


def history_blocks(tx: TeamTransaction, visibility: Visibility, todo: Todo) -> list[Block]:
    """A todo's history, oldest first. Former titles count as drafts: this chat may never have been shown them."""
    view, drafts_too = tx.view, visibility.sees_all
    return [
        paragraph(dotted(_step(view, row, titles=drafts_too)))
        for row in audit.history(tx.session, tx.team.name, todo.id)
        if drafts_too or row.act not in DRAFT_ACTS
    ]


def _step(view: View, row: audit.AuditRow, *, titles: bool) -> Iterator[str]:
    yield f"{view.day_of(row.time)} {row.time.astimezone(view.team.zone):%H:%M}"
    act = view.say(f"history_{row.act}") if f"history_{row.act}" in entries() else row.act
    approved = row.proposal is not None and row.act not in DRAFT_ACTS
    yield view.say("history_approved" if approved else "history_by", act=act, name=view.actor(row.actor))
    for field, (old, new) in row.altered.items():
        if field == "title" and not titles:
            continue
        if row.act == "new":
            yield _value(view, field, new) if field in ("owner", "co_owners", "due") else ""
        elif field == "blocked":
            yield view.say("history_blocked" if new else "history_unblocked")
        elif field == "by_each":
            yield view.say("owners_tick_your_own" if new else "owners_jointly")
        elif field == "done_by":
            yield from tick_history(view, old, new)
        elif field == "issue":
            yield " → ".join(filter(None, (old, new)))
        elif field == "urgent":
            yield view.say("urgent" if new else "no_longer_urgent")
        elif field == "repeats":
            yield how_often(view, Recurrence.from_rule(new)) if new else view.say("no_longer_repeats")
        elif field != "status" or row.act == "updated":
            yield f"{_value(view, field, old)} → {_value(view, field, new)}"


def _value(view: View, field: str, value: str | None) -> str:
    if field == "owner":
        return view.owner(value)
    if field == "co_owners":
        return view.say("owners_with", names=view.names(value.split("\t"))) if value else view.say("owners_alone")
    if field == "due_time":
        return value[:5] if value else view.say("no_time")
    if field == "due":
        return view.due(date.fromisoformat(value) if value else None)
    return view.say(f"status_{value}") if field == "status" and value else view.say("quoted", words=value or "")
