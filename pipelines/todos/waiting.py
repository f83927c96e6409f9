"""Tells which change waits for each of a team's todos: read in chat or asked for, and not yet approved."""

from domain.changes import Change
from domain.proposals import combine_changes
from pipelines.core.app import TeamTransaction
from pipelines.todos.draft import current_draft
from pipelines.todos.pending import pending_changes
from storage import proposals


def waiting_changes(tx: TeamTransaction) -> dict[str, Change]:
    """The change to each todo that waits in a proposal or in the draft, by id.

    New work has no `before`. A mere mention of a todo is left out, and so is what the draft could not validate.
    """
    drafted = (change for change in current_draft(tx).whole.found.changes if not change.findings)
    changes = combine_changes((*pending_changes(tx), *drafted))
    return {change.id: change for change in changes if change.altered}


def not_to_chase(tx: TeamTransaction) -> set[str]:
    """The ids of the todos that were reported done, cancelled, moved, handed over or blocked."""
    reports = (*waiting_changes(tx).values(), *_possible_reports(tx))
    return {change.id for change in reports if change.answers_reminder}


def _possible_reports(tx: TeamTransaction) -> list[Change]:
    """The suggestions that rest on an owner's own words. Whatever these meant, the owner has not forgotten the todo."""
    shown = (each.change for proposal in proposals.waiting(tx.session, tx.team.name) for each in proposal.suggestions)
    return [
        change
        for change in (*shown, *current_draft(tx).whole.found.suggestions)
        if change.before
        and any(tx.roster.same(cited.speaker, owner) for cited in change.evidence for owner in change.before.owners)
    ]


def excused_owners(tx: TeamTransaction) -> set[tuple[str, str | None]]:
    """Each shared todo's id with each owner who has reported their own part done, or has given it up."""
    return {(todo, tx.roster.id_of(owner)) for todo, change in waiting_changes(tx).items() for owner in change.excused}
