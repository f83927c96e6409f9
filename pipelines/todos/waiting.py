"""Tells which change waits for each of a team's todos: read in chat or asked for, and not yet approved."""

from domain.todos import Change
from pipelines.core.app import TeamTransaction
from pipelines.todos.extractor_input import pending_changes


def waiting_changes(tx: TeamTransaction) -> dict[str, Change]:
    """The waiting change to each todo, by id. New work has no `before`. A mere mention of a todo is left out."""
    return {change.id: change for change in pending_changes(tx) if change.altered or change.blocks}


def not_to_chase(tx: TeamTransaction) -> set[str]:
    """The ids of the todos that were reported done, cancelled, moved, handed over or blocked."""
    return {todo for todo, change in waiting_changes(tx).items() if change.answers_reminder}
