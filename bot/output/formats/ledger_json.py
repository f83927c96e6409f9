"""Writes todos as JSON. Programs rely on these fields: they may be added to, never renamed."""

from collections.abc import Sequence
from dataclasses import asdict

from bot.output.json_printing import print_json
from domain.changes import Change, ChangeKind
from domain.people import Roster
from domain.proposals import Coverage, Proposal, ProposalState, projected
from domain.todos import Evidence, Todo
from pipelines.core.app import App, TeamTransaction
from pipelines.todos.waiting import waiting_changes
from storage import proposals, todos


def todo_json(
    todo: Todo, roster: Roster, change: ChangeKind = ChangeKind.NONE, waiting: Change | None = None
) -> dict[str, object]:
    return {
        "id": todo.id or None,
        "title": todo.title,
        "owner": roster.name_of(todo.owner),
        "owners": roster.names_of(todo.owners),
        "waiting_for": roster.names_of(todo.waiting_for) if todo.by_each else None,
        "due": todo.due and todo.due.isoformat(),
        "status": todo.status,
        "blocked": todo.blocked,
        "blocker": todo.blocker or None,
        "due_time": todo.due_time and f"{todo.due_time:%H:%M}",
        "repeats": todo.repeats and str(todo.repeats),
        "urgent": todo.urgent,
        "requester": roster.name_of(todo.requester),
        "links": list(todo.links),
        "note": todo.note or None,
        "issue": todo.issue and {"key": todo.issue.key, "url": todo.issue.url or None},
        "change": change,
        "waiting": waiting.kind if waiting and waiting.before else None,
        "chat": todo.chat,
        "evidence": [_evidence_json(cited, roster) for cited in todo.evidence],
    }


def _evidence_json(cited: Evidence, roster: Roster) -> dict[str, object]:
    place = {"chat": cited.chat, "link": cited.link, "modality": cited.modality}
    reaction = cited.reaction and {"emoji": cited.reaction.emoji, "by": roster.name_of(cited.actor)}
    return {"message": cited.message, "quote": cited.quote, **place, "reaction": reaction}


def print_ledger(app: App, team: str, reviewed: Sequence[Proposal], coverage: Coverage) -> None:
    """Print the whole ledger as it is, or as it would be once all that waits is approved."""
    not_rejected = (proposal for proposal in reviewed if proposal.state is not ProposalState.REJECTED)
    kinds = {change.id: change.kind for proposal in not_rejected for change in proposal.approvable}
    with app.transaction(team, write=False) as tx:
        undecided = proposals.in_state(tx.session, team, ProposalState.WAITING, ProposalState.APPROVED)
        ledger = projected(todos.every(tx.session, team), (c for each in undecided for c in each.approvable))
        # What finishing a recurring todo opened is new as well.
        kinds |= {t.successor: ChangeKind.NEW for t in ledger.values() if kinds.get(t.id) is ChangeKind.DONE}
        waiting = waiting_changes(tx)
        listed = [todo_json(t, tx.roster, kinds.get(t.id, ChangeKind.NONE), waiting.get(t.id)) for t in ledger.values()]
        possible = (suggestion.change for proposal in reviewed for suggestion in proposal.suggestions)
        suggestions = [todo_json(change.after, tx.roster, change.kind) for change in possible]
    stats = {"messages": coverage.messages, "unread": coverage.unread} | asdict(coverage.usage)
    print_json({"todos": listed, "suggestions": suggestions, "stats": stats})


def print_todos(tx: TeamTransaction, listed: Sequence[Todo]) -> None:
    waiting = waiting_changes(tx)
    print_json({"todos": [todo_json(todo, tx.roster, waiting=waiting.get(todo.id)) for todo in listed]})
