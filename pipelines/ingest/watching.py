"""Applies a change of `watch` to the messages that are stored already."""

from pipelines.core.app import TeamTransaction
from pipelines.ingest import recheck
from pipelines.todos.draft import refresh_draft
from storage import events, proposals


def follow_watch_list(tx: TeamTransaction) -> None:
    """Stop reading what is stored of chats that are no longer watched, and resume for those that are watched again.

    Nothing is deleted, since a chat may have left the config by mistake.
    """
    session, team = tx.session, tx.team.name
    for chat in events.chats_in(session, team, events.UNWATCHED_STATES):
        if tx.resolve_chat(chat) in tx.team.watch:
            events.set_watched(session, team, chat, watched=True)
    read = events.chats_in(session, team, events.PRESENT_STATES)
    if dropped := {chat for chat in read if tx.resolve_chat(chat) not in tx.team.watch}:
        for chat in dropped:
            events.set_watched(session, team, chat, watched=False)
        _withdraw_findings(tx, dropped)


def _withdraw_findings(tx: TeamTransaction, chats: set[str]) -> None:
    """Treat what was found in these chats and is not approved yet as if its messages had been deleted."""
    waiting = proposals.waiting(tx.session, tx.team.name)
    changes = [c for each in waiting for c in (*each.changes, *(s.change for s in each.suggestions))]
    recheck.flag_changes(tx, {cited.key for change in changes for cited in change.evidence if cited.chat in chats})
    proposals.drop_held(tx.session, tx.team.name, lambda change: any(c.chat in chats for c in change.evidence))
    refresh_draft(tx)
